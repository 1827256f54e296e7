/** A student's work, kept in the browser. Where storage is off or full, the page works without. */
export class Saved<Value> {
  private readonly key: string;

  constructor(name: string) {
    this.key = `trajseg ${location.pathname} ${name}`;
  }

  get value(): Value | null {
    try {
      return JSON.parse(localStorage.getItem(this.key) ?? "null");
    } catch {
      return null;
    }
  }

  set value(value: Value | null) {
    try {
      localStorage.setItem(this.key, JSON.stringify(value));
    } catch (error) {
      console.warn("This work will not survive a reload.", error);
    }
  }
}

/**
 * The one field for a number with a unit; widgets/quantity.py describes what it shows.
 * Values come and go in the units of code, and the unit on screen changes only by the user's hand.
 */
import { html } from "./dom";
import { component } from "./patch";
import "./quantity.css";

export interface Quantity {
  value: number | null;
  /** The symbol of each unit on offer, with its size in the unit of code. */
  units: [symbol: string, size: number][];
  /** The unit to start in. */
  unit: string;
  minimum: number | null;
  maximum: number | null;
  whole: boolean;
  /** What the box says while it is empty, which is allowed only if this is given. */
  placeholder: string | null;
  slider: { low: number; high: number; log: boolean } | null;
}

export interface FieldOptions {
  /** What a screen reader calls the field. */
  label: string;
  /** Takes a typed value or null for an emptied box, or a value that is being dragged. */
  enter(value: number | null, dragged: boolean): void;
  /** Hears of each unit that the user chooses or types. */
  chooseUnit?(symbol: string): void;
  /** Keeps the chosen unit for a field that is taken off the page and made again. */
  memory?: { unit?: string };
}

const POSITIONS = 240;
const ENTRY = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*([^\d.,].*)?$/i;
const SPELLINGS: Record<string, string> = {
  sec: "s",
  second: "s",
  minute: "min",
  hr: "h",
  hour: "h",
  day: "d",
  metre: "m",
  meter: "m",
  deg: "°",
  degree: "°",
  radian: "rad",
};

const rounded = (value: number, digits: number) => Number(value.toPrecision(digits));

export class QuantityField {
  readonly element: HTMLElement;
  private readonly box: HTMLInputElement;
  private readonly menu: HTMLSelectElement;
  private readonly slider: HTMLInputElement;
  private readonly refusal = html("div", { class: "ts-problem", role: "alert", hidden: true });
  private readonly memory: { unit?: string };
  private range: Quantity["slider"] = null;
  private typing = false;
  private held = false;
  /** A number just typed without a unit. Choosing a unit next says what that number meant. */
  private bareNumber: string | null = null;

  constructor(
    public quantity: Quantity,
    private readonly options: FieldOptions,
  ) {
    const { label } = options;
    this.memory = options.memory ?? {};
    this.box = html("input", {
      type: "text",
      spellcheck: "false",
      "aria-label": `${label}, exactly`,
      oninput: () => this.setTyping(true),
      onkeydown: (event: KeyboardEvent) => this.onKey(event),
    });
    this.menu = html("select", {
      "aria-label": `${label}, unit`,
      onchange: () => this.takeUnit(),
    });
    this.slider = html("input", {
      type: "range",
      "aria-label": label,
      oninput: () => this.slide(),
      onpointerdown: () => {
        this.held = true;
        const release = () => {
          this.held = false;
        };
        addEventListener("pointerup", release, { once: true, capture: true });
      },
    });
    const parts = [this.slider, this.box, this.menu, this.refusal];
    const onfocusout = ({ relatedTarget }: FocusEvent) => {
      if (relatedTarget === this.box || relatedTarget === this.menu) return;
      this.commit();
      this.bareNumber = null;
    };
    this.element = html("div", { class: "ts-quantity", onfocusout }, ...parts);
    this.show(quantity);
    component(this.element, this);
  }

  /** Shows another value, unless the user is typing one. */
  show(quantity: Quantity): void {
    if (quantity.value !== this.quantity.value) {
      this.bareNumber = null;
      if (!this.refusal.hidden) this.setTyping(false);
    }
    this.quantity = quantity;
    const symbols = quantity.units.map(([symbol]) => symbol);
    if (!symbols.some((symbol) => symbol === this.memory.unit)) this.memory.unit = quantity.unit;
    if (String([...this.menu.options].map(({ value }) => value)) !== String(symbols)) {
      this.menu.replaceChildren(...symbols.map((value) => html("option", { value }, value)));
    }
    this.menu.disabled = symbols.length < 2;
    // A range that changed in a drag would move the value under the pointer.
    if (!this.held) this.range = quantity.slider;
    this.slider.hidden = !this.range;
    this.box.placeholder = quantity.placeholder ?? "";
    this.draw();
  }

  become(other: this): void {
    this.show(other.quantity);
  }

  private sizeOf(symbol = this.memory.unit): number {
    return this.quantity.units.find((unit) => unit[0] === symbol)?.[1] ?? 1;
  }

  private draw(): void {
    const { value } = this.quantity;
    // Radians are seldom a round number of degrees, nor seconds of days.
    const exact = rounded((value ?? 0) / this.sizeOf(), 12);
    const shown =
      value === null ? "" : String(rounded(exact, 8) === exact ? exact : rounded(exact, 4));
    this.menu.value = this.memory.unit ?? "";
    if (!this.typing && this.box.value !== shown) this.box.value = shown;
    this.slider.ariaValueText = `${shown} ${this.menu.value}`;
    if (!this.range || this.held) return;
    const { low, high, log } = this.range;
    const positions = this.quantity.whole && !log ? Math.min(high - low, POSITIONS) : POSITIONS;
    this.slider.max = String(positions);
    if (this.atHandle() === value) return;
    const at = Math.max(value ?? low, low);
    const share = log ? Math.log(at / low) / Math.log(high / low) : (at - low) / (high - low);
    this.slider.value = String(share * positions);
  }

  /** The handle's value, to three digits of the unit on screen. */
  private atHandle(): number {
    const { low, high, log } = this.range ?? { low: 0, high: 1 };
    const share = this.slider.valueAsNumber / Number(this.slider.max);
    const value = log ? low * (high / low) ** share : low + share * (high - low);
    if (this.quantity.whole) return Math.round(value);
    // A narrow range far from zero, such as air pressure's, needs more digits to move at all.
    const digits = 3 + Math.ceil(Math.log10(Math.max(Math.abs(value) / (high - low) / 2, 1)));
    const round = rounded(rounded(value / this.sizeOf(), Math.min(digits, 12)) * this.sizeOf(), 12);
    return Math.min(high, Math.max(low, round));
  }

  private setUnit(symbol = this.quantity.unit): void {
    if (symbol === this.memory.unit) return;
    this.memory.unit = symbol;
    this.options.chooseUnit?.(symbol);
  }

  private takeUnit(): void {
    this.setUnit(this.menu.value);
    if (!this.typing && this.bareNumber !== null) {
      this.box.value = this.bareNumber;
      this.typing = true;
    }
    this.commit();
    this.bareNumber = null;
    this.draw();
  }

  private slide(): void {
    this.bareNumber = null;
    this.setTyping(false);
    this.take(this.atHandle(), true);
  }

  private take(value: number | null, dragged: boolean): void {
    this.quantity = { ...this.quantity, value };
    this.draw();
    this.options.enter(value, dragged);
  }

  private setTyping(typing: boolean): void {
    this.typing = typing;
    this.refusal.hidden = true;
    this.box.ariaInvalid = null;
  }

  private onKey(event: KeyboardEvent): void {
    if (event.key === "Enter") this.commit();
    // While there is typing, Escape and Ctrl+Z are about the text.
    if (this.typing) event.stopPropagation();
    if (event.key === "Escape") {
      this.setTyping(false);
      this.draw();
    }
  }

  private commit(): void {
    if (!this.typing) return;
    const text = this.box.value.trim();
    const entry = this.read(text);
    if (typeof entry === "string") {
      this.refusal.textContent = entry;
      this.refusal.hidden = false;
      this.box.ariaInvalid = "true";
      return;
    }
    this.setTyping(false);
    this.setUnit(entry.unit);
    this.bareNumber = text && Number.isFinite(Number(text)) ? text : null;
    this.take(entry.value, false);
  }

  /** The value and unit that a text stands for, or why it is refused. */
  private read(text: string): { value: number | null; unit?: string } | string {
    const { units, minimum, maximum, whole, placeholder } = this.quantity;
    if (!text && placeholder !== null) return { value: null, unit: this.memory.unit };
    const [, digits, word] = ENTRY.exec(text) ?? [];
    const typed = Number(digits);
    // "1,500" is one and a half to some users, and fifteen hundred to others.
    if (!Number.isFinite(typed)) return "Type a number such as 2.5, with no commas.";
    const unit = word ? this.unitCalled(word) : this.memory.unit;
    if (unit === undefined) {
      const known = units.map(([symbol]) => symbol).join(", ");
      return known ? `The unit here is one of: ${known}.` : "This number has no unit.";
    }
    const value = rounded(typed * this.sizeOf(unit), 12);
    const limit = (bound: number) => `${rounded(bound / this.sizeOf(unit), 4)} ${unit}`.trim();
    if (whole && !Number.isInteger(value)) return "Type a whole number.";
    if (minimum !== null && value < minimum) {
      return minimum === 0 ? "It can't be negative." : `It must be at least ${limit(minimum)}.`;
    }
    if (maximum !== null && value > rounded(maximum, 12))
      return `It can be at most ${limit(maximum)}.`;
    return { value: Math.min(value, maximum ?? value), unit };
  }

  private unitCalled(word: string): string | undefined {
    const singular = word.toLowerCase().replace(/(?<=..)s$/, "");
    const spellings = [word, word.toLowerCase(), singular, SPELLINGS[singular]];
    return this.quantity.units.find(([symbol]) => spellings.includes(symbol))?.[0];
  }
}

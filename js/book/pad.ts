/** A sketchpad whose picture comes from the page's Python. */
import { button, html } from "../lib/dom";
import { type Extent, type Fix, Sketchpad } from "../lib/sketchpad";
import type { Reply } from "./python";
import { Saved } from "./saved";

const MOST_FIXES = 61;

/** What book/live_cells.py says about a pad. */
export interface PadData {
  about: string;
  start: [number, number][];
  picture: Reply;
}

/** Calls `job` at once, or after its current call. The calls that come between are dropped. */
function newestOnly(job: () => Promise<void>): () => Promise<void> {
  let [isRunning, isDue] = [false, false];
  return async () => {
    isDue = true;
    if (isRunning) return;
    for (isRunning = true; isDue; ) {
      isDue = false;
      await job();
    }
    isRunning = false;
  };
}

function extentAround(fixes: Fix[]): Extent {
  const [across, up] = [fixes.map(({ x }) => x), fixes.map(({ y }) => y)];
  const [left, right] = [Math.min(...across), Math.max(...across)];
  return [left - 1, right + 0.15 * (right - left), Math.min(...up) - 1, Math.max(...up) + 1];
}

export class Pad {
  readonly sketchpad: Sketchpad;
  /** Asks for the picture of the drawing as it now stands. */
  readonly refresh: () => Promise<void>;
  private readonly caption = html("p", { class: "live-caption", "aria-live": "polite" });

  constructor(parent: HTMLElement, name: string, data: PadData, draw: () => Promise<void>) {
    const saved = new Saved<Fix[]>(`drawing ${name}`);
    const start = data.start.map(([x, y], t) => ({ x, y, t }));
    const [root, about] = [html("div"), html("p", { class: "live-about" }, data.about)];
    parent.append(html("div", { class: "live-pad" }, about, root, this.caption));
    this.refresh = newestOnly(draw);
    const keep = (fixes: Fix[] | null) => {
      saved.value = fixes;
      this.refresh();
    };
    this.sketchpad = new Sketchpad(root, {
      fixes: saved.value ?? start,
      extent: extentAround(start),
      unit: "m",
      mostFixes: MOST_FIXES,
      onChange: keep,
    });
    const restart = () => {
      this.sketchpad.load(start);
      keep(null);
    };
    this.sketchpad.bar.append(button("First track", restart));
    // An exercise's pad has no picture yet, and waits: the student's code may never end.
    if (!data.picture.caption) this.show({ caption: "Drag a fix to see the result." });
    else if (saved.value) queueMicrotask(this.refresh);
    else this.show(data.picture);
  }

  get drawing(): [number, number][] {
    return this.sketchpad.fixes.map(({ x, y }) => [x, y]);
  }

  show({ caption, marks, error }: Reply): void {
    this.sketchpad.show(marks ?? {});
    this.caption.textContent = error ?? caption ?? "";
    this.caption.classList.toggle("live-solved", Boolean(caption?.includes("Solved!")));
  }

  /** Only the wait for Python to start is long enough to mention. */
  readonly onStatus = (status: string): void => {
    if (status.startsWith("Starting")) this.caption.textContent = status;
  };
}

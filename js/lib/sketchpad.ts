/** A pad for drawing a track by mouse, touch and keys. It needs no widget model and no kernel. */
import "./base.css";
import "./sketchpad/sketchpad.css";
import { button, html, svg } from "./dom";
import { onGestures, type Point } from "./pointer";
import { historyKey } from "./requests";
import { clamp } from "./search";
import {
  distance,
  distanceToStep,
  type Fix,
  inserted,
  moved,
  type Place,
  placeAfter,
  removed,
} from "./sketchpad/edits";
import {
  drawGrid,
  drawGuide,
  drawTrack,
  type Extent,
  type Marks,
  Paper,
} from "./sketchpad/picture";

export type { Extent, Fix, Marks };

export interface SketchpadOptions {
  fixes?: Fix[];
  /** The least that is in view. */
  extent?: Extent;
  unit?: string;
  mostFixes?: number;
  /** Called after each edit, and so many times in a drag. */
  onChange(fixes: Fix[]): void;
  /** Called with the fix under the pointer, or null. */
  onHover?(fix: number | null): void;
  /** Stops the pad from watching its size. */
  signal?: AbortSignal;
}

// How near the pointer must be to a fix or a step, in pixels.
const REACH = { fix: 12, finger: 22, step: 5 };
// A stroke leaves a fix once both have passed, so a quick hand makes long steps.
const STROKE = { pixels: 12, milliseconds: 90 };
const [KEY_PIXELS, SHIFT_KEY_PIXELS, FIRST_STEP_PIXELS] = [4, 20, 40];
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const HELP = {
  pointer: "Click or draw to add fixes. Drag a fix to move it, or a step to split it.",
  keys: "Arrows move the fix, Enter adds one and Delete removes it. Comma and full stop choose another.",
};

export class Sketchpad {
  /** The row of buttons, to which the owner may add. */
  readonly bar: HTMLElement;
  private readonly help = html("span", { class: "ts-help" });
  private readonly picture = svg("svg");
  private readonly plot = html("div", { class: "ts-plot", role: "application" }, this.picture);
  private readonly buttons = {
    remove: button("Delete fix", () => this.remove()),
    undo: button("Undo", () => this.travel(this.past, this.future)),
    clear: button("Clear", () => this.edit([], -1)),
  };
  private readonly mostFixes: number;
  private readonly past: Fix[][] = [];
  private readonly future: Fix[][] = [];
  private current: Fix[] = [];
  private extent: Extent;
  private unit: string;
  private paper!: Paper;
  private marks: Marks = {};
  private nextDrawing = 0;
  private chosen = -1;
  private reach = REACH.fix;
  /** The drag under way: where it began, and when a stroke last left a fix. */
  private drag: { from: Point; strokeTime: number | null } | null = null;

  /** Fills `root`, which is 320 px high unless a style says otherwise. */
  constructor(
    root: HTMLElement,
    private readonly options: SketchpadOptions,
  ) {
    this.mostFixes = options.mostFixes ?? 500;
    this.extent = options.extent ?? [0, 100, 0, 40];
    this.unit = options.unit ?? "m";
    this.bar = html("div", { class: "ts-row ts-bar" }, this.help, ...Object.values(this.buttons));
    root.classList.add("trajseg", "ts-fills", "ts-sketchpad");
    root.append(this.bar, this.plot);
    this.plot.ariaLabel = `Sketchpad. ${HELP.keys}`;
    this.listen(root);
    const resizing = new ResizeObserver(() => this.frame());
    resizing.observe(this.plot);
    options.signal?.addEventListener("abort", () => resizing.disconnect());
    this.load(options.fixes ?? []);
  }

  get fixes(): Fix[] {
    return this.current;
  }

  /** Replaces the drawing, and perhaps the extent and the unit, without calling `onChange`. */
  load(fixes: Fix[], extent = this.extent, unit = this.unit): void {
    [this.current, this.extent, this.unit] = [fixes, extent, unit];
    [this.chosen, this.drag] = [-1, null];
    this.frame();
  }

  /** Draws a result on the fixes. It stays, through edits too, until the next call. */
  show(marks: Marks): void {
    this.marks = marks;
    // One result can bring several calls, and they are drawn together.
    this.nextDrawing ||= requestAnimationFrame(() => {
      this.nextDrawing = 0;
      this.draw();
    });
  }

  private listen(root: HTMLElement): void {
    const { plot } = this;
    plot.addEventListener("pointerdown", ({ pointerType }) => {
      this.reach = pointerType === "touch" ? REACH.finger : REACH.fix;
    });
    onGestures(plot, {
      click: (at) => this.press(at),
      drag: (at, from) => this.dragTo(at, from),
      hover: (at) => {
        const fix = at ? this.fixAt(at) : -1;
        plot.style.cursor = fix >= 0 ? "grab" : at && this.stepAt(at) >= 0 ? "copy" : "";
        this.options.onHover?.(fix >= 0 ? fix : null);
      },
    });
    // A finger on the pad draws, and doesn't scroll the page.
    plot.style.touchAction = "none";
    root.addEventListener("keydown", (event) => {
      const action = this.actionOf(event);
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    });
    for (const event of ["focus", "blur"]) plot.addEventListener(event, () => this.explain());
  }

  private actionOf(event: KeyboardEvent): (() => void) | undefined {
    const history = historyKey(event);
    if (history === "undo") return () => this.travel(this.past, this.future);
    if (history === "redo") return () => this.travel(this.future, this.past);
    const { key, shiftKey } = event;
    if (event.target !== this.plot || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) return () => this.nudge(ARROWS[key], event);
    const actions: Record<string, () => void> = {
      Delete: () => this.remove(),
      Backspace: () => this.remove(),
      ",": () => this.choose(this.chosen - 1),
      ".": () => this.choose(this.chosen + 1),
      Home: () => this.choose(0),
      End: () => this.choose(Infinity),
    };
    // Shift + Enter runs a notebook's cell.
    return key === "Enter" && !shiftKey ? () => this.addAfterChosen() : actions[key];
  }

  private fixAt(at: Point): number {
    const distances = this.current.map((fix) => distance(at, this.paper.pixel(fix)));
    const least = Math.min(...distances);
    return least <= this.reach ? distances.lastIndexOf(least) : -1;
  }

  /** The fix that ends the step under the pointer, or -1. */
  private stepAt(at: Point): number {
    const points = this.current.map((fix) => this.paper.pixel(fix));
    return points.findIndex(
      (to, fix) => fix > 0 && distanceToStep(at, points[fix - 1], to) <= REACH.step,
    );
  }

  /** Chooses the fix at a point, or adds one there. Says whether the track has a new end. */
  private press(at: Point): boolean {
    const [fix, step] = [this.fixAt(at), this.stepAt(at)];
    if (fix >= 0) this.choose(fix);
    else this.add(step >= 0 ? step : this.current.length, this.paper.place(at));
    return fix < 0 && step < 0;
  }

  private dragTo(at: Point, from: Point): void {
    const now = performance.now();
    if (this.drag?.from !== from) {
      const before = this.current;
      this.drag = { from, strokeTime: this.press(from) ? now : null };
      if (this.current === before) this.remember();
    }
    const [fixes, place, { strokeTime }] = [this.current, this.paper.place(at), this.drag];
    if (strokeTime === null) {
      this.change(moved(fixes, this.chosen, place), this.chosen);
      return;
    }
    const step = distance(place, fixes[fixes.length - 1]) / this.paper.perPixel;
    const isDue = step >= STROKE.pixels && now - strokeTime >= STROKE.milliseconds;
    if (!isDue || fixes.length >= this.mostFixes) return;
    this.drag.strokeTime = now;
    const seconds = Math.round(now - strokeTime) / 1000;
    this.change(inserted(fixes, fixes.length, place, seconds), fixes.length);
  }

  private nudge([across, up]: [number, number], { shiftKey, repeat }: KeyboardEvent): void {
    const fix = this.current[this.chosen];
    if (!fix) {
      this.choose(0);
      return;
    }
    const stride = (shiftKey ? SHIFT_KEY_PIXELS : KEY_PIXELS) * this.paper.perPixel;
    const place = this.paper.snap({ x: fix.x + across * stride, y: fix.y + up * stride });
    if (!repeat) this.remember();
    this.change(moved(this.current, this.chosen, place), this.chosen);
  }

  private addAfterChosen(): void {
    const { current, paper } = this;
    const index = this.chosen < 0 ? current.length - 1 : this.chosen;
    const place = current.length
      ? paper.snap(placeAfter(current, index, FIRST_STEP_PIXELS * paper.perPixel))
      : paper.place({ x: FIRST_STEP_PIXELS, y: paper.height / 2 });
    this.add(index + 1, place);
  }

  private add(index: number, place: Place): void {
    if (this.current.length < this.mostFixes) {
      this.edit(inserted(this.current, index, place), index);
    } else {
      // Otherwise a drag from here would move the fix that was chosen before.
      this.chosen = -1;
    }
  }

  private remove(): void {
    const { current, chosen } = this;
    if (chosen >= 0) this.edit(removed(current, chosen), Math.max(0, chosen - 1));
  }

  private choose(fix: number): void {
    this.chosen = Math.min(Math.max(0, fix), this.current.length - 1);
    this.draw();
  }

  /** Undoes or redoes an edit, by taking a drawing from one stack and leaving this on the other. */
  private travel(from: Fix[][], to: Fix[][]): void {
    const fixes = from.pop();
    if (!fixes) return;
    to.push(this.current);
    this.change(fixes, this.chosen);
    this.frame();
  }

  private remember(): void {
    this.past.push(this.current);
    this.future.length = 0;
  }

  private edit(fixes: Fix[], chosen: number): void {
    this.remember();
    this.change(fixes, chosen);
  }

  private change(fixes: Fix[], chosen: number): void {
    this.current = fixes;
    this.chosen = clamp(chosen, -1, fixes.length - 1);
    this.draw();
    this.options.onChange(fixes);
  }

  private frame(): void {
    this.paper = new Paper(
      this.plot.clientWidth,
      this.plot.clientHeight,
      this.extent,
      this.current,
    );
    this.draw();
  }

  private draw(): void {
    const { paper, current, marks, chosen, buttons } = this;
    this.picture.replaceChildren(
      ...drawGrid(paper, this.unit),
      ...drawGuide(paper, marks.guide ?? []),
      ...drawTrack(paper, current, marks, chosen),
    );
    buttons.remove.disabled = chosen < 0;
    buttons.undo.disabled = this.past.length === 0;
    buttons.clear.disabled = current.length === 0;
    this.explain();
  }

  private explain(): void {
    const takesKeys = this.chosen >= 0 && document.activeElement === this.plot;
    const isFull = this.current.length >= this.mostFixes;
    const help = takesKeys ? `${HELP.pointer} ${HELP.keys}` : HELP.pointer;
    this.help.textContent = isFull ? `The pad is full, with ${this.mostFixes} fixes.` : help;
    this.help.title = help;
  }
}

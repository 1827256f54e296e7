/** Panning and zooming the square window, which lives in the model so that Python sees it too. */
import { type Model, save } from "../../lib/model";
import { clamp } from "../../lib/search";
import type { Cell, Summary, Window } from "./data";

const NARROWEST = 6;
/** With this many fixes across, single cells can still be told apart on a laptop. */
const CLOSE_UP = 40;

export class Camera {
  private isCloseUp = false;

  constructor(private readonly model: Model<{ window: Window | null; _summary: Summary | null }>) {}

  get window(): Window {
    return this.fitted(
      this.model.get("window") ?? [0, 0, this.model.get("_summary")?.opening ?? 1],
    );
  }

  private get fixes(): number {
    return this.model.get("_summary")?.fixes ?? 1;
  }

  /** The nearest window that lies inside the matrix and isn't all below its diagonal. */
  private fitted([start, stop, wanted]: Window): Window {
    const span = Math.min(this.fixes, Math.max(NARROWEST, wanted));
    const bottom = clamp(stop, 0, this.fixes - span);
    return [clamp(start, 0, Math.min(this.fixes - span, bottom + span / 2)), bottom, span];
  }

  private moveTo(window: Window): void {
    if (this.model.get("_summary")) save(this.model, { window: this.fitted(window) });
  }

  /** Zooms in until single cells show, unless the user has chosen the window. */
  closeIn(): void {
    if (this.model.get("window") || this.window[2] <= CLOSE_UP) return;
    this.isCloseUp = true;
    this.moveTo([0, 0, CLOSE_UP]);
  }

  /** Undoes `closeIn`, unless the user has zoomed since. */
  backOut(): void {
    if (this.isCloseUp && this.window[2] === CLOSE_UP) save(this.model, { window: null });
    this.isCloseUp = false;
  }

  showAll(): void {
    this.moveTo([0, 0, this.fixes]);
  }

  pan(across: number, up: number): void {
    const [start, stop, span] = this.window;
    this.moveTo([start + across, stop + up, span]);
  }

  /** Widens by `factor`, keeping `anchor`, or else the middle, in its place. */
  zoom(factor: number, anchor?: Cell): void {
    const [start, stop, span] = this.window;
    const wanted = this.fitted([start, stop, span * factor])[2];
    const moved = (from: number, to = from + span / 2 - 0.5) =>
      from + (to + 0.5 - from) * (1 - wanted / span);
    this.moveTo([moved(start, anchor?.start), moved(stop, anchor?.stop), wanted]);
  }

  private shows(cell: Cell): boolean {
    const [start, stop, span] = this.window;
    const spans = (from: number, fix: number) => from <= fix + 0.25 && fix + 0.75 <= from + span;
    return spans(start, cell.start) && spans(stop, cell.stop);
  }

  /** Pans to a cell that is out of view, at the zoom that the user chose. */
  follow(cell: Cell): void {
    const span = this.window[2];
    const half = Math.floor(span / 2);
    if (!this.shows(cell)) this.moveTo([cell.start - half, cell.stop - half, span]);
  }

  /** Brings a cell into view with both its ends on the diagonal, zooming out if need be. */
  reveal(cell: Cell): void {
    if (this.shows(cell)) return;
    const wanted = Math.max(this.window[2], 1.5 * (cell.stop - cell.start + 1));
    const corner = Math.round((cell.start + cell.stop + 1 - wanted) / 2);
    this.moveTo([corner, corner, wanted]);
  }
}

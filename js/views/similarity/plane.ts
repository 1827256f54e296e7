/** A plot of paths that pans and zooms, for the map and the pair. */
import { drawAxes, MARGIN } from "../../lib/axes";
import { html } from "../../lib/dom";
import { type Gestures, onGestures, onKeys, type Point } from "../../lib/pointer";
import { type Interval, linearScale, panned, type Scale, zoomed } from "../../lib/scale";
import { Surface } from "../../lib/surface";
import type { Axes, Path } from "./data";

const PADDING = 1.08;
const DEEPEST_ZOOM = 1e-4;

export function boundsOf(paths: Path[]): [Interval, Interval] {
  const bounds: [Interval, Interval] = [
    [Infinity, -Infinity],
    [Infinity, -Infinity],
  ];
  for (const path of paths) {
    path.forEach((value, index) => {
      const interval = bounds[index % 2];
      interval[0] = Math.min(interval[0], value);
      interval[1] = Math.max(interval[1], value);
    });
  }
  return bounds;
}

export class Plane {
  readonly element = html("div", { class: "ts-plot" });
  x: Scale = linearScale([0, 1], [0, 1]);
  y: Scale = linearScale([0, 1], [0, 1]);
  private axes: Axes | null = null;
  private bounds = boundsOf([]);
  /** The part in view, in shares of the whole. */
  private window: Interval[] = [];
  private readonly surfaces: Surface[];

  /** Each layer has its own canvas, so that the top one can be redrawn alone. */
  constructor(layers: ((surface: Surface) => void)[], gestures: Gestures, signal: AbortSignal) {
    this.surfaces = layers.map(
      (draw, depth) => new Surface(this.element, (on) => this.paint(on, draw, depth), signal),
    );
    const middle = () => ({ x: this.element.clientWidth / 2, y: this.element.clientHeight / 2 });
    const pan = (right: number, down: number) => () => this.pan(right, down);
    onGestures(this.element, {
      ...gestures,
      drag: (at, _, previous) => this.pan(previous.x - at.x, previous.y - at.y),
      zoom: (at, factor) => this.zoom(at, factor),
    });
    onKeys(this.element, {
      "+": () => this.zoom(middle(), 1 / 1.5),
      "-": () => this.zoom(middle(), 1.5),
      "0": () => this.zoomOut(),
      ArrowLeft: pan(-40, 0),
      ArrowRight: pan(40, 0),
      ArrowUp: pan(0, -40),
      ArrowDown: pan(0, 40),
    });
  }

  /** Shows all of `paths`, unless they span what is shown already. */
  fit(axes: Axes, paths: Path[]): void {
    const bounds = boundsOf(paths);
    const moved = bounds.join() !== this.bounds.join();
    [this.axes, this.bounds] = [axes, bounds];
    if (moved) this.zoomOut();
    this.redraw();
  }

  zoomOut(): void {
    this.window = [0, 1].map(() => [0, 1]);
    this.redraw();
  }

  redraw(fromLayer = 0): void {
    for (const surface of this.surfaces.slice(fromLayer)) surface.redraw();
  }

  /** Adds a path to the context's current one, without its gaps. */
  trace({ context }: Surface, path: Path): void {
    context.moveTo(this.x(path[0]), this.y(path[1]));
    for (let at = 0; at < path.length; at += 2) {
      const join = path.gaps?.has(at / 2 - 1) ? "moveTo" : "lineTo";
      context[join](this.x(path[at]), this.y(path[at + 1]));
    }
  }

  stroke(surface: Surface, path: Path, colour: string, width: number): void {
    const { context } = surface;
    context.beginPath();
    this.trace(surface, path);
    context.lineCap = "round";
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke();
    if (!path.gaps) return;
    context.save();
    context.beginPath();
    for (const step of path.gaps) this.trace(surface, path.subarray(2 * step, 2 * step + 4));
    context.setLineDash([5, 5]);
    [context.lineWidth, context.lineCap] = [1, "butt"];
    context.stroke();
    context.restore();
  }

  /** A path from a dot at its start to an arrowhead at its end. */
  arrow(surface: Surface, path: Path, colour: string, width: number): void {
    const { context, theme } = surface;
    this.stroke(surface, path, theme.paper, width + 2);
    this.stroke(surface, path, colour, width);
    const point = (at: number) => [this.x(path[at]), this.y(path[at + 1])];
    const [endX, endY] = point(path.length - 2);
    context.fillStyle = colour;
    context.beginPath();
    context.arc(this.x(path[0]), this.y(path[1]), width + 1.5, 0, 2 * Math.PI);
    for (let at = path.length - 4; at >= 0; at -= 2) {
      const [x, y] = point(at);
      if (Math.hypot(x - endX, y - endY) < 9) continue;
      const back = Math.atan2(y - endY, x - endX);
      context.moveTo(endX - 3 * Math.cos(back), endY - 3 * Math.sin(back));
      for (const side of [-0.55, 0.55]) {
        context.lineTo(endX + 9 * Math.cos(back + side), endY + 9 * Math.sin(back + side));
      }
      break;
    }
    context.fill();
  }

  private change(step: (window: Interval, pixels: Interval, axis: number) => Interval): void {
    this.window = this.window.map((window, axis) =>
      step(window, [this.x, this.y][axis].range, axis),
    );
    this.redraw();
  }

  private pan(...by: [number, number]): void {
    this.change((window, [from, to], axis) =>
      panned(window, (by[axis] / (to - from)) * (window[1] - window[0]), [0, 1]),
    );
  }

  private zoom(at: Point, factor: number): void {
    this.change((window, pixels, axis) => {
      const anchor = linearScale(window, pixels).invert(axis ? at.y : at.x);
      return zoomed(window, anchor, factor, [0, 1], DEEPEST_ZOOM);
    });
  }

  private paint(surface: Surface, draw: (surface: Surface) => void, depth: number): void {
    if (!this.axes) return;
    const { context, width, height } = surface;
    const [left, top] = [MARGIN.left, MARGIN.top];
    const room = [width - left - MARGIN.right, height - top - MARGIN.bottom];
    const spans = this.bounds.map(([low, high]) => high - low);
    const perPixel = Math.max(spans[0] / room[0], spans[1] / room[1]) || 0.01;
    [this.x, this.y] = this.bounds.map(([low, high], axis) => {
      const span = PADDING * ((this.axes?.to_scale ? 0 : spans[axis]) || perPixel * room[axis]);
      const domain = this.window[axis].map((share) => (low + high) / 2 + (share - 0.5) * span);
      const range: Interval = axis ? [top, top + room[1]] : [left, left + room[0]];
      if (axis && !this.axes?.y_down) range.reverse();
      return linearScale(domain as Interval, range);
    });
    if (!depth) drawAxes(surface, this.x, this.y, this.axes.x_title, this.axes.y_title);
    context.beginPath();
    context.rect(left, top, room[0], room[1]);
    context.clip();
    draw(surface);
  }
}

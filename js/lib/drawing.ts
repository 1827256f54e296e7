/** The browser's side of display/drawing.py. plots/drawing.py draws the same for print. */
import { drawAxes, MARGIN } from "./axes";
import type { FixRange } from "./data";
import type { Point } from "./pointer";
import { type Interval, linearScale, logScale, type Scale } from "./scale";
import { clamp } from "./search";
import type { Surface } from "./surface";

export type Mark = [
  kind: "line" | "dashes" | "dots" | "box" | "text",
  x: number[],
  y: number[],
  colour: string,
  size: number,
  opacity: number,
  text: string,
  note: string,
  fixes: FixRange | null,
];
type Axis = [low: number, high: number, title: string, scale: "linear" | "log" | "count"];

export interface Drawing {
  x: Axis;
  y: Axis;
  marks: Mark[];
  caption: string;
  is_to_scale: boolean;
}

export interface Frame {
  x: Scale;
  y: Scale;
}

const NO_MARGIN = { left: 2, right: 2, top: 2, bottom: 2 };

export function clipTo({ context }: Surface, { x, y }: Frame): void {
  context.beginPath();
  context.rect(x.range[0], y.range[1], x.range[1] - x.range[0], y.range[0] - y.range[1]);
  context.clip();
}

function frameOf({ width, height }: Surface, { x, y, is_to_scale }: Drawing): Frame {
  const { left, right, top, bottom } = x[2] ? MARGIN : NO_MARGIN;
  const perPixel = Math.max(
    (x[1] - x[0]) / (width - left - right),
    Math.abs(y[1] - y[0]) / (height - top - bottom),
  );
  const scaleOf = ([first, last, , scale]: Axis, [from, to]: Interval) => {
    // An axis may run backwards, as the rows of an image do.
    const [low, high] = [Math.min(first, last), Math.max(first, last)];
    const range: Interval = first > last ? [to, from] : [from, to];
    const spare = is_to_scale ? (perPixel * Math.abs(to - from) - (high - low)) / 2 : 0;
    const domain: Interval = [low - spare, high + spare];
    if (scale === "log") return logScale(domain, range);
    return linearScale(domain, range, scale === "count" ? 1 : 0);
  };
  return { x: scaleOf(x, [left, width - right]), y: scaleOf(y, [height - bottom, top]) };
}

/** The last box with a note that holds the point. */
export function boxAt(surface: Surface, drawing: Drawing, at: Point): Mark | undefined {
  const frame = frameOf(surface, drawing);
  const [across, up] = [frame.x.invert(at.x), frame.y.invert(at.y)];
  return drawing.marks.findLast(
    ([, x, y, , , , , note]) =>
      note && x[0] <= across && across <= x[1] && y[0] <= up && up <= y[1],
  );
}

export function paintDrawing(surface: Surface, drawing: Drawing): void {
  const frame = frameOf(surface, drawing);
  const { context } = surface;
  context.save();
  clipTo(surface, frame);
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  for (const mark of drawing.marks) paintMark(surface, frame, mark);
  context.restore();
  if (drawing.x[2]) drawAxes(surface, frame.x, frame.y, drawing.x[2], drawing.y[2]);
}

function paintMark({ context, theme }: Surface, frame: Frame, mark: Mark): void {
  const [kind, across, up, named, size, opacity, text] = mark;
  const colour = theme[named as keyof typeof theme] ?? named;
  const x = across.map((value) => clamp(frame.x(value), -1e4, 1e4));
  const y = up.map((value) => clamp(frame.y(value), -1e4, 1e4));
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, globalAlpha: opacity });
  context.lineWidth = size;
  context.setLineDash(kind === "dashes" ? [5, 4] : []);
  context.beginPath();
  if (kind === "text") {
    context.fillText(text, x[0], y[0]);
  } else if (kind === "box") {
    const width = Math.max(1, x[1] - x[0]);
    context.rect(x[0], y[1], width, y[0] - y[1]);
    context.fill();
    Object.assign(context, { fillStyle: theme.ink, globalAlpha: 1 });
    if (size) context.stroke();
    const fits = text && context.measureText(text).width <= width && y[0] - y[1] >= 10;
    if (fits) context.fillText(text, (x[0] + x[1]) / 2, (y[0] + y[1]) / 2 + 0.5);
  } else if (kind === "dots") {
    x.forEach((at, point) => {
      context.moveTo(at + size, y[point]);
      context.arc(at, y[point], size, 0, 2 * Math.PI);
    });
    context.fill();
  } else {
    for (const [point, at] of x.entries()) context.lineTo(at, y[point]);
    context.stroke();
  }
}

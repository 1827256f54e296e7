/** The browser's side of widgets/chart.py: axes and lines as Python describes them. */
import "./chart.css";
import { unpack } from "./model";
import { type Interval, linearScale, logScale, type Scale } from "./scale";
import { clamp } from "./search";
import type { Surface } from "./surface";

export interface Axis {
  low: number;
  high: number;
  title: string;
  log_scale: boolean;
}

/** Pairs of x and y. A NaN breaks the line. */
export type LinePayload = DataView;

export function axisScale({ low, high, log_scale }: Axis, range: Interval): Scale {
  return (log_scale ? logScale : linearScale)([low, high], range);
}

/** What a screen reader says of an axis. */
export function describeAxis({ title, low, high }: Axis): string {
  return `${title} from ${Number(low.toPrecision(3))} to ${Number(high.toPrecision(3))}`;
}

export function drawLine(surface: Surface, line: LinePayload, x: Scale, y: Scale): void {
  const { context } = surface;
  const points = unpack(Float64Array, line);
  let isStart = true;
  context.save();
  context.beginPath();
  context.rect(x.range[0], y.range[1] - 1, x.range[1] - x.range[0], y.range[0] - y.range[1] + 2);
  context.clip();
  context.beginPath();
  for (let at = 0; at < points.length; at += 2) {
    const height = clamp(y(points[at + 1]), -1e5, 1e5);
    const isKnown = !Number.isNaN(height);
    if (isKnown) context[isStart ? "moveTo" : "lineTo"](x(points[at]), height);
    isStart = !isKnown;
  }
  context.stroke();
  context.restore();
}

/** Keeps further drawing between the plot's left and right edges. */
export function clipAcross(surface: Surface, x: Scale): void {
  surface.context.beginPath();
  surface.context.rect(x.range[0], 0, x.range[1] - x.range[0], surface.height);
  surface.context.clip();
}

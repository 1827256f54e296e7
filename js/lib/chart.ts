/** The browser's side of widgets/chart.py: scales that lie exactly over the bqplot figure's. */
import "./chart.css";
import { type Interval, linearScale, logScale, type Scale } from "./scale";
import type { Surface } from "./surface";

export interface Frame {
  margin: Record<"left" | "right" | "top" | "bottom", number>;
  x: Interval;
  y: Interval;
  xLog: boolean;
  yLog: boolean;
}

export function frameScales(frame: Frame, surface: Surface): { x: Scale; y: Scale } {
  const { left, right, top, bottom } = frame.margin;
  return {
    x: (frame.xLog ? logScale : linearScale)(frame.x, [left, surface.width - right]),
    y: (frame.yLog ? logScale : linearScale)(frame.y, [surface.height - bottom, top]),
  };
}

/** Keeps further drawing between the plot's left and right edges. */
export function clipAcross(surface: Surface, x: Scale): void {
  surface.context.beginPath();
  surface.context.rect(x.range[0], 0, x.range[1] - x.range[0], surface.height);
  surface.context.clip();
}

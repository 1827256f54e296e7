import { formatNumber } from "./format";
import type { Scale } from "./scale";
import type { Surface } from "./surface";

/** Room for `drawAxes` around a plot, in pixels. */
export const MARGIN = { left: 62, right: 14, top: 8, bottom: 36 };

/** Frames the plot that `x` and `y` span, with ticks and titles. A title gives the unit. */
export function drawAxes(surface: Surface, x: Scale, y: Scale, xTitle: string, yTitle: string) {
  const { context, theme } = surface;
  const [left, right] = x.range;
  const [bottom, top] = [Math.max(...y.range), Math.min(...y.range)];
  context.save();
  context.strokeStyle = theme.grid;
  context.lineWidth = 1;
  context.strokeRect(
    Math.round(left) - 0.5,
    Math.round(top) - 0.5,
    right - left + 1,
    bottom - top + 1,
  );
  context.fillStyle = theme.muted;
  context.textBaseline = "middle";
  context.textAlign = "right";
  for (const tick of y.ticks(Math.max(2, (bottom - top) / 32))) {
    context.fillRect(left - 4, Math.round(y(tick)), 4, 1);
    context.fillText(formatNumber(tick, 7), left - 6, y(tick));
  }
  context.textAlign = "center";
  for (const tick of x.ticks(Math.max(2, (right - left) / 64))) {
    context.fillRect(Math.round(x(tick)), bottom, 1, 4);
    context.fillText(formatNumber(tick, 7), x(tick), bottom + 12);
  }
  context.fillStyle = theme.ink;
  context.fillText(xTitle, (left + right) / 2, bottom + 27);
  context.rotate(-Math.PI / 2);
  context.fillText(yTitle, -(top + bottom) / 2, left - MARGIN.left + 7);
  context.restore();
}

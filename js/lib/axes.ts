/** The ticks and titles of every plot. */
import { formatNumber } from "./format";
import type { Scale } from "./scale";
import { clamp } from "./search";
import type { Surface } from "./surface";

/** Room for `drawAxes` around a plot, in pixels. */
export const MARGIN = { left: 62, right: 14, top: 8, bottom: 36 };

const TICK_SPACING = { x: 64, y: 26 };

function labelledTicks(scale: Scale, spacing: number): [value: number, label: string][] {
  const count = Math.max(2.5, Math.abs(scale.range[1] - scale.range[0]) / spacing);
  let ticks = scale.ticks(count);
  if (ticks.length < 2) {
    // One tick gives no scale, so take the first and the last of finer ones.
    ticks = scale.ticks(2 * count).filter((_, at, all) => at === 0 || at === all.length - 1);
  }
  const labels = scale.labels?.(ticks) ?? ticks.map((tick) => formatNumber(tick, 10));
  return ticks.map((tick, index) => [tick, labels[index]]);
}

/** The room that `drawYAxis` needs for its ticks. */
export function yTicksWidth({ context }: Surface, y: Scale): number {
  const widths = labelledTicks(y, TICK_SPACING.y).map(
    ([, text]) => context.measureText(text).width,
  );
  return Math.ceil(Math.max(0, ...widths)) + 8;
}

/**
 * Ticks below the line at `bottom`, whose labels keep to the right of `left`. A label that would
 * touch the one before it is left out.
 */
export function drawXAxis(surface: Surface, x: Scale, bottom: number, title = "", left = 0): void {
  const { context, theme } = surface;
  context.save();
  [context.fillStyle, context.textAlign, context.textBaseline] = [theme.muted, "center", "middle"];
  let taken = -Infinity;
  for (const [tick, label] of labelledTicks(x, TICK_SPACING.x)) {
    const half = context.measureText(label).width / 2;
    const middle = clamp(x(tick), left + half, surface.width - half);
    context.fillRect(Math.round(x(tick)), bottom, 1, 4);
    if (middle - half < taken + 4) continue;
    context.fillText(label, middle, bottom + 12);
    taken = middle + half;
  }
  context.fillStyle = theme.ink;
  context.fillText(title, (x.range[0] + x.range[1]) / 2, bottom + 27, surface.width - x.range[0]);
  context.restore();
}

/** Ticks before the line at `left`, and the title's middle `titleOffset` pixels before it. */
export function drawYAxis(surface: Surface, y: Scale, left: number, title = "", titleOffset = 0) {
  const { context, theme } = surface;
  context.save();
  [context.fillStyle, context.textAlign, context.textBaseline] = [theme.muted, "right", "middle"];
  for (const [tick, label] of labelledTicks(y, TICK_SPACING.y)) {
    context.fillRect(left - 4, Math.round(y(tick)), 4, 1);
    context.fillText(label, left - 6, y(tick));
  }
  [context.fillStyle, context.textAlign] = [theme.ink, "center"];
  context.rotate(-Math.PI / 2);
  const room = Math.abs(y.range[1] - y.range[0]) + 6;
  if (context.measureText(title).width < 1.5 * room) {
    context.fillText(title, -(y.range[0] + y.range[1]) / 2, left - titleOffset, room);
  }
  context.restore();
}

/** The outline of the plot that `x` and `y` span. */
export function drawFrame({ context, theme }: Surface, x: Scale, y: Scale): void {
  const [left, right] = x.range;
  const [top, height] = [Math.min(...y.range), Math.abs(y.range[1] - y.range[0])];
  context.save();
  [context.strokeStyle, context.lineWidth] = [theme.grid, 1];
  context.strokeRect(Math.round(left) - 0.5, Math.round(top) - 0.5, right - left + 1, height + 1);
  context.restore();
}

/** Frames the plot that `x` and `y` span, with ticks and titles. A title gives the unit. */
export function drawAxes(surface: Surface, x: Scale, y: Scale, xTitle: string, yTitle: string) {
  drawFrame(surface, x, y);
  drawXAxis(surface, x, Math.max(...y.range), xTitle);
  drawYAxis(surface, y, x.range[0], yTitle, MARGIN.left - 7);
}

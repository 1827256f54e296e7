/** Figure 3.7: the extend curves, the append line, and their minimum. */
import { drawAxes, MARGIN } from "../../lib/axes";
import { formatNumber } from "../../lib/format";
import { linearScale, logScale } from "../../lib/scale";
import { clamp } from "../../lib/search";
import type { Surface } from "../../lib/surface";
import type { Pointed, Step, Summary } from "./data";
import { clipTo, type Frame } from "./picture";

const STRIP = 7;

export function curvesFrame(surface: Surface, summary: Summary, step: Step): Frame {
  return {
    x: logScale(summary.range, [MARGIN.left, surface.width - MARGIN.right]),
    y: linearScale(step.informationRange, [surface.height - MARGIN.bottom, MARGIN.top]),
  };
}

export function drawCurves(
  surface: Surface,
  summary: Summary,
  step: Step,
  pointed: Pointed | null,
) {
  const { context, theme } = surface;
  const frame = curvesFrame(surface, summary, step);
  const { x, y } = frame;
  const line = step.appendLine ?? Infinity;
  const follow = (variances: number[], information: number[]) => {
    variances.forEach((variance, point) => {
      context.lineTo(x(variance), clamp(y(information[point]), -1e4, 1e4));
    });
  };
  const stroke = (colour: string, width: number, alpha: number) => {
    Object.assign(context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
    context.stroke();
  };
  context.save();
  clipTo(surface, frame);

  // The new row, along the axis.
  for (const { low, high, start, colour, fate } of step.entries) {
    const isLit = pointed?.row === step.row && pointed.start === start;
    context.fillStyle = colour;
    context.globalAlpha = fate === "appended" ? 0.35 : 0.85;
    context.fillRect(x(low), y.range[0] - STRIP, Math.max(1, x(high) - x(low) - 1), STRIP);
    context.globalAlpha = isLit ? 0.18 : 0;
    context.fillRect(x(low), 0, Math.max(1, x(high) - x(low)), y.range[0]);
  }

  context.beginPath();
  if (step.appendLine !== null && !step.curves.length) follow(summary.range, [line, line]);
  for (const { variances, information } of step.curves) {
    const lowest = information.map((value) => Math.min(value, line));
    follow(variances, lowest);
  }
  stroke(theme.ink, 8, 0.16);
  for (const { colour, variances, information } of step.curves) {
    context.beginPath();
    follow(variances, information);
    stroke(colour, 2, 1);
  }
  if (step.appendLine !== null) {
    context.beginPath();
    follow(summary.range, [line, line]);
    context.setLineDash([6, 4]);
    stroke(theme.ink, 1.5, 1);
  }
  context.restore();
  const title = `information up to row ${formatNumber(step.comparedAt, 9)}`;
  if (step.entries.length) drawAxes(surface, x, y, `variance (${summary.unit})`, title);
}

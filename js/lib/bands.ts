/** Segments along a time axis. */
import { type Band, UNCOLOURED } from "./data";
import type { Scale } from "./scale";
import { clamp, lastAtMost } from "./search";
import type { Surface } from "./surface";

/** Segment k lasts from `times[k]` to `times[k + 1]`. */
export interface TimedBand extends Pick<Band, "colours" | "palette"> {
  times: Float64Array;
}

export function timed<Given extends Band>(band: Given, time: Float64Array): Given & TimedBand {
  return { ...band, times: Float64Array.from(band.breakpoints, (fix) => time[fix]) };
}

/** A segment is never drawn narrower than this, so that a short flight shows among long stops. */
const NARROWEST = 0.6;
const ARROWHEAD = 7;

type Visitor = (segment: number, left: number, width: number) => void;

/** Visits the visible segments with their colour set, the narrow ones last. */
function eachSpan({ context }: Surface, band: TimedBand, x: Scale, visit: Visitor): void {
  const { times, colours, palette } = band;
  const [first, last] = x.domain.map((at) => clamp(lastAtMost(times, at), 0, colours.length - 1));
  const edge = (segment: number) => clamp(x(times[segment]), -9, x.range[1] + 9);
  const paint: Visitor = (segment, left, width) => {
    if (colours[segment] === UNCOLOURED) return;
    context.fillStyle = palette[colours[segment]];
    visit(segment, left, width);
  };
  if (last - first > (edge(last + 1) - edge(first)) / 2) {
    // So crowded, each pixel takes the colour at its middle, which keeps the colours' shares true.
    const end = Math.min(x.range[1], edge(last + 1));
    for (let left = Math.floor(Math.max(x.range[0], edge(first))); left < end; left++) {
      paint(clamp(lastAtMost(times, x.invert(left + 0.5)), first, last), left, 1);
    }
    return;
  }
  for (const narrow of [false, true]) {
    for (let segment = first; segment <= last; segment++) {
      const width = edge(segment + 1) - edge(segment);
      if (width < NARROWEST === narrow) paint(segment, edge(segment), Math.max(width, NARROWEST));
    }
  }
}

export function drawBand(surface: Surface, band: TimedBand, x: Scale, top: number, height: number) {
  const { colours } = band;
  eachSpan(surface, band, x, (segment, left, width) => {
    // A sliver of paper parts neighbours of one colour, where there is room for it.
    const isParted = width > 4 && colours[segment] === colours[segment + 1];
    surface.context.fillRect(left, top, width - Number(isParted), height);
  });
}

/** Each segment's value as a level line, or as arrowheads if it lies below the axis. */
export function drawLevels(
  surface: Surface,
  band: TimedBand & { values: Float64Array },
  x: Scale,
  y: Scale,
) {
  eachSpan(surface, band, x, (segment, left, width) => {
    const { context } = surface;
    const level = y(clamp(band.values[segment], ...y.domain));
    if (band.values[segment] >= y.domain[0]) {
      context.fillRect(left, level - 1.5, Math.max(1, width), 3);
      return;
    }
    const count = Math.max(1, Math.floor(width / ARROWHEAD));
    context.beginPath();
    for (let each = 0; each < count; each++) {
      const middle = left + ((each + 0.5) * width) / count;
      context.moveTo(middle - ARROWHEAD / 2, level - ARROWHEAD);
      context.lineTo(middle + ARROWHEAD / 2, level - ARROWHEAD);
      context.lineTo(middle, level);
    }
    context.fill();
  });
}

/** Segments along the time axis. */
import { type Band, type Segments, segmentAt, type Track, UNCOLOURED } from "../../lib/data";
import type { Scale } from "../../lib/scale";
import { clamp, lastAtMost } from "../../lib/search";
import type { Surface } from "../../lib/surface";

type Visitor = (segment: number, left: number, right: number) => void;

/** Visits the visible segments, or where they outnumber the pixels, the one at each pixel. */
function eachSpan(track: Track, band: Band, x: Scale, visit: Visitor): void {
  const at = (time: number) => segmentAt(band, lastAtMost(track.time, time));
  const [first, last] = x.domain.map(at);
  if (last - first > x.range[1] - x.range[0]) {
    for (let left = x.range[0]; left < x.range[1]; left++) {
      visit(at(x.invert(left + 0.5)), left, left + 1);
    }
    return;
  }
  const edge = (segment: number) => x(track.time[band.breakpoints[segment]]);
  for (let segment = first; segment <= last; segment++) {
    visit(segment, Math.max(edge(segment), -9), Math.min(edge(segment + 1), x.range[1] + 9));
  }
}

export function drawBand(
  surface: Surface,
  track: Track,
  band: Band,
  x: Scale,
  top: number,
  height: number,
) {
  const { context } = surface;
  eachSpan(track, band, x, (segment, left, right) => {
    if (band.colours[segment] === UNCOLOURED) return;
    context.fillStyle = band.palette[band.colours[segment]];
    // A sliver of paper parts neighbours of one colour, where there is room for it.
    context.fillRect(left, top, right - left - (right - left > 4 ? 1 : 0), height);
  });
}

/** Each segment's value as a level line. */
export function drawLevels(surface: Surface, track: Track, segments: Segments, x: Scale, y: Scale) {
  const { context } = surface;
  eachSpan(track, segments, x, (segment, left, right) => {
    if (segments.colours[segment] === UNCOLOURED) return;
    context.fillStyle = segments.palette[segments.colours[segment]];
    const level = y(clamp(segments.values[segment], ...y.domain));
    context.fillRect(left, level - 1.5, Math.max(1, right - left), 3);
  });
}

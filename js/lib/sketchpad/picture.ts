/** Drawing a sketchpad's paper, fixes and result. */
import { svg } from "../dom";
import { formatNumber } from "../format";
import type { Point } from "../pointer";
import { linearScale, multiples, roundStep, type Scale } from "../scale";
import { clamp, lastAtMost } from "../search";
import type { Fix, Place } from "./edits";

/** Left, right, bottom and top. */
export type Extent = [number, number, number, number];

/** What to draw on the fixes. All of it is optional, and indices beyond the track are ignored. */
export interface Marks {
  /** The fixes at which segments meet, with the first and the last. */
  breakpoints?: ArrayLike<number>;
  /** A CSS colour for each segment. By default two colours take turns. */
  colours?: (string | undefined)[];
  /** The first and last fix of a range to light, such as the one that an algorithm is testing. */
  lit?: [number, number] | null;
  /** A track to draw against, which can't be edited. */
  guide?: Place[];
}

const TURNS = ["#e69f00", "#1f7fc4"];
const MARGIN = 16;
const GRID_PIXELS = 40;
const LABEL_ROOM = 22;

/** Pixels for places, at one scale both ways, with the extent and all the fixes in view. */
export class Paper {
  readonly x: Scale;
  readonly y: Scale;
  readonly perPixel: number;

  constructor(
    readonly width: number,
    readonly height: number,
    extent: Extent,
    fixes: Place[],
  ) {
    const xs = [extent[0], extent[1], ...fixes.map(({ x }) => x)];
    const ys = [extent[2], extent[3], ...fixes.map(({ y }) => y)];
    const span = (values: number[]) => Math.max(...values) - Math.min(...values);
    const [across, up] = [width, height].map((size) => Math.max(1, size - 2 * MARGIN));
    this.perPixel = Math.max(span(xs) / across, span(ys) / up);
    const around = (values: number[], pixels: number): [number, number] => {
      const middle = Math.min(...values) + span(values) / 2;
      return [middle - (pixels * this.perPixel) / 2, middle + (pixels * this.perPixel) / 2];
    };
    this.x = linearScale(around(xs, across), [MARGIN, MARGIN + across]);
    this.y = linearScale(around(ys, up), [MARGIN + up, MARGIN]);
  }

  pixel({ x, y }: Place): Point {
    return { x: this.x(x), y: this.y(y) };
  }

  /** The nearest place on the paper, in no more digits than a pixel can tell. */
  snap({ x, y }: Place): Place {
    const digits = clamp(Math.ceil(-Math.log10(this.perPixel)), 0, 20);
    const round = (value: number, { domain }: Scale) =>
      Number(clamp(value, ...domain).toFixed(digits));
    return { x: round(x, this.x), y: round(y, this.y) };
  }

  place({ x, y }: Point): Place {
    return this.snap({ x: this.x.invert(x), y: this.y.invert(y) });
  }
}

function line(points: Point[], attributes: Record<string, string>): SVGElement {
  return svg("polyline", {
    points: points.map(({ x, y }) => `${x},${y}`).join(" "),
    ...attributes,
  });
}

export function drawGrid({ x, y, width, height, perPixel }: Paper, unit: string): SVGElement[] {
  const step = roundStep(GRID_PIXELS * perPixel);
  const uprights = multiples(step, [x.invert(0), x.invert(width)]).map(
    (at) => `M${Math.round(x(at)) + 0.5},0V${height}`,
  );
  const levels = multiples(step, [y.invert(0), y.invert(height)]).map(
    (at) => `M0,${Math.round(y(at)) + 0.5}H${width}`,
  );
  return [
    svg("path", { class: "ts-sketch-grid", d: [...uprights, ...levels].join("") }),
    svg("text", { x: 6, y: height - 6 }, `A square is ${formatNumber(step)} ${unit}`),
  ];
}

export function drawGuide(paper: Paper, guide: Place[]): SVGElement[] {
  const points = guide.map((place) => paper.pixel(place));
  if (!points.length) return [];
  const label = ({ x, y }: Point, text: string) =>
    svg("text", { x, y: y + 18, "text-anchor": "middle" }, text);
  return [
    line(points, { class: "ts-sketch-guide" }),
    label(points[0], "start"),
    label(points[points.length - 1], "end"),
  ];
}

export function drawTrack(paper: Paper, fixes: Fix[], marks: Marks, chosen: number): SVGElement[] {
  const points = fixes.map((fix) => paper.pixel(fix));
  const breakpoints = Array.from(marks.breakpoints ?? []);
  const colourOf = (segment: number) => marks.colours?.[segment] ?? TURNS[segment % 2];
  const segments = breakpoints.slice(1).map((last, segment) =>
    line(points.slice(breakpoints[segment], last + 1), {
      class: "ts-sketch-segment",
      stroke: colourOf(segment),
    }),
  );
  const dots = points.map(({ x, y }, fix) => {
    const isBreakpoint = breakpoints[lastAtMost(breakpoints, fix)] === fix;
    const kinds = [isBreakpoint && "ts-breakpoint", fix === chosen && "ts-chosen"];
    const names = ["ts-sketch-fix", ...kinds].filter(Boolean).join(" ");
    return svg("circle", { class: names, cx: x, cy: y, r: isBreakpoint ? 5.5 : 4 });
  });
  const lit = marks.lit ? points.slice(marks.lit[0], marks.lit[1] + 1) : [];
  return [
    // The first point is repeated, since a line of one point is not drawn.
    line([...lit.slice(0, 1), ...lit], { class: "ts-sketch-lit" }),
    line(points, { class: "ts-sketch-line" }),
    ...segments,
    ...dots,
    ...numbers(points, chosen),
  ];
}

/** The fixes' numbers, but for those that would crowd another. The chosen fix always has one. */
function numbers(points: Point[], chosen: number): SVGElement[] {
  const shown = chosen in points ? [chosen] : [];
  points.forEach(({ x, y }, fix) => {
    const crowds = (other: number) =>
      Math.hypot(x - points[other].x, y - points[other].y) < LABEL_ROOM;
    if (!shown.some(crowds)) shown.push(fix);
  });
  return shown.map((fix) => {
    const angle = awayFromSteps(points, fix);
    const [x, y] = [points[fix].x + 14 * Math.cos(angle), points[fix].y + 14 * Math.sin(angle)];
    return svg("text", { x, y: y + 4, "text-anchor": "middle" }, String(fix));
  });
}

/** The direction from a fix that lies furthest from both of its steps. */
function awayFromSteps(points: Point[], fix: number): number {
  const { x, y } = points[fix];
  const neighbours = [points[fix - 1], points[fix + 1]].filter(Boolean);
  const [back = 0, on = back] = neighbours.map((other) => Math.atan2(other.y - y, other.x - x));
  return (back + on) / 2 + (Math.abs(back - on) < Math.PI ? Math.PI : 0);
}

/** The picture's own coordinates, and the curves of its arrows. */
import type { Point } from "../../lib/pointer";
import { clamp } from "../../lib/search";
import type { Position } from "./scene";

export const RADIUS = 40;
const ARROW_LENGTH = 10;
const MARGIN = 80;
const LOOP_REACH = 2.2 * RADIUS;
/** The least width, and the least area for each state, that the picture needs at full size. */
const [LEAST_WIDTH, AREA_OF_STATE] = [330, 22_000];
const [ARC_TURN, LOOP_TURN] = [0.28, 0.5];

/** The control points of a cubic Bézier curve. */
export type Curve = [Point, Point, Point, Point];

/** The picture fills its board, at one unit a pixel unless the board is too small for its states. */
export class Frame {
  readonly scale: number;
  readonly width: number;
  readonly height: number;

  constructor(count: number, board: Element) {
    // A hidden board has no size.
    const [width, height] = [board.clientWidth || 400, board.clientHeight || 300];
    const room = Math.sqrt((width * height) / (count * AREA_OF_STATE));
    this.scale = Math.min(1, room, width / LEAST_WIDTH, height / (3 * MARGIN));
    [this.width, this.height] = [width / this.scale, height / this.scale];
  }

  point([across, down]: Position): Point {
    return {
      x: MARGIN + across * (this.width - 2 * MARGIN),
      y: MARGIN + down * (this.height - 2 * MARGIN),
    };
  }

  position({ x, y }: Point): Position {
    return [(x - MARGIN) / (this.width - 2 * MARGIN), (y - MARGIN) / (this.height - 2 * MARGIN)];
  }
}

export function inside([across, down]: Position): Position {
  return [clamp(across, 0, 1), clamp(down, 0, 1)];
}

export function towards(from: Point, angle: number, distance: number): Point {
  return { x: from.x + distance * Math.cos(angle), y: from.y + distance * Math.sin(angle) };
}

const bearing = (from: Point, to: Point) => Math.atan2(to.y - from.y, to.x - from.x);
export const distance = (from: Point, to: Point) => Math.hypot(to.x - from.x, to.y - from.y);

/** The direction away from the other states, where a loop is in nobody's way. */
export function outwards(centre: Point, all: Point[]): number {
  const mean = (axis: "x" | "y") => all.reduce((sum, point) => sum + point[axis], 0) / all.length;
  const middle = { x: mean("x"), y: mean("y") };
  return distance(middle, centre) < 1 ? -Math.PI / 2 : bearing(middle, centre);
}

/** Bows to its left, clear of the way back, and stops short to leave room for the arrowhead. */
export function arc(from: Point, to: Point): Curve {
  const reach = RADIUS + clamp(distance(from, to) / 3 - 0.7 * RADIUS, 0.5 * RADIUS, 1.2 * RADIUS);
  return curve(from, bearing(from, to) - ARC_TURN, to, bearing(to, from) + ARC_TURN, reach);
}

export function loop(centre: Point, angle: number): Curve {
  return curve(centre, angle - LOOP_TURN, centre, angle + LOOP_TURN, LOOP_REACH);
}

function curve(from: Point, leaving: number, to: Point, arriving: number, reach: number): Curve {
  return [
    towards(from, leaving, RADIUS),
    towards(from, leaving, reach),
    towards(to, arriving, reach),
    towards(to, arriving, RADIUS + ARROW_LENGTH + 1),
  ];
}

export function along(curve: Curve, share: number): Point {
  const weights = [1, 3, 3, 1].map((times, k) => times * share ** k * (1 - share) ** (3 - k));
  const sum = (axis: "x" | "y") =>
    curve.reduce((total, point, k) => total + weights[k] * point[axis], 0);
  return { x: sum("x"), y: sum("y") };
}

export const pair = ({ x, y }: Point) => `${x.toFixed(1)},${y.toFixed(1)}`;

export function curvePath([start, ...rest]: Curve): string {
  return `M${pair(start)}C${rest.map(pair).join(" ")}`;
}

/** A triangle that carries on from the curve's end. */
export function arrowhead([, , before, end]: Curve): string {
  const angle = bearing(before, end);
  const corners = [-Math.PI / 2, Math.PI / 2].map((turn) => towards(end, angle + turn, 5));
  return [towards(end, angle, ARROW_LENGTH), ...corners].map(pair).join(" ");
}

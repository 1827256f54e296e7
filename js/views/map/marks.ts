/** What is drawn on and around the track's line. */
import { type Segments, UNCOLOURED } from "../../lib/data";
import { clamp } from "../../lib/search";
import type { Surface } from "../../lib/surface";
import { traceRings } from "./backdrop";
import type { Viewport, World } from "./world";

/** More marks than this would bury the line; they appear on zooming in. */
const MOST_MARKS = 400;
const NUMBERED_FIXES = 40;
/** A segment within so many pixels is small on screen. */
const SMALL = 14;

/** A fix, or a point of the world. */
export type Place = number | [number, number];

export class Marks {
  private readonly context: CanvasRenderingContext2D;

  constructor(
    private readonly surface: Surface,
    private readonly world: World,
    private readonly view: Viewport,
  ) {
    this.context = surface.context;
  }

  at(place: Place): [number, number] {
    const [x, y] = typeof place === "number" ? [this.world.x[place], this.world.y[place]] : place;
    return [this.view.x(x), this.view.y(y)];
  }

  dot(place: Place, radius: number, fill: string, outline: string, width = 1.2): void {
    const { context } = this;
    context.beginPath();
    context.arc(...this.at(place), radius, 0, 2 * Math.PI);
    [context.fillStyle, context.strokeStyle, context.lineWidth] = [fill, outline, width];
    context.fill();
    context.stroke();
  }

  label(place: Place, text: string, colour = this.surface.theme.ink, away = 7): void {
    const { context } = this;
    const [x, y] = this.at(place);
    const width = context.measureText(text).width;
    const left = x + away + width < this.view.width ? x + away : x - away - width;
    [context.strokeStyle, context.fillStyle] = [this.surface.theme.paper, colour];
    context.lineWidth = 3;
    context.strokeText(text, left, y - away);
    context.fillText(text, left, y - away);
  }

  gaps(): void {
    const { context } = this;
    context.save();
    context.setLineDash([5, 5]);
    [context.strokeStyle, context.lineWidth, context.lineCap] = ["#8d949b", 1.2, "butt"];
    context.beginPath();
    for (const fix of this.world.track.gaps.subarray(0, 10 * MOST_MARKS)) {
      context.moveTo(...this.at(fix));
      context.lineTo(...this.at(fix + 1));
    }
    context.stroke();
    context.restore();
  }

  fixes(colourOf: (fix: number) => string): void {
    for (const fix of this.visible(this.world.x.keys(), MOST_MARKS / 2)) {
      this.dot(fix, 2, colourOf(fix), colourOf(fix));
    }
  }

  /** Numbers every fix of a track short enough to check by hand; otherwise names its ends. */
  names(): void {
    const size = this.world.x.length;
    const names =
      size <= NUMBERED_FIXES
        ? Array.from(this.world.x.keys(), (fix) => [fix, String(fix)] as const)
        : ([
            [0, "start"],
            [size - 1, "end"],
          ] as const);
    const taken: number[][] = [];
    for (const [fix, name] of names) {
      const [x, y] = this.at(fix);
      const reach = this.context.measureText(name).width + 8;
      if (taken.some(([left, top]) => Math.abs(left - x) < reach && Math.abs(top - y) < 11))
        continue;
      taken.push([x, y]);
      this.label(fix, name);
    }
  }

  /** The two ends of a segment that is small on screen would hide it, so they are left out. */
  breakpoints(fixes: ArrayLike<number>): void {
    const { paper, ink } = this.surface.theme;
    const isClear = (at: number, other: number) =>
      fixes[other] === undefined || this.apart(fixes[at], fixes[other]) > SMALL;
    const clear = Array.from(fixes).filter((_, at) => isClear(at, at - 1) && isClear(at, at + 1));
    const visible = this.visible(clear, MOST_MARKS / 2);
    const radius = visible.length > 40 ? 2 : 3.2;
    for (const fix of visible) this.dot(fix, radius, paper, ink, radius / 2.5);
  }

  /** A dot for each segment that lasts long but is too small on screen to show its colour. */
  stays({ breakpoints, colours, palette }: Segments): void {
    const { time } = this.world.track;
    const long = time[time.length - 1] / (MOST_MARKS / 4);
    colours.forEach((colour, segment) => {
      const [first, last] = [breakpoints[segment], breakpoints[segment + 1]];
      if (colour === UNCOLOURED || time[last] - time[first] < long) return;
      const [left, top, right, bottom] = this.world.bounds([first, last]);
      if (Math.max(right - left, bottom - top) * this.view.scale > SMALL) return;
      this.dot((first + last) >> 1, 4.5, palette[colour], this.surface.theme.paper);
    });
  }

  outliers(fixes: Int32Array): void {
    this.crosses(this.visible(fixes, MOST_MARKS), this.surface.theme.ink, 3);
  }

  crosses(places: Place[], colour: string, size: number): void {
    const { context } = this;
    context.beginPath();
    for (const place of places) {
      const [x, y] = this.at(place);
      for (const side of [-size, size]) {
        context.moveTo(x - size, y - side);
        context.lineTo(x + size, y + side);
      }
    }
    [context.strokeStyle, context.lineWidth] = [colour, 0.4 * size];
    context.stroke();
  }

  disks({ disks, breakpoints, colours, palette }: Segments, [first, last] = [0, Infinity]): void {
    const { context, world, view } = this;
    const smallest = clamp(60 / Math.sqrt(disks.length), 1.5, 6);
    context.lineWidth = 1;
    const { time } = world.track;
    const duration = (at: number) =>
      time[breakpoints[disks[at] + 1]] - time[breakpoints[disks[at]]];
    const places: number[] = [];
    for (let at = 0; at < disks.length; at += 4) {
      if (breakpoints[disks[at]] >= first && breakpoints[disks[at] + 1] <= last) places.push(at);
    }
    // The longest come last, so that brief halts don't hide a stopover beside them.
    for (const at of places.sort((one, other) => duration(one) - duration(other))) {
      const [segment, x, y, radius] = disks.subarray(at, at + 4);
      const worldY = world.projection.y(y);
      const pixels = (radius / world.projection.unitLength(worldY)) * view.scale;
      // A disk too small to see still tells that the animal stopped here.
      const shown = Math.max(pixels, smallest);
      const worldX = world.xNear(x, world.x[breakpoints[segment]]);
      context.beginPath();
      context.arc(view.x(worldX), view.y(worldY), shown, 0, 2 * Math.PI);
      context.fillStyle = context.strokeStyle = palette[colours[segment]];
      context.globalAlpha = pixels < smallest ? 0.9 : clamp(4 / pixels, 0.16, 0.9);
      context.fill();
      context.globalAlpha = 1;
      if (pixels >= smallest) context.stroke();
    }
  }

  contours(contours: Float64Array[]): void {
    for (const rings of contours) this.region(rings, "#009e73", "#009e7322");
  }

  /** The circles of the rules on a place. */
  circles(rings: Float64Array): void {
    this.region(rings, this.surface.theme.ink, "transparent");
  }

  /** An edge in the paper's colour sets the outline off from a tangle of track below it. */
  private region(rings: Float64Array, outline: string, fill: string): void {
    const { context, world, view } = this;
    const path = traceRings(rings, world, view, world.projection.x(world.track.origin[0]));
    context.fillStyle = fill;
    context.fill(path, "evenodd");
    [context.strokeStyle, context.lineWidth] = [this.surface.theme.paper, 3.5];
    context.stroke(path);
    [context.strokeStyle, context.lineWidth] = [outline, 1.5];
    context.stroke(path);
  }

  private apart(one: number, other: number): number {
    const { x, y } = this.world;
    return Math.hypot(x[one] - x[other], y[one] - y[other]) * this.view.scale;
  }

  /** The fixes on screen, or none if there are more than `most`. */
  private visible(fixes: Iterable<number>, most: number): number[] {
    const [left, top, right, bottom] = this.view.box;
    const { x, y } = this.world;
    const found: number[] = [];
    for (const fix of fixes) {
      const inside = x[fix] >= left && x[fix] <= right && y[fix] >= top && y[fix] <= bottom;
      if (inside && found.push(fix) > most) return [];
    }
    return found;
  }
}

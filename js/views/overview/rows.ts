/** A timeline for each individual. Only the rows in view are drawn. */
import { drawXAxis } from "../../lib/axes";
import { drawBand } from "../../lib/bands";
import { html } from "../../lib/dom";
import { shortNames } from "../../lib/format";
import type { Point } from "../../lib/pointer";
import type { Interval, Scale } from "../../lib/scale";
import { clamp } from "../../lib/search";
import { Surface } from "../../lib/surface";
import { timeScale, timeTitle } from "../../lib/time";
import type { Picture, Tracks } from "./study";

const PITCH = 14;
/** As overview.css leaves below the scrolling rows. */
const AXIS_HEIGHT = 20;
const LONGEST_NAME = 16;
const DAY = 86_400;

export class Rows {
  /** As tall as all rows together. It takes the pointer. */
  readonly sheet = html("div", { "aria-label": "Timelines of the individuals" });
  readonly scroller = html("div", { class: "ts-overview-scroll" }, this.sheet);
  readonly element = html("div", { class: "ts-plot ts-overview-rows" });
  readonly surface: Surface;
  private order: number[] = [];
  private labels: string[] = [];
  private alignsStarts = false;

  constructor(
    private readonly study: Picture,
    signal: AbortSignal,
  ) {
    this.surface = new Surface(this.element, () => this.draw(), signal);
    this.element.append(this.scroller);
    this.scroller.addEventListener("scroll", this.surface.redraw);
  }

  /** Puts those that came to the site in view first. A click on a row moves no row. */
  arrange(alignsStarts: boolean): void {
    const { tracks, shown, site } = this.study;
    const names = tracks?.names ?? [];
    const visitors = new Set(site?.visits.map(({ individual }) => individual));
    const rank = (individual: number) => (visitors.has(individual) ? 0 : 1);
    this.order = [...names.keys()].sort((one, other) => rank(one) - rank(other));
    this.labels = shortNames(names, LONGEST_NAME);
    this.alignsStarts = alignsStarts;
    this.sheet.style.height = `${names.length * PITCH}px`;
    this.element.style.height = `${names.length * PITCH + AXIS_HEIGHT}px`;
    this.sheet.ariaDescription = shown === null ? "" : `${names[shown]} is shown`;
    this.surface.redraw();
  }

  /** The individual so many rows below the shown one. */
  neighbour(rows: number): number | undefined {
    const { shown } = this.study;
    return this.order[shown === null ? 0 : this.order.indexOf(shown) + rows];
  }

  /** Scrolls to the shown individual's row, if none of it is in view. */
  revealShown(): void {
    const { scroller } = this;
    const top = this.order.indexOf(this.study.shown ?? -1) * PITCH;
    if (top + PITCH <= scroller.scrollTop) scroller.scrollTop = top;
    else if (top >= scroller.scrollTop + scroller.clientHeight) {
      scroller.scrollTop = top + PITCH - scroller.clientHeight;
    }
  }

  /** The individual and the time at a point of the sheet. */
  at({ x, y }: Point): { individual: number; time: number } | null {
    const { tracks } = this.study;
    const individual = this.order[Math.floor(y / PITCH)];
    if (!tracks || individual === undefined) return null;
    const time = this.scaleOf(tracks, individual, this.axis(tracks)).invert(x);
    return { individual, time: clamp(time, ...this.span(tracks, individual)) };
  }

  private span(tracks: Tracks, individual: number): Interval {
    return tracks.range(individual).map((fix) => tracks.joined.time[fix]) as Interval;
  }

  private axis(tracks: Tracks): Scale {
    const { context } = this.surface;
    const widest = Math.max(...this.labels.map((label) => context.measureText(label).width));
    const range: Interval = [
      clamp(Math.ceil(1.15 * widest) + 8, 56, this.surface.width / 2),
      this.sheet.clientWidth - 4,
    ];
    const spans = this.order.map((individual) => this.span(tracks, individual));
    if (this.alignsStarts) {
      const longest = Math.max(...spans.map(([start, end]) => end - start));
      return timeScale(this.clock(tracks), [0, longest / this.axisUnit(tracks)], range);
    }
    const domain: Interval = [Math.min(...spans.flat()), Math.max(...spans.flat())];
    return timeScale(tracks.joined, domain, range);
  }

  private clock({ joined }: Tracks) {
    if (!this.alignsStarts) return joined;
    return { start: 0, dated: false, timeUnit: joined.dated ? "d" : joined.timeUnit };
  }

  private axisUnit({ joined }: Tracks): number {
    return this.alignsStarts && joined.dated ? DAY : 1;
  }

  /** The axis in the times of one individual. */
  private scaleOf(tracks: Tracks, individual: number, axis: Scale): Scale {
    if (!this.alignsStarts) return axis;
    const [start] = this.span(tracks, individual);
    const end = start + axis.domain[1] * this.axisUnit(tracks);
    return timeScale(tracks.joined, [start, end], axis.range);
  }

  private draw(): void {
    const { surface, scroller } = this;
    const { context, theme } = surface;
    const { tracks, isStale } = this.study;
    if (!tracks) return;
    const bottom = surface.height - AXIS_HEIGHT;
    const axis = this.axis(tracks);
    surface.canvas.classList.toggle("ts-stale", isStale);
    drawXAxis(surface, axis, bottom);
    context.fillStyle = theme.muted;
    context.fillText(timeTitle(this.clock(tracks)), 0, bottom + 16, axis.range[0] - 14);
    context.rect(0, 0, surface.width, bottom);
    context.clip();
    const first = Math.floor(scroller.scrollTop / PITCH);
    this.order.slice(first, first + Math.ceil(bottom / PITCH) + 1).forEach((individual, row) => {
      const top = (first + row) * PITCH - scroller.scrollTop;
      this.drawRow(individual, this.scaleOf(tracks, individual, axis), top);
    });
  }

  private drawRow(individual: number, x: Scale, top: number): void {
    const { surface } = this;
    const { context, theme } = surface;
    const { bouts, shown, hover, site } = this.study;
    const isLit = individual === shown || individual === hover?.individual;
    context.fillStyle = theme.panel;
    if (isLit) context.fillRect(0, top, x.range[1], PITCH);
    context.font = `${individual === shown ? "bold " : ""}${theme.font}`;
    context.fillStyle = isLit ? theme.ink : theme.muted;
    if (bouts?.payload.failures[individual]) context.fillStyle = theme.danger;
    context.fillText(this.labels[individual], 2, top + 11, x.range[0] - 6);
    context.globalAlpha = site ? 0.3 : 1;
    if (bouts) drawBand(surface, bouts.band(individual), x, top + 2, PITCH - 4);
    context.globalAlpha = 1;
    [context.fillStyle, context.strokeStyle] = [this.study.siteColour, theme.ink];
    for (const { start, end } of site?.visits.filter((v) => v.individual === individual) ?? []) {
      context.fillRect(x(start), top + 2, x(end) - x(start), PITCH - 4);
      context.strokeRect(x(start), top + 1.5, x(end) - x(start), PITCH - 3);
    }
  }
}

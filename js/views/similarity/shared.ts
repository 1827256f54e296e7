/** What the panels of the similarity view have in common: the results, and what is lit. */
import { html } from "../../lib/dom";
import { formatNumber } from "../../lib/format";
import { save } from "../../lib/model";
import type { ViewContext } from "../../lib/view";
import { type Path, type Ranking, readPaths, type Scene, type State } from "./data";

export const ROLES = ["query", "most similar", "least similar"];

/** A ranking with the scene whose tracks it numbers. */
export interface Results {
  scene: Scene;
  paths: Path[];
  ranking: Ranking;
}

export class Shared {
  /** The tracks under the pointer, in whichever panel. */
  lit: number[] = [];
  private readonly litListeners: (() => void)[] = [];
  private readonly decoded = new WeakMap<Scene, Path[]>();

  constructor(readonly view: ViewContext<State>) {}

  get results(): Results | null {
    const scene = this.view.model.get("_scene");
    const ranking = this.view.model.get("_ranking");
    if (!scene || !ranking) return null;
    if (!this.decoded.has(scene)) this.decoded.set(scene, readPaths(scene.paths));
    return { scene, ranking, paths: this.decoded.get(scene) as Path[] };
  }

  onLit(listener: () => void): void {
    this.litListeners.push(listener);
  }

  light(tracks: number[]): void {
    if (tracks.join() === this.lit.join()) return;
    this.lit = tracks;
    for (const listener of this.litListeners) listener();
    const ranges = this.results?.scene.ranges;
    if (ranges?.length) this.view.link.hover = tracks.length ? { range: ranges[tracks[0]] } : null;
  }

  setQuery(track: number): void {
    save(this.view.model, { query: this.results?.scene.names[track] });
  }

  setPair(a: number, b: number): void {
    const names = this.results?.scene.names;
    if (names) save(this.view.model, { pair: [names[a], names[b]] });
  }
}

/** The tracks that have each of the `ROLES`. */
export function cast({ query, order }: Ranking): number[] {
  return order.length > 1 ? [query, order[0], order[order.length - 1]] : [query, order[0]];
}

/** A track keeps one colour through all panels: its role's, or else its place's in the pair. */
export function colourOf({ scene, ranking }: Results, track: number): string | undefined {
  const { roles, pair } = scene.colours;
  return roles[cast(ranking).indexOf(track)] ?? pair[ranking.pair.indexOf(track)];
}

const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

/** Distances run into the billions, where all their digits would crowd out the names. */
export function brief(value: number): string {
  return Math.abs(value) >= 1e5 && Math.abs(value) < 1e12
    ? COMPACT.format(value)
    : formatNumber(value);
}

export function quantity(value: number, unit: string): string {
  return `${brief(value)} ${unit}`.trim();
}

/** A name that is cut short where there is no room, and whole in its tooltip. */
export function nameTag({ names, labels }: Scene, track: number): HTMLElement {
  return html("span", { class: "ts-sim-name", title: names[track] }, labels[track]);
}

export function panel(name: string, ...children: HTMLElement[]): HTMLElement {
  return html("section", { class: `ts-sim-panel ts-sim-${name}`, "aria-label": name }, ...children);
}

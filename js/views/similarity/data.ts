/** What widgets/similarity/view.py and payloads.py send. */
import type { FixRange } from "../../lib/data";
import { unpack } from "../../lib/model";
import type { Quantity } from "../../lib/quantity";

/** x and y by turns. `gaps` are the steps that span a gap. */
export type Path = Float64Array & { gaps?: Set<number> };

export interface PackedPaths {
  points: DataView;
  sizes: number[];
  gaps: number[][];
}

export interface Axes {
  x_title: string;
  y_title: string;
  to_scale: boolean;
  y_down: boolean;
}

export interface Scene {
  noun: "tracks" | "segments" | "trips";
  names: string[];
  labels: string[];
  fixes: number[];
  ranges: FixRange[];
  paths: PackedPaths;
  /** Outlines in kilometres. */
  land: PackedPaths | null;
  axes: Axes;
  colours: { roles: string[]; pair: string[] };
}

export interface Half {
  points: DataView;
  gaps: number[];
  worst: DataView;
  outlines: PackedPaths;
  states: number[];
  weights: number[];
}

export interface Picture {
  axes: Axes;
  caption: string;
  style: "path" | "line" | "dots";
  guides: PackedPaths;
  marked: DataView;
  region: DataView;
  halves: Half[];
}

export interface Models {
  metric: string;
  terms: number[][];
  stays: number[][];
  converged: boolean[];
  parts: [name: string, share: number, distance: number][];
}

export interface Ranking {
  query: number;
  order: number[];
  distances: DataView;
  unit: string;
  pair: [number, number];
  apart: number;
  picture: Picture;
  models: Models | null;
}

export interface Matrix {
  order: number[];
  clusters: number[];
  medoids: number[];
  shades: DataView;
  levels: number[];
  /** The exact distances, unless there are too many to send. */
  values: DataView | null;
  unit: string;
  ramp: string[];
  palette: string[];
}

export interface Options {
  name: string;
  states: number | "auto";
  mixtures: number;
  covariance: string;
  location_error: number;
  as_printed: boolean;
  weights: number[];
  norm: string;
  resample: number | null;
}

export interface State {
  compare: Scene["noun"];
  query: string | null;
  pair: [string, string] | null;
  pair_metric: string;
  n_clusters: number | null;
  problem: string;
  _refusal: string;
  _error_box: Quantity;
  _shown: boolean;
  _options: Options;
  _metrics: [name: string, title: string][];
  _scene: Scene | null;
  _ranking: Ranking | null;
  _matrix: Matrix | null;
  _matrix_problem: string;
  _matrix_stale: boolean;
  _ranking_activity: string;
  _matrix_activity: string;
}

export function withGaps(path: Float64Array, gaps: number[] = []): Path {
  return gaps.length ? Object.assign(path, { gaps: new Set(gaps) }) : path;
}

export function readPaths({ points, sizes, gaps }: PackedPaths): Path[] {
  const all = unpack(Float64Array, points);
  let end = 0;
  return sizes.map((size, place) => {
    end += 2 * size;
    return withGaps(all.subarray(end - 2 * size, end), gaps[place]);
  });
}

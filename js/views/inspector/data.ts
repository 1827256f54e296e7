/** What widgets/steppers/inspector.py sends. */
import type { FixRange } from "../../lib/data";
import { unpack } from "../../lib/model";
import type { Interval } from "../../lib/scale";
import { lastAtMost } from "../../lib/search";

export type PathPayload = Record<"rows" | "variances", DataView>;
/** Segment k runs from `rows[k]` to `rows[k + 1]`. */
export interface Path {
  rows: Int32Array;
  variances: Float64Array;
}

export interface Summary {
  rows: number;
  opening: Interval;
  openingRow: number;
  range: Interval;
  unit: string;
  palette: string[];
  /** What kind of table this is, in words, and the title of its axis of rows. */
  kind: string;
  /** Says so if the table is of other settings than the result's. */
  notice: string;
  rowTitle: string;
  /** The number of layers, if the number of segments is fixed. */
  layers: number | null;
  /** Whether the thesis's compressed table is another than the result's own. */
  offersThesis: boolean;
  path: PathPayload;
}

/** Opt_i, once a step has found it, as rows and as fixes. */
export interface Cursor {
  path?: PathPayload;
  breakpoints?: DataView;
}

/** An interval under the pointer, and the last segment that it stands for. */
export interface Pointed {
  row: number;
  start: number;
  low: number;
  high: number;
  fixes: FixRange;
}

export type CellsPayload = Record<keyof Cells, DataView>;
/** Column c shows row `rows[c]`, and has the cells from `offsets[c]` up to `offsets[c + 1]`. */
export interface Cells {
  rows: Int32Array;
  offsets: Int32Array;
  lastFixes: Int32Array;
  lows: Float64Array;
  highs: Float64Array;
  starts: Int32Array;
  firstFixes: Int32Array;
  colours: Uint8Array;
  isNew: Uint8Array;
}

export function readCells(payload: CellsPayload): Cells {
  return {
    rows: unpack(Int32Array, payload.rows),
    offsets: unpack(Int32Array, payload.offsets),
    lastFixes: unpack(Int32Array, payload.lastFixes),
    lows: unpack(Float64Array, payload.lows),
    highs: unpack(Float64Array, payload.highs),
    starts: unpack(Int32Array, payload.starts),
    firstFixes: unpack(Int32Array, payload.firstFixes),
    colours: unpack(Uint8Array, payload.colours),
    isNew: unpack(Uint8Array, payload.isNew),
  };
}

export function readPath({ rows, variances }: PathPayload): Path {
  return { rows: unpack(Int32Array, rows), variances: unpack(Float64Array, variances) };
}

/** A column reaches back to the row of the one before it. */
export function columnAt(cells: Cells, place: number): number {
  return lastAtMost(cells.rows, Math.ceil(place) - 1) + 1;
}

export function cellAt(cells: Cells, place: number, variance: number): Pointed | null {
  const column = columnAt(cells, place);
  if (place <= cells.rows[0] - 1) return null;
  for (let cell = cells.offsets[column]; cell < cells.offsets[column + 1]; cell++) {
    if (variance <= cells.highs[cell]) {
      return {
        row: cells.rows[column],
        start: cells.starts[cell],
        low: cells.lows[cell],
        high: cells.highs[cell],
        fixes: [cells.firstFixes[cell], cells.lastFixes[column]],
      };
    }
  }
  return null;
}

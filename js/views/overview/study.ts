/** A study as widgets/joined_tracks.py sends it, and what is picked or pointed at in it. */
import type { TimedBand } from "../../lib/bands";
import { type FixRange, readTrack, type Track, type TrackPayload } from "../../lib/data";
import { counted, formatElapsed, formatNumber } from "../../lib/format";
import { unpack } from "../../lib/model";
import { lastAtMost } from "../../lib/search";
import { type MapState, UNSEGMENTED } from "../map/stage";

interface Key {
  palette: string[];
  legend: string[];
  ramp: boolean;
}

/** In each payload, individual k has the entries from `firsts[k]` up to `firsts[k + 1]`. */
export interface State extends MapState {
  individual: string | null;
  site: number | null;
  align_starts: boolean;
  picking: boolean;
  problem: string;
  _tracks: (TrackPayload & { names: string[]; firsts: number[] }) | null;
  _bouts:
    | (Key & { firsts: number[]; failures: string[] } & Record<
          "breakpoints" | "times" | "colours",
          DataView
        >)
    | null;
  _sites: { state: string; places: DataView; visits: DataView } | null;
  _note: string;
}

export class Tracks {
  readonly joined: Track;
  readonly names: string[];
  private readonly firsts: number[];

  constructor(payload: NonNullable<State["_tracks"]>) {
    this.joined = readTrack(payload);
    [this.names, this.firsts] = [payload.names, payload.firsts];
  }

  range(individual: number): FixRange {
    return [this.firsts[individual], this.firsts[individual + 1] - 1];
  }

  individualAt(fix: number): number {
    return lastAtMost(this.firsts, fix);
  }

  /** The individual's last fix up to a time. */
  fixAt(individual: number, time: number): number {
    const [first, last] = this.range(individual);
    return first + Math.max(0, lastAtMost(this.joined.time.subarray(first, last + 1), time));
  }
}

export class Bouts {
  readonly breakpoints: Int32Array;
  readonly colours: Uint8Array;
  /** An individual without a result has the colour after the key's. */
  readonly palette: string[];
  private readonly times: Float64Array;

  constructor(readonly payload: NonNullable<State["_bouts"]>) {
    this.breakpoints = unpack(Int32Array, payload.breakpoints);
    this.colours = unpack(Uint8Array, payload.colours);
    this.times = unpack(Float64Array, payload.times);
    this.palette = [...payload.palette, UNSEGMENTED];
  }

  band(individual: number): TimedBand {
    const [first, stop] = this.payload.firsts.slice(individual, individual + 2);
    return {
      times: this.times.subarray(first, stop),
      colours: this.colours.subarray(first, stop - 1),
      palette: this.palette,
    };
  }

  /** The state at a time, or why the individual has none. */
  describe(individual: number, time: number): string {
    const { legend, ramp, failures } = this.payload;
    const { times, colours } = this.band(individual);
    return failures[individual] || (ramp ? "" : (legend[colours[lastAtMost(times, time)]] ?? ""));
  }
}

export interface Site {
  number: number;
  x: number;
  y: number;
  visits: { individual: number; start: number; end: number }[];
}

export function readSites(payload: State["_sites"]): Site[] {
  if (!payload) return [];
  const [places, visits] = [payload.places, payload.visits].map((bytes) =>
    unpack(Float64Array, bytes),
  );
  const sites = Array.from(
    { length: places.length / 2 },
    (_, at): Site => ({ number: at + 1, x: places[2 * at], y: places[2 * at + 1], visits: [] }),
  );
  for (let at = 0; at < visits.length; at += 4) {
    const [number, individual, start, end] = visits.subarray(at, at + 4);
    sites[number - 1].visits.push({ individual, start, end });
  }
  return sites;
}

const NAMES_LISTED = 4;

export function describeSite({ number, visits }: Site, { names, joined }: Tracks): string[] {
  const visitors = [...new Set(visits.map(({ individual }) => names[individual]))];
  const more = visitors.length - NAMES_LISTED;
  const day = (time: number) => formatElapsed(joined, time).replace(/ \d\d:.*/, "");
  const last = visits.reduce((latest, { end }) => Math.max(latest, end), -Infinity);
  return [
    `Site ${formatNumber(number)}: ${counted(visits.length, "visit")}`,
    `${day(visits[0].start)} to ${day(last)}`,
    visitors.slice(0, NAMES_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : ""),
  ];
}

/** What the map and the timelines both draw from. Individuals go by their place in `names`. */
export interface Picture {
  tracks: Tracks | null;
  bouts: Bouts | null;
  sites: Site[];
  siteColour: string;
  site: Site | null;
  shown: number | null;
  hover: { individual: number; fix: number } | null;
  isStale: boolean;
}

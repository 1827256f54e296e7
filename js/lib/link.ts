/** The browser's side of widgets/link.py. Hover and preview never go to the kernel. */
import {
  type FixRange,
  readSegments,
  readTrack,
  type Segments,
  type SegmentsPayload,
  type Track,
  type TrackPayload,
} from "./data";
import { listen, type Model, save } from "./model";

/** What the pointer is on in some view: a fix, a subtrajectory, or both. */
export interface Hover {
  fix?: number;
  range?: FixRange;
}

interface State {
  _track: TrackPayload | null;
  _segments: SegmentsPayload | null;
  selected: FixRange | null;
  current_fix: number | null;
  problem: string;
  problem_fix: number | null;
}

/** Every view is a bundle of its own, so what they share hangs on the model itself. */
export interface LinkModel extends Model<State> {
  trigger(event: string): void;
  decoded?: WeakMap<object, unknown>;
  hover?: Hover | null;
  preview?: ArrayLike<number> | null;
}

const EVENTS = {
  track: "change:_track",
  segments: "change:_segments",
  selected: "change:selected",
  currentFix: "change:current_fix",
  problem: "change:problem change:problem_fix",
  hover: "trajseg:hover",
  preview: "trajseg:preview",
};

export class Link {
  constructor(
    private readonly model: LinkModel,
    private readonly signal: AbortSignal,
  ) {}

  on(events: (keyof typeof EVENTS)[], listener: () => void): void {
    listen(this.model, events.map((event) => EVENTS[event]).join(" "), listener, this.signal);
  }

  get track(): Track | null {
    return this.decode(this.model.get("_track"), readTrack);
  }

  get segments(): Segments | null {
    return this.decode(this.model.get("_segments"), readSegments);
  }

  /** Why the newest setting has no result. While there is one, `segments` are out of date. */
  get problem(): string {
    return this.model.get("problem");
  }

  get problemFix(): number | null {
    return this.model.get("problem_fix");
  }

  get selected(): FixRange | null {
    return this.model.get("selected");
  }

  get currentFix(): number | null {
    return this.model.get("current_fix");
  }

  select(range: FixRange | null, fix: number | null = null): void {
    save(this.model, { selected: range, current_fix: fix });
  }

  get hover(): Hover | null {
    return this.model.hover ?? null;
  }

  set hover(hover: Hover | null) {
    this.model.hover = hover;
    this.model.trigger(EVENTS.hover);
  }

  /** Breakpoints of a partial segmentation, which the map shows in place of the result. */
  get preview(): ArrayLike<number> | null {
    return this.model.preview ?? null;
  }

  set preview(breakpoints: ArrayLike<number> | null) {
    this.model.preview = breakpoints;
    this.model.trigger(EVENTS.preview);
  }

  private decode<Payload extends object, Data>(
    payload: Payload | null,
    read: (payload: Payload) => Data,
  ): Data | null {
    if (!payload) return null;
    this.model.decoded ??= new WeakMap();
    const { decoded } = this.model;
    if (!decoded.has(payload)) decoded.set(payload, read(payload));
    return decoded.get(payload) as Data;
  }
}

/** The graph as SVG: a disk for each state and an arrow for each allowed transition. */
import type { Segments } from "../../lib/data";
import { svg } from "../../lib/dom";
import { formatNumber } from "../../lib/format";
import type { Point } from "../../lib/pointer";
import { clamp } from "../../lib/search";
import {
  along,
  arc,
  arrowhead,
  type Curve,
  curvePath,
  distance,
  loop,
  outwards,
  pair,
  RADIUS,
  towards,
} from "./geometry";
import type { Session } from "./session";

const LONGEST_NAME = 12;
/** Between a state's loop, which points outwards, and its other arrows. */
const KNOB_TURN = 1.15;

/** How many segments each state has in the result on show, and how often each follows each. */
export interface Usage {
  segments: Map<string, number>;
  transitions: (from: string, to: string) => number;
  busiest: number;
}

export function countUsage({ states, stateNames }: Segments): Usage {
  const size = stateNames.length;
  const [segments, transitions] = [new Int32Array(size), new Int32Array(size * size)];
  states.forEach((state, number) => {
    if (state < 0) return;
    segments[state] += 1;
    if (states[number + 1] >= 0) transitions[state * size + states[number + 1]] += 1;
  });
  return {
    segments: new Map(stateNames.map((name, state) => [name, segments[state]])),
    transitions: (from, to) =>
      stateNames.includes(from) && stateNames.includes(to)
        ? transitions[stateNames.indexOf(from) * size + stateNames.indexOf(to)]
        : 0,
    busiest: Math.max(1, ...transitions),
  };
}

export function counted(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function centres(session: Session): Point[] {
  const { frame } = session;
  return session.scene.states.map((_, state) => frame.point(session.positionOf(state)));
}

/** The state whose disk or knob is at a point of the picture. */
export function stateAt(session: Session, point: Point): number | null {
  const state = centres(session).findLastIndex((centre) => distance(centre, point) < RADIUS + 12);
  return state < 0 ? null : state;
}

export function picture(session: Session, usage: Usage | null): SVGElement[] {
  const { states } = session.scene;
  const points = centres(session);
  const between = (from: number, to: number) =>
    from === to
      ? loop(points[from], outwards(points[from], points))
      : arc(points[from], points[to]);
  const arrows = states.flatMap(({ penalties }, from) =>
    penalties.flatMap((penalty, to) =>
      penalty ? [transition(session, usage, from, to, between(from, to))] : [],
    ),
  );
  const sketch: SVGElement[] = [];
  if (session.drawing?.to) {
    const { from, to } = session.drawing;
    const pointer = session.frame.point(to);
    const target = stateAt(session, pointer);
    const start = points[from];
    sketch.push(...arrow(target === null ? [start, start, start, pointer] : between(from, target)));
  }
  return [
    svg("g", { "data-key": "arrows" }, ...arrows),
    svg("g", { "data-key": "sketch", class: "ts-graph-sketch" }, ...sketch),
    ...states.map((_, state) => disk(session, usage, state, points)),
  ];
}

function arrow(curve: Curve, width = 2): SVGElement[] {
  return [
    svg("path", { d: curvePath(curve), "stroke-width": width }),
    svg("polygon", { points: arrowhead(curve) }),
  ];
}

function transition(session: Session, usage: Usage | null, from: number, to: number, curve: Curve) {
  const [source, target] = [from, to].map((state) => session.scene.states[state]);
  const penalty = formatNumber(source.penalties[to]?.value ?? 0);
  const uses = usage?.transitions(source.name, target.name);
  const taken = uses === undefined ? "" : `, taken ${counted(uses, "time")}`;
  // From four states on, arrows cross in the middle, so labels move towards the tail.
  const isCrowded = session.scene.states.length > 3;
  const share = isCrowded && from !== to ? 0.32 : 0.5;
  const width = 10 + 7 * penalty.length;
  return svg(
    "g",
    {
      class: "ts-graph-transition",
      role: "button",
      tabindex: -1,
      "data-key": `transition ${from} ${to}`,
      "data-state": from,
      "data-target": to,
      "data-picked": session.selected === from && session.target === to,
      "data-unused": uses === 0,
      "data-quiet": isCrowded && penalty === "1" && !uses && session.selected !== from,
    },
    svg("title", {}, `${source.name} → ${target.name}: penalty ${penalty}${taken}`),
    svg("path", { class: "ts-graph-reach", d: curvePath(curve) }),
    ...arrow(curve, usage && uses ? 1.5 + (2.5 * uses) / usage.busiest : 1.5),
    svg(
      "g",
      { transform: `translate(${pair(along(curve, share))})` },
      svg("rect", { x: -width / 2, y: -9, width, height: 18, rx: 9 }),
      svg("text", {}, penalty),
    ),
  );
}

/** A count of segments that fits in a disk. */
function shortCount(count: number): string {
  return count < 10 ? counted(count, "segment") : `${formatNumber(count)} seg.`;
}

function disk(session: Session, usage: Usage | null, state: number, points: Point[]): SVGElement {
  const { name, colour, description } = session.scene.states[state];
  const letters = [...name];
  const label =
    letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
  const count = usage?.segments.get(name);
  const knob = towards({ x: 0, y: 0 }, outwards(points[state], points) + KNOB_TURN, RADIUS + 6);
  const size = clamp(112 / letters.length, 12, 15);
  const element = svg(
    "g",
    {
      class: "ts-graph-state",
      role: "button",
      tabindex: 0,
      transform: `translate(${pair(points[state])})`,
      "aria-label": name,
      "aria-pressed": String(session.selected === state),
      "data-key": `state ${state}`,
      "data-state": state,
    },
    svg("title", {}, `${name}: ${description}`),
    svg("circle", { class: "ts-graph-halo", r: RADIUS + 6 }),
    svg("circle", { class: "ts-graph-disk", r: RADIUS }),
    svg("text", { y: count === undefined ? 0 : -8, "font-size": size, "font-weight": 600 }, label),
    svg("text", { y: 9, class: "ts-graph-count" }, count === undefined ? "" : shortCount(count)),
    svg(
      "g",
      { class: "ts-graph-knob", transform: `translate(${pair(knob)})` },
      svg("title", {}, "Drag to a state to allow that transition"),
      svg("circle", { r: 9 }),
      svg("path", { d: "M-4,0H4M0.5,-3.5L4,0L0.5,3.5" }),
    ),
  );
  element.style.setProperty("--ts-state", colour);
  return element;
}

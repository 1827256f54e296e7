/** One pair as the metric sees it: for an HMM, both models over their observations. */
import { html, rebuild, swatch } from "../../lib/dom";
import { unpack } from "../../lib/model";
import type { Point } from "../../lib/pointer";
import type { Surface } from "../../lib/surface";
import { type Half, type Path, readPaths, withGaps } from "./data";
import { modelDetails } from "./models";
import { Plane } from "./plane";
import { colourOf, nameTag, panel, quantity, type Shared } from "./shared";

/** A Gaussian with less weight than this plays no part, and isn't drawn. */
const LEAST_WEIGHT = 0.005;

const BADGE_RADIUS = 8;

/** The first place on a spiral out from (x, y) that is clear of the others. */
function freePlace(x: number, y: number, others: Point[]): Point {
  for (let turn = 0; ; turn += 0.5) {
    const at = { x: x + 2 * turn * Math.cos(turn), y: y + 2 * turn * Math.sin(turn) };
    const overlaps = (other: Point) =>
      Math.hypot(other.x - at.x, other.y - at.y) < 2 * BADGE_RADIUS;
    if (!others.some(overlaps)) return at;
  }
}

export function pairPanel(shared: Shared): HTMLElement {
  const { model, signal, watch } = shared.view;
  let colours: string[] = [];

  const eachPoint = (path: Path, visit: (x: number, y: number) => void) => {
    for (let at = 0; at < path.length; at += 2) visit(plane.x(path[at]), plane.y(path[at + 1]));
  };

  const drawGaussians = (surface: Surface, half: Half, colour: string) => {
    const { context } = surface;
    readPaths(half.outlines).forEach((outline, gaussian) => {
      if (half.weights[gaussian] < LEAST_WEIGHT) return;
      context.globalAlpha = 0.7;
      plane.stroke(surface, outline, colour, 1);
      context.globalAlpha = 0.02 + 0.12 * half.weights[gaussian];
      context.fillStyle = colour;
      context.fill();
    });
    context.globalAlpha = 1;
  };

  const drawPoints = (surface: Surface, half: Half, colour: string, style: string) => {
    const { context } = surface;
    const points = withGaps(unpack(Float64Array, half.points), half.gaps);
    context.fillStyle = colour;
    if (style === "path") plane.arrow(surface, points, colour, 1.5);
    else if (style === "line")
      plane.stroke(surface, points, colour, points.length > 600 ? 0.7 : 1.5);
    else eachPoint(points, (x, y) => context.fillRect(x - 1.25, y - 1.25, 2.5, 2.5));
  };

  const drawWorst = ({ context, theme }: Surface, half: Half) => {
    context.beginPath();
    eachPoint(unpack(Float64Array, half.worst), (x, y) => {
      for (const slope of [-3, 3]) {
        context.moveTo(x - 3, y - slope);
        context.lineTo(x + 3, y + slope);
      }
    });
    [context.strokeStyle, context.lineWidth] = [theme.ink, 1];
    context.stroke();
  };

  /** Each state's number on its heaviest Gaussian, or as near as the numbers `placed` allow. */
  const drawStates = ({ context, theme }: Surface, half: Half, colour: string, placed: Point[]) => {
    const outlines = readPaths(half.outlines);
    [context.textAlign, context.textBaseline] = ["center", "middle"];
    context.font = `bold ${theme.font}`;
    for (const state of new Set(half.states)) {
      const weights = half.weights.map((weight, at) => (half.states[at] === state ? weight : -1));
      const outline = outlines[weights.indexOf(Math.max(...weights))];
      const opposite = (outline.length - 2) / 2;
      const { x, y } = freePlace(
        plane.x((outline[0] + outline[opposite]) / 2),
        plane.y((outline[1] + outline[opposite + 1]) / 2),
        placed,
      );
      placed.push({ x, y });
      context.beginPath();
      context.arc(x, y, BADGE_RADIUS, 0, 2 * Math.PI);
      context.fillStyle = colour;
      context.fill();
      context.fillStyle = "#fff";
      context.fillText(String(state), x, y + 0.5);
    }
  };

  const draw = (surface: Surface) => {
    const picture = shared.results?.ranking.picture;
    if (!picture) return;
    const { context, theme } = surface;
    context.globalAlpha = 0.25;
    context.beginPath();
    plane.trace(surface, unpack(Float64Array, picture.region));
    context.fillStyle = theme.muted;
    context.fill("evenodd");
    // The guides are one path, or those that coincide would add up to look like the marked one.
    context.globalAlpha = 0.5;
    context.beginPath();
    for (const guide of readPaths(picture.guides)) plane.trace(surface, guide);
    [context.strokeStyle, context.lineWidth] = [theme.muted, 1];
    context.stroke();
    context.globalAlpha = 1;
    plane.stroke(surface, unpack(Float64Array, picture.marked), theme.ink, 3);
    const placed: Point[] = [];
    const layers = [
      (half: Half, side: number) => drawGaussians(surface, half, colours[side]),
      (half: Half, side: number) => drawPoints(surface, half, colours[side], picture.style),
      (half: Half) => drawWorst(surface, half),
      (half: Half, side: number) => drawStates(surface, half, colours[side], placed),
    ];
    for (const layer of layers) picture.halves.forEach(layer);
  };

  const plane: Plane = new Plane([draw], { doubleClick: () => plane.zoomOut() }, signal);
  const key = html("div", { class: "ts-legend" });
  const apart = html("span", { class: "ts-title ts-sim-apart" });
  const caption = html("div", { class: "ts-help" });
  const details = html("div", { class: "ts-sim-details" });
  const head = html("div", { class: "ts-row ts-sim-head" }, key, apart);
  const split = html("div", { class: "ts-sim-split" }, plane.element, details);

  watch(["_ranking"], () => {
    const { results } = shared;
    for (const part of [head, split, caption]) part.hidden = !results;
    if (!results) return;
    const { picture, pair, models, unit } = results.ranking;
    colours = pair.map((track) => colourOf(results, track) as string);
    const entry = (track: number, side: number) =>
      html("span", {}, swatch(colours[side]), "AB"[side], nameTag(results.scene, track));
    key.replaceChildren(...pair.map(entry));
    apart.textContent = quantity(results.ranking.apart, unit);
    caption.textContent = picture.caption;
    rebuild(details, ...(models ? modelDetails(model, models, colours, unit) : []));
    const drawn = picture.halves.flatMap((half) => [
      unpack(Float64Array, half.points),
      ...readPaths(half.outlines).filter((_, gaussian) => half.weights[gaussian] >= LEAST_WEIGHT),
    ]);
    plane.fit(picture.axes, [...drawn, ...readPaths(picture.guides)]);
  });

  return panel("pair", head, split, caption);
}

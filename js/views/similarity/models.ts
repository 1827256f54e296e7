/** A pair's state chains (Porikli 2004, Figure 3) and its four cross-fitness terms (Eq. 11). */
import { button, html, svg } from "../../lib/dom";
import { formatNumber } from "../../lib/format";
import { type Model, save } from "../../lib/model";
import type { Models, State } from "./data";
import { brief } from "./shared";

const SPACING = 62;
const RADIUS = 9;

function chain(stays: number[], colour: string, name: string): SVGElement {
  const text = (x: number, y: number, content: string, fill = "currentColor") =>
    svg("text", { x, y, fill, "text-anchor": "middle" }, content);
  const probability = (value: number) =>
    formatNumber(value, value > 0.99 ? 4 : value > 0.9 ? 3 : 2);
  const parts = stays.flatMap((stay, state) => {
    const x = 36 + state * SPACING;
    const tip = x + SPACING - RADIUS - 1;
    const onward = [
      svg("path", { d: `M${x + RADIUS} 36H${tip}m-5 -3l5 3l-5 3` }),
      text(x + SPACING / 2, 56, probability(1 - stay)),
    ];
    return [
      svg("path", { d: `M${x - 5} 28C${x - 14} 10 ${x + 14} 10 ${x + 5} 28m0 -5v5l4 -3` }),
      text(x, 10, probability(stay)),
      svg("circle", { cx: x, cy: 36, r: RADIUS, fill: colour }),
      text(x, 40, String(state), "#fff"),
      ...(state + 1 < stays.length ? onward : []),
    ];
  });
  const width = Math.max(3, stays.length) * SPACING;
  return svg(
    "svg",
    { viewBox: `0 0 ${width} 60`, role: "img", "aria-label": `${stays.length} states of ${name}` },
    text(8, 40, name),
    ...parts,
  );
}

function termsTable({ terms }: Models): HTMLElement {
  const cell = (value: number) => html("td", {}, brief(value));
  const heads = ["", "model A", "model B"].map((text) => html("th", {}, text));
  const rows = terms.map((row, side) =>
    html("tr", {}, html("th", {}, `track ${"AB"[side]}`), ...row.map(cell)),
  );
  return html("table", {}, html("tr", {}, ...heads), ...rows);
}

export function modelDetails(
  model: Model<State>,
  models: Models,
  colours: string[],
  unit: string,
): Element[] {
  const { terms, parts, metric } = models;
  const part = ([name, share, distance]: Models["parts"][number]) => {
    const feature = name.replace("hmm_", "");
    const element = button(feature, () => save(model, { pair_metric: name }), `Show ${feature}`);
    element.append(html("div", {}, `${brief(distance)} (${Math.round(100 * share)}%)`));
    element.ariaPressed = String(name === metric);
    return element;
  };
  const losses = terms.map((row, side) => brief(row[side] - row[1 - side]));
  const total = brief(parts.find(([name]) => name === metric)?.[2] ?? Number.NaN);
  const unfinished = [..."AB"].filter((_, side) => !models.converged[side]);
  const help = (text: string) => html("div", { class: "ts-help" }, text);
  return [
    ...(parts.length > 1 ? [html("div", { class: "ts-sim-parts" }, ...parts.map(part))] : []),
    html(
      "div",
      {},
      ...models.stays.map((stays, side) => chain(stays, colours[side], "AB"[side])),
      unfinished.length > 0 && help(`${unfinished.join(" and ")} ran out of iterations.`),
    ),
    html(
      "div",
      {},
      help(`Log-likelihood (${unit})`),
      termsTable(models),
      help("Lost by swapping models"),
      html("div", { class: "ts-sim-sum" }, `|${losses.join(" + ")}| = ${total}`),
    ),
  ];
}

/** The browser's side of widgets/explorer/sliders.py. Values are in display units. */
import { html, rebuild } from "../lib/dom";
import { save } from "../lib/model";
import { linearScale, logScale } from "../lib/scale";
import { defineView } from "../lib/view";
import "./sliders/sliders.css";

interface Row {
  key: string;
  label: string;
  symbol: string;
  low: number;
  high: number;
  log: boolean;
  whole: boolean;
}

interface State {
  _rows: Row[];
  _values: Record<string, number>;
  _chosen: string | null;
  _refusal: string;
  /** The user's last move of each slider, stamped, so that moves may be merged on their way. */
  _moves: Record<string, [value: number, stamp: number]>;
  /** The stamp of the newest move that `_values` take account of. */
  _heard: number;
}

const POSITIONS = 240;

export default defineView<State>(({ model, el, watch }) => {
  const list = html("div", { class: "ts-sliders" });
  const refusal = html("div", { class: "ts-problem", role: "alert" });
  el.append(list, refusal);
  let updates: (() => void)[] = [];

  const build = ({ key, label, symbol, low, high, log, whole }: Row) => {
    const positions = whole && !log ? high - low : POSITIONS;
    const scale = (log ? logScale : linearScale)([low, high], [0, positions]);
    const move = (value: number) => {
      const stamp = Math.max(Date.now(), model.get("_heard") + 1, newestMove() + 1);
      save(model, { _moves: { ...model.get("_moves"), [key]: [value, stamp] } });
    };
    const atHandle = () => {
      const value = scale.invert(slider.valueAsNumber);
      return whole ? Math.round(value) : Math.min(high, Number(value.toPrecision(3)));
    };
    const slide = () => {
      field.valueAsNumber = atHandle();
      move(field.valueAsNumber);
    };
    const slider: HTMLInputElement = html("input", {
      type: "range",
      max: positions,
      "aria-label": label,
      oninput: slide,
    });
    let typing = false;
    const commit = () => {
      typing = false;
      if (Number.isNaN(field.valueAsNumber)) update();
      else move(field.valueAsNumber);
    };
    const field: HTMLInputElement = html("input", {
      type: "number",
      step: whole ? 1 : "any",
      "aria-label": `${label}, exactly`,
      oninput: () => {
        typing = true;
      },
      onchange: commit,
      onblur: () => typing && commit(),
    });
    const name = html(
      "button",
      { title: label, onclick: () => save(model, { _chosen: key }) },
      label,
    );
    const update = () => {
      name.ariaPressed = String(model.get("_chosen") === key);
      const value = model.get("_values")[key];
      // An answer to an earlier move would pull the handle back from under the pointer.
      if (value === undefined || typing || model.get("_heard") < newestMove()) return;
      field.valueAsNumber = Number(value.toPrecision(4));
      slider.ariaValueText = `${field.value} ${symbol}`;
      if (atHandle() !== field.valueAsNumber) slider.valueAsNumber = scale(value);
    };
    updates.push(update);
    const entry = html("label", { class: "ts-field" }, field, html("span", {}, symbol));
    return html("div", { class: "ts-slider" }, name, slider, entry);
  };

  const newestMove = () =>
    Math.max(0, ...Object.values(model.get("_moves")).map((move) => move[1]));
  watch(["_rows"], () => {
    updates = [];
    rebuild(list, ...model.get("_rows").map(build));
  });
  watch(["_rows", "_values", "_chosen", "_heard", "_refusal"], () => {
    for (const update of updates) update();
    refusal.textContent = model.get("_refusal");
    refusal.hidden = !refusal.textContent;
  });
});

/** The browser's side of widgets/inspector.py. */
import "./inspector/inspector.css";
import { button, html, Tooltip } from "../lib/dom";
import { formatNumber } from "../lib/format";
import { save, unpack } from "../lib/model";
import { locate, onGestures, onKeys, type Point } from "../lib/pointer";
import { type Interval, panned, zoomed } from "../lib/scale";
import { clamp } from "../lib/search";
import { Stepper } from "../lib/stepper";
import { Surface } from "../lib/surface";
import { defineView } from "../lib/view";
import { curvesFrame, drawCurves } from "./inspector/curves";
import {
  type Cells,
  type CellsPayload,
  cellAt,
  type Path,
  type Pointed,
  pointedEntry,
  readCells,
  readPath,
  type Step,
  type Summary,
} from "./inspector/data";
import { drawTable, frameOf, isInside } from "./inspector/picture";
import { formatInformation, formatInterval, RowTables } from "./inspector/tables";

interface State {
  row: number | null;
  window: Interval | null;
  show_on_map: boolean;
  _summary: Summary | null;
  _cells: CellsPayload | null;
  _step: Step | null;
  _message: string;
  _activity: string;
  _is_active: boolean;
}

interface Shown {
  summary: Summary;
  step: Step;
  cells: Cells;
  optimal: Path;
  partial: Path;
}

const FEWEST_ROWS = 6;
const HELP =
  "Colour shows where the best last segment of each variance starts; pale is newly appended. Click a row or use ← →, drag to pan, scroll to zoom.";

const whole = (value: number) => formatNumber(value, 9);

const optimumName = () => html("span", {}, "Opt", html("sub", {}, "i"));

function key(style: string, label: Node | string): HTMLElement {
  const sample = html("span", { class: `ts-inspector-key ${style}` });
  return html("span", { class: "ts-help" }, sample, label);
}

export default defineView<State>(({ model, el, link, signal, watch }) => {
  let shown: Shown | null = null;
  let pointed: Pointed | null = null;
  let isPreviewing = false;

  const plot = html("div", { class: "ts-plot ts-inspector-table", "aria-label": "DP table" });
  const figure = html("div", { class: "ts-plot ts-inspector-curves" });
  const table = new Surface(plot, paintTable, signal);
  const curves = new Surface(figure, paintCurves, signal);
  const tooltip = new Tooltip(plot);
  const tables = new RowTables(point);
  const stepper = new Stepper("Row", (row) => save(model, { row }), el, signal);
  const kind = html("span", { class: "ts-help ts-inspector-kind" });
  const place = html("span", { class: "ts-inspector-place" });
  const sentence = html("div", { class: "ts-inspector-sentence", "aria-live": "polite" });
  const message = html("div", { class: "ts-inspector-message" });
  const onchange = () => save(model, { show_on_map: onMap.checked });
  const onMap: HTMLInputElement = html("input", { type: "checkbox", onchange });
  const row = (...parts: HTMLElement[]) => html("div", { class: "ts-row" }, ...parts);
  const title = (text: string) => html("span", { class: "ts-title" }, text);
  const keys = row(key("", "extend"), key("dashed", "append"), key("band", "minimum"));
  const body = html(
    "div",
    { class: "ts-inspector-body" },
    row(
      title("OptLastFixed"),
      kind,
      key("", "optimal"),
      key("dotted", optimumName()),
      html("label", { class: "ts-field" }, onMap, html("span", {}, optimumName(), " on the map")),
      button("−", () => zoom(2), "Zoom out"),
      button("+", () => zoom(0.5), "Zoom in"),
      button("Whole track", () => zoom(Number.MAX_SAFE_INTEGER)),
    ),
    plot,
    html("div", { class: "ts-row ts-inspector-controls" }, stepper.element, place),
    sentence,
    html(
      "div",
      { class: "ts-inspector-step" },
      html("div", { class: "ts-inspector-figure" }, row(title("The step"), keys), figure),
      ...tables.elements,
    ),
    html("div", { class: "ts-help" }, HELP),
  );
  el.classList.add("ts-inspector");
  el.append(message, body);

  const limits = (): Interval => [0, shown?.summary.rows ?? 1];
  const currentRow = () => Math.min(model.get("row") ?? shown?.step.row ?? 1, limits()[1]);
  function currentWindow(): Interval {
    const wanted = model.get("window") ?? [0, shown?.summary.opening ?? 1];
    return zoomed(wanted, wanted[0], 1, limits(), 1);
  }

  function paintTable() {
    if (shown) drawTable(table, { ...shown, window: currentWindow(), row: currentRow(), pointed });
  }

  function paintCurves() {
    if (shown) drawCurves(curves, shown.summary, shown.step, pointed);
  }

  /** Zooms around the current row if that is on screen. */
  function zoom(factor: number, anchor?: number) {
    const window = currentWindow();
    const isOnScreen = window[0] < currentRow() && currentRow() <= window[1];
    anchor ??= isOnScreen ? currentRow() - 0.5 : (window[0] + window[1]) / 2;
    save(model, { window: zoomed(window, anchor, factor, limits(), FEWEST_ROWS) });
  }

  function pan(rows: number) {
    const [first, last] = panned(currentWindow(), rows, limits());
    save(model, { window: [Math.max(0, first), last] });
  }

  function revealRow() {
    const [first, last] = currentWindow();
    if (currentRow() - 1 < first || currentRow() > last) pan(currentRow() - (first + last) / 2);
  }

  function point(target: Pointed | null) {
    if (target || pointed) link.hover = target && { range: target.fixes };
    pointed = target;
    tables.light(target?.start ?? null);
    table.redraw();
    curves.redraw();
  }

  function hover(at: Point | null) {
    const frame = shown && frameOf(table, currentWindow(), shown.summary.range);
    const isOn = shown && frame && at && isInside(frame, at);
    point(shown && isOn ? cellAt(shown.cells, frame.x.invert(at.x), frame.y.invert(at.y)) : null);
    if (!shown || !at || !pointed) return tooltip.hide();
    const { row, start, fixes } = pointed;
    tooltip.show(at.x, at.y, [
      html("b", {}, `Row ${whole(row)}, ${formatInterval(pointed)} ${shown.summary.unit}`),
      `The last segment starts at row ${whole(start)}`,
      `Fixes ${whole(fixes[0])} to ${whole(fixes[1])}`,
    ]);
  }

  const rowAt = (at: Point) => frameOf(table, currentWindow(), [1, 2]).x.invert(at.x);
  onGestures(plot, {
    hover,
    click: (at) => stepper.goTo(Math.ceil(clamp(rowAt(at), ...currentWindow()))),
    doubleClick: () => zoom(0.25),
    drag(at, _from, previous) {
      hover(null);
      pan(rowAt(previous) - rowAt(at));
    },
    zoom(at, factor) {
      hover(null);
      zoom(factor, rowAt(at));
    },
  });
  figure.addEventListener("pointermove", (event) => {
    if (!shown) return;
    const [frame, at] = [curvesFrame(curves, shown.summary, shown.step), locate(figure, event)];
    point(isInside(frame, at) ? pointedEntry(shown.step, frame.x.invert(at.x)) : null);
  });
  figure.addEventListener("pointerleave", () => point(null));
  onKeys(el, { "+": () => zoom(0.5), "=": () => zoom(0.5), "-": () => zoom(2) });

  /** The three traits arrive together but are announced one by one. */
  function receive() {
    const [summary, cells, step] = [model.get("_summary"), model.get("_cells"), model.get("_step")];
    const before = shown;
    body.hidden = !(summary && cells && step);
    if (summary && cells && step) {
      const [optimal, partial] = [readPath(summary.path), readPath(step.path)];
      shown = { summary, step, cells: readCells(cells), optimal, partial };
      if (step !== before?.step || summary !== before.summary) showStep(shown);
      if (!before) revealRow();
    } else {
      shown = null;
      stepper.play(false);
      hover(null);
    }
    showOnMap();
    table.redraw();
  }

  function showStep({ summary, step }: Shown) {
    const layer =
      summary.segments === null ? "" : `, for exactly ${whole(summary.segments)} segments`;
    const over =
      summary.method === "sampled" ? `${summary.samples} sampled variances` : "all variances";
    kind.textContent = `over ${over}${layer}`;
    const optimum = step.best ? formatInformation(step.best.information) : "none";
    const where = `Row ${whole(step.row)} of ${whole(summary.rows)} · fix ${whole(step.lastFix)} · `;
    place.replaceChildren(where, optimumName(), `: ${optimum}`);
    sentence.textContent = step.sentence;
    stepper.show(currentRow(), 1, summary.rows);
    tables.show(summary, step);
    hover(null);
  }

  function showOnMap() {
    const step =
      model.get("show_on_map") && model.get("_is_active") && !link.problem && shown?.step;
    // With no Opt_i, nothing is segmented yet.
    if (step) link.preview = step.best ? unpack(Int32Array, step.breakpoints) : [0];
    else if (isPreviewing) link.preview = null;
    isPreviewing = Boolean(step);
    onMap.checked = model.get("show_on_map");
  }

  function showStatus() {
    message.textContent = model.get("_message") || (shown ? "" : model.get("_activity"));
    message.hidden = !message.textContent;
    body.classList.toggle("ts-stale", link.problem !== "");
    body.classList.toggle("ts-inspector-busy", model.get("_activity") !== "");
  }

  watch(["_summary", "_cells", "_step"], receive);
  watch(["window"], table.redraw);
  watch(["row"], () => {
    if (!shown || model.get("row") === null) return;
    stepper.show(currentRow(), 1, shown.summary.rows);
    revealRow();
    table.redraw();
  });
  watch(["show_on_map", "_is_active"], showOnMap);
  watch(["_is_active"], () => stepper.play(false));
  watch(["_message", "_activity", "_summary"], showStatus);
  link.on(["problem"], () => {
    showStatus();
    showOnMap();
  });
  signal.addEventListener("abort", () => {
    if (isPreviewing) link.preview = null;
    if (pointed) link.hover = null;
  });
});

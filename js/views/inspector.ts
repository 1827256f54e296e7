/** The browser's side of widgets/steppers/inspector.py. */
import "./inspector/inspector.css";
import { button, html, Tooltip } from "../lib/dom";
import { formatNumber } from "../lib/format";
import { save, unpack } from "../lib/model";
import { onGestures, onKeys, type Point } from "../lib/pointer";
import { type Interval, panned, zoomed } from "../lib/scale";
import { clamp } from "../lib/search";
import { Stepper, type StepperState } from "../lib/stepper";
import { Surface } from "../lib/surface";
import { defineView, toggle } from "../lib/view";
import {
  type Cells,
  type CellsPayload,
  type Cursor,
  cellAt,
  type Path,
  type Pointed,
  readCells,
  readPath,
  type Summary,
} from "./inspector/data";
import { drawTable, frameOf, isInside } from "./inspector/picture";

interface State extends StepperState<Cursor> {
  row: number | null;
  layer: number | null;
  thesis: boolean;
  window: Interval | null;
  show_on_map: boolean;
  _summary: Summary | null;
  /** The cells of each layer that has been sent, or of the one table as layer 0. */
  _cells: Record<number, CellsPayload | undefined> | null;
  _is_active: boolean;
}

interface Shown {
  summary: Summary;
  cells: Cells;
  optimal: Path;
}

const FEWEST_ROWS = 6;
const COLOURS =
  "Colour tells where the best last segment of each variance starts. Pale is newly appended.";

const whole = (value: number) => formatNumber(value, 9);

function formatInterval({ low, high }: Pointed): string {
  const digits = [3, 4, 5].find((n) => formatNumber(low, n) !== formatNumber(high, n)) ?? 6;
  return `${formatNumber(low, digits)} – ${formatNumber(high, digits)}`;
}

const optimumName = () => html("span", {}, "Opt", html("sub", {}, "i"));

function key(style: string, label: Node | string): HTMLElement {
  const sample = html("span", { class: `ts-inspector-key ${style}` });
  return html("span", { class: "ts-help" }, sample, label);
}

export default defineView<State>((view) => {
  const { model, el, link, signal, watch } = view;
  let shown: Shown | null = null;
  let partial: Path | null = null;
  let pointed: Pointed | null = null;
  let isPreviewing = false;

  const plot = html("div", { class: "ts-plot ts-inspector-table", "aria-label": "DP table" });
  const table = new Surface(plot, paintTable, signal);
  const tooltip = new Tooltip(plot);
  const kind = html("span", { class: "ts-help ts-inspector-kind" });
  const onMap = html("input", { type: "checkbox" });
  onMap.onchange = () => save(model, { show_on_map: onMap.checked });
  const layerBox = html("input", { type: "number", min: 1 });
  layerBox.onchange = () => {
    const layer = clamp(Math.round(layerBox.valueAsNumber) || 1, 1, Number(layerBox.max));
    layerBox.valueAsNumber = layer;
    save(model, { layer });
  };
  const layerField = html("label", { class: "ts-field ts-inspector-layer" }, "Layer", layerBox);
  const about = "The compressed table of the thesis's model, on this track";
  const thesis = toggle(view, "thesis", "Thesis's table", about);
  const back = button("Follow back", followBack);
  back.title = "Go to the row at which the last segment starts";
  const caption = html(
    "div",
    { class: "ts-row" },
    key("", "optimal"),
    key("dotted", optimumName()),
    html("label", { class: "ts-field ts-help" }, onMap, "on map"),
    back,
  );
  const help = html("div", { class: "ts-help ts-pane-caption" }, COLOURS);
  const notice = html("div", { class: "ts-inspector-notice", role: "note" });
  const stepper = new Stepper<Cursor, State>(view, {
    toolbar: [
      html("span", { class: "ts-title" }, "OptLastFixed"),
      kind,
      layerField,
      thesis,
      button("−", () => zoom(2), "Zoom out"),
      button("+", () => zoom(0.5), "Zoom in"),
      button("Whole track", () => zoom(Number.MAX_SAFE_INTEGER)),
    ],
    picture: html("div", { class: "ts-pane" }, caption, plot, notice, help),
    traits: ["row", "layer", "_summary"],
    position: () => [String(currentLayer()), currentRow()],
    moveTo: (row) => ({ row }),
    onStep(step) {
      partial = step?.cursor.path ? readPath(step.cursor.path) : null;
      back.disabled = !partial?.rows.at(-2);
      showOnMap();
      table.redraw();
    },
  });
  el.classList.add("ts-inspector");

  function currentLayer(): number {
    const layers = model.get("_summary")?.layers ?? 0;
    return Math.min(model.get("layer") ?? layers, layers);
  }

  function layerNotice({ layers }: Summary): string {
    if (!layers || currentLayer() === layers) return "";
    return `This is layer ${currentLayer()}, on the way to your result, which is in layer ${layers}.`;
  }

  /** Goes to the row at which Opt_i's last segment starts, which is in the layer below. */
  function followBack() {
    const layer = currentLayer() > 1 ? currentLayer() - 1 : null;
    save(model, { row: partial?.rows.at(-2), layer, line: -1 });
  }

  function currentRow(): number {
    const summary = model.get("_summary");
    return Math.min(model.get("row") ?? summary?.openingRow ?? 1, summary?.rows ?? 1);
  }

  const limits = (): Interval => [0, shown?.summary.rows ?? 1];
  function currentWindow(): Interval {
    const wanted = model.get("window") ?? shown?.summary.opening ?? [0, 1];
    return zoomed(wanted, wanted[0], 1, limits(), 1);
  }

  function paintTable() {
    const window = currentWindow();
    if (shown) drawTable(table, { ...shown, window, row: currentRow(), partial, pointed });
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

  function hover(at: Point | null) {
    const frame = shown && frameOf(table, currentWindow(), shown.summary.range);
    const isOn = shown && frame && at && isInside(frame, at);
    pointed =
      shown && isOn ? cellAt(shown.cells, frame.x.invert(at.x), frame.y.invert(at.y)) : null;
    stepper.light(pointed?.fixes ?? null);
    table.redraw();
    if (!shown || !at || !pointed) return tooltip.hide();
    const { row, start, fixes } = pointed;
    tooltip.show(at.x, at.y, [
      html("b", {}, `Row ${whole(row)}, ${formatInterval(pointed)} ${shown.summary.unit}`),
      `The last segment starts at row ${whole(start)}${currentLayer() ? ` of layer ${currentLayer() - 1}` : ""}`,
      `Fixes ${whole(fixes[0])} to ${whole(fixes[1])}`,
    ]);
  }

  const rowAt = (at: Point) => frameOf(table, currentWindow(), [1, 2]).x.invert(at.x);
  onGestures(plot, {
    hover,
    click: (at) => stepper.goTo(Math.ceil(clamp(rowAt(at), ...currentWindow())), -1),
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
  onKeys(el, { "+": () => zoom(0.5), "=": () => zoom(0.5), "-": () => zoom(2) });

  function receive() {
    const [summary, cells] = [model.get("_summary"), model.get("_cells")?.[currentLayer()]];
    const isFirst = !shown;
    if (summary && cells) {
      shown = { summary, cells: readCells(cells), optimal: readPath(summary.path) };
      kind.textContent = summary.kind;
      notice.textContent = summary.notice || layerNotice(summary);
      notice.hidden = !notice.textContent;
      help.hidden = !notice.hidden;
      layerField.hidden = summary.layers === null;
      Object.assign(layerBox, { max: summary.layers, value: currentLayer() });
      thesis.hidden = !summary.offersThesis;
      if (isFirst) revealRow();
    } else if (!summary) {
      shown = null;
    }
    hover(null);
  }

  /** The map keeps Opt of the row before until a step has found this row's. */
  function showOnMap() {
    const isWanted = model.get("show_on_map") && model.get("_is_active") && !link.problem;
    const step = isWanted ? stepper.step : null;
    if (step?.cursor.breakpoints) link.preview = unpack(Int32Array, step.cursor.breakpoints);
    else if (isPreviewing && !step) link.preview = null;
    isPreviewing = step !== null;
    onMap.checked = model.get("show_on_map");
  }

  function fade() {
    el.classList.toggle("ts-stale", link.problem !== "");
    showOnMap();
  }

  stepper.start();
  watch(["_summary", "_cells", "layer"], receive);
  watch(["window"], table.redraw);
  watch(["row"], () => {
    if (shown && model.get("row") !== null) revealRow();
    table.redraw();
  });
  watch(["show_on_map", "_is_active"], fade);
  link.on(["problem"], fade);
  signal.addEventListener("abort", () => {
    if (isPreviewing) link.preview = null;
  });
});

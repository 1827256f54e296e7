/** The browser's side of widgets/steppers/matrix_view.py. */
import "./matrix/matrix.css";
import { button, html, swatch, Tooltip } from "../lib/dom";
import { save, unpack } from "../lib/model";
import { onGestures, onKeys, type Point } from "../lib/pointer";
import { Stepper, type StepperState } from "../lib/stepper";
import { Surface } from "../lib/surface";
import { defineView } from "../lib/view";
import { Camera } from "./matrix/camera";
import {
  type Cell,
  type Cursor,
  type Mode,
  Rows,
  type RowsPayload,
  type Stage,
  type Summary,
  type Window,
} from "./matrix/data";
import { explain, PartTree } from "./matrix/panel";
import { drawMatrix, frameOf } from "./matrix/picture";

interface State extends StepperState<Cursor> {
  part: number | null;
  mode: Mode;
  step: number;
  window: Window | null;
  show_optimal: boolean;
  show_greedy: boolean;
  _summary: Summary | null;
  _rows: RowsPayload | null;
  /** The place of a part that Python has named in another way, which `part` then gives as -1. */
  _place: number | null;
  _has_rules: boolean;
}

const MODES: [Mode, string, string][] = [
  ["matrix", "Matrix", "Which segments are valid"],
  ["sweep", "Sweep", "Step through ComputeLongestValid"],
  ["rows", "Solver", "Step through ComputeSegmentation"],
];
const ABOUT_THE_MATRIX =
  "Each cell is the segment from its start to its stop. A staircase with every corner in free space is a segmentation. A block is a run of free cells in a row. λ counts the changes between free and forbidden along all the rows: the smaller it is, the faster the solver.";
const GESTURES = "Drag to pan, click and then scroll to zoom, point at a cell for the reason.";
const NOTHING_SWEPT = "No clause here is monotone, so no single sweep gives its matrix.";

export default defineView<State>((view) => {
  const { model, el, link, signal, watch } = view;
  let stage: Stage | null = null;
  let rows: Rows | null = null;
  let staircases: Record<"optimal" | "greedy", Int32Array> | null = null;
  let path: Int32Array | null = null;
  let hovered: Cell | null = null;
  let pointer: Point | null = null;

  const camera = new Camera(model);
  const plot = html("div", { class: "ts-plot ts-matrix-plot", "aria-label": "Start-stop matrix" });
  const surface = new Surface(plot, paint, signal);
  const tooltip = new Tooltip(plot);
  const tree = new PartTree((part) => save(model, { part }));
  const modes = MODES.map(([mode, label, title]) =>
    Object.assign(
      button(label, () => switchTo(mode)),
      { title },
    ),
  );
  const toggles = (["optimal", "greedy"] as const).map((name) => {
    const trait = `show_${name}` as const;
    const onchange = () => save(model, { [trait]: box.checked });
    const box: HTMLInputElement = html("input", { type: "checkbox", onchange });
    const key = html("span", { class: `ts-matrix-key ts-matrix-${name}` });
    const text = html("span");
    return { name, trait, box, text, label: html("label", { class: "ts-row" }, box, key, text) };
  });
  const forbidden = swatch("color-mix(in srgb, var(--ts-paper), var(--ts-ink) 17%)");
  const keys = html(
    "div",
    {},
    ...toggles.map(({ label }) => label),
    html("div", { class: "ts-help" }, forbidden, "Grey is forbidden space, colour is free."),
    html("div", { class: "ts-help" }, GESTURES),
  );
  const zoomIn = () => camera.zoom(0.5);
  const zoomOut = () => camera.zoom(2);
  el.classList.add("ts-matrix");
  const stepper = new Stepper<Cursor, State>(view, {
    toolbar: [
      html("span", { class: "ts-title" }, "Start-stop matrix"),
      ...modes,
      html("span", { class: "ts-stepper-spacer" }),
      button("−", zoomOut, "Zoom out"),
      button("+", zoomIn, "Zoom in"),
      button("Whole track", () => camera.showAll()),
    ],
    picture: plot,
    panes: { Rules: html("div", { class: "ts-matrix-rules" }, tree.element, keys) },
    traits: ["mode", "part", "step", "_place", "_summary"],
    position() {
      const [mode, place] = [model.get("mode"), shownPlace()];
      const names = { matrix: null, sweep: `sweep ${place}`, rows: "rows" };
      return [names[mode], model.get("step")];
    },
    moveTo: (step) => ({ step }),
    silence: () => (model.get("mode") === "matrix" ? ABOUT_THE_MATRIX : silence()),
    onStep: (step) => showCursor(step?.cursor ?? null),
  });

  /** The solver takes all the states, and a sweep one monotone clause. */
  function shownPlace(): number | null {
    const [mode, part, parts] = [
      model.get("mode"),
      model.get("part"),
      model.get("_summary")?.parts,
    ];
    const chosen = part === -1 ? model.get("_place") : part;
    const place = chosen !== null && parts?.[chosen] ? chosen : null;
    if (mode === "sweep") return parts?.[place ?? 0].sweep ?? place;
    return mode === "rows" ? null : place;
  }

  function silence(): string {
    const isSwept = model.get("_summary")?.parts.some((part) => part.swept);
    return model.get("mode") === "sweep" && !isSwept ? NOTHING_SWEPT : "";
  }

  function paint() {
    const summary = model.get("_summary");
    if (!summary || !stage || !rows || !staircases) return;
    drawMatrix(surface, {
      summary,
      rows,
      stage,
      window: camera.window,
      optimal: model.get("show_optimal") ? staircases.optimal : null,
      greedy: model.get("show_greedy") ? staircases.greedy : null,
      path,
      hovered,
      selected: link.selected,
    });
  }

  /** Stepping begins at the bottom of the window. */
  function switchTo(mode: Mode) {
    stepper.play(false);
    if (mode === "matrix") camera.backOut();
    else camera.closeIn();
    save(model, { mode, step: Math.round(camera.window[1]), line: 0 });
  }

  function cellAt(at: Point | null): Cell | null {
    if (!at || !rows) return null;
    const { x, y } = frameOf(surface, camera.window);
    if (at.x < x.range[0] || at.x > x.range[1] || at.y > y.range[0] || at.y < y.range[1])
      return null;
    const row = rows.rowOf(Math.round(y.invert(at.y)));
    const cell = { start: Math.max(0, Math.round(x.invert(at.x))), stop: rows.stopOf(row) };
    return rows.has(row) && cell.start < cell.stop ? cell : null;
  }

  /** Explains the cell under the pointer, or else the one that the algorithm is looking at. */
  function inspect(at: Point | null) {
    const summary = model.get("_summary");
    pointer = at;
    hovered = cellAt(at);
    const cursor = stage?.cursor;
    const cell = hovered ?? (cursor && cursor.start < cursor.stop ? cursor : null);
    const isHeld = cell && rows?.has(rows.rowOf(cell.stop)) && (hovered || rows.stride === 1);
    const verdicts = isHeld && rows ? rows.verdicts(cell) : null;
    tree.tick(verdicts);
    if (at && hovered && summary && stage && rows && verdicts) {
      const crossesGap =
        stage.mode !== "sweep" && hovered.start < rows.floors[rows.rowOf(hovered.stop)];
      tooltip.show(at.x, at.y, explain(summary.parts, stage.place, hovered, verdicts, crossesGap));
    } else {
      tooltip.hide();
    }
    stepper.light(cell && el.clientWidth ? [cell.start, cell.stop] : null);
    surface.redraw();
  }

  onGestures(plot, {
    hover: inspect,
    click(at) {
      const cell = cellAt(at);
      link.select(cell && [cell.start, cell.stop]);
    },
    doubleClick: () => save(model, { window: null }),
    drag(at, _from, previous) {
      const { cell } = frameOf(surface, camera.window);
      inspect(null);
      camera.pan((previous.x - at.x) / cell, (at.y - previous.y) / cell);
    },
    zoom(at, factor) {
      const { x, y } = frameOf(surface, camera.window);
      camera.zoom(factor, { start: x.invert(at.x), stop: y.invert(at.y) });
    },
  });
  /** While an algorithm is on show, these keys go through its lines. */
  function travel(share: number) {
    if (!stage?.cursor) camera.pan(share * camera.window[2], share * camera.window[2]);
  }
  onKeys(el, {
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    ArrowUp: () => travel(0.25),
    ArrowDown: () => travel(-0.25),
  });

  function showSummary() {
    const summary = model.get("_summary");
    if (!summary) return;
    staircases = {
      optimal: unpack(Int32Array, summary.optimal.breakpoints),
      greedy: unpack(Int32Array, summary.greedy.breakpoints),
    };
    el.style.setProperty("--ts-greedy", summary.greedyColour);
    tree.show(summary.parts);
    for (const { name, text } of toggles) text.textContent = `${name}: ${summary[name].outcome}`;
  }

  /** The traits arrive together but are announced one by one, so each reader starts here. */
  let known: Partial<Pick<State, "_summary" | "_rows">> = {};
  function receive() {
    const before = known;
    known = { _summary: model.get("_summary"), _rows: model.get("_rows") };
    if (known._rows !== before._rows) rows = known._rows ? new Rows(known._rows) : null;
    if (known._summary !== before._summary) showSummary();
  }

  function showCursor(cursor: Cursor | null) {
    receive();
    const summary = model.get("_summary");
    const [hadPath, hasMoved] = [path !== null, cursor !== stage?.cursor];
    stage = { mode: model.get("mode"), place: shownPlace(), cursor };
    path = cursor?.path ? unpack(Int32Array, cursor.path) : null;
    if (path || hadPath) link.preview = el.clientWidth ? path : null;
    keys.hidden = cursor !== null;
    if (summary) tree.highlight(summary.parts, stage);
    if (cursor && hasMoved)
      camera.follow(stage.mode === "rows" ? { start: cursor.stop, stop: cursor.stop } : cursor);
    inspect(pointer);
  }

  stepper.start();
  watch(["window", "_rows"], () => {
    receive();
    inspect(pointer);
  });
  watch(["mode"], () => {
    MODES.forEach(([mode], index) => {
      modes[index].ariaPressed = String(mode === model.get("mode"));
    });
  });
  watch(["show_optimal", "show_greedy"], () => {
    for (const { trait, box } of toggles) box.checked = model.get(trait);
    surface.redraw();
  });
  // Rules that the view was given are current even while they have no result.
  const fade = () =>
    el.classList.toggle("ts-stale", link.problem !== "" && !model.get("_has_rules"));
  watch(["_has_rules"], fade);
  link.on(["problem"], fade);
  link.on(["selected"], () => {
    const { selected } = link;
    if (selected && model.get("_summary")) camera.reveal({ start: selected[0], stop: selected[1] });
    surface.redraw();
  });

  // A view that is hidden, as in another tab, or removed gives the map back.
  const share = (isShown: boolean) => {
    if (path) link.preview = isShown ? path : null;
    if (!isShown) stepper.light(null);
  };
  const showing = new ResizeObserver(() => share(el.clientWidth > 0));
  showing.observe(el);
  signal.addEventListener("abort", () => {
    showing.disconnect();
    share(false);
  });
});

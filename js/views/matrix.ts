/** The browser's side of widgets/matrix_view.py. */
import "./matrix/matrix.css";
import { button, html, swatch, Tooltip } from "../lib/dom";
import { save, unpack } from "../lib/model";
import { onGestures, onKeys, type Point } from "../lib/pointer";
import { Stepper } from "../lib/stepper";
import { Surface } from "../lib/surface";
import { defineView } from "../lib/view";
import { Camera } from "./matrix/camera";
import {
  type Cell,
  type Mode,
  Rows,
  type RowsPayload,
  type Stage,
  type Summary,
  type Window,
} from "./matrix/data";
import { explain, narrate, PartTree } from "./matrix/panel";
import { drawMatrix, frameOf } from "./matrix/picture";

interface State {
  part: number | null;
  mode: Mode;
  step: number;
  window: Window | null;
  show_optimal: boolean;
  show_greedy: boolean;
  _summary: Summary | null;
  _rows: RowsPayload | null;
  _stage: Stage | null;
  _message: string;
  _activity: string;
}

const MODES: [Mode, string, string][] = [
  [
    "matrix",
    "Matrix",
    "A cell is the segment from its start to its stop; a staircase with every corner in free space is a segmentation.",
  ],
  [
    "sweep",
    "Sweep",
    "Two pointers find where each row changes from forbidden to free, without ever moving back.",
  ],
  [
    "rows",
    "Solver",
    "Each row takes the cheapest of its valid starts. Zoomed in, the diagonal shows the cost of reaching each fix.",
  ],
];
const GESTURES = "Drag to pan, click then scroll to zoom, hover for the reason.";
const NOTHING_SWEPT = "No clause here is monotone, so no single sweep gives its matrix.";

export default defineView<State>(({ model, el, link, signal, watch }) => {
  let rows: Rows | null = null;
  let staircases: Record<"optimal" | "greedy", Int32Array> | null = null;
  let path: Int32Array | null = null;
  let hovered: Cell | null = null;
  let pointer: Point | null = null;
  let isLighting = false;

  const camera = new Camera(model);
  const plot = html("div", { class: "ts-plot ts-matrix-plot", "aria-label": "Start-stop matrix" });
  const surface = new Surface(plot, paint, signal);
  const tooltip = new Tooltip(plot);
  const tree = new PartTree((part) => save(model, { part }));
  const stepper = new Stepper("Step", step, el, signal);
  const story = html("div", { class: "ts-matrix-story", "aria-live": "polite" });
  const help = html("div", { class: "ts-help" });
  const message = html("div", { class: "ts-matrix-message" });
  const modes = MODES.map(([mode, label]) => button(label, () => switchTo(mode)));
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
  );
  const side = html("div", { class: "ts-matrix-side" }, tree.element, keys, stepper.element, story);
  const body = html("div", { class: "ts-matrix-body" }, plot, side);
  const zoomIn = () => camera.zoom(0.5);
  const zoomOut = () => camera.zoom(2);
  el.classList.add("ts-matrix");
  el.append(
    html(
      "div",
      { class: "ts-row" },
      html("span", { class: "ts-title" }, "Start-stop matrix"),
      ...modes,
      html("span", { class: "ts-matrix-spacer" }),
      button("−", zoomOut, "Zoom out"),
      button("+", zoomIn, "Zoom in"),
      button("Whole track", () => camera.showAll()),
    ),
    message,
    body,
    help,
  );

  function paint() {
    const [summary, stage] = [model.get("_summary"), model.get("_stage")];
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

  function step(number: number) {
    if (model.get("mode") !== "matrix") save(model, { step: number });
  }

  /** Stepping begins at the window. The sweep moves each of two pointers over every fix. */
  function switchTo(mode: Mode) {
    stepper.play(false);
    save(model, { mode, step: Math.round(camera.window[1]) * (mode === "sweep" ? 2 : 1) });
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
    const [summary, stage] = [model.get("_summary"), model.get("_stage")];
    pointer = at;
    hovered = cellAt(at);
    const cell = hovered ?? (stage?.step && stage.step.start < stage.step.stop ? stage.step : null);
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
    if ((cell || isLighting) && el.clientWidth)
      link.hover = cell && { range: [cell.start, cell.stop] };
    isLighting = cell !== null;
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
  const travel = (share: number) => camera.pan(share * camera.window[2], share * camera.window[2]);
  onKeys(el, {
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    ArrowUp: () => travel(0.25),
    ArrowDown: () => travel(-0.25),
  });

  /** The traits arrive together but are announced one by one, so each is read when it differs. */
  let known: Partial<Pick<State, "_summary" | "_rows" | "_stage">> = {};
  function receive() {
    const [summary, payload, stage] = [
      model.get("_summary"),
      model.get("_rows"),
      model.get("_stage"),
    ];
    const before = known;
    known = { _summary: summary, _rows: payload, _stage: stage };
    body.hidden = help.hidden = !summary;
    if (payload !== before._rows) rows = payload && new Rows(payload);
    if (summary && summary !== before._summary) {
      const { optimal, greedy } = summary;
      staircases = {
        optimal: unpack(Int32Array, optimal.breakpoints),
        greedy: unpack(Int32Array, greedy.breakpoints),
      };
      el.style.setProperty("--ts-greedy", summary.greedyColour);
      tree.show(summary.parts);
      for (const { name, text } of toggles) text.textContent = `${name}: ${summary[name].outcome}`;
    }
    if (summary && stage) tree.highlight(summary.parts, stage);
    if (stage !== before._stage) showStage(stage);
    inspect(pointer);
  }

  function showStage(stage: Stage | null) {
    const current = stage?.step;
    const hadPath = path !== null;
    path = current?.path ? unpack(Int32Array, current.path) : null;
    if (path || hadPath) link.preview = el.clientWidth ? path : null;
    stepper.element.hidden = !current;
    keys.hidden = Boolean(current);
    const silence = stage?.mode === "sweep" ? [NOTHING_SWEPT] : [];
    story.replaceChildren(...(current ? narrate(current) : silence));
    if (!current) return stepper.play(false);
    stepper.show(model.get("step"), 0, current.last);
    camera.follow(path ? { start: current.stop, stop: current.stop } : current);
  }

  watch(["_summary", "_rows", "_stage"], receive);
  watch(["window"], () => inspect(pointer));
  watch(["mode"], () => {
    MODES.forEach(([mode, , explanation], index) => {
      modes[index].setAttribute("aria-pressed", String(mode === model.get("mode")));
      if (mode === model.get("mode")) help.textContent = `${explanation} ${GESTURES}`;
    });
  });
  watch(["show_optimal", "show_greedy"], () => {
    for (const { trait, box } of toggles) box.checked = model.get(trait);
    surface.redraw();
  });
  const showStatus = () => {
    const isWaiting = !model.get("_summary") && !model.get("_message");
    message.textContent = isWaiting ? model.get("_activity") : model.get("_message");
    message.hidden = !message.textContent;
    body.classList.toggle("ts-stale", link.problem !== "");
    body.classList.toggle("ts-matrix-busy", model.get("_activity") !== "");
  };
  watch(["_message", "_activity", "_summary"], showStatus);
  link.on(["problem"], showStatus);
  link.on(["selected"], () => {
    const { selected } = link;
    if (selected && model.get("_summary")) camera.reveal({ start: selected[0], stop: selected[1] });
    surface.redraw();
  });

  // A view that is hidden, as in another tab, or removed gives the map back.
  const share = (isShown: boolean) => {
    if (path) link.preview = isShown ? path : null;
    if (isLighting && !isShown) link.hover = null;
    if (!isShown) stepper.play(false);
  };
  const showing = new ResizeObserver(() => share(el.clientWidth > 0));
  showing.observe(el);
  signal.addEventListener("abort", () => {
    showing.disconnect();
    share(false);
  });
});

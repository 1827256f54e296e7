/** The buttons, pointer and keys of widgets/stability_diagram.py. bqplot draws the chart. */
import { type Axis, axisScale } from "../lib/chart";
import { button, html, Tooltip } from "../lib/dom";
import { counted, formatNumber } from "../lib/format";
import { listen, type Model, resolve, save, unpack } from "../lib/model";
import { keepKey, onGestures, onKeys, type Point } from "../lib/pointer";
import { clamp, lastAtMost } from "../lib/search";
import { defineView, toggle, type ViewContext } from "../lib/view";
import "./stability/stability.css";

/** From `edges[k]` to the next there are `counts[k]` segments, or -1 for no solution. */
interface Steps {
  edges: DataView;
  counts: DataView;
  /** The value solved for each count, if the curve is known only there. */
  samples: DataView | null;
  isRough: boolean;
  hasLines: boolean;
}

/** Values are in the units of code, of which a unit for display holds `_unit.size`. */
interface State {
  value: number | null;
  gesture: number;
  show_lines: boolean;
  _unit: { symbol: string; size: number };
  _steps: Steps | null;
  _axis: Axis | null;
  _description: string;
  /** The bqplot mark that stands at the value. */
  _marker: string;
  /** Why "Most stable" has nowhere to go, if so. */
  _verdict: string;
  _note: string;
  _failure: string;
}

const KEY_STEP = 6;

/** What is known at a value: between two samples, the count at each of them. */
function describeValue(steps: Steps, value: number, format: (value: number) => string) {
  const counts = unpack(Int32Array, steps.counts);
  const outcome = (at: number) => (counts[at] < 0 ? "no solution" : counted(counts[at], "segment"));
  if (!steps.samples) {
    const at = clamp(lastAtMost(unpack(Float64Array, steps.edges), value), 0, counts.length - 1);
    return [`${format(value)}: ${steps.isRough ? "about " : ""}${outcome(at)}`];
  }
  const samples = unpack(Float64Array, steps.samples);
  const below = Math.max(0, lastAtMost(samples, value));
  const solved = (at: number) => `${format(samples[at])}: ${outcome(at)}`;
  if (samples[below] === value) return [solved(below)];
  const neighbours = [below, below + 1].filter((at) => at < samples.length);
  return [html("b", {}, `Click to try ${format(value)}`), ...neighbours.map(solved)];
}

function buildBar(context: ViewContext<State>): void {
  const { model, el, watch } = context;
  const title = html("span", { class: "ts-title" }, "Stability");
  title.title = "Click or drag to set the value. The count holds steady across a shaded plateau.";
  const note = html("span", { class: "ts-help", role: "status" });
  const lines = toggle(context, "show_lines", "Lines", "A line for each count; the lowest wins");
  const stablest = button("Most stable", () => {
    save(model, { gesture: performance.now() });
    model.send("most stable");
  });
  el.append(html("div", { class: "ts-row ts-bar" }, title, note, lines, stablest));
  watch(["_steps", "_verdict", "_note"], () => {
    lines.hidden = !model.get("_steps")?.hasLines;
    stablest.disabled = !model.get("_steps") || model.get("_verdict") !== "";
    stablest.title = model.get("_verdict");
    note.textContent = note.title = model.get("_note");
  });
}

/** Moves the marker at once. The kernel does so too, but in a drag its word comes late. */
async function leadMarker({ model, signal, watch }: ViewContext<State>): Promise<void> {
  const marker = await resolve<Model<{ x: Float64Array }>>(model, model.get("_marker"));
  const place = () => {
    const [value, axis, [now]] = [model.get("value"), model.get("_axis"), marker.get("x")];
    if (value === null || !axis || now === undefined) return;
    const at = clamp(value, axis.low, axis.high);
    if (at !== now) marker.set("x", Float64Array.of(at, at));
  };
  watch(["value", "_axis"], place);
  listen(marker, "change:x", () => queueMicrotask(place), signal);
}

function followInput({ model, watch }: ViewContext<State>, plot: HTMLElement): void {
  const tooltip = new Tooltip(plot);
  let gesture = 0;
  for (const event of ["pointerdown", "keydown"]) {
    plot.addEventListener(event, () => (gesture = performance.now()), { capture: true });
  }
  const xScale = () => {
    const [axis, area] = [model.get("_axis"), plot.querySelector(".plotarea_events")];
    if (!axis || !area) return null;
    const [{ left, right }, origin] = [area.getBoundingClientRect(), plot.getBoundingClientRect()];
    return axisScale(axis, [left - origin.left, right - origin.left]);
  };
  /** To three digits of the unit on screen. */
  const valueAt = (pixel: number) => {
    const [x, { size }] = [xScale(), model.get("_unit")];
    return x && Number((x.invert(clamp(pixel, ...x.range)) / size).toPrecision(3)) * size;
  };
  const format = (value: number) => {
    const { size, symbol } = model.get("_unit");
    return `${formatNumber(value / size, 4)} ${symbol}`.trim();
  };
  const choose = ({ x }: Pick<Point, "x">) => {
    const value = valueAt(x);
    tooltip.hide();
    if (value !== null) save(model, { value, gesture });
  };
  const nudge = (pixels: number) => () =>
    choose({ x: (xScale()?.(model.get("value") ?? Number.NaN) || 0) + pixels });
  onGestures(plot, {
    click: choose,
    drag: choose,
    hover(at) {
      const [steps, value] = [model.get("_steps"), at && valueAt(at.x)];
      if (!at || !steps || value === null) return tooltip.hide();
      tooltip.show(at.x, at.y, describeValue(steps, value, format));
    },
  });
  onKeys(plot, { ArrowLeft: nudge(-KEY_STEP), ArrowRight: nudge(KEY_STEP) });
  plot.addEventListener("keydown", keepKey);

  const failure = html("div", { class: "ts-help" });
  plot.append(failure);
  plot.ariaLabel = "Stability diagram";
  watch(["_description", "_failure"], () => {
    plot.ariaDescription = model.get("_description") || null;
    failure.textContent = model.get("_failure");
  });
}

/** The box that holds the chart comes after this view, and may not be on the page yet. */
async function plotBeside(el: HTMLElement, signal: AbortSignal): Promise<HTMLElement | null> {
  while (!signal.aborted) {
    const plot = el.parentElement?.querySelector<HTMLElement>(".ts-plot:has(.bqplot)");
    if (plot) return plot;
    await new Promise((resume) => setTimeout(resume, 30));
  }
  return null;
}

export default defineView<State>(async (context) => {
  buildBar(context);
  await leadMarker(context);
  plotBeside(context.el, context.signal).then((plot) => plot && followInput(context, plot));
});

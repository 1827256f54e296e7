/** The browser's side of widgets/stability_diagram.py. bqplot draws the axes and the lines. */
import { clipAcross, type Frame, frameScales } from "../lib/chart";
import { button, html, Tooltip } from "../lib/dom";
import { formatNumber } from "../lib/format";
import { save } from "../lib/model";
import { onGestures, onKeys, type Point } from "../lib/pointer";
import { clamp } from "../lib/search";
import { Surface } from "../lib/surface";
import { defineView } from "../lib/view";

type Plateau = [low: number, high: number, segments: number];

interface State {
  /** In the units of code. All the others are in display units, `_unit.size` times as large. */
  value: number | null;
  show_lines: boolean;
  _unit: { symbol: string; size: number };
  _frame: Frame | null;
  /** The most stable first. */
  _plateaus: Plateau[];
  _impossible: [number, number][];
  _most_stable: number | null;
  _has_lines: boolean;
  _note: string;
  _failure: string;
}

const SHADED = 6;
const PLATEAU = "#009e73";
const KEY_STEP = 6;

export default defineView<State>(({ model, el, signal, watch }) => {
  const note = html("span", { class: "ts-legend ts-help" });
  const lines = button("Lines", () => save(model, { show_lines: !model.get("show_lines") }));
  lines.title = "Each number of segments is a line; the lowest line wins";
  const stablest = button("Most stable", () => save(model, { value: model.get("_most_stable") }));
  const failure = html("div", { class: "ts-help" });
  const plot = html("div", { class: "ts-plot", "aria-label": "Stability diagram" }, failure);
  plot.style.cursor = "ew-resize";
  el.classList.add("ts-overlay", "ts-stability");
  el.append(
    html(
      "div",
      { class: "ts-row" },
      html("span", { class: "ts-title" }, "Stability"),
      note,
      lines,
      stablest,
    ),
    plot,
    html("div", { class: "ts-help" }, "Click or drag to set it. Shaded plateaus are stable."),
  );

  const scales = () => {
    const frame = model.get("_frame");
    return frame && frameScales(frame, surface);
  };
  const shownValue = () => (model.get("value") ?? Number.NaN) / model.get("_unit").size;

  const draw = ({ context, theme }: Surface) => {
    const axes = scales();
    if (!axes) return;
    const { x } = axes;
    const [bottom, top] = axes.y.range;
    const shade = (low: number, high: number, colour: string, opacity: number) => {
      [context.fillStyle, context.globalAlpha] = [colour, opacity];
      context.fillRect(x(low), top, Math.max(1, x(high) - x(low) - 1), bottom - top);
      context.globalAlpha = 1;
    };
    clipAcross(surface, x);
    context.textAlign = "center";
    for (const [low, high] of model.get("_impossible")) {
      shade(low, high, theme.danger, 0.12);
      if (x(high) - x(low) > 64) context.fillText("no solution", (x(low) + x(high)) / 2, top + 13);
    }
    const plateaus = model.get("_plateaus").slice(0, SHADED);
    plateaus.forEach(([low, high], rank) => {
      shade(low, high, PLATEAU, rank ? 0.08 : 0.2);
    });
    for (const [low, high, segments] of plateaus.slice(0, 1)) {
      const text = `most stable: ${formatNumber(segments)}`;
      const half = context.measureText(text).width / 2;
      const middle = clamp((x(low) + x(high)) / 2, x.range[0] + half, x.range[1] - half);
      context.fillText(text, middle, top - 4);
    }
    const marker = x(shownValue());
    context.fillStyle = theme.accent;
    context.fillRect(marker - 1, top, 2, bottom - top);
    context.beginPath();
    context.arc(marker, bottom, 4.5, 0, 2 * Math.PI);
    context.fill();
  };

  const surface: Surface = new Surface(plot, draw, signal);
  const tooltip = new Tooltip(plot);
  const valueAt = (pixel: number) => {
    const x = scales()?.x;
    return x ? Number(x.invert(clamp(pixel, ...x.range)).toPrecision(3)) : null;
  };
  const choose = ({ x }: Pick<Point, "x">) => {
    const shown = valueAt(x);
    tooltip.hide();
    if (shown !== null) save(model, { value: shown * model.get("_unit").size });
  };
  const nudge = (pixels: number) => () => choose({ x: (scales()?.x(shownValue()) || 0) + pixels });
  onGestures(plot, {
    click: choose,
    drag: choose,
    hover(at) {
      const shown = at && valueAt(at.x);
      if (!at || shown === null) return tooltip.hide();
      const plateau = model.get("_plateaus").find(([low, high]) => low <= shown && shown <= high);
      const outcome = plateau ? `: ${formatNumber(plateau[2])} segments` : "";
      tooltip.show(at.x, at.y, [
        `${formatNumber(shown)} ${model.get("_unit").symbol}`.trim() + outcome,
      ]);
    },
  });
  onKeys(plot, { ArrowLeft: nudge(-KEY_STEP), ArrowRight: nudge(KEY_STEP) });

  watch(["value", "_unit", "_frame", "_plateaus", "_impossible"], surface.redraw);
  watch(["show_lines", "_has_lines", "_most_stable", "_note", "_failure"], () => {
    lines.hidden = !model.get("_has_lines");
    lines.setAttribute("aria-pressed", String(model.get("show_lines")));
    stablest.disabled = model.get("_most_stable") === null;
    note.textContent = model.get("_note");
    failure.textContent = model.get("_failure");
  });
});

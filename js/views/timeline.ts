/** The browser's side of widgets/timeline.py. bqplot draws the axes and the attribute's line. */
import { clipAcross, type Frame, frameScales } from "../lib/chart";
import { type Band, type BandPayload, type FixRange, readBand, segmentAt } from "../lib/data";
import { describeFix, selectFix } from "../lib/describe";
import { button, choice, html, rebuild, Tooltip } from "../lib/dom";
import { legend } from "../lib/legend";
import { save } from "../lib/model";
import { onGestures, onKeys, type Point } from "../lib/pointer";
import { clamp, nearest } from "../lib/search";
import { Surface } from "../lib/surface";
import { defineView } from "../lib/view";
import { drawBand, drawLevels } from "./timeline/bands";

interface State {
  attribute: string;
  given: string;
  window: FixRange | null;
  _attributes: [string, string][];
  _label_columns: string[];
  _frame: Frame | null;
  _bands: BandPayload[];
  _shows_levels: boolean;
  _note: string;
}

/** widgets/timeline.py leaves this much room for each band. */
const BAND_PITCH = 15;

export default defineView<State>(({ model, el, link, signal, watch }) => {
  const bar = html("div", { class: "ts-row" });
  const plot = html("div", { class: "ts-plot", "aria-label": "Timeline" });
  const help = html("div", { class: "ts-help" });
  el.classList.add("ts-overlay", "ts-timeline");
  el.append(bar, plot, help);
  let bands: Band[] = [];
  let brush: [number, number] | null = null;

  const scales = (surface: Surface) => {
    const frame = model.get("_frame");
    return frame && link.track ? { ...frameScales(frame, surface), track: link.track } : null;
  };

  const drawSegments = (surface: Surface) => {
    const axes = scales(surface);
    if (!axes) return;
    const { context, theme } = surface;
    const { x, y, track } = axes;
    const { segments } = link;
    const rows = [segments && { ...segments, title: "Segments" }, ...bands];
    surface.canvas.classList.toggle("ts-stale", link.problem !== "");
    [context.fillStyle, context.textAlign] = [theme.muted, "right"];
    rows.forEach((band, row) => {
      if (band) context.fillText(band.title, x.range[0] - 6, row * BAND_PITCH + 11, x.range[0] - 8);
    });
    clipAcross(surface, x);
    rows.forEach((band, row) => {
      if (band) drawBand(surface, track, band, x, row * BAND_PITCH + 1, BAND_PITCH - 3);
    });
    if (!segments) return;
    if (model.get("_shows_levels")) return drawLevels(surface, track, segments, x, y);
    context.globalAlpha = 0.14;
    drawBand(surface, track, segments, x, y.range[1], y.range[0] - y.range[1]);
  };

  const drawPointer = (surface: Surface) => {
    const axes = scales(surface);
    if (!axes) return;
    const { context, theme } = surface;
    const bottom = axes.y.range[0];
    const across = (fix: number) => clamp(axes.x(axes.track.time[fix]), -9, surface.width + 9);
    clipAcross(surface, axes.x);
    for (const span of [link.selected?.map(across), link.hover?.range?.map(across), brush]) {
      if (!span) continue;
      [context.fillStyle, context.strokeStyle] = ["#8d949b22", theme.ink];
      context.fillRect(span[0], 0.5, span[1] - span[0], bottom);
      context.strokeRect(span[0], 0.5, span[1] - span[0], bottom);
    }
    const rules = [
      [link.currentFix, theme.accent],
      [link.problemFix, theme.danger],
      [link.hover?.fix ?? null, theme.ink],
    ] as const;
    for (const [fix, colour] of rules) {
      context.fillStyle = colour;
      if (fix !== null) context.fillRect(across(fix) - 0.75, 0, 1.5, bottom);
    }
  };

  const segmentLayer = new Surface(plot, drawSegments, signal);
  const pointerLayer = new Surface(plot, drawPointer, signal);
  const tooltip = new Tooltip(plot);
  const fixAt = ({ x }: Point) => {
    const axes = scales(pointerLayer);
    return axes && nearest(axes.track.time, axes.x.invert(clamp(x, ...axes.x.range)));
  };
  const zoomOut = () => save(model, { window: null });
  const nudge = (by: number) => () => {
    const last = (link.track?.time.length ?? 0) - 1;
    if (last >= 0) selectFix(link, clamp((link.currentFix ?? -by) + by, 0, last));
  };

  onGestures(plot, {
    hover(at) {
      const fix = at && fixAt(at);
      link.hover = fix === null ? null : { fix };
      if (!at || fix === null) return tooltip.hide();
      const labels = bands
        .filter((band) => band.legend.length && !band.ramp)
        .map((band) => `${band.title}: ${band.legend[band.colours[segmentAt(band, fix)]] ?? "–"}`);
      tooltip.show(at.x, at.y, [...describeFix(link, fix), ...labels]);
    },
    click: (at) => selectFix(link, fixAt(at)),
    doubleClick: zoomOut,
    drag(at, from) {
      brush = [from.x, at.x];
      tooltip.hide();
      pointerLayer.redraw();
    },
    drop(at, from) {
      brush = null;
      pointerLayer.redraw();
      const [one, other] = [fixAt(from), fixAt(at)];
      if (one === null || other === null || one === other) return;
      const range: FixRange = [Math.min(one, other), Math.max(one, other)];
      link.select(range);
      save(model, { window: range });
    },
  });
  onKeys(plot, {
    ArrowLeft: nudge(-1),
    ArrowRight: nudge(1),
    Escape() {
      link.select(null);
      zoomOut();
    },
  });

  watch(["attribute", "given", "window", "_attributes", "_label_columns", "_bands"], () => {
    bands = model.get("_bands").map(readBand);
    const given = model.get("given");
    const names = new Set([...model.get("_label_columns"), given].filter(Boolean));
    const columns = [...names].map((name): [string, string] => [name, name]);
    const reset = button("Whole track", zoomOut);
    reset.disabled = !model.get("window");
    const compare = choice("Given labels", [["", "none"], ...columns], given, (given) =>
      save(model, { given }),
    );
    rebuild(
      bar,
      choice("Show", model.get("_attributes"), model.get("attribute"), (attribute) =>
        save(model, { attribute }),
      ),
      columns.length ? compare : "",
      html("span", { class: "ts-legend" }, ...(given && bands.length ? legend(bands[0]) : [])),
      reset,
    );
  });
  watch(["_note"], () => {
    help.textContent = `Drag to select and zoom; click to pick a segment. ${model.get("_note")}`;
  });
  watch(["_frame", "_bands", "_shows_levels"], () => {
    segmentLayer.redraw();
    pointerLayer.redraw();
  });
  link.on(["track", "segments", "problem"], segmentLayer.redraw);
  link.on(["track", "selected", "currentFix", "hover", "problem"], pointerLayer.redraw);
});

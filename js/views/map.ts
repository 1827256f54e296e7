/** The browser's side of widgets/track_map.py. */
import type { Map as LeafletMap } from "leaflet";
import type { FixRange } from "../lib/data";
import { describeFix, selectFix } from "../lib/describe";
import { choice, html, rebuild, Tooltip } from "../lib/dom";
import { formatNumber } from "../lib/format";
import { legend } from "../lib/legend";
import { save, unpack } from "../lib/model";
import { locate } from "../lib/pointer";
import { clamp } from "../lib/search";
import { defineView, toggle, type ViewContext } from "../lib/view";
import { Layers } from "./map/layers";
import { type MapState, PICK_REACH, withLeaflet } from "./map/stage";
import { pick, type Viewport, World } from "./map/world";

interface State extends MapState {
  show_home_range: boolean;
  show_set_aside: boolean;
  picking: boolean;
  picked: [number, number] | null;
  _circles: DataView | null;
  _set_aside: { count: number; places: DataView; notes: string[][] } | null;
  _colour_by: string;
  _colourings: [string, string][];
  _has_home_range: boolean;
  _note: string;
  _contours: DataView[];
}

const HELP = "Click to select; the wheel then zooms.";
const HOW_TO_PICK = "Click on the place. Esc cancels.";
/** A click within so many pixels of a fix picks that fix's own place. */
const SNAP = 6;

/** A switch for the outliers that the reader took out. They may lie far off, so it zooms too. */
function setAsideButton(context: ViewContext<State>, layers: Layers): HTMLElement {
  const { model, link, watch } = context;
  const button = toggle(context, "show_set_aside", "", "The outliers that the reader took out");
  const update = () => {
    const [fixes, { world }] = [model.get("_set_aside"), layers];
    const wasShown = layers.setAside.length > 0;
    button.hidden = !fixes;
    button.textContent = `Set aside (${formatNumber(fixes?.count ?? 0)})`;
    layers.setAside = [];
    if (fixes && world && model.get("show_set_aside")) {
      const places = unpack(Float64Array, fixes.places);
      const box = world.bounds([0, world.x.length - 1]);
      for (let at = 0; at < places.length; at += 2) {
        const [x, y] = [world.xNear(places[at], world.x[0]), world.projection.y(places[at + 1])];
        layers.setAside.push([x, y]);
        [box[0], box[1]] = [Math.min(box[0], x), Math.min(box[1], y)];
        [box[2], box[3]] = [Math.max(box[2], x), Math.max(box[3], y)];
      }
      layers.show(box);
    } else if (wasShown) layers.show(null);
  };
  watch(["_set_aside", "show_set_aside"], update);
  link.on(["track"], update);
  return button;
}

/** The coordinates under a point of the screen, to the digit that one pixel can tell apart. */
function placeAt(world: World, view: Viewport, x: number, y: number): [number, number] {
  const { inverseX, inverseY } = world.projection;
  const fix = pick(world, view, x, y, SNAP);
  const [worldX, worldY] =
    fix === null
      ? [(x + view.left) / view.scale, (y + view.top) / view.scale]
      : [world.x[fix], world.y[fix]];
  const pixel = Math.abs(inverseY(worldY + 1 / view.scale) - inverseY(worldY));
  const digits = clamp(Math.ceil(-Math.log10(pixel)) + (fix === null ? 0 : 2), 0, 12);
  const across = inverseX(world.track.geographic ? worldX - Math.floor(worldX) : worldX);
  return [Number(across.toFixed(digits)), Number(inverseY(worldY).toFixed(digits))];
}

function buildBar(context: ViewContext<State>, layers: Layers): void {
  const { model, el, link, watch } = context;
  const colouring = html("span");
  const key = html("span", { class: "ts-legend" });
  const homeRange = toggle(context, "show_home_range", "Home range", "The 50% and 95% contours");
  const fitButton = layers.fitButton(
    "Fit the selection, or else the track",
    () => (link.selected && layers.world?.bounds(link.selected)) ?? null,
  );
  const setAside = setAsideButton(context, layers);
  const parts = [colouring, key, homeRange, setAside, layers.tilesButton, fitButton];
  el.append(html("div", { class: "ts-row ts-bar ts-map-bar" }, ...parts));

  watch(["_colour_by", "_colourings", "_has_home_range"], () => {
    const options = model.get("_colourings");
    const choose = (_colour_by: string) => save(model, { _colour_by });
    rebuild(colouring, choice("Colour", options, model.get("_colour_by"), choose));
    colouring.hidden = options.length === 0;
    homeRange.hidden = !model.get("_has_home_range");
  });
  const describe = () => {
    const { segments } = link;
    key.replaceChildren(...(segments ? legend(segments) : []));
    if (segments?.outliers.length) key.append(html("span", {}, "× outlier"));
    key.classList.toggle("ts-stale", link.problem !== "");
  };
  link.on(["segments", "problem"], describe);
  describe();
}

function followPointer(context: ViewContext<State>, map: LeafletMap, layers: Layers): void {
  const { model, link, signal, watch } = context;
  const container = map.getContainer();
  const tooltip = new Tooltip(container);
  const fixAt = (event: MouseEvent) => {
    const { x, y } = locate(container, event);
    return layers.world && pick(layers.world, layers.view, x, y, PICK_REACH);
  };
  const hover = (event: MouseEvent | null) => {
    const fix = event && !event.buttons ? fixAt(event) : null;
    if (fix !== null || link.hover) link.hover = fix === null ? null : { fix };
    if (!event) return tooltip.hide();
    const { x, y } = locate(container, event);
    const outlier = layers.setAside.findIndex(
      ([across, down]) => Math.hypot(layers.view.x(across) - x, layers.view.y(down) - y) < SNAP,
    );
    if (outlier >= 0) return tooltip.show(x, y, model.get("_set_aside")?.notes[outlier] ?? []);
    if (fix === null) return tooltip.hide();
    const help = html("span", { class: "ts-help" }, model.get("picking") ? HOW_TO_PICK : HELP);
    tooltip.show(x, y, [...describeFix(link, fix), help]);
  };
  container.addEventListener("pointermove", hover);
  container.addEventListener("pointerleave", () => hover(null));
  map.on("click", ({ originalEvent }) => {
    if (!model.get("picking") || !layers.world) return selectFix(link, fixAt(originalEvent));
    const { x, y } = locate(container, originalEvent);
    save(model, { picked: placeAt(layers.world, layers.view, x, y), picking: false });
  });
  const cancel = ({ key }: KeyboardEvent) => key === "Escape" && save(model, { picking: false });
  document.addEventListener("keydown", cancel, { capture: true, signal });
  watch(["picking"], () => {
    container.classList.toggle("ts-picking", model.get("picking"));
    tooltip.hide();
  });
}

function attach(context: ViewContext<State>, map: LeafletMap): void {
  const { model, link, watch } = context;
  const layers = new Layers(map, context);
  const { note } = layers;
  const reveal = (range: FixRange | null) => {
    if (!range || !layers.world || !map.getContainer().clientWidth) return;
    const [left, top, right, bottom] = layers.world.bounds(range);
    const seen = layers.view.box;
    if (right < seen[0] || bottom < seen[1] || left > seen[2] || top > seen[3]) layers.show(null);
  };
  const loadTrack = () => layers.load(link.track && new World(link.track));

  link.on(["track"], loadTrack);
  link.on(["preview", "problem"], layers.track.redraw);
  link.on(["preview", "problem", "selected", "currentFix", "hover"], layers.lights.redraw);
  link.on(["segments"], () => {
    layers.track.redrawNow();
    if (link.selected || link.hover?.range) layers.lights.redraw();
  });
  link.on(["selected"], () => reveal(link.selected));
  link.on(["problem"], () =>
    reveal(link.problemFix === null ? null : [link.problemFix, link.problemFix]),
  );
  const explain = () => {
    note.textContent = (model.get("picking") && HOW_TO_PICK) || link.problem || model.get("_note");
    note.classList.toggle("ts-problem", link.problem !== "");
    const { world, view } = layers;
    const fix = link.problemFix;
    const hidesFix = world && fix !== null && view.y(world.y[fix]) > view.height / 2;
    note.classList.toggle("ts-above", Boolean(hidesFix));
  };
  link.on(["problem"], explain);
  map.on("moveend", explain);
  watch(["_note", "picking"], explain);
  watch(["_circles"], () => {
    const circles = model.get("_circles");
    layers.circles = circles ? unpack(Float64Array, circles) : new Float64Array();
    layers.track.redraw();
  });
  watch(["_contours"], () => {
    layers.contours = model.get("_contours").map((rings) => unpack(Float64Array, rings));
    layers.track.redraw();
  });
  loadTrack();
  buildBar(context, layers);
  followPointer(context, map, layers);
}

export default defineView<State>((context) => withLeaflet(context, (map) => attach(context, map)));

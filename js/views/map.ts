/** The browser's side of widgets/track_map.py. */
import type { Map as LeafletMap } from "leaflet";
import type { FixRange } from "../lib/data";
import { describeFix, selectFix } from "../lib/describe";
import { button, choice, html, rebuild, Tooltip } from "../lib/dom";
import { leafletBeside, type MapModel } from "../lib/leaflet";
import { legend } from "../lib/legend";
import { resolve, save, unpack } from "../lib/model";
import { locate } from "../lib/pointer";
import { defineView, type ViewContext } from "../lib/view";
import { Layers } from "./map/layers";
import { fit, pick, World } from "./map/world";
import "./map/map.css";

interface State {
  show_tiles: boolean;
  show_home_range: boolean;
  _leaflet: string;
  _colour_by: string;
  _colourings: [string, string][];
  _has_home_range: boolean;
  _note: string;
  _land: DataView | null;
  _scene: { png: DataView; extent: number[] } | null;
  _contours: DataView[];
}

const PICK_REACH = 24;

function buildBar({ model, el, link, watch }: ViewContext<State>, fitAll: () => void): void {
  const toggle = (label: string, trait: "show_tiles" | "show_home_range", description: string) => {
    const element = button(label, () => save(model, { [trait]: !model.get(trait) }));
    element.title = description;
    watch([trait], () => element.setAttribute("aria-pressed", String(model.get(trait))));
    return element;
  };
  const colouring = html("span");
  const key = html("span", { class: "ts-legend" });
  const homeRange = toggle("Home range", "show_home_range", "The 50% and 95% contours");
  const tiles = toggle(
    "Streets",
    "show_tiles",
    "Loads map tiles: their server sees where you look",
  );
  const fitButton = button("Fit", fitAll);
  fitButton.title = "Fit the selection, or else the track";
  el.append(
    html("div", { class: "ts-row ts-map-bar" }, colouring, key, homeRange, tiles, fitButton),
  );

  watch(["_colour_by", "_colourings", "_has_home_range"], () => {
    const options = model.get("_colourings");
    const choose = (_colour_by: string) => save(model, { _colour_by });
    rebuild(colouring, choice("Colour", options, model.get("_colour_by"), choose));
    colouring.hidden = options.length === 0;
    homeRange.hidden = !model.get("_has_home_range");
  });
  const describe = () => {
    const { segments, track } = link;
    tiles.hidden = !track?.geographic;
    key.replaceChildren(...(segments ? legend(segments) : []));
    if (segments?.outliers.length) key.append(html("span", {}, "× outlier"));
  };
  link.on(["track", "segments"], describe);
  describe();
}

function followPointer({ link }: ViewContext<State>, map: LeafletMap, layers: Layers): void {
  const container = map.getContainer();
  const tooltip = new Tooltip(container);
  const fixAt = (event: MouseEvent) => {
    const { x, y } = locate(container, event);
    return layers.world && pick(layers.world, layers.view, x, y, PICK_REACH);
  };
  const hover = (event: MouseEvent | null) => {
    const fix = event && !event.buttons ? fixAt(event) : null;
    if (fix !== null || link.hover) link.hover = fix === null ? null : { fix };
    if (!event || fix === null) return tooltip.hide();
    const { x, y } = locate(container, event);
    tooltip.show(x, y, describeFix(link, fix));
  };
  container.addEventListener("pointermove", hover);
  container.addEventListener("pointerleave", () => hover(null));
  map.on("click", (event) => selectFix(link, fixAt(event.originalEvent)));
  // The wheel scrolls the notebook until the map is clicked.
  map.on("focus", () => map.scrollWheelZoom.enable());
  map.on("blur", () => map.scrollWheelZoom.disable());
}

function attach(context: ViewContext<State>, map: LeafletMap): void {
  const { model, link, signal, watch } = context;
  const layers = new Layers(map, link, signal);
  const container = map.getContainer();
  const note = container.appendChild(html("div", { class: "ts-map-note", role: "status" }));
  const show = (range: FixRange | null) => {
    const { world } = layers;
    if (world) fit(map, world.bounds(range ?? [0, world.x.length - 1]));
  };
  const reveal = (range: FixRange | null) => {
    if (!range || !layers.world || !container.clientWidth) return;
    const [left, top, right, bottom] = layers.world.bounds(range);
    const seen = layers.view.box;
    if (right < seen[0] || bottom < seen[1] || left > seen[2] || top > seen[3]) show(null);
  };
  // A hidden map has no size to fit to, so the fit waits for one.
  let fitted = false;
  const settle = () => {
    if (!container.clientWidth) return;
    map.invalidateSize({ animate: false });
    if (!fitted) show(null);
    fitted = true;
    layers.reset();
  };
  const loadTrack = () => {
    layers.world = link.track && new World(link.track);
    fitted = false;
    settle();
  };
  const resizing = new ResizeObserver(settle);
  resizing.observe(container);
  signal.addEventListener("abort", () => resizing.disconnect());

  link.on(["track"], loadTrack);
  link.on(["segments", "preview", "problem"], layers.track.redraw);
  link.on(
    ["segments", "preview", "problem", "selected", "currentFix", "hover"],
    layers.lights.redraw,
  );
  link.on(["selected"], () => reveal(link.selected));
  link.on(["problem"], () =>
    reveal(link.problemFix === null ? null : [link.problemFix, link.problemFix]),
  );
  const explain = () => {
    note.textContent = link.problem || model.get("_note");
    note.classList.toggle("ts-problem", link.problem !== "");
    const { world, view } = layers;
    const fix = link.problemFix;
    const hidesFix = world && fix !== null && view.y(world.y[fix]) > view.height / 2;
    note.classList.toggle("ts-above", Boolean(hidesFix));
  };
  link.on(["problem"], explain);
  map.on("moveend", explain);
  watch(["_note"], explain);
  watch(["_contours"], () => {
    layers.contours = model.get("_contours").map((rings) => unpack(Float64Array, rings));
    layers.track.redraw();
  });
  watch(["_land", "_scene"], async () => {
    const [land, scene] = [model.get("_land"), model.get("_scene")];
    if (land) layers.land = unpack(Float32Array, land);
    const image = scene && (await createImageBitmap(new Blob([unpack(Uint8Array, scene.png)])));
    layers.scene = scene && image && { image, extent: scene.extent };
    layers.backdrop.redraw();
  });
  buildBar(context, () => show(link.selected));
  followPointer(context, map, layers);
  loadTrack();
}

export default defineView<State>(async (context) => {
  const { model, el, signal } = context;
  const mapModel = await resolve<MapModel>(model, model.get("_leaflet"));
  // The box shows its children once all have rendered, so this one mustn't wait for the map.
  leafletBeside(el, mapModel, signal).then((map) => map && attach(context, map));
});

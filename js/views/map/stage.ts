/** The browser's side of widgets/base_map.py: canvases on a Leaflet map, and their framing. */
import type { LatLng, Map as LeafletMap } from "leaflet";
import type { FixRange } from "../../lib/data";
import { button, html } from "../../lib/dom";
import { leafletBeside, type MapModel } from "../../lib/leaflet";
import { resolve, save, unpack } from "../../lib/model";
import { Surface } from "../../lib/surface";
import { toggle, type ViewContext } from "../../lib/view";
import { drawGraticule, drawLand, drawScaleBar, drawScene, type Scene } from "./backdrop";
import { preparePath, type TrackPath } from "./path";
import { type Box, fit, Viewport, type World } from "./world";
import "./map.css";

export interface MapState {
  show_tiles: boolean;
  _leaflet: string;
  _land: DataView | null;
  _scene: { png: DataView; extent: number[] } | null;
  /** Left, right, bottom and top of the view in the track's coordinates, unless it shows all. */
  _extent: number[] | null;
}

export const UNSEGMENTED = "#8d949b";
export const LINE = 2.4;
export const PICK_REACH = 24;
const PATHS_KEPT = 3;

/** Calls `attach` once the map is there, without keeping the box that holds both waiting. */
export async function withLeaflet<State extends MapState>(
  { model, el, signal }: ViewContext<State>,
  attach: (map: LeafletMap) => void,
): Promise<void> {
  const mapModel = await resolve<MapModel>(model, model.get("_leaflet"));
  leafletBeside(el, mapModel, signal).then((map) => map && attach(map));
}

/** Three canvases: the backdrop, the track, and what the pointer lights. */
export abstract class Stage {
  world: World | null = null;
  view: Viewport;
  readonly track: Surface;
  readonly lights: Surface;
  readonly note = html("div", { class: "ts-map-note", role: "status" });
  readonly tilesButton: HTMLButtonElement;
  private readonly backdrop: Surface;
  private readonly holders: HTMLElement[] = [];
  private readonly paths = new Map<string, TrackPath>();
  private land = new Float32Array();
  private scene: Scene | null = null;
  /** What was last fitted. It is fitted again after a resize, unless the user has moved on. */
  private framed: { box: Box; isAll: boolean; centre?: LatLng; zoom?: number } | null = null;

  protected abstract drawTrack(surface: Surface, world: World): void;
  protected abstract drawLights(surface: Surface, world: World): void;

  constructor(
    readonly map: LeafletMap,
    context: ViewContext<MapState>,
  ) {
    const { model, signal, watch } = context;
    // Leaflet's tiles lie at z-index 200, and the layers that users add from 400.
    const layer = (name: string, zIndex: number, draw: (on: Surface, world: World) => void) => {
      const holder = html("div", { class: `ts-map-layer ts-map-${name}` });
      const pane = map.createPane(`trajseg-${name}`);
      pane.style.zIndex = String(zIndex);
      pane.append(holder);
      this.holders.push(holder);
      return new Surface(holder, (surface) => this.world && draw(surface, this.world), signal);
    };
    this.backdrop = layer("backdrop", 150, (surface, world) => this.drawBackdrop(surface, world));
    this.track = layer("track", 380, (surface, world) => this.drawTrack(surface, world));
    this.lights = layer("lights", 390, (surface, world) => {
      this.drawLights(surface, world);
      drawScaleBar(surface, world, this.view);
    });
    this.view = new Viewport(map);
    const warning = "Loads map tiles: their server sees where you look";
    this.tilesButton = toggle(context, "show_tiles", "Streets", warning);
    map.getContainer().append(this.note);

    // During a drag Leaflet slides the panes, so nothing needs drawing until it ends.
    map.on("moveend", () => {
      const { clientWidth, clientHeight } = map.getContainer();
      if (!clientWidth || !clientHeight) return; // A hidden map has no extent of its own.
      this.reset();
      queueMicrotask(() => save(model, { _extent: this.extent() }));
    });
    // The wheel scrolls the notebook until the map is clicked.
    map.on("focus", () => map.scrollWheelZoom.enable());
    map.on("blur", () => map.scrollWheelZoom.disable());
    const resizing = new ResizeObserver(() => this.settle());
    resizing.observe(map.getContainer());
    watch(["_land", "_scene"], async () => {
      const [land, scene] = [model.get("_land"), model.get("_scene")];
      if (land) this.land = unpack(Float32Array, land);
      const image = scene && (await createImageBitmap(new Blob([unpack(Uint8Array, scene.png)])));
      this.scene = scene && image && { image, extent: scene.extent };
      this.backdrop.redraw();
    });
    // The page may hold on to a removed view, but needn't hold what it drew.
    signal.addEventListener("abort", () => {
      resizing.disconnect();
      this.world = this.scene = null;
      this.land = new Float32Array();
      this.paths.clear();
    });
  }

  load(world: World | null): void {
    this.world = world;
    this.tilesButton.hidden = !world?.track.geographic;
    this.show(null);
  }

  /** Fits a box of the world in view, or all the track. */
  show(box: Box | null): void {
    const { world } = this;
    this.framed = world && { box: box ?? world.bounds([0, world.x.length - 1]), isAll: !box };
    this.settle();
  }

  fitButton(description: string, box: () => Box | null): HTMLButtonElement {
    const element = button("Fit", () => this.show(box()));
    element.title = description;
    return element;
  }

  private get isAsFramed(): boolean {
    const { map, framed } = this;
    if (!framed?.centre) return framed !== null;
    const drift = map.project(framed.centre).distanceTo(map.project(map.getCenter()));
    return map.getZoom() === framed.zoom && drift < 4;
  }

  /** A hidden map has no size to fit to, so this is done again when it gets one. */
  private settle(): void {
    const { map, framed } = this;
    if (!map.getContainer().clientWidth) return;
    const refits = this.isAsFramed;
    map.invalidateSize({ animate: false });
    if (framed && refits) {
      fit(map, framed.box);
      [framed.centre, framed.zoom] = [map.getCenter(), map.getZoom()];
    }
    this.reset();
  }

  private extent(): number[] | null {
    if (!this.world || (this.framed?.isAll && this.isAsFramed)) return null;
    const [left, top, right, bottom] = this.view.box;
    const { inverseX, inverseY } = this.world.projection;
    return [inverseX(left), inverseX(right), ...[bottom, top].map(inverseY).sort((a, b) => a - b)];
  }

  private reset(): void {
    this.view = new Viewport(this.map);
    this.paths.clear();
    const corner = this.map.containerPointToLayerPoint([0, 0]);
    for (const { style } of this.holders) {
      style.transform = `translate(${corner.x}px, ${corner.y}px)`;
      style.width = `${this.view.width}px`;
      style.height = `${this.view.height}px`;
    }
    for (const surface of [this.backdrop, this.track, this.lights]) surface.paint();
  }

  /** The whole track's path and the last few others are kept until the view changes. */
  protected path(world: World, range: FixRange): TrackPath {
    const key = range.join();
    const path = this.paths.get(key) ?? preparePath(world, this.view, range);
    this.paths.delete(key);
    this.paths.set(key, path);
    const parts = [...this.paths.keys()].filter((kept) => kept !== `0,${world.x.length - 1}`);
    for (const old of parts.slice(0, -PATHS_KEPT)) this.paths.delete(old);
    return path;
  }

  private drawBackdrop(surface: Surface, world: World): void {
    if (world.track.geographic) drawLand(surface, world, this.view, this.land);
    if (this.scene) drawScene(surface, world, this.view, this.scene);
    drawGraticule(surface, world, this.view);
  }
}

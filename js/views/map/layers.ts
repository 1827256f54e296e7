/** Three canvases on a Leaflet map: the backdrop, the track, and what the pointer lights. */
import type { Map as LeafletMap } from "leaflet";
import type { FixRange } from "../../lib/data";
import { html } from "../../lib/dom";
import { formatNumber } from "../../lib/format";
import type { Link } from "../../lib/link";
import { Surface } from "../../lib/surface";
import { drawGraticule, drawLand, drawScaleBar, drawScene, type Scene } from "./backdrop";
import { Marks } from "./marks";
import { preparePath, stepColours, type TrackPath } from "./path";
import { Viewport, type World } from "./world";

const UNSEGMENTED = "#8d949b";
const PREVIEW_PALETTE = ["#8d949b55", "#e69f00", "#1f7fc4"];
const LINE = 2.4;

export class Layers {
  world: World | null = null;
  land = new Float32Array();
  scene: Scene | null = null;
  contours: Float64Array[] = [];
  view: Viewport;
  readonly backdrop: Surface;
  readonly track: Surface;
  readonly lights: Surface;
  private readonly holders: HTMLElement[] = [];
  private paths = new Map<string, TrackPath>();

  constructor(
    private readonly map: LeafletMap,
    private readonly link: Link,
    signal: AbortSignal,
  ) {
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
    this.lights = layer("lights", 390, (surface, world) => this.drawLights(surface, world));
    this.view = new Viewport(map);
    // During a drag Leaflet slides the panes, so nothing needs drawing until it ends.
    map.on("moveend", () => this.reset());
    // The page may hold on to a removed view, but needn't hold what it drew.
    signal.addEventListener("abort", () => {
      this.world = this.scene = null;
      this.land = new Float32Array();
      this.paths.clear();
    });
  }

  reset(): void {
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

  /** Keeps the paths of the track, the selection and the hover until the view changes. */
  private path(world: World, range: FixRange): TrackPath {
    const key = range.join();
    const path = this.paths.get(key) ?? preparePath(world, this.view, range);
    const wanted = [[0, world.x.length - 1], this.link.selected, this.link.hover?.range].map(
      String,
    );
    this.paths = new Map([...this.paths].filter(([kept]) => wanted.includes(kept))).set(key, path);
    return path;
  }

  private drawBackdrop(surface: Surface, world: World): void {
    if (world.track.geographic) drawLand(surface, world, this.view, this.land);
    if (this.scene) drawScene(surface, world, this.view, this.scene);
    drawGraticule(surface, world, this.view);
  }

  private colouring(size: number): { steps: Uint8Array | null; palette: string[] } {
    const { segments, preview } = this.link;
    if (preview) {
      const steps = stepColours(size, preview, (segment) => 1 + (segment % 2));
      return { steps, palette: PREVIEW_PALETTE };
    }
    if (!segments) return { steps: null, palette: [UNSEGMENTED] };
    const { breakpoints, colours, palette } = segments;
    return { steps: stepColours(size, breakpoints, (segment) => colours[segment]), palette };
  }

  private drawTrack(surface: Surface, world: World): void {
    const { preview, problem } = this.link;
    const segments = preview ? null : this.link.segments;
    const size = world.x.length;
    const marks = new Marks(surface, world, this.view);
    const { steps, palette } = this.colouring(size);
    const path = this.path(world, [0, size - 1]);
    surface.canvas.classList.toggle("ts-stale", problem !== "");
    marks.contours(this.contours);
    marks.gaps();
    path.draw(surface.context, { steps, palette, width: this.contours.length ? LINE / 2 : LINE });
    if (segments) marks.disks(segments);
    if (path.strokes < 200) {
      marks.fixes((fix) => palette[steps?.[Math.min(fix, size - 2)] ?? 0] ?? UNSEGMENTED);
    }
    if (segments) marks.outliers(segments.outliers);
    marks.breakpoints(preview ? Array.from(preview) : (segments?.breakpoints ?? []));
    if (!problem) marks.names();
    surface.canvas.dataset.segments = String(segments?.colours.length ?? "");
  }

  private drawLights(surface: Surface, world: World): void {
    const { context, theme } = surface;
    const { selected, hover, currentFix, problemFix } = this.link;
    const size = world.x.length;
    const marks = new Marks(surface, world, this.view);
    for (const range of [selected, hover?.range]) {
      if (!range || range[1] >= size) continue;
      const path = this.path(world, range);
      const { steps, palette } = this.colouring(size);
      path.draw(context, { steps: null, palette: [theme.ink], width: LINE + 4 });
      path.draw(context, { steps, palette, width: LINE + 1 });
      marks.breakpoints(range);
    }
    if (currentFix !== null) marks.dot(currentFix, 4.5, theme.accent, theme.paper, 1.5);
    if (hover?.fix !== undefined) {
      marks.dot(hover.fix, 6, "transparent", theme.paper, 4.5);
      marks.dot(hover.fix, 6, "transparent", theme.ink, 2);
    }
    if (problemFix !== null) {
      marks.dot(problemFix, 10, "transparent", theme.danger, 3);
      marks.label(problemFix, `stuck at fix ${formatNumber(problemFix)}`, theme.danger, 13);
    }
    drawScaleBar(surface, world, this.view);
  }
}

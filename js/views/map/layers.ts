/** One track on the map: its segments, and what the link selects or points at. */
import type { Map as LeafletMap } from "leaflet";
import { formatNumber } from "../../lib/format";
import type { Link } from "../../lib/link";
import type { Surface } from "../../lib/surface";
import type { ViewContext } from "../../lib/view";
import { Marks } from "./marks";
import { stepColours } from "./path";
import { LINE, type MapState, Stage, UNSEGMENTED } from "./stage";
import type { World } from "./world";

const PREVIEW_PALETTE = ["#8d949b55", "#e69f00", "#1f7fc4"];

export class Layers extends Stage {
  contours: Float64Array[] = [];
  circles = new Float64Array();
  /** The outliers that the reader took out, as points of the world, while they are on show. */
  setAside: [number, number][] = [];
  private readonly link: Link;

  constructor(map: LeafletMap, context: ViewContext<MapState>) {
    super(map, context);
    this.link = context.link;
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

  protected drawTrack(surface: Surface, world: World): void {
    const { preview, problem } = this.link;
    const segments = preview ? null : this.link.segments;
    const size = world.x.length;
    const marks = new Marks(surface, world, this.view);
    const { steps, palette } = this.colouring(size);
    const path = this.path(world, [0, size - 1]);
    surface.canvas.classList.toggle("ts-stale", problem !== "");
    marks.gaps();
    path.draw(surface.context, { steps, palette, width: this.contours.length ? LINE / 2 : LINE });
    if (path.strokes < 200) {
      marks.fixes((fix) => palette[steps?.[Math.min(fix, size - 2)] ?? 0] ?? UNSEGMENTED);
    }
    marks.contours(this.contours);
    if (segments) marks.outliers(segments.outliers);
    marks.crosses(this.setAside, UNSEGMENTED, 5);
    marks.breakpoints(preview ?? segments?.breakpoints ?? []);
    if (segments?.disks.length) marks.disks(segments);
    else if (segments) marks.stays(segments);
    marks.circles(this.circles);
    if (!problem) marks.names();
    surface.canvas.dataset.segments = String(segments?.colours.length ?? "");
  }

  protected drawLights(surface: Surface, world: World): void {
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
      if (this.link.segments && !this.link.preview) marks.disks(this.link.segments, range);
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
  }
}

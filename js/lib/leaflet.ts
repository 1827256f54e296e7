/** The one place that leans on ipyleaflet's internals; pyproject.toml bounds its version. */
import type { Map as LeafletMap } from "leaflet";

export interface MapModel {
  views: Record<string, Promise<{ el: HTMLElement; obj?: LeafletMap }>>;
}

/** The Leaflet map beside `el`, once it is rendered. A model has a view for each display. */
export async function leafletBeside(
  el: HTMLElement,
  model: MapModel,
  signal: AbortSignal,
): Promise<LeafletMap | null> {
  while (!signal.aborted) {
    for (const view of await Promise.all(Object.values(model.views))) {
      if (view.obj && el.isConnected && el.parentElement?.contains(view.el)) {
        // ipyleaflet would send each of these to the kernel.
        return view.obj.off("mousemove mouseover mouseout");
      }
    }
    await new Promise((resume) => setTimeout(resume, 30));
  }
  return null;
}

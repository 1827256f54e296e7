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
        return tame(view.obj, signal);
      }
    }
    await new Promise((resume) => setTimeout(resume, 30));
  }
  return null;
}

function tame(map: LeafletMap, signal: AbortSignal): LeafletMap {
  map.getContainer().dataset.lmSuppressShortcuts = "true";
  // ipyleaflet leaves a removed view's map listening to the window, and then reports no bounds.
  signal.addEventListener("abort", () => {
    map.off("moveend zoomend");
    setTimeout(() => map.remove());
  });
  // ipyleaflet would send each of these to the kernel.
  return map.off("mousemove mouseover mouseout");
}

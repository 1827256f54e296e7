"""The map: an ipyleaflet map with a canvas layer that recolours a million fixes at once."""

from functools import partial
from io import BytesIO
from os import PathLike
from typing import Any

import ipyleaflet
import ipywidgets
import numpy as np
import traitlets

from ..dbbmm import DbbmmSegmentation, HomeRange, home_range
from ..display.colouring import colourings_of
from ..display.marks import land_rings, rings_of
from ..trajectory.units import format_quantity
from .payloads import pack
from .view import Linked, Overlay, Source, close_tree

HELP = "Hover for details; click to select a segment, then scroll to zoom."


class _MapOverlay(Overlay, bundle="map"):
    """Draws the track, and the bar of controls above the map."""


class TrackMap(Linked, ipywidgets.VBox):
    """The track, coloured as the link's `colour_by` says. `map` is the ipyleaflet map.

    No tiles load until `show_tiles` is on, since their server would learn where the track is.
    `tiles` is their address, by default OpenStreetMap's. `show_home_range` draws the contours of
    a dBBMM segmentation, which are then in `home_range`; that can be set by hand too.

    `scene` is an image file or array to draw under a planar track. It spans `scene_extent` (left,
    right, bottom, top), by default one unit a pixel.
    """

    show_tiles = traitlets.Bool().tag(sync=True)
    show_home_range = traitlets.Bool().tag(sync=True)
    home_range = traitlets.Instance(HomeRange, allow_none=True)

    _leaflet = traitlets.Unicode().tag(sync=True)
    _colour_by = traitlets.Unicode().tag(sync=True)
    _colourings = traitlets.Any(()).tag(sync=True)
    _has_home_range = traitlets.Bool().tag(sync=True)
    _contours = traitlets.Any(()).tag(sync=True)
    _note = traitlets.Unicode().tag(sync=True)
    _land = traitlets.Any().tag(sync=True)
    _scene = traitlets.Any().tag(sync=True)

    def __init__(
        self,
        source: Source = None,
        *,
        height: int = 400,
        tiles: str | None = None,
        scene: str | PathLike[str] | np.ndarray | None = None,
        scene_extent: tuple[float, float, float, float] | None = None,
        **traits: Any,
    ) -> None:
        super().__init__(source)
        self._tiles = (
            ipyleaflet.TileLayer(url=tiles)
            if tiles
            else ipyleaflet.basemap_to_tiles(ipyleaflet.basemaps.OpenStreetMap.Mapnik)
        )
        self._tiles.max_native_zoom, self._tiles.max_zoom, self._tiles.min_zoom = 18, 24, 0
        self._credit = ipyleaflet.AttributionControl(position="bottomright", prefix="")
        # The browser swaps the map's style as it is dragged, so the first is closed by name.
        style = ipyleaflet.MapStyle()
        for part in (self._tiles, self._credit, style):
            self.when_closed(partial(close_tree, part))
        self.map = ipyleaflet.Map(
            layers=(),
            style=style,
            attribution_control=False,
            zoom_snap=0.25,
            max_zoom=24,
            # The canvas is drawn afresh at each zoom, and would lag behind an animation.
            zoom_animation_threshold=0,
            layout={"height": f"{height}px", "margin": "0"},
        )
        self._leaflet = self.map.model_id
        self._home_range_worker = self.worker()
        help_line = ipywidgets.Label(HELP).add_class("ts-help")
        self.children = [_MapOverlay(host=self.model_id), self.map, help_line]
        self.add_class("trajseg").add_class("ts-map")
        if scene is not None:
            self._scene = _scene_payload(scene, scene_extent)
        self.follow(self._start_track, "track")
        self.follow(self._offer_colourings, "segmentation", "colour_by")
        self.follow(self._find_home_range, "segmentation")
        self.set_options(**traits)

    def close(self) -> None:
        """Empty the browser's copy first, as `Link` does."""
        self._land = None
        self._scene = None
        super().close()

    def _start_track(self) -> None:
        self.home_range = None
        if self.link.track and self.link.track.is_geographic and self._land is None:
            self._land = pack(land_rings(), np.float32)
        self._place_tiles()

    @traitlets.observe("show_tiles")
    def _place_tiles(self, change: Any = None) -> None:
        wanted = bool(self.show_tiles and self.link.track and self.link.track.is_geographic)
        if wanted != (self._tiles in self.map.layers):
            for part in (self._credit, self._tiles):
                (self.map.add if wanted else self.map.remove)(part)

    def _offer_colourings(self) -> None:
        result, chosen = self.link.segmentation, self.link.colour_by
        suitable = colourings_of(result) if result else []
        with self.hold_sync():
            self._colourings = [(name, name) for name in suitable]
            self._colour_by = chosen if chosen in suitable else next(iter(suitable), "")
            self._has_home_range = isinstance(result, DbbmmSegmentation)

    @traitlets.observe("_colour_by")
    def _pass_on_colouring(self, change: Any) -> None:
        # Only a choice made in the browser is the user's.
        if "_colour_by" in self._property_lock:
            self.link.colour_by = change.new

    @traitlets.observe("show_home_range")
    def _find_home_range(self, change: Any = None) -> None:
        result = self.link.segmentation
        if change is not None or self.show_home_range:
            self._home_range_worker.cancel()
            self.home_range, self._note = None, ""
        if self.show_home_range and isinstance(result, DbbmmSegmentation):
            self._note = "Finding the home range…"
            self._home_range_worker.submit(
                lambda: _with_contours(home_range(result)),
                lambda found: setattr(self, "home_range", found),
                lambda error: setattr(self, "_note", str(error)),
            )

    @traitlets.observe("home_range")
    def _draw_home_range(self, change: Any) -> None:
        found = self.home_range
        contours, areas = (found.contours, found.areas) if found else ({}, {})
        unit = f"{found.length_unit}²" if found else ""
        with self.hold_sync():
            self._contours = [pack(rings_of(shape), np.float64) for shape in contours.values()]
            self._note = " · ".join(
                f"{level:.0%}: {format_quantity(area, unit)}" for level, area in areas.items()
            )


def _with_contours(found: HomeRange) -> HomeRange:
    """Trace the contours while still in the background; the home range keeps them."""
    _ = found.areas
    return found


def _scene_payload(scene: Any, extent: Any) -> dict[str, Any]:
    from PIL import Image

    image = Image.fromarray(scene) if isinstance(scene, np.ndarray) else Image.open(scene)
    png = BytesIO()
    image.convert("RGBA").save(png, "PNG")
    return {"png": png.getvalue(), "extent": list(extent or (0, image.width, 0, image.height))}

"""The map: an ipyleaflet map with a canvas layer that recolours a million fixes at once."""

from io import BytesIO
from os import PathLike
from typing import Any

import numpy as np
import traitlets

from ..dbbmm import DbbmmSegmentation, HomeRange, home_range
from ..display.colouring import colourings_of
from ..display.marks import rings_of
from ..trajectory.units import format_quantity
from .base_map import BaseMap
from .payloads import pack
from .view import Overlay, Source


class _MapOverlay(Overlay, bundle="map"):
    """Draws the track, and the bar of controls above the map."""


class TrackMap(BaseMap):
    """The track, coloured as the link's `colour_by` says. `map` is the ipyleaflet map.

    `show_tiles`, `tiles` and `attribution` are as for `BaseMap`. `show_home_range` draws the
    contours of a dBBMM segmentation, which are then in `home_range`; that can be set by hand too.

    `scene` is an image file or array to draw under a planar track. It spans `scene_extent` (left,
    right, bottom, top), by default one unit a pixel.
    """

    show_home_range = traitlets.Bool().tag(sync=True)
    home_range = traitlets.Instance(HomeRange, allow_none=True)

    _colour_by = traitlets.Unicode().tag(sync=True)
    _colourings = traitlets.Any(()).tag(sync=True)
    _has_home_range = traitlets.Bool().tag(sync=True)
    _contours = traitlets.Any(()).tag(sync=True)
    _note = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        source: Source = None,
        *,
        height: int | None = None,
        tiles: str | None = None,
        attribution: str | None = None,
        scene: str | PathLike[str] | np.ndarray | None = None,
        scene_extent: tuple[float, float, float, float] | None = None,
        **traits: Any,
    ) -> None:
        super().__init__(source, _MapOverlay, tiles, attribution)
        self._home_range_worker = self.worker()
        self.add_class("ts-map")
        if height is not None:
            self.layout.height = f"{height}px"
        if scene is not None:
            self._scene = _scene_payload(scene, scene_extent)
        self.follow(self._start_track, "track")
        self.follow(self._offer_colourings, "segmentation", "colour_by", "fits_classes")
        self.follow(self._find_home_range, "segmentation")
        self.set_options(**traits)

    def _start_track(self) -> None:
        self.home_range = None
        self._is_geographic = bool(self.link.track and self.link.track.is_geographic)

    def _offer_colourings(self) -> None:
        result = self.link.segmentation
        offered, chosen = colourings_of(result) if result else [], self.link.colour_by
        with self.hold_sync():
            self._colourings = [(name, name) for name in offered]
            # A colouring that is still being prepared, such as by class, stays chosen meanwhile.
            self._colour_by = chosen if chosen in offered else self.link.colouring
            self._has_home_range = isinstance(result, DbbmmSegmentation)

    @traitlets.observe("_colour_by")
    def _pass_on_colouring(self, change: Any) -> None:
        # Only a choice made in the browser is the user's.
        if self._property_lock.get("_colour_by") == change.new:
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
        contours = found.contours.values() if found else ()
        with self.hold_sync():
            self._contours = [pack(rings_of(shape), np.float64) for shape in contours]
            self._note = _describe(found) if found else ""


def _describe(found: HomeRange) -> str:
    unit = f"{found.length_unit}²"
    areas = [f"{level:.0%}: {format_quantity(area, unit)}" for level, area in found.areas.items()]
    return " · ".join([*areas, f"covers {found.coverage:.0%} of the time"])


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

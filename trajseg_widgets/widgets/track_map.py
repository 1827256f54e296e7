"""The map: an ipyleaflet map with a canvas layer that recolours a million fixes at once."""

from io import BytesIO
from os import PathLike
from typing import Any

import ipywidgets
import numpy as np
import traitlets

from ..dbbmm import DbbmmSegmentation, HomeRange, home_range
from ..display.colouring import colourings_of
from ..display.marks import place_rings, rings_of
from ..trajectory import Trajectory
from ..trajectory.units import format_quantity
from .base_map import BaseMap
from .payloads import pack
from .view import Overlay, Source

MOST_SET_ASIDE = 5_000


class _MapOverlay(Overlay, bundle="map"):
    """Draws the track, and the bar of controls above the map."""


class TrackMap(BaseMap):
    """A map of the track in its segments' colours. Its `map` is the ipyleaflet map.

    The circles of any `Near` and `Away` rules are drawn too. While `picking` is on, the next click
    selects nothing, and sets `picked` to its `(lon, lat)` or `(x, y)` instead.

    Args:
        source: A trajectory, a segmentation, or the `Link` that other views share.
        height: The height in pixels. By default the style sheet sets it.
        tiles: The address of map tiles, with {z}, {x} and {y}. By default, OpenStreetMap's.
        attribution: The text that credits the tiles. By default, their server's name.
        show_tiles: Whether to load tiles. Off by default, since their server sees where you look.
        scene: An image file or array to draw under a planar track.
        scene_extent: The scene's (left, right, bottom, top). By default, one unit a pixel.
        show_home_range: Whether to find and draw a dBBMM's contours. Off by default.
        home_range: A range to draw. With `show_home_range`, the one that was found is put here.
        show_set_aside: Whether to mark the outliers that the reader took out. Off by default.
        layout: The widget's layout, as for any ipywidgets box.

    Example:
        >>> view = ts.widgets.TrackMap(ts.datasets.simulate_goose().truth, height=400)
        >>> view.link.selected = (0, 50)
        >>> view.close()
    """

    show_home_range = traitlets.Bool().tag(sync=True)
    home_range = traitlets.Instance(HomeRange, allow_none=True)
    show_set_aside = traitlets.Bool().tag(sync=True)
    picking = traitlets.Bool().tag(sync=True)
    picked: Any = traitlets.Tuple(
        traitlets.CFloat(), traitlets.CFloat(), default_value=None, allow_none=True
    ).tag(sync=True)

    _circles = traitlets.Any().tag(sync=True)
    _set_aside = traitlets.Any().tag(sync=True)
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
        show_tiles: bool = False,
        scene: str | PathLike[str] | np.ndarray | None = None,
        scene_extent: tuple[float, float, float, float] | None = None,
        show_home_range: bool = False,
        home_range: HomeRange | None = None,
        show_set_aside: bool = False,
        layout: ipywidgets.Layout | dict[str, Any] | None = None,
    ) -> None:
        super().__init__(source, _MapOverlay, tiles, attribution)
        self._home_range_worker = self.worker()
        self.add_class("ts-map")
        if layout is not None:
            self.set_options(layout=layout)
        if height is not None:
            self.layout.height = f"{height}px"
        if scene is not None:
            self._scene = _scene_payload(scene, scene_extent)
        self.follow(self._start_track, "track")
        self.follow(self._offer_colourings, "segmentation", "colour_by", "fits_classes")
        self.follow(self._find_home_range, "segmentation")
        self.follow(self._draw_circles, "segmentation")
        self.show_tiles, self.show_set_aside = show_tiles, show_set_aside
        self.show_home_range, self.home_range = show_home_range, home_range

    def _start_track(self) -> None:
        self.home_range = None
        self._is_geographic = bool(self.link.track and self.link.track.is_geographic)
        self._set_aside = self.link.track and _set_aside_payload(self.link.track)

    def _draw_circles(self) -> None:
        result = self.link.segmentation
        self._circles = result and pack(place_rings(result), np.float64)

    def _offer_colourings(self) -> None:
        result = self.link.segmentation
        offered, chosen = colourings_of(result) if result else [], self.link.colour_by
        with self.hold_sync():
            self._colourings = [(name, name) for name in offered]
            # A colouring that is still being prepared, such as by class, stays chosen meanwhile.
            self._colour_by = chosen if chosen in offered else self.link.colouring
            self._has_home_range = bool(result and result.fitted)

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


def _set_aside_payload(track: Trajectory) -> dict[str, Any] | None:
    if (fixes := track.set_aside) is None or fixes.empty:
        return None
    shown = fixes.head(MOST_SET_ASIDE)
    return {
        "count": len(fixes),
        "places": pack(shown[["x", "y"]], np.float64),
        "notes": [[f"Set aside: {fix.reason}", str(fix.time)] for fix in shown.itertuples()],
    }


def _scene_payload(scene: Any, extent: Any) -> dict[str, Any]:
    from PIL import Image

    image = Image.fromarray(scene) if isinstance(scene, np.ndarray) else Image.open(scene)
    png = BytesIO()
    image.convert("RGBA").save(png, "PNG")
    return {"png": png.getvalue(), "extent": list(extent or (0, image.width, 0, image.height))}

"""Many tracks in one plane, their ranking and their distance matrix, ready to draw."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Ints
from ..similarity import Metric
from ..trajectory import LocalFrame, Trajectory
from ..trajectory.frame import ALL
from ..trajectory.units import Unit, display_unit
from .marks import land_rings
from .palette import BLUE, CATEGORIES, GREEN, VERMILION

ROLE_COLOURS = {"query": VERMILION, "most similar": BLUE, "least similar": GREEN}
"""As in Figure 7 of Porikli (2004)."""

METRIC_TITLES = {
    "hmm_position": "m8: HMM of position",
    "hmm_orientation": "m9: HMM of orientation",
    "hmm_speed": "m10: HMM of speed",
    "hmm_mixed": "Mix of m8, m9 and m10",
    "hmm_orientation_histogram": "HMM of heading histogram",
    "hmm_speed_histogram": "HMM of speed histogram",
    "mean": "m1: mean distance",
    "variance": "m2: variance of distance",
    "median": "m3: median distance",
    "min": "m4: least distance",
    "max": "m5: greatest distance",
    "area": "m6: area between",
    "aligned": "m7: aligned mean distance",
    "frechet": "Fréchet distance",
    "dtw": "Dynamic time warping",
    "location_histogram": "Histogram of location",
    "speed_histogram": "Histogram of speed",
    "orientation_histogram": "Histogram of orientation",
    "size_histogram": "Histogram of size",
    "aspect_ratio_histogram": "Histogram of aspect ratio",
}

POINTS_IN_ALL = 80_000
POINTS_A_TRACK = (16, 4_000)
SHADES = 256
# In metres. The coarse outlines would mislead under tracks of a smaller extent, and near the far
# side of the Earth they turn inside out.
SMALLEST_LAND, FARTHEST_LAND = 100e3, 17_000e3


class Axes(NamedTuple):
    """How to show a plane. With `to_scale`, a unit is as long across as it is up."""

    x_title: str
    y_title: str
    to_scale: bool = True
    y_down: bool = False


@dataclass(frozen=True)
class Ground:
    """The plane in which tracks are drawn together, in a unit that suits their extent."""

    frame: LocalFrame
    unit: Unit
    axes: Axes
    extent: float

    @classmethod
    def under(cls, tracks: Sequence[Trajectory]) -> Self:
        frame, first = LocalFrame.around(tracks), tracks[0]
        extent = np.ptp(np.concatenate([thinned(track.cartesian, 100) for track in tracks]), axis=0)
        unit = display_unit(first.length_unit, extent.max() / 3)
        titles = "x", "y"
        if frame.centre is not None:
            lon, lat = frame.centre
            titles = (
                f"east of {abs(lon):.2f}°{'E' if lon >= 0 else 'W'}",
                f"north of {abs(lat):.2f}°{'N' if lat >= 0 else 'S'}",
            )
        axes = Axes(unit.label(titles[0]), unit.label(titles[1]), True, first.y_down)
        return cls(frame, unit, axes, float(extent.max()))

    def points(self, track: Trajectory, fixes: slice | Ints = ALL) -> Floats:
        """The track's fixes, or only some, a row each."""
        return np.column_stack(self.frame.project(track, fixes)) / self.unit.size

    def paths(self, tracks: Sequence[Trajectory]) -> list[Floats]:
        """Each track's points, thinned so that all of them together are quick to draw."""
        most = int(np.clip(POINTS_IN_ALL // len(tracks), *POINTS_A_TRACK))
        return [self.points(track, evenly(len(track), most)) for track in tracks]

    def points_at(self, lon: Floats, lat: Floats) -> Floats:
        """Places on the Earth, a row each."""
        return self.points(Trajectory.from_lonlat(lon, lat, np.arange(len(lon))))

    def land(self) -> list[Floats] | None:
        """The outlines of the countries around; None for tracks that are planar or local."""
        if self.frame.centre is None or self.extent < SMALLEST_LAND:
            return None
        rings = land_rings()
        ends = np.flatnonzero(np.isnan(rings[:, 0]))
        lon, lat = np.delete(rings, ends, axis=0).T
        outlines = np.split(self.points_at(lon, lat.clip(-90, 90)), ends - np.arange(len(ends)))
        # A wide plot of a tall track shows several times its extent.
        reach, farthest = 6 * self.extent / self.unit.size, FARTHEST_LAND / self.unit.size
        return [
            outline
            for outline in outlines[:-1]
            if max(*outline.min(axis=0), *-outline.max(axis=0)) < reach
            and np.hypot(*outline.T).max() < farthest
        ]


def evenly(count: int, most: int) -> Ints:
    """At most `most` evenly spread indices below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def thinned(rows: Floats, most: int) -> Floats:
    return rows[evenly(len(rows), most)]


def thinned_gaps(track: Trajectory, most: int) -> Ints:
    """The steps that span a gap, once the track is thinned to at most `most` fixes."""
    return np.unique(np.searchsorted(evenly(len(track), most), track.gaps, side="right") - 1)


def feature_titles(track: Trajectory, metric: Metric) -> tuple[str, ...]:
    """The name of each column of the observations that an HMM metric models."""
    axes = ("east", "north") if track.is_geographic else ("x", "y")
    if metric.feature == "position":
        return tuple(f"{axis} ({track.length_unit})" for axis in axes)
    if metric.as_printed:
        return (
            f"step ({track.length_unit})" if metric.feature == "speed" else "slope's angle (rad)",
        )
    if metric.feature == "speed":
        return (f"speed ({track.attribute_unit('speed')})",)
    return tuple(f"heading's {axis} part" for axis in axes)


def distance_symbol(metric: Metric, track: Trajectory) -> str:
    """The unit in which the metric measures tracks like `track`. It is empty for a pure number."""
    if metric.is_hmm:
        return "nats per fix" if metric.is_mean else "nats"
    length = track.length_unit
    symbols = dict.fromkeys(["variance", "area", "size"], f"{length}²")
    symbols |= {"speed": track.attribute_unit("speed"), "orientation": "", "aspect_ratio": ""}
    return symbols.get(metric.feature, length)


def distance_unit(metric: Metric, track: Trajectory, distances: Floats) -> Unit:
    """The unit in which to show these distances of tracks like `track`."""
    typical = float(np.median(distances)) if len(distances) else 0.0
    return display_unit(distance_symbol(metric, track), typical)


def cluster_colours(count: int) -> list[str]:
    """A colour of its own for each cluster. Neighbours differ in both hue and lightness."""
    if count <= len(CATEGORIES):
        return list(CATEGORIES[:count])
    golden_turn, lightnesses = (3 - 5**0.5) / 2, (0.54, 0.41, 0.7)
    colours = (
        colorsys.hls_to_rgb(k * golden_turn % 1, lightnesses[k % 3], 0.7) for k in range(count)
    )
    return [f"#{bytes(round(255 * part) for part in rgb).hex()}" for rgb in colours]


def shades_of(matrix: Floats) -> tuple[Ints, Floats]:
    """Each cell's shade by its rank, since distances span many decades, and each shade's value."""
    ordered = np.sort(matrix, axis=None)
    levels = ordered[np.linspace(len(matrix) - 1, matrix.size - 1, SHADES).astype(np.int64)]
    return np.searchsorted(levels, matrix), levels

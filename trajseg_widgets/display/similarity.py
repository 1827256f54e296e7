"""Many tracks in one plane, their ranking and their distance matrix, ready to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Ints
from ..similarity import Metric
from ..trajectory import LocalFrame, Trajectory
from ..trajectory.units import Unit, display_unit
from .palette import BLUE, GREEN, VERMILION

ROLE_COLOURS = {"query": VERMILION, "most similar": BLUE, "least similar": GREEN}
"""As in Figure 7 of Porikli (2004)."""

METRIC_TITLES = {
    "hmm_position": "m8: HMM of position",
    "hmm_orientation": "m9: HMM of orientation",
    "hmm_speed": "m10: HMM of speed",
    "hmm_mixed": "Mix of m8, m9 and m10",
    "mean": "m1: mean distance",
    "variance": "m2: variance of distance",
    "median": "m3: median distance",
    "min": "m4: least distance",
    "max": "m5: greatest distance",
    "area": "m6: area between",
    "aligned": "m7: aligned mean distance",
    "location_histogram": "Histogram of location",
    "speed_histogram": "Histogram of speed",
    "orientation_histogram": "Histogram of orientation",
    "size_histogram": "Histogram of size",
    "aspect_ratio_histogram": "Histogram of aspect ratio",
}

POINTS_IN_ALL = 80_000
POINTS_A_TRACK = (16, 4_000)
SHADES = 256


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
        return cls(
            frame, unit, Axes(unit.label(titles[0]), unit.label(titles[1]), True, first.y_down)
        )

    def points(self, track: Trajectory, fixes: Ints | None = None) -> Floats:
        """The track's fixes, or only some in rising order, a row each."""
        if fixes is not None and len(fixes) < len(track):
            track = track.take(fixes)
        return np.column_stack(self.frame.project(track)) / self.unit.size

    def paths(self, tracks: Sequence[Trajectory]) -> list[Floats]:
        """Each track's points, thinned so that all of them together are quick to draw."""
        most = int(np.clip(POINTS_IN_ALL // len(tracks), *POINTS_A_TRACK))
        return [self.points(track, evenly(len(track), most)) for track in tracks]


def evenly(count: int, most: int) -> Ints:
    """At most `most` evenly spread indices below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def thinned(rows: Floats, most: int) -> Floats:
    return rows[evenly(len(rows), most)]


def distance_unit(metric: Metric, track: Trajectory, distances: Floats) -> Unit:
    """The unit in which to show these distances of tracks like `track`."""
    if metric.is_hmm:
        return Unit("nats per fix" if metric.per_observation else "nats")
    length = track.length_unit
    symbols = dict.fromkeys(["variance", "area", "size"], f"{length}²")
    symbols |= {"speed": track.attribute_unit("speed"), "orientation": "", "aspect_ratio": ""}
    typical = float(np.median(distances)) if len(distances) else 0.0
    return display_unit(symbols.get(metric.feature, length), typical)


def shades_of(matrix: Floats) -> tuple[Ints, Floats]:
    """Each cell's shade by its rank, since distances span many decades, and each shade's value."""
    ordered = np.sort(matrix, axis=None)
    levels = ordered[np.linspace(len(matrix) - 1, matrix.size - 1, SHADES).astype(np.int64)]
    return np.searchsorted(levels, matrix), levels

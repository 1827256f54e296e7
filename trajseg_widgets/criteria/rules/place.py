"""Criteria on the distance from a fixed place, such as a nest or a colony. Both cost O(n)."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...trajectory import Trajectory
from ...trajectory.place import Place, format_place
from ..cache import MatrixCache
from ..matrix import StartStopMatrix
from .criterion import SLACK, Criterion, Monotonicity
from .parameters import Kind, parameter
from .rounding import position_slack


@dataclass(frozen=True, repr=False)
class PlaceCriterion(Criterion):
    """A rule on which fixes lie in the circle of `radius` around `place`."""

    place: Place = parameter(Kind.PLACE)
    radius: float = parameter(Kind.LENGTH)

    @property
    def monotonicity(self) -> Monotonicity:
        """Decreasing: each part of a valid segment is valid too."""
        return Monotonicity.DECREASING

    def _is_inside(self, track: Trajectory, cache: MatrixCache) -> Bools:
        distances = cache.get(track, self.place, lambda: track.distances_from(self.place))
        return distances <= self.radius * (1 + SLACK) + position_slack(track)

    def _circle_in_words(self, track: Trajectory | None) -> str:
        is_geographic = track is not None and track.is_geographic
        return f"{self.quantity('radius', track)} of {format_place(self.place, is_geographic)}"


class Near(PlaceCriterion):
    """Every fix of the segment, both ends included, is within a distance of a place.

    Args:
        place: `(lon, lat)` in degrees, or `(x, y)` for a planar track.
        radius: The distance on the ground, in metres or the planar track's unit.

    Example:
        >>> from trajseg_widgets.criteria import Away, Near, StateGraph
        >>> track = ts.Trajectory.from_xy([0, 1, 50, 90, 2, 0], [0] * 6, range(6))
        >>> rules = StateGraph({"nest": Near((0, 0), 10), "trip": Away((0, 0), 10)})
        >>> ts.segment(track, rules).states
        ['nest', 'trip', 'nest']
    """

    title = "Stays near a place"

    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        # A segment may start anywhere after the latest fix outside the circle.
        first_starts = _latest(~self._is_inside(track, cache)) + 1
        return StartStopMatrix.from_ranges(first_starts, np.arange(len(track)))

    def describe(self, track: Trajectory | None = None) -> str:
        return f"stays within {self._circle_in_words(track)}"


@dataclass(frozen=True, repr=False)
class Away(PlaceCriterion):
    """Every fix between the segment's two ends is beyond a distance of a place.

    Neighbouring segments share a fix, so the steps that leave the circle and come back to it count
    as away. A trip thus runs from the last fix at the place to the first one back, and `Near` and
    `Away` together cover any track. A step between two fixes in the circle is never away.

    Args:
        place: `(lon, lat)` in degrees, or `(x, y)` for a planar track.
        radius: The distance on the ground, in metres or the planar track's unit.
        ends: "both" requires the two end fixes to be beyond it too. The default is "neither".

    Example:
        >>> from trajseg_widgets.criteria import Away, Near, StateGraph
        >>> track = ts.Trajectory.from_xy([0, 1, 50, 90, 2, 0], [0] * 6, range(6))
        >>> rules = StateGraph({"nest": Near((0, 0), 10), "trip": Away((0, 0), 10)})
        >>> ts.segment(track, rules).breakpoints.tolist()
        [0, 1, 4, 5]
    """

    title = "Stays away from a place"

    ends: str = parameter(
        Kind.CHOICE, "neither", choices=("neither", "both"), help="Which end fixes must be away too"
    )

    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        is_inside, stops = self._is_inside(track, cache), np.arange(len(track))
        latest_inside = _latest(is_inside)
        if self.ends == "both":
            return StartStopMatrix.from_ranges(latest_inside + 1, stops)
        # A segment may start at the latest fix in the circle before its end, or after that.
        first_starts = np.append(0, np.maximum(latest_inside[:-1], 0))
        stays_inside = np.append(False, is_inside[:-1] & is_inside[1:])
        return StartStopMatrix.from_ranges(np.where(stays_inside, stops, first_starts), stops)

    def describe(self, track: Trajectory | None = None) -> str:
        ends = ", both ends included" if self.ends == "both" else ""
        return f"stays outside {self._circle_in_words(track)}{ends}"


def _latest(holds: Bools) -> Ints:
    """For each fix, the latest one up to it for which `holds` is true, or -1."""
    return np.maximum.accumulate(np.where(holds, np.arange(len(holds)), -1))


def central_place(track: Trajectory | None) -> Place:
    """A first guess at a nest or colony: the fix that is nearest to the median position."""
    if track is None:
        return 0.0, 0.0
    x, y = track.unwrapped_x, track.y
    fix = np.argmin(np.hypot(x - np.median(x), y - np.median(y)))
    return round(float(track.x[fix]), 5), round(float(y[fix]), 5)

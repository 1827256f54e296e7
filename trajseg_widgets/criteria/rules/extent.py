"""Bounds on a segment's duration, length and number of fixes (Alewijnse §2.4.1). All cost O(n)."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...arrays import Floats
from ...trajectory import Duration, Trajectory
from ..cache import MatrixCache
from ..matrix import StartStopMatrix
from ..windows.growth import growth_sweep
from ..windows.sweep import Sweep
from .criterion import SLACK, Criterion, Monotonicity, SegmentTest
from .parameters import Kind, parameter
from .rounding import ULPS, position_slack, short_of_zero


class Extent(Criterion):
    """A bound on how much a running total grows from a segment's first fix to its last."""

    is_minimum: ClassVar[bool]

    @abstractmethod
    def total_and_bound(self, track: Trajectory) -> tuple[Floats, float]:
        """The total at each fix, and the bound on its growth."""

    def slack(self, track: Trajectory) -> float:
        """How far rounding may have moved a difference of two totals."""
        return 0.0

    @property
    def monotonicity(self) -> Monotonicity:
        return Monotonicity.INCREASING if self.is_minimum else Monotonicity.DECREASING

    @property
    def _at(self) -> str:
        return "at least" if self.is_minimum else "at most"

    def _total_and_limit(self, track: Trajectory) -> tuple[Floats, float]:
        # A minimum is the negation of a maximum just below it (Lemma 11).
        total, bound = self.total_and_bound(track)
        slack = bound * SLACK + short_of_zero(bound, self.slack(track))
        if self.is_minimum:
            return total, math.nextafter(bound - slack, -math.inf)
        return total, bound + slack

    def sweep(self, track: Trajectory, cache: MatrixCache) -> Sweep:
        total, limit = self._total_and_limit(track)
        return growth_sweep(total, total, limit)

    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        longest = self.sweep(track, cache).longest_valid()
        if self.is_minimum:
            longest -= 1
            return StartStopMatrix.from_ranges(np.zeros(len(track), np.int64), longest)
        return StartStopMatrix.from_ranges(longest, np.arange(len(track)))

    def segment_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest:
        total, limit = self._total_and_limit(track)
        return lambda start, stop: bool(total[stop] - total[start] > limit) == self.is_minimum


@dataclass(frozen=True, repr=False)
class _Duration(Extent):
    duration: Duration = parameter(Kind.DURATION)

    def total_and_bound(self, track: Trajectory) -> tuple[Floats, float]:
        return track.time, track.to_time_units(self.duration)

    def slack(self, track: Trajectory) -> float:
        return track.time_slack

    def describe(self, track: Trajectory | None = None) -> str:
        return f"lasts {self._at} {self.quantity('duration', track)}"


@dataclass(frozen=True, repr=False)
class _Length(Extent):
    length: float = parameter(Kind.LENGTH)

    def total_and_bound(self, track: Trajectory) -> tuple[Floats, float]:
        return track.distance_along, self.length

    def slack(self, track: Trajectory) -> float:
        return position_slack(track) + ULPS * math.ulp(track.length)

    def describe(self, track: Trajectory | None = None) -> str:
        return f"travels {self._at} {self.quantity('length', track)}"


@dataclass(frozen=True, repr=False)
class _Points(Extent):
    count: int = parameter(Kind.COUNT, maximum=2**31)

    def total_and_bound(self, track: Trajectory) -> tuple[Floats, float]:
        return np.arange(len(track), dtype=np.float64), self.count - 1

    def describe(self, track: Trajectory | None = None) -> str:
        return f"has {self._at} {self.count:,} fixes"


class MinDuration(_Duration):
    """The segment lasts at least a given time.

    Args:
        duration: A text such as "48h", or a number of seconds or of the track's own unit.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> valid = ts.criteria.MinDuration(3).matrix(track)
        >>> valid[0, 2], valid[0, 4]
        (False, True)
    """

    title = "Lasts at least"
    slider_label = "min. duration"
    is_minimum = True


class MaxDuration(_Duration):
    """The segment lasts at most a given time.

    Args:
        duration: A text such as "48h", or a number of seconds or of the track's own unit.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> valid = ts.criteria.MaxDuration(3).matrix(track)
        >>> valid[0, 2], valid[0, 4]
        (True, False)
    """

    title = "Lasts at most"
    slider_label = "max. duration"
    is_minimum = False


class MinLength(_Length):
    """The segment's steps add up to at least a given length.

    Args:
        length: In metres, or a planar track's own unit.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> valid = ts.criteria.MinLength(10).matrix(track)
        >>> valid[0, 2], valid[0, 4]
        (False, True)
    """

    title = "Travels at least"
    slider_label = "min. length"
    is_minimum = True


class MaxLength(_Length):
    """The segment's steps add up to at most a given length.

    Args:
        length: In metres, or a planar track's own unit.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> valid = ts.criteria.MaxLength(10).matrix(track)
        >>> valid[0, 2], valid[0, 4]
        (True, False)
    """

    title = "Travels at most"
    slider_label = "max. length"
    is_minimum = False


class MinPoints(_Points):
    """The segment has at least a given number of fixes.

    Args:
        count: The number of fixes, both ends included.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> valid = ts.criteria.MinPoints(4).matrix(track)
        >>> valid[0, 2], valid[0, 4]
        (False, True)
    """

    title = "Fixes at least"
    slider_label = "min. fixes"
    is_minimum = True


class MaxPoints(_Points):
    """The segment has at most a given number of fixes.

    Args:
        count: The number of fixes, both ends included.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> valid = ts.criteria.MaxPoints(4).matrix(track)
        >>> valid[0, 2], valid[0, 4]
        (True, False)
    """

    title = "Fixes at most"
    slider_label = "max. fixes"
    is_minimum = False

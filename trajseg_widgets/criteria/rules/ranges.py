"""Ranges of an attribute on a line and on a circle (Alewijnse §2.4.1, §2.4.3)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...trajectory import Trajectory
from ...trajectory.attributes import DERIVED_ATTRIBUTES
from ..cache import MatrixCache
from ..windows.coverage import coverage_sweep, longest_covered, uncovered
from ..windows.extremes import range_sweep
from ..windows.sweep import Sweep
from .attribute import TolerantCriterion
from .criterion import SLACK, SegmentTest
from .doubling import DoublingTable
from .parameters import Kind, parameter
from .rounding import Rounding
from .screening import screen_lengths


@dataclass(frozen=True, repr=False)
class Range(TolerantCriterion):
    """The values of an attribute lie in some interval of a given width (§2.4.1).

    A sweep costs O(n) without outliers, and O(n log n) with any number of them.

    Args:
        attribute: A recorded column, or a derived attribute such as "speed".
        width: The greatest difference between two values, in the attribute's unit.
        ends: Which end fixes are judged: "first", "last", "both" or "neither". The default is
            "first", so that a segment is judged on its own steps, and "neither" for turning angles.
        outliers: How many of a segment's values may break the rule. The default is 0.
        outlier_fraction: The share of them that may, such as 0.2. The default is 0. A segment
            gets the larger of the two allowances.
        tolerance: Lets that share be off by this share of itself, which is much faster on long
            tracks (Theorem 15). The default, 0, is exact.
        outliers_at: "anywhere", the default, or "inside" to keep them off the segment's ends.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> ts.segment(track, ts.criteria.Range("speed", 2)).breakpoints.tolist()
        [0, 2, 4]
    """

    title = "Value within a range"
    slider_label = "{attribute} range"

    width: float = parameter(Kind.VALUE)
    period: ClassVar[float] = math.inf

    def limit(self, rounding: Rounding) -> float:
        return self.width * (1 + SLACK) + rounding.across(self.width)

    def _extremes_decide(self, limit: float) -> bool:
        return limit < self.period / 2

    def _on_a_line(self, values: Floats) -> Floats:
        return values

    def sweep_over(self, values: Floats, limit: float, outliers: int) -> Sweep:
        if outliers == 0 and self._extremes_decide(limit):
            return range_sweep(self._on_a_line(values), limit)
        return coverage_sweep(values, limit, self.period, outliers)

    def longest_valid(self, values: Floats, limit: float, outliers: int) -> Ints:
        if outliers == 0 and self._extremes_decide(limit):
            return super().longest_valid(values, limit, outliers)
        return longest_covered(values, limit, self.period, outliers)

    def length_bounds(self, values: Floats, limit: float, fraction: float) -> Ints:
        return screen_lengths(values, limit, self.period, fraction)

    def outliers_among(self, values: Floats, limit: float, groups: Ints) -> Bools:
        return uncovered(values, groups, limit, self.period)

    def strict_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest | None:
        judged = self.judged(track, cache)
        values, limit = judged.values, self.limit(judged.rounding)
        if not self._extremes_decide(limit):
            return None
        table = cache.get(
            track,
            ("extremes", self.replace_at((), width=0)),
            lambda: DoublingTable(self._on_a_line(self.comparable(values))),
        )

        def test(begin: int, end: int) -> bool:
            lowest, highest = table.extremes(begin, end)
            return highest <= lowest + limit

        return test

    def describe(self, track: Trajectory | None = None) -> str:
        width = self.quantity("width", track)
        return f"keeps {self.subject} within a range of {width}{self.exceptions}"


@dataclass(frozen=True, repr=False)
class AngularRange(Range):
    """The angles in an attribute lie in some arc of a given width (§2.4.3).

    A sweep costs O(n) for an arc below π without outliers, and O(n log n) otherwise.

    Args:
        attribute: "heading", "turning_angle", or a recorded column of angles.
        width: The arc, in radians, up to 2π.
        recorded_in: The unit of a recorded column: "radians", the default, or "degrees".
        ends: Which end fixes are judged: "first", "last", "both" or "neither". The default is
            "first", so that a segment is judged on its own steps, and "neither" for turning angles.
        outliers: How many of a segment's values may break the rule. The default is 0.
        outlier_fraction: The share of them that may, such as 0.2. The default is 0. A segment
            gets the larger of the two allowances.
        tolerance: Lets that share be off by this share of itself, which is much faster on long
            tracks (Theorem 15). The default, 0, is exact.
        outliers_at: "anywhere", the default, or "inside" to keep them off the segment's ends.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 2, 2], [0, 0, 0, 1, 2], range(5))
        >>> ts.segment(track, ts.criteria.AngularRange("heading", 0.5)).breakpoints.tolist()
        [0, 2, 4]
    """

    title = "Angle within an arc"

    width: float = parameter(Kind.ANGLE, maximum=math.tau * (1 + SLACK))
    recorded_in: str = parameter(
        Kind.CHOICE, "radians", choices=("radians", "degrees"), help="The unit of a recorded angle"
    )
    period: ClassVar[float] = math.tau

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.recorded_in == "degrees" and self.attribute in DERIVED_ATTRIBUTES:
            raise ValueError(
                f"{self.attribute} is derived from the positions, and is never in degrees. Leave "
                "out recorded_in, or name a column of your own, such as 'recorded_heading'."
            )

    def limit(self, rounding: Rounding) -> float:
        unit = math.radians(1) if self.recorded_in == "degrees" else 1.0
        return self.width + SLACK + unit * rounding.across(self.width / unit)

    def comparable(self, values: Floats) -> Floats:
        if self.recorded_in == "degrees":
            values = np.radians(values)
        lowest, highest = values.min(initial=0), values.max(initial=0)
        if self.recorded_in == "radians" and max(-lowest, highest) > 2 * math.tau:
            raise ValueError(
                f"The attribute {self.attribute!r} runs up to {max(-lowest, highest):g}, so it "
                "isn't in radians. If it is in degrees, give AngularRange recorded_in='degrees'."
            )
        return values if lowest >= 0 and highest < math.tau else values % math.tau

    def _on_a_line(self, values: Floats) -> Floats:
        # Within an arc below π each turn goes the short way, so unwrapping keeps the arc whole.
        turns = np.zeros(len(values))
        np.subtract(values[:-1], values[1:], out=turns[1:])
        turns /= math.tau
        np.cumsum(np.rint(turns, out=turns), out=turns)
        turns *= math.tau
        return np.add(values, turns, out=turns)

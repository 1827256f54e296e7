"""Lower and upper bounds on an attribute (Alewijnse §2.4.2). A sweep costs O(n)."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...trajectory import Trajectory
from ...trajectory.attributes import DERIVED_ATTRIBUTES
from ..cache import MatrixCache
from ..windows.growth import growth_sweep
from ..windows.sweep import Sweep
from .attribute import TolerantCriterion
from .criterion import SLACK, SegmentTest
from .doubling import DoublingTable
from .parameters import Kind, parameter
from .rounding import Rounding


@dataclass(frozen=True, repr=False)
class Bound(TolerantCriterion):
    """A rule that each value meets or breaks by itself."""

    bound: float = parameter(Kind.VALUE, minimum=-math.inf)

    def __post_init__(self) -> None:
        super().__post_init__()
        derived = DERIVED_ATTRIBUTES.get(self.attribute)
        if derived and derived.unit == "rad" and abs(self.bound) > math.tau * (1 + SLACK):
            raise ValueError(
                f"{self.attribute} is in radians, so a bound must lie within ±2π, but is "
                f"{self.bound:g}. For degrees, give math.radians({self.bound:g})."
            )

    def _slack(self, rounding: Rounding) -> float:
        return SLACK * abs(self.bound) + rounding.at(self.bound)

    @abstractmethod
    def breaks(self, values: Any, limit: float) -> Any:
        """Whether a value, or each in an array, is on the wrong side of the bound."""

    def sweep_over(self, values: Floats, limit: float, outliers: int) -> Sweep:
        broken_so_far = np.append(0.0, np.cumsum(self.breaks(values, limit)))
        return growth_sweep(broken_so_far[:-1], broken_so_far[1:], outliers)

    def outliers_among(self, values: Floats, limit: float, groups: Ints) -> Bools:
        return self.breaks(values, limit)

    def strict_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest:
        judged = self.judged(track, cache)
        values, breaks = judged.values, partial(self.breaks, limit=self.limit(judged.rounding))
        table = cache.get(track, ("extremes", self.attribute), lambda: DoublingTable(values))
        return lambda begin, end: not any(map(breaks, table.extremes(begin, end)))


class AtLeast(Bound):
    """Every value of an attribute is at least a bound, except for any outliers allowed.

    Args:
        attribute: A recorded column, or a derived attribute such as "speed".
        bound: In the attribute's unit, such as metres a second.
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
        >>> valid = ts.criteria.AtLeast("speed", 5, outliers=1).matrix(track)
        >>> valid[1, 4], valid[0, 4]
        (True, False)
    """

    title = "Value at least"
    slider_label = "min. {attribute}"

    def limit(self, rounding: Rounding) -> float:
        return self.bound - self._slack(rounding)

    def breaks(self, values: Any, limit: float) -> Any:
        return values < limit

    def describe(self, track: Trajectory | None = None) -> str:
        return f"keeps {self.subject} at least {self.quantity('bound', track)}{self.exceptions}"


class AtMost(Bound):
    """Every value of an attribute is at most a bound, except for any outliers allowed.

    Args:
        attribute: A recorded column, or a derived attribute such as "speed".
        bound: In the attribute's unit, such as metres a second.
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
        >>> valid = ts.criteria.AtMost("speed", 5).matrix(track)
        >>> valid[0, 2], valid[0, 4]
        (True, False)
    """

    title = "Value at most"
    slider_label = "max. {attribute}"

    def limit(self, rounding: Rounding) -> float:
        return self.bound + self._slack(rounding)

    def breaks(self, values: Any, limit: float) -> Any:
        return values > limit

    def describe(self, track: Trajectory | None = None) -> str:
        return f"keeps {self.subject} at most {self.quantity('bound', track)}{self.exceptions}"

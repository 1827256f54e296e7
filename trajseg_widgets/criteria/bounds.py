"""Lower and upper bounds on an attribute (Alewijnse §2.4.2). A sweep costs O(n)."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..trajectory import Trajectory
from .attribute import TolerantCriterion
from .cache import MatrixCache
from .criterion import SLACK, SegmentTest
from .doubling import DoublingTable
from .fraction import Sweep
from .parameters import Kind, parameter
from .windows.growth import longest_within_growth


@dataclass(frozen=True, repr=False)
class Bound(TolerantCriterion):
    """A rule that each value meets or breaks by itself."""

    bound: float = parameter(Kind.VALUE, minimum=-math.inf)

    @abstractmethod
    def breaks(self, values: Any) -> Any:
        """Whether a value, or each in an array, is on the wrong side of the bound."""

    def prepare_sweep(self, values: Floats) -> Sweep:
        broken = self.breaks(values).astype(np.float64)

        def sweep(chosen: Ints, outliers: int) -> Ints:
            so_far = np.append(0.0, np.cumsum(broken[chosen]))
            return longest_within_growth(so_far[:-1], so_far[1:], outliers)

        return sweep

    def outside(self, values: Floats, groups: Ints) -> Bools:
        return self.breaks(values)

    def strict_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest:
        values = self.judged(track, cache).values
        table = cache.get(track, ("extremes", self.attribute), lambda: DoublingTable(values))
        return lambda begin, end: not any(map(self.breaks, table.extremes(begin, end)))


class AtLeast(Bound):
    """Every value of `attribute` is at least `bound`, but for any outliers allowed."""

    def breaks(self, values: Any) -> Any:
        return values < self.bound - SLACK * abs(self.bound)

    def describe(self, track: Trajectory | None = None) -> str:
        return f"keeps {self.subject} at least {self.quantity('bound', track)}{self.exceptions}"


class AtMost(Bound):
    """Every value of `attribute` is at most `bound`, but for any outliers allowed."""

    def breaks(self, values: Any) -> Any:
        return values > self.bound + SLACK * abs(self.bound)

    def describe(self, track: Trajectory | None = None) -> str:
        return f"keeps {self.subject} at most {self.quantity('bound', track)}{self.exceptions}"

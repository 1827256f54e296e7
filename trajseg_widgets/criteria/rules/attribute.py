"""What the criteria on an attribute share: judged ends, and outliers (Alewijnse §2.4)."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...trajectory import Trajectory
from ...trajectory.units import counted
from ..cache import MatrixCache
from ..matrix import StartStopMatrix
from ..windows.sweep import Sweep
from .criterion import Criterion, Monotonicity, SegmentTest
from .fraction import Clauses, check_passes, fraction_matrix, outlier_clauses
from .inside import ANYWHERE, INSIDE, outliers_at_parameter, windows_with_outliers_inside
from .judged import ENDS, JudgedValues
from .parameters import Kind, parameter
from .rounding import Rounding


@dataclass(frozen=True, repr=False)
class AttributeCriterion(Criterion):
    """A rule on the values of `attribute` in a segment. Missing values don't count.

    `ends` names the end fixes that are judged: "first", "last", "both" or "neither".
    """

    attribute: str = parameter(Kind.ATTRIBUTE)
    _: KW_ONLY  # `parameter` sees to that too, but type checkers can't tell.
    ends: str | None = parameter(
        Kind.CHOICE,
        None,
        choices=(None, *ENDS),
        help="Which of a segment's two end fixes are judged",
    )

    def judged(self, track: Trajectory, cache: MatrixCache) -> JudgedValues:
        """The values to judge, and which of them each segment has."""
        key = ("judged values", self.attribute, self.ends)
        return cache.get(track, key, lambda: JudgedValues.of(track, self.attribute, self.ends))

    @property
    def subject(self) -> str:
        """The attribute in words, with any choice of ends."""
        name = self.attribute.replace("_", " ")
        if self.ends is None:
            return name
        return f"{name} (judging {self.ends} end{'s' if self.ends == 'both' else ''})"


@dataclass(frozen=True, repr=False)
class TolerantCriterion(AttributeCriterion):
    """A decreasing rule that `outliers` of the values may break, or `outlier_fraction` of them.

    A segment gets the larger of the two allowances. With `tolerance=ε` the fraction allowed lies
    within 1 ± ε times that asked for, which takes O(log n) sweeps and not O(n) (Theorem 15).
    """

    _: KW_ONLY
    outliers: int = parameter(
        Kind.COUNT, 0, maximum=2**31, help="How many of a segment's values may break the rule"
    )
    outlier_fraction: float = parameter(
        Kind.FRACTION,
        0.0,
        maximum=1,
        help="The share of a segment's values that may break the rule",
    )
    tolerance: float = parameter(
        Kind.FRACTION,
        0.0,
        maximum=1,
        help="How far that share may be off, in return for speed; 0 is exact",
    )
    outliers_at: str = outliers_at_parameter()

    @abstractmethod
    def limit(self, rounding: Rounding) -> float:
        """The rule's bound or width, loosened so that an exact tie passes."""

    def comparable(self, values: Floats) -> Floats:
        """The values in the form that the methods below take."""
        return values

    @abstractmethod
    def sweep_over(self, values: Floats, limit: float, outliers: int) -> Sweep:
        """ComputeLongestValid over `values`, with a constant number of outliers."""

    def longest_valid(self, values: Floats, limit: float, outliers: int) -> Ints:
        """The result of `sweep_over`."""
        return self.sweep_over(values, limit, outliers).longest_valid()

    def length_bounds(self, values: Floats, limit: float, fraction: float) -> Ints:
        """For each value, a length that no window up to it exceeds with `fraction` of outliers."""
        return np.arange(1, len(values) + 1)

    @abstractmethod
    def outliers_among(self, values: Floats, limit: float, groups: Ints) -> Bools:
        """The fewest values to set aside so that each group's other values meet the rule."""

    @abstractmethod
    def strict_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest | None:
        """A test of `values[begin:end]` with no outliers, if tables can answer it (§2.7)."""

    @property
    def allows_outliers(self) -> bool:
        """Whether any value may break the rule."""
        return self.outliers > 0 or self.outlier_fraction > 0

    @property
    def _has_outliers_inside(self) -> bool:
        return self.allows_outliers and self.outliers_at == INSIDE

    @property
    def monotonicity(self) -> Monotonicity:
        """Decreasing, unless outliers must lie inside, or their number grows with the segment."""
        is_decreasing = not (self.outlier_fraction or self._has_outliers_inside)
        return Monotonicity.DECREASING if is_decreasing else Monotonicity.NEITHER

    def sweep(self, track: Trajectory, cache: MatrixCache) -> Sweep | None:
        if self.monotonicity != Monotonicity.DECREASING:
            return None
        judged = self.judged(track, cache)
        values, limit = self.comparable(judged.values), self.limit(judged.rounding)
        return self.sweep_over(values, limit, self.outliers)

    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        judged = self.judged(track, cache)
        values, limit = self.comparable(judged.values), self.limit(judged.rounding)
        if self._has_outliers_inside:
            least_lengths = self._least_lengths(track, cache)
            longest_valid = partial(self.longest_valid, values, limit)
            windows = windows_with_outliers_inside(longest_valid, least_lengths)
            return judged.matrix_of_windows(*windows) | judged.matrix_without_values()
        if not self.outlier_fraction:
            return judged.matrix(self.longest_valid(values, limit, self.outliers))

        def sweep(chosen: Ints, outliers: int) -> Ints:
            return self.longest_valid(values[chosen], limit, outliers)

        clauses = self._clauses(len(values))
        bounds = self.length_bounds(values, limit, clauses.largest_fraction)
        # No segment spans a gap, so windows that do get no further allowance.
        bounds = np.minimum(bounds, judged.length_in_stretch(track))
        return fraction_matrix(judged, sweep, clauses, bounds, repr(self))

    def _clauses(self, size: int) -> Clauses:
        return outlier_clauses(size, self.outliers, self.outlier_fraction, self.tolerance)

    def _least_lengths(self, track: Trajectory, cache: MatrixCache) -> Ints:
        """For 1, 2, ... outliers, the fewest values with which a segment may have so many.

        It ends at the most outliers that any segment has when they may lie anywhere.
        """
        anywhere = replace(self, outliers_at=ANYWHERE).matrix(track, cache)
        size = len(self.judged(track, cache).values)
        longest = min(
            size, int((anywhere.block_stops() - anywhere.blocks.first).max(initial=0)) + 1
        )
        if not self.outlier_fraction:
            least_lengths = np.zeros(min(self.outliers, longest), np.int64)
        else:
            clauses = self._clauses(size)
            most = min(clauses.outliers[clauses.for_length(longest)], longest)
            least_lengths = clauses.shortest[np.searchsorted(clauses.outliers, np.arange(most) + 1)]
        check_passes(len(least_lengths), size, repr(self))
        return least_lengths

    def segment_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest:
        test = None if self.allows_outliers else self.strict_test(track, cache)
        if test is None:
            return super().segment_test(track, cache)
        judged = self.judged(track, cache)

        def test_segment(start: int, stop: int) -> bool:
            begin, end = int(judged.begins[start]), int(judged.ends[stop])
            return begin == end or test(begin, end)

        return test_segment

    def find_outliers(
        self, track: Trajectory, starts: Ints, stops: Ints, cache: MatrixCache
    ) -> tuple[Ints, Ints]:
        if not self.allows_outliers:
            return super().find_outliers(track, starts, stops, cache)
        judged = self.judged(track, cache)
        positions, owners = judged.within(starts, stops)
        values = self.comparable(judged.values[positions])
        is_outlier = self.outliers_among(values, self.limit(judged.rounding), owners)
        return judged.fixes[positions[is_outlier]], owners[is_outlier]

    @property
    def exceptions(self) -> str:
        """The allowance in words, to end a description."""
        allowances = []
        if self.outliers:
            allowances.append(counted(self.outliers, "outlier"))
        if self.outlier_fraction:
            about = "about " if self.tolerance else ""
            allowances.append(f"{about}{100 * self.outlier_fraction:.3g}% outliers")
        where = " away from its ends" if self._has_outliers_inside else ""
        return f" except for {' or '.join(allowances)}{where}" if allowances else ""

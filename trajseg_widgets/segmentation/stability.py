"""The stability diagram: the number of segments as a step function of a parameter (§2.7)."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..checks import check_number
from ..trajectory.durations import Duration, is_clock_duration, parse_duration
from ..trajectory.units import counted

NO_SEGMENTATION = -1

# Distances along the axis are logarithms of ratios. A linear axis counts as this long.
LINEAR_AXIS_LENGTH = 4.0
NEAR = math.log(3)
# By chance alone, the plateau with k segments is about 1 / k broad. A convincing one is several
# times that, and never a sliver.
TIMES_CHANCE, LEAST_BREADTH = 4.0, math.log(1.15)


@dataclass(frozen=True)
class Plateau:
    """A flat stretch of a stability curve. Its values are in the parameter's unit.

    Attributes:
        low, high: The ends of the stretch.
        segments: The number of segments all along it.
        value: The value in its middle. `float(plateau)` gives it too.

    Example:
        >>> edges, counts = np.array([0.0, 1, 5, 6]), np.array([9, 4, 1])
        >>> ts.StabilityCurve(edges=edges, counts=counts).most_stable
        Plateau(low=1.0, high=5.0, segments=4, value=3.0)
    """

    low: float
    high: float
    segments: int
    value: float

    def __float__(self) -> float:
        return self.value


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StabilityCurve:
    """The number of segments at each value of a parameter.

    `parameter_stability` and `penalty_stability` make one. Values are in the parameter's unit,
    such as metres or seconds. A broad plateau is a result that hardly depends on the value.

    Attributes:
        edges: The values at which the steps meet, with both ends of the range.
        counts: The number of segments from `edges[k]` up to `edges[k + 1]`. It is
            `NO_SEGMENTATION`, or -1, where there is no segmentation.
        parameter: The parameter's name, for the axis.
        unsplit_count: The count when the track is split only at its gaps. Every loose enough
            value gives that, so its plateau says nothing of the track and ranks last.
        log_scale: Whether plateaus are measured by the ratio of their ends, and not by the
            difference.
        spans_extremes: Whether the range runs from a far too strict value to a far too loose one.
            The plateaus at both its ends then rank last as well.

    Example:
        >>> track = ts.datasets.teaching_track().track
        >>> curve = ts.parameter_stability(track, lambda w: ts.criteria.Range("speed", w), (0, 5))
        >>> curve.segments_at(1.5), curve.most_stable.segments
        (4, 3)
    """

    edges: Floats
    counts: Ints
    parameter: str = "parameter"
    unsplit_count: int = 1
    log_scale: bool = False
    spans_extremes: bool = False

    def segments_at(self, value: Duration) -> int | None:
        """Read the curve at one value.

        Args:
            value: A value in the curve's range. A duration may be a text such as "48h".

        Returns:
            The number of segments, or None where no segmentation exists.
        """
        count = int(self._counts_at(np.array([_as_number(value)]))[0])
        return None if count == NO_SEGMENTATION else count

    def plateau_at(self, value: Duration) -> Plateau | None:
        """Find the plateau on which a value lies.

        Args:
            value: A value in the curve's range. A duration may be a text such as "48h".

        Returns:
            The plateau, or None where no segmentation exists.
        """
        if (count := self.segments_at(value)) is None:
            return None
        edges, _ = self.runs()
        run = np.searchsorted(edges[1:-1], _as_number(value), side="right")
        low, high = edges[run : run + 2].tolist()
        return Plateau(low, high, count, self._middle(low, high))

    def same_count_around(self, value: Duration) -> tuple[float, float]:
        """Find how far a value can move before the number of segments changes.

        Args:
            value: A value in the curve's range that has a segmentation.

        Returns:
            The lowest and the highest value known to give its count.
        """
        if (plateau := self.plateau_at(value)) is None:
            raise ValueError(f"There is no segmentation where {self.parameter} is {value}.")
        return plateau.low, plateau.high

    def _counts_at(self, values: Floats) -> Ints:
        low, high = self.edges[[0, -1]]
        if len(uncovered := values[~((low <= values) & (values <= high))]):
            raise ValueError(f"The curve covers {low:g} to {high:g}, not {uncovered[0]:g}.")
        return self.counts[np.searchsorted(self.edges[1:-1], values, side="right")]

    def runs(self) -> tuple[Floats, Ints]:
        """Join neighbouring steps that have the same count.

        Returns:
            The `edges` and the `counts` that remain.
        """
        starts = np.flatnonzero(np.append(True, self.counts[1:] != self.counts[:-1]))
        return np.append(self.edges[starts], self.edges[-1]), self.counts[starts]

    @cached_property
    def plateaus(self) -> list[Plateau]:
        """The stretches with one number of segments, the most stable first."""
        edges, counts = self.runs()
        found = [
            Plateau(low, high, count, self._middle(low, high))
            for low, high, count in zip(
                edges[:-1].tolist(), edges[1:].tolist(), counts.tolist(), strict=True
            )
            if count != NO_SEGMENTATION
        ]
        found.sort(key=self._breadth, reverse=True)
        found.sort(key=lambda p: (self._is_trivial(p), -self._breadth(p) * self._weight(p)))
        return found

    @property
    def most_stable(self) -> Plateau:
        """The first of `plateaus`: the broadest that says something of the track."""
        if not self.plateaus:
            raise ValueError(f"No {self.parameter} in this range gives a segmentation.")
        return self.plateaus[0]

    def most_stable_near(self, value: Duration) -> Plateau | None:
        """Find a steadier value near the one in use.

        Args:
            value: The value in use. A duration may be a text such as "48h".

        Returns:
            The best of `convincing_near(value)` that is no narrower than the plateau on which
            `value` lies, which may be that plateau itself. None if there is no such plateau.
        """
        return next(iter(self._worth_moving_to(_as_number(value))), None)

    def _worth_moving_to(self, value: float) -> list[Plateau]:
        present = self.plateau_at(value) if self.edges[0] <= value <= self.edges[-1] else None
        is_split = present is not None and present.segments > self.unsplit_count
        least = self._breadth(present) if present and is_split else 0.0
        return [each for each in self.convincing_near(value) if self._breadth(each) >= least]

    def convincing_near(self, value: Duration) -> list[Plateau]:
        """Find the plateaus near a value that are broader than chance would make them.

        Args:
            value: The value in use. A plateau is near if its middle is within a factor of three.

        Returns:
            The plateaus, the most stable first.
        """
        value = _as_number(value)
        if self.log_scale and value <= 0:
            return []
        return [
            plateau
            for plateau in self.plateaus
            if not self._is_trivial(plateau)
            and self._distance(value, plateau.value) <= NEAR
            and self._distance(plateau.low, plateau.high) * self._weight(plateau)
            >= max(TIMES_CHANCE / (plateau.segments - self.unsplit_count + 1), LEAST_BREADTH)
        ]

    def _distance(self, a: float, b: float) -> float:
        if self.log_scale:
            return abs(math.log(b / a))
        return abs(b - a) * LINEAR_AXIS_LENGTH / float(self.edges[-1] - self.edges[0])

    def _is_trivial(self, plateau: Plateau) -> bool:
        is_at_an_end = plateau.low == self.edges[0] or plateau.high == self.edges[-1]
        return plateau.segments <= self.unsplit_count or (self.spans_extremes and is_at_an_end)

    def _middle(self, low: float, high: float) -> float:
        if math.isinf(high):
            return 2 * low + 1
        return math.sqrt(low * high) if self.log_scale else (low + high) / 2

    def _breadth(self, plateau: Plateau) -> float:
        low, high = plateau.low, plateau.high
        return math.log(high / low) if self.log_scale else high - low

    def _weight(self, plateau: Plateau) -> float:
        """The share of its breadth by which a plateau ranks."""
        return 1.0

    def to_dataframe(self) -> pd.DataFrame:
        """List the plateaus from left to right.

        Returns:
            A table with each one's low, high, segments and rank. The most stable has rank 1.
        """
        rows = [(p.low, p.high, p.segments, rank) for rank, p in enumerate(self.plateaus, start=1)]
        return pd.DataFrame(sorted(rows), columns=["low", "high", "segments", "rank"])

    def __repr__(self) -> str:
        covered = f"{self.parameter} from {self.edges[0]:g} to {self.edges[-1]:g}"
        if not self.plateaus:
            return f"<{type(self).__name__}: no segmentation for any {covered}>"
        best, plateaus = self.most_stable, counted(len(self.plateaus), "plateau")
        return (
            f"<{type(self).__name__} for {covered}: {plateaus}, the most stable with "
            f"{counted(best.segments, 'segment')} from {best.low:.4g} to {best.high:.4g}>"
        )


def _as_number(value: Duration) -> float:
    return parse_duration(value) if is_clock_duration(value) else check_number("value", value)

"""A fraction of outliers, as a union of clauses with a constant number each (§2.4.5)."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Bools, Ints
from ...segmentation.errors import TooMuchWork
from ..matrix import StartStopMatrix
from .criterion import SLACK
from .judged import JudgedValues

Positions = NDArray[np.signedinteger[Any]]
# Takes the positions of the values to sweep and a number of outliers; gives the longest windows.
LongestValid = Callable[[Ints, int], Ints]

# The most values swept for one criterion, summed over its clauses: a fixed number, or so many
# passes over a track that is longer still.
MAX_SWEPT_VALUES = 100_000_000
MAX_PASSES = 200
# Keeping a window's verdict costs about as much as sweeping this many values.
VERDICT_COST = 4


class Clauses(NamedTuple):
    """Segments of `shortest[k]` to `longest[k]` values may have `outliers[k]` outliers."""

    outliers: Ints
    shortest: Ints
    longest: Ints

    def for_length(self, length: float) -> int:
        """The clause that judges a segment of so many values."""
        return int(np.searchsorted(self.longest, length))

    @property
    def largest_fraction(self) -> float:
        """The largest share of a segment that any clause but the first allows to be outliers."""
        return float((self.outliers[1:] / self.shortest[1:]).max(initial=0))


def outlier_clauses(size: int, outliers: int, fraction: float, tolerance: float) -> Clauses:
    """The clauses for up to `size` values: exact, or as few as `tolerance` allows (Theorem 15)."""
    allowed, shortest = [outliers], [0]
    while shortest[-1] <= size:
        # The next clause is due where even the lowest fraction permitted allows one more.
        one_more = allowed[-1] + 1
        exactly_due = min((one_more - SLACK) / fraction, 1e18)
        due = math.ceil(exactly_due / (1 - tolerance))
        allowed.append(max(one_more, math.floor(due * fraction * (1 + tolerance) + SLACK)))
        shortest.append(math.ceil(exactly_due) if allowed[-1] == one_more else due)
    longest = [*(begin - 1 for begin in shortest[1:-1]), size]
    return Clauses(np.array(allowed[:-1]), np.array(shortest[:-1]), np.array(longest))


class Undecided(NamedTuple):
    """The windows that end at value `last[k]` and hold `low[k]` to `high[k]` values."""

    last: Positions
    low: Positions
    high: Positions

    def narrowed(self, low: Positions | int, high: Positions | int) -> "Undecided":
        """Those of the windows that have `low` to `high` values."""
        low, high = np.maximum(self.low, low), np.minimum(self.high, high)
        kept = np.flatnonzero(low <= high)
        return Undecided(*(column[kept].astype(np.int32) for column in (self.last, low, high)))


def fraction_matrix(
    judged: JudgedValues, sweep: LongestValid, clauses: Clauses, length_bounds: Ints, name: str
) -> StartStopMatrix:
    """The union of the clauses, sweeping each only where it can still add a segment.

    More outliers allow longer windows. So one clause's sweep rules lengths out for all stricter
    clauses, and proves lengths valid for all looser ones. Sweeping a middle clause thus splits the
    undecided windows into shorter and longer ones, as in a binary search.
    """
    size = len(judged.values)
    positions = np.arange(size)
    longest = sweep(positions, int(clauses.outliers[0]))
    too_long = Undecided(positions, positions - longest + 2, length_bounds)
    pending = [too_long.narrowed(clauses.longest[0] + 1, size)]
    valid, work, limit = [], 0, max(MAX_SWEPT_VALUES, MAX_PASSES * size)
    while pending := [windows for windows in pending if len(windows.last)]:
        halves, forecast = [], 0
        for windows in pending:
            fewest, most = int(windows.low.min()), int(windows.high.max())
            middle = clauses.for_length(math.sqrt(fewest * most))
            outliers, shortest, longest_judged = (int(column[middle]) for column in clauses)
            is_swept = (windows.low <= longest_judged) & (windows.high >= shortest)
            reach, swept = _reach(sweep, windows, is_swept, outliers)
            valid.append(windows.narrowed(shortest, reach))
            at_most = np.where(is_swept, np.minimum(reach, shortest - 1), shortest - 1)
            at_least = np.maximum(reach, longest_judged) + 1
            halves += [windows.narrowed(0, at_most), windows.narrowed(at_least, size)]
            work += swept + VERDICT_COST * len(valid[-1].last)
            # Each clause that is left needs about a quarter of these values.
            forecast += swept * (clauses.for_length(most) - clauses.for_length(fewest)) // 4
        # Early forecasts are far too high, since whole ranges of clauses will yet be skipped.
        if work > limit / 10 and work + forecast > limit:
            raise TooMuchWork(
                f"{name} would sweep its {size:,} values too often, past the limit of {limit:,} "
                "values in all. Give it tolerance=0.1 or more, which varies the fraction by that "
                "share of itself and needs few sweeps."
            )
        pending = halves
    last, low, high = np.hstack([np.empty((3, 0), np.int32), *valid])
    return judged.matrix(longest) | judged.matrix_of_windows(last, low, high)


def check_passes(passes: int, size: int, name: str) -> None:
    """Refuse a rule whose outliers lie inside, if its sweeps of all the values are too many."""
    if passes > MAX_PASSES and passes * size > MAX_SWEPT_VALUES:
        raise TooMuchWork(
            f"{name} would sweep its {size:,} values {passes:,} times, once for each outlier that "
            "its longest segment may have. Allow fewer outliers, or let them lie anywhere."
        )


def _reach(
    sweep: LongestValid, windows: Undecided, is_swept: Bools, outliers: int
) -> tuple[Ints, int]:
    """The longest valid length up to `high` where `is_swept`, else 0, and the values swept."""
    last, high = windows.last[is_swept], windows.high[is_swept]
    # Each window adds to the sweep those of its values that the windows before it haven't.
    first = np.minimum.accumulate((last - high + 1)[::-1])[::-1]
    added = last - np.maximum(first - 1, np.append(-1, last[:-1]))
    places = np.cumsum(added) - 1
    chosen = np.repeat(last - places, added)
    chosen += np.arange(len(chosen))
    reach = np.zeros(len(is_swept), np.int64)
    reach[is_swept] = np.minimum(places - sweep(chosen, outliers)[places] + 1, high)
    return reach, len(chosen)

"""A fraction of outliers, as a union of clauses with a constant number each (§2.4.5)."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from .criterion import SLACK
from .judged import JudgedValues
from .matrix import StartStopMatrix

# Takes the positions of the values to sweep and a number of outliers; gives the longest windows.
Sweep = Callable[[Ints, int], Ints]

# The most values swept for one criterion, summed over its clauses: a fixed number, or so many
# passes over a track that is longer still.
MAX_SWEPT_VALUES = 100_000_000
MAX_PASSES = 100


class Clauses(NamedTuple):
    """Segments of `shortest[k]` to `longest[k]` values may have `outliers[k]` outliers."""

    outliers: Ints
    shortest: Ints
    longest: Ints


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


def fraction_matrix(
    judged: JudgedValues, sweep: Sweep, clauses: Clauses, name: str
) -> StartStopMatrix:
    """The union of the clauses, sweeping each only where it can still add a segment.

    More outliers allow longer windows. So a strict clause proves lengths valid for all the looser
    ones, a loose clause rules lengths out for all the stricter ones, and taking clauses from both
    ends in turn leaves few undecided.
    """
    size = len(judged.values)
    positions = np.arange(size)
    longest = sweep(positions, int(clauses.outliers[0]))
    matrix = judged.matrix(longest)
    # Of the windows that end at each value, those of these lengths are undecided.
    low, high = positions + 2 - longest, positions + 1
    strictest, loosest, take_loosest = 1, len(clauses.outliers) - 1, True
    swept, limit = 0, max(MAX_SWEPT_VALUES, MAX_PASSES * size)
    while strictest <= loosest:
        np.maximum(low, clauses.shortest[strictest], out=low)
        np.minimum(high, clauses.longest[loosest], out=high)
        undecided = low <= high
        if not undecided.any():
            break
        strictest = int(np.searchsorted(clauses.longest, low[undecided].min()))
        loosest = int(np.searchsorted(clauses.longest, high[undecided].max()))
        clause = loosest if take_loosest else strictest
        outliers, fewest, most = (int(column[clause]) for column in clauses)
        in_doubt = undecided & (low <= most) & (high >= fewest)
        needed = _covered_by_windows(np.where(in_doubt, np.minimum(high, most), 0))
        longest = _sweep_runs(sweep, needed, outliers, size)
        matrix |= judged.matrix(longest, fewest)
        if take_loosest:
            np.minimum(high, positions + 1 - longest, out=high, where=in_doubt)
            loosest -= 1
        else:
            np.maximum(low, positions + 2 - longest, out=low)
            strictest += 1
        take_loosest = not take_loosest

        # The union is a pass too, at about a fifth of the cost. Early rounds skip the most
        # clauses, so the forecast is believed only after a few.
        cost = len(needed) + (size + matrix.block_count) // 10
        swept += cost
        if swept > limit / 16 and swept + cost * (loosest - strictest + 1) > limit:
            raise ValueError(
                f"{name} needs {loosest - strictest + 1:,} more passes over {size:,} values, "
                f"past the limit of {limit:,} values in all. Give it tolerance=0.1 or more, "
                "which varies the fraction by that share of itself and needs few passes."
            )
    return matrix


def _covered_by_windows(lengths: Ints) -> Ints:
    """The positions inside any window, given the length of the one that ends at each position."""
    positions = np.arange(len(lengths))
    earliest = np.minimum.accumulate((positions + 1 - lengths)[::-1])[::-1]
    return np.flatnonzero(earliest <= positions)


def _sweep_runs(sweep: Sweep, needed: Ints, outliers: int, size: int) -> Ints:
    """The longest valid windows inside each run of `needed` positions, and empty ones elsewhere."""
    run_starts = np.maximum.accumulate(np.where(np.diff(needed, prepend=-2) > 1, needed, 0))
    lengths = np.arange(1, len(needed) + 1) - sweep(needed, outliers)
    longest = np.arange(1, size + 1)
    longest[needed] = np.maximum(needed + 1 - lengths, run_starts)
    return longest

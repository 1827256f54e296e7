"""The window that knows how many of its values one interval can cover (§2.4.1, §2.4.3).

Some best interval starts at a value, so the track's distinct values are the candidate starts.
Each value lies in a run of candidates: it adds 1 at the run's start and -1 past its end, and the
best coverage is the largest prefix sum. A tree keeps that in O(log n), however many outliers
are allowed, on a line and on a circle alike.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...compilation import kernel
from ..matrix import Indices
from .sweep import compute_longest_valid

TOTAL, BEST_PREFIX = 0, 1


class Coverage(NamedTuple):
    """Value v lies in the intervals `runs[v, 0]` up to `runs[v, 1]`.

    A run that ends no later than it starts wraps around. Such runs are counted in `wrapped[0]`.
    """

    runs: Indices
    tree: Indices
    wrapped: Ints
    outliers: int


def covering_runs(values: Floats, width: float, period: float) -> Indices:
    """For each value, the run of candidates that cover it. A line's `period` is infinite."""
    starts, ranks = np.unique(values, return_inverse=True)
    first = np.searchsorted(starts + width, starts)
    if math.isfinite(period):
        from_behind = np.searchsorted(starts + width, starts + period)
        first = np.where(from_behind < len(starts), from_behind, first)
    past = np.arange(1, len(starts) + 1)
    first = np.where(width >= period, past, first)
    return np.column_stack([first, past]).astype(np.int32)[ranks]


def longest_covered(runs: Indices, outliers: int) -> Ints:
    """The longest valid windows of which one interval covers all but `outliers`, in O(n log n)."""
    leaves = 1 << int(runs.max(initial=0)).bit_length()
    window = Coverage(runs, np.zeros((2 * leaves, 2), np.int32), np.zeros(1, np.int64), outliers)
    longest = np.empty(len(runs), np.int64)
    _sweep(window, longest)
    return longest


@kernel(inline=True)
def _count(window: Coverage, item: int, change: int) -> None:
    tree = window.tree
    opening, closing = window.runs[item, 0] + len(tree) // 2, window.runs[item, 1] + len(tree) // 2
    window.wrapped[0] += change * (closing <= opening)
    tree[opening, TOTAL] += change
    tree[closing, TOTAL] -= change
    tree[opening, BEST_PREFIX] = tree[opening, TOTAL]
    tree[closing, BEST_PREFIX] = tree[closing, TOTAL]
    while opening > 1:
        opening, closing = opening >> 1, closing >> 1
        for node in (opening, closing):
            left, right = 2 * node, 2 * node + 1
            tree[node, TOTAL] = tree[left, TOTAL] + tree[right, TOTAL]
            tree[node, BEST_PREFIX] = max(
                tree[left, BEST_PREFIX], tree[left, TOTAL] + tree[right, BEST_PREFIX]
            )


@kernel(inline=True)
def _extend(window: Coverage, item: int) -> None:
    _count(window, item, 1)


@kernel(inline=True)
def _shorten(window: Coverage, item: int) -> None:
    _count(window, item, -1)


@kernel(inline=True)
def _is_valid(window: Coverage, first: int, last: int) -> bool:
    covered = window.wrapped[0] + window.tree[1, BEST_PREFIX]
    return last - first + 1 - covered <= window.outliers


@kernel
def _sweep(window: Coverage, longest: Ints) -> None:
    compute_longest_valid(window, _extend, _shorten, _is_valid, longest)


def uncovered(values: Floats, groups: Ints, width: float, period: float) -> Bools:
    """Which values lie outside the best interval of their group. `groups` must not fall."""
    order = np.lexsort((values, groups))
    edges = np.append(np.flatnonzero(np.diff(groups, prepend=-1)), len(values))
    outside = np.ones(len(values), np.bool_)
    _clear_best_intervals(values, order, edges, width, period, outside)
    return outside


@kernel
def _clear_best_intervals(
    values: Floats, order: Ints, edges: Ints, width: float, period: float, outside: Bools
) -> None:
    for group in range(len(edges) - 1):
        begin, size = edges[group], edges[group + 1] - edges[group]
        best_low = best_high = high = 0
        for low in range(size):
            # Ranks from `size` on are the same values, one turn later.
            while high < low + size:
                value = values[order[begin + high % size]] + (period if high >= size else 0.0)
                if value > values[order[begin + low]] + width:
                    break
                high += 1
            if high - low > best_high - best_low:
                best_low, best_high = low, high
        for rank in range(best_low, best_high):
            outside[order[begin + rank % size]] = False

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
SHORTEST_PIECE = 4096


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
    longest = np.empty(len(runs), np.int64)
    candidates = int(runs.max(initial=0))
    begin = done = 0
    while done < len(runs):
        # A piece at a time, with a tree over its own candidates, which fits the processor's cache.
        end = min(begin + max(SHORTEST_PIECE, candidates // 10, 16 * (done - begin)), len(runs))
        longest[done:end] = (
            begin + _sweep_piece(runs[begin:end], candidates, outliers)[done - begin :]
        )
        begin, done = longest[end - 1], end
    return longest


def _sweep_piece(runs: Indices, candidates: int, outliers: int) -> Ints:
    present = np.zeros(candidates + 1, np.int32)
    present[runs[:, 1]] = 1
    ranks = np.cumsum(present, out=present)
    tree = np.zeros((2 << int(ranks[-1]).bit_length(), 2), np.int32)
    longest = np.empty(len(runs), np.int64)
    _sweep(Coverage(ranks[runs], tree, np.zeros(1, np.int64), outliers), longest)
    return longest


@kernel(allocates=False)
def _add_to_leaf(tree: Indices, leaf: int, change: int) -> None:
    # Unsigned indices spare the test for negative ones, in the hottest loop of the outlier rules.
    node, one = np.uint64(len(tree) // 2 + leaf), np.uint64(1)
    total = best = tree[node, TOTAL] + change
    tree[node, TOTAL] = tree[node, BEST_PREFIX] = total
    while node > one:
        other_total, other_best = tree[node ^ one, TOTAL], tree[node ^ one, BEST_PREFIX]
        is_right = np.int64(node & one)
        best = max(best + is_right * other_total, other_best + (1 - is_right) * total)
        total += other_total
        node >>= one
        tree[node, TOTAL], tree[node, BEST_PREFIX] = total, best


@kernel(inline=True)
def _count(window: Coverage, item: int, change: int) -> None:
    opening, closing = window.runs[item, 0], window.runs[item, 1]
    window.wrapped[0] += change * (closing <= opening)
    _add_to_leaf(window.tree, opening, change)
    _add_to_leaf(window.tree, closing, -change)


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


@kernel(allocates=False)
def _sweep(window: Coverage, longest: Ints) -> None:
    compute_longest_valid(window, _extend, _shorten, _is_valid, longest)


def uncovered(values: Floats, groups: Ints, width: float, period: float) -> Bools:
    """Which values lie outside the best interval of their group. `groups` must not fall."""
    order = np.lexsort((values, groups))
    edges = np.append(np.flatnonzero(np.diff(groups, prepend=-1)), len(values))
    outside = np.ones(len(values), np.bool_)
    _clear_best_intervals(values, order, edges, width, period, outside)
    return outside


@kernel(allocates=False)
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

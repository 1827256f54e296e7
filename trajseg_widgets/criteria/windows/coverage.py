"""The window that knows how many of its values one interval can cover (§2.4.1, §2.4.3).

Some best interval starts at a value, so the values are the candidate starts.
Each value lies in a run of candidates: it adds 1 at the run's start and -1 past its end, and the
best coverage is the largest prefix sum. A tree keeps that in O(log n), however many outliers
are allowed, on a line and on a circle alike.
"""

import math
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...compilation import helper, kernel
from ..matrix import Indices
from .sweep import SHORTEST_PIECE, Sweep, compute_longest_valid, longest_valid_in_pieces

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
    order, runs = np.argsort(values), np.empty((len(values), 2), np.int32)
    _find_runs(values[order], order, width, period, runs)
    # Coverage rises only where a run opens, so the other candidates need no place in the tree.
    openings_before = np.zeros(len(values) + 2, np.int32)
    openings_before[1:][runs[:, 0]] = 1
    return np.cumsum(openings_before, out=openings_before).take(runs)


@kernel(allocates=False)
def _find_runs(starts: Floats, order: Ints, width: float, period: float, runs: Indices) -> None:
    # The first candidates that reach the value: directly, and from behind by way of a whole turn.
    direct, from_behind = 0, 0 if period < math.inf else len(starts)
    for rank in range(len(starts)):
        while starts[direct] + width < starts[rank]:
            direct += 1
        while from_behind < len(starts) and starts[from_behind] + width < starts[rank] + period:
            from_behind += 1
        first = from_behind if from_behind < len(starts) else direct
        runs[order[rank], 0] = rank + 1 if width >= period else first
        runs[order[rank], 1] = rank + 1


def coverage_sweep(values: Floats, width: float, period: float, outliers: int) -> Sweep:
    """The sweep for windows of which one interval covers all but `outliers`, in O(n log n)."""
    runs = covering_runs(values, float(width), period)
    tree = np.zeros((2 << int(runs.max(initial=0)).bit_length(), 2), np.int32)
    window = Coverage(runs, tree, np.zeros(1, np.int64), outliers)
    return Sweep(window, len(values), _extend, _shorten, _is_valid, _sweep)


def longest_covered(values: Floats, width: float, period: float, outliers: int) -> Ints:
    """The result of `coverage_sweep`, in pieces, as a small tree fits the processor's cache."""
    sweep_over = partial(coverage_sweep, width=width, period=period, outliers=outliers)
    return longest_valid_in_pieces(sweep_over, values, outliers)


@helper
def _add_to_leaf(tree: Indices, leaf: int, change: int) -> None:
    node = len(tree) // 2 + leaf
    total = best = tree[node, TOTAL] + change
    tree[node, TOTAL] = tree[node, BEST_PREFIX] = total
    while node > 1:
        other_total, other_best = tree[node ^ 1, TOTAL], tree[node ^ 1, BEST_PREFIX]
        is_right = node % 2
        best = max(best + is_right * other_total, other_best + (1 - is_right) * total)
        total += other_total
        node //= 2
        tree[node, TOTAL], tree[node, BEST_PREFIX] = total, best


@helper
def _count(window: Coverage, item: int, change: int) -> None:
    opening, closing = window.runs[item, 0], window.runs[item, 1]
    window.wrapped[0] += change * (closing <= opening)
    _add_to_leaf(window.tree, opening, change)
    _add_to_leaf(window.tree, closing, -change)


@helper
def _extend(window: Coverage, item: int) -> None:
    _count(window, item, 1)


@helper
def _shorten(window: Coverage, item: int) -> None:
    _count(window, item, -1)


@helper
def _is_valid(window: Coverage, first: int, last: int) -> bool:
    covered = window.wrapped[0] + window.tree[1, BEST_PREFIX]
    outliers = last - first + 1 - covered
    return outliers <= window.outliers


@kernel(allocates=False)
def _sweep(window: Coverage, longest: Ints) -> None:
    compute_longest_valid(window, _extend, _shorten, _is_valid, longest)


def uncovered(values: Floats, groups: Ints, width: float, period: float) -> Bools:
    """Which values lie beyond the best interval of their group. `groups` must not fall."""
    edges = np.append(np.flatnonzero(np.diff(groups, prepend=-1)), len(values))
    is_outlier = np.ones(len(values), np.bool_)
    _clear_best_intervals(values, _order_in_groups(values, edges), edges, width, period, is_outlier)
    return is_outlier


def _order_in_groups(values: Floats, edges: Ints) -> Ints:
    """The order that sorts each group's values, twice as quickly as `np.lexsort`.

    It takes few groups at a time, so that their numbers fit in 16 bits, which numpy sorts by radix.
    """
    order = np.empty(len(values), np.int64)
    cuts = np.unique(np.searchsorted(edges, [*range(0, len(values), SHORTEST_PIECE), len(values)]))
    for first, last in pairwise(cuts):
        begin, end = edges[first], edges[last]
        sizes = np.diff(edges[first : last + 1])
        groups = np.repeat(np.arange(last - first, dtype=np.uint16), sizes)
        by_value = np.argsort(values[begin:end])
        order[begin:end] = begin + by_value[np.argsort(groups[by_value], kind="stable")]
    return order


@kernel(allocates=False)
def _clear_best_intervals(
    values: Floats, order: Ints, edges: Ints, width: float, period: float, is_outlier: Bools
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
            is_outlier[order[begin + rank % size]] = False

"""ComputeSegmentation and RetrieveSegmentation, with movement states (Alewijnse §2.5, §2.6).

A cost is a row of whole numbers compared in order: penalty, segments, segments in chosen states.
After the m states comes one more, the outside, in which every stretch of track begins and ends.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Ints
from ..compilation import kernel
from ..segmentation import GAP
from .matrix import Blocks, Indices

NONE = -1
UNREACHABLE = 1 << 62


class Problem(NamedTuple):
    """The input. `blocks.offsets` has a row for each state, into one shared list of blocks.

    `steps[p, s]` is the cost of following state p by state s, and starts with `UNREACHABLE` if
    that is forbidden. `fresh[j]` marks the first fix and each one after a gap.
    """

    blocks: Blocks
    prefers_longest: Bools
    steps: Ints
    fresh: Bools


class Table(NamedTuple):
    """The thesis's Opt, for each state s and fix j.

    The best way to end a segment of s at j starts it at `starts[s, j]`. The best way to begin one
    at j costs `costs[s, j]` and follows a segment of `previous[s, j]`.
    """

    starts: Indices
    costs: Ints
    previous: NDArray[np.int16]


def compute_table(problem: Problem) -> Table:
    """Fill the table, in O(m²n + λ log n) for λ blocks in all (Theorems 17 and 18)."""
    states, fixes = len(problem.prefers_longest), len(problem.fresh)
    table = Table(
        np.empty((states, fixes), np.int32),
        np.empty((states + 1, fixes, problem.steps.shape[2]), np.int64),
        np.empty((states + 1, fixes), np.int16),
    )
    trees = np.zeros((states, 2 << (fixes - 1).bit_length()), np.int32)
    # The first, last and best start of two recent blocks a state: a row's first, and a later one.
    recent = np.full((2 * states, 3), NONE)
    _fill_table(problem, table, trees, recent)
    return table


@kernel(allocates=False)
def _better_start(costs: Ints, state: int, a: int, b: int, prefer_longest: bool) -> int:
    for part in range(costs.shape[2]):
        if costs[state, a, part] != costs[state, b, part]:
            return a if costs[state, a, part] < costs[state, b, part] else b
    return min(a, b) if prefer_longest else max(a, b)


@kernel(allocates=False)
def _fill_table(problem: Problem, table: Table, trees: Indices, recent: Ints) -> None:
    (offsets, firsts, lasts), prefers_longest, steps, fresh = problem
    starts, costs, previous = table
    outside, leaves, stretch_start = len(starts), trees.shape[1] // 2, 0
    for stop in range(len(fresh)):
        if fresh[stop]:
            stretch_start = stop

        # GetMinimalCount: each node of a state's tree holds the best start among its leaves.
        for state in range(outside):
            best, longest = NONE, prefers_longest[state]
            for block in range(offsets[state, stop], offsets[state, stop + 1]):
                first, last = max(firsts[block], stretch_start), lasts[block]
                if first > last:
                    continue
                # A block mostly slides on from the one before. While it keeps that one's winner,
                # only the starts that it has gained need a search.
                slot = 2 * state + (block > offsets[state, stop])
                old_first, old_last, winner = recent[slot, 0], recent[slot, 1], recent[slot, 2]
                if winner < first <= old_last:  # A start that ties with the winner succeeds it.
                    winner = _better_start(costs, state, winner, first, False)
                if old_first <= first <= winner and old_last <= last:
                    low, high = leaves + old_last + 1, leaves + last
                else:
                    low, high, winner = leaves + first + 1, leaves + last, first
                while low <= high:
                    left, right = trees[state, low], trees[state, high]
                    pair = _better_start(costs, state, left, right, longest)
                    winner = _better_start(costs, state, winner, pair, longest)
                    low, high = (low + 1) >> 1, (high - 1) >> 1
                recent[slot, 0], recent[slot, 1], recent[slot, 2] = first, last, winner
                best = (
                    winner if best == NONE else _better_start(costs, state, best, winner, longest)
                )
            reachable = best != NONE and costs[state, best, 0] < UNREACHABLE
            starts[state, stop] = best if reachable else NONE

        # The cheapest way into each state from here. The earlier state wins a tie.
        for state in range(outside + 1):
            previous[state, stop] = outside if fresh[stop] else NONE
            for part in range(costs.shape[2]):
                costs[state, stop, part] = (
                    steps[outside, state, part] if fresh[stop] else UNREACHABLE
                )
            for source in range(outside):
                start = starts[source, stop]
                if start == NONE or steps[source, state, 0] == UNREACHABLE:
                    continue
                saving = 0
                for part in range(costs.shape[2]):
                    cost = costs[source, start, part] + steps[source, state, part]
                    saving = saving or costs[state, stop, part] - cost
                    if saving > 0:
                        costs[state, stop, part] = cost
                        previous[state, stop] = source

        # The new leaf completes each node of which it is the last.
        for state in range(outside):
            node, best = leaves + stop, stop
            trees[state, node] = best
            while node & 1 and node > 1:
                sibling = trees[state, node - 1]
                best = _better_start(costs, state, sibling, best, prefers_longest[state])
                node >>= 1
                trees[state, node] = best


def retrieve_segments(table: Table, stop: int) -> tuple[Ints, Ints]:
    """The breakpoints and state codes of the optimum up to `stop`, which must be reachable."""
    breakpoints, codes = np.empty(stop + 1, np.int64), np.empty(stop + 1, np.int64)
    count = _walk_back(table, stop, breakpoints, codes)
    return breakpoints[: count + 1][::-1].copy(), codes[:count][::-1].copy()


@kernel(allocates=False)
def _walk_back(table: Table, stop: int, breakpoints: Ints, codes: Ints) -> int:
    outside = following = len(table.starts)
    count = 0
    breakpoints[0] = stop
    while stop > 0:
        state = table.previous[following, stop]
        if state == outside:
            codes[count], stop = GAP, stop - 1
        else:
            codes[count], stop = state, table.starts[state, stop]
        following = state
        count += 1
        breakpoints[count] = stop
    return count

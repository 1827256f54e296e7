"""ComputeSegmentation and RetrieveSegmentation, with movement states (Alewijnse §2.5, §2.6).

In the thesis, a segmentation's count is its number of segments. Here a count has several *parts*,
which are compared in order as the items of a tuple are: the total penalty if there is one, the
number of segments, and the number of segments in each state that `fewest` names.

Besides the graph's m states there is a *terminal* state, whose index is m. It stands for "outside
the track": each stretch between gaps begins by leaving it, and ends by entering it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints
from ..compilation import helper, kernel
from ..segmentation import GAP
from .matrix import Blocks, Indices
from .recall import search_block
from .tree import NONE, Trees, empty_trees, has_lower_count, insert

UNREACHABLE = 1 << 62


class Problem(NamedTuple):
    """The input. `blocks.offsets` has a row for each state, into one shared list of blocks.

    Following state p by state s adds `transitions[p, s]` to the count. If that is forbidden,
    its first part is `UNREACHABLE`. `stretch_starts[j]` is the first fix after the last gap.
    A segment of s from i to j also takes `earns[s] * (reward[j] - reward[i])` off the first part.
    The thesis has no such reward: `earns` is 1 for a state that prefers the most time, else 0.
    """

    blocks: Blocks
    transitions: Ints
    stretch_starts: Indices
    earns: Ints
    reward: Ints


class Opt(NamedTuple):
    """The optimal segmentations up to each fix j, for each state s.

    Attributes:
        last: If a segment of s ends at j, it is best started at the fix `last[s, j]`.
        previous: If a segment of s starts at j, the segment before it is best in the state
            `previous[s, j]`.
        trees: If a segment of s starts at j, the least count up to and including that segment is
            `trees.counts[s, j]`. With one state, that is the thesis's ν.count + 1.
    """

    last: Indices
    previous: NDArray[np.int16]
    trees: Trees


def empty_opt(problem: Problem, prefers_longest: tuple[bool, ...], remembers: bool = True) -> Opt:
    """Room for every row. Without `remembers`, each block is searched whole, as in the thesis."""
    states, fixes = len(prefers_longest), len(problem.stretch_starts)
    counts = np.empty((states + 1, fixes, problem.transitions.shape[2]), np.int64)
    last, previous = np.empty((states, fixes), np.int32), np.empty((states + 1, fixes), np.int16)
    return Opt(last, previous, empty_trees(counts, prefers_longest, remembers))


@kernel(allocates=False)
def compute_segmentation(problem: Problem, opt: Opt, rows: int) -> None:
    """ComputeSegmentation, in O(m²n + λ log n) for n rows and m states (compare Theorem 18).

    The line numbers are those of §2.5, which has one state. `stop` is its i, `start` is ν′.index,
    and `last` is ν.last. Row 0 has no blocks, so its pass is lines 1 to 4.

    The thesis's lines 11 to 13 are:

        if ν′.count + 1 < ν.count:  ν.count ← ν′.count + 1;  ν.last ← ν′.index

    So ν.count is always the count of `last`, plus 1, and line 11 just asks whether `start` has
    a lower count than `last`. That test doesn't need ν.count, so line 12 can wait until the best
    start is known, and then runs once.
    """
    blocks, trees, states = problem.blocks, opt.trees, len(opt.trees.prefers_longest)
    for stop in range(rows):  # Line 5.
        for state in range(states):
            last = NONE  # Line 8: with no start yet, the count is infinite.
            for block in range(blocks.offsets[state, stop], blocks.offsets[state, stop + 1]):
                # No segment crosses a gap.
                begin = max(blocks.first[block], problem.stretch_starts[stop])
                end = blocks.last[block]
                if begin <= end:
                    start = search_block(trees, state, begin, end)  # Line 10: GetMinimalCount.
                    if last == NONE or has_lower_count(trees, state, start, last):  # Line 11.
                        last = start  # Line 13.
            opt.last[state, stop] = last
        count_next_segment(problem, opt, stop)  # Line 12: the count of `last`, plus 1.
        for state in range(states):
            insert(trees, state, stop)  # Line 14.


@helper
def count_next_segment(problem: Problem, opt: Opt, stop: int) -> None:
    """Give the new leaf of each state its count: that of the best start, plus one more segment.

    With one state, this is `counts[stop] = counts[last] + 1`. With several, the 1 is the cost of
    a transition, and the state before is the one that gives the least sum (§2.6.2). In a tie, the
    state that is listed first wins.
    """
    terminal = len(opt.trees.prefers_longest)
    for state in range(terminal + 1):
        # At the first fix of a stretch, only the terminal state can come before (the thesis's ν₀).
        best = terminal if problem.stretch_starts[stop] == stop else NONE
        for before in range(terminal):
            if may_precede(problem, opt, stop, before, state) and (
                best == NONE or is_cheaper(problem, opt, stop, before, best, state)
            ):
                best = before
        opt.previous[state, stop] = best
        for part in range(len(opt.trees.parts)):
            opt.trees.counts[state, stop, part] = count_via(problem, opt, stop, best, state, part)


@helper
def may_precede(problem: Problem, opt: Opt, stop: int, before: int, state: int) -> bool:
    """Whether a segmentation up to `stop` ends in the state `before`, which `state` may follow."""
    start = opt.last[before, stop]
    is_reached = start != NONE and opt.previous[before, start] != NONE
    return is_reached and problem.transitions[before, state, 0] != UNREACHABLE


@helper
def is_cheaper(problem: Problem, opt: Opt, stop: int, a: int, b: int, state: int) -> bool:
    """Whether `state` costs less after the state `a` than after `b`."""
    for part in range(len(opt.trees.parts)):
        via_a = count_via(problem, opt, stop, a, state, part)
        via_b = count_via(problem, opt, stop, b, state, part)
        if via_a != via_b:
            return via_a < via_b
    return False


@helper
def count_via(problem: Problem, opt: Opt, stop: int, before: int, state: int, part: int) -> int:
    """One part of the count: the optimum that ends at `stop` in `before`, plus the transition."""
    if before == NONE:
        return UNREACHABLE
    is_first = before == len(opt.trees.prefers_longest)
    so_far = 0 if is_first else opt.trees.counts[before, opt.last[before, stop], part]
    if part == 0:
        # A segment from i to j earns reward[j] - reward[i], which is taken off the count in two
        # halves. The segment that ends here takes off reward[stop], and the next one adds it.
        so_far += (problem.earns[state] - problem.earns[before]) * problem.reward[stop]
    return so_far + problem.transitions[before, state, part]


def retrieve_segmentation(opt: Opt, stop: int) -> tuple[Ints, Ints]:
    """The breakpoints and state codes of the optimum up to `stop`, which must be reachable."""
    breakpoints, codes = np.empty(stop + 1, np.int64), np.empty(stop + 1, np.int64)
    count = _walk_back(opt.last, opt.previous, stop, breakpoints, codes)
    return breakpoints[: count + 1][::-1].copy(), codes[:count][::-1].copy()


@kernel(allocates=False)
def _walk_back(
    last: Indices, previous: NDArray[np.int16], stop: int, breakpoints: Ints, codes: Ints
) -> int:
    terminal = following = len(last)
    count = 0
    breakpoints[0] = stop
    while stop > 0:
        state = previous[following, stop]
        if state == terminal:
            codes[count], stop = GAP, stop - 1
        else:
            codes[count], stop = state, last[state, stop]
        following = state
        count += 1
        breakpoints[count] = stop
    return count

"""The tree T of ComputeSegmentation, which finds the best start in a block (Alewijnse §2.5).

The fixes are known in advance, so the tree is a complete binary one and needs no balancing. Node 1
is the root, node k has the children 2k and 2k + 1, and the leaves are the fixes in order.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..compilation import helper
from .matrix import Indices

NONE = -1


class Trees(NamedTuple):
    """A tree for each state s (§2.6.2), in which fix j is node `leaves + j`.

    Attributes:
        counts: `counts[s, j]` is the least count for the track up to j, plus one more segment of s
            that starts there. It already includes the best transition into s, so a block needs
            only one search. The thesis searches the tree of each state that s may follow.
        argmin: `argmin[s, node]` is the best start below a node, once all its leaves are inserted.
        prefers_longest: For each state, whether the earlier start wins a tie.
        parts: An entry for each part of a count. This and `prefers_longest` are tuples because
            numba then unrolls the loops over them, which makes the solver twice as fast.
        leaves: The number of leaves, which is a power of two.
        remembered: For recall.py, the first, last and best start of each state's latest long block.
        remembers: Whether `remembered` is kept up to date.
    """

    counts: Ints
    argmin: Indices
    prefers_longest: tuple[bool, ...]
    parts: tuple[int, ...]
    leaves: int
    remembered: Ints
    remembers: bool


def empty_trees(counts: Ints, prefers_longest: tuple[bool, ...], remembers: bool) -> Trees:
    """Trees with room for every fix in `counts`."""
    leaves = 1 << (counts.shape[1] - 1).bit_length()
    argmin = np.zeros((len(prefers_longest), 2 * leaves), np.int32)
    parts, remembered = tuple(range(counts.shape[2])), np.full((len(argmin), 3), NONE)
    return Trees(counts, argmin, prefers_longest, parts, leaves, remembered, remembers)


@helper
def get_minimal_count(trees: Trees, state: int, begin: int, end: int) -> int:
    """GetMinimalCount: the best of the starts `begin` to `end`, in O(log n) (Lemma 16).

    It climbs the two search paths of Figure 2.10 from their leaves to the node where they split.
    """
    left, right = trees.leaves + begin, trees.leaves + end
    best = better_below(trees, state, left, begin)
    best = better_below(trees, state, right, best)
    while left // 2 != right // 2:
        if left % 2 == 0:  # A left child's sibling lies between the paths.
            best = better_below(trees, state, left + 1, best)
        if right % 2 == 1:  # A right child's sibling lies between them too.
            best = better_below(trees, state, right - 1, best)
        left, right = left // 2, right // 2
    return best


@helper
def insert(trees: Trees, state: int, fix: int) -> None:
    """Insert: add the next fix as a leaf, and fill in each node whose last leaf it is."""
    node, best = trees.leaves + fix, fix
    trees.argmin[state, node] = best
    while node % 2 == 1 and node > 1:
        best = better_below(trees, state, node - 1, best)
        node //= 2
        trees.argmin[state, node] = best


@helper
def better_below(trees: Trees, state: int, node: int, best: int) -> int:
    """The best start below `node`, or `best` if that is better."""
    return better_start(trees, state, best, trees.argmin[state, node])


@helper
def better_start(trees: Trees, state: int, a: int, b: int) -> int:
    """The better of two starts."""
    return a if has_lower_count(trees, state, a, b) else b


@helper
def has_lower_count(trees: Trees, state: int, a: int, b: int) -> bool:
    """Whether start a counts less than start b. The state's preference breaks a tie (§2.6.1)."""
    counts = trees.counts
    for part in range(len(trees.parts)):
        if counts[state, a, part] != counts[state, b, part]:
            return counts[state, a, part] < counts[state, b, part]
    return a < b if trees.prefers_longest[state] else a > b

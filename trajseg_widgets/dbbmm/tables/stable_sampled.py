"""ComputeSegmentationBBMM over a sample V of variances: any stable criterion (§3.4.2).

The thesis's trees hold last segments that run on to the track's end, so that they never change.
Here a leaf holds Opt_s + p less the cost of the first s bridges, which serves as well: adding
the cost of the first i gives the cost with a last segment from s to i.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compilation import helper, kernel
from .optima import Optima, Rows
from .sampled import SampledRow, best_of_row, blank_row, extend
from .samples import Samples
from .starts import StartBlocks
from .tree import MOST_COVERING_NODES, completes_parent, count_leaves, covering_nodes

UNUSED = -1


class SampledTrees(NamedTuple):
    """At variance v, node k has the cost `costs[slots[k], v]` and the start `starts[slots[k], v]`.

    `row` is the current row of OptLastFixed. Its `new_segment` is the cost of all bridges so far.
    """

    slots: Rows
    costs: Floats
    starts: Rows
    row: SampledRow
    nodes: Ints


def blank_trees(slots: Rows, size: int) -> SampledTrees:
    """Trees for `size` variances, with no start yet."""
    shape, nodes = (slots.max(initial=0) + 1, size), np.empty(MOST_COVERING_NODES, np.int64)
    return SampledTrees(slots, np.empty(shape), np.empty(shape, np.int32), blank_row(size), nodes)


@kernel(inline=True)
def compute_row(
    samples: Samples, blocks: StartBlocks, optima: Optima, trees: SampledTrees, i: int
) -> None:
    """Lines 7 to 18 of ComputeSegmentationBBMM: find Opt_i among the valid starts of row i."""
    # Each helper is a loop "for each v in V" (lines 7 and 16).
    # Last segments end at i, not n, so they grow here in place of being shortened in line 14.
    extend(samples, trees.row, i)
    trees.row.information[:] = math.inf  # lines 8 and 9
    for block in range(blocks.row_blocks[i], blocks.row_blocks[i + 1]):  # line 10
        get_minimal_info(trees, blocks.firsts[block], blocks.lasts[block])  # lines 11 to 13
    optima.optimum[i], optima.previous[i] = best_of_row(trees.row)  # line 15
    insert(trees, optima, i)  # lines 16 to 18


@helper
def insert(trees: SampledTrees, optima: Optima, start: int) -> None:
    """Add the leaf of a start, and make each node that it completes and that a row will need."""
    slots, costs, starts = trees.slots, trees.costs, trees.starts
    node = len(slots) // 2 + start
    if slots[node] == UNUSED:
        return
    slot, so_far = slots[node], trees.row.new_segment
    opt_plus_p = optima.append_to[start] + optima.penalty
    for v in range(len(so_far)):
        costs[slot, v], starts[slot, v] = opt_plus_p - so_far[v], start
    while completes_parent(node) and slots[node // 2] != UNUSED:
        node //= 2
        slot, left, right = slots[node], slots[2 * node], slots[2 * node + 1]
        for v in range(len(so_far)):
            is_right = costs[right, v] < costs[left, v]
            starts[slot, v] = starts[right, v] if is_right else starts[left, v]
            costs[slot, v] = min(costs[left, v], costs[right, v])


@helper
def get_minimal_info(trees: SampledTrees, first: int, last: int) -> None:
    """Lower each entry of the row to the best that a start in `first` .. `last` gives."""
    row_costs, row_starts, so_far = trees.row.information, trees.row.last, trees.row.new_segment
    for node in trees.nodes[: covering_nodes(len(trees.slots) // 2, first, last, trees.nodes)]:
        costs, starts = trees.costs[trees.slots[node]], trees.starts[trees.slots[node]]
        for v in range(len(row_costs)):
            cost, start = costs[v] + so_far[v], starts[v]
            least, best = row_costs[v], row_starts[v]
            row_starts[v] = start if cost <= least else best
            row_costs[v] = min(cost, least)


@kernel(allocates=False)
def fill(
    samples: Samples, blocks: StartBlocks, optima: Optima, trees: SampledTrees, last: int
) -> bool:
    """Compute the rows up to `last` in O(|V| (n + λ log n)), within the bound of Theorem 25."""
    insert(trees, optima, 0)  # lines 1 to 5
    for i in range(1, last + 1):  # line 6
        compute_row(samples, blocks, optima, trees, i)
    return True


def plan_slots(blocks: StartBlocks) -> Rows:
    """Where each node is stored, or `UNUSED`. Reusing the slots spares an n × |V| table."""
    last_use, slots = (np.zeros(2 * count_leaves(blocks), np.int32) for _ in range(2))
    _find_last_uses(blocks, last_use)
    _assign_slots(last_use, np.argsort(last_use, kind="stable"), slots)
    return slots


@kernel
def _find_last_uses(blocks: StartBlocks, last_use: Rows) -> None:
    """The last row that reads each node, for a block or to make its parent. 0 if none does."""
    leaves, nodes = len(last_use) // 2, np.empty(MOST_COVERING_NODES, np.int64)
    for i in range(1, len(blocks.row_blocks) - 1):
        for block in range(blocks.row_blocks[i], blocks.row_blocks[i + 1]):
            for k in range(
                covering_nodes(leaves, blocks.firsts[block], blocks.lasts[block], nodes)
            ):
                last_use[nodes[k]] = i
    for node in range(1, leaves):
        if last_use[node]:
            last_leaf = node
            while last_leaf < leaves:
                last_leaf = 2 * last_leaf + 1
            for child in range(2 * node, 2 * node + 2):
                last_use[child] = max(last_use[child], last_leaf - leaves + 1)


@kernel
def _assign_slots(last_use: Rows, by_last_use: Ints, slots: Rows) -> None:
    """Give each node, as it is made, the slot of the one that has been done with the longest."""
    leaves, count, done = len(slots) // 2, 0, 0
    slots[:] = UNUSED
    while done < len(slots) and last_use[by_last_use[done]] == 0:
        done += 1
    for i in range(1, leaves + 1):
        node = leaves + i - 1
        while last_use[node]:
            if last_use[by_last_use[done]] < i:
                slots[node], done = slots[by_last_use[done]], done + 1
            else:
                slots[node], count = count, count + 1
            node = node // 2 if completes_parent(node) else 0

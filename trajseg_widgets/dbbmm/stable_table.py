"""The table under any stable criterion (§3.4.2).

One binary tree over the starts stands for all the trees T_v. A node holds, for every variance, the
best start below it: as a sampled row, or compressed to the few starts that are best anywhere.
Node k has the children 2k and 2k + 1, and start s is the leaf `leaves` + s. Starts arrive in order,
so each node is made once, when its last leaf arrives.
"""

import math

import numpy as np

from ..arrays import Ints
from ..compilation import kernel
from .compressed_table import SIDE, WIDTH, ClosedForm, CompressedRow, admit, has_room, least_cost
from .rows import Optima, StartBlocks
from .sampled_table import Samples, bridge_costs, least_sum


def count_leaves(blocks: StartBlocks) -> int:
    """The power of two that holds all starts."""
    return 1 << (len(blocks.row_blocks) - 2).bit_length()


@kernel(allocates=False)
def _covering_nodes(blocks: StartBlocks, i: int, leaves: int, nodes: Ints) -> int:
    """Write the O(log n) nodes a block that hold exactly the valid starts of row i; count them."""
    count = 0
    for block in range(blocks.row_blocks[i], blocks.row_blocks[i + 1]):
        left, right = leaves + blocks.firsts[block], leaves + blocks.lasts[block] + 1
        while left < right:
            if left & 1:
                nodes[count] = left
                count += 1
            if right & 1:
                nodes[count] = right - 1
                count += 1
            left, right = (left + 1) >> 1, right >> 1
    return count


@kernel
def fill_stable_compressed(
    form: ClosedForm, blocks: StartBlocks, optima: Optima, row: CompressedRow, leaves: int
) -> bool:
    """Find every Opt_i in O(w (nw + λ log n)). False if a row outgrows its room."""
    source, nodes = optima.source, np.empty(leaves, np.int64)
    # Node k's starts are `survivors[spans[k, 0] : spans[k, 1]]`, in rising order.
    survivors = np.empty(leaves * (int(math.log2(leaves)) + 1), np.int64)
    spans, used = np.empty((2 * leaves, 2), np.int64), 0
    survives_in = np.zeros(leaves, np.int64)
    for i in range(1, len(optima.optimum)):
        node = leaves + i - 1
        survivors[used], spans[node, 0], spans[node, 1] = i - 1, used, used + 1
        used += 1
        while node & 1 and node > 1:
            node >>= 1
            row.cursor[WIDTH] = 0
            for child in range(2 * node, 2 * node + 2):
                for place in range(spans[child, 0], spans[child, 1]):
                    if not has_room(row):
                        return False
                    admit(form, source, row, survivors[place])
            for k in range(row.cursor[WIDTH]):
                survives_in[row.intervals[row.cursor[SIDE], k]["start"]] = node
            spans[node, 0] = used
            for child in range(2 * node, 2 * node + 2):
                for place in range(spans[child, 0], spans[child, 1]):
                    if survives_in[survivors[place]] == node:
                        survivors[used] = survivors[place]
                        used += 1
            spans[node, 1] = used

        least, best = math.inf, -1
        for k in range(_covering_nodes(blocks, i, leaves, nodes)):
            for place in range(spans[nodes[k], 0], spans[nodes[k], 1]):
                start = survivors[place]
                cost = source[start] + least_cost(form, start, i)
                if cost < least:
                    least, best = cost, start
        optima.optimum[i], optima.previous[i] = least + optima.penalty, best
    return True


@kernel
def plan_nodes(blocks: StartBlocks, leaves: int) -> tuple[Ints, int]:
    """The last row that needs each node (0 for none), and the most nodes that are needed at once.

    A sampled node takes |V| entries, so keeping only these spares an n × |V| table.
    """
    rows, nodes = len(blocks.row_blocks) - 1, np.empty(leaves, np.int64)
    last_use, change = np.zeros(2 * leaves, np.int64), np.zeros(rows + 1, np.int64)
    for i in range(1, rows):
        for k in range(_covering_nodes(blocks, i, leaves, nodes)):
            last_use[nodes[k]] = i
    for node in range(1, 2 * leaves):
        if last_use[node]:
            last_leaf = node
            while last_leaf < leaves:
                last_leaf = 2 * last_leaf + 1
            made = last_leaf - leaves + 1
            change[made] += 1
            change[last_use[node] + 1] -= 1
            if node < leaves:
                for child in range(2 * node, 2 * node + 2):
                    last_use[child] = max(last_use[child], made)
    alive = most = 0
    for i in range(rows):
        alive += change[i]
        most = max(most, alive)
    return last_use, most


@kernel
def fill_stable_sampled(
    samples: Samples, blocks: StartBlocks, optima: Optima, last_use: Ints, room: int
) -> None:
    """ComputeSegmentationBBMM: every Opt_i in O(|V| (n + λ log n)).

    A leaf holds Opt_s less the cost of the first s bridges, so adding the cost of the first i
    gives the cost with a last segment from s to i.
    """
    size, leaves = len(samples.variances), len(last_use) // 2
    costs, starts = np.empty((room, size)), np.empty((room, size), np.int32)
    slots, free, vacant = np.empty(2 * leaves, np.int64), np.empty(room, np.int64), room
    for slot in range(room):
        free[slot] = slot
    so_far, newest, row = np.zeros(size), np.empty(size), np.empty(size)
    touched = np.empty(leaves + 128, np.int64)
    for i in range(1, len(optima.optimum)):
        covering = count = _covering_nodes(blocks, i, leaves, touched)
        node = leaves + i - 1
        while last_use[node]:
            vacant -= 1
            slot = slots[node] = free[vacant]
            if node >= leaves:
                before = optima.source[i - 1]
                for v in range(size):
                    costs[slot, v], starts[slot, v] = before - so_far[v], i - 1
            else:
                left, right = slots[2 * node], slots[2 * node + 1]
                for v in range(size):
                    better = right if costs[right, v] < costs[left, v] else left
                    costs[slot, v], starts[slot, v] = costs[better, v], starts[better, v]
                touched[count], touched[count + 1] = 2 * node, 2 * node + 1
                count += 2
            node = node >> 1 if node & 1 else 0

        bridge_costs(samples, i - 1, newest)
        for v in range(size):
            so_far[v] += newest[v]
            row[v] = math.inf
        for k in range(covering):
            slot = slots[touched[k]]
            for v in range(size):
                row[v] = min(row[v], costs[slot, v])
        least, best = least_sum(row, so_far)
        optima.optimum[i] = least + optima.penalty
        for k in range(covering):
            if costs[slots[touched[k]], best] == row[best]:
                optima.previous[i] = starts[slots[touched[k]], best]

        for k in range(count):
            if last_use[touched[k]] == i and slots[touched[k]] >= 0:
                free[vacant], slots[touched[k]] = slots[touched[k]], -1
                vacant += 1

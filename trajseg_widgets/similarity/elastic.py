"""The discrete Fréchet distance and dynamic time warping, to compare the paper's metrics with.

Both match the fixes of two tracks in order, from first to last, and may match one fix with several.
Fréchet takes the matching whose longest link is shortest. Warping takes the one with the least sum
of squared links, and gives that sum's root.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from ..arrays import Floats, Ints
from ..compilation import kernel
from ..trajectory import Trajectory
from .metric import Metric
from .sequences import positions

Path: TypeAlias = Floats

CELLS_AT_A_TIME = 50_000_000
"""Python notices Ctrl+C only between calls of a kernel, so each call fills this many at most."""


def path_of(track: Trajectory) -> Path:
    """A row for each coordinate. Geographic tracks are Earth-centred, so a link is a chord."""
    return np.array(positions(track).observations.T, order="C")


def elastic_distances(rows: Sequence[Path], columns: Sequence[Path], metric: Metric) -> Floats:
    """Each pair's "frechet" or "dtw" distance. O(n m) a pair, in O(n) memory."""
    block = np.zeros((len(rows), len(columns)))
    for i, a in enumerate(rows):
        for j in range(i + 1 if rows is columns else 0, len(columns)):
            block[i, j] = math.sqrt(_cost_table(a, columns[j], metric, kept=3)[1])
    return block + block.T if rows is columns else block


def best_links(a: Path, b: Path, metric: Metric) -> Ints:
    """The best matching, with a row (fix of a, fix of b) for each link. O(n m) memory."""
    i, j = a.shape[1] - 1, b.shape[1] - 1
    table, _ = _cost_table(a, b, metric, kept=i + j + 3)

    def cost_then_length(link: tuple[int, int]) -> tuple[float, float]:
        i, j = link
        return table[i + j, i + 1], math.dist(a[:, i], b[:, j])

    links = [(i, j)]
    while i or j:
        before = [link for link in ((i - 1, j - 1), (i - 1, j), (i, j - 1)) if min(link) >= 0]
        i, j = min(before, key=cost_then_length)
        links.append((i, j))
    return np.array(links[::-1])


def _cost_table(a: Path, b: Path, metric: Metric, kept: int) -> tuple[Floats, float]:
    """The last `kept` anti-diagonals of the table of costs, and the cost of its last cell."""
    n, m = a.shape[1], b.shape[1]
    table = np.full((kept, n + 1), np.inf)
    diagonals, batch = n + m - 1, max(CELLS_AT_A_TIME // min(n, m), 1)
    for begin in range(0, diagonals, batch):
        _fill(table, a, b, metric.name == "dtw", begin, min(begin + batch, diagonals))
    return table, table[(diagonals - 1) % kept, n]


@kernel
def _fill(table: Floats, a: Path, b: Path, sums_links: bool, begin: int, end: int) -> None:
    """cost(i, j) joins the link (i, j) to the least of cost(i-1, j), (i, j-1) and (i-1, j-1).

    The table is filled one anti-diagonal d = i + j at a time, from `begin` to `end`. Its cells
    don't depend on each other, so the processor takes several at once. cost(i, j) is kept at
    `table[d, i + 1]`, where d wraps around if the table has fewer rows.
    """
    n, m, kept = a.shape[1], b.shape[1], len(table)
    backwards, links = b[:, ::-1].copy(), np.empty(n)
    for d in range(begin, end):
        older, old, new = table[(d - 2) % kept], table[(d - 1) % kept], table[d % kept]
        first = max(d - m + 1, 0)
        count = min(d + 1, n) - first
        links[:count] = 0.0
        for k in range(len(a)):
            ours, theirs = a[k, first:], backwards[k, m - 1 - d + first :]
            for c in range(count):
                links[c] += (ours[c] - theirs[c]) ** 2
        both, above, left, costs = older[first:], old[first:], old[first + 1 :], new[first + 1 :]
        for c in range(count):
            before = min(both[c], above[c], left[c])
            costs[c] = before + links[c] if sums_links else max(before, links[c])
        if d == 0:
            costs[0] = links[0]

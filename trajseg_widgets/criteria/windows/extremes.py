"""The window that knows its extreme items in given directions (§2.4.1, §2.4.4).

Items leave in the order in which they came, so a queue per direction does the work of the
thesis's search trees in O(1): an item that a later one outdoes can never be the extreme.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compilation import kernel
from ..matrix import Indices
from .sweep import compute_longest_valid


class Extremes(NamedTuple):
    """`queues[d, heads[d]:tails[d]]` are the contenders in direction d, the extreme one first."""

    x: Floats
    y: Floats
    directions: Floats
    queues: Indices
    heads: Ints
    tails: Ints
    limit: float


def empty_extremes(x: Floats, y: Floats, directions: Floats, limit: float) -> Extremes:
    """An empty window over the points (x, y), with a row of `directions` for each queue."""
    queues = np.empty((len(directions), len(x)), np.int32)
    heads, tails = np.zeros((2, len(directions)), np.int64)
    return Extremes(x, y, directions, queues, heads, tails, float(limit))


def longest_within_range(values: Floats, width: float) -> Ints:
    """The longest valid windows whose values span at most `width`, in O(n)."""
    longest = np.empty(len(values), np.int64)
    _sweep(empty_extremes(values, values, np.array([[1.0, 0.0], [-1.0, 0.0]]), width), longest)
    return longest


@kernel(inline=True)
def add_item(window: Extremes, item: int) -> None:
    """Let an item enter at the back."""
    for lane in range(len(window.heads)):
        east, north = window.directions[lane, 0], window.directions[lane, 1]
        reach = east * window.x[item] + north * window.y[item]
        tail = window.tails[lane]
        while tail > window.heads[lane]:
            rival = window.queues[lane, tail - 1]
            if east * window.x[rival] + north * window.y[rival] > reach:
                break
            tail -= 1
        window.queues[lane, tail] = item
        window.tails[lane] = tail + 1


@kernel(inline=True)
def drop_item(window: Extremes, item: int) -> None:
    """Let the oldest item leave."""
    for lane in range(len(window.heads)):
        window.heads[lane] += window.queues[lane, window.heads[lane]] == item


@kernel(inline=True)
def _is_valid(window: Extremes, first: int, last: int) -> bool:
    highest, lowest = window.queues[0, window.heads[0]], window.queues[1, window.heads[1]]
    return window.x[highest] <= window.x[lowest] + window.limit


@kernel(allocates=False)
def _sweep(window: Extremes, longest: Ints) -> None:
    compute_longest_valid(window, add_item, drop_item, _is_valid, longest)

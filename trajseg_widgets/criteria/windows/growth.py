"""The window for a running total: time, length, or a count of outliers (§2.4.1, §2.4.2)."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compilation import kernel
from .sweep import compute_longest_valid, keep_nothing


class Growth(NamedTuple):
    """From item i to item j the total grows by `after[j] - before[i]`."""

    before: Floats
    after: Floats
    limit: float


def longest_within_growth(before: Floats, after: Floats, limit: float) -> Ints:
    """The longest valid windows over which a total grows by at most `limit`, in O(n)."""
    longest = np.empty(len(after), np.int64)
    _sweep(Growth(before, after, float(limit)), longest)
    return longest


@kernel(inline=True)
def _is_valid(window: Growth, first: int, last: int) -> bool:
    return window.after[last] - window.before[first] <= window.limit


@kernel(allocates=False)
def _sweep(window: Growth, longest: Ints) -> None:
    compute_longest_valid(window, keep_nothing, keep_nothing, _is_valid, longest)

"""ComputeLongestValid: the one sweep behind every monotone criterion (§2.4)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...compilation import helper, kernel

SHORTEST_PIECE = 3600
# A piece is this many times as long as the window that it takes over from the piece before.
WINDOWS_A_PIECE = 16


@kernel(inline=True)
def compute_longest_valid(
    window: Any,
    extend: Callable[[Any, int], None],
    shorten: Callable[[Any, int], None],
    is_valid: Callable[[Any, int, int], bool],
    longest: Ints,
) -> None:
    """For each item `last`, find the least `first` for which the items between them are valid.

    It is `last + 1` if that item fails alone. Neither pointer moves back, so each operation is
    called O(n) times (Theorem 12). `first`, `last` and `longest` are the thesis's i, j and LV.
    The thesis sweeps from the far end, so there it is i that extends and j that shortens.
    The criterion must be decreasing. For an increasing one, sweep its negation (Lemma 11).
    """
    first = 0
    for last in range(len(longest)):
        extend(window, last)
        while first <= last and not is_valid(window, first, last):
            shorten(window, first)
            first += 1
        longest[last] = first


@helper
def keep_nothing(window: Any, item: int) -> None:
    """`extend` and `shorten` for a window that is judged from its two ends."""


@dataclass(frozen=True, eq=False)
class Sweep:
    """An empty window (the thesis's D_C) over `size` items, with its three operations.

    `run` is `compute_longest_valid` with these operations built in. A sweep runs once, and leaves
    the window as it stood after the last row.
    """

    window: Any
    size: int
    extend: Callable[[Any, int], None]
    shorten: Callable[[Any, int], None]
    is_valid: Callable[[Any, int, int], bool]
    run: Callable[[Any, Ints], None]

    def fill(self, longest: Ints) -> None:
        """Sweep the first `len(longest)` items."""
        self.run(self.window, longest)

    def longest_valid(self) -> Ints:
        """Sweep all items: for each, the first item of the longest valid window that ends there."""
        longest = np.empty(self.size, np.int64)
        self.fill(longest)
        return longest


def longest_valid_in_pieces(
    sweep_over: Callable[[Floats], Sweep], items: Floats, outliers: int
) -> Ints:
    """The result of `sweep_over(items)`, from a new sweep for each piece of the items.

    Each piece starts with the last valid window of the one before, which is all that matters to it.
    """
    longest = np.empty(len(items), np.int64)
    begin = done = 0
    while done < len(items):
        length = max(SHORTEST_PIECE, WINDOWS_A_PIECE * max(done - begin, outliers))
        end = min(begin + length, len(items))
        piece = sweep_over(items[begin:end]).longest_valid()
        np.add(piece[done - begin :], begin, out=longest[done:end])
        begin, done = int(longest[end - 1]), end
    return longest

"""ComputeLongestValid: the one sweep behind every monotone criterion (§2.4)."""

from collections.abc import Callable
from typing import Any

from ...arrays import Ints
from ...compilation import kernel


@kernel(inline=True)
def compute_longest_valid(
    window: Any,
    extend: Callable[[Any, int], None],
    shorten: Callable[[Any, int], None],
    is_valid: Callable[[Any, int, int], bool],
    longest: Ints,
) -> None:
    """Set `longest[j]` to the smallest i for which items i to j pass a decreasing criterion.

    That is j + 1 if item j fails alone. Neither pointer ever moves back, so each of the window's
    operations is called O(n) times (Theorem 12).
    """
    first = 0
    for last in range(len(longest)):
        extend(window, last)
        while first <= last and not is_valid(window, first, last):
            shorten(window, first)
            first += 1
        longest[last] = first


@kernel(inline=True)
def keep_nothing(window: Any, item: int) -> None:
    """`extend` and `shorten` for a window that is judged from its two ends."""

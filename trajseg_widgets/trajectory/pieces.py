"""Array arithmetic whose temporaries stay in the cache, however long the track."""

from collections.abc import Callable
from typing import Any

from ..arrays import Floats

PIECE = 8_192


def fill_in_pieces(result: Floats, function: Callable[..., Any], *arrays: Floats) -> Floats:
    """Set `result[..., i]` from row i of `arrays`, for a `function` that treats rows one by one."""
    for first in range(0, len(arrays[0]), PIECE):
        rows = slice(first, min(first + PIECE, len(arrays[0])))
        result[..., rows] = function(*(array[rows] for array in arrays))
    return result

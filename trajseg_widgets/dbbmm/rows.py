"""What every kind of table reads and writes, row by row. Row i comes after i bridges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints


class Optima(NamedTuple):
    """Opt_i for every row i: its cost with penalties, and the row at which its last segment starts.

    A last segment that starts at row s is appended to a segmentation that costs `source[s]`. For
    an information criterion `source` is `optimum` itself. For k segments it is the `optimum` of
    k - 1 segments (§3.3.1), so one recurrence serves both.
    """

    source: Floats
    optimum: Floats
    previous: Ints
    penalty: float


def blank_optima(n_bridges: int, penalty: float, source: Floats | None = None) -> Optima:
    """Optima for a table to fill in."""
    optimum = np.full(n_bridges + 1, np.inf)
    if source is None:
        source, optimum[0] = optimum, 0.0
    return Optima(source, optimum, np.full(n_bridges + 1, -1), float(penalty))


def trace_back(previous: Ints, row: int) -> Ints:
    """The rows at which the segments of Opt_row meet, from 0 to `row`."""
    rows, look_up = [row], previous.item
    while row > 0:
        row = look_up(row)
        rows.append(row)
    return np.array(rows[::-1])


def trace_back_layers(layers: Sequence[NDArray[np.integer]], row: int) -> Ints:
    """The same for a fixed number of segments, each of which has its own back-pointers."""
    rows = [row]
    for previous in reversed(layers):
        rows.append(int(previous[rows[-1]]))
    return np.array(rows[::-1])


class StartRanges(NamedTuple):
    """A segment that ends at row i may start at the rows `earliest[i]` .. `latest[i]`.

    `earliest` is where the stretch between gaps begins, and `latest` is SV_i of §3.4.1.
    """

    earliest: Ints
    latest: Ints

    def of_row(self, i: int) -> list[tuple[int, int]]:
        """The first and last start of each run of valid ones."""
        first, last = int(self.earliest[i]), int(self.latest[i])
        return [(first, last)] if first <= last else []


class StartBlocks(NamedTuple):
    """A segment that ends at row i may start at the rows `firsts[b]` .. `lasts[b]` of any block b
    in `row_blocks[i]` .. `row_blocks[i + 1]` - 1: a compressed start-stop matrix (§3.4.2)."""

    row_blocks: Ints
    firsts: Ints
    lasts: Ints

    def of_row(self, i: int) -> list[tuple[int, int]]:
        """The first and last start of each run of valid ones."""
        blocks = slice(self.row_blocks[i], self.row_blocks[i + 1])
        return list(zip(self.firsts[blocks].tolist(), self.lasts[blocks].tolist(), strict=True))


ValidStarts = StartRanges | StartBlocks

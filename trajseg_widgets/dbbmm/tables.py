"""The two kinds of OptLastFixed table behind one face: fill it, or replay and read one row."""

from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..arrays import Floats, Ints
from . import compressed_table as compressed
from . import sampled_table as sampled
from . import stable_table as stable
from .bridges import Terms
from .compressed_table import CompressedRow
from .rows import Optima, StartRanges, ValidStarts
from .sampled_table import SampledRow

# The most bytes that the sampled trees of a stable criterion may take.
LARGEST_TREES = 1e9
BYTES_AN_ENTRY = 12


class Table(Protocol):
    """A way to hold the rows of OptLastFixed. `method` is "compressed" or "sampled"."""

    method: str

    def fill(self, optima: Optima) -> bool:
        """Write Opt_i for every row, or give up because a row has no room."""

    def blank_row(self) -> Any:
        """A row with no start yet."""

    def admit(self, row: Any, source: Floats, first: int, last: int) -> Any:
        """The row after the starts `first` .. `last`, by the step that `fill` takes."""

    def costs(self, row: Any, source: Floats, end: int, variances: Floats) -> Floats:
        """The row's entries at the variances, if `end` was the last start that it was offered."""

    def intervals(self, row: Any) -> tuple[Floats, Ints]:
        """The w + 1 variances that bound the row's intervals, and their w starts."""


class CompressedTable:
    """Rows as at most `widest` intervals of a continuous variance (§3.3.2)."""

    method = "compressed"

    def __init__(self, terms: Terms, offset: float, starts: ValidStarts, widest: int) -> None:
        self.terms, self.offset, self.starts, self.widest = terms, offset, starts, widest
        self.form = compressed.closed_form(terms, offset)

    def fill(self, optima: Optima) -> bool:
        row = _with_room(self.blank_row(), self.widest)
        if isinstance(self.starts, StartRanges):
            return compressed.fill_compressed(self.form, self.starts, optima, row)
        leaves = stable.count_leaves(self.starts)
        return stable.fill_stable_compressed(self.form, self.starts, optima, row, leaves)

    def blank_row(self) -> CompressedRow:
        return CompressedRow(np.empty((1, 0), compressed.INTERVAL), np.zeros(2, np.int64))

    def admit(self, row: CompressedRow, source: Floats, first: int, last: int) -> CompressedRow:
        # Two curves cross at most twice, so n starts make fewer than 2n intervals.
        row = _with_room(row, 2 * (row.intervals.shape[1] + last + 1 - first))
        compressed.admit_compressed(self.form, source, row, first, last)
        side, width = row.cursor
        return CompressedRow(row.intervals[side, None, :width].copy(), np.array([0, width]))

    def costs(self, row: CompressedRow, source: Floats, end: int, variances: Floats) -> Floats:
        edges, starts = self.intervals(row)
        start = starts[np.searchsorted(edges[1:-1], variances)]
        total = (self.form.sums[end] - self.form.sums[start]).sum(axis=-1)
        spread = variances + self.offset
        return source[start] + 2 * ((end - start) * np.log(spread) + total / spread)

    def intervals(self, row: CompressedRow) -> tuple[Floats, Ints]:
        # On a strided field, numpy's exp may take another path, which rounds differently.
        edges = np.append(self.terms.floor, np.exp(row.intervals["log"].copy()) - self.offset)
        return np.maximum(edges, self.terms.floor), row.intervals["start"][0]


def _with_room(row: CompressedRow, widest: int) -> CompressedRow:
    intervals = np.empty((2, 2 * widest + 1), compressed.INTERVAL)
    intervals[0, : row.intervals.shape[1]] = row.intervals[0]
    return CompressedRow(intervals, row.cursor.copy())


class SampledTable:
    """Rows as one entry for each of `variances` (§3.3.1)."""

    method = "sampled"

    def __init__(self, terms: Terms, starts: ValidStarts, variances: Floats | None) -> None:
        self.starts = starts
        self.variances = sampled.sample_variances(terms) if variances is None else variances
        self.samples = sampled.Samples(terms, self.variances)

    def fill(self, optima: Optima) -> bool:
        if isinstance(self.starts, StartRanges):
            sampled.fill_sampled(self.samples, self.starts, optima, self.blank_row())
        else:
            stable.fill_stable_sampled(self.samples, self.starts, optima, *self._plan)
        return True

    @cached_property
    def _plan(self) -> tuple[Ints, int]:
        assert not isinstance(self.starts, StartRanges)
        last_use, room = stable.plan_nodes(self.starts, stable.count_leaves(self.starts))
        if room * len(self.variances) * BYTES_AN_ENTRY > LARGEST_TREES:
            raise ValueError(
                f"This criterion keeps about {room // 2:,} starts in play at once, too many for "
                f"{len(self.variances)} sampled variances. Give fewer, or thin the track."
            )
        return last_use, room

    def blank_row(self) -> SampledRow:
        size = len(self.variances)
        return SampledRow(np.full(size, np.inf), np.full(size, -1))

    def admit(self, row: SampledRow, source: Floats, first: int, last: int) -> SampledRow:
        row = SampledRow(row.costs.copy(), row.starts.copy())
        sampled.admit_sampled(self.samples, source, row, first, last)
        return row

    def costs(self, row: SampledRow, source: Floats, end: int, variances: Floats) -> Floats:
        return np.interp(np.log(variances), np.log(self.variances), row.costs)

    def intervals(self, row: SampledRow) -> tuple[Floats, Ints]:
        """Run-length encoded: an interval ends halfway to the next sample with another start."""
        variances = self.variances
        if row.costs[0] == np.inf:
            return variances[:1], row.starts[:0]
        ends = np.flatnonzero(row.starts[1:] != row.starts[:-1])
        between = np.sqrt(variances[ends] * variances[ends + 1])
        edges = np.concatenate([variances[:1], between, variances[-1:]])
        return edges, row.starts[np.append(ends, -1)]

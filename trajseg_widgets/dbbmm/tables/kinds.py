"""The compressed and the sampled table behind one face: fill it, or replay and read one row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from . import compressed, sampled, stable_compressed, stable_sampled
from .curves import COUNT, ROUNDING, TOTAL, ClosedForm
from .intervals import INTERVAL, row_with_room
from .optima import Optima, Rows
from .sampled import SampledRow
from .samples import Samples
from .starts import StartRanges, ValidStarts
from .tree import count_leaves

# The most bytes that the sampled trees of a stable criterion may take.
LARGEST_TREES = 1e9
BYTES_AN_ENTRY = 12

# A value for each of some variances.
OverVariances = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class CompressedTable:
    """Rows as at most `widest` intervals of a continuous variance (§3.3.2)."""

    method: ClassVar[str] = "compressed"
    form: ClosedForm
    starts: ValidStarts
    widest: int

    def prepare(self) -> tuple[ModuleType, Any, Any]:
        """The module with `fill` and `compute_row`, the bridges' costs, and empty storage."""
        row = row_with_room(self.blank_row(0), self.widest)
        if isinstance(self.starts, StartRanges):
            return compressed, self.form, row
        tree = stable_compressed.blank_tree(count_leaves(self.starts), row)
        return stable_compressed, self.form, tree

    def blank_row(self, first: int) -> NDArray[np.void]:
        """A row for starts from `first` on, with none yet."""
        return np.empty(0, INTERVAL)

    def offer(self, row: NDArray[np.void], opt: Floats, first: int, last: int) -> NDArray[np.void]:
        """The row after the starts `first` .. `last`, by the step that `fill` takes."""
        # Two curves cross at most twice, so n starts make fewer than 2n intervals.
        growing = row_with_room(row, 2 * (len(row) + last + 1 - first))
        compressed.offer_starts(self.form, opt, growing, first, last)
        return growing.intervals[: growing.width[0]].copy()

    def costs(self, row: NDArray[np.void], opt: Floats, end: int) -> OverVariances:
        """The row's entries, with the last segments run up to row `end`."""
        edges, starts = self.intervals(row)

        def at(variances: Floats) -> Floats:
            start = starts[np.searchsorted(edges[1:-1], variances)]
            sums, spread = self.form.sums[end] - self.form.sums[start], variances + self.form.offset
            total = sums[..., TOTAL] + sums[..., ROUNDING]
            return opt[start] + 2 * (sums[..., COUNT] * np.log(spread) + total / spread)

        return at

    def intervals(self, row: NDArray[np.void]) -> tuple[Floats, Ints]:
        """The w + 1 variances that bound the row's intervals, and their w starts."""
        # On a strided field, numpy's exp may take another path, which rounds differently.
        edges = np.append(self.form.floor, np.exp(row["log"].copy()) - self.form.offset)
        return np.maximum(edges, self.form.floor), row["start"]


@dataclass(frozen=True, eq=False)
class SampledTable:
    """Rows as one entry for each sampled variance (§3.3.1), with `CompressedTable`'s methods."""

    method: ClassVar[str] = "sampled"
    samples: Samples
    starts: ValidStarts

    def prepare(self) -> tuple[ModuleType, Any, Any]:
        if isinstance(self.starts, StartRanges):
            return sampled, self.samples, self.blank_row(0)
        size = len(self.samples.variances)
        if int(self._slots.max()) * size * BYTES_AN_ENTRY > LARGEST_TREES:
            raise ValueError(
                f"This criterion keeps about {self._slots.max() // 2:,} starts in play at once, "
                f"too many for {size} sampled variances. Give fewer, or thin the track."
            )
        return stable_sampled, self.samples, stable_sampled.blank_trees(self._slots, size)

    @cached_property
    def _slots(self) -> Rows:
        assert not isinstance(self.starts, StartRanges)
        return stable_sampled.plan_slots(self.starts)

    def blank_row(self, first: int) -> SampledRow:
        return sampled.blank_row(len(self.samples.variances), first)

    def offer(self, row: SampledRow, opt: Floats, first: int, last: int) -> SampledRow:
        row = _copy(row)
        sampled.offer_starts(self.samples, opt, row, first, last)
        return row

    def costs(self, row: SampledRow, opt: Floats, end: int) -> OverVariances:
        row = _copy(row)
        sampled.move_to_row(self.samples, row, end)
        return lambda at: np.interp(np.log(at), np.log(self.samples.variances), row.information)

    def intervals(self, row: SampledRow) -> tuple[Floats, Ints]:
        """Run-length encoded: an interval ends halfway to the next sample with another start."""
        variances, starts = self.samples.variances, row.last.astype(np.int64)
        if row.information[0] == np.inf:
            return variances[:1], starts[:0]
        ends = np.flatnonzero(starts[1:] != starts[:-1])
        between = np.sqrt(variances[ends] * variances[ends + 1])
        edges = np.concatenate([variances[:1], between, variances[-1:]])
        return edges, starts[np.append(ends, -1)]


def _copy(row: Any) -> SampledRow:
    return SampledRow(*(part.copy() for part in row))


OptLastFixed = CompressedTable | SampledTable


def fill(table: OptLastFixed, optima: Optima) -> bool:
    """Write Opt_i for every row, or give up because a row has no room."""
    kernels, costs, storage = table.prepare()
    return kernels.fill(costs, table.starts, optima, storage, len(optima.optimum) - 1)

"""The compressed start-stop matrix and its Boolean algebra (Alewijnse §2.3)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Bools, Ints
from ..compilation import kernel

Indices = NDArray[np.int32]


class Blocks(NamedTuple):
    """Runs of valid starts, in the form that kernels take.

    Stop j has the blocks b in `range(offsets[j], offsets[j + 1])`, and each holds the starts
    `first[b]` to `last[b]` inclusive. A row's blocks rise, never touch, and end before j.
    """

    offsets: Indices
    first: Indices
    last: Indices


@dataclass(frozen=True, eq=False, repr=False)
class StartStopMatrix:
    """Which segments (start, stop) of a track are valid. `criterion.matrix(track)` makes one.

    Each stop has a row, which is stored as blocks: runs of valid starts (§2.3). `&`, `|` and `~`
    take O(n + λ) time for λ blocks (Lemmas 7 to 9), and `matrix[start, stop]` takes O(log n).

    Args:
        blocks: The rows' blocks. `from_dense`, `from_ranges` and `from_blocks` make them for you.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> matrix = ts.criteria.Disk(6).matrix(track)
        >>> matrix[0, 3], matrix[0, 4], matrix.row(3)
        (True, False, [(0, 2)])
    """

    blocks: Blocks

    @classmethod
    def from_ranges(cls, first: Ints, last: Ints) -> "StartStopMatrix":
        """The matrix whose row j holds those of the starts `first[j]` to `last[j]` before j.

        Args:
            first, last: The first and last valid start of each row.
        """
        blocks = _allocate(len(first), len(first))
        _fill_ranges(first, last, blocks)
        return _trimmed(blocks)

    @classmethod
    def from_blocks(cls, fixes: int, stops: Ints, first: Ints, last: Ints) -> "StartStopMatrix":
        """The matrix with these blocks, in any order. They may be empty or touch, not overlap.

        Args:
            fixes: The number of fixes.
            stops: The row of each block.
            first, last: The first and last start of each block.
        """
        filled = np.flatnonzero(first <= last)
        order = filled[np.argsort((stops * np.int64(fixes) + first)[filled], kind="stable")]
        stops, first, last = stops[order], first[order], last[order]
        is_apart = np.ones(len(order) + 1, np.bool_)
        is_apart[1:-1] = (stops[1:] != stops[:-1]) | (first[1:] > last[:-1] + 1)
        opens, closes = is_apart[:-1], is_apart[1:]
        offsets = np.append(0, np.cumsum(np.bincount(stops[opens], minlength=fixes)))
        return cls(
            Blocks(*(column.astype(np.int32) for column in (offsets, first[opens], last[closes])))
        )

    @classmethod
    def from_dense(cls, valid: ArrayLike) -> "StartStopMatrix":
        """Compress a square array `valid[start, stop]`, of which only start < stop is read.

        Args:
            valid: A square array of truth values.
        """
        rows = np.triu(np.asarray(valid, dtype=bool), 1).T
        stops, edges = np.nonzero(np.diff(rows, prepend=False, append=False))
        return cls.from_blocks(len(rows), stops[::2], edges[::2], edges[1::2] - 1)

    def __len__(self) -> int:
        return len(self.blocks.offsets) - 1

    @property
    def block_count(self) -> int:
        """The number of blocks, which sets the solver's cost (Theorem 17)."""
        return len(self.blocks.first)

    @property
    def stability(self) -> int:
        """λ of Definition 6: how often validity changes along a row, summed over the rows."""
        at_an_end = np.count_nonzero(self.blocks.first == 0)
        at_an_end += np.count_nonzero(self.blocks.last == self.block_stops() - 1)
        return 2 * self.block_count - int(at_an_end)

    @property
    def nbytes(self) -> int:
        """The memory that the blocks take."""
        return sum(column.nbytes for column in self.blocks)

    def block_stops(self) -> Ints:
        """The row of each block."""
        return np.repeat(np.arange(len(self)), np.diff(self.blocks.offsets))

    def row(self, stop: int) -> list[tuple[int, int]]:
        """The first and last start of each block of valid segments that end at `stop`.

        Args:
            stop: The fix at which the segments end.
        """
        offsets, first, last = self.blocks
        stop = range(len(self))[stop]
        span = slice(offsets[stop], offsets[stop + 1])
        return list(zip(first[span].tolist(), last[span].tolist(), strict=True))

    def rows(self, stops: Ints) -> Blocks:
        """The blocks of the chosen rows alone, in the order given.

        Args:
            stops: The rows' fixes.
        """
        offsets, first, last = self.blocks
        sizes = offsets[stops + 1] - offsets[stops]
        ends = np.cumsum(sizes)
        chosen = np.arange(sizes.sum()) + np.repeat(offsets[stops + 1] - ends, sizes)
        return Blocks(np.append(0, ends).astype(np.int32), first[chosen], last[chosen])

    def valid_stops(self, start: int) -> Ints:
        """The stops of the valid segments that begin at `start`, in O(λ).

        Args:
            start: The fix at which the segments begin.
        """
        offsets, first, last = self.blocks
        return np.searchsorted(offsets, np.flatnonzero((first <= start) & (start <= last)) + 1) - 1

    def furthest_stops(self) -> Ints:
        """For each start, the stop of its longest valid segment, or itself if it has none."""
        stops = np.arange(len(self))
        _find_furthest_stops(self.blocks, np.arange(len(self)), stops)
        return stops

    def holds(self, starts: ArrayLike, stops: ArrayLike) -> Bools:
        """Whether each segment is valid. The arguments broadcast as numpy's do.

        Args:
            starts, stops: The first and last fix of each segment.
        """
        pairs = np.array(np.broadcast_arrays(starts, stops), dtype=np.int64, order="C")
        if pairs.size and not 0 <= pairs.min() <= pairs.max() < len(self):
            raise IndexError(f"Starts and stops must be fixes from 0 to {len(self) - 1}.")
        valid = np.empty(pairs.shape[1:], np.bool_)
        _look_up(self.blocks, pairs.reshape(2, -1), valid.reshape(-1))
        return valid

    def __getitem__(self, segment: tuple[int, int]) -> bool:
        return bool(self.holds(*segment))

    def to_dense(self) -> Bools:
        """The uncompressed matrix `valid[start, stop]`, in O(n²)."""
        fixes = np.arange(len(self))
        return self.holds(fixes[:, None], fixes)

    def __and__(self, other: "StartStopMatrix") -> "StartStopMatrix":
        blocks = self._room_to_combine(other)
        _intersect(self.blocks, other.blocks, blocks)
        return _trimmed(blocks)

    def __or__(self, other: "StartStopMatrix") -> "StartStopMatrix":
        blocks = self._room_to_combine(other)
        _unite(self.blocks, other.blocks, blocks)
        return _trimmed(blocks)

    def __invert__(self) -> "StartStopMatrix":
        blocks = _allocate(len(self), self.block_count + len(self))
        _complement(self.blocks, blocks)
        return _trimmed(blocks)

    def _room_to_combine(self, other: "StartStopMatrix") -> Blocks:
        if len(self) != len(other):
            raise ValueError(f"The matrices are of {len(self)} and {len(other)} fixes.")
        return _allocate(len(self), self.block_count + other.block_count)

    def __repr__(self) -> str:
        return f"<StartStopMatrix of {len(self):,} fixes in {self.block_count:,} blocks>"


def _allocate(fixes: int, capacity: int) -> Blocks:
    first, last = np.empty((2, capacity), np.int32)
    return Blocks(np.zeros(fixes + 1, np.int32), first, last)


def _trimmed(blocks: Blocks) -> StartStopMatrix:
    """The matrix of the blocks that were filled, without the room to spare."""
    offsets, first, last = blocks
    return StartStopMatrix(Blocks(offsets, first[: offsets[-1]].copy(), last[: offsets[-1]].copy()))


@kernel(allocates=False)
def _fill_ranges(first: Ints, last: Ints, out: Blocks) -> None:
    count = 0
    for stop in range(len(first)):
        out.first[count] = first[stop]
        out.last[count] = min(last[stop], stop - 1)
        count += out.first[count] <= out.last[count]
        out.offsets[stop + 1] = count


@kernel(allocates=False)
def _intersect(left: Blocks, right: Blocks, out: Blocks) -> None:
    count = 0
    for stop in range(len(out.offsets) - 1):
        a, b = left.offsets[stop], right.offsets[stop]
        while a < left.offsets[stop + 1] and b < right.offsets[stop + 1]:
            out.first[count] = max(left.first[a], right.first[b])
            out.last[count] = min(left.last[a], right.last[b])
            count += out.first[count] <= out.last[count]
            if left.last[a] < right.last[b]:
                a += 1
            else:
                b += 1
        out.offsets[stop + 1] = count


@kernel(allocates=False)
def _unite(left: Blocks, right: Blocks, out: Blocks) -> None:
    count = a = b = 0
    for stop in range(len(out.offsets) - 1):
        a_end, b_end = left.offsets[stop + 1], right.offsets[stop + 1]
        while a < a_end or b < b_end:
            if b == b_end or (a < a_end and left.first[a] <= right.first[b]):
                first, last = left.first[a], left.last[a]
                a += 1
            else:
                first, last = right.first[b], right.last[b]
                b += 1
            if count > out.offsets[stop] and first <= out.last[count - 1] + 1:
                out.last[count - 1] = max(out.last[count - 1], last)
            else:
                out.first[count], out.last[count] = first, last
                count += 1
        out.offsets[stop + 1] = count


@kernel(allocates=False)
def _complement(blocks: Blocks, out: Blocks) -> None:
    count = 0
    for stop in range(len(out.offsets) - 1):
        out.first[count] = 0
        for block in range(blocks.offsets[stop], blocks.offsets[stop + 1]):
            out.last[count] = blocks.first[block] - 1
            count += out.first[count] <= out.last[count]
            out.first[count] = blocks.last[block] + 1
        out.last[count] = stop - 1
        count += out.first[count] <= out.last[count]
        out.offsets[stop + 1] = count


@kernel(allocates=False)
def _look_up(blocks: Blocks, pairs: Ints, valid: Bools) -> None:
    for pair in range(len(valid)):
        start, stop = pairs[0, pair], pairs[1, pair]
        low, high = blocks.offsets[stop], blocks.offsets[stop + 1]
        while low < high:
            middle = (low + high) // 2
            if blocks.last[middle] < start:
                low = middle + 1
            else:
                high = middle
        valid[pair] = low < blocks.offsets[stop + 1] and blocks.first[low] <= start


@kernel(allocates=False)
def _find_furthest_stops(blocks: Blocks, next_open: Ints, stops: Ints) -> None:
    # Rows claim starts from the top down. `next_open` skips the claimed ones, as in union-find.
    for stop in range(len(stops) - 1, 0, -1):
        for block in range(blocks.offsets[stop], blocks.offsets[stop + 1]):
            start = blocks.first[block]
            while start <= blocks.last[block]:
                if next_open[start] == start:
                    stops[start] = stop
                    next_open[start] = start + 1
                else:
                    next_open[start] = next_open[next_open[start]]
                start = next_open[start]

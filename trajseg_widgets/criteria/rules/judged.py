"""Which of an attribute's values a segment is judged on (Alewijnse §2.4.1)."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...trajectory import Trajectory
from ...trajectory.attributes import DERIVED_ATTRIBUTES
from ..matrix import StartStopMatrix
from .rounding import Rounding

# For each choice of the end fixes that count: whether the first does, and whether the last does.
ENDS = {
    "first": (True, False),
    "last": (False, True),
    "both": (True, True),
    "neither": (False, False),
}


@dataclass(frozen=True, eq=False)
class JudgedValues:
    """The values that aren't missing, and the `fixes` that they belong to.

    Segment (i, j) is judged on `values[begins[i]:ends[j]]`. `first_starts[p]` is the first i
    whose values begin at p or later.
    """

    values: Floats
    fixes: Ints
    begins: Ints
    ends: Ints
    first_starts: Ints
    rounding: Rounding

    @classmethod
    def of(cls, track: Trajectory, attribute: str, ends: str | None) -> "JudgedValues":
        """By default a step's value counts at the fix that it leaves, and a turn inside only.

        A value that is derived from a gap's step is missing.
        """
        default = "neither" if attribute == "turning_angle" else "first"
        first_counts, last_counts = ENDS[ends or default]
        column = track.attribute(attribute)
        if np.isinf(column).any():
            raise ValueError(
                f"The attribute {attribute!r} is infinite at fix {np.isinf(column).argmax()}. "
                "Use NaN for a missing value."
            )
        present = ~np.isnan(column)
        if attribute not in DERIVED_ATTRIBUTES and not present.any():
            where = f" in {track.name!r}" if track.name else ""
            raise ValueError(
                f"The column {attribute!r} has no values{where}, so a rule on it would pass "
                "every segment. Choose another column."
            )
        if attribute in DERIVED_ATTRIBUTES and attribute != "net_displacement":
            present[track.gaps] = False
        if attribute == "turning_angle":
            present[track.gaps + 1] = False
        fixes = np.flatnonzero(present)
        values = column[fixes]
        before = np.zeros(len(track) + 1, np.int64)
        np.cumsum(present, out=before[1:])
        return cls(
            values,
            fixes,
            begins=before[:-1] if first_counts else before[1:],
            ends=before[1:] if last_counts else before[:-1],
            first_starts=np.concatenate([[0], fixes + first_counts, [len(track)]]),
            rounding=Rounding.of(track, attribute, values),
        )

    @property
    def nbytes(self) -> int:
        """The memory that the arrays take. `begins` and `ends` share theirs."""
        return self.values.nbytes + self.fixes.nbytes + self.ends.nbytes + self.first_starts.nbytes

    def matrix(self, longest: Ints) -> StartStopMatrix:
        """The segments that lie in the sweep's `longest` windows."""
        first = self.first_starts[np.append(0, longest)[self.ends]]
        return StartStopMatrix.from_ranges(first, np.arange(len(first)))

    def matrix_without_values(self) -> StartStopMatrix:
        """The segments that have no value to judge, and so break no rule."""
        return self.matrix(np.arange(1, len(self.values) + 1))

    def matrix_of_windows(self, last: Ints, low: Ints, high: Ints) -> StartStopMatrix:
        """The segments whose values end at `last[k]` and number `low[k]` to `high[k]`, for some k.

        No window may be given twice.
        """
        end = last + 1
        by_end = StartStopMatrix.from_blocks(len(self.values) + 1, end, end - high, end - low)
        offsets, first_values, last_values = by_end.rows(self.ends)
        stops = np.repeat(np.arange(len(self.ends)), np.diff(offsets))
        first, past = self.first_starts[first_values], self.first_starts[last_values + 1]
        return StartStopMatrix.from_blocks(
            len(self.ends), stops, first, np.minimum(past, stops) - 1
        )

    def length_in_stretch(self, track: Trajectory) -> Ints:
        """For each value, how many there are up to it since the last gap."""
        stretch_begins = self.begins[np.append(0, track.gaps + 1)]
        positions = np.arange(len(self.values))
        stretches = np.searchsorted(track.gaps, self.fixes)
        return positions + 1 - stretch_begins[stretches]

    def within(self, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
        """Every value judged in the segments: its position in `values`, and its segment's."""
        sizes = self.ends[stops] - self.begins[starts]
        owners = np.repeat(np.arange(len(starts)), sizes)
        shifts = self.ends[stops] - np.cumsum(sizes)
        return np.arange(len(owners)) + shifts[owners], owners

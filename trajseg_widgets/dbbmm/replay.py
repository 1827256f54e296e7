"""Any row of a filled table again, by the solver's own step from the nearest checkpoint."""

from typing import Any

import numpy as np

from .recurrence import Filled
from .rows import StartRanges, ValidStarts

MOST_CHECKPOINTS = 2048
LEAST_SPACING = 32

Runs = list[tuple[int, int]]


class Replay:
    """Rows in the table's own form. It keeps at most `MOST_CHECKPOINTS` of them.

    Under a stable criterion starts come and go, so a row is rebuilt from all its valid starts.
    """

    def __init__(self, filled: Filled, starts: ValidStarts) -> None:
        self.table, self.source = filled.table, filled.optima.source
        # A start with no segmentation before it is passed over, while its bridge still counts.
        self._nothing = np.full(len(self.source), np.inf)
        self._spacing = max(len(self.source) // MOST_CHECKPOINTS + 1, LEAST_SPACING)
        self._checkpoints: dict[int, Any] = {}
        self._recent = (-1, None)
        self.is_incremental = isinstance(starts, StartRanges)
        if isinstance(starts, StartRanges):
            for start in range(0, len(self.source) - 1, self._spacing):
                self._checkpoints[start] = self.row([(int(starts.earliest[start + 1]), start)])

    def row(self, runs: Runs) -> Any:
        """The row that has admitted these runs of starts."""
        row, reached = self.table.blank_row(), runs[0][0] - 1 if runs else 0
        for first, last in runs:
            if self.is_incremental:
                checkpoint = last - last % self._spacing
                for start, known in (
                    (checkpoint, self._checkpoints.get(checkpoint)),
                    self._recent,
                ):
                    if known is not None and reached < start <= last:
                        row, reached = known, start
            row = self.wait(row, reached, first - 1)
            row = self.table.admit(row, self.source, max(first, reached + 1), last)
            self._recent, reached = (last, row), last
        return row

    def wait(self, row: Any, reached: int, end: int) -> Any:
        """The row that was offered starts up to `reached`, extended to row `end` with no more."""
        return self.table.admit(row, self._nothing, reached + 1, end) if end > reached else row

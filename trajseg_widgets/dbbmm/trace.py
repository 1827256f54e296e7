"""What the dynamic program held and did at each row (Tables 3.1 and 3.2, Figure 3.7)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..checks import check_count
from .likelihood import fit_parts
from .program import DynamicProgram
from .tables.kinds import OverVariances
from .tables.optima import blank_optima, trace_back
from .tables.replay import Replay, Run, replay_work

# The starts that one picture may offer beyond one pass, if a criterion has its rows rebuilt.
PICTURE_WORK = {"compressed": 1_000_000, "sampled": 200_000}
FEWEST_COLUMNS = 8


class Intervals(NamedTuple):
    """At the variances `edges[k]` .. `edges[k + 1]`, the last segment starts at row `starts[k]`."""

    edges: Floats
    starts: Ints

    def start_at(self, variances: ArrayLike) -> Ints:
        """The start of the last segment for each variance."""
        return self.starts[np.searchsorted(self.edges[1:-1], np.asarray(variances))]


@dataclass(frozen=True, eq=False, kw_only=True)
class RowTrace:
    """Row i of OptLastFixed and the step that made it, as `TableTrace.row` returns them.

    The step compares extending each last segment with appending a new one (Figure 3.7).

    Attributes:
        row: The number i.
        intervals: The row's ranges of the variance, each with the best start of a last segment.
        information: A function that gives the row's entries at any variances.
        before: The intervals before the new start was offered.
        extend_information: A function that gives their entries, which are the curves of the step.
        compared_at: The latest valid start. The step is drawn at that row, since later bridges
            add the same to both options.
        appended: The start that became valid at this row, or None.
        append_information: The information of appending there, which is the line of the step.
        optimum: The information of Opt_i. It is infinite if no valid segmentation ends here.
        previous: The row at which the last segment of Opt_i starts, or None.
        expired: The starts in row i - 1 that a gap or the criterion now rules out.
        best_variance: The variance of the last segment of Opt_i.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> row = ts.segment_dbbmm(track, model="thesis").trace.row(110)
        >>> list(row.to_dataframe())
        ['low', 'high', 'start']
    """

    row: int
    intervals: Intervals
    information: OverVariances
    before: Intervals
    extend_information: OverVariances
    compared_at: int
    appended: int | None
    append_information: float
    optimum: float
    previous: int | None
    expired: Ints
    best_variance: float

    @property
    def width(self) -> int:
        """w, the number of intervals."""
        return len(self.intervals.starts)

    @property
    def fates(self) -> list[str]:
        """What became of each interval `before`: "extended", "split" or "replaced" by appending."""
        edges, starts = self.before
        fates = []
        for low, high, start in zip(edges[:-1], edges[1:], starts, strict=True):
            inside = (self.intervals.edges[1:] > low) & (self.intervals.edges[:-1] < high)
            kept = self.intervals.starts[inside] == start
            fates.append("extended" if kept.all() else "split" if kept.any() else "replaced")
        return fates

    @property
    def merges(self) -> int:
        """How often appended parts of neighbouring intervals joined."""
        gone = ~np.isin(self.before.edges[1:-1], self.intervals.edges)
        return int(np.count_nonzero(gone))

    def to_dataframe(self, variances: ArrayLike | None = None) -> pd.DataFrame:
        """The row as a table of intervals, like Table 3.2.

        Args:
            variances: Give an entry for each of these variances instead, like Table 3.1.
        """
        edges, starts = self.intervals
        if variances is None:
            return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "start": starts})
        values = np.asarray(variances, np.float64)[: None if self.width else 0]
        start, information = self.intervals.start_at(values), self.information(values)
        return pd.DataFrame({"variance": values, "start": start, "information": information})


class TableTrace:
    """The table behind a segmentation, to read row by row. Get it as `result.trace`.

    The rows run from 1 to `len(trace)`, and row i comes after i bridges. Making it takes about
    two solves, and a row is then replayed from the nearest of up to 2,048 checkpoints.

    Args:
        solver: The solver that gave the segmentation.
        penalty: Its penalty, as a number.
        n_segments: Its fixed number of segments, or None. There is then a table, or layer, for each
            number up to it, and this is the last.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> trace = ts.segment_dbbmm(track, model="thesis", n_segments=3).trace
        >>> len(trace), len(trace.path(750))
        (750, 4)
    """

    def __init__(self, solver: DynamicProgram, penalty: float, n_segments: int | None) -> None:
        self.solver, self.bridges, self.penalty = solver, solver.bridges, penalty
        self.layers = None if n_segments is None else n_segments - solver.bridgeless_count
        recurrence = solver.recurrence
        self.table, self._optima = (
            solver.fill(penalty) if self.layers is None else recurrence.fill_layer(self.layers)
        )
        self._starts, self._replay = recurrence.starts, Replay(self.table, self._optima.append_to)
        weight, logs = self.bridges.residuals.weight, np.log(2 * np.pi * self.bridges.weights)
        self._constants = np.append(0.0, np.cumsum(2 * weight * logs))
        self.method, self.variances = self.table.method, recurrence.variances

    def __len__(self) -> int:
        return len(self.bridges)

    @property
    def variance_limits(self) -> tuple[float, float]:
        """The lowest and highest variance in the table."""
        edges, _ = self.table.intervals(Replay(self.table, np.zeros(1)).row([(0, 0)]))
        return float(edges[0]), float(edges[-1])

    def layer(self, count: int) -> "TableTrace":
        """The table for `count` segments. Its rows append to those of the layer before.

        Args:
            count: The number of segments that have bridges, from 1 to `layers`.
        """
        if self.layers is None:
            raise ValueError("Only a fixed number of segments has layers.")
        if check_count("layer", count, at_least=1, at_most=self.layers) == self.layers:
            return self
        return TableTrace(self.solver, self.penalty, count + self.solver.bridgeless_count)

    def call(self, i: int) -> tuple[Callable[..., None], tuple[Any, ...]]:
        """The solver's own `compute_row`, and its arguments as they stand just before row i. O(n).

        Running it changes nothing that the solver keeps.

        Args:
            i: The row, from 1.
        """
        append_to = None if self.layers is None else self._optima.append_to
        kernels, costs, storage = self.table.prepare()
        arguments = costs, self._starts, blank_optima(len(self), self.penalty, append_to), storage
        kernels.fill(*arguments, self._checked(i) - 1)
        return kernels.compute_row, (*arguments, i)

    def row(self, i: int) -> RowTrace:
        """Row i, with the step that led to it.

        Args:
            i: The row, from 1.
        """
        runs, last_runs = self._starts.of_row(self._checked(i)), self._starts.of_row(i - 1)
        reached = runs[-1][1] if runs else i
        _, last_starts = self.table.intervals(self._replay.row(last_runs))
        is_new = bool(runs) and not _holds(last_runs, reached)
        line = self.append_information(reached, i) if is_new else np.inf
        earlier = _without_last(runs) if line < np.inf else runs
        before, extend_information = self.read(self._replay.row(earlier), reached, i)
        intervals, information = self.read(self._replay.row(runs), i, i)
        path = self.path(i)
        return RowTrace(
            row=i,
            intervals=intervals,
            information=information,
            before=before,
            extend_information=extend_information,
            compared_at=reached,
            appended=reached if line < np.inf else None,
            append_information=line,
            optimum=self.optimum(i),
            previous=int(path[-2]) if len(path) else None,
            expired=np.unique([s for s in last_starts if not _holds(runs, s)]).astype(np.int64),
            best_variance=float(self.path_variances(path[-2:])[0]) if len(path) else np.nan,
        )

    def read(self, row: Any, end: int, i: int) -> tuple[Intervals, OverVariances]:
        """A row in the table's own form as intervals, and its information at row `end`.

        Args:
            row: A row as the solver stores it.
            end: The row up to which its last segments are to run.
            i: The row that is being made, which tells how many gaps came before.
        """
        intervals = Intervals(*self.table.intervals(row))
        if len(intervals.starts) == 0:
            return intervals, lambda variances: np.full(np.shape(variances), np.inf)
        costs = self.table.costs(row, self._optima.append_to, end)
        constant = self.penalty + self._constant(end, i)
        return intervals, lambda variances: costs(np.asarray(variances)) + constant

    def optimum(self, i: int) -> float:
        """The information of Opt_i, which is infinite if there is none.

        Args:
            i: The row, from 1.
        """
        return float(self._optima.optimum[i]) + self._constant(i, i)

    def append_information(self, start: int, i: int) -> float:
        """The line of Figure 3.7, for a last segment from row `start` to row i.

        Args:
            start: The row at which the last segment starts.
            i: The row at which it ends.
        """
        return float(self._optima.append_to[start]) + self.penalty + self._constant(start, i)

    def path(self, i: int) -> Ints:
        """The rows at which the segments of Opt_i meet, or none if there is no Opt_i.

        Args:
            i: The row, from 1.
        """
        if np.isinf(self._optima.optimum[self._checked(i)]):
            return np.empty(0, np.int64)
        if self.layers is None:
            return trace_back(self._optima.previous, i)
        return self.solver.recurrence.trace_back(self.layers, i)

    def breakpoints(self, rows: Ints) -> Ints:
        """A path's rows as fixes, with those of the gaps on its way.

        Args:
            rows: Rows as `path` gives them.
        """
        if len(rows) == 0:
            return rows
        end, forced = self.bridges.last_fixes[rows[-1] - 1], self.solver.forced_breakpoints
        return np.union1d(self.bridges.first_fixes[rows[:-1]], np.append(forced[forced < end], end))

    def path_variances(self, rows: Ints) -> Floats:
        """The best variance between each two of the rows, which with classes is one of theirs.

        Args:
            rows: Rows as `path` gives them.
        """
        if len(rows) == 0:
            return np.empty(0)
        if classes := self.solver.classes:
            return np.array(list(classes.values()))[self.solver.likeliest_classes(rows)]
        residuals = self.bridges.residuals.take(slice(rows[0], rows[-1]))
        return fit_parts(residuals, rows - rows[0])[0]

    def picture(self, first: int, last: int, columns: int) -> dict[int, Intervals]:
        """The intervals of at most `columns` rows, spread evenly from `first` to `last`.

        Args:
            first, last: The first and last row to draw.
            columns: The most rows to give.
        """
        rows = self._spread(first, last, check_count("columns", columns, at_least=1))
        work = replay_work(map(self._starts.of_row, rows))
        if work > (allowed := len(self) + PICTURE_WORK[self.method]):
            fewer = max(len(rows) * allowed // work, FEWEST_COLUMNS)
            rows = self._spread(first, last, min(len(rows), fewer))
        replay, table = self._replay, self.table
        return {i: Intervals(*table.intervals(replay.row(self._starts.of_row(i)))) for i in rows}

    def _spread(self, first: int, last: int, count: int) -> list[int]:
        places = np.linspace(self._checked(first), self._checked(last), min(count, len(self)))
        return np.unique(places.round().astype(np.int64)).tolist()

    def _constant(self, end: int, i: int) -> float:
        """What the table leaves out up to row `end`, in the stretch of row i."""
        forced = np.searchsorted(self.solver.forced_breakpoints, self.bridges.last_fixes[i - 1])
        bridgeless = forced - np.searchsorted(self.bridges.stretch_rows, i)
        return float(self._constants[end] + self.penalty * bridgeless)

    def _checked(self, i: int) -> int:
        if not 1 <= check_count("row", i) <= len(self):
            raise IndexError(f"The table has the rows 1 to {len(self):,}, not {i}.")
        return i


def _holds(runs: list[Run], start: int) -> bool:
    return any(first <= start <= last for first, last in runs)


def _without_last(runs: list[Run]) -> list[Run]:
    first, last = runs[-1]
    return runs[:-1] + ([(first, last - 1)] if last > first else [])

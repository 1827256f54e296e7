"""The OptLastFixed table, a row at a time (Alewijnse §3.3 and §3.4).

The solver has four ways to compute a row: compressed or sampled, and with a tree or without.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...dbbmm import DbbmmSegmentation
from ...dbbmm.tables import compressed
from ...dbbmm.tables.intervals import CompressedRow
from ...dbbmm.tables.sampled import SampledRow
from ...dbbmm.tables.stable_sampled import SampledTrees
from ...dbbmm.trace import Intervals, TableTrace
from ...display.drawing import Drawing, Span
from ...trajectory.units import counted, format_number
from ..payloads import pack
from .run import Call, Panes, Run, says
from .table_panes import Row, TablePanes, format_information, format_interval
from .tracing import Function, Moment, watch

NO_INTERVALS = Intervals(np.ones(1), np.empty(0, np.int64))


def path_payload(rows: Ints, variances: Floats) -> dict[str, bytes]:
    return {"rows": pack(rows, np.int32), "variances": pack(variances, np.float64)}


class TableRun(Run):
    """A pass for each row of the result's table, or of one `layer`. A pass is a call of its own."""

    pass_name = "row"

    # The pass so far: its row, the start that it offers, what is drawn, and Opt_i once it is found.
    i: int
    new: int | None
    curves: Drawing
    strip: Intervals
    focus: Span | None
    path: Ints | None

    def __init__(self, result: DbbmmSegmentation, layer: int, shown: Span) -> None:
        self.result, self.layer, self.shown = result, layer, shown
        self.term = "step" if result.model == "steps" else "bridge"

    @cached_property
    def trace(self) -> TableTrace:
        return self.result.trace.layer(self.layer) if self.layer else self.result.trace

    @cached_property
    def function(self) -> Function:  # type: ignore[override]
        return self.trace.call(1)[0]

    @property
    def into(self) -> tuple[Function, ...]:  # type: ignore[override]
        return (compressed.extend_or_append,) if self.function is compressed.compute_row else ()

    @property
    def passes(self) -> range:
        return range(1, len(self.result.trace) + 1)

    def call(self, skipped: int) -> Call:
        _, (*arguments, _) = self.trace.call(skipped + 1)
        self.optima, self.storage = arguments[2:]
        self.drawer = TablePanes(self.result, self.trace, self.shown)
        return Call(arguments)

    def run_passes(self, wanted: range, watcher: Callable[[Moment], None]) -> None:
        arguments = self.call(wanted[0] - 1).arguments

        def numbered(moment: Moment) -> None:
            watcher(replace(moment, number=moment["i"] - 1))

        for i in wanted:
            watch(self.function, (*arguments, i), numbered, into=self.into)

    def panes(self, moment: Moment) -> Panes:
        panes: Panes = {
            "Step": self.drawer.with_strip(self.curves, self.strip, self.focus, self.i),
            **self.lists,
        }
        if self.layer:
            panes["Layers"] = self.drawer.layers(
                self.i, NO_INTERVALS.starts if self.path is None else self.path
            )
        return panes

    def cursor(self, moment: Moment) -> dict[str, Any]:
        if self.path is None:
            return {}
        # With no Opt_i, nothing is segmented yet.
        breakpoints = self.trace.breakpoints(self.path) if len(self.path) else [0]
        return {
            "path": path_payload(self.path, self.trace.path_variances(self.path)),
            "breakpoints": pack(breakpoints, np.int32),
        }

    def _stored_row(self, end: int) -> Row:
        """The row as the solver holds it now, up to row `end`."""
        stored = self.storage
        if isinstance(stored, CompressedRow):
            stored = stored.intervals[: stored.width[0]].copy()
        elif isinstance(stored, SampledRow) or (isinstance(stored, SampledTrees) and end == self.i):
            row = stored if isinstance(stored, SampledRow) else stored.row
            # The trace reads rows without the last segment's penalty, and adds that itself.
            stored = row._replace(information=row.information - self.optima.penalty)
        else:
            return Row(NO_INTERVALS, np.asarray, end)
        return Row(*self.trace.read(stored, end, self.i), end)

    def _show_row(self, row: Row, best: tuple[int, float] | None = None) -> None:
        """List the row. Draw it too, unless the drawing holds this pass's comparison."""
        self.strip, self.focus = row.intervals, None
        self.lists: Panes = {
            "Compressed": self.drawer.compressed(row, best),
            "Uncompressed": self.drawer.uncompressed(row),
        }
        if self.new is None:
            self.curves = self.drawer.curves(row, math.inf)

    def _compare(self, new: int) -> str:
        """Draw the row against the line that appends at row `new`, and say what that costs."""
        self.new, row, line = new, self._stored_row(new), self.trace.append_information(new, self.i)
        self.curves, self.strip = self.drawer.curves(row, line), NO_INTERVALS
        if np.isinf(line):
            return f"A segment may now start at row {new:,}, but no segmentation leads up to it."
        before = f"the optimum of layer {self.layer - 1} up to there"
        return (
            f"A new segment may start at row {new:,}. Appending it costs "
            f"{before if self.layer else 'the optimum up to there plus one penalty'}: "
            f"{format_information(line)}, whatever its variance."
        )

    def _variance(self, variance: float) -> str:
        return f"{format_number(variance)}\N{NO-BREAK SPACE}{self.result.variance_unit}"

    def _span(self, *edges: Any) -> Span:
        """The variances at two edges of the compressed table."""
        _, offsets, floor, _ = self.trace.bridges.residuals
        low, high = (max(math.exp(edge.log) - offsets[0], floor) for edge in edges)
        return low, high

    @says("def compute_row")
    def begin(self, moment: Moment) -> str:
        self.i = i = moment["i"]
        self.new = self.path = None
        self._show_row(self._stored_row(i - 1))
        measure = "−2 log L" if self.layer else "information: −2 log L plus a penalty a segment"
        return (
            f"Row {i:,} adds the {self.term} that ends at fix "
            f"{self.trace.bridges.last_fixes[i - 1]:,}. "
            f"For each variance of the last segment, it asks which start gives the least {measure}."
        )

    @says("clear(row")
    def clear(self, moment: Moment) -> str | None:
        self._show_row(self._stored_row(self.i - 1))
        return "A gap lies just before, so no earlier segment can go on." if self.i > 1 else None

    @says("extend(samples")
    def extend(self, moment: Moment) -> str:
        if isinstance(self.storage, SampledRow):
            self._show_row(self._stored_row(self.i))
        return (
            f"At each of the {len(self.trace.variances):,} variances, every last segment is "
            f"extended by the new {self.term}, at that {self.term}'s cost."
        )

    @says("def extend_or_append")
    def offer_start(self, moment: Moment) -> str:
        return self._compare(moment["new"])

    @says("part_below(")
    def cut_interval(self, moment: Moment) -> str:
        self.focus = self._span(moment["low"], moment["high"])
        kept, start = self._span(moment["left"], moment["right"]), moment["start"]
        subject = (
            f"At the variances {format_interval(*self.focus)}, the last segment so far starts at "
            f"row {start:,}. Its curve lies"
        )
        if not moment["left"].log < moment["right"].log:
            return f"{subject} above the dashes throughout, so appending is better."
        if kept == self.focus:
            return f"{subject} below the dashes throughout, so extending is better."
        return (
            f"{subject} below the dashes only from {format_interval(*kept)}, so the interval is "
            "cut."
        )

    @says("add_piece(")
    def add_piece(self, moment: Moment) -> str:
        self.strip = Intervals(
            *self.trace.table.intervals(self.storage.pieces[: moment["pieces"]].copy())
        )
        span, start = format_interval(*self.strip.edges[-2:]), self.strip.starts[-1]
        if start == self.new:
            return f"Append: at the variances {span}, a new last segment starts at row {start:,}."
        return f"Extend: at the variances {span}, the last segment from row {start:,} goes on."

    @says("merge_neighbours(")
    def merge(self, moment: Moment) -> str:
        self._show_row(self._stored_row(self.i))
        width, pieces = len(self.strip.starts), moment["pieces"]
        merged = f"Neighbours with the same start are joined, so {pieces} pieces become {width}. "
        return (
            f"{merged if pieces > width else ''}The row has w = {counted(width, 'interval')}. Each "
            "is a range of variances that share their best start, and the work for a row grows "
            "with w."
        )

    @says("for new in range")
    def offer_start_to_samples(self, moment: Moment) -> str | None:
        is_offered = moment.is_entered and isinstance(self.storage, SampledRow)
        return self._compare(moment["new"]) if is_offered else None

    @says("append_where_better(")
    def append(self, moment: Moment) -> str | None:
        self._show_row(self._stored_row(self.i))
        if np.isinf(self.optima.append_to[self.new]):
            return None
        won, size = np.count_nonzero(self.storage.last == self.new), len(self.storage.last)
        return (
            f"Appending is better at {won:,} of the {size:,} variances. Neighbours with the same "
            f"best start make an interval, and the row has w = {len(self.strip.starts):,} of them."
        )

    @says("get_minimal_info(")
    def search_block(self, moment: Moment) -> str:
        blocks, block = moment["blocks"], moment["block"]
        if isinstance(self.storage, SampledTrees):
            self._show_row(self._stored_row(self.i))
        return (
            f"The rows {blocks.firsts[block]:,} to {blocks.lasts[block]:,} are a block of valid "
            "starts. Under this criterion starts come and go, so a tree keeps them. It finds the "
            "best of a block without trying each."
        )

    @says("if has_valid_start")
    def give_up(self, moment: Moment) -> str | None:
        return None if moment.is_entered else self.finish()

    @says("optima.previous[i] =")
    def finish_without_tree(self, moment: Moment) -> str | None:
        return self.finish() if isinstance(self.storage, CompressedRow | SampledRow) else None

    @says("insert(")
    def insert(self, moment: Moment) -> str:
        return f"{self.finish()} The tree gets a leaf for a last segment from row {self.i:,}."

    def finish(self) -> str:
        i, row = self.i, self._stored_row(self.i)
        self.path = self.trace.path(i)
        if np.isinf(self.optima.optimum[i]):
            self._show_row(row)
            exactly = f" into exactly {counted(self.layer, 'segment')}" if self.layer else ""
            return f"No valid segmentation{exactly} ends at row {i:,}, so this row is empty."
        if not len(row.intervals.starts):
            # The tree of the compressed table finds Opt_i without forming the row.
            replayed = self.trace.row(i)
            row = Row(replayed.intervals, replayed.information, i)
        start = int(self.optima.previous[i])
        (variance,) = self.trace.path_variances(np.array([start, i]))
        self._show_row(row, (start, variance))
        optimum = format_information(self.trace.optimum(i))
        layer = f" of layer {self.layer - 1:,}" if self.layer else ""
        found = (
            f"The optimum of row {i:,} is its least entry, {optimum}. Its last segment starts at "
            f"row {start:,}{layer}"
        )
        if self.result.classes:
            return f"{found}."
        if self.trace.method == "sampled":
            return (
                f"{found}. The table chooses among the sampled variances only; fitted freely, "
                f"that segment's is {self._variance(variance)}."
            )
        return f"{found}, and fits a variance of {self._variance(variance)}."

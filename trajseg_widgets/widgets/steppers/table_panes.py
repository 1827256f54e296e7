"""A row of the OptLastFixed table as Figure 3.7 and Tables 3.1 and 3.2, and its layers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...dbbmm import DbbmmSegmentation
from ...dbbmm.trace import Intervals, TableTrace
from ...display.dp_step import extend_curves, information_range, variances_within
from ...display.dp_table import PALETTE, start_colours
from ...display.drawing import Axis, Drawing, ListRow, Mark, RowList, Span, box, dots, line
from ...trajectory.units import counted, format_number

# The new row's strip along the axis, as a share of the drawing's height.
STRIP = 0.06
MOST_NOTED_LAYERS = 100


class Row(NamedTuple):
    """Intervals, and the information at any variances with the last segments run up to `end`."""

    intervals: Intervals
    information: Callable[[Floats], Floats]
    end: int


def format_information(value: float) -> str:
    return f"{value:,.1f}" if abs(value) < 1e8 else format_number(value)


def format_interval(low: float, high: float) -> str:
    """Both ends, with enough digits to differ."""
    ends = format_number(low), format_number(high)
    return f"{ends[0]} to {ends[1]}" if ends[0] != ends[1] else f"{low:.6g} to {high:.6g}"


def _each(intervals: Intervals) -> Iterator[tuple[float, float, int]]:
    edges, starts = intervals.edges.tolist(), intervals.starts.tolist()
    return zip(edges[:-1], edges[1:], starts, strict=True)


@dataclass(frozen=True, eq=False)
class TablePanes:
    """`trace` is the table of `result`, or one of its layers. The variances `shown` are drawn."""

    result: DbbmmSegmentation
    trace: TableTrace
    shown: Span

    def _colour(self, start: int) -> str:
        return PALETTE[start_colours(self.result, start)]

    def _fixes(self, start: int, end: int) -> tuple[int, int]:
        return int(self.trace.bridges.first_fixes[start]), int(
            self.trace.bridges.last_fixes[end - 1]
        )

    def curves(self, row: Row, append_line: float) -> Drawing:
        """Figure 3.7. `append_line` is infinite where nothing can be appended."""
        curves = extend_curves(self.trace, row.intervals, row.information, self.shown)
        up = information_range(append_line, curves, self.result.penalty)
        draw, size = (dots, 5) if self.result.classes else (line, 2)
        marks = [draw(c.variances, c.information, self._colour(c.start), size) for c in curves]
        caption = "A curve is the information of extending the last segment from one start."
        if np.isfinite(append_line):
            marks.append(line(self.shown, (append_line, append_line), "ink", dashed=True))
            caption = "A curve extends a last segment, and the dashes append one. The lower wins."
        caption += " The code's costs omit terms that all share."
        across = Axis(*self.shown, f"variance ({self.result.variance_unit})", "log")
        return Drawing(across, Axis(*up, f"information at row {row.end:,}"), tuple(marks), caption)

    def with_strip(self, curves: Drawing, strip: Intervals, focus: Span | None, i: int) -> Drawing:
        """The curves over the intervals of the row that is being made, with `focus` shaded."""
        bottom, top = curves.y[:2]
        marks = [box(focus, (bottom, top), "accent", 0.12)] if focus else []
        for low, high, start in _each(strip):
            if (across := (max(low, self.shown[0]), min(high, self.shown[1])))[0] < across[1]:
                note, fixes = f"The last segment starts at row {start:,}", self._fixes(start, i)
                up, colour = (bottom, bottom + STRIP * (top - bottom)), self._colour(start)
                marks.append(box(across, (bottom, top), colour, 0, note=note, fixes=fixes))
                marks.append(box(across, up, colour, 0.7, f"{start}", border=0.5))
        return curves._replace(marks=(*marks, *curves.marks))

    def compressed(self, row: Row, best: tuple[int, float] | None) -> RowList:
        """Table 3.2. `best` is the start and the variance of the row's optimum, once known."""
        lines = []
        for low, high, start in _each(row.intervals):
            variances = variances_within(self.trace, low, high)
            if best and self.trace.method == "compressed" and low <= best[1] <= high:
                variances = np.append(variances, best[1])
            least = float(row.information(variances).min())
            lines.append((least, format_interval(low, high), start))
        lowest = min(lines, default=None) if best else None
        rows = tuple(
            ListRow(
                (span, f"{start:,}", format_information(least)),
                self._colour(start),
                self._fixes(start, max(row.end, start + 1)),
                is_best=(least, span, start) == lowest,
            )
            for least, span, start in lines
        )
        caption = (
            f"Row {row.end:,} as in Table 3.2. Its width w is {counted(len(rows), 'interval')}."
        )
        return RowList(("variances", "start", "least information"), rows, caption)

    def uncompressed(self, row: Row) -> RowList:
        """Table 3.1, with the repetitions counted."""
        variances, rows = self.trace.variances, []
        starts = row.intervals.start_at(variances) if len(row.intervals.starts) else np.empty(0)
        firsts = np.flatnonzero(np.diff(starts, prepend=-1)).tolist()
        for first, end in pairwise([*firsts, len(starts)]):
            start, (information,) = int(starts[first]), row.information(variances[[first]])
            key = self._colour(start), self._fixes(start, max(row.end, start + 1))
            cells = format_number(variances[first]), f"{start:,}", format_information(information)
            rows.append(ListRow(cells, *key))
            if end - first > 1:
                rows.append(ListRow((f"{end - first - 1:,} more", f"{start:,}", "⋮"), *key))
        caption = (
            f"Row {row.end:,} as in Table 3.1: an entry for each of {len(variances):,} variances."
        )
        return RowList(("variance", "start", "information"), tuple(rows), caption)

    def layers(self, i: int, path: Ints) -> Drawing:
        """The back-pointers from row `i` of this layer down to layer 0. `path` may be empty."""
        layer, most = self.trace.layers or 0, self.result.trace.layers or 0
        marks: list[Mark] = [box((0, len(self.trace)), (layer - 0.5, layer + 0.5), "accent", 0.12)]
        marks += [line(path, range(len(path)), "ink"), dots(path, range(len(path)), "ink", 2.5)]
        if len(path) <= MOST_NOTED_LAYERS:
            for number, (start, end) in enumerate(pairwise(path.tolist()), start=1):
                note = (
                    f"Row {end:,} of layer {number:,} points back to row {start:,} of layer "
                    f"{number - 1:,}"
                )
                sides = (start, end), (number - 1, number)
                marks.append(box(*sides, "muted", 0.15, note=note, fixes=self._fixes(start, end)))
        marks.append(dots([i], [layer], "accent", 5))
        caption = (
            "Layer m is the table for exactly m segments. A back-pointer leads one layer down."
        )
        across, up = (
            Axis(0, len(self.trace) * 1.02, "row i", "count"),
            Axis(0, most + 0.5, "layer", "count"),
        )
        return Drawing(across, up, tuple(marks), caption)

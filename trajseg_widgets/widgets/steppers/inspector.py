"""The DP-table inspector. The browser holds only the rows around its window."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets
import numpy as np
import traitlets

from ... import plots
from ...dbbmm import DbbmmSegmentation, segment_dbbmm
from ...dbbmm.trace import RowTrace
from ...display.dp_table import (
    OPENING_ROWS,
    PALETTE,
    opening_row,
    row_title,
    start_colours,
    table_cells,
    variance_range,
)
from ...trajectory.units import counted, format_number
from ..payloads import pack
from ..view import Source
from .stepper import Payload, Scene, Stepper, is_small
from .table_run import TableRun, path_payload

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The window shows up to one page of columns. The pages around it are sent too, for panning.
SMALLEST_PAGE, PAGE_COLUMNS = 16, 512

NO_TABLE = "The DP table belongs to a Brownian bridge segmentation, and there is none yet."


@dataclass(frozen=True, eq=False)
class _Subject:
    """The table of `result`, which is the link's (`given`) or the thesis's on the same track.

    `runs` are by layer, with "0" for a table without layers. `cells` are the latest that were sent.
    """

    given: DbbmmSegmentation
    result: DbbmmSegmentation
    runs: dict[str, TableRun]
    summary: Payload
    cells: dict[str, tuple[tuple[int, int, int], Payload]] = field(default_factory=dict)

    def cells_of(self, name: str, pages: tuple[int, int, int]) -> Payload:
        if name not in self.cells or self.cells[name][0] != pages:
            self.cells[name] = pages, _cells_payload(self.runs[name], *pages)
        return self.cells[name][1]


class TableInspector(Stepper, bundle="inspector"):
    """Step through the table that found a dBBMM segmentation, row by row (Alewijnse §3.3).

    It shows the OptLastFixed table, the solver's own code, and the comparison that each line
    makes. Every argument but `source` is also a trait, which you can set or observe later.

    Args:
        source: A result of `segment_dbbmm`, or a `Link` that holds one.
        row: The current row, from 1. Row i comes after i bridges. It also follows the link's
            current fix. By default it is a row in which something happens.
        window: The first and last row on screen. By default they lie around `row`.
        layer: With a fixed number of segments, show the table for so many. By default it is the
            table for all of them.
        thesis: Show the compressed table of the thesis's model on the same track instead.
        show_on_map: Let a linked map show the optimum up to `row` in place of the result.
        line: The step within the row, from 0. The default, -1, is its last.
        pane: The title of the picture beside the table, such as "Step" or "Compressed".
        layout: The widget's size and borders, as for any ipywidget.

    Example:
        >>> track = ts.datasets.teaching_track().track
        >>> result = ts.segment_dbbmm(track, model="thesis", criterion=None)
        >>> inspector = ts.widgets.TableInspector(result, row=4)
        >>> inspector.row_trace.row
        4
    """

    title = "OptLastFixed"

    row = traitlets.CInt(None, min=1, allow_none=True).tag(sync=True)
    window = traitlets.Tuple(
        traitlets.CFloat(), traitlets.CFloat(), default_value=None, allow_none=True
    ).tag(sync=True)
    show_on_map = traitlets.Bool(False).tag(sync=True)
    layer = traitlets.CInt(None, min=1, allow_none=True).tag(sync=True)
    thesis = traitlets.Bool(False).tag(sync=True)

    _summary = traitlets.Any().tag(sync=True)
    _cells = traitlets.Any().tag(sync=True)
    _is_active = traitlets.Bool(True).tag(sync=True)

    def __init__(
        self,
        source: Source = None,
        *,
        row: int | None = None,
        window: tuple[float, float] | None = None,
        layer: int | None = None,
        thesis: bool = False,
        show_on_map: bool = False,
        line: int = -1,
        pane: str = "",
        layout: ipywidgets.Layout | dict[str, Any] | None = None,
    ) -> None:
        traits: dict[str, Any] = {} if layout is None else {"layout": layout}
        traits |= {"row": row, "window": window, "layer": layer, "line": line, "pane": pane}
        traits |= {"thesis": thesis, "show_on_map": show_on_map}
        super().__init__(source, ["row", "window", "layer", "thesis"], **traits)
        traitlets.dlink((self, "active"), (self, "_is_active"))
        # The thesis's model has rows of its own.
        self.observe(lambda _: self._start_over(), "thesis")
        self.follow(self._go_to_current_fix, "current_fix")
        self._count = self._fixed_count()
        self.follow(self._leave_old_layer, "segmentation")

    @property
    def row_trace(self) -> RowTrace | None:
        """The row on screen, with the step that made it."""
        if (scene := self._settled_scene()) is None:
            return None
        row: RowTrace = scene.subject.runs[scene.current].trace.row(scene.number)
        return row

    def figure(self) -> "Figure":
        """The rows in the window, and beside them the step's drawing."""
        scene = self._shown_scene()
        run, size = scene.subject.runs[scene.current], scene.subject.summary["rows"]
        first, last = self.window or _rows_around(scene.number, size)
        window = (
            max(min(math.floor(first), size - math.ceil(last - first)), 0),
            min(math.ceil(last), size),
        )
        draw = partial(
            plots.plot_dp_table, run.result, scene.number, window=window, layer=run.layer or None
        )
        return self._figure_beside_pane(draw)

    @traitlets.validate("window")
    def _check_window(self, proposal: Any) -> Any:
        if proposal.value is not None and not 0 <= proposal.value[0] < proposal.value[1] < math.inf:
            raise traitlets.TraitError(f"window must be two rows in order, not {proposal.value}.")
        return proposal.value

    def _go_to_current_fix(self) -> None:
        result, fix = self.link.segmentation, self.link.current_fix
        if self.thesis and self._scene:
            result = self._scene.subject.result
        if isinstance(result, DbbmmSegmentation) and fix is not None:
            self.row = max(int(np.searchsorted(result.solver.bridges.first_fixes, fix)), 1)

    def _fixed_count(self) -> int | None:
        result = self.link.segmentation
        return result.n_segments if isinstance(result, DbbmmSegmentation) else None

    def _leave_old_layer(self) -> None:
        """Another number of segments opens on its own layer, wherever the reader had gone."""
        before, self._count = self._count, self._fixed_count()
        if before != self._count and self.layer is not None:
            self._start_over()

    def _start_over(self) -> None:
        self.set_options(row=None, window=None, layer=None, line=-1)

    def _plan(self, known: _Subject | None) -> Callable[[], Scene] | str:
        given = self.link.segmentation
        if not isinstance(given, DbbmmSegmentation):
            return NO_TABLE
        row, window, layer = self.row, self.window, self.layer
        thesis = self.thesis and _offers_thesis(given)

        def scene() -> Scene:
            is_known = known and known.given is given and (known.result is not given) == thesis
            subject = known if known and is_known else _subject_of(given, thesis)
            summary, runs = subject.summary, subject.runs
            number = min(row or summary["openingRow"], summary["rows"])
            name = str(min(layer or math.inf, summary["layers"] or 0))
            pages = _pages(window or _rows_around(number, summary["rows"]), summary["rows"])
            cells = {at: subject.cells_of(at, pages) for at in (runs if is_small(runs) else [name])}
            return Scene(subject, runs, name, number, {"_summary": summary, "_cells": cells})

        return scene

    def _summary_text(self) -> str:
        return f"{self.title} {self._summary['kind']}\n{self._summary['notice']}".rstrip()


def _offers_thesis(result: DbbmmSegmentation) -> bool:
    is_the_thesis = result.model == "thesis" and result.method == "compressed"
    return not is_the_thesis and any(last - first >= 2 for first, last in result.track.stretches)


def _subject_of(given: DbbmmSegmentation, thesis: bool) -> _Subject:
    result = segment_dbbmm(given.track, model="thesis", criterion=None) if thesis else given
    trace, shown = result.trace, variance_range(result)
    layers = range(1, trace.layers + 1) if trace.layers else [0]
    summary = {
        "rows": len(trace),
        "openingRow": (row := opening_row(result)),
        "opening": _rows_around(row, len(trace)),
        "range": shown,
        "unit": result.variance_unit,
        "palette": PALETTE,
        "kind": _kind(result),
        "notice": _thesis_notice(given, result) if thesis else "",
        "rowTitle": row_title(result),
        "layers": trace.layers,
        "offersThesis": _offers_thesis(given),
        "path": path_payload(result.rows, trace.path_variances(result.rows)),
    }
    return _Subject(given, result, {str(at): TableRun(result, at, shown) for at in layers}, summary)


def _thesis_notice(given: DbbmmSegmentation, result: DbbmmSegmentation) -> str:
    return (
        "This is not the table of your settings. It is the thesis's model with no location error, "
        f"no criterion and a penalty of {format_number(result.penalty)}, which gives "
        f"{counted(len(result), 'segment')}. Your settings give {len(given):,}."
    )


def _kind(result: DbbmmSegmentation) -> str:
    """Such as "over all variances"."""
    size = len(result.trace.variances)
    if result.classes:
        over = f"over the classes' {counted(size, 'variance')}"
    elif result.trace.method == "sampled":
        over = f"over {size:,} sampled variances: optimal on that grid only"
    else:
        over = "over all variances"
    count = result.n_segments
    return over if count is None else f"for exactly {counted(count, 'segment')}, {over}"


def _rows_around(row: int, size: int) -> tuple[int, int]:
    """The first rows, or as many around `row` if it is not among them."""
    first = 0 if row <= OPENING_ROWS else min(row - OPENING_ROWS // 2, size - OPENING_ROWS)
    return first, min(first + OPENING_ROWS, size)


def _pages(window: tuple[float, float], size: int) -> tuple[int, int, int]:
    """The first and last row to send, and how many."""
    span = min(window[1] - window[0], size)
    # Powers of two keep the same rows while the window moves, so the picture doesn't shimmer.
    page = 1 << math.ceil(math.log2(max(span, SMALLEST_PAGE)))
    stride = max(page // PAGE_COLUMNS, 1)
    start = max(0, int(min(window[0], size - span) - page / 2) // page) * page
    first, last = max(start, 1), min(start + 3 * page, size)
    return first, last, math.ceil((last - first) / stride) + 1


def _cells_payload(run: TableRun, first: int, last: int, columns: int) -> Payload:
    cells, bridges = table_cells(run.trace, first, last, columns), run.trace.bridges
    whole_numbers = {
        "rows": cells.rows,
        "offsets": cells.offsets,
        "starts": cells.starts,
        "lastFixes": bridges.last_fixes[cells.rows - 1],
        "firstFixes": bridges.first_fixes[cells.starts],
    }
    return {name: pack(values, np.int32) for name, values in whole_numbers.items()} | {
        "lows": pack(cells.lows, np.float64),
        "highs": pack(cells.highs, np.float64),
        "colours": pack(start_colours(run.result, cells.starts), np.uint8),
        "isNew": pack(cells.is_new, np.uint8),
    }

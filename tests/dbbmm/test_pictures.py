"""The table as the inspector and the static figures show it."""

import json

import numpy as np
import pytest
from hypothesis import assume, given, settings

from tests.dbbmm.naive import brownian, cases, criteria
from trajseg_widgets import NoSegmentation, segment_dbbmm
from trajseg_widgets.display import dp_step
from trajseg_widgets.display.dp_table import table_cells
from trajseg_widgets.plots.dp_table import plot_dp_step, plot_dp_table
from trajseg_widgets.widgets import TableInspector


@settings(max_examples=40)
@given(cases(longest=20), criteria)
def test_every_row_of_any_table_can_be_shown(case, criterion):
    track, errors = case
    try:
        result = segment_dbbmm(track, 2.0, location_error=errors, criterion=criterion)
    except NoSegmentation:
        assume(False)
    view = TableInspector(result)
    for number in range(1, len(result.trace) + 1):
        view.row = number
        row, step = view.row_trace, view._step
        assert row is not None, view._message
        json.dumps([step, view._summary], allow_nan=False, default=len)
        if row.width:
            assert min(entry["least"] for entry in step["entries"]) == pytest.approx(row.optimum)
            assert sum(run["size"] for run in step["runs"]) == len(result.trace.variances)
    breakpoints = np.frombuffer(step["breakpoints"], np.int32)
    assert list(breakpoints) == list(result.breakpoints[: len(breakpoints)])
    view.close()


def test_the_sentence_says_what_happened():
    track = brownian(np.repeat([1.0, 400.0], 20), time=np.arange(41.0) + 99 * (np.arange(41) > 30))
    trace = segment_dbbmm(track, 5.0, max_gap=9).trace
    told = {i: dp_step.narrate(trace.row(i), "m²/s") for i in (2, 3, 4, 14, 16, 18)}
    assert told[2] == told[16].replace("16", "2")
    assert told[3].startswith("There is nothing to extend, so appending a segment at row 0 wins")
    assert told[4].startswith("No new start is valid here")
    assert "at row 11" in told[14]
    assert "the best last segment is from row 10" in told[14]
    assert "from row 15" in told[18]


def test_just_the_appended_cells_are_new():
    trace = segment_dbbmm(brownian(np.ones(60)), criterion=None).trace
    cells = table_cells(trace, 1, 30, 30)
    rows = np.repeat(cells.rows, np.diff(cells.offsets))
    assert list(cells.is_new) == list(cells.starts == rows - 1)


def test_the_figures_draw_the_table_the_path_and_the_step():
    result = segment_dbbmm(brownian(np.repeat([1.0, 40.0], 60)))
    table, step = plot_dp_table(result, 35, window=(10, 50)).axes
    rows = [result.trace.row(i) for i in range(11, 51)]
    assert len(table.collections[0].get_paths()) == sum(row.width for row in rows)
    assert list(table.lines[0].get_ydata()[::2]) == list(result.variances)
    assert step.lines[-1].get_ydata()[0] == result.trace.row(35).append_information
    assert plot_dp_step(result, 1)._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="rows 0 to 60"):
        plot_dp_table(result, window=(10, 61))
    with pytest.raises(TypeError, match="segment_dbbmm"):
        plot_dp_table(result.track)

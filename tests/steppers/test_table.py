"""The table as the inspector and the static figures show it."""

import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.dbbmm.naive import brownian, cases, criteria
from tests.steppers.steps import check_resuming, check_sent
from trajseg_widgets import NoSegmentation, read_tracks, segment_dbbmm
from trajseg_widgets.display.dp_table import table_cells
from trajseg_widgets.plots.dp_table import plot_dp_step, plot_dp_table
from trajseg_widgets.widgets import TableInspector


def breakpoints_of(step):
    return np.frombuffer(step.cursor["breakpoints"], np.int32).tolist()


@settings(max_examples=25)
@given(cases(longest=16), criteria, st.sampled_from(["thesis", "bridges", "steps"]))
def test_each_traced_row_of_any_table_is_the_solvers(case, criterion, model):
    track, errors = case
    try:
        result = segment_dbbmm(track, 2.0, model=model, location_error=errors, criterion=criterion)
    except NoSegmentation:
        assume(False)
    view = TableInspector(result)
    check_sent(view)
    for view.row in range(1, len(result.trace) + 1):
        row, step = view.row_trace, view.current_step
        if row.previous is None:
            assert "this row is empty" in step.sentence
            continue
        assert f"least entry, {row.optimum:,.1f}" in step.sentence
        (best,) = (line for line in step.panes["Compressed"].rows if line.is_best)
        assert float(best.cells[2].replace(",", "")) == pytest.approx(row.optimum, abs=0.11)
    assert breakpoints_of(step) == list(result.breakpoints[: len(breakpoints_of(step))])
    view.close()


@pytest.mark.parametrize("method", ["compressed", "sampled"])
def test_the_steps_say_what_happened(method, monkeypatch):
    track = brownian(np.repeat([1.0, 400.0], 20), time=np.arange(41.0) + 99 * (np.arange(41) > 30))
    result = segment_dbbmm(track, 5.0, model="thesis", max_gap=9, method=method)
    view = TableInspector(result, row=14)
    run, row = view._scene.runs["0"], result.trace.row(14)
    told = {i: " ".join(step.sentence for step in steps) for i, steps in run.record(1).items()}
    assert "this row is empty" in told[2]
    assert "A gap lies just before" in told[16]
    assert f"plus one penalty: {row.append_information:.1f}" in told[14]
    assert f"w = {row.width}" in told[14]
    assert "Its last segment starts at row 10" in told[14]
    assert ("among the sampled variances only" in told[14]) == (method == "sampled")
    assert ("optimal on that grid only" in repr(view)) == (method == "sampled")
    starts = [int(line.cells[1]) for line in view.current_step.panes["Compressed"].rows]
    assert starts == list(row.intervals.starts)
    check_resuming(run, monkeypatch)


def follow_back_pointers(view):
    """The rows that a reader comes to, going a layer down at each."""
    rows = [view.row]
    for layer in range(view._summary["layers"], 0, -1):
        view.set_options(layer=layer, row=rows[-1])
        start, below = re.search(
            r"at row ([\d,]+) of layer (\d+)", view.current_step.sentence
        ).groups()
        assert int(below) == view.layer - 1
        rows.append(int(start.replace(",", "")))
    return rows[::-1]


def test_the_layers_back_pointers_give_the_segmentation():
    result = segment_dbbmm(brownian(np.repeat([1.0, 90, 2, 300], 12)), n_segments=4, model="thesis")
    view = TableInspector(result, row=len(result.trace))
    assert view.carries_all_steps
    assert view.current_step.panes["Layers"].marks[1].x == tuple(result.rows)
    assert follow_back_pointers(view) == list(result.rows)


@pytest.mark.parametrize("model", ["thesis", "bridges"])
def test_twelve_segments_on_leroy_open_on_a_filled_row(shared_data, model):
    (leroy,) = read_tracks(shared_data / "animals/leroy.csv.gz").values()
    result = segment_dbbmm(leroy, n_segments=12, model=model)
    view = TableInspector(result)
    assert view.row_trace.width > 0
    first, last = view._summary["opening"]
    assert first < view.row_trace.row <= last
    view.row = len(result.trace)
    assert follow_back_pointers(view) == list(result.rows)


def test_the_thesiss_compressed_table_is_one_switch_away():
    result = segment_dbbmm(brownian(np.ones(20)), location_error=np.linspace(1, 2, 21))
    view = TableInspector(result, row=15)
    assert "sampled variances" in repr(view)
    view.thesis = True
    assert view.row_trace is not None
    assert (view._summary["rows"], view._summary["kind"]) == (10, "over all variances")
    assert view.link.segmentation is result
    assert "not the table of your settings" in str(view)
    view.thesis = False
    assert "your settings" not in str(view)


def test_another_count_opens_on_its_own_layer():
    track = brownian(np.repeat([1.0, 90, 2, 300], 12))
    view = TableInspector(segment_dbbmm(track, n_segments=3), layer=2, row=20)
    assert view.layer == 2
    view.link.segmentation = segment_dbbmm(track, n_segments=4)
    assert view.layer is None
    assert "of layer 3" in view.current_step.sentence


def test_a_table_of_classes_is_exact_on_their_variances():
    classes = {"rest": 1.0, "active": 90.0}
    view = TableInspector(
        segment_dbbmm(brownian(np.repeat([1.0, 90], 12)), classes=classes), row=20
    )
    check_sent(view)
    assert "over the classes' 2 variances" in str(view)
    assert "only" not in view.current_step.sentence
    assert view.row_trace.best_variance == 90
    assert list(np.frombuffer(view._summary["path"]["variances"])) == [1, 90]
    points = [mark for mark in view.current_step.panes["Step"].marks if mark[0] == "dots"]
    assert [x for mark in points for x in mark.x] == [1, 90]


def test_the_views_figure_has_its_zoom():
    view = TableInspector(segment_dbbmm(brownian(np.ones(900))), row=420, window=(400, 450))
    table, step = view.figure().axes
    assert table.get_xlim() == (400, 450)
    assert step.get_ylabel().startswith("information at row 4")


def test_just_the_appended_cells_are_new():
    trace = segment_dbbmm(brownian(np.ones(60)), model="thesis", criterion=None).trace
    cells = table_cells(trace, 1, 30, 30)
    rows = np.repeat(cells.rows, np.diff(cells.offsets))
    assert list(cells.is_new) == list(cells.starts == rows - 1)


def test_the_figures_draw_the_table_the_path_and_the_step():
    result = segment_dbbmm(brownian(np.repeat([1.0, 40.0], 60)), model="thesis")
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

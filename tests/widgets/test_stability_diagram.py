"""The stability diagram's bqplot figure, and whether its words agree with what it draws."""

import bqplot
import ipywidgets
import numpy as np
import pytest

import trajseg_widgets as ts
from tests.criteria.strategies import with_values
from trajseg_widgets.criteria import AtMost, Disk, MaxPoints, MinDuration, Range
from trajseg_widgets.display.ticks import linear_ticks, log_ticks
from trajseg_widgets.trajectory.units import Unit
from trajseg_widgets.widgets import StabilityDiagram

HOUR = 3600.0


def staircase(edges, counts, **options):
    return ts.StabilityCurve(edges=np.array(edges, float), counts=np.array(counts), **options)


def judged(diagram):
    diagram.wait()
    diagram._judge.wait()
    return diagram


def shaded(mark):
    """The ranges of a shading, each of which has five points."""
    return np.column_stack([mark.x[0::5], mark.x[2::5]]).tolist()


def test_the_chart_is_in_the_curves_units_and_only_its_labels_in_another():
    curve = staircase([1e3, 2e4, 1e5], [7, 3], parameter="radius", log_scale=True)
    diagram = StabilityDiagram(curve=curve, value=5e3, unit=Unit("km", 1e3))
    x_axis, drawing = diagram.chart.axes[0], diagram._drawing
    assert isinstance(diagram.chart, bqplot.Figure)
    assert isinstance(x_axis.scale, bqplot.LogScale)
    assert (x_axis.scale.min, x_axis.scale.max, x_axis.label) == (1e3, 1e5, "radius (km)")
    assert drawing.curve.x.tolist() == [1e3, 2e4, 2e4, 1e5]
    assert drawing.curve.y.tolist() == [7, 7, 3, 3]
    assert drawing.marker.x.tolist() == [5e3, 5e3]
    assert x_axis.tick_labels["10000"] == "10"
    diagram.unit = Unit("m")
    assert (x_axis.label, x_axis.tick_labels["10000"]) == ("radius (m)", "10k")


def test_a_users_mark_stays_on_the_axes_when_their_kind_changes():
    diagram = StabilityDiagram(curve=staircase([1, 2, 9], [70, 3], log_scale=True))
    mark = bqplot.Scatter(x=[2], y=[5], scales=diagram.scales)
    diagram.chart.marks = [*diagram.chart.marks, mark]
    diagram.curve = staircase([0, 2, 9], [7, 3])
    assert mark in diagram.chart.marks
    assert mark.scales == diagram.scales
    assert {type(scale) for scale in mark.scales.values()} == {bqplot.LinearScale}


def test_the_flat_stretch_of_the_value_is_shaded_and_named_and_the_staircase_is_not():
    edges = HOUR * np.array([1, 100, 110, 120, 130, 140])
    curve = staircase(edges, [13, 20, 30, 40, 50], log_scale=True, spans_extremes=True)
    diagram = judged(StabilityDiagram(curve=curve, value=48 * HOUR, unit=Unit("h", HOUR)))
    drawing = diagram._drawing
    assert (shaded(drawing.present), shaded(drawing.plateaus)) == ([[HOUR, 100 * HOUR]], [])
    assert diagram._note == "The same 13 segments from 1 to 100 h"
    diagram.value = 125 * HOUR
    assert shaded(drawing.plateaus) == [[HOUR, 100 * HOUR]]


def test_the_words_tell_the_same_count_from_the_same_result():
    # The first segment takes the fix with 2 once the bound reaches it, and the count stays.
    track = with_values([1, 1, 2, 9, 9])

    def rules(bound):
        low = ts.State(AtMost("value", bound), prefer="longest")
        return ts.StateGraph({"low": low, "any": ts.State(MaxPoints(4), prefer="shortest")})

    diagram = judged(StabilityDiagram.for_parameter(track, rules, (1, 5), value=3))
    assert diagram._note == "2 segments all along the axis, the very same from 2 to 5"


def test_a_step_that_the_samples_missed_is_not_given_the_count_of_its_neighbours():
    def rules(value):
        return MaxPoints(2 if value == 3.3 else 9)

    diagram = StabilityDiagram.for_parameter(with_values([1] * 5), rules, (1, 5), value=3.3)
    assert judged(diagram)._note == "4 segments only at 3.3"


def test_a_range_without_a_solution_is_named():
    diagram = StabilityDiagram.for_parameter(with_values([1] * 5), MinDuration, (1, 9), value=8)
    drawing = judged(diagram)._drawing
    assert shaded(drawing.impossible) == [[pytest.approx(4, abs=0.01), 9]]
    assert list(drawing.refusals.text) == ["no solution"]
    assert shaded(drawing.present) == []


def test_a_value_off_the_axis_and_a_fixed_count_are_marked():
    result = ts.segment(with_values([1, 1, 5, 5, 9, 9]), Range("value", 1))
    diagram = StabilityDiagram(result, curve=staircase([2, 4, 9], [7, 2]), value=0.5)
    drawing = diagram._drawing
    assert (drawing.marker.x.tolist(), list(drawing.remark.text)) == ([2, 2], ["← 0.5"])
    diagram.value = None
    assert (drawing.marker.x.tolist(), drawing.level.y.tolist()) == ([], [3, 3])


def test_a_curve_of_many_steps_is_thinned_but_keeps_its_broad_ones():
    edges = np.append(np.linspace(1, 2, 50_000), 10)
    drawn = StabilityDiagram(curve=staircase(edges, np.arange(50_000, 0, -1)))._drawing.curve
    assert len(drawn.x) < 4000
    assert (np.interp(3, drawn.x, drawn.y), drawn.y[0]) == (1, 50_000)


def test_closing_leaves_no_widget_open():
    before = set(ipywidgets.widgets.widget._instances)
    track = ts.datasets.teaching_track().track
    judged(StabilityDiagram.for_parameter(track, Disk, (3, 9), log_scale=True)).close()
    assert set(ipywidgets.widgets.widget._instances) <= before


@pytest.mark.parametrize("ticks_of", [linear_ticks, log_ticks])
def test_any_axis_gets_a_few_ticks_inside_it(ticks_of):
    random = np.random.default_rng(0)
    for low, ratio in 10 ** random.uniform([-8, -3], [8, 9], (300, 2)):
        high = low * (1 + ratio)
        ticks = ticks_of(low, high, 6)
        assert 2 <= len(ticks) <= 6
        assert low - 1e-8 * high <= ticks[0] < ticks[-1] <= high * (1 + 1e-8)

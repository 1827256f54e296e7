"""The linked views from Python's side; tests/browser drives them by mouse."""

import numpy as np
import pandas as pd
import pytest
import traitlets

import trajseg_widgets as ts
from trajseg_widgets.criteria import AtLeast, Disk, MinDuration
from trajseg_widgets.display.colouring import UNCOLOURED, colour_study
from trajseg_widgets.display.series import attribute_series
from trajseg_widgets.widgets import (
    Link,
    SegmentTable,
    StabilityDiagram,
    StudyOverview,
    Timeline,
    TrackMap,
    joined_tracks,
)

# A straight run from x = 0 to 1000 m, with a stop at 500 m from fix 50 to fix 150.
X = np.concatenate([np.arange(50) * 10, 500 + np.arange(101) % 2, 510 + np.arange(50) * 10])
LABELS = np.where(abs(np.arange(201) - 100) <= 50, "stop", "go")


def run(start=0, y=0, **columns):
    return ts.Trajectory.from_xy(X, 0 * X + y, start + np.arange(201), columns)


def rules(radius=2):
    stop = ts.State(Disk(radius) & MinDuration(20), prefer="longest")
    return ts.StateGraph({"stop": stop, "go": ts.State(AtLeast("speed", 5), prefer="shortest")})


def integers(payload, dtype=np.int32):
    return np.frombuffer(payload, dtype).tolist()


def disagreeing(timeline):
    timeline._agreement_worker.wait()
    band = timeline._disagreements
    edges, colours = integers(band["breakpoints"]), integers(band["colours"], np.uint8)
    return [(edges[k], edges[k + 1]) for k, colour in enumerate(colours) if colour != UNCOLOURED]


def test_disagreements_are_the_fixes_that_the_agreement_counts():
    timeline = Timeline(ts.segment(run(label=LABELS), rules()), given="label")
    assert disagreeing(timeline) == []
    assert "100.0% of 201 fixes" in timeline._note
    timeline.marks = [(40, 59, "stop"), (100, 109, "go")]
    assert disagreeing(timeline) == [(40, 50), (100, 110)]
    assert f"{181 / 201:.1%} of 201 fixes" in timeline._note
    timeline.given = ""
    assert disagreeing(timeline) == [(40, 50), (100, 110)]
    assert "of 30 fixes" in timeline._note


def test_labels_that_name_no_state_get_advice():
    timeline = Timeline(ts.segment(run(), rules()), marks=[(0, 9, "soaring")])
    timeline._agreement_worker.wait()
    assert timeline._disagreements is None
    assert timeline._note.startswith("Name the states")


def test_marks_are_checked_end_with_their_track_and_report_only_the_users_edits():
    timeline, edits = Timeline(run()), []
    timeline.on_marked(edits.append)
    timeline.marks = [(0, 5, "go")]
    timeline.set_state({"marks": [[3, 9, "stop"]]})
    with pytest.raises(traitlets.TraitError, match="fixes 0 to 200"):
        timeline.marks = [(0, 201, "go")]
    timeline.link.track = run()
    assert (timeline.marks, edits) == ((), [((3, 9, "stop"),)])


def test_only_a_result_that_stands_gets_its_intervals(monkeypatch):
    results, asked = [ts.segment(run(), rules(radius)) for radius in (2, 20, 40)], []
    find = type(results[0]).breakpoint_intervals
    monkeypatch.setattr(
        type(results[0]), "breakpoint_intervals", lambda self: asked.append(self) or find(self)
    )
    timeline = Timeline()
    for result in results:
        timeline.link.segmentation = result
        assert timeline._intervals is None
    timeline._interval_worker.wait()
    assert [result for result in asked if result in results] == results[-1:]
    expected = find(results[-1])[["fix", "earliest_fix", "latest_fix"]]
    assert integers(timeline._intervals) == expected.to_numpy().ravel().tolist()


def test_a_long_track_gets_intervals_only_when_asked(monkeypatch):
    monkeypatch.setattr("trajseg_widgets.widgets.timeline.LONG_TRACK", 100)
    timeline = Timeline(ts.segment(run(), rules()))
    assert not timeline._interval_worker.is_busy
    timeline.show_intervals = True
    timeline._interval_worker.wait()
    assert timeline._intervals
    timeline.show_intervals = False
    timeline.link.track = run()[:50]
    assert timeline.show_intervals


def test_menus_offer_no_empty_column():
    timeline = Timeline(run(depth=-X, empty=np.full(201, np.nan), blank=[None] * 201))
    offered = {name for name, _ in timeline._attributes} | set(timeline._label_columns)
    assert offered & {"depth", "empty", "blank"} == {"depth"}


def test_each_duration_in_the_table_has_a_unit_that_suits_it():
    time = np.concatenate([np.arange(50), 50 + np.arange(101) * 21 * 864, 1814451 + np.arange(50)])
    track = ts.Trajectory.from_xy(X, 0 * X, time, max_gap=np.inf)
    table = SegmentTable(ts.segment(track, rules()))
    table._worker.wait()
    column = [each["name"] for each in table._page["columns"]].index("duration")
    assert [row["cells"][column] for row in table._page["rows"]] == ["50 s", "21 d", "50 s"]


def test_the_table_tells_how_much_earlier_and_later_a_segment_may_start():
    goose = ts.datasets.simulate_goose().track
    result = ts.segment(goose, Disk(200_000))
    table = SegmentTable(result, sort_by="start_within", descending=True)
    table._worker.wait()
    table._interval_worker.wait()
    intervals = result.breakpoint_intervals()
    segment = (intervals["latest"] - intervals["earliest"]).idxmax()
    earliest, fix, latest = intervals.loc[segment, ["earliest_fix", "fix", "latest_fix"]]
    column = [each["name"] for each in table._page["columns"]].index("start_within")
    widest = table._page["rows"][0]
    assert widest["segment"] == segment
    assert earliest < latest
    assert ("−" in widest["cells"][column]) == (earliest < fix)
    assert ("+" in widest["cells"][column]) == (fix < latest)


def test_one_spike_does_not_flatten_the_timeline():
    x = np.cumsum(1.0 + np.arange(3_000) % 10)
    track = ts.Trajectory.from_xy(x, 5_000 * (np.arange(3_000) == 99), np.arange(3_000))
    speed = attribute_series(track, "speed")
    assert speed.limits(0, 2_999) == pytest.approx((0, 10.54))
    assert speed.limits(50, 150)[1] > 5_000
    figure = ts.plots.plot_timeline(ts.segment(track, AtLeast("speed", 0)))
    assert figure.axes[0].get_ylim() == pytest.approx((0, 10.54))


def test_the_timeline_does_not_magnify_rounding_errors():
    track = ts.Trajectory.from_xy(0.1 * np.arange(100), np.zeros(100), np.arange(100))
    assert attribute_series(track, "speed").limits(0, 99) == pytest.approx((0.094, 0.106))


def test_a_lone_link_fits_classes_and_a_shared_one_does_not():
    link = Link(ts.segment_dbbmm(ts.datasets.simulate_fisher().track))
    link.colour_by = "class"
    assert link._segments["title"] == "class"
    classes = np.frombuffer(link._segments["colours"], np.uint8)
    variances = [np.median(link.segmentation.variances[classes == k]) for k in np.unique(classes)]
    assert len(variances) > 1
    assert variances == sorted(variances)
    link.fits_classes = False
    assert link._segments["title"] == "variance"
    link.segmentation = ts.segment_dbbmm(link.track, classes={"rest": 0.01, "active": 3})
    assert link._segments["legend"] == ("rest", "active")


@pytest.mark.parametrize(
    ("attribution", "shown"),
    [(None, "Tiles: 127.0.0.1"), ("© <b>Us</b>", "© &lt;b&gt;Us&lt;/b&gt;")],
)
def test_tiles_are_credited_in_plain_text(attribution, shown):
    track = ts.datasets.simulate_goose().track
    view = TrackMap(track, tiles="http://127.0.0.1:9/{z}/{x}/{y}", attribution=attribution)
    view.show_tiles = True
    assert [layer.attribution for layer in view.map.layers] == [shown]


def test_the_map_says_what_share_of_the_time_a_home_range_covers():
    track = ts.datasets.simulate_fisher().track
    view = TrackMap(ts.segment_dbbmm(track.take(np.r_[:200, 300:500])), show_home_range=True)
    view._home_range_worker.wait()
    assert view.home_range.coverage < 0.9
    assert view._note.endswith(f"covers {view.home_range.coverage:.0%} of the time")


def test_the_diagram_says_so_when_no_plateau_convinces():
    steps = np.random.default_rng(0).normal(size=(2, 1500))
    noise = ts.Trajectory.from_xy(*steps.cumsum(axis=1), np.arange(1500))
    diagram = StabilityDiagram.for_parameter(noise, Disk, (1, 9), value=3, log_scale=True)
    diagram.wait()
    diagram.go_to_most_stable()
    diagram.wait()
    assert diagram.value == 3
    assert diagram._verdict.startswith("No clear plateau")


def overview_of(tracks, solver=None):
    overview = StudyOverview(tracks, ts.segment_study(tracks, solver or rules(), progress=False))
    overview.wait()
    return overview


@pytest.mark.parametrize("most_fixes", [400_000, 50])
def test_the_overview_keeps_exact_times_however_it_thins(monkeypatch, most_fixes):
    monkeypatch.setattr(joined_tracks, "MOST_FIXES", most_fixes)
    overview = overview_of({"a": run(), "b": run(start=1000)})
    firsts, bouts = overview._tracks["firsts"], overview._bouts
    assert firsts[-1] <= min(402, most_fixes + 2)
    assert integers(overview._tracks["gaps"]) == [firsts[1] - 1]
    assert integers(bouts["times"], float) == [0, 50, 150, 200, 1000, 1050, 1150, 1200]
    assert integers(bouts["colours"], np.uint8) == [1, 0, 1, UNCOLOURED] * 2
    assert integers(bouts["breakpoints"])[3:5] == [firsts[1] - 1, firsts[1]]
    assert integers(overview._sites["visits"], float) == [1, 0, 50, 150, 1, 1, 1050, 1150]


def test_the_overview_tells_of_failures_of_no_stops_and_of_other_units():
    line = ts.Trajectory.from_xy(np.arange(9) * 10, np.zeros(9), np.arange(9))
    earth = ts.Trajectory.from_lonlat([0, 1], [0, 1], [0, 1])
    overview = overview_of({"line": line, "slow": run()[50:60], "earth": earth})
    assert overview._sites is None
    assert overview._tracks["names"] == ["line", "slow"]
    assert [bool(text) for text in overview._bouts["failures"]] == [False, True]
    assert "1 failed; 1 track in other units" in overview._note
    overview.tracks = None
    assert (overview._tracks, overview._bouts, overview._note) == (None, None, "")


def test_tracks_on_both_sides_of_the_antimeridian_lie_together():
    times = pd.date_range("2024-01-01", periods=2)
    tracks = {str(lon): ts.Trajectory.from_lonlat([lon] * 2, [0, 1], times) for lon in (179, -179)}
    assert integers(StudyOverview(tracks)._tracks["x"], np.float32) == [-1, -1, 1, 1]


def test_a_state_has_one_colour_in_a_study_of_different_rules():
    backwards = ts.StateGraph(dict(reversed(rules().states.items())))
    one, other = colour_study([ts.segment(run(), graph) for graph in (rules(), backwards)])
    assert (one.palette, one.colours.tolist()) == (other.palette, other.colours.tolist())
    assert len(set(one.palette)) == 2

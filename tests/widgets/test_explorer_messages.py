"""What the explorer says is true of what is on screen, and lasts as long as its cause."""

import logging
import threading
from itertools import pairwise

import numpy as np
import pytest

import trajseg_widgets as ts
from tests.analysis.journeys import journey
from tests.widgets.explorer_screen import notes
from trajseg_widgets.analysis import Mark
from trajseg_widgets.analysis.stop_scale import stop_scales
from trajseg_widgets.criteria import AngularRange, Disk, MaxPoints, MinDuration, MinPoints
from trajseg_widgets.widgets.explorer import criteria_controls, solving
from trajseg_widgets.widgets.explorer.wording import describe
from trajseg_widgets.widgets.logged import logged_warnings

GOOSE = ts.datasets.simulate_goose(0, 300).track
FISHER = ts.datasets.simulate_fisher(n_fixes=401).track
STATES = {"stop": Disk(30_000) & MinDuration("48h"), "flight": AngularRange("heading", 1.7)}
LOG = logging.getLogger("trajseg_widgets.anywhere")


@pytest.fixture
def explore():
    opened = []

    def explore(*arguments, **options):
        opened.append(ts.explore(*arguments, **options))
        return opened[-1]

    yield explore
    for explorer in opened:
        explorer.close()


@pytest.fixture
def held_fit(monkeypatch):
    """Fitting rules goes on only once this event is set."""
    release, fit_rules = threading.Event(), criteria_controls.fit_rules

    def fit_when_released(tracks, labels, rules, progress):
        release.wait()
        return fit_rules(tracks, labels, rules)

    monkeypatch.setattr(criteria_controls, "fit_rules", fit_when_released)
    yield release
    release.set()


@pytest.mark.slow
@pytest.mark.parametrize("last_step", ["labels", "pin"])
def test_undo_drops_a_running_fit_and_keeps_redo(explore, held_fit, last_step):
    explorer = explore(GOOSE)
    rules, explorer.timeline.given = explorer.graph, "true_state"
    if last_step == "pin":
        explorer.pin()
    before = explorer.session.now
    explorer.controls.use("Fit rules")
    explorer.undo()
    held_fit.set()
    assert explorer.segmentation.graph == rules
    explorer.redo()
    assert explorer.session.now == before


@pytest.mark.slow
def test_a_fit_from_labels_that_have_changed_since_is_dropped(explore, held_fit):
    explorer = explore(GOOSE, given="true_state")
    rules = explorer.graph
    explorer.controls.use("Fit rules")
    explorer._take_marks([(0, 50, "nest")])
    held_fit.set()
    assert explorer.segmentation.graph == rules


@pytest.mark.slow
def test_a_held_out_score_lasts_as_long_as_its_labels(explore):
    explorer = explore(ts.datasets.simulate_goose(0).track, given="true_state")

    def has_score():
        return any("kappa" in text for text in notes(explorer.controls))

    explorer.controls.use("Fit rules")
    assert explorer.segmentation
    assert has_score()
    explorer._take_marks([(0, 50, "nest")])
    assert not has_score()
    explorer.undo()
    assert has_score()
    explorer.timeline.given = ""
    assert not has_score()


def test_a_refusal_to_fit_goes_with_its_cause(explore):
    marks = [Mark.of_fixes("Ann", GOOSE, 0, 99, "rest")]
    explorer = explore({"Ann": GOOSE}, ts.Settings(ts.StateGraph(STATES), marks=marks))
    explorer.controls.use("Fit rules")
    explorer._fitting.wait()
    assert notes(explorer.controls, "problem")
    explorer._take_marks([(0, 99, "rest"), (150, 200, "fly")])
    assert notes(explorer.controls, "problem") == []


def test_classes_say_whom_they_leave_out(explore):
    explorer = explore({"Ann": FISHER, "Stub": FISHER[:4], "Stump": FISHER[:3]}, tab="dbbmm")
    explorer.controls.use("Classes", "2 classes")
    assert len(explorer.segmentation.classes) == 2
    (remark,) = (text for text in notes(explorer.controls) if "1 of 3 individuals" in text)
    assert "Stub, Stump" in remark
    explorer.controls.use("Classes", "None")
    assert remark not in notes(explorer.controls)


def test_a_failed_refit_leaves_no_variances_of_the_old_model(explore):
    classes = {name: 10.0**power for power, name in enumerate("abcdef")}
    explorer = explore(FISHER[:60], ts.Settings(dbbmm={"model": "steps", "classes": classes}))
    explorer.controls.use("Model", "Bridges: how erratic")
    assert (explorer.segmentation.model, explorer.segmentation.classes) == ("bridges", None)
    assert "classes" in notes(explorer.controls, "problem")[0]
    explorer.undo()
    assert explorer.segmentation.classes == classes
    assert notes(explorer.controls, "problem") == []


def test_each_class_has_a_name_and_shows_its_speed(explore):
    explorer = explore(FISHER, ts.Settings(dbbmm={"classes": {"rest": 0.02, "travel": 40}}))
    speeds = ts.dbbmm.class_speeds(explorer.segmentation).values()
    shown = [float(text.split()[0]) for text in notes(explorer.controls) if text.endswith("m/s")]
    assert shown == pytest.approx(list(speeds), rel=0.05)
    with pytest.raises(ValueError, match="needs a name"):
        explorer.controls.use("Name of class 1", "  ")


def test_every_segment_meets_a_state_if_that_is_asked_for(explore):
    rules = ts.StateGraph({"stay": Disk(100) & MinPoints(4), "step": MaxPoints(2)})
    explorer = explore(FISHER, rules, tab="dbbmm")
    explorer.controls.use("Criterion", "Any state in Criteria")
    assert {"stay: radius", "step: max. fixes"} <= explorer.controls.offered.keys()
    cuts = explorer.segmentation.breakpoints
    matrices = [state.criterion.matrix(FISHER) for state in rules.states.values()]
    for first, last in pairwise(cuts):
        assert any(matrix[first, last] for matrix in matrices)


def test_the_screen_says_that_no_scale_stands_out_until_the_rules_change(explore):
    steps = np.random.default_rng(0).normal(0, 30, (2, 600))
    explorer = explore(ts.Trajectory.from_xy(*steps.cumsum(axis=1), 60 * np.arange(600)))
    (warning,) = notes(explorer.controls, "warning")
    assert "No scale of stops stands out" in warning
    explorer.controls.use("stop: radius", 77)
    assert notes(explorer.controls, "warning") == []
    explorer.undo()
    assert notes(explorer.controls, "warning") == [warning]


def test_each_clear_scale_is_offered_by_name_and_gives_way_to_a_new_file(explore):
    goose = ts.datasets.simulate_goose(0).track
    explorer, scales = explore(goose), stop_scales(goose).query("clear")
    assert len(scales)
    for scale in scales.itertuples():
        explorer.controls.use("Rules", f"Stops of {scale.name}")
        assert explorer.graph == ts.suggest_rules(
            goose, duration=scale.duration, radius=scale.radius
        )
    explorer.tracks = {"fisher": FISHER}
    assert explorer.graph == ts.suggest_rules(FISHER)
    assert explorer.controls.offered["Rules"].shown["chosen"] == "Stop and move"


def test_a_chosen_scale_outlasts_reading_the_file_in_another_zone(explore):
    table = GOOSE.to_dataframe()[["time", "lon", "lat"]]
    table["time"] = table["time"].dt.tz_localize(None)
    explorer = explore(ts.read_tracks(table))
    suggested, title = explorer.graph, next(iter(explorer.session.now.scales))
    explorer.controls.use("Rules", title)
    chosen = explorer.graph
    explorer.tracks = ts.read_tracks(table, timezone="Asia/Tokyo")
    assert explorer.graph == chosen != suggested
    assert explorer.controls.offered["Rules"].shown["chosen"] == title


def test_settings_that_segment_differently_are_described_differently():
    everywhere = {(source, target): 1 for source in STATES for target in STATES}
    graphs = [
        ts.StateGraph(STATES),
        ts.StateGraph(STATES, everywhere | {("stop", "stop"): np.inf}),
        ts.StateGraph(STATES, everywhere | {("stop", "stop"): 2}),
        ts.StateGraph(STATES, fewest=["stop"]),
    ]
    options = [{}, {"criterion": None}, {"method": "sampled"}, {"variances": [1, 2]}]
    varied = [
        *(ts.Settings(graph, method="criteria") for graph in graphs),
        *(ts.Settings(dbbmm=each, method="dbbmm") for each in options),
    ]
    assert len({tuple(describe(settings, GOOSE)) for settings in varied}) == len(varied)


def test_a_variance_below_the_scale_is_marked_in_the_key_and_on_the_timeline():
    steps = np.random.default_rng(0).normal(0, 30, (2, 200)) * (np.arange(200) > 100)
    track = ts.Trajectory.from_xy(*steps.cumsum(axis=1), 60 * np.arange(200))
    timeline = ts.widgets.Timeline(ts.segment_dbbmm(track, location_error=0))
    timeline._series_worker.wait()
    assert timeline.link._segments["legend"][0].startswith("≤ ")
    assert "below the axis" in timeline._note
    key = ts.plots.plot_timeline(timeline.link.segmentation).axes[0].get_legend()
    assert "below the axis" in [text.get_text() for text in key.get_texts()]
    timeline.link.segmentation = ts.segment_dbbmm(track[110:], location_error=0)
    timeline._series_worker.wait()
    assert "≤" not in timeline.link._segments["legend"][0]
    assert "below the axis" not in timeline._note
    timeline.close()


def test_what_a_solve_logs_is_shown_with_its_result(explore, monkeypatch):
    def segment(track, rules, cache):
        if len(rules.states) > 1:
            LOG.warning("Mind these rules.")
        return ts.segment(track, rules)

    monkeypatch.setattr(solving, "segment", segment)
    explorer = explore(GOOSE, ts.StateGraph(STATES))
    assert explorer.segmentation
    assert notes(explorer.controls, "warning") == ["Mind these rules."]
    explorer.graph = MaxPoints(9)
    assert explorer.segmentation
    assert notes(explorer.controls, "warning") == []


def test_a_warning_that_no_widget_catches_is_still_printed(monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])
    with logged_warnings() as caught:
        LOG.warning("For the screen.")
    LOG.warning("For the console.")
    assert (caught, capsys.readouterr().err) == (["For the screen."], "For the console.\n")


def test_an_empty_table_gives_its_reason_and_no_file(explore, tmp_path):
    rules = ts.StateGraph({"stop": Disk(1) & MinDuration("900h"), "move": MaxPoints(2)})
    explorer = explore(GOOSE, rules)
    with pytest.raises(ValueError, match="no sites"):
        explorer.panels.show("Export").save("Sites", tmp_path / "sites.csv")
    assert list(tmp_path.iterdir()) == []


def test_rows_that_were_set_aside_are_counted_without_opening_data(explore, tmp_path):
    table = GOOSE.to_dataframe()[["time", "lon", "lat"]]
    table.assign(lon=table.lon.mask(table.index < 3)).to_csv(tmp_path / "tag.csv", index=False)
    explorer = explore(tmp_path / "tag.csv", MaxPoints(9))
    assert "3 rows of the file set aside" in notes(explorer.toolbar, "facts")[0]


def test_an_assumed_time_zone_is_named_without_opening_data(explore):
    table = GOOSE.to_dataframe()[["time", "lon", "lat"]]
    table["time"] = table["time"].dt.tz_localize(None)
    explorer = explore(ts.read_tracks(table), MaxPoints(9))
    assert "times taken as UTC" in notes(explorer.toolbar, "facts")[0]
    explorer.tracks = ts.read_tracks(table, timezone="Asia/Tokyo")
    assert "UTC" not in notes(explorer.toolbar, "facts")[0]


@pytest.mark.parametrize(("start", "is_aligned"), [("2024-03-19", False), ("2025-03-19", True)])
def test_the_overview_aligns_tracks_that_lie_far_apart_in_time(explore, start, is_aligned):
    tracks = {"Ann": journey([0, 2], "2024-03-18"), "Bob": journey([0, 2], start)}
    assert explore(tracks, MaxPoints(9)).panels.show("Overview").align_starts == is_aligned


def test_the_diagram_is_in_the_unit_of_the_box(explore):
    explorer = explore(GOOSE, ts.StateGraph(STATES))

    def units():
        box = explorer.controls.offered["stop: radius"].shown["quantity"]
        return box["unit"], explorer.stability.unit.symbol

    explorer.controls.use("stop: radius", 5)
    assert units() == ("km", "km")
    explorer.controls.use("stop: radius, unit", "m")
    assert units() == ("m", "m")


def test_the_explorer_starts_from_a_drawing_or_turns_to_one(explore):
    drawing, pad = ts.datasets.teaching_track().track, ts.widgets.Sketchpad()
    with pytest.raises(ValueError, match="at least two fixes"):
        ts.explore(pad)
    pad.track = drawing
    assert explore(pad).track.x.tolist() == drawing.x.tolist()
    pad.close()

    explorer = explore({"Ann": GOOSE})
    panel = explorer.panels.show("Draw")
    panel.pad.track = drawing
    assert explorer.individual == "Ann"
    panel.form.use("Explore this drawing")
    assert len(explorer.segmentation.track) == len(drawing)
    explorer.undo()
    assert explorer.individual == "Ann"

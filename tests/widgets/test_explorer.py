import gc
import subprocess
import sys
import threading
import weakref
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import traitlets
from ipywidgets.widgets.widget import _instances

import trajseg_widgets as ts
from tests.widgets.explorer_screen import notes
from trajseg_widgets.analysis.settings_marks import Mark
from trajseg_widgets.criteria import AngularRange, Disk, MinDuration, MinPoints
from trajseg_widgets.display.state_graph import graph_colours
from trajseg_widgets.widgets import Link, SimilarityView, Timeline

ANN = ts.datasets.simulate_goose(0).track
BEA = ts.datasets.simulate_goose(1).track
FISHER = ts.datasets.simulate_fisher(n_fixes=601).track
STOPS = Disk(30_000) & MinDuration("48h") | AngularRange("heading", 1.7)


@pytest.fixture
def explorer():
    explorer = ts.explore({"Ann": ANN, 'Bea "2"\n': BEA})
    yield explorer
    explorer.close()


def test_importing_the_package_loads_no_widget_or_plotting_library():
    code = (
        "import sys, trajseg_widgets as ts;"
        "ts.segment, ts.segment_dbbmm, ts.distance, ts.read_track;"
        "print(sorted({'ipywidgets', 'bqplot', 'ipyleaflet', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.slow
def test_the_steppers_open_without_matplotlib():
    code = (
        "import sys, trajseg_widgets.widgets as widgets;"
        "widgets.explore, widgets.MatrixView, widgets.TableInspector;"
        "print('matplotlib' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.slow
def test_a_script_that_leaves_its_explorer_open_ends_quietly():
    code = "import trajseg_widgets as ts; ts.explore(ts.datasets.simulate_goose().track).pin()"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "Traceback" not in run.stderr


def test_an_export_panel_of_its_own_follows_the_explorer(explorer):
    panel = ts.widgets.ExportPanel(explorer.link, explorer)
    explorer.tab = "dbbmm"
    assert explorer.segmentation
    assert "Home ranges" in [row["name"] for row in panel._offers["rows"]]
    panel.close()


def test_the_result_is_that_of_the_last_setting(explorer):
    for radius in range(5_000, 50_001, 1_000):
        explorer.graph = Disk(radius) | AngularRange("heading", 1.7)
        explorer.individual = list(explorer.tracks)[radius // 1_000 % 2]
    expected = ts.segment(ANN, Disk(50_000) | AngularRange("heading", 1.7))
    assert explorer.segmentation.track is ANN
    assert explorer.segmentation.breakpoints.tolist() == expected.breakpoints.tolist()


def test_an_impossible_setting_raises_and_is_never_passed_off_as_a_result(explorer):
    good = explorer.segmentation
    explorer.graph = Disk(10)
    with pytest.raises(ts.NoSegmentation) as failure:
        _ = explorer.segmentation
    assert explorer.link.segmentation is good
    assert explorer.link.problem_fix == failure.value.furthest_fix
    explorer.graph = STOPS
    assert explorer.segmentation is not good
    assert explorer.link.problem == ""


@pytest.mark.parametrize(
    "settings",
    [
        ts.Settings(criteria=STOPS, max_gap="5h"),
        ts.Settings(dbbmm={"penalty": 31.5, "location_error": 20, "criterion": None}),
        ts.Settings(dbbmm={"n_segments": 4, "criterion": MinDuration("3D")}),
    ],
)
def test_settings_and_code_reproduce_the_screen(explorer, settings):
    explorer.individual = 'Bea "2"\n'
    explorer.settings = settings
    names = {}
    exec(explorer.to_python(), names)
    for result in (names["result"], explorer.settings.apply(BEA), settings.apply(BEA)):
        assert result.breakpoints.tolist() == explorer.segmentation.breakpoints.tolist()


@pytest.mark.parametrize("max_gap", [None, np.inf, "3h", pd.Timedelta(hours=3)])
def test_code_reproduces_the_similarity_tab(explorer, max_gap):
    explorer.tracks = {"Ann": ANN.take(np.arange(len(ANN)) % 9 > 2), "Bea": BEA}
    explorer.tab, explorer.max_gap, explorer.similarity.metric = "similarity", max_gap, "hmm_speed"
    names = {}
    exec(explorer.to_python(), names)
    assert names["ranking"].equals(explorer.similarity.ranking)


def exported(explorer, name, folder, everyone=True):
    panel = explorer.panels.show("Export")
    panel.everyone = everyone
    panel.save(name, folder / "table.csv")
    return pd.read_csv(folder / "table.csv")


def test_one_set_of_suggested_values_serves_screen_and_export(tmp_path):
    explorer = ts.explore({"goose": ANN, "fisher": FISHER})
    assert explorer.graph == ts.suggest_rules([ANN, FISHER])
    counts = exported(explorer, "Segments", tmp_path).individual.value_counts()
    for name in explorer.tracks:
        explorer.individual = name
        assert len(explorer.segmentation) == counts[name]
    explorer.close()


def test_only_an_untouched_preset_is_fitted_to_a_new_file(explorer):
    saved = ts.Settings.from_json(explorer.settings.to_json())
    explorer.tracks = {"fisher": FISHER}
    assert explorer.graph == ts.suggest_rules(FISHER) != saved.criteria
    explorer.undo()
    explorer.settings = saved
    explorer.tracks = {"fisher": FISHER}
    assert explorer.graph == saved.criteria


def test_a_gap_outlasts_a_new_file_and_changes_no_threshold(explorer):
    rules, explorer.max_gap = explorer.graph, "3h"
    assert explorer.graph == rules
    explorer.tracks = {"fisher": FISHER}
    assert explorer.segmentation.track.max_gap == "3h"


def test_a_file_is_read_as_the_settings_say(tmp_path):
    table = pd.DataFrame({"time": ["01/02/2020", "02/02/2020", "03/02/2020"], "lon": 5, "lat": 50})
    table.to_csv(tmp_path / "tag.csv", index=False)
    settings = ts.Settings(Disk(5), reading={"date_order": "dmy"})
    explorer = ts.explore(tmp_path / "tag.csv", settings)
    assert explorer.track.duration == 2 * 86_400
    explorer.settings = ts.Settings(Disk(9))
    assert explorer.settings.reading == settings.reading
    explorer.close()


def test_the_code_reads_a_file_with_the_gap_that_it_was_read_with(tmp_path):
    ANN.to_dataframe()[["time", "lon", "lat"]].drop(range(100, 104)).to_csv(tmp_path / "ann.csv")
    explorer = ts.explore(ts.read_tracks(tmp_path / "ann.csv", max_gap="5h"), STOPS)
    exec(explorer.to_python(), names := {})
    assert "gap" in explorer.segmentation.states
    assert names["result"].states == explorer.segmentation.states
    again = ts.read_track(tmp_path / "ann.csv", **explorer.settings.reading)
    assert explorer.settings.apply(again).states == explorer.segmentation.states
    explorer.close()


def test_own_rules_outlast_a_preset_that_is_tuned_in_turn(explorer):
    explorer.controls.use("stop: radius", 12_345)
    mine = explorer.graph
    explorer.controls.use("Rules", "Straight legs")
    explorer.controls.use("heading range", 0.5)
    legs = explorer.graph
    explorer.controls.use("Rules", "Your own rules")
    assert explorer.graph == mine
    explorer.controls.use("Rules", "Your own rules 2")
    assert explorer.graph == legs


def test_each_typed_value_is_a_step_to_undo_and_a_drag_is_one(explorer):
    moves = [(10, None), (20, None), (40, None), (50, "drag"), (60, "drag"), (70, "next drag")]
    for serial, (km, gesture) in enumerate(moves, 1):
        request = {"serial": serial, "action": "stop: radius", "details": {"value": km * 1000}}
        explorer.controls.set_state({"_requests": [request | {"gesture": gesture}]})
    for km in (60, 40, 20, 10):
        explorer.undo()
        assert explorer.graph.parameters()[0].value == km * 1000


def test_the_editor_shares_the_one_history(explorer):
    start, editor = explorer.graph, explorer.panels.show("State graph")
    editor.graph = ts.StateGraph.of(STOPS)
    explorer.tab, explorer.brownian.penalty = "dbbmm", 9
    editor.undo()
    assert (explorer.brownian.penalty, explorer.graph) == ("auto", editor.graph)
    explorer.undo()
    explorer.undo()
    assert (explorer.tab, explorer.graph, editor.graph) == ("criteria", start, start)


def test_the_brownian_tab_keeps_your_own_criterion_while_you_try_another(explorer):
    explorer.tab, explorer.brownian.criterion = "dbbmm", MinPoints(21)
    explorer.controls.use("Criterion", "None")
    assert explorer.brownian.criterion is None
    explorer.controls.use("Criterion", "Your own")
    assert explorer.brownian.criterion == MinPoints(21)


def test_classes_are_fitted_once_named_and_exported(explorer, tmp_path):
    explorer.tab, explorer.link.colour_by = "dbbmm", "class"
    assert explorer.segmentation.classes == explorer.settings.dbbmm["classes"] is not None
    explorer.controls.use("Classes", "2 classes")
    assert len(explorer.segmentation.classes) == 2
    explorer.controls.use("Name of class 1", "rest")
    classes = explorer.segmentation.classes
    explorer.individual = list(explorer.tracks)[1]
    assert explorer.segmentation.classes == classes
    assert set(exported(explorer, "Segments", tmp_path).state) == {"rest", "high variance"}
    with pytest.raises(ValueError, match="already"):
        explorer.controls.use("Name of class 2", "rest")


def test_another_model_refits_the_classes_in_the_same_step(explorer):
    explorer.tab, explorer.brownian.classes = "dbbmm", {"rest": 1, "fly": 1000}
    before = explorer.settings
    explorer.controls.use("Model", "Steps: how mobile")
    assert list(explorer.segmentation.classes) == ["rest", "fly"]
    assert explorer.brownian.classes != before.dbbmm["classes"]
    explorer.undo()
    assert explorer.settings == before


def test_the_location_error_that_was_used_is_on_screen(explorer):
    explorer.tab = "dbbmm"
    note = explorer.segmentation.location_error_note
    assert any(note in text for text in notes(explorer.controls))


@pytest.mark.slow
def test_marks_are_saved_undone_and_fitted(explorer):
    labels = ANN.attributes["true_state"].to_numpy()
    cuts = [0, *np.flatnonzero(labels[1:] != labels[:-1])[:5] + 1]
    stretches = tuple((a, b - 1, labels[a]) for a, b in pairwise(map(int, cuts)))
    marks = [Mark.of_fixes("Ann", ANN, *each) for each in stretches]
    explorer.settings = ts.Settings.from_json(replace(explorer.settings, marks=marks).to_json())
    assert explorer.timeline.marks == stretches
    explorer.controls.use("Fit rules")
    assert explorer.segmentation.agreement("true_state").kappa > 0.8
    explorer.undo()
    assert explorer.graph == ts.suggest_rules(explorer.tracks)
    explorer.undo()
    assert explorer.timeline.marks == ()


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1])
def test_fitted_states_keep_the_colours_that_they_had(explorer, order):
    names = sorted(set(ANN.attributes["true_state"]))[::order]
    rules = ts.StateGraph(dict.fromkeys(names, STOPS))
    explorer.settings = replace(explorer.settings, criteria=rules, label_column="true_state")
    explorer.controls.use("Fit rules")
    assert explorer.segmentation.graph != rules
    assert graph_colours(explorer.graph) == graph_colours(rules)


def test_labels_that_cannot_be_fitted_get_a_plain_answer(explorer):
    explorer.settings = replace(explorer.settings, marks=[Mark.of_fixes("Ann", ANN, 0, 99, "rest")])
    explorer.controls.use("Fit rules")
    assert explorer.segmentation.graph == ts.suggest_rules(explorer.tracks)
    (problem,) = notes(explorer.controls, "problem")
    assert "label" in problem


def test_the_overview_follows_the_rules_and_its_clicks_choose_the_individual(explorer):
    overview, (_, other) = explorer.panels.show("Overview"), explorer.tracks
    explorer.graph = STOPS
    explorer._overview.wait()
    assert len(overview.study[other]) == len(ts.segment(BEA, STOPS))
    overview.individual = other
    assert explorer.segmentation.track is BEA


def test_unmet_rules_show_their_own_matrix(explorer):
    explorer.graph = Disk(10)
    assert explorer.panels.show("Start-stop matrix").rules == ts.StateGraph.of(Disk(10))


def test_the_similarity_tab_is_undone_and_exported(explorer, tmp_path):
    explorer.tab, explorer.similarity.metric = "similarity", "mean"
    explorer.similarity.metric = "max"
    explorer.undo()
    assert explorer.similarity.metric == explorer.settings.metric == ts.similarity.Metric("mean")
    distance = exported(explorer, "Ranking", tmp_path).distance.item()
    assert distance == pytest.approx(ts.distance(ANN, BEA, "mean"))


@pytest.mark.parametrize("first", [{"query": 'Bea "2"\n'}, {"compare": "segments"}])
def test_each_choice_in_the_similarity_view_is_one_step_to_undo(explorer, first):
    explorer.tab, view = "similarity", explorer.similarity
    view.metric, seen = "dtw", [(explorer.individual, view.focus)]
    assert explorer.segmentation

    def choose(**traits):
        view.set_state(traits)
        seen.append((explorer.individual, view.focus))

    choose(**first)
    names = list(view.distance_matrix.index)
    choose(pair=names[:2])
    choose(pair_metric="hmm_speed")
    choose(query=next(name for name in names[::-1] if name != view.query))
    assert len(set(seen)) == len(seen)
    for step, expected in [
        *((explorer.undo, each) for each in seen[-2::-1]),
        *((explorer.redo, each) for each in seen[1:]),
    ]:
        step()
        assert (explorer.individual, view.focus) == expected


def test_an_individual_is_a_step_to_undo_only_as_the_query(explorer):
    ann, bea = explorer.tracks
    explorer.graph, explorer.individual = STOPS, bea
    explorer.undo()
    assert explorer.individual == bea
    explorer.tab, explorer.individual = "similarity", ann
    explorer.undo()
    assert (explorer.tab, explorer.similarity.query) == ("similarity", bea)


@pytest.mark.parametrize(
    ("gap", "text"),
    [(pd.Timedelta(days=2), "2 d"), (np.timedelta64(90, "m"), "90 min"), (600, "10 min")],
)
def test_a_gap_is_printed_as_it_would_be_typed(explorer, gap, text):
    explorer.max_gap = gap
    assert repr(explorer).endswith(f"gap: {text}")


def test_the_timelines_figure_shows_where_the_labels_differ(explorer):
    explorer.settings = replace(explorer.settings, marks=[Mark.of_fixes("Ann", ANN, 0, 99, "stop")])
    (axes,) = explorer.figures()["Timeline"]().axes
    assert [text.get_text() for text in axes.texts][-3:] == ["differs", "marks", "segments"]


def test_observers_hear_of_changes_whoever_makes_them(explorer):
    heard = []
    explorer.observe(lambda change: heard.append(change.name), ["settings", "individual", "tab"])
    explorer.toolbar.use("Individual", list(explorer.tracks)[1])
    explorer.controls.use("stop: radius", 9000)
    explorer.toolbar.use("Similarity")
    assert heard == ["individual", "settings", "tab"]


def test_its_text_form_says_what_it_shows(explorer):
    explorer.graph = STOPS
    text = explorer._repr_mimebundle_()["text/plain"]
    assert all(
        words in text for words in ("2 individuals", "1,600 fixes", "'Ann'", "30 km", "48 h")
    )


def test_the_timeline_drops_columns_that_the_next_individual_lacks():
    tagged = ANN.with_attributes(depth=1.0, label=np.resize(["a", "b"], len(ANN)))
    explorer = ts.explore({"tagged": tagged, "plain": BEA}, given="label")
    explorer.timeline.attribute = "depth"
    assert explorer.segmentation.track is tagged
    explorer.individual = "plain"
    assert explorer.segmentation.track is BEA
    assert (explorer.timeline.given, explorer.timeline.shown_attribute) == ("", "speed")
    explorer.close()


def test_segments_are_compared_by_the_suggested_rules_unless_others_are_given():
    explorer = ts.explore(ANN, tab="similarity")
    assert explorer.segmentation.graph == ts.suggest_rules(ANN)
    explorer.close()


def test_a_refused_gap_is_not_kept(explorer):
    with pytest.raises(ValueError, match="max_gap"):
        explorer.max_gap = "a while"
    assert explorer.settings.max_gap is None


@pytest.mark.parametrize(
    ("tab", "panel", "shown"),
    [("criteria", "Start-stop matrix", "study"), ("dbbmm", "DP table", "row_trace")],
)
def test_a_hidden_panel_lets_go_of_an_outdated_result(explorer, tab, panel, shown):
    explorer.tab = tab
    assert explorer.segmentation
    old = weakref.ref(getattr(explorer.panels.show(panel), shown))
    explorer.panels.show("Segments")
    explorer.individual = list(explorer.tracks)[1]
    assert explorer.segmentation
    gc.collect()
    assert old() is None
    assert getattr(explorer.panels.show(panel), shown) is not None


def test_a_pin_holds_its_settings_for_any_individual_and_can_be_restored(explorer):
    explorer.graph = STOPS
    explorer.pin()
    explorer.max_gap, explorer.graph = "5h", Disk(10)
    with pytest.raises(ts.NoSegmentation):
        explorer.pin()
    explorer.individual, explorer.tab = list(explorer.tracks)[1], "dbbmm"
    assert {title: len(each) for title, each in explorer.pinned.items()} == {
        "Pin A": len(ts.segment(BEA, STOPS))
    }
    panel = explorer.panels.show("Compare")
    assert any("30 km" in text for text in notes(panel))
    panel.use("Restore Pin A")
    assert (explorer.tab, explorer.max_gap) == ("criteria", None)
    assert explorer.graph == ts.StateGraph.of(STOPS)


def test_the_code_panel_makes_no_second_similarity_view(explorer):
    explorer.panels.show("Show as Python")
    explorer.tab = "similarity"
    assert [view for view in explorer.children if isinstance(view, SimilarityView)] == [
        explorer.similarity
    ]


def test_the_diagram_holds_the_count_on_screen(explorer):
    explorer.tab = "dbbmm"
    explorer.brownian.penalty = 40
    assert explorer.stability.complete_curve().segments_at(40) == len(explorer.segmentation)


@pytest.mark.slow
def test_every_figure_on_offer_can_be_drawn(explorer, tmp_path):
    for tab in ("criteria", "dbbmm", "similarity"):
        explorer.tab = tab
        _ = explorer.segmentation
        for name, draw in explorer.figures().items():
            draw().savefig(tmp_path / "figure.svg")
            assert "<path" in (tmp_path / "figure.svg").read_text(), name


def test_the_timelines_figure_has_the_marks_and_pins_on_screen(explorer):
    explorer.pin()
    explorer.graph = STOPS
    explorer.settings = replace(explorer.settings, marks=[Mark.of_fixes("Ann", ANN, 5, 50, "nest")])
    figure = explorer.figures()["Timeline"]()
    figure.draw_without_rendering()
    axes = figure.axes[0]
    assert figure.bbox.contains(*axes.get_legend().get_window_extent().p1)
    assert {"marks", "Pin A"} <= {text.get_text() for text in axes.texts}
    assert {"nest", "stop"} <= {text.get_text() for text in axes.get_legend().get_texts()}
    explorer.individual = 'Bea "2"\n'
    assert "marks" not in {
        text.get_text() for text in explorer.figures()["Timeline"]().axes[0].texts
    }


def test_a_zoomed_matrix_is_exported_as_zoomed_and_with_the_present_rules(explorer):
    explorer.panels.show("Start-stop matrix").window = (300, 400, 50)
    explorer.panels.show("Export")
    explorer.graph = ts.StateGraph({"anything": Disk(1e7)})
    axes = explorer.figures()["Start-stop matrix"]().axes[0]
    assert axes.get_xlim() == pytest.approx((300, 350), abs=1)
    assert axes.get_ylim() == pytest.approx((400, 450), abs=1)
    assert list(explorer.panels.get("Start-stop matrix").rules.states) == ["anything"]


def test_the_figure_for_all_shows_all_as_the_overview_is_zoomed(explorer, tmp_path):
    overview, export = explorer.panels.show("Overview"), explorer.panels.show("Export")
    export.everyone, pictures = True, []
    assert explorer.segmentation
    for name, extent in (("Timelines", None), ("Study map", None), ("Study map", (9, 12, 52, 55))):
        overview._extent = extent
        assert name in export._offers["figures"]
        export.save(name, tmp_path / "figure.svg")
        pictures.append((tmp_path / "figure.svg").read_text())
    assert all(name in pictures[0] for name in ("Ann", "Bea"))
    assert ["60°N" in picture for picture in pictures[1:]] == [True, False]


def test_closing_frees_every_widget_and_the_track():
    before = set(_instances)
    track = ts.datasets.simulate_goose(2).track
    explorer = ts.explore(track)
    for tab, panels in (
        ("criteria", ["State graph", "Start-stop matrix"]),
        ("dbbmm", ["DP table", "Compare", "Segments"]),
    ):
        explorer.tab = tab
        explorer.pin()
        for title in panels:
            explorer.panels.show(title)
    for title in ("Data", "Export", "Show as Python"):
        explorer.panels.show(title)
    explorer.map.show_tiles = True
    explorer.tab = "similarity"
    explorer.close()
    assert [type(_instances[key]).__name__ for key in set(_instances) - before] == []

    alive = weakref.ref(track)
    del explorer, track
    for thread in threading.enumerate():
        if thread.name == "trajseg-worker":
            thread.join()
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("size", [1, 2, 3, 12])
def test_tiny_and_stationary_tracks_get_a_result_or_a_reason(size):
    explorer = ts.explore(ts.Trajectory.from_xy(np.zeros(size), np.zeros(size), range(size)))
    for tab, fewest in (("criteria", 2), ("dbbmm", 7)):
        explorer.tab = tab
        if size >= fewest:
            assert len(explorer.segmentation) == 1
        else:
            with pytest.raises(ValueError, match="fix"):
                _ = explorer.segmentation
    explorer.close()


def test_misspelt_names_are_refused():
    with pytest.raises(ValueError, match="no individual 'Anne'"):
        ts.explore({"Ann": ANN}, individual="Anne")
    with pytest.raises(TypeError, match="show_tile"):
        ts.explore(ANN, show_tile=True)
    with pytest.raises(ValueError, match="'sped' is unknown"):
        Timeline(ANN, attribute="sped")


def test_a_link_keeps_its_parts_consistent():
    link = Link(ts.segment(ANN, STOPS))
    link.selected = (3, 9)
    with pytest.raises(traitlets.TraitError, match="must lie"):
        link.selected = (3, len(ANN))
    link.track = BEA
    assert (link.segmentation, link.selected) == (None, None)

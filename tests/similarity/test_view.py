"""The similarity view and figure from Python's side; tests/browser drives the view itself."""

import ipywidgets
import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.similarity.naive import planar, walk, walks
from trajseg_widgets.display.similarity import Ground, shades_of
from trajseg_widgets.plots import plot_ranking
from trajseg_widgets.plots.figure import Page
from trajseg_widgets.similarity import METRICS, Metric, explain_distance, pairing
from trajseg_widgets.widgets import Link, SimilarityView
from trajseg_widgets.widgets.similarity.pair import model_picture, plain_picture


def drawn(view):
    view._shown = True
    view._ranker.wait()
    view._clusterer.wait()
    return view


@pytest.fixture(scope="module")
def stages():
    return ts.datasets.simulate_goose(n_fixes=120).truth


@pytest.mark.parametrize(
    "tracks", [walks(4), dict(enumerate(walks(4).values())), {"'\n": planar(walk(0))} | walks(3)]
)
def test_the_code_reproduces_the_view(tracks):
    metric = Metric("hmm_mixed", states=2, weights=(1, 0, 2))
    view = SimilarityView(tracks, metric=metric, pair_metric="hmm_speed", n_clusters=3)
    names = {"ts": ts, "tracks": tracks}
    exec(view.to_python(), names)
    pd.testing.assert_frame_equal(names["ranking"], view.ranking)
    pd.testing.assert_frame_equal(names["matrix"], view.distance_matrix)
    assert names["clustering"].labels.tolist() == drawn(view)._matrix["clusters"]
    assert (
        names["explanation"].to_dataframe().to_numpy().tolist() == view._ranking["models"]["terms"]
    )


def test_segments_follow_the_link(stages):
    link = Link(stages.track)
    view = drawn(SimilarityView(stages.track, link))
    assert "no segmentation" in view.problem
    link.segmentation = stages
    link.selected = (stages.breakpoints[2], stages.breakpoints[2] + 1)
    assert (drawn(view).query, view.problem) == (stages.segment(2).name, "")
    assert view.plot().axes[0].get_legend().get_texts()[0].get_text() == f"query: {view.query}"
    names = {"ts": ts, "result": stages}
    exec(view.to_python("result"), names)
    pd.testing.assert_frame_equal(names["ranking"], ts.rank_similar(2, stages, "hmm_speed"))


def test_a_hidden_view_catches_up_and_keeps_the_links_own_copy():
    tracks = walks(3)
    link = Link(tracks["w0"])
    view = drawn(SimilarityView(tracks, link, active=False))
    link.track = copy = tracks["w2"].with_max_gap(5)
    assert drawn(view)._ranking is None
    assert "w2" not in view.ranking.index
    view.active = True
    assert drawn(view)._ranking["query"] == 2
    assert link.track is copy
    view.tracks = {"a": planar(walk(7)), "b": planar(walk(8))}
    assert drawn(view)._scene["names"] == ["a", "b"]
    assert (view.query, len(view._matrix["order"])) == ("a", 2)


def test_the_screen_ends_on_the_last_setting():
    view = drawn(SimilarityView(walks(5)))
    for name in ["hmm_speed", "hmm_position", "mean", "hmm_mixed", "hmm_speed"] * 3:
        view.set_options(metric=name, query="w1", n_clusters=len(name) % 3 + 1)
    drawn(view)
    assert (view.problem, view._matrix_stale) == ("", False)
    assert np.frombuffer(view._ranking["distances"]).tolist() == view.ranking["distance"].tolist()
    assert view._matrix["levels"][-1] == view.distance_matrix.max(axis=None)


@pytest.mark.parametrize("as_printed", [False, True])
@pytest.mark.parametrize("name", [name for name in METRICS if not name.startswith(("size", "asp"))])
def test_awkward_tracks_can_be_drawn(name, as_printed):
    points = {"still": np.ones((9, 2)), "two": [[0, 0], [1, 1]], "walk": walk(0, 12)}
    tracks = {key: planar(path) for key, path in points.items()}
    metric = Metric(name, resample=5, as_printed=as_printed)
    view = drawn(SimilarityView(tracks, metric=metric, pair=("still", "two")))
    assert (view.problem, view._matrix_problem, view._ranking["pair"]) == ("", "", [0, 1])


def test_a_refused_change_leaves_the_controls_on_the_metric_in_force():
    view = drawn(SimilarityView(walks(5), metric=Metric("hmm_mixed", weights=(1, 0, 0))))
    view.set_state({"_options": view._options | {"weights": [0, 0, 0]}})
    assert "not all zero" in view._refusal
    assert view._options["weights"] == list(view.metric.weights) == [1, 0, 0]
    view.set_state({"_options": view._options | {"name": "hmm_speed"}})
    view.query = "w3"
    expected = ts.rank_similar("w3", walks(5), "hmm_speed")["distance"]
    assert np.frombuffer(drawn(view)._ranking["distances"]) == pytest.approx(expected.to_numpy())
    assert view._refusal == ""


def test_tracks_are_drawn_before_any_model_is_fitted(monkeypatch):
    view, scenes, fit = SimilarityView(walks(3)), [], pairing.fit_feature
    monkeypatch.setattr(
        pairing, "fit_feature", lambda *job: scenes.append(view._scene) or fit(*job)
    )
    drawn(view)
    assert scenes[0]["names"] == ["w0", "w1", "w2"]


def test_the_tables_hold_what_is_on_screen_and_each_cluster_has_its_colour():
    view = drawn(SimilarityView(walks(21), query="w2", n_clusters=19))
    ranking, matrix, clusters = (table() for table in view.tables().values())
    assert ranking["distance"].tolist() == np.frombuffer(view._ranking["distances"]).tolist()
    assert set(ranking["query"]) == {"w2"}
    order = list(view.clustering.order)
    shown = np.frombuffer(view._matrix["values"])
    assert (matrix.set_index("track").loc[order, order].to_numpy().ravel() == shown).all()
    assert clusters["cluster"].tolist() == view._matrix["clusters"]
    assert len(set(view._matrix["palette"])) == 19


def test_exports_have_distinct_names_and_say_their_metric_and_unit():
    view = SimilarityView(walks(4), metric="frechet")
    assert not view.tables().keys() & view.figures().keys()
    ranking, matrix, clusters = (table() for table in view.tables().values())
    assert {*ranking["metric"], *matrix["metric"], *clusters["metric"]} == {"Metric('frechet')"}
    assert {*ranking["unit"], *matrix["unit"]} == {"m"}


@pytest.mark.parametrize("metric", ["frechet", "dtw"])
def test_the_links_that_are_drawn_make_up_the_distance(metric):
    a, b = planar(walk(0, 20)), planar(walk(1, 30))
    picture = plain_picture(a, b, Metric(metric), Ground.under([a, b]))
    links = np.array([picture.marked] if metric == "frechet" else picture.guides)
    assert len(picture.guides) >= 30
    assert np.linalg.norm(np.diff(links, axis=1)) == pytest.approx(ts.distance(a, b, metric))


def test_trips_are_compared_as_segments_are():
    track = ts.datasets.simulate_goose(n_fixes=300).track
    result = ts.segment(track, ts.suggest_rules(track))
    study = ts.analysis.Study({track.name: result})
    view = drawn(SimilarityView(result, compare="trips", metric="frechet"))
    names = {"ts": ts, "segmentation": result}
    exec(view.to_python(), names)
    expected = ts.distance_matrix(study.trip_tracks(), "frechet")
    assert view.distance_matrix.equals(expected)
    assert names["matrix"].equals(expected)
    assert view._matrix["clusters"] == names["clustering"].labels.tolist()
    view.query = expected.index[1]
    assert view.link.selected == tuple(study.trips().iloc[1][["first_fix", "last_fix"]])
    view.link.segmentation = ts.segment(track, ts.criteria.Disk(1e8))
    assert "trip" in drawn(view).problem


def test_new_tracks_change_no_setting():
    view = SimilarityView(walks(1), metric="dtw", n_clusters=2)
    view.tracks = walks(3)
    assert (view.metric, view.n_clusters, view.compare) == (Metric("dtw"), 2, "tracks")
    view.compare, view.tracks = "segments", walks(4)
    assert view.compare == "segments"


def test_closing_frees_every_widget():
    before = set(ipywidgets.widgets.widget._instances)
    drawn(SimilarityView(walks(2))).close()
    assert set(ipywidgets.widgets.widget._instances) <= before


def test_ellipses_on_the_earth_are_those_in_the_plane():
    frame, paths = ts.trajectory.LocalFrame((180, 70)), [walk(0), walk(1)]
    paths = [path - np.mean(paths, axis=(0, 1)) for path in paths]
    on_earth = [ts.Trajectory.from_lonlat(*frame.unproject(*p.T), np.arange(40)) for p in paths]
    extents = []
    for pair in (on_earth, [planar(path) for path in paths]):
        half = model_picture(explain_distance(*pair), Ground.under(pair)).halves[0]
        extents.append(np.array([np.percentile(g.outline, [0, 100], 0) for g in half.gaussians]))
    assert extents[0] == pytest.approx(extents[1], abs=0.01)


def test_shades_keep_the_order_and_the_values_of_a_small_matrix():
    matrix = ts.distance_matrix(walks(6), "speed_histogram").to_numpy()
    shades, levels = shades_of(matrix)
    assert (levels[shades] == matrix).all()


def test_the_figure_names_the_most_and_least_similar(tmp_path):
    tracks = walks(6) | {"$a_{$": planar(walk(0, 20) + 0.1)}
    order = ts.rank_similar("w0", tracks).index
    figure = plot_ranking("w0", tracks, count=2)
    legend = [text.get_text() for text in figure.axes[0].get_legend().get_texts()]
    assert legend == ["query: w0", "most similar: $a_{$", f"least similar: {order[-1]}"]
    labels = [label.get_text() for label in figure.axes[1].get_yticklabels()]
    assert labels == [f"1) {order[0]}", f"2) {order[1]}", f"6) {order[-1]}"]
    figure.savefig(tmp_path / "ranking.svg")
    ax = Page().add_subplot()
    assert plot_ranking("w0", tracks, ax=ax).axes == [ax]

import inspect
import json
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.similarity.naive import planar, walk, walks
from trajseg_widgets.similarity import (
    METRICS,
    Metric,
    TrackCollection,
    collection,
    explain_distance,
    fit_track,
    pairing,
)

HMM = ["hmm_position", "hmm_orientation", "hmm_speed"]
AWKWARD = {
    "stationary": planar(np.full((30, 2), 7.0)),
    "at the origin": planar(np.zeros((30, 2))),
    "collinear": planar(np.arange(30)[:, None] * [1.0, 2.0]),
    "one fix": planar([[1, 2]]),
    "two fixes": planar([[1, 2], [3, 3]]),
    "three fixes": planar([[0, 0], [1, 1], [3, 1]]),
    "far away": planar(walk(1) + 1e12),
    "tiny": planar(walk(2) * 1e-12),
    "ordinary": planar(walk(3)),
}


def boxed(points, geographic):
    attributes = {"width": 1 + np.abs(points[:, 0]), "height": 1 + np.abs(points[:, 1])}
    if not geographic:
        return planar(points, attributes=attributes)
    time = np.arange(len(points))
    return ts.Trajectory.from_lonlat(*(points / 20 + [180, 70]).T, time, attributes)


@pytest.mark.parametrize("geographic", [False, True])
@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_is_zero_on_itself_symmetric_and_agrees_with_its_matrix(metric, geographic):
    tracks = [boxed(walk(seed, 20), geographic) for seed in range(3)]
    matrix = ts.distance_matrix(tracks, metric).to_numpy()
    standalone = TrackCollection(tracks).standalone(metric)
    pairwise = np.array([[ts.distance(a, b, standalone) for b in tracks] for a in tracks])
    assert np.diag(pairwise).tolist() == np.diag(matrix).tolist() == [0, 0, 0]
    assert (matrix == matrix.T).all()
    assert pairwise == pytest.approx(matrix, rel=1e-8)
    assert (matrix + np.eye(3) > 0).all()
    assert (ts.distance_matrix(tracks, metric).to_numpy() == matrix).all()


@pytest.mark.parametrize("per_observation", [True, False])
@pytest.mark.parametrize("metric", HMM)
def test_cross_fitness_is_equation_11_and_is_explained(metric, per_observation):
    a, b = planar(walk(0, 30), name="<a>"), planar(walk(1, 50), name="b")
    fits = [fit_track(track, TrackCollection([a, b]).standalone(metric)) for track in (a, b)]
    fits = [fits[0].widened(fits[1].blur / 2), fits[1].widened(fits[0].blur / 2)]
    terms = np.array([[j.model.log_likelihood(i.observations) for j in fits] for i in fits])
    if per_observation:
        terms /= [[len(fit.observations)] for fit in fits]
    expected = abs(terms[0, 0] + terms[1, 1] - terms[0, 1] - terms[1, 0])
    assert ts.distance(a, b, metric, per_observation=per_observation) == pytest.approx(expected)
    explanation = explain_distance(a, b, metric, per_observation=per_observation)
    assert explanation.distance == pytest.approx(expected)
    assert explanation.to_dataframe().to_numpy() == pytest.approx(terms)
    combine = np.nanmean if per_observation else np.nansum
    assert combine(explanation.a.misfit) == pytest.approx(terms[0, 0] - terms[0, 1])
    assert "<a>" not in explanation._repr_html_()


@pytest.mark.parametrize("metric", HMM)
def test_as_printed_is_equations_11_to_13_on_each_tracks_own_model(metric):
    paths = walk(0, 30) / 20, walk(1, 50)
    tracks = [planar(path, np.arange(len(path)) ** 1.2) for path in paths]
    fits = [fit_track(track, metric, as_printed=True) for track in tracks]
    for path, fit in zip(paths, fits, strict=True):
        dx, dy = np.diff(path, axis=0).T
        printed = dict(zip(HMM, (path, np.arctan(dy / dx), np.hypot(dx, dy)), strict=True))
        assert fit.observations.squeeze() == pytest.approx(printed[metric])
    (aa, ab), (ba, bb) = [[j.model.log_likelihood(i.observations) for j in fits] for i in fits]
    expected = pytest.approx(abs(aa + bb - ab - ba))
    assert ts.distance(*tracks, metric, as_printed=True) == expected
    assert explain_distance(*tracks, metric, as_printed=True).distance == expected
    among_others = ts.distance_matrix([*tracks, planar(walk(2) * 9)], metric, as_printed=True)
    assert among_others.iloc[0, 1] == expected


def test_a_speck_is_ranked_by_its_place():
    line = np.arange(40)[:, None] * [5.0, 0.0]
    tracks = {y: planar(line + np.array([0, y])) for y in (0, 300)}
    tracks["speck"] = planar(walk(0, 14) / 50 + [100, 5])
    assert ts.rank_similar(0, tracks).index[-1] == 300
    assert TrackCollection(tracks).standalone().location_error == pytest.approx(
        0.06 * line[:, 0].std()
    )


def test_every_comparison_honours_max_gap():
    a, b = (planar(walk(seed), np.arange(40) + 1000 * (np.arange(40) > 9)) for seed in (0, 1))
    expected = ts.distance(a.with_max_gap(100), b.with_max_gap(100), "hmm_speed")
    assert ts.distance(a, b, "hmm_speed") != pytest.approx(expected)
    found = [
        ts.distance(a, b, "hmm_speed", max_gap=100),
        explain_distance(a, b, "hmm_speed", max_gap=100).distance,
        ts.distance_matrix([a, b], "hmm_speed", max_gap=100).iloc[0, 1],
        *ts.rank_similar(a, [a, b], "hmm_speed", max_gap=100)["distance"],
    ]
    assert found == pytest.approx([expected] * 4)


@pytest.mark.parametrize("function", [ts.distance, ts.distance_matrix, ts.rank_similar, fit_track])
def test_a_signature_lists_the_options(function):
    parameters = inspect.signature(function).parameters
    assert parameters["as_printed"].default is False
    assert all(each.kind != each.VAR_KEYWORD for each in parameters.values())


def test_the_worst_fixes_are_those_of_a_detour():
    straight, looping = ts.datasets.pattern_pairs(0)["loop"]
    side = explain_distance(straight, looping).b
    assert set(side.worst_fixes(10)) <= set(range(55, 76))
    assert side.to_dataframe()["misfit"].idxmax() == side.worst_fixes(1)[0]


@pytest.mark.parametrize("metric", [*HMM, "hmm_mixed"])
def test_units_change_nothing(metric):
    tracks = walks(6)
    scaled = {k: planar(t.cartesian[:, :2] * 1000, t.time / 60) for k, t in tracks.items()}
    pd.testing.assert_frame_equal(
        ts.distance_matrix(tracks, metric), ts.distance_matrix(scaled, metric), rtol=1e-6
    )


@pytest.mark.parametrize("metric", HMM)
def test_units_leave_the_ranking_alone_beside_a_stationary_track(metric):
    tracks = walks(4) | {"still": AWKWARD["stationary"]}
    scaled = {k: planar(t.cartesian[:, :2] / 1000) for k, t in tracks.items()}
    for query in ("w0", "still"):
        before, after = (ts.rank_similar(query, group, metric) for group in (tracks, scaled))
        assert before.index.tolist() == after.index.tolist()


@pytest.mark.parametrize("metric", ["hmm_orientation", "hmm_speed"])
def test_a_shift_leaves_orientation_and_speed_alone(metric):
    a, b = walk(0), walk(1)
    shifted = ts.distance(planar(a + 5000), planar(b - 300), metric)
    assert shifted == pytest.approx(ts.distance(planar(a), planar(b), metric))


@pytest.mark.parametrize("metric", ["hmm_orientation", "orientation_histogram"])
@pytest.mark.parametrize("seam", np.arange(4) * np.pi / 2)
def test_headings_either_side_of_any_seam_are_close(metric, seam):
    def line(angle):
        return planar(np.arange(30)[:, None] * [np.sin(angle), np.cos(angle)])

    across = ts.distance(line(seam - 0.02), line(seam + 0.02), metric)
    assert across == pytest.approx(ts.distance(line(0.98), line(1.02), metric), rel=0.01)
    assert across < ts.distance(line(seam), line(seam + 0.5), metric) / 10


def test_speed_does_not_depend_on_the_frame_rate():
    track = planar(np.arange(90)[:, None] * [1.0, 0.0])
    uneven = track.take(np.arange(90) % 5 < 2)
    assert ts.distance(track, uneven, "hmm_speed") == pytest.approx(0, abs=1e-9)


def test_a_gap_has_no_speed():
    track = planar(walk(0), np.arange(40) + 1000 * (np.arange(40) > 9), max_gap=100)
    assert set(range(39)) - set(fit_track(track, "hmm_speed").fixes) == {9}


@pytest.mark.parametrize("covariance", ["full", "diagonal"])
@pytest.mark.parametrize("centre", [(0, 0), (180, 70), (-60, -45)])
def test_geographic_tracks_compare_as_they_lie_on_the_ground(centre, covariance):
    frame, paths = ts.trajectory.LocalFrame(centre), [walk(0), walk(1)]
    on_earth = [ts.Trajectory.from_lonlat(*frame.unproject(*p.T), np.arange(40)) for p in paths]
    expected = ts.distance(*map(planar, paths), covariance=covariance)
    assert ts.distance(*on_earth, covariance=covariance) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    "options", [{}, {"covariance": "diagonal"}, {"states": "auto"}, {"seed": 1}]
)
def test_awkward_tracks_give_finite_distances(options):
    matrix = ts.distance_matrix(AWKWARD, "hmm_mixed", **options).to_numpy()
    assert np.isfinite(matrix).all()
    assert not np.diag(matrix).any()


@pytest.mark.parametrize("per_observation", [True, False])
@pytest.mark.parametrize("metric", ["hmm_position", "hmm_speed"])
def test_a_stationary_track_takes_half_the_others_blur(metric, per_observation):
    def measure(compare, unit):
        pair = planar(np.full((25, 2), 7.0 * unit)), planar(walk(0) * unit)
        return compare(*pair, Metric(metric, shared_blur=0), per_observation=per_observation)

    apart = measure(ts.distance, 1)
    assert apart == pytest.approx(measure(explain_distance, 1).distance)
    pair = measure(explain_distance, 1)
    variances = np.linalg.eigvalsh(pair.a.own.model.covariances)
    assert variances == pytest.approx((pair.b.own.blur / 2) ** 2)
    if per_observation:
        assert apart == pytest.approx(measure(ts.distance, 1000))


@pytest.mark.parametrize("metric", ["hmm_position", "hmm_speed"])
def test_the_distance_is_continuous_as_a_track_comes_to_rest(metric):
    walker = planar(walk(0))
    nearly, still = (ts.distance(walker, planar(walk(1) * size), metric) for size in (1e-7, 0))
    assert nearly == pytest.approx(still, rel=1e-4)


def test_the_speed_distance_rises_with_the_ratio_of_speeds():
    speeds = [1, 0.9, 0.5, 0.4, 0.1, 0.01, 1e-6, 0]
    lines = [planar(np.arange(30)[:, None] * [speed, 0.0]) for speed in speeds]
    matrix = ts.distance_matrix(lines, "hmm_speed").to_numpy()
    assert (np.diff(matrix[0]) > 0).all()
    assert matrix[0, 4] == pytest.approx(matrix[4, 5])


@pytest.mark.parametrize("geographic", [False, True])
@pytest.mark.parametrize("metric", ["hmm_position", "hmm_speed"])
def test_borrowed_blur_is_the_same_in_a_matrix_a_pair_and_an_explanation(metric, geographic):
    tracks = [boxed(walk(k, 9 + 7 * k) / 4**k, geographic) for k in range(4)]
    metric = Metric(metric, shared_blur=0)
    matrix = ts.distance_matrix(tracks, metric).to_numpy()
    for measure in (ts.distance, lambda *pair: explain_distance(*pair).distance):
        pairwise = np.array([[measure(a, b, metric) for b in tracks] for a in tracks])
        assert pairwise == pytest.approx(matrix, rel=1e-6)


def test_a_model_is_no_sharper_than_the_rounding_of_its_track():
    standing = np.random.default_rng(0).integers(2, size=(60, 2)) + 100
    assert fit_track(planar(standing)).blur == 0.5


def test_a_location_error_gives_stationary_tracks_a_scale():
    still, near, far = (planar(np.full((30, 2), x)) for x in (0.0, 1.0, 2.0))
    assert ts.distance(still, near, location_error=1) == pytest.approx(2)
    assert ts.distance(still, far, location_error=1) == pytest.approx(8)


@pytest.mark.parametrize("metric", ["hmm_mixed", Metric("mean", resample=9), "speed_histogram"])
def test_ranking_and_groups_of_jobs_agree_with_one_block(metric, monkeypatch):
    tracks = walks(7)
    whole = ts.distance_matrix(tracks, metric)
    monkeypatch.setattr(collection, "_FIXES_PER_GROUP", 50)
    pd.testing.assert_frame_equal(ts.distance_matrix(tracks, metric), whole)
    expected = whole["w2"].drop("w2").sort_values()
    for query in ("w2", tracks["w2"]):
        ranking = ts.rank_similar(query, tracks, metric)
        assert ranking.index.tolist() == expected.index.tolist()
        assert ranking["distance"].to_numpy() == pytest.approx(expected.to_numpy())
        assert ranking["rank"].tolist() == [1, 2, 3, 4, 5, 6]
    assert len(ts.rank_similar(planar(walk(99)), tracks, metric)) == 7


def test_each_model_is_fitted_once(monkeypatch):
    fitted, fit = [], pairing.fit_feature
    monkeypatch.setattr(pairing, "fit_feature", lambda *job: fitted.append(job) or fit(*job))
    tracks = TrackCollection(walks(4))
    tracks.rank("w0")
    tracks.distance_matrix("hmm_mixed")
    tracks.rank("w1", Metric("hmm_mixed", weights=(1, 2, 3)))
    tracks.rank("w1", Metric("hmm_speed", resample=100, location_error=3))
    tracks.explain("w1", "w2", "hmm_speed")
    assert len(fitted) == len(set(fitted)) == 12


def test_segments_are_tracks_too():
    truth = ts.datasets.simulate_goose(n_fixes=300).truth
    ranking = ts.rank_similar(1, truth, "hmm_speed")
    assert len(ranking) == len(truth.segments()) - 1
    assert ranking.index[0].endswith(truth.states[1])


def test_a_function_is_a_metric():
    tracks = walks(3)
    matrix = ts.distance_matrix(tracks, lambda a, b: abs(len(a) - len(b)))
    assert matrix.loc["w0"].tolist() == [0, 3, 6]
    assert ts.distance(tracks["w0"], tracks["w2"], lambda a, b: len(b)) == 26


@pytest.mark.slow
def test_a_matrix_on_a_dask_cluster_is_the_same(monkeypatch):
    from distributed import Client

    tracks = walks(6)
    expected = ts.distance_matrix(tracks, "hmm_mixed")
    monkeypatch.setattr(collection, "_FIXES_PER_GROUP", 50)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as c:
        matrix = ts.distance_matrix(tracks, "hmm_mixed", executor=c.get_executor())
    pd.testing.assert_frame_equal(matrix, expected)


def test_a_metric_is_rebuilt_by_its_repr_and_from_json():
    metric = Metric("max", states="auto", norm=np.inf, weights=np.arange(3), seed=np.int64(4))
    assert eval(repr(metric)) == metric == Metric(**json.loads(json.dumps(asdict(metric))))
    assert hash(metric) == hash(replace(metric))
    assert repr(Metric()) == "Metric('hmm_position')"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Metric("lcss"), "one of 'hmm_position'"),
        (lambda: Metric(weights=(0, 0, 0)), "not all zero"),
        (lambda: Metric(weights=(1, 2)), "three numbers"),
        (lambda: Metric(norm=0.5), "norm must be from 1"),
        (lambda: Metric(states="many"), "whole number"),
        (lambda: ts.distance_matrix({}), "no track"),
        (lambda: ts.distance(walk(0), walk(1)), "Only trajectories"),
        (lambda: ts.distance(boxed(walk(0), True), planar(walk(0))), "share no frame"),
        (lambda: ts.distance_matrix(walks(2), "mean"), "w0 has 20 .* HMM .* resample"),
        (lambda: ts.distance_matrix(walks(2), "size_histogram"), "'width' and 'height'"),
        (lambda: ts.distance_matrix([planar(walk(0))] * 10_001), "at most 10,000"),
        (lambda: ts.distance(*walks(2).values(), "dtw", resample=200_000), "every pair of fixes"),
        (lambda: ts.distance(*walks(2).values(), stats=2), "unexpected keyword"),
        (lambda: ts.rank_similar("nobody", walks(2)), "No track is named"),
        (lambda: ts.distance_matrix(walks(2), max, states=2), "takes no options"),
        (lambda: ts.distance(*walks(2).values(), weights=(0, 1, 0)), "no option weights"),
        (lambda: ts.distance_matrix(walks(2), "mean", states=3), "takes norm, resample"),
        (lambda: ts.rank_similar("w0", walks(2), "area", norm=1), "no option norm"),
        (lambda: explain_distance(*walks(2).values(), "mean"), "metric to explain"),
        (
            lambda: ts.distance(planar(walk(0)), planar(walk(0), time_unit="frames"), "hmm_speed"),
            "m/frames and m/s",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()

"""What users see of segment_dbbmm: defaults, awkward tracks and errors."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from pyproj import Geod

from tests.dbbmm.naive import MODELS, Model, brownian, compiled, segment_as_thesis
from trajseg_widgets import NoSegmentation, Trajectory, segment_dbbmm
from trajseg_widgets.criteria import Disk, MaxPoints, MinDuration, MinPoints
from trajseg_widgets.dbbmm import DbbmmOptions, DbbmmSolver, make_bridges
from trajseg_widgets.dbbmm.tables import kinds, recurrence

PLANTED = np.repeat([1.0, 20.0, 2.0, 100.0], 200)


@compiled
@pytest.mark.parametrize("model", MODELS)
def test_one_variance_is_one_segment(model):
    counts = [len(segment_dbbmm(brownian(np.ones(1999), seed), model=model)) for seed in range(100)]
    assert counts.count(1) >= 95


@compiled
def test_one_variance_is_one_segment_with_location_errors():
    counts = []
    for seed in range(20):
        time = np.random.default_rng(seed).uniform(0.5, 2, 2000).cumsum()
        track = brownian(np.full(1999, 30.0), seed, time)
        counts.append(len(segment_dbbmm(track, location_error=1.0)))
    assert counts.count(1) >= 19


@pytest.mark.parametrize("model", MODELS)
def test_planted_changes_are_found(model):
    result = segment_dbbmm(brownian(PLANTED), model=model)
    assert result.breakpoints == pytest.approx([0, 200, 400, 600, 800], abs=8)
    assert result.variances == pytest.approx([1, 20, 2, 100], rel=0.3)
    assert result.penalty == 2 * math.log(801)
    assert result.information == result.deviance + 4 * result.penalty
    assert result.step_variances[[0, -1]].tolist() == result.variances[[0, -1]].tolist()


@pytest.mark.parametrize(("name", "value"), [("bic", math.log(801)), ("aic", 2.0)])
def test_named_penalties(name, value):
    assert segment_dbbmm(brownian(PLANTED), name).penalty == value


@pytest.mark.parametrize(("model", "bridges"), [("bridges", 6), ("steps", 6), ("thesis", 3)])
def test_the_default_criterion_is_seven_fixes(model, bridges):
    solve = partial(segment_dbbmm, brownian(PLANTED[:-1]), 1.0, model=model)
    default, explicit = (solve(criterion=c) for c in ("auto", MinPoints(7)))
    assert list(default.breakpoints) == list(explicit.breakpoints)
    assert default.bridge_counts[:-1].min() == bridges
    assert default.breakpoints[-1] == 799
    assert solve(criterion=None).bridge_counts.min() == 1


def test_no_bridge_spans_a_gap():
    time = np.arange(30.0) + 100 * np.searchsorted([10, 11, 13, 17], np.arange(30), side="right")
    result = segment_as_thesis(brownian(np.ones(29), time=time), 50.0, max_gap=10)
    assert list(result.breakpoints) == [0, 9, 10, 11, 12, 13, 16, 17, 29]
    assert [k for k, state in enumerate(result.states) if state == "gap"] == [1, 2, 4, 6]
    assert list(result.bridge_counts) == [4, 0, 0, 0, 0, 1, 0, 6]
    assert list(result.to_dataframe()["variance"].notna()) == list(result.bridge_counts > 0)


@pytest.mark.parametrize("stale_share", [0.1, 0.3, 0.5])
def test_a_tag_that_repeats_its_last_fix_gives_no_slivers(stale_share):
    track = brownian(np.ones(1999))
    is_fresh = np.random.default_rng(1).random(2000) > stale_share
    shown = np.maximum.accumulate(np.arange(2000) * is_fresh)
    result = segment_dbbmm(Trajectory.from_xy(track.x[shown], track.y[shown], track.time))
    assert np.isfinite(result.information)
    assert result.bridge_counts.min() > 4
    assert len(result) <= 5


def test_coarse_rounding_gives_no_slivers():
    track = brownian(np.ones(1999))
    result = segment_dbbmm(
        Trajectory.from_xy((track.x / 3).round(), (track.y / 3).round(), track.time)
    )
    assert result.bridge_counts.min() > 4


def test_a_long_standstill_is_one_segment_at_the_floor():
    result = segment_dbbmm(brownian(np.repeat([4.0, 0.0, 4.0], 100)))
    assert result.breakpoints == pytest.approx([0, 100, 200, 300], abs=2)
    assert result.variances[1] == result.variance_floor > 0
    assert result.confidence_intervals()[1, 0] == 0


@pytest.mark.parametrize("method", ["compressed", "sampled"])
def test_a_tag_that_never_moves(method):
    result = segment_dbbmm(brownian(np.zeros(50)), "stable", method=method)
    assert len(result) == 1
    assert np.isfinite(result.information)


@pytest.mark.parametrize("standstill", [0, 30])
def test_steady_travel_does_not_raise_the_floor(standstill):
    track = brownian(np.append(PLANTED, np.zeros(standstill)))
    travel = 1000 * np.minimum(track.time, 800)
    result = segment_dbbmm(Trajectory.from_xy(track.x + travel, track.y + travel, track.time))
    assert result.variances[:4] == pytest.approx([1, 20, 2, 100], rel=0.3)


def test_units_do_not_change_the_breakpoints():
    track = brownian(np.repeat([4.0, 0.0, 1.0, 30.0], 60))
    scaled = Trajectory.from_xy(track.x * 1e-7, track.y * 1e-7, track.time * 3600)
    result, other = segment_dbbmm(track), segment_dbbmm(scaled)
    assert list(result.breakpoints) == list(other.breakpoints)
    assert other.variances * 3600e14 == pytest.approx(result.variances)


@pytest.mark.parametrize("place", [(179.999, 0.0), (20.0, 70.0), (0.0, 89.9995)])
def test_residuals_are_on_the_ground_anywhere(place):
    flat = brownian(PLANTED)
    origin = (np.full(len(flat), degrees) for degrees in place)
    bearings, lengths = np.degrees(np.arctan2(flat.x, flat.y)), np.hypot(flat.x, flat.y)
    lon, lat, _ = Geod(ellps="WGS84").fwd(*origin, bearings, lengths)
    round_earth = make_bridges(Trajectory.from_lonlat(lon, lat, flat.time))
    assert round_earth.residuals.estimates == pytest.approx(
        make_bridges(flat).residuals.estimates, rel=1e-4
    )


def test_bridge_likelihood_with_uneven_times_and_errors_from_a_column():
    errors = np.linspace(0.1, 3, 9)
    track = brownian(np.ones(8), time=np.arange(9.0) ** 2, attributes={"error": errors})
    expected = [Model(track, errors).deviance(a, a + 2, 1.7) for a in (0, 2, 4, 6)]
    assert -2 * make_bridges(track, "error").log_likelihood(1.7) == pytest.approx(expected)


@compiled
@pytest.mark.parametrize("model", MODELS)
def test_confidence_intervals_cover_the_truth(model):
    time = np.arange(21 * 600.0) + 100 * (np.arange(21 * 600) // 21)
    result = segment_dbbmm(
        brownian(np.full(len(time) - 1, 3.0), time=time), 1e3, model=model, max_gap=10
    )
    for level in (0.5, 0.95):
        low, high = result.confidence_intervals(level)[::2].T
        error = math.sqrt(level * (1 - level) / 600)
        covered = np.mean((low < 3) & (high > 3))
        assert covered > level - 3 * error
        # Overlapping bridges count half, which is a little cautious.
        assert covered < level + 3 * error + (0.1 if model == "bridges" else 0)


def test_confidence_limits_are_where_the_deviance_has_risen_by_the_quantile():
    errors = np.random.default_rng(0).uniform(0, 1, 41)
    track = brownian(np.full(40, 9.0))
    result = segment_as_thesis(track, n_segments=1, location_error=errors)
    limits = result.to_dataframe().loc[0, ["variance_low", "variance_high"]].to_numpy(float)
    assert Model(track, errors).deviance(0, 40, limits) - result.deviance == pytest.approx(
        [3.8415] * 2, abs=1e-3
    )


def test_a_solver_serves_threads_and_its_results_pickle():
    solver = DbbmmSolver(brownian(PLANTED))
    counts = [5, 2, 9, 3, 7, 1]
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(solver.solve_count, counts))
    copies = pickle.loads(pickle.dumps(results))
    alone = [segment_dbbmm(solver.track, n_segments=count) for count in counts]
    assert [list(r.breakpoints) for r in copies] == [list(r.breakpoints) for r in alone]


@pytest.mark.parametrize("classes", [None, {"slow": 1, "fast": 50}])
def test_a_leap_before_a_gap_or_the_end_can_be_a_segment_of_its_own(classes):
    x, y = np.random.default_rng(0).normal(size=(2, 24))
    x[[11, 23]] += 1000
    track = Trajectory.from_xy(x, y, np.append(np.arange(12), 100 + np.arange(12)), max_gap=10)
    criterion = Disk(20) | MaxPoints(2)
    solver = DbbmmSolver(track, model="bridges", criterion=criterion, classes=classes)
    for result in solver.solve(1e3), solver.solve_count(5):
        assert result.breakpoints.tolist() == [0, 10, 11, 12, 22, 23]
        assert np.isfinite(result.to_dataframe()["variance"]).tolist() == [1, 0, 0, 1, 0]


def test_an_impossible_criterion_says_how_far_it_got():
    time = np.append(np.arange(21.0), np.arange(100.0, 105.0))
    with pytest.raises(NoSegmentation, match="every segment lasts at least 8 s") as caught:
        segment_dbbmm(brownian(np.ones(25), time=time), criterion=MinDuration(8), max_gap=10)
    assert caught.value.furthest_fix == 21


@pytest.mark.parametrize(
    ("steps", "options", "message"),
    [
        (1, {}, "needs 3 fixes, but this track has 2"),
        (5, {}, "too short"),
        (20, {"max_gap": 0.5}, "no three in a row"),
        (20, {"penalty": -1}, "can't be negative"),
        (20, {"penalty": math.inf}, "at most"),
        (20, {"penalty": "best"}, "one of 'auto'"),
        (20, {"penalty": 3, "n_segments": 2}, "not both"),
        (20, {"n_segments": 0}, "at least 1"),
        (20, {"n_segments": 20}, "1 to 19 segments"),
        (20, {"n_segments": 4}, "Try fewer"),
        (20, {"n_segments": 2, "criterion": MaxPoints(5)}, "at least 5"),
        (20, {"location_error": [1, 2]}, "each of the 21 fixes"),
        (20, {"location_error": [1.0] * 20 + [math.nan]}, "nan at fix 20"),
        (20, {"location_error": "hdop"}, "unknown"),
        (20, {"location_error": np.arange(21), "method": "compressed"}, "equal errors"),
        (20, {"variances": [0, 1]}, "above zero"),
        (20, {"model": "ou"}, "one of 'bridges'"),
        (20, {"classes": ["rest"]}, "map names to variances"),
        (20, {"classes": {}}, "at least 1"),
        (20, {"classes": {"gap": 1}}, "must differ"),
        (20, {"classes": {"rest": 0}}, "above zero"),
        (20, {"classes": {"rest": 1}, "variances": [1]}, "not both"),
        (20, {"criterion": 7}, "criterion must be"),
    ],
)
def test_bad_input_is_named(steps, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        segment_dbbmm(brownian(np.ones(steps)), **options)


def test_options_become_plain_values_for_any_track():
    given = {"penalty": np.int64(3), "variances": np.array([1, 2]), "location_error": 4}
    plain = DbbmmOptions.plain(given)
    assert repr(plain) == "{'penalty': 3.0, 'variances': [1.0, 2.0], 'location_error': 4.0}"
    with pytest.raises(ValueError, match="not 'penalti'"):
        DbbmmOptions.plain({"penalti": 3})
    with pytest.raises(ValueError, match="one number a fix"):
        DbbmmOptions.plain({"location_error": [1, 2]})


def test_work_past_the_memory_limits_is_refused(monkeypatch):
    monkeypatch.setattr(recurrence, "MOST_BACK_POINTERS", 4000)
    monkeypatch.setattr(kinds, "LARGEST_TREES", 1e4)
    with pytest.raises(ValueError, match="at most 5 segments"):
        segment_dbbmm(brownian(PLANTED), n_segments=6)
    with pytest.raises(ValueError, match="starts in play"):
        segment_dbbmm(brownian(PLANTED), criterion=MaxPoints(200), method="sampled")

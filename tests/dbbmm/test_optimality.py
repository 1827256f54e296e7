"""Every solver against the brute force."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.dbbmm.naive import (
    Model,
    brownian,
    cases,
    criteria,
    least_information,
    models,
    segment_as_thesis,
)
from trajseg_widgets import NoSegmentation, Trajectory, segment_dbbmm
from trajseg_widgets.criteria import MaxPoints, MinPoints
from trajseg_widgets.dbbmm import DbbmmSolver
from trajseg_widgets.dbbmm.bridges import make_bridges

GRID = np.geomspace(0.05, 300, 14)
penalties = st.sampled_from([0.0, 0.5, 2.0, 6.0, 15.0, 1e4])


def check_against(model, prepare, penalty):
    deviances = model.deviances()
    if not deviances:
        with pytest.raises(NoSegmentation, match=r"no further than fix|gaps cut off"):
            prepare().solve(penalty)
        return []
    solver = prepare()
    result = solver.solve(penalty)
    information = model.deviance_of(result) + penalty * len(result)
    assert information == pytest.approx(least_information(deviances, penalty), abs=1e-6)
    by_count = solver.solve_counts(len(model.track))
    assert {k: model.deviance_of(r) for k, r in by_count.items()} == pytest.approx(
        deviances, abs=1e-6
    )
    assert all(len(found) == count for count, found in by_count.items())
    results = [result, *by_count.values()]
    assert all(model.is_valid(*ends) for r in results for ends in model.fitted_segments(r))
    return results


@pytest.mark.slow
@settings(max_examples=120)
@given(cases(closed_form=True), criteria, penalties, models)
def test_compressed_table_is_optimal(case, criterion, penalty, name):
    track, errors = case
    prepare = partial(DbbmmSolver, track, model=name, location_error=errors, criterion=criterion)
    model = Model(
        track,
        errors,
        make_bridges(track, errors, model=name).residuals.floor,
        criterion,
        model=name,
    )
    for result in check_against(model, prepare, penalty):
        assert result.method == "compressed"
        assert result.deviance == pytest.approx(model.deviance_of(result), abs=1e-6)


@pytest.mark.slow
@settings(max_examples=200)
@given(cases(longest=40), criteria, penalties, models)
def test_sampled_table_is_optimal_over_its_variances(case, criterion, penalty, name):
    track, errors = case
    prepare = partial(
        DbbmmSolver, track, model=name, location_error=errors, criterion=criterion, variances=GRID
    )
    check_against(
        Model(track, errors, criterion=criterion, variances=GRID, model=name), prepare, penalty
    )


@settings(max_examples=50)
@given(cases(), penalties, models)
def test_own_sample_is_near_the_optimum_and_variances_are_refined(case, penalty, name):
    track, errors = case
    result = segment_dbbmm(track, penalty, model=name, location_error=errors, method="sampled")
    model = Model(track, errors, result.variance_floor, "auto", model=name)
    assert result.deviance == pytest.approx(model.deviance_of(result), abs=1e-6)
    # Half a spacing of 0.1 in log variance costs 0.05² a bridge; a wide range doubles the spacing.
    loss = result.information - least_information(model.deviances(), penalty)
    assert -1e-6 < loss < 0.1**2 * result.bridge_counts.sum()


@pytest.mark.parametrize("criterion", [None, MinPoints(75), MinPoints(9) & MaxPoints(151)])
def test_compressed_and_sampled_agree_on_a_long_track(criterion):
    track = brownian(np.repeat([1, 30, 4, 200, 0.1, 9], 200))
    exact = segment_dbbmm(track, criterion=criterion, method="compressed")
    sampled = segment_dbbmm(track, criterion=criterion, method="sampled")
    assert (exact.method, sampled.method, len(exact)) == ("compressed", "sampled", len(sampled))
    assert -1e-6 < sampled.information - exact.information < 0.05**2 * 600


def test_compressed_table_matches_the_quadratic_recurrence_at_length():
    random = np.random.default_rng(5)
    track = brownian(np.repeat(10 ** random.uniform(-3, 3, 40), random.integers(2, 120, 40)))
    solver = DbbmmSolver(track, model="thesis", criterion=None)
    estimates = solver.bridges.residuals.estimates
    for penalty in (1.0, 8.0, 60.0):
        optimum = np.zeros(1)
        for end in range(1, len(estimates) + 1):
            counts = np.arange(end, 0, -1)
            means = estimates[:end][::-1].cumsum()[::-1] / counts
            optimum = np.append(optimum, min(optimum + 2 * counts * (np.log(means) + 1)) + penalty)
        assert solver.fill(penalty)[1].optimum == pytest.approx(optimum, abs=1e-7)


def test_a_rest_after_an_enormous_flight_keeps_its_digits():
    flight, rest = brownian(np.full(40, 1e14)), brownian(np.repeat([1e-4, 1e-2], 100))
    x, y = (np.append(a - a[-1], b[1:]) for a, b in [(flight.x, rest.x), (flight.y, rest.y)])
    together = segment_as_thesis(Trajectory.from_xy(x, y, np.arange(len(x))), 12.0)
    assert list(together.breakpoints[1:] - 40) == list(segment_as_thesis(rest, 12.0).breakpoints)


def test_a_smooth_curve_that_widens_the_rows_goes_to_the_sampled_table():
    time = np.arange(10_000.0)
    track = Trajectory.from_xy(time, (time / 100) ** 3, time)
    automatic, exact = (segment_as_thesis(track, method=m) for m in ("auto", "compressed"))
    assert (automatic.method, exact.method) == ("sampled", "compressed")
    assert automatic.information - exact.information == pytest.approx(0, abs=0.1**2 * 5000)


@pytest.mark.parametrize("fixes", [2, 3])
def test_only_the_default_keeps_a_stretch_that_is_too_short(fixes):
    time = np.concatenate([np.arange(11.0), 100 + np.arange(fixes), 200 + np.arange(11)])
    track = brownian(np.ones(len(time) - 1), time=time, max_gap=10)
    assert len(segment_dbbmm(track, 1e3)) == 5
    with pytest.raises(NoSegmentation) as failure:
        segment_dbbmm(track, criterion=MinPoints(7))
    assert failure.value.furthest_fix == 11

"""Tags with location error: what "auto" finds, and that schedules and spikes change nothing."""

import numpy as np
import pytest

from tests.dbbmm.naive import brownian, compiled, with_noise
from trajseg_widgets import Trajectory, segment_dbbmm
from trajseg_widgets.dbbmm import error_estimate

SCHEDULES = {
    "2 min and 1 h": np.tile(np.repeat([120.0, 3600.0], 100), 5).cumsum(),
    "1 Hz bursts": np.tile([900.0] + [1.0] * 19, 50).cumsum(),
    "even": 120.0 * np.arange(1000),
}


def seen(schedule, variance, error, seed=0):
    time = SCHEDULES[schedule]
    return with_noise(brownian(np.full(len(time) - 1, variance), seed, time), error, seed)


@pytest.mark.parametrize("schedule", ["2 min and 1 h", "1 Hz bursts"])
@pytest.mark.parametrize("location_error", ["auto", 15])
@compiled
def test_one_variance_is_one_segment_on_any_schedule(schedule, location_error):
    tracks = (seen(schedule, 1.0, 15, seed) for seed in range(60))
    counts = [len(segment_dbbmm(track, location_error=location_error)) for track in tracks]
    assert counts.count(1) >= 57


@pytest.mark.parametrize("variance", [1.0, 10.0, 100.0])
@pytest.mark.parametrize("location_error", ["auto", 15])
@compiled
def test_noisy_bursts_get_their_true_variance(variance, location_error):
    for seed in range(20):
        track = seen("1 Hz bursts", variance, 15, seed)
        result = segment_dbbmm(track, n_segments=1, location_error=location_error)
        ((low, high),) = result.confidence_intervals()
        assert variance / 2 < result.variances[0] < 2 * variance
        assert low <= result.variances[0] <= high


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_straight_flight_does_not_get_the_variance_of_its_steps(schedule):
    time = SCHEDULES[schedule]
    track = with_noise(Trajectory.from_xy(10 * time, 0 * time, time), 15)
    assert segment_dbbmm(track, location_error=15).variances.max() < 100


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("error", [0, 15])
@compiled
def test_the_error_is_estimated(schedule, error):
    found = [segment_dbbmm(seen(schedule, 1.0, error, seed)).location_error for seed in range(5)]
    assert found == pytest.approx([error] * 5, rel=0.2)
    assert np.mean(found) == pytest.approx(error, rel=0.05)


@compiled
def test_a_long_track_is_sampled_throughout():
    track = with_noise(brownian(np.repeat([1e4, 0.01], 10_000)), 3)
    assert segment_dbbmm(track).location_error == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize("location_error", ["auto", 20])
@compiled
def test_a_still_tag_rests(location_error):
    tracks = (seen("even", 0.0, 20, seed) for seed in range(40))
    results = [segment_dbbmm(track, location_error=location_error) for track in tracks]
    assert sum(len(r) == 1 and r.confidence_intervals()[0, 0] == 0 for r in results) >= 36


@pytest.mark.parametrize("noise", [0, 5])
@pytest.mark.parametrize("fixes", [30, 500])
def test_the_floor_ignores_a_spike(noise, fixes):
    still = with_noise(brownian(np.zeros(fixes), time=600.0 * np.arange(fixes + 1)), noise)
    spiked = Trajectory.from_xy(still.x + 5000 * (still.time == 9000), still.y, still.time)
    assert segment_dbbmm(spiked).variance_floor < 1e-3


def test_returning_to_one_place_is_no_location_error():
    result = segment_dbbmm(seen("even", 0.0, 2000))
    assert result.location_error == 0
    assert "too wide to tell" in result.location_error_note


def test_a_large_error_is_found_where_short_and_long_steps_both_show_it():
    time = np.tile([3000, 600, 5000, 1200, 4000, 6000, 172_800], 40).cumsum()
    result = segment_dbbmm(with_noise(brownian(np.full(279, 50.0), time=time), 800))
    assert result.location_error == pytest.approx(800, rel=0.15)


@pytest.mark.parametrize(("recorded", "used"), [(10, 10), (70, 5)])
def test_a_recorded_accuracy_that_the_steps_rule_out_is_scaled_down(recorded, used):
    result = segment_dbbmm(seen("even", 0.0, 5).with_attributes(horizontal_error=recorded))
    assert result.location_error == pytest.approx(used, rel=0.1)
    assert ("scaled down" in result.location_error_note) == (used < recorded)


def test_the_filter_gives_the_likelihood_of_the_steps_covariance_matrix():
    random = np.random.default_rng(0)
    east, north = random.normal(size=(2, 9))
    durations, errors = random.uniform(0.2, 3, 9), random.uniform(0.2, 3, 10)
    moves = error_estimate.Moves(east, north, durations, errors[:-1], errors[1:], np.arange(9) > 0)
    ratios, (logs, misfits) = np.array([0.0, 0.3, 7.0]), np.zeros((2, 1, 3))
    error_estimate._filter(moves, np.array([0, 9]), ratios, logs, misfits)
    differences = np.diff(np.eye(10), axis=0)
    for ratio, log, misfit in zip(ratios, logs[0], misfits[0], strict=True):
        covariance = np.diag(ratio * durations) + differences @ np.diag(errors) @ differences.T
        assert log == pytest.approx(2 * np.linalg.slogdet(covariance)[1])
        assert misfit == pytest.approx(
            sum(d @ np.linalg.solve(covariance, d) for d in (east, north))
        )


@pytest.mark.parametrize(
    ("column", "values", "expected"),
    [
        ("eobs:horizontal-accuracy-estimate", [4.0, 9.0, 9.0, np.nan], [4, 9, 9, 9]),
        ("eobs.horizontal.accuracy.estimate", [4.0, 9.0, 9.0, 0.0], [4, 9, 9, 9]),
        ("argos:lc", ["3", "2", "1", "b"], [250, 500, 1500, 10_000]),
        ("argos_lc", [3.0, 2.0, 1.0, 0.0], [250, 500, 1500, 5000]),
    ],
)
def test_a_recorded_accuracy_is_used_and_named(column, values, expected):
    result = segment_dbbmm(brownian(np.full(19, 1e8), attributes={column: values * 5}))
    assert list(result.location_error) == expected * 5
    assert repr(column) in result.location_error_note


def test_hdop_is_scaled_to_the_track():
    hdop = np.random.default_rng(0).uniform(1, 4, 1000)
    result = segment_dbbmm(seen("even", 0.2, 6 * hdop).with_attributes(HDOP=hdop))
    assert result.location_error == pytest.approx(6 * hdop, rel=0.1)
    assert "'HDOP', scaled" in result.location_error_note


def test_an_empty_accuracy_column_is_passed_over():
    track = seen("even", 1.0, 15).with_attributes(**{"eobs:horizontal-accuracy-estimate": np.nan})
    assert segment_dbbmm(track).location_error_note.endswith("m, estimated from the track")


def test_the_thesis_assumes_no_error_unless_told():
    track = seen("even", 1.0, 15).with_attributes(hdop=2.0)
    assert segment_dbbmm(track, model="thesis").location_error == 0
    told = segment_dbbmm(track, model="thesis", location_error=15)
    assert (told.location_error, told.location_error_note) == (15, "15 m, as given")


def test_the_error_that_was_used_repeats_the_result():
    result = segment_dbbmm(seen("2 min and 1 h", 1.0, 15))
    again = segment_dbbmm(result.track, location_error=result.location_error)
    assert again.information == result.information

"""The defaults find nothing in tracks that hold nothing, and find what the others hold."""

from itertools import pairwise, product

import numpy as np
import pytest

from benchmarks.battery import simulate
from benchmarks.battery.dbbmm import (
    CHANGING,
    MODELS,
    STEADY,
    results,
    share_covered,
    share_found,
    share_whole,
    true_variance,
)
from tests.dbbmm.naive import brownian, compiled, with_noise
from trajseg_widgets import Trajectory, segment_dbbmm
from trajseg_widgets.dbbmm import class_speeds, classify_segments, home_range, outliers
from trajseg_widgets.dbbmm.behaviour import pooling
from trajseg_widgets.dbbmm.dispersion import WINDOW, part_dispersions
from trajseg_widgets.dbbmm.likelihood import Residuals

each_model = pytest.mark.parametrize("model", MODELS)


@compiled
@each_model
@pytest.mark.parametrize(
    ("movement", "error", "whole"),
    [
        ("Brownian walk", "none", 0.95),
        ("slow Brownian walk", "Gaussian", 0.95),
        ("still tag", "heavy-tailed", 0.8),
        ("still tag", "spikes", 0.8),
        ("slow Brownian walk", "heavy-tailed", 0.8),
        ("walk with gamma steps", "none", 0.8),
        ("walk with exponential steps", "none", 0.8),
    ],
)
def test_one_behaviour_stays_whole_and_its_variance_is_covered(movement, error, whole, model):
    found = results(STEADY[movement], error, "even", model, runs=20)
    assert share_whole(found) >= whole
    assert share_covered(found, true_variance(STEADY[movement], "even", model)) >= 0.85


@compiled
@each_model
@pytest.mark.parametrize("change", ["Brownian, × 5 for 100 fixes", "Brownian, × 30 for 12 fixes"])
def test_changes_are_still_found(change, model):
    assert share_found(results(CHANGING[change], "heavy-tailed", "even", model, runs=10)) >= 0.9


@compiled
@pytest.mark.parametrize("schedule", ["day and night", "random"])
def test_keeping_to_a_range_is_no_location_error(schedule):
    for seed in range(5):
        result = segment_dbbmm(simulate("range resident", schedule=schedule, seed=seed))
        assert result.location_error == 0
        assert "too wide to tell" in result.location_error_note


@compiled
def test_the_dispersion_does_not_depend_on_the_length_of_the_track():
    time = 600.0 * np.arange(20_000)
    commute = np.interp(np.arange(20_000) % 72, [0, 28, 36, 62, 70], [0, 0, 6_000, 6_000, 0])
    track = with_noise(Trajectory.from_xy(commute, 0.3 * commute, time), 8)
    short, long = segment_dbbmm(track[:2_000]), segment_dbbmm(track)
    assert long.dispersion == pytest.approx(short.dispersion, rel=0.2)
    assert len(short) > 20


@each_model
def test_a_short_journey_is_found_and_a_bad_fix_as_far_away_is_not(model):
    track, fixes = brownian(np.ones(200)), np.arange(201)
    journey, spike = (
        segment_dbbmm(Trajectory.from_xy(track.x + 1e4 * away, track.y, track.time), model=model)
        for away in (fixes >= 100, fixes == 100)
    )
    assert (len(journey), len(spike)) == (3, 1)
    assert spike.variances[0] == pytest.approx(1, rel=0.2)


@pytest.mark.parametrize("seed", range(5))
def test_the_rough_variances_are_the_cheapest_path(seed):
    random, variances = np.random.default_rng(seed), np.array([0.01, 1e4])
    estimates, offsets = 10 ** random.uniform(-3, 4, 3).repeat(3), random.uniform(0, 0.1, 9)
    prices = random.uniform(5, 15, 9)

    def cost(path):
        spreads = variances[list(path)] + offsets
        usual, own = np.log(spreads) + estimates / spreads, np.log(estimates) + 1 + prices
        changes = sum(a != b for a, b in pairwise(path))
        costs = np.where(estimates > spreads, np.minimum(usual, own), usual)
        return costs.sum() + outliers.CHANGE_PRICE * changes

    chosen = np.empty(9, np.int64)
    outliers._choose_variances(estimates, offsets, prices, variances, chosen)
    assert cost(chosen) == pytest.approx(min(map(cost, product(range(2), repeat=9))))


def test_a_parts_dispersion_is_bartletts_estimate():
    random, rows, variances = np.random.default_rng(0), np.array([0, 1, 8, 20]), np.ones(3)
    residuals = Residuals(random.exponential(size=20), random.uniform(size=20), 1e-9, 0.5)
    ratios = np.split(residuals.estimates / (1 + residuals.offsets), rows[1:-1])
    expected = []
    for part in (each - each.mean() for each in ratios):
        lags = np.abs(np.subtract.outer(*[np.arange(len(part))] * 2))
        expected.append(0.5 * part @ np.maximum(1 - lags / WINDOW, 0) @ part / len(part))
    assert part_dispersions(residuals, rows, variances) == pytest.approx(expected)


def test_the_shortest_route_to_classes_takes_steps_and_shows_speeds():
    rest = brownian(np.ones(400))
    travelled = np.cumsum(10.0 * (np.arange(401) // 100 % 2))
    track = Trajectory.from_xy(rest.x + travelled, rest.y, rest.time)
    classes = classify_segments(segment_dbbmm(track), names=["rest", "walk"])
    assert classes.segmentation.model == "steps"
    assert classes.speeds == pytest.approx({"rest": 1.18, "walk": 10}, rel=0.1)
    assert list(classes.to_dataframe()["typical_speed"]) == list(classes.speeds.values())
    assert "walk at 10" in repr(classes)
    alone = segment_dbbmm(track, classes=classes.as_dict())
    assert list(alone.labels) == list(classes.segmentation.labels)
    assert class_speeds(alone) == classes.speeds
    with pytest.raises(ValueError, match="no classes yet"):
        class_speeds(segment_dbbmm(track))


@compiled
def test_a_sample_of_a_large_study_gives_its_classes(monkeypatch):
    result = segment_dbbmm(brownian(np.repeat([1.0, 30.0] * 50, 90)))
    monkeypatch.setattr(pooling, "MOST_BRIDGES", 2_000)
    assert len(pooling.pool_bridges([result]).penalties) < 2_300
    assert classify_segments(result).variances == pytest.approx([1, 30], rel=0.15)


def test_a_range_of_mostly_unseen_movement_is_refused():
    time = np.tile([20 * 3600.0] + [600.0] * 9, 10).cumsum()
    result = segment_dbbmm(brownian(np.ones(99), time=time))
    with pytest.raises(ValueError, match=r"only 8% of the time.*max_step='20h'"):
        home_range(result)
    assert home_range(result, max_step="20h", cell_size=50).coverage == 1

"""The stable value near the one in use must not ruin a result, nor be found where there is none."""

from dataclasses import replace

import numpy as np
import pytest

import trajseg_widgets as ts
from tests.criteria.strategies import with_values
from tests.criteria.test_geese import recipe
from trajseg_widgets import criteria as c
from trajseg_widgets.analysis.parameters import parameters_of
from trajseg_widgets.segmentation import Plateau


def with_stable_radius(track, rules):
    """The rules with the stable radius near their own, or None."""
    radius = rules.parameters()[0]
    curve = c.parameter_stability(
        track,
        lambda value: rules.with_parameter(radius, value),
        (radius.value / 30, radius.value * 30),
        log_scale=True,
        max_solves=150,
    )
    plateau = curve.most_stable_near(radius.value)
    return plateau and rules.with_parameter(radius, plateau.value)


def kappa_lost(track, rules, is_moving):
    if (stable := with_stable_radius(track, rules)) is None:
        return None
    stop = next(iter(rules.states))
    labels = np.where(is_moving, "moving", stop)
    before, after = (c.segment(track, r).agreement(labels, stop).kappa for r in (rules, stable))
    return before - after


def test_the_plateau_is_near_the_value_and_not_the_broadest_of_all():
    track = with_values(np.repeat(np.cumsum([0, *[4] * 8, *[500, -500] * 6]), 4) + [0, 1] * 42)
    curve = c.parameter_stability(track, lambda w: c.Range("value", w), (0.1, 900), log_scale=True)
    assert curve.most_stable.low > 30
    near = curve.most_stable_near(1.5)
    assert (near.low, near.high) == pytest.approx((1, 4), rel=0.3)


def test_a_plateau_with_other_states_is_passed_over():
    track = with_values([1, 1, 5, 5, 2.5, 2.5, 5, 5] * 6)

    def rules_for(bound):
        return c.StateGraph({"low": c.AtMost("value", bound), "high": c.MaxPoints(2)})

    curve = c.parameter_stability(track, rules_for, (0.1, 50), log_scale=True)
    assert len(curve.convincing_near(2.2)) > 1
    for value in (2.2, 2.8):
        assert curve.most_stable_near(value).low < value < curve.most_stable_near(value).high


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("walks", [False, True])
def test_noise_has_none(seed, walks):
    noise = np.random.default_rng(seed).normal(0, 10, (2, 1000))
    track = ts.Trajectory.from_xy(*(noise.cumsum(axis=1) if walks else noise), np.arange(1000) * 60)
    assert with_stable_radius(track, ts.suggest_rules(track)) is None


def test_ricky_has_none(shared_data):
    track = ts.read_track(shared_data / "animals" / "ricky.csv.gz")
    assert with_stable_radius(track, ts.suggest_rules(track)) is None


def test_the_geese_lose_little_kappa(shared_data):
    geese = ts.read_tracks(shared_data / "animals" / "geese.csv")
    for rules in (recipe(), ts.suggest_rules(geese, duration="24h", radius=25_000)):
        for track in geese.values():
            assert kappa_lost(track, rules, track.recorded("migration.stage") == "flight") <= 0.1
    rules = ts.suggest_rules(geese)
    lost = [kappa_lost(t, rules, t.recorded("migration.stage") == "flight") for t in geese.values()]
    assert max(loss for loss in lost if loss is not None) <= 0.1


def test_the_couriers_lose_little_kappa(shared_data):
    couriers = list(ts.read_tracks(shared_data / "labelled" / "goal_trajectories.zip").values())
    rules = ts.suggest_rules(couriers)
    lost = [kappa_lost(t, rules, t.recorded("groundtruth") == "Driving") for t in couriers[::50]]
    assert max(loss for loss in lost if loss is not None) <= 0.1


@pytest.mark.parametrize(("step", "pause", "is_kept"), [(1, 1, 1), (500, 1, 0), (1, 500, 0)])
def test_few_fixes_may_change_their_state_but_not_much_distance_or_time(step, pause, is_kept):
    values = np.array([1, 1, 9, 9] * 50 + [1, 3, 9, 9])
    is_odd = np.append(False, values[:-1] == 3)
    x, time = (np.cumsum(np.where(is_odd, size, 1)) for size in (step, pause))
    track = ts.Trajectory.from_xy(x, 0 * x, time, {"value": values})

    def rules_for(bound):
        return c.StateGraph({"low": c.AtMost("value", bound), "high": c.AtLeast("value", bound)})

    curve = c.parameter_stability(track, rules_for, (1.5, 8), log_scale=True, max_solves=5)
    beyond = Plateau(low=3, high=8, segments=102, value=5)
    assert list(curve.family.alike(2, [beyond])) == [beyond] * is_kept


def test_a_broad_plateau_is_not_left_for_a_narrower_one():
    edges, counts = np.array([1.0, 74, 150, 300]), np.array([40, 30, 20])
    curve = ts.StabilityCurve(edges=edges, counts=counts, log_scale=True, spans_extremes=True)
    assert [plateau.segments for plateau in curve.convincing_near(60)] == [30]
    assert curve.most_stable_near(60) is None
    assert curve.most_stable_near(80).segments == 30


def with_halts(geese):
    """Rules whose halts, if they may have a few more fixes, swallow whole flights."""
    flight = c.AngularRange("heading", 1.7, outlier_fraction=0.2) & c.AtLeast("speed", 1)
    states = {
        "stopover": ts.State(c.Disk(23_000) & c.MinDuration("48h"), prefer="longest"),
        "flight": ts.State(flight, prefer="shortest"),
        "halt": ts.State(c.Disk(5000) & c.MaxDuration("48h") | c.MaxPoints(2), prefer="shortest"),
    }
    return ts.StateGraph(states, forbidden=[("stopover", "stopover")])


@pytest.mark.parametrize("rules_of", [with_halts, ts.suggest_rules])
def test_no_slider_of_the_geese_relabels_a_flight_or_leaves_a_broader_plateau(
    shared_data, rules_of
):
    geese = ts.read_tracks(shared_data / "animals" / "geese.csv")
    rules, offers = rules_of(geese), 0
    for track in geese.values():
        before = state_of_each_step(ts.segment(track, rules))
        for slider in parameters_of(rules, track):
            options = {"log_scale": slider.log_scale, "whole_numbers": slider.whole_numbers}
            bounds = slider.low, slider.high
            curve = c.parameter_stability(track, slider.graph_with, bounds, **options)
            curve = replace(curve, spans_extremes=True)
            if (offer := curve.most_stable_near(slider.value)) is None:
                continue
            offers += 1
            differs = before != state_of_each_step(
                ts.segment(track, slider.graph_with(offer.value))
            )
            assert np.diff(track.distance_along)[differs].sum() <= 0.05 * track.length
            assert np.diff(track.time)[differs].sum() <= 0.05 * track.duration
            assert curve._breadth(offer) >= curve._breadth(curve.plateau_at(slider.value))
    assert offers > 0


def state_of_each_step(result):
    return np.repeat(result.state_codes, np.diff(result.breakpoints))


@pytest.mark.parametrize("seed", range(3))
def test_the_unchanged_range_is_that_of_solving_every_sample(seed):
    track = with_values(np.random.default_rng(seed).normal(size=30).cumsum())
    curve = c.parameter_stability(track, lambda w: c.Range("value", w), (0.5, 6), resolution=0.01)

    def cuts(width):
        return ts.segment(track, c.Range("value", width)).breakpoints.tolist()

    results = {sample: cuts(sample) for sample in curve.samples.tolist()}
    for value in list(results)[::7]:
        same = [sample for sample, result in results.items() if result == results[value]]
        assert curve.unchanged_around(value) == (min(same), max(same))

"""Suggested rules find the stops that tracks hold, and invent none."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import trajseg_widgets as ts
from benchmarks.battery import errors, simulate
from benchmarks.battery.movements import MOVEMENTS, ONE_BEHAVIOUR
from benchmarks.battery.rules import duty_cycled_runs, is_right, runs_of
from trajseg_widgets import stop_scales
from trajseg_widgets.analysis.survey import SURE_CLARITY

DAY = 86_400
NOTHING = "No scale of stops stands out"


def numbers(rules):
    disk, least = rules.states["stop"].criterion.clauses()
    return disk.radius, least.duration


def holds_a_valid_stop(result):
    valid = result.graph.states["stop"].criterion.matrix(result.track)
    bouts = result.joined()
    ends = zip(bouts.breakpoints[:-1], bouts.breakpoints[1:], bouts.states, strict=True)
    earliest_end = {stop: valid.row(stop)[-1][1] for stop in range(len(valid)) if valid.row(stop)}
    return any(
        earliest_end.get(stop, -1) >= first
        for first, last, state in ends
        if state in ("move", "halt")
        for stop in range(first, last + 1)
    )


@pytest.mark.parametrize("movement", [name for name in MOVEMENTS if name != "range shift"])
def test_the_battery_is_answered_on_each_schedule(movement):
    assert all(is_right(movement, track) for track in runs_of(movement, "heavy-tailed", 3))


@pytest.mark.parametrize("movement", [*ONE_BEHAVIOUR, "migrant"])
def test_a_tag_that_is_off_by_night_neither_invents_stops_nor_hides_them(movement):
    assert all(is_right(movement, track) for track in duty_cycled_runs(movement, 2))


def test_a_daily_rhythm_gives_no_stops_that_last_for_days():
    hours = np.arange(24 * 200)
    x = np.interp(hours % 24, [0, 8, 10, 18, 20], [0, 0, 9_000, 9_000, 0])
    noise = np.random.default_rng(0).normal(0, 10, (2, len(hours)))
    scales = stop_scales(ts.Trajectory.from_xy(x + noise[0], noise[1], 3_600 * hours))
    assert scales.query("clear")["duration"].between(1, DAY / 2).all()
    assert scales["clear"].any()


def test_trips_from_a_nest_are_not_taken_for_a_tags_scatter():
    track = simulate("central-place forager", schedule="day and night", seed=16)
    assert stop_scales(track)["clarity"].max() < SURE_CLARITY
    assert is_right("central-place forager", track)


def test_a_range_shift_is_one_move_between_two_stops():
    for track in runs_of("range shift", "heavy-tailed", 3):
        assert ts.segment(track, ts.suggest_rules(track)).states == ["stop", "move", "stop"]


@pytest.mark.parametrize("correlation", [0.6, 0.9])
def test_a_still_tag_whose_error_drifts_is_one_stop(monkeypatch, correlation):
    monkeypatch.setitem(errors.ERRORS, "slow", partial(errors.drifting, correlation=correlation))
    for seed in range(5):
        track = simulate("still tag", "slow", seed=seed, fixes=500)
        assert ts.segment(track, ts.suggest_rules(track)).states == ["stop"]


@pytest.mark.parametrize("error", [5, 10, 15])
def test_a_still_tag_with_many_poor_fixes_is_one_stop(error):
    for seed in range(30):
        random = np.random.default_rng(seed)
        points = random.normal(0, error, (200, 2))
        points[random.choice(200, 10, replace=False)] += random.normal(0, 80, (10, 2))
        tag = ts.Trajectory.from_xy(*points.T, 600 * np.arange(200))
        assert ts.segment(tag, ts.suggest_rules(tag)).states == ["stop"]


@pytest.mark.parametrize("walk", [name for name in ONE_BEHAVIOUR if "walk" in name])
def test_a_walk_has_no_stops_and_the_rules_say_so(walk, caplog):
    track = simulate(walk, fixes=500)
    rules = ts.suggest_rules(track)
    assert ts.segment(track, rules).states == ["move"]
    assert NOTHING in repr(rules)
    assert NOTHING in caplog.text
    assert not stop_scales(track)[["clear", "suggested"]].any(axis=None)


@pytest.mark.parametrize(
    ("movement", "state"), [("Brownian walk", "move"), ("range resident", "stop")]
)
def test_the_slower_animals_of_a_study_are_not_taken_for_stops(movement, state):
    tracks = [simulate(movement, seed=k, fixes=500) for k in range(4)]
    tracks = [replace(t, x=2**k * t.x + 1e6 * k, y=2**k * t.y) for k, t in enumerate(tracks)]
    rules = ts.suggest_rules(tracks)
    assert NOTHING in rules.note
    assert [ts.segment(track, rules).states for track in tracks] == [[state]] * 4


def test_short_walks_with_heavy_tailed_steps_seldom_get_stops():
    def is_given_stops(seed):
        random = np.random.default_rng(seed)
        steps = random.lognormal(5, 1, 100) * np.exp(2j * np.pi * random.random(100))
        walk = ts.Trajectory.from_xy(steps.cumsum().real, steps.cumsum().imag, np.arange(100))
        return stop_scales(walk).clear.any()

    assert sum(map(is_given_stops, range(20))) <= 1


@pytest.mark.parametrize("movement", ["still tag", "migrant", "rests and walks"])
@pytest.mark.parametrize("bad", [[40, 100, 160], [0, 100, 101]])
def test_three_bad_fixes_leave_the_numbers_of_the_clean_track(movement, bad):
    clean = simulate(movement, "Gaussian", fixes=200, interval=3 * 3_600)
    x = clean.x.copy()
    x[bad] = [5e6, -8e6, 9e6]
    assert numbers(ts.suggest_rules(replace(clean, x=x))) == numbers(ts.suggest_rules(clean))


def test_three_bad_fixes_in_a_row_count_as_missing():
    clean = simulate("migrant", "Gaussian", fixes=200, interval=3 * 3_600)
    is_bad = np.isin(np.arange(200), [70, 71, 72])
    spoilt = replace(clean, x=np.where(is_bad, 5e6, clean.x))
    assert stop_scales(spoilt).equals(stop_scales(clean.take(~is_bad)))


def test_the_order_of_the_animals_changes_nothing():
    tracks = [simulate("rests and walks", "Gaussian", seed=seed, fixes=300) for seed in range(4)]
    assert stop_scales(tracks).equals(stop_scales(tracks[::-1]))


def test_a_duration_or_a_radius_can_be_given():
    track = simulate("migrant", "Gaussian")
    scales = stop_scales(track).set_index("duration")
    assert numbers(ts.suggest_rules(track, duration="5D")) == (scales.radius[5 * DAY], "5 days")
    assert numbers(ts.suggest_rules(track, radius=7_000))[0] == 7_000
    assert numbers(ts.suggest_rules(track, duration=DAY / 2, radius=900)) == (900, "12h")
    assert numbers(ts.suggest_rules(None, duration="3 days")) == (30_000, "3 days")


def test_the_suggested_row_is_the_one_that_the_rules_take():
    track = simulate("migrant", "Gaussian")
    (row,) = stop_scales(track).query("suggested").itertuples()
    assert ts.suggest_rules(track) == ts.suggest_rules(track, duration=row.duration)


def test_a_given_duration_at_which_nothing_stands_out_is_doubted():
    assert "don't stand out" in ts.suggest_rules(simulate("Brownian walk"), duration="1 day").note


@pytest.mark.parametrize("given", [{"radius": 0}, {"duration": "soon"}, {"duration": np.inf}])
def test_a_scale_that_makes_no_sense_is_refused(given):
    with pytest.raises(ValueError, match=next(iter(given))):
        ts.suggest_rules(simulate("migrant", fixes=50), **given)


def test_printed_rules_suit_a_methods_section():
    printed = repr(ts.suggest_rules(simulate("range shift"), duration="1200h"))
    assert "'50 days'" in printed
    assert "colour" not in printed
    assert "transitions" not in printed


def test_the_elks_summers_are_stops(shared_data):
    elk = ts.read_tracks(shared_data / "animals" / "elk.csv.gz", crs="EPSG:26911")
    rules, in_stops = ts.suggest_rules(elk), []
    for track in elk.values():
        result, points = ts.segment(track, rules), track.cartesian
        assert not holds_a_valid_stop(result)
        apart = np.linalg.norm(points[:, None] - points, axis=-1)
        is_soon = np.abs(track.time[:, None] - track.time) <= 10 * DAY
        from_winter = np.linalg.norm(points - np.median(points[:30], axis=0), axis=1)
        is_settled = ((apart * is_soon).max(axis=1) <= 6_000) & (from_winter >= 15_000)
        in_stops += list(result.labels[is_settled] == "stop")
    assert np.mean(in_stops) >= 0.92


@pytest.mark.parametrize(("goose", "kappa"), [("3079", 0.6), ("3089", 0.9)])
def test_one_goose_alone_has_its_stopovers_found(shared_data, goose, kappa):
    track = ts.read_tracks(shared_data / "animals" / "geese.csv")[goose]
    given = np.where(track.recorded("migration.stage") == "flight", "move", "stop")
    assert ts.segment(track, ts.suggest_rules(track)).agreement(given, "stop").kappa >= kappa


def test_the_seals_argos_errors_widen_its_stops(shared_data):
    seal = ts.read_track(shared_data / "animals" / "weddell_seal.csv.gz")
    rules = ts.suggest_rules(seal)
    assert np.mean(ts.segment(seal, rules).labels == "move") < 0.4


def test_the_real_still_tag_is_one_stop(shared_data):
    tag = ts.read_track(shared_data / "animals" / "still_tag.csv", crs="planar")
    assert ts.segment(tag, ts.suggest_rules(tag)).states == ["stop"]


def test_the_fishers_give_the_same_rules_in_any_order(shared_data):
    fishers = list(ts.read_tracks(shared_data / "animals" / "fishers.csv.gz").values())
    orders = (np.random.default_rng(seed).permutation(8) for seed in range(4))
    assert len({ts.suggest_rules([fishers[k] for k in order]) for order in orders}) == 1

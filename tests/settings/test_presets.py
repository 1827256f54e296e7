from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trajseg_widgets as ts
from benchmarks.shapes import SHAPES
from trajseg_widgets import datasets
from trajseg_widgets.analysis.presets import PRESETS, starting_clause, suggest_rules, with_attribute
from trajseg_widgets.criteria import AngularRange, AtLeast, Disk, MinDuration
from trajseg_widgets.criteria.rules.criterion import criterion_types
from trajseg_widgets.segmentation import Agreement


@st.composite
def odd_tracks(draw):
    """A few fixes on a coarse grid, at any scale, with repeats, uneven steps and gaps."""
    size = draw(st.integers(2, 25))
    x, y = (draw(st.lists(st.integers(0, 3), min_size=size, max_size=size)) for _ in "xy")
    steps = draw(st.lists(st.sampled_from([1, 1, 1, 7, 1e6]), min_size=size, max_size=size))
    metres, seconds = (10.0 ** draw(st.integers(-4, 5)) for _ in "ms")
    return ts.Trajectory.from_xy(
        np.multiply(x, metres),
        np.multiply(y, metres),
        np.cumsum(steps) * seconds,
        time_unit=draw(st.sampled_from(["s", "frame"])),
    )


def stops(track):
    result = ts.segment(track, suggest_rules(track))
    return np.asarray(result.labels == "stop")


@settings(max_examples=150)
@given(odd_tracks())
def test_every_preset_segments_any_track(track):
    for preset in PRESETS:
        assert ts.segment(track, suggest_rules(track, preset)).breakpoints[-1] == len(track) - 1


@pytest.mark.parametrize("seed", range(3))
def test_the_suggestion_finds_a_gooses_stopovers(seed):
    track = datasets.simulate_goose(seed).track
    assert np.mean(stops(track) == (track.attributes["true_state"] == "stopover")) > 0.95


def test_the_suggestion_tells_standing_from_walking():
    tracks = datasets.simulate_lobby().values()
    agree = [stops(track) == (track.attributes["true_state"] == "standing") for track in tracks]
    assert np.concatenate(agree).mean() > 0.95


def test_standing_on_one_pixel_is_a_stop():
    x = np.round(np.cumsum(np.repeat([0.8, 0, 0.8], 200)))
    track = ts.Trajectory.from_xy(x, x * 0, np.arange(600), length_unit="px", time_unit="frame")
    assert np.mean(stops(track) == np.repeat([False, True, False], 200)) > 0.97


@pytest.mark.parametrize(
    ("track", "states"),
    [
        (SHAPES["one long stop"](5_000), ["stop"]),
        (ts.Trajectory.from_lonlat([5] * 9, [52] * 9, np.arange(9)), ["stop"]),
        (ts.Trajectory.from_xy(np.arange(99), np.arange(99), np.arange(99)), ["move"]),
    ],
)
def test_plain_tracks_get_their_plain_answer(track, states):
    assert ts.segment(track, suggest_rules(track)).states == states


def test_a_dozen_fixes_prove_nothing_but_have_stops_at_a_given_duration():
    track = datasets.teaching_track().track
    assert "No scale" in suggest_rules(track).note
    assert ts.segment(track, suggest_rules(track, duration=3)).states == ["stop", "move", "stop"]


def labelled_stops(tracks, column, moving):
    study = ts.segment_study(tracks, suggest_rules(tracks), progress=False)
    given = (np.where(t.attributes[column] == moving, "move", "stop") for t in tracks.values())
    return Agreement.pooled(
        [r.agreement(g, "stop") for r, g in zip(study.values(), given, strict=True)]
    )


def test_the_suggestion_agrees_with_the_real_geese(shared_data):
    geese = datasets.load_geese(shared_data)
    assert labelled_stops(geese, "migration.stage", "flight").kappa >= 0.8


def test_the_suggestion_agrees_with_the_couriers(shared_data):
    odd_files = dict(list(datasets.load_couriers(shared_data).items())[1::2])
    assert labelled_stops(odd_files, "groundtruth", "Driving").kappa >= 0.75


def test_storks_that_move_do_not_stand_still(shared_data):
    storks = ts.read_tracks(shared_data / "animals" / "storks.csv.gz")
    study = ts.segment_study(storks, suggest_rules(storks), progress=False)
    fixes = pd.concat(
        result.track.to_dataframe()[:-1][
            np.repeat(result.states, np.diff(result.breakpoints)) == "move"
        ]
        for result in study.values()
    )
    assert np.average(fixes["speed"] < 0.5, weights=fixes["step_duration"]) < 0.1
    assert study.segments().query("state == 'move'")["length"].min() > 1_000


@pytest.mark.parametrize("file", ["storks.csv.gz", "fishers.csv.gz", "geese.csv"])
def test_every_preset_has_a_result_on_every_real_animal(shared_data, file):
    tracks = ts.read_tracks(shared_data / "animals" / file)
    for preset in PRESETS:
        assert not ts.segment_study(tracks, suggest_rules(tracks, preset), progress=False).failures


def walk(seed=0, noise=0.0):
    """A fix a second, at 1.3 m/s or standing by turns."""
    random = np.random.default_rng(seed)
    moving = np.repeat(np.arange(20) % 2, random.integers(300, 1500, 20))
    x, y = random.normal([np.cumsum(1.3 * moving), 0 * moving], noise)
    return ts.Trajectory.from_xy(x, y, np.arange(len(x)), {"moving": moving})


@pytest.mark.parametrize("noise", [0, 0.3, 3])
def test_stops_are_found_even_where_noise_is_faster_than_the_walker(noise):
    track = walk(noise=noise)
    assert np.mean(stops(track) == (track.attribute("moving") == 0)) > 0.97


def test_neither_the_first_fix_nor_a_spike_changes_the_stops():
    track = walk(noise=3)
    spiked = replace(track, y=np.where(np.arange(len(track)) == 100, 1e6, track.y))
    expected = stops(track)
    assert np.mean(stops(track[1:]) == expected[1:]) > 0.99
    assert np.mean(stops(spiked) == expected) > 0.99


def test_a_spike_does_not_cut_a_stop_in_two():
    track = walk(noise=0.1)
    spiked = replace(track, y=np.where(np.arange(len(track)) == 100, 5_000, track.y))
    assert ts.segment(spiked, suggest_rules(spiked)).states == ["stop", "move"] * 10


def test_a_long_journey_in_one_step_is_no_stop_although_there_are_spikes():
    track = walk(noise=0.1)
    fix = np.arange(len(track))
    x, time = track.x + 900 * (fix > 200), track.time + 700 * (fix > 200)
    leaping = ts.Trajectory.from_xy(x, np.where(fix == 100, 5_000, track.y), time)
    result = ts.segment(leaping, suggest_rules(leaping))
    assert np.repeat(result.states, np.diff(result.breakpoints))[200] == "move"


def test_one_spike_does_not_let_stops_swallow_the_moves_of_a_single_step():
    track = walk(noise=0.1)
    fix = np.arange(len(track))
    arrivals = np.flatnonzero(np.diff(track.attribute("moving")) < 0)[:3]
    x = track.x + 900 * np.searchsorted(arrivals + 5, fix)
    leaping = ts.Trajectory.from_xy(x, np.where(fix == 100, 5_000, track.y), track.time)
    result = ts.segment(leaping, suggest_rules(leaping))
    assert set(np.repeat(result.states, np.diff(result.breakpoints))[arrivals + 5]) == {"move"}


def test_stops_are_found_although_the_tag_is_silent_in_them():
    """A phone that loses the sky indoors for three hours, and finds it again at another door."""
    random = np.random.default_rng(0)
    indoors = np.arange(3_000) % 250 == 125
    steps = np.where(indoors, random.normal(0, 40, (2, 3_000)), [[20], [0]])
    times = np.cumsum(np.where(indoors, 10_800, 5))
    track = ts.Trajectory.from_xy(*steps.cumsum(axis=1), times)
    assert ts.segment(track, suggest_rules(track)).states.count("stop") >= 11


def test_a_pause_too_short_for_a_stop_is_a_halt():
    rules = suggest_rules(None)
    x = np.cumsum([0] + [36_000] * 5 + [25] * 8 + [36_000] * 5)
    track = ts.Trajectory.from_xy(x, 0 * x, 3_600 * np.arange(len(x)))
    assert ts.segment(track, rules).states == ["move", "halt", "move"]


def test_what_cannot_be_measured_is_refused():
    frames = ts.Trajectory.from_xy([0, 1], [0, 1], [0, 1], time_unit="frame")
    with pytest.raises(ValueError, match="m and frame, and in m and s"):
        suggest_rules([walk(), frames])
    with pytest.raises(TypeError, match="read_tracks"):
        suggest_rules("storks.csv")
    with pytest.raises(ValueError, match="Stop and move"):
        suggest_rules(frames, "stops")


def test_a_lone_fix_is_refused():
    with pytest.raises(ValueError, match="two fixes"):
        suggest_rules(ts.Trajectory.from_xy([0], [0], [0]))


def test_without_a_track_the_goose_preset_has_the_thesis_recipe():
    states = suggest_rules(None, "Stopover and flight").states
    assert states["stopover"].criterion == Disk(30_000) & MinDuration("48h")
    assert states["flight"].criterion.parts[0] == AngularRange("heading", 1.7, outlier_fraction=0.2)


@given(odd_tracks())
def test_every_kind_of_clause_has_a_start_that_runs(track):
    for kind in criterion_types().values():
        if kind.__module__.startswith("trajseg_widgets"):
            assert starting_clause(kind, track).matrix(track)[0, 1] in (True, False)


def test_another_attribute_brings_its_own_values():
    columns = {"depth": np.linspace(1000, 1010, 9), "course": np.linspace(0, 350, 9)}
    track = ts.Trajectory.from_xy(np.arange(9), np.arange(9), np.arange(9), columns)
    bound = with_attribute(AtLeast("speed", 1, outliers=2), "depth", track)
    assert bound == AtLeast("depth", 1005, outliers=2)
    arc = with_attribute(AngularRange("heading", 1), "course", track)
    assert arc == AngularRange("course", 1, recorded_in="degrees")
    assert with_attribute(arc, "heading", track) == AngularRange("heading", 1)

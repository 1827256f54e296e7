"""Fixes that can't be true are set aside, and fast or far journeys that are true are not."""

import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import FAULTS, answered, only, question, sizes

KM = 1 / 111.2  # in degrees along the equator


def walk(n=120, step="1h", km=0.3, seed=0):
    lon, lat = np.random.default_rng(seed).normal(0, km * KM, (2, n)).cumsum(axis=1)
    time = pd.date_range("2023-04-14", periods=n, freq=step, tz="UTC")
    return pd.DataFrame({"time": time, "lon": 20 + lon, "lat": 10 + lat})


def moved(frame, rows, km):
    frame = frame.copy()
    frame.loc[rows, "lon"] += np.multiply(km, KM)
    return frame


def delayed(frame, first_row, delay):
    return frame.assign(time=frame["time"].mask(frame.index >= first_row, frame["time"] + delay))


def set_aside(frame, **options):
    return list(ts.read_tracks(frame, **options).set_aside.index)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("status_as_position.csv", {"impossible leap": 2}),
        ("before_deployment.csv", {"impossible leap": 3}),
        ("stray_years.csv", {"stray date": 2}),
        ("week_rollover.csv", {}),
    ],
)
def test_faulty_tags(name, counts):
    tracks = ts.read_tracks(FAULTS / name)
    track = only(tracks)
    assert (tracks.report.set_aside, len(track)) == (counts, 120 - sum(counts.values()))
    assert 25_000 < track.length < 40_000
    assert set(track.timestamps.strftime("%Y-%m")) == {"2023-04"}
    assert len(ts.read_track(FAULTS / name, keep_outliers=True)) == 120


def test_a_track_keeps_its_outliers_for_the_map():
    outliers = ts.read_track(FAULTS / "status_as_position.csv").set_aside
    assert outliers[["x", "y", "reason"]].to_numpy().tolist() == [[3.5, 58, "impossible leap"]] * 2
    assert list(outliers.index) == [25, 70]
    assert ts.read_track(walk()).set_aside is None


@pytest.mark.parametrize("step", ["1s", "1h", "1D"])
@pytest.mark.parametrize(
    "rows", [[0], [0, 1, 2], [1], [60], [60, 62, 64], [50, 51, 52, 53], [118, 119], [0, 60, 119]]
)
def test_leaps_on_any_schedule(step, rows):
    assert set_aside(moved(walk(step=step), rows, 5000)) == rows


def test_leaps_to_different_places_beside_a_gap_and_in_a_plane():
    assert set_aside(moved(walk(), [60, 61], [5000, -3000])) == [60, 61]
    assert set_aside(delayed(moved(walk(), [60], 5000), 60, pd.Timedelta("90D"))) == [60]
    metres = pd.DataFrame({"time": walk()["time"], "x": 5e5 + np.arange(120), "y": 5e6})
    metres.loc[7, ["x", "y"]] = 0
    assert set_aside(metres) == [7]


def test_each_animal_is_judged_by_itself():
    near, far = walk().assign(animal="A"), moved(walk(3), [0, 1, 2], 8000).assign(animal="B")
    assert set_aside(pd.concat([moved(near, [5], 8000), far], ignore_index=True)) == [5]


@pytest.mark.parametrize("seed", range(10))
def test_leaps_are_what_a_naive_search_finds_in_a_shuffled_herd(seed):
    random, herd = np.random.default_rng(seed), []
    for name in "ABC":
        frame = walk(random.integers(30, 200), seed=random.integers(1000)).assign(animal=name)
        rows = random.choice(len(frame), random.integers(0, 5), replace=False)
        herd.append(moved(frame, rows, random.uniform(4000, 6000, len(rows))))
    frame = pd.concat(herd).sample(frac=1, random_state=seed, ignore_index=True)
    home = frame.groupby("animal")["lon"].transform("median")
    assert set_aside(frame) == list(frame.index[(frame["lon"] - home).abs() > 1000 * KM])


def journeys():
    rows, day = np.arange(120), pd.Timedelta("1D")
    daily, far = walk(step="1D"), np.arange(117, 120)
    return {
        "a ship that reports weekly": moved(walk(step="7D"), rows, 4000 * (rows % 3 == 1)),
        "a swift": moved(daily, rows, 800 * (10 - np.abs(rows % 20 - 10))),
        "a swift that flees a storm": moved(daily, [60, 61], 1200),
        "a snipe's first flight": moved(daily, [118, 119], [2300, 4600]),
        "an airliner": moved(walk(), rows, 900 * np.maximum(0, 4 - np.abs(rows - 60))),
        "a shuttle": moved(walk(step="3h"), rows, 2500 * (rows // 4 % 2)),
        "a lasting relocation": moved(walk(), rows[60:], 5000),
        "a relocation after a gap": delayed(moved(walk(), far, 5000), 117, 2 * day),
        "a visit between gaps": delayed(delayed(moved(walk(), [60], 6000), 60, day), 61, day),
        "the antimeridian": walk().assign(lon=np.where(rows == 60, -179.999, 179.999)),
        "a census every twelve years": walk(8, step="4383D"),
    }


@pytest.mark.parametrize("name", journeys())
def test_true_journeys_keep_their_fixes(name):
    assert set_aside(journeys()[name]) == []


def test_many_leaps_may_be_another_animal():
    collar = 7 + (np.arange(120) % 5 == 2)
    frame = moved(walk(), collar == 8, 5000).assign(unit=collar)
    assert sizes(answered(frame, id="unit")) == {"7": 96, "8": 24}


def test_many_dates_far_from_the_rest_may_be_a_second_deployment():
    frame = delayed(walk(), 80, pd.Timedelta("4500D"))
    assert "2035 beside 2023" in question(frame).problem
    assert len(only(answered(frame, keep_outliers=True))) == 120
    assert len(only(answered(frame, keep_outliers=False))) == 80


@pytest.mark.parametrize(("first_row", "weeks"), [(80, -1024), (10, -1024), (80, 1024)])
def test_a_week_rollover_is_mended_and_reported(first_row, weeks, caplog):
    track = ts.read_track(delayed(walk(), first_row, pd.Timedelta(weeks=weeks)))
    assert list(track.timestamps) == list(walk()["time"])
    assert f"Moved {120 - first_row} dates by 1,024 weeks" in caplog.text

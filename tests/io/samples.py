"""A small study, and ways to look at what the reader makes of it."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from trajseg_widgets.criteria import AtLeast, AtMost

FAULTS = Path(__file__).with_name("faults")
STUDY = """\
animal_id,timestamp,longitude,latitude,altitude
007,2021-03-20 10:15:00,-73.891,42.7123,1481.5
007,2021-03-20 13:15:30,-73.881,42.7223,1490.25
007,2021-04-02 00:00:00,-73.871,42.7323,1502.75
Kees,2021-03-21 10:00:00,-73.591,42.5123,1281.5
Kees,2021-04-03 18:30:00,-73.571,42.5323,-2.5
"""
RESTS_AND_RUNS = ts.StateGraph(
    {"rest": ts.State(AtMost("speed", 1)), "run": ts.State(AtLeast("speed", 1))}
)


def herd_frame():
    """Two animals that rest, run and rest for ten steps each, and one that was seen once."""
    steps = np.repeat([1e-5, 1e-2, 1e-5], 10)
    one = pd.DataFrame(
        {
            "timestamp": pd.date_range("2021-03-01", periods=31, freq="5min", tz="UTC"),
            "longitude": 5.0,
            "latitude": (52 + np.append(0, steps.cumsum())).round(6),
            "state": np.repeat(["rest", "run", "rest"], [10, 10, 11]),
        }
    )
    herd = [one.assign(animal="Kees"), one.assign(animal="Adri"), one[:1].assign(animal="Solo")]
    return pd.concat(herd).sort_values("timestamp", kind="stable", ignore_index=True)


def study_frame():
    return pd.read_csv(io.StringIO(STUDY), dtype={"animal_id": str}, parse_dates=["timestamp"])


def read(text, **options):
    return ts.read_tracks(io.StringIO(text), **options)


def question(source, **options):
    with pytest.raises(ts.io.ReaderQuestion) as raised:
        (read if isinstance(source, str) else ts.read_tracks)(source, **options)
    assert f"{raised.value.argument}=" in str(raised.value)
    return raised.value


def answered(source, **answers):
    """Read with `answers`, each of which must be asked for in turn, and be on offer."""
    given = {}
    for argument, value in answers.items():
        asked = question(source, **given)
        assert (asked.argument, value in asked.candidates) == (argument, True)
        given[argument] = value
    return (read if isinstance(source, str) else ts.read_tracks)(source, **given)


def sizes(tracks):
    return {name: len(track) for name, track in tracks.items()}


def only(tracks):
    (track,) = tracks.values()
    return track


def clock_times(track):
    return [f"{moment:%H:%M}" for moment in track.timestamps]


def assert_is_the_study(tracks):
    assert list(tracks) == ["007", "Kees"]
    for name, rows in study_frame().groupby("animal_id"):
        track = tracks[name]
        assert track.is_geographic
        assert list(track.timestamps) == list(rows["timestamp"].dt.tz_localize("UTC"))
        assert track.x == pytest.approx(rows["longitude"].to_numpy(), abs=1e-9)
        assert track.y == pytest.approx(rows["latitude"].to_numpy(), abs=1e-9)
        altitude = next(name for name in track.attribute_names if name.lower() == "altitude")
        assert list(track.attribute(altitude)) == list(rows["altitude"])

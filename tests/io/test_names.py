"""Animals are never merged in silence, and a column that names nobody is not asked about."""

import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import FAULTS, answered, question, sizes

ROWS = np.arange(30)
TRACK = pd.DataFrame(
    {"time": pd.date_range("2024-01-13", periods=30, freq="h"), "lon": ROWS / 1000, "lat": 52.0}
)
AT_ONCE = TRACK.assign(time=TRACK["time"][0] + pd.to_timedelta(ROWS % 10 * 60 + ROWS // 10, "min"))
APART = TRACK.assign(lat=52.0 + ROWS // 10)
NAMES, NUMBERS = np.repeat(["Ann", "Bo", "Cy"], 10), np.repeat([7, 3, 9], 10)


@pytest.mark.parametrize(
    ("frame", "values"),
    [(TRACK, NAMES), (AT_ONCE, NAMES), (APART, NAMES), (AT_ONCE, NUMBERS), (APART, NUMBERS)],
)
def test_names_in_blocks_are_asked_about_whatever_the_column_is_called(frame, values):
    assert list(sizes(answered(frame.assign(Tier=values), id="Tier")).values()) == [10] * 3
    assert sizes(answered(frame.assign(Tier=values), id=False)) == {"track": 30}


@pytest.mark.parametrize("frame", [AT_ONCE, APART])
def test_ids_whose_blocks_are_no_one_track_need_no_question(frame):
    tracks = ts.read_tracks(frame.assign(AID=NAMES))
    assert (list(tracks), tracks.arguments) == (["Ann", "Bo", "Cy"], {})
    assert "'AID' were taken as the individuals" in repr(tracks.report)


@pytest.mark.parametrize("cell", [None, "Anm", "Ann "])
def test_one_odd_cell_does_not_hide_the_blocks(cell):
    assert "Tier" in question(TRACK.assign(Tier=[*NAMES[:4], cell, *NAMES[5:]])).candidates


def test_a_note_on_each_files_first_row_names_nobody(tmp_path):
    for name in "ab":
        TRACK.assign(note=np.where(ROWS, "ok", "released")).to_csv(tmp_path / f"{name}.csv")
    assert sizes(ts.read_tracks(tmp_path)) == {"a": 30, "b": 30}


def test_ids_that_follow_each_other_or_take_turns_are_asked_about():
    for values in (NUMBERS, ROWS % 3):
        assert "wolf_id" in question(TRACK.assign(wolf_id=values)).candidates


def test_blocks_within_a_named_individual_count_only_if_they_overlap():
    assert sizes(ts.read_tracks(TRACK.assign(name="pack", stage=NAMES))) == {"pack": 30}
    assert ("name", "who") in question(AT_ONCE.assign(name="pack", who=NAMES)).candidates


@pytest.mark.parametrize(
    "column",
    [
        {"burst": ROWS // 10},
        {"pressure": NUMBERS + 1000.5},
        {"Deployed": np.where(ROWS < 10, "No", "Yes")},
        {"Fix": np.where(ROWS < 10, "2D", "3D")},
        {"downloaded": np.where(ROWS < 10, "2024-02-01", "2024-03-01")},
    ],
)
def test_what_names_nobody_is_not_asked_about(column):
    assert sizes(ts.read_tracks(TRACK.assign(**column))) == {"track": 30}


def test_a_measurement_that_follows_the_place_is_no_individual():
    at_nest = ROWS // 3 % 2 == 0
    commuter = TRACK.assign(lat=52 + at_nest / 10, pressure=np.where(at_nest, 990.5, 1013.2))
    assert sizes(ts.read_tracks(commuter)) == {"track": 30}


def test_darwin_core():
    assert sizes(ts.read_tracks(FAULTS / "darwin_core.txt")) == {"gull 1": 6, "gull 2": 6}


def test_kml_tracks_of_one_name(tmp_path):
    assert sizes(ts.read_tracks(FAULTS / "same_names.kml")) == {"A": 3, "B": 3}
    (tmp_path / "a.kml").write_text((FAULTS / "same_names.kml").read_text().replace(">B<", ">A<"))
    assert sizes(ts.read_tracks(tmp_path / "a.kml")) == {"Track (1)": 3, "Track (2)": 3}


def test_kml_points_have_their_own_names_and_times():
    tracks = ts.read_tracks(FAULTS / "camera_time.kml")
    assert sizes(tracks) == {"A": 3, "B": 3}
    assert list(tracks["A"].timestamps.strftime("%F %H")) == [f"2024-02-15 0{h}" for h in "246"]

"""Cells and columns whose meaning depends on those around them."""

import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import (
    RESTS_AND_RUNS,
    assert_is_the_study,
    herd_frame,
    only,
    question,
    read,
    study_frame,
)


@pytest.mark.parametrize("names", ["LATITUDE,N/S,LONGITUDE,E/W", "lat,a,lon,b"])
def test_hemispheres_in_columns_of_their_own(names):
    rows = "2024-01-13,33.1,S,70.1,W\n2024-01-14,1,N,2,E\n2024-01-15,-3,S,4,W\n2024-01-16,5,,6,W"
    tracks = read(f"time,{names}\n{rows}")
    assert (list(only(tracks).x), list(only(tracks).y)) == ([-70.1, 2, -4], [-33.1, 1, -3])
    assert tracks.report.set_aside == {"impossible coordinates": 1}


def test_a_lone_letter_is_a_hemisphere_only_if_so_named():
    assert only(read("time,lon,lat,season\n2024-01-13,5,33,S")).y[0] == 33
    assert only(read("time,lat,lon,NS\n2024-01-13,33,5,S")).y[0] == -33


def test_kilometres_in_a_projection_of_metres():
    track = only(read("time,x (km),y (km)\n2024-01-13,500,5200", crs="EPSG:32631"))
    assert (track.x[0], track.y[0]) == pytest.approx((3, 46.9535), abs=1e-4)


@pytest.mark.parametrize(
    ("header", "cells", "names"),
    [
        ("id", ["NA", "None", "null", "B"], ["B", "NA", "None", "null"]),
        ("id", ["NA", "NA"], ["NA"]),
        ('"id"', ['"NA"', '"B"'], ["B", "NA"]),
        ('"id"', ["NA", '"B"', '"None"'], ["B", "None"]),
        ("id", ["NA", "17", "17"], ["17"]),
        ("id,ring", ["A,NA", "B,NA"], ["A", "B"]),
    ],
)
def test_na_is_a_name_unless_it_is_clearly_none(header, cells, names):
    rows = [f"{cell},2024-01-{day},5,52,NA" for day in (13, 14) for cell in cells]
    tracks = read("\n".join([f"{header},time,lon,lat,depth", *rows]))
    assert list(tracks) == names
    assert tracks[names[0]].attributes["depth"].isna().all()


def test_na_in_a_workbook_and_after_row_names(tmp_path):
    frame = pd.DataFrame({"id": ["NA", "B"] * 2, "t": [0, 0, 1, 1], "x": 900, "y": [1, 2, 3, "NA"]})
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    frame.to_csv(tmp_path / "a.csv", index_label=False)
    for name in ("a.xlsx", "a.csv"):
        tracks = ts.read_tracks(tmp_path / name)
        assert (list(tracks), tracks.report.set_aside) == (["B", "NA"], {"no position": 1})


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_our_own_tables_read_back_as_they_were(tmp_path, suffix):
    frame = herd_frame().query("animal == 'Kees'")
    frame["timestamp"] = frame["timestamp"].dt.tz_localize(None)
    track = ts.read_track(frame, timezone="Europe/Berlin")
    even = ts.resample(track, "1min")
    assert list(even.attributes) == ["state", "animal"]
    for original in (track, even):
        path = (tmp_path / "fixes").with_suffix(suffix)
        ts.io.write_table(ts.segment_study(original, RESTS_AND_RUNS).fixes(), path)
        for again in (ts.read_track(path), ts.read_track(original.to_dataframe())):
            assert (again.name, list(again.timestamps)) == ("Kees", list(original.timestamps))
            assert again.y == pytest.approx(original.y, abs=1e-12)


def test_mot_boxes_under_a_title(tmp_path):
    boxes = "1,7,10,20,4,6,1,1,1\n2,7,12,20,4,6,1,1,1\n"
    (tmp_path / "gt.txt").write_text(f"Sequence 2, ground truth\n\n{boxes}")
    assert list(ts.read_track(tmp_path / "gt.txt").x) == [12, 14]
    (tmp_path / "gt.txt").write_text(f"A title\nframe,id,x,y,a,b,c,d,e\n{boxes}")
    assert list(ts.read_track(tmp_path / "gt.txt").x) == [10, 12]


def test_degrees_are_not_taken_for_the_metres_of_a_projection():
    frame = study_frame()
    assert list(question(frame, crs="EPSG:32618").candidates) == ["EPSG:4326"]
    assert_is_the_study(ts.read_tracks(frame.assign(easting=5e5, northing=5e6), crs=4326))
    metres = frame.assign(longitude=5e5, latitude=5e6)
    assert ts.read_track(metres, "007", crs="EPSG:32618").x[0] == pytest.approx(-75)


def test_a_long_code_keeps_its_digits():
    track = only(read("t,x,y,sim\n0,500,1,89310410106543789301"))
    assert list(track.attributes["sim"]) == ["89310410106543789301"]

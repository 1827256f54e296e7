"""Files that are easy to misread. Those in faults/ are made up, and each stands for a kind."""

import inspect
import shutil
import zipfile

import geopandas
import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import (
    FAULTS,
    answered,
    assert_is_the_study,
    clock_times,
    only,
    question,
    read,
    sizes,
    study_frame,
)

FOUR_TIMES = ["13 08:30:00", "13 09:30:00", "14 08:30:00", "14 09:30:00"]


@pytest.mark.parametrize(
    ("name", "answers", "times"),
    [
        ("am_pm.csv", {}, ["13 08:00:00", "13 11:00:00", "13 14:00:00"]),
        ("dotted_clock.csv", {}, ["13 08:30:00", "13 09:30:00", "13 10:30:00"]),
        ("local_clock.csv", {"timezone": "UTC"}, FOUR_TIMES),
        ("datum_uhrzeit.csv", {}, FOUR_TIMES),
        ("constant_dates.csv", {}, ["01 10:00:00", "02 10:00:00", "03 10:00:00"]),
        ("zone_in_name.csv", {}, ["13 08:00:00", "13 09:00:00"]),
        ("zone_suffix.csv", {}, ["27 13:30:37", "27 13:31:37"]),
        ("gnss.csv", {}, ["13 10:00:00", "13 11:00:00"]),
        ("track.kml", {}, ["13 10:00:00", "13 11:00:00"]),
    ],
)
def test_times(name, answers, times):
    assert list(only(answered(FAULTS / name, **answers)).timestamps.strftime("%d %T")) == times


def test_a_stray_quotation_mark_is_refused_and_a_note_of_two_lines_is_not():
    with pytest.raises(ValueError, match="in line 3 "):
        ts.read_tracks(FAULTS / "ditto_marks.csv")
    assert len(only(read('note,time,lon,lat\n"a\nb",2024-01-13,5,52'))) == 1
    assert len(only(read('time,lon,lat,note\n2024-01-13,5,52,"a,\nb"\n\n2024-01-14,5,52,c'))) == 2


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_stray_quotation_mark_in_the_middle_of_a_row(line_end):
    text = 'time,note,lon,lat\n2024-01-13,a,5,52\n2024-01-14,",5,52\n2024-01-15,",6,52'
    with pytest.raises(ValueError, match="in line 3 "):
        read(text.replace("\n", line_end))


def test_a_fix_above_the_header_is_not_taken_for_a_title():
    with pytest.raises(ValueError, match="Line 1 looks like a fix"):
        read("2024-01-12,5,52\ntime,lon,lat\n2024-01-13,5,52")


def test_a_second_header_must_agree_with_the_first():
    text = "time,lon,lat\n2024-01-13,5,52\ntime,lon,lat\n2024-01-14,5,52"
    assert len(only(read(text))) == 2
    with pytest.raises(ValueError, match="second header"):
        read(text + "\ntime,lat,lon\n2024-01-15,52,5")


def test_a_header_written_as_a_comment():
    track = only(read("# frame id x y z\n0 1 8.5 3.5 1.7\n10 1 9.5 3.7 1.7"))
    assert (track.name, list(track.x), track.time_unit) == ("1", [8.5, 9.5], "frame")


def test_merged_cells():
    assert sizes(answered(FAULTS / "name_on_first_row.csv", fill_down=True)) == {"A": 3, "B": 3}
    text = (
        "date,time,lon,lat\n2024-01-13,08:30,5,52\n,09:30,5,52\n2024-01-14,08:30,5,52\n,09:30,5,52"
    )
    assert list(only(answered(text, fill_down=True)).timestamps.strftime("%d %T")) == FOUR_TIMES


def test_two_tags_at_once_are_asked_about_and_one_after_another_are_not():
    pair = ("individual-local-identifier", "tag-local-identifier")
    assert sizes(answered(FAULTS / "two_tags.csv", id=pair)) == {"A/t1": 2, "A/t2": 2}
    in_turn = pd.read_csv(FAULTS / "two_tags.csv").assign(**{pair[1]: list("aabb")})
    assert sizes(ts.read_tracks(in_turn)) == {"A": 4}


def test_leaps_are_asked_about_whatever_the_columns():
    time = np.arange(40)
    frame = pd.DataFrame({"t": time, "x": 1000 + time % 2 * 900 + time, "y": 0})
    assert sizes(answered(frame, id=False)) == {"track": 40}
    pack = frame.assign(name="wolves", who=time % 2)
    assert sizes(answered(pack, id=("name", "who"))) == {"wolves/0": 20, "wolves/1": 20}


def test_many_repeats_are_asked_about_unless_they_are_copies():
    frame = pd.DataFrame({"date": ["2024-01-13", "2024-01-14"] * 3, "lon": range(6), "lat": 52})
    assert sizes(answered(frame, drop_repeats=True)) == {"track": 2}
    assert sizes(ts.read_tracks(frame.assign(lon=[1, 2] * 3))) == {"track": 2}


def test_a_finer_time_is_never_passed_over():
    frame = pd.DataFrame({"date": ["2024-01-13", "2024-01-14"], "lon": [5, 6], "lat": 52})
    clocks = ["08:30", "09:45"]
    assert clock_times(only(answered(frame.assign(a=clocks), time=("date", "a")))) == clocks
    for numbers in ([830, 945], [8.30, 9.45]):
        packed = frame[["date"]].assign(a=numbers, lon=[5, 6], lat=52)
        assert clock_times(only(answered(packed, time=("date", "a")))) == clocks
    whole = frame.assign(a=frame["date"] + " " + clocks)
    assert clock_times(only(answered(whole, time="a"))) == clocks


@pytest.mark.parametrize(
    ("days", "hours", "clocks"),
    [
        ([13, 14, 15], [8, 17, 9], ["08:00", "17:00", "09:00"]),
        ([13, 14, 15], [8.75, 17.5, 9], ["08:45", "17:30", "09:00"]),
        ([13, 13, 14], [6, 11, 7], ["06:00", "11:00", "07:00"]),
    ],
)
def test_hours_beside_a_date_are_asked_about(days, hours, clocks):
    dates = [f"2024-01-{day}" for day in days]
    frame = pd.DataFrame({"date": dates, "Stunde": hours, "lon": [5, 6, 7], "lat": 52})
    assert clock_times(only(answered(frame, time=("date", "Stunde")))) == clocks


@pytest.mark.parametrize("other", [{"sats": [5, 11]}, {"temp (°C)": [8, 17]}, {"n": [8, 25]}])
def test_other_numbers_beside_a_date_are_no_hours(other):
    frame = pd.DataFrame({"date": ["2024-01-13", "2024-01-14"], **other, "lon": [5, 6], "lat": 52})
    assert clock_times(ts.read_track(frame)) == ["00:00", "00:00"]


def test_am_and_pm_do_not_move_a_24_hour_clock():
    text = "time,half,lon,lat\n2024-01-13 09:00,PM,5,52\n2024-01-13 15:00,AM,5,52"
    assert clock_times(only(read(text))) == ["09:00", "15:00"]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("time_utc+2,lon,lat\n{},5,52", {}),
        ("Time (UTC + 2), lon, lat\n{}, 5, 52", {}),
        ("Time (GMT+0200),lon,lat\n{},5,52", {}),
        ("time (yyyy-mm-dd hh:mm UTC+2),lon,lat\n{},5,52", {}),
        ("time,lon,lat\nUTC+2,deg,deg\n{},5,52", {}),
        ("Times are in UTC+2\ntime,lon,lat\n{},5,52", {"timezone": "UTC+2"}),
        ("Time (Berlin),lon,lat\n{},5,52", {"timezone": "Europe/Berlin"}),
        ("time_berlin,lon,lat\n{},5,52", {"timezone": "Europe/Berlin"}),
        ("Zeit MESZ,lon,lat\n{},5,52", {"timezone": "Europe/Berlin"}),
        ("time,zone,lon,lat\n{},CET,5,52", {"timezone": "zone"}),
        ("time,tz,lon,lat\n{},Europe/Berlin,5,52", {"timezone": "tz"}),
        ("time,utc_offset,lon,lat\n{},2,5,52", {"timezone": "utc_offset"}),
    ],
)
def test_a_zone_in_or_beside_the_name(text, answers):
    assert clock_times(only(answered(text.format("2024-07-13 10:00"), **answers))) == ["08:00"]


def test_hemispheres_in_the_names():
    track = ts.read_track(FAULTS / "west_south.csv")
    assert (track.x[0], track.y[0]) == (-71.1, -33)
    assert only(read("time,lon_w,lat\n2024-01-13,71,33", lon="lon_w")).x[0] == -71
    assert only(read("time,lon (°W),lat (N/S)\n2024-01-13,-71,33")).x[0] == -71


def test_a_letter_that_both_coordinates_have_is_no_hemisphere():
    assert only(read("time,lon_s,lat_s\n2024-01-13,71,33", lon="lon_s", lat="lat_s")).y[0] == 33


def test_a_spreadsheets_negative_numbers_and_totals():
    tracks = read("id,t,x,y\nA,1,900,(2.5)\nA,2,901,3.5-\nTotal,3,1801,-6")
    assert (list(only(tracks).y), tracks.report.set_aside) == ([-2.5, -3.5], {"row of totals": 1})


def test_a_garbled_am_or_pm_costs_only_its_row():
    tracks = read((FAULTS / "am_pm.csv").read_text().replace("11:00,AM", "11:00,?"))
    assert clock_times(only(tracks)) == ["08:00", "14:00"]


def test_units_in_the_names():
    assert ts.read_track(FAULTS / "feet.csv", crs="EPSG:32618").length == pytest.approx(305, abs=1)
    assert only(read("t,x,y\ns,ft,ft\n0,900,1\n1,901,1")).length_unit == "ft"
    assert question("t,x (chains),y (chains)\n0,5e5,1", crs="EPSG:32618").argument == "length_unit"
    assert question("time,lon (rad),lat (rad)\n2024-01-13,0.1,0.9").argument == "crs"
    assert question("t (weeks),x,y\n0,900,1\n1,901,1").argument == "time_unit"


@pytest.mark.parametrize("crs", [None, "utm"])
def test_several_utm_zones(crs):
    assert "31N and 32N" in question(FAULTS / "utm_zones.csv", crs="EPSG:32631").problem
    track = ts.read_track(FAULTS / "utm_zones.csv", crs=crs)
    # The two fixes mirror each other in the zones' border, at 6° E.
    assert (track.x.mean(), track.length) == pytest.approx((6, 7222), rel=1e-3)


def test_a_gpx_segment_after_a_pause_is_a_gap_and_a_lap_is_none(tmp_path):
    assert list(ts.read_track(FAULTS / "two_segments.gpx").gaps) == [1]
    laps = (FAULTS / "two_segments.gpx").read_text().replace("T14:00", "T10:01")
    (tmp_path / "laps.gpx").write_text(laps)
    assert list(ts.read_track(tmp_path / "laps.gpx").gaps) == []


def test_a_table_with_no_header():
    assert question(FAULTS / "no_header.txt").argument == "lon"
    tracks = ts.read_tracks(FAULTS / "no_header.txt", time=0, id=1, x=2, y=3)
    assert (sizes(tracks), tracks["2"].x[1]) == ({"1": 2, "2": 2}, 1.9)


@pytest.mark.parametrize("spelling", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
def test_a_first_row_with_a_name_is_no_header(spelling):
    text = "Geese\n" + study_frame().to_csv(header=False, index=False, **spelling)
    assert sizes(read(text, id=0, time=1, lon=2, lat=3)) == {"007": 3, "Kees": 2}


def test_kmz_with_a_folder_of_points_for_each_animal(tmp_path):
    point = (
        "<Placemark><TimeStamp><when>{timestamp}</when></TimeStamp>"
        "<Point><coordinates>{longitude},{latitude},{altitude}</coordinates></Point></Placemark>"
    )
    folders = "".join(
        f"<Folder><name>{name}</name>{''.join(rows.apply(point.format_map, axis=1))}</Folder>"
        for name, rows in study_frame().groupby("animal_id")
    )
    with zipfile.ZipFile(tmp_path / "a.kmz", "w") as archive:
        archive.writestr("doc.kml", f"<kml><Document>{folders}</Document></kml>")
    assert_is_the_study(ts.read_tracks(tmp_path / "a.kmz"))


def test_zipped_shapefiles_of_points_and_of_lines(tmp_path):
    frame = study_frame().astype({"timestamp": str})
    points = geopandas.points_from_xy(frame.pop("longitude"), frame.pop("latitude"), crs=4326)
    fixes = geopandas.GeoDataFrame(frame, geometry=points).to_crs(32618)
    (folder := tmp_path / "shapes").mkdir()
    fixes.to_file(folder / "points.shp")
    fixes.set_geometry(fixes.buffer(1).boundary).to_file(folder / "lines.shp")
    tracks = ts.read_tracks(shutil.make_archive(str(folder), "zip", folder))
    assert_is_the_study(tracks)
    assert tracks.report.remarks == ("Left out 'lines.shp'.",)


def test_a_valid_mark_overrules_an_outlier_mark_and_argos_class_z_is_counted():
    text = (
        "timestamp,lon,lat,algorithm-marked-outlier,manually-marked-valid,argos:lc\n"
        "2024-01-13,1,52,true,true,3\n2024-01-14,2,52,true,,A\n2024-01-15,3,52,,,Z\n"
    )
    assert read(text).report.set_aside == {"flagged outlier": 1, "Argos class Z": 1}
    assert list(only(read(text)).x) == [1]
    assert len(only(read(text, keep_outliers=True))) == 3


def test_offsets_that_change_with_the_season():
    text = "time,lon,lat\n2024-03-30 12:00+01:00,5,52\n2024-03-31 12:00+02:00,5,52\n"
    assert clock_times(only(read(text))) == ["11:00", "10:00"]
    assert clock_times(only(read(text + "2024-04-01 12:00,5,52"))) == ["11:00", "10:00", "12:00"]


def test_one_track_is_read_with_the_options_of_all():
    many, one = (inspect.signature(each).parameters for each in (ts.read_tracks, ts.read_track))
    assert list(many.values())[1:] == list(one.values())[2:]


@pytest.mark.parametrize(
    "text",
    [
        *(f"{name},lon,lat\n{{}},5,52" for name in ("time_SAST", "time_CAT", "DateTime_LT")),
        *(f"{name},lon,lat\n{{}},5,52" for name in ("TimeLocal", "timestampCEST", "Time..UTC.2.")),
        "Time (02),lon,lat\n{},5,52",
        "time_utc_plus_2,lon,lat\n{},5,52",
        "time,Zeitzone,lon,lat\n{},MESZ,5,52",
        "time,fuseau,lon,lat\n{},Europe/Paris,5,52",
        "time,utc_offset_min,lon,lat\n{},120,5,52",
        "Alle Zeiten in MESZ\ntime,lon,lat\n{},5,52",
        "study-local-timestamp,location-long,location-lat\n{},5,52",
        *(f"{name},lon,lat\n{{}},5,52" for name in ("北京时间", "местное время", "czas polski")),
        "Время московское\ntime,lon,lat\n{},5,52",
        *(f"time,zone,lon,lat\n{{}},{cell},5,52" for cell in ("2", "+2", "МСК", "local time")),
        *(f"time,{name},lon,lat\n{{}},2,5,52" for name in ("часовой пояс", "时区", "huso horario")),
        "time,strefa,lon,lat\n{},UTC+2,5,52",
        "time,lon,lat\n{} CEST,5,52",
        "time,lon,lat\n{}:00 Europe/Berlin,5,52",
        "time,lon,lat\nSat Jul 13 10:00:00 CEST 2024,5,52",
    ],
)
def test_any_hint_of_a_zone_is_asked_about(text):
    tracks = answered(text.format("2024-07-13 10:00"), timezone="Europe/Berlin")
    assert clock_times(only(tracks)) == ["08:00"]


@pytest.mark.parametrize(
    "text",
    [
        "time,Δt,lon,lat\n2024-07-13 08:00,2,5,52",
        "recorded_at,zone,offset,lon,lat\n2024-07-13 08:00,NEST,0.3,5,52",
        "Date (jj/mm/aaaa),Time (of fix),lon,lat\n13/07/2024,08:00,5,52",
        "time,lon,lat\nSat Jul 13 2024 10:00:00 GMT+0200 (Central European Summer Time),5,52",
    ],
)
def test_what_leaves_no_doubt_of_the_zone_is_not_asked_about(text):
    assert clock_times(only(read(text))) == ["08:00"]


@pytest.mark.parametrize(
    ("header", "row", "halves", "options"),
    [
        ("time", "13/07/2024 {} {}", ("am", "pm"), {}),
        ("date,Hora", "13/07/2024,{} {}", ("a. m.", "p. m."), {}),
        ("date,time,AM/PM", "2024-07-13,{},{}", "AP", {}),
        ("date,time,half", "2024-07-13,{},{}", ("上午", "下午"), {}),
        ("date,time,half", "2024-07-13,{},{}", ("AM", "PM"), {"time_format": "%Y-%m-%d %I:%M"}),
    ],
)
def test_clocks_of_twelve_hours(header, row, halves, options):
    clocks = [("06:10", halves[0]), ("12:30", halves[0]), ("02:00", halves[1])]
    text = "\n".join([f"lon,lat,{header}", *(f"5,52,{row.format(*clock)}" for clock in clocks)])
    assert clock_times(only(read(text, **options))) == ["00:30", "06:10", "14:00"]


def test_more_clocks_beside_a_date():
    for header, cells in [("hhmm", "0830"), ("hh,mm", "8,30")]:
        text = f"date,lon,lat,{header}\n2024-01-13,5,52,{cells}"
        assert clock_times(only(read(text))) == ["08:30"]
    text = "date,time,lon,lat\n2024-01-13,0.354166667,5,52"
    assert clock_times(only(answered(text, time=("date", "time")))) == ["08:30"]


def test_merged_dates_of_an_unusual_name():
    rows = "2024-01-13,08:30,5,52\n,09:30,5,52\n2024-01-14,08:30,5,52\n,09:30,5,52"
    track = only(answered(f"Datum,Uhrzeit,lon,lat\n{rows}", fill_down=True))
    assert list(track.timestamps.strftime("%d %T")) == FOUR_TIMES


@pytest.mark.parametrize(("name", "is_asked"), [("pickup", False), ("时间", True), ("t_SGT", True)])
def test_a_chosen_name_is_in_doubt_only_if_it_may_be_a_zone(name, is_asked):
    text = f"{name},lon,lat\n2024-07-13 10:00,5,52"
    if is_asked:
        assert question(text, time=name).argument == "timezone"
    else:
        assert clock_times(only(read(text, time=name))) == ["10:00"]


@pytest.mark.parametrize("name", ["zone", "utm_zone", "зона"])
def test_utm_zones_that_are_bare_numbers(name):
    text = (
        f"time,x,y,{name}\n2024-01-13T00:00Z,705000,5700000,31\n2024-01-14T00:00Z,295000,5700000,32"
    )
    assert only(answered(text, crs="utm north")).length == pytest.approx(7222, rel=1e-3)
    assert only(answered(text, crs="utm south")).y[0] < 0
    assert only(answered(text, crs="planar")).length == 410_000
    assert "31 and 32" in question(text, crs="EPSG:32631").problem


def test_numbers_that_do_not_include_the_zone_of_the_crs_count_something_else():
    text = "time,x,y,zone\n2024-01-13T00:00Z,705000,5700000,{}\n2024-01-14T00:00Z,705100,5700000,{}"
    assert len(only(read(text.format(1, 2), crs="EPSG:28355"))) == 2
    assert question(text.format(55, 56), crs="EPSG:28355").argument == "crs"


def test_utm_zones_under_any_name():
    text = (FAULTS / "utm_zones.csv").read_text().replace("zone", "strefa")
    assert only(answered(text, crs="utm")).length == pytest.approx(7222, rel=1e-3)


def test_a_lone_tag_is_an_individual_unless_it_changes_with_the_date():
    times = pd.date_range("2024-01-13", periods=12, freq="6h")
    frame = pd.DataFrame({"time": times, "lon": 5, "lat": 52, "Monat": 1})
    assert sizes(ts.read_tracks(frame.assign(Tag=["A", "B"] * 6))) == {"A": 6, "B": 6}
    for days in (times.day, times.day_name()):
        assert sizes(answered(frame.assign(Tag=days), id=False)) == {"track": 12}


def test_a_german_day_is_no_tag():
    text = "Jahr,Monat,Tag,Stunde,lon,lat\n2024,1,13,8,5,52\n2024,1,13,9,5,52\n2024,1,14,8,5,52"
    assert sizes(read(text, time=("Jahr", "Monat", "Tag", "Stunde"))) == {"track": 3}


@pytest.mark.parametrize(
    ("header", "cells", "options"),
    [
        ("LonW,LatS", "71,33", {"lon": "LonW", "lat": "LatS"}),
        ("Longitud oeste,Latitud sur", "71,33", {"lon": 1, "lat": 2}),
        ("lat,lon,a,b", "33,71,S,W", {}),
        ("a,lat,b,lon", "S,33,W,71", {}),
        ("lon (º),lat (º)", "-71,-33", {}),
    ],
)
def test_more_hemispheres(header, cells, options):
    track = only(read(f"time,{header}\n2024-01-13,{cells}", **options))
    assert (track.x[0], track.y[0]) == (-71, -33)


def test_o_may_be_east_or_west():
    for text in ("time,lon (O),lat\n2024-01-13,7,51", "time,lat,a,lon,b\n2024-01-13,51,N,7,O"):
        assert only(answered(text, crs="EPSG:4326")).x[0] == 7


def test_minutes_in_a_column_of_their_own_are_not_passed_over():
    with pytest.raises(ValueError, match="whole degrees"):
        read("time,lat_deg,lat_min,lon_deg,lon_min\n2024-01-13,52,10.5,5,20.5")


@pytest.mark.parametrize("options", [{"crs": "utm"}, {"crs": "EPSG:32618"}])
def test_bands_of_one_utm_zone(options):
    rows = "2024-01-13,500000,4427000,18S\n2024-01-14,500000,4429000,18T"
    track = only(read(f"time,Easting (UTM),Northing (UTM),utm_zone\n{rows}", **options))
    assert track.y == pytest.approx(40, abs=0.02)


@pytest.mark.parametrize(("x", "y", "metres"), [("x_yd", "y_yd", 914), ("xFeet", "yFeet", 305)])
def test_more_units_in_the_names(x, y, metres):
    text = f"time,{x},{y}\n2024-01-13,900000,5000000\n2024-01-14,900000,5001000"
    assert only(read(text, x=x, y=y, crs="EPSG:32618")).length == pytest.approx(metres, abs=2)

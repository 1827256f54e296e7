import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import clock_times, only, question


def walk(times, name="time"):
    lon = [5 + 0.001 * step for step in range(len(times))]
    return pd.DataFrame({name: times, "lon": lon, "lat": 52.0})


def first_time(times, **options):
    return str(only(ts.read_tracks(walk(times), **options)).timestamps[0].tz_localize(None))


def test_day_or_month_first_is_never_guessed():
    times = ["01/02/2024 10:00", "03/02/2024 10:00"]
    asked = question(walk(times))
    assert asked.candidates == {"dmy": "1 February 2024", "mdy": "2 January 2024"}
    assert first_time(times, date_order="dmy") == "2024-02-01 10:00:00"
    assert first_time(times, date_order="mdy") == "2024-01-02 10:00:00"


def test_one_late_row_settles_the_order():
    assert (
        first_time(["01/02/2024"] * 500 + ["13/02/2024"], drop_repeats=True)
        == "2024-02-01 00:00:00"
    )


def test_a_short_year_may_come_first():
    assert list(question(walk(["21/03/20", "22/03/20"])).candidates) == ["dmy", "ymd"]


def test_mixed_orders_are_refused():
    asked = question(walk(["13/02/2024", "02/14/2024"]))
    assert "13/02/2024" in asked.problem
    assert "02/14/2024" in asked.problem


@pytest.mark.parametrize(
    ("numbers", "unit"),
    [([1.7e9, 1.7e9 + 1], "s"), ([1.7e12, 1.7e12 + 1], "ms"), ([45244.925925926, 45245], "excel")],
)
def test_numbers_beside_degrees_need_a_unit(numbers, unit):
    assert next(iter(question(walk(numbers)).candidates)) == unit
    assert first_time(numbers, time_unit=unit) == "2023-11-14 22:13:20"


def test_small_numbers_stay_elapsed_time():
    track = only(ts.read_tracks(walk([0, 2, 5]), time_unit="min"))
    assert (list(track.time), track.has_dates) == ([0, 120, 300], False)


def test_digits_that_spell_a_date():
    times = [20240102103000, 20240102113000]
    (format,) = question(walk(times)).candidates
    assert first_time(times, time_format=format) == "2024-01-02 10:30:00"


def test_offsets_are_converted_and_the_zone_is_for_the_rest():
    times = ["2024-07-01 12:00+02:00", "2024-07-01 12:00 GMT-1", "2024-07-01 12:00"]
    track = only(ts.read_tracks(walk(times), timezone="Europe/London"))
    assert clock_times(track) == ["10:00", "11:00", "13:00"]


def test_an_offset_in_the_middle_or_in_the_columns_name():
    assert first_time(["Sat Mar 20 10:15:00 +0100 2021"], timezone="Asia/Tokyo").endswith(
        "09:15:00"
    )
    assert clock_times(ts.read_track(walk(["2021-03-20 10:15"], "Time (UTC-3:30)"))) == ["13:45"]


def test_zone_aware_datetimes_are_converted():
    times = pd.date_range("2023-10-29 02:00+02:00", periods=4, freq="30min")
    track = only(ts.read_tracks(walk(times.tz_convert("Europe/Berlin"))))
    assert clock_times(track) == ["00:00", "00:30", "01:00", "01:30"]


@pytest.mark.parametrize("step", ["20min", "25min", "1h"])
@pytest.mark.parametrize("direction", [1, -1])
def test_the_repeated_hour_survives(step, direction):
    true = pd.date_range("2023-10-28 22:00", periods=14, freq=step, tz="UTC")
    one = walk(true.tz_convert("Europe/Berlin").tz_localize(None).astype(str))
    frame = pd.concat([one.assign(id="a"), one.assign(id="b")])[::direction]
    assert question(frame).argument == "timezone"
    for track in ts.read_tracks(frame, timezone="Europe/Berlin").values():
        assert list(track.timestamps) == list(true)
        assert list(track.x) == list(one["lon"])


def test_impossible_times_are_set_aside():
    good = [f"2023-03-26 0{hour}:30" for hour in (0, 1, 3, 4, 5, 6)]
    bad = ["2023-03-26 02:30", "now", "2023-02-30 10:00", "9999-12-31", "12 March"]
    tracks = ts.read_tracks(walk(good + bad), timezone="Europe/Berlin")
    assert list(tracks.set_aside["time"]) == bad
    assert tracks.report.set_aside == {"unreadable time": 5}


def test_clock_times_need_a_date():
    with pytest.raises(ValueError, match="no date"):
        ts.read_tracks(walk(["10:00:00", "10:00:05"]))
    assert only(ts.read_tracks(walk(["10:00:00", "10:00:05"]), time_format="%X")).duration == 5


def test_unknown_spellings_and_zones_are_asked_about():
    assert question(walk(["day 1", "day 2"])).argument == "time_format"
    assert question(walk(["2024-01-01", "2024-01-02"]), timezone="Mars").argument == "timezone"


@pytest.mark.parametrize("clocks", [[93000, 103000, 500], ["0930", "1030", "0005"]])
@pytest.mark.parametrize(
    "date",
    [
        {"date": ["2024-01-13", "2024-01-13", "2024-01-14"]},
        {"date": [20240113, 20240113, 20240114]},
        {"year": 2024, "month": 1, "day": [13, 13, 14]},
    ],
)
def test_numbers_beside_a_date_may_be_clock_times(clocks, date):
    frame = walk(clocks).assign(**date)
    asked = question(frame)
    assert list(asked.candidates) == [(*date, "time"), "time"]
    assert str(clocks[0]) in asked.problem
    track = ts.read_track(frame, time=(*date, "time"))
    assert list(track.timestamps.strftime("%d %H:%M")) == ["13 09:30", "13 10:30", "14 00:05"]


def test_a_negative_fraction_of_a_day_is_no_clock_time():
    frame = pd.DataFrame({"date": "2024-01-13", "t": [0.25, 0.5, -1e14], "lon": 5, "lat": 52})
    assert ts.read_tracks(frame, time=("date", "t")).report.set_aside == {"unreadable time": 1}


def test_seconds_of_the_day_are_not_taken_for_a_clock():
    with pytest.raises(ValueError, match="no clock times"):
        ts.read_track(walk([34200, 37800]).assign(date="2024-01-13"), time=("date", "time"))


@pytest.mark.parametrize("name", ["time (EST)", "Time_CEST", "Local time"])
def test_a_zone_in_the_columns_name_is_asked_about(name):
    frame = walk(["2024-01-13 10:00"], name)
    assert question(frame).argument == "timezone"
    assert clock_times(ts.read_track(frame, timezone="America/New_York")) == ["15:00"]


@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H-%M", "%Y-%m-%d_%H-%M-%S", "%d.%m.%Y %H.%M"])
def test_dashes_and_dots_in_a_clock_time_are_no_zone(spelling):
    times = pd.to_datetime(["2024-01-13 10:15", "2024-01-13 11:20"]).strftime(spelling)
    assert clock_times(ts.read_track(walk(times))) == ["10:15", "11:20"]


@pytest.mark.parametrize(
    ("cell", "format"),
    [
        ("202401131000+0100", "%Y%m%d%H%M%z"),
        ("2024-01-13 10:00 CET", "%Y-%m-%d %H:%M %Z"),
        ("2024-01-13 09:00Z", "%Y-%m-%d %H:%MZ"),
    ],
)
def test_a_zone_in_the_format_is_applied_once(cell, format):
    assert first_time([cell], time_format=format, timezone="Europe/Berlin").endswith("09:00:00")


@pytest.mark.parametrize(
    "date", [{"date": "2021-01-13"}, {"year": 21, "month": 1, "day": 13}], ids=["whole", "parts"]
)
@pytest.mark.parametrize(
    "clock",
    [
        {"hour": [0, 1, 23], "min": [0, 30, 45], "sec": 0},
        {"hour": [0, 1.5, 23.75]},
        {"hour": [0, 130, 2345]},
        {"time": pd.to_timedelta(["00:00:00", "01:30:00", "23:45:00"])},
        {"time": ["00:00Z", "03:30:00+02:00", "22:45-01"]},
    ],
)
def test_a_clock_time_beside_its_date_is_read_whole(date, clock):
    track = ts.read_track(pd.DataFrame(date | clock | {"lon": 5, "lat": 52}))
    assert list(track.timestamps.strftime("%F %R")) == [
        f"2021-01-13 {time}" for time in ("00:00", "01:30", "23:45")
    ]


@pytest.mark.parametrize("extract", [{"hour": [10, 10, 11]}, {"year": 2024, "month": 1, "day": 13}])
def test_a_whole_time_goes_before_parts_taken_from_it(extract):
    clocks = ["10:15", "10:45", "11:15"]
    frame = walk([f"2024-01-13 {clock}" for clock in clocks], "date").assign(**extract)
    assert clock_times(ts.read_track(frame)) == clocks


def test_three_fixes_a_day_are_whole_times_beside_their_hour():
    times = pd.date_range("2024-01-13", periods=6, freq="8h")
    assert len(ts.read_track(walk(times.astype(str), "date").assign(hour=times.hour))) == 6


def test_a_date_is_not_given_the_clock_of_another_zone():
    frame = walk(["2024-01-14"], "date").assign(time="01:00", utc_time="23:00")
    assert list(question(frame).candidates) == [("date", "utc_time"), ("date", "time")]
    assert clock_times(ts.read_track(frame.assign(utc_date="2024-01-13"))) == ["23:00"]


def test_dates_that_a_spreadsheet_has_swapped_are_refused():
    with pytest.raises(ValueError, match="swapped day and month"):
        ts.read_track(walk([pd.Timestamp("2024-12-02"), "13/02/2024"]))
    assert ts.read_track(walk([pd.Timestamp("2024-02-14"), "13/02/2024"])).duration == 86_400


@pytest.mark.parametrize(("name", "seconds"), [("time (hours)", 7200), ("Time_ms", 0.002)])
def test_a_unit_in_the_columns_name(name, seconds):
    assert ts.read_track(walk([0, 2], name)).duration == seconds

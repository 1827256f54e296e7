"""The Data panel's side in Python, driven by the messages that the browser sends."""

import math
from contextlib import closing

import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import FAULTS, RESTS_AND_RUNS, herd_frame
from trajseg_widgets.widgets import DataPanel

HERD = herd_frame().assign(timestamp=lambda rows: rows["timestamp"].dt.tz_localize(None))
IN_TOKYO = ts.Settings(RESTS_AND_RUNS, reading={"timezone": "Asia/Tokyo"}).to_json()


@pytest.fixture
def panel():
    panel = DataPanel()
    yield panel
    panel.close()


def send(panel, *buffers, **message):
    panel._dispatch(None, {"transfer": "1", **message}, list(buffers))
    panel.wait()


def upload(panel, files):
    for name, text in files.items():
        is_last = name == list(files)[-1]
        send(panel, text.encode(), type="upload", name=name, offset=0, total=1, isLast=is_last)


def answer(panel, argument, value):
    send(panel, type="answer", argument=argument, value=value)


def first_hour(panel):
    return panel.tracks["Kees"].timestamps[0].hour


def test_files_dropped_together_are_all_read(panel):
    by_animal = HERD.set_index("animal").groupby("animal")
    upload(panel, {f"{name}.csv": rows.to_csv(index=False) for name, rows in by_animal})
    assert list(panel.tracks) == ["Adri", "Kees", "Solo"]
    assert panel.tracks.source == ("Adri.csv", "Kees.csv", "Solo.csv")


def test_answers_go_to_the_settings_and_follow_an_undo(panel):
    upload(panel, {"herd.csv": HERD.to_csv()})
    before = panel.tracks, panel.settings
    answer(panel, "timezone", "Asia/Tokyo")
    assert (panel.settings.reading, first_hour(panel)) == ({"timezone": "Asia/Tokyo"}, 15)
    panel.tracks, panel.settings = before
    answer(panel, "keep_outliers", True)
    assert (panel.settings.reading, first_hour(panel)) == ({"keep_outliers": True}, 0)


@pytest.mark.parametrize("order", [["a.json", "a.csv"], ["a.csv", "a.json"], ["a.csv a.json"]])
def test_saved_answers_reach_the_file_in_any_order(panel, order):
    texts = {"a.json": IN_TOKYO, "a.csv": HERD.to_csv()}
    for names in order:
        upload(panel, {name: texts[name] for name in names.split()})
    assert (panel.settings.reading, first_hour(panel)) == ({"timezone": "Asia/Tokyo"}, 15)


def test_a_loaded_zone_outlasts_another_file_and_the_report_names_it(panel):
    saved = ts.Settings(RESTS_AND_RUNS, reading={"timezone": "Asia/Tokyo", "id": False})
    upload(panel, {"a.json": saved.to_json()})
    upload(panel, {"other.csv": HERD.query("animal == 'Adri'").to_csv()})
    upload(panel, {"herd.csv": HERD.to_csv()})
    assert (panel.settings.reading, first_hour(panel)) == ({"timezone": "Asia/Tokyo"}, 15)
    assert "The times were read in Asia/Tokyo." in panel._account["notes"]


def test_the_answers_of_settings_that_came_with_no_file_wait_for_one():
    with closing(DataPanel(settings=ts.Settings.from_json(IN_TOKYO))) as panel:
        upload(panel, {"herd.csv": HERD.to_csv()})
        assert first_hour(panel) == 15


def test_one_files_answers_are_not_taken_for_the_next(panel):
    upload(panel, {"a.csv": HERD.to_csv()})
    answer(panel, "timezone", "Asia/Tokyo")
    upload(panel, {"b.csv": HERD.to_csv()})
    assert (panel.settings.reading, first_hour(panel)) == ({}, 0)


def test_outliers_can_be_kept_and_set_aside_again(panel):
    panel.read(FAULTS / "status_as_position.csv")
    for wish, fixes in [("keep", 120), ("set aside", 118)]:
        (menu,) = (field for field in panel._form["fields"] if field["label"] == "Outliers")
        answer(panel, menu["argument"], next(key for key, text in menu["choices"] if text == wish))
        assert len(panel.tracks["C4"]) == fixes


def test_a_date_and_its_clock_by_menus(panel):
    text = "day,a,b,x,y\n2024-01-13,08:00,09:00,900,1\n2024-01-14,07:00,10:00,901,2"
    upload(panel, {"a.csv": text})
    answer(panel, "time", "day")
    (clock,) = (field for field in panel._form["fields"] if field["label"] == "Clock column")
    answer(panel, "time", next(value for value, text in clock["choices"] if text == "b"))
    assert panel.tracks["a"].duration == 25 * 3600


def test_a_time_in_many_parts_by_menus(panel):
    upload(panel, {"a.csv": "an,mois,jour,heure,lon,lat\n2024,1,13,8,5,52\n2024,1,14,9,5,53"})
    answer(panel, "time", "an")
    for name in ("mois", "jour", "heure"):
        *_, last = (field for field in panel._form["fields"] if field["argument"] == "time")
        answer(panel, "time", next(value for value, text in last["choices"] if text == name))
    assert panel.tracks["a"].duration == 25 * 3600


def test_a_table_with_no_header_by_menus(panel):
    upload(panel, {"a.txt": "0 1 8.4 3.5\n10 1 9.5 3.7\n0 2 1.2 6.0\n10 2 1.9 6.1"})
    for argument, value in {"lon": "2", "lat": "3", "crs": "planar", "time": "0"}.items():
        assert panel._form["question"]["argument"] == argument
        answer(panel, argument, value)
    answer(panel, "id", "1")
    assert list(panel.tracks) == ["1", "2"]


def test_the_gap_is_the_settings_own(panel):
    upload(panel, {"herd.csv": HERD.to_csv()})
    send(panel, type="gap", value=120)
    assert (pd.Timedelta(panel.settings.max_gap).seconds, panel._gap["count"]) == (120, 60)
    send(panel, type="gap", value="none")
    assert (panel.settings.max_gap, panel._gap["never"]) == (math.inf, True)
    panel.settings = ts.Settings(RESTS_AND_RUNS, max_gap="week")
    assert panel._gap["field"]["placeholder"] == "a week"

"""Uploads, the reader's form and the stand-alone app, by mouse."""

import re
import time
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import trajseg_widgets as ts
from tests.browser.explorer import press, type_value
from tests.browser.notebook import PANEL, PATIENCE, SCREENSHOTS, open_page, write_notebook
from tests.browser.servers import running_app
from tests.io.samples import RESTS_AND_RUNS, herd_frame
from trajseg_widgets.cli import main

DATA_PANEL = "from trajseg_widgets.widgets import DataPanel\ndata = DataPanel()\ndata"


@pytest.fixture
def herd_file(tmp_path):
    herd_frame().to_csv(tmp_path / "herd.csv", index=False)
    return tmp_path / "herd.csv"


def upload(page, *paths):
    with page.expect_file_chooser() as chooser:
        press(page, "Choose files…")
    chooser.value.set_files(paths)


def download(page, name, folder):
    with page.expect_download() as started:
        press(page, name, exact=False)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_the_form_asks_and_reports(notebook, herd_file):
    frame = herd_frame().rename(columns={"longitude": "<b>across</b>", "latitude": "up"})
    frame.loc[[6, 7], "up"] = np.nan
    frame.to_csv(herd_file, sep=";", decimal=",", date_format="%d/%m/%Y %H:%M", index=False)
    page, output = notebook.page, notebook.show(DATA_PANEL)
    expect(output).to_contain_text("Binder is no place for sensitive locations")
    upload(page, herd_file)
    press(page, "<b>across</b>")
    expect(output).to_contain_text("goes with")
    output.get_by_role("button", name="up", exact=True).click()
    press(page, "EPSG:4326", exact=False)
    expect(output).to_contain_text("more than one order")
    notebook.screenshot("data-question")
    press(page, "1 March 2021", exact=False)
    expect(output).to_contain_text("3 individuals, 61 fixes. Kept 61 of 63 rows")
    assert notebook.value("[data.tracks.source, data.settings.reading]") == [
        "herd.csv",
        {"lon": "<b>across</b>", "lat": "up", "date_order": "dmy", "crs": "EPSG:4326"},
    ]

    output.get_by_label("Time zone").fill("Europe/Berlin")
    page.keyboard.press("Enter")
    notebook.until("data.tracks['Kees'].timestamps[0].hour == 23")
    output.get_by_text("Rows set aside").click()
    set_aside = pd.read_csv(download(page, "Download them all", herd_file.parent))
    assert set_aside[["row", "reason"]].to_numpy().tolist() == [
        [6, "no position"],
        [7, "no position"],
    ]

    type_value(output, "Gap", "7 min")
    expect(output).to_contain_text("2 gaps")
    assert notebook.value("data.settings.max_gap") == "7 min"
    notebook.screenshot("data-light")
    page.mouse.click(*notebook.point(output.locator(".ts-bars"), 0.9))
    expect(output).to_contain_text("0 gaps")

    herd_file.with_name("broken.xlsx").write_text("no workbook")
    upload(page, herd_file.with_name("broken.xlsx"))
    expect(output).to_contain_text("Can't read broken.xlsx as Excel")
    assert notebook.value("len(data.tracks)") == 3


def test_settings_and_a_pair_of_time_columns_by_mouse(notebook, herd_file):
    page, output = notebook.page, notebook.show(DATA_PANEL)
    herd_file.write_text("date,time,x,y\n2024-01-13,93000,501,900\n2024-01-14,83000,502,900\n")
    upload(page, herd_file)
    press(page, "date and time", exact=False)
    notebook.until("data.tracks and data.tracks['herd'].duration == 23 * 3600")
    output.get_by_label("Clock column").select_option("none")
    notebook.until("data.tracks['herd'].duration == 24 * 3600")
    saved = herd_file.with_name("mine.json")
    ts.Settings(RESTS_AND_RUNS).save(saved)
    upload(page, saved)
    expect(output).to_contain_text("Loaded the settings in mine.json")
    assert notebook.value("data.settings.chosen_method") == "criteria"
    saved.write_text(saved.read_text()[:-9])
    upload(page, saved)
    expect(output).to_contain_text("not valid JSON")
    assert notebook.value("list(data.tracks)") == ["herd"]


def test_several_files_larger_than_a_websocket_message(notebook, tmp_path):
    frame = herd_frame().assign(remark="x" * 200_000)
    frame.loc[:2, "remark"] = "short"
    for name, rows in frame.set_index("animal").groupby("animal"):
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    output = notebook.show(DATA_PANEL)
    upload(notebook.page, *tmp_path.iterdir())
    expect(output).to_contain_text("3 individuals, 63 fixes")
    assert notebook.value("len(data.tracks['Kees'].attributes['remark'].iloc[-1])") == 200_000


def test_the_columns_of_a_file_opened_in_code_can_be_changed(notebook, herd_file):
    output = notebook.show(f"explorer = ts.explore({str(herd_file)!r}); explorer")
    press(output, "Data")
    output.locator(".ts-fields").get_by_label("Individual").select_option("none: all one track")
    notebook.until("list(explorer.tracks) == ['herd']")
    assert "id=False" in notebook.value("explorer.to_python()")


def test_a_zone_set_by_mouse_reaches_the_batch_command(notebook, herd_file):
    herd_frame().query("animal == 'Kees'").to_csv(herd_file, date_format="%Y-%m-%d %H:%M")
    output, folder = notebook.show("explorer = ts.explore(); explorer"), herd_file.parent
    notebook.run("explorer.panels.show('Data')")
    upload(notebook.page, herd_file)
    output.get_by_label("Time zone").fill("Asia/Tokyo")
    notebook.page.keyboard.press("Enter")
    notebook.until("explorer.track.timestamps[0].hour == 15")
    notebook.run(f"explorer.settings.save({str(folder / 's.json')!r})")
    main(["segment", str(herd_file), f"--settings={folder / 's.json'}", f"--out={folder}/a.csv"])
    assert pd.read_csv(folder / "a.csv")["start"][0].startswith("2021-02-28 15:00")


@pytest.mark.parametrize("front_end", ["notebooks", "voila/render"])
def test_other_front_ends(browser, server, herd_file, front_end):
    page, errors = open_page(browser)
    page.goto(server.url(f"{front_end}/{write_notebook(server.folder, DATA_PANEL)}"))
    if front_end == "notebooks":
        kernel = PANEL.replace(".shell", "?.shell") + "?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status === 'idle'")
        page.locator(".cm-content").first.click()
        page.keyboard.press("Shift+Enter")
    herd_file.write_text(herd_file.read_text() + ",,,,\n")
    upload(page, herd_file)
    page.get_by_text("Rows set aside").click()
    assert len(pd.read_csv(download(page, "Download them all", herd_file.parent))) == 1
    page.close()
    assert errors == []


def test_the_app_needs_its_token_whatever_lies_beside_the_data(herd_file):
    herd_file.with_name("voila.py").write_text("open('ran', 'w')")
    herd_file.with_name("voila.json").write_text('{"Voila": {"token": ""}}')
    with running_app(herd_file) as (_, address):
        root = re.fullmatch(r"(http://127\.0\.0\.1:\d+)/\?token=\w{32,}", address)[1]
        without_token = build_opener(ProxyHandler({})).open
        with pytest.raises(HTTPError, match="403"):
            without_token(f"{root}/api/kernels/0-0-0-0-0")
        assert "/login" in without_token(f"{root}/").url
    assert not herd_file.with_name("ran").exists()


def test_the_app_through_a_bad_file_a_reload_and_a_lost_connection(browser, herd_file):
    broken = herd_file.with_name("broken.xlsx")
    broken.write_text("no workbook")
    page, errors = open_page(browser, 768, 1366)
    with running_app(broken) as (app, address):
        page.goto(address)
        body = page.locator("body")
        expect(body).to_contain_text("Can't read broken.xlsx as Excel")
        upload(page, herd_file)
        expect(body).to_contain_text("3 individuals, 63 fixes")
        type_value(body, "Gap", "2 min")
        expect(body).to_contain_text("60 gaps")
        page.screenshot(path=SCREENSHOTS / "app.png")

        page.reload()
        press(body, "Data")
        expect(body).to_contain_text("herd.csv")
        expect(body).to_contain_text("60 gaps")
        deadline = time.monotonic() + PATIENCE / 4
        while len(list(herd_file.parent.glob("voila_*/kernel-*.json"))) != 1:
            assert time.monotonic() < deadline, "The first page's kernel still runs."
            page.wait_for_timeout(200)

        assert errors == []
        app.terminate()
        expect(body).to_contain_text(re.compile("connection to Python is lost|Python has stopped"))
    page.close()

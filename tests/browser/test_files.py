"""From an upload to the downloads, by mouse."""

import os
import re
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import geopandas
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import trajseg_widgets as ts
from tests.browser.explorer import press
from tests.browser.notebook import PANEL, open_page, write_notebook
from tests.browser.servers import free_port
from tests.io.samples import RESTS_AND_RUNS, herd_frame

PANELS = """
import ipywidgets
import trajseg_widgets as ts
from trajseg_widgets.plots.figure import Page
from trajseg_widgets.widgets import DataPanel, ExportPanel, Link

link, data = Link(), DataPanel()
settings = ts.Settings.load("settings.json")

def show_first(change=None):
    link.segmentation = settings.apply(next(iter(data.tracks.values())))

data.observe(show_first, "tracks")
export = ExportPanel(link, lambda: data.tracks, lambda: settings, lambda: {"Map": Page})
ipywidgets.VBox([data, export])
"""


@pytest.fixture
def herd_file(server, tmp_path):
    ts.Settings(RESTS_AND_RUNS).save(server.folder / "settings.json")
    herd_frame().to_csv(tmp_path / "herd.csv", index=False)
    return tmp_path / "herd.csv"


def upload(page, path):
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a file…")
    chooser.value.set_files(path)


def download(page, name, folder):
    with page.expect_download() as started:
        press(page, name, exact=False)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def drawn_paths(svg):
    return re.findall(r' d="([^"]*)"', svg.read_text())


def test_the_form_asks_and_reports(notebook, herd_file):
    frame = herd_frame().rename(columns={"longitude": "<b>across</b>", "latitude": "up"})
    frame.loc[[6, 7], "up"] = np.nan
    frame.to_csv(herd_file, sep=";", decimal=",", date_format="%d/%m/%Y %H:%M", index=False)
    page, output = notebook.page, notebook.show(PANELS)
    expect(output).to_contain_text("Binder is no place for sensitive locations")
    upload(page, herd_file)
    press(page, "<b>across</b>")
    expect(output).to_contain_text("goes with")
    output.get_by_role("button", name="up", exact=True).click()
    expect(output).to_contain_text("more than one order")
    notebook.screenshot("data-question")
    press(page, "1 March 2021", exact=False)
    press(page, "EPSG:4326", exact=False)
    expect(output).to_contain_text("3 individuals, 61 fixes. Kept 61 of 63 rows")
    assert notebook.value("[data.tracks.source, data.tracks.arguments]") == [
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

    gap = output.get_by_label("A gap is a step longer than")
    gap.fill("7")
    gap.press("Enter")
    expect(output).to_contain_text("Give the gap a unit")
    gap.fill("7 min")
    gap.press("Enter")
    expect(output).to_contain_text("2 gaps")
    assert notebook.value("data.max_gap") == "7 min"
    notebook.screenshot("data-light")
    page.mouse.click(*notebook.point(output.locator(".ts-bars"), 0.9))
    expect(output).to_contain_text("0 gaps")

    herd_file.with_name("broken.xlsx").write_text("no workbook")
    upload(page, herd_file.with_name("broken.xlsx"))
    expect(output).to_contain_text("Can't read broken.xlsx as Excel")
    assert notebook.value("len(data.tracks)") == 3


def test_settings_and_a_pair_of_time_columns_by_mouse(notebook, herd_file):
    page, output = notebook.page, notebook.show(PANELS)
    herd_file.write_text("date,time,x,y\n2024-01-13,93000,501,900\n2024-01-14,83000,502,900\n")
    upload(page, herd_file)
    press(page, "date and time", exact=False)
    notebook.until("data.tracks and data.tracks['herd'].duration == 23 * 3600")
    notebook.run("heard = []; data.observe(heard.append, 'settings')")
    saved = herd_file.with_name("mine.json")
    ts.Settings(RESTS_AND_RUNS).save(saved)
    for count in (1, 2):
        upload(page, saved)
        notebook.until(f"len(heard) == {count} and heard[-1].new == settings")
    expect(output).to_contain_text("Loaded the settings in mine.json")
    expect(output.get_by_text("Uploading")).to_be_hidden()
    notebook.screenshot("data-settings")
    saved.write_text(saved.read_text()[:-9])
    upload(page, saved)
    expect(output).to_contain_text("not valid JSON")
    assert notebook.value("list(data.tracks)") == ["herd"]


def test_downloads_match_the_code(notebook, herd_file):
    page, output, folder = notebook.page, notebook.show(PANELS), herd_file.parent
    upload(page, herd_file)
    own = download(page, "States as Excel", folder)
    assert (own.name, set(pd.read_excel(own, engine="openpyxl")["individual"])) == (
        "Adri-states.xlsx",
        {"Adri"},
    )

    press(page, "All 3 individuals")
    expect(output).to_contain_text("6 segments in 2 individuals; 1 failed")
    expect(output.locator(".ts-failed")).to_contain_text("Solo")
    settings = ts.Settings.load(download(page, "Settings as JSON", folder))
    study = ts.segment_study(ts.read_tracks(herd_file), settings)
    ts.io.write_table(study.segments(), folder / "by-code.csv")
    by_mouse = download(page, "Segments as CSV", folder)
    assert by_mouse.read_text() == (folder / "by-code.csv").read_text()
    lines = geopandas.read_file(download(page, "Segments as GeoPackage", folder))
    assert lines.geom_equals(study.to_geodataframe()).all()
    assert download(page, "Figure as PDF", folder).read_bytes().startswith(b"%PDF")
    notebook.set_theme("Dark")
    notebook.screenshot("data-dark")
    notebook.set_theme("Light")

    notebook.run("settings = ts.Settings(dbbmm={}); show_first()")
    expect(output.get_by_role("button", name="Apply these settings to all")).to_be_visible()
    ranges = geopandas.read_file(download(page, "Home ranges as GeoJSON", folder))
    assert list(ranges["individual"]) == ["Adri", "Adri", "Kees", "Kees"]


def test_files_larger_than_a_websocket_message(notebook, herd_file):
    frame = herd_frame().assign(remark="x" * 200_000)
    frame.loc[:2, "remark"] = "short"
    frame.to_csv(herd_file, index=False)
    assert herd_file.stat().st_size > 10 * 2**20
    notebook.show(PANELS)
    upload(notebook.page, herd_file)
    press(notebook.page, "All 3 individuals")
    fixes = pd.read_csv(download(notebook.page, "Fixes as CSV", herd_file.parent))
    assert list(fixes["remark"]) == list(frame["remark"][fixes["row"]])


def test_the_columns_of_a_file_opened_in_code_can_be_changed(notebook, herd_file):
    output = notebook.show(f"explorer = ts.explore({str(herd_file)!r}, show_tiles=False); explorer")
    output.get_by_role("button", name="Data", exact=True).click()
    output.locator(".ts-fields").get_by_label("Individual").select_option("none: all one track")
    notebook.until("list(explorer.tracks) == ['herd']")
    assert "id=False" in notebook.value("explorer.to_python()")


def test_eight_fishers_by_mouse_and_by_code(notebook, shared_data, tmp_path):
    page, path = notebook.page, shared_data / "animals/fishers.csv.gz"
    output = notebook.show("ts.explore(show_tiles=False)")
    upload(page, path)
    expect(output).to_contain_text("8 individuals, 32,904 fixes")
    output.get_by_label("A gap is a step longer than").fill("2 days")
    page.keyboard.press("Enter")
    expect(output.locator(".ts-gap-zone")).to_be_visible()
    notebook.screenshot("fishers-data")
    output.get_by_role("button", name="Export", exact=True).click()
    press(page, "All 8 individuals")
    expect(output).to_contain_text(re.compile("segments in 8 individuals"))
    names = ["Segments as CSV", "Segments as GeoPackage", "Figure as SVG", "Settings as JSON"]
    table, lines, figure, settings = (download(page, name, tmp_path) for name in names)
    notebook.screenshot("fishers-export")

    study = ts.segment_study(ts.read_tracks(path), ts.Settings.load(settings))
    ts.io.write_segments(study, tmp_path / "code.csv")
    ts.io.write_segments(study, tmp_path / "code.gpkg")
    ts.plots.plot_map(study["F1"]).savefig(tmp_path / "code.svg")

    assert ts.Settings.load(settings).max_gap == "2 days"
    assert table.read_text() == (tmp_path / "code.csv").read_text()
    assert geopandas.read_file(lines).equals(geopandas.read_file(tmp_path / "code.gpkg"))
    assert drawn_paths(figure) == drawn_paths(tmp_path / "code.svg") != []


@pytest.mark.parametrize("front_end", ["notebooks", "voila/render"])
def test_other_front_ends(browser, server, herd_file, front_end):
    page, errors = open_page(browser)
    page.goto(server.url(f"{front_end}/{write_notebook(server.folder, PANELS)}"))
    if front_end == "notebooks":
        kernel = PANEL.replace(".shell", "?.shell") + "?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status === 'idle'")
        page.locator(".cm-content").first.click()
        page.keyboard.press("Shift+Enter")
    upload(page, herd_file)
    assert len(pd.read_csv(download(page, "Segments as CSV", herd_file.parent))) == 3
    page.close()
    assert errors == []


def test_the_app_needs_its_token(browser, herd_file):
    # Planar, so that the map has no tiles to ask for.
    herd_frame().rename(columns={"longitude": "x (m)", "latitude": "y (m)"}).to_csv(herd_file)
    port = free_port()
    command = [sys.executable, "-c", "from trajseg_widgets.cli import main; main()", herd_file]
    private = dict.fromkeys(["JUPYTER_RUNTIME_DIR", "IPYTHONDIR"], str(herd_file.parent))
    with subprocess.Popen(
        [*command, "--no-browser", f"--port={port}"],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | private,
    ) as app:
        try:
            address = next(line.strip() for line in app.stderr if "?token=" in line)
            assert re.fullmatch(rf"http://127\.0\.0\.1:{port}/\?token=\w{{32,}}", address)
            without_token = build_opener(ProxyHandler({})).open
            with pytest.raises(HTTPError, match="403"):
                without_token(f"http://127.0.0.1:{port}/api/kernels/0-0-0-0-0")
            page, errors = open_page(browser)
            assert "/login" in without_token(f"http://127.0.0.1:{port}/").url
            failures = []
            page.on("requestfailed", lambda request: failures.append(request.failure))
            page.goto(address)
            expect(page.locator("body")).to_contain_text("Adri")
            page.close()
            assert errors == []
            assert set(failures) <= {"csp"}
        finally:
            app.terminate()

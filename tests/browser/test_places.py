import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.explorer import (
    TRACK,
    download,
    expect_current,
    open_explorer,
    press,
    type_value,
)
from tests.browser.notebook import Notebook

BIRDS = "ts.datasets.simulate_boobies()"
CIRCLES = "circles_of(explorer.graph)"


@pytest.fixture(scope="module")
def open_notebook(browser, server):
    notebook = Notebook(browser, server, laptop=True)
    notebook.run(
        "import dataclasses, pandas as pd, trajseg_widgets as ts\n"
        "from trajseg_widgets.criteria.result import circles_of"
    )
    yield notebook
    notebook.close()


def click_on(notebook, view, model, lon, lat):
    """Click where a map shows these degrees. Near the equator, both scales are nearly linear."""
    notebook.until(f"len({model}.map.bounds) == 2")
    (south, west), (north, east) = notebook.value(f"{model}.map.bounds")
    shares = (lon - west) / (east - west), (north - lat) / (north - south)
    notebook.page.mouse.click(*notebook.point(view.locator(".leaflet-container"), *shares))


def test_trips_from_a_colony_by_mouse_alone(notebook, tmp_path):
    output = open_explorer(notebook, BIRDS)
    press(output, "Trips from a place")
    expect(output.get_by_text("Click on the place")).to_be_visible()
    notebook.page.keyboard.press("Escape")
    notebook.until("not explorer.map.picking")

    press(output, "Trips from a place")
    expect(output.get_by_text("Click on the place")).to_be_visible()
    click_on(notebook, output.locator(".ts-map"), "explorer.map", -5.73, -16.01)
    expect(output.get_by_text("4 trips, up to")).to_be_visible()
    assert notebook.value(CIRCLES)[0][0] == pytest.approx([-5.73, -16.01], abs=0.01)
    expect_current(notebook, output)
    notebook.redraws(lambda: type_value(output, "at the place: radius", "9"), output.locator(TRACK))
    assert [radius for _, radius in notebook.value(CIRCLES)] == [9_000]
    notebook.screenshot("places")

    press(output, "Export")
    trips = pd.read_csv(download(output, "Trips as CSV", tmp_path))
    assert len(trips) == 4
    assert set(trips["length_unit"]) == {"m"}


def test_a_click_on_a_site_sets_the_place(notebook):
    output = open_explorer(notebook, BIRDS)
    press(output, "Overview")
    overview = "explorer.panels.made['Overview']"
    expect(output.locator(".ts-overview .ts-legend")).to_contain_text("site")
    click_on(notebook, output.locator(".ts-overview"), overview, -5.73, -16.01)
    press(output, "Trips from site 1")
    expect(output.get_by_text("4 trips, up to")).to_be_visible()
    assert notebook.value(CIRCLES)[0][0] == pytest.approx([-5.73, -16.01], abs=0.001)
    notebook.screenshot("places-overview")


def test_fixes_that_were_set_aside_show_on_request(notebook):
    output = notebook.show(
        "outlier = pd.DataFrame({'x': [20], 'y': [10], 'time': [5], 'reason': ['<b>leap']})\n"
        f"track = dataclasses.replace({BIRDS}['booby 1'], set_aside=outlier)\n"
        "view = ts.widgets.TrackMap(track)\nview"
    )
    notebook.until("len(view.map.bounds) == 2 and view.map.bounds[1][1] < 0")
    press(output, "Set aside (1)")
    notebook.until("view.map.bounds[1][1] > 20")
    notebook.screenshot("set-aside")
    press(output, "Set aside (1)")
    notebook.until("view.map.bounds[1][1] < 0")

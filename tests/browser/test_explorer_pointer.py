"""Nothing moves or hides under the pointer, and what is chosen stays chosen."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import trajseg_widgets as ts
from tests.browser.explorer import (
    choose,
    download,
    expect_current,
    on_a_laptop,  # noqa: F401
    open_explorer,
    press,
    type_value,
)
from tests.browser.notebook import SCREENSHOTS, open_page
from tests.browser.servers import running_app
from trajseg_widgets.cli import main

GOOSE = "ts.datasets.simulate_goose().track"
FISHER = "ts.datasets.simulate_fisher().track"
GEESE = "{name: ts.datasets.simulate_goose(seed, 300).track for seed, name in enumerate('ABCD')}"
RULES = "Disk(30_000, outliers=2) & MinDuration('48h') | AngularRange('heading', 2)"
VALUES = "{each.field.name: each.value for each in explorer.graph.parameters()}"
TOPS = "sliders => sliders.map(slider => slider.getBoundingClientRect().top)"


def test_a_unit_chosen_after_typing_is_that_of_the_typed_number(notebook):
    output = open_explorer(notebook, f"{GOOSE}, {RULES}")
    keyboard, box = notebook.page.keyboard, output.get_by_label("min. duration, exactly")
    box.click(click_count=3)
    keyboard.type("3")
    keyboard.press("Tab")
    keyboard.type("d")
    notebook.until(f"ts.trajectory.parse_duration({VALUES}['duration']) == 3 * 86_400")
    expect(box).to_have_value("3")
    press(output, "Undo")
    expect(box).to_have_value("2")

    type_value(output, "radius", "500")
    choose(output, "radius, unit", "m")
    notebook.until(f"{VALUES}['radius'] == 500 and explorer.stability.unit.symbol == 'm'")
    choose(output, "radius, unit", "km")
    expect(output.get_by_label("radius, exactly")).to_have_value("0.5")


def test_typing_zero_keeps_the_slider_and_the_focus(notebook):
    output = open_explorer(notebook, f"{GOOSE}, {RULES}")
    type_value(output, "outliers", "0")
    notebook.until(f"'outliers' not in {VALUES}")
    expect_current(notebook, output)
    expect(output.get_by_label("outliers, exactly")).to_be_focused()
    type_value(output, "outliers", "1")
    notebook.until(f"{VALUES}.get('outliers') == 1")


def test_no_slider_moves_when_a_message_comes(notebook):
    output = open_explorer(notebook, f"{GOOSE}, {RULES}")
    notebook.run("explorer._take_marks([(0, 99, 'rest')])")
    fit = output.get_by_role("button", name="Fit rules", exact=True)
    expect(fit).to_be_visible()
    sliders = output.locator(".ts-controls").get_by_role("slider")
    before = sliders.evaluate_all(TOPS)
    fit.click()
    expect(output.locator(".ts-controls .ts-problem:visible")).to_be_in_viewport(ratio=0.99)
    assert sliders.evaluate_all(TOPS) == before


def test_a_double_click_acts_once(notebook):
    output = open_explorer(notebook, GEESE)
    output.get_by_role("button", name="Pin", exact=True).dblclick()
    output.get_by_role("button", name="Overview", exact=True).dblclick()
    rows = output.get_by_label("Timelines of the individuals")
    expect(rows).to_have_attribute("aria-description", "A is shown")
    assert notebook.value("list(explorer.pinned)") == ["Pin A"]

    notebook.run("seen = []; explorer.observe(lambda c: seen.append(c.new), 'individual')")
    notebook.page.mouse.click(*(third_row := notebook.point(rows, 0.5, 2.5 / 4)))
    expect(rows).to_have_attribute("aria-description", "C is shown")
    notebook.page.mouse.click(*third_row)
    rows.press("ArrowDown")
    notebook.until("seen == ['C', 'D']")


def test_the_zoomed_overview_keeps_its_extent_behind_export(notebook):
    output = open_explorer(notebook, GEESE)
    press(output, "Overview")
    expect(output.locator(".ts-overview .ts-map-track canvas")).to_have_attribute(
        "data-sites", re.compile("[1-9]")
    )
    output.locator(".ts-overview .leaflet-control-zoom-in").click()
    notebook.until(extent := "explorer.panels.get('Overview').extent")
    zoomed = notebook.value(extent)
    press(output, "Export")
    expect(output.get_by_role("button", name="Figure as PNG")).to_be_visible()
    notebook.page.wait_for_timeout(500)
    assert notebook.value(extent) == zoomed


def test_colouring_by_class_stays_chosen_and_can_be_chosen_again(notebook):
    output = open_explorer(notebook, f"{FISHER}, tab='dbbmm'")
    menu = output.get_by_role("combobox", name="Colour", exact=True)
    for _ in range(2):
        menu.select_option("class")
        expect(output.locator(".ts-map .ts-legend")).to_contain_text("low variance")
        expect(menu).to_have_value("class")
        press(output, "Undo")
        expect(menu).to_have_value("variance")


@pytest.mark.parametrize("panel", ["Segments", "State graph"])
def test_the_reason_for_no_result_is_whole_beside_a_panel(notebook, panel):
    output = open_explorer(notebook, f"{GOOSE}, {RULES}")
    press(output, panel)
    notebook.run(
        "explorer.graph = ts.StateGraph({'stopover': Disk(9) & MinDuration('48h'),"
        " 'flight': AngularRange('heading', 0.01) & AtLeast('speed', 20)})"
    )
    notebook.until("explorer.link.problem")
    reason = output.locator(".ts-reason .ts-problem")
    expect(reason).to_have_text(notebook.value("explorer.link.problem"))
    expect(reason).to_be_in_viewport(ratio=0.99)
    assert reason.evaluate("text => text.scrollHeight <= text.clientHeight")
    notebook.screenshot(f"explorer-reason-{panel.lower().replace(' ', '-')}")


def test_the_state_graph_has_room_on_a_laptop(notebook):
    output = open_explorer(notebook, FISHER)
    press(output, "State graph")
    board = output.locator(".ts-graph-board")
    expect(board).to_be_in_viewport(ratio=0.99)
    assert board.bounding_box()["width"] > 340


def test_export_says_why_there_are_no_sites_for_as_long_as_there_are_none(notebook):
    rules = (
        "ts.StateGraph({'stop': Disk(1) & MinDuration('48h'), 'move': AngularRange('heading', 2)})"
    )
    output = open_explorer(notebook, f"{GEESE}, {rules}")
    press(output, "Export")
    expect(output.get_by_role("button", name="Sites as CSV")).to_be_disabled()
    expect(output.locator(".ts-export-row").filter(has_text="no sites")).to_be_visible()

    notebook.run("explorer.panels.get('Export').everyone = True")
    press(output, "Sites as CSV")
    reason = output.get_by_role("alert").filter(has_text="no sites")
    expect(reason).to_be_in_viewport(ratio=0.99)
    type_value(output, "stop: radius", "30 km")
    expect(reason).to_be_hidden()


def test_short_trips_are_left_out_by_mouse_as_by_the_batch_command(notebook, tmp_path):
    track = ts.datasets.simulate_goose().track
    track.to_dataframe()[["time", "lon", "lat"]].to_csv(file := tmp_path / "goose.csv", index=False)
    output = open_explorer(notebook, repr(str(file)))
    press(output, "Export")
    every = pd.read_csv(download(output, "Trips as CSV", tmp_path))
    limit = round(every.max_distance.median() / 1000)
    type_value(output, "Shortest trip's distance", str(limit))
    notebook.until("explorer.settings.trips")
    notebook.screenshot("explorer-shortest-trip")
    long = pd.read_csv(download(output, "Trips as CSV", tmp_path))
    assert 0 < len(long) == (every.max_distance >= 1000 * limit).sum() < len(every)

    settings, batch = download(output, "Settings as JSON", tmp_path), tmp_path / "batch.csv"
    assert main(["segment", str(file), "--settings", str(settings), "--trips", str(batch)]) == 0
    pd.testing.assert_frame_equal(pd.read_csv(batch), long)


def test_a_limit_that_leaves_no_trips_can_be_taken_back(notebook):
    # The tag records one fix at a time near the place, so there is no stop there.
    track = "ts.Trajectory.from_xy([50, 0, 50, 90, 0, 60], [0] * 6, range(6))"
    rules = "ts.StateGraph({'nest': Near((0, 0), 10) & MinPoints(3), 'out': MaxPoints(9)})"
    output = open_explorer(notebook, f"{track}, {rules}")
    press(output, "Export")
    trips = output.get_by_role("button", name="Trips as CSV", exact=True)
    type_value(output, "Shortest trip's distance", "5 km")
    expect(trips).to_be_disabled()
    type_value(output, "Shortest trip's distance", "")
    expect(trips).to_be_enabled()


def test_picking_a_site_as_the_place_leaves_the_overview_as_it_is(notebook):
    output = open_explorer(notebook, GEESE)
    press(output, "Overview")
    canvas = output.locator(".ts-overview .ts-map-track canvas")
    expect(canvas).to_have_attribute("data-sites", re.compile("[1-9]"))
    press(output, "Trips from a place")
    expect(output).to_contain_text("Now click")
    notebook.run("overview = explorer.panels.get('Overview'); x, y = overview.study.place_of(1)")
    notebook.until("overview.map.bounds")
    (x, y), ((south, west), (north, east)) = notebook.value("[(x, y), overview.map.bounds]")
    top, site, bottom = np.arcsinh(np.tan(np.radians([north, y, south])))
    across, down = (x - west) / (east - west), (top - site) / (top - bottom)
    notebook.page.mouse.click(*notebook.point(canvas, across, down))
    notebook.until("'trip' in explorer.graph.states")
    assert notebook.value("overview.extent") is None
    expect(output.get_by_role("tooltip")).to_have_count(0)


def test_the_app_fills_its_window_and_each_tab_keeps_its_own_work(browser, tmp_path):
    (file := tmp_path / "walk.csv").write_text(
        "time,x,y\n" + "".join(f"{second},{second**2},0\n" for second in range(40))
    )
    with running_app(file) as (_, address):
        tabs = [open_page(browser, 768, 1366) for _ in range(2)]
        for (page, _), tab in zip(tabs, ["Brownian bridge", "Similarity"], strict=True):
            page.goto(address)
            press(page, tab)
            expect(page.get_by_role("button", name=tab, exact=True, pressed=True)).to_be_visible()
        page = tabs[0][0]
        page.reload()
        expect(page.get_by_role("button", name="Brownian bridge", pressed=True)).to_be_visible()
        box = page.locator(".ts-explorer").bounding_box()
        page.screenshot(path=SCREENSHOTS / "app-full-height.png")
        assert 740 < box["y"] + box["height"] <= 768
        assert page.evaluate(
            "[...document.querySelectorAll('html, body, #rendered_cells')]"
            ".every(each => each.scrollHeight <= innerHeight)"
        )
        for page, errors in tabs:
            page.close()
            assert errors == []

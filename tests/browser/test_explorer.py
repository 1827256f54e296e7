import re

import pytest
from playwright.sync_api import expect

from tests.browser.explorer import TRACK, expect_current, open_explorer, press, slide, type_value

GOOSE = "ts.datasets.simulate_goose().track"
FISHER = "ts.datasets.simulate_fisher().track"
RADIUS = "explorer.graph.parameters()[0].value"


def test_dragging_the_radius_resegments_the_real_geese(notebook, shared_data):
    output = open_explorer(notebook, repr(str(shared_data / "animals/geese.csv")))
    before, picture = (
        notebook.value("len(explorer.segmentation)"),
        notebook.pixels(output.locator(TRACK)),
    )
    slide(notebook, output, "stop: radius", 0.2)
    notebook.until(f"{RADIUS} < 5000")
    assert expect_current(notebook, output) > before
    assert notebook.pixels(output.locator(TRACK)) != picture
    output.get_by_label("Individual").select_option("3089")
    expect(output.get_by_text("223 fixes")).to_be_visible()
    expect_current(notebook, output)


def test_showing_the_explorer_changes_no_setting(notebook):
    output = open_explorer(
        notebook, f"{GOOSE}, ts.criteria.Disk(123_456.7) | ts.criteria.MaxPoints(2)"
    )
    expect(output.get_by_label("radius, exactly")).to_have_value("123.5")
    assert notebook.value(RADIUS) == 123_456.7


def test_values_come_from_typing_keys_presets_and_the_diagram(notebook):
    output = open_explorer(notebook, GOOSE)
    type_value(output, "stop: radius", "12.34")
    notebook.until(f"{RADIUS} == 12_340")
    output.get_by_role("slider", name="stop: radius").press("ArrowRight")
    notebook.until(f"12_340 < {RADIUS} < 14_000")
    type_value(output, "stop: radius", "-1")
    expect(output.get_by_role("alert").filter(has_text="negative")).to_be_visible()

    press(output, "stop: min. duration")
    diagram = output.locator(".ts-side:visible .ts-chart")
    expect(diagram).to_contain_text("stop: min. duration")
    before = output.get_by_label("stop: min. duration, exactly").input_value()
    notebook.page.mouse.click(*notebook.point(diagram, 0.3))
    expect(output.get_by_label("stop: min. duration, exactly")).not_to_have_value(before)

    output.get_by_label("Rules").select_option("Stopover and flight")
    expect(output.get_by_role("slider", name="stopover: radius")).to_be_visible()
    expect_current(notebook, output)


def test_an_impossible_setting_is_explained_in_place(notebook):
    output = open_explorer(notebook, f"{GOOSE}, ts.criteria.Disk(900_000)")
    slide(notebook, output, "radius", 0.05)
    expect(output.locator(".ts-map-note")).to_contain_text("fits in a disk")
    expect(output.locator(TRACK)).to_have_class(re.compile("ts-stale"))
    expect(output.get_by_text("No result for this setting")).to_be_visible()
    notebook.screenshot("explorer-impossible")
    slide(notebook, output, "radius", 0.99)
    notebook.until("not explorer.link.problem")
    expect_current(notebook, output)
    expect(output.locator(TRACK)).not_to_have_class(re.compile("ts-stale"))


def test_the_brownian_tab(notebook):
    output = open_explorer(notebook, FISHER)
    press(output, "Brownian bridge")
    notebook.until("explorer.tab == 'dbbmm'")
    before = expect_current(notebook, output)
    assert notebook.value("explorer.brownian.options") == {}
    slide(notebook, output, "penalty", 0.9)
    notebook.until("explorer.segmentation.penalty > 100")
    assert expect_current(notebook, output) < before

    press(output, "location error")
    expect(output.locator(".ts-slider:visible [aria-pressed=true]")).to_have_text("penalty")
    press(output, "Lines")
    expect(output.locator(".ts-side:visible .bqplot")).to_contain_text("relative information")
    output.get_by_label("Segments", exact=True).select_option("A fixed number")
    type_value(output, "segments", "6")
    type_value(output, "location error", "15")
    output.get_by_label("Criterion", exact=True).select_option("Minimum fixes")
    options = "{'n_segments': 6, 'location_error': 15, 'criterion': ts.criteria.MinPoints(15)}"
    notebook.until(f"explorer.brownian.options == {options}")
    assert expect_current(notebook, output) == 6

    output.get_by_label("Colour").select_option("class")
    press(output, "Home range")
    expect(output.locator(".ts-map-note")).to_contain_text("95%")
    press(output, "Show as Python")
    expect(output.locator("pre")).to_contain_text("n_segments=6")
    notebook.run(output.locator("pre").inner_text())
    assert notebook.value(
        "result.breakpoints.tolist() == explorer.segmentation.breakpoints.tolist()"
    )


def test_criteria_are_pinned_and_compared_with_the_dbbmm(notebook):
    output = open_explorer(notebook, FISHER)
    press(output, "Pin")
    press(output, "Brownian bridge")
    comparison = output.locator(".ts-comparison")
    expect(comparison).to_contain_text(
        re.compile(r"Pin A: \d+ segments: \d+ stop.*On screen: \d+ segments: \d+ low var", re.S)
    )
    press(output, "Pin")
    expect(comparison).to_contain_text("Pin B")
    notebook.screenshot("explorer-pins")
    press(output, "Unpin")
    expect(comparison).to_contain_text("Press Pin")


def test_the_controls_keep_their_keys_from_the_notebook(notebook):
    output = open_explorer(notebook, f"dict.fromkeys(['Ann', 'Bob', 'Eddy'], {GOOSE})")
    cells = notebook.page.locator(".jp-Cell").count()
    output.get_by_label("Individual").press("ArrowDown")
    notebook.until("explorer.individual == 'Bob'")
    notebook.page.keyboard.type("edd")  # To the notebook, "dd" means to delete the cell.
    notebook.until("explorer.individual == 'Eddy'")
    output.get_by_role("button", name="Pin", exact=True).press("Enter")
    notebook.until("explorer.pinned")
    assert notebook.page.locator(".jp-Cell").count() == cells


def test_names_stay_text(notebook):
    name = "<img src=x onerror=alert(1)> $x^2$"
    rules = f"ts.StateGraph({{{name!r}: ts.criteria.Disk(1e5), 'b': ts.criteria.MaxPoints(2)}})"
    output = open_explorer(notebook, f"{{{name!r}: {GOOSE}}}, {rules}")
    press(output, "Show as Python")
    expect(output.locator("pre")).to_contain_text(name)
    expect(output.locator(".ts-summary:visible")).to_contain_text(name)
    expect(output.locator("img, mjx-container")).to_have_count(0)


DATA = {
    "geese": "ts.read_tracks(data + '/animals/geese.csv')",
    "leroy": "ts.read_tracks(data + '/animals/leroy.csv.gz')",
    "caviar": "ts.read_tracks(data + '/caviar/mws1gt.xml')",
    "dozen": "ts.datasets.teaching_track().track",
}
OVERFLOWING = """output => [...output.querySelectorAll("*")]
    .filter(el => /auto|scroll/.test(getComputedStyle(el).overflowX))
    .filter(el => el.scrollWidth > el.clientWidth + 1).map(el => el.className)"""


@pytest.fixture
def file_browser(notebook):
    notebook.command("application:toggle-left-area")
    yield
    notebook.command("application:toggle-left-area")


@pytest.mark.usefixtures("file_browser")
@pytest.mark.parametrize("name", DATA)
def test_no_tab_scrolls_sideways_beside_the_file_browser(notebook, name, request):
    if name != "dozen":
        notebook.run(f"data = {str(request.getfixturevalue('shared_data'))!r}")
    output = open_explorer(notebook, DATA[name])
    for theme, panels in (
        ("Dark", ["Start-stop matrix", "Segments"]),
        ("Light", ["State graph", "DP table"]),
    ):
        notebook.set_theme(theme)
        for tab, panel in zip(
            ["Criteria", "Brownian bridge", "Similarity"], [*panels, None], strict=True
        ):
            press(output, tab)
            if panel:
                press(output, panel)
                expect_current(notebook, output)
                notebook.run("explorer.stability.wait()")
            notebook.page.wait_for_timeout(700)
            notebook.screenshot(f"explorer-{name}-{tab.split()[0].lower()}-{theme.lower()}")
            assert output.evaluate(OVERFLOWING) == []

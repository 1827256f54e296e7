import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import trajseg_widgets as ts
from tests.browser.explorer import (
    TRACK,
    choose,
    download,
    expect_current,
    on_a_laptop,  # noqa: F401
    open_explorer,
    press,
    slide,
    type_value,
)

GOOSE = "ts.datasets.simulate_goose().track"
FISHER = "ts.datasets.simulate_fisher().track"
RADIUS = "explorer.graph.parameters()[0].value"
RULES = "Disk(30_000) & MinDuration('90min') | AngularRange('heading', 2)"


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
    choose(output, "Individual", "3089")
    expect(output.get_by_text("223 fixes")).to_be_visible()
    expect_current(notebook, output)


def test_showing_the_explorer_changes_no_setting(notebook):
    output = open_explorer(notebook, f"{GOOSE}, Disk(123_456.7) | MaxPoints(2)")
    expect(output.get_by_label("radius, exactly")).to_have_value("123.4567")
    assert notebook.value(RADIUS) == 123_456.7


def test_values_come_from_typing_keys_presets_and_the_diagram(notebook):
    output = open_explorer(notebook, GOOSE)
    type_value(output, "stop: radius", "12.34")
    notebook.until(f"{RADIUS} == 12_340")
    output.get_by_role("slider", name="stop: radius", exact=True).press("ArrowRight")
    notebook.until(f"12_340 < {RADIUS} < 14_000")
    type_value(output, "stop: radius", "-1")
    expect(output.get_by_role("alert").filter(has_text="negative")).to_be_visible()

    press(output, "Diagram of stop: min. duration")
    diagram = output.locator(".ts-stability .ts-plot")
    expect(diagram).to_have_attribute("aria-description", re.compile("stop: min. duration"))
    before = output.get_by_label("stop: min. duration, exactly").input_value()
    notebook.page.mouse.click(*notebook.point(diagram, 0.3))
    expect(output.get_by_label("stop: min. duration, exactly")).not_to_have_value(before)

    output.get_by_label("Rules").select_option("Stopover and flight")
    expect(output.get_by_role("slider", name="stopover: radius")).to_be_visible()
    expect_current(notebook, output)


def test_a_box_solves_the_number_that_it_shows(notebook):
    output = open_explorer(notebook, f"{GOOSE}, {RULES}")
    values = "[each.value for each in explorer.graph.parameters()]"
    entries = {"0": 0, "30": "30min", "2 d": "48h", "1,5": "48h", "3": "3 days"}
    for text, written in entries.items():
        type_value(output, "min. duration", text)
        notebook.until(f"{values}[1] == {written!r}")
    expect(output.get_by_label("min. duration, unit")).to_have_value("d")
    output.get_by_label("min. duration, exactly").blur()
    choose(output, "min. duration, unit", "h")
    expect(output.get_by_label("min. duration, exactly")).to_have_value("72")

    for text, refusal in (("400", "at most 360 °"), ("2 km", "one of: rad, °")):
        type_value(output, "heading range", text)
        expect(output.get_by_role("alert").filter(has_text=refusal)).to_be_visible()
    type_value(output, "heading range", "1.7 rad")
    notebook.until(f"{values}[2] == 1.7")


def test_one_undo_takes_back_a_typed_value_or_a_whole_drag(notebook):
    output = open_explorer(notebook, f"{GOOSE}, {RULES}")
    for text in ("10", "20", "40"):
        type_value(output, "radius", text)
    slide(notebook, output, "radius", 0.9)
    notebook.until(f"{RADIUS} > 100_000")
    diagram = output.locator(".ts-stability .ts-plot")
    notebook.run("explorer.stability.wait()")
    notebook.drag(notebook.point(diagram, 0.6), notebook.point(diagram, 0.3))
    notebook.until(f"{RADIUS} < 10_000")
    press(output, "Undo")
    notebook.until(f"{RADIUS} > 100_000")
    press(output, "Undo")
    expect(output.get_by_label("radius, exactly")).to_have_value("40")
    notebook.page.keyboard.press("Control+z")
    expect(output.get_by_label("radius, exactly")).to_have_value("20")
    notebook.page.keyboard.press("Control+y")
    notebook.until(f"{RADIUS} == 40_000")


def test_an_impossible_setting_is_explained_in_place(notebook):
    output = open_explorer(notebook, f"{GOOSE}, Disk(900_000)")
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
    expect(output).to_contain_text(notebook.value("explorer.segmentation.location_error_note"))
    slide(notebook, output, "penalty", 0.95)
    notebook.until("explorer.segmentation.penalty > 100")
    assert expect_current(notebook, output) < before

    choose(output, "Model", "Steps: how mobile")
    choose(output, "Segments", "A fixed number")
    type_value(output, "segments", "6")
    type_value(output, "location error", "15 m")
    choose(output, "Criterion", "Minimum fixes")
    choose(output, "Classes", "2 classes")
    output.get_by_label("Name of class 1").fill("rest")
    notebook.page.keyboard.press("Enter")
    expect(output.locator(".ts-summary")).to_contain_text(re.compile(r"6 segments: \d rest"))

    press(output, "Show as Python")
    expect(output.locator("pre")).to_contain_text("n_segments=6, model='steps', location_error=15")
    notebook.run(output.locator("pre").inner_text())
    assert notebook.value("result.to_dataframe().equals(explorer.segmentation.to_dataframe())")


def test_criteria_are_pinned_compared_with_the_dbbmm_and_restored(notebook):
    output = open_explorer(notebook, FISHER)
    for name in ("Pin", "Brownian bridge", "Compare"):
        press(output, name)
    comparison = output.locator(".ts-comparison")
    expect(comparison).to_contain_text(
        re.compile(r"fits in a disk.*Pin A: \d+ segments: \d+ stop.*On screen: \d+ segments", re.S)
    )
    press(output, "Pin")
    expect(comparison).to_contain_text("dBBMM with the model bridges")
    notebook.screenshot("explorer-pins")
    press(output, "Restore Pin A")
    expect(output.get_by_label("Rules")).to_be_visible()
    for title in ("Pin A", "Pin B"):
        press(output, f"Unpin {title}")
    expect(comparison).to_contain_text("Press Pin")


def test_stretches_are_named_and_rules_fitted_to_them(notebook):
    output = open_explorer(notebook, GOOSE)
    plot = output.locator(".ts-timeline .ts-plot")
    notebook.run(
        "track = explorer.track\n"
        "truth = ts.StateGraph({'stay': Disk(30_000) & MinDuration('48h'),"
        " 'fly': ts.State(AngularRange('heading', 2), 'shortest')})\n"
        "stretches = ts.segment(track, truth).to_dataframe()[['first_fix', 'last_fix', 'state']]"
    )
    notebook.drag(notebook.point(plot, 0.13, 0.6), notebook.point(plot, 0.2, 0.6))
    for count, (first, last, state) in enumerate(notebook.value("stretches[:6].values.tolist()")):
        if count:
            notebook.run(f"explorer.link.selected = {first + 1}, {last - 1}")
            notebook.page.wait_for_timeout(200)
        output.get_by_label("New name").fill(state)
        notebook.page.keyboard.press("Enter")
        notebook.until(f"len(explorer.settings.marks) == {count + 1}")
    fit = output.locator(".ts-controls").get_by_role("button", name="Fit rules", exact=True)
    expect(fit).to_be_in_viewport(ratio=0.99)
    fit.click()
    expect(output.get_by_role("slider", name=re.compile("^(stay|fly): ")).first).to_be_visible()
    expect(output.locator(".ts-controls")).to_contain_text("kappa")
    agreement = output.locator(".ts-timeline .ts-help")
    expect(agreement).to_contain_text("have no given label")
    assert agreement.evaluate("line => line.scrollWidth <= line.clientWidth")
    expect(agreement).to_be_in_viewport(ratio=0.99)
    notebook.screenshot("explorer-fitted")


def test_eight_fishers_by_mouse_and_by_code(notebook, shared_data, tmp_path):
    path = shared_data / "animals/fishers.csv.gz"
    output = notebook.show("explorer = ts.explore(); explorer")
    output.locator("input[type=file]").first.set_input_files(path)
    expect(output).to_contain_text("8 individuals, 32,904 fixes")
    type_value(output, "Gap", "2 days")
    notebook.until("explorer.max_gap")
    choose(output.locator(".ts-toolbar"), "Individual", "F2")
    notebook.until("explorer.individual == 'F2'")
    count = expect_current(notebook, output)
    press(output, "Export")
    assert len(pd.read_csv(download(output, "Segments as CSV", tmp_path))) == count
    press(output, "All 8 individuals")
    expect(output).to_contain_text("segments in 8 individuals")
    names = ["Segments as CSV", "Sites as CSV", "Figure as SVG", "Settings as JSON"]
    table, sites, figure, settings = (download(output, name, tmp_path) for name in names)
    notebook.screenshot("explorer-export")

    study = ts.segment_study(ts.read_tracks(path), ts.Settings.load(settings))
    ts.io.write_segments(study, tmp_path / "code.csv")
    assert table.read_text() == (tmp_path / "code.csv").read_text()
    assert len(study["F2"]) == count
    assert len(pd.read_csv(sites)) == len(study.sites())
    assert figure.name == "study-map.svg"


def test_the_controls_keep_their_keys_from_the_notebook(notebook):
    output = open_explorer(notebook, f"dict.fromkeys(['Ann', 'Bob', 'Eddy'], {GOOSE})")
    cells = notebook.page.locator(".jp-Cell").count()
    output.get_by_label("Individual", exact=True).press("ArrowDown")
    notebook.until("explorer.individual == 'Bob'")
    notebook.page.keyboard.type("edd")  # To the notebook, "dd" means to delete the cell.
    notebook.until("explorer.individual == 'Eddy'")
    output.get_by_role("button", name="Pin", exact=True).press("Enter")
    notebook.until("explorer.pinned")
    assert notebook.page.locator(".jp-Cell").count() == cells


def test_names_stay_text(notebook):
    name = "<img src=x onerror=alert(1)> $x^2$"
    rules = f"ts.StateGraph({{{name!r}: Disk(1e5), 'b': MaxPoints(2)}})"
    output = open_explorer(notebook, f"{{{name!r}: {GOOSE}}}, {rules}")
    press(output, "Show as Python")
    expect(output.locator("pre")).to_contain_text(name)
    expect(output.locator(".ts-summary:visible")).to_contain_text(name)
    expect(output.locator("img, mjx-container")).to_have_count(0)


DATA = {
    "storks": "data + '/animals/storks.csv.gz'",
    "caviar": "data + '/caviar/mws1gt.xml'",
    "dozen": "ts.datasets.teaching_track().track",
}
OVERFLOWING = """output => [...output.querySelectorAll("*")]
    .filter(el => /auto|scroll/.test(getComputedStyle(el).overflowX))
    .filter(el => el.scrollWidth > el.clientWidth + 1).map(el => el.className)"""
PANELS = {
    "Criteria": ["Map", "Segments", "State graph", "Start-stop matrix", "Export"],
    "Brownian bridge": ["Map", "Segments", "DP table", "Data"],
    "Similarity": ["Rankings"],
}


@pytest.mark.parametrize(
    ("name", "theme"), list(zip(DATA, ["Light", "Dark", "Light"], strict=True))
)
def test_every_panel_fits_a_laptop_together_with_the_map(notebook, name, theme, request):
    if name != "dozen":
        notebook.run(f"data = {str(request.getfixturevalue('shared_data'))!r}")
    notebook.set_theme(theme)
    output = open_explorer(notebook, DATA[name])
    for tab, panels in PANELS.items():
        press(output, tab)
        for panel in panels:
            press(output, panel)
            notebook.page.wait_for_timeout(500)
            notebook.screenshot(f"explorer-{name}-{tab}-{panel}".lower().replace(" ", "-"))
            assert output.evaluate(OVERFLOWING) == []
            parts = [".ts-explorer", *([".ts-map", ".ts-timeline"] if tab != "Similarity" else [])]
            for part in parts:
                expect(output.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_suggested_rules_sliders_all_fit_beside_a_panel(notebook):
    output = open_explorer(notebook, FISHER)
    press(output, "Segments")
    sliders = output.locator(".ts-controls").get_by_role("slider")
    expect(sliders).to_have_count(5)
    for slider in sliders.all():
        expect(slider).to_be_in_viewport(ratio=0.99)


def test_a_table_of_classes_fits_beside_the_map(notebook):
    output = open_explorer(notebook, f"{FISHER}, tab='dbbmm'")
    choose(output, "Classes", "3 classes")
    press(output, "Segments")
    expect(output.locator("tbody")).to_contain_text(re.compile("medium variance.*−|−.*medium"))
    assert output.evaluate(OVERFLOWING) == []
    expect(output.get_by_role("button", name="variance (m²/s)")).to_be_in_viewport(ratio=0.99)


def test_a_fixed_number_starts_well_inside_its_slider(notebook):
    output = open_explorer(notebook, f"{FISHER}, tab='dbbmm'")
    type_value(output, "penalty", "1")
    notebook.until("len(explorer.segmentation) > 50")
    choose(output, "Segments", "A fixed number")
    expect(output.get_by_label("segments, exactly")).to_have_value("50")
    output.get_by_role("slider", name="segments", exact=True).press("End")
    notebook.until("explorer.brownian.n_segments > 100")
    assert expect_current(notebook, output) > 100


def test_beside_a_panel_a_sliders_name_leads_to_its_diagram(notebook):
    output = open_explorer(notebook, GOOSE)
    press(output, "Segments")
    press(output, "Diagram of stop: min. duration")
    diagram = output.locator(".ts-stability .ts-plot")
    expect(diagram).to_have_attribute("aria-description", re.compile("stop: min. duration"))
    for part in (diagram, output.locator(".ts-map"), output.locator(".ts-toolbar")):
        expect(part).to_be_in_viewport(ratio=0.99)
    notebook.screenshot("explorer-diagram-beside-panel")


def test_full_screen_fills_the_screen(notebook):
    output = open_explorer(notebook, GOOSE)
    press(output, "Full screen")
    notebook.until(lambda: output.locator(".ts-explorer").bounding_box()["width"] == 1366)
    notebook.screenshot("explorer-full-screen")
    press(output, "Full screen")
    notebook.until(lambda: output.locator(".ts-explorer").bounding_box()["width"] < 1000)


def test_a_narrow_pane_stacks_the_parts_at_their_full_width(notebook):
    output = open_explorer(notebook, GOOSE)
    notebook.page.set_viewport_size({"width": 900, "height": 768})
    try:
        notebook.until(lambda: 400 < output.locator(".ts-map").bounding_box()["width"] < 500)
        notebook.screenshot("explorer-narrow")
    finally:
        notebook.page.set_viewport_size({"width": 1366, "height": 768})

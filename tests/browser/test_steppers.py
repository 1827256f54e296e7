"""The steppers on a static page with no kernel, and in the explorer's box on a laptop."""

import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import trajseg_widgets as ts
from book import assets, probe, widgets
from tests.browser.explorer import open_explorer
from tests.browser.notebook import Notebook, open_page
from tests.browser.stepper import StepperPage
from trajseg_widgets.criteria import MinDuration, Range

LESSON = ts.datasets.teaching_track().track
OWN_CODE = """
def count_rises(values):
    rises = 0
    for before, after in zip(values, values[1:]):
        if after > before:
            rises += 1
    return rises

ts.widgets.CodeStepper(count_rises, [1, 3, 2, 5])
"""


@pytest.fixture
def saved(browser, tmp_path):
    """Opens a widget's saved state under the HTML manager, as the book does."""
    if not assets.DOWNLOADS.exists():
        pytest.skip("needs the widgets' HTML manager, which `make book` fetches")
    assets.gather(assets.DOWNLOADS, tmp_path / "static")
    folder = tmp_path / "static" / "widgets"
    page, errors = open_page(browser, height=768, width=750)
    page.route("**/*", lambda route: route.fulfill(path=folder / Path(route.request.url).name))

    def open_saved(view):
        probe.save_widget(view.model_id, tmp_path / "state.json")
        view.close()
        state = json.loads((tmp_path / "state.json").read_text("utf-8"))
        widgets._write_page(state, folder / "page.html")
        page.goto("http://127.0.0.1:1/page.html")
        return StepperPage(page)

    yield open_saved
    assert page.evaluate("document.documentElement.scrollWidth") <= 750
    page.close()
    assert not errors


def test_a_saved_matrix_steps_through_every_algorithm(saved):
    matrix = saved(ts.widgets.MatrixView(LESSON, rules=Range("speed", 2) & MinDuration(3)))
    matrix.press("Sweep")
    matrix.press("Next item", times=5)
    matrix.press("Next line", times=3)
    matrix.says("The speed runs from 1 to 5 m/s: wider than 2 m/s")
    matrix.press("Rules")
    matrix.root.get_by_role("button", name="lasts at least 3 s").click()
    matrix.says("The duration is 3 s: at least 3 s")
    matrix.press("Solver")
    matrix.root.page.keyboard.press("End")
    matrix.says("fix 11 ends with a segment from fix 7: 3 segments in all")


def test_a_saved_table_steps_through_its_layers(saved):
    steps = np.random.default_rng(3).normal(size=(2, 25)) * np.repeat([1, 7], [13, 12])
    track = ts.Trajectory.from_xy(*steps.cumsum(axis=1), np.arange(25))
    result = ts.segment_dbbmm(track, n_segments=3, model="thesis", criterion=None)
    table = saved(ts.widgets.TableInspector(result, row=12))
    for layer in (2, 1):
        table.says(f"starts at row {result.rows[layer]} of layer {layer}")
        table.press("Follow back")
    table.says("starts at row 0 of layer 0")
    table.press("Previous line")
    expect(table.lit).to_contain_text("merge_neighbours(")


def test_a_saved_model_steps_through_its_trellis_and_training(saved):
    model = saved(ts.widgets.HmmStepper(LESSON, seed=0))
    model.press("Next line")
    expect(model.lit).to_contain_text("chain.start[j]")
    model.root.page.keyboard.press("End")
    model.says("log-likelihood of the track")
    model.press("Backward")
    model.says("The backward pass starts at the end")
    model.press("Training")
    model.press("Next iteration")
    model.says("Maximisation")
    model.press("States")
    expect(model.side).to_contain_text("γ: how likely each state is")
    model.root.page.keyboard.press("End")
    model.says("Training ends after")


def test_a_function_from_a_cell_is_stepped(notebook):
    code = StepperPage(notebook.show(OWN_CODE))
    code.says("The call begins with values = [1, 3, 2, 5]")
    code.press("Next line", times=4)
    expect(code.lit).to_contain_text("rises += 1")
    expect(code.root.locator("tr.ts-title")).to_have_text("rises1")
    notebook.screenshot("code-stepper")
    notebook.page.keyboard.press("End")
    code.says("The function returns 2.")
    expect(code.place).to_contain_text("Pass 3 of 3")


def test_each_stepper_fits_the_explorers_box_on_a_laptop(browser, server):
    laptop = Notebook(browser, server, laptop=True)
    laptop.run("import trajseg_widgets as ts")
    stepper = StepperPage(open_explorer(laptop, "ts.datasets.simulate_fisher(seed=0).track"))
    for tab, panel, mode, theme in [
        ("criteria", "Start-stop matrix", "Solver", "Light"),
        ("criteria", "Start-stop matrix", "Sweep", "Dark"),
        ("similarity", "HMM steps", "Forward", "Dark"),
        ("dbbmm", "DP table", "Step", "Dark"),
        ("dbbmm", "DP table", "Compressed", "Light"),
    ]:
        laptop.set_theme(theme)
        laptop.run(f"explorer.tab = {tab!r}; explorer.panels.show({panel!r})")
        stepper.press(mode)
        laptop.page.mouse.click(*laptop.point(stepper.root.get_by_role("slider"), 0.3))
        before = stepper.sentence.inner_text()
        stepper.press("Previous line", times=4)
        expect(stepper.sentence).not_to_have_text(before)
        laptop.screenshot(f"explorer-stepper-{mode.lower()}")
        for part in (stepper.lit, stepper.sentence, stepper.side, stepper.place):
            expect(part).to_be_in_viewport(ratio=0.99)
        overflow = "e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]"
        assert stepper.root.evaluate(overflow) == [0, 0]
    laptop.check_errors()
    laptop.close()

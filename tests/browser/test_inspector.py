"""The DP-table inspector, with real input."""

import math

import pytest
from playwright.sync_api import expect

from tests.browser.stepper import StepperPage

SET_UP = """
import ipywidgets
from trajseg_widgets.criteria import *
from trajseg_widgets.widgets import Link, TableInspector, TrackMap
"""
LESSON = f"""{SET_UP}
steps = np.random.default_rng(3).normal(size=(2, 25)) * np.repeat([1, 7], [13, 12])
track = ts.Trajectory.from_xy(*steps.cumsum(axis=1), np.arange(25))
result = ts.segment_dbbmm(track, 4.0, model="thesis", criterion=None)
view = TableInspector(result)
view
"""
FISHER = f"""{SET_UP}
track = ts.datasets.simulate_fisher(seed=0).track
result = ts.segment_dbbmm(track, model="thesis")
link = Link(result)
view = TableInspector(link)
ipywidgets.VBox([view, TrackMap(link)])
"""
MILLION = f"""{SET_UP}
random = np.random.default_rng(0)
steps = random.normal(size=(2, 10**6)) * np.repeat(10 ** random.random(40), 25_000)
track = ts.Trajectory.from_xy(*steps.cumsum(axis=1), np.arange(10**6))
result = ts.segment_dbbmm(track, model="thesis")
view = TableInspector(result)
view
"""


class Inspector(StepperPage):
    def __init__(self, notebook, code):
        self.notebook, self.page = notebook, notebook.page
        super().__init__(notebook.show(code))
        self.plot = self.root.locator(".ts-inspector-table")
        self.curves = self.side.locator("canvas")
        self.lines = self.side.locator("tbody tr")
        self.tooltip = self.plot.get_by_role("tooltip")
        self.lit.wait_for()

    def cell(self, row, variance):
        """Where a row and a variance are on the page, inside the margins of the axes."""
        first, last = self.notebook.value("view.window or view._summary['opening']")
        low, high = self.notebook.value("view._summary['range']")
        x, y = self.notebook.point(self.plot, 0, 0)
        box = self.plot.bounding_box()
        across = (box["width"] - 76) * (row - 0.5 - first) / (last - first)
        down = (box["height"] - 44) * math.log(high / variance) / math.log(high / low)
        return x + 62 + across, y + 8 + down

    def is_at(self, row):
        expect(self.place).to_contain_text(f"Row {row:,} of", timeout=30_000)
        # The page has the steps, so it shows a row before the kernel has heard of it.
        self.notebook.until(f"view.row_trace.row == {row}")


def test_stepping_shows_the_solvers_own_rows(notebook):
    inspector = Inspector(notebook, LESSON)
    notebook.page.mouse.click(*inspector.cell(8, 5))
    inspector.is_at(8)
    optimum = notebook.value("result.trace.row(8).optimum")
    inspector.says(f"its least entry, {optimum:.1f}")
    notebook.screenshot("inspector-lesson")
    inspector.press("Compressed")
    starts = notebook.value("result.trace.row(8).intervals.starts.tolist()")
    expect(inspector.lines.locator("td:nth-child(3)")).to_have_text(list(map(str, starts)))
    expect(inspector.side).to_contain_text(f"Its width w is {len(starts)} intervals")
    expect(inspector.root.locator("tr.ts-title")).to_contain_text(f"{optimum:.1f}")
    inspector.press("Uncompressed")
    expect(inspector.side).to_contain_text(f"{notebook.value('len(result.trace.variances)')} var")

    inspector.press("Step")
    notebook.redraws(lambda: inspector.press("Previous line", times=2), inspector.curves)
    expect(inspector.lit).to_contain_text("add_piece(")
    inspector.press("Next row", times=2)
    inspector.is_at(9)
    inspector.press("Previous row")
    inspector.is_at(8)
    for key, row in [("ArrowLeft", 7), ("ArrowRight", 8), ("End", 12), ("Home", 1)]:
        notebook.page.keyboard.press(key)
        inspector.is_at(row)
    inspector.says("Row 1 adds the bridge that ends at fix 2")

    scrubber = inspector.root.get_by_role("slider")
    notebook.drag(notebook.point(scrubber, 0.01), notebook.point(scrubber, 9 / 11))
    inspector.is_at(10)
    inspector.press("Play or pause")
    inspector.is_at(12)
    expect(inspector.root.get_by_role("button", name="Play or pause")).to_have_text("▶")
    inspector.says(f"{notebook.value('result.information'):.1f}")


def test_hovering_lights_the_last_segment_and_the_map_shows_the_optimum_so_far(notebook):
    inspector = Inspector(notebook, FISHER)
    layers = notebook.output.locator(".leaflet-container canvas")
    layers.first.wait_for()
    notebook.run("row = result.trace.row(110)")
    start, variance = notebook.value("(row.previous, row.best_variance)")
    where = inspector.cell(110, variance)
    notebook.redraws(lambda: notebook.page.mouse.move(*where), layers.last)
    expect(inspector.tooltip).to_contain_text(f"starts at row {start}Fixes {2 * start} to 220")
    notebook.page.mouse.click(*where)
    inspector.is_at(110)

    for pane, part in [("Compressed", inspector.lines.first), ("Step", inspector.curves)]:
        inspector.press(pane)
        notebook.redraws(part.hover, layers.last)
    notebook.page.mouse.move(0, 0)
    notebook.screenshot("inspector-fisher")

    notebook.set_theme("Dark")
    on_map = inspector.root.get_by_label("on map")
    notebook.redraws(on_map.check, layers.nth(1))
    notebook.redraws(lambda: inspector.press("Next row"), layers.nth(1))
    inspector.press("Whole track")
    notebook.screenshot("inspector-fisher-dark")
    notebook.set_theme("Light")
    on_map.uncheck()
    expect(layers.nth(1)).to_have_attribute("data-segments", str(notebook.value("len(result)")))


def test_it_follows_the_link(notebook):
    inspector = Inspector(notebook, FISHER)
    notebook.run("link.current_fix = 700")
    inspector.is_at(350)
    notebook.until("view.window and view.window[0] < 350 < view.window[1]")

    errors = "np.linspace(5, 30, len(track))"
    notebook.run(f"link.segmentation = ts.segment_dbbmm(track, location_error={errors})")
    expect(inspector.root).to_contain_text("optimal on that grid only")
    inspector.is_at(350)
    notebook.screenshot("inspector-sampled")
    inspector.press("Thesis's table")
    expect(inspector.root).to_contain_text("over all variances")
    expect(inspector.root).to_contain_text("compressed.py")
    expect(inspector.root.get_by_role("note")).to_contain_text("not the table of your settings")
    notebook.screenshot("inspector-thesis")
    inspector.press("Thesis's table")
    expect(inspector.root.get_by_role("note")).to_be_hidden()
    expect(inspector.root).to_contain_text("sampled.py")
    rule = "model='thesis', criterion=MinPoints(7) & MaxPoints(41)"
    notebook.run(f"link.segmentation = ts.segment_dbbmm(track, {rule}); view.row = 350")
    expect(inspector.root).to_contain_text("stable_compressed.py")
    assert notebook.value("int(view.row_trace.intervals.starts.min())") >= 330

    notebook.run("link.show_problem(ValueError('impossible'))")
    expect(notebook.output.locator(".ts-inspector.ts-stale")).to_be_visible()
    notebook.run("link.segmentation = ts.segment_dbbmm(track[:41], 3.0, model='thesis')")
    expect(inspector.place).to_contain_text("of 20")
    expect(notebook.output.locator(".ts-inspector.ts-stale")).to_have_count(0)
    notebook.run("link.segmentation = ts.segment(track, Disk(500))")
    expect(inspector.root).to_contain_text("belongs to a Brownian bridge segmentation")
    expect(inspector.plot).to_be_hidden()


def test_following_the_back_pointers_down_the_layers(notebook):
    inspector = Inspector(notebook, FISHER.replace('"thesis"', '"thesis", n_segments=5'))
    expect(inspector.root).to_contain_text("for exactly 5 segments")
    inspector.says("of layer 4")
    inspector.press("Layers")
    notebook.page.keyboard.press("End")
    notebook.screenshot("inspector-layers")
    rows, layer = (
        notebook.value("result.rows.tolist()"),
        inspector.root.get_by_label("Layer", exact=True),
    )
    for number in range(5, 1, -1):
        inspector.says(f"starts at row {rows[number - 1]:,} of layer {number - 1}")
        inspector.press("Follow back")
        expect(layer).to_have_value(str(number - 1))
    inspector.is_at(rows[1])
    expect(inspector.root.get_by_role("button", name="Follow back")).to_be_disabled()
    expect(inspector.root.get_by_role("note")).to_contain_text("This is layer 1")
    notebook.run("link.segmentation = ts.segment_dbbmm(track, model='thesis', n_segments=6)")
    expect(layer).to_have_value("6")
    expect(inspector.root.get_by_role("note")).to_be_hidden()
    layer.fill("5")
    layer.press("Enter")
    notebook.run("view.row = 5")
    inspector.says("No valid segmentation into exactly 5 segments ends at row 5")


def test_it_pans_and_zooms_over_a_million_fixes(notebook):
    inspector = Inspector(notebook, MILLION)
    canvas = inspector.plot.locator("canvas")
    inspector.press("Whole track")
    notebook.until("view.window == (0, 499_999) and view.row_trace")
    notebook.screenshot("inspector-million")
    middle = notebook.point(inspector.plot, 0.6)
    notebook.page.mouse.click(*middle)
    notebook.until("view.row and view.row > 250_000")
    inspector.is_at(notebook.value("view.row"))

    notebook.redraws(lambda: notebook.page.mouse.wheel(0, -2000), canvas)
    notebook.until("view.window[1] - view.window[0] < 5000")
    first, last = notebook.value("view.window")
    notebook.drag(middle, (middle[0] - 200, middle[1]))
    shift = (last - first) * 200 / (inspector.plot.bounding_box()["width"] - 76)
    notebook.until(f"abs(view.window[0] - {first + shift}) < 1")
    assert notebook.value("view.row_trace and sum(map(len, view._cells['0'].values()))") < 1_000_000

    span = "view.window[1] - view.window[0]"
    for zoom, share in [
        (lambda: notebook.page.keyboard.press("+"), 1 / 2),
        (lambda: inspector.press("Zoom in"), 1 / 4),
        (lambda: inspector.press("Zoom out"), 1 / 2),
        (inspector.plot.dblclick, 1 / 8),
    ]:
        zoom()
        notebook.until(lambda s=share: notebook.value(span) == pytest.approx((last - first) * s))
    assert notebook.page.evaluate(
        "e => e.scrollWidth <= e.clientWidth", inspector.root.element_handle()
    )

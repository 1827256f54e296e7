"""What bqplot really draws of the stability diagram, and what a lecturer can do with it."""

import pytest
from playwright.sync_api import expect

from tests.browser.notebook import open_page, write_notebook

PENALTY = """
import bqplot
import trajseg_widgets as ts
track = ts.datasets.simulate_fisher().track[:300]
diagram = ts.widgets.StabilityDiagram.for_penalty(track, (5, 500), value=50)
diagram
"""
PLOT, AREA = ".ts-stability .ts-plot", ".plotarea_events"


def share_of_marker(output):
    """How far across the plot the marker stands. It is the only upright line with no width."""
    return output.locator(PLOT).evaluate("""(plot) => {
        const lines = [...plot.querySelectorAll(".svg-figure path.line")].map((p) => p.getBBox());
        const marker = lines.find(({ width, height }) => width === 0 && height > 0);
        return marker ? marker.x / plot.querySelector(".plotarea_events").getBBox().width : -1;
    }""")


@pytest.fixture
def output(notebook):
    """The curve arrives while bqplot first renders, when it is apt to miss a change."""
    output = notebook.show(PENALTY)
    expect(output.get_by_role("status")).to_contain_text("The same")
    return output


def test_the_marker_follows_the_pointer_while_the_kernel_is_busy(notebook, output):
    notebook.until(lambda: share_of_marker(output) == pytest.approx(0.5, abs=0.01))
    notebook.page.evaluate(
        "() => { jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        ".requestExecute({ code: 'import time; time.sleep(5)' }) }"
    )
    notebook.page.mouse.click(*notebook.point(output.locator(AREA), 0.25))
    notebook.page.wait_for_timeout(1500)
    assert share_of_marker(output) == pytest.approx(0.25, abs=0.01)
    notebook.until("abs(diagram.value / 5 / 100**0.25 - 1) < 0.02")


def test_a_users_mark_keeps_its_place_in_the_data_when_the_lines_are_shown(notebook, output):
    notebook.run("""mark = bqplot.Scatter(x=[50], y=[3], scales=diagram.scales)
diagram.chart.marks = [*diagram.chart.marks, mark]""")
    dot, area = output.locator(".object_grp .dot"), output.locator(AREA)

    def is_at(share):
        across = dot.evaluate("dot => dot.parentNode.transform.baseVal[0]?.matrix.e ?? -1")
        return across / area.bounding_box()["width"] == pytest.approx(share, abs=0.01)

    notebook.until(lambda: is_at(0.5))
    output.get_by_role("button", name="Lines").click()
    notebook.until(lambda: is_at(45 / 495))
    labels = notebook.value("[t for a in diagram.chart.axes for t in a.tick_labels.values()]")
    ticks = output.locator(".tick text")
    notebook.until(lambda: sorted(ticks.all_text_contents()) == sorted(labels))
    notebook.screenshot("stability-lines")


def test_the_chart_follows_the_theme_and_is_saved(notebook, output, tmp_path):
    paper = output.locator(".plotarea_background")
    notebook.set_theme("Dark")
    expect(paper).to_have_css("fill", "rgb(33, 33, 33)")
    notebook.set_theme("Light")
    expect(paper).to_have_css("fill", "rgb(255, 255, 255)")
    with notebook.page.expect_download() as arrival:
        notebook.run("diagram.chart.save_svg('stability.svg')")
    arrival.value.save_as(saved := tmp_path / "stability.svg")
    assert ">penalty</text>" in saved.read_text("utf-8")


def test_it_works_in_voila(browser, server):
    page, errors = open_page(browser)
    page.goto(server.url(f"voila/render/{write_notebook(server.folder, PENALTY)}"))
    expect(page.locator(".ts-stability").get_by_role("status")).to_contain_text("The same")
    page.locator(AREA).click(position={"x": 1, "y": 20}, force=True)
    expect(page.locator(".ts-stability").get_by_role("status")).to_contain_text(" 5")
    assert share_of_marker(page) < 0.01
    assert not errors
    page.close()

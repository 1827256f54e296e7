"""What the explorer shows can be read on a laptop."""

from playwright.sync_api import expect

from tests.browser.explorer import on_a_laptop, open_explorer, press  # noqa: F401
from tests.browser.stepper import StepperPage

GOOSE = "ts.datasets.simulate_goose().track"

RECORD_CANVAS_TEXT = """() => {
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
    (this.canvas.written ??= []).push({ text, y });
    fillText.call(this, text, x, y, ...rest);
  };
}"""

X_TICKS = """(canvases) => {
  const written = canvases.flatMap((canvas) => canvas.written ?? []);
  const title = written.findLastIndex(({ text }) => text === "x (px)");
  const before = written.slice(0, Math.max(0, title)).reverse();
  return before.slice(0, before.findIndex(({ y }) => y !== before[0].y)).map(({ text }) => text);
}"""

DARK_PIXELS = """(canvases) => canvases.reduce((count, canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  for (let at = 0; at < data.length; at += 4) {
    const isGrey = Math.abs(data[at] - data[at + 2]) < 10;
    const isInPlot = (at / 4) % canvas.width > 70 && at / 4 / canvas.width < canvas.height - 45;
    if (isGrey && isInPlot && data[at] < 150 && data[at + 3] > 200) count++;
  }
  return count;
}, 0)"""


def test_the_matrix_closes_in_for_its_steppers_and_backs_out(notebook):
    output = notebook.show(
        f"view = ts.widgets.MatrixView(ts.segment({GOOSE}, Disk(300_000)))\nview"
    )
    expect(output).to_contain_text("optimal:")
    assert notebook.value("view.study.opening_fixes") == 800
    press(output, "Solver")
    notebook.until("view.window == (0, 0, 40)")
    press(output, "Matrix")
    notebook.until("view.window is None")
    press(output, "Whole track")
    press(output, "Sweep")
    notebook.until("view.mode == 'sweep'")
    assert notebook.value("view.window") == [0, 0, 800]


def test_a_narrow_plot_has_two_ticks(notebook):
    notebook.page.evaluate(RECORD_CANVAS_TEXT)
    output = notebook.show("ts.explore(ts.datasets.simulate_lobby(), tab='similarity')")
    canvases = output.locator(".ts-sim-map canvas")
    notebook.until(lambda: canvases.evaluate_all(X_TICKS))
    assert len(canvases.evaluate_all(X_TICKS)) >= 2


def test_links_that_coincide_do_not_look_like_the_bold_one(notebook):
    output = notebook.show("""
x = [0] * 40 + [1, 2, 3]
pair = {name: ts.Trajectory.from_xy(x, [y] * 43, range(43)) for name, y in [("a", 0), ("b", 3)]}
ts.widgets.SimilarityView(pair, metric="dtw")""")
    expect(output).to_contain_text("Every link counts")
    notebook.screenshot("coinciding-links")
    assert output.locator(".ts-sim-pair canvas").evaluate_all(DARK_PIXELS) == 0


def test_the_state_editor_shows_a_preference_in_full(notebook):
    output = open_explorer(notebook, GOOSE)
    press(output, "State graph")
    menu = output.locator(".ts-graph-ties select")
    width = menu.bounding_box()["width"]
    menu.evaluate("menu => { menu.style.maxWidth = 'none'; menu.style.width = 'max-content' }")
    assert width >= menu.bounding_box()["width"]


def test_the_title_of_the_lines_is_clear_of_their_ticks(notebook):
    output = open_explorer(notebook, "ts.datasets.simulate_fisher().track, tab='dbbmm'")
    press(output, "Lines")
    chart = output.locator(".ts-stability-chart:visible")
    title = chart.get_by_text("relative information")
    longest = chart.get_by_text("-2,000").or_(chart.get_by_text("-1,000")).first
    expect(longest).to_be_visible()
    notebook.screenshot("penalty-lines")
    box = title.bounding_box()
    assert box["x"] + box["width"] <= longest.bounding_box()["x"]


def test_the_solver_cuts_off_none_of_its_variables(notebook):
    output = open_explorer(notebook, GOOSE)
    press(output, "Start-stop matrix")
    stepper = StepperPage(output)
    stepper.press("Solver")
    notebook.page.mouse.click(*notebook.point(stepper.root.get_by_role("slider"), 0.3))
    expect(stepper.place).not_to_contain_text("Row 0 ")
    hidden = {}
    for _ in range(60):
        before = stepper.place.inner_text()
        stepper.press("Previous line")
        expect(stepper.place).not_to_have_text(before)
        text, pixels = stepper.values.evaluate(
            "e => [e.innerText, e.scrollHeight - e.clientHeight]"
        )
        hidden[text] = pixels
    assert len(hidden) > 20
    assert [text for text, pixels in hidden.items() if pixels] == []


def test_the_top_line_shows_all_that_the_reader_did(notebook, tmp_path):
    rows = (f"2024-03-{day:02} 12:00,{'' if day == 5 else day / 100},52" for day in range(1, 29))
    (file := tmp_path / "tag.csv").write_text("\n".join(["time,lon,lat", *rows]))
    facts = open_explorer(notebook, repr(str(file))).locator(".ts-facts")
    expect(facts).to_contain_text("1 row of the file set aside; times taken as UTC")
    notebook.screenshot("explorer-top-line")
    assert facts.evaluate("e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight")

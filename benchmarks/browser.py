"""From a move of the hand to the final pixels, in JupyterLab under Chromium."""

import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Locator

from tests.browser.explorer import TRACK, expect_current, press
from tests.browser.notebook import Notebook
from tests.browser.servers import chromium, jupyter_server

from .harness import Comparison, Operation

OPERATIONS: list[Operation] = []
INSTANT = 0.1
MOVES = 9

TRACK_OF_SIZE = """
from benchmarks.shapes import stops_and_moves
from benchmarks.views import STOPS
from trajseg_widgets.trajectory import LocalFrame
plane = stops_and_moves({size})
track = ts.Trajectory.from_lonlat(*LocalFrame((5, 50)).unproject(plane.x, plane.y), plane.time)
"""

# The quickest way that stock ipyleaflet has to show every fix in new colours at new breakpoints.
# Both versions are worked out beforehand, so only the recolouring is timed.
STOCK = """
import ipyleaflet, ipywidgets
points = np.column_stack([track.y, track.x])
cuts = [np.linspace(shift, len(track) - 1, 501).astype(int) for shift in (0, 7)]
versions = [[points[a : b + 1].tolist() for a, b in zip(each, each[1:])] for each in cuts]
lines = [ipyleaflet.Polyline(color=colour, fill=False, weight=2) for colour in ("orange", "blue")]
centre = points.mean(axis=0).tolist()
stock = ipyleaflet.Map(layers=lines, center=centre, zoom=7, prefer_canvas=True)
button, done = ipywidgets.Button(description="Recolour"), ipywidgets.HTML("0").add_class("done")

def recolour(_):
    turn = int(done.value) + 1
    for side, line in enumerate(lines):
        line.locations = versions[turn % 2][side::2]
    done.value = str(turn)

button.on_click(recolour)
ipywidgets.VBox([button, done, stock])
"""

# The clock runs from the user's event until the frame after `target` changes has been painted.
START_CLOCK = """(target, event) => { window.elapsed = new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error(`Nothing changed after a ${event}`)), 60_000);
  let start;
  addEventListener(event, ({ timeStamp }) => { start = timeStamp; }, { once: true, capture: true });
  const watcher = new MutationObserver(() => {
    if (start === undefined) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
  });
  watcher.observe(target, { attributes: true, childList: true, subtree: true });
}); }"""


def _median_time(target: Locator, event: str, act: Callable[[int], None], moves: int) -> float:
    timings = []
    for move in range(moves + 1):
        target.page.wait_for_timeout(250)
        target.evaluate(START_CLOCK, event)
        act(move)
        timings.append(target.page.evaluate("elapsed"))
    return statistics.median(timings[1:])


def _slider_time(notebook: Notebook, label: str) -> float:
    expect_current(notebook, notebook.output)
    slider = notebook.output.get_by_role("slider", name=label)
    canvas = notebook.output.locator(TRACK)

    def jump(move: int) -> None:
        # Long jumps change the picture, and the short ones lead to values that aren't cached.
        slider.evaluate("slider => slider.stepUp()")
        slider.press("PageUp" if move % 2 else "PageDown")

    return _median_time(canvas, "keydown", jump, MOVES)


def _measure(notebook: Notebook, size: int, power: str, goal: float) -> Iterator[Comparison]:
    notebook.run("import numpy as np, trajseg_widgets as ts\n" + TRACK_OF_SIZE.format(size=size))
    output, mouse = (
        notebook.show("explorer = ts.explore(track, STOPS)\nexplorer"),
        notebook.page.mouse,
    )
    sliders = {"radius": _slider_time(notebook, "radius")}
    x, y = notebook.point(output.locator(".ts-timeline .ts-plot"))
    lights, canvas = output.locator(".ts-map-lights canvas"), output.locator(TRACK)
    zooms = [output.get_by_role("button", name=name) for name in ("Zoom in", "Zoom out")]
    gestures = {
        "Hover": _median_time(lights, "pointermove", lambda n: mouse.move(x + 9 * n, y), MOVES),
        "Zoom of the map": _median_time(canvas, "click", lambda n: zooms[n % 2].click(), MOVES),
    }
    press(output, "Brownian bridge")
    notebook.until("explorer.tab == 'dbbmm'")
    sliders["penalty"] = _slider_time(notebook, "penalty")
    peak = notebook.value("__import__('resource').getrusage(0).ru_maxrss") / 1e3
    notebook.run("explorer.close()")

    button = notebook.show(STOCK).get_by_role("button", name="Recolour")
    stock = _median_time(output.locator(".done"), "click", lambda _: button.click(), 3)
    for name, seconds in sliders.items():
        work = f"The {name} slider to the final pixels, {power} fixes"
        yield Comparison(work, "stock ipyleaflet, recolouring alone", seconds, stock, goal)
    for name, seconds in gestures.items():
        yield Comparison(
            f"{name} to the final pixels, {power} fixes", "an instant", seconds, INSTANT, 1
        )
    yield Comparison(
        f"The kernel's peak memory, {power} fixes", "Binder's", peak, 1000, 1, unit="MB"
    )


def comparisons() -> Iterator[Comparison]:
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyter_server(Path(folder)) as server,
    ):
        for size, power, goal in ((100_000, "10⁵", 2), (1_000_000, "10⁶", 4)):
            notebook = Notebook(browser, server)
            notebook.run(f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})")
            yield from _measure(notebook, size, power, goal)
            notebook.check_errors()
            notebook.close()

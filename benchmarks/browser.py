"""From a move of the hand to the final pixels, in JupyterLab under Chromium."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.browser.explorer import open_explorer
from tests.browser.notebook import Notebook
from tests.browser.servers import chromium, jupyter_server
from tests.conftest import SHARED

from .harness import Comparison, Latency
from .interactions import ON_A_SKETCHPAD, ON_ONE_TRACK, ON_SEVERAL_TRACKS, OVERVIEW, Interaction
from .scaling import SIZES

POWERS = {100_000: "10⁵", 1_000_000: "10⁶"}
STORKS = SHARED / "data" / "animals" / "storks.csv.gz"

SET_UP = """
import resource, sys, threading
sys.path.append({root!r})
import numpy as np, trajseg_widgets as ts
from benchmarks.harness import fresh
from benchmarks.shapes import stops_and_moves
from benchmarks.views import STOPS
from trajseg_widgets.trajectory import LocalFrame

def on_the_earth(plane):
    return ts.Trajectory.from_lonlat(*LocalFrame((5, 50)).unproject(plane.x, plane.y), plane.time)

track = on_the_earth(stops_and_moves({size}))
piece = len(track) // 20

def is_ready():
    # The stability diagram of a long track fills in for a minute, and no user waits for that.
    if explorer.tab != "similarity":
        return explorer.segmentation and explorer.stability.curve
    return all(thread.name != "trajseg-worker" for thread in threading.enumerate())
"""


def _time_all(notebook: Notebook, interactions: list[Interaction], only: str) -> dict[str, float]:
    seconds = {}
    for each in interactions:
        if only in each.name:
            notebook.run(each.stage)
            notebook.until("is_ready()")
            seconds[each.name] = each.median_time(notebook.output)
    return seconds


def _session(notebook: Notebook, size: int, only: str) -> tuple[list[Comparison], dict[str, float]]:
    notebook.run(SET_UP.format(root=str(Path(__file__).parents[1]), size=size))
    open_explorer(notebook, "track, STOPS")
    seconds = _time_all(notebook, ON_ONE_TRACK, only)
    peak = notebook.value("resource.getrusage(resource.RUSAGE_SELF).ru_maxrss") / 1e3
    seconds |= _time_all(notebook, ON_SEVERAL_TRACKS, only)
    if only or size not in POWERS:
        return [], seconds
    memory = f"The kernel's peak memory, both methods and their panels, {POWERS[size]} fixes"
    return [Comparison(memory, "the aim", peak, 600, 1, unit="MB")], seconds


def _overview_of_storks(notebook: Notebook) -> Iterator[Comparison]:
    notebook.run("import trajseg_widgets as ts")
    output = open_explorer(notebook, repr(str(STORKS)))
    notebook.run(f"{OVERVIEW.stage}; explorer.stability.wait()")
    yield Comparison(
        f"{OVERVIEW.name}, 15 storks", "the aim", OVERVIEW.median_time(output), 0.25, 1
    )


def _drags_on_a_sketchpad(notebook: Notebook, only: str) -> Iterator[Comparison]:
    mouse = notebook.page.mouse
    for each in (each for each in ON_A_SKETCHPAD if only in each.name):
        output = notebook.show(each.stage)
        output.locator(".ts-stepper-sentence:not(:empty)").wait_for()
        x, y = notebook.point(output.locator("circle.ts-sketch-fix").nth(15))
        mouse.move(x, y)
        mouse.down()
        mouse.move(x, y - 10)
        yield Comparison(each.name, "the aim", each.median_time(output), 0.1, 1)
        mouse.up()
    notebook.check_errors()


def measure_in_browser(largest: int, only: str) -> tuple[list[Comparison], list[Latency]]:
    """Each size gets a new page and a new kernel."""
    comparisons: list[Comparison] = []
    timings: dict[str, dict[int, float]] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyter_server(Path(folder)) as server,
    ):
        for size in (size for size in SIZES if size <= largest):
            notebook = Notebook(browser, server)
            compared, seconds = _session(notebook, size, only)
            comparisons += compared
            for name, value in seconds.items():
                timings.setdefault(name, {})[size] = value
            notebook.check_errors()
            notebook.close()
        comparisons += _drags_on_a_sketchpad(notebook := Notebook(browser, server), only)
        notebook.close()
        if only in OVERVIEW.name and STORKS.exists():
            comparisons += _overview_of_storks(notebook := Notebook(browser, server))
            notebook.close()
    return comparisons, [Latency(name, seconds) for name, seconds in timings.items()]

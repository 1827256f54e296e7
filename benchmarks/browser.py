"""From a move of the hand to the final pixels, in JupyterLab under Chromium."""

import tempfile
from pathlib import Path

from tests.browser.explorer import open_explorer
from tests.browser.notebook import Notebook
from tests.browser.servers import chromium, jupyter_server

from .harness import Comparison, Latency
from .interactions import ON_ONE_TRACK, ON_SEVERAL_TRACKS, PENALTY, RADIUS, Interaction, press
from .scaling import SIZES

# For some sizes, their name and how many times as fast as stock ipyleaflet a slider should be.
GOALS = {100_000: ("10⁵", 2), 1_000_000: ("10⁶", 4)}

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

RECOLOUR = Interaction("", "click", press(".widget-vbox", "Recolour"), (".done",), moves=3)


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
    if only or size not in GOALS:
        return [], seconds
    notebook.run("explorer.close()")
    stock, (power, goal) = RECOLOUR.median_time(notebook.show(STOCK)), GOALS[size]
    peer = "stock ipyleaflet, recolouring alone"
    memory = f"The kernel's peak memory, both methods and their panels, {power} fixes"
    return [
        *(
            Comparison(f"{name}, {power} fixes", peer, seconds[name], stock, goal)
            for name in (RADIUS.name, PENALTY.name)
        ),
        Comparison(memory, "Binder's", peak, 1000, 1, unit="MB"),
    ], seconds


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
    return comparisons, [Latency(name, seconds) for name, seconds in timings.items()]

"""What a hand can do in the explorer, and the clock from its input to the painted frame."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from playwright.sync_api import Locator

from tests.browser.explorer import TRACK

Act = Callable[[Locator, int], None]
"""Makes the move with that number in a cell's output."""

# The clock stops once each of `parts` has been redrawn, and the frame after that is painted.
# Painting a canvas sets its width.
START_CLOCK = """(output, [event, parts]) => { window.elapsed = new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error(`${parts} stayed the same after a ${event}`)), 20_000);
  let start;
  addEventListener(event, ({ timeStamp }) => { start = timeStamp; }, { once: true, capture: true });
  const watcher = new MutationObserver((changes) => {
    if (start === undefined) return;
    parts = parts.filter((part) => !changes.some(({ target }) => target.closest(part)));
    if (parts.length) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
  });
  watcher.observe(output, { attributeFilter: ["width"], childList: true, subtree: true });
}); }"""


@dataclass(frozen=True)
class Interaction:
    """`act` sends the input `event`, whose answer redraws all the `parts`, given as CSS selectors.

    `stage` is Python that first brings the explorer to where the interaction is on offer.
    """

    name: str
    event: str
    act: Act
    parts: tuple[str, ...]
    stage: str = ""
    moves: int = 5

    def median_time(self, output: Locator) -> float:
        timings = []
        for move in range(self.moves):
            output.page.wait_for_timeout(200)
            output.evaluate(START_CLOCK, [self.event, self.parts])
            self.act(output, move)
            timings.append(output.page.evaluate("elapsed"))
        return statistics.median(timings)


def _place(output: Locator, part: str, across: float) -> tuple[float, float]:
    element = output.locator(f"{part}:visible")
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + box["height"] / 2


def hover(part: str) -> Act:
    return lambda output, move: output.page.mouse.move(*_place(output, part, 0.4 + move / 50))


def click(part: str, *places: float) -> Act:
    return lambda output, move: output.page.mouse.click(*_place(output, part, places[move]))


def drag(part: str, start: float, end: float) -> Act:
    """There and back by turns. The hand rests before it lets go, or the map would glide on."""

    def act(output: Locator, move: int) -> None:
        mouse, (first, last) = output.page.mouse, (end, start) if move % 2 else (start, end)
        mouse.move(*_place(output, part, first))
        mouse.down()
        mouse.move(*_place(output, part, last), steps=4)
        output.page.wait_for_timeout(100)
        mouse.up()

    return act


def drag_fix(output: Locator, move: int) -> None:
    """One move of a drag on a sketchpad, whose chosen fix is being held.

    The move is long, since a view isn't redrawn if its result stays the same.
    """
    box = output.locator("circle.ts-chosen").bounding_box()
    output.page.mouse.move(box["x"] + 6, box["y"] + 6 + (140 if move % 2 else -140))


def press(within: str, *names: str) -> Act:
    """Click these buttons by turns."""

    def act(output: Locator, move: int) -> None:
        name = names[move % len(names)]
        output.locator(within).get_by_role("button", name=name).click()

    return act


def choose(label: str, *keys: str) -> Act:
    """Step through a drop-down with these keys by turns."""
    return lambda output, move: output.get_by_label(label, exact=True).press(keys[move % len(keys)])


def slide(within: str, label: str) -> Act:
    def jump(output: Locator, move: int) -> None:
        # Long jumps change the picture, and the short ones lead to values that aren't cached.
        slider = output.locator(within).get_by_role("slider", name=label)
        slider.evaluate("slider => slider.stepUp()")
        slider.press("PageUp" if move % 2 else "PageDown")

    return jump


MAP, LIGHTS = f"{TRACK}:not([data-segments=''])", ".ts-map-lights canvas"
TIMELINE, LINE = ".ts-timeline .ts-plot", ".ts-timeline .ts-series"
ROWS, CELLS = ".ts-table tbody:has(tr)", ".ts-matrix-plot canvas"
RANKING = ".ts-sim-list"
SIDE, ZOOMS, DOWN = ".ts-controls", ("Zoom in", "Zoom out"), "ArrowDown"
NEXT_METRIC = choose("Metric", DOWN)

CRITERIA = "explorer.tab = 'criteria'; explorer.panels.hide()"
TABLE = "explorer.panels.show('Segments')"
GRAPH = "explorer.panels.show('State graph')"
MATRIX = "explorer.panels.show('Start-stop matrix').mode = 'rows'"
BROWNIAN = "explorer.tab = 'dbbmm'"
# Near the default penalty a short track's result stays the same, and nothing would be redrawn.
LOW_PENALTY = "\nif len(track) < 10_000: explorer.brownian.penalty = 6"
DP_TABLE = f"{BROWNIAN}; explorer.panels.show('DP table')"
ANIMALS = f"{CRITERIA}; explorer.tracks = {{name: fresh(track) for name in 'abcd'}}"
HERD = """explorer.tab = 'similarity'
explorer.tracks = {str(at): track[at : at + piece] for at in range(0, len(track), piece)}
"""
MEAN, MAXIMUM = (f"{HERD}explorer.similarity.metric = {name!r}" for name in ("mean", "max"))

RADIUS = Interaction("Move the radius slider", "keydown", slide(SIDE, "radius"), (MAP,), moves=9)
PENALTY = Interaction(
    "Move the penalty slider",
    "keydown",
    slide(SIDE, "penalty"),
    (MAP,),
    BROWNIAN + LOW_PENALTY,
    moves=9,
)
ON_ONE_TRACK = [
    RADIUS,
    Interaction("Hover", "pointermove", hover(TIMELINE), (LIGHTS,)),
    Interaction("Zoom the map", "click", press(".ts-map", *ZOOMS), (MAP,)),
    Interaction("Pan the map", "pointerup", drag(".leaflet-container", 0.4, 0.6), (MAP,)),
    Interaction("Change the colouring", "keydown", choose("Colour", DOWN, "ArrowUp"), (MAP,)),
    Interaction(
        "Click a segment", "pointerup", click(TIMELINE, 0.9, 0.2, 0.8, 0.3, 0.7), (LIGHTS,)
    ),
    Interaction("Brush and zoom the timeline", "pointerup", drag(TIMELINE, 0.15, 0.9), (LINE,)),
    Interaction(
        "Click the stability diagram",
        "pointerup",
        click(".ts-stability .ts-plot", 0.3, 0.8, 0.4, 0.7, 0.5),
        (MAP,),
    ),
    Interaction("Sort the segment table", "click", press(".ts-table", "duration"), (ROWS,), TABLE),
    Interaction(
        "Page the segment table",
        "click",
        press(".ts-segments", "Next page", "Previous page"),
        (ROWS,),
        "explorer.graph = STOPS; explorer.panels.show('Segments').page_size = 2",
    ),
    Interaction("Edit the state graph", "keydown", slide(".ts-graph", "radius"), (MAP,), GRAPH),
    Interaction(
        "Step the matrix",
        "click",
        press(".ts-panels", "Next row"),
        (".ts-stepper-sentence",),
        MATRIX,
    ),
    Interaction("Zoom the matrix", "click", press(".ts-panels", *ZOOMS), (CELLS,), MATRIX),
    Interaction(
        "Switch tab",
        "click",
        press(".ts-methods", "Brownian bridge", "Criteria"),
        (MAP,),
        CRITERIA,
        moves=4,
    ),
    PENALTY,
    Interaction(
        "Step the DP table",
        "click",
        press(".ts-inspector", "Next row"),
        (".ts-inspector .ts-stepper-sentence",),
        DP_TABLE,
    ),
]
OVERVIEW = Interaction(
    "Move the radius slider, with the overview open",
    "keydown",
    slide(SIDE, "stop: radius"),
    (".ts-overview-rows canvas",),
    "explorer.panels.show('Overview')",
    moves=9,
)
ON_SEVERAL_TRACKS = [
    Interaction(
        "Switch to a new animal", "keydown", choose("Individual", DOWN), (MAP,), ANIMALS, 3
    ),
    Interaction("Choose a query, of 20 tracks", "keydown", choose("Query", DOWN), (RANKING,), HERD),
    Interaction("Choose a new HMM metric", "keydown", NEXT_METRIC, (RANKING,), HERD, 2),
    Interaction("Choose one of m2 to m5", "keydown", NEXT_METRIC, (RANKING,), MEAN, 4),
    Interaction("Choose the area metric", "keydown", NEXT_METRIC, (RANKING,), MAXIMUM, 1),
]

# Each `stage` is a cell that shows a pad of 50 fixes and the views that follow it.
PAD = """import ipywidgets, numpy as np, trajseg_widgets as ts
from trajseg_widgets.widgets import MatrixView, Sketchpad, TableInspector, TrackMap
sizes = np.repeat([1, 4, 1, 4, 1], 10)
steps = (np.random.default_rng(0).normal(size=(2, 50)) + [[1], [0]]) * sizes
link = (pad := Sketchpad(ts.Trajectory.from_xy(*steps.cumsum(axis=1), range(50)), {})).link
ipywidgets.VBox([pad, TrackMap(link), {}])"""
ON_A_SKETCHPAD = [
    Interaction(
        "Drag a fix of 50: the map, the matrix and the tree follow",
        "pointermove",
        drag_fix,
        (TRACK, CELLS, ".ts-stepper-sentence"),
        PAD.format("ts.criteria.Disk(12)", "MatrixView(link, mode='rows', step=30)"),
        moves=15,
    ),
    Interaction(
        "Drag a fix of 50: the map and the DP table follow",
        "pointermove",
        drag_fix,
        (TRACK, ".ts-inspector canvas", ".ts-stepper-sentence"),
        PAD.format("ts.segment_dbbmm", "TableInspector(link, row=30)"),
        moves=15,
    ),
]

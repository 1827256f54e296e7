"""What the book's sketchpads show. A drawing is an array with a row (x, y) for each second."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import brute_force
import numpy as np
import practice
from brute_force import is_steady, is_steady_and_lasting

from trajseg_widgets.exercises.values import shown

VARIANCES, PENALTY = [1, 3, 10, 30, 100], 4


@dataclass(frozen=True)
class Sketch:
    """A pad that begins with the drawing `start`, and is redrawn by `draw` as it changes.

    `draw` takes the drawing, and returns a caption and the marks for js/lib/sketchpad.ts. If the
    pad belongs to an exercise, `draw` takes the student's function too, and `arguments` turns the
    drawing into that function's arguments.
    """

    about: str
    start: np.ndarray
    draw: Callable
    arguments: Callable | None = None
    fewest_fixes: int = 3


def bent_track(speeds):
    headings = 0.5 * np.cos(0.7 * np.arange(len(speeds)))
    steps = np.column_stack([np.cos(headings), np.sin(headings)]) * np.c_[speeds]
    return np.vstack([[0, 0], steps.cumsum(axis=0)])


def zigzag(misses):
    return np.column_stack(practice.zigzag_places(misses, step=4))


def speeds_of(drawing):
    """In whole m/s, so that a student can follow them by hand."""
    return np.hypot(*np.diff(drawing, axis=0).T).round().astype(int).tolist()


def misses_of(drawing):
    """To a tenth of a metre, and never zero, since zero has no logarithm."""
    expected = (drawing[:-2:2] + drawing[2::2]) / 2
    return np.hypot(*(drawing[1:-1:2] - expected).T).round(1).clip(0.1).tolist()


def costs_of(drawing):
    return practice.costs_of(misses_of(drawing), VARIANCES).round(1)


def first_look(drawing):
    speeds = speeds_of(drawing)
    breakpoints = brute_force.greedy_breakpoints(speeds, is_steady)
    return f"Speeds: {speeds}. Segments: {len(breakpoints) - 1}.", {"breakpoints": breakpoints}


def greedy_against_the_best(drawing):
    speeds = speeds_of(drawing)
    greedy = brute_force.greedy_breakpoints(speeds, is_steady_and_lasting)
    best = brute_force.optimal_breakpoints(speeds, is_steady_and_lasting)
    if best is None:
        return f"Speeds: {speeds}. This track has no segmentation at all.", {}
    if greedy[-1] < len(speeds):
        outcome = f"Solved! Greedy is stuck at fix {greedy[-1]}"
    else:
        outcome = f"{'Solved!' if len(greedy) > len(best) else 'Not yet.'} Greedy gives {greedy}"
    return f"Speeds: {speeds}. {outcome}, and the best is {best}.", {"breakpoints": best}


def widest_row(drawing):
    """The intervals are counted among many sampled variances, so a very thin one is missed."""
    costs = practice.costs_of(misses_of(drawing), np.geomspace(0.01, 1e4, 4000))
    row, starts, widths = np.full(costs.shape[1], np.inf), np.zeros(costs.shape[1]), []
    for i, bridge_costs in enumerate(costs):
        append = (row.min() if i else 0) + np.log(len(drawing))
        starts[append < row] = i
        row = np.minimum(row, append) + bridge_costs
        widths.append(1 + np.count_nonzero(np.diff(starts)))
    widest = int(np.argmax(widths))
    outcome = "Solved!" if widths[widest] > 10 else "Not yet."
    caption = f"{outcome} The widest row is row {widest + 1}, whose width is {widths[widest]}."
    return caption, {"lit": [0, 2 * widest + 2]}


def draw_breakpoints(drawing, quick_greedy):
    speeds = speeds_of(drawing)
    breakpoints = [int(fix) for fix in quick_greedy(speeds, 2)]
    return f"Speeds: {speeds}. Breakpoints: {breakpoints}.", {"breakpoints": breakpoints}


def draw_longest_window(drawing, longest_valid):
    speeds = speeds_of(drawing)
    firsts = [int(first) for first in longest_valid(speeds, 2, 1)]
    last = max(range(len(firsts)), key=lambda step: step - firsts[step])
    return f"Speeds: {speeds}. First steps: {firsts}.", {"lit": [firsts[last], last + 1]}


def last_row(drawing, next_best=brute_force.one_more_than_best_start):
    """The list `best` before the last fix, and the blocks of that fix's row."""
    speeds, best = speeds_of(drawing), [0]
    row = partial(brute_force.row_of_matrix, speeds, is_valid=is_steady_and_lasting)
    for stop in range(1, len(speeds)):
        best.append(next_best(list(best), row(stop)))
    return best, row(len(speeds))


def draw_fewest_segments(drawing, next_best):
    speeds = speeds_of(drawing)
    best, blocks = last_row(drawing, next_best)
    best = [*best, next_best(list(best), blocks)]
    breakpoints = followed_back(
        best, lambda start, stop: 1 if is_steady_and_lasting(speeds[start:stop]) else np.inf
    )
    return f"Speeds: {speeds}. best = {shown(best)}.", {"breakpoints": breakpoints}


def draw_outliers(drawing, narrowest):
    speeds = speeds_of(drawing)
    width = narrowest(list(speeds), 1)
    low = max(speeds, key=lambda low: sum(low <= speed <= low + width for speed in speeds))
    colours = ["#1f7fc4" if low <= speed <= low + width else "#d55e00" for speed in speeds]
    marks = {"breakpoints": list(range(len(drawing))), "colours": colours}
    return f"Speeds: {speeds}. The narrowest range is {shown(width)} m/s wide.", marks


def draw_cut(drawing, best_cut):
    misses = misses_of(drawing)
    cut = int(best_cut(list(misses)))
    marks = {"breakpoints": [0, 2 * cut, 2 * len(misses)]}
    return f"Misses: {shown(misses)}. The cut comes after bridge {cut}.", marks


def draw_least_information(drawing, least_information, least=None):
    """The function is called for each beginning of the track, which gives all of Opt."""
    costs, shortest = costs_of(drawing), least or 1
    options = (PENALTY, least) if least else (PENALTY,)
    opt = [0] + [
        float(least_information(costs[:i].copy(), *options)) if i >= shortest else np.inf
        for i in range(1, len(costs) + 1)
    ]

    def price(start, stop):
        return costs[start:stop].sum(axis=0).min() + PENALTY if stop - start >= shortest else np.inf

    caption = f"Misses: {shown(misses_of(drawing))}. The least information is {opt[-1]:.1f}."
    return caption, {"breakpoints": [2 * bridge for bridge in followed_back(opt, price)]}


def followed_back(totals, price):
    """The breakpoints whose segments' prices add up to the totals, or none if there are none."""
    breakpoints = [len(totals) - 1]
    while stop := breakpoints[0]:
        starts = [i for i in range(stop) if np.isclose(totals[i] + price(i, stop), totals[stop])]
        if not starts or totals[stop] == np.inf:
            return []
        breakpoints.insert(0, starts[0])
    return breakpoints


WALK_AND_RUN = bent_track(practice.WALK_AND_RUN)
ZIGZAG = zigzag([1, 1.5, 1, 1, 5, 7, 4, 6, 1, 1.5, 1])
TABLE = f"The variances are {VARIANCES}, and the penalty is {PENALTY}."
SKETCHES = {
    "first look": Sketch(
        "The speeds within a segment differ by at most 2 m/s.", WALK_AND_RUN, first_look
    ),
    "greedy": Sketch(
        "A segment lasts at least 3 s, and its speeds differ by at most 2 m/s.",
        bent_track([2, 2, 2, 2, 5, 5, 5, 2, 2, 2, 2]),
        greedy_against_the_best,
    ),
    "width": Sketch("Every second fix is left out, and bridged.", zigzag([3] * 20), widest_row),
    "1.3": Sketch(
        "The segments for a width of 2.",
        WALK_AND_RUN,
        draw_breakpoints,
        lambda drawing: (speeds_of(drawing), 2),
    ),
    "2.2": Sketch(
        "The longest window that has at most one speed above 2.",
        WALK_AND_RUN,
        draw_longest_window,
        lambda drawing: (speeds_of(drawing), 2, 1),
    ),
    "3.2": Sketch(
        "The fewest segments that are steady and last 3 s, followed back from the list best.",
        WALK_AND_RUN,
        draw_fewest_segments,
        last_row,
    ),
    "4.1": Sketch(
        "The narrowest range with one outlier. Steps outside it are red.",
        bent_track(practice.GLITCHY_SPEEDS[:7]),
        draw_outliers,
        lambda drawing: (speeds_of(drawing), 1),
    ),
    "6.2": Sketch(
        "The best single cut.",
        zigzag([1, 1.5, 1, 1, 1.5, 5, 7, 4, 6]),
        draw_cut,
        lambda drawing: (misses_of(drawing),),
        fewest_fixes=5,
    ),
    "7.2": Sketch(
        f"The segmentation with that information. {TABLE}",
        ZIGZAG,
        draw_least_information,
        lambda drawing: (costs_of(drawing), PENALTY),
    ),
    "9.1": Sketch(
        f"The segmentation with that information, with at least 3 bridges a segment. {TABLE}",
        ZIGZAG,
        partial(draw_least_information, least=3),
        lambda drawing: (costs_of(drawing), PENALTY, 3),
        fewest_fixes=7,
    ),
}

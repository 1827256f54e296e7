"""A hidden Markov model over its observations, and its trellis (Porikli 2004, Figure 3)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...display.drawing import Axis, Drawing, Mark, axis_around, box, dots, label, line, spread_over
from ...display.palette import CATEGORIES
from ...similarity.hmm.parameters import Parameters
from ...trajectory.units import format_number

TRELLIS_COLUMNS, MOST_POINTS, MOST_STRIPES = 8, 300, 60

Cell = tuple[int, int]


def state_colour(state: int) -> str:
    return CATEGORIES[state % len(CATEGORIES)]


def format_log(value: float, decimals: int = 1) -> str:
    """A log-probability. Minus infinity is the impossible."""
    if np.isinf(value):
        return "−∞"
    return f"{value:z,.{decimals}f}".replace("-", "−")


@dataclass(frozen=True, eq=False)
class Observed:
    """A row of `values` for each of the track's `fixes`, with a title for each column.

    With `y_down`, the second column is drawn downwards, as the rows of a camera's image run.
    """

    values: Floats
    fixes: Ints
    titles: tuple[str, ...]
    y_down: bool = False


def draw_model(
    observed: Observed, model: Parameters, gamma: Floats | None = None, now: int | None = None
) -> Drawing:
    """The Gaussians out to two deviations. `gamma` colours the points, and `now` marks one."""
    times = spread_over(0, len(observed.values) - 1, MOST_POINTS)
    is_plane = len(observed.titles) == 2

    def points(chosen: Ints) -> tuple[Any, Any]:
        values = observed.values[chosen].T
        return (values[0], values[1]) if is_plane else (chosen, values[0])

    marks = [line(*points(times), "muted", 1, 0.4)]
    turn = np.linspace(0, 2 * np.pi, 37)
    for (state, gaussian), weight in np.ndenumerate(model.weights):
        mean, colour = model.means[state, gaussian], state_colour(state)
        reach = 2 * np.sqrt(model.variances[state, gaussian])
        if is_plane:
            ring = model.axes[state, gaussian] * reach @ [np.cos(turn), np.sin(turn)]
            marks.append(line(mean[0] + ring[0], mean[1] + ring[1], colour, 1 + 1.5 * weight))
        else:
            band = mean[0] - reach[0], mean[0] + reach[0]
            marks.append(box((-0.5, times[-1] + 0.5), band, colour, 0.08 + 0.14 * weight))
    if now is not None:
        marks.append(dots(*points(np.array([now])), "accent", 8, 0.45))
    shape = "An ellipse" if is_plane else "A band"
    caption = f"{shape} is a Gaussian, out to two standard deviations, in its state's colour."
    if gamma is None:
        marks.append(dots(*points(times), "ink", 2.5))
    else:
        likeliest = gamma[:, times].argmax(axis=0)
        marks += [dots(*points(times[likeliest == j]), state_colour(j)) for j in range(len(gamma))]
        caption += " A dot has that of its likeliest state."
    titles = observed.titles if is_plane else ("time t", *observed.titles)
    across, up = (
        axis_around(v, title, 0.18) for v, title in zip(points(times), titles, strict=True)
    )
    if not is_plane:
        across = Axis(-0.5, float(times[-1] + 0.5), titles[0], "count")
    if observed.y_down:
        up = up._replace(low=up.high, high=up.low)
    return Drawing(across, up, tuple(marks), caption, is_to_scale=is_plane)


def draw_trellis(
    trellis: Floats, fixes: Ints, cell: Cell, sources: list[Cell], symbol: str, meaning: str
) -> Drawing:
    """The columns around `cell`, which is (t, j). What is still to be computed is NaN."""
    length, states = trellis.shape
    first = max(0, min(cell[0] - TRELLIS_COLUMNS // 2, length - TRELLIS_COLUMNS))
    times = range(first, min(first + TRELLIS_COLUMNS, length))
    marks: list[Mark] = [label(first - 0.9, j, f"j = {j}", state_colour(j)) for j in range(states)]

    def link(a: Cell, b: Cell, colour: str, width: float, opacity: float) -> Mark:
        (t, j), (_, k) = sorted((a, b))
        # A move runs from the top of one box to the bottom of the next.
        ends = (t + 0.44, t + 0.56) if j == k else (t + 0.25, t + 0.75)
        return line(ends, (j + 0.2 * (k - j), k - 0.2 * (k - j)), colour, width, opacity)

    for t in times:
        marks.append(label(t, -0.45, f"t = {t}" if t == first and length < 100 else str(t)))
        largest = np.nanmax(trellis[t], initial=-1e300)
        for j, value in enumerate(trellis[t]):
            corners, fix = ((t - 0.44, t + 0.44), (j - 0.2, j + 0.2)), int(fixes[t])
            if np.isnan(value):
                marks.append(box(*corners, "muted", 0.08))
            else:
                shade = 0.1 + 0.5 * np.exp(value - largest)
                text = format_log(value, decimals=int(abs(value) < 100))
                note = f"log {symbol}({t:,}, {j}) = {format_log(value)}"
                marks.append(box(*corners, state_colour(j), shade, text, 0, note, (fix, fix)))
            following = range(j, min(j + 2, states)) if t + 1 in times else ()
            marks += [link((t, j), (t + 1, k), "muted", 1, 0.5) for k in following]
    marks += [link(cell, source, "accent", 4, 1) for source in sources]
    for (t, j), colour in [*((source, "accent") for source in sources), (cell, "ink")]:
        marks.append(box((t - 0.44, t + 0.44), (j - 0.2, j + 0.2), colour, 0, border=2))
    caption = f"Time runs across and states up. A box has log {symbol}: {meaning}."
    return Drawing(
        Axis(first - 1.4, times[-1] + 0.5), Axis(-0.6, states - 0.6), tuple(marks), caption
    )


def draw_gamma(gamma: Floats, fixes: Ints) -> Drawing:
    """Each state's probability over time."""
    times = spread_over(0, gamma.shape[1] - 1, MOST_STRIPES).tolist()
    marks = tuple(
        box(
            (t - 0.5, end - 0.5),
            (j - 0.45, j + 0.45),
            state_colour(j),
            0.05 + 0.85 * gamma[j, t],
            note=f"γ({t:,}, {j}) = {format_number(round(gamma[j, t], 3))}",
            fixes=(int(fixes[t]), int(fixes[end - 1])),
        )
        for t, end in zip(times, [*times[1:], times[-1] + 1], strict=True)
        for j in range(len(gamma))
    )
    across = Axis(-0.5, times[-1] + 0.5, "time t", "count")
    caption = "γ: how likely each state is at each time, given all the observations."
    return Drawing(across, Axis(-0.5, len(gamma) - 0.5, "state j", "count"), marks, caption)


def draw_history(history: Floats, passes: int) -> Drawing:
    """The log-likelihoods so far."""
    points = range(len(history)), history
    marks = line(*points, "accent", 2), dots(*points, "accent")
    up = axis_around(history if len(history) else [0], "log-likelihood")
    caption = "How likely the observations are under the model. No iteration lowers it."
    return Drawing(Axis(-0.5, passes - 0.5, "iterations", "count"), up, marks, caption)

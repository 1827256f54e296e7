"""The start-stop matrix with its staircases (Alewijnse, Figures 2.4 and 2.5)."""

import math
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ..arrays import Floats, Ints
from ..criteria import CriteriaSegmentation, Criterion, StateGraph
from ..display.drawing import spread_over
from ..display.matrix import GREEDY_COLOUR, MatrixPart, MatrixStudy, Staircase
from ..trajectory import Trajectory
from ..trajectory.units import counted
from .figure import GRID, INK, figure_and_axes, styled

MOST_CELLS = 900
MOST_RULED_CELLS = 40


@styled
def plot_matrix(
    source: CriteriaSegmentation | Trajectory,
    rules: Criterion | StateGraph | None = None,
    *,
    part: Criterion | str | None = None,
    fixes: tuple[int, int] | None = None,
    optimal: bool = True,
    greedy: bool = True,
    ax: Axes | None = None,
) -> Figure:
    """Draw the start-stop matrix: which segments meet the rules, and which don't.

    Args:
        source: A segmentation by criteria, or a track.
        rules: The rules to judge a track by. A segmentation has its own.
        part: A state's name or a clause, to show alone. By default, all states.
        fixes: The first and last fix to show. By default, all, or the first few of many segments.
        optimal: Whether to draw the optimal segmentation as a staircase. On by default.
        greedy: Whether to draw the greedy one too. On by default.
        ax: Axes to draw in. By default, a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> track = ts.datasets.teaching_track().track
        >>> ts.plots.plot_matrix(track, ts.criteria.Range("speed", 2)).savefig("matrix.png")
    """
    study = _study(source, rules)
    first, last = fixes or (0, study.opening_fixes - 1)
    if not 0 <= first < last < len(study.track):
        raise ValueError(f"fixes must lie, in order, in 0 to {len(study.track) - 1}, not {fixes}.")
    parts = study.states if part is None else [study.parts[study.find(part)]]
    window = first, first, last - first + 1
    return draw_matrix(study, parts, window, optimal=optimal, greedy=greedy, ax=ax)


@styled
def draw_matrix(
    study: MatrixStudy,
    parts: list[MatrixPart],
    window: tuple[float, float, float],
    *,
    optimal: bool,
    greedy: bool,
    cell: tuple[int, int] | None = None,
    ax: Axes | None = None,
) -> Figure:
    """The square whose first start, first stop and size are `window`, with `cell` marked."""
    figure, ax = figure_and_axes(ax, (4.8, 4.9))
    *corner, span = window
    across, up = ((first - 0.5, first + span - 0.5) for first in corner)
    starts, stops = (
        spread_over(math.floor(first), math.ceil(first + span) - 1, MOST_CELLS) for first in corner
    )
    limits = min(across[0], up[0]), max(across[1], up[1])
    extent = starts[0] - 0.5, starts[-1] + 0.5, stops[0] - 0.5, stops[-1] + 0.5
    image = _cells(study, parts, starts, stops[:, None])
    ax.imshow(image, origin="lower", extent=extent, interpolation="nearest")
    is_ruled = span <= MOST_RULED_CELLS
    if is_ruled:
        for rule, fixes, ends in ((ax.hlines, stops, across), (ax.vlines, starts, up)):
            rule(fixes[:-1] + 0.5, *ends, color="white", linewidth=0.8, zorder=0.5)
    if cell:
        ax.plot(*cell, "s", color=INK, markersize=11, fillstyle="none")

    names = [shown.state for shown in parts] if len(parts) > 1 else ["free"]
    keys: list[Any] = [
        Patch(color=_tint(shown.colour), label=name)
        for shown, name in zip(parts, names, strict=True)
    ]
    keys.append(Patch(color=GRID, label="forbidden"))
    size = 5 if is_ruled else 3
    if optimal:
        keys.append(_draw(ax, study.optimal, "optimal", limits, color=INK, markersize=size))
    if greedy:
        style = {"color": GREEDY_COLOUR, "linestyle": (0, (2.5, 2)), "markersize": size / 1.7}
        keys.append(_draw(ax, study.greedy, "greedy", limits, **style))
    ax.legend(handles=keys, loc="lower right", fontsize="small")

    subject = parts[0].criterion.describe(study.track) if len(parts) == 1 else "any state"
    blocks = counted(sum(shown.matrix.block_count for shown in parts), "block")
    facts = f"{blocks}, λ = {sum(shown.stability for shown in parts):,}"
    title = f"{textwrap.fill(subject[0].upper() + subject[1:], 46)}\n{facts}"
    ax.set(xlim=across, ylim=up, xlabel="start (fix)", ylabel="stop (fix)", title=title)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter("{x:,.0f}")
    return figure


def _study(source: Any, rules: Criterion | StateGraph | None) -> MatrixStudy:
    if isinstance(source, CriteriaSegmentation):
        shown = source.graph if rules is None else rules
        return MatrixStudy.of(source.track, shown, source.max_gap, source.cache)
    if rules is None:
        raise TypeError("plot_matrix takes a result of segment(), or a track and its rules.")
    return MatrixStudy.of(source, rules)


def _tint(colour: str) -> tuple[float, float, float]:
    red, green, blue = (0.45 + 0.55 * channel for channel in to_rgb(colour))
    return red, green, blue


def _cells(study: MatrixStudy, parts: list[MatrixPart], starts: Ints, stops: Ints) -> Floats:
    """An image of the cells, in which the earlier state covers the later."""
    image = np.where((starts < stops)[..., None], to_rgb(GRID), 1.0)
    within_stretch = starts >= study.optima.stretch_start(stops)
    for part in reversed(parts):
        image[part.matrix.holds(starts, stops) & within_stretch] = _tint(part.colour)
    return image


def _draw(
    ax: Axes, staircase: Staircase, name: str, limits: tuple[float, float], **style: Any
) -> Any:
    """Each segment goes up from the diagonal to its cell, and across to the diagonal again."""
    begin, end = np.searchsorted(staircase.breakpoints, limits)
    corners = np.repeat(staircase.breakpoints[max(begin - 1, 0) : end + 1], 2)
    label = f"{name}: {staircase.outcome}"
    marks: dict[str, Any] = {"marker": "o", "markevery": (1, 2), "linewidth": 1.3}
    (line,) = ax.plot(corners[:-1], corners[1:], label=label, **marks | style)
    if not staircase.is_complete:
        ax.plot(*staircase.breakpoints[[-1, -1]], "X", color=style["color"], markersize=8)
    return line

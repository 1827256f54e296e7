"""A state graph as a figure: states, their rules, and the transitions with their penalties."""

import textwrap
from collections.abc import Mapping
from math import comb
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path

from ..analysis.parameters import allowed_transitions
from ..criteria import CriteriaSegmentation, Criterion, StateGraph
from ..display.state_graph import Position, describe_state, graph_colours, place_states
from ..trajectory import Trajectory
from ..trajectory.units import format_number
from .figure import INK, MUTED, figure_and_axes, styled

# Points are complex numbers, so that a product turns them. A state's radius is the unit.
SPAN = complex(7.0, 5.0)
MARGIN = 2.5
ARC_TURN, LOOP_TURN = np.exp(0.28j), np.exp(0.5j)
LEGEND_CHARACTERS = 88
CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "color": INK}


@styled
def plot_state_graph(
    source: StateGraph | Criterion | CriteriaSegmentation,
    track: Trajectory | None = None,
    *,
    positions: Mapping[str, Position] | None = None,
    rules: bool = True,
    ax: Axes | None = None,
) -> Figure:
    """Draw the states and an arrow for each allowed transition, with its penalty (§2.6.2).

    Args:
        source: A state graph, a criterion, or a segmentation by criteria.
        track: The track whose units the rules are written in. By default, metres and seconds.
        positions: Each state's place by name, across and down from 0 to 1, as in
            `GraphEditor.positions`. By default they are laid out for you.
        rules: Whether to list each state's criterion in words. On by default.
        ax: Axes to draw in. By default, a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> rules = ts.suggest_rules(ts.datasets.simulate_goose().track)
        >>> ts.plots.plot_state_graph(rules).savefig("rules.png")
    """
    if isinstance(source, CriteriaSegmentation):
        track, source = source.track, source.graph
    graph = StateGraph.of(source)
    spread = max(1.0, np.sqrt(len(graph.states) / 4))
    centres = {
        name: spread * complex(across * SPAN.real, -down * SPAN.imag)
        for name, (across, down) in place_states(graph, positions).items()
    }
    points = np.array(list(centres.values()))
    width, height = np.ptp(points.real) + 2 * MARGIN, np.ptp(points.imag) + 2 * MARGIN
    colours = graph_colours(graph)
    captions = [
        textwrap.fill(f"{name}: {describe_state(state, track)}", LEGEND_CHARACTERS)
        for name, state in graph.states.items()
    ]
    legend_inches = rules * sum(0.22 + 0.15 * caption.count("\n") for caption in captions)
    figure, ax = figure_and_axes(ax, (6.5, min(0.38 * height, 6.0) + legend_inches))

    for name, centre in centres.items():
        face = to_rgba(colours[name], 0.22)
        ax.add_patch(Circle(_xy(centre), 1, facecolor=face, edgecolor=colours[name], linewidth=2))
        label = textwrap.fill(name, 10, max_lines=3, placeholder="…")
        size = min(9.0, 66 / max(map(len, label.splitlines())))
        ax.text(*_xy(centre), label, size=size, weight="bold", **CENTRED)
    for (start, end), penalty in allowed_transitions(graph).items():
        if start == end:
            curve = _loop(centres[start], centres[start] - points.mean())
        else:
            curve = _arc(centres[start], centres[end])
        # From four states on, arrows cross in the middle, so labels move towards the tail.
        share = 0.3 if len(centres) > 3 and start != end else 0.5
        _draw_arrow(ax, curve, format_number(penalty), share)

    left, bottom = points.real.min() - MARGIN, points.imag.min() - MARGIN
    ax.set(xlim=(left, left + width), ylim=(bottom, bottom + height), aspect="equal")
    ax.set_axis_off()
    if rules:
        dots = [
            Line2D([], [], color=colour, marker="o", linestyle="") for colour in colours.values()
        ]
        ax.legend(dots, captions, loc="upper center", bbox_to_anchor=(0.5, 0), handletextpad=0.2)
    return figure


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _direction(offset: complex) -> complex:
    """Of length one, and upwards if there is no offset."""
    return offset / abs(offset) if abs(offset) > 1e-9 else 1j


def _arc(start: complex, end: complex) -> list[complex]:
    """A cubic Bézier curve from rim to rim that bows to its left, clear of the way back."""
    ahead, reach = _direction(end - start), 1 + min(max(abs(end - start) - 2, 0) / 3, 1.2)
    leaving, arriving = ahead * ARC_TURN, -ahead / ARC_TURN
    return [start + leaving, start + reach * leaving, end + reach * arriving, end + arriving]


def _loop(centre: complex, outwards: complex) -> list[complex]:
    leaving, arriving = _direction(outwards) * LOOP_TURN, _direction(outwards) / LOOP_TURN
    return [centre + leaving, centre + 2.8 * leaving, centre + 2.8 * arriving, centre + arriving]


def _draw_arrow(ax: Axes, curve: list[complex], label: str, share: float) -> None:
    path = Path([_xy(point) for point in curve], [Path.MOVETO, *[Path.CURVE4] * 3])
    ax.add_patch(FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=12, color=MUTED))
    place = np.dot(curve, [comb(3, k) * share**k * (1 - share) ** (3 - k) for k in range(4)])
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": "none"}
    ax.text(*_xy(place), label, bbox=box, **CENTRED)

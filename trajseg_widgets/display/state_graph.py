"""Where a state graph's states are drawn and in which colours, for the editor and the figure."""

import math
from collections.abc import Mapping
from dataclasses import replace

from ..criteria import State, StateGraph
from ..trajectory import Trajectory
from .palette import state_colours

Position = tuple[float, float]
"""Across and down, from 0 to 1."""


def graph_colours(graph: StateGraph) -> dict[str, str]:
    """Each state's colour, as the map shows it."""
    chosen = {name: state.colour for name, state in graph.states.items()}
    return dict(zip(chosen, state_colours(list(chosen), chosen), strict=True))


def in_colours_of(old: StateGraph, graph: StateGraph, but: str | None = None) -> StateGraph:
    """States take their colours in turn, so fix those that would differ from their `old` ones."""
    before, after = graph_colours(old), graph_colours(graph)
    kept = {name: before[name] for name in after if name in before and name != but}
    if kept.items() <= after.items():
        return graph
    fixed = {name: replace(graph.states[name], colour=colour) for name, colour in kept.items()}
    return replace(graph, states=graph.states | fixed)


def place_states(
    graph: StateGraph, given: Mapping[str, Position] | None = None
) -> dict[str, Position]:
    """A ring in order of preference; or the `given` places, with other states where room is."""
    placed = {name: place for name, place in (given or {}).items() if name in graph.states}
    if not placed:
        return dict(zip(graph.states, _ring(len(graph.states)), strict=True))
    for name in graph.states:
        if name not in placed:
            placed[name] = _most_room(list(placed.values()))
    return {name: placed[name] for name in graph.states}


def _ring(count: int) -> list[Position]:
    if count == 1:
        return [(0.5, 0.5)]
    # The first two states lie level at the top, and the ring is stretched to fill the square.
    angles = [math.tau * (number - 0.5) / count for number in range(count)]
    across = _stretched([math.sin(angle) for angle in angles])
    down = _stretched([-math.cos(angle) for angle in angles]) if count > 2 else [0.5, 0.5]
    return list(zip(across, down, strict=True))


def _stretched(values: list[float]) -> list[float]:
    return [round((value - min(values)) / (max(values) - min(values)), 3) for value in values]


def _most_room(taken: list[Position]) -> Position:
    spots = [(across / 6, down / 6) for across in range(7) for down in range(7)]
    return max(spots, key=lambda spot: min(math.dist(spot, place) for place in taken))


def describe_state(state: State, track: Trajectory | None) -> str:
    """A state's rule and preference, in words that follow its name."""
    wish = {"longest": "as long", "shortest": "as short", "most time": "as much of the time"}
    return f"{state.criterion.describe(track)}; {wish[state.prefer]} as possible"

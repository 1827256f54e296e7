"""Simulators, starting values, settings and the state-graph editor."""

from collections.abc import Callable
from functools import partial
from io import BytesIO

import trajseg_widgets as ts
from trajseg_widgets import Trajectory
from trajseg_widgets.display.parameters import parameters_of
from trajseg_widgets.display.presets import suggest_graph

from .harness import Comparison, Operation, Work, fresh

SLIDER_EVENTS_A_SECOND = 60


def _simulating(simulate: Callable[[int, int], object]) -> Callable[[Trajectory], Work]:
    return lambda track: partial(simulate, 0, len(track))


def _sliders(track: Trajectory) -> Work:
    graph = suggest_graph(track)
    return lambda: parameters_of(graph, fresh(track))


def _repeat_from_json(track: Trajectory) -> Work:
    settings = ts.Settings(suggest_graph(track))
    return lambda: ts.Settings.from_json(settings.to_json()).apply(fresh(track))


def _editor_under_a_slider(track: Trajectory) -> Work:
    editor = ts.widgets.GraphEditor(track, solve=False)
    radius = parameters_of(editor.graph, track)[0]

    def drag() -> None:
        for event in range(SLIDER_EVENTS_A_SECOND):
            editor.graph = radius.graph_with(radius.at(event / SLIDER_EVENTS_A_SECOND))

    return drag


def _figure(track: Trajectory) -> Work:
    graph = suggest_graph(track)
    return lambda: ts.plots.plot_state_graph(graph, track).savefig(BytesIO(), format="svg")


OPERATIONS = [
    Operation("simulate_goose", _simulating(ts.datasets.simulate_goose), every_shape=False),
    Operation("simulate_fisher", _simulating(ts.datasets.simulate_fisher), every_shape=False),
    Operation("suggest_graph", lambda track: lambda: suggest_graph(fresh(track))),
    Operation("parameters_of", _sliders),
    Operation("Settings, to JSON and applied", _repeat_from_json),
    Operation("GraphEditor, 60 graphs from a slider", _editor_under_a_slider, every_shape=False),
    Operation("plot_state_graph", _figure, every_shape=False),
]


def comparisons() -> list[Comparison]:
    """No peer does any of this work."""
    return []

"""The state-graph editor. The browser asks for edits, and draws the scene that it gets back."""

import math
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import traitlets

from ...analysis.parameters import parameters_of, penalty_slider
from ...analysis.presets import PRESETS
from ...criteria import CriteriaSegmentation, Criterion, MatrixCache, StateGraph, segment
from ...display.palette import CATEGORIES
from ...display.state_graph import Position, describe_state, graph_colours, place_states
from ...segmentation import Segmentation
from ...trajectory import Trajectory
from ..history import History, Undoable
from ..link import Link
from ..quantity import slider_payload
from ..requests import RequestView
from ..view import Source
from .edits import EDITS, Draft, Edits, suggested_for
from .forms import clause_menu, form_of


class GraphEditor(RequestView, bundle="graph"):
    """Draw states and transitions, and build each state's criterion from forms.

    Read, set or `observe` its `graph`, which is the `StateGraph` on screen.

    Args:
        graph: The rules to start from: a state graph or one criterion. By default they are the
            linked segmentation's rules, or stops and moves that suit the track.
        link: A track, a segmentation, or a `Link` that is shared with other views. Its track sets
            the sliders' ranges. It may also be given as the only argument. By default there is
            no track.
        solve: Whether to segment the track after every edit. The default is True.
        active: Whether the editor is on screen and kept up to date. The default is True.
        history: Where to record the edits, if another widget offers the presets and Undo. By
            default the editor has its own.

    Example:
        >>> editor = ts.widgets.GraphEditor(ts.datasets.simulate_goose().track)
        >>> editor.segmentation.states[:3]
        ['stop', 'move', 'stop']
        >>> editor.close()
    """

    graph = traitlets.Instance(StateGraph)
    solve = traitlets.Bool(True)

    _scene = traitlets.Any().tag(sync=True)
    _activity = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        graph: StateGraph | Criterion | Source = None,
        link: Source = None,
        *,
        solve: bool = True,
        active: bool = True,
        history: Undoable[Draft] | None = None,
    ) -> None:
        if link is None and isinstance(graph, Link | Segmentation | Trajectory):
            graph, link = None, graph
        given = None if graph is None else StateGraph.of(graph)  # type: ignore[arg-type]
        super().__init__(link, solve=solve, active=active)
        self.graph = given or _starting_graph(self.link)
        self._history = history or History(Draft(self.graph))
        self._cache = MatrixCache()
        self._asked_of: tuple[Draft, Trajectory | None] | None = None
        self._worker = self.worker(lambda activity: self.set_trait("_activity", activity))
        self.observe(self._take_graph, "graph")
        self.observe(lambda _: self._show(), "active")
        self.observe(lambda _: self._segment(), "solve")
        self.follow(self._take_track, "track")

    @property
    def positions(self) -> dict[str, Position]:
        """Where each state is, for `plot_state_graph` to draw it in the same place."""
        return place_states(self.graph, self._history.current.positions)

    @property
    def segmentation(self) -> Segmentation | None:
        """The result for `graph`, once it is ready. None if there is none: see `link.problem`."""
        self._worker.wait()
        return None if self.link.problem else self.link.segmentation

    def undo(self) -> None:
        """Take back the last edit, whether it came from the editor or from Python."""
        self._history.undo()
        self.show_history()

    def redo(self) -> None:
        """Take back the last `undo`."""
        self._history.redo()
        self.show_history()

    def show_history(self) -> None:
        """Show the history's current draft."""
        self.graph = self._history.current.graph
        self._show()

    def _take_track(self) -> None:
        self._show()
        self._segment()

    def _take_graph(self, change: Any) -> None:
        draft = self._history.current
        if self.graph != draft.graph:
            gesture = _moved_number(draft.graph, self.graph)
            self._history.record(replace(draft, graph=self.graph), gesture)
            self._show()
        self._segment()

    def _carry_out(self, action: str, details: dict[str, Any], gesture: Hashable) -> None:
        history = self._history
        self._asked_of = history.current, self.link.track
        if action in ("undo", "redo"):
            getattr(history, action)()
        else:
            history.record(
                EDITS[action](Edits(history.current, self.link.track), **details), gesture
            )
        self.show_history()

    def _segment(self) -> None:
        track, graph = self.link.track, self.graph
        if not self.solve or track is None:
            self._worker.cancel()
            return
        shown = self.link.segmentation
        max_gap = shown.max_gap if isinstance(shown, CriteriaSegmentation) else None
        self._worker.submit(
            lambda: segment(track, graph, max_gap, self._cache),
            self._deliver,
            self.link.show_problem,
        )

    def _deliver(self, result: Segmentation) -> None:
        # Setting a segmentation sets its track, which must not undo a switch to another.
        if result.track is self.link.track:
            self.link.segmentation = result

    def _show(self) -> None:
        # A refusal is about the draft and the track that the edit was tried on, and ends with them.
        if self._asked_of != (self._history.current, self.link.track):
            self._refusal = ""
        if not self.active:
            return
        graph, history = self.graph, self._history
        self._scene = {
            "states": _states(graph, self.positions, self.link.track),
            "allAllowed": graph.transitions is None,
            "clauseMenu": clause_menu(),
            "palette": CATEGORIES,
            "alone": isinstance(history, History)
            and {
                "presets": list(PRESETS),
                "canUndo": bool(history.earlier),
                "canRedo": bool(history.later),
            },
        }

    def _repr_keys(self) -> list[str]:
        return ["graph"]


def _starting_graph(link: Link) -> StateGraph:
    if isinstance(link.segmentation, CriteriaSegmentation):
        return link.segmentation.graph
    return suggested_for(link.track)


def _moved_number(before: StateGraph, after: StateGraph) -> Hashable:
    """The key of the one number that differs, as under a dragged slider; None for other changes."""
    old = {tunable.key: tunable for tunable in parameters_of(before, None)}
    for new in parameters_of(after, None):
        if new.key in old and new.value != old[new.key].value:
            # Through `graph_with` on both sides, so that 7200 and "2h" are one value.
            only = old[new.key].graph_with(new.value) == new.graph_with(new.value)
            return new.key if only else None
    return None


def _states(
    graph: StateGraph, positions: dict[str, Position], track: Trajectory | None
) -> list[dict[str, Any]]:
    colours = graph_colours(graph)
    return [
        {
            "name": name,
            "colour": colours[name],
            "position": positions[name],
            "prefer": state.prefer,
            "fewest": name in graph.fewest,
            "description": describe_state(state, track),
            "hint": _hint(graph, name),
            "form": form_of(state.criterion, track),
            "penalties": [_penalty(graph.penalty(name, target)) for target in graph.states],
        }
        for name, state in graph.states.items()
    ]


def _hint(graph: StateGraph, name: str) -> str:
    """Say so if a state has no transition to or from another, since it can then hardly be used."""
    others = [other for other in graph.states if other != name]
    penalties = [min(graph.penalty(name, other), graph.penalty(other, name)) for other in others]
    if not others or math.isfinite(min(penalties)):
        return ""
    return f"No transition joins {name} to another state. Drag from a knob to allow one."


def _penalty(penalty: float) -> dict[str, Any] | None:
    return None if math.isinf(penalty) else slider_payload(penalty_slider(penalty))

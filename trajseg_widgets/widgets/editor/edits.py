"""The edits of the state-graph editor. Each gives a new draft, or an error that says why not."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from ...analysis.parameters import with_penalty
from ...analysis.presets import starting_clause, suggest_rules
from ...analysis.settings_json import MAX_STATES, check_size
from ...criteria import Not, Range, State, StateGraph
from ...display.state_graph import Position, in_colours_of, place_states
from ...trajectory import Trajectory
from . import forms


@dataclass(frozen=True)
class Draft:
    """A graph, and where its states were put. There are no positions until one is moved."""

    graph: StateGraph
    positions: Mapping[str, Position] = field(default_factory=dict)


def suggested_for(track: Trajectory | None, preset: str = "Stop and move") -> StateGraph:
    """A preset's rules, with stand-in values if the track has no step to measure."""
    return suggest_rules(track if track is not None and len(track) > 1 else None, preset)


@dataclass(frozen=True)
class Edits:
    """Every public method is an edit that the browser can ask for. States go by their number."""

    draft: Draft
    track: Trajectory | None

    def preset(self, name: str) -> Draft:
        return Draft(suggested_for(self.track, name))

    def add_state(self, position: Sequence[float] | None = None) -> Draft:
        states = self._graph.states
        if len(states) >= MAX_STATES:
            raise ValueError(f"A graph can have at most {MAX_STATES} states.")
        name = next(name for n in count(len(states) + 1) if (name := f"state {n}") not in states)
        state = State(starting_clause(Range, self.track))
        graph = replace(self._graph, states=states | {name: state})
        if graph.transitions is not None:
            # Unlisted transitions are forbidden, which would cut the new state off from the rest.
            pairs = [pair for other in graph.states for pair in ((other, name), (name, other))]
            graph = replace(graph, transitions=graph.transitions | dict.fromkeys(pairs, 1.0))
        if position is None:
            return replace(self.draft, graph=graph)
        return Draft(graph, self._placed(name, position))

    def move_state(self, state: int, position: Sequence[float]) -> Draft:
        return replace(self.draft, positions=self._placed(self._name(state), position))

    def rename_state(self, state: int, name: str) -> Draft:
        old, name = self._name(state), name.strip()
        if name != old and name in self._graph.states:
            raise ValueError(f"There is a state named {name!r} already.")
        return self._rearranged({each: name if each == old else each for each in self._names})

    def delete_state(self, state: int) -> Draft:
        return self._rearranged({name: name for name in self._names if name != self._name(state)})

    def reorder_state(self, state: int, place: int) -> Draft:
        names = self._names
        names.insert(place, names.pop(state))
        reordered = self._rearranged({name: name for name in names})
        return replace(reordered, positions=place_states(self._graph, self.draft.positions))

    def colour(self, state: int, colour: str) -> Draft:
        return self._keeping_colours(self._with_state(state, colour=colour), self._name(state))

    def prefer(self, state: int, prefer: str) -> Draft:
        return self._with_state(state, prefer=prefer)

    def fewest(self, state: int, wanted: bool) -> Draft:
        name = self._name(state)
        others = [other for other in self._graph.fewest if other != name]
        return self._with_graph(replace(self._graph, fewest=(*others, *[name] * wanted)))

    def allow(self, state: int, target: int, allowed: bool) -> Draft:
        pair = self._name(state), self._name(target)
        if allowed == math.isfinite(self._graph.penalty(*pair)):
            return self.draft
        return self._with_graph(with_penalty(self._graph, pair, 1.0 if allowed else math.inf))

    def allow_all(self) -> Draft:
        return self._with_graph(replace(self._graph, transitions=None))

    def penalty(self, state: int, target: int, entry: float) -> Draft:
        pair = self._name(state), self._name(target)
        return self._with_graph(with_penalty(self._graph, pair, entry))

    def enter(self, state: int, path: Sequence[int], name: str, entry: float | None) -> Draft:
        return self._change(state, path, lambda old: forms.with_entry(old, name, entry, self.track))

    def retype(self, state: int, path: Sequence[int], name: str) -> Draft:
        return self._change(state, path, lambda old: forms.with_type(old, name, self.track))

    def add_part(self, state: int, path: Sequence[int], group: bool) -> Draft:
        return self._change(state, path, lambda old: forms.with_part(old, group, self.track))

    def negate(self, state: int, path: Sequence[int]) -> Draft:
        return self._change(state, path, Not)

    def remove_part(self, state: int, path: Sequence[int]) -> Draft:
        return self._change(state, path, lambda old: None)

    @property
    def _graph(self) -> StateGraph:
        return self.draft.graph

    @property
    def _names(self) -> list[str]:
        return list(self._graph.states)

    def _name(self, state: int) -> str:
        return self._names[state]

    def _with_graph(self, graph: StateGraph) -> Draft:
        return replace(self.draft, graph=graph)

    def _with_state(self, state: int, **changes: Any) -> Draft:
        name, states = self._name(state), self._graph.states
        changed = replace(states[name], **changes)
        return self._with_graph(replace(self._graph, states=states | {name: changed}))

    def _change(self, state: int, path: Sequence[int], change: forms.Change) -> Draft:
        criterion = forms.edited(self._graph.states[self._name(state)].criterion, path, change)
        check_size(criterion)
        return self._with_state(state, criterion=criterion)

    def _placed(self, name: str, position: Sequence[float]) -> dict[str, Position]:
        across, down = (round(min(max(share, 0.0), 1.0), 3) for share in position)
        return place_states(self._graph, self.draft.positions) | {name: (across, down)}

    def _rearranged(self, renamed: Mapping[str, str]) -> Draft:
        """Keep the states in `renamed`, in its order and under its new names."""
        graph, positions = self._graph, self.draft.positions
        transitions = graph.transitions and {
            (renamed[source], renamed[target]): penalty
            for (source, target), penalty in graph.transitions.items()
            if source in renamed and target in renamed
        }
        states = {new: graph.states[old] for old, new in renamed.items()}
        fewest = [renamed[name] for name in graph.fewest if name in renamed]
        places = {new: positions[old] for old, new in renamed.items() if old in positions}
        return self._keeping_colours(Draft(StateGraph(states, transitions, fewest), places))

    def _keeping_colours(self, draft: Draft, but: str | None = None) -> Draft:
        return replace(draft, graph=in_colours_of(self._graph, draft.graph, but))


EDITS: dict[str, Callable[..., Draft]] = {
    name: edit for name, edit in vars(Edits).items() if not name.startswith("_")
}

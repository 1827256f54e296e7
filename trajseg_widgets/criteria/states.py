"""Movement states and the transitions between them (Alewijnse §2.6)."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import product
from textwrap import wrap
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import check_choice, check_non_negative
from ..frozen import FrozenDict
from ..segmentation import GAP_STATE
from .rules.criterion import Criterion, Path, check_criterion
from .rules.parameters import ParameterField, parameter_fields
from .rules.place import PlaceCriterion

Transition = tuple[str, str]
Preference = Literal["longest", "shortest", "most time"]

# The solver is compiled for each number of states, which beyond this would take many seconds.
MOST_STATES = 100
ONLY_STATE = "segment"
COLOUR = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})|[a-z]+", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class State:
    """A kind of movement, such as a stop or a flight, in a `StateGraph`.

    Args:
        criterion: What each segment in this state must meet.
        prefer: With "longest" (the default) or "shortest", the state's segments are as long or
            as short as they can be where segmentations tie. With "most time", the state takes as
            much of the track's time as it can, even if that needs more segments, so no other
            state swallows a valid segment of it. At its ends, it yields to a "longest" state.
        colour: How maps and figures draw the state, such as "#e69f00" or "orange". By default
            it takes the next free colour.

    Example:
        >>> from trajseg_widgets.criteria import Disk, MinDuration
        >>> ts.State(Disk(200) & MinDuration("6h"), prefer="most time")
        State(Disk(200) & MinDuration('6h'), prefer='most time')
    """

    criterion: Criterion
    prefer: Preference = "longest"
    colour: str | None = None

    def __post_init__(self) -> None:
        check_criterion("A state's criterion", self.criterion)
        check_choice("prefer", self.prefer, get_args(Preference))
        if self.colour is not None and not COLOUR.fullmatch(str(self.colour)):
            raise ValueError(f"colour must be like '#e69f00' or 'orange', not {self.colour!r}.")

    def __repr__(self) -> str:
        colour = "" if self.colour is None else f", colour={self.colour!r}"
        return f"State({self.criterion!r}, prefer={self.prefer!r}{colour})"


@dataclass(frozen=True)
class Parameter:
    """One number in a state graph. `StateGraph.parameters` lists them.

    Args:
        state: The name of the state whose criterion holds it.
        path: Where its clause lies in that criterion, as `Criterion.walk` gives it.
        clause: That clause.
        field: Which of the clause's parameters it is, with its `name`, `kind` and limits.

    Example:
        >>> graph = ts.StateGraph({"stop": ts.criteria.Disk(50)})
        >>> (radius,) = graph.parameters()
        >>> radius.field.name, radius.value
        ('radius', 50)
    """

    state: str
    path: Path
    clause: Criterion
    field: ParameterField

    @property
    def value(self) -> Any:
        """Its value as given, so a duration may be a text."""
        return getattr(self.clause, self.field.name)


@dataclass(frozen=True, repr=False, eq=False, init=False)
class StateGraph:
    """The rules of a segmentation: named states, and which may follow which (Alewijnse §2.6).

    The solver minimises the total penalty of the transitions, then the number of segments, then
    the number of segments in each state of `fewest`.

    Args:
        states: Each state by name, in order of preference. A bare criterion serves as a state.
        transitions: The penalty of each allowed pair (state, next state). Pairs that aren't
            listed are forbidden, from a state to itself too. By default every pair costs 1.
        fewest: The states that should have the fewest segments where segmentations tie. By
            default there are none.
        forbidden: Pairs (state, next state) to take out of `transitions`. By default none.

    Attributes:
        note: What `suggest_rules` has to say about these rules, if anything. Edited rules lose it.

    Example:
        >>> from trajseg_widgets.criteria import AtLeast, Disk, MinDuration
        >>> stop, move = Disk(200) & MinDuration("6h"), AtLeast("speed", 0.5)
        >>> rules = ts.StateGraph({"stop": stop, "move": move}, forbidden=[("stop", "stop")])
        >>> rules.penalty("stop", "move"), rules.penalty("stop", "stop")
        (1.0, inf)
    """

    states: dict[str, State]
    transitions: dict[Transition, float] | None = None
    fewest: tuple[str, ...] = ()
    note: str = field(default="", init=False)

    def __init__(
        self,
        states: Mapping[str, State | Criterion],
        transitions: Mapping[Transition, float] | None = None,
        fewest: Sequence[str] = (),
        forbidden: Iterable[Transition] = (),
    ) -> None:
        object.__setattr__(self, "states", FrozenDict(_checked_states(states)))
        object.__setattr__(self, "transitions", self._checked_transitions(transitions))
        if barred := dict.fromkeys(forbidden, math.inf):
            penalties = {pair: self.penalty(*pair) for pair in product(self.states, repeat=2)}
            object.__setattr__(self, "transitions", self._checked_transitions(penalties | barred))
        object.__setattr__(self, "fewest", (fewest,) if isinstance(fewest, str) else tuple(fewest))
        for name in self.fewest:
            check_choice("Each state in fewest", name, self.states)

    def _checked_transitions(self, transitions: Any) -> dict[Transition, float] | None:
        if transitions is None:
            return None
        if not isinstance(transitions, Mapping):
            raise TypeError("transitions must be like {('stopover', 'flight'): 1.0}, or None.")
        for pair, penalty in transitions.items():
            if not isinstance(pair, tuple) or len(pair) != 2:
                raise TypeError(f"A transition is a pair of states' names, not {pair!r}.")
            for name in pair:
                check_choice("Each end of a transition", name, self.states)
            check_non_negative(f"The penalty of {pair!r}", penalty)
        return FrozenDict(
            {
                (str(source), str(target)): float(penalty)
                for (source, target), penalty in transitions.items()
                if math.isfinite(penalty)
            }
        )

    @classmethod
    def of(cls, rules: "Criterion | StateGraph") -> "StateGraph":
        """A graph as it is, or a criterion as a graph with the one state "segment".

        Args:
            rules: A `StateGraph` or a criterion.
        """
        if isinstance(rules, StateGraph):
            return rules
        if not isinstance(rules, Criterion):
            raise TypeError(f"Give a criterion such as Disk(50) or a StateGraph, not {rules!r}.")
        return cls({ONLY_STATE: rules})

    @classmethod
    def from_markov_chain(
        cls,
        states: Mapping[str, State | Criterion],
        probabilities: Mapping[Transition, float] | pd.DataFrame | ArrayLike,
    ) -> "StateGraph":
        """The graph whose optimum is the likeliest sequence: each penalty is -log p (§2.6.2).

        Args:
            states: Each state by name, as for `StateGraph`.
            probabilities: The chance of each transition, by pair of names, or as a table with a
                row for each state that is left.
        """
        if not isinstance(probabilities, Mapping):
            if not isinstance(probabilities, pd.DataFrame):
                if np.shape(probabilities) != (len(states), len(states)):
                    raise ValueError("probabilities needs a row and a column for each state.")
                probabilities = pd.DataFrame(probabilities, list(states), list(states))
            probabilities = probabilities.stack().to_dict()
        chain = {
            pair: check_non_negative(f"The probability of {pair!r}", chance)
            for pair, chance in probabilities.items()
        }
        penalties = {pair: max(0.0, -math.log(p)) if p else math.inf for pair, p in chain.items()}
        graph = cls(states, penalties)
        for name in states:
            total = sum(chance for (source, _), chance in chain.items() if source == name)
            if total and not math.isclose(total, 1, abs_tol=0.011):
                raise ValueError(f"The probabilities out of {name!r} add up to {total:g}, not 1.")
        return graph

    def penalty(self, source: str, target: str) -> float:
        """The cost of a transition, which is infinite if it is forbidden.

        Args:
            source: The name of the state that is left.
            target: The name of the state that follows.
        """
        return 1.0 if self.transitions is None else self.transitions.get((source, target), math.inf)

    @property
    def counts_segments_only(self) -> bool:
        """Whether the best segmentation is simply one with the fewest segments."""
        return self.transitions is None and all(
            s.prefer != "most time" for s in self.states.values()
        )

    def with_note(self, note: str) -> Self:
        """Equal rules, with a remark that is printed above them.

        Args:
            note: The remark.
        """
        noted = copy(self)
        object.__setattr__(noted, "note", note)
        return noted

    def parameters(self, *, unused: bool = False) -> list[Parameter]:
        """The numbers that a slider can tune: the required ones, and options that are in use.

        Rules on one circle, such as a `Near` and an `Away`, share their radius.

        Args:
            unused: Whether to list the options that are at their default too. By default, no.
        """
        numbers = [
            Parameter(name, path, clause, item)
            for name, state in self.states.items()
            for path, clause in state.criterion.walk()
            for item in parameter_fields(clause)
            if item.is_numeric and (unused or getattr(clause, item.name) != item.default)
        ]
        first_on = {_circle(number.clause): number for number in reversed(numbers)}
        return [n for n in numbers if not _circle(n.clause) or first_on[_circle(n.clause)] is n]

    def with_parameter(self, parameter: Parameter, value: Any) -> "StateGraph":
        """A copy with another value at the place of `parameter`.

        Args:
            parameter: One of those that `parameters` lists.
            value: Its new value, in the unit that the criterion takes.
        """
        circle = _circle(dict(self.states[parameter.state].criterion.walk())[parameter.path])
        states, change = dict(self.states), {parameter.field.name: value}
        for name, state in self.states.items():
            for path, clause in state.criterion.walk():
                is_shared = circle and _circle(clause) == circle
                if is_shared or (name, path) == (parameter.state, parameter.path):
                    criterion = states[name].criterion.replace_at(path, **change)
                    states[name] = replace(state, criterion=criterion)
        return replace(self, states=states)

    def _identity(self) -> tuple[Any, ...]:
        transitions = None if self.transitions is None else frozenset(self.transitions.items())
        return tuple(self.states.items()), transitions, self.fewest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StateGraph) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        lines = ["{", *(f"    {name!r}: {state!r}," for name, state in self.states.items()), "},"]
        allowed = self.transitions or {}
        forbidden = [pair for pair in product(self.states, repeat=2) if pair not in allowed]
        if set(allowed.values()) == {1} and 0 < len(forbidden) < len(allowed):
            lines.append(f"forbidden={forbidden!r},")
        elif self.transitions is not None:
            pairs = (f"    {pair!r}: {cost!r}," for pair, cost in self.transitions.items())
            lines += ["transitions={", *pairs, "},"]
        if self.fewest:
            lines.append(f"fewest={self.fewest!r},")
        remark = [f"# {line}" for line in wrap(self.note, 90)]
        return "\n    ".join(["StateGraph(", *remark, *lines]) + "\n)"


def _circle(clause: Criterion) -> object:
    """The place and radius of a `Near` or `Away`, and None for any other clause."""
    return (clause.place, clause.radius) if isinstance(clause, PlaceCriterion) else None


def _checked_states(states: Any) -> dict[str, State]:
    if not isinstance(states, Mapping):
        raise TypeError(f"states must be like {{'stop': State(Disk(50))}}, not {states!r}.")
    if not states:
        raise ValueError("A StateGraph needs at least one state.")
    if len(states) > MOST_STATES:
        raise ValueError(f"A StateGraph can have up to {MOST_STATES} states, not {len(states):,}.")
    for name in states:
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"A state's name must be some text, not {name!r}.")
        if name == GAP_STATE:
            raise ValueError(f"The name {GAP_STATE!r} is kept for gaps in the recording.")
    return {
        str(name): state if isinstance(state, State) else State(state)
        for name, state in states.items()
    }

"""The numbers in a state graph that a slider can tune, with ranges taken from the data."""

import math
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ..criteria import Criterion, Kind, Range, StateGraph
from ..criteria.rules.parameters import ParameterField
from ..criteria.states import Parameter, Transition
from ..trajectory import Trajectory, parse_duration
from ..trajectory.units import Unit, display_unit
from .round_numbers import plain, plain_duration, round_range, significant
from .scales import attribute_quantiles, scales_of

PERCENT = Unit("%", 0.01)
LARGEST_FRACTION = 0.999
LARGEST_SLIDER_PENALTY = 10.0


@dataclass(frozen=True, kw_only=True)
class Slider:
    """A value and a sensible range around it, in the units of code. `unit` is for showing them.

    The range depends on the data alone, unless it has to stretch to hold the value. `symbol` is the
    unit of code, and a typed value may lie anywhere from `minimum` to `maximum`.
    """

    value: float
    low: float
    high: float
    unit: Unit
    symbol: str = ""
    minimum: float = 0.0
    maximum: float = math.inf
    log_scale: bool = False
    whole_numbers: bool = False

    def rounded(self, value: float) -> float:
        """A dragged value as a number worth writing down: three digits in `unit`."""
        if self.whole_numbers:
            return round(value)
        # A narrow range far from zero, such as air pressure's, needs more digits to move at all.
        digits = 3 + math.ceil(math.log10(max(abs(value) / (self.high - self.low) / 2, 1)))
        shown = significant(value / self.unit.size, digits)
        return min(max(significant(shown * self.unit.size, digits + 4), self.low), self.high)


@dataclass(frozen=True, kw_only=True)
class Tunable(Slider):
    """One number of a graph. `graph_with(value)` is that graph with another number in its place.

    `key` stays the same while only numbers change. `state` is None for a transition's penalty.
    """

    key: str
    label: str
    state: str | None
    graph_with: Callable[[float], StateGraph] = field(compare=False, repr=False)


def parameters_of(
    rules: Criterion | StateGraph, track: Trajectory | None, kept: Collection[str] = ()
) -> list[Tunable]:
    """Each clause's numbers, state by state, and then the penalties of any listed transitions.

    An option that is not in use is left out, unless its key is in `kept`.
    """
    graph = StateGraph.of(rules)
    wanted = {*map(parameter_key, graph.parameters()), *kept}
    numbers = [each for each in graph.parameters(unused=True) if parameter_key(each) in wanted]
    tunables = [_clause_tunable(graph, parameter, track) for parameter in numbers]
    tunables += [_penalty_tunable(graph, pair) for pair in graph.transitions or {}]
    seen: Counter[str] = Counter()
    for position, tunable in enumerate(tunables):
        seen[tunable.label] += 1
        if seen[tunable.label] > 1:
            tunables[position] = replace(tunable, label=f"{tunable.label} {seen[tunable.label]}")
    return tunables


def parameter_key(parameter: Parameter) -> str:
    """The `key` of its `Tunable`."""
    return "/".join([parameter.state, ".".join(map(str, parameter.path)), parameter.field.name])


def _clause_tunable(graph: StateGraph, parameter: Parameter, track: Trajectory | None) -> Tunable:
    label = parameter.clause.label(parameter.field)
    return Tunable(
        **vars(slider_for(parameter.clause, parameter.field, track)),
        key=parameter_key(parameter),
        label=f"{parameter.state}: {label}" if len(graph.states) > 1 else label,
        state=parameter.state,
        graph_with=lambda value: graph.with_parameter(
            parameter, as_written(parameter.field, value, track)
        ),
    )


def _penalty_tunable(graph: StateGraph, pair: Transition) -> Tunable:
    return Tunable(
        **vars(penalty_slider(graph.penalty(*pair))),
        key=repr(pair),
        label=f"{pair[0]} → {pair[1]}: penalty",
        state=None,
        graph_with=partial(with_penalty, graph, pair),
    )


def with_penalty(graph: StateGraph, pair: Transition, penalty: float) -> StateGraph:
    """The graph with another penalty on one transition; an infinite one forbids it."""
    return replace(graph, transitions=allowed_transitions(graph) | {pair: penalty})


def allowed_transitions(graph: StateGraph) -> dict[Transition, float]:
    """Every allowed transition with its penalty, also where the graph lists none."""
    if graph.transitions is not None:
        return graph.transitions
    return {(source, target): 1.0 for source in graph.states for target in graph.states}


def penalty_slider(penalty: float) -> Slider:
    """The slider of a transition's penalty."""
    return Slider(value=penalty, low=0.0, high=max(LARGEST_SLIDER_PENALTY, penalty), unit=Unit(""))


def as_written(parameter: ParameterField, value: float, track: Trajectory | None) -> Any:
    """A slider's number as one would type it into a criterion."""
    if parameter.kind is Kind.DURATION:
        return plain_duration(value, track)
    return round(value) if parameter.kind is Kind.COUNT else plain(value)


def slider_for(clause: Criterion, parameter: ParameterField, track: Trajectory | None) -> Slider:
    """The slider of one numeric parameter of a clause."""
    value = getattr(clause, parameter.name) or 0
    value = parse_duration(value) if parameter.kind is Kind.DURATION else value
    symbol = parameter.unit(track, getattr(clause, "attribute", ""))
    low, high, log_scale = _data_range(clause, parameter, symbol, track)
    low, high = max(low, parameter.minimum), min(high, parameter.maximum)
    typical = value or high / 10
    is_fraction = parameter.kind is Kind.FRACTION
    return Slider(
        value=value,
        low=min(low, value),
        high=max(high, value),
        unit=PERCENT if is_fraction else display_unit(symbol, typical),
        symbol="fraction" if is_fraction else symbol,
        minimum=parameter.minimum,
        maximum=min(parameter.maximum, LARGEST_FRACTION) if is_fraction else parameter.maximum,
        log_scale=log_scale and value > 0,
        whole_numbers=parameter.kind is Kind.COUNT,
    )


def _data_range(
    clause: Criterion, parameter: ParameterField, symbol: str, track: Trajectory | None
) -> tuple[float, float, bool]:
    """The lowest and highest value worth trying, and whether to space them by logarithm."""
    scales = scales_of(track)
    # An option's range stops short of zero, where it would be off and its slider would vanish.
    match parameter.kind:
        case Kind.LENGTH:
            high = scales.extent if parameter.name == "radius" else scales.length
            return *round_range(max(scales.step_length / 5, high / 1e6), high), True
        case Kind.DURATION:
            steps = min(max(scales.duration / scales.step_duration / 2, 4), 1e5)
            return *round_range(scales.step_duration, steps * scales.step_duration, symbol), True
        case Kind.ANGLE:
            return 0.0, math.tau, False
        case Kind.FRACTION:
            return 0.01, 0.45, False
        case Kind.COUNT if parameter.required:
            return 2, max(min(scales.n_fixes, 10_000), 5), scales.n_fixes > 100
        case Kind.COUNT:
            return 1, 20, False
    return _value_range(clause, symbol, track)


def _value_range(
    clause: Criterion, symbol: str, track: Trajectory | None
) -> tuple[float, float, bool]:
    percentiles = attribute_quantiles(track, getattr(clause, "attribute", ""))
    least, median, most = (float(value) for value in percentiles[[0, 50, 100]])
    is_width = isinstance(clause, Range)
    if symbol == "rad":
        return (-math.pi, math.pi, False) if least < 0 and not is_width else (0.0, math.tau, False)
    span = (abs(most) or 1.0) if math.isclose(least, most) else most - least
    # Speeds and step lengths bunch near zero, where a linear slider would have no room.
    if least >= 0 and 0 < 20 * median < most:
        return *round_range(max(float(percentiles[10]), most / 1e4), most, symbol), True
    if is_width:
        return 0.0, round_range(span, span, symbol)[1], False
    tick = round_range(span / 10, span / 10)[0]
    low, high = math.floor(least / tick) * tick, (math.floor(most / tick) + 1) * tick
    return significant(low, 15), significant(high, 15), False

"""Settings in words, for the pins and for the explorer's text form."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from ...analysis import Settings
from ...criteria import Criterion, StateGraph
from ...dbbmm import DbbmmOptions
from ...display.state_graph import describe_state
from ...trajectory import Duration, Trajectory
from ...trajectory.units import format_number, format_quantity

VARIANCES_LISTED = 8


def describe(settings: Settings, track: Trajectory) -> list[str]:
    """Everything in the settings that bears on a segmentation, in a few lines."""
    if settings.method == "criteria" and settings.criteria is not None:
        lines = list(_graph_lines(StateGraph.of(settings.criteria), track))
    else:
        lines = list(_dbbmm_lines(settings.dbbmm or {}, track))
    if settings.max_gap is not None:
        lines.append(f"gap: {_gap_in_words(settings.max_gap, track)}")
    return lines


def _graph_lines(graph: StateGraph, track: Trajectory) -> Iterator[str]:
    for name, state in graph.states.items():
        parts = [f"{name}: {describe_state(state, track)}"]
        if graph.transitions is not None:
            parts.append(_successors(graph, name))
        yield "; ".join(parts)
    if graph.fewest:
        yield f"as few as possible: {', then '.join(graph.fewest)}"


def _successors(graph: StateGraph, name: str) -> str:
    penalties = {target: graph.penalty(name, target) for target in graph.states}
    allowed = [
        target if penalty == 1 else f"{target} (penalty {format_number(penalty)})"
        for target, penalty in penalties.items()
        if math.isfinite(penalty)
    ]
    return f"followed by {' or '.join(allowed) or 'nothing'}"


def _dbbmm_lines(options: Mapping[str, Any], track: Trajectory) -> Iterator[str]:
    error, count = options["location_error"], options["n_segments"]
    parts = [
        f"dBBMM with the model {DbbmmOptions(**options).model_name}",
        f"penalty {options['penalty']}" if count is None else f"number of segments {count}",
        "location error "
        + (error if isinstance(error, str) else format_quantity(error, track.length_unit)),
    ]
    if options["method"] != "auto":
        parts.append(f"the {options['method']} table")
    yield ", ".join(parts)
    if isinstance(criterion := options["criterion"], Criterion):
        yield f"each segment: {criterion.describe(track)}"
    elif criterion is None:
        yield "a segment may be as short as one bridge"
    if classes := options["classes"]:
        listed = (f"{name} {format_number(variance)}" for name, variance in classes.items())
        yield f"classes: {', '.join(listed)}"
    if variances := options["variances"]:
        more = len(variances) - VARIANCES_LISTED
        first = ", ".join(map(format_number, variances[:VARIANCES_LISTED]))
        yield f"variances: {first}" + (f" and {more:,} more" if more > 0 else "")


def _gap_in_words(max_gap: Duration, track: Trajectory) -> str:
    if isinstance(max_gap, int | float):
        return "never" if max_gap == math.inf else format_quantity(max_gap, track.time_unit)
    return str(max_gap)

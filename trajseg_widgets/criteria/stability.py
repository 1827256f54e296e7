"""The stability diagram of a criterion's parameter (Alewijnse §2.7)."""

import heapq
import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from sortedcontainers import SortedDict

from ..arrays import Floats
from ..checks import check_count, check_number, check_positive
from ..segmentation import NO_SEGMENTATION, NoSegmentation, StabilityCurve
from ..trajectory import Duration, Trajectory
from ..trajectory.durations import is_clock_duration
from .cache import MatrixCache
from .criterion import Criterion, Monotonicity
from .greedy import greedy_steps
from .solver import check_track, solve_prefixes
from .states import StateGraph

RulesFor = Callable[[Any], Criterion | StateGraph]

# Double-and-search spends on one segment about what the sweeps spend on this many fixes.
FIXES_PER_GREEDY_SEGMENT = 2_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SampledCurve(StabilityCurve):
    """A curve known at `samples`, one for each count. Its edges lie halfway between them."""

    samples: Floats


def parameter_stability(
    track: Trajectory, rules_for: RulesFor, bounds: tuple[Any, Any], **options: Any
) -> SampledCurve:
    """The number of segments of `rules_for(value)` between `bounds`, with its plateaus ranked.

    This is the last of `stability_curves`, and takes the same options.
    """
    return deque(stability_curves(track, rules_for, bounds, **options), maxlen=1).pop()


def stability_curves(
    track: Trajectory,
    rules_for: RulesFor,
    bounds: tuple[Any, Any],
    *,
    samples: int = 33,
    resolution: float = 1e-3,
    max_solves: int = 200,
    log_scale: bool = False,
    whole_numbers: bool = False,
    parameter: str = "parameter",
    max_gap: Duration | None = None,
    cache: MatrixCache | None = None,
) -> Iterator[SampledCurve]:
    """Yield ever finer curves, one solve each; stop at any time (§2.7).

    The widest interval is halved until there are at least `samples` even samples. After that only
    those whose ends differ are, down to `resolution` times the range or until `max_solves`. Give
    `whole_numbers` for a parameter that counts.
    """
    check_track(track)
    low, high = _checked_bounds(track, bounds, log_scale, whole_numbers)
    even_width = 1 / (check_count("samples", samples, at_least=2) - 1)
    check_positive("resolution", resolution)
    check_count("max_solves", max_solves, at_least=2)
    known = MatrixCache() if cache is None else cache
    stretches = track.with_max_gap(max_gap).stretches
    unsplit_count = len(stretches) - 1 + sum(first < last for first, last in stretches)
    counts = SortedDict()

    def middle(a: Any, b: Any) -> Any:
        return np.sqrt(a * b) if log_scale else (a + b) / 2

    def solve(value: float) -> SampledCurve:
        counts[value] = count_segments(track, StateGraph.of(rules_for(value)), max_gap, known)
        values = np.array(counts.keys(), np.float64)
        return SampledCurve(
            edges=np.concatenate([[low], middle(values[:-1], values[1:]), [high]]),
            counts=np.array(counts.values()),
            samples=values,
            parameter=parameter,
            unsplit_count=unsplit_count,
            log_scale=log_scale,
        )

    def refine() -> Iterator[SampledCurve]:
        yield solve(low)
        yield solve(high)
        intervals = [(-1.0, low, high)]  # Minus the share of the range, so the widest comes first.
        while intervals:
            share, left, right = heapq.heappop(intervals)
            value = round(middle(left, right)) if whole_numbers else float(middle(left, right))
            changes = counts[left] != counts[right] and -share > resolution
            if left < value < right and (changes or -share > even_width):
                yield solve(value)
                heapq.heappush(intervals, (share / 2, left, value))
                heapq.heappush(intervals, (share / 2, value, right))

    return islice(refine(), max_solves)


def _checked_bounds(
    track: Trajectory, bounds: tuple[Any, Any], log_scale: bool, whole_numbers: bool
) -> tuple[float, float]:
    if len(bounds) != 2:
        raise ValueError(f"bounds must be the lowest and the highest value, not {bounds!r}.")
    low, high = (
        track.to_time_units(end) if is_clock_duration(end) else check_number("A bound", end)
        for end in bounds
    )
    if not -math.inf < low < high < math.inf:
        raise ValueError(f"bounds must be finite and rising, but are {bounds!r}.")
    if log_scale:
        check_positive("The lower bound of a log scale", low)
    return (math.floor(low), math.ceil(high)) if whole_numbers else (low, high)


def count_segments(
    track: Trajectory, graph: StateGraph, max_gap: Duration | None, cache: MatrixCache
) -> int:
    """The number of segments in the optimum, or `NO_SEGMENTATION`."""
    kinds = {state.criterion.monotonicity for state in graph.states.values()}
    budget = len(track) // FIXES_PER_GREEDY_SEGMENT
    if budget and kinds == {Monotonicity.DECREASING} and graph.transitions is None:
        # Greedy is optimal here (Theorem 2), and quicker while the segments are few.
        try:
            count = sum(1 for _ in islice(greedy_steps(track, graph, max_gap, cache), budget))
        except NoSegmentation:
            return NO_SEGMENTATION
        if count < budget:
            return count
    optimum = solve_prefixes(track, graph, max_gap, cache)
    if optimum.dead_end is not None:
        return NO_SEGMENTATION
    return len(optimum.segments_to(len(track) - 1)[1])

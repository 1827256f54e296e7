"""The stability diagram of a criterion's parameter (Alewijnse §2.7)."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sized
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_count, check_number, check_positive
from ..segmentation import NO_SEGMENTATION, NoSegmentation, StabilityCurve
from ..trajectory import Duration, Trajectory
from ..trajectory.durations import is_clock_duration
from .cache import MatrixCache
from .criterion import Criterion, Monotonicity
from .greedy import greedy_steps
from .solver import checked_track, solve_prefixes
from .states import StateGraph

RulesFor = Callable[[Any], Criterion | StateGraph]

# Double-and-search spends on one segment about what the sweeps spend on this many fixes.
FIXES_PER_GREEDY_SEGMENT = 2_000
# By default a curve may solve this many fixes in all, and never gets fewer solves than this.
WORK, FEWEST_SOLVES = 20_000_000, 200


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SampledCurve(StabilityCurve):
    """A curve known at `samples`, one for each count. Its edges lie halfway between them.

    It is `finished` once every change that was seen is located to the resolution asked for.
    """

    samples: Floats
    finished: bool = True

    def __repr__(self) -> str:
        note = f"; unfinished after {len(self.samples):,} solves (see max_solves)"
        return super().__repr__() if self.finished else f"{super().__repr__()[:-1]}{note}>"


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
    max_solves: int | None = None,
    log_scale: bool = False,
    whole_numbers: bool = False,
    parameter: str = "parameter",
    max_gap: Duration | None = None,
    cache: MatrixCache | None = None,
) -> Iterator[SampledCurve]:
    """Yield ever finer curves, one solve each; stop at any time (§2.7).

    The widest interval is halved until there are at least `samples` even samples. After that only
    those whose ends differ are, beside the broadest plateaus first, down to `resolution` times the
    range or until `max_solves`: by default 2 × 10⁷ / n, and at least 200. Give `whole_numbers` for
    a parameter that counts.
    """
    track = checked_track(track, max_gap)
    if not callable(rules_for):
        raise TypeError(
            "Give a function from the parameter's value to the rules, such as "
            f"lambda radius: Disk(radius), not {rules_for!r}."
        )
    low, high = _checked_bounds(track, bounds, log_scale, whole_numbers)
    even_width = 1 / (check_count("samples", samples, at_least=2) - 1)
    check_positive("resolution", resolution)
    if max_solves is None:
        max_solves = max(WORK // len(track), FEWEST_SOLVES)
    check_count("max_solves", max_solves, at_least=2)
    known = MatrixCache() if cache is None else cache
    stretches = track.stretches
    unsplit_count = len(stretches) - 1 + sum(first < last for first, last in stretches)

    def middle(a: Floats, b: Floats) -> Floats:
        return np.sqrt(a * b) if log_scale else (a + b) / 2

    def solve(value: float) -> int:
        try:
            rules = rules_for(round(value) if whole_numbers else float(value))
        except TypeError as error:
            if whole_numbers or "whole number" not in str(error):
                raise
            raise TypeError(f"{error} Give whole_numbers=True to vary it.") from error
        return count_segments(track, StateGraph.of(rules), None, known)

    def curve(values: Floats, counts: Ints, finished: bool) -> SampledCurve:
        return SampledCurve(
            edges=np.concatenate([[low], middle(values[:-1], values[1:]), [high]]),
            counts=counts,
            samples=values,
            finished=finished,
            parameter=parameter,
            unsplit_count=unsplit_count,
            log_scale=log_scale,
        )

    def refine() -> Iterator[SampledCurve]:
        values, places = np.array([low, high], np.float64), np.array([0.0, 1.0])
        counts = np.array([solve(low)])
        yield curve(values[:1], counts, finished=False)
        counts = np.append(counts, solve(high))
        while True:
            halves = middle(values[:-1], values[1:])
            halves = halves.round() if whole_numbers else halves
            urgency = _urgency(places, counts, even_width, resolution)
            urgency *= (values[:-1] < halves) & (halves < values[1:])
            yield curve(values, counts, finished=not urgency.any())
            if not urgency.any():
                return
            k = int(urgency.argmax())
            counts = np.insert(counts, k + 1, solve(halves[k]))
            values = np.insert(values, k + 1, halves[k])
            places = np.insert(places, k + 1, (places[k] + places[k + 1]) / 2)

    return islice(refine(), max_solves)


def _urgency(places: Floats, counts: Ints, even_width: float, resolution: float) -> Floats:
    """How soon to halve each interval between the samples, which lie at `places` from 0 to 1.

    The even samples come first. A change then ranks by the broadest that a plateau on either side
    of it could turn out, since that decides the most stable value. Zero means never.
    """
    widths, changes = np.diff(places), np.flatnonzero(np.diff(counts))
    broadest = np.append(places[changes + 1], 1.0) - np.append(0.0, places[changes])
    urgency = np.zeros(len(widths))
    urgency[changes] = np.maximum(broadest[:-1], broadest[1:]) * (widths[changes] > resolution)
    return np.where(widths > even_width, 1 + widths, urgency)


def _checked_bounds(
    track: Trajectory, bounds: tuple[Any, Any], log_scale: bool, whole_numbers: bool
) -> tuple[float, float]:
    if isinstance(bounds, str) or not isinstance(bounds, Sized) or len(bounds) != 2:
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

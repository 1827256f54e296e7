"""The stability diagram of a criterion's parameter (Alewijnse §2.7)."""

import math
from collections import deque
from collections.abc import Iterator, Sized
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from ..arrays import Floats
from ..checks import check_count, check_number, check_positive
from ..segmentation import Plateau, Segmentation, StabilityCurve
from ..trajectory import Duration, Trajectory
from ..trajectory.durations import is_clock_duration
from .cache import MatrixCache
from .family import RuleFamily, RulesFor
from .solver import checked_track
from .tally import Tally

# By default a curve may solve this many fixes in all, and never gets fewer solves than this.
WORK, FEWEST_SOLVES = 20_000_000, 200


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SampledCurve(StabilityCurve):
    """A criterion's stability curve, which is known only at the values that were solved.

    `parameter_stability` makes one.

    Attributes:
        edges, counts, parameter, unsplit_count, log_scale, spans_extremes: As for
            `StabilityCurve`. The edges lie halfway between the samples.
        samples: The value that was solved for each count.
        contrasts: How far each sample tells the states apart, from 0 to 1. The count is steady too
            where one state takes the whole track, so a plateau ranks by breadth times contrast.
        finished: Whether every change that was seen is located to the resolution asked for.
        family: The track and the rules, for solving further values.

    Example:
        >>> track = ts.datasets.teaching_track().track
        >>> curve = ts.parameter_stability(track, lambda w: ts.criteria.Range("speed", w), (0, 5))
        >>> np.round(curve.unchanged_around(1.5), 1).tolist()
        [1.0, 2.0]
    """

    samples: Floats
    contrasts: Floats
    finished: bool = True
    family: RuleFamily

    def _middle(self, low: float, high: float) -> float:
        middle = super()._middle(low, high)
        return round(middle) if self.family.whole_numbers else middle

    def _weight(self, plateau: Plateau) -> float:
        return self.contrasts.item(self.edges[1:-1].searchsorted(plateau.value))

    def most_stable_near(self, value: Duration) -> Plateau | None:
        """Find a steadier value near the one in use, which keeps the states much the same.

        A plateau can be steady and still describe another behaviour, as when a flight becomes a
        halt. So each candidate is solved, and at most 5% of the distance and of the time may
        change its state.

        Args:
            value: The value in use. A duration may be a text such as "48h".

        Returns:
            The best such plateau that is near, convincing, and no narrower than the one on which
            `value` lies. None if there is no such plateau.
        """
        number = _in_track_units(self.family.track, "value", value)
        candidates = self._worth_moving_to(number)
        return next(self.family.alike(number, candidates), None) if candidates else None

    def same_count_around(self, value: Duration) -> tuple[float, float]:
        """Find how far a value can move before the number of segments changes.

        Args:
            value: A value in the curve's range that has a segmentation.

        Returns:
            The lowest and the highest sample on its plateau, or `value` if that is further out.
        """
        number = _in_track_units(self.family.track, "value", value)
        below, above = self._samples_beside(number)
        return min([number, *below]), max([number, *above])

    def unchanged_around(self, value: Duration) -> tuple[float, float]:
        """Find how far a value can move before any breakpoint or state changes.

        The count can stay the same while breakpoints move. This bisects the samples of the plateau
        on either side of the value, in about ten solves.

        Args:
            value: A value in the curve's range that has a segmentation.

        Returns:
            The lowest and the highest value found to give the very same segmentation.
        """
        return deque(self.unchanged_ranges(value), maxlen=1).pop()

    def unchanged_ranges(self, value: Duration) -> Iterator[tuple[float, float]]:
        """Do the work of `unchanged_around` one solve at a time, so that it can stop early.

        Args:
            value: As for `unchanged_around`.

        Yields:
            The range that is known so far.
        """
        number = _in_track_units(self.family.track, "value", value)
        ends, sides = [number, number], self._samples_beside(number)
        present = self.family.solve(number)
        yield number, number
        for side, outwards in enumerate(sides):
            # Most plateaus keep their result to the end, so that is tried first.
            tried = len(outwards) - 1
            while outwards:
                if _is_same(present, self.family.solve(outwards[tried], keep=False)):
                    ends[side], outwards = outwards[tried], outwards[tried + 1 :]
                else:
                    outwards = outwards[:tried]
                tried = len(outwards) // 2
                yield ends[0], ends[1]

    def _samples_beside(self, value: float) -> tuple[list[float], list[float]]:
        """The samples of a value's plateau below it and above it, each from near to far."""
        low, high = super().same_count_around(value)
        samples = self.samples[(low <= self.samples) & (self.samples <= high)]
        return samples[samples < value][::-1].tolist(), samples[samples > value].tolist()

    def __repr__(self) -> str:
        note = f"; unfinished after {len(self.samples):,} solves (see max_solves)"
        return super().__repr__() if self.finished else f"{super().__repr__()[:-1]}{note}>"


def parameter_stability(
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
) -> SampledCurve:
    """Find how the number of segments depends on one number in the rules (§2.7).

    The range is sampled evenly, and then more finely wherever the count changes. A change that
    comes and goes between two samples is missed.

    Args:
        track: The track to segment.
        rules_for: A function from the parameter's value to a criterion or a state graph.
        bounds: The lowest and the highest value, in the parameter's unit. A duration may be a text
            such as "48h".
        samples: The least number of evenly spaced values to solve. The default is 33.
        resolution: How closely to locate each change, as a share of the axis. The default is 0.001.
        max_solves: The most values to solve. For n fixes the default is 2 × 10⁷ / n, and at least
            200.
        log_scale: Whether to space values, and measure plateaus, by ratio. The default is False.
        whole_numbers: Whether the parameter counts something. The default is False.
        parameter: The parameter's name, for the axis.
        max_gap: Longer steps are gaps. By default the track decides.
        cache: A `MatrixCache` to share with other solves. By default the curve has its own.

    Returns:
        The curve, with its `plateaus` ranked and the best one in `most_stable`.

    Example:
        >>> track = ts.datasets.teaching_track().track
        >>> curve = ts.parameter_stability(track, lambda w: ts.criteria.Range("speed", w), (0, 5))
        >>> best = curve.most_stable
        >>> best.segments, round(best.low), round(best.high)
        (3, 2, 4)
    """
    curves = stability_curves(
        track,
        rules_for,
        bounds,
        samples=samples,
        resolution=resolution,
        max_solves=max_solves,
        log_scale=log_scale,
        whole_numbers=whole_numbers,
        parameter=parameter,
        max_gap=max_gap,
        cache=cache,
    )
    return deque(curves, maxlen=1).pop()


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
    """Do the work of `parameter_stability` one solve at a time, so that it can stop early.

    The widest interval is halved until there are enough even samples. After that, only intervals
    whose ends differ are halved, beginning beside the broadest plateaus.

    Args:
        track, rules_for, bounds, samples, resolution, max_solves, log_scale, whole_numbers: As
            for `parameter_stability`.
        parameter, max_gap, cache: Likewise.

    Yields:
        Ever finer curves, each with one more sample than the last.

    Example:
        >>> track = ts.datasets.teaching_track().track
        >>> curves = ts.criteria.stability_curves(track, ts.criteria.Disk, (3, 9))
        >>> [len(next(curves).samples) for _ in range(3)]
        [1, 2, 3]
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
    family = RuleFamily(track, rules_for, whole_numbers, MatrixCache.of(cache))
    stretches = track.stretches
    unsplit_count = len(stretches) - 1 + sum(first < last for first, last in stretches)

    def middle(a: Floats, b: Floats) -> Floats:
        return np.sqrt(a * b) if log_scale else (a + b) / 2

    def curve(solved: Floats, finished: bool) -> SampledCurve:
        _, values, counts, contrasts = solved.T
        return SampledCurve(
            edges=np.concatenate([[low], middle(values[:-1], values[1:]), [high]]),
            counts=counts.astype(np.int64),
            samples=values,
            contrasts=contrasts,
            finished=finished,
            # A cache of our own would stay alive for as long as the curve.
            family=replace(family, cache=MatrixCache.of(cache)),
            parameter=parameter,
            unsplit_count=unsplit_count,
            log_scale=log_scale,
        )

    def refine() -> Iterator[SampledCurve]:
        # A row a sample: its place along the axis from 0 to 1, its value, and its tally.
        solved = np.array([[0.0, low, *family.tally(low)]])
        yield curve(solved, finished=False)
        solved = np.vstack([solved, [1.0, high, *family.tally(high)]])
        ready: dict[float, Tally] = {}
        while True:
            places, values, counts, _ = solved.T
            halves = middle(values[:-1], values[1:])
            halves = halves.round() if whole_numbers else halves
            urgency = _urgency(places, counts, even_width, resolution)
            urgency *= (values[:-1] < halves) & (halves < values[1:])
            yield curve(solved, finished=not urgency.any())
            if not urgency.any():
                return
            k = int(urgency.argmax())
            if halves[k] not in ready:
                # Spare cores solve the next most urgent, so the curve is the same on any machine.
                due = halves[np.argsort(-urgency, kind="stable")[: np.count_nonzero(urgency)]]
                unsolved = (value for value in due.tolist() if value not in ready)
                ready |= family.tally_some(islice(unsolved, max_solves - len(solved)))
            sample = [(places[k] + places[k + 1]) / 2, halves[k], *ready.pop(halves[k])]
            solved = np.vstack([solved[: k + 1], sample, solved[k + 1 :]])

    return islice(refine(), max_solves)


def _urgency(places: Floats, counts: Floats, even_width: float, resolution: float) -> Floats:
    """How soon to halve each interval between the samples, which lie at `places` from 0 to 1.

    The even samples come first. A change then ranks by the broadest that a plateau on either side
    of it could turn out, since that decides the most stable value. Zero means never.
    """
    widths, changes = np.diff(places), np.flatnonzero(np.diff(counts))
    broadest = np.append(places[changes + 1], 1.0) - np.append(0.0, places[changes])
    urgency = np.zeros(len(widths))
    urgency[changes] = np.maximum(broadest[:-1], broadest[1:]) * (widths[changes] > resolution)
    return np.where(widths > even_width, 1 + widths, urgency)


def _is_same(a: Segmentation, b: Segmentation) -> bool:
    return np.array_equal(a.breakpoints, b.breakpoints) and a.states == b.states


def _in_track_units(track: Trajectory, name: str, value: Any) -> float:
    return track.to_time_units(value) if is_clock_duration(value) else check_number(name, value)


def _checked_bounds(
    track: Trajectory, bounds: tuple[Any, Any], log_scale: bool, whole_numbers: bool
) -> tuple[float, float]:
    if isinstance(bounds, str) or not isinstance(bounds, Sized) or len(bounds) != 2:
        raise ValueError(f"bounds must be the lowest and the highest value, not {bounds!r}.")
    low, high = (_in_track_units(track, "A bound", end) for end in bounds)
    if not -math.inf < low < high < math.inf:
        raise ValueError(f"bounds must be finite and rising, but are {bounds!r}.")
    if whole_numbers:
        low, high = math.floor(low), math.ceil(high)
    if log_scale:
        check_positive("The lower bound of a log scale", low)
    return low, high

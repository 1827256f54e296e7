"""How large a track's steps, extent and attributes are, measured once from a sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Self, TypeVar
from weakref import WeakKeyDictionary, ref

import numpy as np

from ..arrays import Floats, Ints
from ..trajectory import Trajectory

Result = TypeVar("Result")

SAMPLE_SIZE = 2_000
REPEATED_SHARE = 0.05


@dataclass(frozen=True)
class Scales:
    """Typical sizes in the track's units. The defaults stand in for no track.

    `duration` is that of the longest stretch without a gap. `grid` is the shortest step if
    positions often repeat exactly, as whole pixels do, and zero otherwise; the rest is positive.
    """

    step_length: float = 100.0
    extent: float = 100_000.0
    length: float = 1_000_000.0
    step_duration: float = 60.0
    duration: float = 30 * 86_400.0
    n_fixes: int = 1_000
    grid: float = 0.0
    _quantiles: dict[str, Floats] = field(default_factory=dict, compare=False)

    @classmethod
    def measure(cls, track: Trajectory) -> Self:
        """The scales of a track of at least two fixes."""
        firsts = sample_fixes(len(track) - 1)
        steps = np.linalg.norm(track.cartesian[firsts + 1] - track.cartesian[firsts], axis=-1)
        moving = steps[steps > 0]
        starts, lasts = np.append(0, track.gaps + 1), np.append(track.gaps, len(track) - 1)
        points = track.cartesian[np.append(firsts, len(track) - 1)]
        extent = max(float(np.linalg.norm(np.ptp(points, axis=0))), steps.max()) or 1.0
        return cls(
            step_length=float(np.median(moving)) if len(moving) else extent / 10,
            extent=float(extent),
            length=float(max(steps.mean() * (len(track) - 1), extent)),
            step_duration=float(np.median(track.time[firsts + 1] - track.time[firsts])),
            duration=float(np.max(track.time[lasts] - track.time[starts])) or track.duration,
            n_fixes=len(track),
            grid=grid_size(steps),
        )


def grid_size(step_lengths: Floats) -> float:
    """The shortest step if positions often repeat exactly, as whole pixels do, and else zero."""
    moving = step_lengths[step_lengths > 0]
    on_a_grid = 0 < len(moving) < (1 - REPEATED_SHARE) * len(step_lengths)
    return float(moving.min()) if on_a_grid else 0.0


def once_per_track(measure: Callable[[Trajectory], Result]) -> Callable[[Trajectory], Result]:
    """Keep a measurement for as long as its track lives: sliders ask many times a second."""
    known: WeakKeyDictionary[Trajectory, Result] = WeakKeyDictionary()

    @wraps(measure)
    def recall(track: Trajectory) -> Result:
        if track not in known:
            known[track] = measure(track)
        return known[track]

    return recall


def once_per_study(
    measure: Callable[[Sequence[Trajectory]], Result],
) -> Callable[[Sequence[Trajectory]], Result]:
    """Keep a track's measurement alone, and that of the latest study that it was the first of."""
    known = once_per_track(lambda track: dict[bool, tuple[list[ref[Trajectory]], Result]]())

    @wraps(measure)
    def recall(tracks: Sequence[Trajectory]) -> Result:
        kept, members, is_alone = known(tracks[0]), list(map(ref, tracks)), len(tracks) == 1
        if is_alone not in kept or kept[is_alone][0] != members:
            kept[is_alone] = members, measure(tracks)
        return kept[is_alone][1]

    return recall


_measured = once_per_track(Scales.measure)


def scales_of(track: Trajectory | None) -> Scales:
    """The track's scales, or the defaults where there is no step to measure."""
    return Scales() if track is None or len(track) < 2 else _measured(track)


def attribute_quantiles(track: Trajectory | None, attribute: str) -> Floats:
    """The attribute's percentiles 0 to 100; those of 0 to 10 if the track has no such values."""
    known = scales_of(track)._quantiles
    if attribute not in known:
        values = np.empty(0)
        if track is not None and attribute in track.attribute_names:
            values = track.attribute(attribute)
            values = values[np.isfinite(values)]
        values = values[sample_fixes(len(values))] if len(values) else np.array([0.0, 10.0])
        known[attribute] = np.percentile(values, np.arange(101))
    return known[attribute]


def sample_fixes(count: int) -> Ints:
    """Rising indices below `count`: all of them, or a seeded sample, which no rhythm can fool."""
    if count <= SAMPLE_SIZE:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, SAMPLE_SIZE, replace=False))

"""A study's fixes on one clock, measured in windows of time.

The windows are a sample spread evenly over time, so neither a tag's schedule nor any one fix has
much say, and the cost hardly grows with the number of fixes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Ints
from ..trajectory import Trajectory
from .bad_fixes import distances, doubtful_fixes
from .scales import sample_fixes

WINDOWS = 2_000
FIXES_PER_WINDOW = 7
SHUFFLES = 20


class Windows(NamedTuple):
    """For each window, half the greatest distance between its fixes, and its middle step."""

    sizes: Floats
    middle_steps: Ints


@dataclass(frozen=True)
class PooledFixes:
    """The fixes of several tracks, less those that are too doubtful to measure.

    Stretch k runs from fix `firsts[k]` to `lasts[k]`. No window or step leaves its stretch.
    """

    points: Floats
    time: Floats
    firsts: Ints
    lasts: Ints

    @classmethod
    def of(cls, tracks: Sequence[Trajectory]) -> Self:
        """The pool of tracks that have at least two fixes each, whatever their order."""
        tracks = sorted(tracks, key=lambda t: (t.duration, len(t), t.x.sum(), t.y.sum()))
        starts = np.cumsum([0, *(track.duration for track in tracks)])
        offsets = np.cumsum([0, *map(len, tracks)])
        is_sound, is_first = np.ones(offsets[-1], np.bool_), np.zeros(offsets[-1], np.bool_)
        for track, offset in zip(tracks, offsets, strict=False):
            is_sound[offset + doubtful_fixes(track)] = False
            is_first[offset + track.gaps + 1] = is_first[offset] = True
        stretches = np.cumsum(is_first)[is_sound]
        if np.diff(stretches).all():  # No step is left, so gaps and spikes must be measured too.
            is_sound[:], stretches = True, np.repeat(offsets[:-1], np.diff(offsets))
        firsts = np.flatnonzero(np.diff(stretches, prepend=-1))
        times = [track.time + start for track, start in zip(tracks, starts, strict=False)]
        return cls(
            points=np.concatenate([track.cartesian for track in tracks]).compress(is_sound, axis=0),
            time=np.concatenate(times)[is_sound],
            firsts=firsts,
            lasts=np.append(firsts[1:], len(stretches)) - 1,
        )

    @cached_property
    def steps(self) -> Ints:
        """A sample of the fixes that start a step."""
        steps = np.delete(np.arange(len(self.time)), self.lasts)
        return steps[sample_fixes(len(steps))]

    @cached_property
    def stretch_durations(self) -> Floats:
        """How long each stretch lasts."""
        return self.time[self.lasts] - self.time[self.firsts]

    @property
    def mean_step(self) -> float:
        """The mean time between fixes."""
        return float(self.stretch_durations.sum() / (self.lasts - self.firsts).sum())

    def distances(self, origins: Ints, targets: Ints) -> Floats:
        """The straight distance between each pair of fixes."""
        return distances(self.points[origins], self.points[targets])

    def step_lengths(self, steps: Ints) -> Floats:
        """The distance from each of these fixes to the next."""
        return self.distances(steps, steps + 1)

    def step_durations(self, steps: Ints) -> Floats:
        """The time from each of these fixes to the next."""
        return self.time[steps + 1] - self.time[steps]

    def speeds(self, steps: Ints) -> Floats:
        """The speed from each of these fixes to the next."""
        return self.step_lengths(steps) / self.step_durations(steps)

    def windows(self, duration: float) -> Windows:
        """Windows of that duration. Like a stop, each reaches out to a fix at either end."""
        duration = min(duration, self.stretch_durations.max())
        room = self.stretch_durations - duration
        weights = np.where(room >= 0, room + duration, 0)
        ends = np.cumsum(weights)
        # One window in each equal share of the time, at a random place that no rhythm can fool.
        shares = (np.arange(WINDOWS) + np.random.default_rng(0).random(WINDOWS)) / WINDOWS
        stretches = np.searchsorted(ends, shares * ends[-1])
        along = 1 - (ends[stretches] - shares * ends[-1]) / weights[stretches]
        firsts, lasts = self.firsts[stretches], self.lasts[stretches]
        starts = self.time[firsts] + along * room[stretches]
        fixes = np.searchsorted(self.time, np.linspace(starts, starts + duration, FIXES_PER_WINDOW))
        middle_steps = (fixes[FIXES_PER_WINDOW // 2] - 1).clip(firsts, lasts - 1)
        fixes[0] -= 1
        positions = self.points[fixes.clip(firsts, lasts)]
        spans = [distances(positions[:k], positions[k]).max(axis=0) for k in range(1, len(fixes))]
        return Windows(np.max(spans, axis=0) / 2, middle_steps)

    @cached_property
    def shuffled(self) -> Self:
        """Walks that take the sampled steps in random orders, and so pause only by chance.

        Each walk is a stretch. Its steps are even in time, or else a tag's silences at rest would
        pass for chance.
        """
        orders = np.random.default_rng(0).permuted(np.tile(self.steps, (SHUFFLES, 1)), axis=1)
        steps = np.pad(orders, ((0, 0), (1, 0)), "edge").ravel()
        points = np.cumsum(self.points[steps + 1] - self.points[steps], axis=0)
        firsts = np.arange(SHUFFLES) * (len(self.steps) + 1)
        time = self.mean_step * np.arange(len(steps), dtype=np.float64)
        return type(self)(points, time, firsts, firsts + len(self.steps))

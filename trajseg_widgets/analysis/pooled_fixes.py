"""A study's fixes on one clock, measured in windows of time.

The windows are a sample spread evenly over time, so neither a tag's schedule nor any one fix has
much say, and the cost hardly grows with the number of fixes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from ..trajectory import Trajectory
from .bad_fixes import distances, doubtful_fixes
from .scales import sample_fixes

WINDOWS = 2_000
# A window is measured by its two ends and this many fixes between them.
INNER_FIXES = 5
# A closer look takes this many times the fixes, in as many times fewer windows.
CLOSER_LOOK = 10
SHUFFLES = 20
# Neither stops nor moves count as a kind of movement below this share of the windows.
SMALLEST_SHARE = 0.05


class Windows(NamedTuple):
    """For each window, half the greatest distance between its fixes, its middle step and ends."""

    sizes: Floats
    middle_steps: Ints
    opens: Ints
    closes: Ints


@dataclass(frozen=True)
class PooledFixes:
    """The fixes of several tracks, less those that are too doubtful to measure.

    Stretch k runs from fix `firsts[k]` to `lasts[k]`. No window or step leaves its stretch.
    `track_firsts` holds the first fix of each track.
    """

    points: Floats
    time: Floats
    firsts: Ints
    lasts: Ints
    track_firsts: Ints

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
            track_firsts=np.flatnonzero(is_sound).searchsorted(offsets[:-1]),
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
        # The windows and their fixes lie at random in equal shares, which no rhythm can fool.
        random = np.random.default_rng(0)
        shares = (np.arange(WINDOWS) + random.random(WINDOWS)) / WINDOWS
        stretches = np.searchsorted(ends, shares * ends[-1])
        along = 1 - (ends[stretches] - shares * ends[-1]) / weights[stretches]
        firsts, lasts = self.firsts[stretches], self.lasts[stretches]
        starts = self.time[firsts] + along * room[stretches]
        opens, middle, closes = self.time.searchsorted(np.linspace(starts, starts + duration, 3))
        opens, closes = (opens - 1).clip(firsts, lasts), closes.clip(firsts, lasts)
        inner = _fixes_between(opens, closes, INNER_FIXES, random)
        points = self.points[np.vstack([opens, inner, closes])]
        spans = [distances(points[:k], points[k]).max(axis=0) for k in range(1, len(points))]
        sizes, reaches = np.max(spans, axis=0) / 2, self.time[closes] - self.time[opens]

        # A window is in a silence if it holds no fix, or must reach twice as far in time as others
        # do. Its size is then not comparable with theirs, and would pass for another behaviour.
        least = max(reaches.min(), duration)
        is_silent = (closes - opens < 2) | (reaches > least + max(least, 2 * self.mean_step))
        if is_silent.any() and not is_silent.all():
            shares = np.minimum(least / reaches[is_silent], 1)
            sizes[is_silent] = _unseen_sizes(sizes[is_silent], shares, sizes[~is_silent], random)
        return Windows(sizes, (middle - 1).clip(firsts, lasts - 1), opens, closes)

    def confirms_stops(self, windows: Windows, radius: float) -> bool:
        """Whether most windows that seem to fit a disk still may, on a closer look.

        A few fixes can all miss an animal's daily outings, and so show a stay of weeks.
        """
        still = np.flatnonzero(windows.sizes <= radius)[::CLOSER_LOOK]
        opens, closes = windows.opens[still], windows.closes[still]
        inner = _fixes_between(opens, closes, CLOSER_LOOK * INNER_FIXES, np.random.default_rng(0))
        farthest = self.distances(opens, inner).max(axis=0)
        return 2 * int(np.sum(farthest > 2 * radius)) <= len(still)

    @cached_property
    def shuffled(self) -> Self:
        """Walks that take the sampled steps in random orders, and so pause only by chance.

        Each walk is a stretch. Its steps are even in time, or else a tag's silences at rest would
        pass for chance. Each track is shuffled by itself, or else a slow animal would be a stop.
        """
        tracks = self.track_firsts.searchsorted(self.steps, side="right")
        places = tracks + np.random.default_rng(0).random((SHUFFLES, len(tracks)))
        steps = np.pad(self.steps[places.argsort(axis=1)], ((0, 0), (1, 0)), "edge").ravel()
        points = np.cumsum(self.points[steps + 1] - self.points[steps], axis=0)
        firsts = np.arange(SHUFFLES) * (len(self.steps) + 1)
        time = self.mean_step * np.arange(len(steps), dtype=np.float64)
        return type(self)(points, time, firsts, firsts + len(self.steps), firsts)


def _fixes_between(opens: Ints, closes: Ints, count: int, random: Generator) -> Ints:
    """A column for each window, with a random fix from each of `count` equal shares of it."""
    parts = (np.arange(count) + random.random((len(opens), count))).T / count
    return np.minimum(opens + 1 + (parts * (closes - opens - 1)).astype(np.int64), closes)


def _unseen_sizes(across: Floats, shares: Floats, seen: Floats, random: Generator) -> Floats:
    """Sizes for windows in silences, drawn from the `seen` ones that each silence allows.

    A window takes a share of its silence, so it moves at least that share of the way `across` and
    at most all of it. A sleep in a den thus stays still, and a night's flight stays a move, but a
    steady walk looks as it does by day. Two fixes lie closer together than seven do, so none is
    made stiller than the stillest kind of window that was seen.
    """
    seen = np.sort(seen)
    least, most = across * shares, np.maximum(across, np.quantile(seen, SMALLEST_SHARE))
    lowest, highest = np.searchsorted(seen, [least, most])
    ranks = random.uniform(lowest, highest, len(across)).astype(np.int64)
    return np.clip(seen[ranks.clip(max=len(seen) - 1)], least, most)

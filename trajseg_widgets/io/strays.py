"""Fixes that can't be true: a position that the track leaps to, or a date decades from the rest.

Each function takes one individual's fixes in order of time, which is in seconds.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Bools, Floats
from ..trajectory.durations import SECONDS_IN

# Lesser errors are the business of `remove_spikes`, where the user knows the animal.
SHORTEST_LEAP = 1_000_000.0  # metres
LONGEST_RUN = 10  # More fixes in a row than this are a stay, wherever they are.
LARGEST_SHARE = 1 / 3  # If more of a track than this seems astray, it has no "rest" to judge by.
TIMES_OWN_STEPS = 5
# In m/s. No bird keeps up the first for a day, and nothing that carries a tag outruns the second.
FASTEST_ANIMAL, FASTEST_AIRLINER = 40.0, 350.0
GAP_IN_STEPS = 5

DECADE = 3652 * SECONDS_IN["d"]
# GPS counts weeks in ten bits, so a receiver that misses the count's overflow is this far off.
WEEK_ROLLOVER = 1024 * 7 * SECONDS_IN["d"]


class OwnSteps(NamedTuple):
    """A long step of a track, in metres, and the usual time between its fixes."""

    length: float
    duration: float

    def rule_out(self, lengths: Floats, durations: Floats) -> bool:
        """Whether a track with such steps can't have made these: one leap, or one out and back."""
        speeds = lengths / np.maximum(durations, 1.0)
        own_reach = self.length * np.maximum(1, durations / self.duration)
        is_unlike_track = lengths > TIMES_OWN_STEPS * own_reach
        # While its tag is off, an animal may be flown elsewhere.
        is_explained = (durations > GAP_IN_STEPS * self.duration) & (speeds < FASTEST_AIRLINER)
        # Adding the speeds halves the limit for a trip that has to come straight back.
        return bool(speeds[is_unlike_track & ~is_explained].sum() > FASTEST_ANIMAL)


def leaps(points: Floats, time: Floats) -> Bools:
    """The short runs of fixes, far from all around them, that the track can't have reached.

    `points` has a row of Cartesian metres for each fix.
    """
    steps, durations = _distances(points[:-1], points[1:]), np.diff(time)
    is_far, found = _far_from_neighbours(points, steps), np.zeros(len(points), bool)
    is_own = ~is_far[:-1] & ~is_far[1:] & (durations > 0)
    if is_far.mean() > LARGEST_SHARE or is_own.sum() < 2:
        return found
    own = OwnSteps(float(np.quantile(steps[is_own], 0.95)), float(np.median(durations[is_own])))
    for start, stop in np.flatnonzero(np.diff(is_far, prepend=False, append=False)).reshape(-1, 2):
        legs = [step for step in (start - 1, stop - 1) if 0 <= step < len(steps)]
        comes_back = len(legs) == 1 or (
            _distances(points[start - 1], points[stop]) < steps[legs].min() / 2
        )
        is_leap = comes_back and stop - start <= LONGEST_RUN and steps[legs].min() > SHORTEST_LEAP
        found[start:stop] = is_leap and own.rule_out(steps[legs], durations[legs])
    return found


def _far_from_neighbours(points: Floats, steps: Floats) -> Bools:
    """Which fixes near a long step are far from the median of the fixes around them."""
    size = min(2 * LONGEST_RUN + 1, len(points))
    nearby = np.add.outer(np.flatnonzero(steps > SHORTEST_LEAP), np.arange(size) - size // 2 + 1)
    fixes = np.unique(nearby.clip(0, len(points) - 1))
    windows = sliding_window_view(points, size, axis=0)
    medians = np.median(windows[(fixes - size // 2).clip(0, len(windows) - 1)], axis=-1)
    is_far = np.zeros(len(points), bool)
    is_far[fixes] = _distances(points[fixes], medians) > SHORTEST_LEAP
    return is_far


def _distances(origins: Floats, targets: Floats) -> Floats:
    return np.sqrt(((targets - origins) ** 2).sum(axis=-1))


def eras(time: Floats) -> list[slice]:
    """The parts of a track between steps of over a decade, unless such steps are its habit."""
    durations = np.diff(time)
    usual = np.quantile(durations, 0.5, method="lower")
    bounds = [0, *np.flatnonzero(durations > max(DECADE, 100 * usual)) + 1, len(time)]
    return list(map(slice, bounds[:-1], bounds[1:]))


def stray_dates(time: Floats) -> Bools:
    """The fixes of every era but the one that has most."""
    is_stray = np.ones(len(time), bool)
    is_stray[max(eras(time), key=lambda era: (era.stop - era.start, era.start))] = False
    return is_stray


def rollover_shifts(time: Floats, now: float) -> Floats:
    """The seconds to add to each time, where an era joins up with another 1,024 weeks away."""
    shifts, parts = np.zeros(len(time)), eras(time)
    longest_step = max(np.diff(time[part]).max(initial=0) for part in parts)
    for early, late in pairwise(parts):
        moved, other = time[early] + WEEK_ROLLOVER, time[late]
        apart = max(moved[0] - other[-1], other[0] - moved[-1])
        if 0 < apart <= GAP_IN_STEPS * longest_step:
            is_future = other[0] > now
            shifts[late if is_future else early] = -WEEK_ROLLOVER if is_future else WEEK_ROLLOVER
    return shifts

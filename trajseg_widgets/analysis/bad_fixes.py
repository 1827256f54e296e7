"""Which fixes to distrust when measuring a track, and how far off the others may be."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..dbbmm.location_error import choose_location_error
from ..dbbmm.options import DbbmmOptions
from ..trajectory import Trajectory
from ..trajectory.recorded_error import recorded_error
from .scales import once_per_track, sample_fixes

# A spike lies this many times as far from its neighbours as they lie from each other.
# An animal gets farther on a longer outing, so the ratio is multiplied by the fixes in the spike.
SPIKE_RATIO = 5
# So many bad fixes in a row are still found, and a stop may leave out as many.
MOST_OUTLIERS = 3


class Spikes(NamedTuple):
    """Fixes that jump off the track and straight back, and the length of each jump."""

    fixes: Ints
    jumps: Floats


@once_per_track
def find_spikes(track: Trajectory) -> Spikes:
    """Compare each fix with its neighbours, and then with the next ones out."""
    points, jumps = track.cartesian, np.zeros(len(track))
    steps = track.derived("step_length")[:-1]
    usual_step = np.median(steps[sample_fixes(len(steps))])
    # A spike begins and ends with a long step, so only the fixes near one need a look.
    long_steps = np.flatnonzero(steps > (SPIKE_RATIO - 1) * usual_step)
    near = np.add.outer(long_steps, np.arange(1 - MOST_OUTLIERS, MOST_OUTLIERS + 1)).ravel()
    fixes = np.flatnonzero(np.bincount(near.clip(0, len(track) - 1)))
    for lag in range(1, min(MOST_OUTLIERS, (len(track) - 1) // 3) + 1):
        # At an end of the track, both neighbours come from the one side.
        before = points[np.where(fixes < lag, fixes + 2 * lag, fixes - lag)]
        after = points[np.where(fixes + lag >= len(track), fixes - 2 * lag, fixes + lag)]
        jump = np.minimum(distances(points[fixes], before), distances(points[fixes], after))
        is_spike = jump > SPIKE_RATIO * lag * np.maximum(distances(before, after), usual_step)
        jumps[fixes[is_spike]] = jump[is_spike]
    return Spikes(np.flatnonzero(jumps), jumps[jumps > 0])


def distances(origins: Floats, targets: Floats) -> Floats:
    """The straight distance between points whose coordinates run along the last axis."""
    offsets = targets - origins
    return np.sqrt(np.einsum("...i,...i->...", offsets, offsets))


def outliers_needed(track: Trajectory, radius: float, top_speed: float) -> int:
    """The most spikes in one stay that leave a disk of `radius` faster than `top_speed`."""
    fixes, jumps = find_spikes(track)
    before = np.abs(fixes - 1)
    is_bad = (jumps > radius) & (jumps > top_speed * np.abs(track.time[fixes] - track.time[before]))
    if not is_bad.any():
        return 0
    sound = np.delete(np.arange(len(track)), fixes)
    places = track.cartesian[sound[np.searchsorted(sound, fixes[is_bad]) - 1]]
    stays = np.append(0, np.cumsum(distances(places[:-1], places[1:]) > 2 * radius))
    return min(int(np.bincount(stays).max()), MOST_OUTLIERS)


def doubtful_fixes(track: Trajectory) -> Ints:
    """The spikes, and those of the poorer half whose recorded error rivals a step's length."""
    errors, spikes = stated_errors(track), find_spikes(track).fixes
    if not errors.any():
        return spikes
    limit = max(np.median(errors), np.median(track.derived("step_length")[:-1]) / 2)
    return np.union1d(spikes, np.flatnonzero(errors > limit))


@once_per_track
def stated_errors(track: Trajectory) -> Floats:
    """Each fix's error as the dBBMM takes it, if the tag records one; otherwise empty."""
    if track.length_unit != "m" or recorded_error(track.attributes) is None:
        return np.zeros(0)
    return np.atleast_1d(choose_location_error(track, DbbmmOptions()).value)

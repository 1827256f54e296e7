"""A track as a sequence of positions, orientations or speeds (Porikli 2004, Eq. 12 and 13).

A sequence depends on its own track alone, and yet all are in one frame: geographic positions are
Earth-centred, which has no seam and needs no centre that would change with the set of tracks.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..trajectory import Trajectory


class FeatureSequence(NamedTuple):
    """A row of `observations` for each of the track's `fixes`. A step counts at its first fix."""

    observations: Floats
    fixes: Ints


def sequence_of(
    track: Trajectory, feature: str, as_printed: bool = False, stride: int = 1
) -> FeatureSequence:
    """A track's "position", "orientation" or "speed". `stride` is as in `speeds`."""
    if feature == "orientation":
        return slope_angles(track) if as_printed else orientations(track)
    if feature == "speed":
        return step_lengths(track) if as_printed else speeds(track, stride)
    return positions(track)


def positions(track: Trajectory) -> FeatureSequence:
    """x and y, or Earth-centred metres."""
    points = track.cartesian if track.is_geographic else np.column_stack([track.x, track.y])
    return FeatureSequence(points, np.arange(len(track)))


def orientations(track: Trajectory) -> FeatureSequence:
    """Each heading as a point (east, north) of the unit circle, which has no seam at ±π.

    A step of length zero has none. A track that never moves is one point at the circle's centre.
    """
    fixes = _steps_with(track, "heading")
    headings = track.attribute("heading")[fixes]
    return _or_at_rest(np.column_stack([np.sin(headings), np.cos(headings)]), fixes)


def speeds(track: Trajectory, stride: int = 1) -> FeatureSequence:
    """Each step's length over its duration.

    With a `stride` above 1, a step runs from each fix to the one that many usual intervals later.
    """
    fixes = _steps_with(track, "speed")
    if stride == 1 or not len(fixes):
        return _or_at_rest(track.attribute("speed")[fixes, None], fixes)
    time = track.time
    targets = np.searchsorted(time, time[fixes] + (stride - 0.5) * track.median_step)
    last_before_gap = np.append(track.gaps, len(track) - 1)[np.searchsorted(track.gaps, fixes)]
    is_whole = targets <= last_before_gap
    # If no stretch between gaps lasts a whole stride, each stretch is taken as one step.
    kept = is_whole if is_whole.any() else np.diff(last_before_gap, prepend=-1) > 0
    fixes, targets = fixes[kept], np.minimum(targets, last_before_gap)[kept]
    lengths = np.hypot(*track.offsets(fixes, targets))
    return FeatureSequence((lengths / (time[targets] - time[fixes]))[:, None], fixes)


def in_histogram_order(sequence: FeatureSequence) -> FeatureSequence:
    """The observations as a histogram holds them: by rising value, and no longer by time (§4).

    Headings, which are points of a circle, rise clockwise from south.
    """
    columns = sequence.observations.T
    order = np.argsort(np.arctan2(*columns) if len(columns) == 2 else columns[0], kind="stable")
    return FeatureSequence(sequence.observations[order], sequence.fixes[order])


def slope_angles(track: Trajectory) -> FeatureSequence:
    """Eq. 12 as printed: the arctangent of each step's slope, alike for opposite directions."""
    fixes = _steps_with(track, "heading")
    east, north = track.offsets(fixes, fixes + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        # Adding zero turns -0 into 0, so that a step due north has one angle.
        angles = np.arctan(north / (east + 0.0))
    return _or_at_rest(angles[:, None], fixes)


def step_lengths(track: Trajectory) -> FeatureSequence:
    """Eq. 13 as printed: each step's length, however long it took."""
    fixes = _steps_with(track, "step_length")
    return _or_at_rest(track.attribute("step_length")[fixes, None], fixes)


def _steps_with(track: Trajectory, attribute: str) -> Ints:
    known = ~np.isnan(track.attribute(attribute))
    known[track.gaps] = False
    return np.flatnonzero(known)


def _or_at_rest(observations: Floats, fixes: Ints) -> FeatureSequence:
    if len(fixes):
        return FeatureSequence(observations, fixes)
    return FeatureSequence(np.zeros((1, observations.shape[1])), np.zeros(1, np.int64))

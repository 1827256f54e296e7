"""A track as a sequence of positions, orientations or speeds (Porikli 2004, Eq. 12 and 13).

A sequence depends on its own track alone, and yet all are in one frame: geographic positions are
Earth-centred, which has no seam and needs no centre that would change with the set of tracks.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..trajectory import Trajectory


class FeatureSequence(NamedTuple):
    """A row of `observations` for each of the track's `fixes`. A step counts at its first fix."""

    observations: Floats
    fixes: Ints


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


def speeds(track: Trajectory) -> FeatureSequence:
    """Each step's length over its duration."""
    fixes = _steps_with(track, "speed")
    return _or_at_rest(track.attribute("speed")[fixes, None], fixes)


def _steps_with(track: Trajectory, attribute: str) -> Ints:
    known = ~np.isnan(track.attribute(attribute))
    known[track.gaps] = False
    return np.flatnonzero(known)


def _or_at_rest(observations: Floats, fixes: Ints) -> FeatureSequence:
    if len(fixes):
        return FeatureSequence(observations, fixes)
    return FeatureSequence(np.zeros((1, observations.shape[1])), np.zeros(1, np.int64))


SEQUENCES: dict[str, Callable[[Trajectory], FeatureSequence]] = {
    "position": positions,
    "orientation": orientations,
    "speed": speeds,
}

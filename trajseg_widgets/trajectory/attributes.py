"""Attributes derived from positions and times, one value a fix.

A step's value belongs to the fix that it leaves, so the last fix has none.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats

if TYPE_CHECKING:
    from .trajectory import Trajectory

EARLIER, LATER = slice(None, -1), slice(1, None)


def _bearing(east: Floats, north: Floats) -> Floats:
    """Radians clockwise from north, in [0, 2π); NaN for an offset of length zero."""
    angle = np.arctan2(east, north)
    angle += (angle < 0) * (2 * np.pi)
    angle[angle == 2 * np.pi] = 0.0
    angle[(east == 0) & (north == 0)] = np.nan
    return angle


def _step_length(track: "Trajectory") -> Floats:
    east, north = track.steps
    return np.append(np.sqrt(east * east + north * north), np.nan)


def _step_duration(track: "Trajectory") -> Floats:
    return np.append(np.diff(track.time), np.nan)


def _speed(track: "Trajectory") -> Floats:
    return track._shared("step_length") / track._shared("step_duration")


def _heading(track: "Trajectory") -> Floats:
    return np.append(_bearing(*track.steps), np.nan)


def _turning_angle(track: "Trajectory") -> Floats:
    # North turns along a geodesic, so the arrival is measured at the fix itself, looking back.
    looking_back = np.append(np.nan, _bearing(*track.offsets(LATER, EARLIER)))
    return np.pi - (looking_back - track._shared("heading")) % (2 * np.pi)


class DerivedAttribute(NamedTuple):
    """How an attribute is computed, and its unit as a template over `length` and `time`."""

    compute: Callable[["Trajectory"], Floats]
    unit: str


DERIVED_ATTRIBUTES = {
    "step_length": DerivedAttribute(_step_length, "{length}"),
    "step_duration": DerivedAttribute(_step_duration, "{time}"),
    "speed": DerivedAttribute(_speed, "{length}/{time}"),
    "heading": DerivedAttribute(_heading, "rad"),
    "turning_angle": DerivedAttribute(_turning_angle, "rad"),
}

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


# Each function below works in place on its one result: at a million fixes, a temporary array
# costs more than the arithmetic that fills it.


def _bearing(east: Floats, north: Floats, angle: Floats) -> None:
    """Put in `angle` the radians clockwise from north, in [0, 2π); NaN for no offset."""
    np.arctan2(east, north, out=angle)
    angle += (angle < 0) * (2 * np.pi)
    angle[angle == 2 * np.pi] = 0.0
    angle[(east == 0) & (north == 0)] = np.nan


def _step_length(track: "Trajectory") -> Floats:
    (east, north), length = track.steps, np.full(len(track), np.nan)
    np.square(east, out=length[EARLIER])
    length[EARLIER] += north * north
    return np.sqrt(length, out=length)


def _step_duration(track: "Trajectory") -> Floats:
    duration = np.full(len(track), np.nan)
    np.subtract(track.time[LATER], track.time[EARLIER], out=duration[EARLIER])
    return duration


def _speed(track: "Trajectory") -> Floats:
    return track._shared("step_length") / track._shared("step_duration")


def _heading(track: "Trajectory") -> Floats:
    heading = np.full(len(track), np.nan)
    _bearing(*track.steps, heading[EARLIER])
    return heading


def _turning_angle(track: "Trajectory") -> Floats:
    # North turns along a geodesic, so the arrival is measured at the fix itself, looking back.
    angle = np.full(len(track), np.nan)
    _bearing(*track.offsets(LATER, EARLIER), angle[LATER])
    angle -= track._shared("heading")
    angle %= 2 * np.pi
    return np.subtract(np.pi, angle, out=angle)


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

"""Attributes derived from positions and times, one value a fix.

A step's value belongs to the fix that it leaves, so the last fix has none.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats
from .chunks import fill_in_chunks

EARLIER, LATER = slice(None, -1), slice(1, None)


class Path(Protocol):
    """What the attributes need of a trajectory."""

    @property
    def time(self) -> Floats: ...
    @property
    def steps(self) -> tuple[Floats, Floats]: ...
    def offsets(self, origins: slice | int, targets: slice) -> tuple[Floats, Floats]: ...
    def derived(self, name: str) -> Floats: ...


def _bearing(east: Floats, north: Floats) -> Floats:
    """Radians clockwise from north, in [0, 2π); NaN for an offset of length zero."""
    angle = np.arctan2(east, north)
    angle += (angle < 0) * (2 * np.pi)
    angle[angle == 2 * np.pi] = 0.0
    angle[(east == 0) & (north == 0)] = np.nan
    return angle


def _of_steps(function: Callable[..., Floats], *steps: Floats) -> Floats:
    return fill_in_chunks(np.full(len(steps[0]) + 1, np.nan), function, *steps)


def _step_length(track: Path) -> Floats:
    return _of_steps(lambda east, north: np.sqrt(east * east + north * north), *track.steps)


def _step_duration(track: Path) -> Floats:
    return _of_steps(np.subtract, track.time[LATER], track.time[EARLIER])


def _speed(track: Path) -> Floats:
    return track.derived("step_length") / _step_duration(track)


def _heading(track: Path) -> Floats:
    return _of_steps(_bearing, *track.steps)


def _turning_angle(track: Path) -> Floats:
    def turn(east: Floats, north: Floats, heading: Floats) -> Floats:
        return np.pi - (_bearing(east, north) - heading) % (2 * np.pi)

    # North turns along a geodesic, so the arrival is measured at the fix itself, looking back.
    angle, looking_back = np.full(len(track.time), np.nan), track.offsets(LATER, EARLIER)
    fill_in_chunks(angle[LATER], turn, *looking_back, track.derived("heading")[LATER])
    return angle


def _net_displacement(track: Path) -> Floats:
    return np.hypot(*track.offsets(0, slice(None)))


class DerivedAttribute(NamedTuple):
    """How an attribute is computed, and its unit as a template over `length` and `time`."""

    compute: Callable[[Path], Floats]
    unit: str


DERIVED_ATTRIBUTES = {
    "step_length": DerivedAttribute(_step_length, "{length}"),
    "step_duration": DerivedAttribute(_step_duration, "{time}"),
    "speed": DerivedAttribute(_speed, "{length}/{time}"),
    "heading": DerivedAttribute(_heading, "rad"),
    "turning_angle": DerivedAttribute(_turning_angle, "rad"),
    "net_displacement": DerivedAttribute(_net_displacement, "{length}"),
}

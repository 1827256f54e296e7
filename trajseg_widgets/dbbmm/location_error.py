"""Which location error a solver uses: the one given, a recorded accuracy, or an estimate."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..trajectory import Trajectory
from ..trajectory.recorded_error import RecordedError, recorded_error, relative_error
from ..trajectory.units import format_quantity
from .bridges import location_errors
from .error_estimate import estimate_error_scale
from .options import DbbmmOptions

# Recorded errors that alone would make steps this many times as long as they are must be wrong.
OVERSTATED = 3.0


class ChosenError(NamedTuple):
    """A standard deviation an axis, one for all fixes or one each, and its origin in words."""

    value: float | Floats
    note: str


def choose_location_error(track: Trajectory, options: DbbmmOptions) -> ChosenError:
    """The location error that these options mean on this track."""
    given = options.location_error
    if not (isinstance(given, str) and given == "auto"):
        origin = f"from the column {given!r}" if isinstance(given, str) else "as given"
        value = given if isinstance(given, float) else location_errors(track, given)
        return _chosen(track, value, origin)
    if options.model == "thesis":
        return _chosen(track, 0.0, "as the thesis assumes")
    if track.length_unit == "m" and (found := recorded_error(track.attributes)):
        return _within_steps(track, found.values, _origin(found))
    if found := relative_error(track.attributes):
        relative = found.values / np.median(found.values)
        if 0 < (scale := estimate_error_scale(track, relative)) < math.inf:
            return _chosen(track, scale * relative, f"{_origin(found)}, scaled to the track")
    scale = estimate_error_scale(track, np.broadcast_to(1.0, len(track)))
    if math.isinf(scale):
        return _chosen(track, 0.0, "as the scatter is too wide to tell from movement")
    return _chosen(track, scale, "estimated from the track" if scale else "as the track shows none")


def _within_steps(track: Trajectory, errors: Floats, origin: str) -> ChosenError:
    """The recorded errors, scaled down if the track's steps are far too short for them."""
    lengths = track.derived("step_length")[:-1]
    # With no movement at all, half of the steps would be longer than this.
    expected = math.sqrt(2 * math.log(2)) * np.hypot(errors[:-1], errors[1:])
    scale = np.median((lengths / expected)[lengths > 0]) if lengths.any() else 1.0
    if scale * OVERSTATED < 1:
        return _chosen(track, scale * errors, f"{origin}, scaled down to the track's steps")
    return _chosen(track, errors, origin)


def _origin(found: RecordedError) -> str:
    names = " and ".join(map(repr, found.columns))
    return f"from the column{'s' * (len(found.columns) > 1)} {names}"


def _chosen(track: Trajectory, value: float | Floats, origin: str) -> ChosenError:
    size = format_quantity(float(np.median(value)), track.length_unit)
    if np.ndim(value):
        return ChosenError(value, f"a median of {size}, {origin}")
    return ChosenError(value, f"{size if value else 'none'}, {origin}")

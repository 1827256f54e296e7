"""How far floating point may have moved a track's numbers, so that bounds stay inclusive."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...trajectory import Trajectory, ground
from ...trajectory.attributes import DERIVED_ATTRIBUTES

# A difference of two rounded numbers, with room for the arithmetic that follows it.
ULPS = 4
SAMPLE_SIZE = 256


class Rounding(NamedTuple):
    """A value v may be off by `relative` × |v| + `absolute`. Most are no larger than `size`."""

    relative: float
    absolute: float
    size: float

    @classmethod
    def of(cls, track: Trajectory, attribute: str, values: Floats) -> "Rounding":
        """Take it from a recorded column's type, or from the positions and times that give it."""
        size = _typical(values, 0.9)
        if attribute not in DERIVED_ATTRIBUTES:
            dtype = track.attributes[attribute].dtype
            dtype = getattr(dtype, "numpy_dtype", dtype)
            precision = np.finfo(dtype).eps if dtype in (np.float16, np.float32) else 0.0
            return cls(max(float(precision), math.ulp(1.0)) * (dtype.kind == "f"), 0.0, size)
        if attribute == "step_duration":
            return cls(0.0, track.time_slack, size)
        if attribute in ("step_length", "net_displacement"):
            return cls(0.0, position_slack(track), size)
        steps = np.arange(0, len(track) - 1, len(track) // SAMPLE_SIZE + 1)
        if attribute == "speed":
            duration = _typical(track.time[steps + 1] - track.time[steps], 0.5) or math.inf
            return cls(track.time_slack / duration, position_slack(track) / duration, size)
        length = _typical(np.hypot(*track.offsets(steps, steps + 1)), 0.5) or math.inf
        return cls(0.0, position_slack(track) / length, size)

    def at(self, value: float) -> float:
        """The slack of a comparison with `value`."""
        return short_of_zero(value, self.relative * abs(value) + self.absolute)

    def across(self, width: float) -> float:
        """The slack of a difference of about `width` between two values."""
        return self.relative * (2 * self.size + width) + self.absolute


def position_slack(track: Trajectory) -> float:
    """The slack of a distance between two fixes."""
    if track.is_geographic:
        return ULPS * math.ulp(ground.MEAN_RADIUS)
    return ULPS * math.ulp(max(_typical(track.x, 0.9), _typical(track.y, 0.9)))


def short_of_zero(bound: float, slack: float) -> float:
    """The slack, cut so that it can't loosen a tiny bound to zero, which would let rest pass."""
    return min(slack, abs(bound) / 2)


def _typical(values: Floats, share: float) -> float:
    """A quantile of the sizes above zero. The largest could be a code for "missing", like 1e30."""
    sizes = np.abs(values[:: len(values) // SAMPLE_SIZE + 1])
    sizes = np.sort(sizes[sizes > 0])
    return float(sizes[int(share * len(sizes))]) if len(sizes) else 0.0

"""The conventional distances m1 to m7 (Porikli 2004, §2)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Floats
from ..trajectory import Trajectory, ground
from .alignment import align
from .area import area_between
from .metric import Metric
from .requirements import check_equal_durations

STATISTICS: dict[str, Callable[[Floats], Any]] = {
    "mean": np.mean,
    "variance": np.var,
    "median": np.median,
    "min": np.min,
    "max": np.max,
}


def displacements(a: Trajectory, b: Trajectory, norm: float = 2.0) -> Floats:
    """The distance dₙ between the nth fixes of two tracks (Eq. 2 and 3).

    Args:
        a, b: Two tracks with equal numbers of fixes.
        norm: The L of the L-norm, from 1 to infinity. The default is 2.

    Returns:
        A distance for each fix, in the tracks' unit of length.

    Example:
        >>> a = ts.Trajectory.from_xy([0, 1], [0, 0], [0, 1])
        >>> b = ts.Trajectory.from_xy([0, 4], [2, 4], [0, 1])
        >>> ts.similarity.displacements(a, b)
        array([2., 5.])
    """
    check_equal_durations([a, b])
    if not a.is_geographic:
        return _length(b.x - a.x, b.y - a.y, norm)
    # North differs between the two ends, so each has its say.
    outward = _length(*ground.ground_offsets(a.cartesian, b.cartesian), norm)
    return (outward + _length(*ground.ground_offsets(b.cartesian, a.cartesian), norm)) / 2


def _length(east: Floats, north: Floats, norm: float) -> Floats:
    if norm == 2:
        return np.sqrt(east * east + north * north)
    # Taking the longer side out of the root keeps a high power from overflowing.
    shorter, longer = np.minimum(abs(east), abs(north)), np.maximum(abs(east), abs(north))
    ratio = shorter / np.where(longer > 0, longer, 1.0)
    return longer * (1 + ratio**norm) ** (1 / norm)


def conventional_distance(a: Trajectory, b: Trajectory, metric: Metric) -> float:
    """One of m1 to m7."""
    if metric.name == "area":
        return area_between(a, b)
    if metric.name == "aligned":
        return align(a, b, metric.norm, metric.max_shift).distance
    return float(STATISTICS[metric.name](displacements(a, b, metric.norm)))

"""The shift in space and time that brings two tracks closest (Porikli 2004, Eq. 8 and 9)."""

import math
from dataclasses import dataclass

from ..arrays import Floats
from ..compilation import kernel
from ..trajectory import LocalFrame, Trajectory
from .metric import Metric
from .requirements import check_equal_durations

MAX_WORK = 500_000_000
"""The most fixes times shifts: about 30,000 fixes with the default `max_shift`."""
_PRECISION = 1e-10
_MAX_CUTS = 400


@dataclass(frozen=True)
class Alignment:
    """The shift in space and time that brings track b closest to track a, as `align` finds it.

    Args:
        distance: The mean distance that is left, in the tracks' unit of length.
        east, north: How far b is moved, in that unit.
        fixes: Fix n of a is matched with fix n + `fixes` of b.

    Example:
        >>> a, b = ts.datasets.pattern_pairs()["translation"]
        >>> ts.similarity.align(a, b, max_shift=0).fixes
        0
    """

    distance: float
    east: float
    north: float
    fixes: int


def align(a: Trajectory, b: Trajectory, norm: float = 2.0, max_shift: float = 0.25) -> Alignment:
    """Find the shift in space and time that minimises the mean distance: m7 (Eq. 8 and 9).

    The mean is over the fixes that still overlap. The time is quadratic in the number of fixes, and
    the limit is about 30,000 with the default shift.

    Args:
        a, b: Two tracks with equal numbers of fixes.
        norm: The L of the L-norm, from 1 to infinity. The default is 2.
        max_shift: The share of the duration by which time may be shifted. The default is 0.25. Some
            limit is needed, since any two tracks match where they overlap in one fix.

    Returns:
        The best `Alignment`.

    Example:
        >>> a, b = ts.datasets.pattern_pairs()["translation"]
        >>> ts.similarity.align(a, b).distance < ts.distance(a, b, "mean") / 10
        True
    """
    options = Metric("aligned", norm=norm, max_shift=max_shift)
    check_equal_durations([a, b])
    length, reach = len(a), int(options.max_shift * len(a))
    if length * (2 * reach + 1) > MAX_WORK:
        raise ValueError(
            f"Aligning {length:,} fixes at {2 * reach + 1:,} shifts is past the limit of "
            f"{MAX_WORK:,} for their product. Lower max_shift, or resample the tracks."
        )
    frame = LocalFrame.around([a, b])
    (ax, ay), (bx, by) = frame.project(a), frame.project(b)

    def at(shift: int, to_beat: float) -> Alignment:
        ours = slice(max(-shift, 0), length - max(shift, 0))
        theirs = slice(max(shift, 0), length - max(-shift, 0))
        dx, dy = ax[ours] - bx[theirs], ay[ours] - by[theirs]
        return Alignment(*_best_translation(dx, dy, options.norm, to_beat), shift)

    # A first look at every shift orders them, so that the later ones are ruled out at once.
    shifts = sorted(range(-reach, reach + 1), key=lambda k: (at(k, -math.inf).distance, abs(k)))
    best = at(shifts[0], math.inf)
    for shift in shifts[1:]:
        best = min(best, at(shift, best.distance), key=lambda found: found.distance)
    return best


@kernel(fastmath={"reassoc"})
def _mean_and_slope(
    dx: Floats, dy: Floats, x: float, y: float, norm: float
) -> tuple[float, float, float]:
    """The mean distance from (x, y) to the points (dx, dy), and a subgradient."""
    total = slope_x = slope_y = 0.0
    for n in range(len(dx)):
        u, v = x - dx[n], y - dy[n]
        if norm == 2.0:
            length = math.sqrt(u * u + v * v)
            inverse = 1.0 / length if length > 0.0 else 0.0
            total, slope_x, slope_y = total + length, slope_x + u * inverse, slope_y + v * inverse
        elif u != 0.0 or v != 0.0:
            longer = max(abs(u), abs(v))
            power_u, power_v = (abs(u) / longer) ** norm, (abs(v) / longer) ** norm
            length = longer * (power_u + power_v) ** (1.0 / norm)
            total += length
            slope_x += length / u * power_u / (power_u + power_v) if u != 0.0 else 0.0
            slope_y += length / v * power_v / (power_u + power_v) if v != 0.0 else 0.0
    return total / len(dx), slope_x / len(dx), slope_y / len(dx)


@kernel(fastmath={"reassoc"})
def _best_translation(
    dx: Floats, dy: Floats, norm: float, to_beat: float
) -> tuple[float, float, float]:
    """The least mean distance from a point to (dx, dy), and that point, by the ellipsoid method.

    It suits every norm, smooth or not, and gives up once its bound shows `to_beat` out of reach.
    """
    x = y = 0.0
    for n in range(len(dx)):
        x, y = x + dx[n], y + dy[n]
    x, y = x / len(dx), y / len(dx)
    mean, slope_x, slope_y = _mean_and_slope(dx, dy, x, y, norm)
    best, precision = (mean, x, y), _PRECISION * mean
    # By Jensen's inequality the optimum is within `mean` of the centroid in this norm.
    xx, xy, yy = 2.0 * mean * mean, 0.0, 2.0 * mean * mean
    for _ in range(_MAX_CUTS):
        step_x, step_y = xx * slope_x + xy * slope_y, xy * slope_x + yy * slope_y
        most_gain = math.sqrt(max(slope_x * step_x + slope_y * step_y, 0.0))
        if mean - most_gain >= min(to_beat, best[0] - precision) or most_gain == 0.0:
            break
        step_x, step_y = step_x / most_gain, step_y / most_gain
        x, y = x - step_x / 3.0, y - step_y / 3.0
        xx = 4.0 / 3.0 * (xx - 2.0 / 3.0 * step_x * step_x)
        xy = 4.0 / 3.0 * (xy - 2.0 / 3.0 * step_x * step_y)
        yy = 4.0 / 3.0 * (yy - 2.0 / 3.0 * step_y * step_y)
        mean, slope_x, slope_y = _mean_and_slope(dx, dy, x, y, norm)
        if mean < best[0]:
            best = (mean, x, y)
    return best

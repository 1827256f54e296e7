"""The smallest variance that a track can show. Without one, repeated coordinates have infinite
likelihood (§3.4.1)."""

import numpy as np

from ..arrays import Floats
from ..trajectory import Trajectory
from ..trajectory.ground import MEAN_RADIUS

SAMPLE_SIZE = 8192
# The resolution of a track that never moves, in its unit of length.
UNKNOWN_RESOLUTION = 1e-3
FINEST_RESOLUTION = 1e-100
FLOAT_NOISE = 8 * np.finfo(np.float64).eps
LARGEST_STICKING_SHARE = 0.1
NEGLIGIBLE_BESIDE_ERROR = 1e-6


def variance_floor(track: Trajectory, weights: Floats, offsets: Floats) -> float:
    """The variance that rounding to the track's resolution would feign, less the location error.

    Rounding to q adds q²/12 to each of three fixes, which is q²/8 in a residual.
    """
    typical_weight = np.median(weights[:: len(weights) // SAMPLE_SIZE + 1])
    feigned = max(resolution(track), FINEST_RESOLUTION) ** 2 / (8 * typical_weight)
    explained = offsets.min()
    return float(max(feigned - explained, NEGLIGIBLE_BESIDE_ERROR * explained))


def resolution(track: Trajectory) -> float:
    """The shortest distance that the tag tells from none.

    That is the least step, or difference between two steps, along an axis. But if the tag sticks at
    its last position after a share f of its moves, the shortest f of them might as well have stuck.
    """
    fixes = np.arange(0, len(track) - 2, len(track) // SAMPLE_SIZE | 1)
    x, y = (axis[fixes + np.arange(3)[:, None]] for axis in (track.x, track.y))
    steps = np.stack([np.diff(x, axis=0), np.diff(y, axis=0)], axis=1)
    # By step, next step or their difference, then by axis, then by fix.
    changes = np.abs([*steps, steps[1] - steps[0]])
    changes[changes <= FLOAT_NOISE * np.abs([x, y]).max(axis=1)] = 0.0
    if track.is_geographic:
        changes[:, 0] *= np.cos(np.radians(y[0]))
        changes *= np.radians(MEAN_RADIUS)
    if not changes.any():
        return UNKNOWN_RESOLUTION
    lengths = np.hypot(changes[:, 0], changes[:, 1])
    step, next_step, difference = lengths[:, lengths[0] > 0]
    if next_step.all():
        return float(changes[changes > 0].min())
    sticking = min(np.mean(next_step == 0), LARGEST_STICKING_SHARE)
    shortest = np.minimum(step, np.where(difference > 0, difference, np.inf))
    return float(np.quantile(shortest, sticking, method="lower"))

"""The smallest variance that a track can show. Without one, repeated coordinates have infinite
likelihood (§3.4.1)."""

import numpy as np

from ..arrays import Floats, Ints
from ..trajectory import Trajectory
from ..trajectory.ground import MEAN_RADIUS

SAMPLE_SIZE = 8192
# The resolution of a track that never moves, in its unit of length.
UNKNOWN_RESOLUTION = 1e-3
FINEST_RESOLUTION = 1e-100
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
    """The shortest distance that the tag tells from standing still.

    That is the least change of a coordinate, unless the tag often sticks at its last position.
    If it does so after a share f of its moves, the shortest f of the moves might as well have.
    """
    fixes = np.arange(0, len(track) - 1, len(track) // SAMPLE_SIZE | 1)
    changes = _changes(track, fixes)
    moved = changes.any(axis=0)
    if not moved.any():
        return UNKNOWN_RESOLUTION
    least = float(changes[changes > 0].min())
    next_fixes = np.minimum(fixes[moved] + 1, len(track) - 2)
    sticking = 1 - _changes(track, next_fixes).any(axis=0).mean()
    if sticking == 0:
        return least
    lengths = np.hypot(*changes[:, moved])
    return float(np.quantile(lengths, min(sticking, LARGEST_STICKING_SHARE), method="lower"))


def _changes(track: Trajectory, fixes: Ints) -> Floats:
    """How much each coordinate changes after each of the fixes, as lengths of shape (2, n)."""
    changes = np.abs([track.x[fixes + 1] - track.x[fixes], track.y[fixes + 1] - track.y[fixes]])
    if track.is_geographic:
        changes[0] = np.minimum(changes[0], 360 - changes[0]) * np.cos(np.radians(track.y[fixes]))
        changes *= np.radians(MEAN_RADIUS)
    return changes

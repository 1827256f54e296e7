"""Features of whole tracks (Porikli 2004, §3)."""

import math

import numpy as np
import pandas as pd

from ..trajectory import Trajectory
from .requirements import Tracks, named_tracks


def track_features(tracks: Tracks) -> pd.DataFrame:
    """Describe each whole track by a few numbers (Porikli 2004, §3).

    Args:
        tracks: A mapping from names to tracks, a list of tracks, or a `Segmentation`, whose
            segments are then described.

    Returns:
        A row for each track, in its own units: `fixes`, `duration`, `length`, `mean_speed`, and the
        `displacement` and `orientation` of the line from its first fix to its last. The orientation
        is in radians clockwise from north.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 3, 3], [0, 0, 4], [0, 1, 2])
        >>> ts.similarity.track_features(track)[["length", "displacement"]].to_numpy()
        array([[7., 5.]])
    """
    rows = {name: _features(track) for name, track in named_tracks(tracks).items()}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("track")


def _features(track: Trajectory) -> dict[str, float]:
    (east,), (north,) = track.offsets(np.array([0]), np.array([-1]))
    return {
        "fixes": len(track),
        "duration": track.duration,
        "length": track.length,
        "displacement": math.hypot(east, north),
        "orientation": math.atan2(east, north) % math.tau if east or north else math.nan,
        "mean_speed": track.length / track.duration if track.duration else math.nan,
    }

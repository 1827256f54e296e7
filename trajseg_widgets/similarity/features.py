"""Features of whole tracks (Porikli 2004, §3)."""

import math

import numpy as np
import pandas as pd

from ..trajectory import Trajectory
from .requirements import Tracks, named_tracks


def track_features(tracks: Tracks) -> pd.DataFrame:
    """A row a track, in its own units (§3). O(n).

    `displacement` and `orientation` are those of the line from the first fix to the last, the
    latter in radians clockwise from north. `mean_speed` is length over duration.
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

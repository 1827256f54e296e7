"""A track's positions at even times."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..checks import check_count, check_positive
from . import ground
from .columns import elapsed_time
from .durations import Duration
from .trajectory import Trajectory

MAX_RESAMPLED_FIXES = 20_000_000
MAX_RESAMPLED_BYTES = 1_000_000_000
BYTES_OF_A_BARE_FIX = 40  # x, y, time, timestamp and row
FIXES_AT_A_TIME = 100_000


def resample(
    track: Trajectory, interval: Duration | None = None, *, n_fixes: int | None = None
) -> Trajectory:
    """Interpolate a track's positions at even times. None is made up inside a gap.

    Each new fix takes the recorded attributes, and the row, of the fix nearest in time.
    Interpolated positions understate the variance of movement, so use `thin` before the dBBMM.

    Args:
        track: The trajectory.
        interval: The time between the new fixes, such as "1h". Give this or `n_fixes`.
        n_fixes: How many fixes to spread evenly over a track that has no gaps.

    Returns:
        A new trajectory, less the columns that held the old times and positions.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 10, 40], [0, 0, 0], [0, 1, 4])
        >>> ts.resample(track, 2).x.tolist()
        [0.0, 20.0, 40.0]
    """
    recorded = track.attributes.drop(columns=[*track.source_columns], errors="ignore")
    time = _even_times(track, interval, n_fixes, _most_fixes(recorded))
    outside_gaps = _outside_gaps(track, time)
    max_gap = None
    if len(time) > 1 and not outside_gaps.all():
        max_gap = 1.5 * float(time[1])
    elif track.max_gap is not None:
        max_gap = math.inf
    time = time[outside_gaps]

    x, y = _interpolated(track, time)
    nearest = np.interp(time, track.time, np.arange(0.0, len(track))).round().astype(np.int64)
    offsets = pd.Index((time * 1e6).round().astype("m8[us]") if track.has_dates else time)
    timestamps = (track.timestamps[0] + offsets).rename("time")
    return replace(
        track,
        x=x,
        y=y,
        time=elapsed_time(timestamps),
        timestamps=timestamps,
        attributes=recorded.take(nearest),
        source_columns=(),
        max_gap=max_gap,
    )


def _most_fixes(recorded: pd.DataFrame) -> int:
    """The limit on new fixes, each of which takes a copy of all recorded columns."""
    row_bytes = recorded.memory_usage(index=False).sum() / len(recorded)
    return min(MAX_RESAMPLED_FIXES, int(MAX_RESAMPLED_BYTES / (BYTES_OF_A_BARE_FIX + row_bytes)))


def _interpolated(track: Trajectory, time: Floats) -> tuple[Floats, Floats]:
    if not track.is_geographic:
        return np.interp(time, track.time, track.x), np.interp(time, track.time, track.y)
    lon, lat, axes = np.empty(len(time)), np.empty(len(time)), track.cartesian.T.copy()
    for start in range(0, len(time), FIXES_AT_A_TIME):
        part = slice(start, start + FIXES_AT_A_TIME)
        points = np.array([np.interp(time[part], track.time, axis) for axis in axes])
        lon[part], lat[part] = ground.to_lonlat(points.T)
    return lon, lat


def _outside_gaps(track: Trajectory, time: Floats) -> Bools:
    entries = np.searchsorted(time, track.time[track.gaps] + track.time_slack, side="right")
    exits = np.searchsorted(time, track.time[track.gaps + 1] - track.time_slack)
    edges = np.column_stack([entries, np.maximum(entries, exits)]).ravel()
    runs = np.diff(edges, prepend=0, append=len(time))
    return np.repeat(np.arange(len(runs)) % 2 == 0, runs)


def _even_times(
    track: Trajectory, interval: Duration | None, n_fixes: int | None, most: int
) -> Floats:
    if len(track) < 2:
        raise ValueError("Resampling needs a track of at least two fixes.")
    if interval is not None and n_fixes is None:
        step = check_positive("interval", track.to_time_units(interval, "interval"))
        count = (track.duration + track.time_slack) / step + 1
    elif interval is None and n_fixes is not None:
        count = check_count("n_fixes", n_fixes, at_least=2)
        if len(track.gaps):
            raise ValueError(
                "n_fixes can't be spread evenly over a track with gaps. Resample the parts from"
                " split_at_gaps, or bridge the gaps with track.with_max_gap(math.inf)."
            )
    else:
        raise TypeError("Give either interval or n_fixes.")
    if count > most:
        raise ValueError(
            f"That makes {count:,.0f} fixes; the limit is {most:,} for a track with these columns."
        )
    if n_fixes is not None:
        return np.linspace(0, track.duration, n_fixes)
    return np.minimum(np.arange(int(count)) * min(step, 2 * track.duration), track.duration)

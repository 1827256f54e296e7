"""Preparing a track for analysis. Each function gives a new track, and logs what it removed."""

import logging
import math
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..checks import check_count, check_non_negative, check_positive
from ..compilation import kernel
from . import ground
from .columns import elapsed_time
from .durations import Duration
from .trajectory import Trajectory

MAX_RESAMPLED_FIXES = 20_000_000
MAX_SPIKE_FIXES = 100

log = logging.getLogger(__name__)


def remove_spikes(track: Trajectory, max_speed: float, longest: int = 3) -> Trajectory:
    """Remove the fewest fixes that explain the steps faster than `max_speed`.

    A spike is up to `longest` fixes in a row, whose neighbours are within `max_speed` of each
    other, or a lone first or last fix beside a step that is within it. A fast step that no spike
    explains is taken for real movement, and stays. Of equally few removals, those that leave the
    shortest path win. Costs O(n × longest).
    """
    max_speed = check_positive("max_speed", max_speed)
    longest = check_count("longest", longest, 1, MAX_SPIKE_FIXES)
    if len(track) < 3:
        return track
    inner = np.array([1, len(track) - 3])
    reach = max_speed * (track.time[inner + 1] - track.time[inner])
    loose_ends = np.hypot(*track.offsets(inner, inner + 1)) <= reach
    kept = _plausible_fixes(
        track.cartesian, track.time, track.is_geographic, max_speed, longest, loose_ends
    )
    return _keeping(track, kept, "as spikes")


@kernel
def _plausible_fixes(
    points: Floats, time: Floats, is_curved: bool, max_speed: float, longest: int, loose_ends: Bools
) -> Bools:
    """The cheapest path, where a removed fix costs 1 and a fast step more than any spike.

    `loose_ends` says whether the first fix may go, and whether the last may.
    """
    n = len(time)
    diameter = 2 * ground.MEAN_RADIUS
    cost, length, previous = np.full(n, np.inf), np.zeros(n), np.full(n, -1)
    cost[0] = 0
    if loose_ends[0]:
        cost[1] = 1
    for fix in range(n):
        for before in range(max(0, fix - longest - 1), fix):
            step = math.sqrt(
                (points[fix, 0] - points[before, 0]) ** 2
                + (points[fix, 1] - points[before, 1]) ** 2
                + (points[fix, 2] - points[before, 2]) ** 2
            )
            if is_curved:
                step = diameter * math.asin(min(1.0, step / diameter))
            price = cost[before] + (fix - before - 1)
            if step > max_speed * (time[fix] - time[before]):
                price += longest + 0.5 if before == fix - 1 else np.inf
            if (price, length[before] + step) < (cost[fix], length[fix]):
                cost[fix], length[fix], previous[fix] = price, length[before] + step, before

    last = n - 1
    if loose_ends[1] and (cost[last - 1] + 1, length[last - 1]) < (cost[last], length[last]):
        last -= 1
    kept = np.zeros(n, np.bool_)
    while last >= 0:
        kept[last] = True
        last = previous[last]
    return kept


def thin(track: Trajectory, interval: Duration, tolerance: Duration | None = None) -> Trajectory:
    """Keep the first fix, then each that is at least `interval` after the last one kept.

    Tags fix a little early or late, so a fix may fall short by `tolerance`: by default, by a
    twentieth of the interval or half the median step, whichever is less.
    """
    step = check_positive("interval", track.to_time_units(interval, "interval"))
    if tolerance is None:
        slack = min(step / 20, track.median_step / 2) if len(track) > 1 else 0.0
    else:
        slack = check_non_negative("tolerance", track.to_time_units(tolerance, "tolerance"))
    kept = _spaced_fixes(track.time, step - slack - track.time_slack)
    thinned = _keeping(track, kept, "by thinning")
    if thinned is track or track.gap_threshold == math.inf:
        return thinned
    # Thinning lengthens steps, which must not make gaps of those that span none.
    stretch = np.searchsorted(track.gaps, np.flatnonzero(kept))
    sound_steps = np.diff(thinned.time)[np.diff(stretch) == 0]
    return thinned.with_max_gap(float(sound_steps.max(initial=track.gap_threshold)))


@kernel
def _spaced_fixes(time: Floats, spacing: float) -> Bools:
    kept = np.zeros(len(time), np.bool_)
    due = 0.0
    for fix in range(len(time)):
        if time[fix] >= due:
            kept[fix] = True
            due = time[fix] + spacing
    return kept


def _keeping(track: Trajectory, kept: Bools, why: str) -> Trajectory:
    if kept.all():
        return track
    whose = f" of {track.name}" if track.name else ""
    log.warning(f"Removed {(~kept).sum():,} of the {len(track):,} fixes{whose} {why}.")
    return track.take(kept)


def resample(
    track: Trajectory, interval: Duration | None = None, *, n_fixes: int | None = None
) -> Trajectory:
    """Interpolate positions at even times: one every `interval`, or `n_fixes` in all.

    No position is made up inside a gap. Each new fix takes the recorded attributes, and the row,
    of the fix nearest in time, less the columns that held its time and position. Interpolated
    positions understate the variance of movement, so `thin` a track for the dBBMM.
    """
    time = _even_times(track, interval, n_fixes)
    before = np.searchsorted(track.time, time + track.time_slack, side="right") - 1
    outside_gaps = ~np.isin(before, track.gaps) | (time <= track.time[before] + track.time_slack)
    max_gap = None
    if len(time) > 1 and not outside_gaps.all():
        max_gap = 1.5 * float(time[1])
    elif track.max_gap is not None:
        max_gap = math.inf
    time = time[outside_gaps]

    points = np.column_stack([np.interp(time, track.time, axis) for axis in track.cartesian.T])
    x, y = ground.to_lonlat(points) if track.is_geographic else points.T[:2].copy()
    nearest = np.interp(time, track.time, np.arange(len(track))).round().astype(np.int64)
    offsets = pd.Index((time * 1e6).round().astype("m8[us]") if track.has_dates else time)
    timestamps = (track.timestamps[0] + offsets).rename("time")
    return replace(
        track,
        x=x,
        y=y,
        time=elapsed_time(timestamps),
        timestamps=timestamps,
        attributes=track.attributes.drop(columns=[*track.source_columns], errors="ignore").iloc[
            nearest
        ],
        source_columns=(),
        max_gap=max_gap,
    )


def _even_times(track: Trajectory, interval: Duration | None, n_fixes: int | None) -> Floats:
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
    if count > MAX_RESAMPLED_FIXES:
        raise ValueError(f"That makes {count:,.0f} fixes; the limit is {MAX_RESAMPLED_FIXES:,}.")
    if n_fixes is not None:
        return np.linspace(0, track.duration, n_fixes)
    return np.minimum(np.arange(int(count)) * min(step, 2 * track.duration), track.duration)


def split_at_gaps(track: Trajectory, max_gap: Duration | None = None) -> dict[str, Trajectory]:
    """The parts between gaps by name, such as "Leroy (2)". A lone fix is a part too."""
    track = track.with_max_gap(max_gap)
    parts = (
        track.take(slice(first, last + 1), f"{track.name} ({number})".strip())
        for number, (first, last) in enumerate(track.stretches, start=1)
    )
    return {part.name: part for part in parts}

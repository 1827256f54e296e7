"""Preparing a track for analysis. Each function gives a new track, and logs what it removed."""

import logging
import math
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats
from ..checks import check_count, check_non_negative, check_positive
from ..compilation import kernel
from . import ground
from .durations import Duration
from .trajectory import Trajectory

MAX_SPIKE_FIXES = 100
# A path looks back over one spike at most, so only the latest fixes' costs are kept.
RING = 1 << MAX_SPIKE_FIXES.bit_length()

log = logging.getLogger(__name__)


def remove_spikes(track: Trajectory, max_speed: float, longest: int = 3) -> Trajectory:
    """Remove the fewest fixes that explain the steps faster than `max_speed`.

    A spike is a few fixes in a row whose neighbours are within `max_speed` of each other, or a lone
    first or last fix. A fast step that no spike explains is taken for real movement, and stays.
    If several removals are equally few, the one that leaves the shortest path wins.

    Args:
        track: The track to clean.
        max_speed: The highest believable speed, in m/s or else in the track's own units.
        longest: The most fixes in a row that one spike may have. The default is 3.

    Returns:
        The track without its spikes. The number of fixes removed is logged.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 900, 3, 4], [0] * 5, range(5))
        >>> ts.remove_spikes(track, max_speed=10).x.tolist()
        [0.0, 1.0, 3.0, 4.0]
    """
    max_speed = check_positive("max_speed", max_speed)
    longest = check_count("longest", longest, 1, MAX_SPIKE_FIXES)
    if len(track) < 3:
        return track
    inner = np.array([1, len(track) - 3])
    reach = max_speed * (track.time[inner + 1] - track.time[inner])
    loose_ends = np.hypot(*track.offsets(inner, inner + 1)) <= reach
    axes = track.cartesian.T if track.is_geographic else (track.x, track.y, np.zeros(len(track)))
    kept = _plausible_fixes(
        tuple(axes), track.time, track.is_geographic, max_speed, longest, loose_ends
    )
    return _keeping(track, kept, "as spikes")


@kernel
def _plausible_fixes(
    axes: tuple[Floats, ...],
    time: Floats,
    is_curved: bool,
    max_speed: float,
    longest: int,
    loose_ends: Bools,
) -> Bools:
    """The cheapest path, where a removed fix costs 1 and a fast step more than any spike.

    `loose_ends` says whether the first fix may go, and whether the last may.
    """
    n, (x, y, z) = len(time), axes
    diameter = 2 * ground.MEAN_RADIUS
    cost, length, skipped = np.zeros(RING), np.zeros(RING), np.zeros(n, np.uint8)
    for fix in range(1, n):
        best = (np.inf, 0.0)
        if fix == 1 and loose_ends[0]:
            best, skipped[fix] = (1.0, 0.0), 1
        for before in range(max(0, fix - longest - 1), fix):
            dx, dy, dz = x[fix] - x[before], y[fix] - y[before], z[fix] - z[before]
            step = math.sqrt(dx * dx + dy * dy + dz * dz)
            if is_curved:
                step = diameter * math.asin(min(1.0, step / diameter))
            price = cost[before % RING] + (fix - before - 1)
            if step > max_speed * (time[fix] - time[before]):
                price += longest + 0.5 if before == fix - 1 else np.inf
            path = (price, length[before % RING] + step)
            if path < best:
                best, skipped[fix] = path, fix - before - 1
        cost[fix % RING], length[fix % RING] = best

    last = n - 1
    if loose_ends[1] and (cost[(n - 2) % RING] + 1, length[(n - 2) % RING]) < best:
        last -= 1
    kept = np.zeros(n, np.bool_)
    while last >= 0:
        kept[last] = True
        last -= 1 + int(skipped[last])
    return kept


def thin(track: Trajectory, interval: Duration, tolerance: Duration | None = None) -> Trajectory:
    """Keep the first fix, then each that is at least `interval` after the last one kept.

    Args:
        track: The track to thin.
        interval: The least time between fixes, such as "6h". A number is in the track's unit.
        tolerance: How far a step may fall short of that, since tags fix a little early or late.
            The default is a twentieth of the interval or half the median step, whichever is less.

    Returns:
        The track with fewer fixes. The number removed is logged.

    Example:
        >>> track = ts.Trajectory.from_xy(range(7), [0] * 7, np.arange(7) * 600)
        >>> ts.thin(track, "30min").time.tolist()
        [0.0, 1800.0, 3600.0]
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
    return replace(thinned, max_gap=float(sound_steps.max(initial=track.gap_threshold)))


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
    log.warning(f"Removed {np.count_nonzero(~kept):,} of the {len(track):,} fixes{whose} {why}.")
    return track.take(kept)


def split_at_gaps(track: Trajectory, max_gap: Duration | None = None) -> dict[str, Trajectory]:
    """Cut a track into the parts between its gaps. A lone fix is a part too.

    Args:
        track: The track to cut.
        max_gap: The longest step that is not a gap, such as "12h". By default it is the track's.

    Returns:
        The parts in order of time, by names such as "Leroy (2)".

    Example:
        >>> track = ts.Trajectory.from_xy(range(4), [0] * 4, [0, 60, 9000, 9060], name="Ann")
        >>> list(ts.split_at_gaps(track, "1h"))
        ['Ann (1)', 'Ann (2)']
    """
    track = track.with_max_gap(max_gap)
    numbered = enumerate(track.stretches, start=1)
    return track.pieces({f"{track.name} ({number})".strip(): ends for number, ends in numbered})

"""Which steps are too long to trust: gaps, which no segment spans, and shorter silences."""

import math

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..checks import check_positive
from .durations import Duration, parse_duration

HOUR = 3_600.0
WEEK = 7 * 24 * HOUR
# A tag that records in one session a day pauses for up to 24 hours.
SHORTEST_GAP = 30 * HOUR
# As a `max_gap`, this names the default of version 0.2, which its settings files rely on.
WEEK_RULE = "week"

# A pause that comes this often is part of the tag's schedule, as between bursts of fixes ...
SCHEDULED_PAUSES = 20
# ... but an animal can do much unseen in a pause longer than this.
LONGEST_SCHEDULED_PAUSE = 2 * HOUR
# A duty cycle's pauses vary, as the first fix of a session takes a while, so a gap is longer.
PAUSE_MARGIN = 1.4


def check_max_gap(max_gap: Duration | None) -> None:
    """Refuse anything but None, a positive duration or `WEEK_RULE`."""
    if max_gap not in (None, WEEK_RULE):
        check_positive("max_gap", parse_duration(max_gap, "max_gap"))


def default_gap_threshold(seconds: Floats) -> float:
    """The longest step that is no gap: 20 times the 90th percentile of the steps.

    It is at least 30 hours, and longer than the pauses of a duty cycle. It is at most a week,
    unless that is fewer than 10 median steps.
    """
    if seconds[-1] <= SHORTEST_GAP:
        return math.inf
    steps = np.diff(seconds)
    pause = _scheduled_pause(steps[steps > SHORTEST_GAP / PAUSE_MARGIN])
    least = max(SHORTEST_GAP, min(PAUSE_MARGIN * pause, WEEK))
    # At most a tenth of the steps exceed 10 times the mean, which spares dense tracks the sorting.
    if 20 * 10 * seconds[-1] / len(steps) <= least:
        return least
    median, long_step = np.percentile(steps, [50, 90], method="lower")
    return float(np.clip(20 * long_step, least, max(WEEK, 10 * median)))


def week_gap_threshold(seconds: Floats) -> float:
    """The longest step that is no gap under `WEEK_RULE`: a week, or 50 median steps if longer."""
    if seconds[-1] <= WEEK:
        return math.inf
    return max(WEEK, 50 * float(np.median(np.diff(seconds))))


def silence_threshold(steps: Floats, median_step: float, seconds: float | None) -> float:
    """The longest step that counts as observed: 5 median steps, or a pause of the schedule.

    `seconds` is the size of the steps' unit, or None for a unit such as frames.
    """
    if seconds is None:
        return 5 * median_step
    return max(5 * median_step, min(2 * _scheduled_pause(steps), LONGEST_SCHEDULED_PAUSE / seconds))


def _scheduled_pause(steps: Floats) -> float:
    """The length that `SCHEDULED_PAUSES` of the steps reach; zero if there are fewer steps."""
    if len(steps) < SCHEDULED_PAUSES:
        return 0.0
    return float(np.partition(steps, -SCHEDULED_PAUSES)[-SCHEDULED_PAUSES])


def median_stride(fixes: slice | Ints | Bools, size: int) -> float:
    """How many of `size` fixes a selection usually advances by: 3 if it takes every third."""
    if isinstance(fixes, slice):
        return float(fixes.step or 1)
    chosen = np.zeros(size, np.bool_)
    chosen[fixes] = True
    strides, neighbours = np.count_nonzero(chosen) - 1, np.count_nonzero(chosen[1:] & chosen[:-1])
    if strides == 0 or 2 * neighbours > strides:
        return 1.0
    return float(np.median(np.diff(np.flatnonzero(chosen))))

"""How long a step must be to count as a gap."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Bools, Ints
from .durations import Duration

if TYPE_CHECKING:
    from .trajectory import Trajectory

# By default a gap is longer than both of these, so that a tag's nightly pause is none.
GAP_SECONDS = 7 * 86_400.0
GAP_MEDIAN_STEPS = 50


def default_threshold(track: "Trajectory") -> float:
    """The longest step that is no gap, for a track that sets no `max_gap`."""
    if track.time_unit != "s" or track.duration <= GAP_SECONDS:
        return math.inf
    # At most half of the steps exceed twice the mean, which spares dense tracks the median.
    if GAP_MEDIAN_STEPS * 2 * track.duration / (len(track) - 1) <= GAP_SECONDS:
        return GAP_SECONDS
    return max(GAP_SECONDS, GAP_MEDIAN_STEPS * track.median_step)


def inherited_max_gap(track: "Trajectory", fixes: slice | Ints | Bools) -> Duration | None:
    """Hand the default threshold down to a part, whose own median step says little."""
    if track.max_gap is not None or track.gap_threshold == math.inf:
        return track.max_gap
    # Taking every k-th fix lengthens all steps, which must not make them gaps.
    skipped = _median_stride(fixes, len(track)) - 1
    return track.gap_threshold + (skipped and skipped * track.median_step)


def _median_stride(fixes: slice | Ints | Bools, size: int) -> float:
    if isinstance(fixes, slice):
        return float(fixes.step or 1)
    chosen = np.zeros(size, np.bool_)
    chosen[fixes] = True
    strides, neighbours = np.count_nonzero(chosen) - 1, np.count_nonzero(chosen[1:] & chosen[:-1])
    if strides == 0 or 2 * neighbours > strides:
        return 1.0
    return float(np.median(np.diff(np.flatnonzero(chosen))))

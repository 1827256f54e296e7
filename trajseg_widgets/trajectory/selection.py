"""Which fixes a span of time or a range holds."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from .columns import time_column


def fixes_of_ranges(firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
    """The fixes from each first to its last, end to end, and where each range begins in them."""
    sizes = lasts - firsts + 1
    begins = np.cumsum(sizes) - sizes
    return np.arange(sizes.sum()) + np.repeat(firsts - begins, sizes), begins


def fixes_between(timestamps: pd.Index, start: Any, end: Any) -> slice:
    """The fixes from `start` to `end`, both included. None leaves that side open."""
    has_dates = isinstance(timestamps, pd.DatetimeIndex)
    for bound in (start, end):
        if bound is not None and isinstance(bound, Real) == has_dates:
            raise TypeError(
                f"This track's times are {'dates' if has_dates else 'numbers'}, such as "
                f"{timestamps[0]}, and {bound!r} is none. For fixes by index, use "
                "track[first:stop]."
            )
    if has_dates:
        start, end = (
            bound if bound is None or isinstance(bound, str) else time_column([bound])[0]
            for bound in (start, end)
        )
    fixes = timestamps.slice_indexer(start, end)
    if len(timestamps[fixes]) == 0:
        raise ValueError(
            f"No fix lies between {start} and {end}: "
            f"the track runs from {timestamps[0]} to {timestamps[-1]}."
        )
    return fixes

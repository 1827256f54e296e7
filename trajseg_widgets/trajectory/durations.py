"""Durations as users write them: a number, a pandas string such as "48h", or a timedelta."""

from datetime import timedelta

import numpy as np
import pandas as pd

from ..checks import check_non_negative

Duration = float | str | timedelta | np.timedelta64
SECONDS_IN = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0, "h": 3600.0, "d": 86400.0}


def is_clock_duration(duration: Duration) -> bool:
    """Whether the duration names its unit, which a bare number doesn't."""
    return isinstance(duration, str | timedelta | np.timedelta64)


def parse_duration(duration: Duration, name: str = "A duration") -> float:
    """Seconds in a duration that names its unit; a number is returned as it is."""
    if not is_clock_duration(duration):
        return check_non_negative(name, duration)
    advice = f"{name} must be a number or a text such as '48h' or '5min', not {duration!r}."
    # pandas would read a bare "300" as nanoseconds.
    if isinstance(duration, str) and not any(mark.isalpha() or mark == ":" for mark in duration):
        raise ValueError(advice)
    try:
        seconds = pd.Timedelta(duration) / pd.Timedelta(seconds=1)
    except (ValueError, OverflowError) as error:
        raise ValueError(advice) from error
    return check_non_negative(name, seconds)

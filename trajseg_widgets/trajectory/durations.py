"""Durations as users write them: a number, a text such as "48h", or a timedelta."""

import math
import re
from datetime import timedelta

import numpy as np
import pandas as pd

from ..checks import check_non_negative

Duration = float | str | timedelta | np.timedelta64
SECONDS_IN = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0, "h": 3600.0, "d": 86400.0}
_SPELLINGS = {
    "ns": "ns nanosecond",
    "us": "us µs μs microsecond",
    "ms": "ms msec millisecond",
    "s": "s sec second",
    "min": "m min minute",
    "h": "h hr hour",
    "d": "d day",
}
_SECONDS_BY_WORD = {
    word: SECONDS_IN[unit] for unit, words in _SPELLINGS.items() for word in words.split()
} | dict.fromkeys(["w", "wk", "week"], 7 * SECONDS_IN["d"])
# The comma of "1,500 s" may mark decimals or thousands, so that matches nothing.
_TERM = re.compile(r"(\d+\.?\d*|\.\d+|\d+,(?!\d{3}(?!\d))\d+)(e[-+]?\d+)? *([^\W\d_]+)[, ]*")
_CLOCK_OR_ISO = re.compile(r"(\d+ ?days?,? )?\d+:\d\d:\d\d(\.\d+)?|P[\d.WDT][\d.WDTHMS]+")


def is_clock_duration(duration: Duration) -> bool:
    """Whether the duration names its unit, which a bare number doesn't."""
    return isinstance(duration, str | timedelta | np.timedelta64)


def duration_text(duration: timedelta | np.timedelta64) -> str:
    """Exactly that duration, in the largest unit that counts it whole: "2 d", or "90 min"."""
    length = pd.Timedelta(duration)
    units = {unit: pd.Timedelta(seconds=SECONDS_IN[unit]) for unit in reversed(_SPELLINGS)}
    return next(f"{length // size} {unit}" for unit, size in units.items() if not length % size)


def parse_duration(duration: Duration, name: str = "A duration") -> float:
    """A duration as a number.

    Args:
        duration: A text such as "48h" or "1.5 days", a timedelta, or a number.
        name: What an error calls the duration.

    Returns:
        The seconds in a duration that names its unit. A number is returned as it is.

    Example:
        >>> ts.trajectory.parse_duration("1h 30min")
        5400.0
    """
    if not is_clock_duration(duration):
        return check_non_negative(name, duration)
    try:
        if isinstance(duration, str) and not _CLOCK_OR_ISO.fullmatch(duration.strip()):
            seconds = _seconds_in_text(duration.strip())
        else:
            seconds = pd.Timedelta(duration) / pd.Timedelta(seconds=1)
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"{name} must be a number or a text such as '48h', '1.5 days' or '5min',"
            f" not {duration!r}."
        ) from error
    return check_non_negative(name, seconds)


def _seconds_in_text(text: str) -> float:
    """Add up terms such as "1h 30min". pandas would join the digits of "1,5h" or "1 5h" to 15."""
    if text.casefold() in ("inf", "infinity"):
        return math.inf
    if text.startswith("-"):
        return -_seconds_in_text(text.lstrip("-"))
    if not text or _TERM.sub("", text):
        raise ValueError(text)
    seconds = 0.0
    for number, exponent, word in _TERM.findall(text):
        spellings = [word.lower(), word.lower().removesuffix("s")]
        sizes = [_SECONDS_BY_WORD[each] for each in spellings if each in _SECONDS_BY_WORD]
        if not sizes or word == "M":  # A capital M may be a month.
            raise ValueError(word)
        seconds += round(float(number.replace(",", ".") + exponent) * sizes[0], 9)
    return seconds

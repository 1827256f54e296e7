"""Numbers as people would choose them, in the unit in which they will be shown."""

import math

import numpy as np

from ..arrays import Floats
from ..trajectory import Duration, Trajectory
from ..trajectory.units import counted, format_quantity

FINE_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
MINUTE, HOUR, DAY = 60.0, 3_600.0, 86_400.0
CLOCK_STEPS = np.concatenate(
    [
        np.outer([1, MINUTE], [1, 2, 3, 5, 10, 20, 30]).ravel(),
        HOUR * np.array([1, 2, 3, 6, 12]),
        DAY * np.array([1, 2, 3, 5, 10, 20, 30, 50, 100]),
    ]
)


def significant(value: float, digits: int) -> float:
    """`value` to that many significant digits."""
    return float(f"{value:.{digits}g}")


def round_values(low: float, high: float, symbol: str = "") -> Floats:
    """Round values of the unit `symbol`, rising from at most `low` > 0 to at least `high`."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = np.array([float(f"{digit}e{power}") for power in powers for digit in (1, 2, 3, 5)])
    if symbol == "s":
        values = np.union1d(values[(values < 1) | (values > CLOCK_STEPS[-1])], CLOCK_STEPS)
    first = max(int(np.searchsorted(values, low, side="right")) - 1, 0)
    return values[first : np.searchsorted(values, high) + 1]


def round_range(low: float, high: float, symbol: str = "") -> tuple[float, float]:
    """The narrowest round range that holds `low` > 0 and `high`."""
    values = round_values(low, high, symbol)
    return float(values[0]), float(values[-1])


def nearest_round(value: float, symbol: str = "") -> float:
    """The round value nearest by ratio, with the sign of `value`."""
    if value == 0:
        return 0
    size = min(round_range(abs(value), abs(value), symbol), key=lambda end: _ratio(end, value))
    return plain(math.copysign(size, value))


def _ratio(first: float, second: float) -> float:
    return abs(math.log(abs(first / second)))


def plain(value: float) -> float:
    """A whole number as an int, which reads better in code."""
    return int(value) if float(value).is_integer() and abs(value) < 1e15 else float(value)


def round_length(value: float, up: bool = False) -> float:
    """The nearest of ten round values in each power of ten, or the next one `up`."""
    power = math.floor(math.log10(value))
    lengths = [float(f"{digits}e{power}") for digits in FINE_STEPS]
    allowed = [length for length in lengths if length >= value or not up]
    return plain(min(allowed, key=lambda length: _ratio(length, value)))


def plain_duration(value: float, track: Trajectory | None) -> Duration:
    """A text such as "50 days", "48h" or "5min", if it is whole and the track counts in seconds."""
    if track is None or track.time_unit == "s":
        units = ((" days", DAY, 3 * DAY), ("h", HOUR, HOUR), ("min", MINUTE, MINUTE))
        for symbol, size, least in units:
            if least <= value < 1e9 and value % size == 0:
                return f"{int(value // size)}{symbol}"
    return plain(value)


def duration_in_words(value: float, symbol: str) -> str:
    """Such as "3 days", "20 seconds" or "50 frames"."""
    for word, size in (("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1)):
        if symbol == "s" and size <= value < 1_000 * size and value % size == 0:
            return counted(value // size, word)
    return format_quantity(value, symbol)

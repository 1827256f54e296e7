"""Round values along an axis. matplotlib's locators would cost a widget its 50 MB."""

import math

import numpy as np

from ..arrays import Floats

# Rounding may put a tick at the end of an axis this far outside it.
SLACK = 1e-9


def linear_ticks(low: float, high: float, most: int, least_step: float = 0.0) -> Floats:
    """At most `most` multiples of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    for factor in (1, 2, 5, 10, 20):
        step = max(factor * power, least_step)
        first, last = math.ceil(low / step - SLACK), math.floor(high / step + SLACK)
        if last - first < most:
            break
    return np.arange(first, last + 1, dtype=np.float64) * step


def log_ticks(low: float, high: float, most: int) -> Floats:
    """At most `most` values, which are powers of ten unless there is room for more."""
    powers = 10.0 ** np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for factors in [(1, 2, 5), (1, 3), (1,)]:
        ticks = np.outer(powers, factors).ravel()
        ticks = ticks[(ticks >= low * (1 - SLACK)) & (ticks <= high * (1 + SLACK))]
        if len(ticks) <= most:
            return ticks if len(ticks) > 1 else linear_ticks(low, high, most)
    return ticks[:: math.ceil(len(ticks) / most)]

"""When a tag takes its fixes: seconds from midnight, with about the given mean interval."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from trajseg_widgets.arrays import Floats

DAY = 86_400.0


def even(fixes: int, interval: float, random: Generator) -> Floats:
    return interval * np.arange(fixes)


def day_and_night(fixes: int, interval: float, random: Generator) -> Floats:
    """Five times as many fixes in one half of the day as in the other."""
    days, share = np.divmod(interval * np.arange(fixes) / DAY, 1)
    return DAY * (days + np.interp(share, [0, 5 / 6, 1], [0, 1 / 2, 1]))


def at_random(fixes: int, interval: float, random: Generator) -> Floats:
    """Exponential waits, after the short time that a tag needs for a fix."""
    return np.cumsum(interval * (0.05 + random.exponential(0.95, fixes)))


SCHEDULES: dict[str, Callable[[int, float, Generator], Floats]] = {
    "even": even,
    "day and night": day_and_night,
    "random": at_random,
}

"""When a track's fixes were taken, and where its recording has gaps and silences."""

import math
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from .durations import SECONDS_IN, Duration, is_clock_duration, parse_duration
from .gaps import WEEK_RULE, default_gap_threshold, silence_threshold, week_gap_threshold


class Schedule:
    """The part of a `Trajectory` that needs only its times."""

    time: Floats
    timestamps: pd.Index
    time_unit: str
    max_gap: Duration | None
    breaks: pd.Index | None

    def __len__(self) -> int:
        return len(self.time)

    @property
    def duration(self) -> float:
        """Time from the first fix to the last."""
        return float(self.time[-1])

    @property
    def has_dates(self) -> bool:
        """Whether `timestamps` are datetimes, and not numbers."""
        return isinstance(self.timestamps, pd.DatetimeIndex)

    @cached_property
    def time_slack(self) -> float:
        """How far rounding may have moved a difference of two times. Closer durations are equal."""
        ends = self.timestamps.to_numpy()[[0, -1]] if self.timestamps.dtype.kind == "f" else []
        return 4 * math.ulp(max([self.duration, *map(abs, ends)]))

    @cached_property
    def median_step(self) -> float:
        """The median time between fixes; NaN for a lone fix."""
        return float(np.median(np.diff(self.time))) if len(self) > 1 else math.nan

    def format_time(self, fix: int) -> str:
        """A fix's time for people to read.

        Args:
            fix: The fix's number, from 0.
        """
        moment = self.timestamps[fix]
        if self.has_dates:
            return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
        return f"{moment:.10g} {self.time_unit}"

    def to_time_units(self, duration: Duration, name: str = "A duration") -> float:
        """A duration such as "48h" as a number that compares with `time`.

        Args:
            duration: A text, a timedelta, or a number that is in `time_unit` already.
            name: What an error calls the duration.
        """
        if is_clock_duration(duration) and self.time_unit != "s":
            raise ValueError(
                f"This track counts time in units of {self.time_unit!r}, "
                f"so give a number of those in place of {duration!r}."
            )
        return parse_duration(duration, name)

    @cached_property
    def gap_threshold(self) -> float:
        """The longest step that is no gap: `max_gap`, or else the default for this track."""
        if self.max_gap not in (None, WEEK_RULE):
            return self.to_time_units(self.max_gap)
        if self.max_gap == WEEK_RULE:
            return week_gap_threshold(self.time) if self.time_unit == "s" else math.inf
        if self.time_unit not in SECONDS_IN:
            return math.inf
        seconds = SECONDS_IN[self.time_unit]
        return default_gap_threshold(self.time * seconds) / seconds

    @cached_property
    def gaps(self) -> Ints:
        """The fixes that start a step longer than `gap_threshold`, or one over a break."""
        gaps = np.empty(0, np.int64)
        if self.gap_threshold < self.duration:
            gaps = np.flatnonzero(np.diff(self.time) > self.gap_threshold + self.time_slack)
        if self.breaks is None:
            return gaps
        resumed = self.timestamps.searchsorted(self.breaks)
        return np.union1d(gaps, resumed[(resumed > 0) & (resumed < len(self))] - 1)

    @cached_property
    def silences(self) -> Ints:
        """The fixes that start an unobserved step: a gap, or a shorter pause such as a night."""
        steps = np.diff(self.time)
        longest = silence_threshold(steps, self.median_step, SECONDS_IN.get(self.time_unit))
        return np.union1d(self.gaps, np.flatnonzero(steps > longest + self.time_slack))

    def unobserved_time(self, firsts: Ints, lasts: Ints) -> Floats:
        """The time in `silences` between each first fix and its last.

        Args:
            firsts, lasts: Arrays of the numbers of fixes.
        """
        silent = np.append(0.0, np.cumsum(self.time[self.silences + 1] - self.time[self.silences]))
        return (
            silent[self.silences.searchsorted(lasts)] - silent[self.silences.searchsorted(firsts)]
        )

    @property
    def stretches(self) -> list[tuple[int, int]]:
        """The first and last fix of each part between gaps. A lone fix is both."""
        firsts, lasts = [0, *(self.gaps + 1).tolist()], [*self.gaps.tolist(), len(self) - 1]
        return list(zip(firsts, lasts, strict=True))

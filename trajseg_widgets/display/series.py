"""An attribute along time, reduced to what a screen or a page can show."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..dbbmm import DbbmmSegmentation, window_variance
from ..segmentation import Segmentation
from ..trajectory import Trajectory
from ..trajectory.units import Unit, display_unit
from .colouring import variance_range

VARIANCE = "variance"
STEP_ATTRIBUTES = ("step_length", "step_duration", "speed", "heading")
COLUMNS = 1000
WINDOW = 31
# Of so many values, two may be a spike's, the steps to it and back. They are off the scale if they
# would make the axis more than three times as tall.
VALUES_PER_SPIKE, MOST_STRETCH = 1_000, 3
# If the longest track covers less of a study's time than this, all timelines start together.
LEAST_OVERLAP = 0.25


@dataclass(frozen=True, eq=False)
class Series:
    """A value for each fix, in display units. With `by_step` it holds until the next fix."""

    track: Trajectory
    values: Floats
    label: str
    by_step: bool
    log_scale: bool = False

    def line(self, first: int, last: int) -> tuple[Floats, Floats]:
        """Times and values to draw between two fixes: all, or each column's least and greatest."""
        time, values = self.track.time[first : last + 1], self.values[first : last + 1].copy()
        gaps = self.track.gaps
        gaps = gaps[(first <= gaps) & (gaps < last)] - first
        if self.by_step:
            values[gaps] = np.nan
        if len(time) > 2 * COLUMNS:
            edges = np.linspace(time[0], time[-1], COLUMNS, endpoint=False)
            starts = np.unique(np.searchsorted(time, edges))
            extremes = [np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)]
            breaks = 2 * np.unique(np.searchsorted(starts, gaps, side="right"))
            time, values = np.repeat(time[starts], 2), np.column_stack(extremes).ravel()
        elif self.by_step:
            return np.repeat(time, 2)[1:-1], np.repeat(values[:-1], 2)
        else:
            breaks = gaps + 1
        return np.insert(time, breaks, time[breaks - 1]), np.insert(values, breaks, np.nan)

    def limits(self, first: int, last: int) -> tuple[float, float]:
        """An axis for the values between two fixes. Rare spikes run off its ends."""
        values = self.values[first : last + 1]
        known = values[np.isfinite(values)]
        if len(known) == 0:
            known = np.array([0.0, 1.0])
        rare = 2 * round(len(known) / VALUES_PER_SPIKE)
        low, high = np.partition(known, [rare, -1 - rare])[[rare, -1 - rare]]
        reach = (MOST_STRETCH - 1) * (high - low) or np.inf
        known = known[(low - reach <= known) & (known <= high + reach)]
        low, high = float(known.min()), float(known.max())
        # Values that differ only by rounding are one value, and are drawn as a flat line.
        margin = 0.06 * ((abs(high) or 1) if math.isclose(low, high, rel_tol=1e-6) else high - low)
        return 0.0 if 0 <= low <= high / 2 else low - margin, high + margin


def filled_attributes(track: Trajectory) -> tuple[str, ...]:
    """The track's numeric attributes, less the recorded columns that hold no value."""
    recorded = track.attributes
    return tuple(
        name
        for name in track.attribute_names
        if name not in recorded or recorded[name].notna().any()
    )


def attribute_series(track: Trajectory, name: str) -> Series:
    """A derived or recorded attribute."""
    values = track.attribute(name)
    values[np.isinf(values)] = np.nan
    unit = display_unit(track.attribute_unit(name), float(np.fmax.reduce(np.abs(values))) / 2)
    label = unit.label(name.replace("_", " "))
    values /= unit.size
    return Series(track, values, label, by_step=name in STEP_ATTRIBUTES)


def windowed_series(result: DbbmmSegmentation) -> Series:
    """Kranstauber's estimate under the result's location errors; empty on too short a track."""
    track, values = result.track, np.full(len(result.track), np.nan)
    if any(last - first + 1 >= WINDOW for first, last in track.stretches):
        errors = result.solver.location_errors
        values[:-1] = window_variance(track, window=WINDOW, location_error=errors)
    label = Unit(result.variance_unit).label(VARIANCE)
    return Series(track, values, label, by_step=True, log_scale=True)


def variance_limits(result: DbbmmSegmentation) -> tuple[float, float]:
    """Whole decades around the segments' variances, which seldom change as a slider moves."""
    low, high = np.log10(variance_range(result))
    return 10 ** np.floor(low - 0.2), 10 ** np.ceil(high + 0.2)


def default_attribute(result: Segmentation | None) -> str:
    """What best explains a result."""
    return result.fitted.name if result and result.fitted else "speed"


def lie_far_apart_in_time(tracks: Collection[Trajectory]) -> bool:
    """Whether even the longest of these tracks would be a sliver on one axis of time."""
    starts = np.array(
        [t.timestamps[0].timestamp() if t.has_dates else t.timestamps[0] for t in tracks]
    )
    durations = np.array([track.duration for track in tracks])
    return bool(durations.max() < LEAST_OVERLAP * ((starts + durations).max() - starts.min()))

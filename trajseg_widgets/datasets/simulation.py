"""What every simulator returns, and the pieces of movement that they share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..segmentation import Segmentation
from ..trajectory import Trajectory

METRES_PER_DEGREE = 111_320.0
MAX_FIXES = 20_000_000


@dataclass(frozen=True)
class Simulation:
    """A simulated track, and the segments that it was made from.

    Args:
        track: The trajectory. Its `true_state` attribute holds each fix's state.
        truth: The true segmentation.

    Example:
        >>> goose = ts.datasets.simulate_goose()
        >>> goose.truth.describe()
        '13 segments: 7 stopover, 6 flight'
    """

    track: Trajectory
    truth: Segmentation


@dataclass(frozen=True)
class Bouts:
    """The script of a simulation: from which fix to which the mover is in each state."""

    breakpoints: Ints
    state_codes: Ints
    state_names: tuple[str, ...]

    @property
    def fix_codes(self) -> Ints:
        """The state of the step that leaves each fix; the last fix keeps the last state."""
        step_codes = np.repeat(self.state_codes, np.diff(self.breakpoints))
        return np.append(step_codes, step_codes[-1])

    @property
    def labels(self) -> pd.Categorical:
        """The name of each fix's state."""
        return pd.Categorical.from_codes(self.fix_codes, pd.Index(self.state_names))

    def acted_by(self, track: Trajectory) -> Simulation:
        """Pair a track with this script as its true segmentation."""
        truth = Segmentation(
            track=track,
            breakpoints=self.breakpoints,
            state_names=self.state_names,
            state_codes=self.state_codes,
        )
        return Simulation(track, truth)


def along(time: Floats, knot_times: Floats, knots: Floats) -> Floats:
    """Positions, one row per time, on the straight lines between timed knots."""
    return np.column_stack([np.interp(time, knot_times, column) for column in knots.T])


def wander(generator: np.random.Generator, time: Floats, timescale: float) -> Floats:
    """Planar noise of about unit size that takes `timescale` to change."""
    knot_times = np.arange(time[0], time[-1] + 2 * timescale, timescale)
    return along(time, knot_times, generator.normal(size=(len(knot_times), 2)))


def displaced(lonlat: Floats, metres: Floats) -> Floats:
    """Longitudes and latitudes moved east and north by distances small beside the Earth."""
    latitude = lonlat[..., 1] + metres[:, 1] / METRES_PER_DEGREE
    parallel = METRES_PER_DEGREE * np.cos(np.radians(latitude))
    return np.column_stack([lonlat[..., 0] + metres[:, 0] / parallel, latitude])


def dated(start: str, seconds: Floats) -> pd.DatetimeIndex:
    """UTC timestamps, to the millisecond, counted from a date."""
    milliseconds = np.rint(seconds * 1000).astype("timedelta64[ms]")
    return pd.DatetimeIndex(np.datetime64(start, "ms") + milliseconds, tz="UTC")

"""Simulated tracks with a known truth, on which the defaults are judged.

A track is a movement, seen on a schedule, through an error. Run `python -m benchmarks.battery`.
"""

import numpy as np
import pandas as pd

from trajseg_widgets import Trajectory

from .errors import ERRORS
from .movements import HOUR, MOVEMENTS, Movement
from .schedules import SCHEDULES

START = pd.Timestamp("2020-03-01", tz="UTC")


def simulate(
    movement: str | Movement,
    error: str = "none",
    schedule: str = "even",
    seed: int = 0,
    fixes: int = 2_000,
    interval: float = HOUR,
) -> Trajectory:
    """A planar track in metres, with a fix every `interval` seconds on average.

    The column `true_state` is "stop" or "move", and `true_bout` counts the changes of behaviour.
    """
    for_schedule, for_movement, for_error = np.random.default_rng(seed).spawn(3)
    time = np.round(SCHEDULES[schedule](fixes, interval, for_schedule))
    path = (MOVEMENTS[movement] if isinstance(movement, str) else movement)(time, for_movement)
    offsets, recorded = ERRORS[error](fixes, for_error)
    truth = {"true_state": np.where(path.is_stopped, "stop", "move"), "true_bout": path.bouts}
    x, y = (path.positions + offsets).T
    timestamps = START + pd.to_timedelta(time, unit="s")
    return Trajectory.from_xy(
        x, y, timestamps, truth | recorded, name=f"run {seed}", simulated=True
    )

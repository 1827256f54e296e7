"""A dozen fixes with round numbers, for following each algorithm by hand."""

import numpy as np

from ..trajectory import Trajectory
from .simulation import Bouts, Simulation


def teaching_track() -> Simulation:
    """A walk, a run and a walk: twelve fixes on whole metres, one second apart.

    The speeds of the eleven steps, in m/s, are::

        step    0  1  2  3  4  5  6  7  8  9  10
        speed   1  1  2  1  3  5  5  1  1  2  1

    Under `Range("speed", 2) & MinDuration(3)` the only segmentation breaks at fixes 4 and 7,
    which is the truth. Greedy fails as in Theorem 4: it takes step 4 into its first segment,
    and the two fast steps that remain are too short to stand alone.

    Returns:
        A `Simulation`, with the `track` and its `truth`.

    Example:
        >>> ts.datasets.teaching_track().truth.breakpoints.tolist()
        [0, 4, 7, 11]
    """
    x = [1, 2, 2, 0, 0, 3, 7, 12, 12, 13, 13, 14]
    y = [0, 0, 1, 1, 2, 2, 5, 5, 4, 4, 6, 6]
    bouts = Bouts(np.array([0, 4, 7, 11]), np.array([0, 1, 0]), ("walk", "run"))
    track = Trajectory.from_xy(
        x,
        y,
        np.arange(len(x)),
        attributes={"true_state": bouts.labels},
        name="simulated teaching track",
        length_unit="m",
        time_unit="s",
        simulated=True,
    )
    return bouts.acted_by(track)

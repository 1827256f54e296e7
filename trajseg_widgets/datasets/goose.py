"""A simulated goose on its spring migration, from the Dutch coast to the Barents Sea."""

from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_count
from ..trajectory import Trajectory
from .simulation import (
    MAX_FIXES,
    METRES_PER_DEGREE,
    Bouts,
    Simulation,
    along,
    dated,
    displaced,
    wander,
)

HOUR = 3600.0
DAY = 24 * HOUR

STAGING_SITES = np.array(
    [
        (5.8, 53.0),  # Friesland
        (14.3, 52.7),  # the lower Oder
        (22.6, 53.4),  # the Biebrza marshes
        (26.6, 58.4),  # west of Lake Peipus
        (33.2, 61.1),  # the Olonets fields
        (40.9, 64.2),  # the Northern Dvina
        (49.1, 69.1),  # Kolguev Island
    ]
)
STOPOVER_DAYS = (4.0, 11.0)
# Metres a second over a whole leg: slower than a goose flies, since it rests on the way.
LEG_SPEED = (6.0, 9.0)
FIELD_DISTANCE = (3_000.0, 14_000.0)
LOCATION_ERROR = 10.0


def simulate_goose(seed: int = 0, n_fixes: int = 800) -> Simulation:
    """Simulate two months of migration: seven stopovers and the six flights between them.

    At a stopover the goose commutes between a roost and fields up to 14 km away, for four days or
    more. The states are "stopover" and "flight".

    Args:
        seed: The same seed gives the same track. The default is 0.
        n_fixes: More fixes sample the same journey more often. The default, 800, gives one about
            every two hours.

    Returns:
        A `Simulation`, with the `track` and its `truth`.

    Example:
        >>> len(ts.datasets.simulate_goose(seed=1).track)
        800
    """
    check_count("n_fixes", n_fixes, 30, MAX_FIXES)
    generator = np.random.default_rng(seed)
    roosts = STAGING_SITES + generator.uniform(-0.12, 0.12, STAGING_SITES.shape)
    durations = _bout_durations(generator, roosts)
    breakpoints = _share_steps(durations, n_fixes - 1)
    time = np.linspace(0.0, durations.sum(), n_fixes)

    route = along(time, time[breakpoints], np.repeat(roosts, 2, axis=0))
    metres = np.zeros((n_fixes, 2))
    for bout, (first, last) in enumerate(pairwise(breakpoints)):
        behaviour = _detour if bout % 2 else _commute
        metres[first : last + 1] = behaviour(generator, time[first : last + 1])
    metres += 150.0 * wander(generator, time, HOUR)
    metres += generator.normal(0.0, LOCATION_ERROR, metres.shape)

    bouts = Bouts(breakpoints, np.arange(len(durations)) % 2, ("stopover", "flight"))
    longitude, latitude = displaced(route, metres).T
    track = Trajectory.from_lonlat(
        longitude,
        latitude,
        dated("2024-03-20", time),
        attributes={"true_state": bouts.labels},
        name="simulated goose",
        simulated=True,
    )
    return bouts.acted_by(track)


def _bout_durations(generator: np.random.Generator, roosts: Floats) -> Floats:
    """Seconds spent in each bout: a stopover, a flight, ..., a stopover."""
    east, north = np.diff(roosts, axis=0).T * METRES_PER_DEGREE
    legs = np.hypot(east * np.cos(np.radians(roosts[1:, 1])), north)
    durations = np.empty(2 * len(roosts) - 1)
    durations[0::2] = generator.uniform(*STOPOVER_DAYS, len(roosts)) * DAY
    durations[1::2] = legs / generator.uniform(*LEG_SPEED, len(legs))
    return durations


def _share_steps(durations: Floats, n_steps: int) -> Ints:
    """Breakpoints that give each bout one step, and the rest by its share of the time."""
    shares = np.append(0.0, np.cumsum(durations)) / durations.sum()
    spare_steps = n_steps - len(durations)
    return np.rint(shares * spare_steps).astype(np.int64) + np.arange(len(shares))


def _commute(generator: np.random.Generator, time: Floats) -> Floats:
    """Metres from the roost: out to one of a few fields each day, and back each night."""
    bearings = generator.uniform(0.0, 2 * np.pi, 5)
    distances = generator.uniform(*FIELD_DISTANCE, (len(bearings), 1))
    fields = distances * np.column_stack([np.sin(bearings), np.cos(bearings)])

    n_days = max(1, round((time[-1] - time[0]) / DAY))
    # Leaving the roost, landing, leaving the field, and landing again, as shares of a day.
    timetable = np.array([0.24, 0.26, 0.74, 0.76])
    moments = (np.arange(n_days)[:, None] + timetable).ravel() / n_days
    places = np.zeros((n_days, len(timetable), 2))
    places[:, 1] = generator.choice(fields, n_days) + generator.normal(0.0, 600.0, (n_days, 2))
    places[:, 2] = places[:, 1] + generator.normal(0.0, 900.0, (n_days, 2))
    return along(time, time[0] + moments * (time[-1] - time[0]), places.reshape(-1, 2))


def _detour(generator: np.random.Generator, time: Floats) -> Floats:
    """Metres from the straight line between two roosts: swerves of all sizes, none at the ends."""
    progress = (time - time[0]) / (time[-1] - time[0])
    harmonics = np.arange(1, 11)
    amplitudes = generator.normal(0.0, 30_000.0, (len(harmonics), 2)) / harmonics[:, None] ** 1.2
    swerves: Floats = np.sin(np.pi * progress[:, None] * harmonics) @ amplitudes
    return swerves

"""Small simulated studies of migrants, of a seabird colony and of a predator's kills."""

import numpy as np

from ..arrays import Floats
from ..trajectory import Trajectory
from .simulation import along, dated, displaced, wander

HOUR, DAY = 3_600.0, 86_400.0


def simulate_elk(seed: int = 0) -> dict[str, Trajectory]:
    """Simulate eight elk that share a winter range, with a fix a day from February to December.

    Five spend the summer 25 to 60 km to the west, and three stay. The recorded column `strategy`
    says "migrant" or "resident".

    Args:
        seed: The same seed gives the same tracks. The default is 0.

    Returns:
        The trajectories by name.

    Example:
        >>> ts.datasets.simulate_elk()["elk 3"].recorded("strategy").iloc[0]
        'resident'
    """
    generator, time = np.random.default_rng(seed), np.arange(0, 320 * DAY, DAY)
    tracks = {}
    for number in range(1, 9):
        is_migrant = number not in (3, 5, 8)
        summer = _offset(generator, (25e3, 60e3), (210, 330)) * is_migrant
        leaving = generator.normal([110, 240], 12)
        days = np.column_stack([leaving, leaving + generator.uniform(4, 12, 2)]).ravel()
        metres = along(time, days * DAY, np.outer([0, 1, 1, 0], summer))
        metres += 1_000 * wander(generator, time, 8 * DAY) + generator.normal(0, 500, metres.shape)
        track = _track(f"elk {number}", (-115.55, 51.75), metres, "2024-02-01 19:00", time)
        tracks[f"elk {number}"] = track.with_attributes(
            strategy="migrant" if is_migrant else "resident"
        )
    return tracks


def simulate_boobies(seed: int = 0) -> dict[str, Trajectory]:
    """Simulate six seabirds for four days, with a fix every five minutes.

    Each makes one trip a day from the colony at 5.73°W, 16.01°S, to a feeding ground in the
    north-east or one in the west.

    Args:
        seed: The same seed gives the same tracks. The default is 0.

    Returns:
        The trajectories by name.

    Example:
        >>> len(ts.datasets.simulate_boobies())
        6
    """
    generator, time = np.random.default_rng(seed), np.arange(0, 4 * DAY, 300)
    tracks = {}
    for name in (f"booby {number}" for number in range(1, 7)):
        knot_times, knots = [], []
        for day in range(4):
            bearings = [(30, 70), (250, 290)][generator.integers(2)]
            first, second = (_offset(generator, (35e3, 70e3), bearings) for _ in range(2))
            hours = generator.uniform(6, 10) + np.array([0, 2, 4, 6]) * generator.uniform(0.8, 1.3)
            knot_times += [*(day * DAY + hours * HOUR)]
            knots += [np.zeros(2), first, second, np.zeros(2)]
        metres = along(time, np.array(knot_times), np.array(knots))
        metres += 0.04 * np.hypot(*metres.T)[:, None] * wander(generator, time, 900)
        metres += generator.normal(0, 15, metres.shape)
        tracks[name] = _track(name, (-5.73, -16.01), metres, "2024-01-08", time)
    return tracks


def simulate_cougars(seed: int = 0) -> dict[str, Trajectory]:
    """Simulate three cougars for two months, with a fix every three hours.

    They walk by night and lie up by day. About once a week each makes a kill, and stays with it for
    two to four days. The recorded column `at_kill` marks those fixes.

    Args:
        seed: The same seed gives the same tracks. The default is 0.

    Returns:
        The trajectories by name.

    Example:
        >>> len(ts.datasets.simulate_cougars()["cougar 1"])
        480
    """
    generator, time = np.random.default_rng(seed), np.arange(0, 60 * DAY, 3 * HOUR)
    is_night = time % DAY < 14 * HOUR  # Midnight in Greenwich is dusk in Wyoming.
    tracks = {}
    for name in (f"cougar {number}" for number in range(1, 4)):
        at_kill = np.zeros(len(time), np.bool_)
        for day in np.cumsum(generator.integers(6, 11, 9)) - 4:
            at_kill[8 * day + 2 : 8 * day + 2 + generator.integers(16, 33)] = True
        metres = np.zeros((len(time), 2))
        for fix in range(1, len(time)):
            step = generator.normal(0, 900, 2) - 0.04 * metres[fix - 1]
            metres[fix] = metres[fix - 1] + step * (is_night[fix] and not at_kill[fix])
        metres += generator.normal(0, 20, metres.shape) + generator.normal(0, 5_000, 2)
        track = _track(name, (-109.2, 41.0), metres, "2024-01-01", time)
        tracks[name] = track.with_attributes(at_kill=at_kill)
    return tracks


def _offset(
    generator: np.random.Generator, metres: tuple[float, float], bearings: tuple[float, float]
) -> Floats:
    """Metres east and north, for a distance and a compass bearing drawn from these ranges."""
    bearing = np.radians(generator.uniform(*bearings))
    return generator.uniform(*metres) * np.array([np.sin(bearing), np.cos(bearing)])


def _track(
    name: str, origin: tuple[float, float], metres: Floats, start: str, time: Floats
) -> Trajectory:
    lon, lat = displaced(np.array(origin), metres).T
    return Trajectory.from_lonlat(
        lon, lat, dated(start, time), name=f"simulated {name}", simulated=True
    )

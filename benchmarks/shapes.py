"""Tracks of any size, in metres with a fix every ten seconds, in shapes that test limits."""

from collections.abc import Callable

import numpy as np

from trajseg_widgets import Trajectory
from trajseg_widgets.arrays import Floats, Ints
from trajseg_widgets.trajectory import LocalFrame

INTERVAL = 10.0


def _track(points: Floats, time: Floats | None = None) -> Trajectory:
    time = np.arange(len(points)) * INTERVAL if time is None else time
    return Trajectory.from_xy(*points.T, time, name="simulated", simulated=True)


def _noise(size: int, seed: int = 0) -> Floats:
    return np.random.default_rng(seed).normal(size=(size, 2))


def _bouts(size: int, shortest: int, longest: int) -> Ints:
    """For each fix, the number of the bout that it is in."""
    lengths = np.random.default_rng(1).integers(shortest, longest + 1, size // shortest + 1)
    return np.repeat(np.arange(len(lengths)), lengths)[:size]


def stops_and_moves(size: int) -> Trajectory:
    """Stops and moves of 100 to 300 fixes in turn, with 3 m of location error."""
    bout = _bouts(size, 100, 300)
    random = np.random.default_rng(2)
    heading = random.uniform(0, 2 * np.pi, bout[-1] + 1)[bout] + random.normal(0, 0.15, size)
    steps = 40.0 * (bout % 2)[:, None] * np.column_stack([np.sin(heading), np.cos(heading)])
    return _track(np.cumsum(steps, axis=0) + 3 * _noise(size))


def one_long_stop(size: int) -> Trajectory:
    return _track(5 * _noise(size))


def slow_drift(size: int) -> Trajectory:
    return _track(np.arange(size)[:, None] * [0.01, 0.002] + 0.05 * _noise(size))


def tight_circle(size: int) -> Trajectory:
    """Round and round, just too wide for a disk of 50 m."""
    angle = np.arange(size) * 0.01
    return _track(50.01 * np.column_stack([np.cos(angle), np.sin(angle)]))


def no_change(size: int) -> Trajectory:
    """Brownian motion with one variance."""
    return _track(np.cumsum(10 * _noise(size), axis=0))


def constant_change(size: int) -> Trajectory:
    """Brownian motion whose variance jumps every few fixes."""
    bout = _bouts(size, 4, 12)
    scale = 10 ** np.random.default_rng(2).uniform(0, 2.5, bout[-1] + 1)
    return _track(np.cumsum(scale[bout, None] * _noise(size), axis=0))


def uneven_sampling(size: int) -> Trajectory:
    """Brownian motion seen at intervals from a second to an hour."""
    intervals = 3600 ** np.random.default_rng(2).random(size)
    steps = np.sqrt(intervals)[:, None] * _noise(size)
    return _track(np.cumsum(steps, axis=0), np.cumsum(intervals))


def many_tiny_tracks(size: int) -> Trajectory:
    """Bursts of twenty fixes with a gap after each."""
    fixes = np.arange(size)
    time = fixes * INTERVAL + fixes // 20 * 8 * 86_400.0
    return _track(np.cumsum(10 * _noise(size), axis=0), time)


def on_the_globe(size: int) -> Trajectory:
    """The stops and moves in longitude and latitude, across the antimeridian at 65°N."""
    plane = stops_and_moves(size)
    lon, lat = LocalFrame((180, 65)).unproject(plane.x, plane.y)
    return Trajectory.from_lonlat(lon, lat, plane.time, name="simulated", simulated=True)


SHAPES: dict[str, Callable[[int], Trajectory]] = {
    shape.__name__.replace("_", " "): shape
    for shape in (
        stops_and_moves,
        one_long_stop,
        slow_drift,
        tight_circle,
        no_change,
        constant_change,
        uneven_sampling,
        many_tiny_tracks,
        on_the_globe,
    )
}

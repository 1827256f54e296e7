"""How animals truly move, in metres at the given seconds."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from trajseg_widgets.arrays import Bools, Floats, Ints

HOUR, DAY = 3_600.0, 86_400.0
# The typical length of an hour's walk, in metres.
STRIDE = 300.0


class Path(NamedTuple):
    """At each time: the position, whether the animal is in a stop, and the number of its bout."""

    positions: Floats
    is_stopped: Bools
    bouts: Ints


Movement = Callable[[Floats, Generator], Path]


def _one_bout(positions: Floats, is_stopped: bool) -> Path:
    return Path(positions, np.full(len(positions), is_stopped), np.zeros(len(positions), np.int64))


def _interpolate(time: Floats, known_times: Floats, known_positions: Floats) -> Floats:
    return np.column_stack([np.interp(time, known_times, axis) for axis in known_positions.T])


def _steps(lengths: Floats, headings: Floats) -> Floats:
    return lengths[:, None] * np.column_stack([np.sin(headings), np.cos(headings)])


def still(time: Floats, random: Generator) -> Path:
    return _one_bout(np.zeros((len(time), 2)), is_stopped=True)


def brownian_walk(time: Floats, random: Generator, stride: float = STRIDE) -> Path:
    spreads = stride * np.sqrt(np.diff(time, prepend=time[0]) / HOUR)
    steps = spreads[:, None] * random.normal(size=(len(time), 2))
    return _one_bout(steps.cumsum(axis=0), is_stopped=False)


def correlated_walk(time: Floats, random: Generator, concentration: float, shape: float) -> Path:
    """Straight steps of an hour, with von Mises turns and lengths from a gamma distribution."""
    hours = np.arange(0, time[-1] + HOUR, HOUR)
    lengths = random.gamma(shape, STRIDE / shape, len(hours))
    headings = random.vonmises(0, concentration, len(hours)).cumsum()
    corners = _steps(lengths, headings).cumsum(axis=0)
    return _one_bout(_interpolate(time, hours, corners), is_stopped=False)


def range_resident(
    time: Floats, random: Generator, spread: float = 1_000, crossing_time: float = 2 * HOUR
) -> Path:
    """An Ornstein-Uhlenbeck process, which keeps returning to the middle of its range."""
    memory = np.exp(-np.diff(time, prepend=-np.inf) / crossing_time)
    positions = spread * np.sqrt(1 - memory**2)[:, None] * random.normal(size=(len(time), 2))
    for fix in range(1, len(time)):
        positions[fix] += memory[fix] * positions[fix - 1]
    return _one_bout(positions, is_stopped=True)


def _stays_and_journeys(time: Floats, durations: Floats, journeys: Floats) -> Path:
    """Stays and straight journeys by turns. Each row of `durations` is for one of each."""
    changes = np.append(0, durations.cumsum())
    places = np.vstack([[0, 0], journeys.cumsum(axis=0)]).repeat(2, axis=0)[:-1]
    bouts = np.searchsorted(changes, time, side="right") - 1
    return Path(_interpolate(time, changes, places), bouts % 2 == 0, bouts)


def _with_ranging(path: Path, ranging: Path) -> Path:
    return path._replace(positions=path.positions + ranging.positions)


def range_shift(time: Floats, random: Generator) -> Path:
    """A resident that moves once, by 30 km, which takes a twentieth of its time."""
    durations = time[-1] * np.array([[random.uniform(0.3, 0.6), 0.05], [1, 1]])
    shift = _stays_and_journeys(time, durations, np.array([[30_000.0, 0], [0, 0]]))
    return _with_ranging(shift, range_resident(time, random))


def migrant(time: Floats, random: Generator) -> Path:
    """Stopovers of 3 to 12 days in a small range, between flights of 5 to 20 hours at 12 m/s."""
    count = int(time[-1] / (3 * DAY)) + 1
    durations = random.uniform([3 * DAY, 5 * HOUR], [12 * DAY, 20 * HOUR], (count, 2))
    flights = _steps(12 * durations[:, 1], random.normal(0, 0.5, count))
    path = _stays_and_journeys(time, durations, flights)
    return _with_ranging(path, range_resident(time, random))


def rests_and_walks(time: Floats, random: Generator) -> Path:
    """A correlated walk that pauses: both the rests and the walks last 8 to 24 hours."""
    changes = random.uniform(8 * HOUR, 24 * HOUR, int(time[-1] / (8 * HOUR)) + 2).cumsum()
    bouts = np.searchsorted(changes, time, side="right")
    walked = np.cumsum(np.diff(changes, prepend=0) * (np.arange(len(changes)) % 2))
    walk = correlated_walk(np.interp(time, changes, walked), random, concentration=4, shape=4)
    return Path(walk.positions, bouts % 2 == 0, bouts)


def central_place_forager(time: Floats, random: Generator) -> Path:
    """Stays of 12 to 36 hours at a nest, between round trips of 8 to 20 hours at 5 m/s."""
    count = int(time[-1] / (20 * HOUR)) + 1
    durations = random.uniform([12 * HOUR, 8 * HOUR], [36 * HOUR, 20 * HOUR], (count, 2))
    changes = np.append(0, durations.cumsum())
    bouts = np.searchsorted(changes, time, side="right") - 1
    is_away = bouts % 2 == 1
    # Each trip is a circle through the nest.
    radii = 5 * durations[bouts // 2, 1] / (2 * np.pi) * is_away
    bearings = random.uniform(0, 2 * np.pi, count)[bouts // 2]
    turned = 2 * np.pi * (time - changes[bouts]) / np.diff(changes)[bouts]
    return Path(_steps(radii, bearings) - _steps(radii, bearings + turned), ~is_away, bouts)


ONE_BEHAVIOUR: dict[str, Movement] = {
    "still tag": still,
    "range resident": range_resident,
    "Brownian walk": brownian_walk,
    "walk with gamma steps": partial(correlated_walk, concentration=10, shape=2),
    "walk with exponential steps": partial(correlated_walk, concentration=2, shape=1),
    "walk at constant speed": partial(correlated_walk, concentration=4, shape=1e9),
}
STOPS_AND_MOVES: dict[str, Movement] = {
    "range shift": range_shift,
    "migrant": migrant,
    "rests and walks": rests_and_walks,
    "central-place forager": central_place_forager,
}
MOVEMENTS = ONE_BEHAVIOUR | STOPS_AND_MOVES

"""The point farthest from a centre among consecutive points, without visiting them all.

A table holds, for aligned runs of 32, 64, 128, ... points, two shapes that contain the run: a
ball, which is tight around loops and noise, and a sleeve around the chord from its first point
to its last, which is tight around steady motion. A run that can't hold a farther point is skipped.
Rows are filled when first needed, and don't depend on any radius.
"""

import math

import numpy as np

from ...arrays import Floats
from ...compilation import kernel

Point = tuple[float, float, float]

SHORTEST_RUN = 32
BALL_RADIUS, SLEEVE_RADIUS = 3, 4


def empty_run_table(size: int) -> Floats:
    """The table for `size` points: a ball's centre and radius and a sleeve's radius per run."""
    return np.full((2 * size // SHORTEST_RUN + 1, 5), -1.0)


@kernel(allocates=False)
def point_at(points: Floats, index: int) -> Point:
    """A row as a tuple, which stays in registers."""
    return points[index, 0], points[index, 1], points[index, 2]


@kernel(allocates=False)
def difference(a: Point, b: Point) -> Point:
    """The vector from `b` to `a`."""
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel(allocates=False)
def dot(a: Point, b: Point) -> float:
    """The inner product."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel(allocates=False)
def moved(point: Point, direction: Point, amount: float) -> Point:
    """`point + amount * direction`."""
    x, y, z = point
    return x + amount * direction[0], y + amount * direction[1], z + amount * direction[2]


@kernel(allocates=False)
def squared_distance(a: Point, b: Point) -> float:
    """The square of the straight-line distance."""
    offset = difference(a, b)
    return dot(offset, offset)


@kernel(allocates=False)
def _measure_run(points: Floats, table: Floats, row: int, first: int, last: int) -> None:
    origin = low = high = point_at(points, first)
    for index in range(first, last + 1):
        x, y, z = point_at(points, index)
        low = min(low[0], x), min(low[1], y), min(low[2], z)
        high = max(high[0], x), max(high[1], y), max(high[2], z)
    centre = moved(low, difference(high, low), 0.5)
    chord = difference(point_at(points, last), origin)
    scale = 1 / max(dot(chord, chord), 1e-300)
    ball = sleeve = 0.0
    for index in range(first, last + 1):
        point = point_at(points, index)
        along = min(max(dot(difference(point, origin), chord) * scale, 0.0), 1.0)
        ball = max(ball, squared_distance(point, centre))
        sleeve = max(sleeve, squared_distance(point, moved(origin, chord, along)))
    table[row, 0], table[row, 1], table[row, 2] = centre
    table[row, BALL_RADIUS] = math.sqrt(ball)
    table[row, SLEEVE_RADIUS] = math.sqrt(sleeve)


@kernel(allocates=False)
def _run_reach(points: Floats, table: Floats, first: int, size: int, centre: Point) -> float:
    """A distance from `centre` that no point of the run exceeds."""
    row, last = (2 * first + size) // SHORTEST_RUN, first + size - 1
    if table[row, SLEEVE_RADIUS] < 0:
        _measure_run(points, table, row, first, last)
    to_ends = max(
        squared_distance(point_at(points, first), centre),
        squared_distance(point_at(points, last), centre),
    )
    to_ball = squared_distance(point_at(table, row), centre)
    return min(
        math.sqrt(to_ends) + table[row, SLEEVE_RADIUS], math.sqrt(to_ball) + table[row, BALL_RADIUS]
    )


@kernel(allocates=False)
def farthest_beyond(
    points: Floats, table: Floats, first: int, last: int, centre: Point, reach: float
) -> int:
    """The farthest of the points `first` to `last`, or -1 if all are within `reach`."""
    farthest, squared_reach = -1, reach * reach
    while first <= last:
        # The longest aligned run that starts here, halved until it fits and can be skipped.
        size = first & -first if first else 1 << 40
        while size >= SHORTEST_RUN and (
            first + size > last + 1
            or _run_reach(points, table, first, size, centre) ** 2 > squared_reach
        ):
            size >>= 1
        if size >= SHORTEST_RUN:
            first += size
            continue
        past = min(first | (SHORTEST_RUN - 1), last) + 1
        for index in range(first, past):
            squared = squared_distance(point_at(points, index), centre)
            if squared > squared_reach:
                farthest, squared_reach = index, squared
        first = past
    return farthest

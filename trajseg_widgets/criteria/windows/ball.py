"""The smallest enclosing circle of consecutive points, on a plane or on the Earth (§2.4.4).

Points are three-dimensional, and their circle is the rim of their smallest enclosing ball. At most
three points hold that up. Taking in the farthest point outside, again and again, finds them in a
few rounds.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compilation import kernel
from .farthest import (
    Point,
    difference,
    dot,
    empty_run_table,
    farthest_beyond,
    moved,
    point_at,
    squared_distance,
)

OLDEST_POINTS = 8


class Ball(NamedTuple):
    """The smallest ball around the points in `support`, which may repeat one."""

    centre: Point
    radius: float
    support: tuple[int, int, int]


@kernel(allocates=False)
def _ball_around(points: Floats, a: int, b: int, c: int) -> Ball:
    """The ball through three points that make an acute triangle; otherwise that on a and b."""
    origin = point_at(points, a)
    u, v = difference(point_at(points, b), origin), difference(point_at(points, c), origin)
    uu, uv, vv = dot(u, u), dot(u, v), dot(v, v)
    if not 0 < uv < min(uu, vv):
        return Ball(moved(origin, u, 0.5), math.sqrt(uu) / 2, (a, b, b))
    # The circumcentre is origin + s u + t v. Ratios keep the products from overflowing.
    scale = 0.5 / (1 - (uv / uu) * (uv / vv))
    offset = moved(moved((0.0, 0.0, 0.0), u, scale * (1 - uv / uu)), v, scale * (1 - uv / vv))
    return Ball(moved(origin, offset, 1.0), math.sqrt(dot(offset, offset)), (a, b, c))


@kernel(allocates=False)
def _take_in(points: Floats, ball: Ball, outsider: int) -> Ball:
    """The smallest ball around the support and a point outside, which must lie on its rim."""
    best, best_reach = ball, math.inf
    for choice in range(6):
        b, c = ball.support[choice % 3], ball.support[(choice + choice // 3) % 3]
        candidate = _ball_around(points, outsider, b, c)
        reach = candidate.radius**2
        for index in ball.support:
            reach = max(reach, squared_distance(point_at(points, index), candidate.centre))
        if reach < best_reach:
            best, best_reach = candidate, reach
    return best


@kernel(allocates=False)
def _far_from_last(points: Floats, first: int, last: int) -> int:
    """The farthest of the oldest few. On a track that drifts, it saves a search of them all."""
    farthest, widest = first, 0.0
    for index in range(first, min(first + OLDEST_POINTS, last)):
        squared = squared_distance(point_at(points, index), point_at(points, last))
        if squared > widest:
            farthest, widest = index, squared
    return farthest


@kernel(allocates=False)
def enclosing_ball(
    points: Floats, table: Floats, first: int, last: int, enough: float, too_large: float
) -> Ball:
    """The smallest ball around the points `first` to `last`, or a smaller one that settles it.

    The search ends once all points are within `enough` of the centre, or the radius has passed
    `too_large`. With both set to r, the result's radius is at most r just if a disk of r fits.
    """
    opposite = _far_from_last(points, first, last)
    ball = _ball_around(points, last, opposite, opposite)
    while ball.radius <= too_large:
        reach = max(enough, ball.radius)
        outsider = farthest_beyond(points, table, first, last, ball.centre, reach)
        if outsider < 0:
            break
        grown = _take_in(points, ball, outsider)
        if grown.radius <= ball.radius:  # The outsider is outside by rounding alone.
            break
        ball = grown
    return ball


def enclosing_balls(points: Floats, starts: Ints, stops: Ints) -> tuple[Floats, Floats]:
    """The centres and radii of the smallest balls around the points from each start to its stop."""
    balls = np.empty((len(starts), 4))
    _enclose_each(points, empty_run_table(len(points)), starts, stops, balls)
    return balls[:, :3], balls[:, 3]


@kernel(allocates=False)
def _enclose_each(points: Floats, table: Floats, starts: Ints, stops: Ints, balls: Floats) -> None:
    for row in range(len(balls)):
        ball = enclosing_ball(points, table, starts[row], stops[row], 0.0, math.inf)
        balls[row, 0], balls[row, 1], balls[row, 2] = ball.centre
        balls[row, 3] = ball.radius

"""The window for the approximate disk: the circle around the k-approximate hull (§2.4.4)."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compilation import kernel
from .ball import enclosing_ball
from .extremes import Extremes, add_item, drop_item, empty_extremes
from .farthest import SLEEVE_RADIUS, empty_run_table, point_at
from .sweep import compute_longest_valid


class Hull(NamedTuple):
    """`corners` has room for the window's extreme point in each direction."""

    extremes: Extremes
    points: Floats
    corners: Floats
    table: Floats


def longest_within_hull_disk(
    points: Floats, plane: tuple[Floats, Floats], directions: int, radius: float
) -> Ints:
    """The longest valid windows whose extremes in `plane` fit in a ball of `radius`, in O(kn)."""
    angles = np.arange(2 * directions) * np.pi / directions
    extremes = empty_extremes(*plane, np.column_stack([np.cos(angles), np.sin(angles)]), radius)
    window = Hull(extremes, points, np.empty((len(angles), 3)), empty_run_table(len(angles)))
    longest = np.empty(len(points), np.int64)
    _sweep(window, longest)
    return longest


@kernel(inline=True)
def _extend(window: Hull, item: int) -> None:
    add_item(window.extremes, item)


@kernel(inline=True)
def _shorten(window: Hull, item: int) -> None:
    drop_item(window.extremes, item)


@kernel(inline=True)
def _is_valid(window: Hull, first: int, last: int) -> bool:
    extremes, points, corners, table = window
    for lane in range(len(corners)):
        corner = point_at(points, extremes.queues[lane, extremes.heads[lane]])
        corners[lane, 0], corners[lane, 1], corners[lane, 2] = corner
    for row in range(len(table)):
        table[row, SLEEVE_RADIUS] = -1.0
    radius = extremes.limit
    ball = enclosing_ball(corners, table, 0, len(corners) - 1, radius, radius)
    return ball.radius <= radius


@kernel(allocates=False)
def _sweep(window: Hull, longest: Ints) -> None:
    compute_longest_valid(window, _extend, _shorten, _is_valid, longest)

"""The window for a disk that may leave out a few points. The thesis has none.

If the points don't fit, then the two or three that hold up their circle don't fit either, so one of
those must be an outlier. Trying each in turn, c levels deep, takes O(3^c) circles and is exact.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compilation import helper, kernel
from .ball import enclosing_ball
from .farthest import Cloud, cloud_of, point_at, squared_distance
from .sweep import Sweep, compute_longest_valid, keep_nothing, longest_valid_in_pieces

FITS = -1


class OutlierCover(NamedTuple):
    """`centre[0]` covered the last valid window but for `outliers`, some of which may have left.

    No window from before `earliest[0]` is valid. A search sets aside `suspects[d, choices[d]]` at
    each depth d.
    """

    cloud: Cloud
    radius: float
    centre: Floats
    outliers: Ints
    earliest: Ints
    suspects: Ints
    choices: Ints


def _empty_window(points: Floats, radius: float, outliers: int) -> OutlierCover:
    return OutlierCover(
        cloud_of(points, outliers),
        radius,
        centre=points[:1].copy(),
        outliers=np.full(outliers, -1),
        earliest=np.zeros(1, np.int64),
        suspects=np.empty((outliers, 3), np.int64),
        choices=np.empty(outliers, np.int64),
    )


def disk_sweep_with_outliers(points: Floats, radius: float, outliers: int) -> Sweep:
    """The sweep for windows of which all but `outliers` points fit in a ball of `radius`."""
    window = _empty_window(points, radius, outliers)
    return Sweep(window, len(points), keep_nothing, keep_nothing, _is_valid, _sweep)


def longest_in_disk(points: Floats, radius: float, outliers: int) -> Ints:
    """The result of that sweep. It can take seconds, so it runs in pieces to let Ctrl+C through."""
    sweep_over = partial(disk_sweep_with_outliers, radius=radius, outliers=outliers)
    return longest_valid_in_pieces(sweep_over, points, outliers)


@helper
def _is_valid(window: OutlierCover, first: int, last: int) -> bool:
    if first < window.earliest[0]:
        return False
    newest, centre = point_at(window.cloud.points, last), point_at(window.centre, 0)
    if squared_distance(newest, centre) <= window.radius**2:
        return True
    for place in range(len(window.outliers)):
        if window.outliers[place] < first:
            window.outliers[place] = last
            return True
    oldest_suspect = _search(window, first, last, len(window.outliers))
    window.earliest[0] = oldest_suspect + 1
    return oldest_suspect == FITS


@kernel(allocates=False)
def _sweep(window: OutlierCover, longest: Ints) -> None:
    compute_longest_valid(window, keep_nothing, keep_nothing, _is_valid, longest)


@kernel(allocates=False)
def _search(window: OutlierCover, first: int, last: int, allowed: int) -> int:
    """`FITS`, with the window's centre and outliers renewed, or else the oldest suspect."""
    cloud, radius, suspects, choices = window.cloud, window.radius, window.suspects, window.choices
    depth, oldest_suspect = 0, last
    while True:
        for level in range(len(choices)):
            cloud.set_aside[level] = suspects[level, choices[level]] if level < depth else -1
        ball = enclosing_ball(cloud, first, last, radius, radius)
        if ball.radius <= radius:
            window.centre[0, 0], window.centre[0, 1], window.centre[0, 2] = ball.centre
            for level in range(len(choices)):
                window.outliers[level] = cloud.set_aside[level]
            return FITS
        oldest_suspect = min(oldest_suspect, ball.support[0], ball.support[1], ball.support[2])
        if depth < allowed:
            suspects[depth, 0], suspects[depth, 1], suspects[depth, 2] = ball.support
            choices[depth] = -1
            depth += 1
        while depth > 0 and not _next_suspect(suspects, choices, depth - 1):
            depth -= 1
        if depth == 0:
            return oldest_suspect


@helper
def _next_suspect(suspects: Ints, choices: Ints, depth: int) -> bool:
    """Move on to a suspect that hasn't been tried, here or above, if there is one."""
    for choice in range(choices[depth] + 1, 3):
        choices[depth], was_tried = choice, False
        for level in range(depth + 1):
            for earlier in range(choices[level]):
                was_tried |= suspects[level, earlier] == suspects[depth, choice]
        if not was_tried:
            return True
    return False


def disk_outliers(points: Floats, radius: float, outliers: int, starts: Ints, stops: Ints) -> Ints:
    """For each start and stop, a row with the fewest points to leave out, filled up with -1."""
    found = np.full((len(starts), outliers), -1)
    _find_each(_empty_window(points, radius, outliers), starts, stops, found)
    return found


@kernel(allocates=False)
def _find_each(window: OutlierCover, starts: Ints, stops: Ints, found: Ints) -> None:
    for row in range(len(found)):
        for allowed in range(len(window.outliers) + 1):
            if _search(window, starts[row], stops[row], allowed) == FITS:
                for place in range(allowed):
                    found[row, place] = window.outliers[place]
                break

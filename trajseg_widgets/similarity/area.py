"""The area enclosed between two paths, m6 (Porikli 2004, Eq. 7)."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..compilation import kernel
from ..trajectory import LocalFrame, Trajectory

MAX_CROSSINGS = 200_000
MAX_PIECES = 1_000_000_000
"""The most pieces into which the strips may cut the outline's edges: some seconds' work."""
_SAMPLED_STEPS = 50


def area_between(a: Trajectory, b: Trajectory) -> float:
    """The total area of the regions between two paths: Porikli's m6 (Eq. 7).

    The paths' nearer ends are joined to close the outer regions, so time and direction play no
    part. A region counts if the outline goes round it an odd number of times, so a loop that both
    paths share lies between neither. Paths that cross over 200,000 times are refused.

    Args:
        a, b: The two tracks, which may differ in their numbers of fixes.

    Returns:
        The area, in the square of the tracks' unit of length.

    Example:
        >>> south = ts.Trajectory.from_xy([0, 4], [0, 0], [0, 1])
        >>> north = ts.Trajectory.from_xy([0, 1, 4], [2, 2, 2], [0, 1, 2])
        >>> ts.similarity.area_between(south, north)
        8.0
    """
    frame = LocalFrame.around([a, b])
    outline = outline_of(np.column_stack(frame.project(a)), np.column_stack(frame.project(b)))
    _check_crossings(outline)
    # The strips may run either way, and the way that cuts fewer edges is quicker.
    strips = min(_strips(outline), _strips(outline[:, ::-1]), key=_pieces)
    if _pieces(strips) > MAX_PIECES:
        raise ValueError(
            "These paths go back and forth too often for the area metric. Use an HMM metric, or "
            "resample them to fewer fixes."
        )
    return _enclosed_area(*strips)


class _Strips(NamedTuple):
    """The plane cut into vertical strips, with a border at the x of each corner of the outline.

    Edge e runs from border `ends[e, 0]` right to border `ends[e, 1]`, between the two `heights[e]`.
    Edges are in the order of their left ends. Vertical ones bound no area, and are left out.
    """

    borders: Floats
    ends: Ints
    heights: Floats


def _strips(outline: Floats) -> _Strips:
    borders, border_of = np.unique(outline[:, 0], return_inverse=True)
    edges = np.flatnonzero(np.diff(border_of))
    runs_left = border_of[edges] > border_of[edges + 1]
    corners = np.column_stack([edges + runs_left, edges + ~runs_left])
    corners = corners[np.argsort(border_of[corners[:, 0]])]
    return _Strips(borders, border_of[corners], outline[corners, 1])


def _pieces(strips: _Strips) -> int:
    return int(np.diff(strips.ends).sum())


@kernel
def _enclosed_area(borders: Floats, ends: Ints, heights: Floats) -> float:
    """Sweep the strips from left to right, keeping the edges that span each from bottom to top."""
    edges, left, right = np.empty(len(ends), np.int64), np.empty(len(ends)), np.empty(len(ends))
    count, upcoming, area = 0, 0, 0.0
    for strip in range(len(borders) - 1):
        # An edge that goes on enters this strip at the height at which it left the last.
        earlier, count = count, 0
        for place in range(earlier):
            if ends[edges[place], 1] > strip:
                edges[count], left[count] = edges[place], right[place]
                count += 1
        while upcoming < len(ends) and ends[upcoming, 0] == strip:
            place = count
            while place and left[place - 1] > heights[upcoming, 0]:
                edges[place], left[place] = edges[place - 1], left[place - 1]
                place -= 1
            edges[place], left[place] = upcoming, heights[upcoming, 0]
            count, upcoming = count + 1, upcoming + 1
        for place in range(count):
            e = edges[place]
            start, end = borders[ends[e, 0]], borders[ends[e, 1]]
            share = (borders[strip + 1] - start) / (end - start)
            right[place] = heights[e, 0] + share * (heights[e, 1] - heights[e, 0])
        width = borders[strip + 1] - borders[strip]
        area += width * _mean_height_inside(edges[:count], left[:count], right[:count])
    return area


@kernel
def _mean_height_inside(edges: Ints, left: Floats, right: Floats) -> float:
    """A strip's enclosed area over its width. Leaves the edges in their order on its right side.

    The inside lies between the first edge and the second, the third and the fourth, and so on.
    """
    height = 0.0
    for low in range(0, len(edges), 2):
        height += (left[low + 1] - left[low] + right[low + 1] - right[low]) / 2
    low, share = _next_crossing(left, right)
    while low >= 0:
        # Beyond the crossing the two edges have changed places. The sum has counted the triangle
        # between them with the wrong sign, so it is off by twice that triangle.
        triangle = (1 - share) * (right[low] - right[low + 1]) / 2
        height += 2 * triangle if low % 2 == 0 else -2 * triangle
        edges[low], edges[low + 1] = edges[low + 1], edges[low]
        left[low], left[low + 1] = left[low + 1], left[low]
        right[low], right[low + 1] = right[low + 1], right[low]
        low, share = _next_crossing(left, right)
    return height


@kernel
def _next_crossing(left: Floats, right: Floats) -> tuple[int, float]:
    """The lower of the neighbours that cross first, or -1, and how far across the strip they do."""
    low, earliest = -1, np.inf
    for place in range(len(left) - 1):
        overshoot = right[place] - right[place + 1]
        if overshoot > 0:
            apart = max(left[place + 1] - left[place], 0.0)
            share = apart / (apart + overshoot)
            if share < earliest:
                low, earliest = place, share
    return low, earliest


def outline_of(ours: Floats, theirs: Floats) -> Floats:
    """The closed line out along one path and back along the other, joining their nearer ends."""
    ends = ours[[0, -1]]
    if np.hypot(*(ends - theirs[[0, -1]]).T).sum() <= np.hypot(*(ends - theirs[[-1, 0]]).T).sum():
        theirs = theirs[::-1]
    return np.vstack([ours, theirs, ours[:1]])


def _check_crossings(outline: Floats) -> None:
    """Refuse a tangle, judged by how often a sample of its steps cross the others."""
    if len(outline) ** 2 / 2 <= MAX_CROSSINGS:
        return
    (x, y), (dx, dy) = outline.T, np.diff(outline, axis=0).T
    crossed = 0
    for k in np.random.default_rng(0).integers(len(dx), size=_SAMPLED_STEPS):
        side = dx[k] * (y - y[k]) - dy[k] * (x - x[k])
        near = np.flatnonzero(side[:-1] * side[1:] < 0)
        start = dx[near] * (y[k] - y[near]) - dy[near] * (x[k] - x[near])
        end = dx[near] * (y[k + 1] - y[near]) - dy[near] * (x[k + 1] - x[near])
        crossed += int(np.count_nonzero(start * end < 0))
    crossings = crossed * len(dx) / (2 * _SAMPLED_STEPS)
    if crossings > MAX_CROSSINGS:
        raise ValueError(
            f"These paths cross about {crossings:,.0f} times, and the area metric stops at "
            f"{MAX_CROSSINGS:,}. Use an HMM metric, or resample them to fewer fixes."
        )

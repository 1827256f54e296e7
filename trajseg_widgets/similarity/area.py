"""The area enclosed between two paths, m6 (Porikli 2004, Eq. 7)."""

import numpy as np

from ..arrays import Floats
from ..trajectory import LocalFrame, Trajectory

MAX_CROSSINGS = 200_000
_SAMPLED_STEPS = 50


def area_between(a: Trajectory, b: Trajectory) -> float:
    """The total area of the regions between two paths. O((n + crossings) log n).

    The paths' nearer ends are joined to close the outer regions, so time and direction play no
    part. A region counts if the outline goes round it an odd number of times: a loop that both
    paths share lies between neither.
    """
    import shapely

    frame = LocalFrame.around([a, b])
    outline = outline_of(np.column_stack(frame.project(a)), np.column_stack(frame.project(b)))
    if len(outline) < 4:
        return 0.0
    _check_crossings(outline)
    pieces = shapely.union_all(shapely.linestrings(outline))
    regions = shapely.get_parts(shapely.polygonize([pieces]))
    whole = shapely.polygons(outline)
    shapely.prepare(whole)
    between = shapely.contains(whole, shapely.point_on_surface(regions))
    return float(shapely.area(regions[between]).sum())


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

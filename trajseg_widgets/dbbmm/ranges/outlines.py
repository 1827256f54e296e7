"""The region in which a utilisation distribution is at least so dense, as polygons."""

from collections.abc import Sequence

import contourpy
import numpy as np
import shapely
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ...trajectory import LocalFrame, ground
from .patches import Patch

Geometries = NDArray[np.object_]

# Neighbouring patches overlap by this share of a cell, so that their regions join.
OVERLAP = 1e-3


def outline(patches: Sequence[Patch], threshold: float, frame: LocalFrame) -> shapely.MultiPolygon:
    """Where the share of the time per area reaches `threshold`, in the track's own coordinates."""
    reached = [p for p in patches if p.density.max() > np.float64(threshold * p.grid.cell**2)]
    traced = [_trace(patch, threshold) for patch in reached]
    polygons = shapely.make_valid(np.concatenate(traced))
    # Each patch draws only its own tiles. All are cut in one call, as each call takes long.
    owners = np.repeat(np.arange(len(reached)), [len(each) for each in traced])
    cells, grounds = np.array([p.grid.cell for p in reached]), [_drawn_ground(p) for p in reached]
    inside, around = shapely.buffer(grounds, [-cells / 2, OVERLAP * cells], join_style="mitre")
    shapely.prepare(inside)
    is_inner = shapely.contains_properly(inside[owners], polygons)
    outer = shapely.intersection(polygons[~is_inner], around[owners[~is_inner]])
    # Only the polygons at a patch's edge can meet others, and joining is slow.
    joined = shapely.get_parts(shapely.union_all(outer))
    region = _as_region(np.concatenate([joined, polygons[is_inner]]))
    if frame.centre is not None:
        region = _to_degrees(region, frame.centre, patches[0].grid.cell)
    return _as_region(shapely.make_valid(region))


def _trace(patch: Patch, threshold: float) -> Geometries:
    """The polygons in which a patch reaches the threshold."""
    x, y, cell = patch.grid
    is_reached = patch.density > np.float64(threshold * cell**2)
    rows, columns = (_span(np.flatnonzero(is_reached.any(axis=axis))) for axis in (1, 0))
    east, north, density = np.broadcast_arrays(
        x[columns], y[rows, None], patch.density[rows, columns]
    )
    # `contour_generator` would spend five times as long on looking for masked values.
    tracer = contourpy.SerialContourGenerator(
        east,
        north,
        density,
        None,  # type: ignore[arg-type]  # no mask, as `contour_generator` itself passes it
        corner_mask=False,
        line_type=contourpy.LineType.Separate,
        fill_type=contourpy.FillType.ChunkCombinedOffsetOffset,
        quad_as_tri=False,
        z_interp=contourpy.ZInterp.Linear,
    )
    points, rings, shells = (chunks[0] for chunks in tracer.filled(threshold * cell**2, np.inf))
    return shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, (rings, shells))


def _span(cells: Ints) -> slice:
    """From just before the first of these cells to just after the last."""
    return slice(max(cells[0] - 1, 0), cells[-1] + 2)


def _drawn_ground(patch: Patch) -> shapely.Geometry:
    rows, columns = patch.drawn.shape
    whole = shapely.box(*patch.bounds_of(0, 0)[:2], *patch.bounds_of(rows - 1, columns - 1)[2:])
    if patch.drawn.all():
        return whole
    return whole - shapely.union_all(shapely.box(*patch.bounds_of(*np.nonzero(~patch.drawn))))


def _as_region(geometries: Geometries | shapely.Geometry) -> shapely.MultiPolygon:
    """Leave out the lines and points that cutting and mending can give."""
    parts = shapely.get_parts(shapely.get_parts(geometries))
    return shapely.multipolygons(parts[shapely.area(parts) > 0])


def _to_degrees(
    region: shapely.Geometry, centre: tuple[float, float], cell: float
) -> shapely.Geometry:
    """Longitudes run 180° each way from the centre's. A region around a pole is slit open there."""
    lon, lat = centre
    for pole in (90, -90):
        y = np.sign(pole) * ground.ellipsoid().inv(lon, lat, lon, pole)[2]
        near, far = y - np.sign(pole) * OVERLAP * cell, np.sign(pole) * np.pi * ground.MEAN_RADIUS
        slit = shapely.box(-OVERLAP * cell, min(near, far), OVERLAP * cell, max(near, far))
        if region.intersects(slit):
            region = (region - slit).segmentize(cell / 2)

    def unproject(points: Floats) -> Floats:
        x, y = LocalFrame(centre).unproject(points[:, 0], points[:, 1])
        return np.column_stack([lon + (x - lon + 180) % 360 - 180, y])

    return shapely.transform(region, unproject)

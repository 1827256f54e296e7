"""What a map shows beside the track's line: disks, places, contours and land."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..segmentation import Segmentation
from ..trajectory import LocalFrame

CIRCLE_POINTS = 97


def disks_of(result: Segmentation) -> Floats:
    """A row for each disk-bound segment: its number, and its circle's x, y and radius."""
    circles = result.circles
    return np.column_stack([circles.segments, circles.x, circles.y, circles.radius])


def place_rings(result: Segmentation) -> Floats:
    """The circles of the result's `Near` and `Away` rules, as `rings_of` gives them."""
    angles, rings = np.linspace(0, 2 * np.pi, CIRCLE_POINTS), [np.empty((0, 2))]
    for place, radius in result.place_circles:
        east, north = radius * np.sin(angles), radius * np.cos(angles)
        ring = place[0] + east, place[1] + north
        if result.track.is_geographic:
            ring = LocalFrame(place).unproject(east, north)
        rings += [np.column_stack(ring), np.full((1, 2), np.nan)]
    return np.concatenate(rings)


def rings_of(shapes: Any) -> Floats:
    """The outlines and holes of shapely polygons as rows of x and y, with NaNs after each ring."""
    import shapely

    rings = shapely.get_rings(shapely.get_parts(shapes))
    ends = np.cumsum(shapely.get_num_coordinates(rings))
    return np.insert(shapely.get_coordinates(rings), ends, np.nan, axis=0)


@cache
def land_rings() -> Floats:
    """Coarse outlines of the countries, as `rings_of` gives them. Natural Earth, 1:110 million."""
    return np.loadtxt(Path(__file__).with_name("countries.csv.gz"), delimiter=",")

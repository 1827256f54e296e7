"""Geometry on the WGS84 ellipsoid, in Earth-centred coordinates.

These have no seam at the antimeridian and no singularity at the poles.
"""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from .chunks import fill_in_chunks

if TYPE_CHECKING:
    from pyproj import Geod

EQUATORIAL_RADIUS = 6_378_137.0
ECCENTRICITY_SQUARED = 6.694_379_990_14e-3
MEAN_RADIUS = 6_371_008.8

# Up to this chord, the tangent plane gives the geodesic's length to 10⁻⁶ and its direction to
# 10⁻⁵ rad, ten times as fast as solving for the geodesic.
LONGEST_TANGENT_STEP = 800e3


@cache
def ellipsoid() -> "Geod":
    """pyproj's solver for geodesics, which most tracks never need to load."""
    from pyproj import Geod

    return Geod(ellps="WGS84")


def wrap_longitude(lon: Floats) -> Floats:
    """Longitudes in -180 .. 180. Those already there keep their last digit."""
    if lon.min(initial=0) >= -180 and lon.max(initial=0) <= 180:
        return lon
    return np.where(np.abs(lon) > 180, (lon + 180) % 360 - 180, lon)


def to_cartesian(lon: Floats, lat: Floats) -> Floats:
    """Earth-centred metres, shape (n, 3), of points on the ellipsoid."""
    return fill_in_chunks(np.empty((len(lon), 3)).T, _cartesian, lon, lat).T


def _cartesian(lon: Floats, lat: Floats) -> tuple[Floats, Floats, Floats]:
    longitude, latitude = np.radians(lon), np.radians(lat)
    sin_latitude = np.sin(latitude)
    normal_radius = EQUATORIAL_RADIUS / np.sqrt(1 - ECCENTRICITY_SQUARED * sin_latitude**2)
    from_axis = normal_radius * np.cos(latitude)
    height = normal_radius * (1 - ECCENTRICITY_SQUARED) * sin_latitude
    return from_axis * np.cos(longitude), from_axis * np.sin(longitude), height


def to_lonlat(points: Floats) -> tuple[Floats, Floats]:
    """Longitude and latitude of Earth-centred points on or just below the ellipsoid."""
    x, y, z = points.T
    latitude = np.arctan2(z, (1 - ECCENTRICITY_SQUARED) * np.hypot(x, y))
    return np.degrees(np.arctan2(y, x)), np.degrees(latitude)


def ground_offsets(origins: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Metres east and north from each origin to its target, both Earth-centred.

    The offset is as long as the geodesic between them, and points where that sets out. Either
    side may be a single point.
    """
    origins, targets = np.broadcast_arrays(origins, targets)
    offsets = np.empty((2, origins.size // 3))
    fill_in_chunks(offsets, _offsets, origins.reshape(-1, 3), targets.reshape(-1, 3))
    east, north = offsets.reshape(2, *origins.shape[:-1])
    return east, north


def _offsets(origins: Floats, targets: Floats) -> tuple[Floats, Floats]:
    x, y, z = origins.T
    dx, dy, dz = (targets - origins).T
    from_axis = np.sqrt(x * x + y * y)
    polar = z / (1 - ECCENTRICITY_SQUARED)
    east = (x * dy - y * dx) / from_axis
    outward = (x * dx + y * dy) / from_axis
    normal = np.sqrt(from_axis**2 + polar**2)
    north = (from_axis * dz - polar * outward) / normal
    up = (from_axis * outward + polar * dz) / normal

    # A chord that dips by θ spans an arc 2θ / sin 2θ times as long as its shadow on the tangent
    # plane. That is a series in s = sin² θ.
    chord_squared = dx * dx + dy * dy + dz * dz
    s = up * up / (chord_squared + 1e-6)
    stretch = 1 + s * (2 / 3 + s * (8 / 15 + s * 16 / 35))
    east *= stretch
    north *= stretch

    far = np.flatnonzero(chord_squared > LONGEST_TANGENT_STEP**2)
    if len(far):
        azimuth, _, length = ellipsoid().inv(*to_lonlat(origins[far]), *to_lonlat(targets[far]))
        east[far] = length * np.sin(np.radians(azimuth))
        north[far] = length * np.cos(np.radians(azimuth))
    return east, north

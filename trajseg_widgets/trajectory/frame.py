"""One plane for several tracks, to compare or draw them together."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from . import ground
from .trajectory import Trajectory

ALL = slice(None)


@dataclass(frozen=True)
class LocalFrame:
    """The azimuthal equidistant plane around `centre` (longitude, latitude), in metres.

    Planar tracks are in a plane already, so their frame has no centre and changes nothing.
    """

    centre: tuple[float, float] | None = None

    @classmethod
    def around(cls, tracks: Iterable[Trajectory]) -> Self:
        """The frame centred on the tracks, which must be of one kind and unit."""
        tracks = list(tracks)
        kinds = {"geographic" if t.is_geographic else f"planar in {t.length_unit}" for t in tracks}
        if len(kinds) > 1:
            raise ValueError(f"The tracks share no frame: they are {' and '.join(sorted(kinds))}.")
        if kinds != {"geographic"}:
            return cls()
        middle = np.mean([track.cartesian.mean(axis=0) for track in tracks], axis=0, keepdims=True)
        lon, lat = ground.to_lonlat(middle)
        return cls((float(lon[0]), float(lat[0])))

    def project(self, track: Trajectory, fixes: slice | Ints = ALL) -> tuple[Floats, Floats]:
        """The coordinates in this plane of the track, or of some of its fixes."""
        if self.centre is None:
            return track.x[fixes], track.y[fixes]
        points = track.cartesian[fixes]
        origin = ground.to_cartesian(np.array(self.centre[:1]), np.array(self.centre[1:]))
        return ground.ground_offsets(origin, points)

    def unproject(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Points of this plane in the tracks' own coordinates."""
        if self.centre is None:
            return x, y
        lon, lat = (np.full(np.shape(x), degrees) for degrees in self.centre)
        return ground.ellipsoid().fwd(lon, lat, np.degrees(np.arctan2(x, y)), np.hypot(x, y))[:2]

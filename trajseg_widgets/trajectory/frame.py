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
    """A plane in metres for tracks on the Earth, by the azimuthal equidistant projection.

    Args:
        centre: The `(lon, lat)` of the plane's origin. Planar tracks are in a plane already, so
            their frame has None, and changes nothing.

    Example:
        >>> track = ts.Trajectory.from_lonlat([0, 1], [0, 0], [0, 60])
        >>> x, y = ts.trajectory.LocalFrame.around([track]).project(track)
        >>> x.round().tolist()
        [-55660.0, 55660.0]
    """

    centre: tuple[float, float] | None = None

    @classmethod
    def around(cls, tracks: Iterable[Trajectory]) -> Self:
        """The frame centred on some tracks.

        Args:
            tracks: Trajectories of one kind and unit.
        """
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
        """A track's x and y in this plane.

        Args:
            track: The trajectory.
            fixes: A slice or the numbers of the fixes to project. By default, all.
        """
        if self.centre is None:
            return track.x[fixes], track.y[fixes]
        points = track.cartesian[fixes]
        origin = ground.to_cartesian(np.array(self.centre[:1]), np.array(self.centre[1:]))
        return ground.ground_offsets(origin, points)

    def unproject(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Points of this plane in the tracks' own coordinates.

        Args:
            x, y: Arrays of coordinates in this plane.
        """
        if self.centre is None:
            return x, y
        lon, lat = (np.full(np.shape(x), degrees) for degrees in self.centre)
        return ground.ellipsoid().fwd(lon, lat, np.degrees(np.arctan2(x, y)), np.hypot(x, y))[:2]

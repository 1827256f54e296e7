"""Where a track's fixes lie, and how far apart."""

from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from . import ground
from .attributes import EARLIER, LATER
from .place import Place, check_place

Fixes = slice | Ints


class Positions:
    """The part of a `Trajectory` that needs only its coordinates."""

    x: Floats
    y: Floats
    is_geographic: bool

    @cached_property
    def cartesian(self) -> Floats:
        """Positions of shape (n, 3): Earth-centred metres, or x, y and 0."""
        if self.is_geographic:
            return ground.to_cartesian(self.x, self.y)
        return np.column_stack([self.x, self.y, np.broadcast_to(0.0, len(self.x))])

    @cached_property
    def unwrapped_x(self) -> Floats:
        """`x`, with longitudes running on past ±180° where the track crosses there."""
        crosses = self.is_geographic and np.ptp(self.x) > 180
        return np.unwrap(self.x, period=360) if crosses else self.x

    def offsets(self, origins: Fixes | int, targets: Fixes | int) -> tuple[Floats, Floats]:
        """How far east and north, on the ground, each target fix lies from its origin fix.

        Args:
            origins, targets: Fixes, each as one number, an array of numbers or a slice.
        """
        if self.is_geographic:
            return ground.ground_offsets(self.cartesian[origins], self.cartesian[targets])
        return self.x[targets] - self.x[origins], self.y[targets] - self.y[origins]

    def distances_from(self, place: Place) -> Floats:
        """The distance on the ground from a place to each fix.

        Args:
            place: `(lon, lat)` in degrees, or `(x, y)` for a planar track.
        """
        x, y = check_place("place", place)
        if not self.is_geographic:
            return np.hypot(self.x - x, self.y - y)
        if abs(x) > 360 or abs(y) > 90:
            raise ValueError(
                f"This track is on the Earth, and {place} is not. "
                "Give a place in degrees, longitude first."
            )
        origin = ground.to_cartesian(np.array([x]), np.array([y]))
        return np.hypot(*ground.ground_offsets(origin, self.cartesian))

    @property
    def steps(self) -> tuple[Floats, Floats]:
        """The offsets from each fix to the next."""
        return self.offsets(EARLIER, LATER)

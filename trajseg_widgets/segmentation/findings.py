"""What some methods can tell about their segments, besides the breakpoints and states."""

from dataclasses import dataclass
from typing import NamedTuple

from ..arrays import Floats, Ints
from ..trajectory.place import Place


class Confinement(NamedTuple):
    """A state's segments fit in a circle of `radius`: around `place`, or anywhere if it is None."""

    radius: float
    place: Place | None = None


class Fitted(NamedTuple):
    """A number that a solver fitted to each segment, such as "variance" in "m²/s"."""

    name: str
    unit: str
    values: Floats


@dataclass(frozen=True, eq=False)
class Circles:
    """The smallest circles around `segments`: centres in the track's coordinates, and radii."""

    segments: Ints
    x: Floats
    y: Floats
    radius: Floats

    def __len__(self) -> int:
        return len(self.segments)

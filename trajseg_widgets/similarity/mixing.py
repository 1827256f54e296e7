"""The mix of position, orientation and speed that §5 of Porikli (2004) proposes."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import Floats

NEGLIGIBLE = 0.01
"""In nats. Without it, two tracks that agree in one feature would have a mixed distance of zero."""


def mix(distances: Sequence[Floats | float], shares: Iterable[float]) -> Floats:
    """The weighted geometric mean of each distance plus `NEGLIGIBLE`, less `NEGLIGIBLE`.

    Position distances are often a hundred times the others, so an ordinary mean would follow them
    alone. In a geometric mean, doubling a distance counts the same whatever its scale.
    """
    if len(distances) == 1:
        return np.array(distances[0])
    logarithm = np.zeros(np.shape(distances[0]))
    for distance, share in zip(distances, shares, strict=True):
        logarithm += share * np.log1p(distance / NEGLIGIBLE)
    return NEGLIGIBLE * np.expm1(logarithm)

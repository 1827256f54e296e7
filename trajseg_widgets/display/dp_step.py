"""One row of the OptLastFixed table as the curves of Figure 3.7."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..dbbmm.trace import Intervals, TableTrace

POINTS_A_CURVE = 48
# The room above the append line and below the lowest curve, in shares of the distance between.
HEADROOM, FOOTROOM = 0.7, 0.12


class Curve(NamedTuple):
    """The information of extending the last segment from `start`, over its interval."""

    start: int
    variances: Floats
    information: Floats


def extend_curves(
    trace: TableTrace,
    intervals: Intervals,
    information: Callable[[Floats], Floats],
    shown: tuple[float, float],
) -> list[Curve]:
    """The curve of each interval, within the variances `shown`."""
    curves = []
    edges = np.clip(intervals.edges, *shown)
    for (low, high), start in zip(pairwise(edges), intervals.starts.tolist(), strict=True):
        variances = variances_within(trace, low, high)
        # Between the classes' variances the table has nothing, so their curves are single points.
        if not trace.solver.classes:
            variances = np.union1d(variances, [low, high])
        if low < high and len(variances):
            curves.append(Curve(start, variances, information(variances)))
    return curves


def variances_within(trace: TableTrace, low: float, high: float) -> Floats:
    """Variances within an interval at which the table has values."""
    if trace.method == "sampled":
        return trace.variances[(low <= trace.variances) & (trace.variances <= high)]
    return np.geomspace(low, high, POINTS_A_CURVE)


def information_range(line: float, curves: list[Curve], penalty: float) -> tuple[float, float]:
    """The part of Figure 3.7 in which the minimum is decided. `line` may be infinite."""
    lowest = min([line, *(float(curve.information.min()) for curve in curves)])
    if np.isinf(lowest):
        return 0.0, 1.0
    depth = max(line - lowest if np.isfinite(line) else penalty, 4.0)
    return lowest - FOOTROOM * depth, lowest + (1 + HEADROOM) * depth

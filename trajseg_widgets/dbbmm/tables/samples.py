"""The sample V of variances, and what a bridge costs at each (§3.3.1)."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...compilation import kernel
from ...elementary import log_of_positive
from ..likelihood import Residuals, fit_parts

SPACING = 0.1
FEWEST_VARIANCES, MOST_VARIANCES = 32, 160
BLOCK_BRIDGES, MOST_BLOCKS = 400, 32
# No best variance makes one bridge cost this much. Larger costs would only drown the running sums.
COST_CEILING = 1e10


class Samples(NamedTuple):
    """The bridges' residuals, and the rising variances V. `cap` is as for `Residuals.costs`."""

    residuals: Residuals
    variances: Floats
    cap: float


def sample_variances(residuals: Residuals) -> Floats:
    """Variances over the range of the single bridges' best, evenly spaced in log(v + c).

    A segment of m bridges tells variances apart that differ by 1/√m, so a long one would flicker
    between two neighbours. The best variances of long blocks of the track fill in where it matters.
    """
    own = residuals.estimates - residuals.offsets
    offset = np.quantile(residuals.offsets, 0.05)
    lowest, highest = max(own.min(), residuals.floor), max(own.max(), 2 * residuals.floor)
    span = math.log((highest + offset) / (lowest + offset))
    count = min(max(math.ceil(span / SPACING), FEWEST_VARIANCES), MOST_VARIANCES)
    even = lowest + (lowest + offset) * np.expm1(np.linspace(0, span, count))
    blocks = min(len(own) // BLOCK_BRIDGES, MOST_BLOCKS) + 1
    fitted, _ = fit_parts(residuals, np.linspace(0, len(own), blocks + 1).astype(np.int64))
    return np.unique(np.append(even, fitted))


@kernel(allocates=False, fastmath={"contract"})
def bridge_costs(samples: Samples, bridge: int, costs: Floats) -> None:
    """Write one bridge's cost at each variance (Eq. 3.1).

    A logarithm that vectorises makes the whole table twice as fast as `math.log` does.
    """
    residuals, variances, cap = samples
    estimate, offset = residuals.estimates[bridge], residuals.offsets[bridge]
    for v in range(len(costs)):
        spread = variances[v] + offset
        cost = 2 * residuals.weight * (log_of_positive(spread) + estimate / spread)
        costs[v] = min(cost, COST_CEILING)
    if cap < math.inf:
        for v in range(len(costs)):
            spread = variances[v] + offset
            if estimate > cap * spread:
                ratio = cap * (1 + math.log(estimate / (cap * spread)))
                costs[v] = 2 * residuals.weight * (math.log(spread) + ratio)

"""Bridges that lie far above the variance around them, and what they count for.

Under a normal distribution one bad fix outweighs hundreds of good ones, and pays for a segment of
its own. So the default models first find a rough variance around each bridge, by a fit that
outliers cannot sway, and then limit each bridge's estimate by it. The tables need not know of this.
"""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..compilation import helper, kernel
from ..elementary import log_of_positive
from .bridges import BLOCK, Bridges
from .likelihood import Residuals
from .models import MODELS

# These two are ratios of a bridge's estimate to its spread, which is 1 on average.
# A normal residual exceeds the first once in 150 times.
CAP = 5.0
# The second is a residual five times as long as usual.
STRAY = 25.0
# A class stands for a whole range of variances, so a bridge soon counts only by its logarithm.
CLASS_CAP = 4.0
# The track may come back from as many bad fixes in a row as this.
LONGEST_STRAY_RUN = 3

# In the rough fit, a bridge may take its own variance at a price. The price is low if the track
# comes straight back, so that even several bad fixes together do not pay for a change of variance.
STRAY_PRICE, OUTLIER_PRICE, CHANGE_PRICE = 1.0, 5.0, 15.0
# The rough fit tries variances this far apart in their logarithm.
SPACING, MOST_VARIANCES, LOWEST_QUANTILE = 0.7, 64, 0.02


def screen(bridges: Bridges) -> tuple[Bridges, Bridges]:
    """The bridges twice: to measure variances with, and to place breakpoints with.

    A stray lies far out, and the track comes straight back from it. In both, it counts as an
    ordinary bridge. For breakpoints, a residual beyond `CAP` also counts by its length and not by
    its square. That would bias the variances, since the long steps of an animal are part of them.
    """
    estimates, comes_back = bridges.residuals.estimates, _comes_back(bridges)
    spreads = _spreads_around(bridges.residuals, np.where(comes_back, STRAY_PRICE, OUTLIER_PRICE))
    is_stray = comes_back & (estimates > STRAY * spreads)
    # A bad fix also shows, more weakly, in the bridges on either side.
    is_stray = np.convolve(is_stray, np.ones(3, np.bool_))[1:-1] & (estimates > CAP * spreads)
    measured = np.where(is_stray, spreads, estimates)
    capped = np.minimum(measured, np.sqrt(measured) * np.sqrt(CAP * spreads))
    return _with_estimates(bridges, measured), _with_estimates(bridges, capped)


def _spreads_around(residuals: Residuals, prices: Floats) -> Floats:
    rough = np.pad(rough_variances(residuals, prices), 1, mode="edge")
    # Beside a change of variance, a bridge may belong to either side, so take the higher.
    return np.maximum(np.maximum(rough[:-2], rough[2:]), rough[1:-1]) + residuals.offsets


def _with_estimates(bridges: Bridges, estimates: Floats) -> Bridges:
    return replace(bridges, residuals=bridges.residuals._replace(estimates=estimates))


def _comes_back(bridges: Bridges) -> Bools:
    """Whether a bridge's residual is well beyond how far the track gets across it and its
    neighbours. At the track's two ends, no fix can show that it got anywhere."""
    track, span = bridges.track, MODELS[bridges.model].span
    least_squares = np.full(len(bridges), np.inf)
    for start in range(0, len(bridges), BLOCK):
        firsts, least = bridges.first_fixes[start:][:BLOCK], least_squares[start:][:BLOCK]
        for margin in range(LONGEST_STRAY_RUN + 1):
            before, after = firsts - margin, firsts + span + margin
            east, north = track.offsets(np.maximum(before, 0), np.minimum(after, len(track) - 1))
            np.minimum(least, east**2 + north**2, out=least)
    least_squares[[0, -1]] = 0.0
    # The right-hand side is half the squared residual.
    return least_squares < bridges.residuals.estimates * bridges.weights


def rough_variances(residuals: Residuals, prices: Floats) -> Floats:
    """A variance for each bridge, which stays level over long runs and ignores outliers."""
    estimates, offsets, floor, _ = residuals
    least = floor + float(offsets.min())
    # The grid goes in whole steps from the floor, so that a bad fix does not shift it.
    low = np.quantile(estimates[:: len(estimates) // BLOCK + 1], LOWEST_QUANTILE)
    ends = np.log(np.maximum([low / least, estimates.max() / least], 1.0)) / SPACING
    stride = math.ceil((ends[1] - ends[0] + 1) / MOST_VARIANCES)
    steps = np.arange(math.floor(ends[0]), ends[1] + stride, stride)
    variances = floor + least * np.expm1(SPACING * steps)
    chosen = np.empty(len(estimates), np.int64)
    _choose_variances(estimates, offsets, prices, variances, chosen)
    return variances[chosen]


@kernel(fastmath={"contract"})
def _choose_variances(
    estimates: Floats, offsets: Floats, prices: Floats, variances: Floats, chosen: Ints
) -> None:
    """Viterbi's algorithm: write the index of each bridge's variance on the cheapest path."""
    costs, starts = np.zeros(len(variances)), np.zeros(len(variances), np.int64)
    best_starts, change = np.empty(len(estimates), np.int64), math.inf
    for j in range(len(estimates)):
        estimate, offset = estimates[j], offsets[j]
        as_outlier = math.log(max(estimate, variances[0])) + 1 + prices[j]
        for v in range(len(variances)):
            spread = variances[v] + offset
            cost = log_of_positive(spread) + estimate / spread
            cost = min(cost, as_outlier) if estimate > spread else cost
            starts[v] = j if change < costs[v] else starts[v]
            costs[v] = min(costs[v], change) + cost
        best, least = 0, math.inf
        for v in range(len(variances)):
            if costs[v] < least:
                best, least = v, costs[v]
        chosen[j], best_starts[j], change = best, starts[best], least + CHANGE_PRICE
    end = len(estimates)
    while end > 0:
        start = best_starts[end - 1]
        v = chosen[end - 1]
        while _has_many_outliers(estimates[start:end], offsets[start:end], variances[v]):
            v += 1
        chosen[start:end], end = v, start


@helper
def _has_many_outliers(estimates: Floats, offsets: Floats, variance: float) -> bool:
    """Whether the variance is too low, because what it leaves out is common enough to be a habit.

    At the true variance, 14% of normal estimates are over twice their spread.
    """
    above = 0
    for j in range(len(estimates)):
        above += estimates[j] > 2 * (variance + offsets[j])
    return above > 0.2 * len(estimates) + LONGEST_STRAY_RUN

"""The likelihood of a run of bridges, and the variance that maximises it (§3.1.2)."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..compilation import kernel

# Offsets this close count as equal, which forgives the rounding of evenly spaced times.
EQUAL_OFFSETS = 1e-6
# The step in log variance of the search for minima of the cost. With unequal offsets there can be
# several, and each is at least 1 wide.
SCAN_STEP = 0.4
TOLERANCE = 1e-10
SUM_IN_ANY_ORDER = {"reassoc", "nsz", "contract"}


class Residuals(NamedTuple):
    """All that the likelihood needs of the bridges, under any model.

    A bridge's residual r has the variance s = av + e along each axis. There v is the Brownian
    variance, a is a time, and e comes from the location errors. With z = ‖r‖²/2a (`estimates`) and
    c = e/a (`offsets`),

        -2 log L = 2 log 2πa + 2 (log(v + c) + z / (v + c)).                              (Eq. 3.2)

    The part that depends on v, times `weight`, is the bridge's *cost*. No v is below `floor`.
    """

    estimates: Floats
    offsets: Floats
    floor: float
    weight: float

    def take(self, bridges: slice | Ints) -> "Residuals":
        """Those of some of the bridges."""
        return self._replace(estimates=self.estimates[bridges], offsets=self.offsets[bridges])

    def runs(self, firsts: Ints, ends: Ints) -> tuple["Residuals", Ints]:
        """Those of the bridges `firsts[k]` .. `ends[k]` - 1 in turn, and where these runs meet."""
        rows = np.append(0, np.cumsum(ends - firsts))
        return self.take(np.arange(rows[-1]) + np.repeat(firsts - rows[:-1], ends - firsts)), rows

    def costs(self, variances: Floats | float, cap: float = math.inf) -> Floats:
        """Each bridge's cost, at one variance or at one a bridge.

        Beyond `cap`, the ratio z / (v + c) counts only by its logarithm.
        """
        spreads = variances + self.offsets
        ratios = self.estimates / spreads
        if cap < math.inf:
            ratios = np.minimum(ratios, cap) + cap * np.log(np.maximum(ratios / cap, 1.0))
        return 2 * self.weight * (np.log(spreads) + ratios)


def common_offset(residuals: Residuals) -> float | None:
    """The offset that all bridges share, if they do, which gives the cost a closed form.

    It is 0 without location error (Eq. 3.5), and 2δ²/T with even sampling and errors (Eq. 3.6).
    """
    least, most = float(residuals.offsets.min()), float(residuals.offsets.max())
    return least if most - least <= EQUAL_OFFSETS * least else None


def fit_parts(residuals: Residuals, rows: Ints) -> tuple[Floats, Floats]:
    """The best variance and its cost for the bridges between each two rows, which cover all."""
    if common_offset(residuals) is None:
        return fit_runs(residuals, rows[:-1], rows[1:])
    means = _mean_bridges(residuals, rows)
    variances = np.maximum(means.estimates - means.offsets, residuals.floor)
    return variances, np.diff(rows) * means.costs(variances)


def part_costs(residuals: Residuals, rows: Ints) -> Callable[[Floats], Floats]:
    """The cost of the bridges between each two rows, as a function of one variance a part."""
    counts = np.diff(rows)
    if common_offset(residuals) is None:
        return lambda v: np.add.reduceat(residuals.costs(np.repeat(v, counts)), rows[:-1])
    means = _mean_bridges(residuals, rows)
    return lambda v: counts * means.costs(v)


def _mean_bridges(residuals: Residuals, rows: Ints) -> Residuals:
    """With a common offset, m bridges cost m times as much as one with their mean estimate."""
    means = np.add.reduceat(residuals.estimates, rows[:-1]) / np.diff(rows)
    return residuals._replace(estimates=means, offsets=residuals.offsets.min(keepdims=True))


def fit_runs(residuals: Residuals, firsts: Ints, ends: Ints) -> tuple[Floats, Floats]:
    """The best variance and its cost for each run of bridges `firsts[k]` .. `ends[k]` - 1."""
    variances, costs = np.empty((2, len(firsts)))
    _fit_runs(residuals, firsts, ends, variances, costs)
    return variances, residuals.weight * costs


@kernel(allocates=False)
def _fit_runs(
    residuals: Residuals, firsts: Ints, ends: Ints, variances: Floats, costs: Floats
) -> None:
    # It fills arrays and returns none, as numba turns Ctrl+C into a SystemError while doing that.
    for run in range(len(firsts)):
        bridges = slice(firsts[run], ends[run])
        variances[run], costs[run] = _fit(
            residuals.estimates[bridges], residuals.offsets[bridges], residuals.floor
        )


@kernel(allocates=False)
def _fit(estimates: Floats, offsets: Floats, floor: float) -> tuple[float, float]:
    """Scan for every place where the cost turns from falling to rising, and take the lowest."""
    total, least_offset, most_offset, lowest, highest = 0.0, math.inf, 0.0, math.inf, floor
    for j in range(len(estimates)):
        total += estimates[j]
        least_offset, most_offset = min(least_offset, offsets[j]), max(most_offset, offsets[j])
        lowest = min(lowest, estimates[j] - offsets[j])
        highest = max(highest, estimates[j] - offsets[j])
    if most_offset - least_offset <= EQUAL_OFFSETS * least_offset:
        variance = max(total / len(estimates) - least_offset, floor)
        spread = variance + least_offset
        return variance, 2 * (len(estimates) * math.log(spread) + total / spread)

    # No minimum lies outside those of the single bridges.
    best = low = max(lowest, floor)
    falling = _derivatives(estimates, offsets, low)[0] < 0
    least_cost = math.inf if falling else _cost(estimates, offsets, low)
    while falling or low < highest:
        high = (low + least_offset) * math.exp(SCAN_STEP) - least_offset
        was_falling, falling = falling, _derivatives(estimates, offsets, high)[0] < 0
        if was_falling and not falling:
            variance = _minimum_between(estimates, offsets, low, high)
            cost = _cost(estimates, offsets, variance)
            if cost < least_cost:
                best, least_cost = variance, cost
        low = high
    return best, least_cost


@kernel(allocates=False)
def _minimum_between(estimates: Floats, offsets: Floats, low: float, high: float) -> float:
    """Newton's method on the slope, halving the bracket whenever a step would leave it."""
    variance = (low + high) / 2
    for _ in range(100):
        slope, curvature = _derivatives(estimates, offsets, variance)
        step = slope / curvature if curvature > 0 else math.inf
        if abs(step) <= TOLERANCE * variance:
            break
        low, high = (variance, high) if slope < 0 else (low, variance)
        variance = variance - step if low < variance - step < high else (low + high) / 2
    return variance


@kernel(fastmath=SUM_IN_ANY_ORDER)
def _derivatives(estimates: Floats, offsets: Floats, variance: float) -> tuple[float, float]:
    """Half the cost's first and second derivative in the variance."""
    slope = curvature = 0.0
    for j in range(len(estimates)):
        inverse = 1 / (variance + offsets[j])
        ratio = estimates[j] * inverse
        slope += inverse * (1 - ratio)
        curvature += inverse * inverse * (2 * ratio - 1)
    return slope, curvature


@kernel(allocates=False)
def _cost(estimates: Floats, offsets: Floats, variance: float) -> float:
    total = 0.0
    for j in range(len(estimates)):
        total += math.log(variance + offsets[j]) + estimates[j] / (variance + offsets[j])
    return 2 * total

"""The variance of greatest likelihood for a run of bridges (§3.1.2)."""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from ..compilation import kernel
from .bridges import Terms

# Offsets this close count as equal, which forgives the rounding of evenly spaced times.
EQUAL_OFFSETS = 1e-6
# The step in log variance of the search for minima of the cost. With unequal offsets there can be
# several, and each is at least 1 wide.
SCAN_STEP = 0.4
TOLERANCE = 1e-10
SUM_IN_ANY_ORDER = {"reassoc", "nsz", "contract"}


def common_offset(terms: Terms) -> float | None:
    """The offset that all bridges share, if they do, which gives the cost a closed form.

    It is 0 without location error (Eq. 3.5), and 2δ²/T with even sampling and errors (Eq. 3.6).
    """
    least, most = float(terms.offsets.min()), float(terms.offsets.max())
    return least if most - least <= EQUAL_OFFSETS * least else None


def fit_parts(terms: Terms, rows: Ints) -> tuple[Floats, Floats]:
    """The best variance and its cost for the bridges between each two rows; they cover all."""
    offset = common_offset(terms)
    if offset is None:
        return fit_runs(terms, rows[:-1], rows[1:])
    means = np.add.reduceat(terms.estimates, rows[:-1]) / np.diff(rows)
    variances = np.maximum(means - offset, terms.floor)
    return variances, np.diff(rows) * single_costs(means, variances + offset)


def part_costs(terms: Terms, rows: Ints) -> Callable[[Floats], Floats]:
    """The cost of the bridges between each two rows, as a function of one variance a part."""
    offset, counts = common_offset(terms), np.diff(rows)
    if offset is None:
        return lambda variances: np.add.reduceat(
            single_costs(terms.estimates, np.repeat(variances, counts) + terms.offsets), rows[:-1]
        )
    means = np.add.reduceat(terms.estimates, rows[:-1]) / counts
    return lambda variances: counts * single_costs(means, variances + offset)


def single_costs(estimates: Floats, spreads: Floats) -> Floats:
    """The cost of single bridges, where `spreads` are v + c."""
    return 2 * (np.log(spreads) + estimates / spreads)


@kernel
def fit_runs(terms: Terms, firsts: Ints, ends: Ints) -> tuple[Floats, Floats]:
    """The best variance and its cost for each run of bridges `firsts[k]` .. `ends[k]` - 1."""
    variances, costs = np.empty(len(firsts)), np.empty(len(firsts))
    for run in range(len(firsts)):
        bridges = slice(firsts[run], ends[run])
        variances[run], costs[run] = _fit(
            terms.estimates[bridges], terms.offsets[bridges], terms.floor
        )
    return variances, costs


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

"""The OptLastFixed table over a sample V of variances (§3.3.1 and §3.4.1).

It needs no closed form, so it takes any location errors at any sampling.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..compilation import kernel
from ..elementary import log_of_positive
from .bridges import Terms
from .likelihood import fit_parts
from .rows import Optima, StartRanges

SPACING = 0.1
FEWEST_VARIANCES, MOST_VARIANCES = 32, 160
BLOCK_BRIDGES, MOST_BLOCKS = 400, 32
# No best variance makes one bridge cost this much. Larger costs would only drown the running sums.
COST_CEILING = 1e10
REMEMBERED_BRIDGES = 16


class Samples(NamedTuple):
    """The bridges' terms, and the rising variances V."""

    terms: Terms
    variances: Floats


class SampledRow(NamedTuple):
    """For each variance, the best start admitted so far, and its cost up to the latest of them."""

    costs: Floats
    starts: Ints


def sample_variances(terms: Terms) -> Floats:
    """Variances over the range of the single bridges' best, evenly spaced in log(v + c).

    A segment of m bridges tells variances apart that differ by 1/√m, so a long one would flicker
    between two neighbours. The best variances of long blocks of the track fill in where it matters.
    """
    own = terms.estimates - terms.offsets
    offset = np.quantile(terms.offsets, 0.05)
    lowest, highest = max(own.min(), terms.floor), max(own.max(), 2 * terms.floor)
    span = math.log((highest + offset) / (lowest + offset))
    count = min(max(math.ceil(span / SPACING), FEWEST_VARIANCES), MOST_VARIANCES)
    even = lowest + (lowest + offset) * np.expm1(np.linspace(0, span, count))
    blocks = min(len(own) // BLOCK_BRIDGES, MOST_BLOCKS) + 1
    fitted, _ = fit_parts(terms, np.linspace(0, len(own), blocks + 1).astype(np.int64))
    return np.unique(np.append(even, fitted))


@kernel
def fill_sampled(samples: Samples, starts: StartRanges, optima: Optima, row: SampledRow) -> None:
    """Find every Opt_i (Lemmas 19 and 23) in O(n|V|) time and O(n + |V|) space."""
    size = len(samples.variances)
    # `shared` is the cost from the latest admitted start to row i, which all entries share.
    shared, recent, old = np.empty(size), np.empty((REMEMBERED_BRIDGES, size)), np.empty(size)
    waiting = 0
    for i in range(1, len(optima.optimum)):
        newest = recent[(i - 1) % REMEMBERED_BRIDGES]
        bridge_costs(samples, i - 1, newest)
        if starts.earliest[i] == i - 1:
            row.costs[:], shared[:], waiting = math.inf, 0.0, i - 1
        for v in range(size):
            shared[v] += newest[v]
        while waiting <= starts.latest[i]:
            if waiting > starts.earliest[i]:
                passed = recent[(waiting - 1) % REMEMBERED_BRIDGES]
                if i - waiting >= REMEMBERED_BRIDGES:
                    passed = old
                    bridge_costs(samples, waiting - 1, passed)
                for v in range(size):
                    row.costs[v] += passed[v]
                    shared[v] -= passed[v]
            append_start(row, waiting, optima.source[waiting])
            waiting += 1
        if starts.latest[i] >= starts.earliest[i]:
            cost, best = least_sum(row.costs, shared)
            optima.optimum[i], optima.previous[i] = cost + optima.penalty, row.starts[best]


@kernel
def admit_sampled(samples: Samples, source: Floats, row: SampledRow, first: int, last: int) -> None:
    """The solver's step for the starts `first` .. `last`, to replay a table with."""
    passed = np.empty(len(samples.variances))
    for start in range(first, last + 1):
        bridge_costs(samples, max(start - 1, 0), passed)
        for v in range(len(passed)):
            row.costs[v] += passed[v]
        append_start(row, start, source[start])


@kernel(allocates=False)
def append_start(row: SampledRow, start: int, line: float) -> None:
    """Give `start` the variances at which appending there, for `line`, beats extending."""
    costs, starts = row
    for v in range(len(costs)):
        is_better = line < costs[v]
        starts[v] = start if is_better else starts[v]
        costs[v] = line if is_better else costs[v]


@kernel(allocates=False, fastmath={"contract"})
def bridge_costs(samples: Samples, bridge: int, costs: Floats) -> None:
    """Write one bridge's cost at each variance (Eq. 3.1)."""
    estimate, offset = samples.terms.estimates[bridge], samples.terms.offsets[bridge]
    variances = samples.variances
    for v in range(len(costs)):
        spread = variances[v] + offset
        costs[v] = min(2 * (log_of_positive(spread) + estimate / spread), COST_CEILING)


@kernel(allocates=False)
def least_sum(first: Floats, second: Floats) -> tuple[float, int]:
    """The least of `first + second`, and its place."""
    least, best = math.inf, 0
    for v in range(len(first)):
        if first[v] + second[v] < least:
            least, best = first[v] + second[v], v
    return least, best

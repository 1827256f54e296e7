"""The likeliest way to cut segments that are sorted by variance into 1, 2, … runs."""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..compilation import kernel
from .bridges import Terms
from .compressed_table import ClosedForm, closed_form, least_cost
from .likelihood import common_offset
from .rows import blank_optima, trace_back_layers
from .sampled_table import (
    SampledRow,
    Samples,
    append_start,
    bridge_costs,
    least_sum,
    sample_variances,
)


def best_runs(terms: Terms, rows: Ints, most: int) -> list[Ints]:
    """For each number of runs up to `most`, those of the segments' `rows` at which they meet.

    For k segments and K runs, the closed form is exact in O(Kk log k). Without one, the variances
    are sampled, in O((n + Kk)|V|).
    """
    offset, segments = common_offset(terms), len(rows) - 1
    previous = np.zeros((most, len(rows)), np.int64)
    if offset is None:
        _fill_sampled(Samples(terms, sample_variances(terms)), rows, previous)
    else:
        form, optimum = closed_form(terms, offset), blank_optima(segments, 0.0).optimum
        for layer in previous:
            source, optimum = optimum, np.full(len(rows), np.inf)
            _add_run(form, rows, source, optimum, layer)
    return [rows[trace_back_layers([*previous[:k]], segments)] for k in range(1, most + 1)]


@kernel(allocates=False)
def _add_run(form: ClosedForm, rows: Ints, source: Floats, optimum: Floats, previous: Ints) -> None:
    """For each end, the best start of a last run that follows runs which cost `source[start]`.

    The segments are sorted, so a later end never has an earlier best start. Taking the ends at
    ever finer strides, each is searched only between the best starts of its two neighbours.
    """
    stride = 1
    while 2 * stride < len(rows):
        stride *= 2
    while stride:
        for end in range(stride, len(rows), 2 * stride):
            latest = previous[end + stride] if end + stride < len(rows) else end
            least = math.inf
            previous[end] = earliest = previous[end - stride]
            for start in range(earliest, min(latest + 1, end)):
                cost = source[start] + least_cost(form, rows[start], rows[end])
                if cost < least:
                    least, previous[end] = cost, start
            optimum[end] = least
        stride //= 2


@kernel
def _fill_sampled(samples: Samples, rows: Ints, previous: Ints) -> None:
    """The sampled table of §3.3.1 for all numbers of runs at once, with a segment for a bridge."""
    most, size = len(previous), len(samples.variances)
    costs, starts = np.empty((most, size)), np.empty((most, size), np.int64)
    optima, own, single = np.empty(most + 1), np.empty(size), np.empty(size)
    costs[:], starts[:], optima[:] = math.inf, 0, math.inf
    for segment in range(len(rows) - 1):
        own[:] = 0.0
        for bridge in range(rows[segment], rows[segment + 1]):
            bridge_costs(samples, bridge, single)
            for v in range(size):
                own[v] += single[v]
        optima[0] = math.inf if segment else 0.0
        for runs_before in range(most - 1, -1, -1):
            row = SampledRow(costs[runs_before], starts[runs_before])
            append_start(row, segment, optima[runs_before])
            optima[runs_before + 1], best = least_sum(row.costs, own)
            previous[runs_before, segment + 1] = row.starts[best]
            for v in range(size):
                row.costs[v] += own[v]

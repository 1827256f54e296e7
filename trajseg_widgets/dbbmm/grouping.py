"""The likeliest way to cut segments that are sorted by variance into 1, 2, … runs."""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..compilation import kernel
from .bridges import Terms
from .compressed_table import ClosedForm, closed_form, least_cost
from .likelihood import common_offset
from .recurrence import Recurrence
from .rows import StartRanges, blank_optima, trace_back_layers


def best_runs(terms: Terms, rows: Ints, most: int) -> list[Ints]:
    """For each number of runs up to `most`, those of the segments' `rows` at which they meet.

    With a closed form it is exact, in O(m log m) a number for m segments. Otherwise the sampled
    table solves it as a track that may be cut at `rows` alone.
    """
    counts, offset = range(1, most + 1), common_offset(terms)
    if offset is None:
        latest = np.full(rows[-1] + 1, -1)
        latest[rows[1:]] = rows[:-1]
        layers = Recurrence(terms, StartRanges(np.zeros_like(latest), latest)).layers(most)
        return [layers.rows(count, rows[-1]) for count in counts]
    form, segments = closed_form(terms, offset), len(rows) - 1
    optimum, previous = blank_optima(segments, 0.0).optimum, []
    for _ in counts:
        source, optimum = optimum, np.full(len(rows), np.inf)
        previous.append(np.zeros(len(rows), np.int64))
        _add_run(form, rows, source, optimum, previous[-1])
    return [rows[trace_back_layers(previous[:count], segments)] for count in counts]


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

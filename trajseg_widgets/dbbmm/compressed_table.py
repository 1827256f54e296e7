"""The compressed OptLastFixed table, over a continuous variance (§3.3.2 and §3.4.1).

When all bridges share one offset c, the m bridges from row s to row i cost

    2 (m log u + Z / u),    u = v + c,    Z = the sum of their estimates,        (Eq. 3.5 and 3.6)

which is convex in log u. A row of the table cuts the axis of u into intervals, each with the best
start s for a last segment of that variance.

Two starts s < ℓ share every bridge after ℓ, so which is better at u is settled at row ℓ for good.
A criterion can therefore delay the admission of ℓ without changing how it is done.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..compilation import kernel
from .bridges import Terms
from .rows import Optima, StartRanges

# An interval begins where the one before it ends. Both log u and 1/u are kept of its upper end,
# so that a cost there takes no logarithm.
INTERVAL = np.dtype([("start", np.int64), ("log", np.float64), ("inverse", np.float64)])
SIDE, WIDTH = 0, 1


class ClosedForm(NamedTuple):
    """`sums[i]` is the sum of the first i estimates and its rounding error. u is in `lowest` ..
    `highest`."""

    sums: Floats
    lowest: float
    highest: float
    log_lowest: float


class CompressedRow(NamedTuple):
    """The row is `intervals[cursor[SIDE], :cursor[WIDTH]]`; the next one goes on the other side."""

    intervals: NDArray[np.void]
    cursor: Ints


def closed_form(terms: Terms, offset: float) -> ClosedForm:
    """The form of bridges that all have this offset, over every variance that can be best."""
    lowest = terms.floor + offset
    highest = 2 * max(float(terms.estimates.max()), lowest)
    return ClosedForm(_running_sums(terms.estimates), lowest, highest, math.log(lowest))


@kernel
def _running_sums(estimates: Floats) -> Floats:
    """Sums with their rounding errors (Knuth), so that a rest after a long flight stays exact."""
    sums = np.empty((len(estimates) + 1, 2))
    total = error = sums[0, 0] = sums[0, 1] = 0.0
    for j in range(len(estimates)):
        rounded = total + estimates[j]
        added = rounded - total
        error += (total - (rounded - added)) + (estimates[j] - added)
        total = rounded
        sums[j + 1, 0], sums[j + 1, 1] = total, error
    return sums


@kernel(allocates=False)
def fill_compressed(
    form: ClosedForm, starts: StartRanges, optima: Optima, row: CompressedRow
) -> bool:
    """Find every Opt_i (Lemmas 19 and 23) in O(nw). False if a row outgrows its room."""
    waiting = 0
    for i in range(1, len(optima.optimum)):
        if starts.earliest[i] == i - 1:
            row.cursor[WIDTH], waiting = 0, i - 1
        while waiting <= starts.latest[i]:
            if not has_room(row):
                return False
            admit(form, optima.source, row, waiting)
            waiting += 1
        if starts.latest[i] >= starts.earliest[i]:
            cost, optima.previous[i] = _best_of_row(form, optima.source, row, i)
            optima.optimum[i] = cost + optima.penalty
    return True


@kernel(allocates=False)
def admit_compressed(
    form: ClosedForm, source: Floats, row: CompressedRow, first: int, last: int
) -> None:
    """The solver's step for the starts `first` .. `last`, to replay a table with."""
    for start in range(first, last + 1):
        admit(form, source, row, start)


@kernel(allocates=False)
def has_room(row: CompressedRow) -> bool:
    """Whether the row fits even if an appended interval comes between every two."""
    return 2 * row.cursor[WIDTH] < row.intervals.shape[1]


@kernel(allocates=False)
def admit(form: ClosedForm, source: Floats, row: CompressedRow, new: int) -> None:
    """Take the minimum of each extend curve and the line that appends at row `new` (Figure 3.7)."""
    if source[new] == math.inf:
        return
    intervals, side, width = row.intervals, row.cursor[SIDE], 0
    high_log, high_inverse = form.log_lowest, 1 / form.lowest
    # The new row is complete up to `written`. What no curve keeps goes to `new`, in one piece.
    written = high_log
    for k in range(row.cursor[WIDTH]):
        interval = intervals[side, k]
        start, low_log, low_inverse = interval["start"], high_log, high_inverse
        high_log, high_inverse = interval["log"], interval["inverse"]
        lead, count = (source[start] - source[new]) / 2, new - start
        total = _sum_between(form, start, new)
        # Half of the curve's height above the line is lead + count log u + total / u.
        cut_low = lead + count * low_log + total * low_inverse > 0
        cut_high = lead + count * high_log + total * high_inverse > 0
        end_log, end_inverse = high_log, high_inverse
        if cut_low or cut_high:
            if cut_low and cut_high and not total * high_inverse < count < total * low_inverse:
                continue
            best_inverse = count / max(total, 1e-20 * form.lowest)
            best_log = -math.log(best_inverse)
            depth = -(lead / count + best_log + 1)
            if depth <= 0:
                continue
            if cut_low:
                shift, factor = _crossing(depth, -1.0)
                if best_log + shift > low_log:
                    low_log, low_inverse = best_log + shift, best_inverse * factor
            if cut_high:
                shift, factor = _crossing(depth, 1.0)
                if best_log + shift < high_log:
                    end_log, end_inverse = best_log + shift, best_inverse * factor
            if end_log <= low_log:
                continue
        if low_log > written:
            piece = intervals[1 - side, width]
            piece["start"], piece["log"], piece["inverse"] = new, low_log, low_inverse
            width += 1
        piece = intervals[1 - side, width]
        piece["start"], piece["log"], piece["inverse"] = start, end_log, end_inverse
        width, written = width + 1, end_log
    if width == 0 or written < high_log:
        piece = intervals[1 - side, width]
        top_log = high_log if row.cursor[WIDTH] else math.log(form.highest)
        piece["start"], piece["log"], piece["inverse"] = new, top_log, 1 / form.highest
        width += 1
    row.cursor[SIDE], row.cursor[WIDTH] = 1 - side, width


@kernel
def _crossing(depth: float, sign: float) -> tuple[float, float]:
    """The y of the given sign with y + exp(-y) - 1 = depth, and exp(-y), by Halley's method.

    That is how far in log u from its minimum a curve has risen by `depth` a bridge.
    """
    if depth < 2:
        a = sign * math.sqrt(2 * depth)
        y = a * (1 + a * (1 / 6 + a * (1 / 36 + a * (1 / 270 + a * (1 / 4320 - a / 17010)))))
        if depth < 5e-3:
            return y, 1 + depth - y
    else:
        y = 1 + depth if sign > 0 else -math.log(1 + depth + math.log(2 + depth))
    step = 1.0
    while abs(step) > 1e-4:
        curvature = math.exp(-y)
        excess, slope = y + curvature - 1 - depth, 1 - curvature
        step = excess * slope / (slope * slope - excess * curvature / 2)
        y -= step
    return y, curvature * (1 + step * (1 + step / 2))


@kernel(allocates=False)
def _best_of_row(form: ClosedForm, source: Floats, row: CompressedRow, i: int) -> tuple[float, int]:
    """The least cost at row i and its start. Only a curve that turns in its interval has it."""
    least, best, was_falling = math.inf, -1, True
    low_inverse = 1 / form.lowest
    for k in range(row.cursor[WIDTH]):
        interval = row.intervals[row.cursor[SIDE], k]
        start = interval["start"]
        total = _sum_between(form, start, i)
        falling = total * interval["inverse"] > i - start
        if not falling and (was_falling or total * low_inverse > i - start):
            cost = source[start] + least_cost(form, start, i)
            if cost < least:
                least, best = cost, start
        low_inverse, was_falling = interval["inverse"], falling
    return least, best


@kernel(allocates=False)
def least_cost(form: ClosedForm, start: int, end: int) -> float:
    """The cost of the bridges between two rows at their best variance."""
    count, total = end - start, _sum_between(form, start, end)
    if total < count * form.lowest:
        return 2 * (count * form.log_lowest + total / form.lowest)
    return 2 * count * (math.log(total / count) + 1)


@kernel(allocates=False)
def _sum_between(form: ClosedForm, start: int, end: int) -> float:
    sums = form.sums
    return (sums[end, 0] - sums[start, 0]) + (sums[end, 1] - sums[start, 1])

"""The plain OptLastFixed table, over a sample V of variances (§3.3.1 and §3.4.1).

It needs no closed form, so it takes any location errors at any sampling.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compilation import helper, kernel
from .optima import Optima, Rows
from .samples import Samples, bridge_costs
from .starts import StartRanges


class SampledRow(NamedTuple):
    """Row i of the table. Each of the first four arrays has an entry for each variance v."""

    # IC(OptLastFixed[i, v]), and the row at which its last segment starts.
    information: Floats
    last: Rows
    # The cost of the segment τ[new, i] that could be appended, and of one bridge.
    new_segment: Floats
    bridge: Floats
    # The two rows `new` and i.
    ends: Ints


def blank_row(size: int, first: int = 0) -> SampledRow:
    """Row `first` with `size` entries, in which no segment has started yet."""
    information, last = np.full(size, np.inf), np.full(size, -1, np.int32)
    return SampledRow(information, last, np.zeros(size), np.empty(size), np.array([first, first]))


@kernel(inline=True)
def compute_row(
    samples: Samples, valid: StartRanges, optima: Optima, row: SampledRow, i: int
) -> None:
    """Turn row i - 1 into row i, and find Opt[i] (Lemmas 19 and 23). At each variance v,

    OptLastFixed[i, v] = min(extend, append), where
        extend = OptLastFixed[i - 1, v] + cost(v, τ[i - 1, i])
        append = Opt[new] + p + cost(v, τ[new, i])
    """
    opt, p = optima.append_to, optima.penalty
    follows_gap = valid.earliest[i] == i - 1
    if follows_gap:
        clear(row, i - 1)
    extend(samples, row, i)
    # Without a criterion, new is just i - 1 (Lemma 19).
    # With one, it is each start with SV[i - 1] < new ≤ SV[i] (Lemma 23).
    for new in range(valid.first_new[i], valid.latest[i] + 1):
        append_where_better(samples, row, new, opt[new] + p)
    # Opt[i] is the best of OptLastFixed[i, v] over all v.
    has_valid_start = valid.latest[i] >= valid.earliest[i]
    if has_valid_start:
        optima.optimum[i], optima.previous[i] = best_of_row(row)


@helper
def extend(samples: Samples, row: SampledRow, i: int) -> None:
    """The option "Extend": every last segment grows by the bridge τ[i - 1, i]."""
    bridge_costs(samples, i - 1, row.bridge)
    for v in range(len(row.information)):
        row.information[v] += row.bridge[v]
        row.new_segment[v] += row.bridge[v]
    row.ends[1] = i


@helper
def append_where_better(samples: Samples, row: SampledRow, new: int, opt_plus_p: float) -> None:
    """The option "Append": Opt[new] and a segment τ[new, i], wherever that beats extending."""
    start_new_segment(samples, row, new)
    information, last, new_segment = row.information, row.last, row.new_segment
    for v in range(len(information)):
        extend, append = information[v], opt_plus_p + new_segment[v]
        information[v] = min(extend, append)
        last[v] = new if append < extend else last[v]


@helper
def best_of_row(row: SampledRow) -> tuple[float, int]:
    """The least information in the row, and the start of that entry's last segment."""
    least, best = math.inf, 0
    for v in range(len(row.information)):
        if row.information[v] < least:
            least, best = row.information[v], v
    return least, row.last[best]


@kernel(allocates=False)
def start_new_segment(samples: Samples, row: SampledRow, new: int) -> None:
    """Take the bridges before row `new` out of `new_segment`. Each bridge leaves it only once."""
    for bridge in range(row.ends[0], new):
        bridge_costs(samples, bridge, row.bridge)
        for v in range(len(row.new_segment)):
            row.new_segment[v] -= row.bridge[v]
    row.ends[0] = new


@helper
def clear(row: SampledRow, first: int) -> None:
    """No segment spans a gap, so forget all of them. The next can start at row `first`."""
    row.information[:], row.new_segment[:], row.ends[0] = math.inf, 0.0, first


@kernel(allocates=False)
def fill(samples: Samples, valid: StartRanges, optima: Optima, row: SampledRow, last: int) -> bool:
    """Compute the rows up to `last`, in O(n|V|) time and O(n + |V|) space (Theorem 20)."""
    for i in range(1, last + 1):
        compute_row(samples, valid, optima, row, i)
    return True


@kernel(allocates=False)
def offer_starts(samples: Samples, opt: Floats, row: SampledRow, first: int, last: int) -> None:
    """The solver's step for the starts `first` .. `last`, to replay a table with. It omits p."""
    for new in range(first, last + 1):
        move_to_row(samples, row, new)
        row.new_segment[:], row.ends[0] = 0.0, new
        append_where_better(samples, row, new, opt[new])


@kernel(allocates=False)
def move_to_row(samples: Samples, row: SampledRow, i: int) -> None:
    """Extend or shorten every last segment, so that it ends at row i."""
    for later in range(row.ends[1] + 1, i + 1):
        extend(samples, row, later)
    for bridge in range(i, row.ends[1]):
        bridge_costs(samples, bridge, row.bridge)
        for v in range(len(row.information)):
            row.information[v] -= row.bridge[v]
    row.ends[1] = i

"""The variance of a segment in which the left-out fixes show next to nothing of it.

In bursts of fixes each left-out one has a neighbour a second away, so its residual is all location
error. Every variance up to some bound is then about as likely, and the likeliest is mere chance.
The long steps between the bursts, which no such residual tests, tell which of them it is.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from .bridges import Bridges
from .likelihood import Residuals, fit_parts, part_costs

# A likelihood-ratio test at the level of 99.9% accepts this much more than the least cost.
ACCEPTED_RISE = 10.83
# With even sampling, the steps are at most 4.5 times as informative as the bridges.
LEAST_ADVANTAGE = 5.0


def settled_by_steps(
    bridges: Bridges, make_steps: Callable[[], Bridges], rows: Ints, likeliest: Floats
) -> Floats:
    """The variances between the `rows`. Where the bridges can't tell theirs from rest, it is that
    of the steps, if they accept it and the steps measure it far more precisely."""
    cost = part_costs(bridges.residuals, rows)
    accepted = cost(likeliest) + ACCEPTED_RISE
    vague = np.flatnonzero(cost(np.full(len(likeliest), bridges.residuals.floor)) <= accepted)
    if len(vague) == 0:
        return likeliest
    steps = make_steps()
    firsts, ends = rows[vague], rows[vague + 1]
    fixes = bridges.first_fixes[firsts], bridges.last_fixes[ends - 1]
    own_bridges = bridges.residuals.runs(firsts, ends)
    own_steps = steps.residuals.runs(*np.searchsorted(steps.first_fixes, fixes))
    proposed = np.maximum(fit_parts(*own_steps)[0], bridges.residuals.floor)
    is_accepted = part_costs(*own_bridges)(proposed) <= accepted[vague]
    advantage = _precision(*own_steps, proposed) / _precision(*own_bridges, proposed)
    variances = likeliest.copy()
    variances[vague] = np.where(
        is_accepted & (advantage > LEAST_ADVANTAGE), proposed, likeliest[vague]
    )
    return variances


def _precision(residuals: Residuals, rows: Ints, variances: Floats) -> Floats:
    """Each part's Fisher information: one over the squared standard error of its variance."""
    spreads = np.repeat(variances, np.diff(rows)) + residuals.offsets
    return residuals.weight * np.add.reduceat(spreads**-2.0, rows[:-1])

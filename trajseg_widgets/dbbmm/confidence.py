"""Confidence intervals for variances: all values that a likelihood-ratio test doesn't reject."""

from statistics import NormalDist

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_number
from .bridges import Terms
from .likelihood import part_costs

HALVINGS = 26


def confidence_limits(terms: Terms, rows: Ints, variances: Floats, level: float) -> Floats:
    """The limits, shape (parts, 2), around the best `variances` of the parts between `rows`."""
    if not 0 < check_number("level", level) < 1:
        raise ValueError(f"level must lie between 0 and 1, but is {level}.")
    cost, allowed = part_costs(terms, rows), NormalDist().inv_cdf((1 - level) / 2) ** 2
    threshold = cost(variances) + allowed

    def limit(outside: Floats) -> Floats:
        inside = variances
        for _ in range(HALVINGS):
            middle = np.sqrt(inside) * np.sqrt(outside)
            accepted = cost(middle) <= threshold
            inside, outside = (
                np.where(accepted, middle, inside),
                np.where(accepted, outside, middle),
            )
        return inside

    # Up there, the logarithms alone cost more than is allowed.
    widest = variances + np.maximum.reduceat(terms.estimates + terms.offsets, rows[:-1])
    floor = np.full(len(variances), terms.floor)
    low = np.where(cost(floor) <= threshold, 0.0, limit(floor))
    return np.column_stack([low, limit(2 * widest * np.exp(1 + allowed / 2))])

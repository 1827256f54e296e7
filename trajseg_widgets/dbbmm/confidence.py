"""Confidence intervals: all values that a likelihood-ratio test doesn't reject."""

import math
from statistics import NormalDist

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_number
from .likelihood import Residuals, fit_parts, part_costs

HALVINGS = 26
# A bridge that would cost more than this rules a move out, and would only drown the running sums.
LARGEST_RISE = 1e6


def confidence_limits(
    residuals: Residuals,
    rows: Ints,
    variances: Floats,
    level: float,
    dispersions: Floats | float = 1.0,
    error_uncertainty: float = 0.0,
) -> Floats:
    """The limits, shape (parts, 2), for the parts between `rows`.

    `error_uncertainty` is the relative standard error of the offsets. The low limits take the
    offsets to be larger by it, and the high limits take them to be smaller. All are widened to
    hold the `variances`, which steps may have settled (see `bursts.py`).
    """
    _check_level(level)
    quantile = NormalDist().inv_cdf((1 + level) / 2)
    allowed, doubt = quantile**2 * dispersions, math.exp(min(quantile * error_uncertainty, 1.0))
    noisier = residuals._replace(offsets=residuals.offsets * doubt)
    low = _limits(noisier, rows, allowed, np.full(len(variances), residuals.floor))
    # At this variance, the logarithms alone cost more than is allowed.
    widest = np.maximum.reduceat(residuals.estimates + residuals.offsets, rows[:-1])
    far = (
        4
        * (widest + residuals.floor)
        * np.exp(1 + allowed / (2 * residuals.weight * np.diff(rows)))
    )
    high = _limits(residuals._replace(offsets=residuals.offsets / doubt), rows, allowed, far)
    return np.column_stack([np.minimum(low, variances), np.maximum(high, variances)])


def _limits(residuals: Residuals, rows: Ints, allowed: Floats | float, bounds: Floats) -> Floats:
    """Where each part's cost has risen by `allowed`, between its best variance and its bound.

    It is 0 if the cost at the bound is still lower, which only happens at the floor.
    """
    cost, (accepted, least) = part_costs(residuals, rows), fit_parts(residuals, rows)
    threshold, rejected = least + allowed, bounds
    for _ in range(HALVINGS):
        middle = np.sqrt(accepted) * np.sqrt(rejected)
        passes = cost(middle) <= threshold
        accepted, rejected = np.where(passes, middle, accepted), np.where(passes, rejected, middle)
    return np.where(cost(bounds) <= threshold, 0.0, accepted)


def plausible_rows(
    residuals: Residuals, rows: Ints, variances: Floats, level: float, dispersion: float
) -> tuple[Ints, Ints]:
    """For each of `rows[1:-1]`, the first and last row between its neighbours that it could be.

    The parts keep their `variances`. The likelihood ratio of a change point stays below x with
    probability (1 - exp(-x/2))², since it is the larger of two one-sided maxima (Siegmund 1988).
    """
    _check_level(level)
    allowed = -2 * dispersion * math.log(1 - math.sqrt(level))
    counts, places = np.diff(rows), np.arange(rows[-1])
    own = residuals.costs(np.repeat(variances, counts))

    def rise(neighbours: Floats) -> Floats:
        """Up to each row, the extra cost if bridges had their neighbouring part's variance."""
        extra = residuals.costs(np.repeat(neighbours, counts)) - own
        return np.append(0.0, np.cumsum(np.minimum(extra, LARGEST_RISE)))

    # A part's end moves back to its row j if the next part takes the bridges from j on.
    taken = rise(np.roll(variances, -1))
    can_end = np.repeat(taken[rows[1:]], counts) - taken[:-1] <= allowed
    can_end[rows[:-1]] = False
    earliest = np.minimum.reduceat(np.where(can_end, places, rows[-1]), rows[:-1])
    # A part's start moves on to its row j if the part before takes the bridges up to j.
    taken = rise(np.roll(variances, 1))
    can_start = taken[:-1] - np.repeat(taken[rows[:-1]], counts) <= allowed
    latest = np.maximum.reduceat(np.where(can_start, places, 0), rows[:-1])
    return np.minimum(earliest, rows[1:])[:-1], latest[1:]


def _check_level(level: float) -> None:
    if not 0 < check_number("level", level) < 1:
        raise ValueError(f"level must lie between 0 and 1, but is {level}.")

"""The classes' variances of greatest likelihood, by expectation and maximisation.

The likelihood sums over all ways to cut the tracks into classes, each change of class paying the
penalty. Fitting to the one best way would hinge on near ties, which a single fix can tip.
"""

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...compilation import kernel
from ..likelihood import Residuals
from ..outliers import CLASS_CAP

# Classes are compared with the location error of the more precise bridges added, since a variance
# far below that can't show.
PRECISE_QUANTILE = 0.05
MOST_ROUNDS = 200
# The fit has settled when no variance changes by more than this share.
SETTLED = 1e-4
# Every start gets so many rounds, and then only the likeliest goes on.
TRIAL_ROUNDS = 15
# No change of class is rarer than this, which keeps every probability above zero.
RAREST_CHANGE = 1e-100


def fit_variances(
    residuals: Residuals, penalties: Floats, starts: Sequence[Floats], contrast: float
) -> Floats | None:
    """The rising variances that the best of the `starts` leads to, or None if none leads to
    distinct ones.

    `penalties[j]` is what a change of class costs just before bridge j: 0 after a gap.
    """
    odds = np.maximum(np.exp(-penalties / 2), RAREST_CHANGE)
    trials = [_improve(residuals, odds, start, TRIAL_ROUNDS) for start in starts]
    for _, variances in sorted(trials, key=lambda trial: trial[0]):
        if _are_distinct(residuals, variances, contrast):
            _, variances = _improve(residuals, odds, variances, MOST_ROUNDS)
            if _are_distinct(residuals, variances, contrast):
                return np.sort(variances)
    return None


def _are_distinct(residuals: Residuals, variances: Floats, contrast: float) -> bool:
    spreads = np.sort(variances) + np.quantile(residuals.offsets, PRECISE_QUANTILE)
    return bool((spreads[1:] >= contrast * spreads[:-1]).all())


def _improve(
    residuals: Residuals, odds: Floats, variances: Floats, rounds: int
) -> tuple[float, Floats]:
    """The information and the variances after at most so many rounds."""
    estimates, offsets, floor, _ = residuals
    shares = np.empty((len(variances), len(estimates)))
    for _ in range(rounds):
        costs = residuals.costs(variances[:, None], CLASS_CAP)
        least = costs.min(axis=0)
        information = least.sum() - 2 * _class_shares(np.exp((least - costs) / 2), odds, shares)
        # A bridge's own estimate counts up to the cap, by its share in the class and its precision.
        spreads = variances[:, None] + offsets
        own = np.minimum(estimates, CLASS_CAP * spreads) - offsets
        weights = shares * (variances[:, None] / spreads) ** 2
        totals = weights.sum(axis=1)
        means = np.divide((weights * own).sum(axis=1), totals, variances.copy(), where=totals > 0)
        before, variances = variances, np.maximum(means, floor)
        if np.abs(variances / before - 1).max() < SETTLED:
            break
    return information, variances


@kernel
def _class_shares(likelihoods: Floats, odds: Floats, shares: Floats) -> float:
    """Write the probability of each class at each bridge, by a forward and a backward pass.

    Returns the logarithm of the likelihood, summed over all cuts.
    """
    classes, size = likelihoods.shape
    totals, forward, backward = np.empty(size), np.full(classes, 1 / classes), np.ones(classes)
    log_likelihood = 0.0
    for j in range(size):
        total = 0.0
        for k in range(classes):
            shares[k, j] = (forward[k] + odds[j] * (1 - forward[k])) * likelihoods[k, j]
            total += shares[k, j]
        for k in range(classes):
            forward[k] = shares[k, j] = shares[k, j] / total
        totals[j], log_likelihood = total, log_likelihood + math.log(total)
    for j in range(size - 1, -1, -1):
        total = 0.0
        for k in range(classes):
            shares[k, j] *= backward[k]
            backward[k] *= likelihoods[k, j] / totals[j]
            total += backward[k]
        for k in range(classes):
            backward[k] += odds[j] * (total - backward[k])
    return log_likelihood

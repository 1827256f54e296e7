"""Choosing a model's number of states (Porikli 2004, Eq. 10)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import pandas as pd
from numpy.typing import ArrayLike

from ...checks import check_count, check_non_negative
from .fitting import MAX_SIZE, OBSERVATIONS_PER_GAUSSIAN, Fit, fit_hmm
from .model import as_observations


@dataclass(frozen=True, eq=False)
class StateChoice:
    """Models of several sizes, as `choose_states` weighs them (Eq. 10).

    Args:
        fits: The `Fit` for each number of states.
        penalty: The cost α of a state, in nats.

    Example:
        >>> speeds = np.random.default_rng(1).normal(np.repeat([1, 5], 50), 0.3)
        >>> ts.similarity.choose_states(speeds, max_states=4).to_dataframe().index.tolist()
        [2, 3, 4]
    """

    fits: dict[int, Fit]
    penalty: float

    @property
    def scores(self) -> dict[int, float]:
        """-log L + states × α, of which the least wins."""
        return {k: k * self.penalty - fit.log_likelihood for k, fit in self.fits.items()}

    @property
    def best(self) -> Fit:
        """The fit with the least score."""
        scores = self.scores
        return self.fits[min(scores, key=scores.__getitem__)]

    def to_dataframe(self) -> pd.DataFrame:
        """A row for each number of states."""
        likelihoods = {states: fit.log_likelihood for states, fit in self.fits.items()}
        table = pd.DataFrame({"log_likelihood": likelihoods, "score": self.scores})
        return table.assign(best=table.index == self.best.model.states).rename_axis("states")


def choose_states(
    observations: ArrayLike,
    max_states: int = 8,
    penalty: float | None = None,
    *,
    mixtures: int = 3,
    covariance: str = "full",
    variance_floor: float | None = None,
    max_iterations: int = 50,
    tolerance: float = 1e-3,
    seed: int | None = None,
) -> StateChoice:
    """Fit models of several sizes, and weigh their likelihood against their size (Eq. 10).

    Args:
        observations: A sequence with a row for each observation, and up to three columns.
        max_states: The most states to try, from 2 on. The default is 8.
        penalty: The paper's α: the cost of a state, in nats. The default is the BIC's, which is
            half of log T for each parameter of a state.
        mixtures: The number of Gaussians in each state, up to 16. The default is 3.
        covariance: "full", the default, or "diagonal".
        variance_floor: The least variance in any direction. By default it is the square of 3% of
            the sequence's spread.
        max_iterations: The most iterations of training. The default is 50.
        tolerance: Training stops once it gains less than this, in nats an observation. The default
            is 0.001.
        seed: A number starts training from random probabilities, as the paper does. By default each
            state starts with an equal slice of time.

    Returns:
        A `StateChoice`, whose `best` is the chosen fit.

    Example:
        >>> speeds = np.random.default_rng(1).normal(np.repeat([1, 5], 50), 0.3)
        >>> ts.similarity.choose_states(speeds, mixtures=1).best.model.states
        2
    """
    observations = as_observations(observations)
    length, d = observations.shape
    affordable = length // OBSERVATIONS_PER_GAUSSIAN
    mixtures = max(min(check_count("mixtures", mixtures, 1, MAX_SIZE), affordable // 2), 1)
    most = max(min(check_count("max_states", max_states, 2, MAX_SIZE), affordable // mixtures), 1)
    if penalty is None:
        variances = d if covariance == "diagonal" else d * (d + 1) // 2
        penalty = 0.5 * math.log(length) * mixtures * (1 + d + variances)
    penalty = check_non_negative("penalty", penalty)
    fit = partial(
        fit_hmm,
        observations,
        mixtures=mixtures,
        covariance=covariance,
        variance_floor=variance_floor,
        max_iterations=max_iterations,
        tolerance=tolerance,
        seed=seed,
    )
    return StateChoice({states: fit(states) for states in range(min(2, most), most + 1)}, penalty)

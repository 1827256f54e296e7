"""Fitting a model to one sequence (Porikli 2004, §4)."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...checks import check_choice, check_count, check_non_negative, check_positive
from .baum_welch import Constraints, baum_welch
from .first_guess import first_guess
from .model import HiddenMarkovModel, as_features, as_observations
from .parameters import Parameters

COVARIANCES = ("full", "diagonal")
MAX_SIZE = 16
"""The most states, and the most Gaussians in a state."""
MAX_ITERATIONS = 100_000
SMALLEST_SCALE = 1e-15
OBSERVATIONS_PER_GAUSSIAN = 3
DEFAULT_BLUR = 0.03
SAMPLE = 10_000
"""A sequence of over twice so many observations is first fitted on a sample, 1.6 times as fast."""


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The result of training a model with `fit_hmm`.

    Args:
        model: The trained model.
        history: The log-likelihood after 0, 1, 2 and more iterations.
        converged: False if training ran out of iterations while it was still gaining.

    Example:
        >>> speeds = np.random.default_rng(0).normal(np.repeat([1, 5], 50), 0.3)
        >>> ts.similarity.fit_hmm(speeds, states=2, mixtures=1).converged
        True
    """

    model: HiddenMarkovModel
    history: Floats
    converged: bool

    @property
    def iterations(self) -> int:
        """The number of Baum-Welch iterations."""
        return len(self.history) - 1

    @property
    def log_likelihood(self) -> float:
        """That of the training sequence under the final model."""
        return float(self.history[-1])

    def __repr__(self) -> str:
        outcome = "converged" if self.converged else "out of iterations"
        return (
            f"<Fit of {self.model.states} states × {self.model.mixtures} Gaussians: {outcome} "
            f"after {self.iterations}, log-likelihood {self.log_likelihood:.6g}>"
        )


def spread(observations: Floats) -> float:
    """The root mean square distance from the mean, kept above the coordinates' rounding."""
    size = math.sqrt(np.ascontiguousarray(observations.T).var(axis=1).sum())
    return max(size, 1e-9 * np.abs(observations[0]).max(), SMALLEST_SCALE)


def fit_hmm(
    observations: ArrayLike,
    states: int = 3,
    mixtures: int = 3,
    *,
    covariance: str = "full",
    variance_floor: float | None = None,
    max_iterations: int = 50,
    tolerance: float = 1e-3,
    seed: int | None = None,
    initial: HiddenMarkovModel | None = None,
) -> Fit:
    """Fit a left-to-right model to a sequence by Baum-Welch (Porikli 2004, §4).

    A short sequence gets fewer Gaussians, and then fewer states, to keep three observations for
    each Gaussian. One of over 20,000 observations is first fitted on a sample, which the history
    leaves out. An iteration takes O(T K M) time.

    Args:
        observations: A sequence with a row for each observation, and up to three columns.
        states: The number of states, up to 16. The default is 3.
        mixtures: The number of Gaussians in each state, up to 16. The default is 3.
        covariance: "full", the default, or "diagonal".
        variance_floor: The least variance in any direction. By default it is the square of 3% of
            the sequence's spread.
        max_iterations: The most iterations of training. The default is 50.
        tolerance: Training stops once it gains less than this, in nats an observation. The default
            is 0.001.
        seed: A number starts training from random probabilities, as the paper does. By default each
            state starts with an equal slice of time.
        initial: A model from which to go on training. By default there is none.

    Returns:
        A `Fit`.

    Example:
        >>> speeds = np.random.default_rng(0).normal(np.repeat([1, 5], 50), 0.3)
        >>> ts.similarity.fit_hmm(speeds, states=2, mixtures=1).model.means.ravel().round()
        array([1., 5.])
    """
    training = prepare_training(
        observations,
        states,
        mixtures,
        covariance=covariance,
        variance_floor=variance_floor,
        max_iterations=max_iterations,
        tolerance=tolerance,
        seed=seed,
        initial=initial,
    )
    iterations = baum_welch(*training)
    history = training.history[: iterations + 1].copy()
    converged = iterations > 0 and bool(abs(history[-1] - history[-2]) < training.least_gain)
    return Fit(HiddenMarkovModel.from_parameters(training.model), history, converged)


class Training(NamedTuple):
    """The arguments of `baum_welch`."""

    model: Parameters
    features: Floats
    constraints: Constraints
    least_gain: float
    history: Floats


def prepare_training(
    observations: ArrayLike,
    states: int = 3,
    mixtures: int = 3,
    *,
    covariance: str = "full",
    variance_floor: float | None = None,
    max_iterations: int = 50,
    tolerance: float = 1e-3,
    seed: int | None = None,
    initial: HiddenMarkovModel | None = None,
) -> Training:
    """Check the options of `fit_hmm`, and choose the model from which training sets out."""
    observations = as_observations(observations, initial.dimensions if initial else None)
    length = len(observations)
    check_choice("covariance", covariance, COVARIANCES)
    size = spread(observations)
    if variance_floor is None:
        variance_floor = (DEFAULT_BLUR * size) ** 2
    if check_positive("variance_floor", variance_floor) == math.inf:
        raise ValueError("variance_floor must be finite.")
    # Below this, rounding would leave a Gaussian along a line with no width at all.
    variance_floor = max(float(variance_floor), 1e-13 * size**2)
    constraints = Constraints(covariance == "diagonal", variance_floor)
    history = np.empty(check_count("max_iterations", max_iterations, 0, MAX_ITERATIONS) + 1)
    least_gain = check_non_negative("tolerance", tolerance) * length

    if initial is None and length > 2 * SAMPLE:
        # A tenth of a very long sequence starts from a sample in turn. The smallest sample is
        # trained further than the whole, as its iterations cost that much less.
        is_very_long = length > 20 * SAMPLE
        sample = _sample_of(observations, length // 10 if is_very_long else SAMPLE)
        share = len(sample) / length
        rough = fit_hmm(
            sample,
            states,
            mixtures,
            covariance=covariance,
            variance_floor=variance_floor,
            max_iterations=max_iterations,
            tolerance=tolerance if is_very_long else tolerance * share,
            seed=seed,
        ).model
        # A state lasts as much longer in the whole as the whole is longer than the sample.
        initial = replace(rough, stay=1 - (1 - rough.stay) * share)
    elif initial is None:
        affordable = max(length // OBSERVATIONS_PER_GAUSSIAN, 1)
        states = min(check_count("states", states, 1, MAX_SIZE), affordable)
        mixtures = min(check_count("mixtures", mixtures, 1, MAX_SIZE), affordable // states)
        initial = first_guess(observations, states, mixtures, variance_floor, seed)
    model = Parameters(*(array.copy() for array in initial.parameters))
    return Training(model, as_features(observations), constraints, least_gain, history)


def _sample_of(observations: Floats, size: int) -> Floats:
    """One from each of `size` slices of time. A fixed stride could fall in step with a rhythm."""
    bounds = np.arange(size + 1) * len(observations) // size
    return observations[np.random.default_rng(0).integers(bounds[:-1], bounds[1:])]

"""A left-to-right hidden Markov model whose states emit mixtures of Gaussians (Porikli, §4)."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints
from ...checks import check_count
from .emission import log_emissions
from .parameters import Parameters
from .trellis import Chain, chain_of, forward, log_likelihood, viterbi

MAX_DIMENSIONS = 3
LARGEST_VALUE = 1e30


def as_observations(values: ArrayLike, dimensions: int | None = None) -> Floats:
    """Check a sequence, and return it with a row an observation and a column a feature."""
    observations = np.asarray(values, np.float64)
    if observations.ndim == 1:
        observations = observations[:, None]
    if observations.ndim != 2 or not len(observations) or not observations.shape[1]:
        raise ValueError(f"Observations need a row each, but have the shape {observations.shape}.")
    features = observations.shape[1]
    if features > MAX_DIMENSIONS:
        raise ValueError(f"A model takes at most {MAX_DIMENSIONS} features, not {features}.")
    if dimensions not in (None, features):
        raise ValueError(f"The model has {dimensions} features, but the observations {features}.")
    if not -LARGEST_VALUE <= observations.min() <= observations.max() <= LARGEST_VALUE:
        raise ValueError(f"Observations must be numbers within ±{LARGEST_VALUE:g}, and not NaN.")
    return observations


def as_features(observations: Floats) -> Floats:
    """A checked sequence as the kernels read it, with a row for each feature."""
    return np.array(observations.T, order="C")


@dataclass(frozen=True, eq=False, repr=False)
class HiddenMarkovModel:
    """K states in a row, each of M Gaussians over d features (Porikli 2004, Figure 3).

    At each step a sequence stays in its state or moves on to the next. Every method takes O(T K M)
    time on T observations.

    Args:
        start: The probability of beginning in each state.
        stay: The probability of staying in each state. The last is 1.
        weights: Each Gaussian's share of its state, with the shape (K, M).
        means: The Gaussians' means, with the shape (K, M, d).
        covariances: Their covariances, with the shape (K, M, d, d).

    Example:
        >>> speeds = np.random.default_rng(0).normal(np.repeat([1, 5], 50), 0.3)
        >>> model = ts.similarity.fit_hmm(speeds, states=2, mixtures=1).model
        >>> model.viterbi([1.1, 0.9, 4.8])
        array([0, 0, 1])
    """

    start: Floats
    stay: Floats
    weights: Floats
    means: Floats
    covariances: Floats

    def __post_init__(self) -> None:
        for array in fields(self):
            object.__setattr__(self, array.name, np.array(getattr(self, array.name), np.float64))
        shape = self.means.shape
        if not (
            len(shape) == 3
            and 1 <= shape[2] <= MAX_DIMENSIONS
            and self.start.shape == self.stay.shape == shape[:1]
            and self.weights.shape == shape[:2]
            and self.covariances.shape == (*shape, shape[2])
        ):
            raise ValueError(
                "start, stay, weights, means and covariances need the shapes (K,), (K,), (K, M), "
                f"(K, M, d) and (K, M, d, d), with d at most {MAX_DIMENSIONS}."
            )
        if not (np.isfinite(self.means).all() and np.isfinite(self.covariances).all()):
            raise ValueError("means and covariances must be finite.")
        lowest = np.min([self.start.min(), self.weights.min(), self.stay.min()])
        sums = np.append(self.weights.sum(axis=1), [self.start.sum(), self.stay[-1]])
        if not (lowest >= 0 and self.stay.max() <= 1 and np.abs(sums - 1).max() < 1e-6):
            raise ValueError(
                "start and each state's weights must be probabilities that sum to 1, "
                "and stay must be probabilities that end in 1."
            )

    @property
    def states(self) -> int:
        """K, the number of states."""
        return len(self.start)

    @property
    def mixtures(self) -> int:
        """M, the number of Gaussians in each state."""
        return self.weights.shape[1]

    @property
    def dimensions(self) -> int:
        """d, the number of features in an observation."""
        return self.means.shape[2]

    @property
    def transitions(self) -> Floats:
        """The paper's matrix B: the probability of going from a row's state to a column's."""
        return np.diag(self.stay) + np.diag(1 - self.stay[:-1], k=1)

    @cached_property
    def parameters(self) -> Parameters:
        """The model as the kernels read it."""
        variances, axes = map(np.ascontiguousarray, np.linalg.eigh(self.covariances))
        if variances.min() <= 0:
            raise ValueError("covariances must be positive definite.")
        return Parameters(self.start, self.stay, self.weights, self.means, variances, axes)

    @classmethod
    def from_parameters(cls, parameters: Parameters) -> Self:
        """Make a model from the arrays that training works on.

        Args:
            parameters: The model as the kernels read it.

        Returns:
            The same model.
        """
        start, stay, weights, means, variances, axes = parameters
        return cls(start, stay, weights, means, (axes * variances[..., None, :]) @ axes.mT)

    def transformed(self, matrix: Floats) -> Self:
        """Turn or stretch the model's features.

        Args:
            matrix: A linear map, with a column for each feature.

        Returns:
            The model of `matrix @ observation`.
        """
        means, covariances = self.means @ matrix.T, matrix @ self.covariances @ matrix.T
        return type(self)(self.start, self.stay, self.weights, means, covariances)

    def widened(self, variance_floor: float) -> Self:
        """Make the model less sharp.

        Args:
            variance_floor: The least variance in any direction.

        Returns:
            The model with no variance below that floor.
        """
        variances = np.maximum(self.parameters.variances, variance_floor)
        return self.from_parameters(self.parameters._replace(variances=variances))

    def log_likelihood(self, observations: ArrayLike) -> float:
        """Score a sequence by the forward algorithm.

        Args:
            observations: A row for each observation, and a column for each of the model's features.

        Returns:
            The paper's log L(T; λ), in nats.
        """
        return log_likelihood(self.parameters, self._features(observations))

    def log_likelihood_terms(self, observations: ArrayLike) -> Floats:
        """Score each observation, given those before it.

        Args:
            observations: A row for each observation, and a column for each of the model's features.

        Returns:
            log P(observation | those before it) for each one. They sum to `log_likelihood`.
        """
        chain, log_b = self.trellis_inputs(observations)
        alpha = np.empty(log_b.shape[::-1])
        forward(chain, log_b, alpha)
        return np.diff(np.logaddexp.reduce(alpha, axis=1), prepend=0.0)

    def viterbi(self, observations: ArrayLike) -> Ints:
        """Find the likeliest path through the states.

        Args:
            observations: A row for each observation, and a column for each of the model's features.

        Returns:
            The state of each observation, numbered from 0.
        """
        return viterbi(*self.trellis_inputs(observations))

    def trellis_inputs(self, observations: ArrayLike) -> tuple[Chain, Floats]:
        """Prepare a sequence for the kernels `forward`, `backward` and `viterbi`.

        Args:
            observations: A row for each observation, and a column for each of the model's features.

        Returns:
            The model's log-probabilities of moving, and each observation's log-density in each
            state.
        """
        log_b = log_emissions(self.parameters, self._features(observations))
        return chain_of(self.parameters), log_b

    def sample(self, length: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw a sequence from the model.

        Args:
            length: The number of observations.
            seed: The seed of the random numbers. The default is 0.

        Returns:
            The observations, and the states that emitted them.
        """
        length, generator = check_count("length", length, 1), np.random.default_rng(seed)
        first = generator.choice(self.states, p=self.start / self.start.sum())
        visits = [length if p == 1 else generator.geometric(1 - p) for p in self.stay[first:]]
        departures = np.cumsum(np.minimum(visits, length))
        states = first + np.searchsorted(departures, np.arange(length), side="right")
        thresholds = self.weights.cumsum(axis=1)[states, :-1]
        gaussians = (generator.random((length, 1)) >= thresholds).sum(axis=1)
        roots = np.linalg.cholesky(self.covariances)[states, gaussians]
        noise = roots @ generator.normal(size=(length, self.dimensions, 1))
        return self.means[states, gaussians] + noise[..., 0], states

    def _features(self, observations: ArrayLike) -> Floats:
        return as_features(as_observations(observations, self.dimensions))

    def __repr__(self) -> str:
        return (
            f"<HiddenMarkovModel: {self.states} states × {self.mixtures} Gaussians, "
            f"{self.dimensions}-dimensional>"
        )

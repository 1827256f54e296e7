"""A left-to-right hidden Markov model whose states emit mixtures of Gaussians (Porikli, §4)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints
from ...checks import check_count
from .forward import (
    DIMENSIONS,
    PIECE,
    Parameters,
    Shapes,
    Trellis,
    forward,
    score_sequences,
    score_widened,
)

LARGEST_VALUE = 1e30


def as_observations(values: ArrayLike, dimensions: int | None = None) -> Floats:
    """Check a sequence, and return it with a row an observation and a column a feature."""
    observations = np.asarray(values, np.float64)
    if observations.ndim == 1:
        observations = observations[:, None]
    if observations.ndim != 2 or not len(observations) or not observations.shape[1]:
        raise ValueError(f"Observations need a row each, but have the shape {observations.shape}.")
    features = observations.shape[1]
    if features > DIMENSIONS:
        raise ValueError(f"A model takes at most {DIMENSIONS} features, not {features}.")
    if dimensions not in (None, features):
        raise ValueError(f"The model has {dimensions} features, but the observations {features}.")
    if not -LARGEST_VALUE <= observations.min() <= observations.max() <= LARGEST_VALUE:
        raise ValueError(f"Observations must be numbers within ±{LARGEST_VALUE:g}, and not NaN.")
    return observations


def as_columns(*sequences: Floats) -> Floats:
    """Sequences end to end as the kernels read them: a row a feature, padded with rows of zeros."""
    columns = np.zeros((DIMENSIONS, sum(map(len, sequences))))
    np.concatenate(sequences, out=columns[: sequences[0].shape[1]].T)
    return columns


@dataclass(frozen=True, eq=False, repr=False)
class HiddenMarkovModel:
    """K states in a row, each of M Gaussians over d features (Figure 3).

    A sequence begins in state j with probability `start[j]`. At each step it remains there with
    probability `stay[j]`, and otherwise moves to state j + 1. `weights` has the shape (K, M),
    `means` (K, M, d) and `covariances` (K, M, d, d). Every method costs O(T K M) on T observations.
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
            and 1 <= shape[2] <= DIMENSIONS
            and self.start.shape == self.stay.shape == shape[:1]
            and self.weights.shape == shape[:2]
            and self.covariances.shape == (*shape, shape[2])
        ):
            raise ValueError(
                "start, stay, weights, means and covariances need the shapes (K,), (K,), (K, M), "
                f"(K, M, d) and (K, M, d, d), with d at most {DIMENSIONS}."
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
        d = self.dimensions
        roots = np.linalg.cholesky(self.covariances)
        means = np.zeros((*self.weights.shape, DIMENSIONS))
        whitening = np.zeros((*means.shape, DIMENSIONS))
        means[..., :d], whitening[..., :d, :d] = self.means, np.linalg.inv(roots)
        log_peaks = -np.log(np.sqrt(2 * np.pi) * roots.diagonal(axis1=2, axis2=3)).sum(axis=2)
        return Parameters(self.start, self.stay, self.weights, means, whitening, log_peaks)

    @classmethod
    def from_parameters(cls, parameters: Parameters, dimensions: int) -> Self:
        """The model that kernels have left in `parameters`."""
        start, stay, weights, means, whitening, _ = parameters
        roots = np.linalg.inv(whitening[..., :dimensions, :dimensions])
        return cls(start, stay, weights, means[..., :dimensions], roots @ roots.mT)

    def transformed(self, matrix: Floats) -> Self:
        """The model of `matrix @ observation`."""
        means, covariances = self.means @ matrix.T, matrix @ self.covariances @ matrix.T
        return type(self)(self.start, self.stay, self.weights, means, covariances)

    @cached_property
    def shapes(self) -> Shapes:
        """The Gaussians by their principal axes."""
        return Shapes(*map(np.ascontiguousarray, np.linalg.eigh(self.covariances)))

    def widened(self, variance_floor: float) -> Self:
        """The model with no variance, in any direction, below a floor."""
        variances, axes = self.shapes
        stretched = axes * np.maximum(variances, variance_floor)[..., None, :]
        return replace(self, covariances=stretched @ axes.mT)

    def log_likelihood(self, observations: ArrayLike) -> float:
        """The paper's log L(T; λ), by the forward algorithm."""
        return log_likelihood_table([as_observations(observations, self.dimensions)], [self]).item()

    def log_likelihood_terms(self, observations: ArrayLike) -> Floats:
        """log P(observation | those before it), for each one. They sum to `log_likelihood`."""
        so_far = []
        for trellis, new in self._forward(observations):
            best, paths = trellis.best[:, new], trellis.paths[:, new]
            top = best.max(axis=0)
            so_far.append(top + np.log((paths * np.exp(best - top)).sum(axis=0)))
        return np.diff(np.concatenate([[0.0], *so_far]))

    def viterbi(self, observations: ArrayLike) -> Ints:
        """The state of each observation on the likeliest path."""
        pieces = []
        for trellis, new in self._forward(observations):
            pieces.append(trellis.lead[:, new] < 0)
        is_entry = np.hstack(pieces)
        path = np.empty(is_entry.shape[1], np.int64)
        end = len(path)
        for state in range(trellis.best[:, new.stop - 1].argmax(), -1, -1):
            entries = np.flatnonzero(is_entry[state, :end])
            first = entries[-1] if len(entries) else 0
            path[first:end], end = state, first
        return path

    def sample(self, length: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw a sequence: its observations, and the states that emitted them."""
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

    def _forward(self, observations: ArrayLike) -> Iterator[tuple[Trellis, slice]]:
        """The trellis after each piece of the sequence, and which of its columns are new."""
        columns = as_columns(as_observations(observations, self.dimensions))
        length = columns.shape[1]
        trellis = Trellis.allocate(self.states, self.mixtures, min(length, PIECE))
        for first in range(0, max(length - 1, 1), PIECE - 1):
            end = min(first + PIECE, length)
            forward(self.parameters, columns, first, end, trellis, first > 0)
            yield trellis, slice(min(first, 1), end - first)

    def __repr__(self) -> str:
        return (
            f"<HiddenMarkovModel: {self.states} states × {self.mixtures} Gaussians, "
            f"{self.dimensions}-dimensional>"
        )


def log_likelihood_table(
    sequences: Sequence[Floats], models: Sequence[HiddenMarkovModel]
) -> Floats:
    """log L(sequence; model) with a row for each checked sequence and a column for each model."""
    columns = as_columns(*sequences)
    lengths = [len(sequence) for sequence in sequences]
    bounds = np.cumsum([0, *lengths], dtype=np.int64)
    states, mixtures = np.max([model.weights.shape for model in models], axis=0)
    trellis = Trellis.allocate(states, mixtures, min(max(lengths), PIECE))
    scores = np.empty((len(models), len(sequences)))
    for model, row in zip(models, scores, strict=True):
        score_sequences(model.parameters, columns, bounds, trellis, row)
    return scores.T


def widened_log_likelihoods(
    model: HiddenMarkovModel, floors: Floats, columns: Floats, spans: Ints
) -> Floats:
    """log L(`columns` from `spans[i, k, 0]` to `spans[i, k, 1]`; `model.widened(floors[i])`)."""
    parameters = Parameters(*(array.copy() for array in model.parameters))
    trellis = Trellis.allocate(model.states, model.mixtures, min(np.diff(spans).max(), PIECE))
    scores = np.empty(spans.shape[:2])
    score_widened(parameters, model.shapes, floors, columns, spans, trellis, scores)
    return scores

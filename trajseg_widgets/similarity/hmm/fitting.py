"""Fitting a model to one sequence, and choosing its number of states (Porikli 2004, §4)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...checks import check_choice, check_count, check_non_negative, check_positive
from .baum_welch import Constraints, baum_welch
from .forward import Parameters, Trellis
from .model import HiddenMarkovModel, as_columns, as_observations

COVARIANCES = ("full", "diagonal")
MAX_SIZE = 16
"""The most states, and the most Gaussians in a state."""
MAX_ITERATIONS = 100_000
SMALLEST_SCALE = 1e-15
OBSERVATIONS_PER_GAUSSIAN = 3
DEFAULT_BLUR = 0.03


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A trained model. `history[i]` is the log-likelihood after i iterations.

    `converged` is False if training ran out of iterations while it was still gaining.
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


def check_size(name: str, value: Any, at_least: int = 1, at_most: int = MAX_SIZE) -> int:
    """Return `value` as a whole number within both bounds."""
    if check_count(name, value, at_least) > at_most:
        raise ValueError(f"{name} can be at most {at_most:,}, but is {value}.")
    return int(value)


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
    """Fit a left-to-right model to a sequence by Baum-Welch (§4). O(T K M) an iteration.

    A short sequence gets fewer Gaussians, and then fewer states, to keep three observations for
    each. Training starts from equal slices of time; with a `seed`, from the paper's random
    probabilities; or from the model `initial`. It stops when the log-likelihood gains less than
    `tolerance` per observation. No variance, in any direction, falls below `variance_floor`, which
    by default is the square of 3% of the sequence's spread.
    """
    observations = as_observations(observations, initial.dimensions if initial else None)
    length, dimensions = observations.shape
    check_choice("covariance", covariance, COVARIANCES)
    size = spread(observations)
    if variance_floor is None:
        variance_floor = (DEFAULT_BLUR * size) ** 2
    if check_positive("variance_floor", variance_floor) == math.inf:
        raise ValueError("variance_floor must be finite.")
    # Below this, rounding would leave a Gaussian along a line with no width at all.
    variance_floor = max(float(variance_floor), 1e-13 * size**2)
    constraints = Constraints(dimensions, covariance == "diagonal", variance_floor)
    history = np.empty(check_size("max_iterations", max_iterations, 0, MAX_ITERATIONS) + 1)
    least_gain = check_non_negative("tolerance", tolerance) * length

    if initial is None:
        affordable = max(length // OBSERVATIONS_PER_GAUSSIAN, 1)
        states = min(check_size("states", states), affordable)
        mixtures = min(check_size("mixtures", mixtures), affordable // states)
        initial = _first_guess(observations, states, mixtures, variance_floor, seed)
    parameters = Parameters(*(array.copy() for array in initial.parameters))
    trellis = Trellis.allocate(initial.states, initial.mixtures, length)
    columns = as_columns(observations)
    iterations = baum_welch(parameters, columns, constraints, least_gain, trellis, history)
    history = history[: iterations + 1].copy()
    converged = iterations > 0 and bool(abs(history[-1] - history[-2]) < least_gain)
    return Fit(HiddenMarkovModel.from_parameters(parameters, dimensions), history, converged)


def _first_guess(
    observations: Floats, states: int, mixtures: int, variance_floor: float, seed: int | None
) -> HiddenMarkovModel:
    """Give each Gaussian an equal slice of time, in order."""
    length, dimensions = observations.shape
    bounds = np.arange(states * mixtures + 1) * length // (states * mixtures)
    counts = np.diff(bounds)
    means = np.add.reduceat(observations, bounds[:-1]) / counts[:, None]
    squares = np.square(observations - np.repeat(means, counts, axis=0))
    variances = np.add.reduceat(squares, bounds[:-1]) / counts[:, None]
    # Round in the plane, so that the fit doesn't depend on which way its axes point.
    variances[:, :2] = variances[:, :2].mean(axis=1, keepdims=True)
    variances = np.maximum(variances, variance_floor).reshape(states, mixtures, dimensions, 1)
    start, stay = np.eye(states)[0], np.full(states, 1 - states / length)
    if seed is not None:
        generator = np.random.default_rng(seed)
        start, stay = generator.dirichlet(np.ones(states)), generator.random(states)
    stay[-1] = 1.0
    return HiddenMarkovModel(
        start,
        stay,
        np.full((states, mixtures), 1 / mixtures),
        means.reshape(states, mixtures, dimensions),
        variances * np.eye(dimensions),
    )


@dataclass(frozen=True, eq=False)
class StateChoice:
    """Fits by their number of states, and the cost α of a state (Eq. 10)."""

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
    **options: Any,
) -> StateChoice:
    """Fit 2 to `max_states` states, and weigh likelihood against size (Eq. 10).

    The paper leaves `penalty`, its α, open. The default is the Bayesian information criterion's:
    half of log T for each parameter of a state. `options` go to `fit_hmm`.
    """
    observations = as_observations(observations)
    length, d = observations.shape
    affordable = length // OBSERVATIONS_PER_GAUSSIAN
    mixtures = max(min(check_size("mixtures", mixtures), affordable // 2), 1)
    most = max(min(check_size("max_states", max_states, 2), affordable // mixtures), 1)
    if penalty is None:
        variances = d if options.get("covariance") == "diagonal" else d * (d + 1) // 2
        penalty = 0.5 * math.log(length) * mixtures * (1 + d + variances)
    penalty = check_non_negative("penalty", penalty)
    sizes = range(min(2, most), most + 1)
    return StateChoice({k: fit_hmm(observations, k, mixtures, **options) for k in sizes}, penalty)

"""The model from which Baum-Welch sets out."""

import numpy as np

from ...arrays import Floats, Ints
from .model import HiddenMarkovModel

# Gaussians that start alike stay alike: it is a saddle of the likelihood, where training would seem
# to have converged. They count as alike if their means explain less of the variance than this.
LEAST_EXPLAINED = 0.05


def first_guess(
    observations: Floats, states: int, mixtures: int, variance_floor: float, seed: int | None
) -> HiddenMarkovModel:
    """Give each state an equal slice of time, and each of its Gaussians an equal part of that.

    The parts follow one another in time, unless that leaves them alike, as it does the headings of
    an animal that roams. Then they follow one another along the state's longest axis.
    """
    length, dimensions = observations.shape
    bounds = np.arange(states * mixtures + 1) * length // (states * mixtures)
    means, variances = _moments(observations, bounds, mixtures)
    explained = means.var(axis=1).sum()
    if mixtures > 1 and explained < LEAST_EXPLAINED * (explained + variances.sum() / mixtures):
        slices = np.split(observations, bounds[mixtures:-1:mixtures])
        in_order = np.concatenate([_along_longest_axis(each) for each in slices])
        means, variances = _moments(in_order, bounds, mixtures)
    # Round in the plane, so that the fit doesn't depend on which way its axes point.
    variances[..., :2] = variances[..., :2].mean(axis=2, keepdims=True)
    covariances = np.maximum(variances, variance_floor)[..., None] * np.eye(dimensions)

    start, stay = np.eye(states)[0], np.full(states, 1 - states / length)
    if seed is not None:
        generator = np.random.default_rng(seed)
        start, stay = generator.dirichlet(np.ones(states)), generator.random(states)
    stay[-1] = 1.0
    weights = np.full((states, mixtures), 1 / mixtures)
    return HiddenMarkovModel(start, stay, weights, means, covariances)


def _moments(observations: Floats, bounds: Ints, mixtures: int) -> tuple[Floats, Floats]:
    """The means and variances between the bounds, by state, Gaussian and feature."""
    counts, shape = np.diff(bounds), (-1, mixtures, observations.shape[1])
    means = np.add.reduceat(observations, bounds[:-1]) / counts[:, None]
    squares = np.square(observations - np.repeat(means, counts, axis=0))
    variances = np.add.reduceat(squares, bounds[:-1]) / counts[:, None]
    return means.reshape(shape), variances.reshape(shape)


def _along_longest_axis(points: Floats) -> Floats:
    offsets = points - points.mean(axis=0)
    along = offsets @ np.linalg.eigh(offsets.T @ offsets).eigenvectors[:, -1]
    # An eigenvector may point either way, so the first point says which way is forward.
    return points[np.argsort(along * np.copysign(1, along[0]), kind="stable")]

"""The forward algorithm for left-to-right models (Porikli 2004, §4).

The usual scaling, one factor per observation, loses any state that falls 1e-308 behind the leader.
Here that is the common case: under another track's model a state can lag by thousands of nats, and
still carry the best path in the end. So each state is scaled by its own Viterbi score,

    alpha[j, t] = exp(best[j, t]) * paths[j, t],

where `paths` lies between 1 and the number of paths into (j, t), which is only polynomial in t.
It also takes every exponential out of the recursion, into loops that vectorise.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compilation import kernel
from ...elementary import exp_of_negative, log_of_positive

DIMENSIONS = 3
"""Kernels see every observation as three numbers, padded with zeros."""

PIECE = 2000
"""Scoring takes so many observations at a time, so that the trellis stays in the cache."""

# Stands for log(0): unlike -inf, it can be subtracted from itself.
_IMPOSSIBLE = -1e250


class Parameters(NamedTuple):
    """A model as the kernels read it, for K states of M Gaussians."""

    start: Floats  # (K,)
    stay: Floats  # (K,)
    weights: Floats  # (K, M)
    means: Floats  # (K, M, 3)
    whitening: Floats  # (K, M, 3, 3): turns an offset from the mean into standard deviations
    log_peaks: Floats  # (K, M): the log-density at the mean


class Trellis(NamedTuple):
    """The working arrays of the forward algorithm, for up to T observations."""

    shares: Floats  # (K, M, T): each Gaussian's share of its state's density
    emission: Floats  # (K, T): the log-density of observation t in state j
    best: Floats  # (K, T): the log-probability of the best path into (j, t)
    paths: Floats  # (K, T): the probability of all paths into (j, t), over that of the best
    lead: Floats  # (K, T): by how much the best path that stayed in j beats the best from j - 1
    stayed: Floats  # (K, T): the share of all paths into (j, t) that were in j already
    scratch: Floats  # (T,)

    @classmethod
    def allocate(cls, states: int, mixtures: int, length: int) -> "Trellis":
        """Make room for sequences of up to `length` observations."""
        per_state = np.empty((5, states, length))
        return cls(np.empty((states, mixtures, length)), *per_state, np.empty(length))  # type: ignore[call-arg]


@kernel(allocates=False)
def _log(probability: float) -> float:
    return math.log(probability) if probability > 0.0 else _IMPOSSIBLE


@kernel(allocates=False, fastmath={"contract"})
def _emit(model: Parameters, x: Floats, y: Floats, z: Floats, j: int, trellis: Trellis) -> None:
    """Fill in `emission` and `shares` for state j."""
    shares, emission, total = trellis.shares, trellis.emission, trellis.scratch
    length, mixtures = len(x), model.weights.shape[1]
    for t in range(length):
        emission[j, t] = _IMPOSSIBLE
        total[t] = 0.0
    for m in range(mixtures):
        peak = _log(model.weights[j, m]) + model.log_peaks[j, m]
        mean, w = model.means[j, m], model.whitening[j, m]
        mean_x, mean_y, mean_z = mean[0], mean[1], mean[2]
        ux, uy, uz = w[0, 0], w[0, 1], w[0, 2]
        vx, vy, vz = w[1, 0], w[1, 1], w[1, 2]
        wx, wy, wz = w[2, 0], w[2, 1], w[2, 2]
        for t in range(length):
            dx, dy, dz = x[t] - mean_x, y[t] - mean_y, z[t] - mean_z
            first = ux * dx + uy * dy + uz * dz
            second = vx * dx + vy * dy + vz * dz
            third = wx * dx + wy * dy + wz * dz
            log_density = peak - 0.5 * (first * first + second * second + third * third)
            shares[j, m, t] = log_density
            emission[j, t] = max(emission[j, t], log_density)
    for m in range(mixtures):
        for t in range(length):
            shares[j, m, t] = exp_of_negative(shares[j, m, t] - emission[j, t])
            total[t] += shares[j, m, t]
    for t in range(length):
        emission[j, t] += log_of_positive(total[t])
    for m in range(mixtures):
        for t in range(length):
            shares[j, m, t] /= total[t]


@kernel(allocates=False, fastmath={"contract"})
def _advance(model: Parameters, length: int, j: int, trellis: Trellis, resumes: bool) -> None:
    """Fill in `best`, `paths`, `lead` and `stayed` for state j, given those of state j - 1."""
    _, emission, best, paths, lead, stayed, entered = trellis
    log_stay = _log(model.stay[j])
    score = best[j, -1] if resumes else _log(model.start[j]) + emission[j, 0]
    count = paths[j, -1] if resumes else 1.0
    best[j, 0], paths[j, 0], lead[j, 0] = score, count, 0.0
    if j == 0:
        for t in range(1, length):
            score += log_stay + emission[j, t]
            best[j, t] = score
        for t in range(length):
            paths[j, t], lead[j, t], stayed[j, t] = 1.0, 0.0, 1.0
        return
    log_enter = _log(1.0 - model.stay[j - 1])
    # Each recursion keeps to itself only what depends on the step before; the rest vectorises.
    for t in range(1, length):
        staying = score + (log_stay + emission[j, t])
        entering = best[j - 1, t - 1] + log_enter + emission[j, t]
        score = staying if staying > entering else entering
        best[j, t] = score
    for t in range(1, length):
        lead[j, t] = (best[j, t - 1] + log_stay) - (best[j - 1, t - 1] + log_enter)
        runner_up = exp_of_negative(-abs(lead[j, t]))
        stayed[j, t] = 1.0 if lead[j, t] >= 0.0 else runner_up
        entered[t] = paths[j - 1, t - 1] * (runner_up if lead[j, t] >= 0.0 else 1.0)
    for t in range(1, length):
        paths[j, t] = count = count * stayed[j, t] + entered[t]
    for t in range(1, length):
        stayed[j, t] *= paths[j, t - 1] / paths[j, t]


@kernel(allocates=False)
def forward(
    model: Parameters, columns: Floats, first: int, end: int, trellis: Trellis, resumes: bool
) -> float:
    """Fill in the trellis for `columns[:, first:end]`, and return the log-likelihood. O(T K M).

    If it `resumes`, the sequence goes on from the trellis's last column, which was that of `first`.
    """
    x, y, z = columns[0, first:end], columns[1, first:end], columns[2, first:end]
    states, last = len(model.start), len(x) - 1
    top = _IMPOSSIBLE
    for j in range(states):
        _emit(model, x, y, z, j, trellis)
        _advance(model, len(x), j, trellis, resumes)
        top = max(top, trellis.best[j, last])
    total = 0.0
    for j in range(states):
        total += trellis.paths[j, last] * math.exp(trellis.best[j, last] - top)
    return top + math.log(total)


@kernel(allocates=False)
def score_sequences(
    model: Parameters, columns: Floats, bounds: Ints, trellis: Trellis, scores: Floats
) -> None:
    """Put the log-likelihood of `columns[:, bounds[i]:bounds[i + 1]]` in `scores[i]`."""
    room = len(trellis.scratch)
    for i in range(len(scores)):
        first, end = bounds[i], bounds[i]
        while end < bounds[i + 1]:
            end = min(first + room, bounds[i + 1])
            scores[i] = forward(model, columns, first, end, trellis, first > bounds[i])
            first = end - 1


class Shapes(NamedTuple):
    """Each Gaussian's principal axes, and its variances along them, for d features."""

    variances: Floats  # (K, M, d)
    axes: Floats  # (K, M, d, d): a column each


@kernel(allocates=False)
def score_widened(
    model: Parameters,
    shapes: Shapes,
    floors: Floats,
    columns: Floats,
    spans: Ints,
    trellis: Trellis,
    scores: Floats,
) -> None:
    """`scores[i, k]` is that of `spans[i, k]` of `columns`, with no variance below `floors[i]`.

    The model's `whitening` and `log_peaks` are overwritten.
    """
    states, mixtures, dimensions = shapes.variances.shape
    for i in range(len(floors)):
        for j in range(states):
            for m in range(mixtures):
                model.log_peaks[j, m] = 0.0
                for axis in range(dimensions):
                    deviation = math.sqrt(max(shapes.variances[j, m, axis], floors[i]))
                    model.log_peaks[j, m] -= math.log(math.sqrt(2 * math.pi) * deviation)
                    for k in range(dimensions):
                        model.whitening[j, m, axis, k] = shapes.axes[j, m, k, axis] / deviation
        for k in range(spans.shape[1]):
            score_sequences(model, columns, spans[i, k], trellis, scores[i, k : k + 1])

"""Baum-Welch training of a left-to-right model on one sequence (Porikli 2004, §4)."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...compilation import kernel
from .forward import DIMENSIONS, Parameters, Trellis, forward

# A state or a Gaussian that explains fewer observations than this keeps the parameters it has.
_NO_EVIDENCE = 1e-100
_JACOBI_SWEEPS = 6


class Constraints(NamedTuple):
    """What every Gaussian must satisfy."""

    dimensions: int
    diagonal: bool
    variance_floor: float


@kernel(allocates=False)
def _diagonalise(matrix: Floats, sweeps: int, axes: Floats) -> None:
    """Turn a symmetric matrix diagonal by Jacobi rotations; its eigenvectors go in `axes`' rows.

    On matrices this small, LAPACK's overhead would cost more than the rest of the training.
    """
    for row in range(DIMENSIONS):
        for column in range(DIMENSIONS):
            axes[row, column] = row == column
    for rotation in range(DIMENSIONS * sweeps):
        p, q = rotation % DIMENSIONS, (rotation + 1) % DIMENSIONS
        if abs(matrix[p, q]) <= 1e-15 * abs(matrix[p, p] + matrix[q, q]):
            continue
        # Of the angles that clear the entry, only the one within 45° makes the sweeps converge.
        gap = matrix[p, p] - matrix[q, q]
        angle = 0.5 * math.atan2(2.0 * matrix[p, q], abs(gap)) * math.copysign(1.0, gap)
        cosine, sine = math.cos(angle), math.sin(angle)
        for i in range(DIMENSIONS):
            a, b = matrix[p, i], matrix[q, i]
            matrix[p, i], matrix[q, i] = cosine * a + sine * b, cosine * b - sine * a
            a, b = axes[p, i], axes[q, i]
            axes[p, i], axes[q, i] = cosine * a + sine * b, cosine * b - sine * a
        for i in range(DIMENSIONS):
            a, b = matrix[i, p], matrix[i, q]
            matrix[i, p], matrix[i, q] = cosine * a + sine * b, cosine * b - sine * a


@kernel(allocates=False)
def _expect(model: Parameters, length: int, trellis: Trellis, occupancy: Floats) -> None:
    """Put P(state j at t | all observations) in `occupancy`, and update `start` and `stay`.

    What came before t depends on what comes after it only through the state at t, so the forward
    pass's `stayed` hands the probabilities back in time, and no backward variables are needed.
    """
    states, last = len(model.start), length - 1
    top, total = -math.inf, 0.0
    for j in range(states):
        top = max(top, trellis.best[j, last])
    for j in range(states):
        total += trellis.paths[j, last] * math.exp(trellis.best[j, last] - top)
    returned = trellis.scratch  # at t: P(j at t - 1, and j + 1 at t)
    for t in range(length):
        returned[t] = 0.0
    for j in range(states - 1, -1, -1):
        here = trellis.paths[j, last] * math.exp(trellis.best[j, last] - top) / total
        stays, departures = 0.0, 0.0
        for t in range(last, 0, -1):
            here = here if here > _NO_EVIDENCE else 0.0
            occupancy[j, t] = here
            staying, leaving = here * trellis.stayed[j, t], returned[t]
            returned[t] = here - staying
            stays, departures, here = stays + staying, departures + leaving, staying + leaving
        occupancy[j, 0] = model.start[j] = here
        if stays + departures > _NO_EVIDENCE:
            model.stay[j] = stays / (stays + departures)


@kernel(allocates=False, fastmath={"contract", "reassoc"})
def _moments(
    columns: Floats, occupancy: Floats, shares: Floats, mean: Floats, covariance: Floats
) -> float:
    """Update one Gaussian's mean and covariance; return how many observations it explains."""
    old_x, old_y, old_z = mean[0], mean[1], mean[2]
    mass = x = y = z = xx = xy = xz = yy = yz = zz = 0.0
    for t in range(len(shares)):
        # Offsets from the old mean are small, so that far-away coordinates lose no digits.
        dx, dy, dz = columns[0, t] - old_x, columns[1, t] - old_y, columns[2, t] - old_z
        weight = occupancy[t] * shares[t]
        wx, wy, wz = weight * dx, weight * dy, weight * dz
        mass, x, y, z = mass + weight, x + wx, y + wy, z + wz
        xx, xy, xz = xx + wx * dx, xy + wx * dy, xz + wx * dz
        yy, yz, zz = yy + wy * dy, yz + wy * dz, zz + wz * dz
    if mass <= _NO_EVIDENCE:
        return 0.0
    x, y, z = x / mass, y / mass, z / mass
    mean[0], mean[1], mean[2] = old_x + x, old_y + y, old_z + z
    covariance[0, 0] = xx / mass - x * x
    covariance[1, 1] = yy / mass - y * y
    covariance[2, 2] = zz / mass - z * z
    covariance[0, 1] = covariance[1, 0] = xy / mass - x * y
    covariance[0, 2] = covariance[2, 0] = xz / mass - x * z
    covariance[1, 2] = covariance[2, 1] = yz / mass - y * z
    return mass


@kernel(allocates=False)
def _whiten(covariance: Floats, constraints: Constraints, whitening: Floats) -> float:
    """Fill in `whitening` for the likeliest covariance allowed, and return its log-peak.

    Raising the eigenvalues to the floor is the exact maximum under that constraint, so the
    likelihood never falls from one iteration to the next.
    """
    _diagonalise(covariance, 0 if constraints.diagonal else _JACOBI_SWEEPS, whitening)
    log_peak = 0.0
    for axis in range(constraints.dimensions):
        variance = max(covariance[axis, axis], constraints.variance_floor)
        log_peak -= 0.5 * math.log(2.0 * math.pi * variance)
        for column in range(DIMENSIONS):
            whitening[axis, column] /= math.sqrt(variance)
    return log_peak


@kernel
def baum_welch(
    model: Parameters,
    columns: Floats,
    constraints: Constraints,
    tolerance: float,
    trellis: Trellis,
    history: Floats,
) -> int:
    """Improve `model` in place, until it gains less than `tolerance` or `history` is full.

    Returns the number of iterations. `history[i]` is the log-likelihood after i of them.
    """
    states, mixtures = model.weights.shape
    covariance, masses = np.empty((DIMENSIONS, DIMENSIONS)), np.empty(mixtures)
    occupancy = trellis.emission  # which the forward pass has finished with
    # Typed, since numba would compile `forward` once more for literal arguments.
    first, end, resumes = np.int64(0), columns.shape[1], np.bool_(False)
    for iteration in range(len(history)):
        history[iteration] = forward(model, columns, first, end, trellis, resumes)  # type: ignore[arg-type]
        gain = history[iteration] - history[iteration - 1] if iteration else math.inf
        if abs(gain) < tolerance or iteration == len(history) - 1:
            break
        _expect(model, columns.shape[1], trellis, occupancy)
        for j in range(states):
            total = 0.0
            for m in range(mixtures):
                shares, mean = trellis.shares[j, m], model.means[j, m]
                masses[m] = _moments(columns, occupancy[j], shares, mean, covariance)
                total += masses[m]
                if masses[m] > 0.0:
                    model.log_peaks[j, m] = _whiten(covariance, constraints, model.whitening[j, m])
            for m in range(mixtures if total > 0.0 else 0):
                model.weights[j, m] = masses[m] / total
    return iteration

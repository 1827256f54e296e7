"""Baum-Welch training of a left-to-right model on one sequence (Porikli 2004, §4).

A long sequence is taken in pieces, so that the trellis doesn't grow with it. The forward pass keeps
only the column at which each piece begins, from which the backward pass fills it in again.
"""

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


class Expectations(NamedTuple):
    """What the backward pass has gathered, from the end of the sequence to where it is now."""

    here: Floats  # (K,): P(state j now | all observations)
    stays: Floats  # (K,): the expected number of steps from j to j
    departures: Floats  # (K,): and from j to j + 1
    masses: Floats  # (K, M): the expected number of observations from each Gaussian
    sums: Floats  # (K, M, 3): of their offsets from its mean
    products: Floats  # (K, M, 3, 3): of those offsets' products, in the upper triangle

    @classmethod
    def allocate(cls, states: int, mixtures: int) -> "Expectations":
        """Make room for a model of this size."""
        per_gaussian = (np.empty((states, mixtures, *[DIMENSIONS] * rank)) for rank in range(3))
        return cls(*np.empty((3, states)), *per_gaussian)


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
def _begin_at_the_end(trellis: Trellis, last: int, totals: Expectations) -> None:
    top, total = -math.inf, 0.0
    for j in range(len(totals.here)):
        top = max(top, trellis.best[j, last])
    for j in range(len(totals.here)):
        totals.here[j] = trellis.paths[j, last] * math.exp(trellis.best[j, last] - top)
        total += totals.here[j]
    for j in range(len(totals.here)):
        totals.here[j] /= total
    totals.stays[:] = totals.departures[:] = 0.0
    totals.masses[:] = totals.sums[:] = totals.products[:] = 0.0


@kernel(allocates=False)
def _expect(trellis: Trellis, length: int, occupancy: Floats, totals: Expectations) -> None:
    """Go back through a piece, putting P(state j at t | all observations) in `occupancy`.

    What came before t depends on what comes after it only through the state at t, so the forward
    pass's `stayed` hands the probabilities back in time, and no backward variables are needed.
    """
    returned = trellis.scratch  # at t: P(j at t - 1, and j + 1 at t)
    for t in range(length):
        returned[t] = 0.0
    for j in range(len(totals.here) - 1, -1, -1):
        here, stays, departures = totals.here[j], totals.stays[j], totals.departures[j]
        for t in range(length - 1, 0, -1):
            here = here if here > _NO_EVIDENCE else 0.0
            occupancy[j, t] = here
            staying, leaving = here * trellis.stayed[j, t], returned[t]
            returned[t] = here - staying
            stays, departures, here = stays + staying, departures + leaving, staying + leaving
        occupancy[j, 0] = totals.here[j] = here
        totals.stays[j], totals.departures[j] = stays, departures


@kernel(allocates=False, fastmath={"contract", "reassoc"})
def _add_moments(
    piece: tuple[Floats, Floats, Floats],
    occupancy: Floats,
    shares: Floats,
    mean: Floats,
    sums: Floats,
    products: Floats,
) -> float:
    """Add a piece to one Gaussian's sums; return how many of its observations that explains."""
    old_x, old_y, old_z = mean[0], mean[1], mean[2]
    mass = x = y = z = xx = xy = xz = yy = yz = zz = 0.0
    for t in range(len(piece[0])):
        # Offsets from the old mean are small, so that far-away coordinates lose no digits.
        dx, dy, dz = piece[0][t] - old_x, piece[1][t] - old_y, piece[2][t] - old_z
        weight = occupancy[t] * shares[t]
        wx, wy, wz = weight * dx, weight * dy, weight * dz
        mass, x, y, z = mass + weight, x + wx, y + wy, z + wz
        xx, xy, xz = xx + wx * dx, xy + wx * dy, xz + wx * dz
        yy, yz, zz = yy + wy * dy, yz + wy * dz, zz + wz * dz
    for row, values in enumerate(((x, xx, xy, xz), (y, 0.0, yy, yz), (z, 0.0, 0.0, zz))):
        sums[row] += values[0]
        for column in range(DIMENSIONS):
            products[row, column] += values[1 + column]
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


@kernel(allocates=False)
def _maximise(model: Parameters, constraints: Constraints, totals: Expectations) -> None:
    """Make `model` the likeliest for these expectations, which are used up."""
    states, mixtures = model.weights.shape
    for j in range(states):
        model.start[j] = totals.here[j]
        if totals.stays[j] + totals.departures[j] > _NO_EVIDENCE:
            model.stay[j] = totals.stays[j] / (totals.stays[j] + totals.departures[j])
        total = 0.0
        for m in range(mixtures):
            mass, shift, covariance = totals.masses[j, m], totals.sums[j, m], totals.products[j, m]
            if mass <= _NO_EVIDENCE:
                totals.masses[j, m] = 0.0
                continue
            total += mass
            for row in range(DIMENSIONS):
                shift[row] /= mass
                model.means[j, m, row] += shift[row]
                for column in range(row + 1):
                    value = covariance[column, row] / mass - shift[row] * shift[column]
                    covariance[row, column] = covariance[column, row] = value
            model.log_peaks[j, m] = _whiten(covariance, constraints, model.whitening[j, m])
        for m in range(mixtures if total > 0.0 else 0):
            model.weights[j, m] = totals.masses[j, m] / total


@kernel
def baum_welch(
    model: Parameters,
    columns: Floats,
    constraints: Constraints,
    tolerance: float,
    trellis: Trellis,
    totals: Expectations,
    history: Floats,
) -> int:
    """Improve `model` in place, until it gains less than `tolerance` or `history` is full.

    Returns the number of iterations. `history[i]` is the log-likelihood after i of them.
    """
    states, mixtures = model.weights.shape
    length, room = columns.shape[1], len(trellis.scratch)
    stride = max(room - 1, 1)  # Neighbouring pieces share a column.
    pieces = max(length - 2, 0) // stride + 1
    best, paths = np.empty((pieces, states)), np.empty((pieces, states))
    occupancy = trellis.emission  # which the forward pass has finished with
    for iteration in range(len(history)):
        for p in range(pieces):
            for j in range(states):
                best[p, j], paths[p, j] = trellis.best[j, -1], trellis.paths[j, -1]
            first, end = p * stride, min(p * stride + room, length)
            history[iteration] = forward(model, columns, first, end, trellis, p > 0)
        gain = history[iteration] - history[iteration - 1] if iteration else math.inf
        if abs(gain) < tolerance or iteration == len(history) - 1:
            break
        _begin_at_the_end(trellis, end - first - 1, totals)
        for p in range(pieces - 1, -1, -1):
            first, end = p * stride, min(p * stride + room, length)
            if p < pieces - 1:
                for j in range(states):
                    trellis.best[j, -1], trellis.paths[j, -1] = best[p, j], paths[p, j]
                forward(model, columns, first, end, trellis, p > 0)
            _expect(trellis, end - first, occupancy, totals)
            piece = columns[0, first:end], columns[1, first:end], columns[2, first:end]
            for j in range(states):
                if p > 0:
                    occupancy[j, 0] = 0.0  # The piece before counts it.
                for m in range(mixtures):
                    shares, mean = trellis.shares[j, m], model.means[j, m]
                    totals.masses[j, m] += _add_moments(
                        piece, occupancy[j], shares, mean, totals.sums[j, m], totals.products[j, m]
                    )
        _maximise(model, constraints, totals)
    return iteration

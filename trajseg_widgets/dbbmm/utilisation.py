"""The utilisation distribution: the bridges' densities, averaged over time (§3.1.1, Figure 3.2)."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints

FEWEST_CELLS, MOST_CELLS, MOST_CELLS_GIVEN = 200**2, 900**2, 3000**2
MOST_MOMENTS, ALL_MOMENTS = 2000, 2_000_000
MOMENTS_A_BATCH = 250_000
# A normal distribution has all but 2 × 10⁻⁴ of itself on the near side of this many deviations.
REACH = 3.6
# Widths are shared between two classes this far apart, which keeps each variance as it is.
CLASS_RATIO = 1.25
NARROWEST_CLASS = 0.25


class Steps(NamedTuple):
    """For each step: both ends in a plane (n, 2), the squares of their location errors, its
    duration T, and T times its Brownian variance."""

    origins: Floats
    targets: Floats
    origin_errors: Floats
    target_errors: Floats
    durations: Floats
    diffusions: Floats

    def variances(self, steps: Ints | slice, share: Floats | float) -> Floats:
        """The variance of the position, a share α of the way along."""
        rest = 1 - share
        errors = rest**2 * self.origin_errors[steps] + share**2 * self.target_errors[steps]
        return self.diffusions[steps] * share * rest + errors

    @property
    def deviations(self) -> Floats:
        """The standard deviation halfway along each step."""
        return np.sqrt(self.variances(slice(None), 0.5))


class Grid(NamedTuple):
    """The centres of square cells of side `cell`."""

    x: Floats
    y: Floats
    cell: float


def choose_grid(steps: Steps, cell_size: float | None) -> Grid:
    """A grid around all bridges, with cells of half the narrower ones' width if possible."""
    deviations = steps.deviations
    widest = np.sqrt(steps.diffusions / 4 + np.maximum(steps.origin_errors, steps.target_errors))
    margin = REACH * widest[:, None]
    low = (np.minimum(steps.origins, steps.targets) - margin).min(axis=0)
    high = (np.maximum(steps.origins, steps.targets) + margin).max(axis=0)
    # A straight track has no area, but its grid must.
    sides = np.maximum(high - low, max((high - low).max() / 20, 1e-9 * np.abs(high).max()))
    finest, coarsest = (math.sqrt(sides.prod() / cells) for cells in (MOST_CELLS, FEWEST_CELLS))
    if cell_size is None:
        narrow = np.quantile(deviations, 0.25, weights=steps.durations, method="inverted_cdf")
        cell_size = min(max(float(narrow) / 2, finest), coarsest)
    elif cell_size < (least := math.sqrt(sides.prod() / MOST_CELLS_GIVEN)):
        raise ValueError(f"cell_size must be at least {least:.3g} for a range of this extent.")
    # Multiples of 32 are quick to transform.
    counts = (32 * np.ceil((sides / cell_size + 6) / 32)).astype(np.int64)
    x, y = (
        middle + (np.arange(count) - count // 2) * cell_size
        for middle, count in zip((low + high) / 2, counts, strict=True)
    )
    return Grid(x, y, cell_size)


def utilisation(steps: Steps, grid: Grid) -> Floats:
    """The share of the time spent in each cell, by rows of y. O(moments + classes × cells log).

    Each moment is a normal distribution. Those of about one width are dropped on the grid as
    points, which are then blurred all at once.
    """
    columns, rows = len(grid.x), len(grid.y)
    cells, fractions, weights, variances = (
        np.concatenate(parts) for parts in zip(*_moments(steps, grid), strict=True)
    )
    # In cells². Sharing a point among four cells blurs it by 1/6, where 1/12 would be right.
    variances = np.maximum(variances / grid.cell**2 - 1 / 12, NARROWEST_CLASS**2)
    lower = (np.log(variances / NARROWEST_CLASS**2) / math.log(CLASS_RATIO**2)).astype(np.int16)
    class_variances = NARROWEST_CLASS**2 * CLASS_RATIO ** (2.0 * np.arange(lower.max() + 2))
    upper_share = (variances / class_variances[lower] - 1) / (CLASS_RATIO**2 - 1)
    order = np.argsort(lower, kind="stable")
    bounds = np.searchsorted(lower[order], np.arange(-1, len(class_variances) + 1))

    spectrum = np.zeros((rows, columns // 2 + 1), np.complex128)
    for number, variance in enumerate(class_variances):
        members = order[bounds[number] : bounds[number + 2]]
        if len(members):
            share = np.where(
                lower[members] < number, upper_share[members], 1 - upper_share[members]
            )
            points = _drop(cells[members], fractions[members], share * weights[members], grid)
            blur = np.outer(_blur(rows, variance), _blur(columns, variance)[: columns // 2 + 1])
            spectrum += np.fft.rfft2(points) * blur
    density = np.maximum(np.fft.irfft2(spectrum, (rows, columns)), 0.0)
    return density / density.sum()


def _moments(steps: Steps, grid: Grid) -> Iterator[tuple[Ints, Floats, Floats, Floats]]:
    """The cell, place in it, duration and variance of moments that are at most a width apart."""
    moves = steps.targets - steps.origins
    spacing = np.maximum(steps.deviations / 2, grid.cell)
    wanted = np.clip((np.hypot(*moves.T) + 4 * steps.deviations) / spacing, 1, MOST_MOMENTS)
    fewest = np.clip(ALL_MOMENTS // 10 // len(moves), 1, MOST_MOMENTS)
    counts = np.maximum(wanted * min(ALL_MOMENTS / wanted.sum(), 1), fewest).astype(np.int64)
    ends = np.cumsum(counts)
    for first in range(0, ends[-1], MOMENTS_A_BATCH):
        moment = np.arange(first, min(first + MOMENTS_A_BATCH, ends[-1]))
        step = np.searchsorted(ends, moment, side="right")
        # Steps take their moments at different phases, so that even one a step is a fair sample.
        phase = (0.5 + step * (math.sqrt(5) - 1) / 2) % 1
        share = (ends[step] - moment - phase) / counts[step]
        positions = steps.origins[step] + share[:, None] * moves[step]
        whole, fractions = np.divmod((positions - [grid.x[0], grid.y[0]]) / grid.cell, 1)
        yield (
            (whole[:, 1] * len(grid.x) + whole[:, 0]).astype(np.int64),
            fractions,
            steps.durations[step] / counts[step],
            steps.variances(step, share),
        )


def _drop(cells: Ints, fractions: Floats, weights: Floats, grid: Grid) -> Floats:
    """Share each weight among the four cells around its point."""
    columns, (across, up) = len(grid.x), fractions.T
    corners = cells + np.array([[0], [1], [columns], [columns + 1]])
    shares = np.array([1 - up, up])[:, None] * np.array([1 - across, across]) * weights
    return np.bincount(corners.ravel(), shares.ravel(), columns * len(grid.y)).reshape(-1, columns)


def _blur(size: int, variance: float) -> Floats:
    """The spectrum of a normal distribution on a ring of cells."""
    bell = np.exp(-(np.fft.fftfreq(size, 1 / size) ** 2) / (2 * variance))
    return np.fft.fft(bell / bell.sum()).real

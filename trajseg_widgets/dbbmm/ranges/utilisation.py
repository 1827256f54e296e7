"""The utilisation distribution: the bridges' densities, averaged over time (§3.1.1, Figure 3.2)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Bools, Floats, Ints
from ...compilation import helper, kernel

# Single precision halves the memory of the many patches.
Singles = NDArray[np.float32]

FEWEST_CELLS, MOST_CELLS, MOST_CELLS_GIVEN = 200**2, 900**2, 3000**2
MOST_MOMENTS_A_STEP = 2000
# A normal distribution has all but 2 × 10⁻⁴ of itself on the near side of this many deviations.
REACH = 3.6
# A normal distribution is interpolated between those of classes whose widths are this far apart.
CLASS_RATIO = 1.2
NARROWEST_CLASS = 0.25
# A class is gathered at this many points a deviation, and blurred over this many deviations.
POINTS_A_DEVIATION, BLUR_REACH = 5, 4.5
GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


class Grid(NamedTuple):
    """The centres of square cells of side `cell`."""

    x: Floats
    y: Floats
    cell: float


class Steps(NamedTuple):
    """For each step: both ends in a plane (n, 2), the squares of their location errors, its
    share of all the time, and its duration T times its Brownian variance."""

    origins: Floats
    targets: Floats
    origin_errors: Floats
    target_errors: Floats
    shares: Floats
    diffusions: Floats

    def take(self, chosen: Bools) -> "Steps":
        """Some of the steps."""
        indices = np.flatnonzero(chosen)
        if len(indices) == len(chosen):
            return self
        return Steps(*(column.take(indices, axis=0) for column in self))

    def bounds(self) -> Floats:
        """Each step's least x and y and its greatest, shape (4, n)."""
        ends = self.origins.T, self.targets.T
        return np.concatenate([np.minimum(*ends, order="C"), np.maximum(*ends, order="C")])

    @property
    def deviations(self) -> Floats:
        """The standard deviation halfway along each step."""
        return np.sqrt(self.diffusions + self.origin_errors + self.target_errors) / 2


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
        narrow = np.quantile(deviations, 0.25, weights=steps.shares, method="inverted_cdf")
        cell_size = min(max(float(narrow) / 2, finest), coarsest)
    elif not (least := math.sqrt(sides.prod() / MOST_CELLS_GIVEN)) <= cell_size < math.inf:
        raise ValueError(f"cell_size must be finite, and at least {least:.3g} for this extent.")
    # Whole tiles must fit, of which `patches.py` refines some.
    counts = (32 * np.ceil((sides / cell_size + 6) / 32)).astype(np.int64)
    x, y = (
        middle + (np.arange(count) - count // 2) * cell_size
        for middle, count in zip((low + high) / 2, counts, strict=True)
    )
    return Grid(x, y, cell_size)


def utilisation(steps: Steps, grid: Grid, most_moments: int) -> Singles:
    """The share of the time spent in each cell, by rows of y. O(classes × (moments + cells)).

    At each of many moments, the position is a normal distribution. Those of about one width form
    a class: their means are gathered as points, which are then blurred all at once.
    """
    density = np.zeros((len(grid.y), len(grid.x)), np.float32)
    if len(steps.shares) == 0:
        return density
    counts = _count_moments(steps, grid.cell, most_moments)
    moments = np.empty((4, counts.sum()), np.float32)
    placed = _place_moments(steps, counts, grid, moments)
    if placed:
        x, y, shares, classes = moments[:, :placed]
        _add_moments(x, y, shares, classes, density)
    return np.maximum(density, 0, out=density)


def _count_moments(steps: Steps, cell: float, most: int) -> Ints:
    """Enough for each step that they lie at most a width apart, but about `most` in all."""
    lengths, deviations = np.hypot(*(steps.targets - steps.origins).T), steps.deviations
    wanted = (lengths + 4 * deviations) / np.maximum(deviations / 2, cell)
    wanted = np.minimum(wanted, MOST_MOMENTS_A_STEP)
    fewest = min(max(most // 6 // len(lengths), 1), MOST_MOMENTS_A_STEP)
    return np.maximum(wanted * min(most / wanted.sum(), 1), fewest).astype(np.int64)


@kernel(allocates=False)
def _place_moments(steps: Steps, counts: Ints, grid: Grid, moments: Singles) -> int:
    """Write a column for each moment on the grid, and count them. It holds the mean in cells, the
    share of the time, and the width as a fractional class number."""
    origins, targets, placed = steps.origins, steps.targets, 0
    for j in range(len(counts)):
        # Steps take their moments at different phases, so that even one a step is a fair sample.
        phase = (0.5 + j * GOLDEN_RATIO) % 1
        for moment in range(1, counts[j] + 1):
            alpha = (moment - phase) / counts[j]
            x = (origins[j, 0] + alpha * (targets[j, 0] - origins[j, 0]) - grid.x[0]) / grid.cell
            y = (origins[j, 1] + alpha * (targets[j, 1] - origins[j, 1]) - grid.y[0]) / grid.cell
            if 0 <= x < len(grid.x) - 1 and 0 <= y < len(grid.y) - 1:
                errors = (1 - alpha) ** 2 * steps.origin_errors[j] + alpha**2 * steps.target_errors[
                    j
                ]
                variance = (steps.diffusions[j] * alpha * (1 - alpha) + errors) / grid.cell**2
                # In cells². Sharing the mean among four cells will blur it by 1/6.
                ratio = max((variance - 1 / 6) / NARROWEST_CLASS**2, 1.0)
                moments[0, placed], moments[1, placed] = x, y
                moments[2, placed] = steps.shares[j] / counts[j]
                moments[3, placed] = 1 + math.log(ratio) / math.log(CLASS_RATIO**2)
                placed += 1
    return placed


@kernel
def _add_moments(
    x: Singles, y: Singles, shares: Singles, classes: Singles, density: Singles
) -> None:
    """Add each moment's normal distribution to the density, one class of widths at a time."""
    # Blurring empties `points` again, so that one array serves all classes.
    points = np.zeros((density.shape[0] + 2, density.shape[1] + 2))
    for number in range(round(classes.min()) - 1, round(classes.max()) + 2):
        deviation = NARROWEST_CLASS * CLASS_RATIO ** (number - 1)
        spacing = max(int(deviation / POINTS_A_DEVIATION), 1)
        # The first and last column of `points` that each row has anything in.
        spans = np.zeros((density.shape[0] // spacing + 2, 2), np.int64)
        spans[:, 0] = points.shape[1]
        _gather(x, y, shares, classes, number, spacing, points, spans)
        # Sharing a mean among four points adds spacing²/6 to its variance, of which
        # `_place_moments` has allowed for 1/6.
        bell = _bell(deviation**2 - (spacing**2 - 1) / 6, math.ceil(BLUR_REACH * deviation))
        line = np.zeros(density.shape[1] + 2 * spacing + len(bell), np.float32)
        _add_blurred(points, spans, spacing, bell, line, density)


@kernel
def _bell(variance: float, reach: int) -> Singles:
    """A normal distribution at the whole numbers from -`reach` to `reach`, which adds up to 1."""
    bell, total = np.empty(2 * reach + 1, np.float32), 0.0
    for k in range(len(bell)):
        bell[k] = math.exp(-((k - reach) ** 2) / (2 * variance))
        total += bell[k]
    for k in range(len(bell)):
        bell[k] /= total
    return bell


@kernel(allocates=False)
def _gather(
    x: Singles,
    y: Singles,
    shares: Singles,
    classes: Singles,
    number: int,
    spacing: int,
    points: Floats,
    spans: Ints,
) -> None:
    """Add class `number`'s part of each moment to the four points around its mean."""
    for k in range(len(shares)):
        distance = abs(classes[k] - number)
        if distance < 1.5:
            # Lagrange's weights, for a parabola through the three nearest classes.
            part = 1 - distance**2 if distance < 0.5 else (distance - 1) * (distance - 2) / 2
            column, row = int(x[k] / spacing), int(y[k] / spacing)
            across, up, share = x[k] / spacing - column, y[k] / spacing - row, part * shares[k]
            for at, weight in ((row, share * (1 - up)), (row + 1, share * up)):
                points[at, column] += weight * (1 - across)
                points[at, column + 1] += weight * across
                spans[at, 0], spans[at, 1] = (
                    min(spans[at, 0], column),
                    max(spans[at, 1], column + 1),
                )


@kernel(allocates=False, fastmath={"contract"})
def _add_blurred(
    points: Floats, spans: Ints, spacing: int, bell: Singles, line: Singles, density: Singles
) -> None:
    """Spread each row of points along x into `line`, and that along y into the density.

    `line` starts half a bell before the grid's first column.
    """
    (rows, columns), reach = density.shape, len(bell) // 2
    for row in range(len(spans)):
        left, right = spans[row, 0], spans[row, 1]
        if left > right:
            continue
        for column in range(left, right + 1):
            if points[row, column] != 0:
                _add_scaled(line[column * spacing :], np.float32(points[row, column]), bell)
                points[row, column] = 0
        first, end = max(left * spacing - reach, 0), min(right * spacing + reach + 1, columns)
        y = row * spacing
        for k in range(max(y - reach, 0), min(y + reach + 1, rows)):
            _add_scaled(density[k, first:], bell[k - y + reach], line[first + reach : end + reach])
        line[left * spacing : right * spacing + len(bell)] = 0


@helper
def _add_scaled(totals: Singles, factor: np.float32, values: Singles) -> None:
    for k in range(len(values)):
        totals[k] += factor * values[k]

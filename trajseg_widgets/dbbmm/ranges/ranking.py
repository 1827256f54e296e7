"""The cells of a utilisation distribution from the densest down, to read each level from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...compilation import kernel
from ...trajectory import LocalFrame
from ...trajectory.ground import MEAN_RADIUS
from .patches import TILE, Patch
from .utilisation import Singles

# Cells are counted in bands of density, each 0.25% below the last, as there are too many to sort.
BAND, BANDS = 0.0025, 32_000


class RankedCells(NamedTuple):
    """The k densest bands hold `shares[k]` of the time and cover `areas[k]`."""

    peak: float
    shares: Floats
    areas: Floats

    def least_density(self, level: float) -> float:
        """The share of the time per area, in the thinnest cells that make up the level."""
        return float(self.peak * np.exp(-BAND * np.searchsorted(self.shares, level)))

    def area(self, level: float) -> float:
        """The ground that the level's cells cover."""
        return float(np.interp(level, self.shares, self.areas))


def rank_cells(chosen: Sequence[tuple[Patch, Bools, float]], frame: LocalFrame) -> RankedCells:
    """Rank the cells in some tiles of each patch, counting each of them so many times."""
    peak = max(float(patch.density.max()) / patch.grid.cell**2 for patch, _, _ in chosen)
    shares, areas = np.zeros((2, BANDS + 1))
    for patch, tiles, weight in chosen:
        x, y, cell = patch.grid
        rows, columns = np.nonzero(tiles)
        areas_of_cells = np.full(len(rows), cell**2)
        corners = patch.border + TILE * np.column_stack([rows, columns])
        if frame.centre is not None:
            # At an angle θ from its centre, the plane enlarges areas by θ / sin θ.
            middles = corners + TILE // 2
            distances = np.hypot(x[middles[:, 1]] - cell / 2, y[middles[:, 0]] - cell / 2)
            areas_of_cells *= np.sinc(distances / (np.pi * MEAN_RADIUS))
        _add_cells(patch.density, corners, areas_of_cells, peak * cell**2, weight, shares, areas)
    return RankedCells(peak, np.cumsum(shares) / shares.sum(), np.cumsum(areas))


@kernel(allocates=False)
def _add_cells(
    density: Singles,
    corners: Ints,
    areas_of_cells: Floats,
    peak: float,
    weight: float,
    shares: Floats,
    areas: Floats,
) -> None:
    """Add the cells of the tiles at these `corners` to the bands of their densities."""
    for tile in range(len(corners)):
        for row in range(corners[tile, 0], corners[tile, 0] + TILE):
            for share in density[row, corners[tile, 1] : corners[tile, 1] + TILE]:
                if share > 0:
                    band = min(max(int(1 + math.log(peak / share) / BAND), 1), BANDS)
                    shares[band] += weight * share
                    areas[band] += weight * areas_of_cells[tile]

"""Finer grids where the main one is too coarse, as at a den or when one far fix stretches it.

A grid is cut into square tiles. A tile that holds much time in bridges too narrow for its cells
gets a patch of smaller cells, whose own tiles may get patches in turn. Where there are too many
such tiles, a sample of them gets patches, and stands for the others when areas are measured.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...arrays import Bools, Floats, Ints
from .utilisation import Grid, Singles, Steps, utilisation

# A tile's side and the rim around it that a patch also computes, both in the coarser cells.
TILE, RIM = 16, 4
ZOOM = 8
# In cells: sharing a point among four cells already spreads it this wide.
NARROWEST_DRAWN = 6**-0.5
# At each zoom, narrow bridges with this share of the time in all may stay as they are.
NEGLECTED_SHARE = 0.004
PATCHES_PER_ZOOM, MOST_ZOOMS = 300, 6
MOMENTS, PATCH_MOMENTS = 1_200_000, 30_000

# The centres of a patch's cells along one axis, in coarse cells from the tile's edge.
CENTRES = (np.arange((TILE + 2 * RIM) * ZOOM) + 0.5) / ZOOM - RIM


class Patch(NamedTuple):
    """The share of the time in each cell of a grid: whole tiles, and `border` cells around them.

    The `drawn` tiles are those that no finer patch fills. For areas only the `measured` tiles
    count, each `weight` times: they lack those that a sample of finer patches stands for.
    """

    grid: Grid
    density: Singles
    border: int
    drawn: Bools
    measured: Bools
    weight: float

    def bounds_of(self, row: Ints | int, column: Ints | int) -> tuple[Floats, ...]:
        """The least x and y of some tiles, and their greatest."""
        x, y, cell = self.grid
        left, bottom = (
            x[self.border + TILE * column] - cell / 2,
            y[self.border + TILE * row] - cell / 2,
        )
        return left, bottom, left + TILE * cell, bottom + TILE * cell


class Tile(NamedTuple):
    """A tile of a patch. `smooth` is the density on it and its rim, less the `narrow` steps, which
    lie within `bounds`. It stands for a `share` of the time, and its undrawable bridges for
    `sharp_share`."""

    patch: Patch
    place: tuple[int, int]
    smooth: Singles
    narrow: Steps
    bounds: Floats
    share: float
    sharp_share: float


def one_patch(steps: Steps, grid: Grid) -> Patch:
    """The utilisation distribution on just this grid."""
    return _patch(grid, utilisation(steps, grid, MOMENTS), rim=0, weight=1.0)


def refined_patches(steps: Steps, grid: Grid) -> list[Patch]:
    """The utilisation distribution on this grid, and then on finer ones where it needs them."""
    patch, tiles = _draw(steps, grid, 0.0, rim=0, weight=1.0, moments=MOMENTS)
    patches = [patch]
    for _ in range(MOST_ZOOMS):
        wanted, tiles = _worth_refining(tiles), []
        for tile in wanted:
            tile.patch.measured[tile.place] = False
        for tile, weight in _sample(wanted):
            tile.patch.drawn[tile.place] = False
            patch, finer_tiles = _refine(tile, weight)
            patches.append(patch)
            tiles += finer_tiles
    return patches


def _draw(
    steps: Steps, grid: Grid, inherited: Singles | float, rim: int, weight: float, moments: int
) -> tuple[Patch, list[Tile]]:
    """The patch of these steps, and its tiles that hold bridges too narrow to draw."""
    # Any bridge under a cell wide is redrawn in a finer patch, as interpolation would blur it.
    widths = steps.deviations / grid.cell
    sharp, medium, wide = (
        utilisation(steps.take((low <= widths) & (widths < high)), grid, moments)
        for low, high in pairwise([0, NARROWEST_DRAWN, 1, np.inf])
    )
    density = inherited + wide + medium + sharp
    patch = _patch(grid, density, rim, weight)
    if not sharp.any():
        return patch, []
    shares, sharp_shares = (
        weight * _inside(part, rim).reshape(len(patch.drawn), TILE, -1, TILE).sum((1, 3), float)
        for part in (density, sharp)
    )
    smooth = _inside(inherited + wide, rim - RIM) if rim else np.pad(wide, RIM, "edge")
    windows = sliding_window_view(smooth, (TILE + 2 * RIM,) * 2)[::TILE, ::TILE]
    narrow = steps.take(widths < 1)
    bounds = narrow.bounds()
    return patch, [
        Tile(patch, (i, j), windows[i, j], narrow, bounds, shares[i, j], sharp_shares[i, j])
        for i, j in np.argwhere(sharp_shares > 1e-12).tolist()
    ]


def _worth_refining(tiles: list[Tile]) -> list[Tile]:
    """All but the tiles with the least time in narrow bridges, by rising `share`."""
    tiles = sorted(tiles, key=lambda tile: tile.sharp_share)
    neglected = np.searchsorted(np.cumsum([tile.sharp_share for tile in tiles]), NEGLECTED_SHARE)
    return sorted(tiles[neglected:], key=lambda tile: tile.share)


def _sample(tiles: list[Tile]) -> list[tuple[Tile, float]]:
    """At most `PATCHES_PER_ZOOM` of the tiles, each with the weight of its patch.

    The tiles are dealt into runs of like shares, and the middle one of a run stands for its time.
    Runs are even in the shares' roots, as little time on a thin line can still cover much ground.
    """
    shares = np.array([tile.share for tile in tiles])
    runs = np.arange(len(tiles))
    if len(tiles) > PATCHES_PER_ZOOM:
        roots = np.cumsum(np.sqrt(shares))
        runs = np.ceil(PATCHES_PER_ZOOM * roots / roots[-1]).astype(np.int64)
    _, firsts, sizes = np.unique(runs, return_index=True, return_counts=True)
    return [
        (tiles[k], tiles[k].patch.weight * shares[first : first + size].sum() / shares[k])
        for first, size, k in zip(firsts, sizes, firsts + sizes // 2, strict=True)
    ]


def _refine(tile: Tile, weight: float) -> tuple[Patch, list[Tile]]:
    """The finer patch for a tile: its narrow steps drawn again, over the rest interpolated."""
    cell, corner = tile.patch.grid.cell, tile.patch.bounds_of(*tile.place)
    x, y = corner[0] + CENTRES * cell, corner[1] + CENTRES * cell
    left, bottom, right, top = tile.bounds
    steps = tile.narrow.take((left <= x[-1]) & (right >= x[0]) & (bottom <= y[-1]) & (top >= y[0]))
    inherited = _zoom_rows(_zoom_rows(tile.smooth.T).T)
    return _draw(steps, Grid(x, y, cell / ZOOM), inherited, RIM * ZOOM, weight, PATCH_MOMENTS)


def _zoom_rows(shares: Singles) -> Singles:
    """Divide each row's shares among `ZOOM` rows, by linear interpolation.

    A matrix product would do, but BLAS would start threads that cost ten times the work.
    """
    padded = np.concatenate([shares[:1], shares, shares[-1:]]) / ZOOM
    progress = ((np.arange(ZOOM, dtype=np.float32) + 0.5) / ZOOM)[:, None]
    rows = padded[:-1, None] + progress * (padded[1:] - padded[:-1])[:, None]
    return rows.reshape(-1, shares.shape[1])[ZOOM // 2 : -ZOOM // 2]


def _patch(grid: Grid, density: Singles, rim: int, weight: float) -> Patch:
    """Keep one cell of the rim, which contours need to reach the patch's edge."""
    border = min(rim, 1)
    x, y = (axis[rim - border : len(axis) - rim + border] for axis in (grid.x, grid.y))
    drawn, measured = np.ones((2, len(y) // TILE, len(x) // TILE), np.bool_)
    kept = _inside(density, rim - border).copy()
    return Patch(Grid(x, y, grid.cell), kept, border, drawn, measured, weight)


def _inside(cells: NDArray[Any], rim: int) -> NDArray[Any]:
    return cells[rim : cells.shape[0] - rim, rim : cells.shape[1] - rim]

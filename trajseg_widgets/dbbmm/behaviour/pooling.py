"""The bridges of all the animals together, which the classes are fitted to."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..likelihood import Residuals
from ..result import DbbmmSegmentation

# A few variances need no more bridges than this. A larger study is sampled in blocks.
MOST_BRIDGES, BLOCK_BRIDGES = 100_000, 256


class Pool(NamedTuple):
    """The bridges in the order of their tracks, with what a change of class costs before each.

    Their segments meet at `rows`, and have the `variances`.
    """

    residuals: Residuals
    penalties: Floats
    rows: Ints
    variances: Floats

    def sorted_segments(self) -> tuple[Residuals, Ints]:
        """The segments from the lowest variance up: their bridges, and where they meet."""
        order = np.argsort(self.variances, kind="stable")
        return self.residuals.runs(self.rows[order], self.rows[order + 1])


def pool_bridges(results: list[DbbmmSegmentation]) -> Pool:
    """The bridges of all results in turn, with a typical track's floor."""
    parts = [result.solver.measured.residuals for result in results]
    stride = math.ceil(sum(len(part.estimates) for part in parts) / MOST_BRIDGES)
    estimates, offsets, penalties, counts, variances = (
        np.concatenate(column)
        for column in zip(*(_sample(result, stride) for result in results), strict=True)
    )
    floor = float(np.median([part.floor for part in parts]))
    residuals = Residuals(estimates, offsets, floor, parts[0].weight)
    return Pool(residuals, penalties, np.append(0, counts.cumsum()), variances)


def class_penalty(result: DbbmmSegmentation) -> float:
    """What a change of class costs: the result's penalty if the user chose that, or else 2 ln n."""
    is_chosen = result.n_segments is None and not result.has_automatic_penalty
    return result.penalty if is_chosen else 2 * result.solver.bic_penalty


def _sample(result: DbbmmSegmentation, stride: int) -> tuple[Floats, Floats, Floats, Ints, Floats]:
    """Every `stride`-th block of a track's bridges, and the parts of its segments in them."""
    bridges = result.solver.measured
    kept = np.flatnonzero(np.arange(len(bridges)) // BLOCK_BRIDGES % stride == 0)
    penalty = class_penalty(result)
    # A change is free after a gap, and after the blocks that were left out.
    is_free = np.isin(kept, bridges.stretch_rows) | (np.diff(kept, prepend=-1) > 1)
    counts = np.diff(np.searchsorted(kept, result.rows))
    variances = result.variances[result.bridge_counts > 0]
    estimates, offsets, _, _ = bridges.residuals.take(kept)
    penalties = np.where(is_free, 0.0, penalty)
    return estimates, offsets, penalties, counts[counts > 0], variances[counts > 0]

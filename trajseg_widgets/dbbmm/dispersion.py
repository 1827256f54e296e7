"""How much more the bridges of one behaviour vary than the model says.

Real steps differ in length more than normal ones do, and a long one tends to follow a long one.
Both inflate every likelihood ratio by about the same factor, the dispersion φ. As in a
quasi-likelihood, the automatic penalty and the thresholds of the intervals are multiplied by it.
"""

import numpy as np

from ..arrays import Floats, Ints
from .likelihood import Residuals, fit_parts
from .tables.optima import trace_back
from .tables.recurrence import Recurrence
from .tables.starts import start_ranges

# Sums over so many neighbours take in the correlation between them.
WINDOW = 3
# It is measured within the segments of this penalty, which is the same for any length of track.
# That may cut out the very runs that show the dispersion, so it is raised by it and tried again.
FIRST_PENALTY, ROUNDS = 12.0, 3
FEWEST_BRIDGES = 6
# A long track is sampled, in so many blocks of so many bridges.
BLOCKS, BLOCK_BRIDGES = 16, 1_024


def track_dispersion(residuals: Residuals) -> float:
    """The dispersion within a track's behaviours. It is at least 1."""
    size = len(residuals.estimates)
    if size < 2 * FEWEST_BRIDGES:
        return 1.0
    if size > BLOCKS * BLOCK_BRIDGES:
        firsts = np.linspace(0, size - BLOCK_BRIDGES, BLOCKS).astype(np.int64)
        residuals, size = residuals.runs(firsts, firsts + BLOCK_BRIDGES)[0], BLOCKS * BLOCK_BRIDGES
    ends = np.arange(size + 1)
    recurrence = Recurrence(residuals, start_ranges(np.zeros_like(ends), ends - FEWEST_BRIDGES))
    dispersion = 1.0
    for _ in range(ROUNDS):
        rows = trace_back(recurrence.fill(FIRST_PENALTY * dispersion)[1].previous, size)
        each = part_dispersions(residuals, rows, fit_parts(residuals, rows)[0])
        # The median ignores the few segments in which a short bout has gone unnoticed.
        typical = np.quantile(each, 0.5, weights=np.diff(rows), method="inverted_cdf")
        before, dispersion = dispersion, max(float(typical), 1.0)
        if dispersion < 1.05 * before:
            break
    return dispersion


def part_dispersions(residuals: Residuals, rows: Ints, variances: Floats) -> Floats:
    """The dispersion of the bridges between each two rows."""
    counts = np.diff(rows)
    ratios = residuals.estimates / (np.repeat(variances, counts) + residuals.offsets)
    deviations = ratios - np.repeat(np.add.reduceat(ratios, rows[:-1]) / counts, counts)
    # Zeros between the parts keep each window within one part.
    spaced_rows = rows + (WINDOW - 1) * np.arange(len(rows))
    spaced = np.zeros(spaced_rows[-1])
    spaced[np.arange(rows[-1]) + np.repeat(spaced_rows[:-1] - rows[:-1], counts)] = deviations
    sums = np.convolve(spaced, np.ones(WINDOW))[: len(spaced)]
    return residuals.weight * np.add.reduceat(sums**2, spaced_rows[:-1]) / (WINDOW * counts)

"""The two estimators that the thesis builds on: one variance, and a sliding window."""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_count
from ..trajectory import Duration, Trajectory
from .bridges import LocationError, bridges_from, make_bridges
from .likelihood import Residuals, fit_parts, fit_runs

# The most bridges that all windows and their breaks may add up to, which is some minutes' work.
MOST_WINDOW_WORK = 1e10
# So many bridges, over all its windows, keep a batch's temporaries small and Ctrl+C prompt.
BRIDGES_A_BATCH = 450_000


def estimate_variance(
    track: Trajectory, location_error: LocationError = 0.0, *, max_gap: Duration | None = None
) -> float:
    """The one Brownian variance that fits a whole track best (Horne et al.; Alewijnse §3.1.2).

    Args:
        track: One animal's track.
        location_error: The standard deviation of a fix along each axis, in the track's unit of
            length: one number, one for each fix, or a column's name. The default is no error.
        max_gap: Longer steps are gaps, which no bridge spans. By default the track decides.

    Returns:
        The variance under the thesis's model, in m²/s for a track in metres and seconds.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> ts.dbbmm.estimate_variance(track, location_error=5) > 1
        True
    """
    bridges = make_bridges(track, location_error, max_gap)
    variances, _ = fit_parts(bridges.residuals, np.array([0, len(bridges)]))
    return float(variances[0])


def window_variance(
    track: Trajectory,
    window: int = 31,
    margin: int = 11,
    location_error: LocationError = 0.0,
    *,
    max_gap: Duration | None = None,
) -> Floats:
    """A Brownian variance for each step, by a sliding window (Kranstauber et al.; §3.1.3).

    Each window takes one variance, or two if a break lowers the BIC. A step gets the mean over the
    windows that have it inside their margins.

    Args:
        track: One animal's track.
        window: The number of fixes in a window, which must be odd.
        margin: The fewest fixes between a break and the window's ends, which must be odd.
        location_error: The standard deviation of a fix along each axis, in the track's unit of
            length: one number, one for each fix, or a column's name. The default is no error.
        max_gap: Longer steps are gaps, which no bridge spans. By default the track decides.

    Returns:
        One variance for each step, in m²/s. It is NaN within a margin of gaps and the track's ends.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> ts.dbbmm.window_variance(track, window=31, margin=11).shape
        (1500,)
    """
    _check_window(window, margin)
    usual = make_bridges(track, location_error, max_gap)
    track = usual.track
    stretch = np.searchsorted(track.gaps, np.arange(len(track)))
    firsts = np.flatnonzero(stretch[: max(len(track) - window + 1, 0)] == stretch[window - 1 :])
    if len(firsts) == 0:
        longest = np.bincount(stretch).max()
        raise ValueError(f"The window has {window} fixes, but the track only {longest} in a row.")
    if len(firsts) * (window // 2) * (window // 2 - margin + 3) > MOST_WINDOW_WORK:
        raise ValueError(f"A window of {window} is too long for {len(track):,} fixes.")

    # Every fix is left out once, so the windows have a bridge from each.
    residuals = bridges_from(track, np.arange(len(track) - 2), location_error, "thesis").residuals
    residuals = residuals._replace(floor=usual.residuals.floor)
    totals, counts = np.zeros((2, len(track) - 1))
    for batch in np.array_split(firsts, len(firsts) * (window // 2) // BRIDGES_A_BATCH + 1):
        breaks, before, after = _best_breaks(*_as_runs(residuals, batch, window), window, margin)
        for step in range(margin - 1, window - margin):
            totals[batch + step] += np.where(step < 2 * breaks, before, after)
            counts[batch + step] += 1
    return np.divide(totals, counts, out=np.full(len(totals), np.nan), where=counts > 0)


def _as_runs(residuals: Residuals, firsts: Ints, window: int) -> tuple[Residuals, Ints]:
    """The windows' bridges, ordered so that each window's are a run, and where those runs begin."""
    starts, shifts = np.arange(firsts[0], firsts[-1] + window - 2), firsts - firsts[0]
    order = np.append(starts[::2], starts[1::2])
    runs = shifts // 2 + shifts % 2 * len(starts[::2])
    return residuals.take(order), runs


def _best_breaks(
    residuals: Residuals, runs: Ints, window: int, margin: int
) -> tuple[Ints, Floats, Floats]:
    """For each window, the bridges before its break, and the variances before and after it."""
    size = window // 2
    splits = range(margin // 2, size - margin // 2 + 1)
    # The fits of each window's first so many bridges, and of its last.
    firsts, lasts = {}, {}
    for length in (*splits, size):
        starts = np.arange(len(residuals.estimates) - length + 1)
        variances, costs = fit_runs(residuals, starts, starts + length)
        firsts[length] = variances[runs], costs[runs]
        lasts[length] = variances[runs + (size - length)], costs[runs + (size - length)]
    (before, least), breaks = firsts[size], np.zeros(len(runs), np.int64)
    after = before.copy()
    for split in splits:
        (left, left_cost), (right, right_cost) = firsts[split], lasts[size - split]
        information = left_cost + right_cost + math.log(window)
        better = information < least
        least[better], breaks[better] = information[better], split
        before[better], after[better] = left[better], right[better]
    return breaks, before, after


def _check_window(window: int, margin: int) -> None:
    for name, size in (("window", window), ("margin", margin)):
        if check_count(name, size, at_least=3) % 2 == 0:
            raise ValueError(f"{name} must be odd, to hold whole bridges, but is {size}.")
    if window <= 2 * margin:
        raise ValueError(f"window ({window}) must be more than twice the margin ({margin}).")

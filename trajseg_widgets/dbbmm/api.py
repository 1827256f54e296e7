"""The one-call forms of `DbbmmSolver`."""

from collections import deque
from typing import Any

from numpy.typing import ArrayLike

from ..trajectory import Duration, Trajectory
from .bridges import LocationError
from .constraints import Constraint
from .recurrence import Method
from .result import DbbmmSegmentation
from .solver import DbbmmSolver, Penalty
from .stability import PenaltyStability


def segment_dbbmm(
    track: Trajectory,
    penalty: Penalty = "auto",
    *,
    n_segments: int | None = None,
    location_error: LocationError = 0.0,
    criterion: Constraint = "auto",
    max_gap: Duration | None = None,
    method: Method = "auto",
    variances: ArrayLike | None = None,
) -> DbbmmSegmentation:
    """Cut a track where its Brownian variance changes, optimally (§3.3 and §3.4).

    Args:
        penalty: What a segment costs in -2 log L. For n fixes "auto" is 2 ln n, "bic" is ln n and
            "aic" is 2. "stable" is the middle of the most stable step of `penalty_stability`.
        n_segments: Fix the number of segments, gaps included, in place of a penalty.
        location_error: A standard deviation: one number, one a fix, or a column's name.
        criterion: What each segment must satisfy. "auto" is three bridges, and None is nothing.
        max_gap: Longer steps are gaps; None leaves it to the track.
        method: "compressed" is exact over all variances, and needs no location error, or equal
            errors and even sampling. "auto" takes it where it applies, and otherwise "sampled".
        variances: The sample V for the sampled table, which by default chooses its own.

    It takes O(nw) time with w intervals a row, or O(n|V|). A fixed number of segments multiplies
    that by k, and a criterion that isn't increasing monotone by log n.
    """
    if n_segments is not None and penalty != "auto":
        raise ValueError("Give a penalty or n_segments, not both.")
    solver = DbbmmSolver(
        track,
        location_error=location_error,
        criterion=criterion,
        max_gap=max_gap,
        method=method,
        variances=variances,
    )
    return solver.solve(penalty) if n_segments is None else solver.solve_count(n_segments)


def penalty_stability(
    track: Trajectory,
    penalties: tuple[float, float] | None = None,
    *,
    max_segments: int | None = None,
    log_scale: bool = True,
    **options: Any,
) -> PenaltyStability:
    """The exact number of segments at every penalty (§3.3.3), in at most two solves a step.

    Args:
        penalties: The range; by default from ln n to past the last step.
        max_segments: Find the line of every number of segments up to this (Figure 3.8), in one
            solve each. The diagram then covers the penalties that give no more segments.
        log_scale: Measure steps by the ratio of their ends, and not by the difference.
        options: `location_error`, `criterion` and the rest of `segment_dbbmm`.

    `DbbmmSolver.stability_curves` yields the diagram as it fills in.
    """
    solver = DbbmmSolver(track, **options)
    curves = solver.stability_curves(penalties, max_segments=max_segments, log_scale=log_scale)
    return deque(curves, maxlen=1).pop()

"""The one-call forms of `DbbmmSolver`."""

from collections import deque
from collections.abc import Mapping

from numpy.typing import ArrayLike

from ..trajectory import Duration, Trajectory
from .bridges import LocationError
from .options import Constraint, DbbmmOptions, Method, ModelChoice, Penalty
from .result import DbbmmSegmentation
from .solver import DbbmmSolver
from .stability import PenaltyStability


def segment_dbbmm(
    track: Trajectory,
    penalty: Penalty = "auto",
    *,
    n_segments: int | None = None,
    model: ModelChoice = "auto",
    location_error: LocationError = "auto",
    criterion: Constraint = "auto",
    classes: Mapping[str, float] | None = None,
    max_gap: Duration | None = None,
    method: Method = "auto",
    variances: ArrayLike | None = None,
) -> DbbmmSegmentation:
    """Cut a track where its Brownian variance changes, optimally (§3.3 and §3.4).

    Args:
        penalty: What a segment costs in -2 log L. For n fixes "auto" is 2 ln n, "bic" is ln n and
            "aic" is 2. "stable" is the middle of the most stable step of `penalty_stability`.
        n_segments: Fix the number of segments, gaps included, in place of a penalty.
        model: "bridges" leaves out every fix in turn, and tells how erratic the movement is.
            "steps" takes each step, and tells how mobile. "thesis" leaves out every second fix.
        location_error: A standard deviation: one number, one a fix, or a column's name. "auto"
            is a recorded accuracy or else an estimate, but no error under the thesis's model.
        criterion: What each segment must satisfy. "auto" is seven fixes, and None is nothing.
        classes: Names with variances. Each segment takes one of them, which is its state.
        max_gap: Longer steps are gaps; None leaves it to the track.
        method: "compressed" is exact over all variances, and needs no location error, or equal
            errors and even sampling. "auto" takes it where it applies, and otherwise "sampled".
        variances: The sample V for the sampled table, which by default chooses its own.

    It takes O(nw) time with w intervals a row, or O(n|V|). A fixed number of segments multiplies
    that by k, and a criterion that isn't increasing monotone by log n.
    """
    DbbmmOptions(penalty=penalty, n_segments=n_segments)  # Refuse these before the work starts.
    solver = DbbmmSolver(
        track,
        model=model,
        location_error=location_error,
        criterion=criterion,
        classes=classes,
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
    model: ModelChoice = "auto",
    location_error: LocationError = "auto",
    criterion: Constraint = "auto",
    classes: Mapping[str, float] | None = None,
    max_gap: Duration | None = None,
    method: Method = "auto",
    variances: ArrayLike | None = None,
) -> PenaltyStability:
    """The exact number of segments at every penalty (§3.3.3), in at most two solves a step.

    Args:
        penalties: The range; by default from ln n to past the last step.
        max_segments: Find the line of every number of segments up to this (Figure 3.8), in one
            solve each. The diagram then covers the penalties that give no more segments.
        log_scale: Measure steps by the ratio of their ends, and not by the difference.

    The other arguments are those of `segment_dbbmm`.
    `DbbmmSolver.stability_curves` yields the diagram as it fills in.
    """
    solver = DbbmmSolver(
        track,
        model=model,
        location_error=location_error,
        criterion=criterion,
        classes=classes,
        max_gap=max_gap,
        method=method,
        variances=variances,
    )
    curves = solver.stability_curves(penalties, max_segments=max_segments, log_scale=log_scale)
    return deque(curves, maxlen=1).pop()

"""The one-call forms of `DbbmmSolver`."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping

from ..trajectory import Duration, Trajectory
from .bridges import LocationError, Numbers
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
    variances: Numbers | None = None,
) -> DbbmmSegmentation:
    """Cut a track where its Brownian variance changes (Alewijnse §3.3 and §3.4).

    The result has the least -2 log L + penalty × segments of all segmentations.

    Args:
        track: One animal's track.
        penalty: What a segment costs in -2 log L, so a higher one gives fewer segments. For n
            fixes, the default "auto" is 2 ln n times the track's dispersion, "bic" is ln n and
            "aic" is 2. "stable" is the middle of the most stable step of `penalty_stability`.
        n_segments: The number of segments, gaps included, to use in place of a penalty.
        model: The likelihood. "bridges" tests each fix against the line between its neighbours,
            and tells how erratic the movement is. "steps" tests each step, and tells how mobile
            the animal is. "thesis" is the thesis's, with every second fix and no allowance for
            outliers. The default, "auto", is "bridges", or "steps" where there are `classes`.
        location_error: The standard deviation of a fix along each axis, in the track's unit of
            length: one number, one for each fix, or a column's name. The default, "auto", is a
            recorded accuracy or else an estimate, and no error under "thesis".
        criterion: A rule that every segment must meet, such as `MinDuration("6h")`. The default,
            "auto", is at least seven fixes. None allows any segment.
        classes: Names with variances, as from `classify_segments`. Each segment then takes one of
            them as its state. By default each segment has a variance of its own.
        max_gap: Longer steps are gaps, which no segment spans. By default the track decides.
        method: "compressed" is exact over all variances, and needs either no location error, or
            equal errors and even sampling. "sampled" tries a grid of variances. The default,
            "auto", takes the first where it applies.
        variances: The grid for the sampled table, in m²/s. By default it chooses its own.

    Returns:
        The segments, each with its variance, which is in m²/s for a track in metres and seconds.

    Raises:
        NoSegmentation: If the criterion or the number of segments can't be met.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> result = ts.segment_dbbmm(track)
        >>> table = result.to_dataframe()[["variance", "variance_low", "variance_high"]]
        >>> len(ts.segment_dbbmm(track, n_segments=5))
        5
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
    variances: Numbers | None = None,
) -> PenaltyStability:
    """The number of segments at every penalty: the exact stability diagram (Alewijnse §3.3.3).

    It takes at most two solves for each step of the diagram.

    Args:
        track: One animal's track.
        penalties: The lowest and highest penalty. By default they run from ln n, for n fixes, to
            past the last step.
        max_segments: Find the line of every number of segments up to this (Figure 3.8). The
            diagram then covers only the penalties that give no more segments.
        log_scale: Measure a step by the ratio of its ends (the default), or by their difference.
        model, location_error, criterion, classes, max_gap, method, variances: As for
            `segment_dbbmm`.

    Returns:
        The diagram, with its steps ranked from the most stable down.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> curve = ts.penalty_stability(track, penalties=(10, 100))
        >>> curve.segments_at(25) == len(ts.segment_dbbmm(track, 25))
        True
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

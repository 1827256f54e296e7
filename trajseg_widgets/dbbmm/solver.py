"""The segmentation that is optimal for an information criterion or a number of segments (§3.3)."""

import copy
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Ints
from ..checks import check_count
from ..segmentation import GAP, NoSegmentation
from ..trajectory import Duration, Trajectory
from .bridges import LocationError, Numbers, checked_track
from .bursts import settled_by_steps
from .likelihood import fit_parts
from .models import ModelName
from .options import (
    UNCLASSIFIED,
    Constraint,
    DbbmmOptions,
    Method,
    ModelChoice,
    Penalty,
    checked_penalty,
)
from .program import AIC_PENALTY, DynamicProgram
from .result import DbbmmSegmentation
from .stability import PenaltyStability, curves_by_count, curves_by_penalty
from .tables.optima import trace_back

STATE = "segment"


class DbbmmSolver(DynamicProgram):
    """A track prepared once, to be solved for many penalties. Several threads may share it.

    Args:
        track: One animal's track.
        model, location_error, criterion, classes, max_gap, method, variances: As for
            `segment_dbbmm`, with the same defaults.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> solver = ts.dbbmm.DbbmmSolver(track)
        >>> len(solver.solve(200)) < len(solver.solve("bic"))
        True
    """

    def __init__(
        self,
        track: Trajectory,
        *,
        model: ModelChoice = "auto",
        location_error: LocationError = "auto",
        criterion: Constraint = "auto",
        classes: Mapping[str, float] | None = None,
        max_gap: Duration | None = None,
        method: Method = "auto",
        variances: Numbers | None = None,
    ) -> None:
        options = DbbmmOptions(
            model=model,
            location_error=location_error,
            criterion=criterion,
            classes=classes,
            method=method,
            variances=variances,
        )
        super().__init__(checked_track(track).with_max_gap(max_gap), options)

    def with_classes(self, classes: Mapping[str, float]) -> "DbbmmSolver":
        """The solver that `classes=` would give, without preparing the track again.

        Args:
            classes: Names with variances, in m²/s.
        """
        options = replace(self.options, classes=classes, method="auto", variances=None)
        solver = copy.copy(self.with_model(options.model_name))
        vars(solver).pop("_stable_penalty", None)
        solver._prepare_table(options, solver.recurrence.starts)
        return solver

    def with_model(self, model: ModelName) -> "DbbmmSolver":
        """The solver of the same track, location error and criterion under this model.

        Args:
            model: "bridges" or "steps", or "thesis".
        """
        if model == self.model:
            return self
        error = self.options.location_error
        return DbbmmSolver(self.track, model=model, location_error=error, criterion=self.criterion)

    def solve(self, penalty: Penalty = "auto") -> DbbmmSegmentation:
        """The segmentation with the least -2 log L + penalty × segments.

        Args:
            penalty: A number or a name, as for `segment_dbbmm`.
        """
        value = self.penalty_value(penalty)
        table, optima = self.fill(value)
        return self._result(trace_back(optima.previous, len(self.bridges)), table.method, value)

    def solve_count(self, n_segments: int) -> DbbmmSegmentation:
        """The likeliest segmentation with so many segments. Smaller numbers then come at once.

        Args:
            n_segments: The number of segments, gaps included.
        """
        count = check_count("n_segments", n_segments, at_least=1) - self.bridgeless_count
        if not self.unsplit_count <= n_segments <= len(self.bridges) + self.bridgeless_count:
            counted = ", gaps included" if len(self.track.gaps) else ""
            raise NoSegmentation(
                f"This track of {len(self.bridges):,} bridges has {self.unsplit_count:,} to "
                f"{len(self.bridges) + self.bridgeless_count:,} segments{counted}, "
                f"not {n_segments:,}.",
                furthest_fix=0,
            )
        *_, layer = self.recurrence.layers(count)
        if math.isinf(layer.cost):
            fewest = self.fewest_segments
            bound = f"It needs at least {fewest:,}." if n_segments < fewest else "Try fewer."
            raise NoSegmentation(
                f"The criterion allows no segmentation into {n_segments:,} segments. {bound}", 0
            )
        rows = self.recurrence.trace_back(count, len(self.bridges))
        return self._result(rows, layer.method, 0.0, n_segments)

    def solve_counts(self, max_segments: int) -> dict[int, DbbmmSegmentation]:
        """The likeliest segmentation for every possible number of segments up to a bound.

        Args:
            max_segments: The largest number of segments, gaps included.
        """
        *_, lines = self.lines_by_count(max_segments)
        return {line.segments: self.solve_count(line.segments) for line in lines}

    def stability_curves(
        self,
        penalties: tuple[float, float] | None = None,
        *,
        max_segments: int | None = None,
        log_scale: bool = True,
    ) -> Iterator[PenaltyStability]:
        """Yield the stability diagram after each solve, as it fills in from its broadest steps.

        Args:
            penalties, max_segments, log_scale: As for `penalty_stability`.
        """
        if penalties is not None:
            if np.shape(penalties) != (2,):
                raise ValueError(f"penalties must be a pair (low, high), not {penalties!r}.")
            penalties = checked_penalty(penalties[0]), checked_penalty(penalties[1])
            if not penalties[0] < penalties[1]:
                raise ValueError(f"penalties must run from low to high, but are {penalties}.")
        if max_segments is None:
            return curves_by_penalty(self, penalties, log_scale)
        return curves_by_count(self, max_segments, penalties, log_scale)

    def penalty_value(self, penalty: Penalty) -> float:
        """The number that a penalty's name stands for on this track.

        Args:
            penalty: "auto", "bic", "aic" or "stable". A number is returned as it is.
        """
        penalty = DbbmmOptions(penalty=penalty).penalty
        if not isinstance(penalty, str):
            return penalty
        if penalty == "auto":
            return self.automatic_penalty
        if penalty == "stable":
            return self._stable_penalty
        return self.bic_penalty if penalty == "bic" else AIC_PENALTY

    @cached_property
    def _stable_penalty(self) -> float:
        return next(c for c in self.stability_curves() if c.knows_most_stable).most_stable.value

    def _result(
        self, rows: Ints, method: str, penalty: float, n_segments: int | None = None
    ) -> DbbmmSegmentation:
        fitted, costs = fit_parts(self.bridges.residuals, rows)
        if self.measured is not self.bridges:
            fitted, _ = fit_parts(self.measured.residuals, rows)
        if self.can_be_drowned:
            fitted = settled_by_steps(self.measured, lambda: self.steps, rows, fitted)
        first_fixes = self.bridges.first_fixes[rows[:-1]]
        breakpoints = np.union1d(first_fixes, self.forced_breakpoints)
        count, places = len(breakpoints) - 1, np.searchsorted(breakpoints, first_fixes)
        variances, (bridge_counts, codes) = np.full(count, np.nan), np.zeros((2, count), np.int64)
        variances[places], bridge_counts[places] = fitted, np.diff(rows)
        names = tuple(self.classes or [STATE])
        if self.classes:
            codes[:], codes[places] = len(names), self.likeliest_classes(rows)
        codes[np.searchsorted(breakpoints, self.track.gaps)] = GAP
        return DbbmmSegmentation(
            track=self.track,
            breakpoints=breakpoints,
            state_names=(*names, UNCLASSIFIED) if len(names) in codes else names,
            state_codes=codes,
            variances=variances,
            bridge_counts=bridge_counts,
            deviance=float(costs.sum()) + self.bridges.constant,
            penalty=penalty,
            n_segments=n_segments,
            method=method,
            solver=self,
        )

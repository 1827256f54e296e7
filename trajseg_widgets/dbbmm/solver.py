"""The segmentation that is optimal for an information criterion or a number of segments (§3.3)."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Ints
from ..checks import check_choice, check_count, check_non_negative
from ..criteria import Criterion
from ..segmentation import GAP, NoSegmentation
from ..trajectory import Duration, Trajectory
from .bridges import LocationError, location_errors, make_bridges
from .constraints import Constraint, unmet, valid_starts
from .likelihood import fit_parts
from .recurrence import Filled, Method, Recurrence
from .result import DbbmmSegmentation
from .rows import trace_back
from .stability import AIC_PENALTY, Line, PenaltyStability, curves_by_count, curves_by_penalty

Penalty = float | Literal["auto", "bic", "aic", "stable"]

STATE = "segment"
LARGEST_PENALTY = 1e12


class DbbmmSolver:
    """A track's bridges and valid segments, prepared once and solved for any penalty.

    It takes the arguments of `segment_dbbmm`, and may be used from several threads.
    """

    def __init__(
        self,
        track: Trajectory,
        *,
        location_error: LocationError = 0.0,
        criterion: Constraint = "auto",
        max_gap: Duration | None = None,
        method: Method = "auto",
        variances: ArrayLike | None = None,
    ) -> None:
        self.bridges = bridges = make_bridges(track, location_error, max_gap)
        self.track, self.criterion = bridges.track, criterion
        self.location_errors = location_errors(self.track, location_error)
        starts = valid_starts(bridges, criterion)
        self.recurrence = Recurrence(bridges.terms, starts, method, variances)
        # Gaps and lone steps between them are segments too, whatever the table says.
        self.forced_breakpoints = np.unique(
            np.concatenate([[0], self.track.gaps, self.track.gaps + 1, [len(self.track) - 1]])
        )
        self.unsplit_count = len(self.forced_breakpoints) - 1
        self.bridgeless_count = self.unsplit_count - (len(bridges.stretch_rows) - 1)

    def solve(self, penalty: Penalty = "auto") -> DbbmmSegmentation:
        """The segmentation with the least -2 log L + penalty × segments."""
        value = self.penalty_value(penalty)
        table, optima = self.fill(value)
        return self._result(trace_back(optima.previous, len(self.bridges)), table.method, value)

    def solve_count(self, n_segments: int) -> DbbmmSegmentation:
        """The likeliest segmentation with so many segments. Smaller numbers then come at once."""
        count = check_count("n_segments", n_segments, at_least=1) - self.bridgeless_count
        if not self.unsplit_count <= n_segments <= len(self.bridges) + self.bridgeless_count:
            counted = ", gaps included" if len(self.track.gaps) else ""
            raise NoSegmentation(
                f"This track of {len(self.bridges):,} bridges has {self.unsplit_count:,} to "
                f"{len(self.bridges) + self.bridgeless_count:,} segments{counted}, "
                f"not {n_segments:,}.",
                furthest_fix=0,
            )
        layers = self.recurrence.layers(count)
        if math.isinf(layers.costs[count - 1]):
            fewest = self.line_at(self.penalty_ceiling).segments
            bound = f"It needs at least {fewest:,}." if n_segments < fewest else "Try fewer."
            raise NoSegmentation(
                f"The criterion allows no segmentation into {n_segments:,} segments. {bound}", 0
            )
        rows = layers.rows(count, len(self.bridges))
        return self._result(rows, layers.methods[count - 1], 0.0, n_segments)

    def solve_counts(self, max_segments: int) -> dict[int, DbbmmSegmentation]:
        """The likeliest segmentation for every possible number of segments up to a bound."""
        *_, lines = self.lines_by_count(max_segments)
        return {line.segments: self.solve_count(line.segments) for line in lines}

    def stability_curves(
        self,
        penalties: tuple[float, float] | None = None,
        *,
        max_segments: int | None = None,
        log_scale: bool = True,
    ) -> Iterator[PenaltyStability]:
        """Ever more complete stability diagrams, a solve apart. See `penalty_stability`."""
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
        """The number that a penalty's name stands for on this track."""
        if not isinstance(penalty, str):
            return checked_penalty(penalty)
        bic = math.log(len(self.track))
        named = {"auto": 2 * bic, "bic": bic, "aic": AIC_PENALTY}
        check_choice("penalty", penalty, (*named, "stable"))
        return self._stable_penalty if penalty == "stable" else named[penalty]

    @cached_property
    def _stable_penalty(self) -> float:
        return next(c for c in self.stability_curves() if c.knows_most_stable).most_stable.value

    @cached_property
    def penalty_ceiling(self) -> float:
        """A penalty that no gain in likelihood can pay, and which so gives the fewest segments."""
        estimates, offsets, floor = self.bridges.terms
        spread = (max(estimates.max(), floor) + offsets.max()) / (floor + offsets.min())
        return 2 * len(self.bridges) * (math.log(spread) + 1) + self.penalty_value("auto")

    def fill(self, penalty: float) -> Filled:
        """Run the dynamic program; explain how far it got if the criterion can't be met."""
        filled = self.recurrence.fill(penalty)
        optimum = filled.optima.optimum
        if math.isinf(optimum[-1]):
            row = int(np.flatnonzero(np.isfinite(optimum))[-1])
            assert isinstance(self.criterion, Criterion), "The default can always be met."
            reason = "valid segments of whole bridges get no further than"
            raise unmet(self.criterion, self.track, reason, int(self.bridges.first_fixes[row]))
        return filled

    def line_at(self, penalty: float) -> Line:
        """The line of Figure 3.8 that is lowest at a penalty."""
        optima = self.fill(penalty).optima
        count = len(trace_back(optima.previous, len(self.bridges))) - 1
        return self._line(count, optima.optimum[-1] - penalty * count)

    def lines_by_count(self, max_segments: int) -> Iterator[list[Line]]:
        """The lines of Figure 3.8 up to a number of segments, one more at each yield."""
        most = check_count("max_segments", max_segments, at_least=1) - self.bridgeless_count
        lines: list[Line] = []
        for layers in self.recurrence.grow_layers(min(max(most, 0), len(self.bridges))):
            costs = enumerate(layers.costs[: max(most, 0)], start=1)
            if lines := [self._line(count, cost) for count, cost in costs if cost < math.inf]:
                yield lines
        if not lines:
            fewest = self.line_at(self.penalty_ceiling).segments
            raise NoSegmentation(f"max_segments must be at least {fewest:,} on this track.", 0)

    def _line(self, count: int, cost: float) -> Line:
        return Line(count + self.bridgeless_count, float(cost) + self.bridges.constant)

    def _result(
        self, rows: Ints, method: str, penalty: float, n_segments: int | None = None
    ) -> DbbmmSegmentation:
        fitted, costs = fit_parts(self.bridges.terms, rows)
        first_fixes = self.bridges.first_fixes[rows[:-1]]
        breakpoints = np.union1d(first_fixes, self.forced_breakpoints)
        count, places = len(breakpoints) - 1, np.searchsorted(breakpoints, first_fixes)
        variances, (bridge_counts, codes) = np.full(count, np.nan), np.zeros((2, count), np.int64)
        variances[places], bridge_counts[places] = fitted, np.diff(rows)
        codes[np.searchsorted(breakpoints, self.track.gaps)] = GAP
        return DbbmmSegmentation(
            track=self.track,
            breakpoints=breakpoints,
            state_names=(STATE,),
            state_codes=codes,
            variances=variances,
            bridge_counts=bridge_counts,
            deviance=float(costs.sum()) + self.bridges.constant,
            penalty=penalty,
            n_segments=n_segments,
            method=method,
            solver=self,
        )


def checked_penalty(penalty: float) -> float:
    """Return a numeric penalty as a float, or refuse it."""
    if check_non_negative("penalty", penalty) > LARGEST_PENALTY:
        raise ValueError(f"penalty can be at most {LARGEST_PENALTY:g}, but is {penalty}.")
    return float(penalty)

"""A segmentation with a Brownian variance for each segment (§3.2)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..segmentation import Segmentation
from ..segmentation.findings import Fitted
from .confidence import confidence_limits, plausible_rows
from .dispersion import part_dispersions
from .error_estimate import error_uncertainty
from .models import MODELS, ModelName
from .program import DynamicProgram
from .trace import TableTrace


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DbbmmSegmentation(Segmentation):
    """What `segment_dbbmm` returns: a segmentation with a Brownian variance for each segment.

    Attributes:
        track, breakpoints, state_names, state_codes, longest_states: As for any `Segmentation`.
        variances: Each segment's variance, in `variance_unit`. It is NaN for a gap, and for a
            single step that holds no bridge.
        bridge_counts: The number of bridges in each segment.
        deviance: -2 log L of the bridges, after outliers were limited.
        penalty: The penalty that was used, as a number. It is 0 with `n_segments`.
        n_segments: The number of segments, if that was fixed in place of a penalty.
        method: The table that was filled, "compressed" or "sampled".
        solver: The solver that gave this result, which can give others quickly.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> result = ts.segment_dbbmm(track)
        >>> result.variance_unit, result.location_error_note
        ('m²/s', 'none, as the track shows none')
    """

    variances: Floats
    bridge_counts: Ints
    deviance: float
    penalty: float
    n_segments: int | None
    method: str
    solver: DynamicProgram

    no_stop_reason = "no behaviour classes have been fitted to tell rest from movement"

    @property
    def model(self) -> ModelName:
        """The likelihood: "bridges", "steps" or "thesis"."""
        return self.solver.model

    @property
    def classes(self) -> Mapping[str, float] | None:
        """The variance of each state, if the track was cut into behaviour classes."""
        return self.solver.classes

    @property
    def stop_state(self) -> str | None:
        """The behaviour class of least variance, if the track was cut into classes."""
        return min(self.classes, key=self.classes.__getitem__) if self.classes else None

    @property
    def location_error(self) -> float | Floats:
        """The standard deviation an axis that was used: one number, or one a fix."""
        return self.solver.location_error

    @property
    def location_error_note(self) -> str:
        """That error and its origin in words, such as "14 m, estimated from the track"."""
        return self.solver.location_error_note

    @property
    def dispersion(self) -> float:
        """How many times as much the bridges of one behaviour vary as normal ones would.

        It is at least 1, and multiplies the automatic penalty. The thesis's model assumes 1.
        """
        return self.solver.dispersion

    @property
    def has_automatic_penalty(self) -> bool:
        """Whether the penalty is the one that "auto" stands for."""
        return self.n_segments is None and self.penalty == self.solver.automatic_penalty

    @property
    def information(self) -> float:
        """-2 log L + penalty × segments (Eq. 3.4)."""
        return self.deviance + self.penalty * len(self)

    @property
    def variance_unit(self) -> str:
        """Such as "m²/s"."""
        return f"{self.track.length_unit}²/{self.track.time_unit}"

    @property
    def fitted(self) -> Fitted:
        return Fitted("variance", self.variance_unit, self.variances)

    @property
    def variance_floor(self) -> float:
        """The least variance that the track can show. A segment there moves by no more."""
        return self.solver.bridges.residuals.floor

    @property
    def step_variances(self) -> Floats:
        """One variance a step, as `window_variance` gives."""
        return np.repeat(self.variances, np.diff(self.breakpoints))

    @cached_property
    def rows(self) -> Ints:
        """The table's rows at which the segments that have bridges meet."""
        return np.append(0, np.cumsum(self.bridge_counts[self.bridge_counts > 0]))

    @cached_property
    def trace(self) -> TableTrace:
        """The table that gave this segmentation, to read row by row."""
        return TableTrace(self.solver, self.penalty, self.n_segments)

    def confidence_intervals(self, level: float = 0.95) -> Floats:
        """The low and high limit of each segment's variance, by the likelihood ratio.

        They allow for the dispersion and for doubt about an automatic location error, but take
        the breakpoints as given. A low limit of 0 means that rest can't be ruled out.

        Args:
            level: The confidence level, between 0 and 1.

        Returns:
            An array of shape (segments, 2), in `variance_unit`.
        """
        fitted, limits = self.bridge_counts > 0, np.full((len(self), 2), np.nan)
        parts = self.solver.measured.residuals, self.rows, self.variances[fitted]
        if self.model == "thesis":
            limits[fitted] = confidence_limits(*parts, level)
            return limits
        dispersions = np.maximum(part_dispersions(*parts), self.dispersion)
        is_given = str(self.solver.options.location_error) != "auto"
        uncertainty = 0.0 if is_given else error_uncertainty(*parts, dispersions)
        limits[fitted] = confidence_limits(*parts, level, dispersions, uncertainty)
        return limits

    def breakpoint_intervals(self, level: float = 0.95) -> pd.DataFrame:
        """For each breakpoint, the earliest and latest fix at which the change may lie.

        Each is moved between its neighbours for as long as a likelihood-ratio test allows,
        whatever the criterion. The track's ends and those of gaps are certain.

        Args:
            level: The confidence level, between 0 and 1.
        """
        bridges, rows, fixes = self.solver.bridges, self.rows, self.breakpoints
        variances = self.variances[self.bridge_counts > 0]
        first_rows, last_rows = plausible_rows(
            bridges.residuals, rows, variances, level, self.dispersion
        )
        is_free = ~np.isin(rows[1:-1], bridges.stretch_rows)
        places = np.searchsorted(fixes, bridges.first_fixes[rows[1:-1][is_free]])
        # A change at a left-out fix shows in a bridge that either side may have taken.
        _, span, stride = MODELS[self.model]
        earliest, latest = fixes.copy(), fixes.copy()
        earliest[places] = bridges.first_fixes[first_rows[is_free]] - (stride - 1)
        latest[places] = bridges.first_fixes[last_rows[is_free]] + (span - 1)
        times = self.track.timestamps
        columns = {"fix": fixes.copy(), "earliest_fix": earliest, "latest_fix": latest}
        return pd.DataFrame(columns | {"earliest": times[earliest], "latest": times[latest]})

    @cached_property
    def _usual_intervals(self) -> Floats:
        return self.confidence_intervals()

    def extra_columns(self) -> dict[str, ArrayLike]:
        """The variance, its 95% confidence interval and the number of bridges."""
        low, high = self._usual_intervals.T
        return {
            "variance": self.variances,
            "variance_low": low,
            "variance_high": high,
            "bridges": self.bridge_counts,
        }

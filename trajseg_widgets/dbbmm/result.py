"""A segmentation with a Brownian variance for each segment (§3.2)."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..segmentation import Segmentation
from .confidence import confidence_limits
from .trace import TableTrace

if TYPE_CHECKING:
    from .solver import DbbmmSolver


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DbbmmSegmentation(Segmentation):
    """Segment k has the Brownian variance `variances[k]`, in `variance_unit`, from its
    `bridge_counts[k]` bridges. A gap, and a lone step between gaps, has no bridge and NaN.

    `deviance` is -2 log L. `method` names the table that was filled. If the number of segments
    was fixed, `n_segments` holds it and `penalty` is 0. `solver` solves again without preparing.
    """

    variances: Floats
    bridge_counts: Ints
    deviance: float
    penalty: float
    n_segments: int | None
    method: str
    solver: "DbbmmSolver"

    @property
    def information(self) -> float:
        """-2 log L + penalty × segments (Eq. 3.4)."""
        return self.deviance + self.penalty * len(self)

    @property
    def variance_unit(self) -> str:
        """Such as "m²/s"."""
        return f"{self.track.length_unit}²/{self.track.time_unit}"

    @property
    def variance_floor(self) -> float:
        """The least variance that the track can show. A segment there moves by no more."""
        return self.solver.bridges.terms.floor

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
        """The low and high limit of each variance, shape (segments, 2), by the likelihood ratio.

        They take the breakpoints as given. A low limit of 0 means that rest can't be ruled out.
        """
        fitted, limits = self.bridge_counts > 0, np.full((len(self), 2), np.nan)
        terms = self.solver.bridges.terms
        limits[fitted] = confidence_limits(terms, self.rows, self.variances[fitted], level)
        return limits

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

"""A track as Brownian bridges, each with a residual to test a variance on (§3.1.2)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..checks import check_choice, check_non_negative
from ..trajectory import Duration, Trajectory
from .likelihood import Residuals
from .models import MODELS, ModelName
from .resolution import resolution, variance_floor

Numbers: TypeAlias = Sequence[float] | np.ndarray | pd.Series
LocationError: TypeAlias = float | str | Numbers

LARGEST_ERROR = 1e100
# So many bridges at a time keep numpy's temporaries in the processor's cache.
BLOCK = 16_384


@dataclass(frozen=True, eq=False, repr=False)
class Bridges:
    """What `make_bridges` returns: a track as the residuals that a variance is tested on.

    Attributes:
        track: The track.
        model: "bridges", "steps" or "thesis". Under "steps", a bridge is a single step.
        first_fixes: The fix at which each bridge starts.
        weights: The times that turn a Brownian variance into a residual's: Tα(1-α), or a step's
            duration.
        residuals: Each bridge's own estimate of the variance, and what location error adds to it.
        last_steps_apart: The first fix of each step before a gap, or at the track's end, that a
            criterion makes a segment of its own. No bridge starts at such a step.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> ts.dbbmm.make_bridges(track).first_fixes[:3].tolist()
        [0, 2, 4]
    """

    track: Trajectory
    model: ModelName
    first_fixes: Ints
    weights: Floats
    residuals: Residuals
    last_steps_apart: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def __len__(self) -> int:
        return len(self.first_fixes)

    @cached_property
    def stretch_rows(self) -> Ints:
        """The rows at which a stretch between gaps starts, and then the last row."""
        after_gaps = np.searchsorted(self.first_fixes, self.track.gaps)
        return np.unique(np.concatenate([[0], after_gaps, [len(self)]]))

    @cached_property
    def last_fixes(self) -> Ints:
        """Where a segment that ends with each bridge ends: at the next one's start, or a gap's."""
        fixes = self.first_fixes + MODELS[self.model].stride
        closing = self.stretch_rows[1:] - 1
        stretch_ends = np.union1d(self.last_steps_apart, [*self.track.gaps, len(self.track) - 1])
        fixes[closing] = stretch_ends[np.searchsorted(stretch_ends, fixes[closing])]
        return fixes

    @cached_property
    def constant(self) -> float:
        """What turns the cost of all bridges into -2 log L."""
        logs = np.log(self.weights).sum() + len(self) * np.log(2 * np.pi)
        return float(2 * self.residuals.weight * logs)

    def log_likelihood(self, variance: float | Numbers) -> Floats:
        """Each bridge's log-likelihood (Eq. 3.1).

        Args:
            variance: One Brownian variance, or one for each bridge, in m²/s.
        """
        costs = self.residuals.costs(np.asarray(variance, np.float64))
        return -self.residuals.weight * np.log(2 * np.pi * self.weights) - costs / 2

    def __repr__(self) -> str:
        return f"<{len(self):,} bridges of {self.track.name!r}>"


def make_bridges(
    track: Trajectory,
    location_error: LocationError = 0.0,
    max_gap: Duration | None = None,
    *,
    model: ModelName = "thesis",
) -> Bridges:
    """Turn a track into Brownian bridges (Alewijnse §3.1.2), with no allowance for outliers.

    Args:
        track: One animal's track.
        location_error: The standard deviation of a fix along each axis, in the track's unit of
            length: one number, one for each fix, or a column's name. The default is no error.
        max_gap: Longer steps are gaps, which no bridge spans. By default the track decides.
        model: As for `segment_dbbmm`. The default, "thesis", leaves out every second fix.

    Returns:
        The bridges between the track's gaps.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> len(track), len(ts.dbbmm.make_bridges(track))
        (1501, 750)
    """
    check_choice("model", model, MODELS)
    track = checked_track(track).with_max_gap(max_gap)
    _, span, stride = MODELS[model]
    firsts = np.append(0, track.gaps + 1)
    steps = np.append(track.gaps, len(track) - 1) - firsts
    counts = np.maximum((steps - span) // stride + 1, 0)
    if steps.max() < 2:
        found = "no three in a row without a gap" if len(track) >= 3 else len(track)
        raise ValueError(f"A Brownian bridge needs 3 fixes, but this track has {found}.")
    first_fixes = np.repeat(firsts - stride * (np.cumsum(counts) - counts), counts)
    first_fixes += np.arange(0, stride * len(first_fixes), stride)
    return bridges_from(track, first_fixes, location_error, model)


def bridges_from(
    track: Trajectory, first_fixes: Ints, location_error: LocationError, name: ModelName
) -> Bridges:
    """The bridges that start at the given fixes."""
    model, errors = MODELS[name], location_errors(track, location_error)
    weights, estimates, offsets = (np.empty(len(first_fixes)) for _ in range(3))
    for start in range(0, len(first_fixes), BLOCK):
        block = slice(start, start + BLOCK)
        squares, times, noise = model.measure(track, errors, first_fixes[block])
        weights[block], estimates[block], offsets[block] = (
            times,
            squares / (2 * times),
            noise / times,
        )
    rounding = model.rounding(resolution(track, ignore_strays=name != "thesis"))
    floor = variance_floor(rounding, weights, offsets)
    residuals = Residuals(estimates, offsets, floor, model.weight)
    return Bridges(track, name, first_fixes, weights, residuals)


def checked_track(track: Trajectory) -> Trajectory:
    """Return the track, or refuse anything else, such as a whole study."""
    if not isinstance(track, Trajectory):
        raise TypeError(f"Expected one Trajectory, not a {type(track).__name__}.")
    return track


def location_errors(track: Trajectory, location_error: LocationError) -> Floats:
    """One checked standard deviation a fix."""
    if isinstance(location_error, str):
        errors = track.attribute(location_error)
    elif np.ndim(location_error) == 0:
        errors = np.array([check_non_negative("location_error", location_error)])
    else:
        errors = np.array(location_error, np.float64)
        if errors.shape != (len(track),):
            raise ValueError(
                f"location_error must be one number or one for each of the {len(track):,} fixes, "
                f"but has shape {errors.shape}."
            )
    usable = (errors >= 0) & (errors <= LARGEST_ERROR)
    if not usable.all():
        fix = int(np.argmin(usable))
        raise ValueError(
            f"location_error must be finite and not negative, but is {errors[fix]} at fix {fix}."
        )
    return np.broadcast_to(errors, len(track))

"""Brownian bridges, each with a fix left out to test it on (§3.1.2)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..checks import check_non_negative
from ..trajectory import Duration, Trajectory
from .resolution import variance_floor

LocationError = float | str | ArrayLike

LARGEST_ERROR = 1e100
# So many bridges at a time keep numpy's temporaries in the processor's cache.
BLOCK = 16_384


class Terms(NamedTuple):
    """All that the likelihood needs of the bridges.

    A left-out fix at residual r has variance s = wv + e an axis, where v is the Brownian variance,
    w = Tα(1-α) and e = (1-α)²δa² + α²δb². With z = ‖r‖²/2w (`estimates`) and c = e/w (`offsets`),

        -2 log L = 2 log 2πw + 2 (log(v + c) + z / (v + c)).                              (Eq. 3.2)

    The kernels call the part that depends on v the *cost*. No variance is below `floor`.
    """

    estimates: Floats
    offsets: Floats
    floor: float


@dataclass(frozen=True, eq=False, repr=False)
class Bridges:
    """Bridge j joins fix `first_fixes[j]` to the fix two later. `weights` are Tα(1-α).

    The tables have a row for each place between bridges: row i comes after i of them.
    """

    track: Trajectory
    first_fixes: Ints
    weights: Floats
    terms: Terms

    def __len__(self) -> int:
        return len(self.first_fixes)

    @cached_property
    def stretch_rows(self) -> Ints:
        """The rows at which a stretch between gaps starts, and then the last row."""
        after_gaps = np.searchsorted(self.first_fixes, self.track.gaps)
        return np.unique(np.concatenate([[0], after_gaps, [len(self)]]))

    @cached_property
    def last_fixes(self) -> Ints:
        """Where a segment that ends with each bridge ends: a spare last step joins it."""
        fixes = self.first_fixes + 2
        closing = self.stretch_rows[1:] - 1
        stretch_ends = np.append(self.track.gaps, len(self.track) - 1)
        fixes[closing] = stretch_ends[np.searchsorted(stretch_ends, fixes[closing])]
        return fixes

    @cached_property
    def constant(self) -> float:
        """What turns the cost of all bridges into -2 log L."""
        return float(2 * (np.log(self.weights).sum() + len(self) * np.log(2 * np.pi)))

    def log_likelihood(self, variance: ArrayLike) -> Floats:
        """Each bridge's log-likelihood (Eq. 3.1), of one variance or of one a bridge."""
        spread = np.asarray(variance, np.float64) + self.terms.offsets
        return -np.log(2 * np.pi * self.weights * spread) - self.terms.estimates / spread

    def __repr__(self) -> str:
        return f"<{len(self):,} bridges of {self.track.name!r}>"


def make_bridges(
    track: Trajectory, location_error: LocationError = 0.0, max_gap: Duration | None = None
) -> Bridges:
    """Leave out every second fix between gaps, and bridge its neighbours (§3.1.2). O(n).

    `location_error` is the standard deviation an axis: one number, one a fix, or a column's name.
    """
    if not isinstance(track, Trajectory):
        raise TypeError(f"Expected one Trajectory, not a {type(track).__name__}.")
    track = track.with_max_gap(max_gap)
    firsts = np.append(0, track.gaps + 1)
    counts = (np.append(track.gaps, len(track) - 1) - firsts) // 2
    if not counts.any():
        found = "no three in a row without a gap" if len(track) >= 3 else len(track)
        raise ValueError(f"A Brownian bridge needs 3 fixes, but this track has {found}.")
    first_fixes = np.repeat(firsts - 2 * (np.cumsum(counts) - counts), counts)
    first_fixes += np.arange(0, 2 * len(first_fixes), 2)
    return bridges_from(track, first_fixes, location_error)


def bridges_from(track: Trajectory, first_fixes: Ints, location_error: LocationError) -> Bridges:
    """The bridges that start at the given fixes."""
    errors = location_errors(track, location_error)
    has_errors = errors.any()
    weights, estimates, offsets = (np.zeros(len(first_fixes)) for _ in range(3))
    for start in range(0, len(first_fixes), BLOCK):
        block = slice(start, start + BLOCK)
        before = first_fixes[block]
        middle, after = before + 1, before + 2
        departure = track.time[before]
        elapsed = track.time[middle] - departure
        share = elapsed / (track.time[after] - departure)
        rest = 1 - share
        weights[block] = weight = elapsed * rest
        # Seen from the left-out fix, the bridge's mean is the residual itself.
        east_before, north_before = track.offsets(middle, before)
        east_after, north_after = track.offsets(middle, after)
        east = rest * east_before + share * east_after
        north = rest * north_before + share * north_after
        estimates[block] = (east * east + north * north) / (2 * weight)
        if has_errors:
            offsets[block] = ((rest * errors[before]) ** 2 + (share * errors[after]) ** 2) / weight
    floor = variance_floor(track, weights, offsets)
    return Bridges(track, first_fixes, weights, Terms(estimates, offsets, floor))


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

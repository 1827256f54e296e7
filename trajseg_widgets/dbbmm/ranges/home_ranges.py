"""Home ranges: the smallest regions that hold a given share of an animal's time."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats
from ...checks import check_choice, check_number, check_positive
from ...trajectory import Duration, LocalFrame, Trajectory
from ...trajectory.units import format_quantity
from ..bridges import LocationError, Numbers, location_errors, make_bridges
from ..likelihood import fit_runs
from ..models import MODELS
from ..result import DbbmmSegmentation
from ..solver import DbbmmSolver
from .patches import Patch, one_patch, refined_patches
from .ranking import RankedCells, rank_cells
from .utilisation import Steps, choose_grid

if TYPE_CHECKING:
    from shapely import MultiPolygon

Selection = int | str | Sequence[int] | None

LEVELS = (0.5, 0.95)
# An animal stays put while its tag is silent if it then covers at most this share of its distance.
MOST_UNSEEN_DISTANCE = 0.15


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HomeRange:
    """What `home_range` returns: where the animal was during the track, as shares of its time.

    `density[row, column]` is the share of the time spent in the square cell of side `cell_size`
    whose centre is at `x[column]`, `y[row]`.

    Attributes:
        patches: The main grid, and finer ones where its cells are too coarse for `contours` and
            `areas`.
        frame: The plane in which the grids lie.
        length_unit: The unit of that plane, such as "m".
        duration: The time that was bridged, of which the levels are shares.
        coverage: That time as a share of the time that was asked for.
        levels: The shares of the time for which `contours` and `areas` are given.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> found = ts.dbbmm.home_range(ts.segment_dbbmm(track))
        >>> found.area(0.5) < found.area(0.95)
        True
    """

    patches: Sequence[Patch]
    frame: LocalFrame
    length_unit: str
    duration: float
    coverage: float
    levels: tuple[float, ...] = LEVELS

    @property
    def x(self) -> Floats:
        return self.patches[0].grid.x

    @property
    def y(self) -> Floats:
        return self.patches[0].grid.y

    @property
    def cell_size(self) -> float:
        return self.patches[0].grid.cell

    @cached_property
    def density(self) -> Floats:
        return self.patches[0].density / self.patches[0].density.sum(dtype=float)

    @cached_property
    def contours(self) -> dict[float, "MultiPolygon"]:
        """The region for each of `levels`."""
        return {level: self.contour(level) for level in self.levels}

    @cached_property
    def areas(self) -> dict[float, float]:
        """The area for each of `levels`."""
        return {level: self.area(level) for level in self.levels}

    def contour(self, level: float) -> "MultiPolygon":
        """The smallest region with a share `level` of the time, in the track's own coordinates.

        Across the antimeridian, longitudes run on past ±180°, so that the region stays whole.

        Args:
            level: The share of the time, up to 0.999.
        """
        # shapely and contourpy are slow to import, and areas need neither.
        from .outlines import outline

        return outline(
            self.patches, self._drawn_cells.least_density(_checked_level(level)), self.frame
        )

    def area(self, level: float) -> float:
        """The ground that the densest cells with a share `level` of the time cover.

        It is in the square of the track's length unit, and more exact than the contour's own area.

        Args:
            level: The share of the time, up to 0.999.
        """
        return self._measured_cells.area(_checked_level(level))

    def to_dataframe(self) -> pd.DataFrame:
        """A row for each of `levels`, with its area, its region as `geometry`, and `coverage`."""
        columns = {"area": self.areas, "geometry": self.contours, "coverage": self.coverage}
        return pd.DataFrame(columns).rename_axis("level")

    @cached_property
    def _drawn_cells(self) -> RankedCells:
        return rank_cells([(patch, patch.drawn, 1.0) for patch in self.patches], self.frame)

    @cached_property
    def _measured_cells(self) -> RankedCells:
        if all(patch.weight == 1 for patch in self.patches):
            return self._drawn_cells
        return rank_cells([(p, p.measured, p.weight) for p in self.patches], self.frame)

    def __repr__(self) -> str:
        unit = f"{self.length_unit}²"
        parts = (f"{level:.0%} in {format_quantity(a, unit)}" for level, a in self.areas.items())
        return f"<HomeRange: {', '.join(parts)}, covering {self.coverage:.0%} of the time>"


def home_range(
    source: DbbmmSegmentation | Trajectory,
    variances: float | Numbers | None = None,
    *,
    segments: Selection = None,
    location_error: LocationError | None = None,
    levels: float | Sequence[float] = LEVELS,
    cell_size: float | None = None,
    max_step: Duration | None = None,
) -> HomeRange:
    """The Brownian bridge range: where the animal was during the track (Alewijnse §3.1.1).

    It is an occurrence distribution, which shrinks towards the path as the fixes get denser. It
    does not predict the area that the animal will use.

    Args:
        source: A result of `segment_dbbmm`, or a track if `variances` are given.
        variances: One Brownian variance in m²/s, or one for each step as from `window_variance`.
            Steps with NaN are left out. By default they are the result's.
        segments: Only this segment, these segments, or those of this class. By default, all.
        location_error: As for `segment_dbbmm`. By default it is the result's, or none.
        levels: The shares of the time for which `contours` and `areas` are given.
        cell_size: The side of a cell, in the track's unit of length. By default it follows from
            the bridges' widths, and finer patches are added where they matter.
        max_step: Longer steps are left out, as gaps always are. By default those are the track's
            `silences`, but none if `variances` are given or under the thesis's model.

    Returns:
        The distribution on a grid, with its contours and their areas.

    Raises:
        ValueError: If the default would leave out most of the time, although the animal moves in
            it, as with an Argos tag. The message says which `max_step` to pass.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> list(ts.dbbmm.home_range(ts.segment_dbbmm(track), levels=[0.5, 0.9]).areas)
        [0.5, 0.9]
    """
    shares = tuple(map(_checked_level, levels if isinstance(levels, Iterable) else [levels]))
    if isinstance(source, DbbmmSegmentation):
        track, errors = source.track, source.solver.location_errors
        is_wanted = np.repeat(_chosen(source, segments), np.diff(source.breakpoints))
    elif isinstance(source, Trajectory) and variances is not None and segments is None:
        track, errors = source, location_errors(source, 0.0)
        is_wanted = np.ones(len(track) - 1, np.bool_)
    else:
        raise TypeError("home_range takes a result of segment_dbbmm, or a track and its variances.")
    if location_error is not None:
        errors = location_errors(track, location_error)
    durations = np.diff(track.time)
    if isinstance(source, DbbmmSegmentation) and variances is None:
        variances = _bridging_variances(source)
        if max_step is None and source.model != "thesis":
            _check_observed(track)
            variances[track.silences] = np.nan
    variances = _step_variances(track, variances)
    if max_step is not None:
        longest = check_positive("max_step", track.to_time_units(max_step, "max_step"))
        variances[durations > longest + track.time_slack] = np.nan
    used = np.flatnonzero(is_wanted & ~np.isnan(variances))
    if len(used) == 0:
        raise ValueError("No step has a variance and was observed, so there is no home range.")

    frame = LocalFrame.around([track.take(used)] if track.is_geographic else [])
    points = np.column_stack(frame.project(track, slice(used[0], used[-1] + 2)))
    duration = float(durations[used].sum())
    steps = Steps(
        origins=points[used - used[0]],
        targets=points[used + 1 - used[0]],
        origin_errors=errors[used] ** 2,
        target_errors=errors[used + 1] ** 2,
        shares=durations[used] / duration,
        diffusions=durations[used] * variances[used],
    )
    if cell_size is None:
        patches = refined_patches(steps, choose_grid(steps, None))
    else:
        patches = [one_patch(steps, choose_grid(steps, check_positive("cell_size", cell_size)))]
    return HomeRange(
        patches=patches,
        frame=frame,
        length_unit=track.length_unit,
        duration=duration,
        coverage=duration / float(durations[is_wanted].sum()),
        levels=shares,
    )


def _check_observed(track: Trajectory) -> None:
    """Refuse a track that is mostly silent, unless the animal stays put then, as in a den."""
    durations, lengths = np.diff(track.time), track.derived("step_length")[:-1]
    is_seen = np.ones(len(durations), np.bool_)
    is_seen[track.gaps] = is_seen[track.silences] = False
    silences, seen = durations[np.setdiff1d(track.silences, track.gaps)], durations[is_seen].sum()
    if silences.sum() > seen and lengths[~is_seen].sum() > MOST_UNSEEN_DISTANCE * lengths.sum():
        longest = silences.max()
        enough = f"'{math.ceil(longest / 3600)}h'" if track.time_unit == "s" else math.ceil(longest)
        raise ValueError(
            f"A range would rest on only {seen / track.duration:.0%} of the time, since the animal "
            f"also moves in the long steps between. Pass max_step={enough} to bridge all of those, "
            "or a shorter max_step to leave the longest out."
        )


def _bridging_variances(result: DbbmmSegmentation) -> Floats:
    """Each step's variance, which is its segment's unless that would draw it as a hairline."""
    if result.has_automatic_penalty and result.penalty > (plain := 2 * result.solver.bic_penalty):
        # A false change does a range no harm, but a missed rest spreads its time far too widely.
        assert isinstance(result.solver, DbbmmSolver)
        result = result.solver.solve(plain)
    variances = result.variances.copy()
    # A segment that can't be told from rest may lie at the floor. It takes the variance of its
    # steps, up to the most that its bridges allow.
    if result.solver.can_be_drowned:
        steps = result.solver.steps
        low, high = result.confidence_intervals(0.999).T
        vague = np.flatnonzero(low == 0)
        firsts, ends = np.searchsorted(steps.first_fixes, result.breakpoints[[vague, vague + 1]])
        variances[vague] = np.minimum(fit_runs(steps.residuals, firsts, ends)[0], high[vague])
    by_step = np.repeat(variances, np.diff(result.breakpoints))
    # The steps to and from a stray fix take the variance that they show themselves.
    raw = make_bridges(result.track, result.location_error, model=result.model)
    strays = np.flatnonzero(raw.residuals.estimates > result.solver.measured.residuals.estimates)
    for step in range(MODELS[result.model].span):
        np.maximum.at(by_step, raw.first_fixes[strays] + step, raw.residuals.estimates[strays])
    return by_step


def _step_variances(track: Trajectory, variances: float | Numbers | None) -> Floats:
    values = np.asarray(variances, np.float64)
    if values.shape not in ((), (len(track) - 1,)):
        raise ValueError(
            f"variances must be one number or one for each of the {len(track) - 1:,} steps, "
            f"but have shape {values.shape}."
        )
    if (np.isinf(values) | (values <= 0)).any():
        raise ValueError("variances must be finite and above zero, or NaN to leave a step out.")
    values = np.full(len(track) - 1, values)
    values[track.gaps] = np.nan
    return values


def _chosen(result: DbbmmSegmentation, segments: Selection) -> Bools:
    if segments is None:
        return np.ones(len(result), np.bool_)
    if isinstance(segments, str):
        check_choice("segments", segments, result.state_names)
        return result.state_codes == result.state_names.index(segments)
    chosen = np.zeros(len(result), np.bool_)
    try:
        chosen[np.asarray(segments)] = True
    except IndexError as error:
        raise ValueError(
            f"segments must be numbers from 0 to {len(result) - 1}, not {segments!r}."
        ) from error
    return chosen


def _checked_level(level: float) -> float:
    if not 0 < check_number("level", level) <= 0.999:
        raise ValueError(f"A level is a share of the time, up to 0.999, but this is {level}.")
    return float(level)

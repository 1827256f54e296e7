"""Putting each individual's rows in order of time, and finding the `strays` among them."""

import time
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..trajectory import ground
from ..trajectory.unit_names import METRES_IN
from . import strays
from .positions import Positions
from .questions import ReaderQuestion

LONGEST_DEGREE = 112_000.0  # metres


class Timeline(NamedTuple):
    """Rows by individual and then by time. `moments` are datetimes or numbers."""

    rows: Ints
    owners: Ints
    moments: np.ndarray

    def without(self, dropped: Bools) -> Self:
        """The timeline less the marked rows."""
        return type(self)(*(field[~dropped] for field in self)) if dropped.any() else self

    def tracks_with(self, steps: Bools) -> Iterator[tuple[slice, Floats]]:
        """Each track that has one of the marked steps, and its times in seconds."""
        is_new = self.owners[1:] != self.owners[:-1]
        bounds = np.array([0, *np.flatnonzero(is_new) + 1, len(self.rows)])
        for end in np.unique(bounds.searchsorted(np.flatnonzero(steps & ~is_new), "right")):
            track = slice(bounds[end - 1], bounds[end])
            seconds = self.moments[track].astype(float)
            yield track, seconds / 1e6 if self.moments.dtype.kind == "M" else seconds

    def tracks_with_eras(self) -> Iterator[tuple[slice, Floats]]:
        """Each track that has two dates in a row over a decade apart, and its times in seconds."""
        if self.moments.dtype.kind == "M":
            decade = np.timedelta64(int(strays.DECADE), "s")
            yield from self.tracks_with(np.diff(self.moments) > decade)


def in_order(rows: Ints, individuals: Ints, times: pd.Series) -> Timeline:
    """Sort some of a table's rows, unless each individual's are together and in order already."""
    moments = times.to_numpy("M8[us]" if times.dtype.kind == "M" else None)[rows]
    owners = individuals[rows]
    same_owner = owners[1:] == owners[:-1]
    is_grouped = (~same_owner).sum() + 1 == np.count_nonzero(np.bincount(owners))
    if is_grouped and not (same_owner & (moments[1:] < moments[:-1])).any():
        return Timeline(rows, owners, moments)
    order = np.lexsort((moments, owners))
    return Timeline(rows[order], owners[order], moments[order])


def with_rollovers_mended(times: pd.Series, timeline: Timeline) -> tuple[pd.Series, int]:
    """The times with any that are 1,024 weeks off put right, and how many those are."""
    shifts = np.zeros(len(times), "m8[s]")
    for track, seconds in timeline.tracks_with_eras():
        shifts[timeline.rows[track]] = strays.rollover_shifts(seconds, time.time()).astype(int)
    mended = np.count_nonzero(shifts.view(np.int64))
    return times + shifts if mended else times, int(mended)


def find_stray_dates(timeline: Timeline, is_asked: bool) -> Bools:
    """The rows dated decades from the rest. If many are, they may be a second deployment."""
    found = np.zeros(len(timeline.rows), bool)
    for track, seconds in timeline.tracks_with_eras():
        found[track] = is_stray = strays.stray_dates(seconds)
        is_many = is_stray.sum() > strays.LONGEST_RUN or is_stray.mean() > strays.LARGEST_SHARE
        if is_many and is_asked:
            years = timeline.moments[track].astype("M8[Y]")
            raise ReaderQuestion(
                f"{is_stray.sum():,} of a track's {len(is_stray):,} fixes are dated far from the"
                f" rest, such as in {years[is_stray][0]} beside {years[~is_stray][0]}.",
                "keep_outliers",
                {False: "set them aside", True: "keep them, and any other outliers"},
            )
    return found


def find_leaps(timeline: Timeline, positions: Positions, time_unit: str) -> Bools:
    """The rows at a place that their track can't have reached. It needs real lengths and times."""
    found = np.zeros(len(timeline.rows), bool)
    is_curved = positions.is_geographic
    metres = LONGEST_DEGREE if is_curved else METRES_IN.get(str(positions.length_unit))
    if time_unit != "s" or not metres:
        return found
    x, y = positions.x[timeline.rows], positions.y[timeline.rows]
    # No step is longer than this bound, which spares most tracks their conversion to metres.
    may_be_long = (np.abs(np.diff(x)) + np.abs(np.diff(y))) * metres > strays.SHORTEST_LEAP
    for track, seconds in timeline.tracks_with(may_be_long):
        axes = x[track], y[track]
        points = ground.to_cartesian(*axes) if is_curved else np.column_stack(axes) * metres
        found[track] = strays.leaps(points, seconds)
    return found

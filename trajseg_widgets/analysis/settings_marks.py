"""Stretches of tracks that a user has named, as examples for `fit_rules`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..checks import check_number
from ..trajectory import Trajectory


@dataclass(frozen=True)
class Mark:
    """A stretch of one track with a name, as an example for `fit_rules`.

    Its ends are times and not fix numbers, so it still holds when the file is cleaned or extended.

    Args:
        individual: The name of the track.
        start, end: The first and last moment, both included. They are ISO 8601 texts, in UTC
            unless they name a zone, or numbers for a track without dates.
        label: What the individual was doing.

    Example:
        >>> track = ts.datasets.simulate_goose().track
        >>> mark = ts.analysis.Mark.of_fixes("Ann", track, 10, 19, "rest")
        >>> mark.fixes(track)
        range(10, 20)
    """

    individual: str
    start: str | float
    end: str | float
    label: str

    def __post_init__(self) -> None:
        if not isinstance(self.individual, str):
            raise TypeError(f"A mark's individual must be a text, not {self.individual!r}.")
        if not isinstance(self.label, str) or not self.label.strip():
            raise ValueError(f"A mark needs a name as its label, not {self.label!r}.")
        start, end = _moment(self.start), _moment(self.end)
        if type(start) is not type(end) or start > end:
            raise ValueError(f"A mark can't run from {self.start!r} to {self.end!r}.")
        for name, moment in (("start", start), ("end", end)):
            plain = moment if isinstance(moment, float) else moment.isoformat()
            object.__setattr__(self, name, plain)

    @classmethod
    def of_fixes(
        cls, individual: str, track: Trajectory, first: int, last: int, label: str
    ) -> Self:
        """Make a mark from fix numbers.

        Args:
            individual: The name of the track.
            track: The track itself, which gives the times.
            first, last: The first and last fix, both included.
            label: What the individual was doing.

        Returns:
            The mark.
        """
        return cls(individual, track.timestamps[first], track.timestamps[last], label)

    def fixes(self, track: Trajectory) -> range:
        """Find the fixes that the mark covers.

        Args:
            track: The track of the mark's individual.

        Returns:
            Their numbers, which may be none.
        """
        if track.has_dates != isinstance(self.start, str):
            return range(0)
        first, stop, _ = track.timestamps.slice_indexer(*self._span).indices(len(track))
        return range(first, stop)

    @cached_property
    def _span(self) -> tuple[pd.Timestamp | float, pd.Timestamp | float]:
        return _moment(self.start), _moment(self.end)


def _moment(time: object) -> pd.Timestamp | float:
    if isinstance(time, str | datetime):
        moment = pd.to_datetime(time, utc=True, format="ISO8601", errors="coerce")
        if pd.notna(moment):
            return moment
    elif math.isfinite(number := check_number("A mark's time", time)):
        return number
    raise ValueError(f"A mark's time is a number or such as '2024-05-01 12:00', not {time!r}.")


def marked_labels(
    marks: Sequence[Mark], tracks: Mapping[str, Trajectory]
) -> dict[str, NDArray[np.object_]]:
    """For each marked individual one label a fix, or None. Of two marks the later one counts."""
    labels = {}
    for name in dict.fromkeys(mark.individual for mark in marks if mark.individual in tracks):
        labels[name] = np.full(len(tracks[name]), None)
        for first, last, label in marked_stretches(marks, name, tracks[name]):
            labels[name][first : last + 1] = label
    return labels


def marked_stretches(
    marks: Sequence[Mark], individual: str, track: Trajectory
) -> tuple[tuple[int, int, str], ...]:
    """The first fix, last fix and label of each named stretch of one individual, in order."""
    stretches: list[tuple[int, int, str]] = []
    for mark in marks:
        if mark.individual == individual and (fixes := mark.fixes(track)):
            # A later mark takes its fixes from the earlier ones.
            before = [(a, min(b, fixes[0] - 1), label) for a, b, label in stretches if a < fixes[0]]
            after = [(max(a, fixes.stop), b, label) for a, b, label in stretches if b >= fixes.stop]
            stretches = [*before, (fixes[0], fixes[-1], mark.label), *after]
    return tuple(stretches)

"""A trajectory cut into segments."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from ..trajectory import Trajectory, ground
from ..trajectory.place import Place
from ..trajectory.units import counted, format_number
from .agreement import Agreement, compare_labels
from .findings import Circles, Confinement, Fitted

GAP = -1
GAP_STATE = "gap"
NAMES_OF_STOPS = ("stop", "stopover", "rest")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Segmentation:
    """A track cut into segments, each with a state. Every solver returns one.

    Segment k runs from fix `breakpoints[k]` to fix `breakpoints[k + 1]`, both included, so
    neighbours share a fix. `len(result)` counts the segments, and `to_dataframe()` lists them.

    Args:
        track: The trajectory that was cut.
        breakpoints: Rising fix numbers from 0 to the last fix, one more than there are segments.
        state_names: The names of the states.
        state_codes: For each segment, its state's place in `state_names`, or -1 for a gap.
        longest_states: The states that get a shared fix in `labels`. By default a shared fix goes
            to the segment that it starts.

    Example:
        >>> result = ts.datasets.teaching_track().truth
        >>> result.breakpoints.tolist(), result.states
        ([0, 4, 7, 11], ['walk', 'run', 'walk'])
    """

    track: Trajectory
    breakpoints: Ints
    state_names: tuple[str, ...]
    state_codes: Ints
    longest_states: frozenset[str] = frozenset()

    # Why a result of this kind may have no `stop_state`.
    no_stop_reason: ClassVar[str] = (
        "no state is a stop, which is one that stays in a disk or is named 'stop'"
    )

    def __len__(self) -> int:
        return len(self.state_codes)

    @cached_property
    def states(self) -> list[str]:
        """Each segment's state by name."""
        return self._named(self.state_codes).tolist()

    @cached_property
    def fix_segments(self) -> Ints:
        """The segment that each fix is counted in.

        A shared fix goes to the side whose state prefers to be longest, otherwise to the segment
        that it starts, and never to a gap if the other side has a state.
        """
        segments = np.append(
            np.repeat(np.arange(len(self)), np.diff(self.breakpoints)), len(self) - 1
        )
        claims = np.array([*(1 + (name in self.longest_states) for name in self.state_names), 0])
        claim = claims[self.state_codes]
        segments[self.breakpoints[1:-1][claim[:-1] > claim[1:]]] -= 1
        return segments

    @cached_property
    def labels(self) -> pd.Categorical:
        """Each fix's state by name."""
        return self._named(self.state_codes[self.fix_segments])

    def _named(self, codes: Ints) -> pd.Categorical:
        names = [*self.state_names, GAP_STATE]
        return pd.Categorical.from_codes(codes % len(names), names)

    def agreement(self, given: Any, state: str | None = None) -> Agreement:
        """Compare each fix's state with a given label. Fixes with no label are left out.

        Args:
            given: The name of a recorded column, or one label for each fix.
            state: If given, a fix agrees when both or neither have it in this state.

        Returns:
            The share of fixes that agree, Cohen's kappa and the confusion table.
        """
        if isinstance(given, str):
            given = self.track.recorded(given)
        return compare_labels(self.labels, given, state)

    def segment(self, number: int) -> Trajectory:
        """One segment as a trajectory, named for its number and state.

        Args:
            number: The segment's number, from 0. A negative one counts from the end.
        """
        if not -len(self) <= number < len(self):
            raise IndexError(f"The segments are numbered 0 to {len(self) - 1:,}, not {number}.")
        return self._pieces([number % len(self)]).popitem()[1]

    def segments(self, state: str | None = None) -> dict[str, Trajectory]:
        """The segments as trajectories by name, ready to be compared with each other.

        Args:
            state: Only those in this state. By default, all but the gaps.
        """
        if state not in (None, GAP_STATE, *self.state_names):
            raise ValueError(f"{state!r} is not among the states {', '.join(self.state_names)}.")
        wanted = self.state_names if state is None else (state,)
        return self._pieces(number for number, name in enumerate(self.states) if name in wanted)

    def _pieces(self, numbers: Iterable[int]) -> dict[str, Trajectory]:
        name, ends = self.track.name, self.breakpoints.item
        return self.track.pieces(
            {f"{name} #{k} {self.states[k]}".strip(): (ends(k), ends(k + 1)) for k in numbers}
        )

    def joined(self) -> "Segmentation":
        """The bouts: the same states, with neighbouring segments of one state made one.

        Where a state must fit in a disk, its bouts do too, so stops at different places stay apart.
        """
        starts = np.flatnonzero(np.append(True, ~self._continues_bout()))
        return Segmentation(
            track=self.track,
            breakpoints=np.append(self.breakpoints[starts], self.breakpoints[-1]),
            state_names=self.state_names,
            state_codes=self.state_codes[starts],
            longest_states=self.longest_states,
        )

    def _continues_bout(self) -> Bools:
        """For each segment after the first, whether it is in the bout of the one before."""
        return self.state_codes[1:] == self.state_codes[:-1]

    @property
    def stop_state(self) -> str | None:
        """The first state that must stay in a circle, or is named "stop", "stopover" or "rest"."""
        stops = (s for s in self.state_names if self.confinement(s) or s in NAMES_OF_STOPS)
        return next(stops, None)

    def confinement(self, state: str | None) -> Confinement | None:
        """The circle that the rules keep a state's segments in, or None if they have none.

        Args:
            state: The state's name.
        """
        return None

    @property
    def fitted(self) -> Fitted | None:
        """The name, unit and values of the number that was fitted to each segment, if any."""
        return None

    @property
    def outlier_fixes(self) -> Ints:
        """The fixes whose values a segment had to set aside, in rising order."""
        return np.empty(0, np.int64)

    @property
    def circles(self) -> Circles:
        """The smallest enclosing circle of each segment valid by a `Disk`, less its outliers."""
        return Circles(np.empty(0, np.int64), *np.empty((3, 0)))

    @property
    def place_circles(self) -> list[tuple[Place, float]]:
        """The place and radius of each `Near` and `Away` in the rules, without repeats."""
        return []

    @property
    def chosen_colours(self) -> dict[str, str | None]:
        """The colours that the rules give their states."""
        return {}

    @property
    def has_intervals(self) -> bool:
        """Whether `breakpoint_intervals` can be had, as it can from a solver's own result."""
        return type(self).breakpoint_intervals is not Segmentation.breakpoint_intervals

    def breakpoint_intervals(self) -> pd.DataFrame:
        """How early and how late each breakpoint may lie. Only a solver's own result can tell."""
        raise ValueError("Only criteria and the dBBMM give breakpoints an interval.")

    def places(self) -> dict[str, Floats]:
        """Each segment's "lon" and "lat", or "x" and "y": the medians of its fixes."""
        track = self.track
        x, y = (_medians(values, self.breakpoints) for values in (track.unwrapped_x, track.y))
        if track.is_geographic:
            return {"lon": ground.wrap_longitude(x), "lat": y}
        return {"x": x, "y": y}

    def extra_columns(self) -> dict[str, ArrayLike]:
        """What a solver adds to the table, one value a segment."""
        return {}

    def to_dataframe(self) -> pd.DataFrame:
        """A row a segment: its state, ends, duration, length, speed and place.

        Numbers are in the track's units. `unobserved` is the time in the track's silences.
        """
        track, first, last = self.track, self.breakpoints[:-1], self.breakpoints[1:]
        duration = np.diff(track.time[self.breakpoints])
        length = np.diff(track.distance_along[self.breakpoints])
        # The table keeps these arrays, so those that are the result's own are copied.
        columns = {
            "state": pd.array([*self.state_names, GAP_STATE], "str")[self.state_codes],
            "first_fix": first.copy(),
            "last_fix": last.copy(),
            "start": track.timestamps[first],
            "end": track.timestamps[last],
            "duration": duration,
            "unobserved": track.unobserved_time(first, last),
            "length": length,
            "displacement": np.hypot(*track.offsets(first, last)),
            "speed": length / duration,
            **self.places(),
        }
        columns |= {name: np.array(values) for name, values in self.extra_columns().items()}
        return pd.DataFrame(columns, copy=False).rename_axis("segment")

    def describe(self) -> str:
        """Such as "11 segments: 2 stopover, 9 flight"."""
        names = (*self.state_names, GAP_STATE)
        counts = np.bincount(self.state_codes % len(names), minlength=len(names))
        total = counted(len(self), "segment")
        if len(self.state_names) <= 1:
            return f"{total}, {counts[GAP]:,} over a gap" if counts[GAP] else total
        parts = (f"{count:,} {name}" for name, count in zip(names, counts, strict=True) if count)
        return f"{total}: {', '.join(parts)}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.track.name!r}, {self.describe()}>"

    def _repr_html_(self) -> str:
        track = self.track
        title = escape(f"{track.name}: " if track.name else "") + escape(self.describe())
        units = escape(f"lengths in {track.length_unit}, durations in {track.time_unit}")
        formats = dict.fromkeys(["lon", "lat"], "{:.4f}".format)
        if track.has_dates:
            formats |= dict.fromkeys(["start", "end"], "{:%Y-%m-%d %H:%M}".format)
        table = self.to_dataframe().to_html(
            max_rows=14,
            formatters=formats,
            float_format=format_number,
            na_rep="",
        )
        return f"<div class='mathjax_ignore'><b>{title}</b> ({units}){table}</div>"


def _medians(values: Floats, breakpoints: Ints) -> Floats:
    """Segments of like size are padded to one width, so that numpy sorts them in one call."""
    firsts, sizes = breakpoints[:-1], np.diff(breakpoints) + 1
    widths = 2 ** np.ceil(np.log2(sizes)).astype(np.int64)
    padded, medians = np.pad(values, (0, widths.max())), np.empty(len(sizes))
    for width in np.unique(widths):
        chosen = widths == width
        rows, size = sliding_window_view(padded, width)[firsts[chosen]], sizes[chosen, None]
        rows[np.arange(width) >= size] = np.inf
        rows.sort()
        medians[chosen] = np.take_along_axis(rows, (size - [1, 0]) // 2, axis=1).mean(axis=1)
    return medians

"""The trajectory of one individual."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from . import ground
from .attributes import DERIVED_ATTRIBUTES, EARLIER, LATER
from .collector import collector_paused
from .columns import attribute_table, coordinate_column, elapsed_time, is_numeric, time_column
from .durations import SECONDS_IN, Duration, is_clock_duration, parse_duration
from .gaps import (
    WEEK_RULE,
    check_max_gap,
    default_gap_threshold,
    median_stride,
    silence_threshold,
    week_gap_threshold,
)
from .place import Place, check_place
from .selection import fixes_between
from .source_files import SOURCE_FILES
from .summary import SKETCH_FIXES, short_list, summary_html
from .units import format_quantity

Attributes: TypeAlias = Mapping[str, ArrayLike] | pd.DataFrame | None
Fixes = slice | Ints


def _own_columns(is_geographic: bool) -> tuple[str, ...]:
    return ("time", *(("lon", "lat") if is_geographic else ("x", "y")), *DERIVED_ATTRIBUTES)


@dataclass(frozen=True, eq=False, repr=False)
class Trajectory:
    """Fixes in order of time. Make one with `from_lonlat`, `from_xy` or `read_track`.

    `x` and `y` are longitude and latitude if `is_geographic`. `time` counts from the first fix,
    and `timestamps` are the UTC datetimes or the numbers given. The index of `attributes` names
    each fix's row in the input, and `source_columns` are those of them that the times and
    positions were read from. `source_files` are the paths that were read. `breaks` are the
    timestamps at which an interrupted recording resumed. Arrays are shared with results: don't
    change them in place.
    """

    x: Floats
    y: Floats
    time: Floats
    timestamps: pd.Index
    attributes: pd.DataFrame
    is_geographic: bool
    name: str = ""
    length_unit: str = "m"
    time_unit: str = "s"
    y_down: bool = False
    simulated: bool = False
    max_gap: Duration | None = None
    source_columns: tuple[str, ...] = ()
    source_files: tuple[str, ...] = ()
    breaks: pd.Index | None = None
    set_aside: pd.DataFrame | None = None
    _derived: dict[str, Floats] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        check_max_gap(self.max_gap)
        if self.max_gap not in (None, WEEK_RULE):
            self.to_time_units(self.max_gap)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        SOURCE_FILES.update(self.source_files)  # Another process may have read them.

    @classmethod
    def from_lonlat(
        cls,
        lon: ArrayLike,
        lat: ArrayLike,
        time: Any,
        attributes: Attributes = None,
        *,
        name: str = "",
        time_unit: str = "s",
        simulated: bool = False,
        max_gap: Duration | None = None,
    ) -> Self:
        """A track on the Earth, from WGS84 degrees. Datetimes without a zone are UTC."""
        return cls._from_columns(
            ground.wrap_longitude(coordinate_column("lon", lon, limit=360)),
            coordinate_column("lat", lat, limit=90),
            time,
            attributes,
            is_geographic=True,
            name=name,
            time_unit=time_unit,
            simulated=simulated,
            max_gap=max_gap,
        )

    @classmethod
    def from_xy(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        time: Any,
        attributes: Attributes = None,
        *,
        name: str = "",
        length_unit: str = "m",
        time_unit: str = "s",
        y_down: bool = False,
        simulated: bool = False,
        max_gap: Duration | None = None,
    ) -> Self:
        """A track in a plane, where north is +y. `y_down` draws it as image rows run."""
        return cls._from_columns(
            coordinate_column("x", x),
            coordinate_column("y", y),
            time,
            attributes,
            is_geographic=False,
            name=name,
            length_unit=length_unit,
            time_unit=time_unit,
            y_down=y_down,
            simulated=simulated,
            max_gap=max_gap,
        )

    @classmethod
    def _from_columns(
        cls, x: Floats, y: Floats, time: Any, attributes: Attributes, **properties: Any
    ) -> Self:
        timestamps = time_column(time, properties["time_unit"])
        if not len(x) == len(y) == len(timestamps):
            raise ValueError(
                "Coordinates and times must be equally many, "
                f"but there are {len(x)}, {len(y)} and {len(timestamps)}."
            )
        if len(x) == 0:
            raise ValueError("A trajectory needs at least one fix.")
        if isinstance(timestamps, pd.DatetimeIndex):
            properties["time_unit"] = "s"
        table = attribute_table(attributes, len(x), _own_columns(properties["is_geographic"]))
        x, y = np.array([x, y])  # The track's own copy.
        return cls(x, y, elapsed_time(timestamps), timestamps, table, **properties)

    def __len__(self) -> int:
        return len(self.x)

    @property
    def duration(self) -> float:
        """Time from the first fix to the last."""
        return float(self.time[-1])

    @property
    def length(self) -> float:
        """The sum of the steps' lengths."""
        return float(self.distance_along[-1])

    @property
    def has_dates(self) -> bool:
        """Whether `timestamps` are datetimes, and not numbers."""
        return isinstance(self.timestamps, pd.DatetimeIndex)

    @cached_property
    def time_slack(self) -> float:
        """How far rounding may have moved a difference of two times. Closer durations are equal."""
        ends = self.timestamps.to_numpy()[[0, -1]] if self.timestamps.dtype.kind == "f" else []
        return 4 * math.ulp(max([self.duration, *map(abs, ends)]))

    @cached_property
    def median_step(self) -> float:
        """The median time between fixes; NaN for a lone fix."""
        return float(np.median(np.diff(self.time))) if len(self) > 1 else math.nan

    def format_time(self, fix: int) -> str:
        """A fix's time for people to read."""
        moment = self.timestamps[fix]
        if self.has_dates:
            return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
        return f"{moment:.10g} {self.time_unit}"

    def to_time_units(self, duration: Duration, name: str = "A duration") -> float:
        """A duration such as "48h" as a number that compares with `time`."""
        if is_clock_duration(duration) and self.time_unit != "s":
            raise ValueError(
                f"This track counts time in units of {self.time_unit!r}, "
                f"so give a number of those in place of {duration!r}."
            )
        return parse_duration(duration, name)

    @cached_property
    def cartesian(self) -> Floats:
        """Positions of shape (n, 3): Earth-centred metres, or x, y and 0."""
        if self.is_geographic:
            return ground.to_cartesian(self.x, self.y)
        return np.column_stack([self.x, self.y, np.broadcast_to(0.0, len(self))])

    @cached_property
    def unwrapped_x(self) -> Floats:
        """`x`, with longitudes running on past ±180° where the track crosses there."""
        crosses = self.is_geographic and np.ptp(self.x) > 180
        return np.unwrap(self.x, period=360) if crosses else self.x

    def offsets(self, origins: Fixes | int, targets: Fixes | int) -> tuple[Floats, Floats]:
        """How far east and north, on the ground, each target fix lies from its origin fix."""
        if self.is_geographic:
            return ground.ground_offsets(self.cartesian[origins], self.cartesian[targets])
        return self.x[targets] - self.x[origins], self.y[targets] - self.y[origins]

    def distances_from(self, place: Place) -> Floats:
        """The distance on the ground from a place, `(lon, lat)` or `(x, y)`, to each fix."""
        x, y = check_place("place", place)
        if not self.is_geographic:
            return np.hypot(self.x - x, self.y - y)
        if abs(x) > 360 or abs(y) > 90:
            raise ValueError(
                f"This track is on the Earth, and {place} is not. "
                "Give a place in degrees, longitude first."
            )
        origin = ground.to_cartesian(np.array([x]), np.array([y]))
        return np.hypot(*ground.ground_offsets(origin, self.cartesian))

    @property
    def steps(self) -> tuple[Floats, Floats]:
        """The offsets from each fix to the next."""
        return self.offsets(EARLIER, LATER)

    @cached_property
    def distance_along(self) -> Floats:
        """The length travelled up to each fix."""
        return np.append(0.0, np.cumsum(self.derived("step_length")[:-1]))

    @property
    def attribute_names(self) -> tuple[str, ...]:
        """The numeric attributes, derived and recorded, that `attribute` accepts."""
        recorded = (str(name) for name, column in self.attributes.items() if is_numeric(column))
        return (*DERIVED_ATTRIBUTES, *recorded)

    def derived(self, name: str) -> Floats:
        """A derived attribute, computed once and shared. `attribute` gives a copy to change."""
        if name not in self._derived:
            self._derived[name] = DERIVED_ATTRIBUTES[name].compute(self)
        return self._derived[name]

    def attribute(self, name: str) -> Floats:
        """One float a fix, NaN where the value is missing. The array is the caller's to change."""
        if name in DERIVED_ATTRIBUTES:
            return self.derived(name).copy()
        if name in self.attributes and is_numeric(column := self.attributes[name]):
            return column.to_numpy(np.float64, copy=True, na_value=np.nan)
        fault = "is not numeric" if name in self.attributes else "is unknown"
        raise ValueError(
            f"The attribute {name!r} {fault}. This track has: {', '.join(self.attribute_names)}."
        )

    def recorded(self, name: str) -> pd.Series:
        """A recorded column of any type, such as one of labels."""
        if name not in self.attributes:
            known = ", ".join(self.attributes.columns) or "none"
            raise ValueError(f"The column {name!r} is unknown. This track has: {known}.")
        return self.attributes[name]

    def with_attributes(self, **columns: ArrayLike) -> Self:
        """The same fixes with recorded columns added or replaced: one value, or one a fix."""
        table = self.attributes.copy(deep=False)
        for name, values in columns.items():
            table[name] = getattr(values, "array", values)
        own = _own_columns(self.is_geographic)
        return replace(self, attributes=attribute_table(table, len(self), own))

    def attribute_unit(self, name: str) -> str:
        """The unit of a derived attribute; that of a recorded one is unknown, and empty."""
        template = DERIVED_ATTRIBUTES[name].unit if name in DERIVED_ATTRIBUTES else ""
        return template.format(length=self.length_unit, time=self.time_unit)

    @cached_property
    def gap_threshold(self) -> float:
        """The longest step that is no gap: `max_gap`, or else the default for this track."""
        if self.max_gap not in (None, WEEK_RULE):
            return self.to_time_units(self.max_gap)
        if self.max_gap == WEEK_RULE:
            return week_gap_threshold(self.time) if self.time_unit == "s" else math.inf
        if self.time_unit not in SECONDS_IN:
            return math.inf
        seconds = SECONDS_IN[self.time_unit]
        return default_gap_threshold(self.time * seconds) / seconds

    @cached_property
    def gaps(self) -> Ints:
        """The fixes that start a step longer than `gap_threshold`, or one over a break."""
        gaps = np.empty(0, np.int64)
        if self.gap_threshold < self.duration:
            gaps = np.flatnonzero(np.diff(self.time) > self.gap_threshold + self.time_slack)
        if self.breaks is None:
            return gaps
        resumed = self.timestamps.searchsorted(self.breaks)
        return np.union1d(gaps, resumed[(resumed > 0) & (resumed < len(self))] - 1)

    @cached_property
    def silences(self) -> Ints:
        """The fixes that start an unobserved step: a gap, or a shorter pause such as a night."""
        steps = np.diff(self.time)
        longest = silence_threshold(steps, self.median_step, SECONDS_IN.get(self.time_unit))
        return np.union1d(self.gaps, np.flatnonzero(steps > longest + self.time_slack))

    def unobserved_time(self, firsts: Ints, lasts: Ints) -> Floats:
        """The time in `silences` between each first fix and its last."""
        silent = np.append(0.0, np.cumsum(self.time[self.silences + 1] - self.time[self.silences]))
        return (
            silent[self.silences.searchsorted(lasts)] - silent[self.silences.searchsorted(firsts)]
        )

    @property
    def stretches(self) -> list[tuple[int, int]]:
        """The first and last fix of each part between gaps. A lone fix is both."""
        firsts, lasts = [0, *(self.gaps + 1).tolist()], [*self.gaps.tolist(), len(self) - 1]
        return list(zip(firsts, lasts, strict=True))

    def with_max_gap(self, max_gap: Duration | None) -> Self:
        """The same fixes with another `max_gap`: `math.inf` for no gaps, None for no change.

        It alone then decides what is a gap, so breaks are dropped.
        """
        if max_gap is None or (max_gap == self.max_gap and self.breaks is None):
            return self
        return replace(self, max_gap=max_gap, breaks=None)

    def with_breaks(self, resumed: Ints | Bools) -> Self:
        """The same fixes, where the step into each of the fixes `resumed` is a gap."""
        breaks = self.timestamps[resumed]
        return replace(self, breaks=breaks if self.breaks is None else self.breaks.union(breaks))

    def take(self, fixes: Fixes | Bools, name: str | None = None) -> Self:
        """The fixes chosen by a slice, rising indices or a mask. Gaps stay gaps."""
        if not isinstance(fixes, slice) and np.ndim(fixes) != 1:
            raise TypeError(f"take needs a slice, a list of indices or a mask, not {fixes!r}.")
        timestamps = self.timestamps[fixes]
        if len(timestamps) == 0:
            raise ValueError("The selection holds no fix.")
        return replace(
            self,
            x=np.ascontiguousarray(self.x[fixes]),
            y=np.ascontiguousarray(self.y[fixes]),
            time=elapsed_time(timestamps),
            timestamps=timestamps,
            attributes=self.attributes.iloc[fixes],
            name=self.name if name is None else name,
            max_gap=self._inherited_max_gap(fixes),
        )

    def _inherited_max_gap(self, fixes: Fixes | Bools) -> Duration | None:
        """Hand the default threshold down to a part, whose own few steps say little."""
        if self.max_gap not in (None, WEEK_RULE) or self.gap_threshold == math.inf:
            return self.max_gap
        # Taking every k-th fix lengthens all steps, which must not make them gaps.
        skipped = median_stride(fixes, len(self)) - 1
        return self.gap_threshold + (skipped and skipped * self.median_step)

    def pieces(self, ranges: Mapping[str, tuple[int, int]]) -> dict[str, Self]:
        """For each name, the track from a first to a last fix, both included."""
        with collector_paused():
            return {name: self.take(slice(a, b + 1), name) for name, (a, b) in ranges.items()}

    def between(self, start: Any = None, end: Any = None) -> Self:
        """The fixes from `start` to `end`, both included. "2014-05" stands for that whole month."""
        return self.take(fixes_between(self.timestamps, start, end))

    def __getitem__(self, fixes: slice) -> Self:
        """`track[10:50]` slices by index, and `track["2014-04":"2014-05"]` by time."""
        if not isinstance(fixes, slice):
            raise TypeError(
                "A trajectory takes a slice. For a column use .attribute(name), "
                "and for single fixes .take(indices) or .to_dataframe()."
            )
        if all(isinstance(end, int | np.integer | None) for end in (fixes.start, fixes.stop)):
            return self.take(fixes)
        return self.between(fixes.start, fixes.stop)[:: fixes.step]

    def to_dataframe(self) -> pd.DataFrame:
        """A row a fix, indexed as the input was: time, position, derived and recorded values."""
        own = replace(self, x=self.x.copy(), y=self.y.copy())  # whose arrays the table can keep
        values = (self.timestamps, own.x, own.y, *map(own.derived, DERIVED_ATTRIBUTES))
        columns = dict(zip(_own_columns(self.is_geographic), values, strict=True))
        table = pd.DataFrame(columns, index=self.attributes.index, copy=False)
        return pd.concat([table, self.attributes], axis="columns")

    def __repr__(self) -> str:
        kind = "geographic" if self.is_geographic else f"planar in {self.length_unit}"
        origin = ", simulated" if self.simulated else ""
        return f"<Trajectory {self.name!r}: {len(self):,} fixes, {kind}{origin}>"

    def _repr_html_(self) -> str:
        sample = np.unique(np.linspace(0, len(self) - 1, SKETCH_FIXES).astype(np.int64))
        east, north = self.offsets(np.full(len(sample), len(self) // 2), sample)
        points = np.column_stack([east, north if self.y_down else -north])
        remark = " (simulated)" if self.simulated and "simulated" not in self.name.lower() else ""
        return summary_html(self.name, remark, self._facts(), points)

    def _facts(self) -> dict[str, str]:
        kind = "longitude and latitude" if self.is_geographic else f"planar, in {self.length_unit}"
        span = f"{self.format_time(0)} to {self.format_time(-1)}"
        facts = {
            "Fixes": f"{len(self):,} ({kind})",
            "Time": f"{span} ({format_quantity(self.duration, self.time_unit)})",
            "Length": format_quantity(self.length, self.length_unit),
        }
        if len(self) > 1:
            facts["Median step"] = format_quantity(self.median_step, self.time_unit)
        if len(self.gaps):
            facts["Gaps"] = f"{len(self.gaps):,}"
        if names := list(self.attributes.columns):
            facts["Recorded"] = short_list(names)
        return facts

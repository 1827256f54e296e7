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
from .attributes import DERIVED_ATTRIBUTES
from .collector import collector_paused
from .columns import attribute_table, coordinate_column, elapsed_time, is_numeric, time_column
from .durations import Duration
from .gaps import (
    WEEK_RULE,
    check_max_gap,
    median_stride,
)
from .positions import Fixes, Positions
from .schedule import Schedule
from .selection import fixes_between
from .source_files import SOURCE_FILES
from .summary import SKETCH_FIXES, short_list, summary_html
from .units import format_quantity

Attributes: TypeAlias = Mapping[str, ArrayLike] | pd.DataFrame | None


def _own_columns(is_geographic: bool) -> tuple[str, ...]:
    return ("time", *(("lon", "lat") if is_geographic else ("x", "y")), *DERIVED_ATTRIBUTES)


@dataclass(frozen=True, eq=False, repr=False)
class Trajectory(Schedule, Positions):
    """One individual's fixes, in order of time.

    Make one with `from_lonlat`, `from_xy` or `read_track`. `track[10:50]` slices it by index, and
    `track["2014-04":"2014-05"]` by time. Its arrays are shared with results, so don't change them.

    Args:
        x, y: Longitude and latitude in degrees if `is_geographic`, and else planar coordinates.
        time: The time since the first fix, in `time_unit`.
        timestamps: The UTC datetimes, or the numbers that were given as times.
        attributes: The recorded columns. Their index names each fix's row in the input.
        is_geographic: Whether the track is on the Earth.
        name, length_unit, time_unit, y_down, simulated, max_gap: As for `from_xy`.
        source_columns: The recorded columns that the times and positions were read from.
        source_files: The paths of the files that were read.
        breaks: The timestamps at which an interrupted recording resumed.
        set_aside: The outliers that the reader took out, with `x`, `y`, `time` and `reason`.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 3, 3], [0, 4, 9], [0, 1, 2])
        >>> len(track), track.length, track.attribute("speed").tolist()
        (3, 10.0, [5.0, 5.0, nan])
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
        """A track on the Earth, which is measured in metres on the WGS84 ellipsoid.

        Args:
            lon, lat: The position of each fix, in degrees.
            time, attributes, name, time_unit, simulated, max_gap: As for `from_xy`.
        """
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
        """A track in a plane, where north is +y. Missing values are refused.

        Args:
            x, y: The position of each fix.
            time: Rising datetimes, timedeltas or numbers. Datetimes without a zone are UTC.
            attributes: Further columns, as a DataFrame or by name, with one value a fix.
            name: The individual's name.
            length_unit: The unit of x and y. The default is "m".
            time_unit: The unit of times that are numbers, such as "min" or "frame". The default
                is "s".
            y_down: Whether to draw y downwards, as image rows run. Off by default.
            simulated: Whether to mark the track as simulated wherever it is shown.
            max_gap: The longest step that is no gap, such as "2D". By default it suits the steps.
        """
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

    @property
    def length(self) -> float:
        """The sum of the steps' lengths."""
        return float(self.distance_along[-1])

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
        """A derived attribute, computed once and shared. `attribute` gives a copy to change.

        Args:
            name: Such as "speed".
        """
        if name not in self._derived:
            self._derived[name] = DERIVED_ATTRIBUTES[name].compute(self)
        return self._derived[name]

    def attribute(self, name: str) -> Floats:
        """One float a fix, NaN where the value is missing. The array is the caller's to change.

        Args:
            name: A numeric recorded column, or "step_length", "step_duration", "speed", "heading",
                "turning_angle" or "net_displacement". Angles are in radians.
        """
        if name in DERIVED_ATTRIBUTES:
            return self.derived(name).copy()
        if name in self.attributes and is_numeric(column := self.attributes[name]):
            return column.to_numpy(np.float64, copy=True, na_value=np.nan)
        fault = "is not numeric" if name in self.attributes else "is unknown"
        raise ValueError(
            f"The attribute {name!r} {fault}. This track has: {', '.join(self.attribute_names)}."
        )

    def recorded(self, name: str) -> pd.Series:
        """A recorded column of any type, such as one of labels.

        Args:
            name: The column's name.
        """
        if name not in self.attributes:
            known = ", ".join(self.attributes.columns) or "none"
            raise ValueError(f"The column {name!r} is unknown. This track has: {known}.")
        return self.attributes[name]

    def with_attributes(self, **columns: ArrayLike) -> Self:
        """The same fixes with recorded columns added or replaced.

        Args:
            **columns: For each column's name, one value for all fixes or one for each.
        """
        table = self.attributes.copy(deep=False)
        for name, values in columns.items():
            table[name] = getattr(values, "array", values)
        own = _own_columns(self.is_geographic)
        return replace(self, attributes=attribute_table(table, len(self), own))

    def attribute_unit(self, name: str) -> str:
        """The unit of a derived attribute; that of a recorded one is unknown, and empty.

        Args:
            name: The attribute's name.
        """
        template = DERIVED_ATTRIBUTES[name].unit if name in DERIVED_ATTRIBUTES else ""
        return template.format(length=self.length_unit, time=self.time_unit)

    def with_max_gap(self, max_gap: Duration | None) -> Self:
        """The same fixes with another limit for gaps. It alone decides, so breaks are dropped.

        Args:
            max_gap: The longest step that is no gap, such as "2D". `math.inf` turns gaps off, and
                None changes nothing.
        """
        if max_gap is None or (max_gap == self.max_gap and self.breaks is None):
            return self
        return replace(self, max_gap=max_gap, breaks=None)

    def with_breaks(self, resumed: Ints | Bools) -> Self:
        """The same fixes, where the step into each of the fixes `resumed` is a gap.

        Args:
            resumed: The numbers of those fixes, or a mask.
        """
        breaks = self.timestamps[resumed]
        return replace(self, breaks=breaks if self.breaks is None else self.breaks.union(breaks))

    def take(self, fixes: Fixes | Bools, name: str | None = None) -> Self:
        """The fixes chosen by a slice, rising indices or a mask. Gaps stay gaps.

        Args:
            fixes: The fixes to keep.
            name: The new track's name. By default, this one's.
        """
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
        """For each name, the track from a first to a last fix, both included.

        Args:
            ranges: A first and a last fix for each name.
        """
        with collector_paused():
            return {name: self.take(slice(a, b + 1), name) for name, (a, b) in ranges.items()}

    def between(self, start: Any = None, end: Any = None) -> Self:
        """The fixes in a span of time, both ends included.

        Args:
            start, end: Datetimes, numbers or texts. "2014-05" stands for that whole month, and the
                default, None, leaves that side open.
        """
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

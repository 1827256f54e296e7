"""The trajectory of one individual."""

import gc
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from ..checks import check_positive
from . import ground
from .attributes import DERIVED_ATTRIBUTES, EARLIER, LATER
from .columns import attribute_table, coordinate_column, elapsed_time, is_numeric, time_column
from .durations import Duration, is_clock_duration, parse_duration
from .gaps import default_threshold, inherited_max_gap
from .selection import fixes_between
from .summary import summary_html

Attributes: TypeAlias = Mapping[str, ArrayLike] | pd.DataFrame | None
Fixes = slice | Ints


def _own_columns(is_geographic: bool) -> tuple[str, ...]:
    return ("time", *(("lon", "lat") if is_geographic else ("x", "y")), *DERIVED_ATTRIBUTES)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """While tracks are made by the thousand, it would spend half the time rescanning them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass(frozen=True, eq=False, repr=False)
class Trajectory:
    """Fixes in order of time. Make one with `from_lonlat`, `from_xy` or `read_track`.

    `x` and `y` are longitude and latitude if `is_geographic`. `time` counts from the first fix,
    and `timestamps` are the UTC datetimes or the numbers given. The index of `attributes` names
    each fix's row in the input, and `source_columns` are those of them that the times and
    positions were read from. Arrays are shared with results: don't change them in place.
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
    _derived: dict[str, Floats] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self.max_gap is not None:
            check_positive("max_gap", self.to_time_units(self.max_gap, "max_gap"))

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

    def offsets(self, origins: Fixes, targets: Fixes) -> tuple[Floats, Floats]:
        """How far east and north, on the ground, each target fix lies from its origin fix."""
        if self.is_geographic:
            return ground.ground_offsets(self.cartesian[origins], self.cartesian[targets])
        return self.x[targets] - self.x[origins], self.y[targets] - self.y[origins]

    @cached_property
    def steps(self) -> tuple[Floats, Floats]:
        """The offsets from each fix to the next."""
        return self.offsets(EARLIER, LATER)

    @cached_property
    def distance_along(self) -> Floats:
        """The length travelled up to each fix."""
        return np.append(0.0, np.cumsum(self._shared("step_length")[:-1]))

    @property
    def attribute_names(self) -> tuple[str, ...]:
        """The numeric attributes, derived and recorded, that `attribute` accepts."""
        recorded = (str(name) for name, column in self.attributes.items() if is_numeric(column))
        return (*DERIVED_ATTRIBUTES, *recorded)

    def _shared(self, name: str) -> Floats:
        """A derived attribute, computed once."""
        if name not in self._derived:
            self._derived[name] = DERIVED_ATTRIBUTES[name].compute(self)
        return self._derived[name]

    def attribute(self, name: str) -> Floats:
        """One float a fix, NaN where the value is missing. The array is the caller's to change."""
        if name in DERIVED_ATTRIBUTES:
            return self._shared(name).copy()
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

    @property
    def gap_threshold(self) -> float:
        """The longest step that is no gap: `max_gap`, or else the default for this track."""
        if self.max_gap is not None:
            return self.to_time_units(self.max_gap)
        return default_threshold(self)

    @cached_property
    def gaps(self) -> Ints:
        """The fixes that start a step longer than `gap_threshold`."""
        if self.gap_threshold >= self.duration:
            return np.empty(0, np.int64)
        return np.flatnonzero(np.diff(self.time) > self.gap_threshold + self.time_slack)

    @property
    def stretches(self) -> list[tuple[int, int]]:
        """The first and last fix of each part between gaps. A lone fix is both."""
        firsts, lasts = [0, *(self.gaps + 1).tolist()], [*self.gaps.tolist(), len(self) - 1]
        return list(zip(firsts, lasts, strict=True))

    def with_max_gap(self, max_gap: Duration | None) -> Self:
        """The same fixes with another `max_gap`: `math.inf` for no gaps, None for no change."""
        return self if max_gap in (None, self.max_gap) else replace(self, max_gap=max_gap)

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
            max_gap=inherited_max_gap(self, fixes),
        )

    def pieces(self, ranges: Mapping[str, tuple[int, int]]) -> dict[str, Self]:
        """For each name, the track from a first to a last fix, both included."""
        with _collector_paused():
            return {
                name: self.take(slice(first, last + 1), name)
                for name, (first, last) in ranges.items()
            }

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
        values = (self.timestamps, own.x, own.y, *map(own._shared, DERIVED_ATTRIBUTES))
        columns = dict(zip(_own_columns(self.is_geographic), values, strict=True))
        table = pd.DataFrame(columns, index=self.attributes.index, copy=False)
        return pd.concat([table, self.attributes], axis="columns")

    def __repr__(self) -> str:
        kind = "geographic" if self.is_geographic else f"planar in {self.length_unit}"
        origin = ", simulated" if self.simulated else ""
        return f"<Trajectory {self.name!r}: {len(self):,} fixes, {kind}{origin}>"

    def _repr_html_(self) -> str:
        return summary_html(self)

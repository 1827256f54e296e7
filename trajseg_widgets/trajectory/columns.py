"""Checks that turn what users pass into the columns of a trajectory."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import infer_dtype, is_list_like

from ..arrays import Floats
from ..checks import check_choice
from .durations import SECONDS_IN

READER_ADVICE = "read_track sorts a table's rows, and sets aside and counts the unusable ones."
LARGEST_NUMBER = 1e100
NUMERIC_OBJECTS = ("boolean", "integer", "floating", "mixed-integer-float", "decimal")


def _unmasked(values: Any) -> Any:
    """Masked values as missing ones; numpy would hand over whatever lies under the mask."""
    return pd.Series(values) if np.ma.is_masked(values) and values.ndim == 1 else values


def coordinate_column(name: str, values: ArrayLike, limit: float = LARGEST_NUMBER) -> Floats:
    """`values` as floats, all finite and within ±`limit`."""
    column = np.asarray(_unmasked(values), dtype=np.float64)
    if column.ndim != 1:
        raise ValueError(f"{name} must hold one number a fix, but has shape {column.shape}.")
    if len(column) and not -limit <= column.min() <= column.max() <= limit:
        fix = int(np.argmin(np.abs(column) <= limit))
        raise ValueError(f"{name} is {column[fix]} at fix {fix}. {READER_ADVICE}")
    return column


def time_column(values: Any, unit: str = "s") -> pd.Index:
    """Numbers as they are, timedeltas as numbers of `unit`, and anything else as UTC datetimes."""
    if not is_list_like(values):
        raise TypeError(f"time must hold one value a fix, such as range(n), not {values!r}.")
    times = pd.Index(_unmasked(values), copy=True).infer_objects().rename("time")
    if isinstance(times, pd.TimedeltaIndex):
        check_choice("With timedeltas, time_unit", unit, SECONDS_IN)
        return times.total_seconds() / SECONDS_IN[unit]
    if isinstance(times, pd.DatetimeIndex):
        return times.tz_localize("UTC") if times.tz is None else times.tz_convert("UTC")
    if pd.api.types.is_numeric_dtype(times):
        return times
    try:
        return pd.to_datetime(times, utc=True, format="ISO8601")
    except (ValueError, TypeError) as error:
        raise ValueError(
            "time must hold numbers, datetimes or ISO 8601 texts; "
            "read_track understands other spellings."
        ) from error


def elapsed_time(times: pd.Index) -> Floats:
    """Time since the first fix, which must rise from each fix to the next."""
    if isinstance(times, pd.DatetimeIndex):
        moments = times.tz_localize(None).to_numpy()
        numbers = elapsed = (moments - moments[0]) / np.timedelta64(1, "s")
    else:
        numbers = times.to_numpy(np.float64)
        with np.errstate(invalid="ignore"):
            elapsed = numbers - numbers[0]
    rising = elapsed[1:] > elapsed[:-1]
    if rising.all() and -LARGEST_NUMBER <= numbers[0] <= numbers[-1] <= LARGEST_NUMBER:
        return elapsed
    if times.hasnans:
        raise ValueError(f"time is missing at fix {np.argmax(times.isna())}. {READER_ADVICE}")
    if rising.all() or not np.isfinite(elapsed).all():
        fix = int(np.argmax(np.abs(times)))
        raise ValueError(f"time is {times[fix]} at fix {fix}. {READER_ADVICE}")
    fix = int(np.argmin(rising)) + 1
    raise ValueError(
        f"time must increase, but fix {fix} ({times[fix]}) is not after "
        f"fix {fix - 1} ({times[fix - 1]}). {READER_ADVICE}"
    )


def is_numeric(column: pd.Series) -> bool:
    """Whether a column holds only numbers or truth values, apart from missing ones."""
    if column.dtype != object:
        return column.dtype.kind in "biuf"
    # The first cells usually show a column of text for what it is.
    cells = column.to_numpy()
    may_be = infer_dtype(cells[:100]) != "string"
    return may_be and infer_dtype(cells[pd.notna(cells)]) in NUMERIC_OBJECTS


def attribute_table(
    attributes: Mapping[str, ArrayLike] | pd.DataFrame | None, size: int, reserved: Collection[str]
) -> pd.DataFrame:
    """The recorded columns, with "recorded_" before any name in `reserved`."""
    if attributes is None:
        return pd.DataFrame(index=pd.RangeIndex(size))
    if isinstance(attributes, pd.DataFrame):
        table = attributes
    else:
        # Series are taken by position, as the coordinates are.
        columns = {name: getattr(values, "array", values) for name, values in attributes.items()}
        table = pd.DataFrame(columns, index=None if columns else pd.RangeIndex(size))
    if len(table) != size:
        raise ValueError(f"The attributes have {len(table)} rows, but there are {size} fixes.")
    names = [str(name) for name in table.columns]
    if len(set(names)) < len(names):
        raise ValueError(f"Attribute names must differ, but they are {names}.")
    for position, name in enumerate(names):
        if name in reserved:
            while name in names or name in reserved:
                name = f"recorded_{name}"
            names[position] = name
    return table.set_axis(names, axis="columns")

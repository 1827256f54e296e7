"""Finding a table's times, and reading them as UTC datetimes or as numbers."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints
from ..trajectory.durations import SECONDS_IN
from . import columns
from .date_text import parse_dates
from .numbers import is_text, looks_like_number, sample, to_numbers
from .options import ReadOptions
from .questions import ReaderQuestion
from .time_zones import LIKELY_ZONES, local_to_utc, require_no_clock_change

EXCEL_DAYS_TO_1970 = 25_569
# Counted from 1970, these are 1973 and 2223. Fewer seconds are a stopwatch's, not a date.
EPOCH_SECONDS = (1e8, 8e9)
# Tags and databases write dates beyond these for "unknown".
EARLIEST, LATEST = pd.Timestamp("1800", tz="UTC"), pd.Timestamp("2250", tz="UTC")
CALENDAR_PARTS = ("year", "month", "day", "hour", "minute", "second")
_CLOCK = re.compile(r"(1899-12-3\d |1900-01-01 )?\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([AaPp][Mm]|Z)?")


@dataclass(frozen=True)
class Times:
    """One time a row, missing where the row has none or it is unreadable."""

    values: pd.Series
    columns: tuple[str, ...]
    missing: Bools
    unit: str = "s"
    note: str = ""


def find_times(
    frame: pd.DataFrame, individuals: Ints, is_geographic: bool, options: ReadOptions
) -> Times:
    """Read the times that `options` name, or else those with the usual names."""
    if options.get("time") is False:
        count = pd.Series(individuals).groupby(individuals).cumcount()
        return Times(count, (), np.zeros(len(frame), bool), options.get("time_unit") or "step")
    names = _choose_columns(frame, options)
    missing = frame[list(names)].isna().any(axis="columns").to_numpy()
    column = _combined(frame, names)
    if column.dtype.kind == "m":
        return Times(column.dt.total_seconds(), names, missing)

    if _holds_numbers(column) and "time_format" not in options:
        values, unit, note = _from_numbers(column, is_geographic, options)
        if options.get("time_unit") != "excel":
            return Times(values, names, missing, unit, note)
        column = values.dt.tz_localize(None).rename(column.name)
    values, note = _from_dates(column, individuals, options)
    if values.count() < (~missing).sum() / 2:
        example = column[values.isna() & ~missing].iloc[0]
        raise ReaderQuestion(
            f"Most times in {column.name!r}, such as {str(example)!r}, are no date that can be"
            " read. Give their format as for strptime, like '%d.%m.%Y %H:%M'.",
            "time_format",
            [],
        )
    return Times(values, names, missing, note=note)


def _choose_columns(frame: pd.DataFrame, options: ReadOptions) -> tuple[str, ...]:
    if "time" in options:
        given = options["time"]
        parts = given if isinstance(given, list | tuple) and given else [given]
        return tuple(columns.named(list(frame.columns), part, "time") for part in parts)

    def likely(keys: tuple[str, ...]) -> list[str]:
        filled = (name for name in columns.recognised(frame, keys) if frame[name].notna().any())
        return sorted(filled, key=lambda name: columns.utc_offset(name) is None)

    clocks = [name for name in likely((*columns.CLOCK, "timestamp")) if _holds_clock(frame[name])]
    moments = [name for name in likely(columns.MOMENT) if name not in clocks]
    if moments:
        return _alone(frame, moments[0], likely(columns.DATE)[:1])
    if clocks and (dates := likely(columns.DATE)):
        return dates[0], clocks[0]
    parts = columns.recognised(frame, CALENDAR_PARTS)
    if [columns.key(part) for part in parts[:3]] == list(CALENDAR_PARTS[:3]):
        plain = [name for name in likely(("time", "t")) if name not in clocks]
        if plain:
            return _alone(frame, plain[0], parts[:3])
        return (*parts[:3], *(clocks[:1] or parts[3:]))
    hours = columns.recognised(frame, CALENDAR_PARTS[3:])
    if hours and columns.key(hours[0]) == "hour" and (dates := likely(columns.DATE)):
        return dates[0], *hours
    found = likely(columns.TIME) or [
        name
        for name in frame.columns
        if frame[name].dtype.kind == "M" or re.search("time|date", columns.key(name))
    ]
    if len(found) == 1 or (found and columns.key(found[0]) in columns.TIME):
        return _alone(frame, found[0], likely(columns.DATE)[:1])
    problem = "Several columns may hold the time." if found else "No column is known as the time."
    answers = {False: "number the fixes"} | dict.fromkeys(frame.columns, "")
    raise ReaderQuestion(problem, "time", found or answers)


def _alone(frame: pd.DataFrame, name: str, date: list[str]) -> tuple[str]:
    """A column as the whole time, unless its numbers may be the clock times of a `date`."""
    column = frame[name]
    if date and name not in date and _holds_numbers(column) and to_numbers(column).max() <= 240_000:
        raise ReaderQuestion(
            f"The numbers in {name!r}, such as {column.dropna().iloc[0]}, may be times of day.",
            "time",
            {(*date, name): "a date and its clock time", name: "these numbers alone"},
        )
    return (name,)


def _as_clock(column: pd.Series) -> pd.Series:
    """Spell numbers such as 93000, or 930 if none is longer, as 09:30:00."""
    if not _holds_numbers(column):
        return column
    numbers = to_numbers(column)
    digits = numbers * 100 if numbers.max() <= 2400 else numbers
    fits = digits.between(0, 235_959.999) & (digits % 100 < 60) & (digits % 10_000 < 6000)
    if numbers.max() <= 24 or fits.sum() < 0.9 * numbers.count():
        raise ValueError(
            f"The numbers in {column.name!r} are no clock times such as 93000 or 930 for 9:30."
            " If they count hours, call the column 'hour'."
        )
    text = digits.where(fits).map("{:013.6f}".format).astype("string")
    return text.str.replace(r"^(\d\d)(\d\d)", r"\1:\2:", regex=True).str.removesuffix(".000000")


def _holds_clock(column: pd.Series) -> bool:
    cells = sample(column) if is_text(column) else []
    return sum(1 for cell in cells if _CLOCK.fullmatch(cell)) > len(cells) / 2


def _holds_numbers(column: pd.Series) -> bool:
    if not is_text(column):
        return column.dtype.kind in "iuf"
    cells = sample(column)
    numbers = (cell for cell in cells if looks_like_number(cell) and cell.count(".") < 2)
    return sum(1 for _ in numbers) > len(cells) / 2


def _combined(frame: pd.DataFrame, names: tuple[str, ...]) -> pd.Series:
    """One column from a date and a clock time, or from parts such as year, month and day."""
    first, *rest = (frame[name] for name in names)
    if rest and columns.key(names[1]) == "hour" and _holds_numbers(rest[0]):
        hour, *finer = (_as_text(to_numbers(part)).str.zfill(2) for part in rest)
        rest = [hour.str.cat(finer, sep=":") if finer else hour + ":00"]
    elif len(rest) >= 2:
        ends_in_clock = _holds_clock(rest[-1]) or columns.key(names[-1]) in ("time", "t")
        clock = [_as_clock(rest.pop())] if ends_in_clock else []
        parts = dict(zip(CALENDAR_PARTS, map(to_numbers, [first, *rest]), strict=False))
        first, rest = pd.to_datetime(pd.DataFrame(parts), errors="coerce"), clock
    else:
        rest = [_as_clock(part) for part in rest]
    for part in rest:
        date = _as_text(first).str.strip().str.replace(r"[ T]0?0:00(:00)?$", "", regex=True)
        first = date + " " + _as_text(part).str.replace(r"^\d{4}-\d\d-\d\d ", "", regex=True)
    return first.rename(" and ".join(names))


def _as_text(column: pd.Series) -> pd.Series:
    whole = column.convert_dtypes() if column.dtype.kind == "f" else column
    return whole.astype("string")


def _from_dates(
    column: pd.Series, individuals: Ints, options: ReadOptions
) -> tuple[pd.Series, str]:
    """UTC datetimes, and a note on what was assumed."""
    name, timezone = str(column.name), options.get("timezone")
    if column.dtype.kind == "M":
        times = pd.to_datetime(column, utc=True, cache=False).astype("datetime64[us, UTC]")
        zoned = np.full(len(column), column.dt.tz is not None)
    else:
        text = _as_text(column)
        if _holds_clock(text) and "time_format" not in options:
            raise ValueError(
                f"{name!r} holds clock times with no date. Name both columns, as in"
                f" time=('date', {name!r}), or pass time_format='%H:%M:%S' if all are of one day."
            )
        times, zoned = parse_dates(text, options)
    times = times.where(times.between(EARLIEST, LATEST))
    if timezone == "UTC" or zoned.all():
        return times, ""
    clock = times.dt.tz_localize(None).mask(zoned)
    if timezone is not None:
        return times.where(zoned, local_to_utc(clock, individuals, timezone)), ""
    if (offset := columns.utc_offset(name)) is not None:
        return times.where(zoned, times - pd.Timedelta(hours=offset)), ""
    if clock.isna().all():
        return times, ""
    if columns.names_local_time(name):
        problem = f"The name {name!r} tells of local times, but not exactly of which zone."
        raise ReaderQuestion(problem, "timezone", LIKELY_ZONES)
    require_no_clock_change(clock, individuals, name)
    return times, "The times state no zone, and were taken as UTC (timezone= changes that)."


def _from_numbers(
    column: pd.Series, is_geographic: bool, options: ReadOptions
) -> tuple[pd.Series, str, str]:
    """Datetimes or numbers, their unit, and a note on what was assumed."""
    numbers = to_numbers(column, options.get("decimal"))
    numbers = numbers.where(numbers.abs() < 9e18)
    typical = numbers.quantile(interpolation="lower") if numbers.count() else 0.0
    stated = columns.unit_in(column.name)
    unit = options.get("time_unit") or (stated if stated in SECONDS_IN else None)
    if unit is None and columns.key(column.name) in columns.FRAME and not is_geographic:
        unit = "frame"
    note = ""
    if unit is None:
        dates = {name: _as_dates(pd.Series([typical]), name)[0] for name in ("excel", *SECONDS_IN)}
        recent = {name: date for name, date in dates.items() if 1985 < date.year < 2060}
        is_dated = columns.key(column.name) not in ("time", "t") and recent.keys() - {"s", "h"}
        if is_geographic or is_dated or typical > EPOCH_SECONDS[1]:
            raise _unit_question(str(column.name), typical, recent)
        unit, note = "s", "The times were taken as seconds (time_unit= changes that)."
    if unit == "excel" or typical * SECONDS_IN.get(unit, 0) > EPOCH_SECONDS[0]:
        return _as_dates(numbers, unit), "s", note
    if unit in SECONDS_IN.keys() - {"s"}:
        return numbers * SECONDS_IN[unit], "s", note
    return numbers, unit, note


def _as_dates(numbers: pd.Series, unit: str) -> pd.Series:
    if unit == "excel":
        # A spreadsheet's days carry no more than milliseconds.
        seconds = ((numbers - EXCEL_DAYS_TO_1970) * SECONDS_IN["d"]).round(3)
    else:
        seconds = numbers * SECONDS_IN[unit]
    microseconds = (seconds.where(seconds.abs() < EPOCH_SECONDS[1]) * 1e6).round()
    return pd.Series(microseconds.to_numpy().astype("M8[us]"), numbers.index).dt.tz_localize("UTC")


def _unit_question(name: str, typical: float, dates: dict[str, pd.Timestamp]) -> ReaderQuestion:
    titles = {"s": "seconds", "ms": "milliseconds", "min": "minutes", "h": "hours", "d": "days"}
    answers: dict[object, str] = {
        unit: f"{'spreadsheet days' if unit == 'excel' else 'since 1970'}: {date:%Y-%m-%d %H:%M}"
        for unit, date in dates.items()
    }
    answers |= {unit: title for unit, title in titles.items() if unit not in answers}
    problem = f"The times in {name!r} are numbers, such as {typical:.14g}, of unknown unit."
    if re.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6})?", f"{typical:.0f}"):
        formats = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
        return ReaderQuestion(problem, "time_format", [formats[len(f"{typical:.0f}")]])
    return ReaderQuestion(problem, "time_unit", answers)

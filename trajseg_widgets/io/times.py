"""Reading a table's times as UTC datetimes or as numbers."""

import re
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints
from ..trajectory.durations import SECONDS_IN
from . import columns
from .date_text import parse_dates
from .numbers import holds_numbers, to_numbers
from .options import ReadOptions
from .questions import ReaderQuestion
from .time_columns import as_text, choose_time_columns, holds_clock, joined
from .time_zones import LIKELY_ZONES, local_to_utc, require_no_clock_change

EXCEL_DAYS_TO_1970 = 25_569
# Counted from 1970, these are 1973 and 2223. Fewer seconds are a stopwatch's, not a date.
EPOCH_SECONDS = (1e8, 8e9)
# Tags and databases write dates beyond these for "unknown".
EARLIEST, LATEST = pd.Timestamp("1800", tz="UTC"), pd.Timestamp("2250", tz="UTC")
_DAY_PAST_TWELVE = re.compile(r"(\d\d?[-/.])?(1[3-9]|[23]\d)[-/.]\d")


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
    names = choose_time_columns(frame, options)
    missing = frame[list(names)].isna().any(axis="columns").to_numpy()
    _require_dates_unswapped(frame[names[0]])
    column = joined(frame, names)
    if column.dtype.kind == "m":
        return Times(column.dt.total_seconds(), names, missing)

    if holds_numbers(column) and "time_format" not in options:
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


def _require_dates_unswapped(column: pd.Series) -> None:
    """A spreadsheet that expects the other order reads 02/01/2024 amiss, and 13/01/2024 not."""
    if column.dtype != object:
        return
    converted = [cell for cell in column if isinstance(cell, datetime)]
    if converted and all(cell.day <= 12 for cell in converted):
        for cell in column:
            if isinstance(cell, str) and _DAY_PAST_TWELVE.match(cell):
                raise ValueError(
                    f"In {column.name!r}, some cells are dates, such as {converted[0]:%Y-%m-%d},"
                    f" and some are text, such as {cell!r}. A spreadsheet has probably swapped"
                    " day and month in the dates. Read the file that it was made from."
                )


def _from_dates(
    column: pd.Series, individuals: Ints, options: ReadOptions
) -> tuple[pd.Series, str]:
    """UTC datetimes, and a note on what was assumed."""
    name, timezone = str(column.name), options.get("timezone")
    if column.dtype.kind == "M":
        times = pd.to_datetime(column, utc=True, cache=False).astype("datetime64[us, UTC]")
        zoned = np.full(len(column), column.dt.tz is not None)
    else:
        text = as_text(column)
        if holds_clock(text) and "time_format" not in options:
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
    unit = options.get("time_unit") or _unit_in(column.name)
    if unit is None and columns.key(column.name) in columns.FRAME and not is_geographic:
        unit = "frame"
    note = ""
    if unit is None:
        dates = {name: _as_dates(pd.Series([typical]), name)[0] for name in ("excel", *SECONDS_IN)}
        recent = {name: date for name, date in dates.items() if 1985 < date.year < 2060}
        is_dated = columns.key(column.name) not in columns.PLAIN_TIME and recent.keys() - {"s", "h"}
        if is_geographic or is_dated or typical > EPOCH_SECONDS[1]:
            raise _unit_question(str(column.name), typical, recent)
        unit, note = "s", "The times were taken as seconds (time_unit= changes that)."
    if unit == "excel" or typical * SECONDS_IN.get(unit, 0) > EPOCH_SECONDS[0]:
        return _as_dates(numbers, unit), "s", note
    if unit in SECONDS_IN.keys() - {"s"}:
        return numbers * SECONDS_IN[unit], "s", note
    return numbers, unit, note


def _unit_in(name: object) -> str | None:
    """The unit of time that a name gives, as "time (hours)" and "time_ms" do."""
    word = columns.unit_in(name) or "".join(re.split(r"[ _.]", str(name).lower())[1:][-1:])
    unit = columns.UNIT_SYMBOLS.get(word, word)
    return unit if unit in SECONDS_IN else None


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

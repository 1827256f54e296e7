"""Reading a table's times as UTC datetimes or as numbers."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints
from ..trajectory.durations import SECONDS_IN
from . import columns
from .date_text import parse_dates
from .merged_cells import filled_down
from .numbers import holds_numbers, is_text, to_numbers
from .options import ReadOptions
from .positions import Positions
from .questions import ReaderQuestion
from .time_columns import choose_time_columns, holds_clock
from .time_parts import am_or_pm, am_pm_column, as_text, joined
from .time_zones import (
    require_no_clock_change,
    stated_zone,
    to_utc,
    without_zone_labels,
    zone_in_names,
)

EXCEL_DAYS_TO_1970 = 25_569
# Counted from 1970, these are 1973 and 2223. Fewer seconds are a stopwatch's, not a date.
EPOCH_SECONDS = (1e8, 8e9)
# Tags and databases write dates beyond these for "unknown".
EARLIEST, LATEST = pd.Timestamp("1800", tz="UTC"), pd.Timestamp("2250", tz="UTC")
_DAY_PAST_TWELVE = re.compile(r"(\d\d?[-/.])?(1[3-9]|[23]\d)[-/.]\d")


class Times(NamedTuple):
    """One time a row, missing where the row has none or it is unreadable.

    `assumed` maps an argument that wasn't given to what was assumed in its place. `zone` is the
    zone that the times were read in, or empty if they are numbers or each states its own.
    `remarks` and `cautions` are for the report.
    """

    values: pd.Series
    columns: tuple[str, ...]
    missing: Bools
    unit: str = "s"
    assumed: Mapping[str, str] = {}
    zone: str = ""
    remarks: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()


def find_times(
    frame: pd.DataFrame,
    individuals: Ints,
    positions: Positions,
    options: ReadOptions,
    preamble: Sequence[str],
) -> Times:
    """Read the times that `options` name, or else those with the usual names."""
    if options.get("time") is False:
        count = pd.Series(individuals).groupby(individuals).cumcount()
        return Times(count, (), np.zeros(len(frame), bool), options.get("time_unit") or "step")
    names = choose_time_columns(frame, individuals, positions.columns, options)
    frame = filled_down(frame, names[:-1], options)
    missing = frame[list(names)].isna().any(axis="columns").to_numpy()
    if missing.all():
        return Times(pd.Series(np.nan, frame.index), names, missing)
    _require_dates_unswapped(frame[names[0]])
    column = joined(frame, names)
    if column.dtype.kind == "m":
        return Times(column.dt.total_seconds(), names, missing)

    format, timezone, used = options.get("time_format", ""), options.get("timezone"), names
    assumed: dict[str, str] = {}
    if holds_numbers(column) and not format:
        values, unit, assumed = _from_numbers(column, positions.is_geographic, options)
        if unit != "excel":
            return Times(values, names, missing, unit, assumed)
        column = values.dt.tz_localize(None).rename(column.name)
    elif not re.search("%[HTXp]", format) and (half := am_pm_column(frame, column)):
        text = as_text(column) + " " + am_or_pm(frame[half])
        column, used = text.rename(column.name), (*names, half)
        options = options | {"time_format": format and f"{format} %p"}
    elif not format and is_text(column):
        column = without_zone_labels(column, timezone)

    values, zoned = _from_dates(column, options)
    if values.count() < (~missing).sum() / 2:
        example = column[values.isna() & ~missing].iloc[0]
        raise ReaderQuestion(
            f"Most times in {column.name!r}, such as {str(example)!r}, are no date that can be"
            " read. Give their format as for strptime, like '%d.%m.%Y %H:%M'.",
            "time_format",
            [],
        )
    if (zoned | values.isna()).all():
        return Times(values, used, missing, assumed=assumed)
    is_chosen = "time" in options
    if timezone and not is_chosen:
        timezone = zone_in_names(names) or timezone
    timezone = timezone or stated_zone(frame, names, preamble, is_chosen)
    if timezone != "UTC":
        clock = values.dt.tz_localize(None).mask(zoned)
        if timezone is None:
            require_no_clock_change(clock, individuals, str(column.name))
            assumed["timezone"] = "The times state no zone, and were taken as UTC"
        else:
            values = values.where(zoned, to_utc(clock, frame, individuals, timezone))
    return Times(values, used, missing, assumed=assumed, zone=timezone or "UTC")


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


def _from_dates(column: pd.Series, options: ReadOptions) -> tuple[pd.Series, Bools]:
    """Datetimes, read as UTC where they state no zone, and which of them do."""
    name = str(column.name)
    if column.dtype.kind == "M":
        times = pd.to_datetime(column, utc=True, cache=False).astype("datetime64[us, UTC]")
        zoned = np.full(len(column), column.dt.tz is not None)
    else:
        text = as_text(column)
        if holds_clock(text) and not options.get("time_format"):
            raise ValueError(
                f"{name!r} holds clock times with no date. Name both columns, as in"
                f" time=('date', {name!r}), or pass time_format='%H:%M:%S' if all are of one day."
            )
        times, zoned = parse_dates(text, options)
    return times.where(times.between(EARLIEST, LATEST)), zoned


def _from_numbers(
    column: pd.Series, is_geographic: bool, options: ReadOptions
) -> tuple[pd.Series, str, dict[str, str]]:
    """Datetimes or numbers, their unit, and what was assumed.

    The unit "excel" marks a spreadsheet's dates, which may be local times.
    """
    numbers = to_numbers(column, options.get("decimal"))
    numbers = numbers.where(numbers.abs() < 9e18)
    typical = numbers.quantile(interpolation="lower") if numbers.count() else 0.0
    stated = columns.unit_in(column.name, SECONDS_IN)
    unit = options.get("time_unit") or (stated if stated in SECONDS_IN else None)
    if unit is None and columns.key(column.name) in columns.FRAME and not is_geographic:
        unit = "frame"
    assumed = {}
    if unit is None:
        dates = {name: _as_dates(pd.Series([typical]), name)[0] for name in ("excel", *SECONDS_IN)}
        recent = {name: date for name, date in dates.items() if 1985 < date.year < 2060}
        is_dated = columns.key(column.name) not in columns.PLAIN_TIME and recent.keys() - {"s", "h"}
        if "date" in columns.key(column.name) and list(recent) == ["excel"] and (numbers % 1).any():
            unit, assumed = "excel", {"time_unit": "The times were taken as a spreadsheet's days"}
        elif is_geographic or is_dated or stated or typical > EPOCH_SECONDS[1]:
            raise _unit_question(str(column.name), typical, recent)
        else:
            unit, assumed = "s", {"time_unit": "The times were taken as seconds"}
    if unit == "excel" or typical * SECONDS_IN.get(unit, 0) > EPOCH_SECONDS[0]:
        return _as_dates(numbers, unit), "excel" if unit == "excel" else "s", assumed
    if unit in SECONDS_IN.keys() - {"s"}:
        return numbers * SECONDS_IN[unit], "s", assumed
    return numbers, unit, assumed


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
    answers["frame"] = "video frames"
    problem = f"The times in {name!r} are numbers, such as {typical:.14g}, of unknown unit."
    if re.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6})?", f"{typical:.0f}"):
        formats = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
        return ReaderQuestion(problem, "time_format", [formats[len(f"{typical:.0f}")]])
    return ReaderQuestion(problem, "time_unit", answers)

"""Joining a time that is spread over several columns."""

import re

import pandas as pd

from . import columns
from .numbers import holds_numbers, is_text, normalised, sample, to_numbers

DAY = pd.Timedelta(days=1)
_HALVES = {
    word: half
    for half, words in {"AM": "AM VORM 上午 午前 오전", "PM": "PM NACHM 下午 午後 오후"}.items()
    for word in words.split()
}


def joined(frame: pd.DataFrame, names: tuple[str, ...]) -> pd.Series:
    """One column from a date, or a year, month and day, and a clock time or its parts."""
    date, *clock = (frame[name] for name in names)
    is_in_parts = (
        len(clock) >= 2 and holds_numbers(date) and to_numbers(date).dropna().median() < 1e4
    )
    if is_in_parts:
        date, clock = _date_of(*map(to_numbers, [date, *clock[:2]])), clock[2:]
    if clock and (clock[0].dtype.kind == "m" or holds_numbers(clock[0])):
        since_midnight = _since_midnight(clock, is_in_parts)
        if is_in_parts:
            date, clock = date + since_midnight, []
        else:
            clock = [as_text(pd.Timestamp(0) + since_midnight.where(since_midnight < DAY))]
    for part in clock:
        day = as_text(date).str.strip().str.replace(r"[ T]0?0:00(:00)?$", "", regex=True)
        date = day + " " + as_text(part).str.replace(r"^\d{4}-\d\d-\d\d ?", "", regex=True)
    return date.rename(" and ".join(names))


def am_pm_column(frame: pd.DataFrame, times: pd.Series) -> str | None:
    """The column of AM and PM that goes with `times`, if those run from 1 to 12 o'clock."""
    hours = [re.search(r"[ T](\d\d?)[:.]\d\d(?:[:.]\d\d)*$", cell) for cell in sample(times)]
    if not hours or not all(hour and 1 <= int(hour[1]) <= 12 for hour in hours):
        return None
    for name, column in frame.items():
        cells = pd.Series(sample(column) if is_text(column) else [], dtype="string", name=name)
        if am_or_pm(cells).count() > len(cells) / 2:
            return str(name)
    return None


def am_or_pm(column: pd.Series) -> pd.Series:
    """Each cell as "AM" or "PM", or missing if it is neither."""
    text = normalised(column.astype("string")).str.replace(r"[\s.]", "", regex=True).str.upper()
    letters = {"A": "AM", "P": "PM"} if columns.key(column.name) == "ampm" else {}
    return text.map(_HALVES | letters).astype("string")


def _date_of(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
    year = year.mask(year < 69, year + 2000).mask(year.between(69, 99), year + 1900)  # As for %y.
    return pd.to_datetime(pd.DataFrame({"year": year, "month": month, "day": day}), errors="coerce")


def _since_midnight(parts: list[pd.Series], follows_day: bool) -> pd.Series:
    """From hours with any minutes and seconds, or from a number such as 93000 or 930 for 9:30."""
    if parts[0].dtype.kind == "m":
        return parts[0].astype("m8[us]")
    name, numbers = columns.key(parts[0].name), [to_numbers(part) for part in parts]
    is_hour = name in ("hour", "hh") or (follows_day and name not in columns.PLAIN_TIME)
    if len(parts) == 1 and not is_hour and 0 < numbers[0].max() < 1:
        # A spreadsheet keeps a clock time as a fraction of a day, and saves few of its digits.
        fractions = numbers[0].where(numbers[0] >= 0)
        return pd.to_timedelta((fractions * DAY.total_seconds()).round(), unit="s")
    if len(parts) > 1 or (is_hour and numbers[0].dropna().median() <= 24) or _are_hours(numbers[0]):
        return _clock_times(*numbers)
    clock = packed_clock_times(numbers[0])
    if clock.count() < 0.9 * numbers[0].count():
        raise ValueError(
            f"The numbers in {parts[0].name!r} are no clock times such as 93000 or 930 for 9:30."
            " If they are hours of the day, call the column 'hour'."
        )
    return clock


def _are_hours(numbers: pd.Series) -> bool:
    """Whether numbers can only be hours of the day, as 9 and 9.75 can. 9.5 may stand for 9:50."""
    return bool(numbers.max() <= 24 and not _minutes_after_point(numbers).any())


def _minutes_after_point(numbers: pd.Series) -> pd.Series:
    """The 30 of 9.30, for each number; none at all if some number's decimals can't be minutes."""
    minutes = ((numbers * 100).round(6) % 100).dropna()
    return minutes if minutes.isin(range(60)).all() else minutes.iloc[:0]


def packed_clock_times(numbers: pd.Series) -> pd.Series:
    """Read 93000, 930 or 9.30 as 9:30. Numbers that could all be hours, as 9.5 could, give NaT."""
    if numbers.max() <= 24 and (_minutes_after_point(numbers) % 25).any():
        numbers = (numbers * 100).round(6)
    digits = numbers * 100 if numbers.max() <= 2400 else numbers
    clock = _clock_times(digits // 10_000, digits // 100 % 100, digits % 100)
    return clock.where(pd.Series(digits.max() > 2400, clock.index))


def _clock_times(*parts: pd.Series) -> pd.Series:
    """The time since midnight from hours and any minutes and seconds; NaT if out of range."""
    seconds: pd.Series = sum(
        part.where((part >= 0) & (part < limit)) * size
        for part, limit, size in zip(parts, (25, 60, 61), (3600, 60, 1), strict=False)
    )
    return pd.to_timedelta((seconds * 1e6).round(), unit="us")


def as_text(column: pd.Series) -> pd.Series:
    """A column as text, in which whole numbers have no decimal point."""
    text = column.astype("string")
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text

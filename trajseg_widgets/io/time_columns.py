"""Finding the columns that hold a table's time, and joining a time that is spread over several."""

import re

import pandas as pd

from . import columns
from .numbers import holds_numbers, is_text, sample, to_numbers
from .options import ReadOptions
from .questions import ReaderQuestion

DAY = pd.Timedelta(days=1)
# A spreadsheet may put its first day before a clock time.
_CLOCK = re.compile(
    r"(1899-12-3\d |1900-01-01 )?\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([AaPp][Mm]|Z|[-+]\d\d(:?\d\d)?)?"
)


def choose_time_columns(frame: pd.DataFrame, options: ReadOptions) -> tuple[str, ...]:
    """The columns that `options` name, or else the likeliest: a date's first, then a clock's."""
    if "time" in options:
        given = options["time"]
        parts = given if isinstance(given, list | tuple) and given else [given]
        return tuple(columns.named(list(frame.columns), part, "time") for part in parts)

    def likely(keys: tuple[str, ...]) -> list[str]:
        filled = (name for name in columns.recognised(frame, keys) if frame[name].notna().any())
        return sorted(filled, key=lambda name: columns.utc_offset(name) is None)

    dates = likely(columns.DATE)
    clocks = [name for name in likely((*columns.CLOCK, "timestamp")) if holds_clock(frame[name])]
    moments = [name for name in likely(columns.MOMENT) if name not in clocks]
    if moments:
        return _alone(frame, moments[0], dates[:1])
    if clocks and dates:
        return _date_and_clock(dates[0], clocks)
    # Beside a whole time, its year or hour is a mere extract.
    if not dates or not _has_times_of_day(frame[dates[0]]):
        day, hours = _parts(frame, columns.DATE_PARTS), _parts(frame, columns.CLOCK_PARTS)
        if len(day) == len(columns.DATE_PARTS):
            plain = [name for name in likely(columns.PLAIN_TIME) if name not in clocks]
            return _alone(frame, plain[0], day) if plain else (*day, *(clocks[:1] or hours))
        if dates and hours:
            return dates[0], *hours
    found = likely(columns.TIME) or [
        name
        for name in frame.columns
        if frame[name].dtype.kind == "M" or re.search("time|date", columns.key(name))
    ]
    if len(found) == 1 or (found and columns.key(found[0]) in columns.TIME):
        return _alone(frame, found[0], dates[:1])
    problem = "Several columns may hold the time." if found else "No column is known as the time."
    answers = {False: "number the fixes"} | dict.fromkeys(frame.columns, "")
    raise ReaderQuestion(problem, "time", found or answers)


def _parts(frame: pd.DataFrame, spellings: tuple[tuple[str, ...], ...]) -> list[str]:
    """A column for each of the parts, up to the first that has none."""
    found = columns.recognised(frame, spellings[0]) if spellings else []
    return [found[0], *_parts(frame, spellings[1:])] if found else []


def _date_and_clock(date: str, clocks: list[str]) -> tuple[str, str]:
    """Around midnight, one zone's date with another's clock is a day off."""
    zones = {columns.utc_offset(name) for name in clocks}
    if len(zones) > 1 and columns.utc_offset(date) != columns.utc_offset(clocks[0]):
        problem = f"Several clock times may go with the dates in {date!r}."
        raise ReaderQuestion(problem, "time", [(date, clock) for clock in clocks])
    return date, clocks[0]


def _alone(frame: pd.DataFrame, name: str, date: list[str]) -> tuple[str]:
    """A column as the whole time, unless its numbers may be the clock times of a `date`."""
    column = frame[name]
    if date and name not in date and holds_numbers(column) and to_numbers(column).max() <= 240_000:
        raise ReaderQuestion(
            f"The numbers in {name!r}, such as {column.dropna().iloc[0]}, may be times of day.",
            "time",
            {(*date, name): "a date and its clock time", name: "these numbers alone"},
        )
    return (name,)


def holds_clock(column: pd.Series) -> bool:
    """Whether a column holds times of day, with no date."""
    if column.dtype.kind == "m":
        return bool(column.max() < DAY)
    cells = sample(column) if is_text(column) else []
    return sum(1 for cell in cells if _CLOCK.fullmatch(cell)) > len(cells) / 2


def _has_times_of_day(dates: pd.Series) -> bool:
    """Whether there are more than the two that midnight becomes in another zone."""
    clocks = (re.search(r"\d\d?:\d\d", cell) for cell in sample(dates))
    return len({clock.group() for clock in clocks if clock}) > 2


def joined(frame: pd.DataFrame, names: tuple[str, ...]) -> pd.Series:
    """One column from a date, or a year, month and day, and a clock time or its parts."""
    date, *clock = (frame[name] for name in names)
    is_in_parts = len(clock) >= 2 and holds_numbers(date) and to_numbers(date).median() < 10_000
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


def _date_of(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
    year = year.mask(year < 69, year + 2000).mask(year.between(69, 99), year + 1900)  # As for %y.
    return pd.to_datetime(pd.DataFrame({"year": year, "month": month, "day": day}), errors="coerce")


def _since_midnight(parts: list[pd.Series], follows_day: bool) -> pd.Series:
    """From hours with any minutes and seconds, or from a number such as 93000 or 930 for 9:30."""
    if parts[0].dtype.kind == "m":
        return parts[0].astype("m8[us]")
    name, numbers = columns.key(parts[0].name), [to_numbers(part) for part in parts]
    is_hour = name == "hour" or (follows_day and name not in columns.PLAIN_TIME)
    is_packed = len(parts) == 1 and not (is_hour and numbers[0].median() <= 24)
    if is_packed:
        digits = numbers[0] * 100 if numbers[0].max() <= 2400 else numbers[0]
        numbers = [digits // 10_000, digits // 100 % 100, digits % 100]
    seconds: pd.Series = sum(
        part.where((part >= 0) & (part < limit)) * size
        for part, limit, size in zip(numbers, (25, 60, 61), (3600, 60, 1), strict=False)
    )
    since_midnight = (seconds * 1e6).round().astype("m8[us]")
    if is_packed and (digits.max() <= 2400 or since_midnight.count() < 0.9 * digits.count()):
        raise ValueError(
            f"The numbers in {parts[0].name!r} are no clock times such as 93000 or 930 for 9:30."
            " If they are hours of the day, call the column 'hour'."
        )
    return since_midnight


def as_text(column: pd.Series) -> pd.Series:
    """A column as text, in which whole numbers have no decimal point."""
    whole = column.convert_dtypes() if column.dtype.kind == "f" else column
    return whole.astype("string")

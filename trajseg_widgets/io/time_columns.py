"""Finding the columns that hold a table's time: by their names, checked against their content."""

import re
from itertools import pairwise

import pandas as pd

from ..arrays import Ints
from . import columns
from .date_text import looks_like_date
from .numbers import holds_numbers, is_text, mostly, sample, to_numbers
from .options import ReadOptions, listed
from .questions import ReaderQuestion
from .raw_table import FILE, factorized, paired
from .time_parts import DAY, packed_clock_times

Names = tuple[str, ...]

# A spreadsheet may put its first day before a clock time.
_CLOCK = re.compile(
    r"(1899-12-3\d |1900-01-01 )?\d\d?[:h]\d\d(:\d\d([.,]\d+)?)?"
    r"\s?([AaPp]\.?\s?[Mm]\.?|Z|[-+]\d\d(:?\d\d)?)?"
)
_DOTTED_CLOCK = re.compile(r"([01]?\d|2[0-3])\.[0-5]\d\.[0-5]\d")


def choose_time_columns(
    frame: pd.DataFrame, individuals: Ints, position: Names, options: ReadOptions
) -> Names:
    """The columns that `options` name, or else the likeliest: a date's first, then a clock's.

    The columns of the `position` are never offered as a clock.
    """
    if "time" in options:
        return tuple(columns.named(list(frame), part, "time") for part in listed(options["time"]))
    frame = frame.drop(columns=FILE, errors="ignore")
    named = _by_name(frame, individuals)
    is_described = named and options.keys() & {"time_unit", "time_format"}
    if len(named) > 1 or is_described or (named and any(_times_of_day(frame[named[0]]))):
        return named

    # What the names gave is at best a day, a clock time or a number. The content may tell more.
    readings = _by_content(frame, individuals, named, position)
    if not named:
        used = {name for reading in readings for name in reading}
        hinted = [n for n in frame if re.search("time|date", columns.key(n)) and n not in used]
        readings += [(name,) for name in hinted if _varies(frame[name], individuals)]
    if named and not readings:
        return named
    if len(readings) == 1 and _is_beyond_doubt(frame, individuals, readings[0], named):
        return readings[0]
    answers = [names if len(names) > 1 else names[0] for names in [*readings, named] if names]
    if answers:
        raise ReaderQuestion("It is not certain which columns hold the time.", "time", answers)
    anything = {False: "number the fixes"} | dict.fromkeys(frame.columns, "")
    raise ReaderQuestion("No column is known as the time.", "time", anything)


def _by_content(
    frame: pd.DataFrame, individuals: Ints, named: Names, position: Names
) -> list[Names]:
    """The readings that tell more than the `named` column: whole times, or else mere dates."""
    clocks = [n for n in frame if holds_clock(frame[n]) and _varies(frame[n], individuals)]
    dated = [name for name in frame if _holds_dates(frame[name]) and name not in clocks]
    varying = [name for name in dated if _varies(frame[name], individuals)]
    moments = [name for name in varying if any(_times_of_day(frame[name]))]
    days = [name for name in named if name in dated]
    days = days or [name for name in varying or dated if name not in moments]
    whole: list[Names] = [(name,) for name in moments]
    whole += [(day, clock) for day in days for clock in clocks]
    packed: list[Names] = [
        (day, after)
        for day, after in pairwise(frame.columns)
        if day in days
        and after not in position
        and _may_be_clock(frame[after], frame[day], individuals)
    ]
    return packed + (whole or [(day,) for day in days if day in varying and day not in named])


def _is_beyond_doubt(frame: pd.DataFrame, individuals: Ints, reading: Names, named: Names) -> bool:
    """A clock time belongs to a date if the date alone would give a track the same time twice."""
    if len(reading) == 1:
        return not named
    day, clock = (frame[name] for name in reading)
    is_date = set(columns.unknown_time_words(day.name)) <= {"local"} or _varies(day, individuals)
    has_only_these = set(named) <= set(reading)
    return has_only_these and is_date and _repeats(day, individuals) and holds_clock(clock)


def _repeats(column: pd.Series, individuals: Ints) -> bool:
    """Whether some individual has the same value twice."""
    return bool(pd.Series(paired(individuals, factorized(column)[0])).duplicated().any())


def _may_be_clock(column: pd.Series, dates: pd.Series, individuals: Ints) -> bool:
    """Whether all of a column's numbers are clock times, such as 830, 8.30 or 83000, or hours."""
    if columns.key(column.name) in columns.KNOWN or not holds_numbers(column):
        return False
    numbers = to_numbers(column).dropna()
    may_be_hours = numbers.between(0, 24).all() and columns.unit_in(column.name) in (None, "h")
    # Beside one fix a day, numbers up to 12 are far more often satellites or speeds than hours.
    if may_be_hours and numbers.max() > (1 if _repeats(dates, individuals) else 12):
        return True
    clock = packed_clock_times(numbers)
    is_in_seconds = (clock.dt.microseconds == 0).all()
    return bool(clock.notna().all() and is_in_seconds and clock.max() > pd.Timedelta(hours=1))


def _varies(column: pd.Series, individuals: Ints) -> bool:
    """Whether a column changes within an individual, as a time does and a date of birth doesn't."""
    for size in (1000, len(column)):  # The first rows usually tell.
        codes = factorized(column.iloc[:size])[0]
        owners = individuals[:size][codes >= 0]
        n_owners = len(pd.unique(owners))
        if len(pd.unique(paired(owners, codes[codes >= 0]))) > n_owners:
            return True
    return 0 < len(owners) == n_owners


def _by_name(frame: pd.DataFrame, individuals: Ints) -> Names:
    def likely(keys: tuple[str, ...]) -> list[str]:
        filled = (name for name in columns.recognised(frame, keys) if frame[name].notna().any())
        return sorted(filled, key=lambda name: columns.utc_offset(name) is None)

    def varying(names: list[str]) -> str | None:
        return next((name for name in names if _varies(frame[name], individuals)), None)

    dates = likely(columns.DATE)
    clocks = [
        name
        for name in likely((*columns.CLOCK, "timestamp"))
        if holds_clock(frame[name], is_beside_date=bool(dates))
    ]
    if moment := varying([name for name in likely(columns.MOMENT) if name not in clocks]):
        return _alone(frame, moment, dates[:1])
    if clocks and dates:
        return _date_and_clock(dates[0], clocks)
    # Beside a whole time, its year or hour is a mere extract. A mere date may have two times of
    # day, which midnight becomes in another zone.
    if not dates or len(_times_of_day(frame[dates[0]])) <= 2:
        day, hours = _parts(frame, columns.DATE_PARTS), _parts(frame, columns.CLOCK_PARTS)
        if len(day) == len(columns.DATE_PARTS):
            plain = [name for name in likely(columns.PLAIN_TIME) if name not in clocks]
            return _alone(frame, plain[0], day) if plain else (*day, *(clocks[:1] or hours))
        if dates and hours:
            return dates[0], *hours
    found = varying(likely(columns.TIME))
    return _alone(frame, found, dates[:1]) if found else ()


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


def holds_clock(column: pd.Series, is_beside_date: bool = False) -> bool:
    """Whether a column holds times of day, with no date."""
    if column.dtype.kind == "m":
        return bool(column.max() < DAY)
    cells = sample(column) if is_text(column) else []
    if cells and all(map(_DOTTED_CLOCK.fullmatch, cells)):
        # 10.11.12 could be a date, but 8.00.00 and 13.30.15 are none.
        parts = [[int(part) for part in cell.split(".")] for cell in cells]
        return is_beside_date or any(0 in (m, s) or min(h, m) > 12 for h, m, s in parts)
    return sum(1 for cell in cells if _CLOCK.fullmatch(cell)) > len(cells) / 2


def _holds_dates(column: pd.Series) -> bool:
    return column.dtype.kind == "M" or mostly(column, looks_like_date)


def _times_of_day(column: pd.Series) -> set[str]:
    """The clock times that follow the dates in a column, of which midnight is the empty text."""
    clocks = (re.search(r".{6}[ T_](\d\d?[-:.h]?\d\d[\d:]*)", cell) for cell in sample(column))
    return set() if holds_clock(column) else {clock[1].rstrip("0:") for clock in clocks if clock}

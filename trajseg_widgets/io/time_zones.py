"""The zone of times that state none: what a table says of it, and the conversion to UTC."""

import re
from collections.abc import Sequence
from datetime import timedelta, tzinfo
from datetime import timezone as fixed_zone
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import numpy as np
import pandas as pd

from ..arrays import Ints
from . import columns
from .numbers import is_text, sample
from .questions import ReaderQuestion
from .raw_table import factorized

SUNDAY = 6
HOUR = pd.Timedelta(hours=1)
LIKELY_ZONES = {"UTC": "the times are not local"} | dict.fromkeys(
    ["Europe/London", "Europe/Berlin", "America/New_York", "America/Denver", "Australia/Sydney"], ""
)
_PLACE = r"(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific|US)/[\w/]+"
_ZONE = re.compile(
    rf"\b(([ABCEHIJKMNP]|A[CEKW]|[CE]E|NZ|SA)[SD]T|[CEW]ET|MES?Z|MSK|WIB|{_PLACE})\b"
    r"|(?i:utc|gmt) ?[-+]\d[\d:.]*|^[-+]\d\d:[03]0$"
)
_HOURS = re.compile(r"[-+]\d|^(?!12|24)\d\d?\b")  # 12 and 24 are kinds of clock.
_SPEAKS_OF_ZONE = re.compile(r"(?i)(time|zeit).?zone|\btz|(utc|gmt|time) ?offset")
_LABEL_AFTER_CLOCK = rf"(:\d\d(?:[.,]\d+)?(?: ?[AP]M)?) ?([A-Z]{{1,4}}[TZK]|{_PLACE})( \d{{4}})?$"


def _question(problem: str, stated: str = "") -> ReaderQuestion:
    answers = {stated: "from the table"} if stated else {}
    return ReaderQuestion(problem, "timezone", answers | LIKELY_ZONES)


def without_zone_labels(times: pd.Series, timezone: str | None) -> pd.Series:
    """Take EST and the like off the times, once `timezone` says which of its meanings holds."""
    labels = (re.search(_LABEL_AFTER_CLOCK, cell) for cell in sample(times))
    label = next((found[2] for found in labels if found and found[2] != "GMT"), None)
    if label is None:
        return times
    if timezone is None:
        problem = f"The times in {times.name!r} name a zone, {label}, but not its offset."
        raise _question(problem, label if "/" in label else "")
    text = times.astype("string").str.replace("GMT", "UTC")
    return text.str.replace(_LABEL_AFTER_CLOCK, r"\1\3", regex=True)


def stated_zone(
    frame: pd.DataFrame, names: Sequence[str], preamble: Sequence[str], are_chosen: bool
) -> str | None:
    """The offset from UTC that the time's names state. All else that may tell of a zone is asked.

    `are_chosen` says that the user gave these names, and so has read them.
    """
    for name in reversed(names):  # The clock's column comes last, and knows best.
        if zone := zone_in_names([name]):
            return zone
        if _is_remark_open(name) or _is_name_open(name, are_chosen):
            raise _question(f"The name {name!r} isn't fully understood, and may tell of a zone.")
    for name in frame.columns:
        if name not in names and _may_hold_zones(frame[name]):
            raise _question(f"The times state no zone, and the column {name!r} may hold it.", name)
    for line in preamble:
        offset = columns.utc_offset(line)
        if offset or (offset is None and _may_tell_of_zone(line)):
            problem = f"A line above the table, {line[:80]!r}, may tell of a time zone."
            raise _question(problem, f"UTC{offset:+g}" if offset else "")
    return None


def zone_in_names(names: Sequence[str]) -> str | None:
    """The offset from UTC that the names of the time's columns state beyond doubt."""
    for name in reversed(names):
        if (offset := columns.utc_offset(name)) is not None and not _is_remark_open(name):
            return f"UTC{offset:+g}" if offset else "UTC"
        if _is_remark_open(name) or _is_name_open(name, is_chosen=True):
            break
    return None


def _is_remark_open(name: str) -> bool:
    remarks = " ".join(columns.remarks(name))
    return bool(columns.unknown_time_words(remarks) or _HOURS.search(remarks))


def _may_tell_of_zone(text: str) -> bool:
    patterns = (_ZONE, _SPEAKS_OF_ZONE, columns.UNREAD_SCRIPT, "(?i)local time|utc|gmt")
    return any(re.search(pattern, text) for pattern in patterns)


def _is_name_open(name: str, is_chosen: bool) -> bool:
    """Whether a name has a word that may tell of a zone.

    Any unknown word may, as in "Kenya time". If the user chose the name, or if it only says which
    date this is, as "TelemDate" does, then only a word like "local", SGT or a city is a doubt.
    """
    if _may_tell_of_zone(name) or re.search(r"[-+]\d\d?:\d\d", name):
        return True
    is_trusted = is_chosen or columns.key(name).endswith(("date", "datetime", "timestamp"))
    return any(
        not is_trusted
        or re.search("lo[ck]al|^orts|^.{1,3}[tz]$|^msk|^wib|^beijing|^solar", word)
        or word in _cities()
        for word in columns.unknown_time_words(name)
    )


@cache
def _cities() -> frozenset[str]:
    zones = (zone for zone in available_timezones() if re.fullmatch(_PLACE, zone))
    return frozenset(zone.partition("/")[2].casefold() for zone in zones)


def _may_hold_zones(column: pd.Series) -> bool:
    """Whether a column's name, its cells, or the two together leave room for a zone besides UTC."""
    name = " ".join(columns.words(column.name))
    is_named, is_vague = (
        _SPEAKS_OF_ZONE.search(name),
        columns.may_be_zone(name) and "utm" not in name,
    )
    if not (is_named or is_vague or is_text(column)):
        return False
    cells = set(map(str, column.dropna().unique()) if is_named else sample(column))
    zones = {cell for cell in cells if not re.fullmatch(r"(?i)utc|gmt|z|[+0.:]+", cell.strip())}
    if is_named or not zones or all(map(_ZONE.fullmatch, zones)):
        return bool(zones)
    if columns.UNREAD_SCRIPT.search(name):
        return len(zones) <= 2  # A zone has its summer time, but varies no more than that.
    is_hours = re.compile(r"[-+]?(0?\d|1[0-4])(\.0|\.5|\.75)?").fullmatch
    return is_vague and all(is_hours(zone) or _may_tell_of_zone(zone) for zone in zones)


def to_utc(clock: pd.Series, frame: pd.DataFrame, individuals: Ints, timezone: str) -> pd.Series:
    """Convert naive times from one zone, or from the zones in the column called `timezone`."""
    if timezone not in frame:
        return _local_to_utc(clock, individuals, _zone(timezone))
    codes, zones = factorized(frame[timezone])
    times = pd.Series(pd.NaT, clock.index, "datetime64[us, UTC]")
    for place, zone in enumerate(zones):
        rows = codes == place
        times[rows] = _local_to_utc(clock[rows], individuals[rows], _zone(str(zone).strip()))
    return times


def _zone(name: str) -> tzinfo:
    """A zone by its name, or by its offset, as in "UTC+2", "+02:00" or "-3.5"."""
    found = re.fullmatch(r"(?i)(?:utc|gmt)? ?([-+]?) ?(\d\d?(?:\.\d+|:?\d\d)?)", name)
    try:
        hours = found and columns.utc_offset(f"utc{found[1] or '+'}{found[2]}")
        return ZoneInfo(name) if hours is None else fixed_zone(timedelta(hours=hours))
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise _question(f"{name!r} is not the name of a time zone.") from error


def _local_to_utc(clock: pd.Series, individuals: Ints, zone: tzinfo) -> pd.Series:
    """Convert naive times. One in a skipped hour is NaT; one in a repeated hour goes by its row.

    An individual's rows are on their first pass through that hour until the clock steps back.
    """
    first_pass, second_pass = (
        clock.dt.tz_localize(zone, np.full(len(clock), is_summer), "NaT").dt.tz_convert("UTC")
        for is_summer in (True, False)
    )
    repeated = (first_pass != second_pass) & first_pass.notna()
    if not repeated.any():
        return first_pass
    rows = _oldest_first(clock, individuals)
    rows = rows[repeated[rows.index]]
    nights = [rows["individual"], rows["clock"].dt.year]
    steps = rows.groupby(nights)["clock"].diff()
    # Two equal times mark the change only where the clock never runs backwards.
    back = steps < pd.Timedelta(0)
    back |= (steps == pd.Timedelta(0)) & ~back.groupby(nights).transform("any")
    is_second = back.groupby(nights).cummax().reindex(clock.index, fill_value=False)
    return first_pass.mask(is_second, second_pass)


def require_no_clock_change(clock: pd.Series, individuals: Ints, name: str) -> None:
    """Ask for the zone if naive times step back in the small hours of a night when clocks do."""
    small_hours = clock[(clock.dt.day_of_week == SUNDAY) & (clock.dt.hour < 4)]
    month, day = small_hours.dt.month, small_hours.dt.day
    suspects = small_hours[((month == 10) & (day >= 25)) | (month.isin([4, 11]) & (day <= 7))]
    if suspects.empty:
        return
    rows = _oldest_first(clock, individuals)
    steps = rows.groupby("individual")["clock"].diff().dropna()
    stalls = steps[steps <= pd.Timedelta(0)]
    changes = stalls[(stalls > -HOUR) & stalls.index.isin(suspects.index)]
    # Where times stall all over the file, it is merely unsorted or coarsely timed.
    if len(changes) > len(stalls) / 10:
        raise _question(
            f"The times in {name!r} state no zone, and repeat around {clock[changes.index[0]]},"
            " as local times do when the clocks go back."
        )


def _oldest_first(clock: pd.Series, individuals: Ints) -> pd.DataFrame:
    """The timed rows in the file's order, or its reverse if the newest come first."""
    rows = pd.DataFrame({"individual": individuals, "clock": clock}).dropna()
    is_descending = rows.groupby("individual")["clock"].diff().median() < pd.Timedelta(0)
    return rows[::-1] if is_descending else rows

"""Deciding which rows are fixes, and why each of the others is not."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints
from ..trajectory.recorded_error import argos_classes
from . import columns
from .columns import NO, YES
from .individuals import Individuals
from .meanings import Reading
from .questions import ReaderQuestion
from .raw_table import FILE, spelled
from .strays import LONGEST_RUN
from .timeline import find_leaps, find_stray_dates, in_order, with_rollovers_mended

KEPT = -1
# The reasons that `keep_outliers` overrules.
OUTLIERS = ("flagged outlier", "Argos class Z", "stray date", "impossible leap")
# A row that fails in several ways is counted under the first.
REASONS = (
    "empty row",
    "row of totals",
    "other sensor",
    "no position",
    "no time",
    "impossible coordinates",
    "unreadable time",
    "no individual",
    *OUTLIERS,
    "repeated time",
)
STRAY_DATE, LEAP, REPEATED = map(REASONS.index, ("stray date", "impossible leap", "repeated time"))
GPS = re.compile(r".*(gps|gnss).*|653")  # 653 is Movebank's number for it.
TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")


class Screening(NamedTuple):
    """Each row's place in `REASONS`, or `KEPT`.

    `fixes` are the kept rows, each individual's by time. `in_order` also has the repeats, and
    any leaps that are so many that they may be another individual's fixes.
    `times` are the rows' times, of which a number were `mended` by 1,024 weeks.
    """

    reasons: Ints
    fixes: Ints
    in_order: Ints
    times: pd.Series
    mended: int


def screen_rows(reading: Reading) -> Screening:
    """Find the rows that are fixes, and put them in order."""
    frame, individuals, positions, times, options, _ = reading
    empty = positions.missing & times.missing
    if empty.any():
        empty[empty] = frame[empty].drop(columns=FILE, errors="ignore").isna().all(axis="columns")
    is_doubted = ~_says(frame, columns.MARKED_VALID, YES) & (not options.get("keep_outliers"))
    classes = argos_classes(frame)
    faults = [
        empty,
        _totals(individuals),
        _other_sensors(frame, individuals.codes, ~positions.missing, options.get("sensor")),
        positions.missing,
        times.missing,
        np.isnan(positions.x),
        times.values.isna().to_numpy(),
        individuals.codes < 0,
        _flagged(frame) & is_doubted,
        is_doubted & (classes is not None and (classes == "Z").to_numpy()),
    ]
    reasons = np.full(len(frame), KEPT)
    for place, fault in reversed(list(enumerate(faults))):
        np.putmask(reasons, fault, place)

    timeline = in_order(np.flatnonzero(reasons == KEPT), individuals.codes, times.values)
    values, mended = with_rollovers_mended(times.values, timeline)
    if mended:
        timeline = in_order(timeline.rows, individuals.codes, values)
    examined = timeline.rows
    if not options.get("keep_outliers"):
        is_stray = find_stray_dates(timeline, is_asked="keep_outliers" not in options)
        reasons[timeline.rows[is_stray]], timeline = STRAY_DATE, timeline.without(is_stray)
        is_leap = find_leaps(timeline, positions, times.unit)
        reasons[timeline.rows[is_leap]], timeline = LEAP, timeline.without(is_leap)
        if is_leap.sum() <= max(LONGEST_RUN, len(is_leap) / 20):
            examined = timeline.rows
    rows, owners, moments = timeline
    repeats = np.flatnonzero((owners[1:] == owners[:-1]) & (moments[1:] == moments[:-1])) + 1
    reasons[rows[repeats]] = REPEATED
    return Screening(reasons, np.delete(rows, repeats), examined, values, mended)


def _totals(individuals: Individuals) -> Bools:
    """A spreadsheet's last row of sums would pass for a fix where times are plain numbers."""
    last = individuals.codes[-1]
    is_total = last >= 0 and individuals.names[last].casefold().rstrip(":") in TOTALS
    rows = individuals.codes == last
    return rows & (is_total and rows.sum() == 1)


def _says(frame: pd.DataFrame, keys: Sequence[str], words: Sequence[str]) -> Bools:
    """The rows that have one of `words` in a column that goes by one of `keys`."""
    found = np.zeros(len(frame), bool)
    for name in columns.recognised(frame, keys):
        codes, values = spelled(frame[name])
        found |= np.array([*(value in words for value in values), False])[codes]
    return found


def _flagged(frame: pd.DataFrame) -> Bools:
    """Movebank's `visible` already sums up its other marks, and may overrule them."""
    marked = _says(frame, columns.MARKED_OUTLIER, YES) & ~_says(frame, columns.VISIBLE, YES)
    return marked | _says(frame, columns.VISIBLE, NO)


def _other_sensors(
    frame: pd.DataFrame, individuals: Ints, located: Bools, sensor: str | None
) -> Bools:
    """Each individual keeps one sensor: GPS if that gave positions, else the one that gave most."""
    found = columns.recognised(frame, columns.SENSOR)
    codes, names = spelled(frame[found[0]]) if found else (np.full(len(frame), -1), [])
    if sensor not in (None, "all"):
        if str(sensor).casefold() not in names:
            raise ReaderQuestion(f"No row is of the sensor {sensor!r}.", "sensor", [*names, "all"])
        return codes != names.index(str(sensor).casefold())
    if sensor == "all" or len(names) < 2:
        return np.zeros(len(frame), bool)
    fixes = pd.DataFrame({"individual": individuals, "sensor": codes})[located & (codes >= 0)]
    counts = fixes.value_counts().reset_index()
    counts["is_gps"] = np.array([bool(GPS.fullmatch(name)) for name in names])[counts["sensor"]]
    best = counts.sort_values(["is_gps", "count"]).groupby("individual")["sensor"].last()
    chosen = best.reindex(individuals, fill_value=-1).to_numpy()
    return (codes != chosen) & (codes >= 0) & (chosen >= 0)

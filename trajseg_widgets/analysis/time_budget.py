"""The time spent in each state: by individual, month, solar hour, daylight or a column."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..io.result_tables import with_shares
from ..segmentation import GAP_STATE, Segmentation
from ..trajectory import Trajectory
from ..trajectory.sun import crossings, sample_sun

PERIODS: dict[str, Sequence[object]] = {
    "month": range(1, 13),
    "hour": range(24),
    "daylight": ["day", "night"],
}


def time_budget(results: Mapping[str, Segmentation], by: str | Sequence[str]) -> pd.DataFrame:
    """A row for each state in each group, with its time and its shares of the group's."""
    keys = [by] if isinstance(by, str) else list(dict.fromkeys(by))
    traits = {key: _trait(results, key) for key in keys or [""] if key not in PERIODS}
    periods = {key: PERIODS[key] for key in keys if key in PERIODS}
    states = [*dict.fromkeys(name for r in results.values() for name in r.state_names), GAP_STATE]
    # The last axis is for observed and unobserved time.
    totals = np.zeros([len(results), *map(len, periods.values()), len(states), 2])
    for sums, result in zip(totals, results.values(), strict=True):
        _add_time(sums, result, list(periods), states)

    levels = {"individual": list(results), **periods, "state": states}
    cells = pd.MultiIndex.from_product(list(levels.values()), names=list(levels))
    table = cells.to_frame(index=False)
    for key, values in traits.items():
        table[key] = pd.Index(values).repeat(len(table) // len(results))
    table["duration"], table["unobserved"] = totals.sum(axis=-1).ravel(), totals[..., 1].ravel()
    groups = table.groupby([*keys, "state"], sort=False, dropna=False, as_index=False)
    table = with_shares(groups[["duration", "unobserved"]].sum(), keys)
    is_empty_gap = (table["state"] == GAP_STATE) & (table["duration"] == 0)
    return table[table["share_of_total"].notna() & ~is_empty_gap].reset_index(drop=True)


def _trait(results: Mapping[str, Segmentation], column: str) -> Sequence[object]:
    """Each individual's one value in a recorded column, or None if it has none."""
    if column == "individual":
        return list(results)
    tables = {name: result.track.attributes for name, result in results.items()}
    if column in ("state", "duration") or not any(column in table for table in tables.values()):
        raise ValueError(
            "by must be 'individual', 'hour', 'daylight', 'month' or a recorded column such as "
            f"'sex', not {column!r}."
        )
    traits = []
    for name, table in tables.items():
        values = table[column].dropna().unique() if column in table else ()
        if len(values) > 1:
            raise ValueError(
                f"To group by {column!r}, each individual must have one value of it, "
                f"but {name} has {len(values):,}."
            )
        traits.append(next(iter(values), None))
    return traits


def _add_time(sums: Floats, result: Segmentation, periods: list[str], states: list[str]) -> None:
    """Cut the track wherever its period, state or silence changes, and add up the parts."""
    track = result.track
    breakpoints = track.time[result.breakpoints]
    silences = track.time[np.column_stack([track.silences, track.silences + 1]).ravel()]
    codes = np.array([states.index(name) for name in (*result.state_names, GAP_STATE)])
    calendars = _calendars(track, periods)
    axes = [
        *(calendars[period] for period in periods),
        (breakpoints[1:-1], codes[result.state_codes]),
        (silences, np.arange(len(silences) + 1) % 2),
    ]
    cuts = np.sort(np.concatenate([[0, track.duration], *(changes for changes, _ in axes)]))
    middles = (cuts[:-1] + cuts[1:]) / 2
    cells = tuple(values[changes.searchsorted(middles)] for changes, values in axes)
    np.add.at(sums, cells, np.diff(cuts))


def _calendars(track: Trajectory, periods: list[str]) -> dict[str, tuple[Floats, Ints]]:
    """For each kind of period: when the next one begins, and each one's place in `PERIODS`."""
    calendars = {}
    if "hour" in periods or "daylight" in periods:
        moments, hours, darkness = sample_sun(track)
        changes, hours_begun = crossings(moments, hours)
        calendars = {"hour": (changes, hours_begun % 24), "daylight": crossings(moments, darkness)}
    if "month" in periods:
        if not track.has_dates:
            raise ValueError(f"Months take dates, and {track.name or 'this track'} has no dates.")
        first, last = track.timestamps[[0, -1]].tz_localize(None).to_numpy()
        months = np.arange(first.astype("M8[M]"), last.astype("M8[M]") + 1)
        changes = (months[1:] - first) / np.timedelta64(1, "s")
        calendars["month"] = changes, months.astype(np.int64) % 12
    return calendars

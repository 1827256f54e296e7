"""Segmentations as tables per fix, per segment, per bout and per state.

Each call to pandas has a fixed cost, so columns are added once the individuals are stacked.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Bools, Ints
from ..segmentation import GAP, GAP_STATE, Segmentation
from ..trajectory import DERIVED_ATTRIBUTES
from ..trajectory.columns import attribute_table

# For each column of units in a file: its text, and the columns that make a table need it.
UNITS = {
    "angle_unit": ("rad", ["heading"]),
    "area_unit": ("{length}²", ["area"]),
    "speed_unit": ("{length}/{time}", ["speed"]),
    "variance_unit": ("{length}²/{time}", ["variance"]),
    "time_unit": ("{time}", ["duration", "step_duration", "earliest"]),
    "length_unit": ("{length}", ["duration", "step_length"]),
}


def fix_table(results: Collection[Segmentation]) -> pd.DataFrame:
    """A row a fix. `row` is the input's index, or in a file the data row counted from 0."""
    fixes = pd.concat(result.track.to_dataframe() for result in results)

    def per_fix(of_segments: Callable[[Any], ArrayLike]) -> np.ndarray:
        return np.concatenate([np.asarray(of_segments(r))[r.fix_segments] for r in results])

    labels = {
        "row": fixes.index.to_flat_index(),
        "segment": per_fix(lambda result: np.arange(len(result))),
        "state": per_fix(lambda r: np.array([*r.state_names, GAP_STATE], object)[r.state_codes]),
    }
    if all(result.fitted for result in results):
        labels["variance"] = per_fix(lambda result: result.fitted.values)
    fixes = attribute_table(fixes, len(fixes), {"individual", *labels}).reset_index(drop=True)
    return pd.concat([pd.DataFrame(labels).astype({"state": "str"}), fixes], axis="columns")


def segment_table(results: Collection[Segmentation]) -> pd.DataFrame:
    """A row a segment, with the input rows of its two ends."""
    table = pd.concat(result.to_dataframe() for result in results).reset_index()
    first, *others = (result.track.attributes.index[result.breakpoints] for result in results)
    rows = first.append(others).to_flat_index()
    ends = np.cumsum([len(result) + 1 for result in results])
    return table.assign(first_row=rows.delete(ends - 1), last_row=rows.delete([0, *ends[:-1]]))


def bout_table(results: Mapping[str, Segmentation]) -> pd.DataFrame:
    """A row a bout. One whose start or end wasn't seen may have lasted longer."""
    bouts = {name: result.joined() for name, result in results.items()}
    table = pd.concat(each.to_dataframe() for each in bouts.values())
    table = table.rename_axis("bout").reset_index()
    table.insert(
        0, "individual", np.repeat(np.array([*bouts], object), [*map(len, bouts.values())])
    )
    places = [results[name].breakpoints.searchsorted(bouts[name].breakpoints) for name in bouts]
    seen = [_was_seen(results[name])[ends] for name, ends in zip(bouts, places, strict=True)]
    return table.assign(
        segments=np.concatenate([np.diff(ends) for ends in places]),
        start_seen=np.concatenate([each[:-1] for each in seen]),
        end_seen=np.concatenate([each[1:] for each in seen]),
    )


def _hiding_steps(result: Segmentation) -> Ints:
    """The silences in which a change of state may have gone unseen.

    One within a stop hides none, since the animal was at the stop both before and after it.
    """
    silences, stop = result.track.silences, result.stop_state
    if stop is None:
        return silences
    codes = result.state_codes[result.breakpoints.searchsorted(silences, side="right") - 1]
    return silences[codes != result.state_names.index(stop)]


def _was_seen(result: Segmentation) -> Bools:
    """For each breakpoint, whether the steps on both sides of it show when the change came."""
    hiding = _hiding_steps(result)
    unseen = np.concatenate([[0, len(result.track) - 1], hiding, hiding + 1])
    return ~np.isin(result.breakpoints, unseen)


def breakpoint_table(result: Segmentation) -> pd.DataFrame:
    """The result's `breakpoint_intervals`, widened over any silence that borders on one."""
    table, times = result.breakpoint_intervals(), result.track.timestamps
    table.insert(1, "time", times[result.breakpoints])
    hiding = _hiding_steps(result)
    table["earliest_fix"] -= table["earliest_fix"].isin(hiding + 1)
    table["latest_fix"] += table["latest_fix"].isin(hiding)
    return table.assign(earliest=times[table["earliest_fix"]], latest=times[table["latest_fix"]])


def with_intervals(table: pd.DataFrame, breakpoints: pd.DataFrame) -> pd.DataFrame:
    """Add to segments or bouts the earliest and latest times of their starts and ends."""
    times = breakpoints.set_index(["individual", "fix"])[["earliest", "latest"]]
    for end, fix in (("start", "first_fix"), ("end", "last_fix")):
        table = table.join(times.add_prefix(f"{end}_"), on=["individual", fix])
    return table


def with_units(table: pd.DataFrame, results: Mapping[str, Segmentation]) -> pd.DataFrame:
    """Say in last columns what the table's numbers are in, since a file has no other place."""
    tracks = [result.track for result in results.values()]
    owners = np.zeros(len(table), np.int64)
    if "individual" in table:
        owners = pd.Index(list(results)).get_indexer(table["individual"])
    # In a table of fixes, the columns after the derived ones are the user's, in unknown units.
    ours = table.head(0).loc[:, : [*DERIVED_ATTRIBUTES][-1]] if "row" in table else table
    units = {}
    for name, (template, columns) in UNITS.items():
        if ours.columns.isin(columns).any():
            symbols = [template.format(length=t.length_unit, time=t.time_unit) for t in tracks]
            units[name] = pd.array(symbols, "str").take(owners)
    return attribute_table(table, len(table), units).assign(**units)


def with_shares(table: pd.DataFrame, groups: list[str]) -> pd.DataFrame:
    """Add each row's share of its group's `duration`, with and without the `unobserved` time."""
    observed = (table["duration"] - table["unobserved"]).clip(lower=0)
    keys = [table[name] for name in groups]

    def share(time: pd.Series) -> pd.Series:
        return time / time.groupby(keys, dropna=False).transform("sum")

    return table.assign(share_of_total=share(table["duration"]), share_of_observed=share(observed))


def state_table(results: Mapping[str, Segmentation], segments: pd.DataFrame) -> pd.DataFrame:
    """Sum up the stacked `segments` of `results`."""
    fixes = [np.bincount(result.fix_segments, minlength=len(result)) for result in results.values()]
    groups = segments.assign(fixes=np.concatenate(fixes)).groupby(
        ["individual", "state"], sort=False
    )
    table = groups.agg(
        segments=("fixes", "size"),
        fixes=("fixes", "sum"),
        duration=("duration", "sum"),
        unobserved=("unobserved", "sum"),
        median_duration=("duration", "median"),
        length=("length", "sum"),
    )
    table = with_shares(table.reset_index(), ["individual"])
    rows = zip(table["individual"], table["state"], strict=True)
    return table.assign(
        speed=table["length"] / table["duration"],
        median_speed=[_median_speed(results[name], state) for name, state in rows],
    )


def _median_speed(result: Segmentation, state: str) -> float:
    code = GAP if state == GAP_STATE else result.state_names.index(state)
    in_state = np.repeat(result.state_codes == code, np.diff(result.breakpoints))
    return float(np.median(result.track.derived("speed")[:-1][in_state]))

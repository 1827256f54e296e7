"""A segmentation as tables per fix, per segment and per state."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..segmentation import Segmentation
from ..trajectory.columns import attribute_table


def fix_table(result: Segmentation) -> pd.DataFrame:
    """A row a fix. `row` is the input's index, or in a file the data row counted from 0."""
    fixes = result.track.to_dataframe()
    labels = {"row": fixes.index, "segment": result.fix_segments, "state": result.labels}
    fixes = attribute_table(fixes, len(fixes), {"individual", *labels}).reset_index(drop=True)
    return pd.concat([pd.DataFrame(labels).astype({"state": "str"}), fixes], axis="columns")


def segment_table(result: Segmentation) -> pd.DataFrame:
    """A row a segment, with the input rows of its two ends."""
    table = result.to_dataframe().reset_index()
    rows = result.track.attributes.index[result.breakpoints]
    return table.assign(first_row=rows[:-1], last_row=rows[1:])


def state_table(results: Mapping[str, Segmentation], segments: pd.DataFrame) -> pd.DataFrame:
    """Sum up the stacked `segments` of `results`. `share` is a state's part of the track's time."""
    fixes = [np.bincount(result.fix_segments, minlength=len(result)) for result in results.values()]
    groups = segments.assign(fixes=np.concatenate(fixes)).groupby(
        ["individual", "state"], sort=False
    )
    table = groups.agg(
        segments=("fixes", "size"),
        fixes=("fixes", "sum"),
        duration=("duration", "sum"),
        median_duration=("duration", "median"),
        length=("length", "sum"),
    )
    table["share"] = table["duration"] / table.groupby("individual")["duration"].transform("sum")
    table["speed"] = table["length"] / table["duration"]
    return table.reset_index()


def stacked(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """One table from those of several individuals, with their names in the first column."""
    table = pd.concat(tables.values(), ignore_index=True)
    names = np.array(list(tables), dtype=object)
    table.insert(0, "individual", np.repeat(names, [len(part) for part in tables.values()]))
    return table

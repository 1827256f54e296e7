"""Finding a table's coordinates, and what they are measured in."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from . import columns
from .degrees import signed_degrees, within_degrees
from .numbers import ambiguous_cell, decimal_mark, is_text, sample, to_numbers
from .options import ReadOptions
from .projections import is_wgs84, length_unit, stated_utm_zones, to_degrees
from .questions import ReaderQuestion

LARGEST_COORDINATE = 1e15
NULL_ISLAND_DEGREES = 5.0


class Positions(NamedTuple):
    """One position a row, in WGS84 degrees if `is_geographic` and otherwise in `length_unit`.

    x is NaN where the row's is `missing` or impossible. `columns` are those of the two
    coordinates, and then any of their hemispheres. `assumed` is as for `Times`.
    """

    x: Floats
    y: Floats
    missing: Bools
    columns: tuple[str, ...]
    is_geographic: bool = True
    transformed: bool = False
    length_unit: str | None = None
    assumed: Mapping[str, str] = {}


def find_positions(frame: pd.DataFrame, options: ReadOptions) -> Positions:
    """Read the coordinates that `options` name, or else those with the usual names."""
    names, are_degrees = _choose_columns(frame, options)
    x, y = (_coordinates(frame[name], options) for name in names)
    missing = (frame[names[0]].isna() | frame[names[1]].isna()).to_numpy()
    crs, assumed = options.get("crs"), {}
    if crs is None and not are_degrees and (zones := stated_utm_zones(frame, names, x)):
        crs = "utm"
        assumed["crs"] = f"The positions were taken as UTM on WGS84, in the zone under {zones!r}"
    # Compared with text, a pyproj CRS searches its database for that name.
    if str(crs) == "planar" or (crs is None and not are_degrees):
        x = np.where(np.maximum(np.abs(x), np.abs(y)) < LARGEST_COORDINATE, x, np.nan)
        return Positions(x, y, missing, names, False, length_unit=length_unit(names, options))

    if transformed := not is_wgs84(crs):
        lon, lat = to_degrees(frame, names, x, y, options | {"crs": crs})
    else:
        lon, lat, names = signed_degrees(frame, names, x, y, is_declared=crs is not None)
    numeric, usable = np.isfinite(x) & np.isfinite(y), within_degrees(lon, lat)
    if usable.sum() < numeric.sum() / 2:
        row = np.argmax(numeric & ~usable)
        raise ReaderQuestion(
            f"Most of {names[0]!r} and {names[1]!r}, such as ({x[row]:.10g}, {y[row]:.10g}), are no"
            " longitude and latitude. They may be swapped, or need the code of their projection.",
            "crs",
            {"planar": "a plane"},
        )
    lon = np.where(usable & ~_placeholders(x, y, usable), lon, np.nan)
    return Positions(lon, lat, missing, names, transformed=transformed, assumed=assumed)


def _choose_columns(frame: pd.DataFrame, options: ReadOptions) -> tuple[tuple[str, ...], bool]:
    """The two columns, and whether their names say that they are degrees."""
    everything = list(frame.columns)
    degrees = {"lon": columns.LONGITUDE, "lat": columns.LATITUDE}
    plane = {"x": columns.X, "y": columns.Y}
    kinds = [degrees, plane] if is_wgs84(options.get("crs")) else [plane, degrees]
    for kind in [kind for kind in kinds if kind.keys() & options.keys()] or kinds:
        found = [
            [columns.named(everything, options.get(argument), argument)]
            if argument in options
            else columns.recognised(everything, keys)
            for argument, keys in kind.items()
        ]
        if all(found):
            first, second = (max(names, key=lambda n: frame[n].notna().any()) for names in found)
            return (first, second), kind is degrees
        if any(found) and (kind is degrees or kind.keys() & options.keys()):
            have, lack = (0, 1) if found[0] else (1, 0)
            problem = f"No column is known to be the coordinate that goes with {found[have][0]!r}."
            raise ReaderQuestion(problem, list(kind)[lack], _numeric(frame, found[have]))
    raise ReaderQuestion(
        "No columns are known to be the position: name them as lon= and lat=, or as x= and y=.",
        "lon",
        _numeric(frame, []),
    )


def _numeric(frame: pd.DataFrame, taken: list[str]) -> list[str]:
    others = [name for name in frame.columns if name not in taken]
    return [name for name in others if frame[name].dtype.kind in "iuf"] or others


def _coordinates(column: pd.Series, options: ReadOptions) -> Floats:
    mark = options.get("decimal")
    cells = sample(column) if is_text(column) else []
    if any(cell.endswith(tuple("NESW")) for cell in cells):
        column = column.astype("string").str.replace(
            r"^\s*([\d.,]+)[° ]*[SW]\s*$", r"-\1", regex=True
        )
        column = column.str.replace(r"^\s*([\d.,]+)[° ]*[NE]\s*$", r"\1", regex=True)
        cells = sample(column)
    if (cell := ambiguous_cell(cells)) and not (mark or decimal_mark(cells)):
        raise ReaderQuestion(
            f"In {column.name!r}, the comma of {cell!r} may mark decimals or thousands.",
            "decimal",
            {",": cell.replace(",", "."), ".": cell.replace(",", "")},
        )
    numbers = to_numbers(column, mark)
    for cell in column[numbers.isna()].dropna().astype(str).unique() if cells else ():
        if columns.key(cell) in columns.POSITION and columns.key(cell) != columns.key(column.name):
            raise ValueError(
                f"A second header has {cell!r} in the column of {column.name!r}. Save tables with"
                " different columns as files of their own, and read their folder."
            )
    if numbers.count() < column.count() / 2:
        example = column[numbers.isna() & column.notna()].iloc[0]
        raise ValueError(
            f"The coordinates in {column.name!r} must be decimal numbers, but most are like"
            f" {str(example)!r}."
        )
    return numbers.to_numpy()


def _placeholders(x: Floats, y: Floats, usable: Bools) -> Bools:
    """The (0, 0) that tags write for a failed fix, unless the data really comes near there."""
    zero = (x == 0) & (y == 0)
    others = usable & ~zero
    near = (np.abs(x) < NULL_ISLAND_DEGREES) & (np.abs(y) < NULL_ISLAND_DEGREES)
    return zero & others.any() & ~(near & others).any()

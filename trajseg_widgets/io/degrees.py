"""Longitudes and latitudes, whose hemisphere may stand in their name or in another column."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..trajectory.unit_names import METRES_IN
from . import columns
from .numbers import mostly
from .questions import ReaderQuestion
from .raw_table import spelled

DEGREES_OR_PLANE = {"EPSG:4326": "longitude and latitude", "planar": "a plane"}
# All that the brackets of a coordinate in plain degrees may say.
_DEGREE_WORDS = re.compile(
    r"d+|deg|degrees?|grad|grados|dec|decimal|wgs|wgs84|84|epsg|4326|[nesw]|north|east|south|west"
)
_HEMISPHERE = re.compile(r"ns|ew|northsouth|eastwest|hemi.*|(lat|lon).*(ns|ew|hem.*|dir.*|ref)")
# For each axis, the words of its positive and of its negative side.
_SIDES = (
    ({"e", "east", "este", "ost", "o"}, {"w", "west", "oeste", "ouest", "ovest"}),
    ({"n", "north", "norte", "nord"}, {"s", "south", "sur", "sul", "sud", "süd"}),
)


def signed_degrees(
    frame: pd.DataFrame, names: Sequence[str], x: Floats, y: Floats, is_declared: bool
) -> tuple[Floats, Floats, tuple[str, ...]]:
    """Longitudes and latitudes with their hemispheres' signs, and all columns that gave them."""
    letters = _hemisphere_columns(frame, names)
    if not is_declared:
        _require_plain_degrees(frame, names, x, letters[0])
    signed = []
    for axis, (degrees, (positive, negative)) in enumerate(zip((x, y), _SIDES, strict=True)):
        # A word that both names have is no hemisphere: lon_s and lat_s aren't south.
        own = set(columns.words(names[axis])) - set(columns.words(names[1 - axis]))
        if column := letters[axis]:
            codes, words = spelled(frame[column])
            signs = [
                1 if word in positive else -1 if word in negative else np.nan for word in words
            ]
            if -1 in signs:  # Then a row with no known hemisphere has no position.
                degrees = np.where(degrees < 0, degrees, degrees * np.append(signs, np.nan)[codes])
        elif own & negative and not own & positive and np.nansum(np.sign(degrees)) >= 0:
            degrees = -degrees
        signed.append(degrees)
    return signed[0], signed[1], (*names, *filter(None, letters))


def _hemisphere_columns(frame: pd.DataFrame, names: Sequence[str]) -> list[str | None]:
    """The columns of E or W, and of N or S: so named, or both close to their coordinates."""

    def holding(sides: tuple[set[str], set[str]], candidates: Iterable[str]) -> str | None:
        words = sides[0] | sides[1]
        return next((n for n in candidates if mostly(frame[n], lambda c: c.lower() in words)), None)

    everything = list(frame.columns)
    near = [everything[max(0, n - 1) : n + 3] for n in map(everything.index, names)]
    if all(pair := list(map(holding, _SIDES, near))):
        return pair
    named = [name for name in everything if _HEMISPHERE.fullmatch(columns.key(name))]
    return [holding(sides, named) for sides in _SIDES]


def _require_plain_degrees(
    frame: pd.DataFrame, names: Sequence[str], lon: Floats, east: str | None
) -> None:
    if "o" in (spelled(frame[east])[1] if east else columns.words(names[0])):
        problem = f"In {east or names[0]!r}, O may be east or west. If it is west, change it to W."
        raise ReaderQuestion(problem, "crs", {"EPSG:4326": "it is east"})
    for name in names:
        if not says_degrees(remark := columns.unit_in(name, ["rad", *METRES_IN]) or ""):
            problem = f"In {name!r}, {remark!r} is not known to mean decimal degrees of WGS84."
            raise ReaderQuestion(problem, "crs", DEGREES_OR_PLANE)
    for name in frame.columns:
        is_minutes = re.match("(lat|lon).*min", "".join(columns.words(name)))
        if is_minutes and not np.nansum(lon % 1):
            raise ValueError(f"{names[0]!r} has whole degrees. Add the minutes, as in {name!r}.")


def says_degrees(remark: str) -> bool:
    """Whether what stands in a name's brackets means decimal degrees of WGS84, or nothing."""
    return all(map(_DEGREE_WORDS.fullmatch, columns.words(remark)))


def within_degrees(lon: Floats, lat: Floats) -> Bools:
    """Which positions lie on the globe. Longitudes may run to 360."""
    return (lon >= -180) & (lon <= 360) & (np.abs(lat) <= 90)


def mostly_degrees(x: Floats, y: Floats) -> bool:
    """Whether nine in ten of the positions would do as longitude and latitude."""
    return bool(within_degrees(x, y).sum() > 0.9 * (np.isfinite(x) & np.isfinite(y)).sum())

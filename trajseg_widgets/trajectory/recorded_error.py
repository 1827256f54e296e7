"""What a tag's own columns say about the error of each fix.

Makers state errors in different ways. Here they all become one standard deviation an axis.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from .unit_names import METRES_IN, UNIT_SYMBOLS


def _radius_holding(share: float | Floats) -> Floats:
    """The radius, in standard deviations, that holds a share of round Gaussian errors."""
    return np.sqrt(-2 * np.log1p(-share))


# Names are regular expressions for a column's letters alone, in lower case. A unit may follow.
SEMI_MAJOR, SEMI_MINOR = (
    "smaj|(argos|error)?semimajor(axis)?",
    "smin|(argos|error)?semiminor(axis)?",
)
ELLIPSE_AXIS = math.sqrt(2)  # Argos gives each semi-axis as this many standard deviations.
# How many standard deviations each kind of radius is, the most telling first.
RADII = {
    # This is the geometric mean of the ellipse's axes, so it understates a long, thin ellipse.
    "(argos)?(location)?errorradius": ELLIPSE_AXIS,
    # These state no level of confidence. One standard deviation is the cautious reading.
    "(eobs|gps)horizontalaccuracy(estimate)?|eobshoriz|(gps)?horizontalerror": 1.0,
    "locationerror(numerical)?": 1.0,
    # Phones give the radius that holds 68% of the fixes.
    "(horizontal)?accuracy": float(_radius_holding(0.68)),
    # Darwin Core's circle is meant to hold the true position. It is taken to do so 19 times in 20.
    "coordinateuncertainty": float(_radius_holding(0.95)),
}
PERCENTILE = "locationerrorpercentile"  # Movebank's level for the `locationerror` beside it.

ARGOS_CLASS = "(argos)?(lc|loc(ation)?(class|quality))|argosclass"
MAYBE_ARGOS_CLASS = "quality|class|lq"
# Argos states the first three. It gives none for the rest, so those are round, cautious figures.
ARGOS_METRES = {"3": 250, "2": 500, "1": 1_500, "0": 5_000, "A": 5_000, "B": 10_000, "Z": 50_000}
ARGOS_METRES["G"] = 25  # A GPS fix that was sent through Argos.
# Some files number the lettered classes, and give a GPS fix its count of satellites as a class.
ARGOS_NUMBERS = {"-1": "A", "-2": "B", "-9": "Z"} | {str(count): "G" for count in range(4, 13)}

# These tell only how the errors compare.
DILUTIONS = ("(gps)?(hdop|horizontaldilution)", "(gps)?dop", "(gps)?(pdop|positionaldilution)")
FIX_TYPE = "(gps|eobs)?(fixtype(raw)?|typeoffix)"
# A 2D fix has to assume its height. At equal dilution, the tag that lay still in ctmm's turtle
# data was this many times as far off in its 2D fixes as in its 3D fixes.
ERROR_OF_2D = 5.0

_ALL_NAMES = (SEMI_MAJOR, SEMI_MINOR, *RADII, PERCENTILE, ARGOS_CLASS, *DILUTIONS, FIX_TYPE)
_DIMENSIONS = re.compile(r"(?i)(?<![a-z\d])([23])-?d(?![a-z\d])")


class RecordedError(NamedTuple):
    """A value for each fix, and the names of the columns that it comes from."""

    values: Floats
    columns: tuple[str, ...]


def recorded_error(table: pd.DataFrame) -> RecordedError | None:
    """Each fix's error as one standard deviation an axis, in metres; None if few fixes have one.

    A fix takes its ellipse if it has one, or else a radius, or else its Argos class.
    """
    errors, used = np.full(len(table), np.nan), list[str]()
    for values, names in _errors_by_preference(table):
        if (is_new := np.isnan(errors) & _is_known(values)).any():
            errors[is_new] = values[is_new]
            used += names
    return _completed(errors, tuple(dict.fromkeys(used)))


def relative_error(table: pd.DataFrame) -> RecordedError | None:
    """How the fixes' errors compare, by dilution of precision and by 2D against 3D fixes."""
    names = (name for pattern in DILUTIONS for name, _ in _columns_named(table, pattern))
    dilutions = (_completed(_numbers(table[name]), (name,)) for name in names)
    dilution = next(filter(None, dilutions), None)
    for name in table.columns:
        if (is_2d := _two_dimensional(table[name])) is not None:
            values, used = dilution or (1.0, ())
            return RecordedError(values * np.where(is_2d, ERROR_OF_2D, 1.0), (*used, name))
    return dilution


def argos_classes(table: pd.DataFrame) -> pd.Series | None:
    """Each row's class among those of `ARGOS_METRES`, if some column holds such classes."""
    for pattern in (ARGOS_CLASS, MAYBE_ARGOS_CLASS):
        for name, _ in _columns_named(table, pattern):
            codes, values = pd.factorize(table[name])
            cells = [str(value).strip().upper().removesuffix(".0") for value in values]
            classes = [ARGOS_NUMBERS.get(cell, cell) for cell in cells]
            # Under a vague name, digits alone or letters alone may be grades of another kind.
            is_telling = {"A", "B"} & {*classes} and {"0", "1", "2", "3"} & {*classes}
            if pattern == ARGOS_CLASS or (is_telling and {*classes} <= ARGOS_METRES.keys()):
                places = pd.Index(list(ARGOS_METRES)).get_indexer(pd.Index([*classes, ""]))
                found = pd.Categorical.from_codes(places[codes], pd.Index(list(ARGOS_METRES)))
                return pd.Series(found, name=name)
    return None


def tells_of_error(column: pd.Series) -> bool:
    """Whether a column describes the quality of the fixes."""
    is_named = any(_unit_after(pattern, str(column.name)) for pattern in _ALL_NAMES)
    return is_named or _two_dimensional(column) is not None


def _errors_by_preference(table: pd.DataFrame) -> Iterator[RecordedError]:
    for major, first in _lengths(table, SEMI_MAJOR):
        for minor, second in _lengths(table, SEMI_MINOR):
            # A round error with the same mean square as the ellipse.
            yield RecordedError(np.sqrt((major**2 + minor**2) / 2) / ELLIPSE_AXIS, (first, second))
    for pattern, deviations in RADII.items():
        for radii, name in _lengths(table, pattern):
            if pattern.startswith("locationerror"):
                yield from _at_stated_percentile(table, radii, name)
            yield RecordedError(radii / deviations, (name,))
    for major, name in _lengths(table, SEMI_MAJOR):
        yield RecordedError(major / ELLIPSE_AXIS, (name,))
    if (classes := argos_classes(table)) is not None:
        yield RecordedError(classes.map(ARGOS_METRES).to_numpy(float), (str(classes.name),))


def _at_stated_percentile(table: pd.DataFrame, radii: Floats, name: str) -> Iterator[RecordedError]:
    for level, _ in _columns_named(table, PERCENTILE):
        percent = _numbers(table[level])
        shares = np.where((percent > 0) & (percent < 100), percent, np.nan)
        shares = np.where(shares < 1, shares, shares / 100)
        yield RecordedError(radii / _radius_holding(shares), (name, level))


def _completed(values: Floats, names: tuple[str, ...]) -> RecordedError | None:
    """The values if at least half of the fixes have one. The other fixes count as poor ones."""
    is_known = _is_known(values)
    if is_known.all():
        return RecordedError(values, names)
    if is_known.mean() < 0.5:
        return None
    return RecordedError(np.where(is_known, values, np.quantile(values[is_known], 0.9)), names)


def _two_dimensional(column: pd.Series) -> Bools | None:
    """Which fixes are 2D, if the column tells them from 3D fixes and has both kinds."""
    is_named = _unit_after(FIX_TYPE, str(column.name))
    cells = column.iloc[:: max(1, len(column) // 20)] if column.dtype.kind in "OU" else []
    if not is_named and sum(bool(_DIMENSIONS.search(str(c))) for c in cells) <= len(cells) / 2:
        return None
    codes, values = pd.factorize(column)
    found = (_DIMENSIONS.search(re.sub(r"^(\d)(\.0)?$", r"\1D", str(value))) for value in values)
    is_2d = np.array([*(bool(match and match[1] == "2") for match in found), False])[codes]
    return is_2d if 0 < is_2d.sum() < len(is_2d) else None


def _lengths(table: pd.DataFrame, pattern: str) -> Iterator[tuple[Floats, str]]:
    """Each column of such a name in metres, with its name."""
    for name, metres in _columns_named(table, pattern):
        yield _numbers(table[name]) * metres, name


def _columns_named(table: pd.DataFrame, pattern: str) -> list[tuple[str, float]]:
    return [(name, unit) for name in table.columns if (unit := _unit_after(pattern, str(name)))]


@lru_cache(maxsize=4096)
def _unit_after(pattern: str, name: str) -> float | None:
    """The metres in the unit that ends a name, 1 if it has none, or None if it doesn't match."""
    letters = re.sub("[^a-z]", "", name.lower())
    units = "|".join([*METRES_IN, *UNIT_SYMBOLS])
    found = re.fullmatch(f"(?:{pattern})(?:(?:in)?(?P<unit>{units}))?", letters)
    unit = found and (found["unit"] or "m")
    return METRES_IN.get(UNIT_SYMBOLS.get(unit, unit)) if unit else None


def _numbers(column: pd.Series) -> Floats:
    return pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)


def _is_known(values: Floats) -> Bools:
    return np.isfinite(values) & (values > 0)

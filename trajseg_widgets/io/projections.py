"""Coordinates that are lengths: their unit, their UTM zone, and their place on the globe."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..trajectory.unit_names import METRES_IN, UNIT_SYMBOLS
from . import columns
from .degrees import DEGREES_OR_PLANE, mostly_degrees, says_degrees
from .numbers import mostly
from .options import ReadOptions
from .questions import ReaderQuestion, listing
from .raw_table import spelled

_BANDED = re.compile(r"\d\d? ?[E-X]")  # 2D and 3D are kinds of fix.
# The values of `crs` that leave the zone to each row, and the letter that each zone then gets.
_ZONES_OF_ROWS = {"utm": "", "utm north": "n", "utm south": "s"}


def is_wgs84(crs: object) -> bool:
    """Whether a `crs` argument leaves longitudes and latitudes as they are."""
    return crs is None or str(crs).upper() in ("EPSG:4326", "4326", "OGC:CRS84", "EPSG:4979")


def length_unit(names: Sequence[str], options: ReadOptions) -> str | None:
    """The unit of length that is given, or else the one that the columns' names state."""
    units = {columns.unit_in(name, [*METRES_IN, "px"]) or "" for name in names}
    lengths = sorted(unit for unit in units if not (says_degrees(unit) or _names_projection(unit)))
    if len(lengths) > 1 and "length_unit" not in options:
        problem = f"{names[0]!r} and {names[1]!r} state different units, and must have one."
        raise ReaderQuestion(problem, "length_unit", lengths)
    return options.get("length_unit") or next(iter(lengths), None)


def _names_projection(remark: str) -> bool:
    units = {UNIT_SYMBOLS.get(word, word) for word in columns.words(remark)}
    return bool(re.search(r"utm|epsg|nad\d|etrs", remark)) and units & METRES_IN.keys() <= {"m"}


def to_degrees(
    frame: pd.DataFrame, names: Sequence[str], x: Floats, y: Floats, options: ReadOptions
) -> Floats:
    """Longitudes and latitudes from coordinates in `crs`, or in each row's own UTM zone."""
    crs, unit = options["crs"], length_unit(names, options)
    if str(crs) in _ZONES_OF_ROWS:
        _, codes, zones = _utm_zones(frame, x)
        if letter := _ZONES_OF_ROWS[crs]:
            zones = [re.sub(r"\D", "", zone) + letter for zone in zones]
        if not zones or any(zone.isdigit() for zone in zones):
            raise ValueError("crs='utm' needs a column of zones with their letters, such as 31N.")
        degrees = np.full((2, len(x)), np.nan)
        for place, system in enumerate(_systems(zones)):
            rows = codes == place
            degrees[:, rows] = _unprojected(_transformer(system), x[rows], y[rows], unit)
        return degrees

    transformer = _transformer(crs)
    if not (source := transformer.source_crs).is_projected:
        return np.array(transformer.transform(x, y))
    if ("lon" in options or columns.key(names[0]) in columns.LONGITUDE) and mostly_degrees(x, y):
        raise ReaderQuestion(
            f"{names[0]!r} and {names[1]!r} hold degrees, and {str(crs)[:60]!r} is a projection."
            " Lengths are measured on the ground, which needs none.",
            "crs",
            {"EPSG:4326": DEGREES_OR_PLANE["EPSG:4326"]},
        )
    _require_one_zone(frame, names, x, f"{source.name} {source.utm_zone}")
    return _unprojected(transformer, x, y, unit)


def _transformer(crs: Any) -> Any:
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    try:
        return Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except ProjError as error:
        problem = f"{str(crs)[:60]!r} is no system of coordinates on the Earth, like 'EPSG:32618'."
        raise ReaderQuestion(problem, "crs", DEGREES_OR_PLANE) from error


def _unprojected(transformer: Any, x: Floats, y: Floats, unit: str | None) -> Floats:
    if unit and unit not in METRES_IN:
        problem = f"The unit of the coordinates, {unit!r}, is not known."
        raise ReaderQuestion(problem, "length_unit", list(METRES_IN))
    own_unit = transformer.source_crs.axis_info[0].unit_conversion_factor
    scale = METRES_IN[unit] / own_unit if unit else 1
    # The feet of a projection in US survey feet are its own, 2 in a million longer.
    scale = scale if abs(scale - 1) > 1e-5 else 1
    return np.array(transformer.transform(x * scale, y * scale))


def stated_utm_zones(frame: pd.DataFrame, names: Sequence[str], x: Floats) -> str | None:
    """The column that puts x and y on the globe as UTM. Asks if one only may."""
    column, _, zones = _utm_zones(frame, x)
    if not zones or names == columns.GEOMETRY or not _are_eastings(x):
        return None
    is_named, is_one = columns.may_be_zone(column), len(set(_systems(zones))) == 1
    # S may be the southern hemisphere, or the band of latitude that Spain lies in.
    is_hemisphere_open = any(map(str.isdigit, zones)) or {zone[-1] for zone in zones} == {"s"}
    if is_named and not is_hemisphere_open:
        return column
    says_utm = any("utm" in columns.key(name) for name in (column, *names))
    if is_one and not (says_utm or (is_named and not zones[0].isdigit())):
        return None
    raise _zone_question(zones, is_hemisphere_open, {"planar": "one plane"})


def _require_one_zone(frame: pd.DataFrame, names: Sequence[str], x: Floats, crs_name: str) -> None:
    """Ask if the rows state several UTM zones, and would all be read in one system."""
    zones = _utm_zones(frame, x, crs_name)[2]
    if len(set(_systems(zones))) > 1 and names != columns.GEOMETRY:
        raise _zone_question(zones, any(map(str.isdigit, zones)), {})


def _zone_question(
    zones: list[str], is_hemisphere_open: bool, others: dict[str, str]
) -> ReaderQuestion:
    kinds = ["utm north", "utm south"] if is_hemisphere_open else ["utm"]
    named = f"zone{'s' * (len(zones) > 1)} {listing(map(str.upper, zones))}"
    answers = dict.fromkeys(kinds, "each row in its own zone") | others
    return ReaderQuestion(f"The rows seem to lie in the UTM {named}.", "crs", answers)


def _are_eastings(x: Floats) -> bool:
    return bool(((x > 1e5) & (x < 9e5)).any())


def _utm_zones(frame: pd.DataFrame, x: Floats, crs_name: str = "") -> tuple[str, Ints, list[str]]:
    """The column of zones, each row's place among them, and the zones, such as "31n" or "31".

    Bare numbers may count habitats, and an unknown name may mean anything. Such columns count only
    if `x` would do as eastings, and if they include the zone of any system that is given.
    """
    are_eastings, given = _are_eastings(x), set(re.findall(r"\d+", crs_name))
    for name in frame.columns:
        if columns.may_be_zone(name) or (are_eastings and mostly(frame[name], _BANDED.fullmatch)):
            codes, zones = spelled(frame[name])
            numbers = set(re.findall(r"\d+", " ".join(zones)))
            key, has_letters = columns.key(name), not any(map(str.isdigit, zones))
            is_stated = key == "utmzone" or (key == "zone" and has_letters)
            is_likely = are_eastings and (not crs_name or numbers & given)
            are_zones = zones and all(re.fullmatch(r"\d\d? ?[c-x]?", zone) for zone in zones)
            if are_zones and (is_stated or is_likely):
                return name, codes, zones
    return "", np.full(len(frame), -1), []


def _systems(zones: list[str]) -> list[str]:
    """The EPSG code of each zone. Among bands of latitude, which run from C to X, S is north."""
    are_hemispheres = {zone[-1] for zone in zones} <= {"n", "s"}
    is_south = [zone[-1] == "s" if are_hemispheres else zone[-1] < "n" for zone in zones]
    return [
        zone if zone.isdigit() else f"EPSG:{32600 + 100 * south + int(zone[:-1])}"
        for zone, south in zip(zones, is_south, strict=True)
    ]

"""Giving the columns of raw tables their meaning: who was where, and when."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import columns
from .degrees import DEGREES_OR_PLANE, mostly_degrees, within_degrees
from .individuals import Individuals, find_individuals, joined_individuals, name_columns
from .merged_cells import filled_down
from .options import COORDINATES, ReadOptions
from .positions import Positions, find_positions
from .questions import ReaderQuestion, listing, part_question
from .raw_table import RawTable
from .times import Times, find_times


class Reading(NamedTuple):
    """A table with the individual, position and time of each row, and the options that held.

    `assumed` maps an argument that wasn't given to what was assumed in its place.
    """

    frame: pd.DataFrame
    individuals: Individuals
    positions: Positions
    times: Times
    options: ReadOptions
    assumed: dict[str, str]


def interpret(tables: Sequence[RawTable], given: ReadOptions) -> Reading:
    """Read each layout of table in its own way, and put their rows one below the other."""
    if len(tables) == 1:
        return _interpret_one(tables[0], given)
    readings, failures = [], []
    for table in tables:
        try:
            readings.append(_interpret_one(table, given))
        except ValueError as error:
            failures.append((table.parts, error))
    for parts, failure in failures:
        # A column that is named for one layout would be missing from the others.
        is_odd_one = readings and getattr(failure, "argument", "") in ("time", *COORDINATES)
        raise part_question(parts, failure, given, only_skip=bool(is_odd_one)) from failure
    for table, reading in zip(tables, readings, strict=True):
        if _kind(reading) != _kind(readings[0]):
            misfit = ValueError(f"It has {_kind(reading)}, and the first has {_kind(readings[0])}.")
            raise part_question(table.parts, misfit, given)
    return _stacked(readings)


def _interpret_one(table: RawTable, given: ReadOptions) -> Reading:
    options = _with_implied(given, table)
    original = filled_down(table.frame, name_columns(table.frame, options), options)
    frame = original.reset_index(drop=True)
    positions = find_positions(frame, options)
    individuals = find_individuals(frame, table.title, options)
    times = find_times(frame, individuals.codes, positions, options, table.preamble)
    _require_plane(frame, positions, times, options)
    if "timezone" in given:
        times = _with_zone_reported(table, times, given["timezone"])
    assumed = {**times.assumed, **positions.assumed}
    if not positions.is_geographic and not positions.length_unit:
        unit, word = ("px", "pixels") if times.unit == "frame" else ("m", "metres")
        positions = positions._replace(length_unit=unit)
        assumed["length_unit"] = f"The positions were taken as {word} in a plane"
    return Reading(original, individuals, positions, times, options, assumed)


def _with_implied(given: ReadOptions, table: RawTable) -> ReadOptions:
    """The user's options, then those of the format, then those that the columns imply."""
    implied = {k: v for k, v in table.implied.items() if v is not None}
    implied = _own_export(list(table.frame.columns), given) | implied
    if given.keys() & set(COORDINATES):
        for name in (*COORDINATES, "crs"):
            implied.pop(name, None)
    movebank = (columns.LONGITUDE[0], *columns.MOVEBANK_INDIVIDUAL)
    if "timestamp" in table.frame and columns.recognised(table.frame.columns, movebank):
        implied["timezone"] = "UTC"
    # A zone may have been meant for another file, so only naming the time overrules a file's own.
    own_zone = implied.pop("timezone", None)
    if own_zone and "time" not in given:
        return implied | given | {"timezone": own_zone}
    return implied | given


def _with_zone_reported(table: RawTable, times: Times, timezone: str) -> Times:
    """Say which zone a table's times were read in, when the user has given one."""
    whose = f"The times of {listing(map(repr, table.parts))}" if table.parts else "The times"
    if times.zone not in ("", timezone):
        caution = f"{whose} are in {times.zone} by the file's own columns, and not in {timezone}."
        return times._replace(cautions=(caution,))
    zone = f"the zones of {timezone!r}" if timezone in table.frame else timezone
    outcome = f"were read in {zone}" if times.zone else f"need no zone, so {zone} wasn't applied"
    return times._replace(remarks=(f"{whose} {outcome}.",))


def _own_export(names: list[str], given: ReadOptions) -> dict[str, Any]:
    """In a table of ours, our columns count, and not those that it keeps from its source."""
    if not columns.are_ours(names):
        return {}
    implied = {} if "time" in given else {"time": "time", "timezone": "UTC"}
    position = names[names.index("time") + 1 :][:2]
    if position == ["x", "y"] or (position == ["lon", "lat"] and "crs" not in given):
        implied |= {name: name for name in position}
    if position == ["x", "y"]:
        implied["crs"] = "planar"
    if {"individual", "row", "segment"} <= set(names):
        implied["id"] = "individual"
    return implied


def _require_plane(
    frame: pd.DataFrame, positions: Positions, times: Times, options: ReadOptions
) -> None:
    """Ask about x and y that nothing declares to be lengths, if they would also do as degrees."""
    x, y = positions.x, positions.y
    is_declared = "crs" in options or positions.length_unit or times.unit == "frame"
    if positions.is_geographic or is_declared or not mostly_degrees(x, y):
        return
    fits = within_degrees(x, y)
    barely_vary = all(axis[fits].std() < abs(axis[fits].mean()) / 50 for axis in (x, y))
    # Degrees leave the globe only by a repeated placeholder or a rare garbled row.
    beyond = pd.unique((x + 1j * y)[~fits & np.isfinite(x) & np.isfinite(y)])
    if len(beyond) > max(2, fits.sum() / 100) and not barely_vary:
        return
    # Naming x and y is enough for a room in seconds. Degrees come with dates, or barely vary.
    is_named = "x" in options and positions.columns != columns.GEOMETRY
    if is_named and not (times.values.dtype.kind == "M" or barely_vary):
        return
    if not columns.recognised(frame.columns, columns.FRAME):
        names = listing(map(repr, positions.columns))
        problem = f"The values of {names} may be degrees or lie in a plane."
        raise ReaderQuestion(problem, "crs", DEGREES_OR_PLANE)


def _kind(reading: Reading) -> str:
    """What must be alike in all tracks of a study."""
    positions, times = reading.positions, reading.times
    place = "degrees" if positions.is_geographic else f"positions in {positions.length_unit}"
    return f"{place} and {'dates' if times.values.dtype.kind == 'M' else f'times in {times.unit}'}"


def _stacked(readings: Sequence[Reading]) -> Reading:
    """All rows in one reading, which names the columns of the first."""

    def arrays(parts: list[Any], *fields: str) -> dict[str, Any]:
        return {name: np.concatenate([getattr(part, name) for part in parts]) for name in fields}

    first = readings[0]
    positions, times = [each.positions for each in readings], [each.times for each in readings]
    return Reading(
        pd.concat([each.frame for each in readings], ignore_index=True),
        joined_individuals([each.individuals for each in readings], first.options),
        first.positions._replace(**arrays(positions, "x", "y", "missing")),
        first.times._replace(
            values=pd.concat([each.values for each in times], ignore_index=True),
            remarks=tuple(remark for each in times for remark in each.remarks),
            cautions=tuple(caution for each in times for caution in each.cautions),
            **arrays(times, "missing"),
        ),
        first.options,
        {name: note for each in readings for name, note in each.assumed.items()},
    )

"""Reading tracks from files and frames."""

import logging
import os
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..trajectory import DERIVED_ATTRIBUTES, Trajectory
from ..trajectory.columns import elapsed_time, time_column
from ..trajectory.ground import wrap_longitude
from . import columns
from .formats.load import load
from .individuals import Individuals, find_individuals, require_one_individual
from .numbers import with_numbers_read
from .options import ReadOptions, checked_options
from .positions import Positions, find_positions
from .questions import ReaderQuestion, listing
from .screening import KEPT, REASONS, screen_rows
from .table import MAX_ROWS, Table, with_plain_names
from .times import Times, find_times
from .tracks import Report, Tracks


def read_tracks(source: Any, **options: Unpack[ReadOptions]) -> Tracks:
    """Read every individual of a file, a (Geo)DataFrame or a movingpandas object.

    Columns with the usual names are found without help. Rows are sorted by time, and those that
    can't be fixes are counted in `.report` and kept in `.set_aside`. Where a guess could be wrong,
    a `ReaderQuestion` names the argument that settles it.

    Columns:
        id: the column of the individuals' names, or False if all rows are one track.
        merge_names: whether names that differ only in case or a final full stop are one.
        time: one column, a (date, clock time) pair, or False to number the fixes.
        lon, lat: WGS84 degrees.
        x, y: coordinates in a plane, or in `crs`.
    Positions:
        crs: what x and y are in, such as "EPSG:32618", which makes the track geographic; or
            "planar".
        length_unit, y_down: a plane's unit, and whether its y runs down as in an image.
    Times:
        timezone: the zone of times that state none, such as "Europe/Amsterdam". Default UTC.
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/24.
        time_format: a `strptime` format, for any other spelling.
        time_unit: for numbers: "s", "ms", "us", "ns", "min", "h", "d", "excel" (a spreadsheet's
            serial days), or a name of your own such as "frame".
        max_gap: the longest step that is not a gap.
    Rows:
        sensor: the sensor type to keep, or "all". By default each individual keeps its GPS rows,
            or else those of the sensor that gave most positions.
        keep_outliers: keep the rows that the file flags.
    Files:
        format: "csv", "excel", "parquet", "gpx", "geojson", "geopackage", "plt", "mot" or
            "caviar". By default the file's name tells.
        member, sheet, layer: the part to read of a zip file, workbook or GeoPackage.
        encoding, separator, decimal: how a text table is spelled.
    """
    given = checked_options(options)
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    return tracks_of(load(source, given), given, path)


def tracks_of(table: Table, given: ReadOptions, path: str | None) -> Tracks:
    """Give a loaded table's columns their meaning."""
    options = _with_implied(given, table)
    original = _checked_frame(table.frame)
    frame = original.reset_index(drop=True)

    positions = find_positions(frame, options)
    title = Path(path.removesuffix(".gz")).stem if path else "track"
    individuals = find_individuals(frame, title, options)
    times = find_times(frame, individuals.codes, positions.is_geographic, options)
    reasons, rows = screen_rows(frame, individuals, positions, times, options)
    if individuals.column is None and "id" not in options:
        usable = np.isin(reasons, [KEPT, REASONS.index("repeated time")])
        require_one_individual(frame, positions, times.values, usable)

    report = _report(reasons, individuals, positions, times, options)
    if report.kept == 0:
        raise ValueError(f"No row is a fix. {report.describe()}")
    tracks = _build_tracks(original, rows, individuals, positions, times, options)
    return Tracks(tracks, report, _set_aside(original, reasons), path, dict(given))


def read_track(
    source: Any, individual: str | None = None, **options: Unpack[ReadOptions]
) -> Trajectory:
    """Read the only individual of a source, or the one named. See `read_tracks` for the options.

    A trajectory has no report, so the count of any rows set aside is logged.
    """
    tracks = read_tracks(source, **options)
    if individual is None and len(tracks) > 1:
        problem = f"There are {len(tracks):,} individuals; read_tracks gives them all."
        raise ReaderQuestion(problem, "individual", list(tracks))
    name = next(iter(tracks)) if individual is None else str(individual)
    if name not in tracks:
        raise ReaderQuestion(f"There is no individual {name!r}.", "individual", list(tracks))
    if tracks.report.set_aside:
        logging.getLogger("trajseg_widgets").warning(tracks.report.describe())
    return tracks[name]


def _with_implied(given: ReadOptions, table: Table) -> ReadOptions:
    """The user's options, then those of the format, then those that the columns imply."""
    implied: dict[str, Any] = {k: v for k, v in table.implied.items() if v is not None}
    implied = _own_export(list(table.frame.columns), given) | implied
    if given.keys() & {"lon", "lat", "x", "y"}:
        for name in ("lon", "lat", "x", "y", "crs"):
            implied.pop(name, None)
    is_movebank = columns.recognised(table.frame.columns, columns.LONGITUDE[:1])
    if is_movebank and "time" not in given:
        implied["timezone"] = "UTC"
    merged: Any = implied | dict(given)
    return ReadOptions(**merged)


def _own_export(names: list[str], given: ReadOptions) -> dict[str, Any]:
    """In a table of ours, our columns count, and not those that it keeps from its source."""
    if not {"time", *DERIVED_ATTRIBUTES} <= set(names):
        return {}
    implied = {} if "time" in given else {"time": "time", "timezone": "UTC"}
    position = names[names.index("time") + 1 :][:2]
    if position == ["x", "y"] or (position == ["lon", "lat"] and "crs" not in given):
        implied |= {name: name for name in position}
    if {"individual", "row", "segment"} <= set(names):
        implied["id"] = "individual"
    return implied


def _checked_frame(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.empty:
        raise ValueError("The table has no rows.")
    if len(frame) > MAX_ROWS:
        raise ValueError(
            f"The table has more than {MAX_ROWS:,} rows, the limit."
            " Split it by individual or by period."
        )
    frame = with_plain_names(frame)
    unnamed = [name for name in frame.columns if name.startswith("Unnamed: ")]
    return frame.drop(columns=[name for name in unnamed if frame[name].isna().all()])


def _length_unit(positions: Positions, times: Times, options: ReadOptions) -> tuple[str, str]:
    """A plane's unit, and a note if it is assumed."""
    stated = options.get("length_unit") or columns.unit_in(positions.columns[0])
    if stated or positions.is_geographic:
        return stated or "m", ""
    unit, title = ("px", "pixels") if times.unit == "frame" else ("m", "metres")
    return (
        unit,
        f"The positions were taken as {title} in a plane (length_unit= or crs= changes that).",
    )


def _build_tracks(
    frame: pd.DataFrame,
    rows: Ints,
    individuals: Individuals,
    positions: Positions,
    times: Times,
    options: ReadOptions,
) -> dict[str, Trajectory]:
    # A track's table has these columns of its own, with the same content.
    own = ("lon", "lat") if positions.is_geographic else ("x", "y")
    repeats = {*columns.GEOMETRY, *(() if positions.transformed else own)}
    repeats &= set(positions.columns)
    repeats |= {"time"} if times.columns == ("time",) else set()
    recorded = frame.drop(columns=list(repeats)).take(rows)
    recorded = with_numbers_read(recorded, options.get("decimal"), keep=individuals.column)
    x, y, moments = positions.x[rows], positions.y[rows], time_column(times.values.array[rows])
    if moments.dtype.kind == "f" and (moments % 1 == 0).all():
        moments = moments.astype(np.int64)  # Frames are whole, whatever empty cells made of them.

    # The constructors check their input, which for thousands of tracks is best done once.
    first_fix = (x[:1], y[:1], moments[:1], recorded.iloc[:1])
    shared: dict[str, Any] = {"time_unit": times.unit, "max_gap": options.get("max_gap")}
    if positions.is_geographic:
        x = wrap_longitude(x)
        model = Trajectory.from_lonlat(*first_fix, **shared)
    else:
        unit, y_down = _length_unit(positions, times, options)[0], bool(options.get("y_down"))
        model = Trajectory.from_xy(*first_fix, length_unit=unit, y_down=y_down, **shared)
    renamed = dict(zip(recorded.columns, model.attributes.columns, strict=True))
    sources = (*times.columns, *positions.columns, *positions.hemisphere_columns)
    model = replace(model, source_columns=tuple(renamed[n] for n in sources if n in renamed))
    recorded.columns = model.attributes.columns

    owners = individuals.codes[rows]
    bounds = [0, *(np.flatnonzero(np.diff(owners)) + 1), len(rows)]
    parts = sorted((owners[start], start, stop) for start, stop in pairwise(bounds))
    return {
        individuals.names[owner]: replace(
            model,
            name=individuals.names[owner],
            x=x[start:stop],
            y=y[start:stop],
            time=elapsed_time(moments[start:stop]),
            timestamps=moments[start:stop],
            attributes=recorded.iloc[start:stop],
        )
        for owner, start, stop in parts
    }


def _report(
    reasons: Ints,
    individuals: Individuals,
    positions: Positions,
    times: Times,
    options: ReadOptions,
) -> Report:
    counts = np.bincount(reasons[reasons != KEPT], minlength=len(REASONS))
    axes = ("lon", "lat") if positions.is_geographic and not positions.transformed else ("x", "y")
    used = {"id": individuals.column, "time": " and ".join(times.columns)}
    used |= dict(zip(axes, positions.columns, strict=True))
    fixes = np.bincount(individuals.codes[reasons == KEPT], minlength=len(individuals.names))
    absent = [repr(name) for name, n in zip(individuals.names, fixes, strict=True) if n == 0]
    notes = (
        times.note,
        _length_unit(positions, times, options)[1],
        f"No row of {listing(absent)} is a fix." if absent else "",
    )
    return Report(
        rows=len(reasons),
        set_aside={reason: int(n) for reason, n in zip(REASONS, counts, strict=True) if n},
        columns={role: column for role, column in used.items() if column},
        notes=tuple(filter(None, notes)),
    )


def _set_aside(frame: pd.DataFrame, reasons: Ints) -> pd.DataFrame:
    rows = frame[reasons != KEPT].rename(columns={"reason": "recorded_reason"})
    rows.insert(0, "reason", pd.Categorical.from_codes(reasons[reasons != KEPT], list(REASONS)))
    return rows

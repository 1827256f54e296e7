"""Reading tracks from files and frames."""

import inspect
import logging
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, Literal, TypeAlias

import numpy as np

from ..checks import check_choice
from ..trajectory import Duration, Trajectory
from ..trajectory.durations import duration_text
from .assembly import tracks_of
from .date_text import DATE_ORDERS
from .formats.load import FORMATS, load
from .options import COORDINATES, ReadOptions, listed
from .questions import ReaderQuestion
from .tracks import Tracks

Column: TypeAlias = str | int
"""A column's name, or its position counted from 0."""

CHOICES = {"format": tuple(FORMATS), "date_order": DATE_ORDERS, "decimal": (".", ",")}


def read_tracks(
    source: Any,
    *,
    id: Column | Sequence[Column] | Literal[False] | None = None,
    merge_names: bool | None = None,
    fill_down: bool | None = None,
    time: Column | Sequence[Column] | Literal[False] | None = None,
    lon: Column | None = None,
    lat: Column | None = None,
    x: Column | None = None,
    y: Column | None = None,
    crs: Any = None,
    length_unit: str | None = None,
    y_down: bool | None = None,
    time_unit: str | None = None,
    time_format: str | None = None,
    date_order: str | None = None,
    timezone: str | None = None,
    sensor: str | None = None,
    keep_outliers: bool | None = None,
    drop_repeats: bool | None = None,
    max_gap: Duration | None = None,
    format: str | None = None,
    member: str | None = None,
    skip: str | Sequence[str] | None = None,
    sheet: str | None = None,
    layer: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> Tracks:
    """Read every individual's track from a file, a folder or a table.

    Columns with the usual names are found without help, so most files need no argument. Rows are
    sorted by time, and those that can't be fixes are counted and set aside. A column is given by
    its name, or by its position counted from 0.

    Args:
        source: A path to a file, folder or archive; a list of paths; an open file; a DataFrame or
            GeoDataFrame; or a movingpandas trajectory or collection.
        id: The column of the individuals' names. Several columns give a track for each
            combination, and False gives one track. "source_file" names each track after its file.
        merge_names: Whether names that differ only in case or in a final full stop, such as Kees
            and KEES, are one individual. By default the reader asks.
        fill_down: Whether a name or date holds for the empty cells below it. By default the
            reader asks.
        time: The column of the times, a date's and a clock's columns, or the parts from the year
            down. False numbers the fixes instead.
        lon: The column of longitudes, in WGS84 degrees from -180 to 360.
        lat: The column of latitudes, in WGS84 degrees.
        x: The column of x coordinates, in a plane or in crs.
        y: The column of y coordinates, in a plane or in crs.
        crs: What x and y are in. A code such as "EPSG:32618" puts the track on the globe, and
            "planar" leaves it in a plane. "utm" takes each row's zone from a column, and
            "utm north" or "utm south" also gives the hemisphere.
        length_unit: The unit of x and y, such as "ft". By default it is the unit in their names,
            or else metres, or pixels if time is in frames.
        y_down: Whether y runs down, as in an image. By default it does only in video formats.
        time_unit: The unit of times that are numbers: "s", "ms", "us", "ns", "min", "h", "d",
            "excel" for a spreadsheet's days, or a name of your own such as "frame".
        time_format: A strptime format such as "%d.%m.%Y %H:%M", for times in an unusual spelling.
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/24. By default the dates must
            show their order, or the reader asks.
        timezone: The zone of times that state none, such as "Europe/Amsterdam" or "UTC+2", or the
            column that holds it. The default is UTC. A file that tells its own zone, as Movebank's
            do, keeps that one unless you also name its time column.
        sensor: The sensor type to keep, or "all". By default each individual keeps its GPS rows,
            or else those of the sensor that gave most positions.
        keep_outliers: Whether to keep impossible leaps, stray dates, rows that the file flags,
            and Argos class Z. By default they are set aside.
        drop_repeats: Whether to keep only the first row of each time, however many others go. By
            default the reader asks if over a third would go.
        max_gap: The longest step that is not a gap, such as "6h", or "inf" for no gaps. By
            default each track's own schedule decides.
        format: "csv", "excel", "parquet", "gpx", "kml", "geojson", "geopackage", "shapefile",
            "plt", "mot" or "caviar". By default the file's name tells.
        member: The files to read in a folder or archive, as a name or a pattern such as "gps_*".
            By default all files of a known format are read.
        skip: The files or sheets to leave out, by name or pattern.
        sheet: The sheet of a workbook. By default every sheet with fixes is read.
        layer: The layer of a GeoPackage. By default it is the only layer of points.
        encoding: The encoding of a text table or shapefile, such as "cp1252". The default is
            UTF-8, or what a shapefile states.
        separator: The character between a text table's cells. By default the table shows it.
        decimal: The decimal mark, "." or ",". By default the numbers show it.

    Returns:
        A mapping from each individual's name to its `Trajectory`. Its `report` accounts for every
        row, and its `set_aside` holds those that are no fixes.

    Raises:
        ReaderQuestion: If a guess could be wrong. It names the argument that settles the doubt.

    Example:
        >>> times = ["2024-05-01 08:00", "2024-05-01 09:00"] * 2
        >>> table = {"bird": ["Ann", "Ann", "Bo", "Bo"], "time": times, "lon": [5, 5.1, 6, None]}
        >>> pd.DataFrame(table).assign(lat=52).to_csv("birds.csv", index=False)
        >>> ts.read_tracks("birds.csv")
        <Tracks of 'Ann' and 'Bo'. Kept 3 of 4 rows. Set aside: 1 no position.>
    """
    given = checked_options({name: value for name, value in locals().items() if name != "source"})
    return tracks_of(load(source, given), given)


def read_track(
    source: Any,
    individual: str | None = None,
    *,
    id: Column | Sequence[Column] | Literal[False] | None = None,
    merge_names: bool | None = None,
    fill_down: bool | None = None,
    time: Column | Sequence[Column] | Literal[False] | None = None,
    lon: Column | None = None,
    lat: Column | None = None,
    x: Column | None = None,
    y: Column | None = None,
    crs: Any = None,
    length_unit: str | None = None,
    y_down: bool | None = None,
    time_unit: str | None = None,
    time_format: str | None = None,
    date_order: str | None = None,
    timezone: str | None = None,
    sensor: str | None = None,
    keep_outliers: bool | None = None,
    drop_repeats: bool | None = None,
    max_gap: Duration | None = None,
    format: str | None = None,
    member: str | None = None,
    skip: str | Sequence[str] | None = None,
    sheet: str | None = None,
    layer: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> Trajectory:
    """Read one individual's track from a file, a folder or a table.

    A trajectory has no report, so any rows set aside and any cautions are logged.

    Args:
        source: Anything that `read_tracks` reads.
        individual: The name of the individual. By default the source must hold only one.
        id, merge_names, fill_down: How the individuals are named, as for `read_tracks`.
        lon, lat, x, y, crs, length_unit, y_down: The positions, as for `read_tracks`.
        time, time_unit, time_format, date_order, timezone: The times, as for `read_tracks`.
        sensor, keep_outliers, drop_repeats: The rows to keep, as for `read_tracks`.
        max_gap: The longest step that is not a gap, as for `read_tracks`.
        format, member, skip, sheet, layer: What to read, as for `read_tracks`.
        encoding, separator, decimal: How a text table is spelled, as for `read_tracks`.

    Returns:
        The individual's `Trajectory`.

    Example:
        >>> table = pd.DataFrame({"t": [0, 1, 2], "x": [0, 300, 600], "y": [0, 400, 800]})
        >>> ts.read_track(table).length
        1000.0
    """
    arguments = {name: value for name, value in locals().items() if name != "individual"}
    tracks = read_tracks(**arguments)
    if individual is None and len(tracks) > 1:
        problem = f"There are {len(tracks):,} individuals; read_tracks gives them all."
        raise ReaderQuestion(problem, "individual", list(tracks))
    name = next(iter(tracks)) if individual is None else str(individual)
    if name not in tracks:
        raise ReaderQuestion(f"There is no individual {name!r}.", "individual", list(tracks))
    report = tracks.report
    if report.set_aside or report.cautions:
        logging.getLogger("trajseg_widgets").warning(
            " ".join([report.describe(), *report.cautions])
        )
    return tracks[name]


OPTIONS = dict(inspect.signature(read_tracks).parameters)
del OPTIONS["source"]


def checked_options(options: Mapping[str, Any]) -> ReadOptions:
    """The options that are not None, as JSON could hold them. Refuses those that can't be right."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in options:
        if name not in OPTIONS:
            raise TypeError(f"The reader has no argument {name!r}. It takes {', '.join(OPTIONS)}.")
    for name in given.keys() & {"id", "time", "skip", *COORDINATES}:
        if names := listed(given[name]):
            given[name] = names if len(names) > 1 or name == "skip" else names[0]
    if hasattr(given.get("crs"), "to_string"):
        given["crs"] = given["crs"].to_string()
    if isinstance(given.get("max_gap"), timedelta | np.timedelta64):
        given["max_gap"] = duration_text(given["max_gap"])
    for name, choices in CHOICES.items():
        if name in given:
            check_choice(name, given[name], choices)
    if given.keys() & {"lon", "lat"} and given.keys() & {"x", "y"}:
        raise ValueError("Name the position as lon= and lat=, or as x= and y=, not both.")
    if len(given.get("separator", ",")) != 1:
        raise ValueError(f"separator must be one character, not {given['separator']!r}.")
    return given

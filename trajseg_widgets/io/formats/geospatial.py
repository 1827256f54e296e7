"""GPX, GeoJSON, GeoPackage, Geolife and Parquet files."""

from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from ..options import ReadOptions
from ..questions import ReaderQuestion
from ..table import Table
from .frames import load_frame

# GDAL goes by a file's content, and some of its formats point to other files or to
# addresses. Naming the driver, or checking the root element, keeps it to the one meant.


def load_geojson(path: Path, options: ReadOptions) -> Table:
    """Read a collection of point features."""
    return load_frame(_read_layer(f"GeoJSON:{path}"))


def load_geopackage(path: Path, options: ReadOptions) -> Table:
    """Read the one layer of points."""
    import pyogrio

    source = f'GPKG:"{path}"'
    kinds = dict(pyogrio.list_layers(source))
    points = [name for name, kind in kinds.items() if str(kind).startswith("Point")] or [*kinds]
    layer = options.get("layer") or (points[0] if len(points) == 1 else None)
    if layer is None:
        raise ReaderQuestion("Several layers may hold the fixes.", "layer", points)
    if layer not in kinds:
        raise ReaderQuestion(f"There is no layer {layer!r}.", "layer", points)
    return load_frame(_read_layer(source, layer))


def load_gpx(path: Path, options: ReadOptions) -> Table:
    """Read the recorded tracks, each as an individual. Waypoints and routes are not fixes."""
    with path.open("rb") as file:
        _, root = next(ElementTree.iterparse(file, events=["start"]))
    if root.tag.rpartition("}")[2] != "gpx":
        raise ValueError("The file is XML, but not GPX.")
    points = _read_layer(str(path), "track_points")
    if points.empty:
        raise ValueError("The GPX file has no recorded track, at most waypoints and routes.")
    names = (
        _read_layer(str(path), "tracks", read_geometry=False)["name"].fillna(path.stem).astype(str)
    )
    repeat = names.groupby(names).cumcount() + 1
    names = names.mask(names.duplicated(keep=False), names + " (" + repeat.astype(str) + ")")
    points["track"] = points.pop("track_fid").map(names)
    unused = [name for name in points if name != "time" and points[name].isna().all()]
    table = load_frame(points.drop(columns=unused))
    return Table(table.frame, table.implied | ReadOptions(id="track", time="time"))


def _read_layer(source: str, layer: str | None = None, **options: bool) -> pd.DataFrame:
    import pyogrio

    # As text, times keep their own offsets and go the same way as those of a CSV file.
    return pyogrio.read_dataframe(source, layer=layer, datetime_as_string=True, **options)


def load_plt(path: Path, options: ReadOptions) -> Table:
    """Read a Geolife log: six lines of preamble, then one fix a line, in UTC."""
    names = ["lat", "lon", "reserved", "altitude_feet", "days", "date", "clock"]
    frame = pd.read_csv(path, skiprows=6, names=names, index_col=False)
    frame["altitude_feet"] = frame["altitude_feet"].mask(frame["altitude_feet"] == -777)
    implied = ReadOptions(id=False, time=("date", "clock"), timezone="UTC")
    return Table(frame.drop(columns=["reserved", "days"]), implied)


def load_parquet(path: Path, options: ReadOptions) -> Table:
    """Read Parquet, or GeoParquet with its geometry."""
    from pyarrow import parquet

    if b"geo" in (parquet.read_schema(path).metadata or {}):
        import geopandas

        return load_frame(geopandas.read_parquet(path))
    return load_frame(pd.read_parquet(path))

"""GPX, GeoJSON, GeoPackage, shapefiles, Geolife logs and Parquet."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import pandas as pd

from ..geopackage import working_copy
from ..options import ReadOptions
from ..questions import ReaderQuestion
from ..raw_table import NoFixes, RawTable, with_repeats_numbered
from .frames import load_frame
from .sources import COMPANIONS

SHAPEFILE_CODE = 9994

# GDAL goes by a file's content, and some of its formats point to other files or to
# addresses. Naming the driver, or checking how the file starts, keeps it to the one meant.


def load_geojson(path: Path, options: ReadOptions) -> RawTable:
    """Read a collection of point features."""
    features = _read_layer(f"GeoJSON:{path}")
    # GDAL leaves out a feature whose "type" is missing or misspelt, and says nothing of it.
    written = len(re.findall(rb'"geometry"\s*:\s*\{', path.read_bytes()))
    if written > len(features):
        raise ValueError(
            f"Only {len(features):,} of its {written:,} features can be read. Each must have "
            '"type": "Feature", spelt exactly so.'
        )
    return load_frame(features)


def load_geopackage(path: Path, options: ReadOptions) -> RawTable:
    """Read the one layer of points."""
    import pyogrio

    with working_copy(path) as copy:
        kinds = dict(pyogrio.list_layers(copy))
        points = [name for name, kind in kinds.items() if str(kind).startswith("Point")] or [*kinds]
        layer = options.get("layer") or (points[0] if len(points) == 1 else None)
        if layer is None:
            raise ReaderQuestion("Several layers may hold the fixes.", "layer", points)
        if layer not in kinds:
            raise ReaderQuestion(f"There is no layer {layer!r}.", "layer", points)
        return load_frame(_read_layer(str(copy), layer))


def load_shapefile(path: Path, options: ReadOptions) -> RawTable:
    """Read a shapefile of points, with the files of the same name that lie beside it."""
    with path.open("rb") as file:
        if int.from_bytes(file.read(4)) != SHAPEFILE_CODE:
            raise ValueError("The file is no shapefile.")
    with TemporaryDirectory() as folder:
        # GDAL gets copies with a plain name, as for a GeoPackage.
        for file_name in path.parent.iterdir():
            suffix = file_name.suffix.lower()
            if file_name.stem == path.stem and suffix in (".shp", *COMPANIONS):
                shutil.copyfile(file_name, Path(folder, f"copy{suffix}"))
        if not all(Path(folder, f"copy{suffix}").exists() for suffix in (".shx", ".dbf")):
            raise ValueError("A shapefile needs its .shx and .dbf files beside it.")
        return load_frame(
            _read_layer(str(Path(folder, "copy.shp")), encoding=options.get("encoding"))
        )


def load_gpx(path: Path, options: ReadOptions) -> RawTable:
    """Read the recorded tracks, each as an individual. Waypoints and routes are not fixes."""
    with path.open("rb") as file:
        _, root = next(ElementTree.iterparse(file, events=["start"]))
    if root.tag.rpartition("}")[2] != "gpx":
        raise ValueError("The file is XML, but not GPX.")
    content = path.read_bytes()
    points = _read_layer(content, "track_points")
    if points.empty:
        raise NoFixes("The GPX file has no recorded track, at most waypoints and routes.")
    names = (
        _read_layer(content, "tracks", read_geometry=False)["name"].fillna(path.stem).astype(str)
    )
    points["track"] = points.pop("track_fid").map(with_repeats_numbered(names))
    unused = [name for name in points if name != "time" and points[name].isna().all()]
    table = load_frame(points.drop(columns=unused))
    return RawTable(table.frame, table.implied | {"id": "track", "time": "time"})


def _read_layer(source: str | bytes, layer: str | None = None, **options: object) -> pd.DataFrame:
    import pyogrio

    # As text, times keep their own offsets and go the same way as those of a CSV file.
    return pyogrio.read_dataframe(source, layer=layer, datetime_as_string=True, **options)


def load_plt(path: Path, options: ReadOptions) -> RawTable:
    """Read a Geolife log: six lines of preamble, then one fix a line, in UTC."""
    names = ["lat", "lon", "reserved", "altitude_feet", "days", "date", "clock"]
    frame = pd.read_csv(path, skiprows=6, names=names, index_col=False)
    frame["altitude_feet"] = frame["altitude_feet"].mask(frame["altitude_feet"] == -777)
    implied = {"id": False, "time": ("date", "clock"), "timezone": "UTC"}
    return RawTable(frame.drop(columns=["reserved", "days"]), implied)


def load_parquet(path: Path, options: ReadOptions) -> RawTable:
    """Read Parquet, or GeoParquet with its geometry."""
    from pyarrow import parquet

    if b"geo" in (parquet.read_schema(path).metadata or {}):
        import geopandas

        return load_frame(geopandas.read_parquet(path))
    return load_frame(pd.read_parquet(path))

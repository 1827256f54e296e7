"""Choosing the loader for a source."""

import gzip
import os
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ..options import ENCODINGS, ReadOptions
from ..questions import ReaderQuestion
from ..table import Table
from . import geospatial, video
from .archives import MAX_BYTES, copy_stream, require_size, unpacked
from .delimited import load_delimited
from .frames import load_frame, load_movingpandas
from .workbook import load_workbook

# Parsers that build a tree need about ten times the text's size in memory.
MAX_MARKUP_BYTES = 1_000_000_000


class FileFormat(NamedTuple):
    """A format that can be read. To add one, add a line to `FORMATS`."""

    title: str
    suffixes: tuple[str, ...]
    load: Callable[[Path, ReadOptions], Table]
    max_bytes: int = MAX_MARKUP_BYTES


FORMATS = {
    "csv": FileFormat("CSV", (".csv", ".tsv", ".tab", ".txt", ".dat"), load_delimited, MAX_BYTES),
    "excel": FileFormat("Excel", (".xlsx", ".xlsm"), load_workbook),
    "parquet": FileFormat("Parquet", (".parquet", ".pq"), geospatial.load_parquet, MAX_BYTES),
    "gpx": FileFormat("GPX", (".gpx",), geospatial.load_gpx),
    "geojson": FileFormat("GeoJSON", (".geojson", ".json"), geospatial.load_geojson),
    "geopackage": FileFormat("GeoPackage", (".gpkg",), geospatial.load_geopackage, MAX_BYTES),
    "plt": FileFormat("Geolife PLT", (".plt",), geospatial.load_plt),
    "mot": FileFormat("MOT text", (), video.load_mot),
    "caviar": FileFormat("CAVIAR XML", (".xml",), video.load_caviar),
}
SUFFIXES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}


def load(source: Any, options: ReadOptions) -> Table:
    """Read a path, an open file, a frame or a movingpandas object into a table."""
    if isinstance(source, pd.DataFrame):
        return load_frame(source)
    if hasattr(source, "to_point_gdf"):
        return load_movingpandas(source)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if isinstance(source, str | os.PathLike):
            return _load_file(Path(source).expanduser(), folder, options)
        if hasattr(source, "read"):
            name = Path(str(getattr(source, "name", "") or "track.csv")).name
            if is_text := isinstance(source.read(0), str):
                options = options | {"encoding": "utf-8"}  # as `copy_stream` saves it
            if is_text or isinstance(source, gzip.GzipFile):
                name = name.removesuffix(".gz")  # It reads as unpacked.
            return _load_file(copy_stream(source, folder / name), folder, options)
    raise TypeError(
        "Tracks are read from a path, an open file, a DataFrame or a movingpandas object,"
        f" not from {type(source).__name__}."
    )


def _load_file(path: Path, folder: Path, options: ReadOptions) -> Table:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name one of its files.")
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}.")
    title = "an archive" if path.suffix.lower() in (".zip", ".gz") else "it is"
    try:
        content = unpacked(path.absolute(), folder, options.get("member"), SUFFIXES)
        format = FORMATS[options.get("format") or _format_of(content, options)]
        title = format.title
        require_size(_content_size(content), format.max_bytes, title)
        return format.load(content, options)
    except (ReaderQuestion, PermissionError, MemoryError, ImportError):
        raise
    except UnicodeError as error:
        problem = f"The file is not text in the encoding {options.get('encoding', 'utf-8')}."
        raise ReaderQuestion(problem, "encoding", ENCODINGS) from error
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise ValueError(f"Can't read {path.name} as {title}. {str(error).strip()}") from error


def _format_of(path: Path, options: ReadOptions) -> str:
    suffix = path.suffix.lower()
    if suffix == ".txt" and video.looks_like_mot(path, options):
        return "mot"
    if suffix not in SUFFIXES:
        advice = " Save it as .xlsx or .csv first." if suffix in (".xls", ".ods") else ""
        titles = {name: format.title for name, format in FORMATS.items()}
        problem = f"The name {path.name!r} doesn't tell of a format that can be read.{advice}"
        raise ReaderQuestion(problem, "format", titles)
    return SUFFIXES[suffix]


def _content_size(path: Path) -> int:
    """A file's size, or that of its parts if it is a workbook, which is itself a zip."""
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as parts:
        return sum(part.file_size for part in parts.infolist())

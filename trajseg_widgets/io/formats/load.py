"""Loading a source of one file or many, each with the loader of its format."""

import gzip
import os
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...trajectory.source_files import SOURCE_FILES
from ..options import ReadOptions, listed
from ..questions import ReaderQuestion, part_question
from ..raw_table import FILE, MAX_ROWS, NoFixes, RawTable, with_plain_names
from . import geospatial, sources, video
from .frames import load_frame, load_movingpandas
from .kml import load_kml
from .sources import ARCHIVES, MAX_BYTES
from .workbook import load_workbook

# Parsers that build a tree need about ten times the text's size in memory.
MAX_MARKUP_BYTES = 1_000_000_000
ENCODINGS = {
    "cp1252": "Excel on Windows, western Europe and the Americas",
    "utf-16": "Excel's Unicode text",
    "cp1250": "central Europe",
    "cp1251": "Cyrillic",
    "mac-roman": "older Excel on a Mac",
    "gb18030": "Chinese",
    "cp932": "Japanese",
}


class FileFormat(NamedTuple):
    """A format that can be read. To add one, add a line to `FORMATS`.

    A workbook's loader gives each sheet by name, with None for one that holds no fixes.
    """

    title: str
    suffixes: tuple[str, ...]
    load: Callable[[Path, ReadOptions], RawTable | Mapping[str, RawTable | None]]
    max_bytes: int = MAX_MARKUP_BYTES


FORMATS = {
    "csv": FileFormat("CSV", (".csv", ".tsv", ".tab", ".txt", ".dat"), video.load_text, MAX_BYTES),
    "excel": FileFormat("Excel", (".xlsx", ".xlsm"), load_workbook),
    "parquet": FileFormat("Parquet", (".parquet", ".pq"), geospatial.load_parquet, MAX_BYTES),
    "gpx": FileFormat("GPX", (".gpx",), geospatial.load_gpx),
    "kml": FileFormat("KML", (".kml",), load_kml),
    "geojson": FileFormat("GeoJSON", (".geojson", ".json"), geospatial.load_geojson),
    "geopackage": FileFormat("GeoPackage", (".gpkg",), geospatial.load_geopackage, MAX_BYTES),
    "shapefile": FileFormat("Shapefile", (".shp",), geospatial.load_shapefile, MAX_BYTES),
    "plt": FileFormat("Geolife PLT", (".plt",), geospatial.load_plt),
    "mot": FileFormat("MOT text", (), video.load_mot),
    "caviar": FileFormat("CAVIAR XML", (".xml",), video.load_caviar),
}
SUFFIXES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}


class Loaded(NamedTuple):
    """A source's rows, as a table for each layout; the parts left out; and its files on disk.

    `source` is the path or paths as they were given.
    """

    tables: list[RawTable]
    left_out: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    source: str | tuple[str, ...] | None = None


def load(source: Any, options: ReadOptions) -> Loaded:
    """Load a path, a list of paths, an open file, a frame or a movingpandas object."""
    if isinstance(source, pd.DataFrame):
        return Loaded([_tidied(load_frame(source))])
    if hasattr(source, "to_point_gdf"):
        return Loaded([_tidied(load_movingpandas(source))])
    with tempfile.TemporaryDirectory() as folder:
        if hasattr(source, "read"):
            loaded = _load_stream(source, Path(folder), options)
            SOURCE_FILES.update(loaded.files)
            return loaded
        named = _paths_in(source)
        paths = [Path(os.path.abspath(os.path.expanduser(path))) for path in named]
        loaded = _load_paths(paths, Path(folder), options)
    SOURCE_FILES.update(loaded.files)
    return loaded._replace(source=named[0] if len(named) == 1 else tuple(named))


def _load_stream(stream: Any, scratch: Path, options: ReadOptions) -> Loaded:
    name = Path(str(getattr(stream, "name", "") or "track.csv")).name
    if is_text := isinstance(stream.read(0), str):
        options = options | {"encoding": "utf-8"}  # as `copy_stream` saves it
    if is_text or isinstance(stream, gzip.GzipFile):
        name = name.removesuffix(".gz")  # It reads as unpacked.
    loaded = _load_paths([sources.copy_stream(stream, scratch / name)], scratch, options, "track")
    return loaded._replace(files=_file_behind(stream))


def _file_behind(stream: Any) -> tuple[str, ...]:
    """The path of the file on disk that a stream reads, if it has one."""
    try:
        is_on_disk = os.path.samestat(os.fstat(stream.fileno()), os.stat(stream.name))
        return (os.path.realpath(stream.name),) if is_on_disk else ()
    except (OSError, AttributeError, TypeError):  # It reads from memory, an archive or a pipe.
        return ()


def _load_paths(paths: list[Path], scratch: Path, options: ReadOptions, title: str = "") -> Loaded:
    files = sources.find_files(paths, scratch, options, SUFFIXES)
    parts = _load_parts(files, scratch, options)
    if len(parts) == 1:
        ((name, table),) = parts.items()
        name = paths[0].name if paths[0].is_file() else PurePosixPath(name).name
        tables = [table._replace(title=title or _stem(name))]
    else:
        tables = _by_layout(parts)
    return Loaded([*map(_tidied, tables)], tuple(files.left_out), tuple(files.on_disk))


def _paths_in(source: Any) -> list[str]:
    """A path, or each of a collection of paths, as text."""
    is_several = isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping)
    paths = list(source) if is_several else [source]
    if not paths:
        raise ValueError("The list of paths is empty.")
    if odd := [type(path).__name__ for path in paths if not isinstance(path, str | os.PathLike)]:
        raise TypeError(
            "Tracks are read from a path, a list of paths, an open file, a DataFrame or a"
            f" movingpandas object, not from {odd[0]}."
        )
    return [os.fspath(path) for path in paths]


def _load_parts(files: sources.Files, scratch: Path, options: ReadOptions) -> dict[str, RawTable]:
    """Each file or sheet with fixes, by name. The others join `files.left_out`."""
    parts: dict[str, RawTable] = {}
    is_single, rows = len(files.chosen) == 1, 0
    for name, path in files.chosen.items():
        try:
            loaded = _load_file(path, scratch, options)
        except ValueError as error:
            if is_single:
                raise
            if not isinstance(error, NoFixes):
                raise part_question([name], error, options) from error
            loaded = {"": None}
        for sheet, table in ({"": loaded} if isinstance(loaded, RawTable) else loaded).items():
            part = sheet if sheet and is_single else f"{name}/{sheet}".rstrip("/")
            if table is None or table.frame.empty or sources.matches(part, options.get("skip")):
                files.left_out.append(part)
                continue
            parts[part] = table
            _require_few_rows(rows := rows + len(table.frame))
    if not parts:
        raise ValueError("The table has no rows." if is_single else "No file holds any fixes.")
    return parts


def _by_layout(parts: Mapping[str, RawTable]) -> list[RawTable]:
    """Stack the tables that have the same columns, so that what one shows holds for them all."""
    titles, layouts = _titles(list(parts)), dict[object, list[str]]()
    for name, table in parts.items():
        implied = table.implied | {"decimal": "," if table.implied.get("decimal") == "," else "."}
        layouts.setdefault((tuple(table.frame.columns), str(implied)), []).append(name)
    stacks = []
    for names in layouts.values():
        tables = [parts[name] for name in names]
        frame = pd.concat([table.frame for table in tables], ignore_index=True)
        frame = frame.rename(columns={FILE: f"recorded_{FILE}"})
        frame[FILE] = np.repeat([titles[name] for name in names], [len(t.frame) for t in tables])
        implied = tables[0].implied.copy()
        if "id" in implied:  # Such formats number or name their tracks anew in each file.
            implied["id"] = [FILE, *listed(implied["id"])]
        preamble = tuple(line for table in tables for line in table.preamble)
        stacks.append(RawTable(frame, implied, preamble, tuple(names), title=None))
    return stacks


def _titles(names: list[str]) -> dict[str, str]:
    """Each part's name without the folders that all share, and without a suffix it can spare."""
    depth = sources.shared_depth(name.split("/")[:-1] for name in names)
    short = {name: "/".join(map(_stem, name.split("/")[depth:])) for name in names}
    uses = Counter(short.values())
    return {name: title if uses[title] == 1 else name for name, title in short.items()}


def _stem(name: str) -> str:
    path = PurePosixPath(name.removesuffix(".gz"))
    return path.stem if path.suffix.lower() in (*SUFFIXES, *ARCHIVES) else path.name


def _tidied(table: RawTable) -> RawTable:
    if table.frame.empty:
        raise ValueError("The table has no rows.")
    _require_few_rows(len(table.frame))
    frame = with_plain_names(table.frame)
    unused = [n for n in frame.columns if n.startswith("Unnamed: ") and frame[n].isna().all()]
    return table._replace(frame=frame.drop(columns=unused) if unused else frame)


def _require_few_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise ValueError(
            f"There are more than {MAX_ROWS:,} rows, the limit. Read fewer individuals at a time,"
            " or a shorter period."
        )


def _load_file(
    path: Path, scratch: Path, options: ReadOptions
) -> RawTable | Mapping[str, RawTable | None]:
    title = "an archive" if path.suffix.lower() == ".gz" else "it is"
    try:
        content = sources.decompressed(path, scratch)
        format = FORMATS[options.get("format") or _format_of(content)]
        title = format.title
        sources.require_size(_content_size(content), format.max_bytes, title)
        return format.load(content, options)
    except (ReaderQuestion, NoFixes, PermissionError, MemoryError, ImportError):
        raise
    except UnicodeError as error:
        problem = f"The file is not text in the encoding {options.get('encoding', 'utf-8')}."
        raise ReaderQuestion(problem, "encoding", ENCODINGS) from error
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise ValueError(f"Can't read {path.name} as {title}. {str(error).strip()}") from error


def _format_of(path: Path) -> str:
    suffix = path.suffix.lower()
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
        size = sum(part.file_size for part in parts.infolist())
    sources.require_unpackable(size, path)
    return size

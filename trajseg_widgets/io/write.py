"""Writing tables and geographic features, in the format that the file's name tells."""

import os
import re
from collections.abc import Callable, Mapping
from io import BytesIO
from itertools import chain
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import pandas as pd

from ..checks import check_choice
from ..segmentation import Segmentation
from .atomic import atomic_write, require_no_source
from .features import with_lines
from .formulas import guarded
from .geopackage import write_layer
from .numbers import is_text
from .raw_table import with_plain_names
from .result_tables import segment_table, with_units

if TYPE_CHECKING:
    from geopandas import GeoDataFrame


MAX_EXCEL_ROWS, MAX_EXCEL_COLUMNS, MAX_EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767
FEATURE_SUFFIXES = (".geojson", ".gpkg")

_EXCEL_TIME = "yyyy-mm-dd hh:mm:ss"
_GEOJSON_OPTIONS = {"RFC7946": "YES", "COORDINATE_PRECISION": 15}
_WORKBOOK_OPTIONS = {
    "strings_to_formulas": False,
    "strings_to_urls": False,
    "default_date_format": _EXCEL_TIME,
    "constant_memory": True,
    "use_zip64": True,
}


def write_table(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write a table to a file. A failed write leaves the old file whole.

    The index is written unless it merely counts the rows. Times are in UTC, and timedeltas in
    seconds. No text becomes a formula: Excel cells are marked as text, and in CSV an apostrophe
    goes before text that starts like a formula.

    Args:
        table: Any DataFrame, such as `study.fixes()`.
        path: A .csv, .tsv, .parquet or .xlsx file. One that tracks were read from is refused,
            unless this process wrote it.

    Example:
        >>> result = ts.segment_dbbmm(ts.datasets.simulate_fisher().track)
        >>> ts.io.write_table(result.to_dataframe(), "segments.parquet")
        >>> len(pd.read_parquet("segments.parquet")) == len(result)
        True
    """
    suffix = Path(path).suffix.lower()
    check_choice("A table's suffix", suffix, TABLE_WRITERS)
    with atomic_write(path) as scratch:
        TABLE_WRITERS[suffix](_flattened(table), scratch)


def write_features(features: "GeoDataFrame", path: str | os.PathLike[str]) -> None:
    """Write lines or regions to a file for a GIS. A failed write leaves the old file whole.

    Args:
        features: A GeoDataFrame, as from `segment_features` or `home_range_features`.
        path: A .geojson or .gpkg file. In a GeoPackage, the layer that is named as the file is
            replaced, and any others stay. A layer of points, which may be the fixes, is refused.

    Example:
        >>> goose = ts.datasets.simulate_goose().track
        >>> lines = ts.io.segment_features(ts.segment(goose, ts.criteria.Disk(300_000)))
        >>> ts.io.write_features(lines, "goose.geojson")
    """
    from geopandas import GeoDataFrame

    if not isinstance(features, GeoDataFrame):
        raise TypeError(
            f"write_features takes a GeoDataFrame, not {type(features).__name__}: make one with"
            " segment_features or home_range_features, or call write_segments."
        )
    suffix = Path(path).suffix.lower()
    check_choice("A geographic file's suffix", suffix, FEATURE_SUFFIXES)
    if suffix == ".gpkg":
        write_layer(features, path)
        return
    if features.crs is None:
        raise ValueError(
            "GeoJSON holds longitudes and latitudes, and these tracks are planar. Write a"
            " GeoPackage (.gpkg), or read the tracks with their crs=."
        )
    # GDAL writes to memory, since it would misread some paths and overlook a full disk.
    content = BytesIO()
    features.to_crs("EPSG:4326").to_file(
        content, "GeoJSON", engine="pyogrio", layer=Path(path).stem, **_GEOJSON_OPTIONS
    )
    with atomic_write(path) as scratch:
        scratch.write_bytes(content.getbuffer())


@runtime_checkable
class Study(Protocol):
    """What the writer needs of the segmentations of many individuals."""

    @property
    def segmentations(self) -> Mapping[str, Segmentation]: ...

    def segments(self) -> pd.DataFrame: ...


def write_segments(result: Study | Segmentation, path: str | os.PathLike[str]) -> None:
    """Write the segments of a study or of one track, as a table or as lines.

    The last columns name the units. A failed write leaves the old file whole.

    Args:
        result: A study or a segmentation.
        path: A .csv, .tsv, .parquet or .xlsx file for a table, or a .gpkg or .geojson file for
            lines. One that tracks were read from is refused, except that a GeoPackage gains a
            layer.

    Example:
        >>> result = ts.segment(ts.datasets.simulate_goose().track, ts.criteria.Disk(300_000))
        >>> ts.io.write_segments(result, "segments.csv")
        >>> len(pd.read_csv("segments.csv")) == len(result)
        True
    """
    if not isinstance(result, Study | Segmentation):
        raise TypeError(
            f"write_segments takes a study or a segmentation, not {type(result).__name__}."
        )
    suffix = Path(path).suffix.lower()
    check_choice("The suffix of a file of segments", suffix, [*TABLE_WRITERS, *FEATURE_SUFFIXES])
    if suffix != ".gpkg":
        require_no_source(path)
    if isinstance(result, Segmentation):
        table, results = segment_table([result]), {result.track.name: result}
    else:
        table, results = result.segments(), dict(result.segmentations)
    table = with_units(table, results)
    if suffix in FEATURE_SUFFIXES:
        write_features(with_lines(table, results.values()), path)
    else:
        write_table(table, path)


def _flattened(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its index among its columns, times in UTC, and any objects as text."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"write_table takes a DataFrame, not {type(table).__name__}: call .to_dataframe() on a"
            " result, or .segments(), .fixes() or .states() on a study."
        )
    table = pd.DataFrame(table)
    if table.index.names == [None]:
        counts_rows = table.index.equals(pd.RangeIndex(len(table)))
        table = table.rename_axis("row").reset_index(drop=counts_rows, allow_duplicates=True)
    else:
        table = table.reset_index(allow_duplicates=True)
    table = with_plain_names(table).infer_objects()
    for name, column in table.items():
        if isinstance(column.dtype, pd.DatetimeTZDtype):
            table[name] = column.dt.tz_convert("UTC")
        elif column.dtype.kind == "m":
            table[name] = column.dt.total_seconds()
            table["time_unit"] = table.get("time_unit", "s")
        elif is_text(column) or column.dtype.name == "geometry":
            table[name] = column.astype("string")
    return table


def _write_delimited(table: pd.DataFrame, path: Path) -> None:
    import pyarrow
    from pyarrow import csv

    columns = {}
    for name, (_, column) in zip(
        guarded(pd.Series(table.columns, dtype="string")), table.items(), strict=True
    ):
        if is_text(column):
            column = guarded(column)
        elif column.dtype.kind == "M" and not (column > column.dt.floor("s")).any():
            column = column.dt.as_unit("s")
        columns[name] = pyarrow.array(column, from_pandas=True)
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
    with path.open("wb") as file:
        csv.write_csv(pyarrow.table(columns), file, csv.WriteOptions(delimiter=delimiter))


def _write_parquet(table: pd.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        table.to_parquet(file, index=False)


def _write_workbook(table: pd.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(table) > MAX_EXCEL_ROWS or len(table.columns) > MAX_EXCEL_COLUMNS:
        raise ValueError(
            f"An Excel sheet holds {MAX_EXCEL_ROWS:,} rows of {MAX_EXCEL_COLUMNS:,} columns, and"
            f" this table has {len(table):,} of {len(table.columns):,}."
            " Write it as .csv or .parquet."
        )
    columns = [_as_cells(column) for _, column in table.items()]
    try:
        with Workbook(path, _WORKBOOK_OPTIONS | {"tmpdir": path.parent}) as book:
            sheet = book.add_worksheet(re.sub(r"\W", " ", path.stem)[:31].strip())
            sheet.freeze_panes("A2")
            # In a column of the usual width, Excel shows a time as ########.
            sheet.set_column(0, len(columns) - 1, len(_EXCEL_TIME))
            for number, row in enumerate(chain([table.columns], zip(*columns, strict=True))):
                sheet.write_row(number, 0, row)
    except FileCreateError as error:
        raise OSError(f"Can't write {path.name}: {error}") from error


def _as_cells(column: pd.Series) -> list[Any]:
    """A column's values for Excel, which knows no zones, early dates or infinity."""
    if is_text(column) and (column.str.len() > MAX_EXCEL_CHARACTERS).any():
        raise ValueError(
            f"An Excel cell holds {MAX_EXCEL_CHARACTERS:,} characters, and one in"
            f" {column.name!r} has more. Write the table as .csv or .parquet."
        )
    cells = column.astype(object)
    if column.dtype.kind == "M":
        times = column.dt.tz_localize(None)
        cells = times.astype(object).mask(times < "1900-03-01", times.astype(str))
    elif column.dtype.kind == "f":
        cells = cells.mask(column.isin([inf]), "inf").mask(column.isin([-inf]), "-inf")
    return cells.where(column.notna(), None).tolist()


TABLE_WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".csv": _write_delimited,
    ".tsv": _write_delimited,
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}

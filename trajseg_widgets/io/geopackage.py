"""GeoPackages, copied in and out through SQLite, which respects other programs' edits and locks.

GDAL only ever sees a copy with a plain name, since it takes some characters of a path for syntax.
"""

import os
import re
import shutil
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from .atomic import atomic_write, version, writable_target

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

SECONDS_WAITED_FOR_LOCK = 2


def write_layer(features: "GeoDataFrame", path: str | os.PathLike[str]) -> None:
    """Write the layer that is named as the file, and keep the file's other layers."""
    import pyogrio
    from pyogrio.errors import DataLayerError, DataSourceError

    target, layer = writable_target(path), Path(path).stem
    if not re.match(r"(?i)(?!gpkg|rtree_|sqlite_)\w", layer):
        layer = f"layer {layer}"  # The format reserves such names.
    with working_copy(target) as copy, warnings.catch_warnings():
        before = version(target)
        warnings.filterwarnings("ignore", "'crs' was not provided")
        try:
            if copy.exists() and _may_hold_fixes(copy, layer):
                raise ValueError(
                    f"The layer {layer!r} of {path} holds points or a table, such as the fixes,"
                    " and would be overwritten. Write to a file of another name."
                )
            features.to_file(copy, "GPKG", engine="pyogrio", layer=layer)
            # GDAL doesn't report a failure to write the spatial index, which comes last.
            written = pyogrio.read_info(copy, layer=layer)
            is_indexed = written["capabilities"]["fast_spatial_filter"]
            if written["features"] != len(features) or not is_indexed:
                raise OSError(f"Can't write all of {path}. Is the disk full?")
        except (DataLayerError, DataSourceError) as error:
            raise OSError(f"Can't write {path}: {error}") from error
        if version(target) != before:
            raise OSError(f"Another program changed {path} meanwhile. Try again.")
        if target.exists():
            _copy_database(copy, target)
        else:
            with atomic_write(target) as scratch:
                shutil.copyfile(copy, scratch)


def _may_hold_fixes(path: Path, layer: str) -> bool:
    """Whether there is such a layer, and it is a plain table or has any points."""
    import pyogrio

    kinds = {name.lower(): kind for name, kind in pyogrio.list_layers(path)}
    if kinds.get(layer.lower()) is None:
        return layer.lower() in kinds
    # A layer's stated kind may be "any", so its features must tell.
    shapes = pyogrio.read_dataframe(path, layer=layer, columns=[]).geom_type
    return bool(shapes.isin(["Point", "MultiPoint"]).any())


@contextmanager
def working_copy(path: Path) -> Iterator[Path]:
    """A copy of the GeoPackage for GDAL to work on; a free path if there is none yet."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy.gpkg")
        if path.exists() and path.stat().st_size:
            _copy_database(path, copy)
        yield copy


def _copy_database(source: Path, target: Path) -> None:
    """Replace the content of `target` in one transaction, so that a failure leaves it whole."""

    def refuse_to_wait(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise PermissionError(
                "Another program is editing the GeoPackage. Save or close it there, and try again."
            )

    try:
        with (
            closing(sqlite3.connect(source, timeout=SECONDS_WAITED_FOR_LOCK)) as reading,
            closing(sqlite3.connect(target, timeout=SECONDS_WAITED_FOR_LOCK)) as writing,
        ):
            reading.backup(writing, progress=refuse_to_wait)
    except sqlite3.Error as error:
        raise OSError(f"The GeoPackage can't be copied: {error}.") from error

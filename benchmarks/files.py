"""Reading, cleaning and writing."""

import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

import trajseg_widgets as ts
from trajseg_widgets import Trajectory
from trajseg_widgets.criteria import AtLeast, AtMost, Disk, MaxPoints
from trajseg_widgets.trajectory import LocalFrame

from .harness import Comparison, Operation, Work, best_time, fresh
from .shapes import stops_and_moves

INDIVIDUALS = 8


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def _scratch(name: str) -> Path:
    return Path(_folder().name, name)


def movebank_table(track: Trajectory) -> pd.DataFrame:
    """The track as a Movebank download of several animals, with a failed fix in every ten."""
    size = len(track)
    random = np.random.default_rng(0)
    lon, lat = LocalFrame((-73.9, 42.7)).unproject(track.x, track.y)
    failed = np.arange(size) % 10 == 9
    # Whatever the shape's own times, these stay within the years that tags record.
    time = pd.Timestamp("2011-02-11") + pd.to_timedelta(np.arange(size) * 120, unit="s")
    stamps = time.astype(str) + ".000"
    animal = np.arange(size) * INDIVIDUALS // size
    return pd.DataFrame(
        {
            "event-id": 170_635_808 + np.arange(size),
            "visible": "true",
            "timestamp": stamps,
            "location-long": np.where(failed, np.nan, lon.round(7)),
            "location-lat": np.where(failed, np.nan, lat.round(7)),
            "eobs:battery-voltage": random.integers(3400, 3700, size),
            "eobs:horizontal-accuracy-estimate": random.gamma(2, 8, size).round(2),
            "eobs:status": np.where(failed, "D", "A"),
            "ground-speed": random.gamma(1, 0.5, size).round(2),
            "heading": random.uniform(0, 360, size).round(2),
            "height-above-ellipsoid": random.normal(80, 20, size).round(1),
            "sensor-type": "gps",
            "individual-taxon-canonical-name": "Martes pennanti",
            "tag-local-identifier": 1070 + animal,
            "individual-local-identifier": [f"F{number}" for number in animal],
            "study-name": "Simulated fishers",
        }
    )


def _save_as_spreadsheet(table: pd.DataFrame, path: Path) -> None:
    dates = pd.to_datetime(table["timestamp"]).dt.strftime("%d/%m/%Y %H:%M")
    table.assign(timestamp=dates).to_csv(path, sep=";", decimal=",", index=False)


def _save_points(table: pd.DataFrame, path: Path) -> None:
    import geopandas

    points = geopandas.points_from_xy(table.pop("location-long"), table.pop("location-lat"))
    located = table["eobs:status"] == "A"
    geopandas.GeoDataFrame(table, geometry=points, crs="EPSG:4326")[located].to_file(path)


def _save_gpx(table: pd.DataFrame, path: Path) -> None:
    fixes = table[["location-lat", "location-long", "timestamp"]].dropna().to_numpy()
    points = "\n".join(
        f'<trkpt lat="{lat}" lon="{lon}"><time>{time.replace(" ", "T")}Z</time></trkpt>'
        for lat, lon, time in fixes
    )
    path.write_text(f'<gpx version="1.1"><trk><trkseg>{points}</trkseg></trk></gpx>')


def _save_mot(table: pd.DataFrame, path: Path) -> None:
    boxes = table[["event-id", "tag-local-identifier", *["heading"] * 4, *["ground-speed"] * 3]]
    boxes.to_csv(path, header=False, index=False)


def _reading(
    name: str, save: Callable[[pd.DataFrame, Path], None] = ts.io.write_table
) -> Callable[[Trajectory], Work]:
    def prepare(track: Trajectory) -> Work:
        save(movebank_table(track), _scratch(name))
        return lambda: ts.read_tracks(_scratch(name), date_order="dmy")

    return prepare


def _reading_frame(track: Trajectory) -> Work:
    table = movebank_table(track)
    return lambda: ts.read_tracks(table)


def _studying(track: Trajectory) -> Work:
    tracks = ts.read_tracks(movebank_table(track))
    return lambda: ts.segment_study(
        {name: fresh(each) for name, each in tracks.items()},
        Disk(50) | MaxPoints(2),
        progress=False,
    )


def _with_study(use: Callable[[ts.io.Study], object]) -> Callable[[Trajectory], Work]:
    def prepare(track: Trajectory) -> Work:
        criterion = AtMost("speed", 0.2) | AtLeast("speed", 0.2)
        study = ts.segment_study(ts.read_tracks(movebank_table(track)), criterion, progress=False)
        return lambda: use(study)

    return prepare


def _writing_fixes(name: str) -> Callable[[Trajectory], Work]:
    return _with_study(lambda study: ts.io.write_table(study.fixes(), _scratch(name)))


def _writing_segments(name: str) -> Callable[[Trajectory], Work]:
    return _with_study(lambda study: ts.io.write_features(study.to_geodataframe(), _scratch(name)))


# The cost of reading and writing has nothing to do with where the fixes lie.
_on_one_shape = partial(Operation, every_shape=False)

OPERATIONS = [
    _on_one_shape("read_tracks, Movebank CSV", _reading("study.csv")),
    _on_one_shape(
        "read_tracks, CSV from a spreadsheet", _reading("sheet.csv", _save_as_spreadsheet)
    ),
    _on_one_shape("read_tracks, DataFrame", _reading_frame),
    _on_one_shape("read_tracks, Parquet", _reading("study.parquet")),
    _on_one_shape("read_tracks, Excel", _reading("study.xlsx"), largest=10_000),
    _on_one_shape("read_tracks, GeoPackage", _reading("study.gpkg", _save_points), largest=100_000),
    _on_one_shape("read_tracks, GeoJSON", _reading("study.geojson", _save_points), largest=100_000),
    _on_one_shape("read_tracks, GPX", _reading("study.gpx", _save_gpx), largest=100_000),
    _on_one_shape("read_tracks, MOT", _reading("boxes.txt", _save_mot)),
    Operation("remove_spikes", lambda track: lambda: ts.remove_spikes(fresh(track), 5.0)),
    Operation("thin", lambda track: lambda: ts.thin(track, "1min")),
    Operation(
        "resample",
        lambda track: lambda: ts.resample(fresh(track), track.duration / len(track)),
    ),
    Operation("split_at_gaps", lambda track: lambda: ts.split_at_gaps(fresh(track))),
    Operation("segment_study", _studying),
    _on_one_shape("Study.segments and .states", _with_study(lambda s: (s.segments(), s.states()))),
    _on_one_shape("write_table, fixes as CSV", _writing_fixes("fixes.csv")),
    _on_one_shape("write_table, fixes as Parquet", _writing_fixes("fixes.parquet")),
    _on_one_shape("write_table, fixes as Excel", _writing_fixes("fixes.xlsx"), largest=10_000),
    _on_one_shape("write_features, GeoPackage", _writing_segments("segments.gpkg")),
    _on_one_shape(
        "write_features, GeoJSON", _writing_segments("segments.geojson"), largest=100_000
    ),
]


def comparisons() -> list[Comparison]:
    table, path = movebank_table(stops_and_moves(1_000_000)), _scratch("million.csv")
    ts.io.write_table(table, path)
    return [
        Comparison(
            "Read a Movebank file of 10⁶ rows",
            "pandas.read_csv with its dates parsed",
            best_time(lambda: ts.read_tracks(path), repeats=7),
            best_time(lambda: pd.read_csv(path, parse_dates=["timestamp"]), repeats=7),
            goal=1 / 1.5,
        ),
        Comparison(
            "Write 10⁵ of those rows as CSV",
            "DataFrame.to_csv",
            best_time(lambda: ts.io.write_table(table[:100_000], _scratch("ours.csv"))),
            best_time(lambda: table[:100_000].to_csv(_scratch("theirs.csv"))),
            goal=2,
        ),
    ]

"""Odd names, a full disk, and files that are open, protected or the study's own."""

import gc
import json
import pickle
import sqlite3
from contextlib import closing, contextmanager

import geopandas
import pyogrio
import pytest

import trajseg_widgets as ts
from tests.io.samples import RESTS_AND_RUNS, herd_frame
from trajseg_widgets.trajectory.source_files import SOURCE_FILES

SUFFIXES = [".csv", ".xlsx", ".parquet", ".geojson", ".gpkg"]
HERD = herd_frame().query("animal != 'Solo'")


def segmented(source):
    return ts.segment_study(ts.read_tracks(source), RESTS_AND_RUNS)


def herd_points():
    points = geopandas.points_from_xy(HERD["longitude"], HERD["latitude"], crs=4326)
    return geopandas.GeoDataFrame(HERD[["animal", "timestamp"]], geometry=points)


@pytest.fixture(scope="module")
def study():
    return segmented(HERD)


@contextmanager
def disk_full_at(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        gc.collect()  # XlsxWriter leaves its files open after a failure.


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("stem", ["new!final", "a;b", "gpkg_1", "(ü) 100% #1", "x.zip!y"])
def test_any_name_is_written_where_it_says(tmp_path, monkeypatch, study, stem, suffix):
    monkeypatch.chdir(tmp_path)
    other = tmp_path / f"final{suffix}"
    other.write_text("unrelated")
    (tmp_path / "wow!").mkdir()
    path = tmp_path / "wow!" / f"{stem}{suffix}"
    for _ in range(2):
        ts.io.write_segments(study, path)
    assert {file for file in tmp_path.rglob("*") if file.is_file()} == {other, path}
    assert other.read_text() == "unrelated"
    if suffix in (".geojson", ".gpkg"):
        assert len(geopandas.read_file(path.rename(f"plain{suffix}"))) == 6


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", [".gpx", ".geojson", ".gpkg", ".shp"])
def test_any_name_is_read_where_it_says(tmp_path, suffix):
    (folder := tmp_path / "plain").mkdir()
    points = herd_points().query("animal == 'Kees'").astype({"timestamp": str})
    if suffix == ".gpx":
        point = '<trkpt lat="52" lon="5"><time>2020-01-01T00:00:00Z</time></trkpt>'
        (folder / "a.gpx").write_text(f"<gpx><trk><trkseg>{point}</trkseg></trk></gpx>")
    else:
        points.to_file(folder / f"a{suffix}")
    for file in list(folder.iterdir()):
        file.rename(file.with_stem("Great ride!; 1"))
    track = ts.read_track(folder.rename(tmp_path / "wow!") / f"Great ride!; 1{suffix}")
    assert (track.x[0], track.y[0]) == (5, 52)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("share", [0.1, 0.6, 0.99])
@pytest.mark.parametrize("is_new", [True, False])
def test_a_full_disk_raises_and_leaves_the_old_file(tmp_path, study, suffix, share, is_new):
    path = tmp_path / f"a{suffix}"
    ts.io.write_segments(study, path)
    before = path.read_bytes()
    if is_new:
        path.unlink()
    with disk_full_at(int(share * len(before))), pytest.raises(OSError):  # noqa: PT011
        ts.io.write_segments(study, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == ([] if is_new else [before])


def test_a_geopackage_that_is_open_elsewhere_keeps_its_edits(tmp_path, study):
    path = tmp_path / "a.gpkg"
    herd_points().to_file(path, layer="fixes")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.executescript(
            "PRAGMA journal_mode=WAL; CREATE TABLE notes(note TEXT);"
            "INSERT INTO notes VALUES ('kept')"
        )
        ts.io.write_segments(study, path)
        other.execute("INSERT INTO notes VALUES ('later')")
        assert other.execute("SELECT count(*) FROM a").fetchone() == (6,)
    with closing(sqlite3.connect(path)) as after:
        assert after.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert after.execute("SELECT * FROM notes").fetchall() == [("kept",), ("later",)]
    assert len(geopandas.read_file(path, layer="fixes")) == len(HERD)


def test_a_geopackage_in_the_middle_of_an_edit_is_refused(tmp_path, study, monkeypatch):
    monkeypatch.setattr("trajseg_widgets.io.geopackage.SECONDS_WAITED_FOR_LOCK", 0)
    path = tmp_path / "a.gpkg"
    herd_points().to_file(path, layer="fixes")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(PermissionError, match="Another program"):
            ts.io.write_segments(study, path)
    assert pyogrio.list_layers(path)[:, 0].tolist() == ["fixes"]


@pytest.mark.parametrize("suffix", [".csv", ".geojson", ".gpkg"])
def test_the_studys_own_file_is_not_replaced(tmp_path, suffix):
    path = tmp_path / f"study{suffix}"
    HERD.to_csv(path) if suffix == ".csv" else herd_points().to_file(path)
    study, before = segmented(path), path.read_bytes()
    for result in (study, study["Kees"]):
        with pytest.raises(ValueError, match="would be overwritten"):
            ts.io.write_segments(result, path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("kind", ["Point", "Unknown", None])
def test_a_layer_that_may_hold_fixes_is_never_replaced(tmp_path, study, kind):
    path = tmp_path / "herd.gpkg"
    pyogrio.write_dataframe(herd_points() if kind else HERD, path, layer="Herd", geometry_type=kind)
    for features in (herd_points()[:3], study.to_geodataframe()):
        with pytest.raises(ValueError, match="would be overwritten"):
            ts.io.write_features(features, path)
    assert len(geopandas.read_file(path)) == len(HERD)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_write_protected_file_is_not_replaced(tmp_path, study, suffix):
    path = tmp_path / f"a{suffix}"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        ts.io.write_segments(study, path)
    assert path.read_text() == "old"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize("names", [["-A1", "n/a"], ["'=b", "NaN"], ["007", "NA"]])
def test_any_animals_name_survives_our_own_table(tmp_path, names, suffix):
    study = segmented(HERD.replace({"animal": dict(zip(["Adri", "Kees"], names, strict=True))}))
    ts.io.write_table(study.fixes(), tmp_path / f"fixes{suffix}")
    assert sorted(ts.read_tracks(tmp_path / f"fixes{suffix}")) == sorted(names)


def test_geojson_follows_rfc_7946(tmp_path, study):
    ts.io.write_segments(study, tmp_path / "a.geojson")
    assert "crs" not in json.loads((tmp_path / "a.geojson").read_text())
    lines = geopandas.read_file(tmp_path / "a.geojson")
    assert lines.geom_equals_exact(study.to_geodataframe(), 1e-12).all()


@pytest.mark.parametrize("is_from_another_process", [False, True])
def test_no_table_replaces_a_file_that_tracks_were_read_from(tmp_path, is_from_another_process):
    path = tmp_path / "study.csv"
    path.write_text(content := herd_frame().to_csv())
    study = ts.segment_study(ts.read_tracks(path), RESTS_AND_RUNS)
    if is_from_another_process:
        stored = pickle.dumps(study)
        SOURCE_FILES._marks.clear()
        study = pickle.loads(stored)
    with pytest.raises(ValueError, match="would be overwritten"):
        ts.io.write_table(study.bouts(), path)
    assert path.read_text() == content


@pytest.mark.parametrize("is_appended_to", [False, True])
def test_fixes_that_we_wrote_and_read_are_not_replaced_by_segments(tmp_path, is_appended_to):
    ts.io.write_table(HERD, path := tmp_path / "herd.csv")
    study = segmented(path)
    if is_appended_to:
        path.write_text(path.read_text() + "\n")
    with pytest.raises(ValueError, match="would be overwritten"):
        ts.io.write_table(HERD, path) if is_appended_to else ts.io.write_segments(study, path)
    path.unlink()
    for result in (study, study["Kees"]):
        ts.io.write_segments(result, path)


def test_a_notebook_may_write_its_table_read_it_and_run_again(tmp_path):
    for rows in (30, 60):
        ts.io.write_table(herd_frame()[:rows], tmp_path / "herd.csv")
        assert ts.read_tracks(tmp_path / "herd.csv").report.rows == rows

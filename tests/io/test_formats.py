import gzip
import zipfile

import geopandas
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import STUDY, assert_is_the_study, clock_times, only, question, study_frame
from trajseg_widgets.io.formats import sources

CAVIAR_OBJECT = """<object id="{id}"><box xc="{x}" yc="20" w="4" h="8"/><hypothesislist>
<hypothesis><movement>walking</movement></hypothesis></hypothesislist></object>"""


def study_points():
    frame = study_frame()
    points = geopandas.points_from_xy(frame.pop("longitude"), frame.pop("latitude"))
    return geopandas.GeoDataFrame(frame, geometry=points, crs="EPSG:4326")


def test_gzip(tmp_path):
    (tmp_path / "study.CSV.gz").write_bytes(gzip.compress(STUDY.encode()))
    assert_is_the_study(ts.read_tracks(tmp_path / "study.CSV.gz"))


def test_zip(tmp_path):
    path = tmp_path / "download.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name in ("data/study.csv", "readme.txt", "__MACOSX/._study.csv"):
            archive.writestr(name, STUDY if name.startswith("data") else "notes")
    assert_is_the_study(ts.read_tracks(path))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("reference.csv", "animal-id,tag-id,mass\n7,1,2.5")
    assert list(question(path).candidates) == [("reference.csv",)]
    assert_is_the_study(ts.read_tracks(path, skip="reference.csv"))
    assert_is_the_study(ts.read_tracks(path, member="data/study.csv"))


def test_excel(tmp_path):
    path = tmp_path / "study.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Geese"]}).to_excel(book, sheet_name="Notes")
        study_frame().to_excel(book, sheet_name="Fixes", startrow=3, startcol=2, index=False)
    assert_is_the_study(ts.read_tracks(path))
    assert ts.read_tracks(path).report.remarks == ("Left out 'Notes'.",)
    assert list(question(path, sheet="fixes").candidates) == ["Notes", "Fixes"]
    assert_is_the_study(ts.read_tracks(path, sheet="Fixes"))


@pytest.mark.parametrize("table", [study_frame, study_points])
def test_parquet(tmp_path, table):
    table().to_parquet(tmp_path / "study.parquet")
    assert_is_the_study(ts.read_tracks(tmp_path / "study.parquet"))


@pytest.mark.parametrize("name", ["study.geojson", "my study: 2.gpkg"])
def test_point_files(tmp_path, name):
    study_points().to_file(tmp_path / name)
    assert_is_the_study(ts.read_tracks(tmp_path / name))


def test_layers_are_asked_about(tmp_path):
    for layer in ("spring", "autumn"):
        study_points().to_file(tmp_path / "study.gpkg", layer=layer)
    assert set(question(tmp_path / "study.gpkg").candidates) == {"spring", "autumn"}
    assert_is_the_study(ts.read_tracks(tmp_path / "study.gpkg", layer="autumn"))


def test_geodataframes():
    assert_is_the_study(ts.read_tracks(study_points().to_crs("EPSG:32618")))
    assert question(study_points().set_crs(None, allow_override=True)).argument == "crs"
    with pytest.raises(ValueError, match="Polygon"):
        ts.read_tracks(study_points().set_geometry(study_points().to_crs(32618).buffer(1)))


@pytest.mark.filterwarnings("ignore")
def test_movingpandas_keeps_its_time_zone():
    import movingpandas

    points = study_points()
    points["timestamp"] = points["timestamp"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    collection = movingpandas.TrajectoryCollection(points, "animal_id", t="timestamp")
    assert_is_the_study(ts.read_tracks(collection))
    assert ts.read_track(collection.trajectories[1]).name == "Kees"


def test_gpx(tmp_path):
    points = "".join(
        f'<trkpt lat="52" lon="5.{hour}"><time>2020-01-01T0{hour}:00:00+01:00</time></trkpt>'
        for hour in (2, 3)
    )
    track = f"<trk><name>Run</name><trkseg>{points}</trkseg></trk>"
    (tmp_path / "a.gpx").write_text(f'<gpx version="1.1"><wpt lat="1" lon="1"/>{track * 2}</gpx>')
    tracks = ts.read_tracks(tmp_path / "a.gpx")
    assert list(tracks) == ["Run (1)", "Run (2)"]
    assert clock_times(tracks["Run (2)"]) == ["01:00", "02:00"]
    assert list(tracks["Run (2)"].x) == [5.2, 5.3]


def test_plt(tmp_path):
    (tmp_path / "a.plt").write_text("\n" * 6 + "39.5,116.3,0,492,39744.12,2008-10-23,02:53:04\n")
    track = ts.read_track(tmp_path / "a.plt")
    assert (track.x[0], track.y[0], clock_times(track)) == (116.3, 39.5, ["02:53"])


@pytest.mark.parametrize("separator", [",", ", ", ";", " "])
def test_mot(tmp_path, separator):
    text = "1,7,10,20,4,8,1,-1,-1,-1\n2,7,11,20,6,8,1,-1,-1,-1\n3,-1,0,0,1,1,1,-1,-1,-1\n"
    (tmp_path / "gt.txt").write_text(text.replace(",", separator))
    assert ts.read_tracks(tmp_path / "gt.txt").report.set_aside == {"no individual": 1}
    track = ts.read_tracks(tmp_path / "gt.txt")["7"]
    assert (list(track.x), list(track.y)) == ([12, 14], [24, 24])
    assert list(track.attribute("width")) == [4, 6]
    assert (track.length_unit, track.time_unit, track.y_down) == ("px", "frame", True)


def test_caviar(tmp_path):
    frames = "".join(
        f'<frame number="{n}"><objectlist>{CAVIAR_OBJECT.format(id=3, x=10 + n)}</objectlist>'
        '<grouplist><group id="0"><box xc="1" yc="1" w="1" h="1"/></group></grouplist></frame>'
        for n in (5, 6)
    )
    (tmp_path / "a.xml").write_text(f"<dataset>{frames}</dataset>")
    track = only(ts.read_tracks(tmp_path / "a.xml"))
    assert (track.name, list(track.x), list(track.timestamps)) == ("3", [15, 16], [5, 6])
    assert list(track.attributes["movement"]) == ["walking"] * 2
    assert list(track.attribute("height")) == [8, 8]


@pytest.mark.parametrize(
    "suffix", ["xlsx", "parquet", "gpx", "geojson", "gpkg", "xml", "zip", "gz"]
)
def test_a_file_that_is_not_what_its_name_says(tmp_path, suffix):
    (tmp_path / f"study.{suffix}").write_text(STUDY)
    with pytest.raises(ValueError, match=f"Can't read study.{suffix} as"):
        ts.read_tracks(tmp_path / f"study.{suffix}")


def test_an_unknown_suffix_is_asked_about(tmp_path):
    (tmp_path / "study.log").write_text(STUDY)
    assert question(tmp_path / "study.log").argument == "format"
    assert_is_the_study(ts.read_tracks(tmp_path / "study.log", format="csv"))


def test_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 1000)
    (tmp_path / "large.csv").write_text(STUDY * 10)
    (tmp_path / "small.csv.gz").write_bytes(gzip.compress(STUDY.encode() * 10))
    for name in ("large.csv", "small.csv.gz"):
        with pytest.raises(ValueError, match="the limit"):
            ts.read_tracks(tmp_path / name)


def test_a_stray_cell_in_a_sheets_far_corner_is_refused(tmp_path):
    with pd.ExcelWriter(tmp_path / "study.xlsx", engine="xlsxwriter") as book:
        study_frame().to_excel(book, sheet_name="Fixes")
        book.sheets["Fixes"].write("XFD1048576", "x")
    with pytest.raises(ValueError, match="limit"):
        ts.read_tracks(tmp_path / "study.xlsx")


@pytest.mark.parametrize("mode", [{"mode": "rb"}, {"mode": "rt", "encoding": "latin-1"}])
def test_an_open_gzip_file_keeps_its_accents(mode, tmp_path):
    rows = "id,time,lon,lat\nRenée,2020-05-01,0,0\nRenée,2020-05-02,1,1\n"
    (tmp_path / "study.csv.gz").write_bytes(gzip.compress(rows.encode("latin-1")))
    with gzip.open(tmp_path / "study.csv.gz", **mode) as file:
        assert list(ts.read_tracks(file, encoding="latin-1")) == ["Renée"]


def test_a_misspelt_geojson_feature_is_not_lost_in_silence(tmp_path):
    study_points().to_file(path := tmp_path / "study.geojson")
    path.write_text(path.read_text("utf-8").replace('"Feature"', '"feature"', 1), "utf-8")
    rows = len(study_frame())
    with pytest.raises(ValueError, match=f"Only {rows - 1} of its {rows} features"):
        ts.read_tracks(path)

"""No file of a folder or an archive vanishes, and no small archive fills the memory."""

import gzip
import zipfile

import geopandas
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import FAULTS, STUDY, answered, assert_is_the_study, only, read, sizes

WALK = "time,lon,lat\n2024-01-13,5,52\n2024-01-14,6,52\n"


def zipped(path, *members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return path


def test_a_linked_subfolder_is_read_once(tmp_path):
    for folder, name in [("study", "a"), ("elsewhere", "b")]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{name}.csv").write_text(WALK)
    (tmp_path / "study/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "study/again").symlink_to(tmp_path / "study")
    (tmp_path / "study/up").symlink_to(tmp_path)
    assert sizes(ts.read_tracks(tmp_path / "study")) == {"a": 2, "more/b": 2}
    (tmp_path / "study/c.csv").symlink_to(tmp_path / "gone.csv")
    assert len(answered(tmp_path / "study", skip=("c.csv",))) == 2


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name(tmp_path):
    path = zipped(tmp_path / "a.zip", ("a.csv", WALK), ("a.csv", WALK + "2024-01-15,7,52"))
    assert sizes(ts.read_tracks(path)) == {"a": 2, "a (2)": 3}


def test_an_archive_in_an_archive(tmp_path):
    path = zipped(tmp_path / "0.zip", ("a.csv", STUDY))
    for depth in (1, 2):
        path = zipped(tmp_path / f"{depth}.zip", ("inner.zip", path.read_bytes()))
        assert_is_the_study(ts.read_tracks(path))
    with pytest.raises(ValueError, match="more than 3 deep"):
        ts.read_tracks(zipped(tmp_path / "3.zip", ("inner.zip", path.read_bytes())))


def test_what_packs_too_well_is_refused_before_it_is_parsed(tmp_path):
    content = b"<Placemark/>" * 2_000_000
    (tmp_path / "a.kml.gz").write_bytes(gzip.compress(content))
    for path in (zipped(tmp_path / "a.kmz", ("doc.kml", content)), tmp_path / "a.kml.gz"):
        with pytest.raises(ValueError, match="200 times as large"):
            ts.read_tracks(path)


def test_an_endless_line_is_refused_before_it_is_parsed():
    with pytest.raises(ValueError, match="Line 4 is over 1 MB"):
        read(WALK + "1," * 1_100_000)


def write_points(path, encoding="utf-8", **columns):
    frame = pd.DataFrame(columns)
    points = geopandas.points_from_xy(5.0 + frame.index * 5, [52] * len(frame), crs=4326)
    geopandas.GeoDataFrame(frame, geometry=points).to_file(path, encoding=encoding)
    return path


def test_a_shapefile_cuts_movebanks_names_short(tmp_path):
    path = write_points(
        tmp_path / "a.shp",
        timestamp=[f"2024-01-{day} 10:00" for day in (13, 14, 15)],
        individual="Anser albifrons",
        ind_ident="Kees",
        sensor_typ=["gps", "argos-doppler-shift", "gps"],
        outlier_ma=["", "", "true"],
    )
    tracks = ts.read_tracks(path)
    assert sizes(tracks) == {"Kees": 1}
    assert tracks.report.set_aside == {"other sensor": 1, "flagged outlier": 1}


def test_a_shapefile_in_another_encoding(tmp_path):
    path = write_points(tmp_path / "a.shp", "cp1251", name=["Гусь"], time="2024-01-13 10:00")
    path.with_suffix(".cpg").unlink()
    assert list(ts.read_tracks(path, encoding="cp1251")) == ["Гусь"]


def test_a_longitude_is_no_clock(tmp_path):
    path = write_points(tmp_path / "a.geojson", date=["2024-01-13", "2024-01-14", "2024-01-15"])
    assert ts.read_track(path).duration == 2 * 86_400


def test_a_gpx_with_no_times_offers_to_number_the_fixes(tmp_path):
    points = '<trkpt lat="52" lon="5"/><trkpt lat="52" lon="5.1"/>'
    (tmp_path / "a.gpx").write_text(
        f"<gpx version='1.1'><trk><trkseg>{points}</trkseg></trk></gpx>"
    )
    assert list(only(answered(tmp_path / "a.gpx", time=False)).time) == [0, 1]


@pytest.mark.parametrize("blank", ["", "\n", ",,,,,,\n"])
def test_a_header_of_several_rows(blank):
    tracks = read((FAULTS / "three_header_rows.csv").read_text().replace(",,,(", blank + ",,,("))
    assert (sizes(tracks), tracks.report.set_aside) == ({"0": 4, "1": 4}, {})
    track = tracks["1"]
    assert (track.length_unit, track.time_unit) == ("micron", "s")
    assert (track.x[0], track.duration) == (126, 90)


def test_one_utm_zone():
    track = ts.read_track(FAULTS / "one_utm_zone.csv")
    assert (track.x[0], track.y[0]) == pytest.approx((-73.9, 42.7), abs=0.05)
    in_doubt = (FAULTS / "one_utm_zone.csv").read_text().replace("18T", "18S")
    assert only(answered(in_doubt, crs="utm north")).y == pytest.approx(track.y)
    assert only(answered(in_doubt, crs="utm south")).y[0] < 0


def test_argos_ellipses_reach_the_solver():
    result = ts.segment_dbbmm(ts.read_track(FAULTS / "argos_ellipses.csv"))
    assert result.location_error[:2] == pytest.approx([803.8, 1607.6], abs=0.1)
    assert "'Error Semi-major axis' and 'Error Semi-minor axis'" in result.location_error_note


def test_positions_that_run_far_off_the_globe_are_no_degrees():
    y = [*range(-50, 50), 300, 900, 1944]
    frame = pd.DataFrame({"t": pd.date_range("2024", periods=len(y)), "x": 3, "y": y})
    assert not ts.read_track(frame).is_geographic
    assert len(only(answered(frame.assign(y=[*y[:100], 999, 999, 999]), crs="EPSG:4326"))) == 100

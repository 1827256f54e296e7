"""Files as tags, watches, ships, trackers, R and Excel wrote them."""

import pytest

import trajseg_widgets as ts
from tests.io.samples import question

# The arguments that the reader asks for, then rows, individuals and what is set aside.
FILES = {
    "animals/geese.csv": ({}, 848, 2, {}),
    "animals/leroy.csv.gz": ({}, 1990, 1, {"no position": 1071}),
    "animals/ricky.csv.gz": ({}, 10846, 1, {"no position": 1888}),
    "animals/fishers.csv.gz": ({}, 47347, 8, {"no position": 14443}),
    "animals/cougars.csv.gz": ({}, 2138, 3, {"no position": 196}),
    "animals/weddell_seal.csv.gz": ({}, 1786, 1, {}),
    "animals/elk.csv.gz": ({}, 6136, 23, {}),
    "animals/still_tag.csv": ({}, 133, 1, {}),
    "caviar/fcgt.xml": ({}, 1541, 5, {}),
    "vehicles/vmt.csv.gz": ({}, 71491, 750, {}),
    "labelled/goal_trajectories.zip": ({}, 57960, 805, {}),
    "formats/20080402060926.plt": ({}, 1004, 1, {}),
    "formats/MI_albatross_sub10.csv": ({"id": "tag_ID"}, 2891, 31, {}),
    "formats/O_ASSEN-gps-2019.csv.gz": ({}, 5263, 2, {"flagged outlier": 4}),
    "formats/TUD-Campus_gt.txt": ({}, 359, 8, {}),
    "formats/amt_deer.csv": ({}, 826, 1, {}),
    "formats/black_skimmers_argos.csv": (
        {},
        1802,
        8,
        {"no position": 64, "Argos class Z": 2, "repeated time": 130},
    ),
    "formats/cerknicko-jezero.gpx": ({}, 296, 7, {}),
    "formats/cerknicko-without-times.gpx": ({"time": False}, 296, 7, {}),
    "formats/fish-5.xlsx": ({}, 5000, 5, {}),
    "formats/galapagos_albatrosses_envdata.zip": ({}, 1676, 2, {"no position": 52}),
    "formats/garmin.gpx": ({}, 217, 1, {}),
    "formats/geolife_small.gpkg": ({}, 5908, 5, {}),
    "formats/geolife_small_semicolon.csv": ({"crs": "EPSG:4326"}, 5908, 5, {}),
    "formats/korita-zbevnica.gpx": ({}, 871, 2, {"no time": 358}),
    "formats/lotek_collar.csv": ({}, 14, 4, {}),
    "formats/moveHMM_elk.csv": ({"time": False}, 735, 4, {}),
    "formats/pfs_tutorial.geojson": ({}, 4241, 2, {}),
    "formats/stork_prinzesschen_underscore.csv": ({}, 3169, 1, {}),
    "formats/strava_run.gpx.gz": ({}, 5104, 1, {}),
    "formats/suez_boat_positions.csv": ({}, 22287, 256, {"repeated time": 455}),
    "formats/vectronic_collar.csv": ({}, 645, 1, {"no position": 609}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_counts(shared_data, name):
    answers, rows, individuals, set_aside = FILES[name]
    for argument, answer in answers.items():
        asked = question(shared_data / name)
        assert asked.argument == argument
        assert answer in asked.candidates
    tracks = ts.read_tracks(shared_data / name, **answers)
    assert (tracks.report.rows, len(tracks)) == (rows, individuals)
    assert tracks.report.set_aside == set_aside
    assert sum(map(len, tracks.values())) + len(tracks.set_aside) == rows


def test_the_geese_keep_their_names(shared_data):
    tracks = ts.read_tracks(shared_data / "animals/geese.csv")
    assert {name: len(track) for name, track in tracks.items()} == {"3079": 625, "3089": 223}


def test_naming_x_and_y_does_not_make_degrees_metres(shared_data):
    path = shared_data / "formats/geolife_small_semicolon.csv"
    assert question(path, x="X", y="Y").argument == "crs"


def test_detections_are_no_tracks(shared_data):
    with pytest.raises(ValueError, match="Every id is -1"):
        ts.read_tracks(shared_data / "formats/TUD-Campus_det.txt")


def test_utm_columns_give_the_same_track(shared_data):
    path = shared_data / "animals/leroy.csv.gz"
    projected, geographic = ts.read_track(path, crs="EPSG:32618"), ts.read_track(path)
    assert projected.x == pytest.approx(geographic.x, abs=1e-6)
    assert projected.y == pytest.approx(geographic.y, abs=1e-6)

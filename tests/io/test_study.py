import geopandas
import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import RESTS_AND_RUNS, herd_frame


@pytest.fixture(scope="module")
def herd():
    return ts.read_tracks(herd_frame())


@pytest.fixture(scope="module")
def study(herd):
    return ts.segment_study(herd, RESTS_AND_RUNS, progress=False)


def test_a_failure_is_reported_and_ends_nothing(herd, caplog):
    study = ts.segment_study(herd, ts.Settings(RESTS_AND_RUNS))
    assert list(study) == ["Adri", "Kees"]
    assert "two fixes" in study.failures["Solo"]
    assert "Solo failed" in caplog.text
    assert list(study["Kees"].breakpoints) == list(
        ts.segment(herd["Kees"], RESTS_AND_RUNS).breakpoints
    )
    assert study.describe() == "6 segments in 2 individuals; 1 failed"


def test_any_error_of_a_users_function_is_a_failure(herd):
    steps = []
    study = ts.segment_study(herd, lambda track: 1 / 0, progress=lambda *step: steps.append(step))
    assert steps == [(1, 3), (2, 3), (3, 3)]
    with pytest.raises(ValueError, match="Adri failed: ZeroDivisionError"):
        study.segments()


def test_a_function_must_give_a_segmentation(herd):
    assert "gave NoneType" in ts.segment_study(herd, lambda track: None).failures["Kees"]


def test_fixes_join_the_input_by_row(study):
    frame, fixes = herd_frame(), study.fixes()
    joined = frame.loc[fixes["row"]]
    assert len(fixes) == len(frame) - 1
    assert list(fixes["individual"]) == list(joined["animal"])
    assert list(fixes["lat"]) == list(joined["latitude"])
    assert list(fixes["recorded_state"]) == list(joined["state"]) == list(fixes["state"])


def test_segments_and_states_add_up(study):
    frame, segments = herd_frame(), study.segments()
    assert list(segments["state"]) == ["rest", "run", "rest"] * 2
    assert list(frame["timestamp"][segments["last_row"]]) == list(segments["end"])
    states = study.states().set_index(["individual", "state"])
    assert states.loc["Kees", "segments"].to_dict() == {"rest": 2, "run": 1}
    assert states.loc["Kees", "fixes"].to_dict() == {"rest": 21, "run": 10}
    assert states.loc["Kees", "share_of_total"].to_dict() == pytest.approx(
        {"rest": 2 / 3, "run": 1 / 3}
    )
    lines = study.to_geodataframe()
    pd.testing.assert_frame_equal(pd.DataFrame(lines.drop(columns="geometry")), segments)
    assert list(lines.to_crs(32631).length) == pytest.approx(list(segments["length"]), rel=1e-3)


@pytest.mark.slow
def test_on_a_dask_cluster(herd, study):
    from distributed import Client

    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with Client(n_workers=1, threads_per_worker=2, processes=True, **local) as client:
        remote = ts.segment_study(herd, RESTS_AND_RUNS, executor=client.get_executor())
    pd.testing.assert_frame_equal(remote.fixes(), study.fixes())
    assert remote.failures == study.failures


@pytest.mark.parametrize("longitude", [5, 180])
def test_home_ranges_keep_their_area_and_stay_on_the_map(tmp_path, longitude):
    lon, lat = np.random.default_rng(0).normal([longitude, 50], 0.01, (61, 2)).T
    track = ts.Trajectory.from_lonlat(lon, lat, np.arange(61) * 600, name="Kees")
    study = ts.segment_study(track, ts.segment_dbbmm)
    ts.io.write_features(study.home_ranges(), tmp_path / "a.geojson")
    whole = ts.dbbmm.home_range(study["Kees"])
    ranges = geopandas.read_file(tmp_path / "a.geojson")
    assert list(ranges["level"]) == [0.5, 0.95]
    assert ranges.is_valid.all()
    assert np.abs(ranges.total_bounds).max() <= 180
    assert list(ranges["area"]) == pytest.approx(list(whole.areas.values()))
    square_degrees = [region.area for region in whole.contours.values()]
    assert [region.area for region in ranges.geometry] == pytest.approx(square_degrees)


def test_criteria_have_no_home_range(study):
    with pytest.raises(ValueError, match="dBBMM"):
        study.home_ranges()


def test_fixes_carry_their_segments_variance():
    study = ts.segment_study(ts.datasets.simulate_fisher().track, ts.segment_dbbmm)
    fixes = study.fixes()
    np.testing.assert_array_equal(fixes["variance"], study.segments()["variance"][fixes["segment"]])


def test_one_segmentation_is_written_and_other_layers_stay(study, tmp_path):
    path = tmp_path / "a.gpkg"
    ts.io.write_segments(study, path)
    geopandas.read_file(path).to_file(path, layer="mine")
    ts.io.write_segments(study["Kees"], path)
    assert [len(geopandas.read_file(path, layer=name)) for name in ("a", "mine")] == [3, 6]
    ts.io.write_segments(study["Kees"], tmp_path / "a.csv")
    assert list(pd.read_csv(tmp_path / "a.csv")["state"]) == ["rest", "run", "rest"]
    with pytest.raises(ValueError, match=r"csv.*gpkg"):
        ts.io.write_segments(study, tmp_path / "a.shp")
    with pytest.raises(TypeError, match="takes a GeoDataFrame"):
        ts.io.write_features(study, path)

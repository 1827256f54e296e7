"""The defaults on real animals and on labelled people."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shapely

from tests.dbbmm.naive import compiled
from trajseg_widgets import Trajectory, read_track, read_tracks, segment_dbbmm, segment_study
from trajseg_widgets.dbbmm import classify_segments, home_range
from trajseg_widgets.segmentation.agreement import Agreement
from trajseg_widgets.trajectory import LocalFrame

pytestmark = compiled


@pytest.fixture(scope="module")
def fishers(shared_data):
    return read_tracks(shared_data / "animals" / "fishers.csv.gz")


@pytest.mark.parametrize("model", ["auto", "bridges"])
@pytest.mark.parametrize("name", ["F1", "F2", "F3", "M1", "M2", "M3", "M4", "M5"])
def test_no_time_budget_hinges_on_the_first_fix(fishers, name, model, request):
    if (name, model) == ("F1", "bridges"):
        reason = "her first 14 fixes fit both classes, which moves the budget by 5 points"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    track = fishers[name]
    whole, rest = (classify_segments(segment_dbbmm(t, model=model), 2) for t in (track, track[1:]))
    shares = list(whole.to_dataframe()["share"])
    assert list(rest.to_dataframe()["share"]) == pytest.approx(shares, abs=0.03)


def test_shared_classes_do_not_hinge_on_the_first_few_fixes(fishers):
    studies = ([segment_dbbmm(track[k:]) for track in fishers.values()] for k in (0, 2, 3))
    shares = [classify_segments(results, 2).to_dataframe()["share"] for results in studies]
    assert np.ptp(shares, axis=0).max() < 0.03


@pytest.mark.parametrize("model", ["auto", "steps"])
def test_a_tag_that_lay_still_is_never_active(shared_data, model):
    track = read_track(shared_data / "animals" / "still_tag.csv", crs="planar")
    result = segment_dbbmm(track, model=model)
    assert len(result) <= 3
    assert len(classify_segments(result)) == 1
    with pytest.raises(ValueError, match="don't show 2 classes"):
        classify_segments(result, names=["rest", "active"])


@pytest.mark.parametrize("model", ["auto", "bridges", "thesis"])
@pytest.mark.parametrize(("name", "count"), [("F3", None), ("M1", 3), ("M1", 4), ("M1", 6)])
def test_classes_are_distinct_or_refused(fishers, model, name, count):
    try:
        classes = classify_segments(segment_dbbmm(fishers[name], model=model), count)
    except ValueError as error:
        refusal = str(error)
    else:
        assert (classes.variances[1:] >= 2 * classes.variances[:-1]).all()
        assert (classes.to_dataframe()["segments"] > 0).all()
        return
    assert f"don't show {count} classes" in refusal


@pytest.mark.parametrize("seed", range(5))
def test_the_geese_keep_their_budgets_with_a_bad_fix_or_fewer_fixes(shared_data, seed):
    geese, random = read_tracks(shared_data / "animals" / "geese.csv"), np.random.default_rng(seed)
    goose, fixes = geese["3079"], np.arange(len(geese["3079"]))
    moved = replace(goose, y=goose.y + 0.5 * (fixes == random.choice(fixes)))
    thinned = goose.take(fixes[random.random(len(fixes)) > 0.05])
    shares = [
        classify_segments(map(segment_dbbmm, [each, geese["3089"]]), 2).to_dataframe()["share"]
        for each in (goose, moved, thinned)
    ]
    assert np.abs(np.subtract(shares[1:], shares[0].to_numpy())).max() < 0.05


def test_the_fishers_are_active_by_night(fishers):
    study = segment_study(fishers, segment_dbbmm).with_classes(names=["rest", "active"])
    active = study.time_budget("daylight").query("state == 'active'").set_index("daylight")
    assert active["share_of_observed"]["night"] > 3 * active["share_of_observed"]["day"]


def test_an_argos_tag_gets_no_range_until_its_long_steps_are_decided(shared_data):
    skimmers = read_tracks(shared_data / "formats" / "black_skimmers_argos.csv")
    seal = read_track(shared_data / "animals" / "weddell_seal.csv.gz")
    for track in [*skimmers.values(), seal]:
        result = segment_dbbmm(track)
        with pytest.raises(ValueError, match="Pass max_step=") as refusal:
            home_range(result)
        found = home_range(result, max_step=str(refusal.value).split("'")[1])
        assert found.duration > 0.95 * np.delete(np.diff(track.time), track.gaps).sum()


@pytest.mark.parametrize("name", ["M4", "M5"])
def test_the_rests_that_the_default_penalty_misses_do_not_widen_a_range(fishers, name):
    default = segment_dbbmm(fishers[name])
    fine = segment_dbbmm(fishers[name], 2 * default.solver.bic_penalty)
    coarse = home_range(default, default.step_variances, max_step="2h")
    assert coarse.area(0.5) > 1.1 * home_range(fine).area(0.5)
    assert home_range(default).areas == pytest.approx(home_range(fine).areas)


def test_no_range_rests_on_unobserved_time(fishers):
    for track in fishers.values():
        found = home_range(segment_dbbmm(track))
        fixes = shapely.MultiPoint(np.column_stack(LocalFrame.around([track]).project(track)))
        assert found.area(0.95) < fixes.convex_hull.area
        observed = track.duration - np.diff(track.time)[track.silences].sum()
        assert found.coverage == pytest.approx(observed / track.duration, abs=0.01)


def test_two_classes_tell_walking_from_driving(shared_data):
    results = []
    with zipfile.ZipFile(shared_data / "labelled" / "goal_trajectories.zip") as archive:
        for name in sorted(n for n in archive.namelist() if n.endswith(".csv"))[1::2]:
            fixes = pd.read_csv(archive.open(name), parse_dates=["timestamp"])
            track = Trajectory.from_xy(fixes.x, fixes.y, fixes.timestamp, fixes[["groundtruth"]])
            results.append(segment_dbbmm(track))
    classified = classify_segments(results, names=["OnFoot", "Driving"]).segmentations.values()
    assert Agreement.pooled([r.agreement("groundtruth") for r in classified]).kappa >= 0.73


@pytest.mark.parametrize(
    ("location_error", "segments", "information"),
    [("auto", 105, 81152.89623568735), (20, 91, 81064.64099390764)],
)
def test_the_thesis_model_gives_the_numbers_of_version_0_2(
    fishers, location_error, segments, information
):
    result = segment_dbbmm(
        fishers["M4"], model="thesis", location_error=location_error, max_gap=np.inf
    )
    assert (len(result), result.information) == (segments, pytest.approx(information, rel=1e-12))

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import trajseg_widgets as ts
from tests.analysis.journeys import RULES, journey, study_of
from trajseg_widgets.analysis import Study
from trajseg_widgets.criteria import AtLeast, Disk, MaxPoints


def test_a_place_is_the_median_of_the_fixes_and_not_the_disks_centre():
    track = ts.Trajectory.from_xy([0, 1, 2, 1, 100], [5, 5, 6, 7, 9], range(5))
    assert ts.segment(track, Disk(60)).to_dataframe()[["x", "y"]].values.tolist() == [[1, 6]]


def test_a_place_on_the_antimeridian_stays_there():
    track = ts.Trajectory.from_lonlat([179.8, 179.9, -179.7, -179.6], [1, 1, 1, 1], range(4))
    assert ts.segment(track, Disk(1e6)).places()["lon"] == pytest.approx([-179.9])


def test_bouts_join_neighbours_of_one_state():
    rules = ts.StateGraph(RULES.states | {"move": AtLeast("speed", 1) & MaxPoints(2)})
    bouts = study_of(rules, Ann=journey([0, 2])).bouts()
    assert bouts["state"].tolist() == ["stop", "move", "stop"]
    assert bouts["segments"].tolist() == [1, 4, 1]
    assert (bouts["duration"] / 3_600).tolist() == [24, 4, 24]
    assert bouts["lon"].tolist() == [0, 1, 2]
    assert bouts["length"][1] == pytest.approx(222_639, rel=1e-4)


def test_a_bout_beside_a_gap_or_the_tracks_end_may_have_lasted_longer():
    study = study_of(Ann=journey([0, 2, 4]).with_breaks([29]), Bob=journey([0]))
    bouts = study.bouts().query("state != 'gap'")
    assert bouts["start_seen"].tolist() == [False, True, False, True, True, False]
    assert bouts["end_seen"].tolist() == [True, False, True, True, False, False]


def test_sites_say_who_came_when_and_for_how_long():
    study = study_of(Ann=journey([0, 2, 0.01]), Bob=journey([2.02, 5], "2024-03-25"))
    sites = study.sites()
    assert sites["site"].tolist() == [1, 2, 3]
    assert sites["lon"].tolist() == [0, 2, 5]
    assert sites["visits"].tolist() == [2, 2, 1]
    assert sites["individuals"].tolist() == [1, 2, 1]
    assert sites["names"].tolist() == ["Ann", "Ann; Bob", "Bob"]
    assert sites["first_arrival"][1] == pd.Timestamp("2024-03-19 04:00", tz="UTC")
    assert sites["last_departure"][1] == pd.Timestamp("2024-03-26", tz="UTC")
    assert sites["duration"][1] == 48 * 3_600
    assert study.bouts("stop")["site"].tolist() == [1, 2, 1, 2, 3]
    assert study.bouts("move")["site"].isna().all()
    assert len(study.sites(radius=100)) == 5


@given(st.lists(st.tuples(st.floats(0, 50), st.integers(1, 9)), min_size=1, max_size=12))
def test_each_stop_is_near_its_site_and_sites_keep_apart(stays):
    tracks = {
        str(k): ts.Trajectory.from_xy([x, x], [0, 0], [0, time])
        for k, (x, time) in enumerate(stays)
    }
    study = Study({name: ts.segment(track, Disk(10)) for name, track in tracks.items()})
    sites, visits = study.sites()["x"].to_numpy(), study.visits()
    distances = np.abs(visits["x"].to_numpy()[:, None] - sites)
    own = distances[np.arange(len(visits)), visits["site"] - 1]
    assert len(visits) == len(stays)
    assert own.max() <= 10
    assert (np.diff(np.sort(sites)) > 10).all()


def test_a_study_with_no_stops_says_so(caplog):
    hurried = ts.Trajectory.from_lonlat(
        range(9), np.zeros(9), pd.date_range("2024", periods=9, freq="h")
    )
    sites = study_of(Ann=hurried).sites()
    assert sites.empty
    assert list(sites) == list(study_of(Ann=journey([0])).sites())
    assert "Ann has no segment in 'stop'" in caplog.text
    assert study_of(AtLeast("speed", 1), Ann=hurried).sites().empty
    assert "no state is a stop" in caplog.text


def test_an_animal_that_fails_leaves_the_others_tables():
    study = study_of(Ann=journey([0, 2]), Solo=journey([0])[:1])
    assert study.sites()["names"].tolist() == ["Ann", "Ann"]
    assert set(study.time_budget()["individual"]) == {"Ann"}
    for table in (Study.bouts, Study.sites, Study.time_budget):
        with pytest.raises(ValueError, match=r"Solo failed.*two fixes"):
            table(study_of(Solo=journey([0])[:1]))


def test_an_unknown_state_is_refused_with_the_known_ones():
    for table in (Study.bouts, Study.sites):
        with pytest.raises(ValueError, match="'stop', 'move'"):
            table(study_of(Ann=journey([0])), "stopover")


def test_dbbmm_classes_are_the_states_of_every_table():
    fishers = {str(seed): ts.datasets.simulate_fisher(seed).track for seed in range(2)}
    study = study_of(ts.Settings(dbbmm={"model": "steps"}), **fishers)
    study = study.with_classes(names=["calm", "active"])
    for table in (study.fixes, study.segments, study.bouts, study.states, study.time_budget):
        assert set(table()["state"]) == {"calm", "active"}
    assert study.sites()["visits"].sum() == len(study.bouts("calm"))
    with pytest.raises(ValueError, match="dBBMM"):
        study_of(Ann=journey([0])).with_classes()


@pytest.mark.parametrize("settings", [RULES, ts.segment_dbbmm])
def test_tables_tell_how_early_and_late_each_end_may_be(settings):
    study = study_of(settings, Ann=journey([0, 2, 4]), Bob=journey([2, 6], "2023-01-01"))
    for table in (study.segments(intervals=True), study.bouts(intervals=True)):
        for end in ("start", "end"):
            assert table[end].between(table[f"{end}_earliest"], table[f"{end}_latest"]).all()
    of_bob = study.segments(intervals=True).query("individual == 'Bob'")
    assert list(of_bob["end_latest"]) == list(study["Bob"].breakpoint_intervals()["latest"][1:])


@pytest.mark.parametrize("most_fixes", [3, 1_000])
def test_bouts_never_join_stops_that_do_not_fit_one_disk(most_fixes):
    x = np.random.default_rng(1).normal(0, 4, 500).cumsum()
    track = ts.Trajectory.from_xy(x, np.zeros(500), range(500))
    study = study_of(Disk(10) & MaxPoints(most_fixes), Ann=track)
    expected = [0]
    ends = study["Ann"].breakpoints
    for begin, end in pairwise(ends):
        if np.ptp(x[expected[-1] : end + 1]) > 20:
            expected.append(begin)
    assert study.bouts()["first_fix"].tolist() == expected


def test_visits_and_sites_give_fixes_spread_night_and_returns():
    study = study_of(Ann=journey([0, 2, 0.01]), Bob=journey([0], "2024-06-20"))
    visits, site = study.visits().query("site == 1"), study.sites().iloc[0]
    assert visits["fixes"].tolist() == [25, 25, 25]
    assert visits["spread"].max() < 1e-6
    assert visits["night_share"].tolist() == pytest.approx([0.495] * 3, abs=0.003)
    np.testing.assert_equal(visits["since_last_visit"].to_numpy() / 3_600, [np.nan, 32, np.nan])
    assert (site["fixes"], site["median_since_last_visit"]) == (75, 32 * 3_600)
    assert site["spread"] == pytest.approx(np.std([0, 1113.2, 0]), rel=1e-4)
    assert site["night_share"] == pytest.approx(visits["night_share"].mean())


def test_a_site_keeps_its_number_and_place_for_one_animal_and_in_any_order():
    tracks = {"Ann": journey([0, 2]), "Bob": journey([5, 2.02])}
    study, bob = study_of(**tracks), study_of(**tracks).select("Bob")
    assert bob.sites()[["site", "lon"]].values.tolist() == [[2, 5], [3, 2]]
    assert bob.bouts("stop")["site"].tolist() == bob.visits()["site"].tolist() == [2, 3]
    assert bob.trips()[["from_site", "to_site"]].values.tolist() == [[2, 3]]
    backwards = study_of(**dict(reversed(tracks.items())))
    assert backwards.sites()["lon"].tolist() == study.sites()["lon"].tolist()


def test_classes_say_whom_they_leave_out(caplog):
    track = ts.datasets.simulate_fisher(0).track
    study = study_of(ts.segment_dbbmm, Ann=track, Solo=track[:1])
    caplog.clear()
    assert list(study.with_classes(2).failures) == ["Solo"]
    assert "part of the study. No result for 1 of 2 individuals.\nSolo failed" in caplog.text


def test_no_cougar_stop_ends_beyond_its_disk(shared_data):
    cougars = ts.read_tracks(shared_data / "animals/cougars.csv.gz")
    study = study_of(ts.StateGraph({"stop": Disk(200), "move": MaxPoints(2)}), **cougars)
    assert study.bouts("stop")["displacement"].max() <= 400
    assert (study.visits()["since_last_visit"] == 0).any()
    assert (study.sites()["median_since_last_visit"].dropna() > 0).all()

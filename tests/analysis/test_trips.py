from itertools import groupby

import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.analysis.journeys import RULES, journey, study_of
from trajseg_widgets.criteria import AtLeast, Away, Disk, MaxPoints, MinDuration, Near

NEST = ts.StateGraph({"nest": Near((0, 0), 10), "trip": Away((0, 0), 10)})


def along_a_line(x, time=None):
    return ts.Trajectory.from_xy(x, np.zeros(len(x)), range(len(x)) if time is None else time)


def column(table, name):
    return table[name].astype(object).where(table[name].notna(), None).tolist()


def test_a_trip_runs_from_one_stop_to_the_next():
    trips = study_of(Ann=journey([0, 2, 5]), Bob=journey([2])).trips()
    assert trips["individual"].tolist() == ["Ann", "Ann"]
    assert trips[["from_site", "to_site"]].values.tolist() == [[1, 2], [2, 3]]
    assert trips["start"][0] == pd.Timestamp("2024-03-19", tz="UTC")
    assert (trips["duration"] / 3_600).tolist() == [4, 4]
    assert trips["max_distance"].tolist() == pytest.approx([222_639, 333_958], rel=1e-4)
    assert trips["length"].tolist() == pytest.approx(trips["max_distance"].tolist())
    assert trips[["start_seen", "end_seen"]].all(axis=None)


def test_only_the_named_site_ends_a_round_trip():
    trips = study_of(Ann=journey([0, 2, 4, 0, 1]), Bob=journey([7, 9])).trips(site=1)
    assert trips["individual"].tolist() == ["Ann", "Ann"]
    assert trips["max_distance"].tolist() == pytest.approx([445_278, 111_319], rel=1e-4)
    # She never returns from the second.
    assert column(trips, "to_site") == [1, None]
    assert trips["end_seen"].tolist() == [True, False]


@pytest.mark.parametrize("seed", range(10))
def test_round_trips_agree_with_a_plain_count(seed):
    x = np.append(0, np.random.default_rng(seed).choice([0, 5, 20, 50], 60))
    expected, fix = [], 0
    for is_away, run in groupby(x, lambda distance: distance > 10):
        away = list(run)
        if is_away:
            expected.append([fix - 1, min(fix + len(away), len(x) - 1), max(away)])
        fix += len(away)
    trips = study_of(NEST, Ann=along_a_line(x)).trips()
    assert trips[["first_fix", "last_fix", "max_distance"]].values.tolist() == expected


def test_a_silence_near_a_burrow_ends_a_trip_and_one_at_sea_does_not():
    outing = [30, 60, 90, 120, 150, 180, 180, 150, 120, 90, 60, 30]
    steps = np.ones(36)
    steps[[6, 12, 24]] = 50  # The first is at sea, and the others are in the burrow.
    study = study_of(NEST, Ann=along_a_line(outing * 3, np.cumsum(steps)))
    trips = study.trips()
    assert trips[["first_fix", "last_fix"]].values.tolist() == [[0, 11], [12, 23], [24, 35]]
    assert column(trips, "from_site") == [None, 1, 1]
    assert trips["unobserved"].tolist() == [50, 0, 0]
    assert not trips[["start_seen", "end_seen"]].any(axis=None)


def test_no_round_trip_spans_a_gap():
    track = along_a_line([0, 20, 40, 60, 80, 100, 100, 80, 60, 40, 20, 0]).with_breaks([6])
    trips = study_of(NEST, Ann=track).trips()
    assert (column(trips, "from_site"), column(trips, "to_site")) == ([1, None], [None, 1])


def test_a_nest_beside_the_site_ends_a_trip_too():
    study = study_of(Ann=journey([0, 2, 0]), Bob=journey([0.07, 2, 0.07], "2024-04-01"))
    assert len(study.sites()) == 3
    assert study.trips(site=1)["individual"].tolist() == ["Ann", "Bob"]


@pytest.mark.parametrize("nest", [0.15, 0.3])
def test_each_animal_of_a_wide_colony_has_trips_from_its_own_nest(nest):
    # Bob flies over Ann's nest, and rests longer at sea than at his own.
    bob = journey([nest, -2, -2, -2, -2, nest, 3, nest], "2024-04-01")
    study = study_of(Ann=journey([0, 2, 0]), Bob=bob, Cat=journey([5, 7, 5], "2024-05-01"))
    trips = study.trips(site=1)
    assert trips["individual"].tolist() == ["Ann", "Bob", "Bob"]
    assert trips["from_site"].tolist() == trips["to_site"].tolist() == [1, 3, 3]
    assert trips["max_distance"][2] == pytest.approx((3 - nest) * 111_319, rel=1e-3)
    assert study.select("Bob").trips(site=1).equals(trips[1:].reset_index(drop=True))
    assert len(study.trips((0.08, 0.05))) == 3


def test_a_site_that_is_nobodys_base_stands_only_for_itself():
    study = study_of(Ann=journey([0, 0.3, 0, 3, 0]))
    assert column(study.trips(site=2), "from_site") == [None, 2]


def test_a_migrant_that_never_returns_is_no_member_of_a_colony():
    study = study_of(Ann=journey([0, 2, 0]), Bob=journey([0.3, 0.3, 0.3, 5], "2024-04-01"))
    assert study.trips(site=1)["individual"].tolist() == ["Ann"]


def test_short_outings_can_be_left_out():
    study = study_of(NEST, Ann=along_a_line([0, 20, 0, 90, 0, 20, 20, 20, 0]))
    assert study.trips(min_distance=50)["first_fix"].tolist() == [2]
    assert study.trips(min_duration=3)["first_fix"].tolist() == [4]
    assert study.trips((20, 0), radius=5)["first_fix"].tolist() == [0, 1, 7]


def test_trips_can_be_compared_as_tracks():
    study = study_of(Ann=journey([0, 2, 0, 2]))
    tracks = study.trip_tracks()
    assert list(tracks) == ["Ann trip 1", "Ann trip 2", "Ann trip 3"]
    distances = np.asarray(ts.distance_matrix(tracks, "frechet"))
    assert distances[0, 2] < 1 < distances[0, 1]


@pytest.mark.parametrize("site", [7, 0, 1.5, "colony"])
def test_an_unknown_site_is_refused_with_the_known_ones(site):
    with pytest.raises(ValueError, match=rf"no site {site!r}\. The sites are numbered 1 to 2"):
        study_of(Ann=journey([0, 2])).trips(site)


def test_a_study_with_no_stops_says_why_it_has_no_trips(caplog):
    hurried = study_of(Ann=journey([0, 2])[24:29])
    assert list(hurried.trips()) == list(study_of(Ann=journey([0, 2])).trips())
    assert hurried.trips().empty
    assert "no trips, since Ann has no segment in 'stop'" in caplog.text
    with pytest.raises(ValueError, match="no sites, since Ann has no"):
        hurried.trips(site=1)


def test_a_departure_in_a_silence_is_not_seen_and_its_interval_covers_it():
    rules = ts.StateGraph(RULES.states | {"move": AtLeast("speed", 0.1)})
    study = study_of(rules, Ann=journey([0, 2, 4]).take(np.r_[0:25, 36:81]))
    stops = study.bouts("stop", intervals=True)
    assert stops["end_seen"].tolist() == [False, True, False]
    assert stops["end_latest"][0] - stops["end"][0] == pd.Timedelta("12h")
    assert study.trips()["start_seen"].tolist() == [False, True]


def test_a_silence_within_a_stop_hides_no_departure():
    stops = study_of(Ann=journey([0, 2]).take(np.r_[0:14, 24:53])).bouts("stop")
    assert stops["end_seen"][0]


def test_redrunners_first_departure_is_not_seen(shared_data):
    storks = ts.read_tracks(shared_data / "animals/storks.csv.gz")
    (track,) = (storks[name] for name in storks if name.startswith("Redrunner"))
    stop = ts.State(Disk(16_000) & MinDuration("72h"), "shortest")
    states = {"stop": stop, "move": AtLeast("speed", 1), "halt": Disk(2_000) | MaxPoints(2)}
    first = study_of(ts.StateGraph(states), Red=track).bouts("stop", intervals=True).iloc[0]
    assert not first["end_seen"]
    assert first["end_latest"] - first["end_earliest"] > pd.Timedelta("17h")


def test_boobies_trips_agree_with_a_plain_count_of_excursions(shared_data):
    from pyproj import Geod

    path, colony = shared_data / "animals/boobies.csv.gz", (-5.73, -16.01)
    fixes = pd.read_csv(path).sort_values(["track_id", "date_gmt", "time_gmt"])
    ends = np.tile(colony, (len(fixes), 1)).T
    fixes["away"] = Geod(ellps="WGS84").inv(*ends, fixes["longitude"], fixes["latitude"])[2] > 2_000
    excursions = (fixes["away"] & ~fixes.groupby("track_id")["away"].shift(fill_value=False)).sum()
    rules = ts.StateGraph({"colony": Near(colony, 2_000), "trip": Away(colony, 2_000)})
    assert len(study_of(rules, **ts.read_tracks(path)).trips()) == pytest.approx(excursions, 0.1)


def test_stops_at_two_sites_that_share_a_fix_have_a_trip_between_them():
    trips = study_of(Disk(10), Ann=along_a_line([0, 0, 0, 15, 30, 31, 31, 31])).trips()
    assert trips[["from_site", "to_site", "duration", "length"]].values.tolist() == [[1, 2, 1, 15]]


def test_suggested_rules_give_the_boobies_the_trips_that_a_circle_does(shared_data):
    birds = ts.read_tracks(shared_data / "animals/boobies.csv.gz")
    study = study_of(ts.suggest_rules(birds), **birds)
    busiest = study.sites().set_index("site")["duration"].idxmax()
    from_circle = study.trips((-5.73, -16.01), radius=2_000, min_distance=5_000)
    assert len(study.trips(busiest, min_distance=5_000)) == pytest.approx(len(from_circle), 0.1)


def test_the_simulated_migrants_are_those_with_a_long_absence():
    elk = ts.datasets.simulate_elk(seed=1)
    study = study_of(ts.suggest_rules(elk, duration="21D", radius=6_000), **elk)
    migrants = [name for name in elk if elk[name].recorded("strategy").iloc[0] == "migrant"]
    assert study.trips(site=1, min_distance=15_000)["individual"].tolist() == migrants


def test_the_simulated_kills_are_the_long_sites():
    cougar = ts.datasets.simulate_cougars(seed=1)["cougar 1"]
    study = study_of(ts.suggest_rules(cougar, duration="5h", radius=200), Cat=cougar)
    long_stays = study.visits().query("duration > 24 * 3600")
    kills = np.count_nonzero(np.diff(cougar.attribute("at_kill"), prepend=0) == 1)
    assert len(long_stays) == kills
    assert (long_stays["night_share"] > 0.4).all()

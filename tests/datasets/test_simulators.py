from itertools import combinations, pairwise

import numpy as np
import pytest

from trajseg_widgets import datasets

SIZED = [datasets.simulate_goose, datasets.simulate_fisher]


@pytest.mark.parametrize("simulate", SIZED)
@pytest.mark.parametrize("n_fixes", [30, 31, 800, 20_001])
def test_the_truth_covers_the_track_and_is_on_its_fixes(simulate, n_fixes):
    simulation = simulate(seed=3, n_fixes=n_fixes)
    track, truth = simulation.track, simulation.truth
    assert len(track) == n_fixes
    assert track.simulated
    assert "simulated" in track.name
    assert truth.breakpoints[[0, -1]].tolist() == [0, n_fixes - 1]
    assert np.all(np.diff(truth.breakpoints) > 0)
    assert list(track.attributes["true_state"]) == list(truth.labels)
    assert len(track.gaps) == 0


@pytest.mark.parametrize("simulate", SIZED)
def test_the_seed_settles_the_track(simulate):
    assert np.array_equal(simulate(1).track.x, simulate(1).track.x)
    assert not np.array_equal(simulate(1).track.x, simulate(2).track.x)


@pytest.mark.parametrize("simulate", SIZED)
@pytest.mark.parametrize("n_fixes", [1, -5, 100.5, 10**9])
def test_an_impossible_size_is_refused(simulate, n_fixes):
    with pytest.raises((ValueError, TypeError), match="n_fixes"):
        simulate(n_fixes=n_fixes)


@pytest.mark.parametrize("seed", range(5))
def test_a_goose_stays_put_for_days_and_then_flies_far(seed):
    truth = datasets.simulate_goose(seed).truth
    for stopover in truth.segments("stopover").values():
        assert stopover.duration > 3 * 86_400
        assert np.linalg.norm(stopover.cartesian - stopover.cartesian[0], axis=1).max() < 20e3
    flights = truth.to_dataframe().query("state == 'flight'")
    assert len(flights) == 6
    assert flights["displacement"].min() > 400e3
    assert flights["speed"].between(5, 25).all()


def test_a_fisher_has_the_variances_that_it_claims():
    track = datasets.simulate_fisher(n_fixes=40_001).track
    before, middle, after = slice(0, -2, 2), slice(1, -1, 2), slice(2, None, 2)
    span = track.time[after] - track.time[before]
    share = (track.time[middle] - track.time[before]) / span
    residual = np.array(track.offsets(before, middle)) - share * track.offsets(before, after)
    estimates = (residual**2).sum(axis=0) / (2 * span * share * (1 - share))
    claimed = track.attribute("true_variance")[middle]
    assert len(set(claimed)) == 3
    for variance in set(claimed):
        assert estimates[claimed == variance].mean() == pytest.approx(variance, rel=0.06)


def test_a_fisher_keeps_to_its_home_range_and_errs_as_asked():
    exact = datasets.simulate_fisher(n_fixes=50_000).track
    blurred = datasets.simulate_fisher(n_fixes=50_000, location_error=20).track
    assert np.linalg.norm(exact.cartesian - exact.cartesian.mean(axis=0), axis=1).max() < 8e3
    errors = np.linalg.norm(exact.cartesian - blurred.cartesian, axis=1)
    assert np.sqrt(np.mean(errors**2) / 2) == pytest.approx(20, rel=0.02)


def test_the_teaching_track_has_one_answer_and_greedy_misses_it():
    simulation = datasets.teaching_track()
    speeds = simulation.track.attribute("speed")[:-1]
    assert speeds.tolist() == [1, 1, 2, 1, 3, 5, 5, 1, 1, 2, 1]

    def valid(first, last):
        return last - first >= 3 and np.ptp(speeds[first:last]) <= 2

    answers = [
        [0, *inner, 11]
        for count in range(4)
        for inner in combinations(range(1, 11), count)
        if all(valid(*ends) for ends in pairwise([0, *inner, 11]))
    ]
    assert answers == [simulation.truth.breakpoints.tolist()]
    greedy_end = max(last for last in range(12) if valid(0, last))
    assert not any(valid(greedy_end, last) for last in range(12))


def test_lobby_walkers_stay_in_the_picture_and_stand_still_where_they_say():
    tracks = datasets.simulate_lobby(seed=4)
    assert len({track.attributes["route"].iloc[0] for track in tracks.values()}) == 6
    assert len({len(track) for track in tracks.values()}) > 20
    for name, track in tracks.items():
        assert (track.name, track.simulated, track.y_down) == (name, True, True)
        assert 0 < track.x.min() < track.x.max() < 384
        assert 0 < track.y.min() < track.y.max() < 288
        standing = track.x[track.attributes["true_state"] == "standing"]
        assert np.all(np.abs(standing - standing[:1]) < 5)

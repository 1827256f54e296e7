from dataclasses import replace

import numpy as np
import pytest

import trajseg_widgets as ts
from benchmarks.battery import simulate
from trajseg_widgets.analysis.fitting import sample
from trajseg_widgets.analysis.fitting.examples import Examples
from trajseg_widgets.analysis.fitting.trials import Trials
from trajseg_widgets.criteria import AngularRange, AtLeast, AtMost, Disk, MinDuration
from trajseg_widgets.segmentation import Agreement


def walker(seed, bouts=8, slow=(0.2, 1), fast=(4, 8)):
    """Bouts of walking and of driving, with a recorded column that tells them apart too."""
    random = np.random.default_rng(seed)
    drives = np.repeat(np.arange(bouts) % 2 == 1, random.integers(10, 20, bouts))
    speed = np.where(drives, random.uniform(*fast, len(drives)), random.uniform(*slow, len(drives)))
    steps = 10 * speed * np.exp(1j * random.uniform(0, 2 * np.pi, len(drives)))
    place = np.cumsum(steps) - steps
    columns = {"mode": np.where(drives, "drive", "walk"), "noise": 50 + 20 * drives}
    time = 10.0 * np.arange(len(drives))
    return ts.Trajectory.from_xy(place.real, place.imag, time, columns, name=f"w{seed}")


def walkers(count):
    return {f"w{seed}": walker(seed) for seed in range(count)}


def fit(*arguments, **options):
    return ts.fit_rules(*arguments, **{"progress": False} | options)


def agreement(tracks, rules, column):
    return Agreement.pooled(ts.segment(track, rules).agreement(column) for track in tracks)


BY_SPEED = ts.StateGraph({"walk": AtMost("speed", 30), "drive": AtLeast("speed", 20)})


@pytest.fixture(scope="module")
def fitted():
    return fit(walkers(4), "mode")


def test_the_rules_are_short_and_hold_on_unseen_tracks(fitted):
    assert set(fitted.rules.states) == {"walk", "drive"}
    assert len(fitted.rules.parameters()) <= 3
    assert agreement([walker(10), walker(11)], fitted.rules, "mode").kappa > 0.9
    assert fitted.held_out == "individuals"
    assert fitted.agreement.compared == sum(map(len, walkers(4).values()))


def test_the_rules_have_a_segmentation_on_quite_another_track(fitted):
    goose = ts.datasets.simulate_goose().track
    assert ts.segment(goose, fitted.rules).breakpoints[-1] == len(goose) - 1


@pytest.mark.slow
def test_a_fit_repeats_and_can_be_saved(fitted):
    assert fit(walkers(4), "mode").rules == fitted.rules
    assert ts.Settings.from_json(ts.Settings(fitted.rules).to_json()).criteria == fitted.rules


def test_given_rules_keep_their_form_and_get_round_numbers_inside_the_plateau():
    rules = fit(walkers(3), "mode", BY_SPEED).rules
    walk, drive = (state.criterion for state in rules.states.values())
    assert (type(walk), type(drive), list(rules.states)) == (AtMost, AtLeast, ["walk", "drive"])
    assert 1.2 < walk.bound < 4
    assert 1 < drive.bound < 3.5
    assert all(value == float(f"{value:.2g}") for value in (walk.bound, drive.bound))


def test_given_rules_leave_room_for_a_slower_or_faster_animal():
    rules = fit(walkers(3), "mode", BY_SPEED).rules
    assert ts.segment(walker(9, slow=(0.2, 1.3), fast=(3, 8)), rules)


@pytest.mark.slow
def test_a_few_marks_on_one_track_are_enough():
    track = walker(0, bouts=20)
    labels = np.array(track.attributes["mode"], object)
    labels[60:] = None
    found = fit(track, labels)
    assert (found.held_out, found.agreement.compared) == ("bouts", 60)
    assert agreement([track], found.rules, "mode").kappa > 0.85
    assert "too few bouts" in found.describe()


@pytest.mark.slow
def test_a_recorded_column_is_used_only_when_it_is_named():
    track = walker(0, slow=(1, 2), fast=(1, 2))
    assert fit(track, "mode", attributes=["noise"]).agreement.kappa > 0.85
    with pytest.raises(ValueError, match="tells these labels apart"):
        fit({f"w{k}": walker(k, slow=(1, 2), fast=(1, 2)) for k in range(8)}, "mode")


@pytest.mark.slow
def test_the_agreement_is_on_labels_that_the_rules_never_saw():
    """Each of two animals has the other's labels the wrong way round."""
    tracks = {"a": walker(0, bouts=16), "b": walker(1, bouts=4)}
    swapped = tracks["b"].attributes["mode"].map({"walk": "drive", "drive": "walk"})
    with pytest.raises(ValueError, match=r"kappa -0\.\d|kappa 0\.0|kappa -1"):
        fit(tracks, {"a": tracks["a"].attributes["mode"], "b": swapped})


def test_one_bout_of_each_label_is_too_few():
    with pytest.raises(ValueError, match=r"too few bouts.*'a' has 1, 'b' has 1"):
        fit(simulate("Brownian walk", fixes=200), np.repeat(["a", "b"], 100))


@pytest.mark.slow
@pytest.mark.parametrize("bouts", [4, 12])
def test_chance_labels_on_a_random_walk_are_refused(bouts):
    for seed in range(3):
        walk = simulate("walk with gamma steps", seed=seed, fixes=240)
        with pytest.raises(ValueError, match="no better than chance"):
            fit(walk, np.repeat(["a", "b"] * (bouts // 2), 240 // bouts))


def test_no_bout_is_split_between_folds():
    examples = Examples.gather({"w": walker(0, bouts=20)}, "mode", None, np.random.default_rng(0))
    (example,), (bouts,) = examples.each, examples.bouts
    assert len(set(zip(bouts, example.folds, strict=True))) == 20


def test_the_held_out_score_owes_nothing_to_the_given_numbers():
    tracks = {f"w{k}": walker(k, fast=(0.7, 3)) for k in range(4)}
    first = fit(tracks, "mode", BY_SPEED)
    assert fit(tracks, "mode", first.rules).agreement.kappa == first.agreement.kappa
    assert "not the choice of their form" in first.describe()


@pytest.mark.slow
def test_fitting_the_numbers_of_fitted_rules_does_not_raise_their_score():
    tracks = {f"w{k}": walker(k, fast=(0.7, 3)) for k in range(4)}
    first = fit(tracks, "mode")
    coloured = {name: replace(state, colour="red") for name, state in first.rules.states.items()}
    assert fit(tracks, "mode", ts.StateGraph(coloured)).describe() == first.describe()


def test_the_slowest_state_is_listed_first_and_so_takes_the_colour_of_stops(fitted):
    assert list(fitted.rules.states) == ["walk", "drive"]


@pytest.mark.slow
def test_a_label_too_rare_to_learn_counts_as_missed():
    track = walker(0)
    labels = np.array(track.attributes["mode"], object)
    labels[3] = "lost"
    found = fit(track, labels)
    assert "lost" not in found.rules.states
    assert found.agreement.recall["lost"] == 0


@pytest.mark.parametrize(
    ("labels", "rules", "message"),
    [
        (lambda n: ["walk"] * n, None, "Every labelled fix is 'walk'"),
        (lambda n: [None] * n, None, "No fix has a label"),
        (lambda n: ["walk"] * (n - 2) + ["drive"] * 2, None, "'drive' has 2"),
        (lambda n: np.arange(n) % 12, None, "12 different labels"),
        (lambda n: ["walk"], None, "1 labels for"),
        (lambda n: "Mode", None, "'Mode' is unknown"),
        (lambda n: "mode", Disk(5), "must be named as the labels"),
    ],
)
def test_what_cannot_be_fitted_gets_a_plain_answer(labels, rules, message):
    track = walker(0)
    with pytest.raises(ValueError, match=message):
        fit(track, labels(len(track)), rules)


def test_progress_is_told_and_can_stop_the_search():
    heard = []

    def stop_in_the_second_search(done, total):
        heard.append((done, total))
        if done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(walker(0), "mode", progress=stop_in_the_second_search)
    assert set(heard) == {(0, 5), (1, 5)}


@pytest.mark.parametrize("seed", range(5))
def test_one_solve_of_the_joined_tracks_scores_as_each_track_alone(seed):
    random = np.random.default_rng(seed)
    tracks = {f"w{k}": walker(seed + k, fast=(0.5, 6)) for k in range(5)}
    stop = Disk(random.uniform(10, 60)) & MinDuration(30)
    rules = ts.StateGraph({"walk": stop, "drive": AngularRange("heading", random.uniform(1, 4))})
    examples = Examples.gather(tracks, "mode", None, random)
    trials = Trials(sample.joined_sample(examples.each, [], random), examples.names)
    trials.score(rules, None)
    alone = agreement(tracks.values(), rules, "mode").confusion.loc[examples.names, examples.names]
    assert trials.outcomes[rules][0].sum(axis=0)[:2, :2].tolist() == alone.to_numpy().tolist()


def test_a_long_track_is_sampled_without_losing_a_rare_label(monkeypatch):
    monkeypatch.setattr(sample, "MOST_FIXES", 400)
    monkeypatch.setattr(sample, "BLOCK_FIXES", 50)
    track, random = walker(0, bouts=200), np.random.default_rng(0)
    labels = np.where(np.isin(np.arange(len(track)) // 5, [300, 302]), "rare", "common")
    examples = Examples.gather({"w": track}, labels, None, random)
    joined = sample.joined_sample(examples.each, [], random)
    assert len(joined.track) <= 400
    assert np.count_nonzero(joined.labels == examples.names.index("rare")) == 10


def test_couriers_fitted_on_the_even_files_and_scored_on_the_odd(shared_data):
    couriers = ts.read_tracks(shared_data / "labelled" / "goal_trajectories.zip")
    names = sorted(couriers)
    rules = fit({name: couriers[name] for name in names[::2]}, "groundtruth").rules
    assert (
        agreement([couriers[name] for name in names[1::2]], rules, "groundtruth").fraction >= 0.915
    )


@pytest.mark.parametrize(("seen", "unseen"), [("3079", "3089"), ("3089", "3079")])
def test_one_goose_teaches_more_than_a_speed_threshold_finds(shared_data, seen, unseen):
    geese = ts.read_tracks(shared_data / "animals" / "geese.csv")
    result = ts.segment(geese[unseen], fit(geese[seen], "migration.stage").rules)
    assert result.agreement("migration.stage", "flight").kappa > 0.47

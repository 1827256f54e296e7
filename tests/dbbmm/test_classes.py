import math
from itertools import pairwise, product

import numpy as np
import pytest

from tests.dbbmm.naive import MODELS, Model, brownian, compiled
from trajseg_widgets import Trajectory, segment_dbbmm
from trajseg_widgets.dbbmm import classify_segments
from trajseg_widgets.dbbmm.behaviour.fitting import _class_shares
from trajseg_widgets.dbbmm.outliers import CLASS_CAP


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("errors", [0.0, np.linspace(0.1, 0.6, 73)], ids=["exact", "with errors"])
def test_the_number_of_classes_is_judged_by_the_likeliest_grouping(seed, count, errors):
    variances = np.random.default_rng(seed).permutation([1, 2, 20, 30, 300, 500])
    track = brownian(np.repeat(variances, 12), seed)
    result = segment_dbbmm(track, n_segments=6, model="thesis", location_error=errors)
    model, grid = Model(track, errors), np.geomspace(0.1, 3000, 5000)
    curves = np.array([model.deviance(a, b, grid) for a, b in model.fitted_segments(result)])

    def deviance(codes):
        return sum(curves[np.equal(codes, k)].sum(axis=0).min() for k in range(count))

    expected = (
        min(map(deviance, product(range(count), repeat=6))) + 5 * count + 12 * math.log(count)
    )
    found = classify_segments(result, count, penalty=5).information
    assert found == pytest.approx({count: expected}, abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_class_shares_sum_over_every_cut(seed):
    random = np.random.default_rng(seed)
    likelihoods, odds = random.uniform(size=(3, 5)), np.append(1, random.uniform(size=4))
    expected = np.zeros((3, 5))
    for path in product(range(3), repeat=5):
        changes = [odds[j] for j, (a, b) in enumerate(pairwise(path), start=1) if a != b]
        expected[path, range(5)] += likelihoods[path, range(5)].prod() * np.prod(changes)
    shares, total = np.empty((3, 5)), expected[:, 0].sum()
    assert _class_shares(likelihoods, odds, shares) == pytest.approx(math.log(total))
    assert shares == pytest.approx(expected / total)


@pytest.mark.parametrize("name", MODELS)
def test_given_classes_get_the_best_cut_and_each_segment_the_likelier_one(name):
    track, classes = brownian(np.repeat([1, 30, 1, 30], 8)), {"active": 30.0, "rest": 1.0}
    result = segment_dbbmm(track, 3, model=name, location_error=0.5, classes=classes)
    cap, variances = math.inf if name == "thesis" else CLASS_CAP, np.array([1.0, 30.0])
    model = Model(
        track, 0.5, criterion="auto", variances=variances, model=name, is_screened=False, cap=cap
    )
    least = min(deviance + 3 * count for count, deviance in model.deviances().items())
    assert model.deviance_of(result) + 3 * len(result) == pytest.approx(least)
    likelier = [model.fit(*ends)[1] for ends in model.fitted_segments(result)]
    assert [classes[state] for state in result.states] == likelier
    assert result.classes == classes


@pytest.mark.parametrize("model", MODELS)
def test_a_track_alone_gets_the_states_that_it_has_in_its_study(model):
    tracks = [brownian(np.repeat([1, 20, 3, 50], 60), seed) for seed in range(3)]
    classes = classify_segments([segment_dbbmm(track, model=model) for track in tracks], 2)
    for track, in_study in zip(tracks, classes.segmentations.values(), strict=True):
        alone = segment_dbbmm(track, model=model, classes=classes.as_dict())
        assert list(alone.labels) == list(in_study.labels)


@pytest.mark.parametrize("model", ["bridges", "steps"])
def test_one_bad_fix_claims_no_class(model):
    track = brownian(np.repeat([1.0, 30.0] * 4, 100))
    spoilt = Trajectory.from_xy(track.x + 5000 * (track.time == 150), track.y, track.time)
    classes = classify_segments(segment_dbbmm(spoilt, model=model), 2)
    assert classes.variances == pytest.approx([1, 30], rel=0.2)


def test_rest_gets_its_class_although_it_has_few_fixes_and_some_others_are_bad():
    variances = np.tile(np.repeat([20, 0.2], [300, 9]), 10)
    track = brownian(variances, time=np.append(0, np.cumsum(np.where(variances < 1, 3600, 120))))
    x = track.x + 2_000 * (np.arange(len(track)) % 309 == 150)
    result = segment_dbbmm(Trajectory.from_xy(x, track.y, track.time), model="steps")
    assert classify_segments(result, 2).variances == pytest.approx([0.2, 20], rel=0.3)


def test_one_behaviour_is_not_passed_off_as_two():
    result = segment_dbbmm(brownian(np.ones(3_000)), n_segments=2)
    with pytest.raises(ValueError, match="don't show 2 classes"):
        classify_segments(result, names=["rest", "active"])


def test_the_budget_keeps_unobserved_time_apart():
    time = np.arange(201.0) + 400 * (np.arange(201) > 50)
    result = segment_dbbmm(brownian(np.repeat([1, 99], 100), time=time, time_unit="frame"))
    budget = classify_segments(result, 2).to_dataframe()
    assert list(budget["unobserved"]) == [401, 0]
    assert list(budget["share"]) == pytest.approx([0.5, 0.5], abs=0.02)


@pytest.mark.parametrize("errors", [(0, 0), (0.1, 0.3)])
def test_classes_mean_the_same_across_animals(errors):
    plans = {"Ada": [1, 400, 20, 1, 400], "Bo": [20, 400, 20]}
    results = {
        name: segment_dbbmm(brownian(np.repeat(plan, 120), len(plan)), location_error=error)
        for (name, plan), error in zip(plans.items(), errors, strict=True)
    }
    classes = classify_segments(results)
    assert classes.variances == pytest.approx([1, 20, 400], rel=0.25)
    assert classes.segmentations["Bo"].states == [
        "medium variance",
        "high variance",
        "medium variance",
    ]
    assert list(classes.segmentations["Ada"].state_codes) == [0, 2, 1, 0, 2]
    shares = classes.to_dataframe()["share"]
    assert list(shares) == pytest.approx([0.4, 0.2, 0.4, 0, 2 / 3, 1 / 3], abs=0.03)


@compiled
def test_many_segments_of_two_behaviours_stay_two_classes():
    result = segment_dbbmm(brownian(np.repeat([1.0, 40.0] * 150, 60)))
    assert classify_segments(result).names == ("low variance", "high variance")


def test_gaps_stay_gaps_and_a_lone_step_has_no_class():
    time = np.arange(63.0) + 100 * np.searchsorted([31, 33], np.arange(63), side="right")
    result = segment_dbbmm(brownian(np.repeat([1, 99], 31), time=time, max_gap=9), model="bridges")
    states = classify_segments(result, names=["den", "hunt"]).segmentation.states
    assert states == ["den", "gap", "unclassified", "gap", "hunt"]


def test_bad_input_is_named():
    result = segment_dbbmm(brownian(np.ones(40)))
    in_pixels = segment_dbbmm(brownian(np.ones(40), length_unit="px"))
    for arguments, options, message in [
        ([[]], {}, "one or more results"),
        ([result, 2], {}, "there are 1"),
        ([[result, in_pixels]], {}, "can't share"),
        ([[result, segment_dbbmm(result.track, model="steps")]], {}, "can't share"),
        ([result], {"names": ["gap"]}, "must differ"),
        ([result, 2], {"names": ["a"]}, "1 names for 2"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            classify_segments(*arguments, **options)

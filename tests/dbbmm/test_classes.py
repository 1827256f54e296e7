import math
from itertools import product

import numpy as np
import pytest

from tests.dbbmm.naive import Model, brownian
from trajseg_widgets import segment_dbbmm
from trajseg_widgets.dbbmm import classify_segments


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("errors", [0.0, np.linspace(0.1, 0.6, 73)], ids=["exact", "sampled"])
def test_no_other_grouping_is_likelier(seed, count, errors):
    track = brownian(np.repeat(10 ** np.random.default_rng(seed).uniform(0, 2, 6), 12), seed)
    result, model = segment_dbbmm(track, n_segments=6, location_error=errors), Model(track, errors)
    grid = np.geomspace(0.1, 1000, 4000)
    curves = np.array([model.deviance(a, b, grid) for a, b in model.fitted_segments(result)])

    def deviance(codes):
        return sum(curves[np.equal(codes, k)].sum(axis=0).min() for k in range(count))

    classes = classify_segments(result, count, penalty=5)
    least = min(map(deviance, product(range(count), repeat=6)))
    assert deviance(classes.segmentation.state_codes) == pytest.approx(least)
    expected = least + 5 * count + 12 * math.log(count)
    assert classes.information == pytest.approx({count: expected}, abs=1e-3)


@pytest.mark.parametrize("error", [0, 2])
def test_many_segments_get_the_classes_of_a_quadratic_search(error):
    track = brownian(np.repeat(10 ** np.random.default_rng(0).uniform(0, 3, 300), 12))
    result = segment_dbbmm(track, penalty=2, location_error=error)
    estimates, offsets, floor = result.solver.bridges.terms
    totals = np.add.reduceat(estimates, result.rows[:-1])
    order = np.argsort(totals / result.bridge_counts)
    sums, counts = (np.append(0, each[order].cumsum()) for each in (totals, result.bridge_counts))
    starts, ends = np.triu_indices(len(sums), 1)
    total, count = sums[ends] - sums[starts], counts[ends] - counts[starts]
    spread = np.maximum(total / count, floor + offsets[0])
    costs = np.full((len(sums), len(sums)), np.inf)
    costs[starts, ends] = 2 * (count * np.log(spread) + total / spread)

    least, found = costs[0], classify_segments(result, max_classes=9, penalty=0).information
    for classes in range(1, 10):
        naming = 2 * math.log(classes) * len(result)
        assert found[classes] == pytest.approx(least[-1] + result.solver.bridges.constant + naming)
        least = (least[:, None] + costs).min(axis=0)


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


def test_many_segments_of_two_behaviours_stay_two_classes():
    result = segment_dbbmm(brownian(np.repeat([1.0, 40.0] * 150, 60)))
    assert classify_segments(result).names == ("low variance", "high variance")


def test_gaps_stay_gaps_and_a_lone_step_has_no_class():
    time = np.arange(63.0) + 100 * np.searchsorted([31, 33], np.arange(63), side="right")
    result = segment_dbbmm(brownian(np.repeat([1, 99], 31), time=time, max_gap=9))
    states = classify_segments(result, names=["den", "hunt"]).segmentation.states
    assert states == ["den", "gap", "unclassified", "gap", "hunt"]


def test_bad_input_is_named():
    result = segment_dbbmm(brownian(np.ones(40)))
    in_pixels = segment_dbbmm(brownian(np.ones(40), length_unit="px"))
    for arguments, options, message in [
        ([[]], {}, "one or more results"),
        ([result, 2], {}, "there are 1"),
        ([[result, in_pixels]], {}, "can't share"),
        ([result], {"names": ["gap"]}, "must differ"),
        ([result, 2], {"names": ["a"]}, "1 names for 2"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            classify_segments(*arguments, **options)

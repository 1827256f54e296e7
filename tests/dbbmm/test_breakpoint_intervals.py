import math

import numpy as np
import pytest

from tests.dbbmm.naive import MODELS, Model, brownian, compiled, with_noise
from trajseg_widgets import segment_dbbmm


@compiled
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("ratio", "error"), [(4, 0), (30, 0), (10, 0.6)])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_intervals_cover_the_true_changes(model, ratio, error, level):
    truth = np.arange(1, 400) * 101
    track = with_noise(brownian(np.repeat([1.0, ratio] * 200, 101)), error)
    result = segment_dbbmm(track, 15, model=model, location_error=error)
    found = result.breakpoint_intervals(level)[1:-1]
    nearest = truth[np.abs(found["fix"].to_numpy()[:, None] - truth).argmin(axis=1)]
    covered = (found["earliest_fix"] <= nearest) & (nearest <= found["latest_fix"])
    assert covered.mean() > level - 2 * math.sqrt(level * (1 - level) / len(found))
    assert (found["latest_fix"] - found["earliest_fix"]).median() < 25


@pytest.mark.parametrize("seed", range(5))
def test_limits_are_the_outermost_fixes_that_the_likelihood_ratio_allows(seed):
    track = brownian(np.repeat([1, 5, 1, 3], 15), seed)
    result = segment_dbbmm(track, n_segments=4, model="steps", location_error=0.3)
    model, ends, found = (
        Model(track, 0.3, model="steps"),
        result.breakpoints,
        result.breakpoint_intervals(),
    )
    for k in (1, 2, 3):
        before, after = result.variances[k - 1 : k + 1]
        deviances = {
            fix: model.deviance(ends[k - 1], fix, before) + model.deviance(fix, ends[k + 1], after)
            for fix in range(ends[k - 1] + 1, ends[k + 1])
        }
        limit = deviances[ends[k]] + 7.3523 * result.dispersion
        allowed = [fix for fix, value in deviances.items() if value <= limit]
        assert list(found.loc[k, ["earliest_fix", "latest_fix"]]) == [allowed[0], allowed[-1]]


@pytest.mark.parametrize("model", MODELS)
def test_ends_and_gaps_are_certain_and_times_are_the_fixes(model):
    time = np.arange(121.0) + 500 * (np.arange(121) > 80)
    result = segment_dbbmm(brownian(np.repeat([1, 20, 1], 40), time=time, max_gap=9), model=model)
    found = result.breakpoint_intervals()
    assert list(found["fix"]) == list(result.breakpoints)
    certain = found[found["fix"].isin([0, 80, 81, 120])]
    assert list(certain["earliest_fix"]) == list(certain["latest_fix"]) == [0, 80, 81, 120]
    assert list(found["latest"]) == list(time[found["latest_fix"]])
    with pytest.raises(ValueError, match="between 0 and 1"):
        result.breakpoint_intervals(95)

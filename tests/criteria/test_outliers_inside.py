from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import trajseg_widgets as ts
from tests.criteria import naive
from tests.criteria.strategies import CLAUSES, tracks, with_values
from trajseg_widgets.criteria import AtLeast, Disk, MinPoints, Range, TooMuchWork

TOLERANT = st.one_of(*(CLAUSES[name] for name in ("Disk", "Range", "AngularRange", "AtMost")))


@given(TOLERANT, st.integers(1, 3), tracks())
def test_the_matrix_is_that_of_the_definition(clause, outliers, track):
    clause = replace(clause, outliers=outliers, outliers_at="inside")
    np.testing.assert_array_equal(clause.matrix(track).to_dense(), naive.matrix(clause, track))


def test_a_stop_keeps_its_spike_and_leaves_the_steps_beside_it():
    x = [-900, -600, -300, 0, 5, 2, 900, 4, 1, 3, 300, 600, 900]
    track = ts.Trajectory.from_xy(x, [0] * len(x), range(len(x)))

    def stop(where):
        disk = Disk(10, outliers=3, outliers_at=where) & MinPoints(6)
        rules = ts.StateGraph({"stop": disk, "move": ts.State(AtLeast("speed", 100), "shortest")})
        result = ts.segment(track, rules)
        return np.flatnonzero(result.labels == "stop").tolist(), result.outlier_fixes.tolist()

    assert stop("inside") == ([3, 4, 5, 6, 7, 8, 9], [6])
    assert {2, 10} <= set(stop("anywhere")[1])


def test_a_tolerance_only_rules_out_what_it_allowed_anywhere():
    track = with_values(np.random.default_rng(0).standard_t(2, 300))
    anywhere = Range("value", 4, outlier_fraction=0.2, tolerance=0.3)
    inside = replace(anywhere, outliers_at="inside")
    no_limit = Range("value", 4, outliers=300, outliers_at="inside")
    expected = anywhere.matrix(track) & no_limit.matrix(track)
    np.testing.assert_array_equal(inside.matrix(track).to_dense(), expected.to_dense())


def test_too_many_sweeps_are_refused():
    track = with_values(np.arange(200_000) % 2)
    with pytest.raises(TooMuchWork, match="fewer outliers"):
        AtLeast("value", 1, outliers=5_000, outliers_at="inside").matrix(track)

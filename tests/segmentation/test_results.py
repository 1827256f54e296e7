import pickle
from dataclasses import replace

import numpy as np
import pytest

from trajseg_widgets import NoSegmentation, Segmentation, StabilityCurve, Trajectory
from trajseg_widgets.segmentation import GAP, NO_SEGMENTATION


@pytest.fixture
def result():
    x = [0, 1, 0, 3, 6, 7, 9, 9]
    given = ["stop", "stop", "go", "go", "winter", None, "go", "stop"]
    return Segmentation(
        track=Trajectory.from_xy(x, np.zeros(8), np.arange(8) * 2, {"given": given}, name="Ann"),
        breakpoints=np.array([0, 2, 4, 5, 6, 7]),
        state_names=("stop", "go"),
        state_codes=np.array([0, 1, GAP, 1, 0]),
        longest_states=frozenset({"stop"}),
    )


def test_shared_fixes_go_to_the_longest_state_and_never_to_a_gap(result):
    assert list(result.labels) == ["stop"] * 3 + ["go"] * 3 + ["stop"] * 2
    assert result.states == ["stop", "go", "gap", "go", "stop"]
    assert result.describe() == "5 segments: 2 stop, 2 go, 1 gap"


def test_the_table_measures_each_segment(result):
    first = result.to_dataframe().iloc[0]
    assert first[["duration", "length", "displacement", "speed"]].tolist() == [4, 2, 0, 0.5]


def test_editing_the_table_leaves_the_result_alone(result):
    table = result.to_dataframe()
    assert table["state"].tolist() == result.states
    table.loc[1, ["first_fix", "last_fix"]] = 99
    assert result.breakpoints.tolist() == [0, 2, 4, 5, 6, 7]


def test_segments_are_trajectories(result):
    moves = result.segments("go")
    assert {name: track.x.tolist() for name, track in moves.items()} == {
        "Ann #1 go": [0, 3, 6],
        "Ann #3 go": [7, 9],
    }
    assert len(result.segments()) == 4
    assert result.segment(-1).name == "Ann #4 stop"
    with pytest.raises(IndexError, match="numbered 0 to 4, not 5"):
        result.segment(5)


def test_agreement_stands_beside_the_majority_baseline(result):
    by_label = result.agreement("given")
    assert (by_label.agreeing, by_label.compared, by_label.unlabelled) == (4, 7, 1)
    assert by_label.baseline == 3 / 7
    assert np.trace(by_label.confusion) == 4
    by_state = result.agreement("given", state="stop")
    assert (by_state.agreeing, by_state.baseline) == (5, 4 / 7)
    assert np.trace(by_state.confusion) == 5


def test_agreement_tells_of_a_state_that_is_spelled_otherwise(result):
    assert "no given label is" not in repr(result.agreement("given"))
    for state in (None, "stop"):
        assert "no given label is 'stop'>" in repr(result.agreement(["Stop", "go"] * 4, state))


def test_plateaus_rank_by_breadth_with_the_unsplit_one_last():
    curve = StabilityCurve(
        edges=np.array([0.5, 1, 4, 6, 8, 100]), counts=np.array([NO_SEGMENTATION, 7, 3, 3, 1])
    )
    assert [plateau.segments for plateau in curve.plateaus] == [3, 7, 1]
    assert float(curve.most_stable) == 6
    assert [curve.segments_at(value) for value in (0.5, 1, 4, 100)] == [None, 7, 3, 1]
    assert curve.to_dataframe()["rank"].tolist() == [2, 1, 3]
    shorter = replace(curve, edges=curve.edges[:-1], counts=curve.counts[:-1])
    assert replace(shorter, spans_extremes=True).most_stable.segments == 7
    with pytest.raises(ValueError, match="covers"):
        curve.segments_at(101)


def test_a_failure_survives_pickling():
    error = pickle.loads(pickle.dumps(NoSegmentation("stuck", 7)))
    assert (str(error), error.furthest_fix) == ("stuck", 7)

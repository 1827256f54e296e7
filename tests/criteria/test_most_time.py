"""States that prefer the most time, against a search through every segmentation."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given

from tests.criteria import naive
from tests.criteria.strategies import graphs, tracks
from trajseg_widgets import Trajectory
from trajseg_widgets import criteria as c


def steps_within(valid):
    return {step for start, stop in np.argwhere(valid) for step in range(start, stop)}


def naive_cost(graph, valid, time, segments):
    own = valid["rest"]
    briefest = min(time[stop] - time[start] for start, stop in np.argwhere(own))
    worth = 3 * max(
        1.0 if graph.transitions is None else 0, *(graph.transitions or {0: 0}).values()
    )
    yielded = set()
    for name, state in graph.states.items():
        if state.prefer == "longest":
            yielded |= steps_within(valid[name]) - steps_within(valid[name] & own)
    earning = {k for start, stop, name in segments if name == "rest" for k in range(start, stop)}
    earned = sum(min((time[k + 1] - time[k]) / briefest, 1) for k in earning - yielded)
    states = [name for *_, name in segments]
    return sum(graph.penalty(*pair) for pair in itertools.pairwise(states)) - (worth or 1) * earned


@given(tracks(max_fixes=6), graphs())
def test_the_optimum_has_the_least_penalty_less_its_reward(track, graph):
    rest = replace(graph.states["rest"], prefer="most time")
    graph = replace(graph, states=graph.states | {"rest": rest})
    valid = {name: state.criterion.matrix(track).to_dense() for name, state in graph.states.items()}
    candidates = list(naive.all_segmentations(graph, valid, 0, len(track) - 1))
    assume(candidates and valid["rest"].any())
    result = c.segment(track, graph)
    found = list(zip(result.breakpoints[:-1], result.breakpoints[1:], result.states, strict=True))
    least = min(naive_cost(graph, valid, track.time, segments) for segments in candidates)
    assert naive_cost(graph, valid, track.time, found) == pytest.approx(least, abs=1e-5)


def journey_with_a_stay():
    x = np.cumsum([0] + [10] * 5 + [0] * 8 + [10] * 5)
    return Trajectory.from_xy(x, 0 * x, np.arange(len(x)))


@pytest.mark.parametrize(("prefer", "segments"), [("longest", 1), ("most time", 3)])
def test_a_lenient_move_cannot_swallow_a_stop(prefer, segments):
    stop = c.State(c.Disk(1) & c.MinDuration(8), prefer)
    rules = c.StateGraph({"stop": stop, "move": c.MinPoints(2)})
    assert len(c.segment(journey_with_a_stay(), rules)) == segments


def test_a_stop_ends_when_the_animal_sets_out():
    stop = c.State(c.Disk(10) & c.MinDuration(5), "most time")
    rules = c.StateGraph({"stop": stop, "move": c.AtLeast("speed", 5)})
    assert c.segment(journey_with_a_stay(), rules).breakpoints.tolist() == [0, 5, 13, 18]


def test_forbidden_transitions_are_printed_without_the_others():
    rules = c.StateGraph({"a": c.Disk(1), "b": c.Disk(2)}, forbidden=[("a", "a")])
    assert rules.transitions == {("a", "b"): 1, ("b", "a"): 1, ("b", "b"): 1}
    assert "transitions" not in repr(rules)
    assert eval(repr(rules.with_note("Two\nlines.")), vars(c)) == rules
    with pytest.raises(ValueError, match="Each end of a transition"):
        c.StateGraph(rules.states, forbidden=[("a", "c")])


def test_an_edit_drops_the_note():
    rules = c.StateGraph({"a": c.Disk(1)}).with_note("Nothing stands out.")
    assert "# Nothing stands out." in repr(rules)
    assert rules.with_parameter(rules.parameters()[0], 2).note == ""

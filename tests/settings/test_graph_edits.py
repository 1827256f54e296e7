"""The editor's side in the kernel, asked as the browser asks it."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trajseg_widgets as ts
from tests.settings import strategies
from tests.settings.test_settings import Narrow, short
from trajseg_widgets import datasets
from trajseg_widgets.criteria import (
    AtLeast,
    AtMost,
    Away,
    Disk,
    MinPoints,
    Near,
    Predicate,
    Range,
    State,
)
from trajseg_widgets.plots import plot_state_graph
from trajseg_widgets.widgets import GraphEditor, Link

TRACK = datasets.teaching_track().track
THREE = ts.StateGraph(
    {"a": Disk(2), "b": State(Range("speed", 2), "shortest"), "c": MinPoints(9)},
    {("a", "b"): 1, ("b", "a"): 2.5, ("b", "b"): 3, ("c", "a"): 1},
    fewest=["b", "c"],
)


def ask(editor, action, **details):
    serial = editor._answered + 1
    editor.set_state({"_requests": [{"serial": serial, "action": action, "details": details}]})
    return editor._refusal


def colours(editor):
    return {state["name"]: state["colour"] for state in editor._scene["states"]}


def forms(form, path=()):
    yield list(path), form
    for number, part in enumerate(form.get("parts", [])):
        yield from forms(part, (*path, number))


def offered_edits(scene):
    """What the controls on screen could ask for."""
    yield "add_state", {}
    for state, shown in enumerate(scene["states"]):
        yield "delete_state", {"state": state}
        yield "rename_state", {"state": state, "name": "stop"}
        yield "reorder_state", {"state": state, "place": 0}
        yield "allow", {"state": state, "target": 0, "allowed": not shown["penalties"][0]}
        for path, form in forms(shown["form"]):
            place = {"state": state, "path": path}
            yield from ((action, place) for action in ("negate", "remove_part"))
            kinds = ["And", "Or"] if "parts" in form else [name for name, _ in scene["clauseMenu"]]
            yield from (("retype", place | {"name": name}) for name in kinds)
            if "parts" in form:
                yield from (("add_part", place | {"group": group}) for group in (False, True))
            for field in form.get("fields", []):
                if "choices" in field:
                    entries = range(len(field["choices"]))
                else:
                    ends = field["quantity"]["slider"] or {"low": -5, "high": 5}
                    entries = ends["low"], ends["high"]
                for entry in entries:
                    yield "enter", place | {"name": field["name"], "entry": entry}


EXPECTED_REFUSALS = ("There is a state named", "A state needs at", "A StateGraph needs at")


@pytest.mark.slow
@settings(max_examples=50)
@given(strategies.graphs(), st.data())
def test_any_run_of_edits_can_be_undone_and_redone(graph, data):
    editor = GraphEditor(graph, TRACK, solve=False)
    seen = [graph]
    for _ in range(6):
        action, details = data.draw(st.sampled_from(list(offered_edits(editor._scene))))
        steps = len(editor._history.earlier)
        refusal = ask(editor, action, **details)
        assert refusal == "" or refusal.startswith(EXPECTED_REFUSALS)
        seen += [editor.graph] * (len(editor._history.earlier) - steps)
    for earlier in seen[-2::-1]:
        editor.undo()
        assert editor.graph == earlier
    for later in seen[1:]:
        editor.redo()
        assert editor.graph == later
    editor.close()


def test_renaming_and_deleting_carry_transitions_ties_and_colours_along():
    editor = GraphEditor(THREE)
    before = colours(editor)
    ask(editor, "rename_state", state=1, name=" run ")
    ask(editor, "delete_state", state=0)
    assert editor.graph.transitions == {("run", "run"): 3}
    assert editor.graph.fewest == ("run", "c")
    assert colours(editor) == {"run": before["b"], "c": before["c"]}
    assert "kept for gaps" in ask(editor, "rename_state", state=0, name="gap")
    assert "had changed" in ask(editor, "delete_state", state=7)


def test_a_refusal_ends_when_the_graph_or_the_track_changes():
    editor = GraphEditor(THREE, TRACK, solve=False)
    ask(editor, "add_state")
    other = datasets.simulate_goose().track
    for change in (editor.undo, editor.redo, lambda: editor.link.set_trait("track", other)):
        assert "already" in ask(editor, "rename_state", state=0, name="b")
        editor.show_history()
        assert "already" in editor._refusal
        change()
        assert editor._refusal == ""


def test_a_new_state_is_joined_to_the_rest_and_one_that_is_cut_off_says_so():
    editor = GraphEditor(THREE, TRACK, solve=False)
    ask(editor, "add_state")
    added = {pair: 1 for name in editor.graph.states for pair in permutations([name, "state 4"])}
    assert editor.graph.transitions == THREE.transitions | added
    editor.undo()
    assert [state["hint"] for state in editor._scene["states"]] == ["", "", ""]
    ask(editor, "allow", state=2, target=0, allowed=False)
    assert "No transition joins c" in editor._scene["states"][2]["hint"]


def test_a_place_has_a_box_for_each_coordinate():
    editor = GraphEditor(Near((5, 52), 100), datasets.simulate_goose().track, solve=False)
    (clause,) = editor._scene["states"][0]["form"]["parts"]
    assert [row["label"] for row in clause["fields"]] == ["longitude", "latitude", "radius"]
    ask(editor, "enter", state=0, path=[0], name=clause["fields"][1]["name"], entry=-16.5)
    ask(editor, "retype", state=0, path=[0], name="Away")
    assert editor.graph == ts.StateGraph.of(Away((5, -16.5), 100))


def test_colouring_one_state_leaves_the_others():
    editor = GraphEditor(THREE)
    before = colours(editor)
    ask(editor, "colour", state=0, colour="#000000")
    assert colours(editor) == before | {"a": "#000000"}


def test_another_kind_of_clause_keeps_what_still_applies():
    editor = GraphEditor(AtLeast("step_length", 4, outliers=2), TRACK)
    ask(editor, "retype", state=0, path=[0], name="AtMost")
    assert editor.graph == ts.StateGraph.of(AtMost("step_length", 4, outliers=2))


def test_an_option_can_be_switched_off_again():
    editor = GraphEditor(Disk(5, directions=8), TRACK)
    ask(editor, "enter", state=0, path=[0], name="directions", entry=None)
    assert editor.graph == ts.StateGraph.of(Disk(5))


def test_own_criteria_survive_edits_around_them():
    own = Narrow("speed") & Predicate(short)
    editor = GraphEditor(own & Disk(50), TRACK)
    ask(editor, "remove_part", state=0, path=[2])
    assert editor.graph == ts.StateGraph.of(own)
    assert len(editor.segmentation) == len(ts.segment(TRACK, own))


def test_an_edit_that_arrives_twice_is_made_once():
    editor = GraphEditor(THREE)
    first, second = ({"serial": n, "action": "add_state", "details": {}} for n in (1, 2))
    editor.set_state({"_requests": [first]})
    editor.set_state({"_requests": [first, second]})
    assert len(editor.graph.states) == 5


def test_one_number_set_again_and_again_is_one_step_but_two_numbers_are_two():
    editor = GraphEditor(THREE)
    for number in (0, 1):
        for value in range(3, 30):
            editor.graph = editor.graph.with_parameter(THREE.parameters()[number], value)
    editor.undo()
    assert [parameter.value for parameter in editor.graph.parameters()] == [29, 2, 9]
    editor.undo()
    assert editor.graph == THREE


def test_it_starts_from_the_track_and_follows_the_link_to_another():
    goose = datasets.simulate_goose().track
    editor = GraphEditor(link := Link(goose))
    assert editor.graph == ts.suggest_rules(goose)
    assert editor.segmentation.states[:3] == ["stop", "move", "stop"]
    link.track = TRACK
    assert editor.segmentation.track is TRACK


def test_it_takes_over_a_segmentations_rules_and_gaps():
    result = ts.segment(TRACK, Disk(3), max_gap=0.5)
    assert GraphEditor(result).segmentation.states == ["gap"] * 11


def test_a_hidden_editor_sends_nothing_until_it_is_shown():
    editor = GraphEditor(Disk(1), TRACK, solve=False, active=False)
    editor.graph = THREE
    assert editor._scene is None
    editor.active = True
    assert list(colours(editor)) == ["a", "b", "c"]
    assert editor.segmentation is None


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["svg", "pdf", "png"])
def test_the_figure_has_every_state_rule_and_penalty(suffix, tmp_path):
    figure = plot_state_graph(THREE, positions={"a": (0, 1), "b": (1, 1)})
    (ax,) = figure.axes
    texts = {text.get_text(): text.get_position() for text in ax.texts}
    assert sorted(text.get_text() for text in ax.texts) == ["1", "1", "2.5", "3", "a", "b", "c"]
    assert texts["a"][0] < texts["2.5"][0] < texts["b"][0] < texts["3"][0]
    assert "disk of radius 2 m" in ax.get_legend().get_texts()[0].get_text()
    figure.savefig(tmp_path / f"graph.{suffix}")
    assert (tmp_path / f"graph.{suffix}").stat().st_size > 5_000

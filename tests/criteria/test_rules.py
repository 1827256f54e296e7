import math
from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given

from tests.criteria.strategies import CLAUSES, graphs
from trajseg_widgets import criteria as c
from trajseg_widgets.criteria.rules.criterion import criterion_types
from trajseg_widgets.criteria.rules.parameters import parameter_fields
from trajseg_widgets.trajectory import Trajectory


@given(graphs())
def test_repr_rebuilds_a_graph_exactly(graph):
    rebuilt = eval(repr(graph), vars(c).copy())
    assert rebuilt == graph
    assert hash(rebuilt) == hash(graph)


def test_repr_is_plain_python_whatever_was_given():
    rule = c.Disk(np.float32(2.5), directions=np.int64(4)) & ~(
        c.MinDuration(timedelta(hours=1)) | c.Range(np.str_("it's"), 1, outliers=0)
    )
    assert repr(rule) == (
        """Disk(2.5, directions=4) & ~(MinDuration('0 days 01:00:00') | Range("it's", 1))"""
    )
    assert c.And(c.And(rule, rule), rule) == rule & (rule & rule)
    assert c.And(rule.parts[0]) != c.Or(rule.parts[0])
    assert c.MinPoints(3) != c.MaxPoints(3)


def test_descriptions_use_words_and_the_tracks_units():
    rule = c.Disk(30_000) & c.MinDuration("48h") | c.AngularRange(
        "heading", math.pi / 2, outlier_fraction=0.2
    )
    assert rule.describe() == (
        "(fits in a disk of radius 30 km and lasts at least 48 h) "
        "or keeps heading within a range of 90° except for 20% outliers"
    )
    video = Trajectory.from_xy([0], [0], [0], length_unit="px", time_unit="frame")
    assert c.AtMost("speed", 2, outliers=1).describe(video) == (
        "keeps speed at most 2 px/frame except for 1 outlier"
    )


def test_forms_can_list_the_criteria_and_their_fields():
    built_in = {
        name for name, kind in criterion_types().items() if kind.__module__.startswith("trajseg")
    }
    assert built_in == set(CLAUSES) | {"Near", "Away"}
    required = [field for field in parameter_fields(c.AngularRange) if field.required]
    assert [(field.name, field.kind) for field in required] == [
        ("attribute", "attribute"),
        ("width", "angle"),
    ]


def test_one_parameter_of_a_graph_can_be_changed():
    def graph(seconds):
        rest = c.State(c.Disk(5) & ~c.MaxDuration(seconds), "shortest", "teal")
        return c.StateGraph({"rest": rest, "go": c.AtLeast("speed", 1, outliers=2)}, fewest="go")

    found = graph(60).parameters()
    assert [(item.field.name, item.value) for item in found] == [
        ("radius", 5),
        ("duration", 60),
        ("bound", 1),
        ("outliers", 2),
    ]
    assert graph(60).with_parameter(found[1], 90) == graph(90) != graph(60)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: c.Disk(-1), "Disk's radius can't be negative"),
        (lambda: c.Disk(math.nan), "not NaN"),
        (lambda: c.Disk(math.inf), "must be finite"),
        (lambda: c.Disk("50"), "must be a number"),
        (lambda: c.Disk(1, directions=1), "at least 2"),
        (lambda: c.MinDuration("soon"), "such as '48h'"),
        (lambda: c.MinDuration("-1h"), "can't be negative"),
        (lambda: c.MinPoints(2.5), "whole number"),
        (lambda: c.Range(2, "speed"), "a name such as 'speed'"),
        (lambda: c.Range("speed", 1, ends="all"), "one of None, 'first'"),
        (lambda: c.Range("speed", 1, outlier_fraction=20), "below 1"),
        (lambda: c.AngularRange("heading", 90), "radians"),
        (lambda: c.Disk(1) and c.Disk(2), "Combine criteria with &"),
        (lambda: c.Disk(1) & 3, "must be a criterion"),
        (lambda: c.State(c.Disk(1), prefer="long"), "'longest', 'shortest'"),
        (lambda: c.State(c.Disk(1), colour="<b>"), "colour must be like"),
        (lambda: c.StateGraph({}), "at least one state"),
        (lambda: c.StateGraph({"gap": c.Disk(1)}), "kept for gaps"),
        (lambda: c.StateGraph({"a": c.Disk(1)}, {("a", "b"): 1}), "one of 'a', not 'b'"),
        (lambda: c.StateGraph({"a": c.Disk(1)}, {("a", "a"): -1}), "can't be negative"),
    ],
)
def test_bad_rules_get_plain_errors(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()

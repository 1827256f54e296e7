import copy
import operator
import pickle
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace

import pytest
from hypothesis import given

import trajseg_widgets as ts
from tests.settings import strategies
from trajseg_widgets.criteria import Disk, MaxPoints
from trajseg_widgets.frozen import FrozenDict

GRAPH = ts.StateGraph({"stop": Disk(5), "move": MaxPoints(2)}, {("stop", "move"): 1})
SETTINGS = ts.Settings(
    GRAPH, {"classes": {"rest": 1}}, method="dbbmm", reading={"time": ["date", "clock"]}
)


def containers(value):
    """The value and all that it holds, at any depth."""
    yield value
    if is_dataclass(value):
        value = [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from containers(item)


@given(strategies.settings)
def test_nothing_in_settings_is_mutable_and_equal_settings_hash_alike(settings):
    assert not [each for each in containers(settings) if type(each) in (dict, list, set)]
    twins = ts.Settings.from_json(settings.to_json()), pickle.loads(pickle.dumps(settings))
    assert len({settings, copy.deepcopy(settings), *twins}) == 1


@pytest.mark.parametrize(
    "mapping",
    [SETTINGS.dbbmm, SETTINGS.dbbmm["classes"], SETTINGS.reading, GRAPH.states, GRAPH.transitions],
)
def test_a_change_in_place_is_refused_with_advice(mapping):
    key = next(iter(mapping))
    for change in (
        lambda: operator.setitem(mapping, key, 500),
        lambda: operator.delitem(mapping, key),
        lambda: operator.ior(mapping, {key: 500}),
        lambda: mapping.update({key: 500}),
        lambda: mapping.setdefault("other"),
        lambda: mapping.pop(key),
        mapping.popitem,
        mapping.clear,
    ):
        with pytest.raises(TypeError, match="replace"):
            change()


def test_settings_keep_their_own_copy_and_can_be_varied():
    options = {"variances": [1.0, 2.0]}
    settings = ts.Settings(dbbmm=options)
    options["variances"].append(3.0)
    assert settings.dbbmm["variances"] == (1, 2)
    varied = replace(settings, dbbmm=settings.dbbmm | {"penalty": 40})
    assert (varied.dbbmm["penalty"], type(varied.dbbmm)) == (40, FrozenDict)

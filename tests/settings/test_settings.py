import inspect
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

import trajseg_widgets as ts
from tests.settings import strategies
from trajseg_widgets import datasets
from trajseg_widgets.criteria import Disk, MinDuration, Not, Or, Predicate, WindowCriterion
from trajseg_widgets.similarity import Metric

TRACK = datasets.teaching_track().track
HEADER = {"format": "trajseg-widgets settings", "version": 2}
DISK = {"type": "Disk", "radius": 5}


def outcome(solve):
    try:
        result = solve()
    except ts.NoSegmentation as error:
        return str(error)
    return result.to_dataframe().to_csv()


def run(code, **variables):
    exec(code, variables)
    return variables


@given(strategies.settings)
def test_json_and_pickle_give_back_the_same_settings_and_result(settings):
    loaded = ts.Settings.from_json(settings.to_json())
    assert loaded == settings == pickle.loads(pickle.dumps(settings))
    assert loaded.to_json() == settings.to_json()
    assert outcome(lambda: loaded.apply(TRACK)) == outcome(lambda: settings.apply(TRACK))


@pytest.mark.slow
@given(strategies.settings)
def test_the_python_code_gives_the_same_result(settings):
    code = replace(settings, metric=None).to_python()
    from_code = outcome(lambda: run(code, track=TRACK)["result"])
    assert from_code == outcome(lambda: settings.apply(TRACK))


def test_apply_is_the_solver_with_these_arguments():
    track = datasets.simulate_fisher(n_fixes=301).track
    both = ts.Settings(Disk(100), {"penalty": 5}, max_gap=330, method="criteria")
    assert outcome(lambda: both.apply(track)) == outcome(lambda: ts.segment(track, Disk(100), 330))
    bridges = outcome(lambda: ts.segment_dbbmm(track, 5, max_gap=330))
    assert outcome(lambda: replace(both, method="dbbmm").apply(track)) == bridges


def test_a_metric_compares_by_file_and_by_code():
    tracks = dict(list(datasets.simulate_lobby().items())[:3])
    metric = Metric("max", norm=np.inf, resample=9)
    settings = ts.Settings.from_json(ts.Settings(metric=metric).to_json())
    expected = ts.distance_matrix(tracks, metric)
    assert settings.compare(tracks).equals(expected)
    assert run(settings.to_python(), tracks=tracks)["distances"].equals(expected)
    with pytest.raises(ValueError, match="only a metric"):
        settings.apply(TRACK)


def test_comparing_honours_the_gap():
    geese = [datasets.simulate_goose(seed, 90).track for seed in range(2)]
    tracks = {"a": geese[0].take(np.arange(90) % 9 > 2), "b": geese[1]}
    settings = ts.Settings(metric="hmm_speed", max_gap="3h")
    gapped = {name: track.with_max_gap("3h") for name, track in tracks.items()}
    expected = ts.distance_matrix(gapped, "hmm_speed")
    assert not expected.equals(ts.distance_matrix(tracks, "hmm_speed"))
    assert settings.compare(tracks).equals(expected)
    assert run(settings.to_python(), tracks=tracks)["distances"].equals(expected)


def test_every_keyword_of_the_dbbmm_is_written_out():
    keywords = set(inspect.signature(ts.segment_dbbmm).parameters)
    assert set(json.loads(ts.Settings(dbbmm={}).to_json())["dbbmm"]) == keywords - {
        "track",
        "max_gap",
    }


def test_the_file_is_plain_to_read(tmp_path):
    ts.Settings(Disk(5) & MinDuration("48h")).save(tmp_path / "stop.json")
    saved = json.loads((tmp_path / "stop.json").read_text())
    disk, duration = saved["criteria"]["parts"]
    assert saved.items() >= HEADER.items()
    assert disk.items() >= (DISK | {"directions": None}).items()
    assert duration == {"type": "MinDuration", "duration": "48h"}
    assert ts.Settings.load(tmp_path / "stop.json").criteria == Disk(5) & MinDuration("48h")


class Narrow(WindowCriterion):
    def accepts(self, values):
        return values[-1] - values[0] <= 2


def short(track, start, stop):
    return stop - start < 4


@pytest.mark.parametrize("own", [Narrow("speed"), Predicate(short)])
def test_own_code_is_not_saved_but_is_named_in_python(own, tmp_path):
    path, settings = tmp_path / "old.json", ts.Settings(Disk(50) & own)
    path.write_text("old")
    with pytest.raises(ValueError, match="your own Python code"):
        settings.save(path)
    assert path.read_text() == "old"
    result = run(settings.to_python(), track=TRACK, Narrow=Narrow, short=short)["result"]
    assert len(result) == len(settings.apply(TRACK)) > 1


def test_a_lambda_cannot_be_written():
    with pytest.raises(ValueError, match="lambda"):
        ts.Settings(Predicate(lambda *_: True)).to_python()


def test_what_could_not_be_loaded_is_not_saved():
    deep = Disk(1)
    for _ in range(16):
        deep = Not(deep)
    with pytest.raises(ValueError, match="16 deep"):
        ts.Settings(deep).to_json()
    with pytest.raises(ValueError, match="at most 100"):
        ts.Settings(Or(*map(Disk, range(101)))).to_json()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "need criteria"),
        ({"criteria": "Disk(5)"}, "Give a criterion"),
        ({"criteria": Disk(5), "dbbmm": {}}, "method must be one of 'criteria', 'dbbmm'"),
        ({"criteria": Disk(5), "method": "dbbmm"}, "method must be one of 'criteria', not"),
        ({"dbbmm": {"penality": 3}}, "penality"),
        ({"dbbmm": {"penalty": 3, "n_segments": 2}}, "not both"),
        ({"dbbmm": {"location_error": [1, 2]}}, "column"),
        ({"dbbmm": {}, "reading": {"zone": "UTC"}}, "zone"),
        ({"dbbmm": {}, "reading": {"crs": object()}}, "texts, numbers and lists"),
        ({"dbbmm": {}, "marks": [("a", 0, 1, "rest")]}, "list of Mark"),
        ({"dbbmm": {}, "trips": {"min_length": 5}}, "min_distance"),
        ({"dbbmm": {}, "trips": {"min_distance": -1}}, "min_distance"),
        ({"metric": max}, "your own code"),
        ({"metric": "mean", "max_gap": 0}, "above zero"),
    ],
)
def test_bad_settings_are_refused_when_made(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ts.Settings(**arguments)


def document(**members):
    return json.dumps(HEADER | members)


STATE = {"name": "a", "criterion": DISK}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,x,y", "not valid JSON"),
        (b"\x1f\x8b\x08\xff", "not valid JSON"),
        ('{"cells": []}', "no settings file"),
        (document(version=3), "version 3"),
        (" " * 1_000_001, "1,000,000 bytes"),
        ("[" * 100_000, "nested too deeply"),
        ('{"format": 1, "format": 2}', "twice"),
        (document(criteria={"type": "Predicate", "function": "exit"}), "one of .*Disk"),
        (document(criteria=DISK | {"radus": 1}), "no 'radus'"),
        (document(criteria={"type": "Disk"}), "needs 'radius'"),
        (document(criteria=DISK | {"radius": float("nan")}), "NaN"),
        (document(criteria=DISK | {"radius": 10**400}), "too large"),
        (document(criteria={"states": [STATE, STATE]}), "Two states"),
        (document(criteria={"states": [STATE] * 33}), "at most 32"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        ts.Settings.from_json(text)


def places(value):
    """Every (container, key) in a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=4)
    | strategies.names,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(strategies.names, inner, max_size=2)
    ),
    max_leaves=3,
)


@pytest.mark.slow
@examples(max_examples=400)
@given(strategies.settings, st.data())
def test_a_damaged_file_gives_sound_settings_or_a_value_error(settings, data):
    parsed = json.loads(settings.to_json())
    container, key = data.draw(st.sampled_from(list(places(parsed))[2:]))
    if data.draw(st.integers(0, 4)):
        container[key] = data.draw(json_values)
    else:
        del container[key]
    try:
        loaded = ts.Settings.from_json(json.dumps(parsed))
    except ValueError:
        return
    assert ts.Settings.from_json(loaded.to_json()) == loaded
    compile(loaded.to_python(), "settings", "exec")
    try:
        result = loaded.apply(TRACK)
    except ValueError:
        return
    assert result.breakpoints[-1] == len(TRACK) - 1

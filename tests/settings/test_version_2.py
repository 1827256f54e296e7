"""The files in version_2 are as release 0.3.0 wrote them. Users have such files: edit none."""

import json
import math
from pathlib import Path

import pytest

import trajseg_widgets as ts
from trajseg_widgets.criteria import MinDuration

FILES = {path.stem: path for path in Path(__file__).with_name("version_2").glob("*.json")}
FISHER = ts.datasets.simulate_fisher(n_fixes=401).track
# Criteria and the thesis's model have kept their numbers since.
BREAKPOINTS = {
    "explorer": "0 128 168 169 171 172 186 187 188 189 190 203 204 205 233 234 260 350 376 377 385 "
    "386 387 394 395 397 398 400",
    "thesis": "0 128 166 232 260 350 374 400",
}


def leaves(value, path=()):
    """Every plain value in a JSON document, with the keys that lead to it."""
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, item in items for at, leaf in leaves(item, (*path, key)).items()}


@pytest.mark.parametrize("name", ["explorer", "classes", "thesis", "defaults"])
def test_saving_a_file_again_keeps_every_value(name):
    old = leaves(json.loads(FILES[name].read_text(encoding="utf-8")))
    settings = ts.Settings.load(FILES[name])
    assert leaves(json.loads(settings.to_json())).items() >= old.items()
    assert settings.apply(FISHER).breakpoints[-1] == len(FISHER) - 1


@pytest.mark.parametrize("name", BREAKPOINTS)
def test_a_file_gives_what_it_gave(name):
    result = ts.Settings.load(FILES[name]).apply(FISHER)
    assert " ".join(map(str, result.breakpoints)) == BREAKPOINTS[name]


def test_a_file_equals_the_settings_that_were_saved():
    options = {
        "model": "steps",
        "location_error": 5,
        "criterion": MinDuration("30min"),
        "classes": {"rest": 0.02, "forage": 2, "travel": 40},
    }
    reading = {"time": ["date", "clock"], "date_order": "dmy", "timezone": "Europe/Amsterdam"}
    saved = ts.Settings(dbbmm=options, max_gap=math.inf, reading=reading)
    assert ts.Settings.load(FILES["classes"]) == saved


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("version_*/*.json")))
def test_the_explorer_opens_on_a_file_of_any_format(path):
    settings = ts.Settings.load(path)
    explorer = ts.explore({"Ann": FISHER}, settings)
    assert explorer.segmentation.states == settings.apply(FISHER).states
    assert explorer.settings.marks == settings.marks
    explorer.close()

import json

import numpy as np
import pytest
from pyproj import Geod

import trajseg_widgets as ts
from trajseg_widgets.analysis.settings_json import rules_from_json, rules_to_json
from trajseg_widgets.analysis.settings_python import criteria_lines, script
from trajseg_widgets.criteria import Away, Near, StateGraph

PLACE = (179.99, 60.0)


def wandering(seed, size=14):
    rng = np.random.default_rng(seed)
    lon, lat = np.array(PLACE)[:, None] + rng.normal(0, [[0.02], [0.01]], (2, size))
    track = ts.Trajectory.from_lonlat(lon, lat, np.arange(size))
    return track, Geod(ellps="WGS84").inv(*np.tile(PLACE, (size, 1)).T, lon, lat)[2] <= 1300


@pytest.mark.parametrize("seed", range(20))
def test_matrices_agree_with_the_definitions(seed):
    track, inside = wandering(seed)
    definitions = {
        Near(PLACE, 1300): lambda fixes: fixes.all(),
        Away(PLACE, 1300): lambda fixes: not fixes[1:-1].any() and not fixes.all(),
        Away(PLACE, 1300, ends="both"): lambda fixes: not fixes.any(),
    }
    for criterion, holds in definitions.items():
        matrix = criterion.matrix(track)
        for start, stop in zip(*np.triu_indices(len(track), 1), strict=True):
            assert matrix[start, stop] == holds(inside[start : stop + 1])


@pytest.mark.parametrize("seed", range(5))
def test_near_and_away_cover_any_track(seed):
    track, inside = wandering(seed, 200)
    result = ts.segment(track, StateGraph({"away": Away(PLACE, 1300), "near": Near(PLACE, 1300)}))
    is_near = np.repeat(result.state_codes, np.diff(result.breakpoints)) == 1
    assert (is_near == inside[:-1] & inside[1:]).all()


def test_places_survive_json_and_code():
    rules = Near(np.array([5.25, -52]), 300) | Away([1, 2], 5, ends="both")
    assert rules_from_json(json.loads(json.dumps(rules_to_json(rules)))) == rules
    names = {}
    exec(script(criteria_lines(rules, None)[:-1]), names)
    assert names["rules"] == rules


@pytest.mark.parametrize("place", [5, "12", (1, 2, 3), (1, None), (np.nan, 1), (np.inf, 1)])
def test_a_place_is_a_pair_of_finite_numbers(place):
    with pytest.raises((TypeError, ValueError), match="Near's place must be"):
        Near(place, 10)


def test_a_place_off_the_earth_is_refused():
    with pytest.raises(ValueError, match="longitude first"):
        Near((60, 179.99), 10).matrix(wandering(0)[0])


def test_a_place_is_described_in_the_tracks_terms():
    assert Near((-5.7264, -16.0071), 1500).describe(wandering(0)[0]) == (
        "stays within 1.5 km of 16.0071°S 5.7264°W"
    )

from dataclasses import replace

import pandas as pd
import pytest

import trajseg_widgets as ts
from trajseg_widgets.criteria import Away, MinPoints, Near
from trajseg_widgets.criteria.result import circles_of

TRACK = ts.Trajectory.from_xy([0, 1, 50, 90, 2, 0, 60], [0] * 7, range(7))
RULES = ts.StateGraph({"nest": Near((0, 0), 10) & MinPoints(2), "trip": Away((0, 0), 10)})


@pytest.fixture
def explorer():
    explorer = ts.explore(TRACK, RULES)
    yield explorer
    explorer.close()


def move_to(explorer, place):
    explorer.controls.use("Move the place")
    explorer.map.picked, explorer.map.picking = place, False


def test_a_click_moves_every_rule_on_the_place_and_can_be_undone(explorer):
    move_to(explorer, (90, 0))
    assert circles_of(explorer.graph) == [((90, 0), 10)]
    assert ts.Settings.from_json(explorer.settings.to_json()).criteria == explorer.graph
    explorer.session.undo()
    assert explorer.graph == RULES


def test_rules_on_one_circle_share_a_radius():
    radius, _ = RULES.parameters()
    assert circles_of(RULES.with_parameter(radius, 20)) == [((0, 0), 20)]


def test_the_screen_says_what_became_of_the_trips(explorer):
    assert "2 trips, up to 90 m away. The track ends before it returns." in str(
        explorer.controls._controls
    )
    move_to(explorer, (0, 500))
    assert "No trips: it never comes nearer than 500 m." in str(explorer.controls._controls)


@pytest.mark.parametrize("limits", [{"min_distance": 70}, {"min_duration": "3s"}])
def test_the_screen_counts_the_short_trips_that_export_leaves_out(explorer, limits, tmp_path):
    assert "leaves out" not in str(explorer.controls._controls)
    explorer.settings = replace(explorer.settings, trips=limits)
    explorer.panels.show("Export").save("Trips", tmp_path / "trips.csv")
    assert len(pd.read_csv(tmp_path / "trips.csv")) == 1
    assert "2 trips, up to 90 m away. Export leaves out 1 as too short." in str(
        explorer.controls._controls
    )


def test_leaving_the_tab_ends_the_picking(explorer):
    explorer.controls.use("Move the place")
    assert explorer.map.picking
    explorer.tab = "dbbmm"
    assert not explorer.map.picking

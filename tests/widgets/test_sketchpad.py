"""The sketchpad as the kernel sees it, and its challenges."""

import numpy as np
import pytest

import trajseg_widgets as ts
from trajseg_widgets.criteria import Disk, MinDuration
from trajseg_widgets.widgets import Link, Sketchpad


def draw(pad, x, y, t=None):
    """Send fixes as the browser does."""
    fixes = zip(x, y, range(len(x)) if t is None else t, strict=True)
    pad.set_state({"_fixes": [{"x": float(x), "y": float(y), "t": t} for x, y, t in fixes]})
    pad.wait()


def test_the_link_follows_the_drawing_and_is_never_without_a_result_between():
    link, seen = Link(), []
    link.observe(lambda change: seen.append(change.new), "segmentation")
    pad = Sketchpad(link, Disk(10))
    draw(pad, [0, 15, 30], [0, 0, 0])
    draw(pad, [0, 15, 18], [0, 0, 0])
    assert [len(result) for result in seen] == [2, 1]
    assert link.track is pad.track
    assert pad.track.x.tolist() == [0, 15, 18]
    draw(pad, [0], [0])
    assert pad.track is link.track is link.segmentation is None
    assert len(pad._fixes) == 1


def test_times_are_even_or_follow_the_hand():
    pad = Sketchpad()
    draw(pad, [0, 1, 2], [0, 0, 0], [0, 0.25, 2])
    assert pad.track.time.tolist() == [0, 1, 2]
    pad.times = "hand"
    assert pad.track.time.tolist() == [0, 0.25, 2]


def test_a_given_track_keeps_its_times_and_units_through_an_edit():
    track = ts.Trajectory.from_xy([0, 1, 2], [0, 1, 0], [0, 5, 7], length_unit="cm")
    pad = Sketchpad(track)
    assert pad.track is track
    draw(pad, [0, 1, 3], [0, 1, 0], [fix["t"] for fix in pad._fixes])
    assert (pad.track.time.tolist(), pad.track.length_unit) == ([0, 5, 7], "cm")
    assert Sketchpad(track, times="even").track.time.tolist() == [0, 1, 2]


def test_a_drawing_without_a_segmentation_is_shown_with_the_reason():
    pad = Sketchpad(solve=MinDuration(2))
    draw(pad, [0, 1], [0, 0])
    assert pad.link.track is pad.track
    assert pad.link.problem
    draw(pad, [0, 1, 2], [0, 0, 0])
    assert len(pad.link.segmentation) == 1
    assert not pad.link.problem


def test_a_function_that_returns_no_segmentation_is_told_so():
    pad = Sketchpad(ts.datasets.teaching_track().track, lambda track: [0, 11])
    assert pad.link.problem == "solve must return a Segmentation, not list."


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"source": ts.Trajectory.from_lonlat([5, 6], [50, 50], [0, 1])}, "planar"),
        ({"source": ts.Trajectory.from_xy(*[np.arange(501)] * 3)}, "500 fixes at most"),
        ({"solve": "disk"}, "rules, or a function"),
        ({"extent": (0, 0, 0, 1)}, "left < right"),
    ],
)
def test_bad_input_is_refused(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Sketchpad(**options)


def test_greedy_fails_only_where_a_segmentation_exists():
    pad = Sketchpad.challenge("greedy")
    assert not pad.is_solved
    assert not pad.link.problem
    draw(pad, [0, 1, 9, 10], [0] * 4)
    assert not pad.is_solved
    assert pad.link.problem
    draw(pad, np.cumsum([0, 2, 2, 2, 4, 6, 6]), [0] * 7)
    assert pad.is_solved


@pytest.mark.slow
def test_a_zigzag_that_grows_widens_the_table():
    pad = Sketchpad.challenge("width")
    assert not pad.is_solved
    assert not pad.link.problem
    draw(pad, np.linspace(0, 100, 41), 10 + np.arange(41) % 2 * np.linspace(5, 15, 41))
    assert pad.is_solved


@pytest.mark.slow
def test_m8_is_fooled_by_going_back_and_forth_but_not_by_any_long_track():
    pad = Sketchpad.challenge("m8")
    assert not pad.is_solved
    assert not pad.link.problem
    x, y = pad.track.x, pad.track.y - 3
    draw(pad, x, y + 15 * (-1) ** np.arange(20))
    assert not pad.is_solved
    order = [fix + back for fix in range(0, 20, 4) for back in (0, 3, 1, 2, 0, 3)]
    draw(pad, x[order], y[order])
    assert pad.is_solved

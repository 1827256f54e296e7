"""Drawing a track by mouse, touch and keys, with views that follow it."""

import pytest
from playwright.sync_api import expect

PAD = """
import ipywidgets
from trajseg_widgets.criteria import Disk
from trajseg_widgets.widgets import MatrixView, Sketchpad, TrackMap
pad = Sketchpad(solve=Disk(20))
xs = lambda: pad.track.x.tolist() if pad.track else []
ipywidgets.VBox([pad, MatrixView(pad.link), TrackMap(pad.link)])
"""
PAPER, FIX = ".ts-sketchpad .ts-plot", "circle.ts-sketch-fix"


@pytest.fixture
def output(notebook):
    output = notebook.show(PAD)
    expect(output.locator(PAPER)).to_be_visible()
    return output


def test_the_mouse_adds_drags_splits_and_deletes(notebook, output):
    paper, fixes = output.locator(PAPER), output.locator(FIX)
    for across in (0.3, 0.4, 0.5):
        notebook.page.mouse.click(*notebook.point(paper, across))
    notebook.until("len(xs()) == 3")
    track = output.locator(".ts-map-track canvas")
    expect(track).to_have_attribute("data-segments", "1")
    notebook.drag(notebook.point(fixes.last), notebook.point(paper, 0.57))
    expect(track).to_have_attribute("data-segments", "2")
    expect(output.locator(".ts-sketch-segment")).to_have_count(2)
    notebook.screenshot("sketchpad")
    notebook.page.mouse.click(*notebook.point(paper, 0.35))
    notebook.until("len(xs()) == 4 and xs() == sorted(xs())")
    output.get_by_role("button", name="Delete fix").click()
    notebook.until("len(xs()) == 3")
    for _ in range(3):
        output.get_by_role("button", name="Undo").click()
    notebook.until("len(xs()) == 3 and abs(xs()[-1] - 50) < 1")


def test_a_finger_draws_a_stroke_at_its_own_pace(notebook, output):
    screen = notebook.page.context.new_cdp_session(notebook.page)
    x, y = notebook.point(output.locator(PAPER), 0.2)

    def touch(kind, *points):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", {"x": x, "y": y - 60})
    for step, pause in enumerate([150, 150, 2000, 150], 1):
        notebook.page.wait_for_timeout(pause)
        touch("touchMove", {"x": x + 10 * step, "y": y - 60 + 30 * step})
    touch("touchEnd")
    notebook.until("len(xs()) >= 3 and set(np.diff(pad.track.time)) == {1}")
    output.get_by_label("Times").select_option("hand")
    notebook.until("np.diff(pad.track.time).max() > 1.5")


def test_keys_alone_draw_a_track(notebook, output):
    paper = output.locator(PAPER)
    for key in ["Enter", "Enter", "Enter", ",", "Shift+ArrowUp"]:
        paper.press(key)
    notebook.until("len(xs()) == 3 and pad.track.y[1] > pad.track.y[0] == pad.track.y[2]")
    paper.press("Delete")
    notebook.until("len(xs()) == 2")
    paper.press("Control+z")
    notebook.until("len(xs()) == 3")


def test_one_drag_makes_greedy_fail(notebook):
    output = notebook.show("pad = ts.widgets.Sketchpad.challenge('greedy')\npad")
    status, fixes = output.get_by_role("status"), output.locator(FIX)
    expect(status).to_contain_text("Not yet.")
    (x, y), (next_x, _) = (notebook.point(fixes.nth(fix)) for fix in (5, 6))
    notebook.drag((x, y), (x - (next_x - x) / 7, y))
    notebook.screenshot("sketchpad-challenge")
    expect(status).to_contain_text("Solved.")

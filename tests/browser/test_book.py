"""The first lesson in the built book, with no kernel and no other host."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from book import assets, widgets
from tests.browser.notebook import SCREENSHOTS, open_page
from tests.browser.stepper import StepperPage
from tests.notebooks.answers import GREEDY

RIGHT = GREEDY.format("high - low > width", "low = high = speed")
WRONG = GREEDY.format("high - low >= width", "low = high = speed")


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    if not assets.DOWNLOADS.exists():
        pytest.skip("needs Pyodide, which `make book` fetches")
    folder = tmp_path_factory.mktemp("book")
    # In a process of its own, because the build starts a second Playwright.
    build = f"site.build(Path({str(folder)!r}), ['course/01'], only=True)"
    code = f"from pathlib import Path; from book import site; exit({build})"
    offline = os.environ | {"TRAJSEG_OFFLINE": "1"}
    subprocess.run([sys.executable, "-c", code], cwd=assets.ROOT, env=offline, check=True)
    with widgets.served(folder / "book") as root:
        yield f"{root}/notebooks/course/01_criteria.html"


@pytest.fixture
def page(browser, address):
    page, errors = open_page(browser, height=768, width=1366)
    page.goto(address)
    yield page
    page.close()
    assert not errors


class Exercise:
    def __init__(self, page, name):
        self.page, self.root = page, page.locator(f".live-cell[data-name='{name}']")
        self.code = self.root.locator(".cm-content")
        self.output = self.root.locator(".live-output")
        self.caption = self.root.locator(".live-caption")

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def run(self, code):
        self.code.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)
        self.press("Run")

    def drag(self, fix, right):
        dot = self.root.locator("circle.ts-sketch-fix").nth(fix)
        self.root.locator(".ts-sketchpad").scroll_into_view_if_needed()
        box = dot.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y, steps=5)
        self.page.mouse.up()


def test_an_exercise_is_solved_wrongly_and_rightly_and_follows_a_drag(page):
    assert not page.workers
    exercise, check = Exercise(page, "1.3"), 'check("1.3", quick_greedy)'
    exercise.run(WRONG + check)
    expect(exercise.output).to_contain_text("Not yet. For speeds = [")
    exercise.press("Step through")
    expect(exercise.root).to_contain_text("on the case that it fails")
    exercise.run(f"quick_greedy = greedy\n{check}")
    expect(exercise.output).to_contain_text("too much work")
    exercise.run(f"{RIGHT.strip()}\n\n{check}")
    expect(exercise.output).to_have_text("Right.")
    expect(exercise.caption).to_contain_text("Breakpoints: [0, 5, 7, 11]")

    exercise.press("Step through")
    stepper = StepperPage(exercise.root)
    stepper.says("speeds = [1, 1, 2, 1, 3, 5, 5, 1, 1, 2, 1]")
    exercise.drag(11, right=110)
    expect(exercise.caption).to_contain_text("Breakpoints: [0, 5, 7, 10, 11]")
    expect(exercise.root.locator("polyline.ts-sketch-segment")).to_have_count(4)
    stepper.press("Next pass", times=11)
    stepper.says("returns [0, 5, 7, 10, 11]")
    # The picture in docs/teaching.md is a copy of this one.
    exercise.root.screenshot(path=SCREENSHOTS / "exercise.png", style=".back-to-top {opacity: 0}")

    timing = Exercise(page, "timing of 1.3")
    timing.press("Run")
    expect(timing.output).to_contain_text("The slope is")

    page.reload()
    expect(exercise.code).to_contain_text("low = high = speed")
    exercise.press("Run")
    expect(exercise.caption).to_contain_text("Breakpoints: [0, 5, 7, 10, 11]")


def test_an_endless_loop_is_stopped_and_can_be_stepped(page):
    exercise = Exercise(page, "1.3")
    exercise.run("def quick_greedy(speeds, width):\n    while True: pass\nquick_greedy([], 0)")
    expect(exercise.output).to_contain_text("Stopped after 10 seconds")
    exercise.press("Step through")
    stepper = StepperPage(exercise.root)
    stepper.press("Next pass")
    page.keyboard.press("End")
    stepper.says("the call was stopped here")

    exercise.root.get_by_label("Show").select_option("the worked answer")
    expect(exercise.caption).to_contain_text("Breakpoints: [0, 5, 7, 11]")


def test_the_challenge_is_solved_by_a_drag(page):
    challenge = Exercise(page, "greedy")
    expect(challenge.caption).to_contain_text("Not yet.")
    challenge.drag(5, right=-25)
    expect(challenge.caption).to_contain_text("Solved! Greedy is stuck at fix 5")
    page.reload()
    expect(challenge.caption).to_contain_text("Solved!")

"""The lessons' exercises as the book's pages run them, and their checks against the library."""

import json
import re
import subprocess
import sys
from html import unescape

import numpy as np
import pytest

import trajseg_widgets as ts
from book import assets, live_cells
from tests.notebooks.answers import OTHER_RIGHT_ANSWERS, SLOW_ANSWERS, WRONG_ANSWERS
from tests.notebooks.reading import NAMES, read
from trajseg_widgets.criteria import AtLeast, AtMost, Disk, MinDuration, MinPoints, Range
from trajseg_widgets.exercises.handouts import drop_answers

checks, practice, sketches = map(live_cells.course_module, ["checks", "practice", "sketches"])
LESSONS = [name for name in NAMES if name.startswith("course/")]


def cells_in_page(notebook):
    live_cells.make_live(notebook)
    found = (re.search('data-cell="(.*?)"', cell.source) for cell in notebook.cells)
    return [json.loads(unescape(match[1])) for match in found if match]


CELLS = {cell["name"]: cell for name in LESSONS for cell in cells_in_page(read(name))}
NUMBERS = [name for name, cell in CELLS.items() if cell["kind"] == "exercise"]
PROGRAMS = [number for number in NUMBERS if CELLS[number]["code"]["function"]]


def ask(action, number, source, **more):
    from book.page import answer  # It imports the course's modules, which are on the path by now.

    request = CELLS[number]["code"] | {"action": action, "name": number, "source": source}
    return json.loads(answer(json.dumps(request | more)))


def with_check(number, answer):
    return f"{answer}\n{CELLS[number]['code']['source'].splitlines()[-1]}"


def verdict_on(number, answer):
    reply = ask("run", number, with_check(number, answer))
    assert "verdict" in reply, reply
    return reply["verdict"]


def worked_answer(number):
    if code := CELLS[number]["code"]["worked"]:
        return code.rpartition("CodeStepper(")[0]
    text = "".join(cell.source for cell in read(LESSONS[int(number.split(".")[0]) - 1]).cells)
    return re.search(rf'check\("{number}".*?```python\n(.*?)```', text, re.DOTALL)[1]


def test_each_exercise_has_a_check_and_a_wrong_answer():
    assert sorted(NUMBERS) == sorted(checks.CHECKS) == sorted(WRONG_ANSWERS)
    assert {name for name, cell in CELLS.items() if cell.get("pad")} == set(sketches.SKETCHES)


@pytest.mark.slow
@pytest.mark.parametrize("number", NUMBERS)
def test_an_exercise_tells_right_from_wrong_and_slow(number):
    assert ask("run", number, CELLS[number]["code"]["source"])["verdict"]["status"] == "unanswered"
    for answer in [worked_answer(number), *OTHER_RIGHT_ANSWERS.get(number, [])]:
        assert verdict_on(number, answer)["status"] == "right", answer
    for answer in WRONG_ANSWERS[number]:
        verdict = verdict_on(number, answer)
        assert verdict["status"] == "wrong", answer
        assert verdict["hasCase"] == (number in PROGRAMS), answer
        assert len(verdict["message"]) < 220, verdict
    for answer in SLOW_ANSWERS.get(number, []):
        assert "too much work" in verdict_on(number, answer)["message"], answer


@pytest.mark.parametrize("number", PROGRAMS)
def test_a_worked_answer_is_stepped_and_drawn(number):
    code, pad = CELLS[number]["code"], CELLS[number]["pad"]
    inputs = {"input": "drawing", "drawing": pad["start"]} if pad else {"input": "example"}
    *_, last_pass = ask("step", number, code["worked"], **inputs)["recording"]["passes"].values()
    assert last_pass["steps"][-1]["sentence"].startswith("The function returns")
    if pad:
        marks = ask("draw", number, code["worked"], **inputs)["marks"]
        assert marks.get("lit") or len(marks["breakpoints"]) > 2
        for count in range(8):
            reply = ask("draw", number, code["worked"], drawing=pad["start"][:count])
            assert "caption" in reply or reply["error"].startswith("Draw at least")
        assert ask("draw", number, code["source"], **inputs)["error"].startswith("Write the")
        forgetful = code["source"].replace("return ...", "pass")
        assert "None, which can't be drawn" in ask("draw", number, forgetful, **inputs)["error"]


def test_a_fault_in_the_students_code_names_its_line():
    assert ask("run", "1.1", "x = 1\ny = (")["error"].startswith("SyntaxError in line 2")
    assert ask("run", "1.1", "x = 1\n1 / 0")["error"].startswith("Line 2 raised ZeroDivisionError")
    assert len(ask("run", "1.1", "for n in range(99999): print(n)")["printed"]) < 6000


def test_a_page_without_answers_has_no_worked_code():
    notebook = read(LESSONS[0])
    drop_answers(notebook)
    assert not any(cell.get("code", {}).get("worked") for cell in cells_in_page(notebook))
    assert "low, high" not in json.dumps(notebook)


def test_the_pages_python_needs_nothing_but_numpy(tmp_path):
    assets.write_page_modules(tmp_path / "course.zip")
    code = f"""
import site, sys, zipfile
zipfile.ZipFile("course.zip").extractall()
sys.path = [""] + sys.path + {[np.__path__[0].removesuffix("numpy")]}
import page
print(*sorted({{name.split(".")[0] for name in sys.modules}} - sys.stdlib_module_names))"""
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=tmp_path, text=True)
    ours = {"__main__", "brute_force", "checks", "page", "practice", "sketches", "trajseg_widgets"}
    assert {name for name in set(loaded.split()) - ours if "cython" not in name} == {"numpy"}


def test_the_challenges_in_the_page_can_be_solved():
    greedy, width = sketches.SKETCHES["greedy"], sketches.SKETCHES["width"]
    dragged = greedy.start.copy()
    dragged[5, 0] -= 1
    growing = sketches.zigzag(np.linspace(0.5, 8, 20))
    for sketch, solution in (greedy, dragged), (width, growing):
        assert "Solved!" not in sketch.draw(sketch.start)[0]
        assert "Solved!" in sketch.draw(solution)[0]


@pytest.mark.slow
def test_the_library_passes_the_checks():
    def breakpoints(speeds, width):
        return ts.segment_greedy(practice.track_with(speeds), Range("speed", width)).breakpoints

    def best_cut(misses):
        halves = ts.segment_dbbmm(practice.zigzag(misses), n_segments=2, **practice.THESIS)
        return halves.bridge_counts[0]

    for number, function in {"1.3": breakpoints, "6.2": best_cut}.items():
        program = checks.CHECKS[number]
        assert ts.exercises.check_function(function, program.reference, program.cases)

    track, steady = ts.datasets.teaching_track().track, Range("speed", 2)
    kinds = [Disk(3), AtLeast("speed", 2), ~Disk(3), Disk(3) | MinDuration(3)]
    uneven = ts.Trajectory.from_xy([0, 3, 8], [0, 1, 0], [0, 2, 8])
    options = {"method": "sampled", "variances": [1, 5, 30], **practice.THESIS}
    table = ts.segment_dbbmm(practice.zigzag([1, 1, 1, 5, 7, 4]), 4, **options).trace
    wild = practice.zigzag(practice.WILD_IN_THE_MIDDLE)
    answers = {
        "1.1": steady.matrix(track).furthest_stops()[2],
        "1.2": [criterion.monotonicity for criterion in kinds],
        "1.4": ts.segment(track, steady & MinDuration(3)).breakpoints,
        "2.1": steady.matrix(track).row(11),
        "3.1": (steady | MinPoints(7)).matrix(track).row(11),
        "6.1": 4 * ts.dbbmm.make_bridges(uneven, model="thesis").weights[0],
        "7.1": table.row(4).information(np.array([1.0, 5, 30])),
        "8.1": ts.penalty_stability(wild, (0.03, 30), **practice.THESIS).edges[-2],
    }
    assert [number for number, answer in answers.items() if not checks.check(number, answer)] == []


@pytest.mark.slow
@pytest.mark.parametrize("walk_to_run", [1, 1.5, 2, 3])
def test_the_check_of_transitions_agrees_with_the_solver(walk_to_run):
    jog = AtLeast("speed", 2) & AtMost("speed", 3)
    gaits = {"walk": AtMost("speed", 2), "jog": jog, "run": AtLeast("speed", 3)}
    transitions = {("walk", "jog"): 1, ("jog", "run"): 1, ("run", "walk"): 1}
    transitions["walk", "run"] = walk_to_run
    result = ts.segment(ts.datasets.teaching_track().track, ts.StateGraph(gaits, transitions))
    assert bool(checks.check("4.3", transitions)) == ("jog" in result.states)

"""Every notebook runs offline, on the real data and on the simulated stand-ins."""

import re
import shutil

import nbformat
import pytest

from tests.notebooks.reading import FOLDER, NAMES, links, read
from tests.notebooks.running import run
from trajseg_widgets.exercises import copy_without_answers

MOST_MEGABYTES = 1000

each_notebook = pytest.mark.parametrize("name", NAMES)


@pytest.mark.parametrize("data", ["real", "simulated"])
@each_notebook
def test_runs_top_to_bottom(name, data, request, tmp_path):
    data_folder = request.getfixturevalue("shared_data") if data == "real" else tmp_path / "empty"
    notebook = read(name)
    copy = shutil.copytree(FOLDER, tmp_path / "notebooks")
    result = run(notebook, (copy / name).parent, data_folder)
    request.node.user_properties.append(("notebook_peak_megabytes", result.peak_megabytes))

    assert result.complaints == []
    assert result.shows("Your turn.") or not name.startswith("course/")
    assert not result.shows("This line raises")
    tags = {number: cell.metadata.get("tags", []) for number, cell in enumerate(notebook.cells)}
    assert {
        n: shown for n, shown in result.problems.items() if "shows-problem" not in tags[n]
    } == {}
    assert (result.peak_megabytes or 0) < MOST_MEGABYTES
    if any("load_or_simulate(" in c.source for c in notebook.cells if c.cell_type == "code"):
        assert result.shows("Going on with SIMULATED") == (data == "simulated")


@each_notebook
def test_is_stored_without_outputs(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    assert not [
        cell for cell in notebook.cells if cell.get("outputs") or cell.get("execution_count")
    ]


@each_notebook
def test_links_lead_somewhere(name):
    assert [target for target in links(name) if not target.exists()] == []


def test_start_here_links_to_all_the_others():
    others = {FOLDER / name for name in NAMES if name != "start_here.ipynb"}
    assert others - links("start_here.ipynb") == set()


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("course/")])
def test_a_lesson_has_all_its_parts(name):
    text = "\n".join(cell.source for cell in read(name).cells)
    parts = ["You will learn", "You need", "It takes", ": implement", "measure_growth(", ": argue"]
    assert [part for part in [*parts, "## Summary", "## Further reading"] if part not in text] == []
    steppers = re.findall(r"(CodeStepper|MatrixView|TableInspector|HmmStepper)\(", text)
    assert steppers[0] == "CodeStepper", "The plain form comes before the library's."


def test_the_handouts_lack_the_answers_and_nothing_else(tmp_path):
    copy_without_answers(FOLDER, tmp_path / "handouts")
    for name in NAMES:
        kept = [cell.source for cell in nbformat.read(tmp_path / "handouts" / name, 4).cells]
        assert kept == [
            cell.source for cell in read(name).cells if "Worked answer" not in cell.source
        ]
    assert (tmp_path / "handouts" / "course" / "practice.py").exists()


def test_the_runner_notices_what_goes_wrong_out_of_sight(tmp_path):
    sources = [
        "import ipywidgets, warnings, trajseg_widgets as ts",
        "warnings.warn('careful')",
        "with ipywidgets.Output():\n    1 / 0",
        "ts.widgets.Link().show_problem(ValueError('no way through'))",
    ]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    result = run(nbformat.v4.new_notebook(cells=cells), tmp_path, tmp_path)
    assert result.problems == {3: ["Link: no way through"]}
    assert "ZeroDivisionError: division by zero" in result.complaints
    assert any("careful" in line for line in result.complaints)

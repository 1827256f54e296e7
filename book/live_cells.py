"""The lessons' cells that run in the page: exercises, their timings, and sketchpads.

A cell tagged `exercise` or `timing` gets an editor. The cells tagged `setup` before it are run
first, and a timing also runs its exercise. A cell whose metadata names a `sketch` shows that pad
from notebooks/course/sketches.py in place of its output. js/book/page.ts brings them to life.
"""

import ast
import importlib
import json
import sys
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

COURSE = Path(__file__).resolve().parents[1] / "notebooks" / "course"
END_OF_FOLD = "</details>"


class Exercise(NamedTuple):
    """`place` is its cell's index. `function` is None if it asks for a value."""

    number: str
    place: int
    function: str | None
    worked_code: str | None


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def exercises(notebook: NotebookNode) -> list[Exercise]:
    """Each ends in `check(number, answer)`. A function's worked answer is a later code cell."""
    places = [place for place, cell in enumerate(notebook.cells) if has_tag(cell, "exercise")]
    found = []
    for place, end in zip(places, [*places[1:], None], strict=False):
        *statements, check = ast.parse(notebook.cells[place].source).body
        functions = [each.name for each in statements if isinstance(each, ast.FunctionDef)]
        worked = [cell.source for cell in notebook.cells[place:end] if _is_worked_code(cell)]
        number = ast.literal_eval(check.value.args[0])
        found.append(Exercise(number, place, next(iter(functions), None), next(iter(worked), None)))
    return found


def _is_worked_code(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and has_tag(cell, "answer")


def course_module(name: str) -> Any:
    """One of the modules beside the lessons, which import each other by their bare names."""
    if str(COURSE) not in sys.path:
        sys.path.append(str(COURSE))
    return importlib.import_module(name)


def make_live(notebook: NotebookNode) -> None:
    """Replace those cells by the elements that the page's script fills."""
    asked = {exercise.place: exercise for exercise in exercises(notebook)}
    setup: list[str] = []
    for place, cell in enumerate(notebook.cells):
        if has_tag(cell, "setup"):
            setup.append(cell.source)
        elif place in asked:
            number, _, function, worked = asked[place]
            code = {"source": cell.source, "earlier": setup, "function": function, "worked": worked}
            notebook.cells[place] = _element("exercise", number, code=code, pad=_pad(number))
        elif has_tag(cell, "timing"):
            code = {"source": cell.source, "earlier": setup}
            notebook.cells[place] = _element("timing", f"timing of {number}", code=code)
        elif name := cell.metadata.get("sketch"):
            notebook.cells[place] = _element("sketch", name, pad=_pad(name))


def _pad(name: str) -> dict[str, Any] | None:
    """A pad that needs no answer comes with its first picture, so that Python can wait."""
    if (sketch := course_module("sketches").SKETCHES.get(name)) is None:
        return None
    caption, marks = ("", {}) if sketch.arguments else sketch.draw(sketch.start)
    picture = {"caption": caption, "marks": marks}
    return {"about": sketch.about, "start": sketch.start.tolist(), "picture": picture}


def _element(kind: str, name: str, **parts: Any) -> NotebookNode:
    data = escape(json.dumps({"kind": kind, "name": name, **parts}))
    element = f'<div class="live-cell" data-cell="{data}"></div>'
    return new_markdown_cell(f"```{{raw}} html\n{element}\n```")


def fold_stepped_code(notebook: NotebookNode) -> None:
    """Hide the code that a stepper shows anyway, and move worked answers into their folds."""
    for place, cell in reversed(list(enumerate(notebook.cells))):
        if _is_worked_code(cell):
            text = notebook.cells[place - 1]
            text.source = text.source.removesuffix(END_OF_FOLD)
            cell.metadata["tags"] = ["remove-input"]
            notebook.cells.insert(place + 1, new_markdown_cell(END_OF_FOLD))
        elif "\nCodeStepper(" in cell.source and cell.source.count("def ") == 1:
            cell.metadata["tags"] = ["hide-input"]

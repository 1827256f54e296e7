"""The Python in a page of the book. It runs in Pyodide, and answers js/book/python.ts.

Each request brings all the code that it needs, so nothing is lost when a run is stopped.
"""

import ast
import io
import json
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
from checks import CHECKS
from sketches import SKETCHES

from trajseg_widgets.exercises.values import is_blank, shown
from trajseg_widgets.exercises.verdicts import HEADLINES, Verdict, described
from trajseg_widgets.widgets.steppers.code_run import CodeRun
from trajseg_widgets.widgets.steppers.payload import payload_of
from trajseg_widgets.widgets.steppers.tracing import listing_of

CELL = "your code"
MOST_PRINTED = 5000

Request = dict[str, Any]


class _Printed(io.StringIO):
    """It keeps only the beginning, as a check calls the student's function many times."""

    def write(self, text: str) -> int:
        if self.tell() <= MOST_PRINTED:
            super().write(text)
        return len(text)

    def __str__(self) -> str:
        text = self.getvalue()
        return text if len(text) <= MOST_PRINTED else f"{text[:MOST_PRINTED]}\n… and more."


def answer(message: str) -> str:
    """The reply to a request, both as JSON."""
    request, printed = json.loads(message), _Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            reply = ACTIONS[request["action"]](request)
    except (Exception, SystemExit) as error:
        reply = {"error": _explained(error)}
    return json.dumps(reply | {"printed": str(printed)})


def run(request: Request) -> dict[str, Any]:
    """What a notebook would show below the cell."""
    _, result = _run_cell(request, to_the_end=True)
    if not isinstance(result, Verdict):
        return {"text": "" if result is None else repr(result)}
    words = {"headline": HEADLINES[result.status], "message": result.message}
    return {"verdict": {"status": result.status, **words, "hasCase": result.case is not None}}


def draw(request: Request) -> dict[str, Any]:
    """The caption and the marks of a sketchpad."""
    sketch, drawing = SKETCHES[request["name"]], _drawing(request)
    if sketch.arguments is None:
        caption, marks = sketch.draw(drawing)
        return {"caption": caption, "marks": marks}
    function = _function(request, _run_cell(request)[0])
    if is_blank(result := function(*sketch.arguments(drawing))):
        raise UserWarning("Write the function, and its result will be drawn here.")
    try:
        caption, marks = sketch.draw(drawing, function)
    except (TypeError, ValueError) as error:
        raise UserWarning(f"The function gives {shown(result)}, which can't be drawn.") from error
    return {"caption": caption, "marks": marks}


def step(request: Request) -> dict[str, Any]:
    """The function's steps: on the drawing, on the case that it fails, or on an example."""
    names, verdict = _run_cell(request, to_the_end=request["input"] == "failure")
    if request["input"] == "failure":
        arguments = verdict.case
    elif request["input"] == "drawing":
        arguments = SKETCHES[request["name"]].arguments(_drawing(request))
    else:
        arguments = CHECKS[request["name"]].example
    listing_of.cache_clear()  # It would miss an edit that changes only comments.
    recorded = CodeRun(_function(request, names), arguments)
    return {"recording": payload_of(recorded, recorded.record(1))}


ACTIONS = {"run": run, "draw": draw, "step": step}


def _function(request: Request, names: dict[str, Any]) -> Callable[..., Any]:
    if (name := request["function"]) not in names:
        raise UserWarning(f"The function must be called {name}.")
    return names[name]


def _drawing(request: Request) -> np.ndarray:
    fewest = SKETCHES[request["name"]].fewest_fixes
    if len(request["drawing"]) < fewest:
        raise UserWarning(f"Draw at least {fewest} fixes.")
    return np.array(request["drawing"], float)


def _run_cell(request: Request, to_the_end: bool = False) -> tuple[dict[str, Any], Any]:
    """The names after the earlier cells and this one, and the value of its last expression.

    A cell's last expression only shows something, so it is left out unless it is asked for.
    """
    names: dict[str, Any] = {"__name__": "__main__"}
    for source in request["earlier"]:
        _run_statements(source, "an earlier cell", names)
    last = _run_statements(request["source"], CELL, names)
    return names, eval(compile(last, CELL, "eval"), names) if last and to_the_end else None


def _run_statements(source: str, file: str, names: dict[str, Any]) -> ast.Expression | None:
    # The stepper asks `inspect` for a function's source, and `inspect` looks in this cache.
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    cell = ast.parse(source, file)
    last = cell.body.pop() if cell.body and isinstance(cell.body[-1], ast.Expr) else None
    exec(compile(cell, file, "exec"), names)
    return last and ast.Expression(last.value)


def _explained(error: BaseException) -> str:
    """A `UserWarning` is advice for the student, and is shown as it is."""
    if isinstance(error, UserWarning):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__} in line {error.lineno} of {error.filename}: {error.msg}."
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == CELL
    ]
    return f"Line {frames[-1].lineno} raised {described(error)}" if frames else described(error)

"""Running an algorithm's own Python a line at a time, with its compiled helpers stepped over."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

Function = Callable[..., Any]
PACKAGE = Path(__file__).parents[2]


def uncompiled(function: Function) -> FunctionType:
    """The Python function that a kernel was compiled from."""
    plain: Any = getattr(function, "py_func", function)
    assert isinstance(plain, FunctionType)
    return plain


@dataclass(frozen=True, eq=False)
class Statement:
    """A statement, or the head of one that has a body, on the `lines` of its file.

    `loops` is the number of loops that it is part of, and `body` the lines that it governs.
    """

    function: str
    text: str
    lines: range
    body: range
    loops: int

    @property
    def is_loop(self) -> bool:
        return self.text.startswith(("for ", "while "))


@dataclass(frozen=True, eq=False)
class Listing:
    """A function's source by line number, less its decorator and docstring."""

    name: str
    file: str
    lines: dict[int, str]
    statements: list[Statement]

    def statement_at(self, line: int) -> Statement:
        return next((s for s in self.statements if line in s.lines), self.statements[0])

    @property
    def main_loop(self) -> Statement | None:
        """The first loop. One round of it is a pass."""
        return next((statement for statement in self.statements if statement.is_loop), None)


@cache
def listing_of(code: CodeType) -> Listing:
    lines_in_file, first_line = inspect.getsourcelines(code)
    source = textwrap.dedent("".join(lines_in_file))
    (definition,) = ast.increment_lineno(ast.parse(source), first_line - 1).body
    assert isinstance(definition, ast.FunctionDef)
    lines = {number: text.rstrip() for number, text in enumerate(source.splitlines(), first_line)}
    docstring = _lines_of(definition.body[0]) if ast.get_docstring(definition) else range(0)
    shown = {n: text for n, text in lines.items() if n >= definition.lineno and n not in docstring}
    statements = []

    def collect(node: ast.stmt | ast.ExceptHandler, loops: int) -> None:
        loops += isinstance(node, ast.For | ast.While)
        span, body = _lines_of(node), getattr(node, "body", [])
        head = range(span.start, max(body[0].lineno, span.start + 1)) if body else span
        code_lines = [n for n in head if n in shown and not shown[n].lstrip().startswith("#")]
        if code_lines:
            text = " ".join(shown[n].strip() for n in code_lines)
            inside = range(body[0].lineno, _lines_of(body[-1]).stop) if body else range(0)
            head = range(code_lines[0], code_lines[-1] + 1)
            statements.append(Statement(code.co_name, text, head, inside, loops))
        for child in ast.iter_child_nodes(node):
            for part in child.body if isinstance(child, ast.match_case) else [child]:
                if isinstance(part, ast.stmt | ast.ExceptHandler):
                    collect(part, loops)

    collect(definition, 0)
    file = Path(code.co_filename)
    in_package = file.relative_to(PACKAGE).as_posix() if file.is_relative_to(PACKAGE) else ""
    return Listing(code.co_name, in_package, shown, statements)


def _lines_of(node: ast.stmt | ast.ExceptHandler) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


@dataclass(frozen=True, eq=False)
class Moment:
    """Just after `statement` ran in pass `number` of the main loop, counted from 0.

    `moment["first"]` is a variable of the running function, or else of one that called it. The
    arrays among them are the algorithm's own, and go on changing. `is_entered` tells whether the
    body of an `if` or a loop comes next, and `returned` is the value of a `return`.
    """

    number: int
    statement: Statement
    frames: list[dict[str, Any]]
    is_entered: bool
    returned: Any = None

    def __getitem__(self, name: str) -> Any:
        for variables in reversed(self.frames):
            if name in variables:
                return variables[name]
        raise KeyError(f"{self.statement.function} has no variable {name}.")


class Enough(BaseException):
    """A watcher raises this to end the run. The function's `except Exception` lets it pass."""


def watch(
    function: Function,
    arguments: Sequence[Any],
    watcher: Callable[[Moment], None],
    *,
    into: Sequence[Function] = (),
    first_pass: int = 0,
    carried: Mapping[str, Any] | None = None,
) -> None:
    """Call `function` uncompiled, and `watcher` after each of its lines and those of `into`.

    To begin at a later pass of the main loop, give the `arguments` as the earlier passes left
    them, and in `carried` the local variables that they handed on.
    """
    top = uncompiled(function)
    tracer = _Tracer(top.__code__, watcher, first_pass, carried or {})
    watched = [top, *map(uncompiled, into)]
    tracer.watched.update(plain.__code__ for plain in watched)
    # Each function gets a copy of its module's names, in which those of `into` are uncompiled.
    copies = [FunctionType(f.__code__, dict(f.__globals__)) for f in watched if into or first_pass]
    for copy in copies:
        copy.__globals__.update({other.__name__: other for other in copies}, range=tracer.range)
    before = sys.gettrace()
    sys.settrace(tracer.on_call)
    try:
        # Compiled code gives infinities without a warning, and so must this.
        with suppress(Enough), np.errstate(all="ignore"):
            (copies[0] if copies else top)(*arguments)
    except RecursionError:
        # The stack ran out in the tracer, so Python stopped tracing before the line was reported.
        if tracer.running:
            tracer.report(next(reversed(tracer.running)), is_entered=False)
        raise
    finally:
        sys.settrace(before)
        # These are reference cycles, which would keep a long track's tables until a collection.
        tracer.running.clear()
        for copy in copies:
            copy.__globals__.clear()


class _Tracer:
    """Python announces a line before it runs, so each is reported when the next is announced."""

    def __init__(
        self,
        top: CodeType,
        watcher: Callable[[Moment], None],
        first_pass: int,
        carried: Mapping[str, Any],
    ) -> None:
        self.watcher, self.first_pass, self.carried = watcher, first_pass, carried
        self.main_loop = listing_of(top).main_loop
        self.watched: set[CodeType] = set()
        self.running: dict[FrameType, Statement] = {}
        self.passes_begun, self.instruction = 0, -1

    def range(self, *bounds: int) -> range:
        """The builtin, but for the main loop, which leaves out the passes before the first."""
        caller = sys._getframe(1)
        is_main = self.running.get(caller) is self.main_loop
        return range(*bounds)[self.first_pass if is_main else 0 :]

    def on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        is_recursive = any(frame.f_code is caller.f_code for caller in self.running)
        if frame.f_code not in self.watched or is_recursive:
            return None
        statements = listing_of(frame.f_code).statements
        self.running[frame] = statements[0]
        # `while True: pass` can be one instruction that jumps to itself, and announces no line.
        frame.f_trace_opcodes = any(s.is_loop and s.lines[0] in s.body for s in statements)
        return self.on_event

    def on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        if event == "opcode":
            before, self.instruction = self.instruction, frame.f_lasti
            if before == self.instruction:
                self.report(frame, is_entered=True)
        elif event == "return":
            self.report(frame, is_entered=False, returned=value)
            del self.running[frame]
        elif event == "line":
            coming = listing_of(frame.f_code).statement_at(frame.f_lineno)
            is_entered = frame.f_lineno in self.running[frame].body
            # A loop that is written on one line comes back to the statement that is running.
            if coming is not self.running[frame] or (coming.is_loop and is_entered):
                self.report(frame, is_entered)
                self.running[frame] = coming
                if coming is self.main_loop and not self.passes_begun:
                    frame.f_locals.update(self.carried)
        return self.on_event

    def report(self, frame: FrameType, is_entered: bool, returned: Any = None) -> None:
        statement = self.running[frame]
        self.passes_begun += statement is self.main_loop and is_entered
        if self.passes_begun or not self.first_pass:
            number = self.first_pass + max(self.passes_begun - 1, 0)
            frames = [dict(running.f_locals) for running in self.running]
            self.watcher(Moment(number, statement, frames, is_entered, returned))

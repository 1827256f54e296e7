"""One call of any plain Python function, recorded as steps. It needs no widget."""

import inspect
import reprlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...display.drawing import ListRow, RowList
from ...display.palette import ORANGE
from .run import Call, Panes, Run, Step
from .tracing import Enough, Function, Moment, watch

MOST_STEPS = 400
CUT_SHORT = f"Only the first {MOST_STEPS} steps are shown, so the call was stopped here."


class _ShortRepr(reprlib.Repr):
    """Numbers and arrays as a student would write them, and anything long cut short."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxdict = self.maxdeque = 32
        self.maxstring = self.maxother = 80

    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, np.ndarray) and x.ndim:
            x = list(x[: self.maxlist + 1])
        elif isinstance(x, np.generic):
            x = x.item()
        if isinstance(x, float):
            return repr(float(f"{x:.5g}"))
        return f"{x.__name__}(…)" if inspect.isfunction(x) else super().repr1(x, level)


short_repr = _ShortRepr().repr


class CodeRun(Run):
    """One call, which is made once. A pass is a turn of an outermost loop."""

    pass_name = "pass"
    is_short = True

    def __init__(self, function: Function, arguments: Sequence[Any]) -> None:
        plain = getattr(function, "py_func", function)
        if not inspect.isfunction(plain) or plain.__name__ == "<lambda>":
            raise TypeError(f"CodeStepper takes a function made with def, not {function!r}.")
        if inspect.isgeneratorfunction(plain) or inspect.iscoroutinefunction(plain):
            raise TypeError(f"{plain.__name__} must return its result, and not yield or await it.")
        self.function, self.arguments = plain, arguments
        self.steps: list[list[Step]] = [[]]
        self.variables: dict[str, str] = {}
        self.changed: list[str] = []
        self.has_looped, self.ending = False, ""
        try:
            watch(plain, arguments, self._note)
        except Exception as error:
            if not self.steps[0]:  # The arguments don't fit, so no line has run.
                raise
            self.ending = f"This line raises {type(error).__name__}: {error}"
        self.steps[-1][-1] = replace(self.steps[-1][-1], sentence=self.ending)

    @property
    def passes(self) -> range:
        return range(1, len(self.steps) + 1)

    def call(self, skipped: int) -> Call:
        return Call(self.arguments)

    def record(self, number: int, alone: bool = False) -> dict[int, list[Step]]:
        return dict(zip(self.passes, self.steps, strict=True))

    def panes(self, moment: Moment) -> Panes:
        rows = tuple(
            ListRow((name, text), ORANGE if is_new else "transparent", is_best=is_new)
            for name, text in self.variables.items()
            for is_new in [name in self.changed]
        )
        return {"Variables": RowList(("variable", "value"), rows, "")}

    def _note(self, moment: Moment) -> None:
        statement, before = moment.statement, self.variables
        self.variables = {name: short_repr(value) for name, value in moment.frames[0].items()}
        self.changed = [name for name, text in self.variables.items() if before.get(name) != text]
        if statement.is_loop and statement.loops == 1 and moment.is_entered:
            if self.has_looped:
                self.steps.append([])
            self.has_looped = True
        self.steps[-1].append(Step(statement, self._sentence(moment), "", self.panes(moment), {}))
        self.ending = f"The function returns {short_repr(moment.returned)}."
        if sum(map(len, self.steps)) >= MOST_STEPS:
            self.ending = CUT_SHORT
            raise Enough

    def _sentence(self, moment: Moment) -> str:
        text = moment.statement.text
        changes = ", ".join(f"{name} = {self.variables[name]}" for name in self.changed)
        if not self.steps[0]:
            return f"The call begins with {changes}." if changes else "The call begins."
        verdict = ""
        if (
            text.startswith(("if ", "elif ", "while "))
            and text.partition("#")[0].strip()[-1] == ":"
        ):
            verdict = f"The condition is {'true' if moment.is_entered else 'false'}."
        elif moment.statement.is_loop and not moment.is_entered:
            verdict = "The loop is done."
        return (
            f"{verdict} Now {changes}.".lstrip() if changes else verdict or "No variable changes."
        )

"""A stepper for any plain Python function, such as one written in a lesson."""

from collections.abc import Callable
from typing import Any

import ipywidgets
import traitlets

from .code_run import CodeRun
from .stepper import Scene, Stepper
from .tracing import Function


class CodeStepper(Stepper, bundle="code"):
    """Step through one call of your own function a line at a time, and watch its variables.

    The call is made at once, and the calls that it makes are stepped over. If it raises an error,
    that is its last step. It is stopped after 400 steps, so an endless loop in it does no harm.

    Args:
        function: A function made with `def`, such as one from a notebook's cell.
        *arguments: What to call it with.
        step: The pass to open at, from 1 (the default). A pass is a turn of an outermost loop.
        line: The step within that pass, from 0; -1 is its last. By default the stepper opens at
            the start of the first pass, or at the end of a later one.
        layout: The widget's size and margins. By default it takes the room that it needs.

    Example:
        >>> from statistics import median
        >>> stepper = ts.widgets.CodeStepper(median, [5, 1, 3], line=-1)
        >>> stepper.current_step.sentence
        'The function returns 3.'
    """

    title = "Code"

    step = traitlets.CInt(1, min=0).tag(sync=True)

    def __init__(
        self,
        function: Function,
        *arguments: Any,
        step: int = 1,
        line: int | None = None,
        layout: ipywidgets.Layout | dict[str, str] | None = None,
    ) -> None:
        self._endings = []  # A stepper that is refused below is still closed when it is collected.
        self._runs = {"call": CodeRun(function, arguments)}
        if line is None:
            line = -1 if step > 1 else 0
        super().__init__(None, ["step"], step=step, line=line, layout=layout or {})

    def _plan(self, known: None) -> Callable[[], Scene]:
        scene = Scene(None, self._runs, "call", self.step, {})
        return lambda: scene

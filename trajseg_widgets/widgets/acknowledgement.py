"""Keeping widgets alive when they are used while a cell runs.

In the browser, a widget sends one change at a time, and holds back the rest until the kernel
reports "idle" for that change. ipykernel 7.4 handles a change at once if it arrives while a cell
awaits something, but then reports nothing. The widget would hold back every later edit for good.
"""

import inspect
from functools import cache
from typing import Any

from IPython import get_ipython


@cache
def acknowledge_every_message() -> None:
    """Make the running kernel report "idle" for a message that it handles beside a cell.

    This mends the kernel and not our own views, since the map and the diagram freeze as well.
    """
    kernel: Any = getattr(get_ipython(), "kernel", None)
    dispatch = getattr(kernel, "dispatch_shell", None)
    if dispatch is None or "concurrent" not in inspect.signature(dispatch).parameters:
        return

    async def dispatch_and_acknowledge(*arguments: Any, **options: Any) -> None:
        await dispatch(*arguments, **options)
        if options.get("concurrent"):
            idle, message = {"execution_state": "idle"}, kernel.get_parent("shell")
            kernel.session.send(kernel.iopub_socket, "status", idle, parent=message)

    kernel.dispatch_shell = dispatch_and_acknowledge

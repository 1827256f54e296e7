"""Keeping the stability diagram about the number that is being tuned."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ...segmentation import StabilityCurve
from ...trajectory.units import Unit
from ..stability_diagram import StabilityDiagram
from ..view import STILLNESS
from ..worker import Worker, pause
from .session import Session

Curves = Callable[[], Iterable[StabilityCurve]]


class Tuned(NamedTuple):
    """A number with its diagram. The `curves` stay the same for as long as `inputs` do."""

    inputs: object
    curves: Curves
    unit: Unit
    value: float | None
    enter: Callable[[float], None]


class DiagramFeed:
    """Fills `diagram` while the `solver` is idle, and passes its clicks on to the settings."""

    def __init__(self, diagram: StabilityDiagram, session: Session, solver: Worker) -> None:
        self._diagram, self._session, self._solver = diagram, session, solver
        self._tuned: Tuned | None = None
        self._last_change = 0.0
        diagram.observe(self._take_value, "value")

    def show(self, tuned: Tuned | None) -> None:
        before, self._tuned, self._last_change = self._tuned, tuned, time.monotonic()
        if tuned is None:
            self._diagram.clear()
            return
        if before is None or before.inputs != tuned.inputs:
            self._diagram.fill(lambda: self._when_still(tuned.curves))
        self._diagram.unit = tuned.unit
        self._diagram.value = tuned.value

    def _take_value(self, change: Any) -> None:
        if self._tuned is not None and change.new not in (None, self._tuned.value):
            with self._session.during(self._diagram.gesture or None):
                self._tuned.enter(change.new)

    def _when_still(self, curves: Curves) -> Iterator[StabilityCurve]:
        self._await_stillness()
        for curve in curves():
            yield curve
            self._await_stillness()

    def _await_stillness(self) -> None:
        self._solver.wait()
        while (remaining := self._last_change + STILLNESS - time.monotonic()) > 0:
            pause(remaining)
            self._solver.wait()

"""What the tabs that segment a track have in common."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

import ipywidgets

from ...display.marks import disks_of, outliers_of
from ...segmentation import Segmentation, StabilityCurve
from ...trajectory import Trajectory
from ...trajectory.units import Unit
from ..link import Link
from ..stability_diagram import StabilityDiagram
from ..view import Linked
from .controls import Text
from .sliders import Sliders

# The stability diagram waits until the sliders have been still for so many seconds.
STILLNESS = 0.35


class MethodTab(Linked, ipywidgets.VBox):
    """The controls of one method. While `active`, it keeps the link's segmentation current.

    A subclass says what to solve (`job`) and shows its numbers (`show_controls`).
    """

    def __init__(self, link: Link, report: Callable[[str], None]) -> None:
        super().__init__(link, active=False)
        self._solver = self.worker(report)
        self._last_change = 0.0
        self._diagram_key: Hashable = None
        self.error: Exception | None = None
        self.status = Text(style="ts-summary")
        self.sliders = Sliders(link, self.move, self.pick)
        self.stability = StabilityDiagram(link)
        self.stability.observe(self._take_diagram_value, "value")
        self._marking = False
        self.add_class("ts-side")

    def start(self) -> None:
        """Take up the link's track."""
        raise NotImplementedError

    def job(self, track: Trajectory) -> Callable[[], Segmentation]:
        """The solve for the present setting, to be run in the background."""
        raise NotImplementedError

    def show_controls(self, track: Trajectory, afresh: bool) -> None:
        """Bring the sliders and the diagram up to date. `afresh` means that the track is new."""
        raise NotImplementedError

    def move(self, key: str, value: float) -> None:
        """Set the number that a slider stands for."""
        raise NotImplementedError

    def pick(self, key: str) -> None:
        """Make the stability diagram about another number, if the method has a choice."""
        raise NotImplementedError

    def move_marker(self, value: float) -> None:
        """Set the number that the stability diagram is about."""
        raise NotImplementedError

    def outcome(self) -> Segmentation:
        """The result of the present setting, waited for. If it has none, its error is raised."""
        self._solver.wait()
        if self.error is not None or self.link.segmentation is None:
            raise self.error or ValueError("There is no track to segment.")
        return self.link.segmentation

    def stop(self) -> None:
        """Drop all work in progress."""
        self._solver.cancel()
        self.status.say("")
        self.clear_diagram()

    def clear_diagram(self) -> None:
        self.stability.clear()
        self._diagram_key = None

    def update(self, afresh: bool = False) -> None:
        """Solve for the present setting, and show it in the controls."""
        track = self.link.track
        if not self.active or track is None:
            return
        self._last_change = time.monotonic()
        job = self.job(track)
        self._solver.submit(lambda: _ready_to_draw(job()), self._show, self.show_failure)
        self.show_controls(track, afresh)

    def show_failure(self, error: Exception) -> None:
        self.error = error
        self.link.show_problem(error)
        self.status.say("No result for this setting")

    def _show(self, result: Segmentation) -> None:
        if result.track is not self.link.track:
            return
        self.error = None
        self.link.segmentation = result
        self.status.say(result.describe())

    def fill_diagram(
        self, key: Hashable, unit: Unit, curves: Callable[[], Iterable[StabilityCurve]]
    ) -> None:
        """Start the diagram again if what it depends on, its `key`, has changed."""
        if key != self._diagram_key and self.stability.active:
            self._diagram_key = key
            self.stability.fill(lambda: self._when_still(curves))
            self.stability.unit = unit

    def mark(self, value: float | None) -> None:
        """Put the diagram's marker somewhere, without taking that for the user's doing."""
        self._marking = True
        self.stability.value = value
        self._marking = False

    def _take_diagram_value(self, change: Any) -> None:
        if change.new is not None and not self._marking:
            self.move_marker(change.new)

    def _when_still(
        self, curves: Callable[[], Iterable[StabilityCurve]]
    ) -> Iterator[StabilityCurve]:
        """Solve for the diagram only while the sliders leave the processor free."""
        self._await_stillness()
        for curve in curves():
            yield curve
            self._await_stillness()

    def _await_stillness(self) -> None:
        self._solver.wait()
        while (remaining := self._last_change + STILLNESS - time.monotonic()) > 0:
            time.sleep(remaining)
            self._solver.wait()


def _ready_to_draw(result: Segmentation) -> Segmentation:
    """Work out the marks while still in the background; the result keeps them."""
    disks_of(result)
    outliers_of(result)
    return result

"""Pins: settings that are kept, to compare their result with the screen's and to go back to."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from ...analysis import Settings
from ...segmentation import Segmentation
from ...trajectory import Trajectory
from ..link import Link
from ..worker import Worker
from .comparison import comparison
from .form import Control, button, note, row
from .session import Session
from .wording import describe

TITLES = ("Pin A", "Pin B")
ADVICE = "Press Pin to keep the settings on screen. Then change them, or the tab, and compare."


class Pins:
    """The session's pins, with their results for the individual on show."""

    def __init__(
        self, session: Session, link: Link, worker: Worker, solved: Callable[[], None]
    ) -> None:
        self._session, self._link, self._worker, self._solved = session, link, worker, solved
        self._asked: object = None
        self._outcomes: dict[str, Segmentation | str] = {}

    @property
    def results(self) -> dict[str, Segmentation]:
        return {title: each for title, each in self._outcomes.items() if not isinstance(each, str)}

    def wait(self) -> None:
        self._worker.wait()

    def add(self) -> None:
        """Pin the present settings. A third pin takes the place of the oldest."""
        pins = dict(self._session.now.pins)
        title = next((title for title in TITLES if title not in pins), None) or next(iter(pins))
        pins.pop(title, None)
        self._session.change(pins=pins | {title: self._session.settings})

    def remove(self, title: str) -> None:
        pins = self._session.now.pins
        self._session.change(pins={each: pins[each] for each in pins if each != title})

    def restore(self, title: str) -> None:
        """Go back to a pin's method, with its numbers and its gap."""
        pin = self._session.now.pins[title]
        held = {name: getattr(pin, name) for name in (str(pin.method), "max_gap", "method")}
        self._session.load(replace(self._session.settings, **held))

    def update(self) -> None:
        now = self._session.now
        track = now.tracks[self._session.individual]
        if (track, now.pins) != self._asked:
            self._asked, self._outcomes = (track, now.pins), {}
            self._worker.cancel()
            if now.pins:
                self._worker.submit(partial(_outcomes, now.pins, track), self._take, self._fail)

    def controls(self) -> Iterator[Control]:
        session = self._session
        if not session.now.pins:
            yield note("sentence", ADVICE)
        for title, settings in sorted(session.now.pins.items()):
            yield row(
                "pin",
                note("title", title),
                button("Restore", partial(self.restore, title), key=f"Restore {title}"),
                button("Unpin", partial(self.remove, title), key=f"Unpin {title}"),
            )
            yield from (note("sentence", line) for line in describe(settings, session.track))
            if isinstance(failure := self._outcomes.get(title), str):
                yield note("problem", failure)
        shown = None if self._link.problem else self._link.segmentation
        pair = list((self.results | ({"On screen": shown} if shown else {})).items())[:2]
        if len(pair) == 2:
            yield from comparison(*pair)

    def _take(self, outcomes: dict[str, Segmentation | str]) -> None:
        self._outcomes = outcomes
        self._solved()

    def _fail(self, error: Exception) -> None:
        self._take(dict.fromkeys(self._session.now.pins, str(error)))


def _outcomes(pins: Mapping[str, Settings], track: Trajectory) -> dict[str, Segmentation | str]:
    outcomes: dict[str, Segmentation | str] = {}
    for title in sorted(pins):
        try:
            outcomes[title] = pins[title].apply(track)
        except ValueError as error:
            outcomes[title] = str(error)
    return outcomes

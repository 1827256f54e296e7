"""A fit that runs in the background and then writes its numbers into the settings."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import NamedTuple, TypeVar

from ..logged import logged_warnings
from ..worker import Worker, delivery_lock
from .form import Control, button, note, row
from .session import Session

Result = TypeVar("Result")
Progress = Callable[[int, int], None]
Inputs = Callable[[], object]


class _Message(NamedTuple):
    """What a fit had to say. It is shown whenever `inputs` give what they gave then."""

    style: str
    text: str
    inputs: Inputs
    cause: object


class Fitting:
    """One fit at a time. It shows its progress, and can be stopped."""

    def __init__(self, session: Session, worker: Worker, redraw: Callable[[], None]) -> None:
        self._session, self._worker, self._redraw = session, worker, redraw
        self._tracks = session.gapped
        self._is_outdated: Callable[[], bool] = lambda: False
        self._running: object = None
        self._activity = ""
        self._messages: dict[str, _Message] = {}

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def start(
        self,
        title: str,
        inputs: Inputs,
        fit: Callable[[Progress], Result],
        take: Callable[[Result], str],
    ) -> None:
        """Run `fit`, and pass its result to `take`, which returns a remark for the screen.

        The result joins the present gesture in the history. The fit is dropped if the tracks or
        its `inputs` change meanwhile, or if the user undoes or redoes anything.
        """
        session, token = self._session, object()
        gesture, before = session.gesture, (inputs(), session.undos_and_redos)
        self._is_outdated = lambda: (inputs(), session.undos_and_redos) != before
        self._running = token
        self._messages.pop(title, None)
        self._say(f"{title}…")

        def progress(done: int, total: int) -> None:
            with delivery_lock:
                if self._running is not token:
                    raise CancelledError
                self._say(f"{title}… {done / max(total, 1):.0%}")

        def job() -> tuple[Result, list[str]]:
            with logged_warnings() as warnings:
                return fit(progress), warnings

        def finish(outcome: tuple[Result, list[str]]) -> None:
            if self._running is token:
                result, warnings = outcome
                self._running, self._activity = None, ""
                with session.during(gesture):
                    remark = take(result)
                unsaid = [each for each in warnings if each not in remark]
                end("help", " ".join([remark, *unsaid]).strip(), inputs)

        def fail(error: Exception) -> None:
            if self._running is token:
                end("problem", str(error) or type(error).__name__, lambda: session.settings)

        def end(style: str, text: str, depends_on: Inputs) -> None:
            self._messages[title] = _Message(style, text, depends_on, depends_on())
            self.stop()

        self._worker.submit(job, finish, fail)

    def stop(self) -> None:
        self._running, self._activity = None, ""
        self._redraw()

    def wait(self) -> None:
        self._worker.wait()

    def drop_if_outdated(self) -> None:
        has_new_tracks = self._tracks is not self._session.gapped
        if has_new_tracks:
            self._tracks, self._messages = self._session.gapped, {}
        if has_new_tracks or self._is_outdated():
            self._running, self._activity = None, ""

    def progress(self) -> Control | None:
        """The running fit's progress, with a button to stop it."""
        if not self.is_running:
            return None
        return row("progress", note("help", self._activity), button("Stop", self.stop))

    def messages(self, title: str) -> Iterator[Control]:
        """What the last fit with this title said, for as long as that is true."""
        message = self._messages.get(title)
        if message and message.text and message.inputs() == message.cause:
            yield note(message.style, message.text)

    def _say(self, activity: str) -> None:
        if activity != self._activity:
            self._activity = activity
            self._redraw()

"""Background work that gives way to the newest request."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any, TypeVar

import ipywidgets

from ..compilation import COMPILING
from ..parallel import prepare_thread
from .acknowledgement import acknowledge_every_message
from .memory import release_freed_memory

Result = TypeVar("Result")

# A running job gets this many seconds to finish before a newer one starts beside it. Until then
# its result is still shown, which is what makes a drag live.
PATIENCE = 1.0
MOST_THREADS = 2
# After so many seconds of a job, or amid a stream, tidying up costs next to nothing.
LONG_JOB, LONG_STREAM = 0.25, 2.0

# One lock for all workers: a delivery may set traits whose observers submit to another worker.
delivery_lock = threading.Condition()


def pause(seconds: float) -> None:
    """Let a job sleep. It is cancelled if the program ends meanwhile, which would wait for it."""
    end = time.monotonic() + seconds
    while (remaining := end - time.monotonic()) > 0:
        time.sleep(min(remaining, 0.02))
        if not threading.main_thread().is_alive():
            raise CancelledError


class LockedWidget(ipywidgets.Widget):
    """A widget whose changes from the browser are never mixed up with a worker's delivery."""

    def open(self) -> None:
        acknowledge_every_message()
        super().open()

    def set_state(self, sync_data: Any) -> None:
        with delivery_lock:
            super().set_state(sync_data)


@dataclass
class _Request:
    produce: Callable[[], Iterable[Any]]
    deliver: Callable[[Any], None]
    fail: Callable[[Exception], None]
    started: float = 0.0
    thread: threading.Thread | None = None


class Worker:
    """Runs one widget's jobs off the kernel's thread. Requests that never got to start are dropped.

    `report` is told `WORKING`, `COMPILING`, or "" when the newest request is done.
    """

    WORKING = "Working…"

    def __init__(self, report: Callable[[str], None] = lambda activity: None) -> None:
        self._report = report
        self._waiting: _Request | None = None
        self._running: _Request | None = None
        self._threads = 0
        self._delivering = False

    def submit(
        self,
        job: Callable[[], Result],
        deliver: Callable[[Result], None],
        fail: Callable[[Exception], None],
    ) -> None:
        """Pass the job's result to `deliver`, or its error to `fail`. Both must be quick."""
        self.stream(lambda: [job()], deliver, fail)

    def stream(
        self,
        produce: Callable[[], Iterable[Result]],
        deliver: Callable[[Result], None],
        fail: Callable[[Exception], None],
    ) -> None:
        """Deliver ever better results, and stop asking for more once there is a newer request."""
        with delivery_lock:
            self._waiting = _Request(produce, deliver, fail)
            self._report(self.WORKING)
            if self._threads < MOST_THREADS:
                self._threads += 1
                # A daemon that is cut off inside compiled code would abort the process as it ends.
                threading.Thread(target=self._serve, name="trajseg-worker", daemon=False).start()

    def cancel(self) -> None:
        """Deliver nothing more of what was asked so far."""
        with delivery_lock:
            self._waiting = self._running = None
            self._report("")
            delivery_lock.notify_all()

    @property
    def is_busy(self) -> bool:
        """Whether a request is still to be delivered in full."""
        return bool(self._waiting or self._running)

    def is_dropped(self) -> bool:
        """Whether the result of the job that asks will not be delivered, so that it may stop."""
        return self._running is None or self._running.thread is not threading.current_thread()

    def wait(self) -> None:
        """Block until the newest request is delivered. An observer of a delivery needn't wait."""
        with delivery_lock:
            delivery_lock.wait_for(lambda: self._delivering or not self.is_busy)

    def _serve(self) -> None:
        prepare_thread(lambda: self._report(COMPILING))
        while request := self._take():
            try:
                self._run(request)
            except Exception:
                logging.getLogger(__name__).exception("A widget could not show its result.")
            with delivery_lock:
                if self._running is request:
                    self._running = None
                if not self.is_busy:
                    self._report("")
                delivery_lock.notify_all()
            if time.monotonic() - request.started > LONG_JOB:
                release_freed_memory()

    def _take(self) -> _Request | None:
        with delivery_lock:
            while self._waiting and self._running:
                remaining = self._running.started + PATIENCE - time.monotonic()
                if remaining <= 0:
                    break
                delivery_lock.wait(remaining)
            request, self._waiting = self._waiting, None
            if request is None:
                self._threads -= 1
            else:
                request.started, self._running = time.monotonic(), request
                request.thread = threading.current_thread()
            return request

    def _run(self, request: _Request) -> None:
        tidied = request.started
        try:
            for result in request.produce():
                if not self._hand_over(request, request.deliver, result):
                    return
                if time.monotonic() - tidied > LONG_STREAM:
                    release_freed_memory()
                    tidied = time.monotonic()
        except Exception as error:
            self._hand_over(request, request.fail, error)

    def _hand_over(self, request: _Request, receive: Callable[[Any], None], outcome: Any) -> bool:
        """Pass on an outcome unless its request was dropped. Return whether more is wanted."""
        with delivery_lock:
            if self._running is not request or not threading.main_thread().is_alive():
                return False
            self._delivering = True
            try:
                receive(outcome)
            finally:
                self._delivering = False
            return self._waiting is None

"""Keeping the overview on the study that the settings give."""

from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from ...analysis import Study, segment_study
from ...display.series import lie_far_apart_in_time
from ..worker import Worker
from .session import Session
from .solving import Solvers, segmenting_part


class OverviewFeed:
    """Segments every individual for `view` while that is open, and follows its clicks."""

    def __init__(self, view: Any, session: Session, solvers: Solvers, worker: Worker) -> None:
        self._view, self._session, self._solvers, self._worker = view, session, solvers, worker
        self._asked: object = None
        view.observe(self._take_click, "individual")

    def update(self, is_open: bool) -> None:
        view, tracks, settings = self._view, self._session.gapped, self._session.settings
        if not is_open:
            self._worker.cancel()
            self._asked = view.study = None
            return
        if view.tracks is not tracks:
            self._worker.cancel()
            view.study, view.tracks = None, tracks
            view.align_starts = lie_far_apart_in_time(tracks.values())
        view.individual = self._session.individual
        if (tracks, segmenting_part(settings)) != self._asked:
            self._asked = tracks, segmenting_part(settings)
            solve = partial(self._solvers.solve, settings)
            self._worker.submit(
                lambda: segment_study(tracks, solve, progress=self._stop_if_dropped),
                self._show,
                lambda error: setattr(view, "problem", str(error)),
            )

    def wait(self) -> None:
        self._worker.wait()

    def _stop_if_dropped(self, done: int, total: int) -> None:
        if self._worker.is_dropped():
            raise CancelledError

    def _show(self, study: Study) -> None:
        self._view.study, self._view.problem = study, ""

    def _take_click(self, change: Any) -> None:
        session = self._session
        is_current = self._view.tracks is session.gapped and self._asked is not None
        if is_current and change.new in session.gapped and change.new != session.individual:
            session.choose(change.new)

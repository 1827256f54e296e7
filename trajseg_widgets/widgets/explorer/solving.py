"""Keeping the link's segmentation equal to what the settings give."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from ...analysis import Settings
from ...criteria import MatrixCache, segment
from ...dbbmm import DbbmmSolver
from ...segmentation import Segmentation
from ...trajectory import Trajectory
from ..link import Link
from ..logged import logged_warnings
from ..memory import in_turn, release_freed_memory
from ..worker import Worker, delivery_lock

# Room for the clauses of a usual graph at a million fixes.
CACHE_BYTES = 96e6


def segmenting_part(settings: Settings) -> object:
    """All in the settings that can change the segmentation of a track whose gap is set."""
    return settings.dbbmm if settings.method == "dbbmm" else settings.criteria


class Solvers:
    """Gives what `Settings.apply` gives, but keeps the work that the next solve can use again."""

    def __init__(self) -> None:
        self.matrices = MatrixCache(CACHE_BYTES)
        self._prepared: dict[Trajectory, tuple[object, Callable[[], DbbmmSolver]]] = {}

    def solve(self, settings: Settings, track: Trajectory) -> Segmentation:
        if settings.method == "criteria" and settings.criteria is not None:
            return segment(track, settings.criteria, cache=self.matrices)
        options = settings.dbbmm or {}
        solver, count = self.dbbmm(track, options)(), options["n_segments"]
        return solver.solve(options["penalty"]) if count is None else solver.solve_count(count)

    def dbbmm(self, track: Trajectory, options: Mapping[str, Any]) -> Callable[[], DbbmmSolver]:
        """The solver is prepared in the background, by whichever job needs it first."""
        fixed = {name: options[name] for name in options if name not in ("penalty", "n_segments")}
        with delivery_lock:
            if track not in self._prepared or self._prepared[track][0] != fixed:
                self._prepared[track] = fixed, cache(partial(DbbmmSolver, track, **fixed))
            return self._prepared[track][1]

    def clear(self) -> None:
        """A job that is still running would fill the old cache again, so a new one is made."""
        self.matrices.clear()
        self.matrices = MatrixCache(CACHE_BYTES)
        self._prepared.clear()


class Solving:
    """Solves in the background for the newest settings, and calls `solved` on each outcome."""

    def __init__(self, link: Link, worker: Worker, solved: Callable[[], None]) -> None:
        self.solvers = Solvers()
        self.worker = worker
        self._link, self._solved = link, solved
        self._asked: object = None
        self._subject: object = None
        self._error: Exception | None = None
        self.warnings: list[str] = []

    def update(self, track: Trajectory, settings: Settings) -> None:
        link = self._link
        if (track, settings.method) != self._subject:
            self.worker.cancel()
            self.solvers.clear()
            self._subject, self._asked, self._error = (track, settings.method), None, None
            link.track, link.segmentation, link.problem = track, None, ""
            self.warnings = []
            release_freed_memory()  # The next method's tables would come on top of the last's.
        if segmenting_part(settings) != self._asked:
            self._asked = segmenting_part(settings)
            solve: Callable[[], tuple[Segmentation, list[str]]]
            solve = partial(self._solve, settings, track)
            if link.segmentation is None:  # Work for the last track or method may still be running.
                solve = partial(in_turn, track, solve)
            self.worker.submit(solve, self._show, self._fail)

    def outcome(self) -> Segmentation:
        """The result of the present settings, waited for. Without one, its error is raised."""
        self.worker.wait()
        if self._error is not None or self._link.segmentation is None:
            raise self._error or ValueError("The explorer was closed before it had a result.")
        return self._link.segmentation

    @property
    def summary(self) -> str:
        if self._error is not None:
            return "No result for this setting"
        return "" if self._link.segmentation is None else self._link.segmentation.describe()

    def _solve(self, settings: Settings, track: Trajectory) -> tuple[Segmentation, list[str]]:
        with logged_warnings() as warnings:
            result = self.solvers.solve(settings, track)
        # Work out the map's marks while still in the background. The result keeps them.
        _ = result.circles, result.outlier_fixes
        return result, warnings

    def _show(self, outcome: tuple[Segmentation, list[str]]) -> None:
        self._error = None
        self._link.segmentation, self.warnings = outcome
        self._solved()

    def _fail(self, error: Exception) -> None:
        self._error, self.warnings = error, []
        self._link.show_problem(error)
        self._solved()

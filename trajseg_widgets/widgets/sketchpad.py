"""A pad on which to draw a track, which linked views then follow."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal, Self

import numpy as np
import traitlets

from ..checks import check_choice
from ..criteria import Criterion, StateGraph, segment
from ..segmentation import Segmentation
from ..trajectory import Trajectory
from .link import Link
from .sketch_challenges import CHALLENGES, Challenge, Extent, Solve
from .view import CustomView
from .worker import delivery_lock

MOST_FIXES = 500
BLANK_EXTENT = (0.0, 100.0, 0.0, 40.0)


class Sketchpad(CustomView, bundle="sketchpad"):
    """A pad for adding, dragging and deleting fixes, by mouse, touch or keys.

    Give `pad.link` to other views, and they follow the drawing as it is dragged.

    Args:
        source: A planar track of at most 500 fixes to start from, or a `Link` to draw on. By
            default the pad is blank.
        solve: How to segment each drawing: a criterion, a state graph, or a function from a track
            to a segmentation, such as `ts.segment_dbbmm`. By default it is not segmented.
        times: "even" puts the fixes one second apart. "hand" keeps the pace at which they were
            drawn, or the times of `source`. The default is "hand" if those are uneven, and
            otherwise "even".
        extent: The left, right, bottom and top of the paper, in the track's unit. By default it
            surrounds `source`, and a blank pad is 100 m by 40 m.

    Attributes:
        track: The drawing, or None while it has fewer than two fixes. Set it to replace the
            drawing, or `observe` it.
        link: The `Link` that holds the drawing and its segmentation.
        times: As above. It can be changed at any time.

    Example:
        >>> from trajseg_widgets.criteria import Disk
        >>> pad = ts.widgets.Sketchpad(solve=Disk(10))
        >>> matrix = ts.widgets.MatrixView(pad.link)
        >>> pad.track = ts.Trajectory.from_xy([10, 15, 30, 45], [20, 25, 20, 20], range(4))
        >>> pad.wait()
        >>> pad.link.segmentation.breakpoints.tolist()
        [0, 2, 3]
    """

    track = traitlets.Instance(Trajectory, allow_none=True)
    times = traitlets.Enum(["even", "hand"], "even").tag(sync=True)

    # Each fix's x, y and t, where t is the hand's time even while `times` is "even".
    _fixes: Any = traitlets.List().tag(sync=True, echo_update=False)
    _paper = traitlets.Any().tag(sync=True)
    _task = traitlets.Any().tag(sync=True)
    _verdict = traitlets.Any().tag(sync=True)

    def __init__(
        self,
        source: Link | Trajectory | None = None,
        solve: Criterion | StateGraph | Solve | None = None,
        *,
        times: Literal["even", "hand"] | None = None,
        extent: Extent | None = None,
    ) -> None:
        super().__init__(source)
        if isinstance(solve, Criterion | StateGraph):
            solve = partial(segment, rules=solve)
        if solve is not None and not callable(solve):
            raise TypeError(f"solve must be rules, or a function of a track, not {solve!r}.")
        self._solve, self._extent = solve, _checked_extent(extent)
        self._challenge: Challenge | None = None
        self._is_mirroring = False
        self._worker = self.worker()
        self.link.is_drawing = True
        self.when_closed(partial(self.link.set_trait, "is_drawing", False))
        self._load(None)
        self.track = self.link.track
        self.times = times or self.times
        self.wait()

    @classmethod
    def challenge(cls, name: Literal["greedy", "width", "m8"]) -> Self:
        """A pad that sets a task, and says after each edit whether the drawing does it.

        Args:
            name: "greedy" asks for a track on which the greedy strategy fails, "width" for one
                whose DP table has a row of over ten intervals, and "m8" for one that fools
                Porikli's distance by position.

        Returns:
            The pad, with a track to start from.

        Example:
            >>> pad = ts.widgets.Sketchpad.challenge("greedy")
            >>> pad.is_solved
            False
            >>> pad.track = ts.datasets.teaching_track().track
            >>> pad.is_solved
            True
        """
        check_choice("The challenge", name, tuple(CHALLENGES))
        challenge = CHALLENGES[name]()
        pad = cls(solve=challenge.solve, extent=challenge.extent or BLANK_EXTENT)
        guide = _fixes_of(challenge.guide)
        pad._challenge, pad._task = challenge, {"text": challenge.task, "guide": guide}
        pad.track = challenge.start
        pad.wait()
        return pad

    @property
    def is_solved(self) -> bool:
        """Whether the drawing does the challenge's task. It is False on a pad without one."""
        self.wait()
        return bool(self._verdict and self._verdict["isSolved"])

    def wait(self) -> None:
        """Block until the link holds the newest drawing and its segmentation.

        Example:
            >>> pad = ts.widgets.Sketchpad(solve=ts.criteria.MaxPoints(5))
            >>> pad.track = ts.datasets.teaching_track().track
            >>> pad.wait()
            >>> len(pad.link.segmentation)
            3
        """
        self._worker.wait()

    @traitlets.validate("track")
    def _check_track(self, proposal: Any) -> Any:
        track = proposal.value
        if track is not None and (track.is_geographic or track.y_down or track.has_dates):
            raise ValueError(
                "A sketchpad takes a planar track with y upwards and times that are numbers, "
                "such as Trajectory.from_xy(x, y, range(len(x)))."
            )
        if track is not None and len(track) > MOST_FIXES:
            raise ValueError(f"A sketchpad holds {MOST_FIXES} fixes at most, not {len(track):,}.")
        return track

    @traitlets.observe("_fixes", "times")
    def _take_drawing(self, change: Any) -> None:
        if not self._is_mirroring:
            with self._mirroring():
                self.track = self._drawn_track()

    def _drawn_track(self) -> Trajectory | None:
        if len(self._fixes) < 2:
            return None
        x, y, hand = np.array([(fix["x"], fix["y"], fix["t"]) for fix in self._fixes]).T
        time = np.arange(len(x)) if self.times == "even" else hand
        return Trajectory.from_xy(x, y, time, **self._properties)

    def _load(self, track: Trajectory | None) -> None:
        """Put a track from Python on the pad."""
        names = ("name", "length_unit", "time_unit")
        self._properties: dict[str, Any] = (
            {name: getattr(track, name) for name in names} if track else {"name": "drawing"}
        )
        with self.hold_sync(), self._mirroring():
            self._paper = {
                "extent": self._extent or _extent_around(track),
                "unit": self._properties.get("length_unit", "m"),
                "mostFixes": MOST_FIXES,
            }
            self._fixes = _fixes_of(track)
            if track is not None and (np.diff(track.time) != 1).any():
                self.times = "hand"

    @contextmanager
    def _mirroring(self) -> Iterator[None]:
        """`track` and `_fixes` follow each other, but a change doesn't come back."""
        self._is_mirroring = True
        try:
            yield
        finally:
            self._is_mirroring = False

    @traitlets.observe("track")
    def _pass_on(self, change: Any) -> None:
        """The link gets a drawing together with its result, so that no view is blank between."""
        track = change.new
        with delivery_lock:
            if track is None:
                self._worker.cancel()
                self.link.track = self._verdict = None
            else:
                self._worker.submit(
                    partial(self._outcome, track),
                    lambda outcome: self._show(track, *outcome),
                    partial(self._show_failure, track),
                )
            if not self._is_mirroring:
                self._load(track)

    def _outcome(self, track: Trajectory) -> tuple[Segmentation | None, Any]:
        result = self._solve(track) if self._solve else None
        if not isinstance(result, Segmentation | None):
            raise TypeError(f"solve must return a Segmentation, not {type(result).__name__}.")
        if self._challenge is None:
            return result, None
        is_solved, text = self._challenge.judge(track, result)
        return result, {"isSolved": is_solved, "text": text}

    def _show(self, track: Trajectory, result: Segmentation | None, verdict: Any) -> None:
        if result is None:
            self.link.track = track
        else:
            self.link.segmentation = result
        self._verdict = verdict

    def _show_failure(self, track: Trajectory, error: Exception) -> None:
        with self.link.hold_sync():
            self._show(track, None, None)
            self.link.show_problem(error)


def _fixes_of(track: Trajectory | None) -> list[dict[str, float]]:
    rows = [] if track is None else np.column_stack([track.x, track.y, track.time]).tolist()
    return [{"x": x, "y": y, "t": t} for x, y, t in rows]


def _extent_around(track: Trajectory | None) -> Extent:
    if track is None:
        return BLANK_EXTENT
    x, y = track.x, track.y
    room = 0.05 * max(np.ptp(x), np.ptp(y)) or 1.0
    return x.min() - room, x.max() + room, y.min() - room, y.max() + room


def _checked_extent(extent: Any) -> Extent | None:
    if extent is None:
        return None
    edges = np.asarray(extent, np.float64)
    if edges.shape != (4,) or not np.isfinite(edges).all() or (edges[::2] >= edges[1::2]).any():
        raise ValueError(f"extent must be left < right and bottom < top, not {extent!r}.")
    return tuple(edges.tolist())

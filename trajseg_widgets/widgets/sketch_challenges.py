"""Tasks for the sketchpad, each of which judges a drawing by running the real algorithm on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .. import similarity
from ..criteria import MinDuration, Range, segment, segment_greedy
from ..dbbmm import DbbmmSegmentation, segment_dbbmm
from ..segmentation import NoSegmentation, Segmentation
from ..trajectory import Trajectory
from ..trajectory.units import counted

Extent = tuple[float, float, float, float]
Solve = Callable[[Trajectory], Segmentation]


@dataclass(frozen=True, kw_only=True)
class Challenge:
    """`judge` gets a drawing and what `solve` made of it. It says if the task is done, and why."""

    task: str
    start: Trajectory
    judge: Callable[[Trajectory, Segmentation | None], tuple[bool, str]]
    solve: Solve | None = None
    guide: Trajectory | None = None
    extent: Extent | None = None


def make_greedy_fail() -> Challenge:
    """Theorem 4: greedy is not optimal once a criterion has a least duration."""
    rules = Range("speed", 2) & MinDuration(3)

    def judge(track: Trajectory, best: Segmentation | None) -> tuple[bool, str]:
        assert best is not None
        fewest = f"The best segmentation has {counted(len(best), 'segment')}"
        try:
            greedy = segment_greedy(track, rules)
        except NoSegmentation as stuck:
            return True, f"{fewest}, but greedy is stuck at fix {stuck.furthest_fix}."
        return len(greedy) > len(best), f"{fewest}, and greedy's has {len(greedy)}."

    steps = [0, 2, 2, 2, 2, 4.25, 4.25, 4.25, 2, 2, 2, 2]
    return Challenge(
        task=(
            "Make greedy fail. A segment must last 3 s, and its speeds may differ by 2 m/s at "
            "most. Find a track that has a segmentation, but on which greedy gets stuck or needs "
            "more segments."
        ),
        start=_track(2 + np.cumsum(steps), np.full(len(steps), 5)),
        judge=judge,
        solve=partial(segment, rules=rules),
        extent=(0, 33, 2, 8),
    )


def widen_the_table() -> Challenge:
    """§3.3.2: a row of the compressed table has few intervals on real tracks, but needn't."""

    def judge(track: Trajectory, result: Segmentation | None) -> tuple[bool, str]:
        assert isinstance(result, DbbmmSegmentation)
        widths = [result.trace.row(i).width for i in range(1, len(result.trace) + 1)]
        width, row = max(widths), np.argmax(widths) + 1
        return width > 10, f"The widest row is row {row}, with {counted(width, 'interval')}."

    fixes = np.arange(41)
    return Challenge(
        task=(
            "Push the table's width past ten. A row has an interval for each start that is best "
            "at some variance, so draw a track on which many starts each have a variance of "
            "their own."
        ),
        start=_track(2.5 * fixes, 20 + 3 * np.sin(fixes**2)),
        judge=judge,
        solve=partial(segment_dbbmm, penalty="bic", model="thesis", criterion=None),
        extent=(0, 100, 10, 30),
    )


def fool_m8() -> Challenge:
    """A state of an HMM knows where its fixes lie, but not in which order they come."""
    along = np.linspace(0, 1, 20)
    x, y = 10 + 80 * along, 20 + 12 * np.sin(2 * np.pi * along)
    guide, shifted = _track(x, y), _track(x, y + 3)
    to_beat = similarity.distance(guide, shifted, "hmm_position")

    def judge(track: Trajectory, _: Segmentation | None) -> tuple[bool, str]:
        m8, times = similarity.distance(guide, track, "hmm_position"), track.length / guide.length
        words = f"Your track is {times:.2f} times as long, and its m8 is {m8:.2f}."
        return times >= 2 and m8 < to_beat, words

    return Challenge(
        task=(
            f"Fool m8. A copy of the grey route, 3 m beside it, has an m8 of {to_beat:.2f}. Draw a "
            "track that is at least twice as long as the route, and has a lower m8."
        ),
        start=shifted,
        judge=judge,
        guide=guide,
    )


CHALLENGES = {"greedy": make_greedy_fail, "width": widen_the_table, "m8": fool_m8}


def _track(x: ArrayLike, y: ArrayLike) -> Trajectory:
    return Trajectory.from_xy(x, y, np.arange(np.size(x)), name="drawing")

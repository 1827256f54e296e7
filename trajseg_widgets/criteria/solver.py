"""The optimal segmentation by a criterion or a graph of states (Alewijnse §2.5, §2.6)."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..trajectory import Duration, Trajectory
from .cache import MatrixCache
from .dynamic_program import Opt, Problem, compute_segmentation, empty_opt, retrieve_segmentation
from .failure import explain_dead_end
from .matrix import Blocks, Indices, StartStopMatrix
from .penalties import transition_counts
from .result import CriteriaSegmentation
from .rewards import time_reward
from .rules.criterion import Criterion
from .states import StateGraph
from .tree import NONE

# The cache tells tracks apart by identity, so repeated calls with one `max_gap` share one copy.
_LATEST_COPIES: WeakKeyDictionary[Trajectory, Trajectory] = WeakKeyDictionary()


def segment(
    track: Trajectory,
    rules: Criterion | StateGraph,
    max_gap: Duration | None = None,
    cache: MatrixCache | None = None,
) -> CriteriaSegmentation:
    """Cut a track into the fewest segments that meet the rules (§2.5, §2.6).

    With penalties on the transitions, the segmentation has the least total penalty. After the
    criteria's matrices, it takes O((n + λ) log n) time for n fixes and λ blocks.

    Args:
        track: The trajectory.
        rules: A criterion that every segment must meet, or a `StateGraph`.
        max_gap: A longer step is a gap, and each side of it is solved alone. Give a text such
            as "6h", or a number in the track's unit of time. The default is the track's own.
        cache: A `MatrixCache`. Calls that share one compute each clause only once.

    Returns:
        A `CriteriaSegmentation`.

    Raises:
        NoSegmentation: If there is none. Its message gives the place and the reason.

    Example:
        >>> from trajseg_widgets.criteria import AtLeast, Disk
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 50, 100, 101], [0] * 6, range(6))
        >>> rules = ts.StateGraph({"stop": Disk(5), "move": AtLeast("speed", 10)})
        >>> result = ts.segment(track, rules)
        >>> result.states, result.breakpoints.tolist()
        (['stop', 'move', 'stop'], [0, 2, 4, 5])
    """
    cache = MatrixCache.of(cache)
    track, graph = checked_track(track, max_gap), StateGraph.of(rules)
    optimum = solve_prefixes(track, graph, max_gap, cache)
    if optimum.dead_end is not None:
        fix = optimum.dead_end
        allowed = optimum.opt.previous[:-1, fix] != NONE
        raise explain_dead_end(track, graph, fix, allowed, optimum.stretch_end(fix), cache)
    breakpoints, codes = optimum.segments_to(len(track) - 1)
    return CriteriaSegmentation.of(track, graph, breakpoints, codes, max_gap, cache, segment)


@dataclass(frozen=True, eq=False)
class PrefixOptima:
    """The solver's input and its table: the best segmentation of the track up to every fix.

    One unit of the first part of a count is `penalty_unit`; it is None where that counts segments.
    """

    problem: Problem
    opt: Opt
    penalty_unit: float | None

    @property
    def reached(self) -> Bools:
        """Whether some valid segmentation of its own stretch ends at each fix."""
        return self.opt.previous[-1] != NONE

    @cached_property
    def dead_end(self) -> int | None:
        """The furthest fix reached in the first stretch that can't be segmented, if any."""
        starts = self.problem.stretch_starts
        ends = np.append(np.flatnonzero(starts[:-1] != starts[1:]), len(starts) - 1)
        failed = ends[self.opt.previous[-1, ends] == NONE]
        return int(np.flatnonzero(self.reached[: failed[0]])[-1]) if len(failed) else None

    def totals(self, fixes: Ints, state: int = -1) -> Floats:
        """The least penalty, or number of segments, from the last gap up to each fix; else NaN.

        With a `state`'s code, it is the cost once a segment of that state has been added there.
        """
        unearned = self.problem.earns[state] * self.problem.reward[fixes]
        costs = (self.opt.trees.counts[state, fixes, 0] - unearned) * (self.penalty_unit or 1.0)
        return np.where(self.opt.previous[state, fixes] == NONE, np.nan, costs)

    def stretch_start(self, fixes: Ints) -> Indices:
        """The first fix after the last gap before each fix."""
        return self.problem.stretch_starts[fixes]

    def stretch_end(self, fix: int) -> int:
        """The last fix before the next gap."""
        return int(np.searchsorted(self.problem.stretch_starts, fix, side="right")) - 1

    def segments_to(self, stop: int) -> tuple[Ints, Ints]:
        """The breakpoints and state codes of the best segmentation from fix 0 to `stop`."""
        furthest = self.opt.last.shape[1] - 1 if self.dead_end is None else self.dead_end
        if not 0 <= stop <= furthest or self.opt.previous[-1, stop] == NONE:
            raise ValueError(f"No valid segmentation ends at fix {stop}.")
        return retrieve_segmentation(self.opt, int(stop))


def solve_prefixes(
    track: Trajectory,
    rules: Criterion | StateGraph,
    max_gap: Duration | None = None,
    cache: MatrixCache | None = None,
) -> PrefixOptima:
    """Run the dynamic program of §2.5 and keep its table, whether or not it reaches the end.

    Args:
        track: The trajectory.
        rules: A criterion that every segment must meet, or a `StateGraph`.
        max_gap: A longer step is a gap, and each side of it is solved alone. Give a text such
            as "6h", or a number in the track's unit of time. The default is the track's own.
        cache: A `MatrixCache`. Calls that share one compute each clause only once.

    Returns:
        The table. `reached` tells at which fixes a valid segmentation ends, `totals(fixes)` gives
        its cost there, and `segments_to(fix)` its breakpoints and state codes.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 900], [0] * 4, range(4))
        >>> ts.criteria.solve_prefixes(track, ts.criteria.Disk(10)).reached.tolist()
        [True, True, True, False]
    """
    track, graph = checked_track(track, max_gap), StateGraph.of(rules)
    states = graph.states.values()
    transitions, unit = transition_counts(graph, len(track))
    edges = np.concatenate([[0], track.gaps + 1, [len(track)]], dtype=np.int32)
    matrices = [state.criterion.matrix(track, cache) for state in states]
    earns, reward = time_reward(graph, matrices, track.time, transitions)
    problem = Problem(
        _stack(matrices),
        transitions,
        stretch_starts=np.repeat(edges[:-1], np.diff(edges)),
        earns=earns,
        reward=reward,
    )
    opt = empty_opt(problem, tuple(state.prefer == "longest" for state in states))
    compute_segmentation(problem, opt, len(track))
    return PrefixOptima(problem, opt, unit)


def checked_track(track: Trajectory, max_gap: Duration | None = None) -> Trajectory:
    """The track with `max_gap`. Anything but one trajectory with a step is refused."""
    if not isinstance(track, Trajectory):
        raise TypeError(
            f"Give one Trajectory, not a {type(track).__name__}. "
            "read_track makes one from a file or a table."
        )
    if len(track) < 2:
        raise ValueError("A track needs at least two fixes to be segmented, but this has one.")
    if max_gap in (None, track.max_gap):
        return track
    copy = _LATEST_COPIES[track] = _LATEST_COPIES.get(track, track).with_max_gap(max_gap)
    return copy


def _stack(matrices: list[StartStopMatrix]) -> Blocks:
    offsets, first, last = zip(*(matrix.blocks for matrix in matrices), strict=True)
    if len(matrices) == 1:
        return Blocks(offsets[0][None], first[0], last[0])
    shifts = np.cumsum([0, *map(len, first[:-1])], dtype=np.int32)
    return Blocks(np.stack(offsets) + shifts[:, None], np.concatenate(first), np.concatenate(last))

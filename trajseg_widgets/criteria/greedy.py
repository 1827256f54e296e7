"""Greedy segmentation, with the double-and-search of Alewijnse §2.7."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..segmentation import GAP
from ..trajectory import Duration, Trajectory
from .cache import MatrixCache
from .failure import explain_dead_end
from .matrix import StartStopMatrix
from .result import CriteriaSegmentation
from .rules.criterion import Criterion, Monotonicity, SegmentTest
from .solver import checked_track
from .states import StateGraph

# The furthest valid stop from a start, or the start itself, given the last fix of its stretch.
Reach = Callable[[int, int], int]


def segment_greedy(
    track: Trajectory,
    rules: Criterion | StateGraph,
    max_gap: Duration | None = None,
    cache: MatrixCache | None = None,
) -> CriteriaSegmentation:
    """Segment a track by making each segment in turn as long as the rules allow.

    For decreasing criteria that is optimal (Theorem 2), and k segments cost O(k log n) tests
    (§2.7). For other criteria it may use more segments than `segment`, or find none (Theorem 4).

    Args:
        track: The trajectory.
        rules: A criterion that every segment must meet, or a `StateGraph`.
        max_gap: A longer step is a gap, and each side of it is solved alone. Give a text such
            as "6h", or a number in the track's unit of time. The default is the track's own.
        cache: A `MatrixCache`. Calls that share one compute each clause only once.

    Returns:
        A `CriteriaSegmentation`.

    Raises:
        NoSegmentation: If no valid segment leaves the end of the previous one.

    Example:
        >>> track = ts.Trajectory.from_xy(range(6), [0] * 6, range(6))
        >>> ts.segment_greedy(track, ts.criteria.MaxLength(2)).breakpoints.tolist()
        [0, 2, 4, 5]
    """
    cache = MatrixCache.of(cache)
    track, graph = checked_track(track, max_gap), StateGraph.of(rules)
    stops, codes = [0], []
    for stop, code in greedy_steps(track, graph, max_gap, cache):
        stops.append(stop)
        codes.append(code)
    return CriteriaSegmentation.of(
        track, graph, np.array(stops), np.array(codes), max_gap, cache, segment_greedy
    )


def greedy_steps(
    track: Trajectory,
    graph: StateGraph,
    max_gap: Duration | None,
    cache: MatrixCache,
    from_matrices: bool = False,
) -> Iterator[tuple[int, int]]:
    """Yield each greedy segment's stop and state code, and raise `NoSegmentation` if stuck.

    `from_matrices` does without double-and-search, which is quicker if the cache has them already.
    """
    track = checked_track(track, max_gap)
    stretches = track.stretches
    reaches = [
        partial(double_and_search, state.criterion.segment_test(track, cache))
        if state.criterion.monotonicity == Monotonicity.DECREASING and not from_matrices
        else _reach_in(state.criterion.matrix(track, cache), stretches)
        for state in graph.states.values()
    ]
    follows = [[graph.penalty(a, b) < math.inf for b in graph.states] for a in graph.states]
    for start, end in stretches:
        if start > 0:
            yield start, GAP
        allowed = [True] * len(reaches)
        while start < end:
            stops = [
                reach(start, end) if may_begin else start
                for reach, may_begin in zip(reaches, allowed, strict=True)
            ]
            if max(stops) == start:
                headline = "The greedy strategy is stuck at"
                raise explain_dead_end(track, graph, start, np.array(allowed), end, cache, headline)
            start = max(stops)
            yield start, stops.index(start)
            allowed = follows[stops.index(start)]


def _reach_in(matrix: StartStopMatrix, stretches: list[tuple[int, int]]) -> Reach:
    firsts, lasts = np.transpose(stretches)
    same_stretch = matrix.from_ranges(np.repeat(firsts, lasts - firsts + 1), np.arange(len(matrix)))
    furthest = (matrix & same_stretch).furthest_stops()
    return lambda start, end: furthest.item(start)


def double_and_search(test: SegmentTest, start: int, end: int) -> int:
    """The last stop up to `end` that passes a decreasing test, in O(log(stop - start)) tests."""
    valid, step = start, 1
    while valid + step <= end and test(start, valid + step):
        valid, step = valid + step, 2 * step
    while step := step // 2:
        if valid + step <= end and test(start, valid + step):
            valid += step
    return valid

"""What a stability diagram needs to know of one optimum (Alewijnse §2.7)."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..segmentation import GAP, NO_SEGMENTATION, NoSegmentation
from ..trajectory import Trajectory
from .cache import MatrixCache
from .greedy import greedy_steps
from .rules.criterion import Monotonicity
from .solver import solve_prefixes
from .states import StateGraph

# Double-and-search spends on one segment about what the sweeps spend on this many fixes.
FIXES_PER_GREEDY_SEGMENT = 2_000
# States are fully told apart once the commonest leaves this share of the segments or the steps.
CLEAR_MINORITY = 0.1


class Tally(NamedTuple):
    """The number of segments or `NO_SEGMENTATION`, and how far they tell the states apart.

    `contrast` falls from 1 to 0 as one of several states takes all segments and all steps.
    """

    segments: int
    contrast: float = 1.0


def tally_optimum(track: Trajectory, graph: StateGraph, cache: MatrixCache) -> Tally:
    """Solve in the quickest way that is optimal."""
    kinds = {state.criterion.monotonicity for state in graph.states.values()}
    budget = len(track) // FIXES_PER_GREEDY_SEGMENT
    if budget and kinds == {Monotonicity.DECREASING} and graph.counts_segments_only:
        # Greedy is optimal here (Theorem 2), and up to six times as quick while segments are few.
        try:
            found = list(islice(greedy_steps(track, graph, None, cache), budget))
        except NoSegmentation:
            return Tally(NO_SEGMENTATION)
        if len(found) < budget:
            stops, codes = np.transpose(found)
            return _tally(graph, np.append(0, stops), codes)
    optimum = solve_prefixes(track, graph, None, cache)
    if optimum.dead_end is not None:
        return Tally(NO_SEGMENTATION)
    return _tally(graph, *optimum.segments_to(len(track) - 1))


def _tally(graph: StateGraph, breakpoints: Ints, codes: Ints) -> Tally:
    in_state = codes != GAP
    if len(graph.states) == 1 or not in_state.any():
        return Tally(len(codes))
    segments = np.bincount(codes[in_state])
    steps = np.bincount(codes[in_state], np.diff(breakpoints)[in_state])
    commonest = np.minimum(segments / segments.sum(), steps / steps.sum()).max()
    return Tally(len(codes), min(float(1 - commonest) / CLEAR_MINORITY, 1.0))

"""What a state that prefers the most time earns, which the solver takes off the penalty.

With the fewest segments alone, one long and lenient move can swallow a whole stop.
"""

import math

import numpy as np

from ..arrays import Bools, Floats, Ints
from .dynamic_program import UNREACHABLE
from .matrix import StartStopMatrix
from .states import StateGraph

# What the state's briefest valid segment earns, in transitions. To interrupt another state's
# segment takes two.
WORTH_OF_BRIEFEST = 3
# The worth of a transition where all are free, large enough for rewards to be whole numbers.
NOMINAL_PENALTY = 1_000_000


def time_reward(
    graph: StateGraph, matrices: list[StartStopMatrix], time: Floats, transitions: Ints
) -> tuple[Ints, Ints]:
    """Which states earn, with the terminal one last, and what one would have earned by each fix."""
    wishes = np.array([state.prefer for state in graph.states.values()])
    earns = np.append(wishes == "most time", 0)
    earners = [matrices[state] for state in np.flatnonzero(earns)]
    rivals = [matrices[state] for state in np.flatnonzero(wishes == "longest")]
    briefest = min((_briefest_duration(matrix, time) for matrix in earners), default=math.inf)
    if briefest == math.inf:
        return earns, np.zeros(len(time), np.int64)

    # No step earns more than the briefest segment, so the sum cannot overflow.
    shares = np.minimum(np.diff(time) / briefest, 1)
    # A step that a longest state can take earns nothing, so a stop ends when the animal sets out.
    # It does earn where that state could otherwise swallow a whole valid segment.
    for rival in rivals:
        could_hide = np.any([_covered_steps(rival & earner) for earner in earners], axis=0)
        shares[_covered_steps(rival) & ~could_hide] = 0
    penalties = transitions[..., 0]
    dearest = int(penalties[penalties < UNREACHABLE].max()) or NOMINAL_PENALTY
    rewards = np.rint(shares * (WORTH_OF_BRIEFEST * dearest)).astype(np.int64)
    return earns, np.append(0, np.cumsum(rewards))


def _briefest_duration(matrix: StartStopMatrix, time: Floats) -> float:
    return float((time[matrix.block_stops()] - time[matrix.blocks.last]).min(initial=math.inf))


def _covered_steps(matrix: StartStopMatrix) -> Bools:
    """Whether each step lies in some valid segment."""
    offsets, first, _ = matrix.blocks
    fixes = np.arange(len(matrix))
    # A row's first block has its earliest start. An empty row starts at its own stop.
    earliest = np.where(offsets[1:] > offsets[:-1], np.append(first, 0)[offsets[:-1]], fixes)
    return np.minimum.accumulate(earliest[::-1])[::-1][1:] < fixes[1:]

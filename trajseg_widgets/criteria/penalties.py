"""Transition penalties as whole numbers, so that equal sums tie exactly (Alewijnse §2.6.2)."""

import math

import numpy as np

from ..arrays import Floats, Ints
from .dynamic_program import UNREACHABLE
from .rewards import WORTH_OF_BRIEFEST
from .states import StateGraph

# The digits kept of the largest penalty: as a rule, and at most, which is all that a float has.
USUAL_DIGITS, MOST_DIGITS = 10, 15
# Rounding may move a penalty by this share of the smallest difference between two of them.
ROUNDING_ALLOWED = 1e-3


def transition_counts(graph: StateGraph, fixes: int) -> tuple[Ints, float | None]:
    """What each transition adds to a count, with the terminal state last, and a penalty's unit."""
    names = list(graph.states)
    counted = [np.ones(len(names)), *(np.equal(names, name) for name in graph.fewest)]
    counts = np.zeros((len(names) + 1, len(names) + 1, 1 + len(counted)), np.int64)
    counts[:, :-1, 1:] = np.transpose(counted)
    if graph.counts_segments_only:
        return counts[:, :, 1:].copy(), None
    penalties = np.array([[graph.penalty(source, target) for target in names] for source in names])
    unit = _unit(np.unique([0.0, *penalties[np.isfinite(penalties)]]), fixes)
    counts[:-1, :-1, 0] = np.minimum(np.rint(penalties / unit), UNREACHABLE)
    return counts, unit


def _unit(penalties: Floats, fixes: int) -> float:
    """A power of ten that tells the sorted `penalties` apart, and in which no sum overflows."""
    differences = np.diff(penalties)
    # Penalties such as 0.3 and 0.1 + 0.2 are meant to be equal.
    closest = differences[differences > 4 * np.spacing(penalties[1:])].min(initial=math.inf)
    magnitude = math.ceil(math.log10(penalties[-1] or 1))
    most_digits = min(MOST_DIGITS, int(math.log10(UNREACHABLE / (WORTH_OF_BRIEFEST * fixes))))
    for digits in range(min(USUAL_DIGITS, most_digits), most_digits + 1):
        unit = 10.0 ** max(magnitude - digits, -300)
        if np.abs(np.rint(penalties / unit) * unit - penalties).max() <= ROUNDING_ALLOWED * closest:
            return unit
    raise ValueError(
        f"The transitions' penalties run up to {penalties[-1]:g} but differ by as little as "
        f"{closest:g}, which can't be added up exactly over {fixes:,} fixes. Bring them closer "
        "together. To forbid a transition, leave it out."
    )

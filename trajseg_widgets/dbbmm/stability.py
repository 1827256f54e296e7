"""The exact stability diagram of the penalty (§3.3.3).

The best segmentation with k segments is the line p ↦ -2 log L + kp, and the optimum at each
penalty is the lowest line there (Figure 3.8).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from ..segmentation import Plateau, StabilityCurve
from .probes import Probe, probe_at, probe_between
from .program import AIC_PENALTY, DynamicProgram, Line

Range = tuple[float, float]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PenaltyStability(StabilityCurve):
    """What `penalty_stability` returns: the number of segments at each penalty.

    Each number of segments has a line, its deviance + penalty × segments, and the lowest line
    wins. Steps centred below the AIC's penalty of 2 only fit noise, so they rank last.

    Attributes:
        edges, counts, parameter, unsplit_count, log_scale, spans_extremes: As for any
            `StabilityCurve`.
        line_counts, line_deviances: Each line's number of segments and its -2 log L, with the
            fewest segments first.
        open_edges: While the diagram is being filled in, the edges that may hide more steps.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> ts.penalty_stability(track, max_segments=4).line_counts.tolist()
        [1, 2, 3, 4]
    """

    line_counts: Ints
    line_deviances: Floats
    open_edges: Bools

    @property
    def is_complete(self) -> bool:
        """Whether every step is there."""
        return not self.open_edges.any()

    @property
    def knows_most_stable(self) -> bool:
        """Whether no further solve can change `most_stable`."""
        if self.is_complete:
            return True
        best = self.most_stable
        rivals = _hidden_breadths(self.edges, self.log_scale)[self.open_edges]
        breadth = _on_axis(best.high, self.log_scale) - _on_axis(best.low, self.log_scale)
        return not self._is_trivial(best) and bool(rivals.max() < breadth)

    def _is_trivial(self, plateau: Plateau) -> bool:
        return super()._is_trivial(plateau) or plateau.value < AIC_PENALTY

    def information_at(self, penalties: ArrayLike) -> Floats:
        """The height of the lower envelope: the least information at each penalty.

        Args:
            penalties: One or more penalties within the range of the diagram.
        """
        values = np.asarray(penalties, np.float64)
        counts = self._counts_at(values)
        return self.line_deviances[np.searchsorted(self.line_counts, counts)] + counts * values


def curves_by_penalty(
    solver: DynamicProgram, penalties: Range | None, log_scale: bool
) -> Iterator[PenaltyStability]:
    """Solve only where two known lines cross: a lower line is there, or they are neighbours.

    That takes at most two solves a step. Broad steps come first.
    """
    low, high = penalties or (solver.bic_penalty, solver.penalty_ceiling)
    most = probe_at(solver, low)
    lines = [most.line]
    yield _curve(solver, lines, lines, penalties or (low, 2 * low), log_scale, is_open=[True])
    fewest = probe_at(solver, high)
    # For each line, the probes of it and of the one before it, if another may lie between them.
    unsettled: list[tuple[Probe, Probe] | None] = [None]
    if fewest.line.segments < most.line.segments:
        lines, unsettled = [most.line, fewest.line], [None, _unless_neighbours(most, fewest)]
    while True:
        shown = penalties or (low, _past_last_crossing(lines, low))
        is_open = [pair is not None for pair in unsettled]
        curve = _curve(solver, lines, lines, shown, log_scale, is_open, penalties is None)
        yield curve
        breadths = _hidden_breadths(_edges(lines, shown), curve.log_scale)
        place = int(np.argmax(np.where(is_open, breadths[:-1], -1.0)))
        if (pair := unsettled[place]) is None:
            return
        (before, after), unsettled[place] = pair, None
        found = probe_between(solver, before, after)
        if after.line.segments < found.line.segments < before.line.segments:
            lines.insert(place, found.line)
            pairs = _unless_neighbours(before, found), _unless_neighbours(found, after)
            unsettled[place : place + 1] = pairs


def _unless_neighbours(before: Probe, after: Probe) -> tuple[Probe, Probe] | None:
    return (before, after) if before.line.segments - after.line.segments > 1 else None


def curves_by_count(
    solver: DynamicProgram, max_segments: int, penalties: Range | None, log_scale: bool
) -> Iterator[PenaltyStability]:
    """The lines for every number of segments up to a bound, and their envelope (Theorem 22).

    At low penalties more segments than that would do better. The diagram is true to the solver, so
    it begins where that ends.
    """
    for lines in solver.lines_by_count(max_segments):
        envelope = _lower_envelope(lines)
        low, high = penalties or (solver.bic_penalty, math.inf)
        if penalties is None and len(envelope) > 1:
            low = min(low, envelope[0].crossing(envelope[1]) / 2)
        high = high if penalties else _past_last_crossing(envelope, low)
        yield _curve(solver, lines, envelope, (low, high), log_scale, [True], penalties is None)
    while (beyond := solver.line_at(low)).segments > max_segments:
        beaten_from = min(beyond.crossing(line) for line in envelope)
        if beaten_from <= low:
            break
        low = beaten_from
    if penalties is None:
        high = _past_last_crossing(envelope, low)
    elif low >= high:
        raise ValueError(
            f"Every penalty up to {high:g} gives more than max_segments={max_segments} segments."
        )
    yield _curve(solver, lines, envelope, (low, high), log_scale, [False], penalties is None)


def _lower_envelope(lines: Sequence[Line]) -> list[Line]:
    """Graham's scan over lines by rising count. The envelope runs from left to right, for p > 0."""
    hull: list[Line] = []
    for line in lines:
        if hull and line.deviance >= hull[-1].deviance:
            continue
        while len(hull) > 1 and line.crossing(hull[-1]) >= hull[-1].crossing(hull[-2]):
            hull.pop()
        hull.append(line)
    return hull[::-1]


def _past_last_crossing(envelope: Sequence[Line], low: float) -> float:
    return 2 * max(low, envelope[-1].crossing(envelope[-2]) if len(envelope) > 1 else low)


def _edges(envelope: Sequence[Line], shown: Range) -> Floats:
    counts, deviances = (np.array(column) for column in zip(*envelope, strict=True))
    crossings = np.clip(-np.diff(deviances) / np.diff(counts), *shown)
    return np.maximum.accumulate(np.concatenate([shown[:1], crossings, shown[1:]]))


def _on_axis(penalties: ArrayLike, log_scale: bool) -> Floats:
    return np.log(penalties) if log_scale else np.asarray(penalties)


def _hidden_breadths(edges: Floats, log_scale: bool) -> Floats:
    """For each edge, the breadth of the steps on both sides, within which any hidden step lies."""
    places = np.pad(_on_axis(edges, log_scale), 1, mode="edge")
    return places[2:] - places[:-2]


def _curve(
    solver: DynamicProgram,
    lines: Sequence[Line],
    envelope: Sequence[Line],
    shown: Range,
    log_scale: bool,
    is_open: Sequence[bool],
    ends_at_fewest: bool = False,
) -> PenaltyStability:
    """`is_open` tells of each step's left edge, or of all at once."""
    edges, counts = _edges(envelope, shown), np.array([line.segments for line in envelope])
    visible = np.flatnonzero(np.diff(edges) > 0)
    # A step without breadth is left out, and its edge is one with the next.
    open_before = np.cumsum(np.append(np.broadcast_to(is_open, len(counts)), False))
    kept_edges = np.append(visible, len(counts))
    line_counts, line_deviances = (np.array(column) for column in zip(*sorted(lines), strict=True))
    return PenaltyStability(
        edges=edges[kept_edges],
        counts=counts[visible],
        parameter="penalty",
        unsplit_count=int(counts[-1]) if ends_at_fewest else solver.unsplit_count,
        log_scale=log_scale and shown[0] > 0,
        line_counts=line_counts,
        line_deviances=line_deviances,
        open_edges=np.diff(open_before[kept_edges], prepend=0) > 0,
    )

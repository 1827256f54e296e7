"""Rules that depend on one number, solved on one track (Alewijnse §2.7)."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from ..parallel import map_jobs, usable_cores
from ..segmentation import NoSegmentation, Plateau, Segmentation
from ..segmentation.segmentation import GAP_STATE
from ..trajectory import Trajectory
from .cache import MatrixCache
from .rules.criterion import Criterion
from .solver import segment
from .states import StateGraph
from .tally import Tally, tally_optimum

RulesFor = Callable[[Any], Criterion | StateGraph]

# With fewer fixes, a solve is mostly Python, which threads can't share. With more, each solve
# takes a hundred megabytes or more, and slows down the slider that the diagram belongs to.
FIXES_FOR_THREADS = range(20_000, 500_000)
# Each solve that runs holds a table of its own, so many cores would cost memory.
MOST_SOLVES_AT_ONCE = 4
# Two segmentations tell the same story if their fixes' states agree with at least this kappa, and
# at most this share of the distance, and of the time, has another state.
LEAST_KAPPA, MOST_RELABELLED = 0.92, 0.05


@dataclass(frozen=True, eq=False)
class RuleFamily:
    """The rules `rules_for(value)` on `track`. `first_criteria` are those of the first tally."""

    track: Trajectory
    rules_for: RulesFor
    whole_numbers: bool
    cache: MatrixCache
    first_criteria: set[Criterion] = field(default_factory=set, init=False)

    def graph(self, value: float) -> StateGraph:
        """The rules for a value."""
        if self.whole_numbers:
            return StateGraph.of(self.rules_for(round(value)))
        try:
            rules = self.rules_for(float(value))
        except TypeError as error:
            error.add_note("If the parameter counts something, give whole_numbers=True.")
            raise
        return StateGraph.of(rules)

    def tally(self, value: float) -> Tally:
        """What a stability diagram shows for a value."""
        return self._tally(self.graph(value))

    def _tally(self, graph: StateGraph) -> Tally:
        tally = tally_optimum(self.track, graph, self.cache)
        self._forget(graph)
        return tally

    def solve(self, value: float, *, keep: bool = True) -> Segmentation:
        """The segmentation for a value. Without `keep`, its matrices don't stay in the cache."""
        graph = self.graph(value)
        try:
            return segment(self.track, graph, cache=self.cache)
        finally:
            if not keep:
                self._forget(graph)

    def _forget(self, graph: StateGraph) -> None:
        """A matrix that depends on the value is not needed again, and would crowd out others."""
        used = {part for state in graph.states.values() for _, part in state.criterion.walk()}
        if not self.first_criteria:
            self.first_criteria.update(used)
        self.cache.discard(self.track, used - self.first_criteria)

    def tally_some(self, values: Iterable[float]) -> dict[float, Tally]:
        """The tally of the first value, and of as many more as can be had side by side."""
        if len(self.track) not in FIXES_FOR_THREADS or usable_cores() == 1:
            return {value: self.tally(value) for value in islice(values, 1)}
        graphs = {value: self.graph(value) for value in islice(values, MOST_SOLVES_AT_ONCE)}
        tallies = map_jobs(self._tally, graphs.values())
        return dict(zip(graphs, tallies, strict=True))

    def alike(self, value: float, plateaus: Iterable[Plateau]) -> Iterator[Plateau]:
        """The plateaus in whose middle the track has much the same states as at `value`."""
        try:
            present = self.solve(value)
        except NoSegmentation:  # Then there are no states to keep.
            present = None
        for plateau in plateaus:
            with suppress(NoSegmentation):
                result = self.solve(plateau.value)
                if present is None or _tell_the_same_story(present, result):
                    yield plateau


def _tell_the_same_story(a: Segmentation, b: Segmentation) -> bool:
    """A long flight can have few fixes, so agreement fix by fix is not enough."""
    agreement = b.agreement(a.labels)
    if agreement.fraction < 1 and not agreement.kappa >= LEAST_KAPPA:
        return False
    cuts = np.union1d(a.breakpoints, b.breakpoints)
    before, after = (
        np.array(each.states)[np.searchsorted(each.breakpoints, cuts[:-1], side="right") - 1]
        for each in (a, b)
    )
    pieces = np.diff([a.track.distance_along[cuts], a.track.time[cuts]])
    relabelled, observed = pieces[:, before != after], pieces[:, before != GAP_STATE]
    return bool((relabelled.sum(axis=1) <= MOST_RELABELLED * observed.sum(axis=1)).all())

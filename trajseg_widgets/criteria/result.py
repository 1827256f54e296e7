"""A segmentation by criteria, with the outliers and disks that its segments relied on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Bools, Ints
from ..checks import check_positive
from ..segmentation import GAP, Segmentation
from ..segmentation.findings import Circles, Confinement
from ..trajectory import Duration, Trajectory
from ..trajectory.place import Place
from .cache import MatrixCache
from .intervals import breakpoint_ranges
from .rules.criterion import And, Criterion, Or
from .rules.disk import Disk, enclosing_circles
from .rules.place import Near, PlaceCriterion
from .states import StateGraph


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CriteriaSegmentation(Segmentation):
    """What `segment` and `segment_greedy` return: a `Segmentation` that knows its rules.

    Args:
        track, breakpoints, state_names, state_codes, longest_states: As for `Segmentation`.
        graph: The rules, as a `StateGraph`. A bare criterion is the one state "segment".
        max_gap: The `max_gap` that the solver was given.
        cache: The matrices of the rules' clauses.
        solver: `segment` or `segment_greedy`.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 5, 2, 900, 4, 1], [0] * 6, range(6))
        >>> result = ts.segment(track, ts.criteria.Disk(10, outliers=1))
        >>> result.outlier_fixes.tolist(), result.circles.radius.tolist()
        ([3], [2.5])
    """

    graph: StateGraph
    max_gap: Duration | None
    cache: MatrixCache
    solver: Callable[..., Segmentation]

    @classmethod
    def of(
        cls,
        track: Trajectory,
        graph: StateGraph,
        breakpoints: Ints,
        codes: Ints,
        max_gap: Duration | None,
        cache: MatrixCache,
        solver: Callable[..., Segmentation],
    ) -> Self:
        """The result with the names and preferences of the graph's states.

        Args:
            track, graph, breakpoints, max_gap, cache, solver: As for the class.
            codes: Each segment's state, as an index into the graph's states.
        """
        longest = (name for name, state in graph.states.items() if state.prefer == "longest")
        return cls(
            track=track,
            breakpoints=breakpoints,
            state_names=tuple(graph.states),
            state_codes=codes,
            longest_states=frozenset(longest),
            graph=graph,
            max_gap=max_gap,
            cache=cache,
            solver=solver,
        )

    @property
    def penalty(self) -> float:
        """The sum of the penalties of the transitions. Those to and from a gap are free."""
        names = self.state_names
        penalties = np.array([[self.graph.penalty(a, b) for b in names] for a in names])
        before, after = self.state_codes[:-1], self.state_codes[1:]
        return float(penalties[before, after][(before != GAP) & (after != GAP)].sum())

    @property
    def outlier_fixes(self) -> Ints:
        """The fixes whose values a segment had to set aside, in rising order."""
        return np.flatnonzero(np.bincount(self._outliers % len(self.track)))

    @property
    def outliers(self) -> Ints:
        """How many fixes each segment had to set aside."""
        return np.bincount(self._outliers // len(self.track), minlength=len(self))

    @cached_property
    def circles(self) -> Circles:
        """The smallest enclosing circle of each segment valid by a `Disk`, less its outliers."""
        disks = [(c, segments) for c, segments in self._clauses_relied_on() if isinstance(c, Disk)]
        return enclosing_circles(self.track, self.breakpoints, disks)

    @property
    def place_circles(self) -> list[tuple[Place, float]]:
        return circles_of(self.graph)

    @property
    def chosen_colours(self) -> dict[str, str | None]:
        return {name: state.colour for name, state in self.graph.states.items()}

    def breakpoint_intervals(self, spread: float = 0.2) -> pd.DataFrame:
        """How early and how late each breakpoint falls when the rules' numbers change a little.

        Each number is changed in turn, which takes four solves for each. The result shows how much
        a date rests on those numbers. It is no confidence interval.

        Args:
            spread: The greatest change either way, as a share of the number. The default is 0.2.

        Returns:
            A row for each breakpoint, with its `fix`, the `earliest_fix` and `latest_fix` to which
            it moved, and their times `earliest` and `latest`.
        """
        if check_positive("spread", spread) >= 1:
            raise ValueError(f"spread must be below 1 (0.2 is 20%), but is {spread}.")
        solve = partial(self.solver, self.track, cache=self.cache.copy())
        earliest, latest = breakpoint_ranges(self, self.graph, solve, spread)
        times = self.track.timestamps
        fixes = {"fix": self.breakpoints, "earliest_fix": earliest, "latest_fix": latest}
        return pd.DataFrame(fixes | {"earliest": times[earliest], "latest": times[latest]})

    def confinement(self, state: str | None) -> Confinement | None:
        """The circle of the narrowest `Near` that the state must meet, or else of such a `Disk`.

        Args:
            state: The state's name.
        """
        required = self._required_clauses(state)
        around_places = [Confinement(c.radius, c.place) for c in required if isinstance(c, Near)]
        anywhere = [Confinement(c.radius) for c in required if isinstance(c, Disk)]
        return min(around_places or anywhere, default=None)

    def _required_clauses(self, state: str | None) -> tuple[Criterion, ...]:
        return And(self.graph.states[state].criterion).parts if state in self.graph.states else ()

    def _continues_bout(self) -> Bools:
        continues, ends = super()._continues_bout(), self.breakpoints
        for code, state in enumerate(self.state_names):
            later = np.flatnonzero(continues & (self.state_codes[1:] == code))
            disks = [c for c in self._required_clauses(state) if isinstance(c, Disk)]
            if len(later) == 0 or not disks:
                continue
            fits = And(*disks).matrix(self.track, self.cache)
            continues[later] = fits.holds(ends[later], ends[later + 2])
            # Each pair may fit while three in a row don't, so bouts grow from their first segment.
            start = 0
            for k in later[continues[later]].tolist():
                start = start if k and continues[k - 1] else ends[k]
                continues[k] = fits[start, ends[k + 2]]
        return continues

    def extra_columns(self) -> dict[str, ArrayLike]:
        return {"outliers": self.outliers}

    @cached_property
    def _outliers(self) -> Ints:
        """Each outlier once, as its segment times the number of fixes, plus its fix."""
        found = [np.empty(0, np.int64)]
        for clause, segments in self._clauses_relied_on():
            starts, stops = self.breakpoints[segments], self.breakpoints[segments + 1]
            fixes, owners = clause.find_outliers(self.track, starts, stops, self.cache)
            found.append(segments[owners] * len(self.track) + fixes)
        keys = np.sort(np.concatenate(found))  # np.unique would hash them, ten times as slowly.
        return keys[np.diff(keys, prepend=-1) > 0]

    def _clauses_relied_on(self) -> Iterator[tuple[Criterion, Ints]]:
        for code, state in enumerate(self.graph.states.values()):
            yield from self._credit(state.criterion, np.flatnonzero(self.state_codes == code))

    def _credit(self, criterion: Criterion, segments: Ints) -> Iterator[tuple[Criterion, Ints]]:
        """The clauses that make `segments` valid. Of alternatives, the first that holds counts."""
        if isinstance(criterion, And):
            for part in criterion.parts:
                yield from self._credit(part, segments)
        elif isinstance(criterion, Or):
            for part in criterion.parts[:-1]:
                matrix = part.matrix(self.track, self.cache)
                holds = matrix.holds(self.breakpoints[segments], self.breakpoints[segments + 1])
                yield from self._credit(part, segments[holds])
                segments = segments[~holds]
            yield from self._credit(criterion.parts[-1], segments)
        else:
            yield criterion, segments


def circles_of(graph: StateGraph) -> list[tuple[Place, float]]:
    """The place and radius of each `Near` and `Away` in the rules, without repeats."""
    clauses = (clause for state in graph.states.values() for clause in state.criterion.clauses())
    return [*dict.fromkeys((c.place, c.radius) for c in clauses if isinstance(c, PlaceCriterion))]

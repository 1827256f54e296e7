"""The forms of rules that are tried: a few to start from, and small changes to a form.

In a form, each state's criterion is one clause, or several that must all hold. The last state also
takes any single step (see `Vocabulary.rules_of`), so the rules have a segmentation on every track.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from operator import and_
from typing import Literal

import numpy as np

from ...arrays import Floats, Ints
from ...criteria import (
    AngularRange,
    AtLeast,
    AtMost,
    Criterion,
    Disk,
    MaxPoints,
    MinDuration,
    MinLength,
    Parameter,
    State,
    StateGraph,
)
from ...trajectory import Trajectory

Preference = Literal["longest", "shortest"]

MOST_CLAUSES = 3
ON_COURSE = AngularRange("heading", 1.6, outlier_fraction=0.2, tolerance=0.1)
SINGLE_STEP = MaxPoints(2)
MEASURED_BOUTS = 200


class Vocabulary:
    """The clauses that could describe each label, with values that are typical of its fixes."""

    def __init__(
        self, track: Trajectory, labels: Ints, names: list[str], attributes: Sequence[str]
    ) -> None:
        self.track, self.attributes = track, attributes
        self.fixes = {name: labels == code for code, name in enumerate(names)}
        self.fixes = {name: fixes for name, fixes in self.fixes.items() if fixes.any()}
        self.clauses = {name: self._typical_clauses(name) for name in self.fixes}
        self.by_speed = list(self._bands("speed"))

    def rules_of(self, form: StateGraph) -> StateGraph:
        """Whatever no state accepts goes to the form's last one, a step at a time.

        States take their colours in turn. As in suggested rules, the slowest is listed first and
        the fastest second, so resting and moving keep their colours.
        """
        name, state = [*form.states.items()][-1]
        states = form.states | {name: replace(state, criterion=state.criterion | SINGLE_STEP)}
        slowest, *others, fastest = self.by_speed
        return StateGraph({name: states[name] for name in (slowest, fastest, *others)})

    def typical_value(self, parameter: Parameter) -> float | None:
        """A value for one number of given rules, from the labels alone; None if they have none."""
        for clause in self.clauses.get(parameter.state, ()):
            if _subject(clause) == _subject(parameter.clause):
                return getattr(clause, parameter.field.name) or None
        return None

    def _quantile(self, attribute: str, name: str, share: float) -> float:
        values = self.track.attribute(attribute)[self.fixes[name]]
        values = values[np.isfinite(values)]
        return float(np.quantile(values, share)) if len(values) else 0.0

    def _typical_clauses(self, name: str) -> list[Criterion]:
        duration, length, radius = self._bout_sizes(name)
        clauses: list[Criterion] = [
            Disk(np.median(radius)),
            MinDuration(np.quantile(duration, 0.25) / 2),
            MinLength(np.quantile(length, 0.25) / 2),
            ON_COURSE,
        ]
        for attribute in self.attributes:
            clauses.append(AtLeast(attribute, self._quantile(attribute, name, 0.1)))
            clauses.append(AtMost(attribute, self._quantile(attribute, name, 0.9)))
        return clauses

    def _bout_sizes(self, name: str) -> tuple[Floats, Floats, Floats]:
        """The duration, length and rough radius of the label's bouts."""
        track, inside = self.track, self.fixes[name][:-1].copy()
        inside[track.gaps] = False
        edges = np.flatnonzero(np.diff(inside, prepend=False, append=False))
        if not len(edges):
            return np.zeros(1), np.zeros(1), np.zeros(1)
        firsts, lasts = edges.reshape(-1, 2)[:: 1 + len(edges) // (2 * MEASURED_BOUTS)].T
        spans = [
            np.ptp(track.cartesian[a : b + 1], axis=0) for a, b in zip(firsts, lasts, strict=True)
        ]
        return (
            track.time[lasts] - track.time[firsts],
            track.distance_along[lasts] - track.distance_along[firsts],
            np.linalg.norm(spans, axis=1) / 2,
        )

    def first_forms(self) -> Iterator[StateGraph]:
        """Bands of each attribute, and the thesis's stops and flights, with ties either way."""
        for criteria in [*map(self._bands, self.attributes), *self._stops_and_moves()]:
            lowest, *_, highest = criteria
            for longest, last in product((lowest, highest), repeat=2):
                order = [*(name for name in criteria if name != last), last]
                yield StateGraph(
                    {
                        name: State(criteria[name], "longest" if name == longest else "shortest")
                        for name in order
                    }
                )

    def _bands(self, attribute: str) -> dict[str, Criterion]:
        """The labels from the lowest values to the highest, each within bounds that overlap."""
        names = sorted(self.fixes, key=lambda name: self._quantile(attribute, name, 0.5))
        bands: dict[str, Criterion] = {}
        for name in names:
            floor = AtLeast(attribute, self._quantile(attribute, name, 0.1))
            ceiling = AtMost(attribute, self._quantile(attribute, name, 0.9))
            bands[name] = {names[0]: ceiling, names[-1]: floor}.get(name, floor & ceiling)
        return bands

    def _stops_and_moves(self) -> Iterator[dict[str, Criterion]]:
        """The slowest label stays in a disk, and the fastest keeps up its speed or its course."""
        bands = self._bands("speed")
        slowest, *_, fastest = bands
        disk, duration, *_ = self.clauses[slowest]
        yield bands | {slowest: disk & duration}
        yield bands | {slowest: disk & duration, fastest: ON_COURSE}

    def changes(self, form: StateGraph) -> Iterator[StateGraph]:
        """The forms that differ in one thing: a clause, an allowance for outliers, or a tie."""
        for name, state in form.states.items():
            other: Preference = "longest" if state.prefer == "shortest" else "shortest"
            yield _with_state(form, name, replace(state, prefer=other))
            yield StateGraph({n: s for n, s in form.states.items() if n != name} | {name: state})
            for clauses in self._clause_changes(name, state.criterion.clauses()):
                yield _with_state(form, name, replace(state, criterion=reduce(and_, clauses)))

    def _clause_changes(self, name: str, held: list[Criterion]) -> Iterator[list[Criterion]]:
        unused = [new for new in self.clauses[name] if _subject(new) not in map(_subject, held)]
        if len(held) < MOST_CLAUSES:
            yield from ([*held, new] for new in unused)
        for position, clause in enumerate(held):
            before, after = held[:position], held[position + 1 :]
            if before or after:
                yield before + after
            else:
                yield from ([new] for new in unused)
            if isinstance(clause, AtLeast | AtMost):
                yield [*before, replace(clause, outliers=int(not clause.outliers)), *after]


def _subject(clause: Criterion) -> tuple[type, str]:
    return type(clause), getattr(clause, "attribute", "")


def _with_state(form: StateGraph, name: str, state: State) -> StateGraph:
    return StateGraph(form.states | {name: state})

"""An algorithm's run on one input, recorded as steps with words and pictures."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from ...display.drawing import Drawing, RowList
from ...trajectory.units import format_number
from .tracing import Enough, Function, Listing, Moment, Statement, listing_of, uncompiled, watch

# A run of up to this many passes is recorded whole. A longer one is recorded a few at a time.
MOST_PASSES_WHOLE = 40
PASSES_BEFORE, PASSES_AFTER = 1, 4
# One pass can go round an inner loop for every fix. Past this many steps it runs on unseen.
MOST_INNER_STEPS = 300
UNSEEN = "(The inner loops ran on, too long to show.) "

Panes = dict[str, Drawing | RowList]
Narration = TypeVar("Narration", bound=Callable[[Any, Moment], str | None])


class Call(NamedTuple):
    """A function's arguments, and the local variables that earlier passes would hand on."""

    arguments: Sequence[Any]
    carried: dict[str, Any] | None = None


@dataclass(frozen=True, eq=False)
class Step:
    """One statement that has just run. `cursor` is for the view's own picture."""

    statement: Statement
    sentence: str
    values: str
    panes: Panes
    cursor: dict[str, Any]


def says(*phrases: str) -> Callable[[Narration], Narration]:
    """Mark a method as the narration of the statements whose source holds one of the phrases.

    It returns a sentence, or None to pass over the statement.
    """

    def mark(method: Narration) -> Narration:
        method.phrases = phrases  # type: ignore[attr-defined]
        return method

    return mark


class Run(ABC):
    """`function` goes through the numbered `passes` of its main loop, and steps `into` helpers.

    A subclass says what each statement did, and draws the variables. It computes nothing itself.
    """

    pass_name: ClassVar[str]
    function: Function
    into: Sequence[Function] = ()

    @property
    @abstractmethod
    def passes(self) -> range:
        """The numbers that the passes go by."""

    @abstractmethod
    def call(self, skipped: int) -> Call:
        """The arguments as they stand after `skipped` passes, which run compiled."""

    @abstractmethod
    def panes(self, moment: Moment) -> Panes:
        """Pictures of the variables, by title."""

    def cursor(self, moment: Moment) -> dict[str, Any]:
        """What the view's own picture marks, as plain values."""
        return {}

    def place(self, number: int) -> str:
        """Such as "Row 5 of 12"."""
        return f"{self.pass_name.capitalize()} {number:,} of {self.passes[-1]:,}"

    @property
    def is_short(self) -> bool:
        return len(self.passes) <= MOST_PASSES_WHOLE

    @property
    def listings(self) -> list[Listing]:
        return [listing_of(uncompiled(f).__code__) for f in (self.function, *self.into)]

    @cached_property
    def narrations(self) -> dict[Statement, Callable[[Any, Moment], str | None]]:
        """The method for each statement that has one."""
        methods = [getattr(type(self), name) for name in dir(type(self))]
        return {
            statement: method
            for method in methods
            for listing in self.listings
            for statement in listing.statements
            if any(phrase in statement.text for phrase in getattr(method, "phrases", ()))
        }

    def nearest_pass(self, number: int) -> int:
        return min(max(number, self.passes[0]), self.passes[-1])

    def record(self, number: int, alone: bool = False) -> dict[int, list[Step]]:
        """The steps of all passes of a short run, or of those around `number`, or of it `alone`."""
        place = self.passes.index(self.nearest_pass(number))
        around = slice(max(place - PASSES_BEFORE, 0), place + PASSES_AFTER + 1)
        wanted = self.passes if self.is_short else self.passes[around]
        wanted = self.passes[place : place + 1] if alone else wanted
        recorded: dict[int, list[Step]] = {}
        # A narrator keeps notes as it goes, and two threads may record at once.
        narrations, narrator, inner_steps = self.narrations, copy(self), 0

        def note(moment: Moment) -> None:
            nonlocal inner_steps
            if self.passes[moment.number] not in wanted:
                raise Enough
            is_inner = len(moment.frames) > 1 or moment.statement.loops > 1
            is_cut_short = inner_steps >= MOST_INNER_STEPS
            narrate = None if is_inner and is_cut_short else narrations.get(moment.statement)
            if said := narrate and narrate(narrator, moment):
                inner_steps = inner_steps + 1 if is_inner else 0
                words = UNSEEN * is_cut_short + said, _values(moment)
                step = Step(
                    moment.statement, *words, narrator.panes(moment), narrator.cursor(moment)
                )
                recorded.setdefault(self.passes[moment.number], []).append(step)

        narrator.run_passes(wanted, note)
        return recorded

    def run_passes(self, wanted: range, watcher: Callable[[Moment], None]) -> None:
        """Run the function from the first pass that is wanted, until `watcher` has enough."""
        skipped = wanted[0] - self.passes[0]
        arguments, carried = self.call(skipped)
        watch(
            self.function, arguments, watcher, into=self.into, first_pass=skipped, carried=carried
        )


def _values(moment: Moment) -> str:
    """The running function's numbers, such as "first = 0, last = 5". The statement's come first."""
    named = re.findall(r"\w+", moment.statement.text)
    variables = sorted(moment.frames[-1].items(), key=lambda item: item[0] not in named)
    return ", ".join(
        f"{name} = {format_number(float(value)) if isinstance(value, float) else value}"
        for name, value in variables
        if isinstance(value, int | float | np.integer | np.bool_)
    )

"""The searches on one sample, each with all of its labels or without one fold of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...criteria import Kind, StateGraph
from .examples import UNLABELLED, Example
from .forms import SINGLE_STEP, Vocabulary
from .ladders import Ladders
from .search import noise_of, search_forms, search_numbers
from .trials import Trials
from .tuning import tunable

Report = Callable[[], object]


class Fitter:
    """A `fold` of None holds nothing out. Each `report` is called before every trial."""

    def __init__(
        self, sample: Example, names: list[str], attributes: Sequence[str], seed: int
    ) -> None:
        self.sample, self.names, self.attributes, self.seed = sample, names, attributes, seed
        self.ladders, self.trials = Ladders(sample.track), Trials(sample, names)

    def fit_form(self, fold: int | None, report: Report) -> StateGraph:
        """The best form, with its numbers."""

        def score(graph: StateGraph) -> float:
            report()
            return self.trials.score(graph, fold)

        noise = noise_of(self._known(fold))
        return search_forms(self._vocabulary(fold), self.ladders, score, noise, self.seed)

    def fit_numbers(self, rules: StateGraph, fold: int | None, report: Report) -> StateGraph:
        """The best numbers for a given form."""

        def score(graph: StateGraph) -> float:
            report()
            # A given form may leave a track with no segmentation, which is worse than any kappa.
            return self.trials.score(graph, fold) - 2 * self.trials.fragility(graph)

        # The given numbers may have been chosen with all the labels in view.
        start = rules if fold is None else self._with_fresh_numbers(rules, fold)
        return search_numbers(start, self.ladders, score, noise_of(self._known(fold)), self.seed)

    def would_find_form_of(self, rules: StateGraph, report: Report) -> bool:
        """Whether the search arrives at this very form, which has then seen all the labels too."""
        clauses = [
            clause for state in rules.states.values() for clause in state.criterion.clauses()
        ]
        if SINGLE_STEP not in clauses or rules.transitions or set(rules.states) != set(self.names):
            return False
        found = self.fit_form(None, report)
        return self._with_fresh_numbers(rules, None) == self._with_fresh_numbers(found, None)

    def _with_fresh_numbers(self, rules: StateGraph, fold: int | None) -> StateGraph:
        """The bare form, with numbers from the known labels. Counts belong to the form."""
        vocabulary = self._vocabulary(fold)
        for parameter in tunable(rules):
            if parameter.field.kind is not Kind.COUNT:
                rungs = self.ladders.rungs(parameter.clause, parameter.field)
                value = vocabulary.typical_value(parameter) or rungs[len(rungs) // 2]
                rules = rules.with_parameter(parameter, value)
        return replace(rules, states={n: replace(s, colour=None) for n, s in rules.states.items()})

    def _known(self, fold: int | None) -> Ints:
        return np.where(self.sample.folds == fold, UNLABELLED, self.sample.labels)

    def _vocabulary(self, fold: int | None) -> Vocabulary:
        return Vocabulary(self.sample.track, self._known(fold), self.names, self.attributes)

"""The two searches: for a form and its numbers, and for the numbers of a given form.

Both take `noise`, the gain in kappa that these labels could show by luck. It is what each further
number in the rules must earn, and the depth of a plateau.
"""

import numpy as np

from ...arrays import Ints
from ...criteria import StateGraph
from .examples import UNLABELLED
from .forms import Vocabulary
from .ladders import Ladders
from .trials import Score
from .tuning import Tuner, tunable

FORMS_KEPT = 3
CHANGES_TUNED = 6


def noise_of(labels: Ints) -> float:
    """Fixes of one bout go right or wrong together, so luck counts for more with few bouts."""
    bouts = np.count_nonzero(np.diff(labels[labels != UNLABELLED])) + 1
    return min(0.002 + 0.3 / bouts, 0.03)


def search_forms(
    vocabulary: Vocabulary, ladders: Ladders, merit: Score, noise: float, seed: int
) -> StateGraph:
    """Tune the first forms roughly, and improve the best of them one change at a time."""

    def score(form: StateGraph) -> float:
        return merit(vocabulary.rules_of(form)) - noise * len(tunable(form))

    def tuned(form: StateGraph, *strides: int) -> StateGraph:
        tuner = Tuner(form, ladders, score)
        return tuner.graph(tuner.climb(tuner.start, strides))

    def explored(form: StateGraph) -> StateGraph:
        tuner = Tuner(form, ladders, score)
        return tuner.graph(tuner.climb(tuner.best_nearby(tuner.start, seed), (4, 2)))

    def improved(form: StateGraph) -> StateGraph:
        while True:
            changed = (tuned(change) for change in vocabulary.changes(form))
            promising = sorted(changed, key=score, reverse=True)[:CHANGES_TUNED]
            best = max((tuned(change, 4, 2, 1) for change in promising), key=score)
            if score(best) <= score(form):
                return form
            form = best

    first = sorted(map(explored, vocabulary.first_forms()), key=score, reverse=True)
    finalists = [Tuner(improved(tuned(form, 2, 1)), ladders, score) for form in first[:FORMS_KEPT]]
    settled = [(tuner, tuner.settle(tuner.start, noise)) for tuner in finalists]
    tuner, rungs = max(settled, key=lambda pair: pair[0].score_around(pair[1]))
    return vocabulary.rules_of(tuner.graph(rungs))


def search_numbers(
    rules: StateGraph, ladders: Ladders, merit: Score, noise: float, seed: int
) -> StateGraph:
    """Climb from the given numbers, and from random ones in case those are far off."""
    tuner = Tuner(rules, ladders, merit)
    near, far = tuner.climb(tuner.start, (2, 1)), tuner.climb(tuner.best_nearby(tuner.start, seed))
    is_better = tuner.score_around(far) > tuner.score_around(near) + noise * len(far)
    return tuner.graph(tuner.settle(far if is_better else near, noise))

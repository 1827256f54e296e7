"""`fit_rules`: rules whose states are the given labels, and how well they do on unseen ones."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from ...criteria import StateGraph, segment
from ...parallel import Progress
from ...segmentation import Agreement, NoSegmentation
from ...segmentation.agreement import compare_labels
from ...trajectory import Duration, Trajectory
from ...trajectory.attributes import DERIVED_ATTRIBUTES
from .chance import chance_of_agreement, chance_of_contrast
from .examples import Example, Examples
from .fitter import Fitter
from .sample import joined_sample

# Rules are of no use below this kappa on held-out labels, or if luck reaches theirs this often.
LEAST_KAPPA, MOST_CHANCE = 0.1, 0.025
# With fewer bouts of a label than this, good rules often fail that test too.
ENOUGH_BOUTS = 6
TOO_FEW_BOUTS = (
    "There are too few bouts to show that these rules beat chance on other bouts. "
    "Label more before you rely on them."
)
FORM_UNTESTED = "This tests the numbers, but not the choice of their form."
UNSEGMENTED = "no segmentation"

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class FittedRules:
    """What `fit_rules` found.

    Attributes:
        rules: The rules, fitted on all the labels.
        agreement: Each label compared with rules that were fitted without it.
        held_out: What was left out together: "individuals" or "bouts".
        caveat: What that agreement cannot show, as with too few bouts; empty as a rule.
    """

    rules: StateGraph
    agreement: Agreement
    held_out: str
    caveat: str = ""

    def describe(self) -> str:
        """The agreement, and how it was measured."""
        return f"On held-out {self.held_out}: {self.agreement.describe()}. {self.caveat}".strip()

    def __repr__(self) -> str:
        return f"{self.rules!r}\n{self.describe()}"


def fit_rules(
    tracks: Mapping[str, Trajectory] | Trajectory,
    labels: Any,
    rules: StateGraph | None = None,
    *,
    attributes: Sequence[str] = ("speed",),
    max_gap: Duration | None = None,
    seed: int = 0,
    progress: Progress = True,
) -> FittedRules:
    """Find a small state graph that reproduces the labels, with the highest Cohen's kappa.

    Args:
        tracks: A track, or a mapping from individuals to tracks.
        labels: A column's name, one label for each fix of a single track, or a mapping from
            individuals to such labels. Fixes without a label are left free.
        rules: A `StateGraph` whose states are named as the labels. Only its numbers are then
            tuned. By default the form is searched too, from disks, durations, lengths, headings
            and bounds on `attributes`.
        attributes: What may get bounds when the form is searched. The default is speed alone.
            Recorded columns serve too, such as an activity count.
        max_gap: The longest step that is no gap, such as "12h". By default, each track's own.
        seed: The seed of the folds, the sample and the search; 0 by default.
        progress: Whether to show a progress bar, as by default, or a function to call with the
            searches done and their total. That function may raise to stop the search.

    Returns:
        A `FittedRules`, with the `rules` and their cross-validated `agreement`.

    Raises:
        ValueError: If there are too few labelled bouts, or no rules do better than chance.

    Example:
        >>> goose = ts.datasets.simulate_goose().track
        >>> fit = ts.fit_rules(goose, "true_state", progress=False)
        >>> list(fit.rules.states), fit.agreement.kappa > 0.8
        (['stopover', 'flight'], True)
    """
    tracks = {tracks.name: tracks} if isinstance(tracks, Trajectory) else tracks
    if not isinstance(tracks, Mapping):
        raise TypeError(f"tracks must map names to trajectories, not be {type(tracks).__name__}.")
    random = np.random.default_rng(seed)
    examples = Examples.gather(tracks, labels, max_gap, random)
    attributes = [attributes] if isinstance(attributes, str) else list(attributes)
    if rules is not None:
        rules = _with_states_for(examples.names, rules)
        clauses = (part for state in rules.states.values() for part in state.criterion.clauses())
        bounded = (clause.attribute for clause in clauses if hasattr(clause, "attribute"))
        attributes += [name for name in bounded if name not in (*DERIVED_ATTRIBUTES, *attributes)]
    sample = joined_sample(examples.each, attributes, random)
    fitter = Fitter(sample, examples.names, attributes, seed)

    with _reporter(progress, 1 + examples.n_folds) as report:
        search = fitter.fit_form if rules is None else partial(fitter.fit_numbers, rules)
        final = search(None, partial(report, 0))
        # A form that was found from these labels must be found again without each fold.
        is_searched = rules is None or fitter.would_find_form_of(rules, partial(report, 0))
        search = fitter.fit_form if is_searched else search
        by_fold = [search(fold, partial(report, 1 + fold)) for fold in range(examples.n_folds)]
        report(1 + examples.n_folds)
    # Given rules may have no segmentation at any values, and the solver's error says where.
    for example in examples.each if rules is not None else ():
        segment(example.track, final)
    found = [_held_out_labels(example, by_fold) for example in examples.each]
    agreement = Agreement.pooled(map(compare_labels, found, examples.given))
    held_out = "individuals" if examples.by_individual else "bouts"
    fit = FittedRules(final, agreement, held_out, "" if is_searched else FORM_UNTESTED)
    if agreement.kappa >= LEAST_KAPPA and _chance(examples, found, random) <= MOST_CHANCE:
        return fit
    return _unproven(fit, examples, sample, {"speed", *attributes})


def _chance(examples: Examples, found: list[pd.Categorical], random: np.random.Generator) -> float:
    given = np.concatenate([example.labels for example in examples.each])
    codes = np.concatenate([part.set_categories(examples.names).codes for part in found])
    return chance_of_agreement(given, codes, np.concatenate(examples.bouts), random)


def _unproven(
    fit: FittedRules, examples: Examples, sample: Example, attributes: set[str]
) -> FittedRules:
    """Rules that fail the test are kept only if bouts are few, and the labels do differ."""
    has_few = sorted(examples.bout_counts)[-2] < ENOUGH_BOUTS
    chances = (chance_of_contrast(sample.labels, sample.track.attribute(a)) for a in attributes)
    if has_few and min(chances) * len(attributes) <= MOST_CHANCE:
        log.warning(TOO_FEW_BOUTS)
        return replace(fit, caveat=TOO_FEW_BOUTS)
    cause = "There are too few bouts" if has_few else "They may not depend on movement"
    raise ValueError(
        f"No rule was found that tells these labels apart: on held-out {fit.held_out}, the best do "
        f"no better than chance (kappa {fit.agreement.kappa:.2f}). {cause}."
    )


def _with_states_for(labels: list[str], rules: StateGraph) -> StateGraph:
    graph = StateGraph.of(rules)
    if len(set(labels) & set(graph.states)) < 2:
        raise ValueError(
            f"The rules' states ({', '.join(graph.states)}) must be named as the labels "
            f"({', '.join(labels)}). Rename them, or give no rules to have a form found."
        )
    return graph


@contextmanager
def _reporter(progress: Progress, total: int) -> Iterator[Callable[[int], object]]:
    """A function to call often with the number of searches done."""
    if callable(progress):
        yield lambda done: progress(done, total)
        return
    with tqdm(total=total, desc="Fitting", delay=0.5, leave=False, disable=not progress) as bar:
        yield lambda done: done == bar.n or bar.update()


def _held_out_labels(example: Example, by_fold: list[StateGraph]) -> pd.Categorical:
    """Each fix's state under the rules that were fitted without its fold."""
    found = np.full(len(example.track), UNSEGMENTED, object)
    for fold in np.unique(example.folds):
        try:
            result = segment(example.track, by_fold[fold])
        except NoSegmentation:
            continue
        found[example.folds == fold] = result.labels[example.folds == fold]
    return pd.Categorical(found)

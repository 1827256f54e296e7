"""Labelled tracks, divided into folds for cross-validation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ...arrays import Ints
from ...segmentation import GAP_STATE
from ...trajectory import Duration, Trajectory

UNLABELLED = -1
MAX_LABELS = 8
MOST_FOLDS = 4
# A label needs a bout to learn from and another to hold out.
FEWEST_BOUTS = 2


@dataclass(frozen=True, eq=False)
class Example:
    """A track, with the code of each fix's label and the fold in which that label is held out."""

    track: Trajectory
    labels: Ints
    folds: Ints


@dataclass(frozen=True, eq=False)
class Examples:
    """The tracks that have labels. A label's code is its place in `names`.

    A label on fewer fixes than there are folds is too rare to learn from. It has no code, and
    stands only in `given`, each track's labels as text, so that it still counts as missed.
    `bouts` numbers each fix's bout, and `bout_counts` counts each label's.
    """

    each: list[Example]
    given: list[pd.Series]
    bouts: list[Ints]
    bout_counts: list[int]
    names: list[str]
    n_folds: int
    by_individual: bool

    @classmethod
    def gather(
        cls,
        tracks: Mapping[str, Trajectory],
        labels: Any,
        max_gap: Duration | None,
        random: np.random.Generator,
    ) -> Self:
        """Read the labels, and hold out whole individuals where the others have every label."""
        texts = {
            name: given
            for name, given in _given_labels(tracks, labels).items()
            if len(tracks[name]) > 1 and given.notna().any()
        }
        names = _label_names(list(texts.values()))
        codes = [pd.Index(names).get_indexer(given) for given in texts.values()]
        labelled = [tracks[name].with_max_gap(max_gap) for name in texts]
        bouts = _number_bouts(labelled, codes)
        by_label = _bouts_by_label(codes, bouts, names)
        folds = _folds_of_individuals(codes, len(names), random)
        by_individual = folds is not None
        if folds is None:
            folds = _folds_of_bouts(bouts, by_label)
        n_folds = 1 + max(int(fold.max()) for fold in folds)
        each = list(map(Example, labelled, codes, folds))
        counts = list(map(len, by_label))
        return cls(each, list(texts.values()), bouts, counts, names, n_folds, by_individual)


def _given_labels(tracks: Mapping[str, Trajectory], labels: Any) -> dict[str, pd.Series]:
    """Each individual's labels as text. An empty text is no label, and nor is "gap"."""
    if isinstance(labels, str):
        holders = [name for name, track in tracks.items() if labels in track.attributes]
        # With no holder, the first track's own error lists the columns that there are.
        labels = {name: tracks[name].recorded(labels) for name in holders or tracks}
    elif not isinstance(labels, Mapping):
        if len(tracks) > 1:
            raise TypeError(
                "For several tracks, labels is a column's name, "
                "or a mapping from each individual to one label a fix."
            )
        labels = dict.fromkeys(tracks, labels)
    texts = {}
    for name, given in labels.items():
        if name not in tracks:
            raise ValueError(f"There are labels for {name!r}, but there is no track of that name.")
        if len(given) != len(tracks[name]):
            raise ValueError(f"{name!r} has {len(given):,} labels for {len(tracks[name]):,} fixes.")
        text = pd.Series(pd.Categorical(given)).astype("string")
        texts[name] = text.mask(text.str.strip().isin(["", GAP_STATE]))
    return texts


def _label_names(texts: list[pd.Series]) -> list[str]:
    if not texts:
        raise ValueError("No fix has a label.")
    counts = pd.concat(texts).value_counts().sort_index()
    if len(counts) == 1:
        raise ValueError(
            f"Every labelled fix is {counts.index[0]!r}. Rules tell labels apart, "
            "so label some fixes of another behaviour too."
        )
    rare, counts = counts[counts < MOST_FOLDS], counts[counts >= MOST_FOLDS]
    if len(counts) < 2:
        raise ValueError(
            f"Rules need two labels with at least {MOST_FOLDS} fixes each, "
            f"but {rare.idxmax()!r} has {rare.max()}. Label more fixes."
        )
    if len(counts) > MAX_LABELS:
        raise ValueError(
            f"There are {len(counts):,} different labels, and rules are fitted for at most "
            f"{MAX_LABELS}. Join the rarer ones, or leave their fixes unlabelled."
        )
    return counts.index.tolist()


def _folds_of_individuals(
    codes: list[Ints], n_labels: int, random: np.random.Generator
) -> list[Ints] | None:
    """Individuals dealt out at random; None if one fold would hold all of some label."""
    dealt = random.permutation(len(codes)) % MOST_FOLDS
    has_label = np.zeros((MOST_FOLDS, n_labels), np.bool_)
    for fold, labels in zip(dealt, codes, strict=True):
        has_label[fold, labels[labels != UNLABELLED]] = True
    if has_label.sum(axis=0).min() < 2:
        return None
    return [np.full(len(labels), fold) for fold, labels in zip(dealt, codes, strict=True)]


def _number_bouts(tracks: list[Trajectory], codes: list[Ints]) -> list[Ints]:
    """Each fix's bout, counted over all tracks. A bout ends at another label, or at a gap."""
    bouts, count = [], 0
    for track, labels in zip(tracks, codes, strict=True):
        labelled = np.flatnonzero(labels != UNLABELLED)
        stretches = np.searchsorted(track.gaps, labelled)
        begins = (np.diff(labels[labelled], prepend=-1) != 0) | (np.diff(stretches, prepend=0) > 0)
        bouts.append(np.full(len(track), UNLABELLED))
        bouts[-1][labelled] = count + np.cumsum(begins) - 1
        count += int(begins.sum())
    return bouts


def _bouts_by_label(codes: list[Ints], bouts: list[Ints], names: list[str]) -> list[Ints]:
    """Each label's bouts. Too few are refused, since none could be held out."""
    labels, numbers = np.concatenate(codes), np.concatenate(bouts)
    by_label = [np.unique(numbers[labels == code]) for code in range(len(names))]
    if sum(len(found) >= FEWEST_BOUTS for found in by_label) < 2:
        counts = (f"{name!r} has {len(found)}" for name, found in zip(names, by_label, strict=True))
        raise ValueError(
            f"There are too few bouts to tell rules from luck: {', '.join(counts)}. Label at "
            f"least {FEWEST_BOUTS} bouts each of two behaviours, taking turns along the track."
        )
    return by_label


def _folds_of_bouts(bouts: list[Ints], by_label: list[Ints]) -> list[Ints]:
    """Each label's whole bouts in consecutive groups, so that a rare label is in every fold."""
    fold_of_bout = np.zeros(sum(map(len, by_label)), np.int64)
    for numbers in by_label:
        for fold, group in enumerate(np.array_split(numbers, MOST_FOLDS)):
            fold_of_bout[group] = fold
    return [fold_of_bout[numbers] for numbers in bouts]

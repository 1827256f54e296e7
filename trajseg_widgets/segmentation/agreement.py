"""How well per-fix labels agree with given ones."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints

# A label on less than this share of the fixes is left out of the summary.
RARE = 0.01


@dataclass(frozen=True, eq=False)
class Agreement:
    """How well a segmentation's states agree with given labels. `result.agreement` makes one.

    Args:
        confusion: The fixes, counted by given label (rows) and found label (columns).
        bouts: A row for each label, which counts its runs of fixes. Of the `given` runs, those
            `found` have that label on at least half of their fixes, and the others are `missed`.
            `extra` runs were found where most of the fixes were given another label.
        unlabelled: The number of fixes with no given label, which count neither way.

    Example:
        >>> goose = ts.datasets.simulate_goose()
        >>> goose.truth.agreement("true_state").kappa
        1.0
    """

    confusion: pd.DataFrame
    bouts: pd.DataFrame
    unlabelled: int

    @classmethod
    def pooled(cls, parts: "Iterable[Agreement]") -> Self:
        """One agreement over the fixes of all the parts, such as the animals of a study.

        Args:
            parts: The agreements to add up.
        """
        parts = list(parts)
        confusion = pd.concat(part.confusion for part in parts).fillna(0).astype(np.int64)
        bouts = pd.concat(part.bouts for part in parts)
        return cls(_merged(confusion), _summed(bouts), sum(part.unlabelled for part in parts))

    @property
    def compared(self) -> int:
        """The number of fixes with a given label."""
        return int(self.confusion.to_numpy().sum())

    @property
    def agreeing(self) -> int:
        """The number of fixes with the same label in both."""
        return int(np.trace(self._square))

    @property
    def fraction(self) -> float:
        """The share of the compared fixes that agree."""
        return self.agreeing / self.compared

    @property
    def baseline(self) -> float:
        """The share that would agree if every fix had the commonest given label."""
        return int(self.confusion.sum(axis="columns").max()) / self.compared

    @property
    def kappa(self) -> float:
        """Cohen's kappa: 1 for full agreement, and 0 for as much as chance gives."""
        return cohens_kappa(self._square)

    @property
    def recall(self) -> pd.Series:
        """For each given label, the share of its fixes that were found."""
        given = self.confusion.sum(axis="columns")
        return (np.diag(self._square)[: len(given)] / given)[given > 0].rename("recall")

    @property
    def _square(self) -> Ints:
        """The confusion table with the same labels along both sides, the given ones first."""
        labels = self.confusion.index.union(self.confusion.columns, sort=False)
        return self.confusion.reindex(labels, columns=labels, fill_value=0).to_numpy()

    def describe(self) -> str:
        """The share that agrees, with what that share alone would hide."""
        kappa = "" if math.isnan(self.kappa) else f", kappa {self.kappa:.2f}"
        notes = [
            f"{self.fraction:.1%} of {self.compared:,} fixes{kappa}",
            f"the majority baseline is {self.baseline:.1%}",
        ]
        given = self.confusion.sum(axis="columns")
        if (recall := self.recall[given >= RARE * self.compared]).min() < self.fraction:
            notes.append(f"{1 - recall.min():.0%} of the {recall.idxmin()!r} fixes are missed")
        if self.unlabelled:
            notes.append(f"{self.unlabelled:,} fixes have no given label")
        # A state that the given labels spell otherwise would pass for a poor result.
        found = self.confusion.columns[self.confusion.sum() > 0]
        if len(unmatched := found.difference(self.recall.index, sort=False)):
            notes.append(f"no given label is {' or '.join(map(repr, unmatched))}")
        return "; ".join(notes)

    def __repr__(self) -> str:
        return f"<Agreement: {self.describe()}>"

    def _repr_html_(self) -> str:
        tables = self.confusion.to_html() + self.bouts.rename_axis(columns="bouts").to_html()
        return f"<div class='mathjax_ignore'><b>{escape(self.describe())}</b>{tables}</div>"


def cohens_kappa(counts: Ints) -> float:
    """(observed − chance) / (1 − chance) of a square table; NaN if both sides have one label."""
    shares = counts / counts.sum()
    chance = float(shares.sum(axis=0) @ shares.sum(axis=1))
    return (float(np.trace(shares)) - chance) / (1 - chance) if chance < 1 else math.nan


def compare_labels(found: pd.Categorical, given: Any, state: str | None = None) -> Agreement:
    """Compare all labels, or only whether each fix is in `state`."""
    if len(given) != len(found):
        raise ValueError(f"There are {len(given):,} given labels for {len(found):,} fixes.")
    given = pd.Categorical(given)
    labelled = given.codes >= 0
    if not labelled.any():
        raise ValueError("No fix has a given label.")
    if state is not None and state not in found.categories:
        raise ValueError(f"{state!r} is not among the states {', '.join(found.categories)}.")

    texts = given.categories.astype(str).append(found.categories.astype(str))
    if state is not None:
        texts = texts.where(texts == state, f"not {state}")
    codes, names = pd.factorize(texts)
    of_given, of_found = np.split(codes, [len(given.categories)])
    rows, columns = np.where(labelled, of_given[given.codes], -1), of_found[found.codes]

    size = len(names)
    counts = np.bincount((rows * size + columns)[labelled], minlength=size**2).reshape(size, size)
    confusion = pd.DataFrame(counts, names, names).iloc[np.unique(of_given), pd.unique(of_found)]
    confirmed, missed = _count_bouts(rows, rows == columns, labelled, size)
    _, extra = _count_bouts(columns, rows == columns, labelled, size)
    bouts = {"given": confirmed + missed, "found": confirmed, "missed": missed, "extra": extra}
    table = pd.DataFrame(bouts, names.rename("label"))
    return Agreement(_merged(confusion), table[table.any(axis="columns")], int((~labelled).sum()))


def _count_bouts(codes: Ints, agrees: Bools, labelled: Bools, size: int) -> tuple[Ints, Ints]:
    """For each label, the bouts where at least half of the labelled fixes agree, and the rest."""
    starts = np.flatnonzero(np.diff(codes, prepend=-2))
    agreeing, compared = (np.add.reduceat(flags, starts) for flags in (agrees, labelled))
    labels, confirmed = codes[starts][compared > 0], (2 * agreeing >= compared)[compared > 0]
    return (
        np.bincount(labels[confirmed], minlength=size),
        np.bincount(labels[~confirmed], minlength=size),
    )


def _summed(table: pd.DataFrame) -> pd.DataFrame:
    return table.groupby(level=0, sort=False).sum()


def _merged(confusion: pd.DataFrame) -> pd.DataFrame:
    """A row a label. Shared labels come first, which puts the agreeing fixes on the diagonal."""
    confusion = _summed(confusion)
    shared = confusion.columns.intersection(confusion.index, sort=False)
    order = (shared.union(axis, sort=False) for axis in confusion.axes)
    return confusion.loc[*order].rename_axis(index="given", columns="found")

"""How well per-fix labels agree with given ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Agreement:
    """Fixes counted by given label (rows of `confusion`) and found label (columns).

    `unlabelled` fixes have no given label, and count neither way.
    """

    confusion: pd.DataFrame
    unlabelled: int

    @property
    def compared(self) -> int:
        """The number of fixes with a given label."""
        return int(self.confusion.to_numpy().sum())

    @property
    def agreeing(self) -> int:
        """The number of fixes with the same label in both."""
        shared = self.confusion.index.intersection(self.confusion.columns)
        return int(np.trace(self.confusion.loc[shared, shared].to_numpy()))

    @property
    def fraction(self) -> float:
        """The share of the compared fixes that agree."""
        return self.agreeing / self.compared

    @property
    def baseline(self) -> float:
        """The share that would agree if every fix had the commonest given label."""
        return int(self.confusion.sum(axis="columns").max()) / self.compared

    def __repr__(self) -> str:
        notes = f"; {self.unlabelled:,} fixes have no given label" if self.unlabelled else ""
        # A state that the given labels spell otherwise would pass for a poor result.
        given, found = (self.confusion.sum(axis=axis) for axis in ("columns", "index"))
        if len(unmatched := found.index[found > 0].difference(given.index[given > 0], sort=False)):
            notes += f"; no given label is {' or '.join(map(repr, unmatched))}"
        return (
            f"<Agreement: {self.fraction:.1%} of {self.compared:,} fixes; "
            f"the majority baseline is {self.baseline:.1%}{notes}>"
        )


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

    def names(labels: pd.Categorical, side: str) -> pd.Index:
        text = labels.categories.astype(str).rename(side)
        return text if state is None else text.where(text == state, f"not {state}")

    rows, columns = names(given, "given"), names(found, "found")
    cells = given.codes[labelled].astype(np.int64) * len(columns) + found.codes[labelled]
    counts = np.bincount(cells, minlength=len(rows) * len(columns)).reshape(len(rows), -1)
    confusion = pd.DataFrame(counts, rows, columns).groupby(level=0, sort=False).sum()
    confusion = confusion.T.groupby(level=0, sort=False).sum().T
    # Shared labels come first and in one order, which puts the agreeing fixes on the diagonal.
    shared = confusion.columns.intersection(confusion.index, sort=False)
    order = (shared.union(axis, sort=False).rename(axis.name) for axis in confusion.axes)
    return Agreement(confusion.loc[*order], int((~labelled).sum()))

"""Finding the column that tells individuals apart."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from . import columns
from .options import ReadOptions
from .positions import Positions
from .questions import ReaderQuestion
from .table import factorized

ROWS_EXAMINED = 5_000
ONE_TRACK = {False: "all rows are one track"}


@dataclass(frozen=True)
class Individuals:
    """For each row a place in `names`, or -1 if the row names nobody."""

    codes: Ints
    names: list[str]
    column: str | None


def find_individuals(frame: pd.DataFrame, title: str, options: ReadOptions) -> Individuals:
    """Group the rows by the column that `options` name, or else by one with a usual name.

    Without such a column all rows are one individual, called `title`.
    """
    chosen = _choose_grouping(frame, title, options)
    return _with_spellings_settled(chosen, options.get("merge_names"))


def _choose_grouping(frame: pd.DataFrame, title: str, options: ReadOptions) -> Individuals:
    given = options.get("id")
    if given:
        return _grouped_by(frame, columns.named(list(frame.columns), given, "id"))
    candidates: list[Individuals] = []
    for name in columns.recognised(frame, columns.INDIVIDUAL) if given is None else []:
        grouping = _grouped_by(frame, name)
        if grouping.names and columns.key(name) in columns.MOVEBANK_INDIVIDUAL:
            return grouping
        numbers_the_rows = len(grouping.names) == (grouping.codes >= 0).sum() > 1
        if grouping.names and not numbers_the_rows:
            candidates.append(grouping)
    if not candidates:
        return Individuals(np.zeros(len(frame), np.int64), [title], None)
    if not all(_same_groups(candidates[0], other) for other in candidates[1:]):
        answers = {each.column: f"{len(each.names):,} different" for each in candidates}
        raise ReaderQuestion("Several columns may tell the individuals apart.", "id", answers)
    return candidates[0]


def _grouped_by(frame: pd.DataFrame, column: str) -> Individuals:
    codes, values = factorized(frame[column])
    return _named(codes, [_label(value) for value in values], column)


def _named(codes: Ints, labels: list[str], column: str | None) -> Individuals:
    """Give equal labels one code, in the order of their names."""
    names = sorted(set(labels) - {""}, key=_natural_order)
    places = {name: place for place, name in enumerate(names)}
    recode = np.array([*(places.get(label, -1) for label in labels), -1])
    return Individuals(recode[codes], names, column)


def _label(value: object) -> str:
    # One empty cell turns a column of whole numbers into floats.
    is_whole = isinstance(value, float) and value.is_integer()
    return unicodedata.normalize("NFKC", f"{value:.0f}" if is_whole else str(value)).strip()


def _with_spellings_settled(found: Individuals, merge: bool | None) -> Individuals:
    """Ask about names such as "Kees" and "KEES."; merged, they take the commonest spelling."""
    counts = np.bincount(found.codes + 1, minlength=len(found.names) + 1)[1:]
    commonest: dict[str, str] = {}
    labels = list(found.names)
    for code in np.argsort(-counts, kind="stable"):
        name = found.names[code]
        labels[code] = commonest.setdefault(name.casefold().rstrip("."), name)
        if labels[code] != name and merge is None:
            raise ReaderQuestion(
                f"The names {labels[code]!r} and {name!r} may be one individual's.",
                "merge_names",
                {True: "they are one", False: "they are two"},
            )
    return _named(found.codes, labels, found.column) if merge else found


def _natural_order(name: str) -> tuple[str, str]:
    """A key that puts "M2" before "M10"."""
    return re.sub(r"\d+", lambda digits: digits.group().zfill(30), name).casefold(), name


def _same_groups(first: Individuals, second: Individuals) -> bool:
    pairs = (first.codes + 1) * (len(second.names) + 1) + second.codes + 1
    return len(pd.unique(pairs)) == len(pd.unique(first.codes)) == len(pd.unique(second.codes))


def require_one_individual(
    frame: pd.DataFrame, positions: Positions, times: pd.Series, usable: Bools
) -> None:
    """Ask about a column of an unusual name if the path is far shorter when split by it.

    Individuals that are mistaken for one make a path that leaps to and fro between them.
    """
    rows = times[usable].sort_values(kind="stable").index[:ROWS_EXAMINED].to_numpy()
    points = positions.x[rows] + 1j * positions.y[rows]
    whole = _path_length(points, np.zeros(len(rows), np.int64))
    answers: dict[object, str] = {}
    for name, column in frame.iloc[rows].items():
        if name in positions.columns:
            continue
        codes, values = factorized(column)
        if 1 < len(values) <= len(rows) / 3 and _path_length(points, codes) < whole / 3:
            answers[name] = f"{len(factorized(frame[name])[1]):,} different"
    if answers:
        problem = "The fixes leap to and fro, as those of several individuals would."
        raise ReaderQuestion(problem, "id", answers | ONE_TRACK)


def _path_length(points: Floats, groups: Ints) -> float:
    order = np.argsort(groups, kind="stable")
    return float(np.abs(np.diff(points[order]))[np.diff(groups[order]) == 0].sum())

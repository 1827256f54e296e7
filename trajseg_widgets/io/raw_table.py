"""What every format is read into, before its columns are given a meaning."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_hashable

from ..arrays import Ints
from .options import ReadOptions

MAX_ROWS = 20_000_000
FILE = "source_file"
"""The column that tells which of several files or sheets a row is from."""


class NoFixes(ValueError):
    """A file or sheet holds nothing that could be fixes. Among several, it is left out."""


class RawTable(NamedTuple):
    """Rows of fixes, and the options that their format implies.

    `preamble` has the lines above the header. `parts` names the files or sheets that the rows are
    from, and `title` is what to call an individual that the rows don't name: None if each part
    is one.
    """

    frame: pd.DataFrame
    implied: ReadOptions
    preamble: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    title: str | None = "track"


def factorized(column: pd.Series) -> tuple[Ints, pd.Index]:
    """A column's distinct values, and each row's place among them; -1 for an empty cell."""
    if column.dtype == object:  # Lists, as GeoJSON may hold, can't be hashed.
        column = column.map(lambda cell: cell if is_hashable(cell) else str(cell))
    return pd.factorize(column)


def paired(first: Ints, second: Ints) -> Ints:
    """A code for each combination of two codes."""
    return first * (second.max(initial=0) + 2) + second + 1


def spelled(column: pd.Series) -> tuple[Ints, list[str]]:
    """A column's codes and its values, folded. The code of an empty cell is -1."""
    codes, values = factorized(column)
    folded = [str(value).strip().casefold().removesuffix(".0") for value in values]
    places, names = pd.factorize(np.array(folded, object))
    return np.append(places, -1)[codes], list(names)


def with_repeats_numbered(names: pd.Series) -> pd.Series:
    """Tell tracks of one name apart, as "Walk (1)" and "Walk (2)"."""
    repeat = names.groupby(names).cumcount() + 1
    return names.mask(names.duplicated(keep=False), names + " (" + repeat.astype(str) + ")")


def with_plain_names(frame: pd.DataFrame) -> pd.DataFrame:
    """Make the column names trimmed, unique text, numbering repeats as pandas does."""
    names: dict[str, None] = {}
    for column in frame.columns:
        name = stem = str(column).strip()
        repeat = 0
        while name in names:
            repeat += 1
            name = f"{stem}.{repeat}"
        names[name] = None
    is_plain = list(names) == list(frame.columns)
    return frame.copy(deep=False) if is_plain else frame.set_axis(list(names), axis="columns")

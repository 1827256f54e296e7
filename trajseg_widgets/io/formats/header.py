"""Finding the header row of a sheet that may start with a title or notes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd

from .. import columns
from ..numbers import CODE, looks_like_number
from ..options import ReadOptions

ROWS_SEARCHED = 60
MISSING_CELLS = (
    *("", "N/A", "N/a", "n/a", "NaN", "nan", "-NaN", "-nan", "<NA>", "1.#IND", "-1.#IND"),
    *("1.#QNAN", "-1.#QNAN", "#N/A", "#N/A N/A", "#NA"),
    *("#DIV/0!", "#NUM!", "#REF!", "#VALUE!", "#NAME?", "#NULL!"),
)
# These stand for a missing value too, but may be what an animal is called.
MISSING_OR_NAME = ("NA", "na", "None", "null", "NULL")

Rows = Sequence[Sequence[str]]


class Header(NamedTuple):
    """A row that may be the header. The likelier of two compares greater."""

    known_names: int
    words: int
    row: int


def find_header(rows: Rows, options: ReadOptions) -> Header:
    """The first of the rows with most known column names, then with most words."""
    asked = (options.get(name) for name in ("id", "time", "lon", "lat", "x", "y"))
    known = columns.KNOWN | {columns.key(name) for name in asked if isinstance(name, str)}
    best = Header(0, 0, 0)
    for number, cells in enumerate(rows):
        words = [cell for cell in cells if cell[:1].isalpha() or not _is_value(cell)]
        found = len(known.intersection(map(columns.key, words)))
        # One known name alone is as likely a label in a title block, or a cell of data.
        header = Header(found if found > 1 else 0, len(words), number)
        if header[:2] > best[:2]:
            best = header
    return best


def _is_value(cell: str) -> bool:
    return not cell or cell[0].isdigit() or looks_like_number(cell)


def _identifies(name: object, options: ReadOptions) -> bool:
    return columns.key(name) in (*columns.INDIVIDUAL, columns.key(options.get("id") or "id"))


def missing_cells(names: Sequence[str], options: ReadOptions) -> dict[int, list[str]]:
    """What stands for a missing value in the column at each place."""
    return {
        place: [*MISSING_CELLS, *(() if _identifies(name, options) else MISSING_OR_NAME)]
        for place, name in enumerate(names)
    }


def with_names_settled(
    frame: pd.DataFrame, options: ReadOptions, is_marker: Callable[[str], bool] = lambda _: False
) -> pd.DataFrame:
    """Empty the names such as NA that are clearly none.

    They are if `is_marker` says so, if they stand among numbers, or if they fill one column of
    names while another has real ones.
    """
    found = {
        name: set(pd.Series(frame[name].unique()).dropna())
        for name in frame
        if _identifies(name, options)
    }
    any_real = any(values.difference(MISSING_OR_NAME) for values in found.values())
    for name, values in found.items():
        words = values.intersection(MISSING_OR_NAME)
        if words and not (any_real and all(looks_like_number(str(v)) for v in values - words)):
            words = set(filter(is_marker, words))
        if words:
            frame[name] = frame[name].mask(frame[name].isin(words))
    return frame


def text_columns(rows: Rows, header: Header, options: ReadOptions) -> list[int]:
    """The places of the columns that hold names or codes, so that "007" stays "007"."""
    names, *body = rows[header.row :]
    return [
        place
        for place, name in enumerate(names)
        if _identifies(name, options)
        or any(CODE.fullmatch(row[place]) for row in body if place < len(row))
    ]

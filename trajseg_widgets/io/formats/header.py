"""Finding the header row of a sheet that may start with a title or notes."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import columns
from ..numbers import LEADING_ZERO, looks_like_number
from ..options import ReadOptions

ROWS_SEARCHED = 60
MISSING_CELLS = ("#DIV/0!", "#NUM!", "#REF!", "#VALUE!", "#NAME?", "#NULL!", "na", "N/a")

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


def text_columns(rows: Rows, header: Header, options: ReadOptions) -> list[int]:
    """The places of the columns that hold names or codes, so that "007" stays "007"."""
    names, *body = rows[header.row :]
    identifying = {
        *columns.INDIVIDUAL,
        columns.key(options.get("id") or "id"),
    }
    return [
        place
        for place, name in enumerate(names)
        if columns.key(name) in identifying
        or any(LEADING_ZERO.fullmatch(row[place]) for row in body if place < len(row))
    ]

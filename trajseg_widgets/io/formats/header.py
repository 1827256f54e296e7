"""The header of a table, which may stand below a title or be missing, and what it tells."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from .. import columns
from ..numbers import CODE, looks_like_number
from ..options import COORDINATES, ReadOptions, listed
from ..raw_table import RawTable

ROWS_SEARCHED, MOST_HEADER_ROWS = 60, 5
MISSING_CELLS = (
    *("", "N/A", "N/a", "n/a", "NaN", "nan", "-NaN", "-nan", "<NA>", "1.#IND", "-1.#IND"),
    *("1.#QNAN", "-1.#QNAN", "#N/A", "#N/A N/A", "#NA"),
    *("#DIV/0!", "#NUM!", "#REF!", "#VALUE!", "#NAME?", "#NULL!"),
)
# These stand for a missing value too, but may be what an animal is called.
MISSING_OR_NAME = ("NA", "na", "None", "null", "NULL")

Rows = Sequence[Sequence[str]]


class Layout(NamedTuple):
    """Where a table starts among the first `rows` of a file, and its column names.

    With no header, those are "0", "1" and so on. `known_names` counts the usual ones.
    """

    rows: Rows
    start: int
    names: list[str]
    has_header: bool = True
    known_names: int = 0

    @property
    def body(self) -> Rows:
        """The first rows of data."""
        return self.rows[self.start + self.has_header :]


def find_layout(rows: Rows, options: ReadOptions) -> Layout | None:
    """The header is the row with most known names, or else most words. None if there's no table."""
    asked = [name for key in ("id", "time", *COORDINATES) for name in listed(options.get(key))]
    known = columns.KNOWN | set(map(columns.key, asked))
    words = [[cell for cell in row if cell and not _is_value(cell)] for row in rows]
    found = [len(known.intersection(map(columns.key, each))) for each in words]
    # One known name alone is as likely a label in a title block, or a cell of data.
    if max(found, default=0) > 1:
        start = max(range(len(rows)), key=lambda number: (found[number], len(words[number])))
        return Layout(rows, start, list(rows[start]), known_names=found[start])

    body = [number for number, row in enumerate(rows) if count_values(row) >= 2]
    if not body or len(body) < sum(map(any, rows)) / 3:
        return None
    start = max(range(len(rows)), key=lambda number: len(words[number]))
    # A title is narrower than the table, and a row of data has values.
    if start < body[0] and len(words[start]) >= sum(map(bool, rows[body[0]])) - 1:
        return Layout(rows, start, list(rows[start]))
    width = max(len(rows[number]) for number in body)
    return Layout(rows, body[0], [str(place) for place in range(width)], has_header=False)


def _is_value(cell: str) -> bool:
    return not cell[0].isalpha() and (cell[0].isdigit() or looks_like_number(cell))


def count_values(row: Sequence[str]) -> int:
    """How many cells are numbers, dates or clock times. A fix has at least two."""
    return sum(_is_value(cell) for cell in row if cell)


def _identifies(name: object, options: ReadOptions) -> bool:
    given = map(columns.key, listed(options.get("id")))
    return columns.key(name) in (*columns.INDIVIDUAL, *given) and not str(name).isdigit()


def cell_options(layout: Layout, options: ReadOptions, text_type: object) -> dict[str, Any]:
    """What pandas needs to keep names and codes as they are, so that "007" and "NA" stay."""
    types, missing = {}, {}
    for place, name in enumerate(layout.names):
        is_name = _identifies(name, options)
        missing[place] = [*MISSING_CELLS, *(() if is_name else MISSING_OR_NAME)]
        if is_name or any(CODE.fullmatch(row[place]) for row in layout.body if place < len(row)):
            types[place] = text_type
    missing |= {0: [""]} if columns.start_with_our_names(layout.names) else {}
    return {"dtype": types, "na_values": missing, "keep_default_na": False}


def with_surroundings(frame: pd.DataFrame, layout: Layout) -> RawTable:
    """A table with the lines above it, and any row of units added to the names that it bears on.

    A header may go on for several rows. Then the last has the units, and the others are captions.
    """
    above = layout.rows[: layout.start]
    for number, row in enumerate(above, start=1):
        if count_values(row) >= 3 and list(map(bool, row)) == list(map(bool, layout.names)):
            raise ValueError(f"Line {number} looks like a fix, but stands above the header.")
    measured = columns.recognised(frame.columns, (*columns.POSITION, *columns.TIME))
    units, n_rows = dict[str, str](), 0
    for number, cells in enumerate(frame.head(MOST_HEADER_ROWS).to_numpy(object), start=1):
        row = ["" if pd.isna(cell) else str(cell).strip() for cell in cells]
        words = {n: cell for n, cell in zip(frame, row, strict=True) if n in measured and cell}
        if count_values(row) or (any(row) and not words):
            break
        if words:
            above, units, n_rows = [*above, row], words, number
    renamed = {
        n: f"{n} ({unit.strip('()[]')})" for n, unit in units.items() if unit not in (n, "-")
    }
    frame = frame.iloc[n_rows:].rename(columns=renamed) if n_rows else frame
    return RawTable(frame, {}, tuple(" ".join(filter(None, row)) for row in above if any(row)))


def with_names_settled(
    frame: pd.DataFrame, options: ReadOptions, is_marker: Callable[[str], bool] = lambda _: False
) -> pd.DataFrame:
    """Empty the names such as NA that are clearly none.

    They are if `is_marker` says so, if they stand among numbers, or if they fill one column of
    names while another has real ones.
    """
    if columns.start_with_our_names(list(frame.columns)):
        return frame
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

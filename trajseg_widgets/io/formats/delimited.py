"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import warnings
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from .. import columns
from ..numbers import decimal_mark
from ..options import ReadOptions, encoding_of
from ..questions import ReaderQuestion
from ..table import MAX_ROWS, Table
from .header import (
    ROWS_SEARCHED,
    Header,
    Rows,
    find_header,
    missing_cells,
    text_columns,
    with_names_settled,
)

SEPARATORS = (",", ";", "\t", "|", " ")
HEAD_CHARACTERS = 120_000  # Under the csv module's limit on one cell.


def load_delimited(path: Path, options: ReadOptions) -> Table:
    """Read a text table, whichever its separator and wherever its header is."""
    with path.open(encoding=encoding_of(options)) as file:
        lines = file.read(HEAD_CHARACTERS).split("\n")
    separator, rows, header = _find_layout(lines, options)
    decimal = options.get("decimal") or decimal_mark(
        cell for row in rows[header.row + 1 :] for cell in row
    )
    has_row_names = _has_row_names(rows[header.row :])
    if has_row_names:
        rows[header.row].insert(0, "")
    with warnings.catch_warnings():
        # Columns of mixed types are dealt with later. Cells beyond the header would be lost.
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)
        try:
            frame = pd.read_csv(
                path,
                encoding=options.get("encoding"),
                compression=None,
                skiprows=header.row,
                sep=separator,
                decimal=decimal if decimal and decimal != separator else ".",
                # This slows the parser by a third, and few files need it.
                skipinitialspace=any(f"{separator} " in line for line in lines),
                index_col=None if has_row_names else False,
                dtype=_column_types(rows, header, options),
                # Rows may end in a separator, and so in one more cell.
                na_values=missing_cells([*rows[header.row], ""], options),
                keep_default_na=False,
                nrows=MAX_ROWS + 1,
            )
        except pd.errors.ParserWarning as error:
            raise ValueError("The line after the header has more cells than the header.") from error

    def is_left_bare(word: str) -> bool:
        """R puts all text in quotes, the header too, and a missing value in none."""
        if not lines[header.row].startswith('"') or '"' not in "".join(lines[header.row + 1 :]):
            return False
        with path.open(encoding=encoding_of(options)) as file:
            return not any(f'"{word}"' in line for line in file)

    return Table(with_names_settled(frame, options, is_left_bare), ReadOptions(decimal=decimal))


def _find_layout(lines: list[str], options: ReadOptions) -> tuple[str, list[list[str]], Header]:
    """The separator that gives the likeliest header, the first rows split by it, and the header."""
    given = options.get("separator")
    splits = {mark: _split(lines, mark) for mark in ([given] if given else SEPARATORS)}
    headers = {mark: find_header(rows, options) for mark, rows in splits.items()}
    # Any title has spaces, so only known names make a space the separator.
    separator = max(
        headers, key=lambda mark: (headers[mark].known_names, mark != " ", headers[mark].words)
    )
    rows, header = splits[separator], headers[separator]
    if not any(map(any, rows)):
        raise ValueError("The file is empty.")
    if header.words == 0:
        problem = "The file has no header row that names its columns. Add one, if it is a table."
        raise ReaderQuestion(problem, "format", {"mot": "MOTChallenge boxes"})
    return separator, rows, header


def _column_types(rows: Rows, header: Header, options: ReadOptions) -> dict[int, Any]:
    """Names stay text, and the labels that Movebank repeats on every row are stored once."""
    import pyarrow

    keys = map(columns.key, rows[header.row])
    labels = {place: "category" for place, key in enumerate(keys) if key in columns.MOVEBANK_LABELS}
    # Of pandas's types for text, this one is read the fastest.
    return labels | dict.fromkeys(
        text_columns(rows, header, options), pd.ArrowDtype(pyarrow.string())
    )


def _split(lines: list[str], separator: str) -> list[list[str]]:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in islice(rows, ROWS_SEARCHED)]


def _has_row_names(rows: list[list[str]]) -> bool:
    """Whether each row starts with a name that the header omits, as R's tables do."""
    names, *body = filter(None, rows)
    whole_rows = body[:-1] or body  # The head of a long file ends in mid-row.
    return {len(row) for row in whole_rows} == {len(names) + 1} and any(row[-1] for row in body)

"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import re
import warnings
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np
import pandas as pd

from .. import columns
from ..formulas import without_guards
from ..numbers import decimal_mark
from ..options import ReadOptions
from ..raw_table import MAX_ROWS, NoFixes, RawTable
from . import header

SEPARATORS = (",", ";", "\t", "|", " ")
HEAD_CHARACTERS = 120_000  # Under the csv module's limit on one cell.
MAX_LINE_BYTES = 1 << 20


def load_delimited(path: Path, options: ReadOptions) -> RawTable:
    """Read a text table, whichever its separator and wherever its header is."""
    with path.open(encoding=options.get("encoding", "utf-8-sig"), newline="") as file:
        return _read_table(file, options)


def _read_table(file: TextIO, options: ReadOptions) -> RawTable:
    import pyarrow

    lines = re.split("\r\n?|\n", file.read(HEAD_CHARACTERS))
    separator, layout = _find_separator(lines, options)
    if layout is None:
        raise NoFixes("The file holds no table of fixes." if any(lines) else "The file is empty.")
    body, lines_in_file = layout.body, _count_lines(file)
    # The head of a long file ends in mid-row.
    widths = {len(row) for row in body[:-1] or body if len(row) > 1}
    decimal = options.get("decimal") or decimal_mark(chain.from_iterable(body))
    # In "# frame id x y", the mark of a comment is no column.
    if is_comment := layout.names[0] in ("#", "%") and widths == {len(layout.names) - 1}:
        del layout.names[0]
    # R starts each row with a name that the header omits.
    has_row_names = widths == {len(layout.names) + 1} and any(row[-1] for row in body if row)
    if has_row_names:
        layout.names.insert(0, "")
    # Of pandas's types for text, this is read the fastest. As a category, 007 would become 7.
    cells = header.cell_options(layout, options, pd.ArrowDtype(pyarrow.string()))
    # Rows may end in a separator, and so in one more cell.
    cells["na_values"][len(layout.names)] = [*header.MISSING_CELLS, *header.MISSING_OR_NAME]
    for label in columns.recognised(layout.names, columns.MOVEBANK_LABELS):
        cells["dtype"].setdefault(layout.names.index(label), "category")  # It fills every row.
    with warnings.catch_warnings():
        # Columns of mixed types are dealt with later. Cells beyond the header would be lost.
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)
        try:
            frame = pd.read_csv(
                file.name,  # pandas reads UTF-8 faster from a path than from an open text file.
                encoding=options.get("encoding"),
                compression=None,
                skiprows=layout.start + is_comment,
                names=None if layout.has_header and not is_comment else layout.names,
                sep=separator,
                decimal=decimal if decimal and decimal != separator else ".",
                # This slows the parser by a third, and few files need it.
                skipinitialspace=separator == " " or any(f"{separator} " in line for line in lines),
                index_col=None if has_row_names else False,
                nrows=MAX_ROWS + 1,
                **cells,
            )
        except pd.errors.ParserWarning as error:
            raise ValueError("The line after the header has more cells than the header.") from error
    # For most files, the count shows that each line became a row.
    if lines_in_file.has_quotes and lines_in_file.total != layout.start + layout.has_header + len(
        frame
    ):
        _require_no_swallowed_rows(file, separator, layout)

    def is_left_bare(word: str) -> bool:
        """R puts all text in quotes, the header too, and a missing value in none."""
        if not lines[layout.start].startswith('"') or '"' not in "".join(lines[layout.start + 1 :]):
            return False
        file.seek(0)
        return not any(f'"{word}"' in line for line in file)

    frame = header.with_names_settled(frame, options, is_left_bare)
    if columns.start_with_our_names(layout.names):
        frame = without_guards(frame)
    return header.with_surroundings(frame, layout)._replace(implied={"decimal": decimal})


def _find_separator(lines: list[str], options: ReadOptions) -> tuple[str, header.Layout | None]:
    """The separator that gives the likeliest table, and the layout of that table."""
    head, layouts = "".join(lines[: header.ROWS_SEARCHED]), {}
    for mark in options.get("separator") or [mark for mark in SEPARATORS if mark in head] or ",":
        split = csv.reader(lines, delimiter=mark, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in islice(split, header.ROWS_SEARCHED)]
        layouts[mark] = header.find_layout(rows, options)

    def likelihood(mark: str) -> tuple[bool, int, bool, bool]:
        # Names and dates have spaces, and numbers may have commas, in a table of any separator.
        known = layout.known_names if (layout := layouts[mark]) else -1
        return known > 0 and mark != " ", known, mark != " ", mark != ","

    separator = max(layouts, key=likelihood)
    return separator, layouts[separator]


class _Lines(NamedTuple):
    total: int
    has_quotes: bool


def _count_lines(file: TextIO) -> _Lines:
    """Count a file's lines. One that is far too long for a row is refused before it is parsed."""
    file.seek(0)
    line_ends, has_quotes = 0, False
    while chunk := file.buffer.read(MAX_LINE_BYTES):
        are_ends = np.frombuffer(chunk, np.uint8) == ord("\n")
        if len(chunk) == MAX_LINE_BYTES and b"\n" not in chunk and b"\r" not in chunk:
            raise ValueError(f"Line {line_ends + 1:,} is over 1 MB long, the limit for a row.")
        line_ends += int(np.count_nonzero(are_ends))
        has_quotes = has_quotes or b'"' in chunk
    return _Lines(line_ends + (not are_ends[-1]), has_quotes)


def _require_no_swallowed_rows(file: TextIO, separator: str, layout: header.Layout) -> None:
    """Refuse a stray quotation mark, such as a ditto mark, that joins rows into one cell."""
    file.seek(0)
    records, line = csv.reader(file, delimiter=separator, skipinitialspace=True), 1
    for record in records:
        if records.line_num > line:
            # A real note of several lines lies within one fix.
            rows = [inner.split(separator) for inner in separator.join(record).splitlines()]
            whole = [row for row in rows if len(row) >= len(layout.names)]
            if sum(header.count_values(row) >= 2 for row in whole) > 1:
                raise ValueError(
                    f"A quotation mark in line {line} opens a cell that runs on to line"
                    f" {records.line_num}, and swallows the rows there. Remove or close it."
                )
        line = records.line_num + 1

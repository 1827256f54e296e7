"""Excel workbooks."""

import warnings
from pathlib import Path

import pandas as pd

from ..options import ReadOptions
from ..questions import ReaderQuestion
from ..table import Table
from .header import ROWS_SEARCHED, find_header, missing_cells, text_columns, with_names_settled


def load_workbook(path: Path, options: ReadOptions) -> Table:
    """Read the one sheet that holds fixes."""
    with pd.ExcelFile(path, engine="calamine") as book, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The default load_merged_cells")  # Meant for pandas.
        heads = {str(name): _head(book, str(name)) for name in book.sheet_names}
        headers = {name: find_header(rows, options) for name, rows in heads.items()}
        filled = [name for name, header in headers.items() if header.words]
        if not filled:
            raise ValueError("No sheet of the workbook has a header row that names its columns.")
        likely = [name for name in filled if headers[name].known_names] or filled
        sheet = options.get("sheet") or (likely[0] if len(likely) == 1 else None)
        if sheet is None:
            raise ReaderQuestion("Several sheets may hold the fixes.", "sheet", likely)
        if sheet not in filled:
            raise ReaderQuestion(f"There is no sheet {sheet!r} with a table.", "sheet", filled)
        header = headers[sheet]
        frame = pd.read_excel(
            book,
            sheet,
            skiprows=header.row,
            dtype=dict.fromkeys(text_columns(heads[sheet], header, options), "str"),
            na_values=missing_cells(heads[sheet][header.row], options),
            keep_default_na=False,
        )
    return Table(with_names_settled(frame, options))


def _head(book: pd.ExcelFile, sheet: str) -> list[list[str]]:
    cells = pd.read_excel(
        book, sheet, header=None, nrows=ROWS_SEARCHED, dtype=object, na_filter=False
    )
    return [[str(cell).strip() for cell in row] for row in cells.to_numpy()]

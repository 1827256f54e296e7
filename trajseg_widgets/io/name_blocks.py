"""Columns that may hold the individuals' names, judged by their content and not by their name."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Bools, Ints
from ..trajectory.recorded_error import tells_of_error
from . import columns
from .date_text import looks_like_date
from .numbers import holds_numbers, mostly, sample, to_numbers
from .raw_table import FILE, factorized, paired, spelled
from .time_columns import holds_clock

ROWS_TRIED_FIRST = 2000
# "F" and "T" are left out, since they may be initials.
FLAGS = {"y", "n", *columns.YES, *columns.NO} - {"f", "t", "0", "1"}

Points = NDArray[np.complex128]


class NameBlocks(NamedTuple):
    """A column whose values fill blocks of rows.

    The blocks `are_apart` if they don't join up as one track: they overlap in time, or the track
    jumps from each to the next.
    """

    column: str
    n_values: int
    are_apart: bool


def may_be_names(column: pd.Series) -> bool:
    """Whether a column holds words or whole numbers, and isn't known to mean something else."""
    name = str(column.name)
    is_known = columns.key(name) in (*columns.SENSOR, *columns.VISIBLE, *columns.POSITION)
    if is_known or name == columns.RECORDING or column.dtype.kind not in "OUiuf":
        return False
    cells = pd.Series(sample(column), dtype="string", name=name)
    if holds_numbers(column):
        is_name = not (to_numbers(cells) % 1).any()
    else:
        is_time = mostly(column, looks_like_date) or holds_clock(column)
        is_name = not is_time and not set(cells.str.casefold()) <= FLAGS
    return is_name and not tells_of_error(column)


def find_name_blocks(
    frame: pd.DataFrame, rows: Ints, owners: Ints, points: Points, has_names: bool
) -> Iterator[NameBlocks]:
    """The columns that cut a track into blocks of rows, as its animals' names would.

    `rows` are each individual's by time, with their `owners` and `points`. If the individuals
    have names already, then blocks that follow each other in time are periods, and don't count.
    """
    if has_names and (np.diff(rows) > 0)[owners[1:] == owners[:-1]].all():
        return
    for name, column in frame.items():
        if name == FILE or columns.may_be_zone(name) or not _may_have_blocks(column):
            continue
        codes, values = spelled(column)
        if len(values) < 2:
            continue
        codes = codes[rows]
        # An empty cell or a mistyped name must not hide the blocks around it.
        kept = (codes >= 0) & pd.Index(paired(owners, codes)).duplicated(keep=False)
        if kept.mean() > 0.5:
            fixes = _Fixes(rows[kept], owners[kept], points[kept], codes[kept])
            if found := _blocks_of(column, fixes, has_names):
                yield found


class _Fixes(NamedTuple):
    rows: Ints
    owners: Ints
    points: Points
    codes: Ints


def _blocks_of(column: pd.Series, fixes: _Fixes, has_names: bool) -> NameBlocks | None:
    rows, owners, points, codes = fixes
    is_same_owner = owners[1:] == owners[:-1]
    changes = (np.diff(codes) != 0) & is_same_owner
    if not changes.any():
        return None
    in_file = np.count_nonzero((np.diff(codes[np.lexsort((rows, owners))]) != 0) & is_same_owner)
    blocks = in_file + np.count_nonzero(~is_same_owner) + 1
    if blocks > len(rows) / 2:
        return None
    overlap = changes.sum() > 2 * in_file
    follow = not has_names and blocks == len(pd.unique(paired(owners, codes)))
    are_apart = overlap or (follow and _jumps_at_each(changes, points, is_same_owner))
    # Numbers that merely follow each other count days or bursts.
    if are_apart or (follow and (columns.says_id(column.name) or not holds_numbers(column))):
        return NameBlocks(str(column.name), len(pd.unique(codes)), bool(are_apart))
    return None


def _jumps_at_each(changes: Bools, points: Points, is_same_owner: Bools) -> bool:
    """Whether every step from one block to the next is longer than all steps within blocks."""
    steps = np.abs(np.diff(points))
    return bool(steps[changes].min() > steps[is_same_owner & ~changes].max(initial=0))


def _may_have_blocks(column: pd.Series) -> bool:
    """A quick look at the first rows, which spares most columns a pass over all of them."""
    codes = factorized(column.iloc[:ROWS_TRIED_FIRST])[0]
    return int(np.count_nonzero(np.diff(codes))) <= len(codes) / 2 and may_be_names(column)

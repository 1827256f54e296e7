"""Which segments of whole bridges a criterion allows (§3.4)."""

from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..criteria import Criterion, StartStopMatrix
from ..segmentation import NoSegmentation
from ..trajectory import Trajectory
from .bridges import Bridges
from .models import MODELS
from .options import Constraint
from .tables.optima import Rows
from .tables.starts import StartBlocks, StartRanges, ValidStarts, start_ranges

FEWEST_FIXES = 7


def constrain(bridges: Bridges, criterion: Constraint) -> tuple[Bridges, ValidStarts]:
    """The bridges as the criterion needs them to end, and the starts that each row may have.

    The starts are ranges if the criterion acts as an increasing one.
    """
    bounds = bridges.stretch_rows
    earliest = np.insert(np.repeat(bounds[:-1].astype(np.int32), np.diff(bounds)), 0, 0)
    if criterion is None:
        return bridges, start_ranges(earliest, np.arange(-1, len(bridges), dtype=np.int32))
    if isinstance(criterion, Criterion):
        matrix = criterion.matrix(bridges.track)
        _check_lone_steps(bridges.track, criterion, matrix)
        blocks = _blocks_of_rows(bridges, matrix, earliest)
        if len(apart := _last_steps_apart(bridges, matrix, blocks)):
            bridges = replace(bridges, last_steps_apart=apart)
            blocks = _blocks_of_rows(bridges, matrix, earliest)
        return bridges, _as_ranges(blocks, earliest) or blocks
    # A segment has a step for each bridge, or two in the thesis's model.
    _, span, stride = MODELS[bridges.model]
    fewest = (FEWEST_FIXES - 1) // stride
    if len(bridges) < (FEWEST_FIXES - 1 - span) // stride + 1:
        longest = max(last + 1 - first for first, last in bridges.track.stretches)
        raise ValueError(
            f"The track is too short: a segment needs {FEWEST_FIXES} fixes, and it has at most "
            f"{longest} in a row without a gap. With criterion=None three are enough."
        )
    latest, ends = np.arange(-fewest, len(bridges) + 1 - fewest), bounds[1:]
    # Overlapping bridges leave a stretch one step more, which its last segment gets.
    latest[ends] += span - stride
    # A shorter stretch between gaps is one segment, so that it doesn't sink the whole track.
    latest[ends] = np.maximum(latest[ends], bounds[:-1])
    return bridges, start_ranges(earliest, latest)


def _last_steps_apart(bridges: Bridges, matrix: StartStopMatrix, blocks: StartBlocks) -> Ints:
    """The last steps of stretches that are valid alone, but at the end of no longer segment.

    A last step at which no bridge starts usually joins the segment before it. These can't.
    """
    closing_rows = bridges.stretch_rows[1:]
    stuck = closing_rows[np.diff(blocks.row_blocks)[closing_rows] == 0] - 1
    firsts = bridges.first_fixes[stuck] + MODELS[bridges.model].stride
    lasts = bridges.last_fixes[stuck]
    return firsts[(firsts < lasts) & matrix.holds(firsts, lasts)]


def _check_lone_steps(track: Trajectory, criterion: Criterion, matrix: StartStopMatrix) -> None:
    """Two fixes between gaps may be a segment with no bridge, which the table never judges."""
    for first, last in track.stretches:
        if last == first + 1 and not matrix[first, last]:
            raise unmet(criterion, track, "gaps cut off a step that fails this, from", first)


def unmet(criterion: Criterion, track: Trajectory, reason: str, fix: int) -> NoSegmentation:
    """The error for a criterion that can't be met. `reason` leads up to the fix."""
    return NoSegmentation(
        f"No segmentation exists in which every segment {criterion.describe(track)}: "
        f"{reason} fix {fix:,} ({track.format_time(fix)}).",
        fix,
    )


def _blocks_of_rows(bridges: Bridges, matrix: StartStopMatrix, earliest: Rows) -> StartBlocks:
    """Keep the stops and starts of the matrix that are ends of bridges, on one side of any gap."""
    row_of_stop = np.zeros(len(matrix), np.int64)
    row_of_stop[bridges.last_fixes] = np.arange(1, len(bridges) + 1)
    rows = row_of_stop[matrix.block_stops()]
    kept = np.flatnonzero(rows)
    rows = rows[kept]
    starts_before = np.cumsum(np.bincount(bridges.first_fixes + 1, minlength=len(matrix) + 1))
    firsts = np.maximum(starts_before[matrix.blocks.first[kept]], earliest[rows])
    lasts = starts_before[matrix.blocks.last[kept] + 1] - 1
    kept = np.flatnonzero(firsts <= lasts)
    row_blocks = np.cumsum(np.bincount(rows[kept] + 1, minlength=len(bridges) + 2))
    return StartBlocks(row_blocks, firsts[kept], lasts[kept])


def _as_ranges(blocks: StartBlocks, earliest: Rows) -> StartRanges | None:
    """SV_i, if no start that was once valid is invalid at a later row with any valid start."""
    counts = np.diff(blocks.row_blocks)
    if counts.max() > 1 or (np.diff(blocks.lasts) < 0).any():
        return None
    if (blocks.firsts != earliest[counts > 0]).any():
        return None
    latest = np.full(len(earliest), -1)
    latest[counts > 0] = blocks.lasts
    return start_ranges(earliest, latest)

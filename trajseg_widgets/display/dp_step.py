"""One row of the OptLastFixed table, told as curves, two tables and a sentence."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..dbbmm import RowTrace, TableTrace
from ..trajectory.units import format_number

POINTS_A_CURVE = 64
# The room above the append line and below the lowest curve, in shares of the distance between.
HEADROOM, FOOTROOM = 0.7, 0.12


class Curve(NamedTuple):
    """The information of extending the last segment from `start`, over its interval."""

    start: int
    variances: Floats
    information: Floats


class Entry(NamedTuple):
    """An interval of Table 3.2, with its least information and what the step did to it."""

    low: float
    high: float
    start: int
    least: float
    fate: str


class Run(NamedTuple):
    """The first of `size` entries of Table 3.1 in a row that have the same start."""

    variance: float
    start: int
    information: float
    size: int


def extend_curves(trace: TableTrace, row: RowTrace, shown: tuple[float, float]) -> list[Curve]:
    """The curves of Figure 3.7 within the variances `shown`."""
    curves = []
    edges = np.clip(row.before.edges, *shown)
    for (low, high), start in zip(pairwise(edges), row.before.starts.tolist(), strict=True):
        if low < high:
            variances = np.union1d(_samples(trace, row, low, high), [low, high])
            curves.append(Curve(start, variances, row.extend_information(variances)))
    return curves


def information_range(row: RowTrace, curves: list[Curve], penalty: float) -> tuple[float, float]:
    """The part of Figure 3.7 in which the minimum is decided."""
    line = row.append_information
    lowest = min([line, *(float(curve.information.min()) for curve in curves)])
    if np.isinf(lowest):
        return 0.0, 1.0
    depth = max(line - lowest if np.isfinite(line) else penalty, 4.0)
    return lowest - FOOTROOM * depth, lowest + (1 + HEADROOM) * depth


def compressed_entries(trace: TableTrace, row: RowTrace) -> list[Entry]:
    """The row as Table 3.2 has it."""
    entries, fates = [], row.fates
    for (low, high), start in zip(pairwise(row.intervals.edges), row.intervals.starts, strict=True):
        is_appended = start == row.appended
        fate = (
            "appended" if is_appended else fates[row.before.edges[1:-1].searchsorted(low, "right")]
        )
        least = float(row.information(_samples(trace, row, low, high)).min())
        entries.append(Entry(float(low), float(high), int(start), least, fate))
    return entries


def uncompressed_runs(trace: TableTrace, row: RowTrace) -> list[Run]:
    """The row as Table 3.1 has it, with the repetitions counted."""
    if row.width == 0:
        return []
    starts = row.intervals.start_at(trace.variances)
    firsts = np.flatnonzero(np.diff(starts, prepend=-1))
    variances, sizes = trace.variances[firsts], np.diff(firsts, append=len(starts))
    columns = (variances, starts[firsts], row.information(variances), sizes)
    return [Run(*values) for values in zip(*(column.tolist() for column in columns), strict=True)]


def narrate(row: RowTrace, unit: str) -> str:
    """What just happened, in one sentence."""
    if row.previous is None:
        return f"No valid last segment ends at row {row.row:,}, so this row is empty."
    clauses = [_comparison(row)]
    if len(row.expired):
        rows = ", ".join(f"{start:,}" for start in row.expired)
        clauses.insert(0, f"segments from row {rows} can go no further")
    variance = f"{format_number(row.best_variance)}\N{NO-BREAK SPACE}{unit}"
    clauses.append(f"the best last segment is from row {row.previous:,}, at {variance}")
    sentence = "; ".join(clauses)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _comparison(row: RowTrace) -> str:
    if row.appended is None:
        return "no new start is valid here, so every interval extends"
    appending = f"appending a segment at row {row.appended:,}"
    if len(row.before.starts) == 0:
        return f"there is nothing to extend, so {appending} wins at every variance"
    fates = row.fates
    if set(fates) == {"extended"}:
        return f"extending beats {appending} at every variance"
    if set(fates) == {"replaced"}:
        return f"{appending} beats extending at every variance"
    effects = [
        f"{verb} {fates.count(fate)}"
        for verb, fate in (("splits", "split"), ("replaces", "replaced"))
        if fate in fates
    ]
    if len(fates) == 1:
        return f"{appending} splits the only interval"
    merged = ", and its pieces merge" if row.merges else ""
    return f"of {len(fates)} intervals, {appending} {' and '.join(effects)}{merged}"


def _samples(trace: TableTrace, row: RowTrace, low: float, high: float) -> Floats:
    """Variances within an interval at which the table has values."""
    if trace.method == "sampled":
        return trace.variances[(low <= trace.variances) & (trace.variances <= high)]
    variances = np.geomspace(low, high, POINTS_A_CURVE)
    return (
        np.append(variances, row.best_variance) if low <= row.best_variance <= high else variances
    )

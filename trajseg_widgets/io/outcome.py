"""Checking a reading against the tracks that it gives. One that looks wrong becomes a question."""

from collections.abc import Collection
from numbers import Real

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints
from ..trajectory import Trajectory
from . import columns
from .individuals import Individuals
from .meanings import Reading
from .name_blocks import Points, find_name_blocks, may_be_names
from .questions import ReaderQuestion, listing
from .raw_table import FILE, factorized, paired
from .screening import REPEATED, Screening

RUNS_EXAMINED, RUN_LENGTH = 5, 1000
FEWEST_LEAPS = 10


class NamesFound(Exception):
    """A column of IDs has blocks of rows that are no one track, so it names the individuals."""

    def __init__(self, column: str) -> None:
        self.column = column


def require_sound_tracks(reading: Reading, screening: Screening) -> None:
    """Ask if a track seems to mix several individuals or tags, or loses many rows as repeats."""
    _, individuals, positions, times, options, _ = reading
    rows = screening.in_order
    points, owners = positions.x[rows] + 1j * positions.y[rows], individuals.codes[rows]
    as_it_is = {individuals.as_argument: "keep them together"}

    if "id" not in options and _may_be_days(individuals, times.values, screening.fixes):
        problem = f"The values of {individuals.columns[0]!r} change with the date, as days would."
        answers: dict[object, str] = {False: "all rows are one track"}
        raise ReaderQuestion(problem, "id", answers | {individuals.as_argument: "a track for each"})

    if "id" not in options:
        _require_unmixed(reading, screening, points)

    elsewhere = (screening.reasons[rows[1:]] == REPEATED) & (points[1:] != points[:-1])
    if elsewhere.sum() > len(rows) / 3 and not options.get("drop_repeats"):
        problem = (
            f"Read by {listing(map(repr, times.columns))}, {elsewhere.sum():,} of {len(rows):,}"
            " rows have the time of an earlier row but another position. The time may lack its"
            " clock or its seconds, or the rows may be of several individuals."
        )
        raise ReaderQuestion(problem, "drop_repeats", {True: "keep the first row of each time"})

    if "id" not in options and _leaps_back_and_forth(points, owners):
        problem = "The fixes leap to and fro, as those of several individuals would."
        raise ReaderQuestion(problem, "id", as_it_is)


def require_some_times(reading: Reading) -> None:
    """Offer to number the fixes if hardly any has a time, as in a GPX file of a planned route."""
    times = reading.times
    is_timed = ~times.missing[~reading.positions.missing]
    if is_timed.sum() < len(is_timed) / 10:
        answers: dict[object, str] = {False: "number the fixes"}
        if is_timed.any():
            named = times.columns if len(times.columns) > 1 else times.columns[0]
            answers[named] = "keep only those with a time"
        problem = f"{(~is_timed).sum():,} of the {len(is_timed):,} positions have no time."
        raise ReaderQuestion(problem, "time", answers)


def require_usable_gap(tracks: Collection[Trajectory], max_gap: object) -> None:
    """Refuse a bare number that makes gaps of most steps, since its writer didn't mean seconds."""
    if not isinstance(max_gap, Real):
        return
    steps = [track.median_step for track in tracks if track.has_dates and len(track) > 1]
    if steps and float(max_gap) < min(steps):
        problem = f"A gap of {max_gap:g} means {max_gap:g} seconds, and most steps are longer."
        raise ReaderQuestion(problem, "max_gap", [f"{max_gap:g}{u}" for u in ("min", "h", "d")])


def _require_unmixed(reading: Reading, screening: Screening, points: Points) -> None:
    """Ask about the columns that would split a track into the tracks of several individuals."""
    frame, individuals, positions, times, *_ = reading
    rows, owners = screening.in_order, individuals.codes[screening.in_order]
    used = {*individuals.columns, *positions.columns, *times.columns}
    others = frame[[name for name in frame.columns if name not in used]]
    has_names = individuals.columns not in ((), (FILE,))

    def question(problem: str, meanings: dict[str, str]) -> ReaderQuestion:
        answers = {individuals.split_by(name): meaning for name, meaning in meanings.items()}
        answers[individuals.as_argument] = "keep them together"
        names = listing(map(repr, meanings), "or")
        return ReaderQuestion(problem.format(names), "id", answers)

    if blocks := list(find_name_blocks(others, rows, owners, points, has_names)):
        certain = [name for name, _, are_apart in blocks if are_apart and columns.says_id(name)]
        if len(certain) == 1 and not has_names:
            raise NamesFound(certain[0])
        meanings = {each.column: f"{each.n_values:,} individuals" for each in blocks}
        raise question("The rows come in blocks by {}, which may name the individuals.", meanings)
    splitters = _interleaved_tags(others, screening.fixes, individuals, has_names)
    if splitters := splitters or _shortening_columns(others, rows, points, owners, has_names):
        meanings = dict.fromkeys(splitters, "a track for each")
        raise question("A track goes to and fro between the values of {}.", meanings)


def _may_be_days(individuals: Individuals, times: pd.Series, fixes: Ints) -> bool:
    """Whether a column "Tag", which in German is the day, changes about as often as the date."""
    if [*map(columns.key, individuals.columns)] != ["tag"] or times.dtype.kind != "M":
        return False
    moments = times.iloc[fixes].reset_index(drop=True).sort_values()
    turns = _differs(individuals.codes[fixes][moments.index]).sum()
    return bool(turns > 1 and abs(turns - moments.dt.floor("D").nunique()) <= 1)


def _interleaved_tags(
    frame: pd.DataFrame, fixes: Ints, individuals: Individuals, has_names: bool
) -> list[str]:
    """The columns of names or tags whose values take turns in a track. A new collar doesn't."""
    owners = individuals.codes[fixes]
    is_first = _differs(owners)
    found = []
    names = columns.recognised(frame, (*columns.INDIVIDUAL, columns.key(FILE)))
    if not has_names:
        names += [name for name in frame if columns.says_id(name) and may_be_names(frame[name])]
    for name in dict.fromkeys(names):
        codes = factorized(frame[name])[0][fixes]
        changes = np.flatnonzero(_differs(codes) | is_first)
        turns = pd.DataFrame({"owner": owners[changes], "tag": codes[changes]})
        turns = turns[turns["tag"] >= 0]
        turns = turns[_differs(turns["owner"].to_numpy()) | _differs(turns["tag"].to_numpy())]
        if turns["owner"][turns.duplicated()].duplicated().any():  # A tag comes back twice.
            found.append(name)
    return found


def _shortening_columns(
    frame: pd.DataFrame, rows: Ints, points: Points, owners: Ints, has_names: bool
) -> list[str]:
    """The columns that cut the path to a third when each of their values has its own track."""
    spacing = max(RUN_LENGTH, len(rows) // RUNS_EXAMINED)
    places = np.add.outer(np.arange(0, len(rows), spacing), np.arange(RUN_LENGTH)).ravel()
    places = places[places < len(rows)]
    points, tracks = points[places], paired(places // spacing, owners[places])
    whole = _path_length(points, tracks)
    found = []
    for name, column in frame.iloc[rows[places]].items():
        codes = factorized(column)[0]
        groups = paired(tracks, codes)
        # Within a named individual, a column that seldom changes marks periods, such as bursts.
        is_suspect = not has_names or np.count_nonzero(np.diff(codes)) > len(codes) / 4
        has_few_values = len(pd.unique(groups)) <= len(groups) / 3
        may_split = is_suspect and has_few_values and may_be_names(column)
        if may_split and _path_length(points, groups) < whole / 3:
            found.append(str(name))
    return found


def _leaps_back_and_forth(points: Points, owners: Ints) -> bool:
    """Whether in some track most pairs of steps end far nearer their start than they went."""
    is_one_track = owners[2:] == owners[:-2]
    returns = 5 * np.abs(points[2:] - points[:-2]) < np.abs(points[1:-1] - points[:-2])
    leaps = np.bincount(owners[2:][returns & is_one_track])
    pairs = np.bincount(owners)[: len(leaps)] - 2
    return bool(((leaps >= FEWEST_LEAPS) & (leaps > 0.8 * pairs)).any())


def _differs(codes: Ints) -> Bools:
    """Whether each code differs from the one before, as the first does."""
    return np.append(True, codes[1:] != codes[:-1])[: len(codes)]


def _path_length(points: Points, groups: Ints) -> float:
    order = np.argsort(groups, kind="stable")
    return float(np.abs(np.diff(points[order]))[np.diff(groups[order]) == 0].sum())

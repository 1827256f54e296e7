"""From a source's tables to its tracks, with an account of every row."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, cast

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints
from ..trajectory import Trajectory
from ..trajectory.columns import elapsed_time, time_column
from ..trajectory.ground import wrap_longitude
from ..trajectory.units import counted
from . import columns
from .formats.load import Loaded
from .meanings import Reading, interpret
from .numbers import with_numbers_read
from .options import ReadOptions
from .outcome import NamesFound, require_some_times, require_sound_tracks, require_usable_gap
from .questions import listing
from .raw_table import FILE, factorized
from .screening import KEPT, OUTLIERS, REASONS, Screening, screen_rows
from .tracks import Report, Tracks

PAUSE_IN_STEPS = 5


def tracks_of(loaded: Loaded, given: ReadOptions) -> Tracks:
    """Give the columns their meaning, screen the rows, check the outcome and build the tracks."""
    try:
        return _assembled(loaded, interpret(loaded.tables, given), given)
    except NamesFound as found:
        reading = interpret(loaded.tables, given | {"id": found.column})
        reading.assumed["id"] = f"The values of {found.column!r} were taken as the individuals"
        return _assembled(loaded, reading, given)


def _assembled(loaded: Loaded, reading: Reading, given: ReadOptions) -> Tracks:
    screening = screen_rows(reading)
    reading = reading._replace(times=reading.times._replace(values=screening.times))
    report = _report(reading, screening, loaded)
    if "time" not in given:
        require_some_times(reading)
    if report.kept == 0:
        raise ValueError(f"No row is a fix. {report.describe()}")
    require_sound_tracks(reading, screening)
    tracks = _build_tracks(reading, screening.fixes, loaded)
    for name, outliers in _outliers(reading, screening.reasons):
        if name in tracks:
            tracks[name] = replace(tracks[name], set_aside=outliers)
    require_usable_gap(tracks.values(), given.get("max_gap"))
    set_aside = _set_aside(reading.frame, screening.reasons)
    return Tracks(tracks, report, set_aside, loaded.source, dict(given))


def _build_tracks(reading: Reading, rows: Ints, loaded: Loaded) -> dict[str, Trajectory]:
    frame, individuals, positions, times, options, _ = reading
    # A track's table has these columns of its own, with the same content.
    own = ("lon", "lat") if positions.is_geographic else ("x", "y")
    repeats = {*columns.GEOMETRY, *(() if positions.transformed else own)}
    repeats &= set(positions.columns[:2])
    repeats |= {"time"} if times.columns == ("time",) else set()
    recorded = frame.drop(columns=list(repeats)).take(rows)
    recorded = with_numbers_read(
        recorded, options.get("decimal"), keep=(FILE, *individuals.columns)
    )
    x, y, moments = positions.x[rows], positions.y[rows], time_column(times.values.array[rows])
    if moments.dtype.kind == "f" and (moments % 1 == 0).all():
        # Empty cells turn a column of frame numbers into floats, so convert it back to integers.
        moments = moments.astype(np.int64)

    # The constructors check their input, which for thousands of tracks is best done once.
    first_fix = (x[:1], y[:1], moments[:1], recorded.iloc[:1])
    shared: dict[str, Any] = {"time_unit": times.unit, "max_gap": options.get("max_gap")}
    if positions.is_geographic:
        x = wrap_longitude(x)
        model = Trajectory.from_lonlat(*first_fix, **shared)
    else:
        unit, y_down = str(positions.length_unit), bool(options.get("y_down"))
        model = Trajectory.from_xy(*first_fix, length_unit=unit, y_down=y_down, **shared)
    renamed = dict(zip(recorded.columns, model.attributes.columns, strict=True))
    sources = (*times.columns, *positions.columns)
    source_columns = tuple(renamed[name] for name in sources if name in renamed)
    model = replace(model, source_columns=source_columns, source_files=loaded.files)
    recorded.columns = model.attributes.columns

    owners = individuals.codes[rows]
    bounds = [0, *(np.flatnonzero(np.diff(owners)) + 1), len(rows)]
    parts = sorted((owners[start], start, stop) for start, stop in pairwise(bounds))
    tracks = {
        individuals.names[owner]: replace(
            model,
            name=individuals.names[owner],
            x=x[start:stop],
            y=y[start:stop],
            time=elapsed_time(moments[start:stop]),
            timestamps=moments[start:stop],
            attributes=recorded.iloc[start:stop],
        )
        for owner, start, stop in parts
    }
    if columns.RECORDING in frame and "max_gap" not in options:
        return {name: _with_pauses_as_gaps(track) for name, track in tracks.items()}
    return tracks


def _outliers(reading: Reading, reasons: Ints) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each individual's outliers, with the place and time that a map needs to show them."""
    frame, individuals, positions, times, *_ = reading
    rows = np.flatnonzero(np.isin(reasons, [REASONS.index(reason) for reason in OUTLIERS]))
    x = wrap_longitude(positions.x[rows]) if positions.is_geographic else positions.x[rows]
    table = pd.DataFrame(
        {
            "x": x,
            "y": positions.y[rows],
            "time": times.values.array[rows],
            "reason": np.array(REASONS)[reasons[rows]],
        },
        frame.index[rows],
    )
    for owner, places in table.groupby(individuals.codes[rows]).indices.items():
        yield individuals.names[cast(int, owner)], table.iloc[places]


def _with_pauses_as_gaps(track: Trajectory) -> Trajectory:
    """Break a track where a new recording starts after a pause. A watch's laps follow at once."""
    recordings, steps = factorized(track.attributes[columns.RECORDING])[0], np.diff(track.time)
    is_new = recordings[1:] != recordings[:-1]
    if is_new.all():
        return track
    resumed = np.flatnonzero(is_new & (steps > PAUSE_IN_STEPS * np.median(steps[~is_new]))) + 1
    return track.with_breaks(resumed) if len(resumed) else track


def _report(reading: Reading, screening: Screening, loaded: Loaded) -> Report:
    reasons = screening.reasons
    individuals, positions, times = reading.individuals, reading.positions, reading.times
    counts = np.bincount(reasons[reasons != KEPT], minlength=len(REASONS))
    axes = ("lon", "lat") if positions.is_geographic and not positions.transformed else ("x", "y")
    used = {"id": " and ".join(individuals.columns), "time": " and ".join(times.columns)}
    used |= dict(zip(axes, positions.columns[:2], strict=True))
    dates = counted(screening.mended, "date")
    mended = f"Moved {dates} by 1,024 weeks, since the tag's count of GPS weeks ran over."
    return Report(
        rows=len(reasons),
        set_aside={reason: int(n) for reason, n in zip(REASONS, counts, strict=True) if n},
        columns={role: column for role, column in used.items() if column},
        assumed=reading.assumed,
        remarks=tuple(_remarks(reading, reasons == KEPT, loaded)),
        cautions=(*times.cautions, mended) if screening.mended else times.cautions,
    )


def _remarks(reading: Reading, is_kept: Bools, loaded: Loaded) -> Iterator[str]:
    yield from reading.times.remarks
    names, owners = reading.individuals.names, reading.individuals.codes[is_kept]
    if absent := np.flatnonzero(np.bincount(owners, minlength=len(names)) == 0).tolist():
        yield f"No row of {listing(repr(names[owner]) for owner in absent)} is a fix."
    if FILE in reading.frame:
        files = pd.Series(factorized(reading.frame[FILE])[0][is_kept]).groupby(owners).nunique()
        if joined := [repr(names[owner]) for owner in files.index[files > 1]]:
            yield f"The fixes of {listing(joined)} come from several files or sheets."
    if lines := sum(len(table.preamble) for table in loaded.tables):
        yield f"Passed over {counted(lines, 'line')} above the table."
    if loaded.left_out:
        yield f"Left out {listing(map(repr, loaded.left_out))}."


def _set_aside(frame: pd.DataFrame, reasons: Ints) -> pd.DataFrame:
    rows = frame[reasons != KEPT].rename(columns={"reason": "recorded_reason"})
    rows.insert(0, "reason", pd.Categorical.from_codes(reasons[reasons != KEPT], list(REASONS)))
    return rows

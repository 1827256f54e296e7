"""What the reader returns: tracks by name, and an account of every row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

import pandas as pd

from ..trajectory import Trajectory
from .questions import listing


@dataclass(frozen=True, repr=False)
class Report:
    """The reader's account of a source: what became of its rows, and how they were read.

    Args:
        rows: The number of rows in the input.
        set_aside: How many rows are no fixes, by reason.
        columns: The columns that were used for "id", "time" and the two coordinates.
        assumed: For each argument that wasn't given, what was assumed in its place.
        remarks: What else is worth knowing, such as the files that were left out.
        cautions: What the reader did to the times that you may not expect.

    Example:
        >>> table = pd.DataFrame({"t": [0, 1, 2], "x": [0, None, 600], "y": 400})
        >>> report = ts.read_tracks(table).report
        >>> report.kept, report.set_aside
        (2, {'no position': 1})
    """

    rows: int
    set_aside: Mapping[str, int]
    columns: Mapping[str, str]
    assumed: Mapping[str, str] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        """The cautions, the assumptions with the arguments that change them, and the remarks."""
        advice = (f"{note} ({name}= changes that)." for name, note in self.assumed.items())
        return (*self.cautions, *advice, *self.remarks)

    @property
    def kept(self) -> int:
        """The number of rows that became fixes."""
        return self.rows - sum(self.set_aside.values())

    def describe(self) -> str:
        """Such as "Kept 919 of 1,990 rows. Set aside: 1,071 no position."."""
        if not self.set_aside:
            return f"Kept all {self.rows:,} rows."
        counts = ", ".join(f"{count:,} {reason}" for reason, count in self.set_aside.items())
        return f"Kept {self.kept:,} of {self.rows:,} rows. Set aside: {counts}."

    def __repr__(self) -> str:
        used = ", ".join(f"{role} from {column!r}" for role, column in self.columns.items())
        return "\n".join([self.describe(), f"Read {used}.", *self.notes])


@dataclass(frozen=True, eq=False, repr=False)
class Tracks(Mapping[str, Trajectory]):
    """What `read_tracks` returns: a mapping from each individual's name to its track.

    Args:
        by_name: The tracks.
        report: The account of every row.
        set_aside: The rows that are no fixes, with a `reason` each.
        source: The path or paths that were read, or None if the rows came from memory.
        arguments: The arguments that were given, as plain JSON values.
            `read_tracks(source, **arguments)` reads the same again.

    Example:
        >>> table = pd.DataFrame({"id": list("AABB"), "t": [0, 1, 0, 5], "x": 900, "y": range(4)})
        >>> tracks = ts.read_tracks(table)
        >>> list(tracks), tracks["B"].duration
        (['A', 'B'], 5.0)
    """

    by_name: Mapping[str, Trajectory]
    report: Report
    set_aside: pd.DataFrame
    source: str | tuple[str, ...] | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Trajectory:
        if name not in self.by_name:
            known = listing(map(repr, self))
            raise KeyError(f"There is no individual {name!r}. The names are {known}.")
        return self.by_name[name]

    def __contains__(self, name: object) -> bool:
        return name in self.by_name

    def __iter__(self) -> Iterator[str]:
        return iter(self.by_name)

    def __len__(self) -> int:
        return len(self.by_name)

    def summary(self) -> pd.DataFrame:
        """A table of each individual's fixes, first and last time, median step and gaps."""
        rows = {
            name: {
                "fixes": len(track),
                "start": track.timestamps[0],
                "end": track.timestamps[-1],
                "median_step": track.median_step,
                "gaps": len(track.gaps),
            }
            for name, track in self.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("individual")

    def __repr__(self) -> str:
        return f"<Tracks of {listing(map(repr, self))}. {self.report.describe()}>"

    def _repr_html_(self) -> str:
        account = "<br>".join(map(escape, repr(self.report).splitlines()))
        return f"<div class='mathjax_ignore'>{self.summary().to_html(max_rows=14)}{account}</div>"

"""The choices behind an analysis, kept so that it can be repeated."""

import math
import os
import textwrap
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, fields
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

import numpy as np
import pandas as pd

from .. import dbbmm, similarity
from ..checks import check_choice, check_count, check_non_negative
from ..criteria import Criterion, StateGraph, segment
from ..frozen import FrozenDict, frozen
from ..io.atomic import atomic_write
from ..io.read import checked_options
from ..parallel import Progress
from ..segmentation import Segmentation
from ..trajectory import Duration, Trajectory
from ..trajectory.durations import duration_text, parse_duration
from ..trajectory.gaps import check_max_gap
from .settings_file import FORMAT, MAX_BYTES, read_fields, write_fields
from .settings_marks import Mark
from .settings_python import comparing_lines, criteria_lines, dbbmm_lines, script

if TYPE_CHECKING:
    from ..similarity import Metric
    from ..similarity.requirements import Tracks

LONGEST_MESSAGE = 500
Method = Literal["criteria", "dbbmm"]


@dataclass(frozen=True)
class Settings:
    """The choices behind an analysis, apart from the tracks, so that it can be repeated.

    Settings can't be changed, and can be keys of a dict. `dataclasses.replace` makes a variant.
    They need at least one of `criteria`, `dbbmm` and `metric`.

    Args:
        criteria: A criterion or a state graph, as for `segment`.
        dbbmm: Keywords of `segment_dbbmm`. Those left out get their defaults, so `{}` will do.
            Location errors that differ from fix to fix are given as the name of a column.
        metric: The name of a similarity metric, or a `Metric`, for `compare`.
        max_gap: The longest step that is no gap, as a text such as "6h" or a number in the track's
            unit of time. By default each track decides by its own schedule.
        method: Which of "criteria" and "dbbmm" `apply` runs. It is needed only if both are given.
        reading: The keywords of `read_tracks` that the file needs, such as
            `{"date_order": "dmy"}`. By default, none.
        marks: Named stretches of the tracks, each a `Mark`, as examples for `fit_rules`.
        label_column: A recorded column of labels, to compare with and to fit rules to.
        n_clusters: How many clusters the explorer cuts the distances into. By default it takes
            the number with the best silhouette.
        trips: The `min_distance` and `min_duration` of `Study.trips`, for the tables of trips that
            the explorer and the batch command write. By default no trip is left out.

    Example:
        >>> ts.Settings(dbbmm={"n_segments": 3}).save("analysis.json")
        >>> settings = ts.Settings.load("analysis.json")
        >>> len(settings.apply(ts.datasets.simulate_fisher(n_fixes=201).track))
        3
    """

    criteria: Criterion | StateGraph | None = None
    dbbmm: Mapping[str, Any] | None = None
    metric: "str | Metric | None" = None
    max_gap: Duration | None = None
    method: Method | None = None
    reading: Mapping[str, Any] = field(default_factory=FrozenDict)
    marks: Sequence[Mark] = ()
    label_column: str | None = None
    n_clusters: int | None = None
    trips: Mapping[str, Any] = field(default_factory=FrozenDict)

    def __post_init__(self) -> None:
        if self.criteria is not None:
            StateGraph.of(self.criteria)
        if not isinstance(self.label_column, str | None):
            raise TypeError(f"label_column must be a column's name, not {self.label_column!r}.")
        if not all(isinstance(mark, Mark) for mark in self.marks):
            raise TypeError(f"marks must be a list of Mark, not {self.marks!r}.")
        # Store each value in one plain form, so that equal settings give the same file and repr.
        plain = {
            "dbbmm": None if self.dbbmm is None else _plain_dbbmm(self.dbbmm),
            "metric": _plain_metric(self.metric),
            "max_gap": _plain_max_gap(self.max_gap),
            "reading": _plain_reading(self.reading),
            "trips": _plain_trips(self.trips),
            "marks": tuple(self.marks),
        }
        if self.n_clusters is not None:
            plain["n_clusters"] = check_count("n_clusters", self.n_clusters, 1)
        for name, value in plain.items():
            object.__setattr__(self, name, frozen(value))
        if not self._methods and self.metric is None:
            raise ValueError("Settings need criteria, dbbmm options or a metric.")
        if self.method is not None or len(self._methods) > 1:
            check_choice("With these settings, method", self.method, self._methods or [None])

    @property
    def _methods(self) -> list[Method]:
        return [method for method in get_args(Method) if getattr(self, method) is not None]

    @property
    def chosen_method(self) -> Method | None:
        """What `apply` runs: "criteria", "dbbmm", or None if there is only a metric."""
        return self.method or next(iter(self._methods), None)

    def apply(self, track: Trajectory) -> Segmentation:
        """Segment one track. `segment_study(tracks, settings)` does a whole study.

        Args:
            track: The track to segment.

        Returns:
            What `segment` or `segment_dbbmm` gives with these settings.
        """
        if self.dbbmm is not None and self.chosen_method == "dbbmm":
            return dbbmm.segment_dbbmm(track, max_gap=self.max_gap, **self.dbbmm)
        if self.criteria is None:
            raise ValueError("These settings hold only a metric, and no way to segment.")
        return segment(track, self.criteria, self.max_gap)

    def compare(
        self, tracks: "Tracks", *, executor: Executor | None = None, progress: Progress = True
    ) -> pd.DataFrame:
        """Measure the distance between every two tracks, under `metric` and `max_gap`.

        Args:
            tracks: The tracks, as a mapping or a list, or a segmentation to compare its segments.
            executor: Any `concurrent.futures` executor. By default, a thread for each core.
            progress: True for a progress bar, which is the default, False for none, or a function
                that is given the jobs done and the jobs in all.

        Returns:
            The square table that `distance_matrix` gives.
        """
        if self.metric is None:
            raise ValueError("These settings hold no metric.")
        return similarity.distance_matrix(
            tracks, self.metric, max_gap=self.max_gap, executor=executor, progress=progress
        )

    def to_python(self) -> str:
        """Return code that computes `result` from `track`, and `distances` from `tracks`."""
        lines = []
        if self.dbbmm is not None and self.chosen_method == "dbbmm":
            lines += dbbmm_lines(self.dbbmm, self.max_gap)
        elif self.criteria is not None:
            lines += criteria_lines(self.criteria, self.max_gap)
        if self.metric is not None:
            lines += comparing_lines(self.metric, self.max_gap)
        return script(lines)

    def to_json(self) -> str:
        """Return the text that `save` writes. Criteria of your own are code, and are refused."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        if not self.trips:  # Release 0.3 can read the file then.
            del values["trips"]
        text = write_fields(values)
        # Read it back, so that settings past a limit are refused now and not when they are loaded.
        self.from_json(text.encode())
        return text

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read settings from a text. No code is run, and any fault raises a `ValueError`.

        Args:
            text: What `to_json` gave, in this release or an earlier one.

        Returns:
            The settings.
        """
        try:
            return cls(**read_fields(text, [each.name for each in fields(cls)]))
        except RecursionError as error:
            raise ValueError("These settings are nested too deeply.") from error
        except (ValueError, TypeError, OverflowError) as error:
            raise ValueError(textwrap.shorten(str(error), LONGEST_MESSAGE)) from error

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write these settings as JSON. If that fails, any old file stays whole.

        Args:
            path: The file to write.
        """
        with atomic_write(path) as scratch:
            scratch.write_text(self.to_json(), encoding="utf-8", newline="\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a settings file. No code is run, and any fault in it raises a `ValueError`.

        Args:
            path: A file that `save` or the explorer wrote, in this release or an earlier one.

        Returns:
            The settings.
        """
        with Path(path).expanduser().open("rb") as file:
            return cls.from_json(file.read(MAX_BYTES + 1))


def is_settings_file(path: Path) -> bool:
    """Whether a file says that it holds settings. GeoJSON may end in .json too."""
    with path.open("rb") as file:
        return path.suffix.lower() == ".json" and FORMAT.encode() in file.read(MAX_BYTES)


def _plain_dbbmm(options: Mapping[str, Any]) -> dict[str, Any]:
    defaults = {each.name: each.default for each in fields(dbbmm.DbbmmOptions)}
    return defaults | dbbmm.DbbmmOptions.plain(options)


def _plain_metric(metric: "str | Metric | None") -> "Metric | None":
    if callable(metric):
        raise ValueError("A function as the metric is your own code, which settings can't hold.")
    if metric is None or isinstance(metric, similarity.Metric):
        return metric
    return similarity.Metric(metric)


def _plain_max_gap(max_gap: Duration | None) -> float | str | None:
    check_max_gap(max_gap)
    if isinstance(max_gap, timedelta | np.timedelta64):
        return duration_text(max_gap)
    return max_gap if isinstance(max_gap, str | None) else float(max_gap)


def _plain_trips(limits: Any) -> dict[str, float | str]:
    if not isinstance(limits, Mapping):
        raise TypeError(f"trips must hold keywords of Study.trips, not be {limits!r}.")
    plain: dict[str, float | str] = {}
    for name, limit in limits.items():
        check_choice("Each keyword in trips", name, ("min_distance", "min_duration"))
        is_duration = name == "min_duration"
        if is_duration and isinstance(limit, timedelta | np.timedelta64):
            limit = duration_text(limit)
        size = check_non_negative(name, parse_duration(limit) if is_duration else limit)
        if size == math.inf:
            raise ValueError(f"{name} must be finite.")
        if size:
            plain[name] = limit if isinstance(limit, str) else float(size)
    return plain


def _plain_reading(reading: Any) -> dict[str, Any]:
    if not isinstance(reading, Mapping):
        raise TypeError(f"reading must hold keywords of read_tracks, not be {reading!r}.")
    options = checked_options(dict(reading))
    for name, value in options.items():
        if not _is_plain(value):
            raise TypeError(f"reading holds texts, numbers and lists, but {name} is {value!r}.")
    return options


def _is_plain(value: Any) -> bool:
    """Whether JSON gives the value back as it was."""
    if isinstance(value, Mapping):
        return all(isinstance(key, str) and _is_plain(item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return isinstance(value, str | int | float)

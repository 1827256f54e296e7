"""The choices behind an analysis, kept so that it can be repeated."""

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
from ..checks import check_choice, check_count
from ..criteria import Criterion, StateGraph, segment
from ..frozen import FrozenDict, frozen
from ..io.atomic import atomic_write
from ..io.read import checked_options
from ..parallel import Progress
from ..segmentation import Segmentation
from ..trajectory import Duration, Trajectory
from ..trajectory.durations import duration_text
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
    """How to read, segment and compare tracks, apart from the tracks themselves.

    Args:
        criteria: A criterion or a state graph, as for `segment`.
        dbbmm: Keywords of `segment_dbbmm`. Those left out are filled in with their defaults.
        metric: A name or a `Metric`, for `compare`.
        max_gap: Longer steps are gaps; None leaves it to each track.
        method: Which of `criteria` and `dbbmm` `apply` runs, if there are both.
        reading: The keywords of `read_tracks` that the file needed.
        marks: Stretches that were named, as examples for `fit_rules`.
        label_column: A recorded column of labels, to compare with and to fit rules to.
        n_clusters: How many clusters to cut the distances into; None lets the silhouette choose.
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

    def __post_init__(self) -> None:
        if self.criteria is not None:
            StateGraph.of(self.criteria)
        if not isinstance(self.label_column, str | None):
            raise TypeError(f"label_column must be a column's name, not {self.label_column!r}.")
        if not all(isinstance(mark, Mark) for mark in self.marks):
            raise TypeError(f"marks must be a list of Mark, not {self.marks!r}.")
        # Plain values, so that equal settings have one file and one repr.
        plain = {
            "dbbmm": None if self.dbbmm is None else _plain_dbbmm(self.dbbmm),
            "metric": _plain_metric(self.metric),
            "max_gap": _plain_max_gap(self.max_gap),
            "reading": _plain_reading(self.reading),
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
        """Segment a track with these settings."""
        if self.dbbmm is not None and self.chosen_method == "dbbmm":
            return dbbmm.segment_dbbmm(track, max_gap=self.max_gap, **self.dbbmm)
        if self.criteria is None:
            raise ValueError("These settings hold only a metric, and no way to segment.")
        return segment(track, self.criteria, self.max_gap)

    def compare(
        self, tracks: "Tracks", *, executor: Executor | None = None, progress: Progress = True
    ) -> pd.DataFrame:
        """The `distance_matrix` of the tracks under `metric`."""
        if self.metric is None:
            raise ValueError("These settings hold no metric.")
        return similarity.distance_matrix(
            tracks, self.metric, max_gap=self.max_gap, executor=executor, progress=progress
        )

    def to_python(self) -> str:
        """Code that computes `result` from a variable `track`, and `distances` from `tracks`."""
        lines = []
        if self.dbbmm is not None and self.chosen_method == "dbbmm":
            lines += dbbmm_lines(self.dbbmm, self.max_gap)
        elif self.criteria is not None:
            lines += criteria_lines(self.criteria, self.max_gap)
        if self.metric is not None:
            lines += comparing_lines(self.metric, self.max_gap)
        return script(lines)

    def to_json(self) -> str:
        """The text that `save` writes. Criteria of your own, which are code, are refused."""
        text = write_fields({each.name: getattr(self, each.name) for each in fields(self)})
        # What is past a limit is better refused now than when the file is needed.
        self.from_json(text.encode())
        return text

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Settings from `to_json`'s text. No code is run, and any fault is a `ValueError`."""
        try:
            return cls(**read_fields(text, [each.name for each in fields(cls)]))
        except RecursionError as error:
            raise ValueError("These settings are nested too deeply.") from error
        except (ValueError, TypeError, OverflowError) as error:
            raise ValueError(textwrap.shorten(str(error), LONGEST_MESSAGE)) from error

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write these settings as JSON. If that fails, any old file stays whole."""
        with atomic_write(path) as scratch:
            scratch.write_text(self.to_json(), encoding="utf-8", newline="\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read what `save` wrote, in this release or an earlier one."""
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

"""Distances between two tracks, from one to many, and among many."""

from concurrent.futures import Executor
from typing import Any

import pandas as pd

from ..parallel import Progress
from ..trajectory import Trajectory
from .collection import TrackCollection
from .explanation import Explanation
from .methods import checked_parts, method_of
from .metric import Metric, MetricLike, as_metric
from .requirements import Tracks, named_tracks


def distance(
    a: Trajectory, b: Trajectory, metric: MetricLike = "hmm_position", **options: Any
) -> float:
    """The distance between two tracks (Porikli 2004, §2 to §4). O(n), but for "aligned".

    `metric` is one of `METRICS`, a `Metric`, or a symmetric function of two tracks. `options` are
    those of `Metric` that apply to it.
    """
    pair = list(named_tracks([a, b]).values())
    total = 0.0
    for part, share in checked_parts(_with(metric, options), pair).items():
        describe, compare, _ = method_of(part)
        total += share * compare([describe(a, part)], [describe(b, part)], part).item()
    return total


def distance_matrix(
    tracks: Tracks,
    metric: MetricLike = "hmm_position",
    *,
    executor: Executor | None = None,
    progress: Progress = True,
    **options: Any,
) -> pd.DataFrame:
    """The distances of all pairs, labelled by name (§4). O(tracks × all their fixes).

    `tracks` is a mapping, a list, or a `Segmentation`, whose segments are compared. Each model is
    fitted once. Work runs on all cores, or on any `concurrent.futures` executor, and can be
    interrupted. `progress` is True for a bar, False, or a callback given (jobs done, jobs in all)
    through each stage. A function as `metric` is taken to be symmetric, and zero on equal tracks.
    """
    return TrackCollection(tracks, executor).distance_matrix(_with(metric, options), progress)


def rank_similar(
    query: Trajectory | str | int,
    tracks: Tracks,
    metric: MetricLike = "hmm_position",
    *,
    executor: Executor | None = None,
    progress: Progress = True,
    **options: Any,
) -> pd.DataFrame:
    """The `distance` and `rank` of each track, from the most to the least like `query` (Figure 7).

    `query` is a track, the name of one of `tracks`, or a segment's number if `tracks` is a
    `Segmentation`. It is left out of its own ranking. The cost is linear in the number of tracks.
    """
    return TrackCollection(tracks, executor).rank(query, _with(metric, options), progress)


def explain_distance(
    a: Trajectory, b: Trajectory, metric: str | Metric = "hmm_position", **options: Any
) -> Explanation:
    """The four terms of a cross-fitness distance, and each fix's part in them (Eq. 11). O(n)."""
    return TrackCollection({"a": a, "b": b}).explain("a", "b", as_metric(metric, **options))


def _with(metric: MetricLike, options: dict[str, Any]) -> MetricLike:
    if not callable(metric):
        return as_metric(metric, **options)
    if options:
        raise TypeError(f"A function as the metric takes no options, but got {', '.join(options)}.")
    return metric

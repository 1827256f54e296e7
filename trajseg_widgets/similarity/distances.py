"""Distances between two tracks, from one to many, and among many."""

from concurrent.futures import Executor

import pandas as pd

from ..parallel import Progress
from ..trajectory import Trajectory
from ..trajectory.durations import Duration
from .collection import TrackCollection
from .explanation import Explanation
from .metric import Metric, MetricLike, with_metric_options
from .requirements import Tracks


@with_metric_options
def distance(
    a: Trajectory,
    b: Trajectory,
    metric: MetricLike = "hmm_position",
    *,
    max_gap: Duration | None = None,
) -> float:
    """The distance between two tracks (Porikli 2004, §2 to §4).

    An HMM metric takes time linear in the number of fixes. The keywords from `states` on change
    those options of the metric, and one that it doesn't have is refused.

    Args:
        a, b: The two tracks.
        metric: A name from `similarity.METRICS`, a `Metric`, or a symmetric function of two tracks.
            The default is "hmm_position".
        max_gap: A step longer than this, such as "6h", has no speed or heading. By default each
            track keeps its own limit.

    Returns:
        The distance, which is zero for identical tracks. An HMM distance is in nats, and most
        others are in the tracks' unit of length.

    Example:
        >>> a, b = ts.datasets.pattern_pairs()["translation"]
        >>> ts.distance(a, a)
        0.0
        >>> ts.distance(a, b, "hmm_speed") < ts.distance(a, b, "hmm_position")
        True
    """
    return TrackCollection({"a": a, "b": b}, max_gap=max_gap).distance("a", "b", metric)


@with_metric_options
def distance_matrix(
    tracks: Tracks,
    metric: MetricLike = "hmm_position",
    *,
    executor: Executor | None = None,
    progress: Progress = True,
    max_gap: Duration | None = None,
) -> pd.DataFrame:
    """The distances between all pairs of up to 10,000 tracks.

    Each model is fitted once, and the work runs on all cores. The keywords from `states` on change
    those options of the metric, and one that it doesn't have is refused.

    Args:
        tracks: A mapping from names to tracks, a list of tracks, or a `Segmentation`, whose
            segments are then compared.
        metric: A name from `similarity.METRICS`, a `Metric`, or a symmetric function of two tracks.
            The default is "hmm_position".
        executor: Any `concurrent.futures` executor, such as Dask's `client.get_executor()`. By
            default there is a thread for each core.
        progress: True, the default, shows a bar during long work, and False shows none. A function
            is called with the jobs done and the jobs in all.
        max_gap: A step longer than this, such as "6h", has no speed or heading. By default each
            track keeps its own limit.

    Returns:
        A symmetric table, with the tracks' names on its rows and its columns.

    Example:
        >>> tracks = ts.datasets.simulate_lobby()
        >>> matrix = ts.distance_matrix(tracks, "hmm_orientation", states=2)
        >>> matrix.shape == (len(tracks), len(tracks))
        True
    """
    return TrackCollection(tracks, executor, max_gap=max_gap).distance_matrix(metric, progress)


@with_metric_options
def rank_similar(
    query: Trajectory | str | int,
    tracks: Tracks,
    metric: MetricLike = "hmm_position",
    *,
    executor: Executor | None = None,
    progress: Progress = True,
    max_gap: Duration | None = None,
) -> pd.DataFrame:
    """Rank tracks from the most to the least like a query (Porikli 2004, Figure 7).

    The time is linear in the number of tracks. The keywords from `states` on change those options
    of the metric, and one that it doesn't have is refused.

    Args:
        query: A track, the name of one of the tracks, or a segment's number if they are a
            `Segmentation`.
        tracks: A mapping from names to tracks, a list of tracks, or a `Segmentation`, whose
            segments are then compared.
        metric: A name from `similarity.METRICS`, a `Metric`, or a symmetric function of two tracks.
            The default is "hmm_position".
        executor: Any `concurrent.futures` executor, such as Dask's `client.get_executor()`. By
            default there is a thread for each core.
        progress: True, the default, shows a bar during long work, and False shows none. A function
            is called with the jobs done and the jobs in all.
        max_gap: A step longer than this, such as "6h", has no speed or heading. By default each
            track keeps its own limit.

    Returns:
        A table with each track's `distance` and its `rank`, from 1. The query is left out.

    Example:
        >>> tracks = ts.datasets.simulate_lobby()
        >>> ts.rank_similar("simulated walker 01", tracks)["rank"].head(3).tolist()
        [1, 2, 3]
    """
    return TrackCollection(tracks, executor, max_gap=max_gap).rank(query, metric, progress)


@with_metric_options
def explain_distance(
    a: Trajectory,
    b: Trajectory,
    metric: str | Metric = "hmm_position",
    *,
    max_gap: Duration | None = None,
) -> Explanation:
    """Show why two tracks are as far apart as they are by an HMM metric (Eq. 11).

    The keywords from `states` on change those options of the metric, and one that it doesn't have
    is refused.

    Args:
        a, b: The two tracks.
        metric: An HMM metric other than the mix, as a name or a `Metric`. The default is
            "hmm_position".
        max_gap: A step longer than this, such as "6h", has no speed or heading. By default each
            track keeps its own limit.

    Returns:
        An `Explanation`, with the four log-likelihoods and each fix's part in them.

    Example:
        >>> a, b = ts.datasets.pattern_pairs()["loop"]
        >>> worst = ts.similarity.explain_distance(a, b).b.worst_fixes(5)
        >>> bool(((50 < worst) & (worst < 80)).all())  # These fixes are on the loop.
        True
    """
    return TrackCollection({"a": a, "b": b}, max_gap=max_gap).explain("a", "b", metric)

"""How each metric is computed: every track is described once, and descriptions are compared."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..trajectory import Trajectory
from ..trajectory.resampling import resample
from .conventional import STATISTICS, conventional_distance
from .cross_fitness_matrix import cross_fitness_matrix
from .elastic import Path, elastic_distances, path_of
from .histograms import earth_movers_distances, equal_share_histogram
from .metric import (
    ELASTIC_METRICS,
    HISTOGRAM_METRICS,
    DistanceFunction,
    Metric,
    MetricLike,
    as_metric,
)
from .pairing import ModelledTrack
from .requirements import check_equal_durations, check_matchable, check_units

Unmixed = Metric | DistanceFunction


class Method(NamedTuple):
    """`describe(track, metric)`, and `compare(rows, columns, metric)` on lists of descriptions.

    A job takes on at most `group_size` tracks against as many, which keeps it short.
    """

    describe: Callable[[Trajectory, Any], Any]
    compare: Callable[[Any, Any, Any], Floats]
    group_size: int


def method_of(metric: Unmixed) -> Method:
    """The method of an unmixed metric."""
    if isinstance(metric, Metric) and metric.is_hmm:
        return Method(ModelledTrack, cross_fitness_matrix, 128)
    if isinstance(metric, Metric) and metric.name in HISTOGRAM_METRICS:
        return Method(equal_share_histogram, earth_movers_distances, 256)
    if isinstance(metric, Metric) and metric.name in ELASTIC_METRICS:
        return Method(_resampled_path, elastic_distances, 32)
    return Method(resampled, _pair_by_pair, 24)


def checked_parts(metric: MetricLike, tracks: Sequence[Trajectory]) -> Mapping[Any, float]:
    """The unmixed metrics with their shares, once it is clear that they can compare the tracks."""
    if callable(metric):
        return {metric: 1.0}
    parts = as_metric(metric).parts()
    for part in parts:
        check_units(tracks, part.feature)
        if part.name in (*STATISTICS, "aligned") and part.resample is None:
            check_equal_durations(tracks)
        if part.name in ELASTIC_METRICS:
            check_matchable([part.resample or len(track) for track in tracks])
    return parts


def resampled(track: Trajectory, metric: Unmixed) -> Trajectory:
    """The track as a conventional metric sees it."""
    if isinstance(metric, Metric) and metric.resample is not None:
        return resample(track.with_max_gap(np.inf), n_fixes=metric.resample)
    return track


def _resampled_path(track: Trajectory, metric: Metric) -> Path:
    return path_of(resampled(track, metric))


def _pair_by_pair(
    rows: Sequence[Trajectory], columns: Sequence[Trajectory], metric: Unmixed
) -> Floats:
    block = np.zeros((len(rows), len(columns)))
    for i, a in enumerate(rows):
        for j in range(i + 1 if rows is columns else 0, len(columns)):
            b = columns[j]
            block[i, j] = metric(a, b) if callable(metric) else conventional_distance(a, b, metric)
    return block + block.T if rows is columns else block

"""A set of tracks that remembers its models and distances."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import Executor
from functools import cached_property, partial
from itertools import combinations_with_replacement
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..checks import check_choice
from ..parallel import Progress, map_jobs
from ..segmentation import Segmentation
from ..trajectory import Trajectory
from ..trajectory.durations import Duration
from .blur import typical_spread, with_shared_blur
from .cross_fitness import cross_fitness_distance
from .explanation import Explanation, Side
from .methods import Unmixed, checked_parts, method_of
from .metric import ONE_FEATURE_HMM_METRICS, Metric, MetricLike, as_metric
from .mixing import mix
from .pairing import paired_models
from .requirements import Tracks, named_tracks

MAX_MATRIX_TRACKS = 10_000
_FIXES_PER_GROUP = 30_000
_REMEMBERED_RESULTS = 12


class TrackCollection:
    """Tracks to compare, each fitted once however many questions are asked.

    Another query, an earlier metric or other weights in the mix cost no refitting.

    Args:
        tracks: A mapping from names to tracks, a list of tracks, or a `Segmentation`, whose
            segments are then compared.
        executor: Any `concurrent.futures` executor, such as Dask's `client.get_executor()`. By
            default there is a thread for each core.
        max_gap: A step longer than this, such as "6h", has no speed or heading. By default each
            track keeps its own limit.

    Example:
        >>> collection = ts.similarity.TrackCollection(ts.datasets.simulate_lobby())
        >>> nearest = collection.rank("simulated walker 03").index[0]
        >>> collection.distance("simulated walker 03", nearest) > 0
        True
    """

    def __init__(
        self, tracks: Tracks, executor: Executor | None = None, *, max_gap: Duration | None = None
    ) -> None:
        self._given = named_tracks(tracks)
        self.tracks = {name: track.with_max_gap(max_gap) for name, track in self._given.items()}
        self.max_gap = max_gap
        self.segmentation = tracks if isinstance(tracks, Segmentation) else None
        self.executor = executor
        self._listed = list(self.tracks.values())
        self._results: dict[Hashable, Any] = {}

    def standalone(self, metric: str | Metric = "hmm_position") -> Metric:
        """Fix the blur that these tracks share, so that distances can be compared across sets.

        Args:
            metric: A name or a `Metric`. The default is "hmm_position".

        Returns:
            The metric with that blur as its `location_error`. By it, any pair has the distance that
            it has here, whatever it is compared along with.
        """
        return with_shared_blur(as_metric(metric), lambda: self._typical_spread)

    def distance_matrix(
        self, metric: MetricLike = "hmm_position", progress: Progress = True
    ) -> pd.DataFrame:
        """The distances between all pairs.

        Args:
            metric: A name from `similarity.METRICS`, a `Metric`, or a symmetric function of two
                tracks. The default is "hmm_position".
            progress: True, the default, shows a bar during long work, and False shows none. A
                function is called with the jobs done and the jobs in all.

        Returns:
            A symmetric table, labelled by name.
        """
        if len(self.tracks) > MAX_MATRIX_TRACKS:
            raise ValueError(
                f"A distance matrix takes at most {MAX_MATRIX_TRACKS:,} tracks, not "
                f"{len(self.tracks):,}. rank_similar has no such limit."
            )
        parts = self._parts(metric, self._listed)
        matrices = [self._remembered(self._matrix, part, progress) for part in parts]
        matrix = mix(matrices, parts.values())
        return pd.DataFrame(matrix, list(self.tracks), list(self.tracks), copy=False)

    def rank(
        self,
        query: Trajectory | str | int,
        metric: MetricLike = "hmm_position",
        progress: Progress = True,
    ) -> pd.DataFrame:
        """Rank the other tracks from the most to the least like a query.

        Args:
            query: A track, the name of one of the tracks, or a segment's number if they are a
                `Segmentation`.
            metric: A name from `similarity.METRICS`, a `Metric`, or a symmetric function of two
                tracks. The default is "hmm_position".
            progress: True, the default, shows a bar during long work, and False shows none. A
                function is called with the jobs done and the jobs in all.

        Returns:
            A table with each track's `distance` and its `rank`, from 1.
        """
        given = self.find(query)
        track = given.with_max_gap(self.max_gap)
        parts = self._parts(metric, [track, *self._listed])
        unmixed = [self._distances_from(track, part, progress) for part in parts]
        distances = mix(unmixed, parts.values())
        others = [
            name != query if query in self.tracks else not _is_same(given, other)
            for name, other in self._given.items()
        ]
        table = pd.DataFrame({"distance": distances}, pd.Index(list(self.tracks), name="track"))
        table = table[others].sort_values("distance", kind="stable")
        return table.assign(rank=np.arange(1, len(table) + 1))

    def distance(self, a: str, b: str, metric: MetricLike = "hmm_position") -> float:
        """The distance between two of the tracks.

        Args:
            a, b: Their names.
            metric: A name from `similarity.METRICS`, a `Metric`, or a symmetric function of two
                tracks. The default is "hmm_position".

        Returns:
            The distance that they have in the matrix.
        """
        tracks = [self.find(a), self.find(b)]
        parts = self._parts(metric, tracks)
        return float(mix([self._between(tracks, part) for part in parts], parts.values()))

    def explain(self, a: str, b: str, metric: str | Metric = "hmm_position") -> Explanation:
        """Show why two of the tracks are as far apart as they are.

        Args:
            a, b: Their names.
            metric: An HMM metric other than the mix, as a name or a `Metric`. The default is
                "hmm_position".

        Returns:
            An `Explanation` of the distance that they have in the matrix.
        """
        metric = as_metric(metric)
        check_choice("The metric to explain", metric.name, ONE_FEATURE_HMM_METRICS)
        tracks = [self.find(a), self.find(b)]
        (part,) = self._parts(metric, tracks)
        first, second = paired_models(*(self._description(track, part) for track in tracks))
        return Explanation(
            Side(tracks[0], first, second.model, metric.is_mean),
            Side(tracks[1], second, first.model, metric.is_mean),
            metric,
        )

    def find(self, query: Any) -> Trajectory:
        """Look up a track.

        Args:
            query: A track, the name of one of the tracks, or a segment's number if they are a
                `Segmentation`.

        Returns:
            The track that is meant.
        """
        if isinstance(query, Trajectory):
            return query
        if self.segmentation is not None and isinstance(query, Integral):
            if not -len(self.segmentation) <= int(query) < len(self.segmentation):
                raise ValueError(f"There is no segment {query} among {len(self.segmentation):,}.")
            return self.segmentation.segment(int(query))
        if not isinstance(query, Hashable) or query not in self.tracks:
            some = ", ".join(map(repr, list(self.tracks)[:5]))
            raise ValueError(f"No track is named {query!r}. The names begin: {some}.")
        return self.tracks[query]

    @cached_property
    def _typical_spread(self) -> float:
        return typical_spread(self._listed)

    def _parts(self, metric: MetricLike, tracks: Sequence[Trajectory]) -> Mapping[Any, float]:
        parts = checked_parts(metric, tracks).items()
        return {part if callable(part) else self.standalone(part): share for part, share in parts}

    def _between(self, pair: Sequence[Trajectory], metric: Unmixed) -> float:
        first, second = (self._description(track, metric) for track in pair)
        if isinstance(metric, Metric) and metric.is_hmm:
            return cross_fitness_distance(*paired_models(first, second), metric.is_mean)
        return method_of(metric).compare([first], [second], metric).item()

    def _remembered(
        self, compute: Callable[[Unmixed, Progress], Any], metric: Unmixed, progress: Progress
    ) -> Any:
        key = compute.__name__, metric
        result = self._results.get(key)
        if result is None:
            result = compute(metric, progress)
        # Replaced whole, newest last, so that another thread never sees it half changed.
        older = [item for item in self._results.items() if item[0] != key]
        self._results = dict([*older, (key, result)][-_REMEMBERED_RESULTS:])
        return result

    def _description(self, track: Trajectory, metric: Unmixed) -> Any:
        groups = self._results.get(("_describe", metric))
        if groups and track in self._listed:
            return [one for group in groups for one in group][self._listed.index(track)]
        return method_of(metric).describe(track, metric)

    def _describe(self, metric: Unmixed, progress: Progress) -> list[list[Any]]:
        """Every track's description, in the groups that jobs take on."""
        groups = _grouped(self._listed, method_of(metric).group_size)
        return self._map(partial(_describe_group, metric), groups, progress, "Fitting")

    def _matrix(self, metric: Unmixed, progress: Progress) -> Floats:
        groups = self._remembered(self._describe, metric, progress)
        pairs = list(combinations_with_replacement(range(len(groups)), 2))
        jobs = [(groups[i], None if i == j else groups[j]) for i, j in pairs]
        blocks = self._map(partial(_compare_groups, metric), jobs, progress, "Comparing")
        bounds = np.cumsum([0, *map(len, groups)])
        matrix = np.empty((len(self.tracks),) * 2)
        for (i, j), block in zip(pairs, blocks, strict=True):
            rows, columns = slice(*bounds[i : i + 2]), slice(*bounds[j : j + 2])
            matrix[rows, columns], matrix[columns, rows] = block, block.T
        return matrix

    def _distances_from(self, track: Trajectory, metric: Unmixed, progress: Progress) -> Floats:
        matrix = self._results.get(("_matrix", metric))
        if matrix is not None and track in self._listed:
            return matrix[self._listed.index(track)]
        groups = self._remembered(self._describe, metric, progress)
        query = [self._description(track, metric)]
        jobs = [(query, group) for group in groups]
        blocks = self._map(partial(_compare_groups, metric), jobs, progress, "Comparing")
        return np.hstack(blocks)[0]

    def _map(self, work: Callable[..., Any], jobs: Any, progress: Progress, label: str) -> Any:
        return map_jobs(work, jobs, executor=self.executor, progress=progress, description=label)


def _is_same(a: Trajectory, b: Trajectory) -> bool:
    """A segment is a new object each time that it is asked for, so identity isn't enough."""
    return a is b or (bool(a.name) and a.name == b.name and np.array_equal(a.x, b.x))


def _grouped(tracks: Sequence[Trajectory], most_tracks: int) -> list[list[Trajectory]]:
    groups: list[list[Trajectory]] = [[]]
    fixes = 0
    for track in tracks:
        if len(groups[-1]) == most_tracks or fixes >= _FIXES_PER_GROUP:
            groups.append([])
            fixes = 0
        groups[-1].append(track)
        fixes += len(track)
    return groups


def _describe_group(metric: Unmixed, tracks: Sequence[Trajectory]) -> list[Any]:
    describe = method_of(metric).describe
    return [describe(track, metric) for track in tracks]


def _compare_groups(metric: Unmixed, groups: tuple[list[Any], list[Any] | None]) -> Floats:
    """Compare two groups, or one with itself, which is half the work."""
    rows, columns = groups
    return method_of(metric).compare(rows, columns or rows, metric)

"""Groups of similar tracks, and how well a distance matrix recovers known groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..checks import check_choice, check_count

LINKAGES = ("complete", "average", "single", "weighted")
MOST_AUTOMATIC_CLUSTERS = 24
_SMALLEST_SHARE = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """`labels` numbers each track's cluster from 0, and `medoids[k]` is the middle of cluster k.

    `linkage` is scipy's, ready for `dendrogram`, and `order` lists the names as its leaves run.
    """

    labels: pd.Series
    medoids: tuple[str, ...]
    order: tuple[str, ...]
    linkage: Floats

    def __len__(self) -> int:
        return len(self.medoids)

    def to_dataframe(self) -> pd.DataFrame:
        """A row a track: its cluster, and whether it is that cluster's medoid."""
        return self.labels.to_frame().assign(medoid=self.labels.index.isin(self.medoids))

    def __repr__(self) -> str:
        return f"<Clustering of {len(self.labels):,} tracks in {len(self):,} clusters>"


def cluster_tracks(
    distances: pd.DataFrame, n_clusters: int | None = None, linkage: str = "complete"
) -> Clustering:
    """Cluster a `distance_matrix` hierarchically. O(tracks²).

    Cross-fitness distances span many orders of magnitude, so the defaults heed only their order:
    complete linkage, and the `n_clusters` with the best mean silhouette on the distances' ranks.
    A medoid has the least sum of distances to the rest of its cluster.
    """
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    matrix, names = _square(distances), distances.index
    check_choice("linkage", linkage, LINKAGES)
    if n_clusters is not None:
        check_count("n_clusters", n_clusters, 1, len(names))
    tree, order = np.empty((0, 4)), np.zeros(1, np.int64)
    if len(names) > 1:
        tree = hierarchy.linkage(squareform(matrix, checks=False), linkage)
        order = hierarchy.leaves_list(tree)
    if n_clusters is None:
        ranks = squareform(pd.Series(squareform(matrix, checks=False)).rank().to_numpy())
        n_clusters = _natural_count(ranks, tree, order)
    labels = _cut(tree, order, n_clusters)
    clusters = (np.flatnonzero(labels == label) for label in range(n_clusters))
    medoids = [rows[matrix[np.ix_(rows, rows)].sum(axis=1).argmin()] for rows in clusters]
    series = pd.Series(labels, names.rename("track"), name="cluster")
    return Clustering(series, tuple(names[medoids]), tuple(names[order]), tree)


def _square(distances: pd.DataFrame) -> Floats:
    if not isinstance(distances, pd.DataFrame) or not distances.index.equals(distances.columns):
        raise TypeError("distances must be a square table, as distance_matrix returns.")
    matrix = distances.to_numpy(np.float64)
    if not np.isfinite(matrix).all():
        raise ValueError("distances must all be finite.")
    return matrix


def _cut(tree: Floats, order: Ints, n_clusters: int) -> Ints:
    """Exactly `n_clusters` clusters even where merges tie, numbered as the leaves run."""
    from scipy.cluster.hierarchy import fcluster

    if n_clusters in (1, len(order)):
        return np.argsort(order) % n_clusters
    by_turn = np.column_stack([tree[:, :2], np.arange(len(tree)), tree[:, 3]])
    labels = fcluster(by_turn, len(tree) - n_clusters, "distance")
    return pd.factorize(labels[order])[0][np.argsort(order)]


def _natural_count(ranks: Floats, tree: Floats, order: Ints) -> int:
    """The cut with the best silhouette, preferring any that does more than set outliers apart."""

    def merit(count: int) -> tuple[bool, float]:
        labels = _cut(tree, order, count)
        second_largest = np.sort(np.bincount(labels))[-2]
        return second_largest >= max(2, _SMALLEST_SHARE * len(labels)), _silhouette(ranks, labels)

    counts = range(2, min(len(order) - 1, MOST_AUTOMATIC_CLUSTERS) + 1)
    return max(counts, key=merit, default=1)


def _silhouette(matrix: Floats, labels: Ints) -> float:
    tracks, sizes = np.arange(len(labels)), np.bincount(labels)
    sums = matrix @ np.eye(len(sizes))[labels]
    within = sums[tracks, labels] / np.maximum(sizes[labels] - 1, 1)
    sums[tracks, labels] = np.inf
    nearest = (sums / sizes).min(axis=1)
    counted = (sizes[labels] > 1) & (nearest != within)
    return float(((nearest - within)[counted] / np.maximum(nearest, within)[counted]).sum())


def retrieval_scores(distances: pd.DataFrame, labels: Mapping[str, Any] | pd.Series) -> pd.Series:
    """How well a `distance_matrix` ranks tracks with the query's label first. O(n² log n).

    Each track that shares its label is a query against the rest. The scores are the share of
    queries whose `nearest_neighbour` has their label, and the `mean_average_precision`.
    """
    matrix = _square(distances).copy()
    codes = pd.factorize(pd.Series(labels).reindex(distances.index))[0]
    if (codes < 0).any():
        raise ValueError(f"The track {distances.index[codes.argmin()]!r} has no label.")
    np.fill_diagonal(matrix, np.inf)
    relevant = codes[matrix.argsort(axis=1, kind="stable")[:, :-1]] == codes[:, None]
    relevant = relevant[relevant.any(axis=1)]
    if not len(relevant):
        raise ValueError("No two tracks share a label.")
    precision = relevant.cumsum(axis=1) / np.arange(1, len(codes))
    average = (precision * relevant).sum(axis=1) / relevant.sum(axis=1)
    scores = {"nearest_neighbour": relevant[:, 0].mean(), "mean_average_precision": average.mean()}
    return pd.Series(scores)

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
    """Groups of similar tracks, as `cluster_tracks` finds them.

    Args:
        labels: Each track's cluster, numbered from 0.
        medoids: For each cluster, the name of the track that is nearest to the rest of it.
        order: The names in the order of the dendrogram's leaves.
        linkage: The tree in scipy's form, ready for `scipy.cluster.hierarchy.dendrogram`.

    Example:
        >>> matrix = ts.distance_matrix(ts.datasets.simulate_lobby())
        >>> clusters = ts.similarity.cluster_tracks(matrix, n_clusters=4)
        >>> int(clusters.labels[clusters.medoids[2]])
        2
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
    """Group tracks by hierarchical clustering of their distances.

    HMM distances span many orders of magnitude, so the defaults heed only their order.

    Args:
        distances: A square table, as `distance_matrix` returns.
        n_clusters: The number of clusters. By default it is the one, up to 24, with the best mean
            silhouette on the distances' ranks.
        linkage: "complete" (the default), "average", "single" or "weighted", as in scipy.

    Returns:
        A `Clustering`.

    Example:
        >>> matrix = ts.distance_matrix(ts.datasets.simulate_lobby())
        >>> ts.similarity.cluster_tracks(matrix, n_clusters=4)
        <Clustering of ... tracks in 4 clusters>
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
    """Score how well a distance matrix finds groups that you already know.

    Each track that shares its label with another is a query against the rest.

    Args:
        distances: A square table, as `distance_matrix` returns.
        labels: The group of each track, by name.

    Returns:
        Two scores from 0 to 1. `nearest_neighbour` is the share of queries whose nearest track has
        their label, and `mean_average_precision` judges the whole ranking.

    Example:
        >>> tracks = ts.datasets.simulate_lobby()
        >>> routes = {name: track.attributes["route"].iloc[0] for name, track in tracks.items()}
        >>> scores = ts.similarity.retrieval_scores(ts.distance_matrix(tracks), routes)
        >>> bool(scores["nearest_neighbour"] > 0.9)
        True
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

"""What the similarity view hands out: its tables, and the code that computes them."""

import pandas as pd

from ...display.similarity import distance_symbol
from ...similarity import Metric
from ...trajectory import Trajectory
from .payloads import shown_part
from .subjects import Focus, Subjects


def flat_table(table: pd.DataFrame, metric: Metric, track: Trajectory) -> pd.DataFrame:
    """The table with columns for the names, the metric, and its unit on tracks like `track`."""
    about = {"metric": repr(metric), "unit": distance_symbol(metric, track)}
    table = pd.concat([table, pd.DataFrame(about, table.index)], axis=1)
    return table.reset_index(names="track", allow_duplicates=True)


def compared_code(subjects: Subjects, segmentation: str, is_renamed: bool) -> str:
    """An expression for what is compared. `is_renamed` says that the tracks' keys weren't text."""
    if subjects.noun == "trips":
        individual = subjects.prefix.removesuffix(" ")
        return f"ts.analysis.Study({{{individual!r}: {segmentation}}}).trip_tracks()"
    if subjects.noun == "segments":
        return segmentation
    return "{str(name): track for name, track in tracks.items()}" if is_renamed else "tracks"


def comparison_code(
    subjects: Subjects, compared: str, metric: Metric, focus: Focus, n_clusters: int | None
) -> str:
    """The code for the ranking, the matrix, the clusters and the explanation of the pair."""
    count = n_clusters and min(n_clusters, len(subjects.numbers))
    lines = [
        f"metric = ts.similarity.{metric!r}",
        f"collection = ts.similarity.TrackCollection({compared})",
        f"ranking = collection.rank({focus.query!r}, metric)",
        "matrix = collection.distance_matrix(metric)",
        f"clustering = ts.similarity.cluster_tracks(matrix, n_clusters={count})",
    ]
    if metric.is_hmm and len(subjects.numbers) > 1:
        part = shown_part(metric, focus.pair_metric)
        explained = "metric" if part == metric else f"ts.similarity.{part!r}"
        # Naming the nearest would fit every model a second time, beside the view's own work.
        a, b = repr(focus.query), "ranking.index[0]"
        if subjects.has(focus.pair):
            a, b = map(repr, focus.pair)
        lines.append(f"explanation = collection.explain({a}, {b}, {explained})")
    return "\n".join(lines)

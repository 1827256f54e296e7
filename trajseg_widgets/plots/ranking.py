"""A query among all tracks, with the most and the least similar (Porikli 2004, Figure 7)."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ..arrays import Floats
from ..checks import check_count
from ..display.palette import GREY
from ..display.similarity import METRIC_TITLES, ROLE_COLOURS, Ground, distance_unit
from ..similarity import Metric, TrackCollection
from ..similarity.metric import as_metric, with_metric_options
from ..similarity.requirements import Tracks
from ..trajectory import Trajectory
from .figure import GRID, Page, figure_and_axes, log_axis, styled


@styled
@with_metric_options
def plot_ranking(
    query: Trajectory | str | int,
    tracks: Tracks | TrackCollection,
    metric: str | Metric = "hmm_position",
    *,
    count: int = 10,
    ax: Axes | None = None,
) -> Figure:
    """Map a query among all the tracks, with the most and the least similar picked out.

    Beside the map are the distances of the nearest tracks and of the farthest. The keywords from
    `states` on change those options of the metric, and one that it doesn't have is refused.

    Args:
        query: A track, the name of one of the tracks, or a segment's number if they are a
            `Segmentation`.
        tracks: A mapping from names to tracks, a list of tracks, or a `Segmentation`, whose
            segments are then compared. A `TrackCollection` saves refitting when there are several
            figures.
        metric: A name from `similarity.METRICS`, or a `Metric`. The default is "hmm_position".
        count: How many of the nearest tracks to list. The default is 10, and 0 draws only the map.
        ax: Matplotlib axes in which to draw only the map. By default there is a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> tracks = ts.datasets.simulate_lobby()
        >>> ts.plots.plot_ranking("simulated walker 05", tracks).savefig("ranking.png")
    """
    metric, count = as_metric(metric), check_count("count", count)
    collection = tracks if isinstance(tracks, TrackCollection) else TrackCollection(tracks)
    distances = collection.rank(query, metric)["distance"]
    if distances.empty:
        raise ValueError("A ranking needs a track besides the query.")
    track = collection.find(query)
    unit = distance_unit(metric, track, distances.to_numpy())

    bars = None
    if ax is None and count:
        ax, bars = Page((8.5, 4.2)).subplots(1, 2, width_ratios=(5, 2))
    figure, ax = figure_and_axes(ax, (5.5, 4.8))
    listed = [track, *collection.tracks.values()]
    ground = Ground.under(listed)
    query_path, *others = ground.paths(listed)
    paths = dict(zip(collection.tracks, others, strict=True))
    faintness = float(np.clip(4 / np.sqrt(len(others)), 0.15, 0.5))
    ax.add_collection(LineCollection(others, colors=GREY, linewidths=0.6, alpha=faintness))
    land = LineCollection(ground.land() or [], colors=GRID, linewidths=0.8, zorder=0.6)
    ax.add_collection(land, autolim=False)
    _highlight(ax, query_path, "query", query if isinstance(query, str) else track.name, layer=5)
    ends = {"most similar": distances.index[0], "least similar": distances.index[-1]}
    for role, name in list(ends.items())[: len(distances)]:
        _highlight(ax, paths[name], role, str(name), layer=4)
    ax.set(xlabel=ground.axes.x_title, ylabel=ground.axes.y_title, title=METRIC_TITLES[metric.name])
    ax.set_aspect("equal", adjustable="datalim")
    ax.yaxis.set_inverted(ground.axes.y_down)
    ax.legend(fontsize=8, frameon=True, framealpha=0.85, edgecolor="none")

    if bars is not None:
        ranks = sorted({*range(min(count, len(distances))), len(distances) - 1})
        _list_distances(bars, distances.iloc[ranks] / unit.size, ranks)
        bars.set_xlabel(unit.label("distance"))
    return figure


def _highlight(ax: Axes, path: Floats, role: str, name: str, layer: int) -> None:
    """A path from a dot at its start to an arrowhead at its end."""
    colour, label = ROLE_COLOURS[role], f"{role}: {name}" if name else role
    ax.plot(*path.T, "-o", color=colour, markevery=[0], markersize=4, label=label, zorder=layer)
    away = np.flatnonzero(np.hypot(*(path - path[-1]).T) > np.ptp(path, axis=0).max() / 50)
    if len(away):
        arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tuple(path[-1]), tuple(path[away[-1]]), arrowprops=arrow, zorder=layer)


def _list_distances(ax: Axes, distances: pd.Series, ranks: list[int]) -> None:
    colours = [GREY] * len(ranks)
    colours[-1], colours[0] = ROLE_COLOURS["least similar"], ROLE_COLOURS["most similar"]
    rows = range(len(ranks))
    ax.scatter(distances, rows, c=colours, zorder=3)
    labels = [f"{rank + 1}) {name}" for rank, name in zip(ranks, distances.index, strict=True)]
    ax.set_yticks(rows, labels, fontsize=8)
    ax.set_ylim(len(ranks) - 0.5, -0.5)
    ax.grid(axis="y")
    if distances.min() > 0 and distances.max() > 30 * distances.min():
        log_axis(ax, "x")

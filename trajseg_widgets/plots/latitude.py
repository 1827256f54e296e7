"""Latitude against date, which shows a migration's timing at a glance."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .colours import add_key
from .figure import figure_and_axes, styled
from .sheet import degrees
from .subjects import Results, as_study, study_bands, study_title
from .time_axis import label_time, page_time
from .track_line import draw_tracks


@styled
def plot_latitude(source: Results, colour_by: str = "auto", *, ax: Axes | None = None) -> Figure:
    """Draw each individual's latitude against time, or its y in a plane.

    Args:
        source: A segmentation or a study.
        colour_by: "individual" tells the animals apart. The default shows their states.
        ax: Axes to draw in. By default, a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> geese = {f"goose {k}": ts.datasets.simulate_goose(k).truth for k in range(3)}
        >>> ts.plots.plot_latitude(geese, "individual").savefig("latitude.png")
    """
    study = as_study(source)
    figure, ax = figure_and_axes(ax, (6.5, 3.4))
    tracks, bands = [result.track for result in study.values()], study_bands(study, colour_by)
    label_time(ax, tracks)
    lines = [np.column_stack([page_time(track, track.time), track.y]) for track in tracks]
    key = draw_tracks(ax, tracks, lines, bands, linewidth=1.3 if len(tracks) <= 30 else 0.6)
    ax.margins(x=0.01)
    ax.autoscale_view()
    ax.yaxis.set_inverted(tracks[0].y_down)
    ax.grid(axis="y", linewidth=0.4)
    ax.set_axisbelow(True)
    ax.set_ylabel("latitude" if tracks[0].is_geographic else f"y ({tracks[0].length_unit})")
    if tracks[0].is_geographic:
        ax.yaxis.set_major_formatter(degrees("NS"))
    add_key(ax, study_title(study), bands[:1], key)
    return figure

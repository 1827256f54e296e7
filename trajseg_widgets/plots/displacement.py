"""Net displacement against time, which tells migrants from residents."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..display.colouring import colour_study
from ..trajectory.units import display_unit
from .colours import add_figure_key, add_key
from .figure import figure_and_axes, styled
from .panels import panel_page
from .subjects import Results, as_study, study_title
from .time_axis import label_time, page_time
from .track_line import draw_tracks

MOST_PANELS = 48


@styled
def plot_displacement(source: Results, *, ax: Axes | None = None) -> Figure:
    """Draw the distance from the first fix against time, in the states' colours.

    A migrant shows as a plateau between two slopes, and a resident as a flat line.

    Args:
        source: A segmentation, or a study. The first 48 individuals get a panel each, and all
            panels have one scale of distance.
        ax: Axes to draw one individual in. By default, a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> goose = ts.datasets.simulate_goose().truth
        >>> ts.plots.plot_displacement(goose).savefig("displacement.png")
    """
    study = as_study(source)
    bands = colour_study(study.values())
    if len(study) == 1:
        figure, ax = figure_and_axes(ax, (6.5, 3.4))
        panels, title = [ax], study_title(study)
    elif ax is None:
        figure, panels, title = panel_page(study, MOST_PANELS, heights=(2.2, 1.25))
    else:
        raise ValueError("One ax holds the displacement of one individual: give study[name].")

    tracks = [result.track for result in study.values()][: len(panels)]
    if len({track.length_unit for track in tracks}) > 1:
        raise ValueError("The panels share one scale, and these tracks differ in their units.")
    farthest = max(float(track.derived("net_displacement").max()) for track in tracks) or 1.0
    unit = display_unit(tracks[0].length_unit, farthest)
    key: dict[str, Artist] = {}
    for panel, track, band in zip(panels, tracks, bands, strict=False):
        label_time(panel, [track], is_narrow=len(panels) > 1)
        distances = track.derived("net_displacement") / unit.size
        line = np.column_stack([page_time(track, track.time), distances])
        key |= draw_tracks(panel, [track], [line], [band], linewidth=1.2)
        panel.set(xlim=line[[0, -1], 0], ylim=np.array([-0.02, 1.05]) * farthest / unit.size)
        panel.grid(axis="y", linewidth=0.4)
        panel.set_axisbelow(True)
    label = unit.label("distance from the first fix")
    if ax is not None:
        ax.set_ylabel(label)
        add_key(ax, title, bands, key)
    else:
        figure.supylabel(label, fontsize=9)
        add_figure_key(figure, title, bands[0], key)
    return figure

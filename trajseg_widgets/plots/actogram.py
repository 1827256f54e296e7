"""The actogram: a row for each day, with the states by local solar time."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, DateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..display.colouring import UNCOLOURED, Band, colour_study
from ..segmentation import Segmentation
from ..trajectory.sun import sun_along
from .colours import add_figure_key, add_key, band_palette
from .figure import INK, MUTED, figure_and_axes, styled
from .panels import panel_page
from .subjects import Results, as_study, study_title

COLUMNS_PER_DAY = 288
MOST_PANELS = 24
SUN_LINE: dict[str, Any] = {"color": INK, "linewidth": 0.7}


@styled
def plot_actogram(source: Results, *, ax: Axes | None = None) -> Figure:
    """Draw the states by date and local solar time, with sunrise and sunset.

    Unobserved time is blank. The tracks need dates, longitudes and latitudes.

    Args:
        source: A segmentation, or a study, whose first 24 individuals get a panel each.
        ax: Axes to draw one individual in. By default, a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> fisher = ts.datasets.simulate_fisher().truth
        >>> ts.plots.plot_actogram(fisher).savefig("actogram.png")
    """
    study = as_study(source)
    bands, title = colour_study(study.values()), study_title(study)
    key = {
        "unobserved": Patch(facecolor="white", edgecolor=MUTED, linewidth=0.5),
        "sunrise and sunset": Line2D([], [], **SUN_LINE),
    }
    if len(study) == 1:
        figure, ax = figure_and_axes(ax, (5.5, 4.5))
        _draw_days(ax, next(iter(study.values())), bands[0])
        ax.set_xlabel("local solar time (h)")
        add_key(ax, title, bands, key)
        return figure
    if ax is not None:
        raise ValueError("One ax holds the actogram of one individual: give study[name].")

    figure, panels, title = panel_page(study, MOST_PANELS, heights=(3.0, 1.8))
    for panel, result, band in zip(panels, study.values(), bands, strict=False):
        _draw_days(panel, result, band)
    figure.supxlabel("local solar time (h)", fontsize=9)
    add_figure_key(figure, title, bands[0], key)
    return figure


def _draw_days(ax: Axes, result: Segmentation, band: Band) -> None:
    track = result.track
    moments = np.linspace(0, track.duration, int(track.duration / 3_600) + 2)
    solar_days = np.maximum.accumulate(sun_along(track, moments).hours) / 24
    days = np.arange(math.floor(solar_days[0]), math.floor(solar_days[-1]) + 1)
    times_of_day = (np.arange(COLUMNS_PER_DAY) + 0.5) / COLUMNS_PER_DAY
    cells = days[:, None] + times_of_day
    # Beyond the track's ends the clock runs on, so that the sun's lines reach the edges.
    within = cells.clip(solar_days[0], solar_days[-1])
    time = np.interp(within, solar_days, moments) + (cells - within) * 86_400

    steps = np.searchsorted(track.time[1:-1], time)
    colours = band.colours[np.searchsorted(band.breakpoints[1:-1], steps, side="right")]
    colours[(cells != within) | np.isin(steps, track.silences)] = UNCOLOURED
    # matplotlib counts dates in days since 1970 too. Each row is centred on its date's tick.
    extent = (0, 24, days[-1] + 0.5, days[0] - 0.5)
    ax.imshow(band_palette(band)[colours], extent=extent, aspect="auto", interpolation="nearest")
    height = sun_along(track, time).height
    if height.min() < 0 < height.max():
        rows = np.concatenate([[extent[3]], days, [extent[2]]])
        height = np.pad(height, ((1, 1), (0, 0)), mode="edge")
        ax.contour(
            24 * times_of_day, rows, height, [0], colors=INK, linewidths=SUN_LINE["linewidth"]
        )
    ax.set_xticks(range(0, 25, 6))
    if len(days) <= 5:
        ax.set_yticks(days)
    else:
        ax.yaxis.set_major_locator(AutoDateLocator(minticks=3, maxticks=7))
    ax.yaxis.set_major_formatter(DateFormatter("%d %b" if len(days) < 300 else "%b %Y"))
    ax.spines[:].set_visible(True)

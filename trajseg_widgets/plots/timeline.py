"""The timeline as a static figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, TransformedBbox

from ..arrays import Floats
from ..dbbmm import DbbmmSegmentation
from ..display.colouring import Band, colour_segments, label_band
from ..display.series import (
    VARIANCE,
    attribute_series,
    default_attribute,
    variance_limits,
    windowed_series,
)
from ..segmentation import Segmentation
from ..trajectory import Trajectory
from .colours import add_key, band_palette, segment_colours
from .figure import MUTED, figure_and_axes, log_axis, styled
from .track_line import TrackLine

# As shares of the axes' height.
BAND_HEIGHT, BAND_PITCH = 0.06, 0.08
# With more segments than this, each thin column takes the colour of the one at its middle.
MOST_BOXES = 4_000


@styled
def plot_timeline(
    result: Segmentation,
    attribute: str = "auto",
    given: str = "",
    colour_by: str = "auto",
    window: tuple[int, int] | None = None,
    *,
    ax: Axes | None = None,
) -> Figure:
    """Draw the segments over an attribute, or a dBBMM's "variance" over the windowed estimate.

    `given` names a column of labels to show beside them, and `window` the first and last fix.
    """
    track = result.track
    figure, ax = figure_and_axes(ax, (6.5, 2.6))
    attribute = default_attribute(result) if attribute == "auto" else attribute
    band = colour_segments(result, colour_by)
    first, last = window or (0, len(track) - 1)
    ax.set_xlim(*_page_time(track, track.time[[first, last]]))
    if attribute == VARIANCE and isinstance(result, DbbmmSegmentation):
        series, limits = windowed_series(result), variance_limits(result)
        ends = _page_time(track, track.time[result.breakpoints])
        levels = np.clip(result.variances, *limits)
        points = np.column_stack([ends.repeat(2)[1:-1], levels.repeat(2)])
        across = np.arange(0, len(points), 2)
        bars = TrackLine(points, across, band.colours, band_palette(band), linewidth=2.2, zorder=3)
        ax.add_collection(bars, autolim=False)
        log_axis(ax, "y")
        ax.set_ylim(limits)
    else:
        series = attribute_series(track, attribute)
        _draw_band(ax, track, band, 0, 1, opacity=0.12)
    time, values = series.line(first, last)
    (line,) = ax.plot(_page_time(track, time), values, color=MUTED, linewidth=0.6)
    ax.set_ylabel(series.label)
    bands = {"segments": band} | ({"given": label_band(track, given, result)} if given else {})
    for row, (title, each) in enumerate(reversed(bands.items())):
        bottom = 1.06 + row * BAND_PITCH
        _draw_band(ax, track, each, bottom, bottom + BAND_HEIGHT)
        ax.text(-0.01, bottom, title, ha="right", fontsize=7.5, color=MUTED, transform=ax.transAxes)
    _label_time(ax, track)
    above = 1.06 + len(bands) * BAND_PITCH
    ax.set_title(track.name, y=above)
    add_key(ax, list(bands.values()), {"windowed": line} if series.log_scale else {}, above)
    return figure


def _page_time(track: Trajectory, elapsed: Floats) -> Floats:
    start = track.timestamps[0]
    return date2num(start) + elapsed / 86_400 if track.has_dates else start + elapsed


def _draw_band(
    ax: Axes, track: Trajectory, band: Band, bottom: float, top: float, opacity: float = 1
) -> None:
    ends, colours = _page_time(track, track.time[band.breakpoints]), segment_colours(band)
    if len(colours) > MOST_BOXES:
        columns = np.linspace(*ax.get_xlim(), MOST_BOXES + 1)
        middles = (columns[:-1] + columns[1:]) / 2
        ends, colours = columns, colours[np.searchsorted(ends[1:-1], middles)]
    across = np.column_stack([ends[:-1], ends[1:], ends[1:], ends[:-1]])
    corners = np.stack(np.broadcast_arrays(across, [bottom, bottom, top, top]), axis=-1)
    boxes = PolyCollection(
        list(corners),
        facecolors=colours * [1, 1, 1, opacity],
        edgecolors="white",
        linewidths=0.4 if len(ends) < 100 else 0,
        transform=ax.get_xaxis_transform(),
    )
    ax.add_collection(boxes, autolim=False)
    boxes.set_clip_box(TransformedBbox(Bbox([[0, bottom], [1, top]]), ax.transAxes))


def _label_time(ax: Axes, track: Trajectory) -> None:
    ax.set_xlabel(f"time ({'UTC' if track.has_dates else track.time_unit})")
    if track.has_dates:
        locator = AutoDateLocator(minticks=4, maxticks=9)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))

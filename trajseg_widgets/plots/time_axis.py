"""Time across a figure, and segments as boxes along it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PolyCollection
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.transforms import Bbox, TransformedBbox

from ..arrays import Floats
from ..display.colouring import Band
from ..trajectory import Trajectory
from .colours import band_palette
from .figure import MUTED

# With more segments than this, each thin column takes the colour of the one at its middle.
MOST_BOXES = 4_000
# With room for at most this many, a hairline keeps the briefest in sight.
FEW_BOXES = 300


def page_time(track: Trajectory, elapsed: Floats) -> Floats:
    """Where times since the first fix fall on the axis."""
    start = track.timestamps[0]
    return date2num(start) + elapsed / 86_400 if track.has_dates else start + elapsed


def label_time(ax: Axes, tracks: Sequence[Trajectory], is_narrow: bool = False) -> None:
    """Give the axis its dates or its unit, which the tracks must share."""
    clocks = sorted({"UTC" if track.has_dates else track.time_unit for track in tracks})
    if len(clocks) > 1:
        raise ValueError(f"One axis can't show times in {' and in '.join(clocks)}.")
    label = f"time ({clocks[0]})"
    if clocks == ["UTC"]:
        start = min(track.timestamps[0] for track in tracks)
        label = f"from {start:%Y-%m-%d}" if is_narrow else f"{label}, tracked from {start:%Y-%m-%d}"
        locator = AutoDateLocator(minticks=2 if is_narrow else 3, maxticks=5 if is_narrow else 8)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator, show_offset=False))
    ax.set_xlabel(
        label, {"fontsize": 6.5, "color": MUTED} if is_narrow else {}, 1 if is_narrow else None
    )


def draw_band(
    ax: Axes, ends: Floats, band: Band, bottom: float, top: float, opacity: float = 1
) -> None:
    """Draw the segments that meet at `ends`, between two shares of the axes' height."""
    codes = band.colours
    is_sparse = opacity == 1 and np.diff(ends).mean() >= np.ptp(ax.get_xlim()) / FEW_BOXES
    if len(codes) > MOST_BOXES:
        left, right = np.clip(ax.get_xlim(), ends[0], ends[-1])
        columns = np.linspace(left, right, MOST_BOXES + 1)
        ends, codes = columns, codes[np.searchsorted(ends[1:-1], (columns[:-1] + columns[1:]) / 2)]
    across = np.column_stack([ends[:-1], ends[1:], ends[1:], ends[:-1]])
    corners = np.stack(np.broadcast_arrays(across, [bottom, bottom, top, top]), axis=-1)
    longest_first = np.argsort(-np.diff(ends))
    colours = band_palette(band)[codes[longest_first]] * [1, 1, 1, opacity]
    drawn: list[Collection] = [
        PolyCollection(
            list(corners[longest_first]),
            facecolors=colours,
            edgecolors=colours,
            linewidths=0.25 * is_sparse,
        )
    ]
    if is_sparse:
        # A separator goes only between segments of one colour that are wide enough to spare it.
        is_wide = np.diff(ends) > np.ptp(ax.get_xlim()) / 200
        parted = (codes[:-1] == codes[1:]) & is_wide[:-1] & is_wide[1:]
        drawn.append(
            LineCollection(list(corners[:-1][parted, 1:3]), colors="white", linewidths=0.4)
        )
    for collection in drawn:
        collection.set_transform(ax.get_xaxis_transform())
        ax.add_collection(collection, autolim=False)
        collection.set_clip_box(TransformedBbox(Bbox([[0, bottom], [1, top]]), ax.transAxes))
        collection.set_in_layout(False)

"""A band's colours and their key, on a static figure."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, to_rgba_array
from matplotlib.lines import Line2D

from ..arrays import Floats
from ..display.colouring import UNCOLOURED, Band

COLUMNS = 4
# In axes narrower than so many inches, the title goes above the legend and not beside it.
NARROW = 4.5


def band_palette(band: Band) -> Floats:
    """The RGBA of each of a band's colour numbers; that of a gap is transparent."""
    palette = np.zeros((UNCOLOURED + 1, 4))
    palette[: len(band.palette)] = to_rgba_array(band.palette)
    return palette


def segment_colours(band: Band) -> Floats:
    """Each segment's colour as RGBA."""
    return band_palette(band)[band.colours]


def add_key(ax: Axes, bands: list[Band], extra: dict[str, Line2D], above: float = 1) -> None:
    """A colour bar for a ramp, and one legend for the rest, above the axes."""
    entries: dict[tuple[str, str], Line2D] = {}
    for band in bands:
        if band.is_ramp:
            scale = ScalarMappable(cmap=ListedColormap(list(band.palette)))
            bar = ax.figure.colorbar(scale, ax=ax, fraction=0.025, pad=0.02)
            bar.set_label(band.title, labelpad=-24)
            bar.set_ticks([0, 1], labels=band.legend)
        else:
            for name, colour in zip(band.legend, band.palette, strict=False):
                entries[name, colour] = Line2D([], [], color=colour, linewidth=4)
    names, handles = [name for name, _ in entries], list(entries.values())
    is_narrow = ax.get_position(original=True).width * ax.figure.bbox.width < NARROW * ax.figure.dpi
    if entries or extra:
        if is_narrow:
            rows = math.ceil((len(entries) + len(extra)) / COLUMNS)
            ax.set_title(ax.get_title("left"), y=above, pad=8 + 12 * rows)
        ax.legend(
            [*handles, *extra.values()],
            [*names, *extra],
            loc="lower right",
            bbox_to_anchor=(1, above),
            ncols=COLUMNS,
            borderaxespad=0.1,
            handlelength=1.3,
            columnspacing=1,
            fontsize=8,
        )

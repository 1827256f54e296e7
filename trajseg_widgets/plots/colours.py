"""A band's colours and their key, on a static figure."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, to_hex, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..arrays import Floats
from ..display.colouring import UNCOLOURED, Band
from ..display.palette import CATEGORIES
from ..trajectory import Trajectory

LEGEND_STYLE: dict[str, Any] = {"handlelength": 1.3, "columnspacing": 1, "fontsize": 8}
# A legend entry's handle is as wide as six letters.
TITLE_LETTERS_PER_INCH, LEGEND_LETTERS_PER_INCH, HANDLE_LETTERS = 13, 18, 6
MOST_NAMED_GROUPS, LONGEST_GROUP_NAME = 30, 24


def band_palette(band: Band) -> Floats:
    """The RGBA of each of a band's colour numbers; that of a gap is transparent."""
    palette = np.zeros((UNCOLOURED + 1, 4))
    palette[: len(band.palette)] = to_rgba_array(band.palette)
    return palette


def segment_colours(band: Band) -> Floats:
    """Each segment's colour as RGBA."""
    return band_palette(band)[band.colours]


def colour_groups(
    tracks: Sequence[Trajectory], groups: Sequence[str], names: list[str]
) -> list[Band]:
    """A band for each track, all in the colour of its group. Very many groups get no legend."""
    palette: tuple[str, ...] = CATEGORIES
    if len(names) > len(CATEGORIES):
        shades = [colormaps[name](np.arange(20)) for name in ("tab20", "tab20b")]
        darker_first = np.concatenate([each[start::2] for start in (0, 1) for each in shades])
        palette = tuple(map(to_hex, darker_first))
    legend = tuple(shortened(name, LONGEST_GROUP_NAME) for name in names)
    legend = legend if len(names) <= MOST_NAMED_GROUPS else ()
    codes = {name: place % len(palette) for place, name in enumerate(names)}
    return [
        Band("group", np.array([0, len(track) - 1]), np.array([codes[group]]), palette, legend)
        for track, group in zip(tracks, groups, strict=True)
    ]


def shortened(name: str, letters: int) -> str:
    """The name, cut off with an ellipsis if it has more letters."""
    return name if len(name) <= letters else f"{name[: letters - 1]}…"


def add_key(
    ax: Axes, title: str, bands: list[Band], extra: Mapping[str, Artist], above: float = 1
) -> None:
    """The title and one legend above the axes, and a colour bar for a ramp.

    The entries of an earlier legend stay. The title goes above the legend if it doesn't fit beside.
    """
    names, handles = _entries(ax.figure, [ax], bands, extra)
    if earlier := ax.get_legend():
        known = dict(zip(names, handles, strict=True))
        for text, handle in zip(earlier.get_texts(), earlier.legend_handles, strict=True):
            if text.get_text() not in known and handle:
                names, handles = [*names, text.get_text()], [*handles, handle]
    width = ax.get_position(original=True).width * ax.figure.bbox.width
    inches = width / ax.figure.dpi
    title = textwrap.fill(title, max(20, int(inches * TITLE_LETTERS_PER_INCH)), max_lines=3)
    heading = ax.set_title(title, loc="left", y=above)
    if not names:
        return
    letters, room = [len(name) + HANDLE_LETTERS for name in names], inches * LEGEND_LETTERS_PER_INCH
    columns = len(names) if sum(letters) <= room else max(1, int(room / max(letters)))
    legend = ax.legend(
        handles,
        names,
        loc="lower right",
        bbox_to_anchor=(1, above),
        ncols=columns,
        borderaxespad=0.1,
        **LEGEND_STYLE,
    )
    box = legend.get_window_extent()
    if heading.get_window_extent().width + box.width > 0.95 * width:
        ax.set_title(title, loc="left", y=above, pad=7 + 72 * box.height / ax.figure.dpi)


def move_key_inside(ax: Axes) -> float:
    """Move the legend to the top of the axes. Returns the share of their height left below it."""
    ax.set_title(ax.get_title("left"), loc="left")
    if (legend := ax.get_legend()) is None:
        return 1.0
    legend.set_bbox_to_anchor((1, 1))
    legend.set_loc("upper right")
    return max(0.5, 1 - 1.1 * legend.get_window_extent().height / ax.bbox.height)


def add_figure_key(figure: Figure, title: str, band: Band, extra: Mapping[str, Artist]) -> None:
    """One key above all the panels of a figure."""
    names, handles = _entries(figure, figure.axes, [band], extra)
    figure.legend(handles, names, loc="outside upper center", ncols=6, title=title, **LEGEND_STYLE)


def _entries(
    figure: Any, axes: list[Axes], bands: list[Band], extra: Mapping[str, Artist]
) -> tuple[list[str], list[Artist]]:
    """The names and handles for a legend. A ramp gets a colour bar beside `axes` instead."""
    entries: dict[tuple[str, str], Artist] = {}
    for band in bands:
        if band.is_ramp:
            scale = ScalarMappable(cmap=ListedColormap(list(band.palette)))
            bar = figure.colorbar(scale, ax=axes if axes[1:] else axes[0], fraction=0.025, pad=0.02)
            bar.set_label(band.title)
            bar.set_ticks([0, 1], labels=band.legend)
        else:
            for name, colour in zip(band.legend, band.palette, strict=False):
                entries[name, colour] = Line2D([], [], color=colour, linewidth=4)
    return [*(name for name, _ in entries), *extra], [*entries.values(), *extra.values()]

"""A figure with a small panel for each individual of a study."""

import math
import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..analysis import Study
from .figure import Page
from .subjects import study_title

PANELS_ACROSS = 4


def panel_page(
    study: Study, most: int, heights: tuple[float, float]
) -> tuple[Figure, list[Axes], str]:
    """A page with a named panel for each of the first `most` individuals, and a title for it.

    `heights` are the inches of a row of panels: if it is the only row, and if it is one of several.
    """
    names = list(study)[:most]
    down = math.ceil(len(names) / PANELS_ACROSS)
    figure = Page((7.2, 0.8 + heights[down > 1] * down))
    grid = figure.add_gridspec(down, math.ceil(len(names) / down))
    panels = [figure.add_subplot(grid[place]) for place in range(len(names))]
    for panel, name in zip(panels, names, strict=True):
        panel.set_title(textwrap.fill(name, 22, max_lines=2, placeholder="…"), fontsize=7.5)
        panel.tick_params(labelsize=7)
    title = study_title(study)
    return figure, panels, title if len(names) == len(study) else f"{len(names)} of {title}"

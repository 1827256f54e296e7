"""The OptLastFixed table as a picture, and one step of filling it (Figure 3.7)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from ..dbbmm import DbbmmSegmentation
from ..dbbmm.trace import TableTrace
from ..display.dp_step import extend_curves, information_range
from ..display.dp_table import PALETTE, row_title, start_colours, table_cells, variance_range
from ..display.palette import GREY
from .figure import INK, Page, figure_and_axes, log_axis, styled

COLUMNS = 700
MOST_TINTED_COLUMNS = 50
STRONG, PALE = 0.8, 0.2


@styled
def plot_dp_table(
    result: DbbmmSegmentation,
    row: int | None = None,
    *,
    window: tuple[int, int] | None = None,
    layer: int | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Draw the dBBMM's table, with each interval coloured by where its last segment starts.

    Intervals that were just appended are pale, and the line is the optimal segmentation.

    Args:
        result: A segmentation by the dBBMM.
        row: A row to mark. Unless `ax` is given, its step is drawn beside the table.
        window: The first and last row to show. By default, all.
        layer: With a fixed number of segments, the table for this many. By default, the last.
        ax: Axes to draw in. By default, a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> result = ts.segment_dbbmm(ts.datasets.simulate_fisher(n_fixes=201).track)
        >>> ts.plots.plot_dp_table(result, row=40).savefig("table.png")
    """
    trace = _table(result, layer)
    if row is not None and ax is None:
        ax, beside = Page((9.0, 3.2)).subplots(1, 2, width_ratios=[2, 1])
        plot_dp_step(result, row, layer=layer, ax=beside)
    figure, ax = figure_and_axes(ax, (7.0, 3.2))
    first, last = window or (0, len(trace))
    if not 0 <= first < last <= len(trace):
        raise ValueError(f"window must lie, in order, in rows 0 to {len(trace):,}, not {window}.")
    cells, shown = table_cells(trace, first + 1, last, COLUMNS), variance_range(result)
    sides = np.repeat([np.append(first, cells.rows[:-1]), cells.rows], np.diff(cells.offsets), 1)
    corners = np.stack([sides[[0, 1, 1, 0]], np.repeat([cells.lows, cells.highs], 2, axis=0)]).T
    # In a narrow column, a new start says nothing by its colour.
    is_plain = cells.is_new & (last - first > MOST_TINTED_COLUMNS)
    names = np.where(is_plain, GREY, np.take(PALETTE, start_colours(result, cells.starts)))
    colours = to_rgba_array(names.tolist(), np.where(cells.is_new, PALE, STRONG))
    ax.add_collection(
        PolyCollection(
            list(corners), facecolors=colours, linewidths=0, antialiased=False, rasterized=True
        )
    )
    ax.plot(
        np.repeat(result.rows, 2)[1:-1],
        np.repeat(np.clip(result.trace.path_variances(result.rows), *shown), 2),
        color=INK,
        linewidth=1.2 if len(result) < COLUMNS / 5 else 0.4,
        path_effects=[withStroke(linewidth=2.4, foreground="white")] * (len(result) < COLUMNS / 5),
    )
    if row is not None:
        ax.axvspan(row - 1, row, facecolor="none", edgecolor=INK, linewidth=0.7)
    log_axis(ax, "y")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ax.set(xlim=(first, last), ylim=shown, xlabel=row_title(result), ylabel=_title(result))
    return figure


@styled
def plot_dp_step(
    result: DbbmmSegmentation, row: int, *, layer: int | None = None, ax: Axes | None = None
) -> Figure:
    """Draw a row's extend curves, its append line and their minimum (Figure 3.7).

    Args:
        result: A segmentation by the dBBMM.
        row: The row of its table.
        layer: With a fixed number of segments, the table for this many. By default, the last.
        ax: Axes to draw in. By default, a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> result = ts.segment_dbbmm(ts.datasets.simulate_fisher(n_fixes=201).track)
        >>> ts.plots.plot_dp_step(result, row=40).savefig("step.png")
    """
    trace = _table(result, layer)
    step, shown = trace.row(row), variance_range(result)
    figure, ax = figure_and_axes(ax, (4.5, 3.2))
    curves = extend_curves(trace, step.before, step.extend_information, shown)
    line = step.append_information
    for number, (start, variances, information) in enumerate(curves):
        lowest, label = np.minimum(information, line), None if number else "minimum"
        ax.plot(variances, lowest, color="#d5d8db", linewidth=6, zorder=1, label=label)
        ax.plot(
            variances,
            information,
            "o" if result.classes else "-",
            color=PALETTE[start_colours(result, start)],
            label=None if number else "extend",
        )
    if step.appended is not None:
        label = f"append at row {step.appended:,}"
        ax.axhline(line, color=INK, linewidth=1, linestyle="--", label=label)
    log_axis(ax, "x")
    ax.ticklabel_format(axis="y", useOffset=False, style="plain")
    ax.set(xlim=shown, ylim=information_range(line, curves, result.penalty))
    ax.set(
        xlabel=_title(result),
        ylabel=f"information up to row {step.compared_at:,}",
        title=f"Row {row:,}",
    )
    if step.width:
        ax.legend(fontsize=8)
    return figure


def _title(result: DbbmmSegmentation) -> str:
    return f"variance ({result.variance_unit})"


def _table(result: DbbmmSegmentation, layer: int | None) -> TableTrace:
    if not isinstance(result, DbbmmSegmentation):
        raise TypeError(f"Only a result of segment_dbbmm has a table, not {type(result).__name__}.")
    return result.trace if layer is None else result.trace.layer(layer)

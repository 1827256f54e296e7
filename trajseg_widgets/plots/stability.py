"""The stability diagram, and the lines whose envelope gives the penalty's (Figure 3.8)."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..dbbmm import PenaltyStability
from ..display.palette import BLUE, GREEN, GREY, VERMILION
from ..display.stability import (
    broad_plateaus,
    count_axis,
    envelope_lines,
    impossible_ranges,
    plateau_at,
    plateau_to_offer,
    staircase,
)
from ..segmentation import StabilityCurve
from ..trajectory.units import Unit, counted, display_unit
from .figure import INK, figure_and_axes, log_axis, styled


@styled
def plot_stability(
    curve: StabilityCurve,
    value: float | None = None,
    *,
    unit: str | Unit = "",
    ax: Axes | None = None,
) -> Figure:
    """Draw the stability diagram: the number of segments against a parameter.

    Args:
        curve: The result of `parameter_stability` or `penalty_stability`.
        value: The value in use, to be marked. By default none is.
        unit: The parameter's unit, such as "m" or "s". The axis is labelled in one that suits its
            range, such as km. By default it has none.
        ax: The matplotlib axes to draw on. By default a new figure is made.

    Returns:
        The figure.

    Example:
        >>> track = ts.datasets.teaching_track().track
        >>> curve = ts.parameter_stability(track, ts.criteria.Disk, (3, 9), parameter="radius")
        >>> ts.plots.plot_stability(curve, 4, unit="m").savefig("stability.png")
    """
    figure, ax = figure_and_axes(ax, (5.0, 3.0))
    shown = unit if isinstance(unit, Unit) else display_unit(unit, curve.edges[-1] / 2)
    values, counts = staircase(curve)
    ax.plot(values / shown.size, counts, color=BLUE, linewidth=1.6)
    best = plateau_to_offer(curve, value)
    present = None if value is None else plateau_at(curve, value)
    for plateau in dict.fromkeys(filter(None, [best, present, *broad_plateaus(curve)])):
        label = f"most stable: {counted(plateau.segments, 'segment')}" if plateau == best else None
        ends = plateau.low / shown.size, plateau.high / shown.size
        ax.axvspan(*ends, facecolor=GREEN, alpha=0.22 if label else 0.08, label=label)
        ax.axvline(ends[1], color="white", linewidth=1, zorder=1.5)
    for rank, ends in enumerate(impossible_ranges(curve) / shown.size):
        ax.axvspan(*ends, facecolor=VERMILION, alpha=0.12, label=None if rank else "no solution")
    if value is not None:
        label = f"chosen: {shown.format(value)}"
        ax.axvline(value / shown.size, color=INK, linewidth=0.9, linestyle="--", label=label)
    if curve.log_scale:
        log_axis(ax, "x")
    low, high, log_scale = count_axis(curve)
    if log_scale:
        log_axis(ax, "y")
    else:
        ax.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    _finish(ax, curve, shown, ylabel="segments", ylim=(low, high))
    return figure


@styled
def plot_envelope(curve: PenaltyStability, *, ax: Axes | None = None) -> Figure:
    """Draw a line for each number of segments, and their lower envelope (Figure 3.8).

    A line is the information of the best segmentation with that count, against the penalty.

    Args:
        curve: The result of `penalty_stability`.
        ax: The matplotlib axes to draw on. By default a new figure is made.

    Returns:
        The figure.

    Example:
        >>> curve = ts.penalty_stability(ts.datasets.simulate_fisher().track[:200])
        >>> ts.plots.plot_envelope(curve).savefig("envelope.png")
    """
    figure, ax = figure_and_axes(ax, (5.0, 3.4))
    picture = envelope_lines(curve)
    ax.plot(picture.penalties, picture.lines.T, color=GREY, linewidth=0.6)
    ax.plot([], [], color=GREY, linewidth=0.6, label="a number of segments")
    ax.plot(picture.penalties, picture.envelope, color=BLUE, linewidth=2, label="lower envelope")
    corners, heights = picture.penalties[1:-1], picture.envelope[1:-1]
    ax.plot(corners, heights, "o", color=BLUE, markerfacecolor="white", markersize=3.5)
    _finish(ax, curve, Unit(""), ylabel="relative information", ylim=picture.limits)
    return figure


def _finish(ax: Axes, curve: StabilityCurve, unit: Unit, **settings: object) -> None:
    ax.set(xlim=curve.edges[[0, -1]] / unit.size, xlabel=unit.label(curve.parameter), **settings)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(fontsize=8)

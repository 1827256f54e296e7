"""The timeline as a static figure."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import CARETDOWN
from matplotlib.patches import Patch
from matplotlib.ticker import AutoLocator, ScalarFormatter
from matplotlib.transforms import Bbox, TransformedBbox

from ..analysis import Study
from ..arrays import Floats
from ..dbbmm import DbbmmSegmentation
from ..display.colouring import UNCOLOURED, Band, colour_segments, colour_study
from ..display.labels import Labels, checked_marks
from ..display.palette import GREY
from ..display.series import (
    VARIANCE,
    attribute_series,
    default_attribute,
    lie_far_apart_in_time,
    variance_limits,
    windowed_series,
)
from ..segmentation import Segmentation
from ..trajectory import Trajectory
from ..trajectory.units import display_unit
from .colours import add_key, band_palette, move_key_inside, shortened
from .figure import INK, MUTED, figure_and_axes, log_axis, styled
from .subjects import Results, as_study, study_title
from .time_axis import draw_band, label_time, page_time
from .track_line import TrackLine

# As shares of the axes' height.
BAND_PITCH, ALL_BANDS = 0.1, 0.3
NAMED_ROWS, LONGEST_NAME = 45, 36
LABEL_LETTERS = 20


@styled
def plot_timeline(
    result: Results,
    attribute: str = "auto",
    given: str = "",
    colour_by: str = "auto",
    window: tuple[int, int] | None = None,
    *,
    intervals: bool = False,
    marks: Sequence[tuple[int, int, str]] = (),
    compared: Mapping[str, Segmentation] | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Draw the segments over an attribute, or a dBBMM's "variance" over the windowed estimate.

    Args:
        result: A segmentation, or a study. A study gets a row of states for each individual, and
            takes no other option but `ax`.
        attribute: What to draw against time. By default the speed, or a dBBMM's variance.
        given: A recorded column of labels to show beside the segments.
        colour_by: "state", "segment", "variance", "class" or "outliers". By default, whichever
            suits the result best.
        window: The first and last fix to show. By default, all.
        intervals: Whether to show how early and how late each breakpoint may be.
        marks: Named stretches to show, each as its first fix, last fix and name.
        compared: Other segmentations of the same track, by title.
        ax: Axes to draw in, which then hold the bands and the legend too. By default, a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> goose = ts.datasets.simulate_goose().truth
        >>> ts.plots.plot_timeline(goose, "net_displacement").savefig("timeline.png")
    """
    if not isinstance(result, Segmentation):
        has_extras = given or window or intervals or marks or compared
        if has_extras or (attribute, colour_by) != ("auto", "auto"):
            raise ValueError("Stacked timelines take no options. For those, give study[name].")
        return _plot_stacked(as_study(result), ax)
    track = result.track
    attribute = default_attribute(result) if attribute == "auto" else attribute
    band = colour_segments(result, colour_by)
    labels = Labels(track, given, checked_marks(marks, len(track)))
    bands = [("segments", band), *_bands_beside(result, labels, compared or {})]
    if len(track.silences) > len(track.gaps):
        bands.append(("unobserved", _silence_band(track)))
    is_given = ax is not None
    figure, ax = figure_and_axes(ax, (6.5, 2.2 + 0.3 * max(len(bands), 2)))
    first, last = window or (0, len(track) - 1)
    ax.set_xlim(*page_time(track, track.time[[first, last]]))
    label_time(ax, [track])
    key = _draw_series(ax, result, attribute, band, first, last)
    if intervals:
        key["breakpoint's interval"] = Line2D([], [], color=INK)

    # Heights are shares of the series' height, which is that of the axes unless they are given.
    pitch = min(BAND_PITCH, ALL_BANDS / len(bands))
    above = 1.06 + len(bands) * pitch
    add_key(ax, track.name, [each for _, each in bands], key, 1 if is_given else above)
    share = move_key_inside(ax) / above if is_given else 1.0
    if is_given:
        _leave_room_above(ax, share)
    if ax.get_yscale() == "linear":
        draw_band(ax, page_time(track, track.time[result.breakpoints]), band, 0, share, 0.12)
    for row, (title, each) in enumerate(reversed(bands)):
        bottom, top = share * (1.06 + (row + np.array([0, 0.7])) * pitch)
        draw_band(ax, page_time(track, track.time[each.breakpoints]), each, bottom, top)
        ax.text(-0.01, bottom, title, ha="right", fontsize=7.5, color=MUTED, transform=ax.transAxes)
    if intervals:
        _draw_intervals(ax, result, height=share * above)
    if len(bands) > 2 and not is_given and (layout := figure.get_layout_engine()):
        # The key's place depends on the axes' height, so the layout needs an extra pass to settle.
        layout.execute(figure)
    return figure


def _draw_series(
    ax: Axes, result: Segmentation, attribute: str, band: Band, first: int, last: int
) -> dict[str, Artist]:
    """Draw the attribute from the first fix to the last, and return its legend entries."""
    track = result.track
    entries: dict[str, Artist] = {}
    if attribute == VARIANCE and isinstance(result, DbbmmSegmentation):
        series, limits = windowed_series(result), variance_limits(result)
        ends = page_time(track, track.time[result.breakpoints])
        levels = np.clip(result.variances, *limits)
        points = np.column_stack([ends.repeat(2)[1:-1], levels.repeat(2)])
        across = np.arange(0, len(points), 2)
        bars = TrackLine(points, across, band.colours, band_palette(band), linewidth=2.2, zorder=3)
        ax.add_collection(bars, autolim=False)
        log_axis(ax, "y")
        ax.set_ylim(limits)
        if len(below := np.flatnonzero(result.variances < limits[0])):
            middles = (ends[below] + ends[below + 1]) / 2
            (entries["below the axis"],) = ax.plot(
                middles, levels[below], color=MUTED, linestyle="", marker=CARETDOWN, markersize=5
            )
    else:
        series = attribute_series(track, attribute)
        ax.set_ylim(series.limits(first, last))
        # Ticks that followed the axes' height would change after the layout has made room for them.
        ax.locator_params(axis="y", nbins=4)
    time, values = series.line(first, last)
    (line,) = ax.plot(page_time(track, time), values, color=MUTED, linewidth=0.6)
    ax.set_ylabel(textwrap.fill(series.label, LABEL_LETTERS, max_lines=3))
    return {"windowed": line, **entries} if series.log_scale else {}


def _leave_room_above(ax: Axes, share: float) -> None:
    """Squeeze what is drawn, with its ticks, into the lower `share` of the axes."""
    (low, high), scale = ax.get_ylim(), ax.yaxis.get_transform()
    ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= high])
    ax.set_yticks([], minor=True)
    bottom, top = scale.transform([low, high])
    ax.set_ylim(*scale.inverted().transform([bottom, bottom + (top - bottom) / share]))
    ax.yaxis.label.set_y(share / 2)
    ax.spines["left"].set_bounds(low, high)
    ax.spines[["top", "right"]].set_visible(False)
    for drawn in (*ax.lines, *ax.collections):
        drawn.set_clip_box(TransformedBbox(Bbox.from_bounds(0, 0, 1, share), ax.transAxes))


def _bands_beside(
    result: Segmentation, labels: Labels, compared: Mapping[str, Segmentation]
) -> list[tuple[str, Band]]:
    """The labels, where the result differs from them, and the other segmentations, with titles."""
    differs = labels.compare_with(result)[1] if labels.can_judge(result) else None
    bands = [(band.title.lower(), band) for band in [*labels.bands(result), differs] if band]
    for title, other in compared.items():
        if len(other.track) != len(result.track):
            raise ValueError(f"{title!r} is a segmentation of another track.")
        band = colour_segments(other)
        bands.append((title, replace(band, title=f"{title}: {band.title}")))
    return bands


def _silence_band(track: Trajectory) -> Band:
    is_silent = np.zeros(len(track) - 1, np.int8)
    is_silent[track.silences] = 1
    starts = np.flatnonzero(np.diff(is_silent, prepend=-1))
    colours = np.where(is_silent[starts], 0, UNCOLOURED)
    return Band("unobserved", np.append(starts, len(track) - 1), colours, (GREY,), ())


def _draw_intervals(ax: Axes, result: Segmentation, height: float) -> None:
    """Draw a bar from the earliest to the latest time of each breakpoint that isn't sure."""
    table = as_study(result).breakpoints().query("earliest_fix < latest_fix")
    earliest, latest = (
        page_time(result.track, result.track.time[table[end]])
        for end in ("earliest_fix", "latest_fix")
    )
    bars = ax.hlines(
        np.full(len(table), height), earliest, latest, INK, transform=ax.get_xaxis_transform()
    )
    bars.set_clip_box(TransformedBbox(Bbox([[0, 0], [1, 2]]), ax.transAxes))
    bars.set_in_layout(False)


def _plot_stacked(study: Study, ax: Axes | None) -> Figure:
    """A row for each individual, on one axis of time."""
    tracks, bands = [result.track for result in study.values()], colour_study(study.values())
    names, is_given = [shortened(name, LONGEST_NAME) for name in study], ax is not None
    figure, ax = figure_and_axes(ax, (6.5, 1.1 + 0.2 * min(len(study) + 1, NAMED_ROWS)))
    rows = _rows_of_time(ax, list(study.values()))
    ax.set_xlim(min(ends[0] for ends in rows), max(ends[-1] for ends in rows))
    margin = 0.12 if len(study) <= NAMED_ROWS else 0
    key: dict[str, Artist] = {}
    if any(len(track.gaps) for track in tracks):
        key["gap"] = Patch(facecolor="white", edgecolor=MUTED, linewidth=0.5)
    if margin and any(len(track.silences) > len(track.gaps) for track in tracks):
        key["unobserved"] = Line2D([], [], color=GREY, linewidth=1.5)
    add_key(ax, study_title(study), bands[:1], key)
    pitch = (move_key_inside(ax) if is_given else 1.0) / len(study)
    ax.set_ylim(len(study) - 0.5, len(study) - 0.5 - 1 / pitch)
    for row, (track, ends, band) in enumerate(zip(tracks, rows, bands, strict=True)):
        bottom, top = pitch * (len(study) - row - np.array([1 - margin, margin]))
        draw_band(ax, ends, band, bottom, top)
        if margin and len(track.silences) > len(track.gaps):
            silences = _silence_band(track)
            times = np.interp(track.time[silences.breakpoints], [0, track.duration], ends[[0, -1]])
            draw_band(ax, times, silences, bottom - margin * pitch, bottom)
    every = math.ceil(len(study) / NAMED_ROWS)
    ax.set_yticks(range(0, len(study), every), names[::every], fontsize=7.5, color=INK)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return figure


def _rows_of_time(ax: Axes, results: list[Segmentation]) -> list[Floats]:
    """Label the axis, and place each result's breakpoints by date, or from its own first fix."""
    tracks = [result.track for result in results]
    label_time(ax, tracks)
    elapsed = [result.track.time[result.breakpoints] for result in results]
    all_start_at_zero = all(not track.has_dates and track.timestamps[0] == 0 for track in tracks)
    if not (all_start_at_zero or lie_far_apart_in_time(tracks)):
        return [page_time(track, times) for track, times in zip(tracks, elapsed, strict=True)]
    unit = display_unit(results[0].track.time_unit, max(times[-1] for times in elapsed))
    ax.set_xlabel(unit.label("time since the first fix"))
    ax.xaxis.set(major_locator=AutoLocator(), major_formatter=ScalarFormatter())
    return [times / unit.size for times in elapsed]

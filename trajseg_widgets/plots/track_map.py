"""The map as a static figure."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeGuard, cast

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from ..analysis import Study
from ..arrays import Floats, Ints
from ..dbbmm import HomeRange
from ..display.colouring import Band, colour_segments
from ..display.marks import disks_of, place_rings, rings_of
from ..display.palette import GREEN
from ..segmentation import Segmentation
from ..trajectory import Trajectory
from ..trajectory.units import counted
from .colours import add_key, colour_groups, segment_colours
from .figure import INK, figure_and_axes, styled
from .sheet import Extent, Sheet
from .subjects import Results, as_study, study_bands, study_title
from .track_line import draw_tracks

MOST_MARKS = 200
NUMBERED_FIXES = 40
NUMBERED_SITES = 30
# Where a site's number may go, the best first: beside it, above or below, and then at a corner.
SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
LEADER = {"arrowstyle": "-", "color": INK, "linewidth": 0.5, "patchA": None, "shrinkA": 5}
# In square points: the site with the most time, and the least that any site gets.
LARGEST_SITE, SMALLEST_SITE = 170, 9


@styled
def plot_map(
    source: Results | Trajectory | Mapping[str, Trajectory],
    colour_by: str = "auto",
    *,
    groups: Mapping[str, Hashable] | pd.Series | None = None,
    home_range: HomeRange | None = None,
    extent: Extent | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Draw a track, its segments, several tracks, or a study with its sites.

    A site's area shows the time spent there. The 30 largest have their numbers, where they fit.

    Args:
        source: A trajectory, a segmentation, trajectories by name, or a study.
        colour_by: For a segmentation, "state", "segment", "variance", "class" or "outliers". For
            a study, "state" or "individual". By default, whichever suits the source best.
        groups: The group of each track by name, such as a clustering's `labels`. Each group then
            gets a colour.
        home_range: A range whose contours are drawn above the tracks.
        extent: The view as (left, right, bottom, top), in the tracks' coordinates. By default, all.
        ax: Axes to draw in. A second call on the same axes adds to them. By default, a new figure.

    Returns:
        The matplotlib figure.

    Example:
        >>> geese = {f"goose {k}": ts.datasets.simulate_goose(k).track for k in range(3)}
        >>> routes = {"goose 0": "early", "goose 1": "late", "goose 2": "late"}
        >>> ts.plots.plot_map(geese, groups=routes).savefig("map.png")
    """
    study = None
    if isinstance(source, Trajectory):
        named, bands, title = {source.name: source}, [], source.name
    elif isinstance(source, Segmentation):
        title = source.track.name
        named, bands = {title: source.track}, [colour_segments(source, colour_by)]
    elif _are_tracks(source):
        named, title = dict(source), counted(len(source), "track")
        bands = colour_groups([*named.values()], [*named], [*named])
    else:
        study = as_study(cast(Results, source))
        named = {name: result.track for name, result in study.items()}
        bands, title = study_bands(study, colour_by), study_title(study)
    tracks = list(named.values())
    if groups is not None:
        bands = _group_bands(named, pd.Series(groups))
    drawn_before = ax is not None and np.isfinite(ax.dataLim.x0)
    sheet = Sheet(tracks, np.mean(ax.dataLim.intervalx) if ax and drawn_before else None)
    figure, ax = figure_and_axes(ax, _page_size(sheet) if extent is None else (6.5, 4.8))

    linewidth = 1.6 if sum(map(len, tracks)) < 2_000 else 0.7
    widest_step = 180 if sheet.is_geographic else np.inf
    key = draw_tracks(ax, tracks, sheet.fixes, bands, linewidth, widest_step)
    if isinstance(source, Segmentation):
        key |= _draw_marks(ax, sheet, source, bands[0])
    for level, shape in (home_range.contours if home_range else {}).items():
        key[f"{level:.0%} range"] = _outline(ax, sheet, rings_of(shape), GREEN, 2.2 - 1.6 * level)
    segmented = source if isinstance(source, Segmentation) else study and next(iter(study.values()))
    if segmented and len(circles := place_rings(segmented)):
        key["the rules' circle"] = _outline(ax, sheet, circles, INK, 0.8)
    sheet.frame(ax, extent)
    if study:
        key |= _draw_sites(ax, sheet, study, bands[0])
    elif len(tracks) == 1:
        _name_fixes(ax, sheet.fixes[0])
    titles = [ax.get_title("left") if drawn_before else "", title]
    add_key(ax, ", ".join(dict.fromkeys(filter(None, titles))), bands[:1], key)
    return figure


def _are_tracks(source: object) -> TypeGuard[Mapping[str, Trajectory]]:
    values = source.values() if isinstance(source, Mapping) else ()
    return bool(values) and all(isinstance(value, Trajectory) for value in values)


def _group_bands(tracks: Mapping[str, Trajectory], groups: pd.Series) -> list[Band]:
    """Groups that are numbers get the series' name before them, as in "cluster 2"."""
    groups = groups.reindex(list(tracks))
    if groups.hasnans:
        raise ValueError(f"groups has no group for {groups.index[groups.isna()][0]!r}.")
    prefix = f"{groups.name or 'group'} " if groups.dtype.kind in "iu" else ""
    names = [f"{prefix}{group}" for group in groups.sort_values().unique()]
    return colour_groups([*tracks.values()], [f"{prefix}{group}" for group in groups], names)


def _outline(ax: Axes, sheet: Sheet, rings: Floats, colour: str, width: float) -> Artist:
    """Draw rings above every track, with a white edge that sets them off from a tangle."""
    x, y = sheet.x(rings[:, 0], sheet.middle), sheet.y(rings[:, 1])
    edge = [withStroke(linewidth=width + 1.4, foreground="white")]
    return ax.plot(x, y, color=colour, linewidth=width, zorder=2.8, path_effects=edge)[0]


def _page_size(sheet: Sheet) -> tuple[float, float]:
    """Portrait for tracks that run north and south, and else landscape."""
    width, height = np.ptp(np.concatenate(sheet.fixes), axis=0)
    if height > 1.2 * width:
        return 4.8, 6.2
    return 6.5, 3.2 if width > 3 * height else 4.8


def _draw_sites(ax: Axes, sheet: Sheet, study: Study, band: Band) -> dict[str, Artist]:
    """Draw each site with an area by the time spent there, and number those with the most."""
    if study.why_no_stops():
        return {"no stops": Line2D([], [], linestyle="none")} if study.stop_state else {}
    sites = study.sites().sort_values("duration", ascending=False)
    x, y = sites[["lon", "lat"] if sheet.is_geographic else ["x", "y"]].to_numpy().T
    points = np.column_stack([sheet.x(x, sheet.middle), sheet.y(y)])
    durations = sites["duration"].to_numpy()
    areas = np.maximum(LARGEST_SITE * durations / durations[0], SMALLEST_SITE)
    colour = dict(zip(band.legend, band.palette, strict=False)).get(study.stop_state or "", "white")
    x, y = points.T
    ax.scatter(x, y, areas, colour, alpha=0.85, edgecolors=INK, linewidths=0.5, zorder=3)

    _number_sites(ax, sites["site"].to_numpy()[:NUMBERED_SITES], points, np.sqrt(areas) / 2)
    handle = Line2D([], [], linestyle="none", marker="o", color=colour, mec=INK, mew=0.5)
    return {"site, by time spent": handle}


def _number_sites(ax: Axes, numbers: Ints, points: Floats, radii: Floats) -> None:
    """Put each number on a side of its site where it covers no site or number, if there is one."""
    ax.apply_aspect()
    # What is on the page so far, as centres and half sizes in points.
    centres = ax.transData.transform(points) * 72 / ax.figure.dpi
    halves = np.column_stack([radii, radii])
    halo = [withStroke(linewidth=2, foreground="white")]
    for site, number in enumerate(numbers):
        half = np.array([2.3 * len(str(number)), 3])
        for offset in SIDES * (radii[site] + half + 1):
            place = centres[site] + offset
            if not (np.abs(centres - place) < halves + half).all(axis=1).any():
                centres, halves = np.vstack([centres, place]), np.vstack([halves, half])
                # A number at a corner is as near to other sites, so a line leads to its own.
                line = LEADER | {"shrinkB": radii[site]}
                text = ax.annotate(
                    str(number),
                    points[site],
                    tuple(offset),
                    textcoords="offset points",
                    arrowprops=line if offset.all() else None,
                )
                text.set(ha="center", va="center_baseline", size=7, path_effects=halo)
                break


def _draw_marks(ax: Axes, sheet: Sheet, result: Segmentation, band: Band) -> dict[str, Artist]:
    """Draw disks, breakpoints and outliers, and return their legend entries."""
    fixes, ends, colours = sheet.fixes[0], result.breakpoints, segment_colours(band)
    key: dict[str, Artist] = {}
    segments, x, y, radius = disks_of(result).T
    if len(segments):
        owners = segments.astype(np.int64)
        centres = np.column_stack([sheet.x(x, fixes[ends[owners], 0]), sheet.y(y)])
        across = 2 * radius / sheet.unit_length(centres[:, 1])
        disks = EllipseCollection(
            across, across, 0, units="xy", offsets=centres, offset_transform=ax.transData
        )
        disks.set(
            facecolor=colours[owners] * [1, 1, 1, 0.2], edgecolor=colours[owners], linewidth=0.8
        )
        ax.add_collection(disks, autolim=False)
        # A disk too small to see still tells that the animal stopped here.
        tiny = across < np.ptp(fixes, axis=0).max() / 40
        size = np.clip(900 / len(owners), 4, 70)
        ax.scatter(
            centres[tiny, 0], centres[tiny, 1], size, colours[owners[tiny]], linewidths=0, zorder=2
        )
        ax.update_datalim(np.vstack([centres - across[:, None] / 2, centres + across[:, None] / 2]))
    marks: dict[str, tuple[Ints, dict[str, Any]]] = {
        "breakpoint": (ends, {"marker": "o", "markerfacecolor": "white"}),
        "outlier": (result.outlier_fixes, {"marker": "x"}),
    }
    for name, (marked, style) in marks.items():
        if 0 < len(marked) <= MOST_MARKS:
            size = 4 if len(marked) <= NUMBERED_FIXES else 2.5
            look: dict[str, Any] = {
                "color": INK,
                "linestyle": "none",
                "markersize": size,
                "markeredgewidth": 0.7,
            }
            (key[name],) = ax.plot(*fixes[marked].T, **look | style)
    return key


def _name_fixes(ax: Axes, fixes: Floats) -> None:
    names = {0: "start", len(fixes) - 1: "end"}
    if len(fixes) <= NUMBERED_FIXES:
        names = {fix: str(fix) for fix in range(len(fixes))}
        ax.plot(*fixes.T, ".", color=INK, markersize=3, zorder=1.9)
    for fix, name in names.items():
        below = name == "end"
        ax.annotate(
            name, fixes[fix], (4, -9 if below else 4), textcoords="offset points", fontsize=7.5
        )

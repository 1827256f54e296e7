"""`explore`: from whatever the user has to an explorer."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from ... import datasets
from ...analysis import Settings
from ...criteria import Criterion, StateGraph
from ...io import ReaderQuestion, read_tracks
from ...trajectory import Duration, Trajectory
from ..sketchpad import Sketchpad
from .drawing import drawn_tracks
from .explorer import Explorer
from .panels import DATA
from .reruns import close_on_rerun
from .session import Session, named_tracks


def explore(
    source: Any = None,
    rules: Criterion | StateGraph | Settings | None = None,
    *,
    individual: str | None = None,
    tab: str | None = None,
    given: str = "",
    max_gap: Duration | None = None,
    show_tiles: bool = False,
    show_home_range: bool = False,
    tiles: str | None = None,
    attribution: str | None = None,
    scene: str | PathLike[str] | np.ndarray | None = None,
    scene_extent: tuple[float, float, float, float] | None = None,
) -> Explorer:
    """Open the explorer: a map, a timeline and the controls of each method, all linked.

    Args:
        source: A track, a mapping or list of tracks, a `Sketchpad`, or anything that `read_tracks`
            reads. By default it opens on simulated geese, and offers an upload.
        rules: Where to start: a criterion, a state graph, or `Settings`, whose `reading` is used
            to read a file. By default, the rules that `suggest_rules` gives.
        individual: The name of the track to show first. By default, the first track.
        tab: "criteria", "dbbmm" or "similarity". By default, that of the settings' method.
        given: A recorded column of labels, to compare with and to fit rules to. By default, none.
        max_gap: The longest step that is no gap, as a text such as "6h" or a number in the track's
            unit of time. By default each track decides by its own schedule.
        show_tiles: Whether to load map tiles, whose server then sees where you look. Off by
            default.
        show_home_range: Whether to draw the dBBMM's 50% and 95% contours. Off by default.
        tiles: The address of the tiles, with {z}, {x} and {y}. By default, OpenStreetMap's.
        attribution: The credit for the tiles. By default, the name of their server.
        scene: An image file or array to draw under a planar track, such as a frame of a video.
        scene_extent: The left, right, bottom and top of that image, in the track's unit. By
            default a pixel is one unit.

    Returns:
        The `Explorer`. Leave it as a cell's last line to show it.

    Example:
        >>> explorer = ts.explore(ts.datasets.simulate_goose().track)
        >>> list(explorer.graph.states)
        ['stop', 'move', 'halt']
        >>> explorer.close()
    """
    settings = rules if isinstance(rules, Settings | None) else Settings(rules)
    reading = settings.reading if settings else {}
    try:
        tracks, has_question = _tracks_of(source, reading), False
    except ReaderQuestion:
        if not isinstance(source, str | PathLike):
            raise
        tracks, has_question, individual, given = _examples(), True, None, ""
    session = Session(
        tracks, settings, individual, tab=tab, max_gap=max_gap, label_column=given or None
    )
    if given:
        session.track.recorded(given)
    explorer = Explorer(
        session,
        {
            "tiles": tiles,
            "attribution": attribution,
            "show_tiles": show_tiles,
            "show_home_range": show_home_range,
            "scene": scene,
            "scene_extent": scene_extent,
        },
    )
    if has_question:
        explorer.panels.show(DATA).read(source)
    elif source is None:
        explorer.panels.show(DATA)
    close_on_rerun(explorer)
    return explorer


def _tracks_of(source: Any, reading: Mapping[str, Any]) -> Mapping[str, Trajectory]:
    if source is None:
        return _examples()
    if isinstance(source, Sketchpad):
        return drawn_tracks(source)
    if isinstance(source, Trajectory):
        return {source.name or "track": source}
    if isinstance(source, list | tuple) and not any(isinstance(s, str | PathLike) for s in source):
        return _by_name(source)
    return named_tracks(source) if isinstance(source, Mapping) else read_tracks(source, **reading)


def _by_name(tracks: Iterable[Trajectory]) -> Mapping[str, Trajectory]:
    """Tracks by their names, or by their places if some share a name."""
    tracks = list(tracks)
    names = [getattr(track, "name", "") for track in tracks]
    is_clear = all(names) and len(set(names)) == len(names)
    return named_tracks(dict(zip(names if is_clear else range(len(tracks)), tracks, strict=True)))


def _examples() -> Mapping[str, Trajectory]:
    geese = (datasets.simulate_goose(seed).track for seed in range(4))
    return _by_name(
        replace(each, name=f"{each.name} {place}") for place, each in enumerate(geese, 1)
    )

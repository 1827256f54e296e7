"""All individuals at once: one map with their sites, above their timelines."""

from collections.abc import Iterator, Mapping
from typing import Any

import traitlets

from ..analysis.study import Study
from ..trajectory import Trajectory
from ..trajectory.units import counted
from .base_map import BaseMap
from .joined_tracks import JoinedTracks
from .view import Overlay


class _OverviewOverlay(Overlay, bundle="overview"):
    """Draws on the map, and the bar above it and the timelines below it."""


class StudyOverview(BaseMap):
    """All individuals on one map with their sites, above a timeline for each.

    Each argument but `tiles` and `attribution` is also an attribute, which you can set or
    `observe`.

    Args:
        tracks: The tracks by name, or a `Study`, whose tracks are then shown.
        study: Their segmentations, which give the colours and the sites. Without one, the tracks
            are grey.
        individual: The name of the individual to highlight. A click on a track or a row sets it.
        site: The number of the site to zoom in on. A click on a site sets it.
        align_starts: Whether each timeline counts from its own first fix. By default they share
            one calendar.
        problem: A text that says why the picture is out of date. While there is one, it fades.
        show_tiles: Whether to load map tiles, whose server then sees where you look. Off by
            default.
        tiles: The address of the tiles, with {z}, {x} and {y}. By default, OpenStreetMap's.
        attribution: The credit for the tiles. By default, the name of their server.

    Example:
        >>> geese = {f"goose {seed}": ts.datasets.simulate_goose(seed).track for seed in (1, 2)}
        >>> study = ts.segment_study(geese, ts.suggest_rules(geese), progress=False)
        >>> overview = ts.widgets.StudyOverview(study, individual="goose 2")
        >>> list(overview.tracks)
        ['goose 1', 'goose 2']
    """

    tracks = traitlets.Any()
    study = traitlets.Instance(Study, allow_none=True)
    individual = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    site = traitlets.CInt(None, min=1, allow_none=True).tag(sync=True)
    align_starts = traitlets.Bool().tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)

    # Whether a click on a site picks a place for the rules. The map then stays as it is.
    picking = traitlets.Bool().tag(sync=True)

    _tracks = traitlets.Any().tag(sync=True)
    _bouts = traitlets.Any().tag(sync=True)
    _sites = traitlets.Any().tag(sync=True)
    _note = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        tracks: Mapping[str, Trajectory] | Study | None = None,
        study: Study | None = None,
        *,
        individual: str | None = None,
        site: int | None = None,
        align_starts: bool = False,
        problem: str = "",
        show_tiles: bool = False,
        tiles: str | None = None,
        attribution: str | None = None,
    ) -> None:
        super().__init__(None, _OverviewOverlay, tiles, attribution)
        self._joined: JoinedTracks | None = None
        self._worker = self.worker()
        self.add_class("ts-overview")
        if isinstance(tracks, Study):
            tracks, study = None, tracks
        if tracks is None and study is not None:
            tracks = {name: result.track for name, result in study.items()}
        self.tracks, self.study, self.individual, self.site = tracks, study, individual, site
        self.align_starts, self.problem, self.show_tiles = align_starts, problem, show_tiles

    def wait(self) -> None:
        """Block until the study and its sites have been sent to the browser."""
        self._worker.wait()

    def close(self) -> None:
        """Free the widget, and the browser's copy of its tracks."""
        self._tracks = self._bouts = self._sites = None
        super().close()

    @traitlets.validate("tracks")
    def _check_tracks(self, proposal: Any) -> Any:
        if not isinstance(proposal.value, Mapping | None):
            raise TypeError(f"tracks must map names to tracks, not be {proposal.value!r:.60}.")
        for name, track in (proposal.value or {}).items():
            if not isinstance(track, Trajectory):
                raise TypeError(f"tracks[{name!r}] is a {type(track).__name__}, not a Trajectory.")
        return proposal.value

    @traitlets.observe("tracks")
    def _send_tracks(self, change: Any) -> None:
        self._joined = joined = JoinedTracks(self.tracks) if self.tracks else None
        self._worker.cancel()
        with self.hold_sync():
            self._tracks = joined and joined.tracks_payload()
            self._is_geographic = bool(self._tracks and self._tracks["geographic"])
            self._bouts = self._sites = None
            self._send_study()

    @traitlets.observe("study")
    def _send_study(self, change: Any = None) -> None:
        joined, study = self._joined, Study({}) if self.study is None else self.study
        self.site = None
        if joined is None:
            self._note = ""
            return
        notes = ["" if self.study is None else study.describe()]
        if left_out := len(self.tracks or ()) - len(joined.tracks):
            notes.append(f"{counted(left_out, 'track')} in other units not shown")
        if study and (reason := study.why_no_stops()):
            notes.append(f"no sites, since {reason}")

        def changes() -> Iterator[dict[str, Any]]:
            yield {"_bouts": joined.bouts_payload(study), "_note": "; ".join(filter(None, notes))}
            yield {"_sites": None if study.why_no_stops() else joined.sites_payload(study)}

        self._worker.stream(changes, self._take, self._fail)

    def _take(self, changes: dict[str, Any]) -> None:
        with self.hold_sync():
            self.set_options(**changes)

    def _fail(self, error: Exception) -> None:
        self._note = str(error)

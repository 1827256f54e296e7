"""The one value behind the explorer, and its history. No widget keeps a setting of its own."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from ...analysis import Settings
from ...analysis.presets import PRESETS
from ...checks import check_choice
from ...criteria import Criterion, StateGraph
from ...display.state_graph import Position
from ...io import Tracks
from ...similarity import Metric
from ...trajectory import Duration, Trajectory
from ..history import History
from ..worker import delivery_lock
from .suggestions import OPENING_PRESET, Scales, suggest

TABS = {"criteria": "Criteria", "dbbmm": "Brownian bridge", "similarity": "Similarity"}

NamedTracks = Mapping[str, Trajectory]


@dataclass(frozen=True)
class Version:
    """One step of the history. Every result follows from `tracks` and `settings` alone.

    `preset` names the suggestion that the rules came from, until the user changes them.
    `scales` are the clear scales of stops that the last suggestion for these tracks found.
    `own_rules` and `own_criterion` are the user's own, kept while they try others. `positions`
    place the states in the editor. Only the Similarity tab records an `individual`, which is its
    query, and a `focus`, which is the last choice made in its view.
    """

    tracks: NamedTracks
    settings: Settings
    tab: str
    preset: str | None = None
    scales: Scales = field(default_factory=dict)
    pins: Mapping[str, Settings] = field(default_factory=dict)
    own_rules: tuple[StateGraph, ...] = ()
    own_criterion: Criterion | None = None
    positions: Mapping[str, Position] = field(default_factory=dict)
    individual: str | None = None
    focus: Any = None


class Session:
    """The present `Version`, and the `individual` on show. `listeners` hear of each change."""

    def __init__(
        self,
        tracks: NamedTracks,
        settings: Settings | None,
        individual: str | None,
        *,
        tab: str | None,
        max_gap: Duration | None,
        label_column: str | None,
    ) -> None:
        """The keywords overrule `settings`, and what neither gives is chosen to suit the tracks."""
        self.listeners: list[Callable[[], None]] = []
        self.gesture: Hashable = None
        self.undos_and_redos = 0
        given = settings or Settings(metric=_default_metric(tracks))
        max_gap = given.max_gap if max_gap is None else max_gap
        self.gapped = _with_gap(tracks, max_gap)
        self.individual = self._known(individual or next(iter(tracks)))
        preset = OPENING_PRESET if given.criteria is None else None
        rules, scales = self.suggested(preset) if preset else (given.criteria, {})
        whole = replace(
            given,
            criteria=rules,
            dbbmm=given.dbbmm or {},
            metric=given.metric or _default_metric(tracks),
            max_gap=max_gap,
            method=given.chosen_method or "criteria",
            reading=_reading_of(tracks) or given.reading,
            label_column=label_column or given.label_column,
        )
        tab = tab or given.chosen_method or ("similarity" if settings else "criteria")
        self.history = History(
            _on_tab(Version(tracks, whole, tab, preset, scales), self.individual)
        )

    @property
    def now(self) -> Version:
        return self.history.current

    @property
    def settings(self) -> Settings:
        return self.now.settings

    @property
    def track(self) -> Trajectory:
        """The individual on show, with the gap of the settings."""
        return self.gapped[self.individual]

    @property
    def graph(self) -> StateGraph:
        assert self.settings.criteria is not None
        return StateGraph.of(self.settings.criteria)

    @property
    def options(self) -> Mapping[str, Any]:
        """Every keyword of `segment_dbbmm`."""
        return self.settings.dbbmm or {}

    def show(self) -> None:
        """Have the screen catch up with the session."""
        for listener in self.listeners:
            listener()

    def resume(self, version: Version, individual: str) -> None:
        """Start from a version of an earlier session, whose settings this one was given."""
        with delivery_lock:
            self.individual = individual if individual in self.gapped else self.individual
            version = replace(version, tracks=self.now.tracks, settings=self.settings)
            self.history = History(_on_tab(version, self.individual))
            self.show()

    def choose(self, individual: str) -> None:
        """Show another individual. Only the Similarity tab records that in the undo history."""
        with delivery_lock:
            before, self.individual = self.individual, self._known(individual)
            if self.now.tab == "similarity" and individual != before:
                self.change(focus=None)
            else:
                self.show()

    def change(self, **fields: Any) -> None:
        """Go on to a version with other `fields`. If it is refused, all stays as it was."""
        with delivery_lock:
            before, version = self.now, _on_tab(replace(self.now, **fields), self.individual)
            if version.settings.criteria is not before.settings.criteria:
                version = replace(version, preset=fields.get("preset"))
            self._move(lambda: self.history.record(version, self.gesture), version)

    def turn_to(self, tab: str) -> None:
        """Change the tab, and with it the method. Turning several times is one step to undo."""
        with self.during("turning"):
            self.change(tab=tab)

    def set(self, **settings: Any) -> None:
        """Change some fields of the settings."""
        with delivery_lock:
            self.change(settings=replace(self.settings, **settings))

    def set_options(self, **options: Any) -> None:
        """Change some keywords of `segment_dbbmm`."""
        self.set(dbbmm={**self.options, **options})

    def load(self, settings: Settings) -> None:
        """Use other settings, and turn to their tab. What they leave out stays as it is."""
        self.change(settings=self._completed(settings), tab=settings.chosen_method or "similarity")

    def open(self, tracks: NamedTracks, settings: Settings | None = None) -> None:
        """Take other tracks. Rules that are an untouched preset get values that suit them."""
        tracks = named_tracks(tracks)
        before, settings = self.now, self._completed(settings or self.settings)
        fields: dict[str, Any] = {"tab": _tab_for(settings, before)}
        if tracks is not before.tracks:
            settings, fields["scales"] = replace(settings, reading=_reading_of(tracks)), {}
            if settings.metric == _default_metric(before.tracks):
                settings = replace(settings, metric=_default_metric(tracks))
            if before.preset and settings.criteria is before.settings.criteria:
                gapped = _with_gap(tracks, settings.max_gap)
                shown = gapped.get(self.individual, next(iter(gapped.values())))
                rules, fields["scales"] = suggest(gapped.values(), shown, before.preset)
                is_on_offer = before.preset in (*PRESETS, *fields["scales"])
                fields["preset"] = before.preset if is_on_offer else OPENING_PRESET
                settings = replace(settings, criteria=rules)
        self.change(tracks=tracks, settings=settings, **fields)
        if tracks is not before.tracks:
            # Undo reaches back over one change of tracks, so that old files don't fill the memory.
            self.history.forget(lambda version: version.tracks is not before.tracks)

    def suggested(self, title: str) -> tuple[StateGraph, Scales]:
        """The rules of a preset or a scale for the whole study, and its clear scales."""
        return suggest(self.gapped.values(), self.track, title)

    def undo(self) -> None:
        with delivery_lock:
            if self.history.earlier:
                self.undos_and_redos += 1
                self._move(self.history.undo, self.history.earlier[-1])

    def redo(self) -> None:
        with delivery_lock:
            if self.history.later:
                self.undos_and_redos += 1
                self._move(self.history.redo, self.history.later[-1])

    @contextmanager
    def during(self, gesture: Hashable) -> Iterator[None]:
        """Changes made under one `gesture`, such as a drag, are one step to undo."""
        with delivery_lock:
            outer, self.gesture = self.gesture, gesture
            try:
                yield
            finally:
                self.gesture = outer

    def _move(self, step: Callable[[], None], to: Version) -> None:
        if to.tracks is not self.now.tracks or to.settings.max_gap != self.settings.max_gap:
            self.gapped = _with_gap(to.tracks, to.settings.max_gap)
        self.individual = to.individual or self.individual
        if self.individual not in self.gapped:
            self.individual = next(iter(self.gapped))
        step()
        self.show()

    def _completed(self, settings: Settings) -> Settings:
        own = self.settings
        return replace(
            settings,
            criteria=own.criteria if settings.criteria is None else settings.criteria,
            dbbmm=settings.dbbmm or own.dbbmm,
            metric=settings.metric or own.metric,
            method=settings.chosen_method or own.method,
            reading=settings.reading or own.reading,
        )

    def _known(self, individual: str) -> str:
        if individual not in self.gapped:
            known = ", ".join(map(repr, list(self.gapped)[:20]))
            raise ValueError(f"There is no individual {individual!r}. There are: {known}.")
        return individual


def named_tracks(tracks: Mapping[Any, Trajectory]) -> NamedTracks:
    """The mapping itself, or a copy with texts for its keys if it has others."""
    if not tracks or not all(isinstance(track, Trajectory) for track in tracks.values()):
        raise ValueError("A mapping to explore must hold at least one Trajectory, and only those.")
    is_named = all(isinstance(name, str) for name in tracks)
    return tracks if is_named else {str(name): track for name, track in tracks.items()}


def _on_tab(version: Version, individual: str) -> Version:
    """Make the settings' method that of the tab. The Similarity tab keeps the last method."""
    check_choice("The tab", version.tab, TABS)
    if version.tab == "similarity":
        return replace(version, individual=individual)
    method: Any = version.tab
    settings = version.settings
    settings = settings if settings.method == method else replace(settings, method=method)
    return replace(version, settings=settings, individual=None, focus=None)


def _tab_for(settings: Settings, before: Version) -> str:
    return before.tab if settings.method == before.settings.method else str(settings.method)


def _with_gap(tracks: NamedTracks, max_gap: Duration | None) -> dict[str, Trajectory]:
    return {name: track.with_max_gap(max_gap) for name, track in tracks.items()}


def _default_metric(tracks: NamedTracks) -> Metric:
    """Tracks are compared by position. With only one, its segments are compared, by speed."""
    return Metric("hmm_position" if len(tracks) > 1 else "hmm_speed")


def _reading_of(tracks: NamedTracks) -> Mapping[str, Any]:
    return tracks.arguments if isinstance(tracks, Tracks) else {}

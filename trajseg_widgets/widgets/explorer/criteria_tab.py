"""The Criteria tab: a state graph, with a slider for each of its numbers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets
import traitlets

from ...criteria import Criterion, MatrixCache, StateGraph, segment, stability_curves
from ...display.parameters import Tunable, parameters_of
from ...display.presets import PRESETS
from ...segmentation import Segmentation, StabilityCurve
from ...trajectory import Trajectory
from ..link import Link
from .tab import MethodTab

OWN_RULES = "Your own rules"
# Room for the clauses of a usual graph at a million fixes.
CACHE_BYTES = 96e6


class CriteriaTab(MethodTab):
    """`graph` is the state graph in use; a bare criterion can be assigned too.

    Until it is changed, each track gets the values of `preset` that suit it. After that the same
    graph serves for all.
    """

    graph = traitlets.Union(
        [traitlets.Instance(StateGraph), traitlets.Instance(Criterion)], allow_none=True
    )

    def __init__(self, link: Link, report: Callable[[str], None]) -> None:
        super().__init__(link, report)
        self._cache = MatrixCache(CACHE_BYTES)
        self._tunables: dict[str, Tunable] = {}
        self._tuned: str | None = None
        self._preset_graph: StateGraph | None = None
        self._graph_track: Trajectory | None = None
        self.preset = ipywidgets.Dropdown(options=[*PRESETS, OWN_RULES], description="Rules")
        self.preset.observe(lambda _: self._apply_preset(), "value")
        self.children = [self.status, self.preset, self.sliders, self.stability]

    @traitlets.default("graph")
    def _no_graph_yet(self) -> None:
        return None

    @traitlets.validate("graph")
    def _as_graph(self, proposal: Any) -> StateGraph:
        return StateGraph.of(proposal.value)

    @traitlets.observe("graph")
    def _take_graph(self, change: Any) -> None:
        is_preset = self.graph is self._preset_graph
        if not is_preset:
            self.preset.value = OWN_RULES
        self.update(afresh=is_preset)

    def start(self) -> None:
        """Take up the link's track."""
        before = self.graph
        self.suit_track()
        if self.graph is before:
            self.update(afresh=True)

    def stop(self) -> None:
        super().stop()
        self._cache.clear()

    def suit_track(self) -> None:
        """Give `graph` the preset's values for the link's track, if that is a new one."""
        if self.link.track is not self._graph_track:
            self._graph_track = self.link.track
            self._apply_preset()

    def _apply_preset(self) -> None:
        name, track = self.preset.value, self.link.track
        if name != OWN_RULES and track is not None:
            graph = PRESETS[name](track)
            if graph != self.graph:
                self._preset_graph = graph
                self.graph = graph

    def job(self, track: Trajectory) -> Callable[[], Segmentation]:
        return partial(segment, track, self.graph, cache=self._cache)

    def show_controls(self, track: Trajectory, afresh: bool) -> None:
        self._tunables = {each.key: each for each in parameters_of(self.graph, track)}
        self.sliders.show({key: (each.label, each) for key, each in self._tunables.items()}, afresh)
        self.pick(
            self._tuned if self._tuned in self._tunables else next(iter(self._tunables), None)
        )

    def move(self, key: str, value: float) -> None:
        if key in self._tunables:
            self._tuned = key
            self.graph = self._tunables[key].graph_with(value)

    def move_marker(self, value: float) -> None:
        if self._tuned is not None:
            self.move(self._tuned, self.sliders[self._tuned].rounded(value))

    def pick(self, key: str | None) -> None:
        self._tuned, track = key, self.link.track
        self.sliders.highlight(key)
        if key is None or track is None:
            self.clear_diagram()
            return
        tunable, slider = self._tunables[key], self.sliders[key]

        def curves() -> Iterator[StabilityCurve]:
            for curve in stability_curves(
                track,
                tunable.graph_with,
                (slider.low, slider.high),
                log_scale=slider.log_scale,
                whole_numbers=slider.whole_numbers,
                parameter=tunable.label,
                cache=self._cache,
            ):
                yield replace(curve, spans_extremes=True)

        # The curve depends on every number but the one along its axis.
        others = tunable.graph_with(slider.low)
        self.fill_diagram((track, key, others, slider.high), slider.unit, curves)
        self.mark(tunable.value)

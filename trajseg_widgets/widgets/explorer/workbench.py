"""The map and the timeline, with a method's controls beside them and its panels below."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets
import traitlets

from ... import plots, widgets
from ...criteria import StateGraph
from ...segmentation import Segmentation
from ...trajectory import Trajectory
from ..link import Link
from ..memory import release_freed_memory
from ..segment_table import SegmentTable
from ..timeline import Timeline
from ..track_map import TrackMap
from ..view import Linked
from .brownian_tab import BrownianTab
from .comparison import Comparison
from .controls import Maker, Panels, Text, set_visible
from .criteria_tab import CriteriaTab
from .tab import MethodTab

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SEGMENTS, COMPARE = "Segments", "Compare"
GRAPH, MATRIX, TABLE = "State graph", "Start-stop matrix", "DP table"
PIN_TITLES = ("Pin A", "Pin B")


class Workbench(Linked, ipywidgets.Box):
    """What the Criteria and Brownian bridge tabs share. `method` is "criteria" or "dbbmm"."""

    method = traitlets.Enum(["criteria", "dbbmm"], default_value="criteria")
    pinned = traitlets.Dict()

    def __init__(self, link: Link, **map_options: Any) -> None:
        super().__init__(link)
        self._activity = Text(style="ts-activity")
        self.map = TrackMap(link, **map_options)
        self.timeline = Timeline(link)
        self.criteria = CriteriaTab(link, self._activity.say)
        self.brownian = BrownianTab(link, self._activity.say, self.current_graph)
        self._tabs: dict[str, MethodTab] = {"criteria": self.criteria, "dbbmm": self.brownian}
        shared: dict[str, Maker] = {
            SEGMENTS: partial(SegmentTable, link),
            COMPARE: self._make_comparison,
        }
        own: dict[str, dict[str, Maker]] = {
            "criteria": {GRAPH: self._make_editor, MATRIX: lambda: widgets.MatrixView(link)},
            "dbbmm": {TABLE: lambda: widgets.TableInspector(link)},
        }
        self._titles = {method: [SEGMENTS, *makers, COMPARE] for method, makers in own.items()}
        self.panels = Panels(shared | own["criteria"] | own["dbbmm"])
        self.children = [self.map, *self._tabs.values(), self.timeline, self.panels, self._activity]
        self.add_class("ts-workbench")
        traitlets.dlink((self, "pinned"), (self.timeline, "compared"))
        self._arrange()
        link.observe(self._start_track, "track")

    @property
    def tab(self) -> MethodTab:
        """The controls of the method in use."""
        return self._tabs[self.method]

    def current_graph(self) -> StateGraph:
        """The Criteria tab's graph, which that tab makes only when it is asked for."""
        self.criteria.suit_track()
        return self.criteria.graph

    def pin(self, result: Segmentation) -> None:
        """Keep a segmentation to compare with. A third pin takes the place of the oldest."""
        kept = [*self.pinned.values(), result][-len(PIN_TITLES) :]
        self.pinned = dict(zip(PIN_TITLES, kept, strict=False))
        self.panels.show(COMPARE)

    def figures(self) -> dict[str, Callable[[], "Figure"]]:
        """What is on screen, as functions that draw it for print."""
        result: Any = self.link.segmentation
        diagram, timeline, colour_by = self.tab.stability, self.timeline, self.link.colour_by

        def plot_stability() -> "Figure":
            return plots.plot_stability(diagram.complete_curve(), diagram.value, unit=diagram.unit)

        figures = {
            "Map": lambda: plots.plot_map(result, colour_by, home_range=self.map.home_range),
            "Timeline": lambda: plots.plot_timeline(
                result, timeline.shown_attribute, timeline.given, colour_by, timeline.window
            ),
            "Stability diagram": plot_stability,
        }
        if self.method == "dbbmm":
            return figures | {TABLE: lambda: plots.plot_dp_table(result)}
        return figures | {
            MATRIX: lambda: plots.plot_matrix(result),
            GRAPH: lambda: plots.plot_state_graph(self.criteria.graph),
        }

    def show_track(self, track: Trajectory) -> None:
        """Switch tracks. The solve for the old one is dropped first, or it could switch back."""
        if track is not self.link.track:
            self.tab.stop()
            self.link.track = track

    def _start_track(self, change: Any) -> None:
        # Another gap makes another track of the same fixes, which the pins still fit.
        if change.old is None or change.new is None or change.old.x is not change.new.x:
            self.pinned = {}
        self.tab.stop()
        self.tab.start()

    @traitlets.observe("method")
    def _switch_method(self, change: Any) -> None:
        self._tabs[change.old].stop()
        self.link.segmentation = None
        release_freed_memory()
        self._arrange()
        self.tab.start()

    def _arrange(self) -> None:
        for method, tab in self._tabs.items():
            set_visible(tab, method == self.method)
        self.panels.offer(self._titles[self.method])

    @traitlets.observe("active")
    def _pass_on_active(self, change: Any) -> None:
        """The solving goes on while hidden, since the Similarity tab can compare segments."""
        for view in (
            self.map,
            self.timeline,
            self.panels,
            *(t.stability for t in self._tabs.values()),
        ):
            view.active = self.active
        if self.active and self.link.track is not None:
            self.tab.show_controls(self.link.track, afresh=False)
        elif self.tab.stability.is_filling:
            self.tab.clear_diagram()

    def _make_editor(self) -> ipywidgets.DOMWidget:
        editor = widgets.GraphEditor(self.current_graph(), self.link, solve=False)
        self.criteria.connect_editor(editor)
        return editor

    def _make_comparison(self) -> Comparison:
        comparison = Comparison(self.link)
        traitlets.dlink((self, "pinned"), (comparison, "pinned"))
        return comparison

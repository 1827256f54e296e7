"""The explorer's parts, and the two ways between them and the session."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import ipywidgets

from ... import widgets
from ...analysis.settings_marks import Mark, marked_stretches
from ..editor.edits import Draft
from ..stability_diagram import StabilityDiagram
from ..timeline import Timeline
from ..track_map import TrackMap
from ..view import Linked
from ..worker import delivery_lock
from . import panels as titles
from .brownian_controls import BrownianControls
from .criteria_controls import CriteriaControls
from .diagram import DiagramFeed
from .drawing import DrawPanel
from .fitting import Fitting
from .form import Control, Form, note, row
from .overview import OverviewFeed
from .panels import Maker, Panels, set_visible
from .pins import Pins
from .places import Places
from .session import Session
from .solving import Solving
from .toolbar import panels_on_offer, toolbar_controls

LAYOUTS = {None: "map", titles.OVERVIEW: "overview", titles.GRAPH: "graph"}


class Workbench(Linked, ipywidgets.Box):
    """The views and controls of a session, as js/views/explorer/layout.css arranges them.

    A view tells the session what the user did, and `_show` alone carries the session to the views.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        super().__init__()
        self._is_showing = False
        self._marked: object = None
        self._focus: object = None
        self._similarity: widgets.SimilarityView | None = None
        self._overview: OverviewFeed | None = None

    def _build(self, map_options: Mapping[str, Any], more_panels: Mapping[str, Maker]) -> None:
        session, link = self.session, self.link
        link.fits_classes = False
        self._tiles = {name: map_options[name] for name in ("tiles", "attribution")}
        self.map, self.timeline = TrackMap(link, **map_options), Timeline(link)
        self.stability = StabilityDiagram(link)
        activity = ipywidgets.Label().add_class("ts-activity")
        solver = self.worker(lambda text: setattr(activity, "value", text))
        self._solving = Solving(link, solver, self._take_result)
        self._diagram = DiagramFeed(self.stability, session, solver)
        self._fitting = Fitting(session, self.worker(), self._redraw)
        self.pins = Pins(session, link, self.worker(), self._redraw)
        self.criteria = CriteriaControls(session, self._solving.solvers, self._fitting)
        self.brownian = BrownianControls(session, self._solving.solvers, self._fitting, link)
        self._places = Places(session, self.map, self.criteria.replace_rules)
        self.panels = Panels({**self._panel_makers(), **more_panels})
        self.toolbar = Form(link, session, "toolbar", self._toolbar_controls)
        self.controls = Form(link, session, "controls", self._method_controls)
        side = ipywidgets.Box([self.controls, self.stability]).add_class("ts-side")
        self._reason = Form(link, session, "reason", self._reason_for_no_result)
        views = [self.map, self.timeline, side, self.panels]
        self.children = [self.toolbar, *views, self._reason, activity]
        self._dom_classes = ["trajseg", "ts-explorer", "mathjax_ignore"]

        session.listeners.append(self._show)
        self.panels.observe(lambda _: self._show(), "chosen")
        link.observe(self._take_track, "track")
        link.observe(self._take_colouring, "colour_by")
        self.timeline.observe(self._take_setting, "given")
        self.timeline.on_marked(self._take_marks)
        self._show()

    @property
    def similarity(self) -> "widgets.SimilarityView":
        """The Similarity tab's view, which is made when it is first needed."""
        with delivery_lock:
            if self._similarity is None:
                metric = self.session.settings.metric
                view = widgets.SimilarityView(self.session.gapped, self.link, metric=metric)
                view.observe(self._take_setting, ["metric", "n_clusters"])
                view.observe(self._redraw, ["query", "compare", "pair", "pair_metric"])
                view.choosing = self._take_focus
                self._similarity = view.add_class("ts-box")
                self.children = [*self.children, view]
                self._show()
            return self._similarity

    def _panel_makers(self) -> dict[str, Maker]:
        session, link = self.session, self.link
        return {
            titles.OVERVIEW: self._make_overview,
            titles.SEGMENTS: lambda: widgets.SegmentTable(link),
            titles.GRAPH: lambda: widgets.GraphEditor(
                session.graph, link, solve=False, history=_EditorsShare(session)
            ),
            titles.MATRIX: lambda: widgets.MatrixView(link, rules=session.graph),
            titles.DP_TABLE: lambda: widgets.TableInspector(link),
            titles.HMM: lambda: widgets.HmmStepper(self.similarity),
            titles.COMPARE: lambda: Form(link, session, "comparison", self.pins.controls),
            titles.DRAW: lambda: DrawPanel(session),
            titles.DATA: lambda: widgets.DataPanel(
                link, tracks=session.now.tracks, settings=session.settings, propose=session.open
            ),
        }

    def _make_overview(self) -> ipywidgets.DOMWidget:
        view = widgets.StudyOverview(**self._tiles)
        self._places.watch(view)
        self._overview = OverviewFeed(view, self.session, self._solving.solvers, self.worker())
        return view

    # From the views to the session.

    def _take_setting(self, change: Any) -> None:
        if not self._is_showing:
            name = "label_column" if change.name == "given" else change.name
            self.session.set(**{name: change.new or None})

    def _take_track(self, change: Any) -> None:
        """The Similarity tab's query is the individual on show."""
        names = [name for name, track in self.session.gapped.items() if track is change.new]
        if names and change.new is not self.session.track and not self._is_showing:
            self.session.choose(names[0])

    @contextmanager
    def _take_focus(self, before: object) -> Iterator[None]:
        """A choice in the Similarity view is one step, with the change of individual it brings."""
        session = self.session
        with session.during(object()):
            is_step = session.now.tab == "similarity" and not self._is_showing
            if is_step:  # The view may have followed the link since the last step.
                session.history.current = replace(session.now, focus=before)
                self._focus = before
            yield
            if is_step:
                session.change(focus=self.similarity.focus)

    def _take_colouring(self, change: Any) -> None:
        if change.new == "class" and self.session.now.tab == "dbbmm" and not self.brownian.classes:
            self.brownian.fit_classes()

    def _take_marks(self, stretches: Sequence[tuple[int, int, str]]) -> None:
        session = self.session
        name, track = session.individual, session.track
        others = [m for m in session.settings.marks if m.individual != name or not m.fixes(track)]
        session.set(marks=[*others, *(Mark.of_fixes(name, track, *each) for each in stretches)])

    # From the session to the views.

    def _show(self) -> None:
        with delivery_lock:
            if self._is_showing or self.comm is None:
                return
            self._is_showing = True
            try:
                if self.panels.chosen not in (*panels_on_offer(self.session), *titles.ON_EVERY_TAB):
                    self.panels.hide()
                self._fitting.drop_if_outdated()
                self._solving.update(self.session.track, self.session.settings)
                self.pins.update()
                self._places.stop_picking_if_unseen()
                self._arrange()
                self._show_in_views()
                self._redraw()
            finally:
                self._is_showing = False

    def _arrange(self) -> None:
        is_similarity = self.session.now.tab == "similarity"
        panel = self.panels.chosen
        if is_similarity:
            layout = "panel-alone" if panel else "similarity"
        else:
            layout = LAYOUTS.get(panel, "panel")
        kept = [name for name in self._dom_classes if not name.startswith("ts-layout-")]
        self._dom_classes = [*kept, f"ts-layout-{layout}"]
        for view in (self.map, self.timeline):
            set_visible(view, layout in ("map", "panel", "graph"))
        if is_similarity or self._similarity is not None:
            set_visible(self.similarity, layout == "similarity")

    def _show_in_views(self) -> None:
        session, made = self.session, self.panels.made
        settings, track = session.settings, session.track
        column = settings.label_column or ""
        self.timeline.given = column if column in track.attributes else ""
        if self._marked != (track, settings.marks):
            self._marked = track, settings.marks
            self.timeline.marks = marked_stretches(settings.marks, session.individual, track)
        self._diagram.show(None if session.now.tab == "similarity" else self._method.tuned())
        if (view := self._similarity) is not None:
            view.tracks, view.metric = session.gapped, settings.metric
            view.n_clusters = settings.n_clusters
            shown, self._focus = self._focus, session.now.focus
            if session.now.focus not in (None, shown):
                view.focus = session.now.focus
        if self._overview is not None:
            self._overview.update(self.panels.chosen == titles.OVERVIEW)
        if titles.GRAPH in made:
            made[titles.GRAPH].show_history()
        if self.panels.chosen == titles.MATRIX:
            made[titles.MATRIX].rules = session.graph
        if titles.DATA in made:
            made[titles.DATA].tracks, made[titles.DATA].settings = session.now.tracks, settings

    def _take_result(self) -> None:
        if self.session.now.tab == "dbbmm":  # A named penalty's number is known only now.
            self._diagram.show(self.brownian.tuned())
        self._redraw()

    def _redraw(self, change: Any = None) -> None:
        """Describe the controls anew. Results and selections bear on them too."""
        self.timeline.compared = self.pins.results
        has_classes = self._fitting.is_running or len(self.brownian.classes or ()) > 1
        if self.link.colour_by == "class" and not has_classes:
            self.link.colour_by = "auto"  # Choosing "class" again will then fit them again.
        for form in (self.toolbar, self.controls, self._reason):
            form.redraw()
        if self.panels.chosen in (titles.COMPARE, titles.CODE, titles.EXPORT):
            self.panels.made[self.panels.chosen].redraw()

    @property
    def _method(self) -> CriteriaControls | BrownianControls:
        return self.brownian if self.session.settings.method == "dbbmm" else self.criteria

    def _toolbar_controls(self) -> Iterator[Control]:
        can_pin = self.session.now.tab != "similarity" and not self.link.problem
        return toolbar_controls(self.session, self.panels, self.pins, can_pin)

    def _method_controls(self) -> Iterator[Control]:
        """Messages come last, so that no control moves when one of them appears or goes."""
        yield self._fitting.progress() or note("summary", self._solving.summary)
        yield from self._method.controls()
        yield from self._places.controls()
        warnings = (note("warning", text) for text in self._solving.warnings)
        yield row("messages", *self._places.messages(), *self._method.messages(), *warnings)

    def _reason_for_no_result(self) -> Iterator[Control]:
        """Beside a panel, the map is too small to hold the reason."""
        if self.link.problem:
            yield note("problem", self.link.problem)


class _EditorsShare:
    """The rules and their positions in the session's history, as the graph editor sees them."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.undo, self.redo = session.undo, session.redo

    @property
    def current(self) -> Draft:
        return Draft(self._session.graph, self._session.now.positions)

    def record(self, version: Draft, gesture: Hashable = None) -> None:
        settings = self._session.settings
        if version.graph != self._session.graph:
            settings = replace(settings, criteria=version.graph)
        with self._session.during(gesture):
            self._session.change(settings=settings, positions=version.positions)

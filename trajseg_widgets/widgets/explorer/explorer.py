"""The explorer: a session's one value, shown in every view and changed by every control."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakValueDictionary

import pandas as pd
import traitlets

from ... import plots, widgets
from ...analysis import Study
from ...analysis.settings_marks import marked_stretches
from ...analysis.settings_python import script
from ...criteria import Criterion, StateGraph
from ...segmentation import Segmentation
from ...trajectory import Trajectory
from ...trajectory.units import counted
from ..worker import delivery_lock
from .code import CodePanel, gap_line, tracks_lines
from .panels import CODE, DP_TABLE, EXPORT, GRAPH, HMM, MATRIX, OVERVIEW
from .session import Session
from .wording import describe
from .workbench import Workbench

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class _SessionTrait(traitlets.Any):
    """A trait that keeps no value: it reads the session, and assigning to it changes that."""

    def __init__(
        self, read: Callable[[Session], Any], write: Callable[[Session, Any], None]
    ) -> None:
        super().__init__()
        self._read, self._write = read, write

    def get(self, obj: Any, cls: Any = None) -> Any:
        return self._read(obj.session)

    def set(self, obj: Any, value: Any) -> None:
        self._write(obj.session, value)


class Explorer(Workbench):
    """The linked views and controls that `ts.explore` opens.

    Every result on screen follows from `tracks` and `settings`. Setting an attribute does what the
    control does, and `undo` takes it back. The first five attributes can also be `observe`d.

    Args:
        session: The tracks, the settings and their history, as `ts.explore` makes them.
        map_options: The keywords for its `TrackMap`.

    Attributes:
        tracks: The tracks by name.
        settings: The `Settings` behind the screen. They can't be changed in place: assign others.
        individual: The name of the track on screen.
        tab: "criteria", "dbbmm" or "similarity".
        max_gap: The longest step that is no gap, or None to leave that to each track.
        graph: The rules of the Criteria tab, as a `StateGraph`.
        brownian: The Brownian bridge tab, with an attribute for each option of `segment_dbbmm`.
        segmentation: The result for the individual on screen.
        link: The `Link` that the views share. Give it to a view of your own to have it follow.
        map, timeline, stability, similarity: The views.
        panels: `panels.show("DP table")` opens a panel by its title, and returns it.

    Example:
        >>> explorer = ts.explore(ts.datasets.simulate_fisher(n_fixes=201).track)
        >>> explorer.tab = "dbbmm"
        >>> explorer.brownian.n_segments = 3
        >>> len(explorer.segmentation)
        3
        >>> explorer.settings.save("analysis.json")
        >>> explorer.close()
    """

    tracks = _SessionTrait(lambda session: session.now.tracks, Session.open)
    settings = _SessionTrait(lambda session: session.settings, Session.load)
    individual = _SessionTrait(lambda session: session.individual, Session.choose)
    tab = _SessionTrait(lambda session: session.now.tab, Session.turn_to)
    max_gap = _SessionTrait(
        lambda session: session.settings.max_gap, lambda session, gap: session.set(max_gap=gap)
    )

    _numbers = count(1)
    _open: ClassVar[WeakValueDictionary[int, "Explorer"]] = WeakValueDictionary()

    def __init__(self, session: Session, map_options: Mapping[str, Any]) -> None:
        super().__init__(session)
        self._number = next(self._numbers)
        self._open[self._number] = self
        self.when_closed(lambda: self._open.pop(self._number, None))
        self._announced = {
            name: getattr(self, name)
            for name, trait in self.traits().items()
            if isinstance(trait, _SessionTrait)
        }
        panels = {
            EXPORT: lambda: widgets.ExportPanel(self.link, self),
            CODE: lambda: CodePanel(self.link, self.to_python),
        }
        try:
            self._build(map_options, panels)
        except Exception:
            self.close()
            raise

    @classmethod
    def numbered(cls, number: int) -> "Explorer":
        """Find an open explorer. "Show as Python" calls this when no variable holds the tracks.

        Args:
            number: The explorer's place among those that this kernel has made, counted from 1.

        Returns:
            That explorer.
        """
        if number not in cls._open:
            raise ValueError(f"Explorer {number} is closed. Define `tracks` as you did for it.")
        return cls._open[number]

    @property
    def track(self) -> Trajectory:
        """The track on screen."""
        return self.session.track

    @property
    def segmentation(self) -> Segmentation:
        """The result of the present settings, waited for. Without one, its error is raised."""
        self._fitting.wait()
        return self._solving.outcome()

    @property
    def graph(self) -> StateGraph:
        """The Criteria tab's state graph. A bare criterion can be assigned too."""
        return self.session.graph

    @graph.setter
    def graph(self, rules: Criterion | StateGraph) -> None:
        self.session.set(criteria=StateGraph.of(rules))

    @property
    def pinned(self) -> dict[str, Segmentation]:
        """What each pin's settings give for the individual on screen, by the pin's title."""
        self.pins.wait()
        return self.pins.results

    def pin(self) -> None:
        """Keep the present settings, and their segmentation in the timeline."""
        _ = self.segmentation
        self.pins.add()

    def undo(self) -> None:
        """Take back the last change, on whichever tab it was made."""
        self.session.undo()

    def redo(self) -> None:
        """Take back the last `undo`."""
        self.session.redo()

    def to_python(self) -> str:
        """Return the text of a Python program that gives exactly what is on screen."""
        session, is_similarity = self.session, self.tab == "similarity"
        lines = tracks_lines(self.tracks, self._number)
        if not is_similarity or self.similarity.compare != "tracks":
            lines.append(f"track = tracks[{session.individual!r}]")
            lines += replace(session.settings, metric=None).to_python().splitlines()
        elif self.max_gap is not None:
            lines.append(gap_line(self.max_gap))
        if is_similarity:
            lines += self.similarity.to_python("result").splitlines()
        return script(lines)

    def tables(self) -> dict[str, Callable[[], pd.DataFrame]]:
        """Return a function for each table of the Similarity tab, by name. Other tabs have none."""
        return self.similarity.tables() if self.tab == "similarity" else {}

    def figures(self) -> dict[str, Callable[[], "Figure"]]:
        """Return a function for each view of this tab, by name, that draws it as it is zoomed."""
        if self.tab == "similarity":
            return self.similarity.figures() | {HMM: partial(self._plot_stepper, HMM)}
        figures = {
            "Map": self._plot_map,
            "Timeline": self._plot_timeline,
            "Stability diagram": self._plot_stability,
        }
        if self.tab == "dbbmm":
            return figures | {DP_TABLE: partial(self._plot_stepper, DP_TABLE)}
        graph, track, positions = self.graph, self.track, self.session.now.positions
        return figures | {
            MATRIX: partial(self._plot_stepper, MATRIX),
            GRAPH: lambda: plots.plot_state_graph(graph, track, positions=positions),
        }

    def study_figures(self) -> dict[str, Callable[[Study], "Figure"]]:
        """Return a function that draws a study's map as the Overview is zoomed, if it is."""
        view = self.panels.made.get(OVERVIEW)
        extent = view.extent if view and view.tracks is self.session.gapped else None
        return {"Study map": partial(plots.plot_map, extent=extent)} if extent else {}

    def __repr__(self) -> str:
        tracks, settings = self.tracks.values(), self.settings
        fixes = counted(sum(map(len, tracks)), "fix", "fixes")
        heading = f"Explorer of {counted(len(tracks), 'individual')} with {fixes}"
        lines = describe(settings, self.track)
        if self.tab == "similarity":
            lines = [f"compared by {settings.metric!r}"]
        return "\n  ".join([f"{heading}, showing {self.individual!r}", *lines])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # ipywidgets cuts the text short, and it is all that a saved notebook shows without widgets.
        return super()._repr_mimebundle_(**options) | {"text/plain": repr(self)}

    def _plot_map(self) -> "Figure":
        result, view = self.segmentation, self.map
        return plots.plot_map(
            result, self.link.colouring, home_range=view.home_range, extent=view.extent
        )

    def _plot_timeline(self) -> "Figure":
        result, view = self.segmentation, self.timeline
        return plots.plot_timeline(
            result,
            view.shown_attribute,
            view.given,
            self.link.colouring,
            view.window,
            intervals=view.show_intervals,
            marks=marked_stretches(self.settings.marks, self.individual, self.track),
            compared=self.pinned,
        )

    def _plot_stability(self) -> "Figure":
        diagram = self.stability
        return plots.plot_stability(diagram.complete_curve(), diagram.value, unit=diagram.unit)

    def _plot_stepper(self, title: str) -> "Figure":
        """Draw a stepper as it was last zoomed. Export hides it, so it is woken meanwhile."""
        self._solving.worker.wait()
        with delivery_lock:
            view = self.panels.get(title)
            if title == MATRIX:
                view.rules = self.graph
            view.active = True
        try:
            return view.figure()
        finally:
            view.active = self.panels.chosen == title

    def _show(self) -> None:
        """Also tell the observers of the session's traits what has changed."""
        super()._show()
        for name, old in list(self._announced.items()):
            if (new := getattr(self, name)) is not old and new != old:
                self._announced[name] = new
                self.notify_change(
                    traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change")
                )

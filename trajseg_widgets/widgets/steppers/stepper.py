"""What every stepper does: record its runs off the kernel's thread, and send their steps.

js/lib/stepper.ts shows them. On a small track every step of every run is in the synced state, so
a saved stepper works without a kernel.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

import traitlets

from ...display.drawing import Drawing
from ..view import CustomView, Source
from .payload import Payload, payload_of
from .run import MOST_PASSES_WHOLE, Run, Step

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The thesis's model has a row for every second fix.
MOST_FIXES_AT_ONCE = 2 * MOST_PASSES_WHOLE + 1
MOST_PASSES_IN_ALL = 240


@dataclass(frozen=True, eq=False)
class Recording:
    """Some passes of a run, and the same for the browser."""

    run: Run
    passes: dict[int, list[Step]]
    payload: Payload


@dataclass(frozen=True, eq=False)
class Scene:
    """What a stepper offers: its `runs` by name, the name of the one on show, and traits to set.

    `subject` is whatever the view wants back, to make its next scene from.
    """

    subject: Any
    runs: Mapping[str, Run]
    current: str | None
    number: int
    traits: Payload
    recordings: dict[str, Recording] = field(default_factory=dict)


class Stepper(CustomView):
    """A view that goes through an algorithm's own code.

    `line` is the step within the current pass of the main loop; -1 is its last. `pane` is the
    title of the picture beside the main one.
    """

    title: ClassVar[str]

    line = traitlets.CInt(-1).tag(sync=True)
    pane = traitlets.Unicode().tag(sync=True)

    _recordings = traitlets.Any().tag(sync=True)
    _message = traitlets.Unicode().tag(sync=True)
    _activity = traitlets.Unicode().tag(sync=True)

    def __init__(self, source: Source, options: list[str], **traits: Any) -> None:
        """A change to one of the traits `options` calls for a new scene."""
        self._scene: Scene | None = None
        super().__init__(source, **traits)
        self._track = self.link.track
        self._worker = self.worker(partial(self.set_trait, "_activity"))
        self.observe(lambda _: self._refresh(), options)
        self.follow(self._refresh, "track", "segmentation", release=self._release)
        # A notebook that is run to be saved keeps only what was sent before its cell ended.
        if len(self._track or ()) <= MOST_FIXES_AT_ONCE:
            self._worker.wait()

    @abstractmethod
    def _plan(self, known: Any) -> Callable[[], Scene] | str:
        """A job that makes the scene, or the reason for none. `known` is the last one's subject."""

    def _start_over(self) -> None:
        """Forget the places on the track that was shown before."""

    @property
    def carries_all_steps(self) -> bool:
        """Whether the synced state holds every step, so that the view works without a kernel."""
        scene = self._settled_scene()
        return scene is not None and is_small(scene.runs)

    @property
    def current_step(self) -> Step | None:
        """The step on screen, with its `sentence`, `values` and `statement.text`."""
        scene = self._settled_scene()
        if scene is None or scene.current is None:
            return None
        recording = scene.recordings[scene.current]
        steps = recording.passes[recording.run.nearest_pass(scene.number)]
        return steps[max(-len(steps), min(self.line, len(steps) - 1))]

    def _settled_scene(self) -> Scene | None:
        self._worker.wait()
        return self._scene

    def _shown_scene(self) -> Scene:
        if scene := self._settled_scene():
            return scene
        raise ValueError(self._message or "This view is hidden, and shows nothing.")

    def _figure_beside_pane(self, draw_main: Callable[..., "Figure"], *, skip: int = 0) -> "Figure":
        """`draw_main(ax=...)`, and beside it the drawing on show, of the panes after `skip`."""
        from ...plots.drawing import plot_beside  # matplotlib takes 50 MB, so it waits until now.

        panes = list(step.panes.items())[skip:] if (step := self.current_step) else []
        drawings = {title: pane for title, pane in panes if isinstance(pane, Drawing)}
        if not drawings:
            return draw_main()
        return plot_beside(draw_main, drawings.get(self.pane) or next(iter(drawings.values())))

    def _release(self) -> None:
        self._worker.cancel()
        self._scene = None

    def _refresh(self) -> None:
        before, self._track = self._track, self.link.track
        # A drawing that is dragged keeps the last picture, and its place, until the next is ready.
        if before is not None and before is not self.link.track and not self.link.is_drawing:
            self._clear("")
            self._start_over()
        track, known = self.link.track, self._scene
        plan = self._plan(known and known.subject)
        if isinstance(plan, str):
            self._worker.cancel()
            self._clear(plan)
            return

        def show(scene: Scene) -> None:
            if track is self.link.track or self.link.is_drawing:
                self._show(scene)

        is_edit = self.link.is_drawing and before is not track
        self._worker.submit(
            lambda: _recorded(plan(), known, is_edit), show, lambda e: self._clear(str(e))
        )

    def _show(self, scene: Scene) -> None:
        self._scene = scene
        recordings = {name: recording.payload for name, recording in scene.recordings.items()}
        with self.hold_sync():
            self.set_options(**scene.traits, _recordings=recordings, _message="")

    def _clear(self, message: str) -> None:
        with self.hold_sync():
            self._scene, self._recordings, self._message = None, None, message

    def _summary_text(self) -> str:
        return self.title

    def __repr__(self) -> str:
        """As `str`, but it doesn't wait, so that showing a long track holds up no cell."""
        return f"{self.title} of {self.link.track!r}" if self._worker.is_busy else str(self)

    def __str__(self) -> str:
        """What is on screen, in words, with the code and an arrow at its current line."""
        if (scene := self._settled_scene()) is None:
            return f"{self.title}: {self._message or 'hidden'}"
        if scene.current is None or (step := self.current_step) is None:
            return self._summary_text()
        run, statement = scene.runs[scene.current], step.statement
        (listing,) = (shown for shown in run.listings if shown.name == statement.function)
        code = [f"{'→' if n in statement.lines else ' '} {s}" for n, s in listing.lines.items()]
        words = f"{run.place(run.nearest_pass(scene.number))}. {step.sentence}"
        return "\n".join([self._summary_text(), words, "", *code, "", step.values]).rstrip()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options)  # type: ignore[misc]
        return data | {"text/plain": repr(self)}, metadata  # anywidget cuts it to one line.


def is_small(runs: Mapping[str, Run]) -> bool:
    """Whether all the runs are recorded whole, and not just a part of the one on show."""
    passes = sum(len(run.passes) for run in runs.values())
    is_few = len(runs) == 1 or passes <= MOST_PASSES_IN_ALL
    return is_few and all(run.is_short for run in runs.values())


def _recorded(scene: Scene, known: Scene | None, is_edit: bool) -> Scene:
    """The scene with its recordings, of which those in `known` are used again.

    An edit of a drawing gets only the pass on show, so that the view keeps up with a drag.
    """
    for name, run in scene.runs.items():
        if name == scene.current or (is_small(scene.runs) and not is_edit):
            old = known.recordings.get(name) if known else None
            # The pass after the current one is sent ahead, so that stepping on needn't wait.
            needed = {run.nearest_pass(scene.number), run.nearest_pass(scene.number + 1)}
            if old is None or old.run is not run or not needed <= old.passes.keys():
                passes = run.record(scene.number, alone=is_edit)
                old = Recording(run, passes, payload_of(run, passes))
            scene.recordings[name] = old
    return scene

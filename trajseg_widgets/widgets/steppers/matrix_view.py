"""The start-stop matrix view. The browser holds only the rows around its window."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import ipywidgets
import numpy as np
import traitlets

from ...criteria import CriteriaSegmentation, Criterion, StateGraph
from ...criteria.rules.criterion import Junction
from ...display.matrix import GREEDY_COLOUR, MatrixStudy, Staircase
from ...trajectory.units import counted
from ..payloads import pack
from ..view import Source
from .run import Run
from .solver_run import SolverRun
from .stepper import Payload, Scene, Stepper
from .sweep_run import SweepRun
from .sweep_windows import has_window

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The window shows up to one page of rows. The pages around it are sent too, for panning.
PAGE_ROWS = 1000

NO_RULES = "The start-stop matrix shows a segmentation by criteria, and there is none yet."


class _Subject(NamedTuple):
    """`place` is where in `study.parts` the chosen `part` is."""

    source: tuple[Any, ...]
    study: MatrixStudy
    runs: dict[str, Run]
    summary: Payload
    part: Any = None
    place: int | None = None


class MatrixView(Stepper, bundle="matrix"):
    """Show which segments are valid, and step through the sweep and the solver (Alewijnse §2.3).

    Every argument but `source` is also a trait, which you can set or observe later.

    Args:
        source: A result of `segment`, a track, or a `Link`. By default the view has a new link.
        rules: A criterion or state graph to show on the track, even if it has no segmentation.
            By default the view shows the rules of the link's segmentation.
        part: A state's name or a clause, to show alone. By default all the rules are shown.
        mode: "matrix" (the default), "sweep" for ComputeLongestValid, or "rows" for
            ComputeSegmentation.
        step: The pass of that algorithm's main loop. The default, 0, is its beginning.
        line: The step within that pass, from 0; -1 is its last. By default the view opens at the
            start of the run, or at the end of the pass that `step` names.
        window: The part of the matrix in sight: its first start, its first stop and its size, in
            fixes. By default it is the beginning of the track.
        show_optimal: Whether to draw the optimal segmentation's staircase. True by default.
        show_greedy: Whether to draw greedy's staircase. True by default.
        pane: The title of the picture beside the matrix, such as "Window" or "Tree".
        active: Whether the view follows its link. True by default.
        layout: The widget's size and borders, as for any ipywidget.

    Example:
        >>> track = ts.datasets.teaching_track().track
        >>> steady = ts.criteria.Range("speed", 2)
        >>> view = ts.widgets.MatrixView(track, rules=steady, mode="sweep", step=5, line=2)
        >>> view.current_step.sentence
        'The speed runs from 1 to 5 m/s: wider than 2 m/s...'
    """

    title = "Start-stop matrix"

    rules = traitlets.Union(
        [traitlets.Instance(Criterion), traitlets.Instance(StateGraph)],
        default_value=None,
        allow_none=True,
    )
    # The browser names a part by its place in `study.parts`, and has no use for other names.
    part = traitlets.Any(None).tag(
        sync=True, to_json=lambda part, _: part if part is None or isinstance(part, int) else -1
    )
    mode = traitlets.Enum(["matrix", "sweep", "rows"], "matrix").tag(sync=True)
    step = traitlets.CInt(0, min=0).tag(sync=True)
    window = traitlets.Tuple(
        traitlets.CFloat(),
        traitlets.CFloat(),
        traitlets.CFloat(min=1),
        default_value=None,
        allow_none=True,
    ).tag(sync=True)
    show_optimal = traitlets.Bool(True).tag(sync=True)
    show_greedy = traitlets.Bool(True).tag(sync=True)

    _summary = traitlets.Any().tag(sync=True)
    _rows = traitlets.Any().tag(sync=True)
    _place = traitlets.CInt(None, allow_none=True).tag(sync=True)
    _has_rules = traitlets.Bool().tag(sync=True)

    def __init__(
        self,
        source: Source = None,
        *,
        rules: Criterion | StateGraph | None = None,
        part: str | Criterion | None = None,
        mode: Literal["matrix", "sweep", "rows"] = "matrix",
        step: int = 0,
        line: int | None = None,
        window: tuple[float, float, float] | None = None,
        show_optimal: bool = True,
        show_greedy: bool = True,
        pane: str = "",
        active: bool = True,
        layout: ipywidgets.Layout | dict[str, Any] | None = None,
    ) -> None:
        self._placed: tuple[Any, int | None] = None, None
        options = {"rules": rules, "part": part, "mode": mode, "step": step, "window": window}
        super().__init__(
            source,
            list(options),
            **options,
            line=(-1 if step else 0) if line is None else line,
            show_optimal=show_optimal,
            show_greedy=show_greedy,
            pane=pane,
            active=active,
            layout=layout or {},
        )

    @property
    def study(self) -> MatrixStudy | None:
        """The matrices, staircases and solver's table on screen."""
        scene = self._settled_scene()
        return scene.subject.study if scene else None

    def figure(self) -> "Figure":
        """The matrix as it is zoomed, and beside it the window or the tree, if one is on show."""
        from ...plots.matrix import draw_matrix

        subject = self._shown_scene().subject
        study, place = subject.study, _shown_place(subject, self.mode)
        start, stop, span = self.window or (0, 0, study.opening_fixes)
        span = min(span, len(study.track))
        start, stop = (min(max(at, 0), len(study.track) - span) for at in (start, stop))
        step = self.current_step
        draw = partial(
            draw_matrix,
            study,
            study.states if place is None else [study.parts[place]],
            (start, stop, span),
            optimal=self.show_optimal and step is None,
            greedy=self.show_greedy and step is None,
            cell=(step.cursor["start"], step.cursor["stop"]) if step else None,
        )
        return self._figure_beside_pane(draw)

    def _start_over(self) -> None:
        self.set_options(window=None, step=0, line=0)

    def _plan(self, known: _Subject | None) -> Callable[[], Scene] | str:
        track, result = self.link.track, self.link.segmentation
        solved = result if isinstance(result, CriteriaSegmentation) else None
        if solved:
            graph = solved.graph if self.rules is None else self.rules
            source: tuple[Any, ...] = (solved.track, graph, solved.max_gap, solved.cache)
        elif track is not None and self.rules is not None:
            source = (track, self.rules)
        else:
            return NO_RULES
        part, mode, step, window = self.part, self.mode, self.step, self.window
        (placed_part, known_place), has_rules = self._placed, self.rules is not None

        def scene() -> Scene:
            subject = known if known and known.source == source else _subject_of(source)
            # A part keeps its place while a slider changes its numbers.
            if placed_part is part:
                place = known_place
            else:
                place = part if isinstance(part, int | None) else subject.study.find(part)
            subject = subject._replace(part=part, place=place)
            name = {"rows": "rows", "sweep": f"sweep {_shown_place(subject, mode)}"}.get(mode)
            traits = {
                "_summary": subject.summary,
                "_rows": _rows_payload(subject.study, window),
                "_place": place,
                "_has_rules": has_rules,
            }
            return Scene(
                subject, subject.runs, name if name in subject.runs else None, step, traits
            )

        return scene

    def _show(self, scene: Scene) -> None:
        self._placed = scene.subject.part, scene.subject.place
        super()._show(scene)

    def _summary_text(self) -> str:
        study = self._shown_scene().subject.study
        states = [
            f"  {part.state}: {part.criterion.describe(study.track)} "
            f"({counted(part.matrix.block_count, 'block')}, λ = {part.stability:,})"
            for part in study.states
        ]
        outcomes = f"optimal: {study.optimal.outcome}; greedy: {study.greedy.outcome}"
        return "\n".join([f"{self.title} of {len(study.track):,} fixes ({outcomes})", *states])


def _subject_of(source: tuple[Any, ...]) -> _Subject:
    study = MatrixStudy.of(*source)
    sweeps = {
        place: run
        for place, part in enumerate(study.parts)
        if has_window(part.criterion)
        and (run := SweepRun(part.criterion, study.track, study.cache)).passes
    }
    runs: dict[str, Run] = {f"sweep {place}": run for place, run in sweeps.items()}
    summary = _summary_payload(study, list(sweeps))
    return _Subject(source, study, runs | {"rows": SolverRun(study)}, summary)


def _shown_place(subject: _Subject, mode: str) -> int | None:
    """The solver takes all the states, and a sweep one monotone clause."""
    # An edit of the rules may have removed the part.
    place = subject.place if subject.place in range(len(subject.study.parts)) else None
    if mode == "sweep" and (swept := subject.summary["parts"][place or 0]["sweep"]) is not None:
        return int(swept)
    return None if mode == "rows" else place


def _summary_payload(study: MatrixStudy, swept: list[int]) -> Payload:
    parts = [
        {
            "state": part.state,
            "depth": part.depth,
            "label": part.label,
            "words": part.criterion.describe(study.track),
            "colour": part.colour,
            "junction": isinstance(part.criterion, Junction),
            "swept": place in swept,
            "sweep": next((at for at in swept if at >= place), next(iter(swept), None)),
            "blocks": part.matrix.block_count,
            "stability": part.stability,
        }
        for place, part in enumerate(study.parts)
    ]
    return {
        "fixes": len(study.track),
        "opening": study.opening_fixes,
        "parts": parts,
        "optimal": _staircase_payload(study.optimal),
        "greedy": _staircase_payload(study.greedy),
        "greedyColour": GREEDY_COLOUR,
    }


def _staircase_payload(staircase: Staircase) -> Payload:
    return {
        "breakpoints": pack(staircase.breakpoints, np.int32),
        "complete": staircase.is_complete,
        "outcome": staircase.outcome,
    }


def _rows_payload(study: MatrixStudy, window: tuple[float, float, float] | None) -> Payload:
    size = len(study.track)
    _, bottom, span = window or (0, 0, study.opening_fixes)
    # Powers of two keep the same rows while the window moves, so the picture doesn't shimmer.
    stride = 1 << max(0, math.ceil(math.log2(min(span, size) / PAGE_ROWS)))
    page = PAGE_ROWS * stride
    first = max(0, min(int(bottom), size - 1) // page - 1) * page
    stops = np.arange(first, min(first + 4 * page, size), stride)
    return {
        "first": first,
        "stride": stride,
        "floors": pack(study.optima.stretch_start(stops), np.int32),
        "totals": pack(study.optima.totals(stops), np.float32),
        "blocks": [
            {
                name: pack(column, np.int32)
                for name, column in part.matrix.rows(stops)._asdict().items()
            }
            for part in study.parts
        ],
    }

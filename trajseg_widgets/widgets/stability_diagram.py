"""The stability diagram: the number of segments against a parameter, which a click sets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import bqplot
import ipywidgets
import numpy as np
import traitlets

from ..criteria import Criterion, MatrixCache, SampledCurve, StateGraph, segment, stability_curves
from ..dbbmm import DbbmmSolver, PenaltyStability
from ..dbbmm.bridges import LocationError
from ..dbbmm.options import Constraint, Method, ModelChoice
from ..display.stability import describe_leeway, plateau_to_offer
from ..segmentation import Plateau, Segmentation, StabilityCurve
from ..trajectory import Duration, Trajectory
from ..trajectory.units import Unit, display_unit
from .chart import axis_payload
from .link import Link
from .payloads import pack
from .stability_chart import StabilityChart
from .stability_work import Judgement, judgements, now_and_then
from .view import Linked, Overlay, Source

NOWHERE_TO_GO = (
    "No clear plateau is better: each has its middle too far from this value, is narrower, "
    "or would relabel the track"
)


class _Controls(Overlay, bundle="stability"):
    """The bar above the chart, and the chart's pointer and keys."""


class StabilityDiagram(Linked, ipywidgets.VBox):
    """The number of segments against a parameter. A click, a drag or an arrow key sets its value.

    `for_parameter` and `for_penalty` make a diagram that computes its curve and solves each value.

    Args:
        source: A `Link` to share with other views, or a track or a segmentation.
        solve: A function from a value to the segmentation that the link is to show. By default
            a new value solves nothing.
        curve: The `StabilityCurve` to draw. By default the diagram is empty.
        unit: The unit in which the axis is labelled. By default numbers are shown as they are.
        value: Where the marker stands, in the curve's unit. With None, the default, a level line
            marks the link's number of segments.
        show_lines: Whether to draw a penalty's curve as the lines of Figure 3.8. The default is
            False.

    Attributes:
        chart: The `bqplot.Figure`, to add marks to or to save.
        curve, unit, value, show_lines: As above. Each can be set or observed.

    Example:
        >>> import bqplot
        >>> track = ts.datasets.teaching_track().track
        >>> diagram = ts.widgets.StabilityDiagram.for_parameter(track, ts.criteria.Disk, (3, 9))
        >>> guess = bqplot.Scatter(x=[4], y=[2], scales=diagram.scales)
        >>> diagram.chart.marks = [*diagram.chart.marks, guess]
    """

    curve = traitlets.Instance(StabilityCurve, allow_none=True)
    unit = traitlets.Instance(Unit, args=("",))
    value = traitlets.Float(None, allow_none=True).tag(sync=True)
    show_lines = traitlets.Bool().tag(sync=True)
    # New at each press of the pointer or a key, so that a whole drag can be undone as one step.
    gesture = traitlets.Float().tag(sync=True)

    _unit = traitlets.Any({"symbol": "", "size": 1}).tag(sync=True)
    _steps = traitlets.Any().tag(sync=True)
    _axis = traitlets.Any().tag(sync=True)
    _description = traitlets.Unicode().tag(sync=True)
    _marker = traitlets.Unicode().tag(sync=True)
    _verdict = traitlets.Unicode().tag(sync=True)
    _note = traitlets.Unicode().tag(sync=True)
    _failure = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        source: Source = None,
        solve: Callable[[float], Segmentation] | None = None,
        *,
        curve: StabilityCurve | None = None,
        unit: Unit | None = None,
        value: float | None = None,
        show_lines: bool = False,
    ) -> None:
        super().__init__(source)
        self._drawing = StabilityChart()
        self.when_closed(self._drawing.close)
        self.chart: bqplot.Figure = self._drawing.figure
        self._marker = self._drawing.marker.model_id
        plot = ipywidgets.Box([self.chart]).add_class("ts-plot")
        self.children = [_Controls(host=self.model_id), plot]
        for name in ("trajseg", "ts-fills", "ts-chart", "ts-stability", "mathjax_ignore"):
            self.add_class(name)

        self._judgement: Judgement | None = None
        self._is_filling = False
        self._filler = self.worker(self._report)
        self._solver, self._judge, self._mover = self.worker(), self.worker(), self.worker()
        if solve is not None:
            self.observe(lambda change: self._solve(solve, change.new), "value")
        self.observe(lambda _: self._mover.cancel(), "value")
        self.observe(lambda _: self._draw(), ["curve", "unit", "show_lines"])
        self.observe(lambda _: self._start_judging(), ["curve", "value"])
        self._drawing.on_rescale(self._describe_axes)
        self.on_msg(lambda *_: self.go_to_most_stable())
        self.follow(self._mark_count, "segmentation", "problem")
        self.set_options(curve=curve, unit=unit or self.unit, value=value, show_lines=show_lines)

    @property
    def scales(self) -> dict[str, bqplot.Scale]:
        """The chart's "x" and "y" scales, for marks of your own. x is in the unit of `value`."""
        return self._drawing.scales

    @classmethod
    def for_parameter(
        cls,
        source: Link | Trajectory,
        rules_for: Callable[[Any], Criterion | StateGraph],
        bounds: tuple[Any, Any],
        value: float | None = None,
        unit: str = "",
        *,
        samples: int = 33,
        resolution: float = 1e-3,
        max_solves: int | None = None,
        log_scale: bool = False,
        whole_numbers: bool = False,
        parameter: str = "parameter",
        max_gap: Duration | None = None,
    ) -> Self:
        """Make a diagram that tunes one number in the rules. It fills in in the background.

        Args:
            source: The track, or a `Link` that has one. The link gets each segmentation.
            rules_for: A function from the parameter's value to a criterion or a state graph.
            bounds: The lowest and the highest value.
            value: The value to start at. The default is the middle of the bounds.
            unit: The parameter's unit, such as "m", "s" or "rad". The axis is labelled in one that
                suits the bounds, such as km. By default it has none.
            samples, resolution, max_solves, log_scale, whole_numbers, parameter, max_gap: As for
                `parameter_stability`.

        Returns:
            The diagram.

        Example:
            >>> track = ts.datasets.teaching_track().track
            >>> diagram = ts.widgets.StabilityDiagram.for_parameter(
            ...     track, ts.criteria.Disk, (3, 9), value=4, unit="m", parameter="radius"
            ... )
            >>> diagram.wait()
            >>> len(diagram.link.segmentation)
            3
        """
        track, cache = _track_of(source), MatrixCache()
        curves = stability_curves(
            track,
            rules_for,
            bounds,
            samples=samples,
            resolution=resolution,
            max_solves=max_solves,
            log_scale=log_scale,
            whole_numbers=whole_numbers,
            parameter=parameter,
            max_gap=max_gap,
            cache=cache,
        )
        low, high = next(curves).edges
        fit = round if whole_numbers else float
        diagram = cls(
            source,
            lambda at: segment(track, rules_for(fit(at)), max_gap, cache),
            unit=display_unit(unit, high / 2),
            value=(low + high) / 2 if value is None else value,
        )
        diagram.fill(lambda: curves)
        return diagram

    @classmethod
    def for_penalty(
        cls,
        source: Link | Trajectory,
        penalties: tuple[float, float] | None = None,
        value: Any = "auto",
        max_segments: int | None = None,
        *,
        model: ModelChoice = "auto",
        location_error: LocationError = "auto",
        criterion: Constraint = "auto",
        classes: Mapping[str, float] | None = None,
        max_gap: Duration | None = None,
        method: Method = "auto",
        variances: Sequence[float] | np.ndarray | None = None,
    ) -> Self:
        """Make a diagram that tunes the dBBMM's penalty. It fills in in the background.

        Args:
            source: The track, or a `Link` that has one. The link gets each segmentation.
            penalties, max_segments: How much of the curve to find, as for `penalty_stability`.
            value: The penalty to start at, as `segment_dbbmm` takes it. The default is "auto".
            model, location_error, criterion, classes, max_gap, method, variances: As for
                `segment_dbbmm`.

        Returns:
            The diagram.

        Example:
            >>> track = ts.datasets.simulate_fisher().track[:200]
            >>> diagram = ts.widgets.StabilityDiagram.for_penalty(track, value=20)
            >>> diagram.wait()
            >>> diagram.curve.segments_at(20) == len(diagram.link.segmentation)
            True
        """
        solver = DbbmmSolver(
            _track_of(source),
            model=model,
            location_error=location_error,
            criterion=criterion,
            classes=classes,
            max_gap=max_gap,
            method=method,
            variances=variances,
        )
        curves = solver.stability_curves(penalties, max_segments=max_segments)
        diagram = cls(source, solver.solve, value=solver.penalty_value(value))
        diagram.fill(lambda: curves)
        return diagram

    def fill(self, curves: Callable[[], Iterable[StabilityCurve]]) -> None:
        """Replace the curve with ever better ones, which are computed in the background.

        Args:
            curves: A function that gives the curves, such as those of `stability_curves`.
        """
        self.clear()
        self._filler.stream(
            lambda: now_and_then(curves()),
            lambda curve: setattr(self, "curve", curve),
            self._show_failure,
        )

    def clear(self) -> None:
        """Stop filling in, and show nothing."""
        self._failure = ""
        for worker in (self._filler, self._judge, self._mover):
            worker.cancel()
        self.curve = None

    def wait(self) -> None:
        """Block until `curve` is complete and the link has the segmentation for `value`."""
        for worker in (self._filler, self._mover, self._solver):
            worker.wait()

    def go_to_most_stable(self) -> None:
        """Do as the button does: move `value` to the best plateau in the curve so far, if any."""
        curve, value = self.curve, self.value

        def go(plateau: Plateau | None) -> None:
            self._show_judgement(Judgement(plateau, self._judgement and self._judgement.leeway))
            if plateau is not None:
                self.value = plateau.value

        if curve is not None:
            self._mover.submit(lambda: plateau_to_offer(curve, value), go, self._show_failure)

    def complete_curve(self) -> StabilityCurve:
        """Wait until the curve is filled in.

        Returns:
            The finished `curve`. If there is none, a ValueError says why.
        """
        self._filler.wait()
        if self.curve is None:
            raise ValueError(self._failure or "The stability diagram is empty.")
        return self.curve

    def _start_judging(self) -> None:
        """The last offer stays on show meanwhile, unless the curve is gone or still rough."""
        curve, value, last = self.curve, self.value, self._judgement
        self._judge.cancel()
        if curve is None or _is_rough(curve):
            self._show_judgement(None)
        else:
            self._show_judgement(last and Judgement(last.offer))
            self._judge.stream(lambda: judgements(curve, value), self._take, self._show_failure)

    def _take(self, judgement: Judgement | None) -> None:
        if judgement is not None:
            self._show_judgement(judgement)

    def _show_judgement(self, judgement: Judgement | None) -> None:
        self._judgement = judgement
        self._verdict = NOWHERE_TO_GO if judgement and not judgement.offer else ""
        self._mark_value()

    def _show_failure(self, error: Exception) -> None:
        self._failure = str(error)

    def _report(self, activity: str) -> None:
        self._is_filling = bool(activity)
        self._write_note()

    def _solve(self, solve: Callable[[float], Segmentation], value: float | None) -> None:
        if value is not None:
            self._solver.submit(
                lambda: solve(value),
                lambda result: setattr(self.link, "segmentation", result),
                self.link.show_problem,
            )

    def _draw(self) -> None:
        curve = self.curve
        self._drawing.show_curve(curve, self.unit, self.show_lines)
        with self.hold_sync():
            self._unit, self._steps = vars(self.unit), curve and _steps_payload(curve)
            self._describe_axes()
            self._mark_value()

    def _describe_axes(self) -> None:
        """The browser needs the x axis to tell a value from a pixel."""
        x, y = self._drawing.axes.values()
        if self.curve is None or None in (x.scale.min, x.scale.max):
            self._axis, self._description = None, ""
            return
        low, high = x.scale.min, x.scale.max
        self._axis = axis_payload(low, high, x.label, isinstance(x.scale, bqplot.LogScale))
        ends = f"from {self.unit.format(low)} to {self.unit.format(high)}"
        self._description = f"{y.label}, by {x.label} {ends}"

    def _mark_count(self) -> None:
        if self.value is None:
            self._mark_value()

    def _mark_value(self) -> None:
        result = None if self.link.problem else self.link.segmentation
        self._drawing.show_value(self.value, None if result is None else len(result))
        self._drawing.show_plateaus(self.value, self._judgement.offer if self._judgement else None)
        self._write_note()

    def _write_note(self) -> None:
        curve, value, judgement = self.curve, self.value, self._judgement
        if self._is_filling or _is_rough(curve):
            self._note = "filling in…" if self._is_filling else "drawn roughly"
        elif curve is None or value is None:
            self._note = ""
        else:
            self._note = describe_leeway(curve, value, self.unit, judgement and judgement.leeway)

    def _repr_keys(self) -> list[str]:
        return ["curve", "value"]


def _steps_payload(curve: StabilityCurve) -> dict[str, Any]:
    """`Steps` in js/views/stability.ts, from which the tooltip is written."""
    return {
        "edges": pack(curve.edges, np.float64),
        "counts": pack(curve.counts, np.int32),
        "samples": pack(curve.samples, np.float64) if isinstance(curve, SampledCurve) else None,
        "isRough": _is_rough(curve),
        "hasLines": isinstance(curve, PenaltyStability),
    }


def _is_rough(curve: StabilityCurve | None) -> bool:
    if isinstance(curve, PenaltyStability):
        return not curve.is_complete
    return isinstance(curve, SampledCurve) and not curve.finished


def _track_of(source: Link | Trajectory) -> Trajectory:
    track = source.track if isinstance(source, Link) else source
    if track is None:
        raise ValueError("The link has no track yet.")
    return track

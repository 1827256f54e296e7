"""The stability diagram: the number of segments against a parameter, which a click sets."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

import traitlets

from ..criteria import Criterion, MatrixCache, StateGraph, segment, stability_curves
from ..dbbmm import DbbmmSolver, PenaltyStability
from ..display.palette import BLUE, GREY
from ..display.stability import count_axis, envelope_lines, impossible_ranges, staircase
from ..segmentation import Segmentation, StabilityCurve
from ..trajectory import Trajectory
from ..trajectory.units import Unit, display_unit
from .chart import AxisSpec, Chart
from .link import Link
from .ticks import number_ticks
from .view import Overlay, Source

SECONDS_BETWEEN_DRAWINGS = 0.3
MOST_PLATEAUS_SENT = 500
HEADROOM = 16


class _StabilityOverlay(Overlay, bundle="stability"):
    """Shades the plateaus, marks the value and takes the pointer."""


class StabilityDiagram(Chart):
    """Shows `curve` in `unit`, with a marker at `value`. Clicking or dragging sets `value`.

    Given `solve`, each value is turned into the link's segmentation. `for_parameter` and
    `for_penalty` arrange both. `show_lines` turns a penalty's diagram into Figure 3.8.
    """

    curve = traitlets.Instance(StabilityCurve, allow_none=True)
    unit = traitlets.Instance(Unit, args=("",))
    value = traitlets.Float(None, allow_none=True).tag(sync=True)
    show_lines = traitlets.Bool().tag(sync=True)

    _unit = traitlets.Any({"symbol": "", "size": 1}).tag(sync=True)
    _plateaus = traitlets.Any(()).tag(sync=True)
    _impossible = traitlets.Any(()).tag(sync=True)
    _most_stable = traitlets.Any().tag(sync=True)
    _has_lines = traitlets.Bool().tag(sync=True)
    _failure = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        source: Source = None,
        solve: Callable[[float], Segmentation] | None = None,
        **traits: Any,
    ) -> None:
        super().__init__(source, _StabilityOverlay)
        self.layout.height = "240px"
        self._lines, self._steps = self._add_line(GREY, 0.8), self._add_line(BLUE, 2)
        self._filler = self.worker(self._report)
        self._solver = self.worker()
        self.observe(self._draw, ["curve", "unit", "show_lines"])
        if solve is not None:
            self.observe(lambda change: self._solve(solve, change.new), "value")
        self.set_options(**traits)

    @classmethod
    def for_parameter(
        cls,
        source: Link | Trajectory,
        rules_for: Callable[[Any], Criterion | StateGraph],
        bounds: tuple[Any, Any],
        value: float | None = None,
        unit: str = "",
        **options: Any,
    ) -> Self:
        """Tune a criterion's parameter, held in `unit`. Options are `parameter_stability`'s."""
        track, cache = _track_of(source), MatrixCache()
        curves = stability_curves(track, rules_for, bounds, cache=cache, **options)
        low, high = next(curves).edges
        fit = round if options.get("whole_numbers") else float
        diagram = cls(
            source,
            lambda at: segment(
                track, rules_for(fit(at)), max_gap=options.get("max_gap"), cache=cache
            ),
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
        **options: Any,
    ) -> Self:
        """Tune the dBBMM's penalty. Options are `segment_dbbmm`'s."""
        solver = DbbmmSolver(_track_of(source), **options)
        curves = solver.stability_curves(penalties, max_segments=max_segments)
        diagram = cls(source, solver.solve, value=solver.penalty_value(value))
        diagram.fill(lambda: curves)
        return diagram

    @property
    def is_filling(self) -> bool:
        """Whether a better curve is on its way."""
        return self._filler.is_busy

    def fill(self, curves: Callable[[], Iterable[StabilityCurve]]) -> None:
        """Replace the curve with ever better ones, which are computed in the background."""
        self.clear()
        self._filler.stream(
            lambda: _now_and_then(curves()),
            lambda curve: setattr(self, "curve", curve),
            lambda error: setattr(self, "_failure", str(error)),
        )

    def clear(self) -> None:
        """Stop filling in, and show nothing."""
        self._failure = ""
        self._filler.cancel()
        self.curve = None

    def wait(self) -> None:
        """Block until `curve` is complete and the link has the segmentation for `value`."""
        self._filler.wait()
        self._solver.wait()

    def complete_curve(self) -> StabilityCurve:
        """The curve, once it is filled in."""
        self._filler.wait()
        if self.curve is None:
            raise ValueError(self._failure or "The stability diagram is empty.")
        return self.curve

    def _report(self, activity: str) -> None:
        is_rough = not getattr(self.curve, "finished", True)
        self._note = "filling in…" if activity else "roughly" if is_rough else ""

    def _solve(self, solve: Callable[[float], Segmentation], value: float | None) -> None:
        if value is not None:
            self._solver.submit(
                lambda: solve(value),
                lambda result: setattr(self.link, "segmentation", result),
                self.link.show_problem,
            )

    def _draw(self, change: Any) -> None:
        curve, size = self.curve, self.unit.size
        with self.hold_sync():
            self._unit = vars(self.unit)
            self._has_lines = isinstance(curve, PenaltyStability)
            plateaus = curve.plateaus[:MOST_PLATEAUS_SENT] if curve else []
            self._plateaus = [(p.low / size, p.high / size, p.segments) for p in plateaus]
            self._most_stable = plateaus[0].value if plateaus else None
            if curve is None:
                self._clear()
                return
            self._impossible = (impossible_ranges(curve) / size).tolist()
            low, high = (curve.edges[[0, -1]] / size).tolist()
            # Lines are only straight on a linear axis.
            log_scale = curve.log_scale and not (self.show_lines and self._has_lines)
            ticks = number_ticks(low, high, 5, log_scale)
            x = AxisSpec(low, high, self.unit.label(curve.parameter), ticks, log_scale)
            if self.show_lines and isinstance(curve, PenaltyStability):
                self._draw_lines(curve, x)
            else:
                self._draw_steps(curve, x)

    def _draw_steps(self, curve: StabilityCurve, x: AxisSpec) -> None:
        low, high, log_scale = count_axis(curve)
        ticks = number_ticks(low, high, 5, log_scale)
        whole = {count: text for count, text in ticks.items() if count.is_integer()}
        self._set_axes(x, AxisSpec(low, high, "segments", whole, log_scale), HEADROOM)
        values, counts = staircase(curve)
        self._set_line(self._lines)
        self._set_line(self._steps, values / self.unit.size, counts)

    def _draw_lines(self, curve: PenaltyStability, x: AxisSpec) -> None:
        penalties, lines, envelope, (low, high) = envelope_lines(curve)
        y = AxisSpec(low, high, "relative information", number_ticks(low, high, 5))
        self._set_axes(x, y, HEADROOM)
        self._set_line(self._lines, penalties, lines)
        self._set_line(self._steps, penalties, envelope)


def _track_of(source: Link | Trajectory) -> Trajectory:
    track = source.track if isinstance(source, Link) else source
    if track is None:
        raise ValueError("The link has no track yet.")
    return track


def _now_and_then(curves: Iterable[StabilityCurve]) -> Iterator[StabilityCurve | None]:
    """Each curve's turn repeats the last one drawn, which costs nothing, until it is time again."""
    shown = curve = None
    due = time.monotonic() + SECONDS_BETWEEN_DRAWINGS / 2
    for curve in curves:
        if time.monotonic() >= due:
            shown, due = curve, time.monotonic() + SECONDS_BETWEEN_DRAWINGS
        yield shown
    yield curve

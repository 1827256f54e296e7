"""The Brownian bridge tab's controls: model, penalty or count, error, criterion and classes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...analysis.parameters import Slider, Tunable, parameter_key, parameters_of
from ...analysis.presets import starting_clause
from ...analysis.round_numbers import plain, round_range, significant
from ...analysis.scales import scales_of
from ...criteria import Criterion, MinDuration, MinPoints, Or, StateGraph
from ...dbbmm import DbbmmSegmentation
from ...dbbmm.tables.recurrence import MOST_BACK_POINTERS
from ...trajectory.units import Unit, display_unit
from ..link import Link
from ..memory import each_in_turn
from ..quantity import slider_payload
from .class_controls import ClassControls
from .diagram import Tuned
from .fitting import Fitting
from .form import Control, menu, note, number, row
from .session import Session
from .solving import Solvers

MODELS = {
    "auto": "Bridges, or steps with classes",
    "bridges": "Bridges: how erratic",
    "steps": "Steps: how mobile",
    "thesis": "Thesis: every second fix",
}
PENALTIES = {
    "auto": "Automatic penalty",
    "bic": "BIC: penalty ln n",
    "aic": "AIC: penalty 2",
    "stable": "Most stable penalty",
}
OWN, OWN_PENALTY, FIXED_COUNT = "Your own", "Your own penalty", "A fixed number"
# A fixed number costs a solve for each segment, so it starts no higher unless the gaps need it.
STARTING_COUNT = 50
# The fewest bridges that tell a variance span this many fixes under the thesis's model.
SHORT_SEGMENT = 7


def _option(name: str) -> Any:
    return property(
        lambda self: self._session.options[name],
        lambda self, value: self._session.set_options(**{name: value}),
    )


class BrownianControls:
    """Its attributes are `segment_dbbmm`'s options, to read or set."""

    model = _option("model")
    location_error = _option("location_error")
    criterion = _option("criterion")
    classes = _option("classes")
    method = _option("method")
    variances = _option("variances")

    def __init__(self, session: Session, solvers: Solvers, fitting: Fitting, link: Link) -> None:
        self._session, self._solvers, self._link = session, solvers, link
        self._entered: set[str] = set()
        self._classes = ClassControls(session, fitting, link)

    @property
    def penalty(self) -> float | str:
        """Setting it ends a fixed number of segments."""
        return self._session.options["penalty"]

    @penalty.setter
    def penalty(self, penalty: float | str) -> None:
        self._session.set_options(penalty=penalty, n_segments=None)

    @property
    def n_segments(self) -> int | None:
        """Setting it takes the place of the penalty."""
        return self._session.options["n_segments"]

    @n_segments.setter
    def n_segments(self, count: int | None) -> None:
        self._session.set_options(n_segments=count, penalty="auto" if count else self.penalty)

    def controls(self) -> Iterator[Control]:
        models = {title: partial(self._use_model, name) for name, title in MODELS.items()}
        yield menu("Model", models, MODELS[self.model])
        yield from self._count_controls()
        yield from self._error_controls()
        yield from self._criterion_controls()
        yield from self._classes.controls()

    def messages(self) -> Iterator[Control]:
        if self._result and isinstance(self.location_error, str) and not self._link.problem:
            yield note("help", f"Location error: {self._result.location_error_note}.")
        yield from self._classes.messages()

    def tuned(self) -> Tuned:
        track = self._session.track
        solver = self._solvers.dbbmm(track, self._session.options)
        return Tuned(
            solver,
            lambda: each_in_turn(track, solver().stability_curves()),
            Unit(""),
            self._penalty_number() if self.n_segments is None else None,
            lambda value: setattr(self, "penalty", significant(value, 4)),
        )

    def fit_classes(self, count: int | None = None, names: list[str] | None = None) -> None:
        """Find classes in all individuals at once, and keep their variances in the settings."""
        self._classes.fit(count, names)

    @property
    def _result(self) -> DbbmmSegmentation | None:
        result = self._link.segmentation
        return result if isinstance(result, DbbmmSegmentation) else None

    def _setter(self, name: str, value: Any) -> Callable[[], None]:
        return partial(setattr, self, name, value)

    def _use_model(self, model: str) -> None:
        """Each model has variances of its own, so any classes are dropped and fitted again."""
        names = list(self.classes or ())
        with self._session.during(object()):
            self._session.set_options(model=model, classes=None)
            if names:
                self.fit_classes(names=names)

    def _count_controls(self) -> Iterator[Control]:
        options = {title: self._setter("penalty", name) for name, title in PENALTIES.items()}
        options[OWN_PENALTY] = self._setter("penalty", significant(self._penalty_number(), 3))
        options[FIXED_COUNT] = self._fix_the_count
        if self.n_segments is None:
            yield menu("Segments", options, PENALTIES.get(str(self.penalty), OWN_PENALTY))
            yield self._slider("penalty", self._penalty_slider(), "penalty")
        else:
            yield menu("Segments", options, FIXED_COUNT)
            yield self._slider("segments", self._count_slider(self.n_segments), "n_segments")

    def _slider(self, label: str, slider: Slider, option: str) -> Control:
        def enter(value: float) -> None:
            setattr(self, option, plain(value))

        return row("slider", note("label", label), number(label, slider_payload(slider), enter))

    def _penalty_number(self) -> float:
        """A named penalty's number is known once it has been solved for."""
        if not isinstance(self.penalty, str):
            return self.penalty
        solved = self._result.penalty if self._result and not self._link.problem else 0
        return solved or 2 * math.log(len(self._session.track) + 1)

    def _penalty_slider(self) -> Slider:
        value = self._penalty_number()
        high = max(value, *round_range(100, max(100, 10 * math.sqrt(len(self._session.track)))))
        return Slider(value=value, low=1, high=high, unit=Unit(""), log_scale=True)

    def _fix_the_count(self) -> None:
        """Start from the count on screen, or a smaller one that gaps and criterion allow."""
        solver = self._solvers.dbbmm(self._session.track, self._session.options)()
        fewest = solver.fewest_segments
        shown = len(self._result) if self._result and not self._link.problem else fewest
        self.n_segments = max(fewest, min(shown, STARTING_COUNT))

    def _count_slider(self, count: int) -> Slider:
        track = self._session.track
        low = len(np.unique([0, *track.gaps, *(track.gaps + 1), len(track) - 1])) - 1
        fit = min(len(track) // SHORT_SEGMENT, MOST_BACK_POINTERS // (len(track) + 1) - low)
        high = max(count, low + max(1, min(3 * STARTING_COUNT, fit)))
        return Slider(value=count, low=low, high=high, unit=Unit(""), minimum=1, whole_numbers=True)

    def _error_controls(self) -> Iterator[Control]:
        error, result, track = self.location_error, self._result, self._session.track
        used = significant(float(np.median(result.location_error)), 3) if result else 0.0
        options = {
            "Automatic": self._setter("location_error", "auto"),
            OWN: self._setter("location_error", used),
        }
        named = "Automatic" if error == "auto" else f"The column {error}"
        yield menu("Error", options, named if isinstance(error, str) else OWN)
        value = used if isinstance(error, str) else error
        step = scales_of(track).step_length
        high = max(value, round_range(step, 2 * step)[1])
        unit = display_unit(track.length_unit, value)
        slider = Slider(value=value, low=0, high=high, unit=unit, symbol=track.length_unit)
        yield self._slider("location error", slider, "location_error")

    def _criterion_controls(self) -> Iterator[Control]:
        session, criterion = self._session, self.criterion
        states = (state.criterion for state in session.graph.states.values())
        offered: dict[str, Any] = {
            "Three bridges": "auto",
            "None": None,
            "Minimum duration": starting_clause(MinDuration, session.track),
            "Minimum fixes": MinPoints(15),
            "Any state in Criteria": Or(*states),
        }
        chosen = next((title for title in offered if offered[title] == criterion), OWN)
        own = criterion if chosen == OWN else session.now.own_criterion
        offered |= {} if own is None else {OWN: own}

        def use(other: Any) -> None:
            settings = replace(session.settings, dbbmm={**session.options, "criterion": other})
            session.change(settings=settings, own_criterion=own)

        yield menu("Criterion", {title: partial(use, offered[title]) for title in offered}, chosen)
        if isinstance(criterion, Criterion):
            tunables = parameters_of(criterion, session.track, kept=self._entered)
            yield from map(self._criterion_slider, self._named_by_state(criterion, tunables))

    def _named_by_state(self, criterion: Criterion, tunables: list[Tunable]) -> list[Tunable]:
        """Name the sliders as on the Criteria tab, if the criterion has the form of its states."""
        graph = self._session.graph
        own, theirs = (rules.parameters(unused=True) for rules in (StateGraph.of(criterion), graph))
        if [type(each.clause) for each in own] != [type(each.clause) for each in theirs]:
            return tunables
        names = {
            parameter_key(each): f"{other.state}: {other.clause.label(other.field)}"
            for each, other in zip(own, theirs, strict=True)
        }
        labels = [names[each.key] for each in tunables]
        if len(graph.states) == 1 or len(set(labels)) < len(labels):
            return tunables
        return [replace(each, label=names[each.key]) for each in tunables]

    def _criterion_slider(self, tunable: Tunable) -> Control:
        def enter(value: float) -> None:
            self._entered.add(tunable.key)
            (state,) = tunable.graph_with(value).states.values()
            self.criterion = state.criterion

        field = number(tunable.label, slider_payload(tunable), enter)
        return row("slider", note("label", tunable.label), field)

"""The Criteria tab's controls: presets, a slider for each number, and fitting to labels."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import pandas as pd

from ...analysis.fitting.fit import fit_rules
from ...analysis.parameters import Tunable, parameters_of
from ...analysis.presets import PRESETS
from ...analysis.settings_marks import marked_labels
from ...criteria import StateGraph, stability_curves
from ...display.state_graph import graph_colours, in_colours_of
from ...segmentation import StabilityCurve
from ...trajectory.units import Unit
from ..memory import each_in_turn
from ..quantity import slider_payload, units_for
from .diagram import Tuned
from .fitting import Fitting
from .form import Control, button, menu, note, number, row
from .session import Session
from .solving import Solvers
from .suggestions import OPENING_PRESET

OWN_RULES, PRESENT_RULES = "Your own rules", "Your present rules"
MOST_OWN_RULES = 5
FITTING = "Fitting rules"
HOW_TO_LABEL = "To fit rules, name stretches on the timeline."


class CriteriaControls:
    """Describes the controls of the session's rules, and carries out what they ask."""

    def __init__(self, session: Session, solvers: Solvers, fitting: Fitting) -> None:
        self._session, self._solvers, self._fitting = session, solvers, fitting
        self._chosen: str | None = None
        self._bounds: tuple[object, Tunable] | None = None
        self._subject: object = None
        self._entered: set[str] = set()
        self._units: dict[tuple[str, str], Unit] = {}

    def controls(self) -> Iterator[Control]:
        tunables, colours = self._tunables(), graph_colours(self._session.graph)
        chosen = self._among(tunables)
        penalties = {tunable.value for tunable in tunables if tunable.state is None}
        if len(penalties) == 1 and chosen is not None and chosen.state is not None:
            tunables = [tunable for tunable in tunables if tunable.state is not None]
        yield self._rules_menu()
        if self._has_labels:  # A laptop has no room for these below the sliders of three states.
            yield self._fit_buttons()
        for state, group in groupby(tunables, lambda tunable: tunable.state):
            if len(colours) > 1 or state is None:
                yield note("heading", state or "transitions", colours.get(state or ""))
            yield from (self._slider(tunable, tunable is chosen) for tunable in group)

    def messages(self) -> Iterator[Control]:
        now, doubt = self._session.now, self._session.graph.note
        if doubt:
            yield note("warning", doubt)
        if now.preset == OPENING_PRESET and len(now.scales) > 1:
            yield note("help", f"The Rules menu offers stops at {len(now.scales)} scales.")
        if not self._has_labels and not doubt:
            yield note("help", HOW_TO_LABEL)
        yield from self._fitting.messages(FITTING)

    def tuned(self) -> Tuned | None:
        """The number whose name was last clicked, or whose slider was last moved."""
        track = self._session.track
        tunable = self._among(self._tunables())
        if tunable is None:
            return None
        # The curve depends on every number but the one along its axis.
        subject = track, tunable.key, tunable.graph_with(max(tunable.minimum, 0))
        # The axis stays as it is while it holds the value, since that may be in a drag.
        known, axis = self._bounds or (None, tunable)
        if known != subject or not axis.low <= tunable.value <= axis.high:
            axis = tunable
        self._bounds, cache = (subject, axis), self._solvers.matrices

        def curves() -> Iterator[StabilityCurve]:
            for curve in stability_curves(
                track,
                tunable.graph_with,
                (axis.low, axis.high),
                log_scale=axis.log_scale,
                whole_numbers=axis.whole_numbers,
                parameter=tunable.label,
                cache=cache,
            ):
                yield replace(curve, spans_extremes=True)

        return Tuned(
            (subject, axis.low, axis.high),
            lambda: each_in_turn(track, curves()),
            tunable.unit,
            tunable.value,
            lambda value: self._enter(tunable, replace(axis, unit=tunable.unit).rounded(value)),
        )

    def _tunables(self) -> list[Tunable]:
        """The rules' numbers, each in the unit that it was first shown in or was given since.

        An option that is set to zero is no longer in use, but keeps its slider.
        """
        session = self._session
        if id(session.now.tracks) != self._subject:
            self._subject = id(session.now.tracks)
            self._forget_sliders()
        return [
            replace(each, unit=self._units.setdefault((each.key, each.symbol), each.unit))
            for each in parameters_of(session.graph, session.track, kept=self._entered)
        ]

    def _forget_sliders(self) -> None:
        """Other rules or tracks may call for other units."""
        self._units.clear()
        self._entered.clear()

    def _among(self, tunables: list[Tunable]) -> Tunable | None:
        chosen = [tunable for tunable in tunables if tunable.key == self._chosen]
        return next(iter(chosen or tunables), None)

    def _slider(self, tunable: Tunable, is_chosen: bool) -> Control:
        name = button(
            tunable.label.removeprefix(f"{tunable.state}: "),
            partial(self._choose, tunable),
            f"Show the stability diagram of {tunable.label}",
            key=f"Diagram of {tunable.label}",
            pressed=is_chosen,
        )
        units = {
            unit.symbol: partial(self._use_unit, tunable, unit)
            for unit in units_for(tunable.symbol)
        }
        field = number(tunable.label, slider_payload(tunable), partial(self._enter, tunable), units)
        return row("slider", name, field)

    def _choose(self, tunable: Tunable) -> None:
        self._chosen = tunable.key
        self._session.show()

    def _use_unit(self, tunable: Tunable, unit: Unit) -> None:
        self._units[tunable.key, tunable.symbol] = unit
        self._session.show()

    def _enter(self, tunable: Tunable, value: float) -> None:
        self._chosen = tunable.key
        self._entered.add(tunable.key)
        self._session.set(criteria=tunable.graph_with(value))

    def _rules_menu(self) -> Control:
        now, graph = self._session.now, self._session.graph
        own = {
            f"{OWN_RULES} {place}" if place > 1 else OWN_RULES: rules
            for place, rules in enumerate(now.own_rules, 1)
        }
        options: dict[str, Callable[[], None]] = {
            **{name: partial(self._use_preset, name) for name in (*PRESETS, *now.scales)},
            **{name: partial(self._use_own, rules) for name, rules in own.items()},
        }
        unlisted = PRESENT_RULES if own else OWN_RULES
        chosen = now.preset or next((name for name in own if own[name] == graph), unlisted)
        return menu("Rules", options, chosen)

    def _use_preset(self, name: str) -> None:
        rules, scales = self._session.suggested(name)
        self.replace_rules(rules, preset=name, scales=scales)

    def replace_rules(self, rules: StateGraph, **fields: Any) -> None:
        """Use other rules, with these `fields` of the version. The user's own are kept."""
        now, present = self._session.now, self._session.graph
        own = now.own_rules
        if now.preset is None:
            own = (present, *(each for each in own if each != present))[:MOST_OWN_RULES]
        self._forget_sliders()
        settings = replace(now.settings, criteria=rules)
        self._session.change(settings=settings, own_rules=own, positions={}, **fields)

    def _use_own(self, rules: StateGraph) -> None:
        now, present = self._session.now, self._session.graph
        is_kept = now.preset is not None or present in now.own_rules
        self._session.change(
            settings=replace(now.settings, criteria=rules),
            own_rules=now.own_rules if is_kept else (*now.own_rules, present),
        )

    @property
    def _has_labels(self) -> bool:
        tracks, settings = self._session.gapped, self._session.settings
        is_marked = any(mark.individual in tracks for mark in settings.marks)
        return is_marked or settings.label_column in self._session.track.attributes

    def _fit_buttons(self) -> Control:
        return row(
            "buttons",
            button("Fit rules", partial(self._fit, None), "Find rules whose states are the labels"),
            button(
                "Fit the numbers only",
                partial(self._fit, self._session.graph),
                "Keep the form of these rules, whose states must be named as the labels are",
            ),
        )

    def _fit(self, rules: StateGraph | None) -> None:
        tracks, labels = self._session.gapped, self._labels()

        def inputs() -> object:
            settings = self._session.settings
            return settings.criteria, settings.marks, settings.label_column

        def take(fit: Any) -> str:
            self.replace_rules(in_colours_of(self._session.graph, fit.rules))
            return fit.describe()

        self._fitting.start(
            FITTING,
            inputs,
            lambda progress: fit_rules(tracks, labels, rules, progress=progress),
            take,
        )

    def _labels(self) -> dict[str, Any]:
        """One label a fix: that of a mark, or else that of the column."""
        tracks, settings = self._session.gapped, self._session.settings
        labels: dict[str, Any] = marked_labels(settings.marks, tracks)
        for name, track in tracks.items():
            if settings.label_column in track.attributes:
                given = track.attributes[settings.label_column].to_numpy(object, na_value=None)
                marked = pd.Series(labels.get(name, given), dtype=object)
                labels[name] = marked.where(marked.notna(), given).to_numpy()
        return labels

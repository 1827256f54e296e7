"""The controls of the dBBMM's behaviour classes: fitting them, their names and their variances."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from ...analysis import Study, segment_study
from ...analysis.round_numbers import significant
from ...dbbmm import DbbmmSegmentation, class_speeds
from ...display.palette import ramp
from ...trajectory.units import format_quantity
from ..link import Link
from ..quantity import quantity_payload
from .fitting import Fitting, Progress
from .form import Action, Control, button, menu, note, number, row, text_box
from .session import Session

CLASS_COUNTS = range(2, 7)
FITTING = "Fitting classes"
NAMES_LISTED = 5

Classes = Mapping[str, float]


class ClassControls:
    """Describes the controls of the session's classes, and carries out what they ask."""

    def __init__(self, session: Session, fitting: Fitting, link: Link) -> None:
        self._session, self._fitting, self._link = session, fitting, link

    def controls(self) -> Iterator[Control]:
        classes = self._classes
        options: dict[str, Action] = {
            "None": partial(self._set, None),
            "As many as fit best": self.fit,
            **{f"{count} classes": partial(self.fit, count) for count in CLASS_COUNTS},
        }
        chosen = {0: "None", 1: "1 class"}.get(len(classes), f"{len(classes)} classes")
        refit = button(
            "Refit",
            partial(self.fit, names=list(classes)),
            "Fit the variances again, to all individuals",
            enabled=bool(classes),
        )
        yield row("classes", menu("Classes", options, chosen), refit)
        track, colours, speeds = self._session.track, ramp(max(len(classes), 1)), self._speeds()
        symbol = f"{track.length_unit}²/{track.time_unit}"
        if classes:
            yield row("class-titles", note("help", "typical speed"), note("help", "variance"))
        for place, (name, variance) in enumerate(classes.items()):
            yield row(
                "class",
                note("label", "", colours[place]),
                text_box(f"Name of class {place + 1}", name, partial(self._rename, name)),
                note("help", speeds.get(name, "")),
                number(
                    f"Variance of class {place + 1}",
                    quantity_payload(variance, symbol),
                    partial(self._set_variance, name),
                ),
            )

    def messages(self) -> Iterator[Control]:
        yield from self._fitting.messages(FITTING)

    def fit(self, count: int | None = None, names: list[str] | None = None) -> None:
        """Find classes in all individuals at once, and keep their variances in the settings."""
        session = self._session
        tracks = session.gapped
        settings = replace(session.settings, dbbmm={**session.options, "classes": None})

        def fit(progress: Progress) -> tuple[Classes, str]:
            study = segment_study(tracks, settings, progress=progress)
            result = next(iter(study.with_classes(count, names=names).values()))
            assert isinstance(result, DbbmmSegmentation)
            found = {name: significant(each, 4) for name, each in (result.classes or {}).items()}
            return found, _who_was_left_out(study)

        def take(outcome: tuple[Classes, str]) -> str:
            classes, left_out = outcome
            self._set(classes)
            is_one = len(classes) == 1 and names is None
            return f"These tracks show only one class. {left_out}".strip() if is_one else left_out

        def inputs() -> object:
            return session.options["model"], list(self._classes.values())

        self._fitting.start(FITTING, inputs, fit, take)

    @property
    def _classes(self) -> Classes:
        return self._session.options["classes"] or {}

    def _set(self, classes: Classes | None) -> None:
        self._session.set_options(classes=classes)

    def _speeds(self) -> dict[str, str]:
        """Each class's typical speed in the result on screen, in words."""
        result = self._link.segmentation
        if not isinstance(result, DbbmmSegmentation) or not result.classes or self._link.problem:
            return {}
        unit = result.track.attribute_unit("speed")
        return {
            name: "not seen" if math.isnan(speed) else format_quantity(significant(speed, 2), unit)
            for name, speed in class_speeds(result).items()
        }

    def _rename(self, old: str, new: str) -> None:
        if not (new := new.strip()):
            raise ValueError("A class needs a name.")
        if new != old and new in self._classes:
            raise ValueError(f"There is a class named {new!r} already.")
        self._set({new if name == old else name: each for name, each in self._classes.items()})

    def _set_variance(self, name: str, variance: float) -> None:
        self._set({**self._classes, name: variance})


def _who_was_left_out(study: Study) -> str:
    if not study.failures:
        return ""
    failed = list(study.failures)
    names = ", ".join(failed[:NAMES_LISTED]) + (" and others" if failed[NAMES_LISTED:] else "")
    return (
        f"The classes come from {len(study):,} of {len(study) + len(failed):,} individuals. "
        f"These settings gave no result for {names}."
    )

"""A criterion as a tree of forms, and the edits that those forms make.

A form is a group (AND or OR) or a clause, with any NOT as a switch on it. A `path` counts down
through the groups. The top is always a group, so that there is somewhere to add a clause.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ...analysis.parameters import Slider, as_written, slider_for
from ...analysis.presets import starting_clause, with_attribute
from ...analysis.scales import once_per_track
from ...criteria import (
    And,
    AngularRange,
    Criterion,
    Disk,
    Kind,
    MinDuration,
    Not,
    Or,
    Range,
)
from ...criteria.rules.bounds import Bound
from ...criteria.rules.criterion import Junction, criterion_types
from ...criteria.rules.parameters import ParameterField, parameter_fields
from ...trajectory import DERIVED_ATTRIBUTES, Trajectory
from ...trajectory.units import Unit, in_words
from ..quantity import quantity_payload, slider_payload

Json = dict[str, Any]
Change = Callable[[Criterion], Criterion | None]
"""Gives what takes a form's place, or None to remove it."""


def clause_menu() -> list[tuple[str, str]]:
    """The name and title of each kind of clause that a form can make, in the order of titles."""
    titles = {name: kind.title for name, kind in criterion_types().items()}
    return sorted(titles.items(), key=lambda item: item[1])


def form_of(criterion: Criterion, track: Trajectory | None) -> Json:
    """What js/views/graph/scene.ts calls a `Form`."""
    return _form(_as_group(criterion), track)


def _form(criterion: Criterion, track: Trajectory | None) -> Json:
    core, negated = _without_not(criterion)
    form = {"type": type(core).__name__, "negated": negated}
    if isinstance(core, Junction):
        return form | {"parts": [_form(part, track) for part in core.parts]}
    return form | {
        "fields": [row for field in parameter_fields(core) for row in _rows(core, field, track)],
        "description": core.describe(track),
        "monotonicity": criterion.monotonicity.value,
    }


def _rows(clause: Criterion, field: ParameterField, track: Trajectory | None) -> list[Json]:
    """A parameter's rows in the form: two for a place, named "place.0" and "place.1", else one."""
    value = getattr(clause, field.name)
    shared = {
        "name": field.name,
        "label": in_words(field.name),
        "help": field.help,
        "optional": not field.required,
        "changed": value != field.default,
    }
    if field.kind is Kind.PLACE:
        return [
            shared | {"name": f"{field.name}.{axis}", "label": label, "quantity": box}
            for axis, (label, box) in enumerate(_place_boxes(value, track).items())
        ]
    if field.is_numeric:
        quantity = slider_payload(
            _form_slider(clause, field, track), None if field.required else ""
        )
        return [shared | {"quantity": quantity | ({"value": None} if value is None else {})}]
    choices = _choices(clause, field, track)
    texts = ["default" if choice is None else in_words(str(choice)) for choice in choices]
    return [shared | {"choices": texts, "chosen": choices.index(value)}]


def _place_boxes(place: Sequence[float], track: Trajectory | None) -> dict[str, Json]:
    if track is not None and track.is_geographic:
        symbol, limits = "°", {"longitude": 360.0, "latitude": 90.0}
    else:
        symbol, limits = track.length_unit if track else "", {"x": math.inf, "y": math.inf}
    # The box shows a number of up to eight digits in full, but would cut a longer one to four.
    shown = (float(f"{value:.8g}") for value in place)
    return {
        label: quantity_payload(value, symbol, unit=Unit(symbol), minimum=-limit, maximum=limit)
        for value, (label, limit) in zip(shown, limits.items(), strict=True)
    }


def _form_slider(clause: Criterion, field: ParameterField, track: Trajectory | None) -> Slider:
    slider = slider_for(clause, field, track)
    if field.required:
        return slider
    # Zero switches an option off.
    return replace(slider, low=min(slider.low, 0), minimum=min(slider.minimum, 0), log_scale=False)


def _choices(clause: Criterion, field: ParameterField, track: Trajectory | None) -> Sequence[Any]:
    if field.name == "recorded_in" and vars(clause)["attribute"] in DERIVED_ATTRIBUTES:
        return [field.default]
    if field.kind is Kind.CHOICE:
        return field.choices
    known = DERIVED_ATTRIBUTES if track is None else _attributes_with_values(track)
    return list(dict.fromkeys([*known, getattr(clause, field.name)]))


@once_per_track
def _attributes_with_values(track: Trajectory) -> list[str]:
    recorded = track.attributes
    return [n for n in track.attribute_names if n not in recorded or recorded[n].notna().any()]


def _without_not(criterion: Criterion) -> tuple[Criterion, bool]:
    negated = False
    while isinstance(criterion, Not):
        criterion, negated = criterion.part, not negated
    return criterion, negated


def _as_group(criterion: Criterion) -> Criterion:
    return criterion if isinstance(_without_not(criterion)[0], Junction) else And(criterion)


def edited(criterion: Criterion, path: Sequence[int], change: Change) -> Criterion:
    """The criterion with `change` made at `path`, below any NOT. An emptied group goes too."""
    result = _edited(_as_group(criterion), path, change)
    if result is None:
        raise ValueError("A state needs at least one condition.")
    return result.parts[0] if isinstance(result, And) and len(result.parts) == 1 else result


def _edited(criterion: Criterion, path: Sequence[int], change: Change) -> Criterion | None:
    core, negated = _without_not(criterion)
    if path:
        parts: list[Criterion | None] = list(core.children)
        parts[path[0]] = _edited(core.children[path[0]], path[1:], change)
        kept = [part for part in parts if part is not None]
        result = type(core)(*kept) if kept else None
    else:
        result = change(core)
    if result is None or not negated:
        return result
    return result.part if isinstance(result, Not) else Not(result)


def with_type(form: Criterion, name: str, track: Trajectory | None) -> Criterion:
    """A group as "And" or "Or", or another kind of clause with what suits it of the old one."""
    if isinstance(form, Junction):
        return {"And": And, "Or": Or}[name](*form.parts)
    clause = starting_clause(criterion_types()[name], track)
    pair = form, clause
    old, new = ({field.name: field for field in parameter_fields(each)} for each in pair)
    # An attribute that suits a range or a bound need not be an angle, nor the other way round.
    if all(isinstance(each, Range | Bound) and not isinstance(each, AngularRange) for each in pair):
        clause = with_attribute(clause, vars(form)["attribute"], track)
    kept = [
        key for key in new if key not in ("attribute", "recorded_in") and old.get(key) == new[key]
    ]
    return replace(clause, **{key: getattr(form, key) for key in kept})


def with_part(group: Criterion, as_group: bool, track: Trajectory | None) -> Criterion:
    """The group with a new clause, or with a new group of the other kind that holds one."""
    present = {type(clause) for clause in group.clauses()}
    kind = next((kind for kind in (MinDuration, Disk) if kind not in present), Range)
    part = starting_clause(kind, track)
    same, other = (And, Or) if isinstance(group, And) else (Or, And)
    return same(*group.children, other(part) if as_group else part)


def with_entry(
    clause: Criterion, name: str, entry: float | None, track: Trajectory | None
) -> Criterion:
    """The clause with a field's entry: a number, None for an emptied box, or a choice's place."""
    name, _, axis = name.partition(".")
    (field,) = (field for field in parameter_fields(clause) if field.name == name)
    if field.kind is Kind.PLACE:
        place = list(getattr(clause, name))
        place[int(axis)] = entry
        return replace(clause, **{name: tuple(place)})
    if not field.is_numeric:
        choice = _choices(clause, field, track)[int(entry or 0)]
        if field.kind is Kind.ATTRIBUTE:
            return with_attribute(clause, choice, track)
        return replace(clause, **{name: choice})
    value = as_written(field, max(entry, field.minimum), track) if entry is not None else None
    is_off = not field.required and not entry
    return replace(clause, **{name: field.default if is_off else value})

"""What kind of value each parameter holds, so that checks, forms and sliders can be generic."""

import math
from dataclasses import MISSING, dataclass, field, fields
from enum import StrEnum
from numbers import Integral
from typing import Any

import pandas as pd

from ...checks import check_choice, check_count, check_number
from ...trajectory import Trajectory, parse_duration
from ...trajectory.attributes import DERIVED_ATTRIBUTES
from ...trajectory.durations import is_clock_duration
from ...trajectory.place import check_place


class Kind(StrEnum):
    """The kinds of parameter. A `VALUE` is in the unit of its criterion's attribute.

    Example:
        >>> ts.criteria.Kind.LENGTH.value
        'length'
    """

    LENGTH = "length"
    DURATION = "duration"
    ANGLE = "angle"
    ATTRIBUTE = "attribute"
    VALUE = "value"
    COUNT = "count"
    FRACTION = "fraction"
    CHOICE = "choice"
    PLACE = "place"


def parameter(
    kind: Kind,
    default: Any = MISSING,
    *,
    minimum: float = 0,
    maximum: float = math.inf,
    choices: tuple[Any, ...] = (),
    help: str = "",
) -> Any:
    """Declare a parameter of your own criterion, which gives it checks, a form and a slider.

    Args:
        kind: What it holds, such as `Kind.LENGTH`.
        default: Its default. A parameter that has one is keyword-only.
        minimum, maximum: The range of a number. By default, zero and upwards.
        choices: The values that a `Kind.CHOICE` may take.
        help: A sentence that the form shows beside it.

    Returns:
        A dataclass field.

    Example:
        >>> from trajseg_widgets.criteria import Kind, parameter
        >>> parameter(Kind.LENGTH, 50, maximum=1_000).default
        50
    """
    metadata = {
        "kind": kind,
        "minimum": minimum,
        "maximum": maximum,
        "choices": choices,
        "help": help,
    }
    return field(default=default, kw_only=default is not MISSING, metadata=metadata)


@dataclass(frozen=True)
class ParameterField:
    """One parameter of a class of criteria. `default` is `dataclasses.MISSING` if required."""

    name: str
    default: Any
    kind: Kind
    minimum: float
    maximum: float
    choices: tuple[Any, ...]
    help: str = ""

    @property
    def required(self) -> bool:
        """Whether there is no default."""
        return self.default is MISSING

    @property
    def is_numeric(self) -> bool:
        """Whether a slider can set it."""
        return self.kind not in (Kind.ATTRIBUTE, Kind.CHOICE, Kind.PLACE)

    def unit(self, track: Trajectory | None = None, attribute: str = "") -> str:
        """The symbol of its unit in code; metres and seconds where there is no track."""
        length, time = ("m", "s") if track is None else (track.length_unit, track.time_unit)
        if self.kind is Kind.VALUE and attribute in DERIVED_ATTRIBUTES:
            return DERIVED_ATTRIBUTES[attribute].unit.format(length=length, time=time)
        return {Kind.LENGTH: length, Kind.DURATION: time, Kind.ANGLE: "rad"}.get(self.kind, "")

    def check(self, owner: str, value: Any) -> Any:
        """`value` as a plain Python value whose repr rebuilds it, or an error that says why not."""
        name = f"{owner}'s {self.name}"
        if value is None and self.default is None:
            return None
        if self.kind is Kind.CHOICE:
            check_choice(name, value, self.choices)
            return self.choices[self.choices.index(value)]
        if self.kind is Kind.PLACE:
            return check_place(name, value)
        if self.kind is Kind.ATTRIBUTE:
            if not isinstance(value, str):
                raise TypeError(f"{name} must be a name such as 'speed', not {value!r}.")
            return str(value)
        if self.kind is Kind.DURATION and is_clock_duration(value):
            parse_duration(value, name)
            return str(value if isinstance(value, str) else pd.Timedelta(value))
        if self.kind is Kind.COUNT:
            check_count(name, value, int(self.minimum))
        return self._check_range(name, value)

    def _check_range(self, name: str, value: Any) -> float:
        number = check_number(name, value)
        if math.isinf(number):
            raise ValueError(f"{name} must be finite, but is {value}.")
        if number < self.minimum:
            rule = "can't be negative" if self.minimum == 0 else f"must be at least {self.minimum}"
            raise ValueError(f"{name} {rule}, but is {value}.")
        if self.kind is Kind.FRACTION and number >= 1:
            raise ValueError(f"{name} must be below 1 (0.2 is 20%), but is {value}.")
        if number > self.maximum:
            unit = " radians" if self.kind is Kind.ANGLE else ""
            raise ValueError(f"{name} must be at most {self.maximum:g}{unit}, but is {value}.")
        return int(value) if isinstance(value, Integral) else number


def parameter_fields(criterion: Any) -> tuple[ParameterField, ...]:
    """The parameters of a criterion or its class, in the order of its signature."""
    declared = [item for item in fields(criterion) if "kind" in item.metadata]
    declared.sort(key=lambda item: bool(item.kw_only))
    return tuple(ParameterField(item.name, item.default, **item.metadata) for item in declared)

"""What js/lib/quantity.ts needs to show a number with its unit, and to check what is typed."""

import math
from typing import Any

from ..analysis.parameters import Slider
from ..trajectory.units import LARGER_UNITS, Unit, display_unit

OTHER_UNITS = {"m/s": [Unit("km/h", 1 / 3.6)], "fraction": [Unit("%", 0.01)]}


def units_for(symbol: str) -> list[Unit]:
    """The units in which a number can be shown that code holds in `symbol`."""
    own = [] if symbol == "fraction" else [Unit(symbol)]
    return [*own, *(each for _, each in LARGER_UNITS.get(symbol, [])), *OTHER_UNITS.get(symbol, [])]


def quantity_payload(
    value: float | None,
    symbol: str,
    *,
    unit: Unit | None = None,
    minimum: float = 0,
    maximum: float = math.inf,
    whole: bool = False,
    placeholder: str | None = None,
) -> dict[str, Any]:
    """A box for `value`, which code holds in `symbol`. It starts in `unit`, or one that suits.

    With a `placeholder`, the box may be left empty for None.
    """
    return {
        "value": value,
        "units": [[each.symbol, each.size] for each in units_for(symbol)],
        "unit": (unit or display_unit(symbol, value or 0)).symbol,
        "minimum": minimum if math.isfinite(minimum) else None,
        "maximum": maximum if math.isfinite(maximum) else None,
        "whole": whole,
        "placeholder": placeholder,
        "slider": None,
    }


def slider_payload(slider: Slider, placeholder: str | None = None) -> dict[str, Any]:
    """A box with a slider beside it."""
    box = quantity_payload(
        slider.value,
        slider.symbol,
        unit=slider.unit,
        minimum=slider.minimum,
        maximum=slider.maximum,
        whole=slider.whole_numbers,
        placeholder=placeholder,
    )
    return box | {"slider": {"low": slider.low, "high": slider.high, "log": slider.log_scale}}

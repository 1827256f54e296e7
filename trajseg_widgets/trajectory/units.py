"""Units that suit a quantity's size, for showing values that code holds in metres and seconds."""

import math
from dataclasses import dataclass

import numpy as np

COUNTED_UNITS = ("frame", "step")


@dataclass(frozen=True)
class Unit:
    """A unit for display, `size` times the one used in code."""

    symbol: str
    size: float = 1.0

    def format(self, value: float) -> str:
        """Such as "30 km" for 30,000."""
        space = "" if self.symbol in ("", "°") else " "
        plural = "s" if self.symbol in COUNTED_UNITS and value != self.size else ""
        return f"{format_number(value / self.size)}{space}{self.symbol}{plural}"

    def label(self, quantity: str) -> str:
        """Such as "radius (km)"."""
        return f"{quantity} ({self.symbol})" if self.symbol else quantity


# Each larger unit takes over from the value before it.
LARGER_UNITS = {
    "m": [(1000.0, Unit("km", 1000.0))],
    "m²": [(1e5, Unit("km²", 1e6))],
    "s": [(120.0, Unit("min", 60.0)), (7200.0, Unit("h", 3600.0)), (4 * 86400, Unit("d", 86400.0))],
    "rad": [(0.0, Unit("°", math.pi / 180))],
}


def display_unit(symbol: str, typical: float) -> Unit:
    """The unit in which to show values of about `typical` that code holds in `symbol`."""
    reached = [unit for start, unit in LARGER_UNITS.get(symbol, []) if not abs(typical) < start]
    return reached[-1] if reached else Unit(symbol)


def format_quantity(value: float, symbol: str) -> str:
    """Such as "48 h" for 172,800 "s"."""
    return display_unit(symbol, value).format(value)


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """Such as "1 block" or "1,200 blocks"."""
    return f"{count:,.0f} {noun if count == 1 else plural or noun + 's'}"


def format_number(value: float) -> str:
    """Three significant digits, or the whole number with separators."""
    if value != 0 and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.3g}"
    if abs(value) >= 999.5:
        return f"{value:,.0f}"
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def in_words(name: str) -> str:
    """A name from code with spaces for its underscores."""
    return name.replace("_", " ")

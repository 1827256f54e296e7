"""Checks of users' parameters, made before any compiled code runs."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, SupportsFloat


def check_number(name: str, value: Any) -> float:
    """Return a number, or a plateau, as a float; anything else, and NaN, is refused."""
    # Arrays and numpy's truth values convert to floats too, but are no numbers.
    is_number = isinstance(value, Real) or (
        isinstance(value, SupportsFloat) and not hasattr(value, "dtype")
    )
    if isinstance(value, bool) or not is_number:
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if value != value:
        raise ValueError(f"{name} must be a number, not NaN.")
    return float(value)


def check_non_negative(name: str, value: Any) -> float:
    """Return `value` as a float of at least zero."""
    if check_number(name, value) < 0:
        raise ValueError(f"{name} can't be negative, but is {value}.")
    return float(value)


def check_positive(name: str, value: Any) -> float:
    """Return `value` as a float above zero."""
    if check_number(name, value) <= 0:
        raise ValueError(f"{name} must be above zero, but is {value}.")
    return float(value)


def check_count(name: str, value: Any, at_least: int = 0, at_most: float = math.inf) -> int:
    """Return `value` as a whole number within both bounds."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if int(value) < at_least:
        raise ValueError(f"{name} must be at least {at_least}, but is {value}.")
    if int(value) > at_most:
        raise ValueError(f"{name} can be at most {at_most:,}, but is {value}.")
    return int(value)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that isn't one of `choices`, and list them."""
    if not any(value == choice for choice in choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")

"""Making a failing case small enough to work through by hand."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

Case = tuple[Any, ...]


def shrunk(case: Case, still_fails: Callable[[Case], bool]) -> Case:
    """Simplify one argument at a time, for as long as some simpler case still fails."""
    while (simpler := next(filter(still_fails, _simpler_cases(case)), None)) is not None:
        case = simpler
    return case


def _simpler_cases(case: Case) -> Iterator[Case]:
    for place, argument in enumerate(case):
        for simpler in _simpler_values(argument):
            yield *case[:place], simpler, *case[place + 1 :]


def _simpler_values(value: Any) -> Iterator[Any]:
    """The value with an item, a row or a column left out, or with rounder numbers."""
    if isinstance(value, np.ndarray):
        for axis, length in enumerate(value.shape):
            yield from (np.delete(value, place, axis) for place in range(length))
        if value.dtype.kind == "f":
            yield from _rounder(value)
    elif isinstance(value, list):
        yield from (value[:place] + value[place + 1 :] for place in range(len(value)))
        for place, item in enumerate(value):
            yield from ([*value[:place], new, *value[place + 1 :]] for new in _simpler_values(item))
    elif isinstance(value, float):
        yield from map(float, _rounder(value))
    elif type(value) is int and value > 0:
        yield value - 1


def _rounder(numbers: Any) -> Iterator[Any]:
    for decimals in range(3):
        rounded = np.round(numbers, decimals)
        if np.array_equal(rounded, numbers, equal_nan=True):
            return
        yield rounded

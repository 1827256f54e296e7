"""Comparing and showing answers, whatever containers and kinds of number they come in."""

from collections.abc import Mapping
from numbers import Real
from reprlib import Repr
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    """Arrays, series and tuples as lists, and numpy's numbers as Python's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, list | tuple | range) else value


def is_blank(answer: Any) -> bool:
    """Whether the answer is `...`, or has one in it."""
    items = list(answer.values()) if isinstance(answer, Mapping) else plain(answer)
    return any(map(is_blank, items)) if isinstance(items, list | set) else answer is ...


def matches(answer: Any, expected: Any, tolerance: float) -> bool:
    answer, expected = plain(answer), plain(expected)
    if isinstance(expected, Mapping):
        if not isinstance(answer, Mapping) or answer.keys() != expected.keys():
            return False
        answer, expected = [answer[key] for key in expected], list(expected.values())
    if isinstance(expected, list):
        return (
            isinstance(answer, list)
            and len(answer) == len(expected)
            and all(matches(*pair, tolerance) for pair in zip(answer, expected, strict=True))
        )
    if isinstance(expected, Real) and isinstance(answer, Real):
        return bool(np.isclose(float(answer), float(expected), 0, tolerance, equal_nan=True))
    return bool(answer == expected)


class _Writer(Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist, self.maxtuple, self.maxother = 32, 32, 120

    def repr1(self, x: Any, level: int) -> str:
        return super().repr1(x.tolist() if hasattr(x, "tolist") else x, level)

    def repr_float(self, number: float, level: int) -> str:
        # Six decimals still show a difference of the default tolerance.
        return (
            f"{number:.6f}".rstrip("0").rstrip(".") if 1e-3 < abs(number) < 1e9 else f"{number:g}"
        )


def shown(value: Any) -> str:
    """The value in full, if it is of a size that a student could work through by hand."""
    return _Writer().repr(value)

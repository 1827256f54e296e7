"""Exercises that check themselves. End a cell with one of these checks to show its verdict.

An answer that is still `...`, or has one in it, counts as unanswered. No answer makes a check
raise, so a notebook runs top to bottom however far the student has got.
"""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from numbers import Real
from reprlib import repr as short_repr
from typing import Any, Literal

import numpy as np

__all__ = ["Verdict", "check", "check_function", "check_that"]

HEADLINES = {"right": "Right.", "wrong": "Not yet.", "unanswered": "Your turn."}
COLOURS = {"right": "#009e73", "wrong": "#d55e00", "unanswered": "#8c8c8c"}


@dataclass(frozen=True, repr=False)
class Verdict:
    """How an answer fared, with a `message` for the student. Only a right one is true."""

    status: Literal["right", "wrong", "unanswered"]
    message: str = ""

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{HEADLINES[self.status]} {self.message}".strip()

    def _repr_html_(self) -> str:
        colour = COLOURS[self.status]
        return (
            f"<div class='mathjax_ignore' style='border-left: 4px solid {colour}; "
            f"background: {colour}1a; padding: 6px 12px'>"
            f"<b>{HEADLINES[self.status]}</b> {escape(self.message)}</div>"
        )


RIGHT = Verdict("right")
UNANSWERED = Verdict("unanswered", "Replace the three dots with your answer, and run the cell.")


def check(answer: Any, expected: Any, hint: str = "", *, tolerance: float = 1e-6) -> Verdict:
    """Compare an answer with the expected value, and give only the `hint` if they differ.

    Numbers may be off by `tolerance`. Lists, tuples and arrays are compared item by item.
    """
    return check_that(answer, lambda value: _matches(value, expected, tolerance), hint)


def check_that(answer: Any, condition: Callable[[Any], object], hint: str = "") -> Verdict:
    """Accept any answer that meets `condition`, for exercises with more than one."""
    try:
        if _is_blank(answer):
            return UNANSWERED
        return RIGHT if condition(answer) else _wrong(hint)
    except Exception as error:
        return _wrong(f"Trying it raised {_described(error)}", hint)


def check_function(
    function: Callable[..., Any],
    reference: Callable[..., Any],
    cases: Iterable[Any],
    hint: str = "",
    *,
    tolerance: float = 1e-6,
) -> Verdict:
    """Compare the student's function with `reference`, and show the first case where they differ.

    A case is a tuple of arguments, or else the only argument. Results are compared as by `check`.
    """
    calls = [case if isinstance(case, tuple) else (case,) for case in cases]
    if not calls:
        raise ValueError("check_function needs at least one case.")
    for arguments in calls:
        expected, place = reference(*arguments), ", ".join(map(short_repr, arguments))
        try:
            # The function may change its arguments, which later cases and cells still need.
            answer = function(*deepcopy(arguments))
            if _is_blank(answer):
                return UNANSWERED
            if not _matches(answer, expected, tolerance):
                gave, wanted = short_repr(_plain(answer)), short_repr(_plain(expected))
                return _wrong(f"For {place} it gives {gave}, but should give {wanted}.", hint)
        except Exception as error:
            return _wrong(f"For {place} it raised {_described(error)}", hint)
    return RIGHT


def _wrong(*sentences: str) -> Verdict:
    return Verdict("wrong", " ".join(sentences).strip())


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).rstrip('.')}."


def _plain(value: Any) -> Any:
    """Arrays, series and tuples as lists, and numpy's numbers as Python's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return [_plain(item) for item in value] if isinstance(value, list | tuple | range) else value


def _is_blank(answer: Any) -> bool:
    items = list(answer.values()) if isinstance(answer, Mapping) else _plain(answer)
    return any(map(_is_blank, items)) if isinstance(items, list | set) else answer is ...


def _matches(answer: Any, expected: Any, tolerance: float) -> bool:
    answer, expected = _plain(answer), _plain(expected)
    if isinstance(expected, Mapping):
        if not isinstance(answer, Mapping) or answer.keys() != expected.keys():
            return False
        answer, expected = [answer[key] for key in expected], list(expected.values())
    if isinstance(expected, list):
        return (
            isinstance(answer, list)
            and len(answer) == len(expected)
            and all(_matches(*pair, tolerance) for pair in zip(answer, expected, strict=True))
        )
    if isinstance(expected, Real) and isinstance(answer, Real):
        return bool(np.isclose(float(answer), float(expected), 0, tolerance, equal_nan=True))
    return bool(answer == expected)

"""Whether an answer is right."""

from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from copy import deepcopy
from inspect import getfullargspec, isfunction
from io import StringIO
from typing import Any

from .shrinking import Case, shrunk
from .values import is_blank, matches, shown
from .verdicts import RIGHT, UNANSWERED, Verdict, described, wrong


def check(answer: Any, expected: Any, hint: str = "", *, tolerance: float = 1e-6) -> Verdict:
    """Compare an answer with the expected value, without giving that value away.

    Args:
        answer: The student's value.
        expected: The right value. Lists, tuples and arrays are compared item by item.
        hint: What to say if the two differ. Nothing by default.
        tolerance: How far a number may be off, in its own unit. 0.000001 by default.

    Returns:
        The verdict.

    Example:
        >>> ts.exercises.check((0, 4, 7), [0, 4, 7])
        Right.
        >>> ts.exercises.check(4, 5, "A segment ends after its last step.")
        Not yet. A segment ends after its last step.
    """
    return check_that(answer, lambda value: matches(value, expected, tolerance), hint)


def check_that(answer: Any, condition: Callable[[Any], object], hint: str = "") -> Verdict:
    """Accept any answer that meets a condition, for an exercise with several right answers.

    Args:
        answer: The student's value.
        condition: A function that takes the answer, and returns whether it is right.
        hint: What to say if it isn't. Nothing by default.

    Returns:
        The verdict. If the condition raises an error, the verdict is wrong and names the error.

    Example:
        >>> ts.exercises.check_that(14, lambda number: number % 7 == 0)
        Right.
    """
    try:
        if is_blank(answer):
            return UNANSWERED
        return RIGHT if condition(answer) else wrong(hint)
    except Exception as error:
        return wrong(f"Trying it raised {described(error)}", hint)


def check_function(
    function: Callable[..., Any],
    reference: Callable[..., Any],
    cases: Iterable[Any],
    hint: str = "",
    *,
    tolerance: float = 1e-6,
    shrink_while: Callable[..., object] | None = None,
) -> Verdict:
    """Compare the student's function with a right one, and show a case where they differ.

    Args:
        function: The student's function.
        reference: A function that is known to be right. It may be slow.
        cases: The inputs to try, in order. Each is a tuple of arguments, or the only argument.
        hint: What to add if a case fails. Nothing by default.
        tolerance: How far a number in the result may be off. 0.000001 by default.
        shrink_while: A function that takes a case's arguments, and returns whether the exercise
            allows them. With it, a failing case is made as short and as round as it can be while
            it is allowed and still fails. By default the case is shown as it was given.

    Returns:
        The verdict, whose `case` holds the failing arguments.

    Example:
        >>> def highest(values):
        ...     return values[-1]
        >>> cases = [[1, 2, 3], [2, 5, 1, 4]]
        >>> ts.exercises.check_function(highest, max, cases, shrink_while=len)
        Not yet. For values = [1, 0] it gives 0, but should give 1.
    """
    calls = [case if isinstance(case, tuple) else (case,) for case in cases]
    if not calls:
        raise ValueError("check_function needs at least one case.")

    def try_case(case: Case) -> tuple[Verdict, type[Exception] | None]:
        """The verdict on one case, and the kind of error that the function raised."""
        expected = reference(*case)
        try:
            # The function may change its arguments, which later cases and cells still need.
            answer = function(*deepcopy(case))
            if is_blank(answer):
                return UNANSWERED, None
            if matches(answer, expected, tolerance):
                return RIGHT, None
            fault, kind = f"gives {shown(answer)}, but should give {shown(expected)}.", None
        except Exception as error:
            fault, kind = f"raised {described(error)}", type(error)
        return wrong(f"For {_listed(case, function)} it {fault}", hint, case=case), kind

    outcomes = map(try_case, calls)
    verdict, error_kind = next((outcome for outcome in outcomes if not outcome[0]), (RIGHT, None))
    if verdict.case is None or shrink_while is None:
        return verdict

    def fails_alike(case: Case) -> bool:
        if not shrink_while(*case):
            return False
        other, other_kind = try_case(case)
        return other.status == "wrong" and other_kind is error_kind

    # What the function prints on the way would bury what it prints for the case that is shown.
    with redirect_stdout(StringIO()):
        smallest = shrunk(verdict.case, fails_alike)
    return try_case(smallest)[0]


def _listed(case: Case, function: Callable[..., Any]) -> str:
    """The arguments, each with its parameter's name if the function tells it."""
    names = getfullargspec(function).args if isfunction(function) else []
    if len(names) == len(case):
        return ", ".join(f"{n} = {shown(value)}" for n, value in zip(names, case, strict=True))
    return ", ".join(map(shown, case))

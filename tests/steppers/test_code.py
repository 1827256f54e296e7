"""Stepping through a function of the user's own."""

import numpy as np
import pytest

from tests.steppers.steps import all_steps, check_sent
from trajseg_widgets.widgets import CodeStepper
from trajseg_widgets.widgets.steppers.code_run import CUT_SHORT, MOST_STEPS


def sentences(function, *arguments):
    view = CodeStepper(function, *arguments)
    check_sent(view)
    assert view.carries_all_steps
    return [step.sentence for step in all_steps(view._runs["call"])]


def test_each_line_tells_what_changed_and_the_last_what_is_returned():
    least = 2

    def large(values, *, factor=10):
        kept = []
        for value in values:
            if value >= least:
                kept.append(factor * value)
        return kept

    assert sentences(large, np.array([1.5, 3]))[1:] == [
        "Now kept = [].",
        "Now value = 1.5.",
        "The condition is false.",
        "Now value = 3.0.",
        "The condition is true.",
        "Now kept = [30.0].",
        "The loop is done.",
        "The function returns [30.0].",
    ]
    view = CodeStepper(large, [1, 3], step=2, line=2)
    rows = view.current_step.panes["Variables"].rows
    assert [row.cells for row in rows if row.is_best] == [("kept", "[30]")]
    assert "→             kept.append(factor * value)" in str(view)


def test_a_recursive_call_is_stepped_over_and_needs_no_loop():
    def factorial(n):
        return n * factorial(n - 1) if n else 1

    assert sentences(factorial, 4)[1:] == ["The function returns 24."]


def test_an_error_is_the_last_step_unless_it_is_caught():
    def invert(x):
        try:
            y = 1 / x
        except ZeroDivisionError:
            y = None
        return y + 1

    *_, caught, last = sentences(invert, 0)
    assert caught == "Now y = None."
    assert last.startswith("This line raises TypeError")


def test_an_endless_loop_is_stopped():
    def forever():
        n = 0
        while n >= 0:
            n += 1

    told = sentences(forever)
    assert (len(told), told[-1]) == (MOST_STEPS, CUT_SHORT)


def test_a_loop_on_one_line_is_stepped_and_stopped():
    def forever():
        while True: pass  # noqa: E701  # fmt: skip

    def add_up(values):
        total = 0
        for value in values: total += value  # noqa: E701  # fmt: skip
        return total

    assert sentences(forever)[-1] == CUT_SHORT
    assert sentences(add_up, [2, 3])[2:5] == [
        "Now total = 2, value = 2.",
        "Now total = 5, value = 3.",
        "The loop is done.",
    ]


def test_endless_recursion_ends_on_the_line_that_recurses():
    def deeper(n):
        return deeper(n + 1)

    def on_one_line(n): return on_one_line(n + 1)  # fmt: skip

    for function in deeper, on_one_line:
        last = CodeStepper(function, 0, line=-1).current_step
        assert last.sentence.startswith("This line raises RecursionError")
        assert "(n + 1)" in last.statement.text


def test_what_has_no_lines_to_step_through_is_refused():
    def numbers():
        yield 1

    for function, arguments, cause in [
        (len, [[]], "made with def"),
        (lambda: 1, [], "made with def"),
        (numbers, [], "not yield"),
        (sentences, [], "missing 1 required"),
    ]:
        with pytest.raises(TypeError, match=cause):
            CodeStepper(function, *arguments)

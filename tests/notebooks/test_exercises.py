import math

import numpy as np
import pandas as pd
import pytest

from trajseg_widgets.exercises import check, check_function, check_reads, check_that, measure_growth
from trajseg_widgets.exercises.cost import Growth


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (5, np.int64(5)),
        (0.1 + 0.2, 0.3),
        ((0, 4, 7), np.array([0, 4, 7])),
        ([[1, 2]], [(1, 2)]),
        (range(3), pd.Series([0, 1, 2])),
        ([math.inf, math.nan], [np.inf, np.nan]),
        ({"b": 2, "a": [1.0]}, {"a": (1,), "b": 2}),
        ("run", np.str_("run")),
    ],
)
def test_the_container_and_the_type_of_number_make_no_difference(answer, expected):
    assert check(answer, expected).status == "right"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (4, 5),
        ("5", 5),
        (None, 0),
        (1, [1, 1]),
        ([1, 1], 1),
        ([0, 4], [0, 4, 7]),
        ([], [0]),
        ({"a": 1}, {"a": 1, "b": 2}),
        ([1], {"a": 1}),
        (math.nan, 1.0),
    ],
)
def test_a_wrong_answer_gets_the_hint_and_not_the_value(answer, expected):
    verdict = check(answer, expected, "Count again.")
    assert not verdict
    assert repr(verdict) == "Not yet. Count again."


def test_tolerance_is_a_difference():
    assert check(12.5, 12.48, tolerance=0.05)
    assert not check(1012.5, 1012.4, tolerance=0.05)


@pytest.mark.parametrize("answer", [..., [0, ..., 11], {"a": 1, "b": ...}, [(1, ...)], {...}])
def test_dots_are_no_answer(answer):
    assert check(answer, 1).status == "unanswered"
    assert check_that(answer, lambda _: True).status == "unanswered"
    assert check_function(lambda _: answer, abs, [1]).status == "unanswered"


def test_an_answer_that_breaks_the_condition_is_told_why():
    assert check_that(4, lambda number: number % 2 == 0)
    verdict = check_that(0, lambda number: 1 / number, "Avoid zero.")
    assert verdict.message == "Trying it raised ZeroDivisionError: division by zero. Avoid zero."


def test_a_function_is_shown_its_first_failing_case():
    assert check_function(lambda a, b: a + b, np.add, [(1, 2), (3, 4)])
    verdict = check_function(lambda x: x, abs, [1, -2, -3])
    assert verdict.message == "For x = -2 it gives -2, but should give 2."
    assert check_function(lambda a, b: a, np.add, [(1, 2)]).message.startswith("For a = 1, b = 2 ")
    assert "For 1 it raised TypeError" in check_function(len, abs, [1]).message


def test_a_difference_late_in_a_list_is_shown():
    verdict = check_function(lambda n: [*range(n), 98], lambda n: np.append(range(n), 99), [20])
    assert "19, 98], but" in verdict.message
    assert verdict.message.endswith("19, 99].")


def test_a_function_cannot_spoil_the_cases():
    values = [3, 1, 2]
    assert check_function(list.pop, lambda items: items[-1], [values, values])
    assert values == [3, 1, 2]


def test_the_teachers_mistakes_are_raised():
    with pytest.raises(ValueError, match="at least one case"):
        check_function(abs, abs, [])
    with pytest.raises(ZeroDivisionError):
        check_function(abs, lambda x: 1 / x, [0])


def test_a_failing_case_is_shrunk_within_what_is_allowed():
    costs = np.random.default_rng(0).uniform(1, 9, (8, 4))
    verdict = check_function(
        lambda table: table[0].min(), np.min, [costs], shrink_while=lambda table: table.size
    )
    (table,) = verdict.case
    assert table.shape == (2, 1)
    assert (table == table.round()).all()


def test_shrinking_keeps_to_the_fault_that_it_found():
    def second_lowest(values):
        return sorted(values)[1]

    verdict = check_function(second_lowest, min, [[4, 7, 2, 9]], shrink_while=len)
    assert verdict.message == "For values = [0, 1] it gives 1, but should give 0."


@pytest.mark.parametrize(
    "quadratic",
    [
        lambda values: [max(values[: i + 1]) for i in range(len(values))],
        lambda values: [max(copy[: i + 1]) for copy in [[*values]] for i in range(len(values))],
        lambda values: [np.max(values[: i + 1]) for i in range(len(values))],
        lambda values: [sum(part[:i]) for part in [np.log(values)] for i in range(len(values))],
    ],
)
@pytest.mark.parametrize("container", [list, np.array])
def test_reads_are_counted_through_copies_and_numpy(quadratic, container):
    values = container(range(1, 101))
    assert check_reads(np.maximum.accumulate, [values], 99)
    assert not check_reads(np.maximum.accumulate, [values], 98)
    assert "more than 1,000 times" in check_reads(quadratic, [values], 1000).message


def test_counting_reads_fails_no_answer_for_the_counters_own_limits():
    assert check_reads(np.isfinite, [[1, 2]], 10)
    assert "IndexError" in check_reads(lambda values: values[2], [[1, 2]], 10).message


def test_growth_is_the_slope_on_logarithmic_axes():
    assert Growth({10: 0.5, 100: 50.0, 1000: 5000.0}).slope == pytest.approx(2)
    quick = repr(Growth({10: 2.1e-7, 100: 2e-7}))
    assert "0.00021 ms" in quick
    assert "slope is 0.0," in quick
    assert list(measure_growth(sum, lambda n: (range(n),), [10, 20]).seconds) == [10, 20]


def test_growth_of_a_blank_or_broken_answer_is_a_verdict():
    assert measure_growth(lambda n: ..., lambda n: (n,), [1, 2]).status == "unanswered"
    assert "size 1 it raised TypeError" in measure_growth(len, lambda n: (n,), [1, 2]).message


def test_a_message_stays_text():
    assert "&lt;i&gt;" in check(1, 2, "<i>")._repr_html_()

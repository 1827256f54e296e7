"""Exercises that check themselves. End a cell with one of these checks to show its verdict.

An answer that is still `...`, or has one in it, counts as unanswered. No answer makes a check
raise, so a notebook runs top to bottom however far the student has got.

The checks import nothing but numpy, because the book also runs them in the browser.
"""

from .checks import check, check_function, check_that
from .cost import check_reads, measure_growth
from .handouts import copy_without_answers
from .verdicts import Verdict

__all__ = [
    "Verdict",
    "check",
    "check_function",
    "check_reads",
    "check_that",
    "copy_without_answers",
    "measure_growth",
]

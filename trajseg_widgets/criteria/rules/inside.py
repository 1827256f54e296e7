"""Outliers that are kept off a segment's ends, as chapter 4 of Alewijnse (2013) wishes.

An end is an outlier if the segment would need fewer outliers without it. So a window has all its
outliers inside if it needs as many as the window without its two ends does. That takes only the
ordinary sweeps, one for each number of outliers, whatever the rule.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ...arrays import Ints
from .parameters import Kind, parameter

ANYWHERE, INSIDE = "anywhere", "inside"


def outliers_at_parameter() -> Any:
    """The option `outliers_at`, for each criterion that allows outliers."""
    help = "Whether a segment's first and last value may be outliers too"
    return parameter(Kind.CHOICE, ANYWHERE, choices=(ANYWHERE, INSIDE), help=help)


def windows_with_outliers_inside(
    longest_valid: Callable[[int], Ints], least_lengths: Iterable[int]
) -> tuple[Ints, Ints, Ints]:
    """Runs of valid windows: each run's last item, and its least and greatest length.

    `longest_valid(k)` is the sweep with k outliers. A window may have k outliers if its length is
    at least the kth of `least_lengths`, which starts with that for one outlier.
    """
    first = longest_valid(0)
    last = np.arange(len(first))
    runs = [_filled(last, np.ones_like(last), last - first + 1)]
    for outliers, least_length in enumerate(least_lengths, start=1):
        if not first.any():  # Every window is valid with fewer outliers.
            break
        # The window's inside, which ends at `last - 1`, must be too long for one outlier fewer.
        latest_first = np.append(0, first[:-1]) - 2
        first = longest_valid(outliers)
        shortest = np.maximum(last - latest_first + 1, least_length)
        runs.append(_filled(last, shortest, last - first + 1))
    last, shortest, longest = np.hstack(runs)
    return last, shortest, longest


def _filled(last: Ints, shortest: Ints, longest: Ints) -> Ints:
    return np.stack([last, shortest, longest])[:, shortest <= longest]

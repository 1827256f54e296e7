"""Criteria that users write themselves, in plain Python."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sortedcontainers import SortedList

from ...arrays import Floats, Ints
from ...trajectory import Trajectory
from ..cache import MatrixCache
from ..matrix import StartStopMatrix
from ..windows.sweep import Sweep, compute_longest_valid
from .attribute import AttributeCriterion
from .criterion import Criterion, Monotonicity

MAX_PREDICATE_FIXES = 3_000
# A window of this many values tries twice its length.
SHORTEST_LEAP = 1_000


class _SortedWindow:
    """The sweep's window as a sorted list.

    Sorting values in bulk is about five times as quick as adding them one by one. So a long window
    tries twice its length at once. If that passes, so does every window in between.
    """

    def __init__(self, values: Floats, accepts: Callable[[SortedList], bool]) -> None:
        self.values, self.accepts, self.held = values, accepts, SortedList()
        self.passed_until = self.tried_until = 0

    def extend(self, item: int) -> None:
        if item >= self.passed_until:
            self.held.add(self.values.item(item))

    def shorten(self, item: int) -> None:
        self.held.remove(self.values.item(item))

    def is_valid(self, first: int, last: int) -> bool:
        if last >= self.tried_until and last - first >= SHORTEST_LEAP:
            self.tried_until = 2 * last - first
            doubled = SortedList(np.sort(self.values[first : self.tried_until]).tolist())
            if self.accepts(doubled):
                self.held, self.passed_until = doubled, self.tried_until
        return last < self.passed_until or self.accepts(self.held)


_OPERATIONS = _SortedWindow.extend, _SortedWindow.shorten, _SortedWindow.is_valid


def _sweep_uncompiled(window: _SortedWindow, longest: Ints) -> None:
    getattr(compute_longest_valid, "py_func", compute_longest_valid)(window, *_OPERATIONS, longest)


class WindowCriterion(AttributeCriterion):
    """Your own monotone rule on an attribute's sorted values: subclass this and write `accepts`.

    It runs in the same sweep as the built-in criteria (§2.4), uncompiled, with about 2n calls.
    The rule must be decreasing, unless the class sets `monotonicity = Monotonicity.INCREASING`.

    Args:
        attribute: A recorded column, or a derived attribute such as "speed".
        ends: Which end fixes are judged: "first", "last", "both" or "neither". The default is
            "first", so that a segment is judged on its own steps, and "neither" for turning angles.

    Example:
        >>> class WithinDouble(ts.criteria.WindowCriterion):
        ...     def accepts(self, values):
        ...         return values[-1] <= 2 * values[0]
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> ts.segment(track, WithinDouble("speed")).breakpoints.tolist()
        [0, 2, 4]
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # Values set in __init__ would take no part in equality, so the cache would mix rules up.
        if "__init__" in vars(cls):
            raise TypeError(
                f"Give {cls.__name__} fields with @dataclass(frozen=True), not __init__."
            )

    @abstractmethod
    def accepts(self, values: SortedList) -> bool:
        """Whether a segment with these values is valid.

        Args:
            values: A `SortedList` of at least one number.
        """

    @property
    def monotonicity(self) -> Monotonicity:
        return Monotonicity.DECREASING

    def sweep(self, track: Trajectory, cache: MatrixCache) -> Sweep:
        if self.monotonicity not in (Monotonicity.DECREASING, Monotonicity.INCREASING):
            raise ValueError(f"{self!r} must be monotone; for other rules use Predicate.")
        # An increasing rule is the negation of a decreasing one (Lemma 11).
        negated = self.monotonicity == Monotonicity.INCREASING
        values = self.judged(track, cache).values
        window = _SortedWindow(values, lambda held: bool(self.accepts(held)) != negated)
        return Sweep(window, len(values), *_OPERATIONS, _sweep_uncompiled)

    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        matrix = self.judged(track, cache).matrix(self.sweep(track, cache).longest_valid())
        return ~matrix if self.monotonicity == Monotonicity.INCREASING else matrix


@dataclass(frozen=True, repr=False)
class Predicate(Criterion):
    """Any rule at all, as a function.

    Every pair of fixes is tried (the Θ(n²) method of §2.5), so tracks past 3,000 fixes are refused.

    Args:
        function: `function(track, start, stop)` tells whether that segment is valid.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 12, 22], [0] * 5, range(5))
        >>> two_steps = ts.criteria.Predicate(lambda track, start, stop: stop - start == 2)
        >>> ts.segment(track, two_steps).breakpoints.tolist()
        [0, 2, 4]
    """

    function: Callable[[Trajectory, int, int], bool]

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(
                f"Predicate takes a function(track, start, stop), not {self.function!r}."
            )

    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        size = len(track)
        if size > MAX_PREDICATE_FIXES:
            raise ValueError(
                f"A Predicate tries every pair of fixes, so it takes at most "
                f"{MAX_PREDICATE_FIXES:,}, and this track has {size:,}. "
                "Thin or slice the track, or write a monotone rule as a WindowCriterion."
            )
        valid = np.zeros((size, size), np.bool_)
        for stop in range(size):
            valid[:stop, stop] = [bool(self.function(track, start, stop)) for start in range(stop)]
        return StartStopMatrix.from_dense(valid)

    def __repr__(self) -> str:
        return f"Predicate({getattr(self.function, '__name__', self.function)})"

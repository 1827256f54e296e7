"""What an answer costs: in reads, which can be judged, and in time, which can only be shown."""

import operator
import time
import timeit
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..trajectory.units import format_number
from .values import is_blank
from .verdicts import RIGHT, UNANSWERED, Verdict, described, wrong

SECONDS_A_TIMING = 0.03


def check_reads(
    function: Callable[..., Any], arguments: Sequence[Any], most: int, hint: str = ""
) -> Verdict:
    """Judge a function's cost by counting its reads, which is the same on every computer.

    A read is one use of a number from the lists and arrays among the arguments: a look-up in its
    list, a comparison, or a piece of arithmetic. Numbers that are computed from those count too,
    and so do the uses inside `min`, `sorted` and numpy. A function escapes the count if it
    converts the numbers, as with `dtype=float`. The result isn't checked: see `check_function`.

    Args:
        function: The student's function.
        arguments: One input, so large that a slow method needs far more reads than a quick one.
            The numbers in its lists and arrays reach the function as floats.
        most: The number of reads that are allowed. The call is stopped after so many.
        hint: What to add if the function needs more. Nothing by default.

    Returns:
        The verdict.

    Example:
        >>> def spread(values):
        ...     return max(a - b for a in values for b in values)
        >>> ts.exercises.check_reads(spread, [list(range(100))], most=500)
        Not yet. It does too much work: on a large input it reads numbers more than 500 times.
    """
    meter = _Meter(most)
    try:
        if is_blank(function(*(_metered(argument, meter) for argument in arguments))):
            return UNANSWERED
    except _OverBudget:
        excess = f"on a large input it reads numbers more than {most:,} times."
        return wrong("It does too much work:", excess, hint)
    except (TypeError, AttributeError):
        # Some of numpy refuses numbers that count their reads. That is no fault of the answer.
        return RIGHT
    except Exception as error:
        return wrong(f"On a large input it raised {described(error)}", hint)
    return RIGHT


class _OverBudget(BaseException):
    """This ends the call. An `except Exception` in the student's function lets it pass."""


@dataclass
class _Meter:
    reads_left: int

    def read(self) -> None:
        self.reads_left -= 1
        if self.reads_left < 0:
            raise _OverBudget


class _Number(float):
    """A float that tells a meter of each operation on it. Its results do so too."""

    meter: _Meter
    __hash__ = float.__hash__


def _counted(operation: Callable[..., Any]) -> Callable[..., Any]:
    def method(number: _Number, *others: Any) -> Any:
        if not all(isinstance(other, int | float | np.number) for other in others):
            return NotImplemented
        number.meter.read()
        result = operation(float(number), *map(float, others))
        return _number(result, number.meter) if isinstance(result, float) else result

    return method


def _swapped(operation: Callable[[float, float], float]) -> Callable[[float, float], float]:
    return lambda right, left: operation(left, right)


for _name in ("lt", "le", "gt", "ge", "eq", "ne", "neg", "abs"):
    setattr(_Number, f"__{_name}__", _counted(getattr(operator, _name)))
for _name in ("add", "sub", "mul", "truediv", "pow"):
    setattr(_Number, f"__{_name}__", _counted(getattr(operator, _name)))
    setattr(_Number, f"__r{_name}__", _counted(_swapped(getattr(operator, _name))))
# On an array of objects, np.log and its like call each object's method of the same name.
for _name in ("log", "exp", "sqrt"):
    setattr(_Number, _name, _counted(getattr(np, _name)))


def _number(value: float, meter: _Meter) -> _Number:
    number = _Number(value)
    number.meter = meter
    return number


class _Numbers(list[Any]):
    """A list whose numbers go on counting when numpy makes an array of it, or of a slice of it."""

    def __getitem__(self, place: Any) -> Any:
        found = super().__getitem__(place)
        if isinstance(found, _Number):
            found.meter.read()
        return _Numbers(found) if isinstance(place, slice) else found

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.array(list(self), dtype or object)


def _metered(argument: Any, meter: _Meter) -> Any:
    if isinstance(argument, np.ndarray):
        return np.array(_metered(argument.tolist(), meter))
    if not isinstance(argument, list):
        return argument
    return _Numbers(
        _number(item, meter) if isinstance(item, int | float) else _metered(item, meter)
        for item in argument
    )


@dataclass(frozen=True, repr=False)
class Growth:
    """The processor's seconds for each size of input."""

    seconds: dict[int, float]

    @property
    def slope(self) -> float:
        """s, if the time grows as the size to the power s."""
        return float(np.polyfit(np.log(list(self.seconds)), np.log([*self.seconds.values()]), 1)[0])

    def __repr__(self) -> str:
        lines = [
            f"size {size:>9,}: {format_number(1000 * taken):>9} ms"
            for size, taken in self.seconds.items()
        ]
        scale = "0 is constant, 1 linear and 2 quadratic"
        return "\n".join([*lines, f"The slope is {self.slope:z.1f}, where {scale}."])


def measure_growth(
    function: Callable[..., Any],
    arguments_of: Callable[[int], tuple[Any, ...]],
    sizes: Iterable[int],
) -> Growth | Verdict:
    """Time a function on inputs of several sizes. A clock is too noisy to judge an answer by.

    Args:
        function: The function to time.
        arguments_of: A function that takes a size, and returns a tuple of arguments of that size.
        sizes: Two or more sizes.

    Returns:
        A result with the `seconds` for each size, and the `slope` s for which the time grows as
        the size to the power s. If the function is unanswered or raises, a verdict says so.

    Example:
        >>> growth = ts.exercises.measure_growth(sum, lambda n: (range(n),), [1000, 8000])
        >>> list(growth.seconds)
        [1000, 8000]
    """
    seconds = {}
    for size in sizes:
        call = partial(function, *arguments_of(size))
        try:
            if is_blank(call()):
                return UNANSWERED
            # The processor's clock is coarse on some systems, so a quick call is repeated.
            timer, calls = timeit.Timer(call, timer=time.process_time), 1
            while (taken := timer.timeit(calls)) < SECONDS_A_TIMING:
                calls *= 2
        except Exception as error:
            return wrong(f"At the size {size:,} it raised {described(error)}")
        # In a browser the clock also runs while other programs do, so take the best of three.
        seconds[size] = min(taken, *timer.repeat(2, calls)) / calls
    return Growth(seconds)

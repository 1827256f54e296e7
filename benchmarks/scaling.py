"""Timing one operation on every shape and size."""

import importlib
import logging
import tracemalloc
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context

from trajseg_widgets import Trajectory, datasets
from trajseg_widgets.trajectory import LocalFrame

from .harness import Operation, Work, best_time, fresh
from .shapes import SHAPES

SIZES = (1_000, 100_000, 1_000_000)
USUAL_SHAPE = next(iter(SHAPES))
REAL, REAL_SIZE = "Ricky", 10_000
# Quick work is repeated until it has taken about this long, and the best time counts.
SECONDS_PER_TIMING = 0.25
FEWEST_REPEATS, MOST_REPEATS = 2, 7
SECONDS_TOO_LONG_TO_REPEAT = 2.5


@dataclass(frozen=True)
class Scaling:
    """An operation's CPU seconds by shape and size. A refusal past a stated limit has no entry."""

    name: str
    near_linear: bool
    seconds: dict[str, dict[int, float]]
    real_seconds: float | None
    peak_megabytes: float | None

    @property
    def largest(self) -> int:
        return max(max(times, default=0) for times in self.seconds.values())

    def slowest(self) -> tuple[str, float]:
        """The shape that takes longest at the largest size, and its time."""
        return _worst(self.seconds, self.largest)

    def growth(self) -> tuple[str, float] | None:
        """The shape whose time grows most over the last tenfold step, and the factor."""
        large, small = self.largest, self.largest // 10
        factors = {
            shape: times[large] / times[small]
            for shape, times in self.seconds.items()
            if large in times and small in times
        }
        return max(factors.items(), key=lambda item: item[1], default=None)


def _worst(seconds: dict[str, dict[int, float]], size: int) -> tuple[str, float]:
    times = {shape: by_size[size] for shape, by_size in seconds.items() if size in by_size}
    return max(times.items(), key=lambda item: item[1])


@cache
def _track(shape: str, size: int) -> Trajectory:
    return SHAPES[shape](size)


@cache
def real_track() -> Trajectory | None:
    """The fisher Ricky in a plane, like the shapes, if the data can be had."""
    try:
        ricky = datasets.load_ricky(quiet=True)
    except datasets.DataUnavailable:
        return None
    return Trajectory.from_xy(*LocalFrame.around([ricky]).project(ricky), ricky.time)


def _time(work: Work) -> float:
    first = best_time(work, 1)
    if first > SECONDS_TOO_LONG_TO_REPEAT:
        return first
    repeats = min(max(int(SECONDS_PER_TIMING / (first + 1e-6)), FEWEST_REPEATS), MOST_REPEATS)
    return min(first, best_time(work, repeats))


def _peak_megabytes(work: Work) -> float:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def _gauge(
    gauge: Callable[[Work], float], area: str, name: str, shape: str, size: int
) -> float | None:
    """One reading of an area's operation, once its kernels are loaded; None if it refuses."""
    logging.disable(logging.WARNING)  # Cleaning tells of what it removes.
    operations = importlib.import_module(f"{__package__}.{area}").OPERATIONS
    (operation,) = (each for each in operations if each.name == name)
    operation.prepare(fresh(_track(USUAL_SHAPE, min(size, SIZES[0]))))()
    track = real_track() if shape == REAL else _track(shape, size)
    try:
        return gauge(operation.prepare(fresh(track))) if track else None
    except ValueError as refusal:
        print(f"  {name}, {shape}, {size:,} fixes: {refusal}")
        return None


def measure_area(area: str, operations: Iterable[Operation], largest: int) -> list[Scaling]:
    """Each size has a process of its own, as it would have with a user.

    A process that has held a million fixes keeps the memory, and then does some work on fewer in
    under half the time.
    """
    with ExitStack() as cleanup:

        @cache
        def process_for(size: int) -> Executor:
            return cleanup.enter_context(ProcessPoolExecutor(1, get_context("spawn")))

        def read(gauge: Callable[[Work], float], name: str, shape: str, size: int) -> float | None:
            return process_for(size).submit(_gauge, gauge, area, name, shape, size).result()

        return [_measure(each, min(largest, each.largest), read) for each in operations]


def _measure(operation: Operation, largest: int, read: Callable[..., float | None]) -> Scaling:
    name = operation.name
    sizes = sorted({largest, largest // 10, *(size for size in SIZES if size <= largest)})
    seconds = {
        shape: {size: time for size in sizes if (time := read(_time, name, shape, size))}
        for shape in (SHAPES if operation.every_shape else [USUAL_SHAPE])
    }
    real_seconds = read(_time, name, REAL, REAL_SIZE) if largest >= REAL_SIZE else None
    size = max(max(times, default=0) for times in seconds.values())
    slowest, _ = _worst(seconds, size)
    peak = read(_peak_megabytes, name, slowest, size)
    return Scaling(name, operation.near_linear, seconds, real_seconds, peak)

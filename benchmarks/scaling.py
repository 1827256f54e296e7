"""Timing one operation on every shape and size."""

import tracemalloc
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from trajseg_widgets import Trajectory, datasets
from trajseg_widgets.trajectory import LocalFrame

from .harness import Operation, Work, best_time, fresh
from .shapes import SHAPES

SIZES = (1_000, 100_000, 1_000_000)
USUAL_SHAPE = next(iter(SHAPES))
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
    peak_megabytes: float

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


def _timings(operation: Operation, shape: str, sizes: list[int]) -> Iterator[tuple[int, float]]:
    for size in sizes:
        try:
            yield size, _time(operation.prepare(fresh(_track(shape, size))))
        except ValueError as refusal:
            print(f"  {operation.name}, {shape}, {size:,} fixes: {refusal}")


def _peak_megabytes(work: Work) -> float:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def measure(operation: Operation, largest: int) -> Scaling:
    largest = min(largest, operation.largest)
    sizes = sorted({largest, largest // 10, *(size for size in SIZES if size <= largest)})
    shapes = SHAPES if operation.every_shape else [USUAL_SHAPE]
    operation.prepare(fresh(_track(USUAL_SHAPE, sizes[0])))()
    seconds = {shape: dict(_timings(operation, shape, sizes)) for shape in shapes}
    real = real_track()
    real_seconds = _time(operation.prepare(fresh(real))) if real and len(real) <= largest else None
    size = max(max(times, default=0) for times in seconds.values())
    slowest, _ = _worst(seconds, size)
    peak = _peak_megabytes(operation.prepare(fresh(_track(slowest, size))))
    return Scaling(operation.name, operation.near_linear, seconds, real_seconds, peak)

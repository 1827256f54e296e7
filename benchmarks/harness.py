"""What each area's benchmarks are made of."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from trajseg_widgets import Trajectory

Work = Callable[[], object]


@dataclass(frozen=True)
class Operation:
    """A public function for the scaling table.

    `prepare` gets a track of some shape and size, does the set-up, and returns the work to time.
    `largest` is the most fixes to try, and `near_linear` is whether the docs promise that.
    Work that can't depend on the shape, such as reading a file, turns `every_shape` off.
    """

    name: str
    prepare: Callable[[Trajectory], Work]
    largest: int = 1_000_000
    near_linear: bool = True
    every_shape: bool = True


@dataclass(frozen=True)
class Comparison:
    """The same work done by us and by `peer`, which should take at least `goal` times as long.

    A goal below 1 bounds a cost: 1/12 allows ours to take twelve times the other's time.
    """

    work: str
    peer: str
    our_seconds: float
    peer_seconds: float
    goal: float
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.our_seconds


@dataclass(frozen=True)
class Latency:
    """The seconds from an input in the browser to the painted frame, by the number of fixes."""

    interaction: str
    seconds: dict[int, float]


def best_time(
    work: Work, repeats: int = 3, clock: Callable[[], float] = time.process_time
) -> float:
    """The least of several timings, in CPU seconds over all threads unless `clock` differs."""
    timings = []
    for _ in range(repeats):
        start = clock()
        work()
        timings.append(clock() - start)
    return min(timings)


def fresh(track: Trajectory) -> Trajectory:
    """The track without its cached headings, speeds and so on, so that a timing includes them."""
    return replace(track)


def pieces(track: Trajectory, count: int) -> list[Trajectory]:
    """The track cut into `count` of equal length."""
    length = len(track) // count
    return [track[first : first + length] for first in range(0, count * length, length)]

"""How often the dBBMM's defaults split one behaviour, miss a change, or miss the true variance."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product

import numpy as np
from numpy.random import Generator

from trajseg_widgets import Trajectory, segment_dbbmm
from trajseg_widgets.arrays import Floats
from trajseg_widgets.dbbmm import DbbmmSegmentation, make_bridges
from trajseg_widgets.dbbmm.models import ModelName

from . import simulate
from .errors import ERRORS
from .movements import ONE_BEHAVIOUR, Movement, Path, brownian_walk
from .schedules import SCHEDULES

MODELS: tuple[ModelName, ...] = ("bridges", "steps")
# A change counts as found if a breakpoint lies within so many fixes of it.
NEAR = 10

# The slow walk's steps are only twice as long as the error of a GPS.
STEADY: dict[str, Movement] = ONE_BEHAVIOUR | {
    "slow Brownian walk": partial(brownian_walk, stride=30)
}


def changing(movement: Movement, factor: float, calm: int, lively: int) -> Movement:
    """A movement whose variance is `factor` times as large for `lively` fixes after each `calm`."""

    def move(time: Floats, random: Generator) -> Path:
        cycles, place = np.divmod(np.arange(len(time)), calm + lively)
        is_lively, path = place >= calm, movement(time, random)
        steps = np.diff(path.positions, axis=0, prepend=0)
        steps[is_lively] *= np.sqrt(factor)
        return Path(steps.cumsum(axis=0), path.is_stopped, 2 * cycles + is_lively)

    return move


CHANGING: dict[str, Movement] = {
    "Brownian, × 5 for 100 fixes": changing(brownian_walk, 5, 100, 100),
    "Brownian, × 30 for 12 fixes": changing(brownian_walk, 30, 100, 12),
    "gamma steps, × 5 for 100 fixes": changing(STEADY["walk with gamma steps"], 5, 100, 100),
    "exponential steps, × 16 for 100 fixes": changing(
        STEADY["walk with exponential steps"], 16, 100, 100
    ),
}


def results(
    movement: Movement, error: str, schedule: str, model: ModelName, runs: int
) -> list[DbbmmSegmentation]:
    return [segment_dbbmm(track, model=model) for track in _tracks(movement, error, schedule, runs)]


@cache
def _tracks(movement: Movement, error: str, schedule: str, runs: int) -> list[Trajectory]:
    return [simulate(movement, error, schedule, seed) for seed in range(runs)]


@cache
def true_variance(movement: Movement, schedule: str, model: ModelName) -> float:
    """The variance of a very long track without error. Only a Brownian walk has one by design."""
    track = simulate(movement, schedule=schedule, fixes=100_000)
    return float(make_bridges(track, model=model).residuals.estimates.mean())


def share_whole(found: list[DbbmmSegmentation]) -> float:
    return float(np.mean([len(result) == 1 for result in found]))


def share_covered(found: list[DbbmmSegmentation], variance: float) -> float:
    """The share of the segments whose 95% interval holds the variance, by their bridges."""
    low, high = np.concatenate([result.confidence_intervals() for result in found]).T
    counts = np.concatenate([result.bridge_counts for result in found])
    return float(np.average((low <= variance) & (variance <= high), weights=counts))


def share_found(found: list[DbbmmSegmentation]) -> float:
    """The share of the true changes that have a breakpoint near them."""

    def hits(result: DbbmmSegmentation) -> Floats:
        changes = np.flatnonzero(np.diff(result.track.attribute("true_bout")))
        return np.abs(changes[:, None] - result.breakpoints).min(axis=1) <= NEAR

    return float(np.concatenate([hits(result) for result in found]).mean())


Score = Callable[[Movement, str, str, ModelName], float]


def _table(title: str, movements: dict[str, Movement], score: Score) -> Iterator[str]:
    """A column for each error on the even schedule, and for each other schedule."""
    columns = {error: (error, "even") for error in ERRORS}
    columns |= {name: ("Gaussian", name) for name in SCHEDULES if name != "even"}
    yield f"| {title} | {' | '.join(columns)} |"
    yield "|---" * (len(columns) + 1) + "|"
    for name, movement in movements.items():
        shares = [
            score(movement, *seen, model) for seen, model in product(columns.values(), MODELS)
        ]
        cells = (f"{100 * a:.0f} / {100 * b:.0f}" for a, b in np.reshape(shares, (-1, 2)))
        yield f"| {name} | {' | '.join(cells)} |"
    yield ""


def table_lines(runs: int) -> Iterator[str]:
    """Three tables of percentages, each as "bridges" / "steps"."""
    solved = cache(partial(results, runs=runs))

    def covered(movement: Movement, error: str, schedule: str, model: ModelName) -> float:
        variance = true_variance(movement, schedule, model)
        return share_covered(solved(movement, error, schedule, model), variance)

    yield from _table("Left whole", STEADY, lambda *case: share_whole(solved(*case)))
    yield from _table("Variance covered", STEADY, covered)
    yield from _table("Changes found", CHANGING, lambda *case: share_found(solved(*case)))

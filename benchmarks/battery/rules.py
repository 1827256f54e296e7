"""How often suggested rules invent stops, and how often they miss them."""

import logging
from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np

import trajseg_widgets as ts
from trajseg_widgets.segmentation.agreement import cohens_kappa

from . import simulate
from .errors import ERRORS
from .movements import MOVEMENTS, ONE_BEHAVIOUR
from .schedules import SCHEDULES

SIZES = (2_000, 500)
# Stops count as found from this kappa on, over the fixes.
FOUND = 0.6


def is_right(movement: str, track: ts.Trajectory) -> bool:
    """Whether the rules find the track's stops, or say that no scale stands out if that is so."""
    rules = ts.suggest_rules(track)
    found = np.asarray(ts.segment(track, rules).labels == "stop")
    truth = (track.recorded("true_state") == "stop").to_numpy()
    if movement in ONE_BEHAVIOUR:
        return bool(rules.note) and np.mean(found == truth) >= 0.95
    table = np.bincount(2 * truth + found, minlength=4).reshape(2, 2)
    return not rules.note and cohens_kappa(table) >= FOUND


def runs_of(movement: str, error: str, runs: int) -> Iterator[ts.Trajectory]:
    """Tracks that take the schedules and the sizes in turn."""
    for seed, (schedule, fixes) in enumerate(islice(zip(cycle(SCHEDULES), cycle(SIZES)), runs)):
        yield simulate(movement, error, schedule, seed, fixes)


def table_lines(runs: int) -> Iterator[str]:
    """For each movement and error, the number of runs with a false or a missed finding."""
    logging.getLogger("trajseg_widgets").setLevel(logging.ERROR)
    yield f"| Wrong in {runs} runs | {' | '.join(ERRORS)} |"
    yield "|---" * (len(ERRORS) + 1) + "|"
    for movement in MOVEMENTS:
        wrong = (
            sum(not is_right(movement, track) for track in runs_of(movement, error, runs))
            for error in ERRORS
        )
        yield f"| {movement} | {' | '.join(map(str, wrong))} |"

"""How often suggested rules invent or miss stops, and fitted rules take luck for a finding."""

import logging
from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np

import trajseg_widgets as ts
from trajseg_widgets.segmentation.agreement import cohens_kappa

from . import simulate
from .errors import ERRORS
from .movements import MOVEMENTS, ONE_BEHAVIOUR
from .schedules import DAY, SCHEDULES

SIZES = (2_000, 500)
# Stops count as found from this kappa on, over the fixes.
FOUND = 0.6
CHANCE_BOUTS = (2, 4, 12)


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


def duty_cycled_runs(movement: str, runs: int) -> Iterator[ts.Trajectory]:
    """Tracks from a tag that takes a fix every 20 minutes, and is off for half of each day."""
    for seed in range(runs):
        track = simulate(movement, "Gaussian", seed=seed, fixes=6_000, interval=1_200)
        yield track.take(track.time % DAY < DAY / 2)


def fits_chance_labels(bouts: int, seed: int) -> bool:
    """Whether `fit_rules` returns rules for a walk whose labels merely take turns."""
    walk = simulate("walk with gamma steps", "Gaussian", seed=seed, fixes=240)
    try:
        ts.fit_rules(walk, np.repeat(["a", "b"] * (bouts // 2), len(walk) // bouts), progress=False)
    except ValueError:
        return False
    return True


def table_lines(runs: int) -> Iterator[str]:
    """For each movement and error, the number of runs with a false or a missed finding."""
    logging.getLogger("trajseg_widgets").setLevel(logging.ERROR)
    yield f"| Wrong in {runs} runs | {' | '.join(ERRORS)} | off by night |"
    yield "|---" * (len(ERRORS) + 2) + "|"
    for movement in MOVEMENTS:
        cells = [runs_of(movement, error, runs) for error in ERRORS]
        cells.append(duty_cycled_runs(movement, runs))
        wrong = (sum(not is_right(movement, track) for track in tracks) for tracks in cells)
        yield f"| {movement} | {' | '.join(map(str, wrong))} |"
    yield f"\n| Bouts of chance labels | {' | '.join(map(str, CHANCE_BOUTS))} |"
    yield "|---" * (len(CHANCE_BOUTS) + 1) + "|"
    passed = (sum(fits_chance_labels(n, seed) for seed in range(runs)) for n in CHANCE_BOUTS)
    yield f"| Rules returned in {runs} runs | {' | '.join(map(str, passed))} |"

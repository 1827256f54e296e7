"""The location error that a track itself shows.

A bad fix lengthens the step to it and turns the next step back, which Brownian motion doesn't do.
A Kalman filter gives the exact likelihood of Brownian motion seen with error, so it tells the two
apart even where the sampling is even. The estimate is the error of greatest likelihood, when each
segment of a first, rough segmentation has its own Brownian variance. An animal that keeps to a
range turns back too, so a segment that such a range explains better is no evidence of error.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..compilation import kernel
from ..elementary import log_of_positive
from ..trajectory import Trajectory
from .likelihood import Residuals, fit_parts
from .tables.curves import closed_form
from .tables.kinds import CompressedTable, fill
from .tables.optima import blank_optima, trace_back
from .tables.starts import start_ranges

# A long track is sampled, in so many blocks of so many steps.
BLOCKS, BLOCK_STEPS = 32, 256
SEGMENT_STEPS = 6
# An animal that keeps returning to one place looks like noise too. So an error worse than any GPS
# counts only if it also shows in steps of under an hour, which are much shorter than the long ones.
LARGEST_METRES, SHORT_STEP_SECONDS, UNEVEN_RATIO = 100.0, 3_600.0, 4.0
# The Brownian variances to try, in squared errors per median step: none, and a wide range.
RATIOS = np.append(0.0, np.exp(np.arange(-11, 13, 0.25)))
# The times to try for a resident to cross its range, in median steps.
CROSSING_TIMES = 2.0 ** np.arange(-2, 8)
# Errors are first tried this far apart in their logarithm, which is then halved.
SCAN_STEP, HALVINGS = 0.4, 8


class Moves(NamedTuple):
    """For each step: its offset, its duration in median steps, its ends' squared relative errors,
    and whether it `follows` on the step before it in the same segment."""

    east: Floats
    north: Floats
    durations: Floats
    error_before: Floats
    error_after: Floats
    follows: Bools


def estimate_error_scale(track: Trajectory, relative: Floats) -> float:
    """The factor that turns the fixes' `relative` errors into lengths.

    It is 0 if no error shows, and infinite if the scatter is too wide to be told from movement.
    """
    moves = _sample_moves(track, relative)
    if moves is None:
        return 0.0
    penalty, lengths = 2 * math.log(len(moves.east)), np.hypot(moves.east, moves.north)
    rows, without_error = _segment_without_error(lengths, moves.durations, penalty)
    moves.follows[rows[:-1]] = False
    smallest_range = LARGEST_METRES if track.length_unit == "m" else math.inf
    as_resident = _resident_deviances(moves, rows, smallest_range)
    logs, misfits = np.zeros((2, len(rows) - 1, len(RATIOS)))
    _filter(moves, rows, RATIOS, logs, misfits)

    def deviance(log_scale: float) -> float:
        return _deviance(logs, misfits, rows, without_error, as_resident, math.exp(log_scale))

    short, long = np.quantile(lengths, [0.01, 0.9])
    best = _minimise(deviance, math.log(short / 10), math.log(long))
    if deviance(best) + penalty >= np.minimum(without_error, as_resident).sum():
        return math.inf if (without_error - as_resident).max() > 2 * penalty else 0.0
    return math.exp(best) if math.exp(best) <= _largest_credible(track) else math.inf


def error_uncertainty(
    residuals: Residuals, rows: Ints, variances: Floats, dispersions: Floats
) -> float:
    """The relative standard error of an estimated squared error, given the parts between `rows`.

    A bridge tells of the error by the square of the share that the error has in its spread.
    """
    counts = np.diff(rows)
    shares = residuals.offsets / (np.repeat(variances, counts) + residuals.offsets)
    information = residuals.weight * np.sum(shares**2 / np.repeat(dispersions, counts))
    information *= min(BLOCKS * BLOCK_STEPS / rows[-1], 1.0)
    return information**-0.5 if information else 0.0


def _largest_credible(track: Trajectory) -> float:
    if track.length_unit != "m":
        return math.inf
    short, long = np.quantile(np.diff(track.time[: BLOCKS * BLOCK_STEPS]), [0.1, 0.9])
    is_telling = track.time_unit == "s" and short <= min(SHORT_STEP_SECONDS, long / UNEVEN_RATIO)
    return math.inf if is_telling else LARGEST_METRES


def _sample_moves(track: Trajectory, relative: Floats) -> Moves | None:
    """Blocks of steps from all over the track, or None if too few are of use."""
    steps = np.arange(min(len(track) - 1, BLOCKS * BLOCK_STEPS))
    steps += steps // BLOCK_STEPS * (len(track) - 1 - len(steps)) // (BLOCKS - 1)
    east, north = track.offsets(steps, steps + 1)
    # A tag that repeats its last position has measured nothing.
    usable = ((east != 0) | (north != 0)) & ~np.isin(steps, track.gaps)
    steps = steps[usable]
    if len(steps) < SEGMENT_STEPS:
        return None
    durations = track.time[steps + 1] - track.time[steps]
    return Moves(
        east=east[usable],
        north=north[usable],
        durations=durations / np.median(durations),
        error_before=relative[steps] ** 2,
        error_after=relative[steps + 1] ** 2,
        follows=np.append(False, np.diff(steps) == 1),
    )


def _segment_without_error(
    lengths: Floats, durations: Floats, penalty: float
) -> tuple[Ints, Floats]:
    """The steps at which the best segments meet if there is no error, and their deviances."""
    size, estimates = len(lengths), lengths**2 / (2 * durations)
    residuals = Residuals(estimates, np.zeros(size), max(estimates.min(), 1e-200), 1.0)
    starts = start_ranges(np.zeros(size + 1, np.int64), np.arange(size + 1) - SEGMENT_STEPS)
    optima = blank_optima(size, penalty)
    fill(CompressedTable(closed_form(residuals, 0.0), starts, widest=2 * size), optima)
    rows = trace_back(optima.previous, size)
    return rows, fit_parts(residuals, rows)[1] + 2 * np.add.reduceat(np.log(durations), rows[:-1])


def _resident_deviances(moves: Moves, rows: Ints, smallest_range: float) -> Floats:
    """Each segment's -2 log L without error, if the animal is drawn back to the middle of a range.

    That is an Ornstein-Uhlenbeck process. It too turns steps back, but for longer than an error
    does. The deviance is infinite where the range would be smaller than `smallest_range`.
    """
    counts, firsts = np.diff(rows), rows[:-1]
    # Each unbroken run of steps has a middle of its own. Places are east + i north.
    runs, starts = np.cumsum(~moves.follows) - 1, np.flatnonzero(~moves.follows)
    steps = moves.east + 1j * moves.north
    places = np.cumsum(steps) - steps
    places -= places[starts][runs]
    best = np.full(len(counts), np.inf)
    for crossing_time in CROSSING_TIMES:
        # A step is expected to cover the share `pull` of the way to the middle.
        pull = -np.expm1(-moves.durations / crossing_time)
        spreads, towards_middle = pull * (2 - pull), steps + pull * places
        precisions = np.add.reduceat(pull**2 / spreads, starts)
        middles = np.add.reduceat(pull * towards_middle / spreads, starts) / precisions
        misses = towards_middle - pull * middles[runs]
        squares = np.add.reduceat((misses.real**2 + misses.imag**2) / spreads, firsts)
        range_variances = np.maximum(squares / (2 * counts), 1e-200)
        deviances = 2 * counts * (np.log(range_variances) + 1)
        deviances += 2 * np.add.reduceat(np.log(spreads), firsts)
        best = np.where(range_variances > smallest_range**2, np.minimum(best, deviances), best)
    # Akaike's price for the two coordinates of each middle, and for the crossing time.
    return best + 4 * np.add.reduceat(~moves.follows, firsts, dtype=np.int64) + 2


@kernel(fastmath={"contract"})
def _filter(moves: Moves, rows: Ints, ratios: Floats, logs: Floats, misfits: Floats) -> None:
    """Run a Kalman filter over each segment at each ratio, in units of the squared error δ².

    A fix that lies r from where it was expected, with variance δ²s, adds 2 log s to `logs` and
    ‖r‖²/s to `misfits`. So one pass gives the deviance for any δ.
    """
    size = len(ratios)
    east, north, uncertainty = np.empty(size), np.empty(size), np.empty(size)
    for segment in range(len(rows) - 1):
        log, misfit = logs[segment], misfits[segment]
        for step in range(rows[segment], rows[segment + 1]):
            if not moves.follows[step]:
                east[:], north[:], uncertainty[:] = 0.0, 0.0, moves.error_before[step]
            move_east, move_north = moves.east[step], moves.north[step]
            duration, error = moves.durations[step], moves.error_after[step]
            for k in range(size):
                x, y = east[k] + move_east, north[k] + move_north
                predicted = uncertainty[k] + ratios[k] * duration
                precision = 1 / (predicted + error)
                log[k] += 2 * log_of_positive(predicted + error)
                misfit[k] += (x * x + y * y) * precision
                # This share of r is put down to the fix's error, and stays in the next r.
                share = error * precision
                east[k], north[k], uncertainty[k] = share * x, share * y, share * predicted


@kernel(allocates=False)
def _deviance(
    logs: Floats,
    misfits: Floats,
    rows: Ints,
    without_error: Floats,
    as_resident: Floats,
    error: float,
) -> float:
    """-2 log L at one error, with each segment's best ratio, less a constant."""
    total, precision, last = 0.0, 1 / error**2, logs.shape[1] - 1
    for segment in range(len(logs)):
        log, misfit = logs[segment], misfits[segment]
        least, best = math.inf, last
        for k in range(last + 1):
            if log[k] + misfit[k] * precision < least:
                least, best = log[k] + misfit[k] * precision, k
        if best == last:  # The error is nothing beside this segment's steps.
            total += min(without_error[segment], as_resident[segment])
            continue
        if best > 1:  # The lowest point of a parabola through the three nearest ratios.
            below = log[best - 1] + misfit[best - 1] * precision - least
            above = log[best + 1] + misfit[best + 1] * precision - least
            least -= (above - below) ** 2 / (8 * (above + below))
        least += 4 * (rows[segment + 1] - rows[segment]) * math.log(error)
        total += min(least, as_resident[segment])
    return total


def _minimise(function: Callable[[float], float], low: float, high: float) -> float:
    """Scan the range, since there may be several minima, and then close in on the lowest."""
    step = SCAN_STEP
    least, best = min((function(x), x) for x in np.arange(high, low, -step).tolist())
    for _ in range(HALVINGS):
        step /= 2
        least, best = min((least, best), *((function(x), x) for x in (best - step, best + step)))
    return best

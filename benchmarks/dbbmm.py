"""dBBMM segmentation against R's changepoint, and against its own plain algorithm."""

import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from trajseg_widgets import Trajectory, datasets, penalty_stability, segment, segment_dbbmm
from trajseg_widgets.arrays import Floats, Ints
from trajseg_widgets.criteria import Disk, MaxDuration, MinDuration, MinPoints
from trajseg_widgets.dbbmm import (
    DbbmmSegmentation,
    DbbmmSolver,
    TableTrace,
    classify_segments,
    estimate_variance,
    home_range,
    make_bridges,
    window_variance,
)

from .criteria import goose_recipe
from .harness import Comparison, Operation, Work, best_time, fresh, pieces
from .memory import memory_comparison
from .shapes import INTERVAL, stops_and_moves

R_SCRIPT = Path(__file__).with_name("changepoint.R")
RICKY_ERROR = 20.0
STABLE_CRITERION = (Disk(50) & MinDuration("5min")) | (MinPoints(7) & MaxDuration("24h"))


# R's changepoint solves this problem, and the other costs are measured against it.
PLAIN = {"model": "thesis", "criterion": None}


def _as_from_a_collar(track: Trajectory) -> Trajectory:
    """With 5 m of error and uneven times, which the defaults must estimate and sample for."""
    random = np.random.default_rng(0)
    x, y = random.normal([track.x, track.y], 5)
    return Trajectory.from_xy(x, y, track.time + random.uniform(0, INTERVAL / 5, len(track)))


def _errors(track: Trajectory) -> Floats:
    return np.random.default_rng(0).uniform(1, 5, len(track))


def _with_errors(track: Trajectory, **options: object) -> DbbmmSegmentation:
    return segment_dbbmm(track, location_error=_errors(track), **options)


def _call(function: Callable[..., object], **options: object) -> Callable[[Trajectory], Work]:
    return lambda track: lambda: function(fresh(track), **options)


def _of_result(function: Callable[[DbbmmSegmentation], object]) -> Callable[[Trajectory], Work]:
    return lambda track: partial(function, segment_dbbmm(track))


def _fixed_count(track: Trajectory) -> Work:
    gapless = track.with_max_gap(math.inf)
    return lambda: segment_dbbmm(gapless, n_segments=10)


def _all_counts(track: Trajectory) -> Work:
    return lambda: DbbmmSolver(track, max_gap=math.inf).solve_counts(10)


def _ten_lines(track: Trajectory) -> Work:
    return lambda: penalty_stability(track, max_segments=10, max_gap=math.inf)


def _trace_row(track: Trajectory) -> Work:
    trace = segment_dbbmm(track).trace
    return lambda: [trace.row(i) for i in (len(trace) // 3, len(trace))]


OPERATIONS = [
    Operation("segment_dbbmm", _call(segment_dbbmm)),
    Operation("segment_dbbmm, steps", _call(segment_dbbmm, model="steps")),
    Operation("segment_dbbmm, thesis", _call(segment_dbbmm, model="thesis")),
    Operation("segment_dbbmm, two classes", _call(segment_dbbmm, classes={"a": 0.1, "b": 10})),
    Operation("segment_dbbmm, another penalty", lambda t: partial(DbbmmSolver(t).solve, 30.0)),
    Operation("segment_dbbmm, location errors", _call(_with_errors)),
    Operation("segment_dbbmm, stable criterion", _call(segment_dbbmm, criterion=STABLE_CRITERION)),
    Operation(
        "segment_dbbmm, errors and criterion", _call(_with_errors, criterion=STABLE_CRITERION)
    ),
    Operation("segment_dbbmm, 10 segments", _fixed_count),
    Operation("DbbmmSolver.solve_counts, up to 10", _all_counts),
    Operation(
        "segment_dbbmm, stable penalty", _call(segment_dbbmm, penalty="stable"), 100_000, False
    ),
    Operation("penalty_stability, 10 lines", _ten_lines),
    Operation(
        "penalty_stability, 40 to 50", _call(penalty_stability, penalties=(40, 50)), 100_000, False
    ),
    Operation("make_bridges", _call(make_bridges, location_error=3.0)),
    Operation("estimate_variance", _call(estimate_variance, location_error=3.0)),
    Operation("window_variance", _call(window_variance, location_error=3.0, max_gap=math.inf)),
    Operation("confidence_intervals", _of_result(DbbmmSegmentation.confidence_intervals)),
    Operation("dBBMM breakpoint_intervals", _of_result(DbbmmSegmentation.breakpoint_intervals)),
    Operation("home_range", _of_result(lambda result: home_range(result).areas)),
    Operation("home_range, contours", _of_result(lambda result: home_range(result).contours)),
    Operation("classify_segments", _of_result(classify_segments)),
    Operation("dBBMM trace", _of_result(lambda r: TableTrace(r.solver, r.penalty, None))),
    Operation("dBBMM trace, two rows", _trace_row),
]


def changing_track(bridges: int, changes: int | None = None) -> Trajectory:
    """Brownian motion with variances 1, 4, 16 and 64, which change every 100 to 300 bridges, or
    so many times in all."""
    random = np.random.default_rng(0)
    if changes is None:
        lengths = random.integers(100, 301, bridges // 100)
    else:
        lengths = np.full(changes + 1, bridges // (changes + 1) + 1)
    variances = 4.0 ** (np.cumsum(random.integers(1, 4, len(lengths))) % 4)
    deviations = np.sqrt(INTERVAL * np.repeat(variances, 2 * lengths)[: 2 * bridges + 1])
    x, y = np.cumsum(deviations * random.normal(size=(2, 2 * bridges + 1)), axis=1)
    return Trajectory.from_xy(x, y, INTERVAL * np.arange(len(x)), simulated=True)


def run_changepoint(track: Trajectory, repeats: int, *penalties: float) -> tuple[float, Ints]:
    """R's CPU seconds and answer. It is handed the bridges' estimates, which we have to compute."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "estimates")
        make_bridges(track).residuals.estimates.tofile(path)
        command = ["Rscript", str(R_SCRIPT), str(path), str(repeats), *map(repr, penalties)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    seconds, *numbers = output.split()
    return float(seconds), np.array(numbers, np.float64).astype(np.int64)


def _has_changepoint() -> bool:
    probe = ["Rscript", "-e", "library(changepoint)"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode
    )


def _against_changepoint() -> Iterator[Comparison]:
    for work, track, goal in (
        ("dBBMM, 10⁶ bridges, frequent changes", changing_track(1_000_000), 5),
        ("dBBMM, 10⁵ bridges, 10 changes", changing_track(100_000, changes=10), 100),
    ):
        ours = _call(segment_dbbmm, **PLAIN)(track)
        result = segment_dbbmm(track, **PLAIN)
        seconds, breakpoints = run_changepoint(track, 2, result.penalty)
        np.testing.assert_array_equal(result.rows[1:-1], breakpoints)
        yield Comparison(work, "R changepoint (PELT)", best_time(ours), seconds, goal)

    track = changing_track(100_000)
    penalties = (math.log(100_000), 10 * math.log(100_000))
    ours = partial(penalty_stability, track, penalties, **PLAIN)
    seconds, changes = run_changepoint(track, 1, *penalties)
    np.testing.assert_array_equal(ours().counts - 1, np.unique(changes)[::-1])
    work = "Every optimum for penalties ln n to 10 ln n, 10⁵ bridges"
    yield Comparison(work, "R changepoint (CROPS)", best_time(ours, 1), seconds, 15)


def _against_plain() -> Iterator[Comparison]:
    changing, stopping = changing_track(50_000), stops_and_moves(100_000)
    collar = _as_from_a_collar(changing)
    stable = _call(segment_dbbmm, criterion=STABLE_CRITERION)
    goose = _call(segment, rules=goose_recipe(0.1))
    for work, prepare, track, goal in (
        ("dBBMM with its defaults", _call(segment_dbbmm), changing, 1 / 8),
        ("dBBMM with its defaults, as from a collar", _call(segment_dbbmm), collar, 1 / 8),
        ("dBBMM with location errors", _call(_with_errors), changing, 1 / 30),
        ("dBBMM with a stable criterion", stable, changing, 1 / 30),
        ("The goose recipe with tolerance=0.1", goose, stopping, 1 / 30),
    ):
        plain = best_time(_call(segment_dbbmm, **PLAIN)(track), 9)
        ours = best_time(prepare(track), 5)
        yield Comparison(f"{work}, 10⁵ fixes", "the thesis's dBBMM", ours, plain, goal)


def _within_limits() -> Iterator[Comparison]:
    for work, call in (
        ("its defaults", "b.segment_dbbmm(track)"),
        ("errors and a stable criterion", "b._with_errors(track, criterion=b.STABLE_CRITERION)"),
    ):
        code = f"import benchmarks.dbbmm as b; track = b.changing_track(500_000); {call}"
        yield memory_comparison(f"dBBMM with {work}, 10⁶ fixes", code, limit=500)
    solver = DbbmmSolver(_as_from_a_collar(changing_track(50_000)))
    seconds = best_time(partial(solver.solve, 30.0))
    yield Comparison("Another penalty for the dBBMM, 10⁵ fixes", "the limit", seconds, 0.1, goal=1)
    results = [segment_dbbmm(part) for part in pieces(stops_and_moves(100_000), 10)]
    seconds = best_time(lambda: [home_range(result).to_dataframe() for result in results], 1)
    yield Comparison("Home ranges of 10 migrants, 10⁵ fixes", "the limit", seconds, 5.0, goal=1)
    try:
        ricky = datasets.load_ricky(quiet=True)
    except datasets.DataUnavailable:
        print("Skipping the fisher Ricky: his track can't be had.", file=sys.stderr)
        return
    seconds = best_time(_call(window_variance, location_error=RICKY_ERROR)(ricky))
    yield Comparison("Windowed variance of the fisher Ricky", "the limit", seconds, 1.0, goal=1)


def comparisons() -> list[Comparison]:
    """Our times from the `Trajectory` to the result. Both sides must give the same answer."""
    found = [*_against_plain(), *_within_limits()]
    if _has_changepoint():
        return [*_against_changepoint(), *found]
    print("Skipping R's changepoint: no Rscript with that package is on PATH.", file=sys.stderr)
    return found

"""The behaviour classes of one or many animals, and how many there should be."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...checks import check_count
from ...trajectory.units import format_number
from ..likelihood import fit_parts
from ..options import MOST_CLASSES, check_class_names, checked_penalty
from ..result import DbbmmSegmentation
from ..solver import DbbmmSolver
from .fitting import fit_variances
from .grouping import best_runs
from .pooling import Pool, class_penalty, pool_bridges
from .results import Results, by_name
from .speeds import class_speeds

# Further starts for the fit spread the classes between these quantiles of the bridges' variances.
# The last finds rest where a collar takes few fixes in it.
START_QUANTILES = ((0.05, 0.95), (0.05, 0.5), (0.5, 0.95), (0.01, 0.5))
# Classes whose variances are closer than this ratio are one behaviour under two names.
LEAST_CONTRAST = 2.0
LEAST_GAIN = 0.1


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BehaviourClasses:
    """What `classify_segments` returns: the classes, and each track cut into them.

    Attributes:
        names: The classes' names, from the lowest variance up.
        variances: Their Brownian variances, in m²/s.
        segmentations: Each track's segmentation by name, whose states are these classes.
        information: For each number of classes that was tried, the value that it was judged by.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> classes = ts.dbbmm.classify_segments(ts.segment_dbbmm(track))
        >>> list(classes.speeds)
        ['low variance', 'medium variance', 'high variance']
    """

    names: tuple[str, ...]
    variances: Floats
    segmentations: dict[str, DbbmmSegmentation]
    information: dict[int, float]

    def __len__(self) -> int:
        return len(self.names)

    @property
    def segmentation(self) -> DbbmmSegmentation:
        """The classified segmentation, if there is only one."""
        if len(self.segmentations) > 1:
            raise ValueError(f"Choose from `segmentations`: {list(self.segmentations)}.")
        return next(iter(self.segmentations.values()))

    @cached_property
    def speeds(self) -> dict[str, float]:
        """Each class's typical speed over all the animals, as `class_speeds` gives it."""
        return class_speeds(self.segmentations)

    def as_dict(self) -> dict[str, float]:
        """The value for `segment_dbbmm`'s `classes`, to keep or to use on other tracks."""
        return dict(zip(self.names, self.variances.tolist(), strict=True))

    def to_dataframe(self) -> pd.DataFrame:
        """The time budget: a row for each animal and class, with its share of the observed time.

        `duration` includes the time that is `unobserved`, in which the class is only a guess.
        """
        rows = []
        for animal, result in self.segmentations.items():
            fitted, ends = result.bridge_counts > 0, result.breakpoints
            codes = result.state_codes[fitted]
            durations = np.diff(result.track.time[ends])
            totals = np.bincount(codes, durations[fitted], len(self))
            silent = result.track.unobserved_time(ends[:-1], ends[1:])
            unobserved = np.bincount(codes, silent[fitted], len(self))
            columns = {
                "individual": animal,
                "class": self.names,
                "variance": self.variances,
                "typical_speed": list(self.speeds.values()),
                "segments": np.bincount(codes, minlength=len(self)),
                "duration": totals,
                "unobserved": unobserved,
                "share": (totals - unobserved) / (totals - unobserved).sum(),
            }
            rows.append(pd.DataFrame(columns))
        return pd.concat(rows, ignore_index=True)

    def __repr__(self) -> str:
        result = next(iter(self.segmentations.values()))
        speed_unit = f"{result.track.length_unit}/{result.track.time_unit}"
        parts = (
            f"{name} at {format_number(self.speeds[name])} {speed_unit} "
            f"({variance:.3g} {result.variance_unit})"
            for name, variance in self.as_dict().items()
        )
        return f"<BehaviourClasses: {', '.join(parts)}>"


def classify_segments(
    results: Results,
    n_classes: int | None = None,
    *,
    max_classes: int = 5,
    penalty: float | None = None,
    names: Sequence[str] | None = None,
) -> BehaviourClasses:
    """Find a few variances that serve all the tracks, and cut each track again with just those.

    Results of the default model are classified by their steps, which tell rest from activity
    better than bridges do. Look at the classes' `speeds` before you name them.

    Args:
        results: One or more results of `segment_dbbmm`, or a study of them.
        n_classes: The number of classes. By default it is the K for which the best grouping of the
            segments has the least -2 log L + penalty × K + 2 ln K × segments.
        max_classes: The most classes to try, if their number is not given.
        penalty: What one more class costs there. By default it is 2 ln n, for n fixes in all.
        names: The classes' names, from the lowest variance up. They fix the number too.

    Returns:
        The classes, with their speeds, the time budget and the new segmentations.

    Raises:
        ValueError: If the tracks don't show as many distinct classes as were asked for.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> classes = ts.dbbmm.classify_segments(ts.segment_dbbmm(track), names=["rest", "active"])
        >>> classes.to_dataframe()["class"].tolist()
        ['rest', 'active']
    """
    named = {name: _in_model_for_classes(result) for name, result in by_name(results).items()}
    if names is not None:
        check_class_names(names)
        if n_classes not in (None, len(names)):
            raise ValueError(f"There are {len(names)} names for {n_classes} classes.")
        n_classes = len(names)
    most = max_classes if n_classes is None else n_classes
    check_count("The number of classes", most, at_least=1, at_most=MOST_CLASSES)
    given = list(named.values())
    pool = pool_bridges(given)
    segments = len(pool.variances)
    if n_classes is not None and n_classes > segments:
        raise _too_many(n_classes, f"that takes as many segments, but there are {segments}")

    counts = range(n_classes or 1, min(most, segments) + 1)
    residuals, rows = pool.sorted_segments()
    fits = {k: fit_parts(residuals, cuts) for k, cuts in best_runs(residuals, rows, counts).items()}
    fixes = sum(len(result.track) for result in given)
    penalty = 2 * math.log(fixes) if penalty is None else checked_penalty(penalty)
    constant = sum(result.solver.bridges.constant for result in given)
    information = {
        count: float(costs.sum()) + constant + penalty * count + 2 * math.log(count) * segments
        for count, (_, costs) in fits.items()
    }

    # A behaviour that varies more in itself must differ more from the next to be found unasked.
    dispersion = 1.0 if n_classes else float(np.median([result.dispersion for result in given]))
    contrast = LEAST_CONTRAST * dispersion
    for count in _worth_trying(information, dispersion):
        variances = fit_variances(
            pool.residuals, pool.penalties, _starts(pool, fits[count][0]), contrast
        )
        if variances is None:
            continue
        classes = dict(zip(names or _default_names(count), variances.tolist(), strict=True))
        segmentations = {name: _cut_again(result, classes) for name, result in named.items()}
        if set(classes) <= {state for result in segmentations.values() for state in result.states}:
            return BehaviourClasses(
                names=tuple(classes),
                variances=variances,
                segmentations=segmentations,
                information=information,
            )
    raise _too_many(most, "one of them would be empty, or hardly differ from another")


def _worth_trying(information: dict[int, float], dispersion: float) -> list[int]:
    """The numbers of classes, the best first.

    A real animal has a continuum of variances, in which one more class always pays. So as the
    dispersion rises from 1 to 2, each class must bring up to `LEAST_GAIN` of what all of them gain.
    """
    counts, gains = list(information), -np.diff(list(information.values()))
    least = LEAST_GAIN * min(dispersion - 1, 1) * gains.clip(0).sum()
    most = np.flatnonzero(gains > least).max(initial=-1) + 2
    return sorted(counts[:most], key=information.__getitem__)


def _starts(pool: Pool, grouped: Floats) -> list[Floats]:
    """Variances to start the fit from: those of the best grouping, and others evenly spread."""
    weights = np.diff(pool.rows)
    ends = np.quantile(pool.variances, START_QUANTILES, weights=weights, method="inverted_cdf")
    return [grouped, *(np.geomspace(low, high, len(grouped)) for low, high in ends)]


def _too_many(count: int, reason: str) -> ValueError:
    return ValueError(
        f"These tracks don't show {count} classes: {reason}. Ask for fewer, or leave the number "
        "to the data."
    )


def _in_model_for_classes(result: DbbmmSegmentation) -> DbbmmSegmentation:
    """The result, or the same analysis under "steps" if the model was left to us."""
    solver = result.solver
    assert isinstance(solver, DbbmmSolver)
    if solver.options.model != "auto" or solver.model == "steps":
        return result
    in_steps = solver.with_model("steps")
    if result.n_segments is not None:
        return in_steps.solve_count(result.n_segments)
    return in_steps.solve("auto" if result.has_automatic_penalty else result.penalty)


def _cut_again(result: DbbmmSegmentation, classes: dict[str, float]) -> DbbmmSegmentation:
    """The track cut with the result's own options and these classes."""
    assert isinstance(result.solver, DbbmmSolver)
    solver = result.solver.with_classes(classes)
    if result.n_segments is None:
        return solver.solve(class_penalty(result))
    return solver.solve_count(result.n_segments)


def _default_names(count: int) -> tuple[str, ...]:
    if count == 1:
        return ("one behaviour",)
    between = [f"medium variance {k}" for k in range(1, count - 1)]
    return ("low variance", *(["medium variance"] if count == 3 else between), "high variance")

"""The behaviour classes of one or many animals, and how many there should be."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints
from ...checks import check_count
from ..likelihood import Residuals, fit_parts
from ..options import MOST_CLASSES, check_class_names, checked_penalty
from ..result import DbbmmSegmentation
from ..solver import DbbmmSolver
from .fitting import fit_variances
from .grouping import best_runs
from .results import Results, by_name

# Further starts for the fit spread the classes between these quantiles of the bridges' variances.
# The last finds rest where a collar takes few fixes in it.
START_QUANTILES = ((0.05, 0.95), (0.05, 0.5), (0.5, 0.95), (0.01, 0.5))
# Classes whose variances are closer than this ratio are one behaviour under two names.
LEAST_CONTRAST = 1.2


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BehaviourClasses:
    """Class k is called `names[k]` and has the variance `variances[k]`, from the lowest up.

    `segmentations` are the tracks by name, cut into these classes. `information` holds the value
    by which the number of classes was chosen, for each number that was tried.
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
                "segments": np.bincount(codes, minlength=len(self)),
                "duration": totals,
                "unobserved": unobserved,
                "share": (totals - unobserved) / (totals - unobserved).sum(),
            }
            rows.append(pd.DataFrame(columns))
        return pd.concat(rows, ignore_index=True)

    def __repr__(self) -> str:
        unit = next(iter(self.segmentations.values())).variance_unit
        parts = (f"{name} {v:.3g}" for name, v in zip(self.names, self.variances, strict=True))
        return f"<BehaviourClasses: {', '.join(parts)} {unit}>"


def classify_segments(
    results: Results,
    n_classes: int | None = None,
    *,
    max_classes: int = 5,
    penalty: float | None = None,
    names: Sequence[str] | None = None,
) -> BehaviourClasses:
    """Find a few variances that serve all the results' tracks, and cut each track with just those.

    Unless `n_classes` or `names` fix it, the number K up to `max_classes` is that for which the
    best grouping of the results' segments has the least

        -2 log L + penalty × K + 2 ln K × segments.

    The last term pays for naming each segment's class. Without it, the noise among many segments
    of one behaviour would pay for splitting it. `penalty` is 2 ln n by default, for n fixes in all.
    """
    named = by_name(results)
    given = list(named.values())
    if names is not None:
        check_class_names(names)
        if n_classes not in (None, len(names)):
            raise ValueError(f"There are {len(names)} names for {n_classes} classes.")
        n_classes = len(names)
    most = max_classes if n_classes is None else n_classes
    check_count("The number of classes", most, at_least=1, at_most=MOST_CLASSES)
    pooled = _pooled_residuals(given)
    residuals, rows, variances = _sorted_segments(given, pooled)
    segments = len(variances)
    if n_classes is not None and n_classes > segments:
        raise ValueError(f"{n_classes} classes need as many segments, but there are {segments}.")

    counts = range(n_classes or 1, min(most, segments) + 1)
    fits = {k: fit_parts(residuals, cuts) for k, cuts in best_runs(residuals, rows, counts).items()}
    fixes = sum(len(result.track) for result in given)
    penalty = 2 * math.log(fixes) if penalty is None else checked_penalty(penalty)
    constant = sum(result.solver.bridges.constant for result in given)
    information = {
        count: float(costs.sum()) + constant + penalty * count + 2 * math.log(count) * segments
        for count, (_, costs) in fits.items()
    }
    count = min(information, key=information.__getitem__)

    ends = np.quantile(variances, START_QUANTILES, weights=np.diff(rows), method="inverted_cdf")
    starts = [fits[count][0], *(np.geomspace(low, high, count) for low, high in ends)]
    fitted = fit_variances(pooled, np.concatenate([_change_penalties(r) for r in given]), starts)
    if names is not None and (fitted[1:] < LEAST_CONTRAST * fitted[:-1]).any():
        raise ValueError(
            f"These tracks don't show {len(names)} classes: two of them get nearly the same "
            "variance. Name fewer, or try another model. If the tag records in bursts, "
            "keep one fix of each."
        )
    classes = dict(
        zip(_default_names(count) if names is None else names, fitted.tolist(), strict=True)
    )
    return BehaviourClasses(
        names=tuple(classes),
        variances=fitted,
        segmentations={name: _cut_again(result, classes) for name, result in named.items()},
        information=information,
    )


def _pooled_residuals(results: list[DbbmmSegmentation]) -> Residuals:
    """The bridges of all tracks in turn, with a typical track's floor."""
    parts = [result.solver.bridges.residuals for result in results]
    return parts[0]._replace(
        estimates=np.concatenate([part.estimates for part in parts]),
        offsets=np.concatenate([part.offsets for part in parts]),
        floor=float(np.median([part.floor for part in parts])),
    )


def _change_penalties(result: DbbmmSegmentation) -> Floats:
    """What a change of class costs before each bridge. After a gap it is free."""
    bridges = result.solver.bridges
    penalty = result.penalty if result.n_segments is None else 2 * result.solver.bic_penalty
    penalties = np.full(len(bridges), penalty)
    penalties[bridges.stretch_rows[:-1]] = 0.0
    return penalties


def _cut_again(result: DbbmmSegmentation, classes: dict[str, float]) -> DbbmmSegmentation:
    """The track cut with the result's own options and these classes."""
    assert isinstance(result.solver, DbbmmSolver)
    solver = result.solver.with_classes(classes)
    if result.n_segments is None:
        return solver.solve(result.penalty)
    return solver.solve_count(result.n_segments)


def _sorted_segments(
    results: list[DbbmmSegmentation], pooled: Residuals
) -> tuple[Residuals, Ints, Floats]:
    """All segments from the lowest variance up: their bridges, where they meet, their variances."""
    counts = np.concatenate([np.diff(result.rows) for result in results])
    variances = np.concatenate([result.variances[result.bridge_counts > 0] for result in results])
    order = np.argsort(variances, kind="stable")
    ends = np.cumsum(counts)[order]
    return *pooled.runs(ends - counts[order], ends), variances[order]


def _default_names(count: int) -> tuple[str, ...]:
    if count == 1:
        return ("one behaviour",)
    between = [f"medium variance {k}" for k in range(1, count - 1)]
    return ("low variance", *(["medium variance"] if count == 3 else between), "high variance")

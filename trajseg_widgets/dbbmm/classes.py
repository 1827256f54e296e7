"""Behaviour classes: a few variances that the segments of one or many animals share."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..checks import check_count
from ..segmentation import GAP, GAP_STATE
from .bridges import Terms
from .grouping import best_runs
from .likelihood import fit_parts
from .result import DbbmmSegmentation
from .solver import checked_penalty

Results = DbbmmSegmentation | Mapping[str, DbbmmSegmentation] | Iterable[DbbmmSegmentation]

UNCLASSIFIED = "unclassified"
MOST_CLASSES = 20


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BehaviourClasses:
    """Class k is called `names[k]` and has the variance `variances[k]`, from the lowest up.

    `segmentations` are the given ones by name, with the classes as their states. `information`
    holds the criterion's value for each number of classes that was tried.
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

    def to_dataframe(self) -> pd.DataFrame:
        """The time budget: a row for each animal and class, with its share of the time."""
        rows = []
        for animal, result in self.segmentations.items():
            fitted = result.bridge_counts > 0
            codes = result.state_codes[fitted]
            durations = np.diff(result.track.time[result.breakpoints])[fitted]
            totals = np.bincount(codes, durations, len(self))
            columns = {
                "individual": animal,
                "class": self.names,
                "variance": self.variances,
                "segments": np.bincount(codes, minlength=len(self)),
                "duration": totals,
                "share": totals / totals.sum(),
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
    """Group segments into classes that each have one variance, in about O(n).

    Sorted by variance, the segments are cut into classes as a track is cut into segments. Unless
    `n_classes` or `names` fix it, the number K up to `max_classes` has the least

        -2 log L + penalty × K + 2 ln K × segments.

    The last term pays for naming each segment's class. Without it, the noise among many segments
    of one behaviour would pay for splitting it. `penalty` is 2 ln n by default, for n fixes in all.
    """
    named = _by_name(results)
    if names is not None:
        n_classes = len(_checked_names(names, n_classes))
    most = max_classes if n_classes is None else n_classes
    check_count("The number of classes", most, at_least=1, at_most=MOST_CLASSES)
    terms, order, rows = _sorted_bridges(list(named.values()))
    if n_classes is not None and n_classes > len(order):
        raise ValueError(f"{n_classes} classes need as many segments, but there are {len(order)}.")

    runs = enumerate(best_runs(terms, rows, min(most, len(order))), start=1)
    cuts = {count: class_rows for count, class_rows in runs if n_classes in (None, count)}
    fits = {count: fit_parts(terms, class_rows) for count, class_rows in cuts.items()}
    fixes = sum(len(result.track) for result in named.values())
    penalty = 2 * math.log(fixes) if penalty is None else checked_penalty(penalty)
    constant = sum(result.solver.bridges.constant for result in named.values())
    information = {
        count: float(costs.sum()) + constant + penalty * count + 2 * math.log(count) * len(order)
        for count, (_, costs) in fits.items()
    }
    best = min(information, key=information.__getitem__)

    classes = np.empty(len(order), np.int64)
    classes[order] = np.searchsorted(cuts[best], rows[:-1], side="right") - 1
    chosen = _default_names(best) if names is None else tuple(names)
    parts = np.split(classes, np.cumsum([len(result.rows) - 1 for result in named.values()])[:-1])
    return BehaviourClasses(
        names=chosen,
        variances=fits[best][0],
        segmentations={
            name: _with_classes(result, part, chosen)
            for (name, result), part in zip(named.items(), parts, strict=True)
        },
        information=information,
    )


def _sorted_bridges(results: list[DbbmmSegmentation]) -> tuple[Terms, Ints, Ints]:
    """All bridges in the order of their segments' variances, that order, and the segments' rows."""
    all_terms = [result.solver.bridges.terms for result in results]
    counts = np.concatenate([np.diff(result.rows) for result in results])
    variances = np.concatenate([result.variances[result.bridge_counts > 0] for result in results])
    order = np.argsort(variances, kind="stable")
    rows = np.append(0, np.cumsum(counts[order]))
    moves = np.cumsum(counts)[order] - rows[1:]
    bridges = np.arange(rows[-1]) + np.repeat(moves, counts[order])
    estimates = np.concatenate([terms.estimates for terms in all_terms])[bridges]
    offsets = np.concatenate([terms.offsets for terms in all_terms])[bridges]
    return Terms(estimates, offsets, max(terms.floor for terms in all_terms)), order, rows


def _with_classes(
    result: DbbmmSegmentation, classes: Ints, names: tuple[str, ...]
) -> DbbmmSegmentation:
    codes = np.where(result.state_codes == GAP, GAP, len(names))
    codes[result.bridge_counts > 0] = classes
    spare = (UNCLASSIFIED,) if (codes == len(names)).any() else ()
    return replace(result, state_names=names + spare, state_codes=codes)


def _default_names(count: int) -> tuple[str, ...]:
    if count == 1:
        return ("one behaviour",)
    between = [f"medium variance {k}" for k in range(1, count - 1)]
    return ("low variance", *(["medium variance"] if count == 3 else between), "high variance")


def _checked_names(names: Sequence[str], n_classes: int | None) -> Sequence[str]:
    if isinstance(names, str) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"names must be a list of texts, not {names!r}.")
    if len({*names, GAP_STATE, UNCLASSIFIED}) < len(names) + 2:
        raise ValueError(f"names must differ, also from {GAP_STATE!r} and {UNCLASSIFIED!r}.")
    if n_classes not in (None, len(names)):
        raise ValueError(f"There are {len(names)} names for {n_classes} classes.")
    return names


def _by_name(results: Results) -> dict[str, DbbmmSegmentation]:
    if isinstance(results, Mapping):
        given = list(results.values())
    else:
        given = list(results) if isinstance(results, Iterable) else [results]
    if not given or not all(isinstance(result, DbbmmSegmentation) for result in given):
        raise TypeError("classify_segments takes one or more results of segment_dbbmm.")
    if len(units := {result.variance_unit for result in given}) > 1:
        raise ValueError(f"Variances in {' and '.join(sorted(units))} can't share classes.")
    names = list(results) if isinstance(results, Mapping) else [r.track.name for r in given]
    if len(set(names)) < len(names):
        names = [f"{name} #{number}".strip() for number, name in enumerate(names)]
    return dict(zip(names, given, strict=True))

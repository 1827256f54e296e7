"""Table 1 of Porikli (2004): every metric's response to ten pairs of patterns."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..parallel import Progress, map_jobs
from ..trajectory import Trajectory
from .distances import distance
from .metric import CONVENTIONAL_METRICS, HMM_METRICS, Metric
from .requirements import UnequalDurations

Pairs: TypeAlias = Mapping[str, tuple[Trajectory, Trajectory]]

SYMBOLS = {
    **dict(zip(("m8", "m9", "m10"), HMM_METRICS, strict=True)),
    **{f"m{number}": name for number, name in enumerate(CONVENTIONAL_METRICS, start=1)},
}
"""The metrics by the paper's symbols, in the order of its columns."""

STRAY_FIX = "one stray fix"
UNEVEN_FRAMES = "an uneven frame rate"

_NONE = (np.nan,) * 6
_PRINTED = {
    "opposite": (0.123, 1.000, 0.001, 1.000, 1.000, 1.000, 0.055, 1.000, 1.000, 0.001),
    "translation": (0.356, 0.001, 0.006, 0.283, 0.001, 0.287, 1.000, 0.148, 0.002, 0.573),
    "crossing": (1.000, 0.370, 0.002, 0.707, 0.502, 0.721, 0.016, 0.707, 0.677, 1.000),
    "circling": (0.008, 0.105, 0.000, 0.449, 0.143, 0.491, 0.000, 0.355, 0.403, 0.000),
    "perturbation": (0.001, 0.027, 0.012, 0.017, 0.000, 0.018, 0.001, 0.014, 0.417, 0.139),
    "phase shift": (0.073, 0.001, 0.002, 0.107, 0.008, 0.123, 0.029, 0.085, 0.020, 0.226),
    "wait": (0.069, 0.071, 0.316, *_NONE, 0.001),
    "loop": (0.389, 0.529, 0.775, *_NONE, 0.001),
    "speed up": (0.001, 0.214, 1.000, *_NONE, 0.003),
    "partial": (0.198, 0.001, 0.002, *_NONE, 0.000),
}


def printed_table_one(swap_m6_m7: bool = False) -> pd.DataFrame:
    """The numbers of Table 1 as Porikli (2004) prints them.

    Args:
        swap_m6_m7: True swaps those two columns, which makes them fit the paper's text. The default
            is False.

    Returns:
        A row for each pattern and a column for each metric, with NaN for a dash.

    Example:
        >>> float(ts.similarity.printed_table_one().at["crossing", "m9"])
        0.37
    """
    table = pd.DataFrame.from_dict(_PRINTED, orient="index", columns=list(SYMBOLS))
    if swap_m6_m7:
        table = table.assign(m6=table["m7"], m7=table["m6"])
    return table.rename_axis("pattern")


@dataclass(frozen=True, eq=False, repr=False)
class TableOne:
    """Porikli's Table 1, as `recompute_table_one` measures it.

    Args:
        distances: A row for each seed and pattern, with NaN where a metric doesn't apply.
        probes: The same for two cases that §5 discusses outside its table: the first pattern with
            one fix astray, and with two frames in five dropped.
        noise: The distance from each case's first track to another noisy copy of it, which is what
            a metric says when there is no difference to find.

    Example:
        >>> table = ts.similarity.recompute_table_one(ts.datasets.pattern_pairs, seeds=2)
        >>> table.to_dataframe().shape
        (10, 10)
    """

    distances: pd.DataFrame
    probes: pd.DataFrame
    noise: pd.DataFrame

    @property
    def normalised(self) -> pd.DataFrame:
        """`distances` over the largest of their column for that seed, as in the paper."""
        return self.distances / self.distances.groupby("seed").transform("max")

    def to_dataframe(self, statistic: str = "mean") -> pd.DataFrame:
        """The table as the paper lays it out, with each column divided by its largest value.

        Args:
            statistic: What to take over the seeds: "mean" (the default), "std", "min" or the like.

        Returns:
            A row for each pattern and a column for each metric.
        """
        return self.normalised.groupby("pattern", sort=False).agg(statistic)

    def compare_with_paper(self) -> pd.DataFrame:
        """Each column's correlation with the printed one, under both readings of m6 and m7."""
        ours = self.to_dataframe()
        return pd.DataFrame(
            {
                "as printed": ours.corrwith(printed_table_one()),
                "m6 and m7 swapped": ours.corrwith(printed_table_one(swap_m6_m7=True)),
            }
        )

    def __repr__(self) -> str:
        return self.to_dataframe().to_string(float_format="{:.3f}".format, na_rep="-")

    def _repr_html_(self) -> str:
        return self.to_dataframe().to_html(float_format="{:.3f}".format, na_rep="–")


def recompute_table_one(
    patterns: Callable[[int], Pairs],
    seeds: int | Iterable[int] = 50,
    *,
    progress: Progress = True,
    options: Metric | Mapping[str, Metric] | None = None,
) -> TableOne:
    """Measure the ten metrics of Porikli's Table 1 on pairs of patterns.

    Args:
        patterns: A function from a seed to the pairs by name, such as `datasets.pattern_pairs`.
        seeds: How many draws of the noise, or which. The default is 50. At least two are needed,
            since each is also another's noisy copy.
        progress: True, the default, shows a bar during long work, and False shows none. A function
            is called with the jobs done and the jobs in all.
        options: A `Metric` whose options every column takes, or one for each of some columns, keyed
            by symbols such as "m9". By default all have the library's defaults.

    Returns:
        A `TableOne`.

    Example:
        >>> table = ts.similarity.recompute_table_one(ts.datasets.pattern_pairs, seeds=2)
        >>> table.to_dataframe()["m9"].idxmax()
        'opposite'
    """
    seeds = list(range(seeds) if isinstance(seeds, int) else dict.fromkeys(seeds))
    if len(seeds) < 2:
        raise ValueError("Table 1 needs at least two seeds, to tell a response from noise.")
    drawn = [patterns(seed) for seed in seeds]
    with_copies = list(zip(drawn, drawn[1:] + drawn[:1], strict=True))
    given = options if isinstance(options, Mapping) else dict.fromkeys(SYMBOLS, options)
    metrics = [
        replace(given.get(symbol) or Metric(), name=name) for symbol, name in SYMBOLS.items()
    ]
    measure = partial(_measure_seed, metrics)
    tables = map_jobs(measure, with_copies, progress=progress, description="Table 1")
    kinds = zip(*tables, strict=True)
    return TableOne(*(pd.concat(kind, keys=seeds, names=["seed", "pattern"]) for kind in kinds))


def _measure_seed(metrics: list[Metric], drawn: tuple[Pairs, Pairs]) -> list[pd.DataFrame]:
    pairs, others = drawn
    copies = {name: (pairs[name][0], others[name][0]) for name in pairs}
    track, copy = next(iter(copies.values()))
    fixes = np.arange(len(copy))
    strayed = replace(copy, x=copy.x + (fixes == len(copy) // 2) * np.ptp(copy.x) / 4)
    probes = {STRAY_FIX: (track, strayed), UNEVEN_FRAMES: (track, copy.take(fixes % 5 < 3))}
    copies |= dict.fromkeys(probes, (track, copy))
    return [_measure(kind, metrics) for kind in (pairs, probes, copies)]


def _measure(pairs: Pairs, metrics: list[Metric]) -> pd.DataFrame:
    def cell(a: Trajectory, b: Trajectory, metric: Metric) -> float:
        try:
            return distance(a, b, metric)
        except UnequalDurations:
            return np.nan

    rows = [[cell(a, b, metric) for metric in metrics] for a, b in pairs.values()]
    return pd.DataFrame(rows, list(pairs), list(SYMBOLS))

"""The claims of Porikli (2004, §5), each as a test of the recomputed Table 1."""

import operator
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from .table_one import STRAY_FIX, UNEVEN_FRAMES, TableOne

ABOVE_NOISE = 3.0
SMALL_SHARE = 0.05
ALIKE_CORRELATION = 0.8
MOST_SEEDS = 0.9

HMM = ["m8", "m9", "m10"]
FIX_BY_FIX = ["m1", "m2", "m3", "m4", "m5", "m7"]
UNEQUAL_DURATIONS = ["wait", "loop", "speed up", "partial"]
RELATIONS = {">": operator.gt, "<": operator.lt, "=": operator.eq}


class Responses(NamedTuple):
    """One seed's rows of `TableOne.distances` and `.probes` together, and what to judge them by."""

    distance: pd.DataFrame
    share: pd.DataFrame
    noise: pd.DataFrame


class Claim(NamedTuple):
    """What the paper says. It holds for a seed if `measure` stands in `relation` to `bound`."""

    text: str
    quantity: str
    relation: str
    bound: float
    measure: Callable[[Responses], float]


def _identifies(subject: str, metrics: list[str], pattern: str) -> Claim:
    def over_noise(table: Responses) -> float:
        return table.distance.loc[pattern, metrics].sum() / table.noise.loc[pattern, metrics].sum()

    return Claim(f"{subject} identifies {pattern}", "over noise", ">", ABOVE_NOISE, over_noise)


def _each_identified(metric: str, *patterns: str) -> list[Claim]:
    return [_identifies(metric, [metric], pattern) for pattern in patterns]


def _blind(metric: str, pattern: str) -> Claim:
    text, quantity = f"{metric} is blind to {pattern}", "share of its largest"
    return Claim(text, quantity, "<", SMALL_SHARE, lambda table: table.share.at[pattern, metric])


def _responds_most(metric: str, *patterns: str) -> Claim:
    def lead(table: Responses) -> float:
        column = table.share[metric]
        return column[list(patterns)].min() / column.drop(list(patterns)).max()

    text = f"{metric} responds most to {' and '.join(patterns)}"
    return Claim(text, "over the best of the rest", ">", 1, lead)


def _alike(first: str, second: str, *but: str) -> Claim:
    def correlation(table: Responses) -> float:
        return table.share[first].drop(list(but)).corr(table.share[second])

    text = f"{first} behaves like {second}" + (f", but for {' and '.join(but)}" if but else "")
    return Claim(text, "correlation", ">", ALIKE_CORRELATION, correlation)


def _measured_cells(text: str, metrics: list[str], share: float) -> Claim:
    def measured(table: Responses) -> float:
        return np.isfinite(table.distance.loc[UNEQUAL_DURATIONS, metrics].to_numpy()).mean()

    return Claim(text, "share of pairs measured", "=", share, measured)


def _greatest_correlation(table: Responses) -> float:
    return max(table.share[a].corr(table.share[b]) for a, b in combinations(HMM, 2))


def _least_mixed_response(table: Responses) -> float:
    ratio = table.distance[HMM].sum(axis=1) / table.noise[HMM].sum(axis=1)
    return ratio[table.share.index].min()


CLAIMS = (
    _alike("m2", "m1"),
    _alike("m3", "m1"),
    _blind("m4", "crossing"),
    *_each_identified("m5", STRAY_FIX),
    *(_blind("m6", pattern) for pattern in ("opposite", "wait", "speed up")),
    *(_blind("m7", pattern) for pattern in ("translation", "phase shift")),
    _alike("m7", "m1", "translation", "phase shift"),
    _measured_cells("m1 to m5 and m7 need equal durations", FIX_BY_FIX, 0),
    _measured_cells("m8 to m10 take unequal durations", HMM, 1),
    *(_identifies("m8 + m9 + m10", HMM, pattern) for pattern in UNEQUAL_DURATIONS),
    *_each_identified(
        "m8", "crossing", "translation", "phase shift", "loop", "partial", "opposite"
    ),
    _responds_most("m9", "opposite"),
    *_each_identified("m9", "crossing", "loop", "circling"),
    _responds_most("m10", "speed up", "loop"),
    *_each_identified("m10", UNEVEN_FRAMES),
    Claim(
        "m8, m9 and m10 respond to different patterns",
        "greatest correlation",
        "<",
        ALIKE_CORRELATION,
        _greatest_correlation,
    ),
    Claim(
        "their mixture identifies every pattern",
        "least over noise",
        ">",
        ABOVE_NOISE,
        _least_mixed_response,
    ),
)


def check_claims(table: TableOne) -> pd.DataFrame:
    """Test each claim of Porikli (2004, §5) against a recomputed Table 1.

    "Over noise" is a distance divided by the mean distance between two noisy copies of one track.

    Args:
        table: The result of `recompute_table_one`.

    Returns:
        A row for each claim. `test` is how the claim is read, `median` the measured quantity over
        the seeds, and `seeds` the share of them that pass. It `holds` if nine in ten do.

    Example:
        >>> table = ts.similarity.recompute_table_one(ts.datasets.pattern_pairs, seeds=2)
        >>> bool(ts.similarity.check_claims(table).at["m6 is blind to opposite", "holds"])
        True
    """
    distances, shares = pd.concat([table.distances, table.probes]), table.normalised
    noise = table.noise.groupby("pattern").mean()
    seeds = [
        Responses(distances.xs(seed), shares.xs(seed), noise)
        for seed in shares.index.unique("seed")
    ]
    rows = {}
    for claim in CLAIMS:
        values = np.array([claim.measure(responses) for responses in seeds])
        passing = RELATIONS[claim.relation](values, claim.bound).mean()
        rows[claim.text] = {
            "test": f"{claim.quantity} {claim.relation} {claim.bound:g}",
            "median": np.median(values),
            "seeds": passing,
            "holds": passing >= MOST_SEEDS,
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("claim")

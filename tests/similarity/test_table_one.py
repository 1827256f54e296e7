from dataclasses import replace

import pytest

from trajseg_widgets.datasets import pattern_pairs
from trajseg_widgets.similarity import check_claims, printed_table_one, recompute_table_one


@pytest.fixture(scope="module")
def table():
    return recompute_table_one(pattern_pairs, seeds=2)


def test_the_patterns_are_those_of_the_table():
    pairs = pattern_pairs(0)
    assert list(pairs) == printed_table_one().index.tolist()
    assert [len(a) == len(b) == 100 for a, b in pairs.values()] == [True] * 6 + [False] * 4
    first_x = [pattern_pairs(seed)["loop"][0].x[0] for seed in (0, 0, 1)]
    assert first_x[0] == first_x[1] != first_x[2]


def test_the_table_has_the_papers_shape_once_m6_and_m7_are_swapped(table):
    ours = table.to_dataframe()
    assert ours.isna().equals(printed_table_one(swap_m6_m7=True).isna())
    assert (table.normalised.groupby("seed").max() == 1).all(axis=None)
    agreement = table.compare_with_paper().loc[["m6", "m7"]]
    assert (agreement["m6 and m7 swapped"] > agreement["as printed"]).all()


def test_verdicts_follow_the_numbers(table):
    claims = ["m9 responds most to opposite", "m6 is blind to opposite", "m8 identifies crossing"]
    assert check_claims(table).loc[claims, "holds"].all()
    altered = table.distances.assign(m9=table.distances["m10"], m6=table.distances["m1"])
    altered["m8"] = table.noise["m8"]
    assert not check_claims(replace(table, distances=altered)).loc[claims, "holds"].any()


def test_one_seed_is_refused():
    with pytest.raises(ValueError, match="two seeds"):
        recompute_table_one(pattern_pairs, seeds=1)

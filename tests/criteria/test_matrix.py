import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajseg_widgets.criteria import StartStopMatrix


@st.composite
def dense_pairs(draw):
    size = draw(st.integers(1, 14))
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    return np.triu(random.random((2, size, size)) < draw(st.sampled_from([0, 0.3, 0.7, 1])), 1)


@given(dense_pairs())
def test_algebra_gives_the_canonical_blocks_of_the_dense_result(pair):
    a, b = pair
    left, right = map(StartStopMatrix.from_dense, pair)
    for found, expected in [(left & right, a & b), (left | right, a | b), (~left, np.triu(~a, 1))]:
        np.testing.assert_array_equal(found.to_dense(), expected)
        np.testing.assert_equal(found.blocks, StartStopMatrix.from_dense(expected).blocks)


@given(dense_pairs())
def test_queries_match_the_dense_matrix(pair):
    dense = pair[0]
    matrix = StartStopMatrix.from_dense(dense)
    fixes = range(len(dense))
    assert matrix.stability == sum(np.diff(dense[:stop, stop]).sum() for stop in fixes)
    for fix in fixes:
        stops = np.flatnonzero(dense[fix])
        assert matrix.valid_stops(fix).tolist() == stops.tolist()
        assert matrix.furthest_stops()[fix] == stops.max(initial=fix)
        starts = [start for first, last in matrix.row(fix) for start in range(first, last + 1)]
        assert starts == np.flatnonzero(dense[:, fix]).tolist()


def test_fixes_outside_the_track_and_unequal_sizes_are_refused():
    small, large = (StartStopMatrix.from_dense(np.ones((size, size))) for size in (3, 4))
    with pytest.raises(IndexError, match="0 to 2"):
        small[0, 3]
    with pytest.raises(ValueError, match="3 and 4 fixes"):
        small & large

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trajseg_widgets as ts
from tests.similarity.naive import best_matching, planar, walk
from trajseg_widgets.similarity import Metric, elastic


@settings(max_examples=60)
@given(st.integers(0, 10_000), st.integers(1, 25), st.integers(1, 25))
def test_frechet_and_dtw_match_their_recursions(seed, n, m):
    a, b = (path - path.mean(axis=0) for path in (walk(seed, n), walk(seed + 1, m)))
    for metric, join in (("frechet", max), ("dtw", math.hypot)):
        assert ts.distance(planar(a), planar(b), metric) == pytest.approx(best_matching(a, b, join))


@settings(max_examples=30)
@given(st.integers(0, 10_000), st.integers(1, 25), st.integers(1, 25))
def test_the_best_links_run_in_order_and_give_the_distance(seed, n, m):
    a, b = (path - path.mean(axis=0) for path in (walk(seed, n), walk(seed + 1, m)))
    for metric, join in (("frechet", max), ("dtw", np.linalg.norm)):
        links = elastic.best_links(a.T.copy(), b.T.copy(), Metric(metric))
        assert links[[0, -1]].tolist() == [[0, 0], [n - 1, m - 1]]
        assert set(map(tuple, np.diff(links, axis=0))) <= {(0, 1), (1, 0), (1, 1)}
        lengths = np.linalg.norm(a[links[:, 0]] - b[links[:, 1]], axis=1)
        assert join(lengths) == pytest.approx(ts.distance(planar(a), planar(b), metric))


@pytest.mark.parametrize("metric", ["frechet", "dtw"])
def test_a_long_table_is_filled_in_batches_between_which_ctrl_c_is_heard(metric, monkeypatch):
    a, b, calls, fill = planar(walk(0, 40)), planar(walk(1, 30)), [], elastic._fill
    whole = ts.distance(a, b, metric)
    monkeypatch.setattr(elastic, "CELLS_AT_A_TIME", 300)
    monkeypatch.setattr(elastic, "_fill", lambda *batch: calls.append(fill(*batch)))
    assert (ts.distance(a, b, metric), len(calls)) == (whole, 7)


def test_the_frechet_distance_on_the_globe_is_in_metres_and_has_no_seam():
    a, b = (ts.Trajectory.from_lonlat([x, x], [0, 0.01], [0, 1]) for x in (179.995, -179.995))
    assert ts.distance(a, b, "frechet") == pytest.approx(1113, rel=0.005)

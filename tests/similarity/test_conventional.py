import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trajseg_widgets as ts
from tests.similarity.naive import (
    aligned_distance,
    area_by_regions,
    area_by_scanlines,
    planar,
    walk,
)
from trajseg_widgets.similarity import align, area, area_between

seeds, norms = st.integers(0, 10_000), st.sampled_from([1, 1.5, 2, 3, np.inf])


@settings(max_examples=25)
@given(seeds, norms, st.integers(1, 12))
def test_statistics_of_the_displacements(seed, norm, length):
    a, b = walk(seed, length), walk(seed + 1, length)
    d = sorted(np.linalg.norm(p - q, norm) for p, q in zip(a, b, strict=True))
    mean = sum(d) / length
    expected = {
        "mean": mean,
        "variance": sum((value - mean) ** 2 for value in d) / length,
        "median": (d[length // 2] + d[(length - 1) // 2]) / 2,
        "min": d[0],
        "max": d[-1],
    }
    ours = {name: ts.distance(planar(a), planar(b), name, norm=norm) for name in expected}
    assert ours == pytest.approx(expected)


def test_geographic_displacements_cross_the_antimeridian():
    a, b = (ts.Trajectory.from_lonlat([lon] * 2, [0, 0], [0, 1]) for lon in (179.5, -179.5))
    assert ts.distance(a, b, "mean") == pytest.approx(111_319.5, rel=1e-5)


@settings(max_examples=20)
@given(seeds, norms)
def test_alignment_matches_a_search_of_every_shift(seed, norm):
    a, b = walk(seed, 12), walk(seed + 1, 12)
    found = align(planar(a), planar(b), norm)
    assert found.distance == pytest.approx(aligned_distance(a, b, norm, reach=3), rel=1e-5)


def test_alignment_reveals_the_shift():
    path = walk(0, 50)
    found = align(planar(path[5:45]), planar(path[:40] + np.array([3, -4])))
    assert (found.distance, found.east, found.north, found.fixes) == pytest.approx(
        (0, -3, 4, 5), abs=1e-9
    )


@settings(max_examples=10)
@given(seeds)
def test_area_matches_scanlines(seed):
    a, b = (np.random.default_rng(seed + k).normal(size=(9 + k, 2)) for k in (0, 1))
    a[[0, -1]], b[[0, -1]] = [[-3, 0], [3, 0]], [[-3, 1], [3, 1]]
    expected = area_by_scanlines(np.vstack([a, b[::-1]]))
    assert area_between(planar(a), planar(b)) == pytest.approx(expected, rel=2e-3)
    assert area_between(planar(a), planar(b[::-1])) == pytest.approx(expected, rel=2e-3)


@settings(max_examples=40)
@given(seeds, st.booleans())
def test_area_matches_the_regions_also_where_steps_overlap(seed, on_whole_pixels):
    a, b = np.random.default_rng(seed).uniform(0, 4, (2, 25, 2)).round(0 if on_whole_pixels else 9)
    expected = area_by_regions(area.outline_of(a, b))
    assert area_between(planar(a), planar(b)) == pytest.approx(expected)


def test_area_of_plain_shapes():
    assert area_between(planar([[0, 0], [4, 0]]), planar([[0, 2], [1, 2], [4, 2]])) == 8
    tangle = np.random.default_rng(0).normal(size=(30, 2))
    assert area_between(planar(tangle), planar(tangle[::-1])) == 0
    assert area_between(planar([[0, 0]]), planar([[1, 1]])) == 0
    assert area_between(planar(np.ones((5, 2))), planar(np.ones((5, 2)))) == 0


def test_quadratic_work_is_refused():
    noise = planar(np.random.default_rng(0).normal(size=(40_000, 2)))
    with pytest.raises(ValueError, match="Lower max_shift"):
        align(noise, noise)
    with pytest.raises(ValueError, match="cross about"):
        area_between(noise[:20_000], noise[20_000:])


def test_resampling_lets_unequal_durations_be_compared():
    a, b = (planar(np.linspace([0, y], [9, y], n)) for y, n in ((0, 10), (2, 31)))
    assert ts.distance(a, b, "max", resample=20) == pytest.approx(2)

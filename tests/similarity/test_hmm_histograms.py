"""The HMM distance on histograms sees which values occur, and not when."""

import numpy as np
import pytest

import trajseg_widgets as ts
from tests.similarity.naive import planar


def of_steps(speeds, headings):
    steps = np.column_stack([speeds * np.sin(headings), speeds * np.cos(headings)])
    return planar(np.vstack([[0, 0], steps.cumsum(axis=0)]))


def two_legs(seed, speeds=(1, 3), headings=(0, 2)):
    noise = np.random.default_rng(seed).normal(0, 0.1, (2, 80))
    return of_steps(np.repeat(speeds, 40) + noise[0], np.repeat(headings, 40) + noise[1])


@pytest.mark.parametrize("feature", ["speed", "orientation"])
def test_the_order_of_the_steps_counts_for_the_sequence_but_not_for_the_histogram(feature):
    track = two_legs(0)
    backwards = planar(np.vstack([[0, 0], np.column_stack(track.steps)[::-1].cumsum(axis=0)]))
    assert ts.distance(track, backwards, f"hmm_{feature}_histogram") == pytest.approx(0, abs=1e-9)
    assert ts.distance(track, backwards, f"hmm_{feature}") > 5


@pytest.mark.parametrize("metric", ["hmm_speed_histogram", "hmm_orientation_histogram"])
def test_other_values_are_far_though_their_mean_is_the_same(metric):
    alike, other = two_legs(1), two_legs(2, speeds=(2, 2), headings=(1, 1))
    assert ts.distance(two_legs(0), other, metric) > 20 * ts.distance(two_legs(0), alike, metric)


@pytest.mark.parametrize("seam", np.arange(4) * np.pi / 2)
def test_the_orientation_histogram_has_no_seam(seam):
    a, b = (of_steps(1, np.repeat([seam + off, seam + 2], 30)) for off in (-0.02, 0.02))
    assert ts.distance(a, b, "hmm_orientation_histogram") < 0.05

import numpy as np
import pytest
from scipy.stats import wasserstein_distance

import trajseg_widgets as ts
from tests.similarity.naive import planar, walk
from trajseg_widgets.similarity import feature_histograms, track_features

CORNER = planar(
    [[0, 0], [0, 4], [-3, 4]], [0, 1, 2], attributes={"width": [1, 1, 4], "height": [2] * 3}
)
STILL = planar([[0, 0]], attributes={"width": [4], "height": [2]})


def test_features_of_a_corner_and_of_a_point():
    table = track_features({"corner": CORNER, "still": STILL})
    orientation = 2 * np.pi - np.arctan2(3, 4)
    assert table.loc["corner"].tolist() == pytest.approx([3, 2, 7, 5, orientation, 3.5])
    assert table.loc["still"].tolist() == pytest.approx([1, 0, 0, 0, np.nan, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("feature", "bins", "corner", "still"),
    [
        ("speed", 4, [0, 0, 0, 1], [1, 0, 0, 0]),
        ("orientation", 4, [0.5, 0, 0, 0.5], [0.25] * 4),
        ("size", 2, [2 / 3, 1 / 3], [0, 1]),
        ("aspect_ratio", 2, [2 / 3, 1 / 3], [0, 1]),
        ("location", 2, [0, 1 / 3, 1 / 3, 1 / 3], [0, 0, 1, 0]),
    ],
)
def test_histograms_share_their_bins(feature, bins, corner, still):
    histograms = feature_histograms([CORNER, STILL], feature, bins)
    corner, still = np.array(corner), np.array(still)
    assert histograms.to_dataframe().to_numpy() == pytest.approx(np.array([corner, still]))
    overlap, affinity = np.minimum(corner, still).sum(), np.sqrt(corner * still).sum()
    assert histograms.distances("intersection").iloc[0, 1] == pytest.approx(1 - overlap)
    assert histograms.distances().iloc[0, 1] == pytest.approx(np.sqrt(1 - affinity))


@pytest.mark.parametrize("seed", range(4))
def test_the_speed_histogram_metric_is_the_earth_movers_distance(seed):
    a, b = planar(walk(seed, 65)), planar(walk(seed + 9, 33))
    expected = wasserstein_distance(a.attribute("speed")[:-1], b.attribute("speed")[:-1])
    assert ts.distance(a, b, "speed_histogram") == pytest.approx(expected)


def test_the_location_histogram_metric_measures_a_move():
    paths = walk(0), walk(0) + np.array([30, 40])
    assert ts.distance(*map(planar, paths), "location_histogram") == pytest.approx(50, rel=0.01)
    frame = ts.trajectory.LocalFrame((10, 60))
    on_earth = [ts.Trajectory.from_lonlat(*frame.unproject(*p.T), np.arange(40)) for p in paths]
    assert ts.distance(*on_earth, "location_histogram") == pytest.approx(50, rel=0.1)

import math

import numpy as np
import pyproj
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tests.criteria import naive
from tests.criteria.strategies import tracks
from trajseg_widgets import criteria as c
from trajseg_widgets.trajectory import Trajectory

SIZE = 700
FIXES = np.arange(SIZE)
NOISE = np.random.default_rng(0).normal(size=(SIZE, 2)) @ [1, 1j]
LONG_WINDOWS = {
    "drift": 0.1 * FIXES + 0.3 * NOISE,
    "stop": 3.5 * NOISE,
    "walk": np.cumsum(NOISE),
    "circle": 10.01 * np.exp(0.013j * FIXES),
    "bends": np.cumsum(0.2 * np.exp(1j * np.cumsum(0.016 + 0.008 * np.sin(FIXES / 40)))),
    "helix": 8 * np.exp(0.7j * FIXES) + 0.02 * FIXES,
    "repeats": np.repeat(np.cumsum(7 * NOISE[:10]), SIZE // 10),
}


def planar(points):
    return Trajectory.from_xy(points.real, points.imag, np.arange(len(points)))


def radius_by_geos(track, start, stop):
    points = np.column_stack([track.x, track.y])[start : stop + 1]
    return shapely.minimum_bounding_radius(shapely.multipoints(points))


@pytest.mark.parametrize("shape", LONG_WINDOWS)
@pytest.mark.parametrize("directions", [None, 3, 20])
def test_long_windows_are_valid_and_cannot_grow(shape, directions):
    track = planar(LONG_WINDOWS[shape])
    matrix = c.Disk(10, directions=directions).matrix(track)
    loosest = 10 / math.cos(math.pi / (2 * directions)) if directions else 10
    for stop in range(1, SIZE, 3):
        ((first, last),) = matrix.row(stop) or [(stop, stop - 1)]
        assert last == stop - 1
        assert radius_by_geos(track, first, stop) <= loosest + 1e-6
        assert first == 0 or radius_by_geos(track, first - 1, stop) > 10


def test_the_approximation_overlooks_a_fix_that_is_extreme_in_no_direction():
    track = planar(np.array([1, 1j, 0.9 + 0.9j, -1, -1j]))
    assert c.Disk(1, directions=2).matrix(track)[0, 4]
    assert not c.Disk(1).matrix(track)[0, 4]


@given(tracks(), st.sampled_from([1e-90, 1, 1e90]))
def test_enclosing_circles_are_the_smallest_at_any_scale(track, scale):
    centre, radius = naive.smallest_circle(track.x, track.y)
    scaled = planar(scale * (track.x + 1j * track.y))
    circles = c.segment(scaled, c.Disk(99 * scale)).circles
    assert circles.radius[0] / scale == pytest.approx(radius)
    assert complex(circles.x[0], circles.y[0]) / scale == pytest.approx(centre, abs=1e-7)


@pytest.mark.parametrize("centre", [(5, 0), (179.99, 70), (30, 89.999), (-60, -45)])
@pytest.mark.parametrize("radius", [0.5, 30e3, 3000e3])
def test_radii_are_measured_on_the_ground(centre, radius):
    geod = pyproj.Geod(ellps="WGS84")
    azimuths = np.arange(40) * 137.5
    distances = np.where(np.arange(40) % 3, radius, radius / 2)
    lon, lat, _ = geod.fwd(*(np.full(40, degrees) for degrees in centre), azimuths, distances)
    track = Trajectory.from_lonlat(lon, lat, np.arange(40))
    assert not c.Disk(0.995 * radius).matrix(track)[0, 39]
    circles = c.segment(track, c.Disk(1.005 * radius)).circles
    assert circles.radius == pytest.approx([radius], rel=0.005)
    assert geod.inv(*centre, circles.x[0], circles.y[0])[2] < 0.005 * radius


@given(tracks(max_fixes=14), st.sampled_from([0, 1, 1.5, 2.5]), st.integers(1, 5))
def test_outliers_match_the_definition(track, radius, outliers):
    disk = c.Disk(radius, outliers=outliers)
    np.testing.assert_array_equal(disk.matrix(track).to_dense(), naive.matrix(disk, track))
    result = c.segment(track, disk)
    for number, found in enumerate(result.outliers):
        part = slice(result.breakpoints[number], result.breakpoints[number + 1] + 1)
        assert found == naive.fewest_beyond_disk(track.x[part], track.y[part], radius)
    assert result.circles.radius.max() <= radius + naive.ROUNDING


@pytest.mark.parametrize("shape", ["drift", "stop", "walk", "helix"])
def test_long_windows_with_an_outlier_are_valid_and_cannot_grow(shape):
    points = LONG_WINDOWS[shape][:300] + 50 * (FIXES[:300] % 97 == 60)
    matrix = c.Disk(10, outliers=1).matrix(planar(points))

    def least_radius(start, stop):
        window = np.column_stack([points.real, points.imag])[start : stop + 1]
        others = np.array([np.delete(window, outlier, 0) for outlier in range(len(window))])
        return shapely.minimum_bounding_radius(shapely.linestrings(others)).min()

    for stop in range(9, 300, 17):
        ((first, _),) = matrix.row(stop)
        assert least_radius(first, stop) <= 10 + 1e-6
        assert first == 0 or least_radius(first - 1, stop) > 10


def test_one_spike_does_not_cut_a_stop_in_two():
    track = planar(NOISE + 5000 * (FIXES == 400))
    assert len(c.segment(track, c.Disk(5) | c.MaxPoints(2))) == 4
    result = c.segment(track, c.Disk(5, outliers=2))
    assert (len(result), result.outlier_fixes.tolist()) == (1, [400])
    assert result.circles.radius[0] < 5


def test_outliers_are_limited():
    with pytest.raises(ValueError, match="outliers must be at most 5"):
        c.Disk(1, outliers=6)
    with pytest.raises(ValueError, match="Leave out directions"):
        c.Disk(1, outliers=1, directions=4)


def test_a_sweep_in_pieces_gives_that_of_the_whole_track():
    x, y = np.random.default_rng(0).standard_t(2, (2, 10_000)).cumsum(axis=1)
    track, disk = Trajectory.from_xy(x, y, np.arange(len(x))), c.Disk(15, outliers=2)
    whole = disk.sweep(track, c.MatrixCache()).longest_valid()
    np.testing.assert_array_equal(disk.matrix(track).blocks.first, whole[1:])

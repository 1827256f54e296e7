import numpy as np
import pytest
from pyproj import Geod

import trajseg_widgets as ts

LON, LAT = np.linspace(170, 200, 100), np.linspace(-10, 40, 100)


@pytest.mark.parametrize("make", [ts.Trajectory.from_lonlat, ts.Trajectory.from_xy])
def test_offsets_take_a_single_fix_on_either_side(make):
    track, fixes = make(LON, LAT, range(100)), np.arange(100)
    east, north = track.offsets(np.zeros(100, int), fixes)
    np.testing.assert_allclose(track.offsets(0, fixes), [east, north])
    np.testing.assert_allclose(track.offsets(0, 5), [east[5], north[5]])
    np.testing.assert_allclose(np.hypot(*track.offsets(fixes, 0)), np.hypot(east, north), 1e-6)
    assert isinstance(track.offsets(0, 5)[0], float)


def test_net_displacement_and_distances_are_geodesic():
    track = ts.Trajectory.from_lonlat(LON, LAT, range(100))
    expected = Geod(ellps="WGS84").inv(np.full(100, 170), np.full(100, -10), LON, LAT)[2]
    np.testing.assert_allclose(track.attribute("net_displacement"), expected, 1e-6, 1e-6)
    np.testing.assert_allclose(track.distances_from((170, -10)), expected, 1e-6, 1e-6)
    assert track.attribute_unit("net_displacement") == "m"


@pytest.mark.parametrize(("unit", "seconds"), [("s", 1), ("min", 60), ("h", 3600), ("ms", 1e-3)])
def test_gaps_and_silences_do_not_depend_on_the_unit_of_time(unit, seconds):
    steps = np.full(100, 600.0)
    steps[[20, 50]] = 5 * 3600, 10 * 86_400
    time = np.cumsum(steps) / seconds
    track = ts.Trajectory.from_xy(LON, LAT, time, time_unit=unit)
    assert (track.gaps.tolist(), track.silences.tolist()) == ([49], [19, 49])

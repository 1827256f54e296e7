import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pyproj import Geod

from trajseg_widgets import Trajectory
from trajseg_widgets.trajectory import LocalFrame

GEODESICS = Geod(ellps="WGS84")
longitudes, latitudes = st.floats(-180, 180), st.floats(-89.99, 89.99)
azimuths, exponents = st.floats(0, 359), st.floats(0, 7)


def angle_between(a, b):
    return abs((a - b + np.pi) % (2 * np.pi) - np.pi)


@given(longitudes, latitudes, azimuths, exponents)
@example(179.999, 70, 90, 3)
@example(10, 89.99, 0, 5.3)
@example(10, 0, 0, 5.9)
@example(10, 0, 45, 5.9)
def test_steps_follow_the_geodesic(lon, lat, azimuth, exponent):
    end_lon, end_lat, _ = GEODESICS.fwd(lon, lat, azimuth, 10**exponent)
    track = Trajectory.from_lonlat([lon, end_lon], [lat, end_lat], [0, 1])
    assert track.length == pytest.approx(10**exponent, rel=1e-5)
    assert angle_between(track.attribute("heading")[0], np.radians(azimuth)) < 1e-5


def test_a_step_from_the_pole_has_its_length():
    track = Trajectory.from_lonlat([30, -100], [90, 89.9], [0, 1])
    assert track.length == pytest.approx(GEODESICS.inv(30, 90, -100, 89.9)[2], rel=1e-6)


def test_a_geodesic_does_not_turn_although_its_heading_does():
    lon, lat = np.array(GEODESICS.npts(-30, 75, 120, 75, 30)).T
    track = Trajectory.from_lonlat(lon, lat, range(30))
    assert np.ptp(track.attribute("heading")[:-1]) > 2
    assert np.abs(track.attribute("turning_angle")[1:-1]).max() < 1e-4


def test_the_local_frame_has_no_seam_at_the_antimeridian():
    track = Trajectory.from_lonlat([179.9, 180.1], [60, 60], [0, 1])
    frame = LocalFrame.around([track])
    x, y = frame.project(track)
    assert x[1] - x[0] == pytest.approx(track.length, rel=1e-5)
    np.testing.assert_allclose(frame.unproject(x, y), [[179.9, -179.9], [60, 60]], atol=1e-7)


def test_planar_and_geographic_tracks_share_no_frame():
    columns = [0, 1], [0, 1], [0, 1]
    with pytest.raises(ValueError, match="geographic and planar"):
        LocalFrame.around([Trajectory.from_xy(*columns), Trajectory.from_lonlat(*columns)])

import math

import numpy as np
import pandas as pd
import pytest
import shapely
from pyproj import Geod

from tests.dbbmm.naive import brownian
from trajseg_widgets import Trajectory, segment_dbbmm
from trajseg_widgets.dbbmm import classify_segments, home_range, window_variance


def summed_normals(track, variances, error, x, y, moments):
    """The density at the points of a grid, one normal distribution at a time."""
    steps = np.repeat(np.flatnonzero(~np.isnan(variances)), moments)
    share = (np.arange(len(steps)) % moments + 0.5) / moments
    duration = np.diff(track.time)[steps]
    spread = duration * share * (1 - share) * variances[steps]
    spread = (spread + error**2 * (share**2 + (1 - share) ** 2))[:, None]
    across, up = (
        np.exp(-((axis - (c[steps] + share * np.diff(c)[steps])[:, None]) ** 2) / (2 * spread))
        for axis, c in ((x, track.x), (y, track.y))
    )
    density = (up * duration[:, None] / spread).T @ across
    return density / density.sum()


def counted_areas(density, cell):
    shares = np.sort(density, axis=None)[::-1].cumsum() / density.sum()
    return np.searchsorted(shares, [0.5, 0.95]) * cell**2


@pytest.mark.parametrize("seed", range(4))
def test_the_distribution_is_the_sum_of_the_bridges(seed):
    random = np.random.default_rng(seed)
    variances = np.repeat(10 ** random.uniform(0, 1.5, 4), 6)
    track = brownian(variances, seed, random.uniform(0.2, 4, 25).cumsum())
    found = home_range(track, variances, location_error=1.0)
    expected = summed_normals(track, variances, 1.0, found.x, found.y, 300)
    assert np.abs(found.density - expected).sum() < 0.01
    assert list(found.areas.values()) == pytest.approx(
        counted_areas(expected, found.cell_size), rel=0.01
    )


def test_a_resting_animal_has_the_circles_of_a_normal_distribution():
    # Errors of δ and a variance of 2δ²/T make the spread δ² at every moment.
    found = home_range(brownian(np.zeros(10)), 18.0, location_error=3.0, levels=[0.5, 0.9])
    circles = {level: -2 * math.pi * 9 * math.log(1 - level) for level in (0.5, 0.9)}
    assert found.areas == pytest.approx(circles, rel=0.01)
    assert found.to_dataframe().loc[0.9, "area"] == found.area(0.9)
    assert found.contours[0.9].area == pytest.approx(circles[0.9], rel=0.01)
    assert found.contours[0.9].contains(found.contours[0.5])


@pytest.mark.parametrize("place", [(180.0, 10.0), (20.0, 75.0)])
def test_areas_are_on_the_ground_and_contours_in_degrees(place):
    flat = brownian(np.full(200, 1e4))
    bearings, lengths = np.degrees(np.arctan2(flat.x, flat.y)), np.hypot(flat.x, flat.y)
    lon, lat, _ = Geod(ellps="WGS84").fwd(*(np.full(201, d) for d in place), bearings, lengths)
    found = home_range(segment_dbbmm(Trajectory.from_lonlat(lon, lat, flat.time)))
    assert found.areas == pytest.approx(home_range(segment_dbbmm(flat)).areas, rel=0.01)
    region = found.contours[0.95]
    assert region.is_valid
    inside = [shapely.contains_xy(region, lon + turn, lat) for turn in (-360, 0, 360)]
    assert np.any(inside, axis=0).mean() > 0.9


def test_segments_and_classes_have_their_own_ranges_and_gaps_have_none():
    time = np.arange(301.0) + 1e4 * (np.arange(301) > 200)
    track = brownian(np.repeat([0.01, 50, 0.01], 100), time=time, max_gap=10)
    result = classify_segments(segment_dbbmm(track), 2).segmentation
    assert home_range(result).duration == 299
    assert (
        home_range(result, segments=0).area(0.95) < home_range(result, segments=1).area(0.95) / 100
    )
    assert (
        home_range(result, segments="low variance").areas
        == home_range(result, segments=[0, -1]).areas
    )
    with pytest.raises(ValueError, match="No step has a variance"):
        home_range(result, segments=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variances": [1, 2]}, "each of the 40 steps"),
        ({"variances": -1}, "above zero"),
        ({"levels": [95]}, "share of the time"),
        ({"cell_size": 1e-9}, "at least"),
        ({"cell_size": math.inf}, "finite"),
        ({"levels": 95}, "share of the time"),
        ({"segments": 5}, "from 0 to 0"),
        ({"segments": "asleep"}, "one of"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        home_range(segment_dbbmm(brownian(np.ones(40))), **options)


@pytest.fixture(scope="module")
def leroy(shared_reference):
    fixes = pd.read_csv(shared_reference / "leroy_input.csv")
    used = pd.read_csv(shared_reference / "leroy_dbbmm_variance.csv")["interest"][:-1] == 1
    track = Trajectory.from_xy(fixes.x, fixes.y, fixes.t)
    return track, np.where(used, window_variance(track, location_error=20), np.nan)


def test_leroy_has_the_areas_of_r_move_on_its_50_metre_cells(leroy):
    areas = home_range(*leroy, location_error=20, cell_size=50).areas
    assert areas == pytest.approx({0.5: 2.8225e6, 0.95: 22.5825e6}, rel=0.02)


def test_the_default_grid_is_fine_enough_for_leroy(leroy):
    density = home_range(*leroy, location_error=20, cell_size=10).density
    default = home_range(*leroy, location_error=20)
    assert list(default.areas.values()) == pytest.approx(counted_areas(density, 10), rel=0.002)

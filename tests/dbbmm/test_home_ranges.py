import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shapely
from pyproj import Geod

from tests.dbbmm.naive import brownian, compiled, with_noise
from trajseg_widgets import Trajectory, read_track, segment_dbbmm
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


@pytest.mark.parametrize("cell_size", [None, 1.0, 1e4])
def test_the_least_and_the_greatest_level_have_a_region(cell_size):
    found = home_range(brownian(np.ones(50)), 1.0, cell_size=cell_size, levels=[1e-9, 0.999])
    assert found.density.sum() == pytest.approx(1)
    assert 0 < found.areas[1e-9] < found.areas[0.999]
    assert 0 < found.contours[1e-9].area <= found.contours[0.999].area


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


@pytest.mark.parametrize("pole", [90.0, -90.0])
@pytest.mark.parametrize("away", [0.0, 300.0])
def test_a_range_around_a_pole_is_a_valid_polygon(pole, away):
    x, y = np.random.default_rng(0).normal(size=(2, 300)) * 1000
    azimuths, lengths = np.degrees(np.arctan2(x + away, y)), np.hypot(x + away, y)
    lon, lat, _ = Geod(ellps="WGS84").fwd(np.zeros(300), np.full(300, pole), azimuths, lengths)
    found = home_range(Trajectory.from_lonlat(lon, lat, np.arange(300)), 1e6)
    for level, region in found.contours.items():
        assert region.is_valid
        to_plane = shapely.transform(region.segmentize(0.5), lambda p: on_polar_plane(*p.T))
        assert to_plane.area == pytest.approx(found.area(level), rel=0.03)


def on_polar_plane(lon, lat):
    distance, angle = 111_694 * (90 - np.abs(lat)), np.radians(lon)
    return np.column_stack([distance * np.cos(angle), distance * np.sin(angle)])


@pytest.mark.parametrize("hours", [10, 120])
def test_a_silence_adds_no_area(hours):
    track = brownian(np.ones(1500), time=120 * np.arange(1501.0))
    paused = Trajectory.from_xy(track.x, track.y, track.time + 3600 * hours * (track.time > 9e4))
    plain, found = home_range(segment_dbbmm(track)), home_range(segment_dbbmm(paused))
    assert found.areas == pytest.approx(plain.areas, rel=0.02)
    assert (plain.coverage, found.coverage) == pytest.approx((1, 50 / (50 + hours)), abs=1e-3)


def test_max_step_decides_which_steps_are_bridged():
    result = segment_dbbmm(brownian(np.ones(40), time=np.arange(41.0) + 99 * (np.arange(41) > 20)))
    assert [home_range(result, max_step=s).duration for s in (None, 99, 100)] == [39, 39, 139]
    assert home_range(segment_dbbmm(result.track, model="thesis")).coverage == 1


@compiled
@pytest.mark.parametrize("seed", range(3))
def test_bursts_of_noisy_fixes_get_the_range_of_their_true_variance(seed):
    time = np.tile([900.0] + [1.0] * 19, 60).cumsum()
    track = with_noise(brownian(np.ones(len(time) - 1), seed, time), 15, seed)
    expected = home_range(track, 1.0, location_error=15).areas
    assert home_range(segment_dbbmm(track)).areas == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize("distance", [3e3, 1e6])
def test_two_sites_far_apart_have_the_areas_of_a_fine_grid(distance):
    site = brownian(np.ones(200))
    x, time = np.append(site.x, site.x + distance), np.append(site.time, site.time + 1000)
    both = Trajectory.from_xy(x, np.append(site.y, site.y + distance), time, max_gap=10)
    found, alone = home_range(both, 1.0), home_range(site, 1.0, cell_size=0.1)
    for level, area in alone.areas.items():
        assert found.area(level) == pytest.approx(2 * area, rel=0.04)
        assert found.contours[level].is_valid
        assert found.contours[level].area == pytest.approx(2 * area, rel=0.06)


@compiled
def test_a_thousand_scattered_stops_have_a_thousand_times_the_area_of_one():
    site = brownian(np.ones(20))
    places = np.random.default_rng(0).uniform(0, 5e4, (2, 1_000, 1))
    x, y = (places + np.array([site.x, site.y])[:, None]).reshape(2, -1)
    time = (site.time + 1_000 * np.arange(1_000)[:, None]).ravel()
    found = home_range(Trajectory.from_xy(x, y, time, max_gap=10), 1.0)
    for level, area in home_range(site, 1.0, cell_size=0.1).areas.items():
        assert found.area(level) == pytest.approx(1_000 * area, rel=0.1)


@compiled
def test_one_far_fix_of_leroy_leaves_the_core_area_of_a_fine_grid(shared_data):
    track = read_track(shared_data / "animals" / "leroy.csv.gz")
    result = segment_dbbmm(replace(track, y=track.y + 10 * (np.arange(len(track)) == 400)))
    clean = home_range(segment_dbbmm(track), cell_size=8)
    assert home_range(result).areas == pytest.approx(clean.areas, rel=0.1)


@compiled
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
        ({"max_step": 0}, "above zero"),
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


@compiled
def test_the_default_grid_is_fine_enough_for_leroy(leroy):
    density = home_range(*leroy, location_error=20, cell_size=10).density
    default = home_range(*leroy, location_error=20)
    assert list(default.areas.values()) == pytest.approx(counted_areas(density, 10), rel=0.002)

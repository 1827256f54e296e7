"""Where the sun stands for an animal, by the Astronomical Almanac's low-precision formulas."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from .trajectory import Trajectory

# Noon on 1 January 2000, in days since 1970.
J2000 = 10_957.5
OBLIQUITY = np.radians(23.439)
# At sunrise the sun's centre is this far below the horizon, by refraction and its own radius.
SUNRISE_ALTITUDE = np.radians(-0.833)
# In seconds. Interpolating the sun over this long misplaces a sunrise by under a minute.
SUN_INTERVAL = 1_800


class Sun(NamedTuple):
    """`hours` is local solar time, counted from 1970 so that the sun is highest at 12 modulo 24.

    `height` is the sine of its altitude less that at sunrise: positive by day, negative by night.
    """

    hours: Floats
    height: Floats


def has_sun(track: Trajectory) -> bool:
    """Whether the track has the dates, longitudes and latitudes that tell where the sun was."""
    return track.is_geographic and track.has_dates


def sun_along(track: Trajectory, time: Floats) -> Sun:
    """The sun at each `time` since the first fix, seen from the track's interpolated position."""
    if not has_sun(track):
        fault = (
            "x and y. Read it with crs= if those are projected" if track.has_dates else "no dates"
        )
        raise ValueError(
            "Solar time takes dates, longitudes and latitudes, and "
            f"{track.name or 'this track'} has {fault}."
        )
    lon, lat = (np.interp(time, track.time, values) for values in (track.unwrapped_x, track.y))
    days = ((track.timestamps[0] - pd.Timestamp(0, tz="UTC")).total_seconds() + time) / 86_400

    mean_longitude = np.radians(280.460 + 0.9856474 * (days - J2000))
    anomaly = np.radians(357.528 + 0.9856003 * (days - J2000))
    longitude = mean_longitude + np.radians(1.915 * np.sin(anomaly) + 0.020 * np.sin(2 * anomaly))
    right_ascension = np.arctan2(np.cos(OBLIQUITY) * np.sin(longitude), np.cos(longitude))
    declination = np.arcsin(np.sin(OBLIQUITY) * np.sin(longitude))
    equation_of_time = (mean_longitude - right_ascension + np.pi) % (2 * np.pi) - np.pi

    hours = 24 * days + (lon + np.degrees(equation_of_time)) / 15
    hour_angle, latitude = np.radians(15 * (hours - 12)), np.radians(lat)
    height = np.sin(latitude) * np.sin(declination)
    height += np.cos(latitude) * np.cos(declination) * np.cos(hour_angle)
    return Sun(hours, height - np.sin(SUNRISE_ALTITUDE))


def sample_sun(track: Trajectory) -> tuple[Floats, Floats, Floats]:
    """Even moments along the track, with the solar hour and the darkness at each.

    The whole part of the darkness is 0 by day and 1 by night.
    """
    moments = np.linspace(0, track.duration, int(track.duration / SUN_INTERVAL) + 2)
    hours, height = sun_along(track, moments)
    return moments, hours, 1 - height / 2


def crossings(moments: Floats, values: Floats) -> tuple[Floats, Ints]:
    """When the interpolated `values` pass a whole number, and their whole part in between."""
    whole = np.floor(values).astype(np.int64)
    before = np.flatnonzero(np.diff(whole))
    passed = np.maximum(whole[before], whole[before + 1])
    share = (passed - values[before]) / (values[before + 1] - values[before])
    times = moments[before] + share * (moments[before + 1] - moments[before])
    return times, whole[np.append(0, before + 1)]


def night_time(track: Trajectory, firsts: Ints, lasts: Ints) -> Floats:
    """The time between sunset and sunrise from each first fix to its last."""
    moments, _, darkness = sample_sun(track)
    changes, is_night = crossings(moments, darkness)
    edges = np.concatenate([[0], changes, [track.duration]])
    night_so_far = np.append(0, np.cumsum(np.diff(edges) * is_night))
    until_first, until_last = np.interp(track.time[[firsts, lasts]], edges, night_so_far)
    return until_last - until_first

"""Journeys from one stop to the next, and round trips from one place."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..segmentation import Segmentation
from ..trajectory import Duration, Trajectory
from ..trajectory.place import Place
from ..trajectory.selection import fixes_of_ranges
from .sites import Sites

# In place of a site's number, where a trip has an end of the recording and no stop.
NO_SITE = -1


class Trips(NamedTuple):
    """One individual's trips, with a value for each in every array."""

    first_fix: Ints
    last_fix: Ints
    from_site: Ints
    to_site: Ints
    max_distance: Floats
    start_seen: Bools
    end_seen: Bools

    def long_enough(
        self, track: Trajectory, min_distance: float = 0, min_duration: Duration = 0
    ) -> "Trips":
        """Those that go at least so far and last at least so long."""
        durations = track.time[self.last_fix] - track.time[self.first_fix]
        shortest = track.to_time_units(min_duration, "min_duration") - track.time_slack
        is_kept = (self.max_distance >= min_distance) & (durations >= shortest)
        return Trips._make(values[is_kept] for values in self)


class Stops(NamedTuple):
    """One individual's stops, in order of time."""

    first_fix: Ints
    last_fix: Ints
    site: Ints
    start_seen: Bools
    end_seen: Bools


def _stops_by_individual(names: Iterable[str], stops: pd.DataFrame) -> dict[str, Stops]:
    columns, rows = (
        [stops[name].to_numpy() for name in Stops._fields],
        stops.groupby("individual").indices,
    )
    return {name: Stops(*(values[rows.get(name, [])] for values in columns)) for name in names}


def trips_between_stops(results: Mapping[str, Segmentation], sites: Sites) -> dict[str, Trips]:
    """What lies between each individual's stops, and before its first and after its last."""
    stops = _stops_by_individual(results, sites.stops)
    return {name: _between(result.track, stops[name]) for name, result in results.items()}


def _between(track: Trajectory, stops: Stops) -> Trips:
    firsts, lasts = np.append(0, stops.last_fix), np.append(stops.first_fix, len(track) - 1)
    origins, destinations = np.append(NO_SITE, stops.site), np.append(stops.site, NO_SITE)
    start_seen, end_seen = np.append(False, stops.end_seen), np.append(stops.start_seen, False)
    changes_site = (origins != destinations) & (origins != NO_SITE) & (destinations != NO_SITE)

    # Where stops at two sites share a fix, the trip is the longer of the steps on either side.
    touching, steps = np.flatnonzero(changes_site & (firsts == lasts)), track.derived("step_length")
    firsts[touching] -= steps[firsts[touching] - 1] > steps[firsts[touching]]
    lasts[touching] = firsts[touching] + 1
    silent_steps = track.silences.searchsorted(lasts) - track.silences.searchsorted(firsts)
    was_observed = silent_steps < lasts - firsts
    start_seen[touching] = end_seen[touching] = was_observed[touching]

    is_trip = (was_observed | changes_site) & (len(stops.site) > 0)
    firsts, lasts = firsts[is_trip], lasts[is_trip]
    fixes, begins = fixes_of_ranges(firsts, lasts)
    distances = np.hypot(*track.offsets(np.repeat(firsts, lasts - firsts + 1), fixes))
    farthest = np.maximum.reduceat(distances, begins)
    origins, destinations = origins[is_trip], destinations[is_trip]
    return Trips(
        firsts, lasts, origins, destinations, farthest, start_seen[is_trip], end_seen[is_trip]
    )


def trips_from(
    results: Mapping[str, Segmentation], sites: Sites, place: Place, radius: float | None
) -> dict[str, Trips]:
    """Each individual's round trips from a place.

    With no `radius`, that of the sites is used, and the stops around the place end a trip too. A
    colony is often spread over several sites, so there each animal's trips are from its own.
    """
    site = sites.number_at(place)
    if radius is not None:
        return {name: round_trips(results[name].track, place, radius, site) for name in results}
    # A site that is nobody's base, such as a kill or a pond, stands only for itself.
    bases = sites.bases if site == 0 or site in sites.bases.values() else {}
    places = {base: sites.place(base) for base in set(bases.values())} | {site: place}
    residents = defaultdict(list)
    for name, result in results.items():
        base = bases.get(name, site)
        is_neighbour = base != site and _is_part_of(place, places[base], result.track, sites.radius)
        residents[base if is_neighbour else site].append(name)
    trips = {
        name: round_trips(results[name].track, places[base], sites.radius, base, stops)
        for base, names in residents.items()
        for name, stops in _stops_by_individual(names, sites.stops_around(places[base])).items()
    }
    return {name: trips[name] for name in results}


def _is_part_of(colony: Place, base: Place, track: Trajectory, radius: float) -> bool:
    """Whether an animal's base is part of a colony: nearer to it than to where the animal goes.

    That is certain of whatever lies over twice as far from the base as the colony does. So most of
    the path of its round trips must lie out there.
    """
    from_base = track.distances_from(base)
    at_base = np.flatnonzero(from_base <= max(radius, from_base.min()))
    away = np.setdiff1d(np.arange(at_base[0], at_base[-1]), at_base, assume_unique=True)
    steps = track.derived("step_length")[away]
    apart = track[at_base[0] : at_base[0] + 1].distances_from(colony)[0]
    return bool(steps[from_base[away] > 2 * apart].sum() > steps.sum() / 2)


def round_trips(
    track: Trajectory, place: Place, radius: float, site: int = 1, stops: Stops | None = None
) -> Trips:
    """The excursions from the circle around `place`, each from its last fix there to the next.

    The fixes of `stops` count as in the circle too, and `site` is the place's number.
    """
    distances = track.distances_from(place)
    is_inside = distances <= radius
    if stops is not None:
        is_inside[fixes_of_ranges(stops.first_fix, stops.last_fix)[0]] = True
    is_silent = np.zeros(len(track) - 1, np.bool_)
    is_silent[track.silences] = True

    # A tag in a burrow or a den records nothing, so its last fix is taken on the way in.
    is_near = is_inside | (distances <= radius + _reach(track, is_inside, is_silent))
    stays = _at_both_ends(is_inside) | (is_silent & _at_both_ends(is_near))
    is_home = is_inside | np.append(stays, False) | np.append(False, stays)
    # The animal may have come home unseen during a gap, so no trip spans one.
    travels = ~stays & is_home.any()
    travels[track.gaps] = False

    goes_on = np.append(False, travels) & np.append(travels, False) & ~is_home
    firsts = np.flatnonzero(travels & ~goes_on[:-1])
    lasts = np.flatnonzero(travels & ~goes_on[1:]) + 1
    fixes, begins = fixes_of_ranges(firsts, lasts)
    return Trips(
        firsts,
        lasts,
        np.where(is_home[firsts], site, NO_SITE),
        np.where(is_home[lasts], site, NO_SITE),
        np.maximum.reduceat(distances[fixes], begins),
        is_inside[firsts] & ~is_silent[firsts],
        is_inside[lasts] & ~is_silent[lasts - 1],
    )


def _at_both_ends(holds: Bools) -> Bools:
    return holds[:-1] & holds[1:]


def _reach(track: Trajectory, is_inside: Bools, is_silent: Bools) -> float:
    """How far out a tag may fall silent or wake up: two long steps, as it may miss one fix."""
    steps = track.derived("step_length")[:-1][~is_silent & ~_at_both_ends(is_inside)]
    return 2 * float(np.quantile(steps, 0.9)) if len(steps) else 0.0


def trip_table(
    results: Mapping[str, Segmentation],
    trips: Mapping[str, Trips],
    min_distance: float,
    min_duration: Duration,
) -> pd.DataFrame:
    """A row for each trip that goes far enough and lasts long enough."""
    tables = []
    for name, found in trips.items():
        track = results[name].track
        kept = found.long_enough(track, min_distance, min_duration)
        first, last = kept.first_fix, kept.last_fix
        columns = {
            "individual": np.full(len(first), name, object),
            "trip": np.arange(1, len(first) + 1),
            "from_site": pd.arrays.IntegerArray(kept.from_site, kept.from_site == NO_SITE),
            "to_site": pd.arrays.IntegerArray(kept.to_site, kept.to_site == NO_SITE),
            "start": track.timestamps[first],
            "end": track.timestamps[last],
            "duration": track.time[last] - track.time[first],
            "unobserved": track.unobserved_time(first, last),
            "length": track.distance_along[last] - track.distance_along[first],
            "max_distance": kept.max_distance,
            "start_seen": kept.start_seen,
            "end_seen": kept.end_seen,
            "first_fix": first,
            "last_fix": last,
        }
        tables.append(pd.DataFrame(columns, copy=False))
    return pd.concat(tables, ignore_index=True).infer_objects()

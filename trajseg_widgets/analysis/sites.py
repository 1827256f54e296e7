"""Stops grouped into sites, across animals and visits."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..segmentation import Segmentation
from ..trajectory import LocalFrame, Trajectory, ground
from ..trajectory.place import Place
from ..trajectory.selection import fixes_of_ranges
from ..trajectory.sun import has_sun, night_time
from .stop_scale import stop_scale

Results = Mapping[str, Segmentation]

CENTRE = ["centre_x", "centre_y", "centre_z"]


@dataclass(frozen=True, eq=False)
class Sites:
    """`stops` are rows of a study's bouts, each with its `site`, in the order of the bouts.

    `places` has a row for each site, by number. A stop lies within `radius` of its site.
    `bases` has the site of each individual that keeps to one, such as its nest.
    """

    stops: pd.DataFrame
    places: pd.DataFrame
    radius: float
    bases: Mapping[str, int]

    @classmethod
    def find(
        cls, bouts: pd.DataFrame, results: Results, state: str | None, radius: float | None
    ) -> Self:
        """Group the bouts in `state`. A state that must stay near one place has that one site."""
        stops = bouts[bouts["state"] == state]
        columns = ["lon", "lat"] if "lon" in stops else ["x", "y"]
        bound = next(iter(results.values())).confinement(state)
        numbers = np.zeros(len(stops), np.int64)
        if bound and bound.place and radius is None:
            places, radius = pd.DataFrame([bound.place], columns=columns), bound.radius
        elif stops.empty:
            places, radius = stops[columns], 0.0
        else:
            tracks = [result.track for result in results.values()]
            LocalFrame.around(track[:1] for track in tracks)  # Refuses a mixture of units.
            radius = radius or (bound and bound.radius) or stop_scale(tracks).radius
            founders = _founders(stops[columns], stops["duration"].to_numpy(), radius)
            arrivals = stops.assign(founder=founders).sort_values(["start", *columns])
            by_arrival = pd.Index(arrivals["founder"].unique())
            places, numbers = stops[columns].iloc[by_arrival], by_arrival.get_indexer(founders)
        places = places.set_axis(pd.RangeIndex(1, len(places) + 1, name="site"))
        stops = stops.assign(site=numbers + 1)
        return cls(stops, places, radius, _bases(stops))

    def of(self, individuals: Collection[str]) -> Self:
        """The same sites, with only the stops of these individuals."""
        return replace(self, stops=self.stops[self.stops["individual"].isin(list(individuals))])

    def place(self, site: Any) -> Place:
        """Where a site is, or an error that says which sites there are."""
        if site not in self.places.index:
            count = len(self.places)
            known = f"The sites are numbered 1 to {count:,}" if count else "There are no stops"
            raise ValueError(f"There is no site {site!r}. {known}.")
        x, y = self.places.loc[int(site)]
        return float(x), float(y)

    def number_at(self, place: Place) -> int:
        """The nearest site within `radius` of a place, or 0 if there is none."""
        distances = _distances(self.places, place)
        return int(distances.argmin()) + 1 if (distances <= self.radius).any() else 0

    def stops_around(self, place: Place) -> pd.DataFrame:
        """The stops whose circle of `radius` overlaps the one around a place."""
        return self.stops[_distances(self.stops[self.places.columns], place) <= 2 * self.radius]

    def visit_table(self, results: Results) -> pd.DataFrame:
        """A row a stop, by site and then by time."""
        visits = self._measured(results).drop(columns=CENTRE)
        visits.insert(0, "site", visits.pop("site"))
        return visits.sort_values(["site", "start"], ignore_index=True)

    def site_table(self, results: Results) -> pd.DataFrame:
        """A row for each site that these individuals visited."""
        visits = self._measured(results).sort_values("start", kind="stable")
        # A stop that follows another at the same site shares a fix with it, and is no return.
        follows = visits["since_last_visit"] == 0
        visits["new_fixes"] = visits["fixes"] - follows
        visits["absence"] = visits["since_last_visit"].mask(follows)
        table = visits.groupby("site").agg(
            visits=("start", "size"),
            individuals=("individual", "nunique"),
            first_arrival=("start", "min"),
            last_departure=("end", "max"),
            duration=("duration", "sum"),
            median_duration=("duration", "median"),
            fixes=("new_fixes", "sum"),
            median_since_last_visit=("absence", "median"),
        )
        table["spread"] = _pooled_spread(visits)
        if "night_share" in visits:
            at_night = (visits["night_share"] * visits["duration"]).groupby(visits["site"]).sum()
            table["night_share"] = at_night / table["duration"]
        names: dict[int, dict[str, None]] = {site: {} for site in table.index}
        for site, name in zip(visits["site"].tolist(), visits["individual"].tolist(), strict=True):
            names[site][str(name)] = None
        table["names"] = pd.array(["; ".join(visitors) for visitors in names.values()], "str")
        return self.places.join(table, how="right").reset_index()

    def _measured(self, results: Results) -> pd.DataFrame:
        """The stops with what their fixes tell, and the mean of those fixes in `CENTRE`."""
        stops = self.stops.copy()
        firsts, lasts = stops["first_fix"].to_numpy(), stops["last_fix"].to_numpy()
        arrival, departure, spread, night = np.zeros((4, len(stops)))
        centres = np.zeros((len(stops), 3))
        knows_sun = all(has_sun(result.track) for result in results.values())
        for name, rows in stops.groupby("individual").indices.items():
            track = results[name].track
            arrival[rows], departure[rows] = track.time[[firsts[rows], lasts[rows]]]
            centres[rows], spread[rows] = _centres_and_spreads(track, firsts[rows], lasts[rows])
            if knows_sun:
                night[rows] = night_time(track, firsts[rows], lasts[rows])
        departures = pd.Series(departure, stops.index).groupby([stops["individual"], stops["site"]])
        stops["fixes"], stops["spread"] = lasts - firsts + 1, spread
        if knows_sun:
            stops["night_share"] = (night / stops["duration"]).clip(0, 1)
        stops["since_last_visit"] = arrival - departures.shift()
        stops[CENTRE] = centres
        return stops


def _founders(places: pd.DataFrame, durations: Floats, radius: float) -> Ints:
    """For each stop, the stop that founded its site.

    The longest stop founds a site, and takes all within `radius`. The longest that is left founds
    the next, and so on. Unlike linking neighbours, this makes no chains along a route.
    """
    from scipy.spatial import KDTree

    points = _points(places)
    tree, founders = KDTree(points), np.full(len(points), -1)
    # Ties go by place, so that the order of the individuals changes no site.
    for stop in np.lexsort([*places.to_numpy().T, -durations]):
        if founders[stop] < 0:
            near = np.array(tree.query_ball_point(points[stop], radius))
            founders[near[founders[near] < 0]] = stop
    return founders


def _bases(stops: pd.DataFrame) -> dict[str, int]:
    """Each individual's site with over half of its time at the sites that it came back to.

    A rest at sea is seldom at the same site twice. All sites count if it came back to none.
    """
    used = stops.groupby(["individual", "site"])["duration"].agg(["size", "sum"])
    came_back = used["size"] > 1
    time = used["sum"][came_back | ~came_back.groupby("individual").transform("any")]
    return dict(time.index[time > time.groupby("individual").transform("sum") / 2])


def _points(places: pd.DataFrame) -> Floats:
    if "lon" in places:
        return ground.to_cartesian(places["lon"].to_numpy(), places["lat"].to_numpy())
    return places.to_numpy()


def _distances(places: pd.DataFrame, place: Place) -> Floats:
    point = _points(pd.DataFrame([place], columns=places.columns))
    return np.linalg.norm(_points(places) - point, axis=1)


def _centres_and_spreads(track: Trajectory, firsts: Ints, lasts: Ints) -> tuple[Floats, Floats]:
    """The mean of each stop's fixes, and their root-mean-square distance from it."""
    fixes, begins = fixes_of_ranges(firsts, lasts)
    points, sizes = track.cartesian[fixes], lasts - firsts + 1
    centres = np.add.reduceat(points, begins) / sizes[:, None]
    squares = np.square(points - np.repeat(centres, sizes, axis=0)).sum(axis=1)
    return centres, np.sqrt(np.add.reduceat(squares, begins) / sizes)


def _pooled_spread(visits: pd.DataFrame) -> pd.Series:
    """The spread of all a site's fixes: that within its visits, and that between them."""
    sites = visits["site"]
    weights = visits["fixes"] / visits["fixes"].groupby(sites).transform("sum")
    means = visits[CENTRE].mul(weights, axis="index").groupby(sites).transform("sum")
    between = np.square(visits[CENTRE] - means).sum(axis="columns")
    return np.sqrt((weights * (visits["spread"] ** 2 + between)).groupby(sites).sum())

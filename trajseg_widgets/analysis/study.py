"""The segmentations of many individuals, and the tables that come from them."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from html import escape
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..checks import check_choice, check_non_negative, check_positive
from ..dbbmm import DbbmmSegmentation, classify_segments, home_range
from ..dbbmm.bridges import LocationError
from ..dbbmm.ranges.home_ranges import LEVELS, Selection
from ..io import result_tables as tables
from ..io.features import home_range_features, with_lines
from ..parallel import map_jobs
from ..segmentation import GAP_STATE, Agreement, Segmentation
from ..trajectory import Duration, Trajectory
from ..trajectory.place import Place, check_place
from ..trajectory.units import counted, format_number
from .sites import Sites
from .time_budget import time_budget
from .trips import trip_table, trips_between_stops, trips_from

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

INDIVIDUALS_SHOWN = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Study(Mapping[str, Segmentation]):
    """Each individual's segmentation by name, and the tables of them all. See `segment_study`.

    Tables give lengths in metres and durations in seconds, unless the tracks have their own units.

    Args:
        segmentations: The results by the individuals' names.
        failures: For each individual with no result, the reason.

    Example:
        >>> geese = {f"goose {k}": ts.datasets.simulate_goose(k).truth for k in range(2)}
        >>> study = ts.analysis.Study(geese)
        >>> sorted(set(study.bouts()["state"]))
        ['flight', 'stopover']
    """

    segmentations: Mapping[str, Segmentation]
    failures: Mapping[str, str] = field(default_factory=dict)
    _whole: "Study | None" = None

    def __getitem__(self, name: str) -> Segmentation:
        if name in self.failures:
            raise KeyError(f"{name} has no segmentation. {self.failures[name]}")
        return self.segmentations[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.segmentations)

    def __len__(self) -> int:
        return len(self.segmentations)

    def select(self, *names: str) -> "Study":
        """A study of some of the individuals, in which each site keeps its number and its place.

        Args:
            *names: The individuals to keep.
        """
        for name in names:
            check_choice("Each individual", name, [*self, *self.failures])
        results = {name: result for name, result in self.items() if name in names}
        failures = {name: reason for name, reason in self.failures.items() if name in names}
        return Study(results, failures, self._whole or self)

    def fixes(self) -> pd.DataFrame:
        """A row a fix: its row in the input, its segment, state, any variance, and attributes."""
        table = tables.fix_table(self.require_results())
        return self._named(table, [len(result.track) for result in self.values()])

    def segments(self, *, intervals: bool = False) -> pd.DataFrame:
        """A row a segment: its state, times, length and place.

        Args:
            intervals: Whether to add how early and how late each may start and end.
        """
        table = self._named(
            tables.segment_table(self.require_results()), [*map(len, self.values())]
        )
        return tables.with_intervals(table, self._breakpoints) if intervals else table

    def breakpoints(self) -> pd.DataFrame:
        """A row a breakpoint: its time, and the earliest and latest that it may be."""
        return self._breakpoints.copy()

    @cached_property
    def _breakpoints(self) -> pd.DataFrame:
        return self._stacked(map_jobs(tables.breakpoint_table, self.require_results()))

    def bouts(self, state: str | None = None, *, intervals: bool = False) -> pd.DataFrame:
        """A row for each run of segments in one state. A stop has the number of its `site`.

        `start_seen` or `end_seen` is false where that end may lie in a silence or off the track.

        Args:
            state: Only the bouts in this state. By default, all.
            intervals: Whether to add how early and how late each may start and end.
        """
        table = self._bouts.assign(site=pd.Series(pd.NA, self._bouts.index, "Int64"))
        table.loc[table["state"] == self.stop_state, "site"] = self._sites.stops["site"].to_numpy()
        if state is not None:
            check_choice("state", state, [*self._state_names, GAP_STATE])
            table = table[table["state"] == state].reset_index(drop=True)
        return tables.with_intervals(table, self._breakpoints) if intervals else table

    @cached_property
    def _bouts(self) -> pd.DataFrame:
        self.require_results()
        return tables.bout_table(self)

    @property
    def _state_names(self) -> list[str]:
        return list(dict.fromkeys(name for r in self.require_results() for name in r.state_names))

    @property
    def stop_state(self) -> str | None:
        """The state whose bouts make the sites, unless another is named."""
        return next(iter(self.require_results())).stop_state

    def why_no_stops(self, state: str | None = None) -> str:
        """Why there are no stops, and so no sites or trips, in words. Empty if there are some.

        Args:
            state: The state that counts as a stop. By default, `stop_state`.
        """
        if state := state or self.stop_state:
            is_used = any(state in result.states for result in self.values())
            nobody = f"{next(iter(self))} has no" if len(self) == 1 else "no individual has a"
            return "" if is_used else f"{nobody} segment in {state!r}"
        return next(iter(self.values())).no_stop_reason

    @cached_property
    def _sites(self) -> Sites:
        if self and self._whole:
            return self._whole._sites.of(self)
        return Sites.find(self._bouts, self, self.stop_state, None)

    def _sites_for(self, wanted: str, state: str | None, radius: float | None = None) -> Sites:
        if state is not None:
            check_choice("state", state, self._state_names)
        if wanted and (reason := self.why_no_stops(state)):
            log.warning(f"There are no {wanted}, since {reason}.")
        if state in (None, self.stop_state) and radius is None:
            return self._sites
        if radius is not None:
            check_positive("radius", radius)
        whole = self._whole or self
        return Sites.find(whole._bouts, whole, state or self.stop_state, radius).of(self)

    def visits(self, state: str | None = None, radius: float | None = None) -> pd.DataFrame:
        """A row a stop, by site and then by time.

        It has the columns of `bouts`, and the stop's `fixes`, `spread`, `night_share`, and the time
        `since_last_visit` of that individual to that site.

        Args:
            state, radius: As for `sites`.
        """
        return self._sites_for("", state, radius).visit_table(self)

    def sites(self, state: str | None = None, radius: float | None = None) -> pd.DataFrame:
        """A row for each place where animals stopped: who came, when, and for how long.

        `spread` is the root-mean-square distance of the site's fixes from their mean, and
        `night_share` the part of its time between sunset and sunrise.

        Args:
            state: The state whose bouts are the stops. By default, `stop_state`.
            radius: How far a stop may lie from its site, in metres. By default, the radius of that
                state's disk, or else the one that `suggest_rules` would give a stop.
        """
        return self._sites_for("sites", state, radius).site_table(self)

    def place_of(self, site: int) -> Place:
        """Where a site is, as `(lon, lat)` or `(x, y)`, ready for `Near` and `Away`.

        Args:
            site: The site's number in `sites()`.
        """
        return self._sites.place(site)

    def trips(
        self,
        site: int | Place | None = None,
        *,
        radius: float | None = None,
        min_distance: float = 0,
        min_duration: Duration = 0,
        state: str | None = None,
    ) -> pd.DataFrame:
        """A row for each journey from one stop to the next, or for each round trip from one site.

        Args:
            site: The number of the only site that ends a trip, such as a colony, or its
                `(lon, lat)`. By default any stop does, unless the rules name a place with `Near`.
            radius: How near, in metres, counts as at that site. By default it is the sites' own
                radius, and in a colony of several sites each animal's trips are from its own.
            min_distance: Leave out trips whose `max_distance` is under so many metres.
            min_duration: Leave out trips that are shorter, such as "1h".
            state: As for `sites`.

        Returns:
            Each trip's `individual`, `from_site`, `to_site`, `start`, `end`, `duration`, `length`
            and `max_distance`, which is from the site if there is one, and else from the start.
            A site is missing where the recording began or ended on the way. `start_seen` or
            `end_seen` is false there, and where the animal left or arrived in a silence.
        """
        check_non_negative("min_distance", min_distance)
        bound = next(iter(self.require_results())).confinement(state or self.stop_state)
        site = 1 if site is None and bound and bound.place else site
        sites = self._sites_for("trips" if site is None else "", state)
        if radius is not None:
            check_positive("radius", radius)
        if site is None and radius is not None:
            raise ValueError("radius says how near counts as at one site, so give that site too.")
        if site is None:
            return trip_table(self, trips_between_stops(self, sites), min_distance, min_duration)
        is_number = np.ndim(site) == 0
        if sites.places.empty and (is_number or radius is None):
            raise ValueError(
                f"There are no sites, since {self.why_no_stops(state)}. "
                "Give a place and its size instead, as in trips((lon, lat), radius=500)."
            )
        place = sites.place(site) if is_number else check_place("site", site)
        trips = trips_from(self, sites, place, radius)
        return trip_table(self, trips, min_distance, min_duration)

    def trip_tracks(self, trips: pd.DataFrame | None = None) -> dict[str, Trajectory]:
        """Trips as trajectories, to compare or cluster, with names such as "Ann trip 3".

        Args:
            trips: Rows of a table from `trips`, whose order is kept. By default, all of `trips()`.
        """
        rows = (self.trips() if trips is None else trips).itertuples()
        named = ((f"{row.individual} trip {row.trip}", row) for row in rows)
        return {
            name: self[row.individual].track.take(slice(row.first_fix, row.last_fix + 1), name)
            for name, row in named
        }

    def time_budget(self, by: str | Sequence[str] = "individual") -> pd.DataFrame:
        """A row for each state in each group: its `duration`, and how much of that is `unobserved`.

        `share_of_total` is the state's part of all the group's time. `share_of_observed` leaves
        out the time in silences.

        Args:
            by: "individual" (the default), "month" (1 to 12, in UTC), "hour" (local solar time),
                "daylight", a recorded column with one value an individual, such as "sex", or a
                list of these. Without "individual", the animals' time is pooled.
        """
        self.require_results()
        return time_budget(self, by)

    def states(self) -> pd.DataFrame:
        """A row for each state of each individual: its segments, time, distance and speed."""
        return tables.state_table(self, self.segments())

    def with_classes(
        self, n_classes: int | None = None, *, names: Sequence[str] | None = None
    ) -> "Study":
        """A dBBMM study whose states are behaviour classes, fitted to all individuals together.

        Args:
            n_classes, names: As for `dbbmm.classify_segments`.
        """
        classes = classify_segments(self._dbbmm_results("Classes"), n_classes, names=names)
        if self.failures:
            log.warning(f"The classes rest on part of the study. {self.describe_failures()}")
        return Study(classes.segmentations, self.failures)

    def _dbbmm_results(self, wanted: str) -> dict[str, DbbmmSegmentation]:
        results = {name: r for name, r in self.items() if isinstance(r, DbbmmSegmentation)}
        if len(results) < len(self.require_results()):
            raise ValueError(f"{wanted} come from the dBBMM, and this study used criteria.")
        return results

    def agreement(self, column: str, state: str | None = None) -> Agreement:
        """How well the states agree with recorded labels, pooled over the individuals.

        Args:
            column: The name of the column of labels.
            state: If given, only whether a fix is in this state counts.
        """
        return Agreement.pooled([r.agreement(column, state) for r in self.require_results()])

    def to_geodataframe(self) -> "GeoDataFrame":
        """The table of `segments`, with each segment's line."""
        return with_lines(self.segments(), self.values())

    def home_ranges(
        self,
        *,
        segments: Selection = None,
        location_error: LocationError | None = None,
        levels: float | Sequence[float] = LEVELS,
        cell_size: float | None = None,
        max_step: Duration | None = None,
    ) -> "GeoDataFrame":
        """A row for each contour of each individual's dBBMM, with its area and its region.

        Args:
            segments, location_error, levels, cell_size, max_step: As for `dbbmm.home_range`.
        """
        results = self._dbbmm_results("Home ranges")
        estimate = partial(
            home_range,
            segments=segments,
            location_error=location_error,
            levels=levels,
            cell_size=cell_size,
            max_step=max_step,
        )

        def contours(name: str) -> "GeoDataFrame":
            try:
                return home_range_features(estimate(results[name]))
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from error

        return self._stacked(map_jobs(contours, results))

    def require_results(self) -> Collection[Segmentation]:
        """The segmentations, or an error that says why there are none."""
        if not self:
            raise ValueError(" ".join(["No individual was segmented.", *self._failure_lines()[:3]]))
        return self.segmentations.values()

    def _stacked(self, parts: list[pd.DataFrame]) -> pd.DataFrame:
        return self._named(pd.concat(parts, ignore_index=True), [*map(len, parts)])

    def _named(self, table: pd.DataFrame, sizes: list[int]) -> pd.DataFrame:
        """Put the individuals' names, each for so many rows, in the first column."""
        table.insert(0, "individual", np.repeat(np.array(list(self), dtype=object), sizes))
        return table

    def describe(self) -> str:
        """Such as "412 segments in 7 individuals; 1 failed"."""
        segments = counted(sum(map(len, self.values())), "segment")
        failed = f"; {len(self.failures):,} failed" if self.failures else ""
        return f"{segments} in {counted(len(self), 'individual')}{failed}"

    def describe_failures(self) -> str:
        """How many individuals have no result, and a line on each. Empty if all have one."""
        total = counted(len(self) + len(self.failures), "individual")
        heading = f"No result for {len(self.failures):,} of {total}."
        return "\n".join([heading, *self._failure_lines()]) if self.failures else ""

    def _failure_lines(self) -> list[str]:
        return [f"{name} failed: {message}" for name, message in self.failures.items()]

    def __repr__(self) -> str:
        return f"<Study of {self.describe()}>"

    def _repr_html_(self) -> str:
        failures = "".join(f"<br>{escape(line)}" for line in self._failure_lines())
        first = Study(dict(islice(self.items(), INDIVIDUALS_SHOWN)))
        table = first.states().to_html(index=False, float_format=format_number) if self else ""
        table += f"and {len(self) - len(first):,} more" if len(first) < len(self) else ""
        return f"<div class='mathjax_ignore'><b>{self.describe()}</b>{failures}{table}</div>"

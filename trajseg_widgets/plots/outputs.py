"""The tables and figures that a study can be saved as, for Export and the batch command alike."""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from .. import io, plots
from ..analysis import Settings, Study
from ..io.atomic import atomic_write
from ..io.questions import listing
from ..io.result_tables import with_units
from ..segmentation import Segmentation
from ..trajectory.sun import has_sun

log = logging.getLogger(__name__)

TABLE_FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}
GEO_FORMATS = {"gpkg": "GeoPackage", "geojson": "GeoJSON"}
FIGURE_FORMATS = {"svg": "SVG", "pdf": "PDF", "png": "PNG"}

Suits = Callable[[Segmentation], bool]
Obstacle = Callable[[Study], str]


def _always(result: Segmentation) -> bool:
    return True


def _has_sun(result: Segmentation) -> bool:
    return has_sun(result.track)


def _nothing(study: Study) -> str:
    return ""


def _no_stops(wanted: str) -> Obstacle:
    def explain(study: Study) -> str:
        reason = study.why_no_stops()
        return reason and f"There are no {wanted}, since {reason}."

    return explain


def _no_trips(study: Study, **limits: Any) -> str:
    # Trips from a named place need no stop there: a tag in a burrow records none.
    bound = next(iter(study.require_results())).confinement(study.stop_state)
    if not (bound and bound.place) and (reason := _no_stops("trips")(study)):
        return reason
    return "" if len(study.trips(**limits)) else _none_seen("trips", "to leave", limits)


def _none_seen(wanted: str, doing: str, limits: Mapping[str, Any]) -> str:
    far_enough = " for as long and as far as the shortest trip must go" if limits else ""
    return f"There are no {wanted}, since no individual was seen {doing}{far_enough}."


class Output(NamedTuple):
    """One kind of file. `formats` has a title for each suffix.

    `suits` tells from one individual's result whether to offer it, and `obstacle` says why a study
    has nothing to put in it, or is empty. One that `numbers_sites` is to be made from a `select`ion
    of the whole study, so that the numbers are the same for one individual as for all.
    """

    help: str
    formats: dict[str, str]
    writer: Callable[[Study, Path], None]
    suits: Suits = _always
    obstacle: Obstacle = _nothing
    numbers_sites: bool = False

    @property
    def is_figure(self) -> bool:
        """Whether it is a figure, and not a table or a layer of a map."""
        return self.formats == FIGURE_FORMATS

    def write(self, study: Study, path: Path) -> None:
        """Write the file, or raise an error that says why it would be empty."""
        if reason := self.obstacle(study):
            raise ValueError(reason)
        self.writer(study, path)


def _table(help: str, make: Callable[[Study], pd.DataFrame], suits: Suits = _always) -> Output:
    def write(study: Study, path: Path) -> None:
        io.write_table(with_units(make(study), study), path)

    return Output(help, TABLE_FORMATS, write, suits)


def _table_with_sites(
    help: str, make: Callable[[Study], pd.DataFrame], obstacle: Obstacle = _nothing
) -> Output:
    return _table(help, make)._replace(obstacle=obstacle, numbers_sites=True)


def _round_trips(study: Study, **limits: Any) -> pd.DataFrame:
    sites = study.sites()
    return study.trips(int(sites["site"][sites["duration"].idxmax()]), **limits)


def _no_round_trips(study: Study, **limits: Any) -> str:
    if reason := _no_stops("round trips")(study):
        return reason
    has_some = len(_round_trips(study, **limits))
    return "" if has_some else _none_seen("round trips", "to leave the main site", limits)


def _name_who_stayed(study: Study, trips: pd.DataFrame) -> pd.DataFrame:
    """Log the individuals that have no row in `trips`, which the table itself can't show."""
    travellers = set(trips["individual"])
    if stayed := [name for name in study if name not in travellers]:
        log.warning(
            f"No such trip was seen for {len(stayed):,} of {len(study):,} individuals, "
            f"so the table has no row for {listing(stayed)}."
        )
    return trips


def _trip_tables(limits: Mapping[str, Any]) -> dict[str, Output]:
    """`limits` are the keywords of `Study.trips` that leave out short trips."""
    return {
        "Trips": _table_with_sites(
            "each journey from a stop to the next",
            lambda study: _name_who_stayed(study, study.trips(**limits)),
            partial(_no_trips, **limits),
        ),
        "Round trips": _table_with_sites(
            "from the site where most time was spent",
            lambda study: _name_who_stayed(study, _round_trips(study, **limits)),
            partial(_no_round_trips, **limits),
        ),
    }


def _figure(help: str, plot: str, suits: Suits = _always, **options: str) -> Output:
    """`plot` is looked up by name when it is needed, so that tables don't load matplotlib."""

    def write(study: Study, path: Path) -> None:
        with atomic_write(path) as scratch:
            getattr(plots, plot)(study, **options).savefig(scratch)

    return Output(help, FIGURE_FORMATS, write, suits)


OUTPUTS = {
    "Segments": Output(
        "as a table, or as lines on a map",
        TABLE_FORMATS | GEO_FORMATS,
        lambda study, path: io.write_segments(study, path),
    ),
    "Bouts": _table_with_sites(
        "each stay or journey: when, where and how sure", partial(Study.bouts, intervals=True)
    ),
    "Sites": _table_with_sites(
        "where animals stopped, and who came", Study.sites, _no_stops("sites")
    ),
    "Visits": _table_with_sites("each stop, site by site", Study.visits, _no_stops("visits")),
    **_trip_tables({}),
    "Breakpoints": _table("how early and late each may be", Study.breakpoints),
    "Fixes": _table("your own columns, with each fix's state", Study.fixes),
    "States": _table("segments and distance in each state", Study.states),
    "Time budget": _table("each state's share of the time", Study.time_budget),
    "Budget by month": _table(
        "the time budget by calendar month",
        lambda study: study.time_budget(["individual", "month"]),
        lambda result: result.track.has_dates,
    ),
    "Budget by hour": _table(
        "the time budget by local solar hour",
        lambda study: study.time_budget(["individual", "hour"]),
        _has_sun,
    ),
    "Day and night": _table(
        "the time budget by day and by night",
        lambda study: study.time_budget(["individual", "daylight"]),
        _has_sun,
    ),
    "Home ranges": Output(
        "the 50 and 95 percent contours",
        GEO_FORMATS,
        lambda study, path: io.write_features(with_units(study.home_ranges(), study), path),
        lambda result: result.fitted is not None,
    ),
    "Study map": _figure("the tracks and their sites", "plot_map"),
    "Map by individual": _figure("a colour for each animal", "plot_map", colour_by="individual"),
    "Timelines": _figure("the states of each individual, stacked", "plot_timeline"),
    "Latitude": _figure("latitude against date", "plot_latitude"),
    "Latitude by individual": _figure(
        "the same, with a colour for each animal", "plot_latitude", colour_by="individual"
    ),
    "Displacement": _figure("distance from the first fix, by state", "plot_displacement"),
    "Actogram": _figure("the states by date and solar time", "plot_actogram", _has_sun),
}


def outputs_for(settings: Settings) -> dict[str, Output]:
    """`OUTPUTS`, without the trips that the settings count as too short."""
    return OUTPUTS | _trip_tables(settings.trips)

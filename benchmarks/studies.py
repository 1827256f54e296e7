"""The tables of a study of many individuals."""

from collections.abc import Callable, Iterator
from functools import partial

import trajseg_widgets as ts
from trajseg_widgets import Trajectory
from trajseg_widgets.analysis import Study
from trajseg_widgets.criteria import Away, Near
from trajseg_widgets.criteria.rules.place import central_place

from .harness import Comparison, Operation, Work, best_time, fresh, pieces

Table = Callable[[Study], object]

TABLES: dict[str, Table] = {
    "bouts": Study.bouts,
    "sites": Study.sites,
    "visits": Study.visits,
    "trips": Study.trips,
    "trips from one site": lambda study: study.trips(site=1),
    "states": Study.states,
    "time_budget by month and daylight": lambda study: study.time_budget(["month", "daylight"]),
}


def _uncached(table: Table, study: Study) -> Work:
    return lambda: table(Study(study.segmentations))


def _of_study(table: Table, track: Trajectory) -> Work:
    """The track as individuals of 10,000 fixes."""
    parts = pieces(track, max(1, len(track) // 10_000))
    tracks = {str(number): part for number, part in enumerate(parts)}
    return _uncached(table, ts.segment_study(tracks, ts.suggest_rules(track), progress=False))


def _near_and_away(track: Trajectory) -> Work:
    place = central_place(track)
    radius = float(track.distances_from(place).mean())
    rules = ts.StateGraph({"near": Near(place, radius), "away": Away(place, radius)})
    return lambda: ts.segment(fresh(track), rules)


OPERATIONS = [
    Operation("segment by Near and Away", _near_and_away),
    Operation("Study.sites", partial(_of_study, Study.sites)),
    Operation("Study.trips", partial(_of_study, Study.trips)),
    Operation("Study.time_budget", partial(_of_study, Study.time_budget), every_shape=False),
]


def comparisons() -> Iterator[Comparison]:
    """No peer makes these tables, so the aim is a second for each."""
    tracks = {str(seed): ts.datasets.simulate_fisher(seed, 50_000).track for seed in range(20)}
    study = ts.segment_study(tracks, ts.suggest_rules(tracks), progress=False)
    for name, table in TABLES.items():
        seconds = best_time(_uncached(table, study))
        yield Comparison(f"Study.{name}, 10⁶ fixes of 20 fishers", "the aim", seconds, 1, 1)

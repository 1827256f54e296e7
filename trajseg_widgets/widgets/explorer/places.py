"""Setting the place of `Near` and `Away` rules by a click on the map or on a site."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import traitlets

from ...analysis.round_numbers import nearest_round
from ...analysis.scales import scales_of
from ...analysis.trips import NO_SITE, round_trips
from ...criteria import Away, Near, State, StateGraph
from ...criteria.result import circles_of
from ...criteria.rules.place import PlaceCriterion
from ...trajectory import Trajectory
from ...trajectory.place import Place, format_place
from ...trajectory.units import counted, format_quantity
from ..track_map import TrackMap
from .form import Control, button, note, row
from .session import Session

# A new place's radius, as a share of the track's extent. It is only where the slider starts.
FIRST_RADIUS = 0.02
WHERE_TO_CLICK = "Now click on the map, or on a site in the Overview."


class Places:
    """Offers a button for each place in the rules, or one that makes rules for trips from a place.

    `replace_rules` takes new rules and keeps the user's own for later.
    """

    def __init__(
        self, session: Session, track_map: TrackMap, replace_rules: Callable[[StateGraph], None]
    ) -> None:
        self._session, self._map, self._replace_rules = session, track_map, replace_rules
        self._overview: Any = None
        self._moved: Place | None = None
        self._described: tuple[object, str] = None, ""
        track_map.observe(self._take_click, "picked")
        track_map.observe(lambda _: session.show(), "picking")

    def watch(self, overview: Any) -> None:
        """Let a click on one of the overview's sites set the place too."""
        self._overview = overview
        overview.observe(self._take_site, "site")
        traitlets.dlink((self._map, "picking"), (overview, "picking"))

    def controls(self) -> Iterator[Control]:
        places = [*dict.fromkeys(place for place, _ in circles_of(self._session.graph))]
        if self._session.now.tab == "criteria":
            buttons = [self._button(place, len(places) > 1) for place in places]
            yield row("buttons", *(buttons or [self._button(None, False)]))

    def messages(self) -> Iterator[Control]:
        """What to click on, and the trips of the individual on show if the rules have a place."""
        if self._map.picking:
            yield note("help", WHERE_TO_CLICK)
        circles, track = circles_of(self._session.graph), self._session.track
        if circles and self._session.now.tab == "criteria":
            subject = track, *circles[0], self._session.settings.trips
            if self._described[0] != subject:
                self._described = subject, _describe_trips(*subject)
            yield note("help", self._described[1])

    def stop_picking_if_unseen(self) -> None:
        """The buttons are on the Criteria tab only."""
        if self._session.now.tab != "criteria":
            self._map.picking = False

    def _button(self, place: Place | None, is_one_of_several: bool) -> Control:
        name = "Trips from a place"
        if place:
            where = format_place(place, self._session.track.is_geographic)
            name = f"Move {where if is_one_of_several else 'the place'}"
        if (site := self._chosen_site()) is not None:
            name = f"{name} to site {site}" if place else f"Trips from site {site}"
        return button(
            name,
            partial(self._press, place),
            "Choose the centre of a circle, such as a colony, that trips leave and return to",
            pressed=self._map.picking and place == self._moved,
        )

    def _chosen_site(self) -> int | None:
        overview = self._overview
        return overview.site if overview is not None and overview.study else None

    def _press(self, place: Place | None) -> None:
        was_pressed, self._moved = self._map.picking and place == self._moved, place
        if (site := self._chosen_site()) is not None:
            self._use_site(site)
        else:
            self._map.picking = not was_pressed
            self._session.show()

    def _take_site(self, change: Any) -> None:
        if self._map.picking and (site := self._chosen_site()) is not None:
            self._use_site(site)
        self._session.show()

    def _use_site(self, site: int) -> None:
        x, y = self._overview.study.place_of(site)
        self._map.picking = False
        self._use((round(x, 5), round(y, 5)))

    def _take_click(self, change: Any) -> None:
        if change.new is not None:
            self._map.picked = None  # A later click on the same spot must be a change too.
            self._use(change.new)

    def _use(self, place: Place) -> None:
        graph = self._session.graph
        if self._moved in dict(circles_of(graph)):
            self._session.set(criteria=_with_place_moved(graph, self._moved, place))
            return
        radius = nearest_round(FIRST_RADIUS * scales_of(self._session.track).extent)
        states = {"at the place": Near(place, radius), "trip": Away(place, radius)}
        self._replace_rules(StateGraph(states))


def _with_place_moved(graph: StateGraph, old: Place | None, new: Place) -> StateGraph:
    def moved(state: State) -> State:
        criterion = state.criterion
        for path, clause in criterion.walk():
            if isinstance(clause, PlaceCriterion) and clause.place == old:
                criterion = criterion.replace_at(path, place=new)
        return replace(state, criterion=criterion)

    return replace(graph, states={name: moved(state) for name, state in graph.states.items()})


def _describe_trips(
    track: Trajectory, place: Place, radius: float, limits: Mapping[str, Any]
) -> str:
    """Count the trips, and those among them that fall short of the settings' `limits`."""
    try:
        trips, nearest = round_trips(track, place, radius), track.distances_from(place).min()
        too_short = len(trips.first_fix) - len(trips.long_enough(track, **limits).first_fix)
    except ValueError:
        return ""  # The place or a limit doesn't suit the track. The solver or Export says so.
    if len(trips.first_fix) == 0:
        if nearest <= radius:
            return "No trips: it is never seen to leave the circle."
        return (
            f"No trips: it never comes nearer than {format_quantity(nearest, track.length_unit)}."
        )
    farthest = format_quantity(float(np.max(trips.max_distance)), track.length_unit)
    summary = f"{counted(len(trips.first_fix), 'trip')}, up to {farthest} away."
    if too_short:
        summary += f" Export leaves out {too_short:,} as too short."
    if trips.last_fix[-1] == len(track) - 1 and trips.to_site[-1] == NO_SITE:
        return f"{summary} The track ends before it returns."
    return summary

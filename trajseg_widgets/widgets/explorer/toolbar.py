"""The two bars at the top: method, individual and undo, and then the panels."""

from collections.abc import Iterator
from functools import partial

from ...io import Tracks
from ...trajectory.units import counted, format_quantity
from .form import Control, button, menu, note, row
from .panels import BY_TAB, ON_EVERY_TAB, OVERVIEW, Panels
from .pins import Pins
from .session import TABS, Session


def toolbar_controls(
    session: Session, panels: Panels, pins: Pins, can_pin: bool
) -> Iterator[Control]:
    tab, track, history = session.now.tab, session.track, session.history
    tabs = (
        button(TABS[each], partial(session.turn_to, each), pressed=each == tab) for each in TABS
    )
    individuals = {name: partial(session.choose, name) for name in session.gapped}
    facts = f"{counted(len(track), 'fix', 'fixes')} over "
    facts += format_quantity(track.duration, track.time_unit)
    facts += ", simulated" if track.simulated else ""
    if isinstance(tracks := session.now.tracks, Tracks):
        if len(tracks.set_aside):
            facts += f"; {counted(len(tracks.set_aside), 'row')} of the file set aside"
        if "timezone" in tracks.report.assumed:
            facts += "; times taken as UTC"
    yield row(
        "header",
        row("methods", *tabs),
        menu("Individual", individuals, session.individual),
        note("facts", facts),
        button("Undo", session.undo, "Ctrl+Z", enabled=bool(history.earlier)),
        button("Redo", session.redo, "Ctrl+Y", enabled=bool(history.later)),
        Control("full screen", "Full screen", {}),
    )

    def opener(title: str) -> Control:
        is_open = panels.chosen == title
        return button(
            title, panels.hide if is_open else partial(panels.show, title), pressed=is_open
        )

    home = "Rankings" if tab == "similarity" else "Map"
    yield row(
        "strip",
        row(
            "views",
            button(home, panels.hide, pressed=panels.chosen is None),
            *map(opener, panels_on_offer(session)),
        ),
        button("Pin", pins.add, "Keep these settings, to compare or go back to", enabled=can_pin),
        *map(opener, ON_EVERY_TAB),
    )


def panels_on_offer(session: Session) -> list[str]:
    """Those of the tab. One individual needs no overview."""
    return [
        title for title in BY_TAB[session.now.tab] if title != OVERVIEW or len(session.gapped) > 1
    ]

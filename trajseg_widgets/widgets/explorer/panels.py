"""The panels that open beside the map, one at a time."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets
import traitlets

from ...checks import check_choice
from ..view import Linked, Owner
from ..worker import delivery_lock

OVERVIEW, SEGMENTS, COMPARE = "Overview", "Segments", "Compare"
GRAPH, MATRIX, DP_TABLE, HMM = "State graph", "Start-stop matrix", "DP table", "HMM steps"
DRAW, DATA, EXPORT, CODE = "Draw", "Data", "Export", "Show as Python"

ON_EVERY_TAB = (DRAW, DATA, EXPORT, CODE)
BY_TAB = {
    "criteria": (OVERVIEW, SEGMENTS, GRAPH, MATRIX, COMPARE),
    "dbbmm": (OVERVIEW, SEGMENTS, DP_TABLE, COMPARE),
    "similarity": (HMM,),
}

Maker = Callable[[], ipywidgets.DOMWidget]


def set_visible(widget: ipywidgets.DOMWidget, visible: bool) -> None:
    """Show or hide a widget. A hidden view stops following its link."""
    widget.layout.display = None if visible else "none"
    if isinstance(widget, Linked):
        widget.active = visible


class Panels(Owner, ipywidgets.Box):
    """Shows the `chosen` panel, if any. Each is made when it is first opened."""

    children: Any
    chosen = traitlets.Unicode(None, allow_none=True)

    def __init__(self, makers: Mapping[str, Maker]) -> None:
        super().__init__()
        self._makers = makers
        self.made: dict[str, Any] = {}
        self.add_class("ts-panels")

    def get(self, title: str) -> Any:
        """A panel, whether it is open or not."""
        check_choice("The panel", title, self._makers)
        with delivery_lock:
            if title not in self.made:
                self.made[title] = panel = self._makers[title]().add_class("ts-box")
                set_visible(panel, False)
                self.children = [*self.children, panel]
            return self.made[title]

    def show(self, title: str) -> Any:
        """Open a panel, and return it."""
        with delivery_lock:
            panel, self.chosen = self.get(title), title
        return panel

    def hide(self) -> None:
        """Give the room back to the map."""
        with delivery_lock:
            self.chosen = None

    @traitlets.observe("chosen")
    def _show_chosen(self, change: Any) -> None:
        for title, panel in self.made.items():
            set_visible(panel, title == self.chosen)

"""The explorer's plain controls, made of ipywidgets."""

from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from typing import Any

import ipywidgets
import traitlets

from ...checks import check_choice
from ..view import Bundled, Linked, Owner

Maker = Callable[[], ipywidgets.DOMWidget]
Makers = Mapping[str, Maker]


class Stylesheet(Bundled, bundle="explorer"):
    """Brings the explorer's CSS to the page, and keeps its controls' keys from the notebook."""


class Text(ipywidgets.HTML):
    """Text that stays text; a `Label` would typeset what stands between dollar signs."""

    def __init__(self, text: str = "", style: str = "ts-text") -> None:
        super().__init__(escape(text))
        self.add_class(style)

    def say(self, text: str) -> None:
        self.value = escape(text)


def button(label: str, action: Callable[[], object], tooltip: str = "") -> ipywidgets.Button:
    control = ipywidgets.Button(description=label, tooltip=tooltip)
    control.on_click(lambda _: action())
    return control


def box(style: str, *children: ipywidgets.Widget) -> ipywidgets.Box:
    """A box that js/views/explorer/explorer.css lays out."""
    return ipywidgets.Box(children).add_class(style)


def set_class(widget: ipywidgets.DOMWidget, name: str, present: bool) -> None:
    (widget.add_class if present else widget.remove_class)(name)


def set_visible(widget: ipywidgets.DOMWidget, visible: bool) -> None:
    """Show or hide a widget. A hidden view stops following its link."""
    widget.layout.display = None if visible else "none"
    if isinstance(widget, Linked | _Deck):
        widget.active = visible


class _Deck(Owner, ipywidgets.VBox):
    """Panels of which at most one shows. Each is made when it is first opened."""

    active = traitlets.Bool(True)
    children: Any
    chosen = traitlets.Unicode(None, allow_none=True)

    def __init__(self, makers: Makers) -> None:
        super().__init__()
        self._makers = makers
        self.made: dict[str, Any] = {}

    def show(self, title: str) -> Any:
        """Turn to a panel, and return it."""
        check_choice("The panel", title, self._makers)
        self.chosen = title
        return self.made[title]

    @traitlets.observe("active", "chosen")
    def _show_chosen(self, change: Any) -> None:
        for title, panel in self.made.items():
            set_visible(panel, self.active and title == self.chosen)
        if self.chosen is not None and self.chosen not in self.made:
            self.made[self.chosen] = panel = self._makers[self.chosen]()
            self.children = [*self.children, panel]


class Panels(_Deck):
    """Panels under a strip of tabs."""

    def __init__(self, makers: Makers) -> None:
        super().__init__(makers)
        self._strip = ipywidgets.ToggleButtons().add_class("ts-tabs")
        self.children = [self._strip]
        self.add_class("ts-panels")
        traitlets.link((self._strip, "value"), (self, "chosen"))

    def offer(self, titles: list[str]) -> None:
        """Show only these tabs, staying on the present one if it is among them."""
        chosen = self.chosen if self.chosen in titles else titles[0]
        self._strip.options = titles
        self._strip.value = chosen


class Drawers(_Deck):
    """Panels that `buttons` open and close."""

    def __init__(self, makers: Makers) -> None:
        super().__init__(makers)
        self.buttons = [button(title, partial(self._toggle, title)) for title in makers]
        self.add_class("ts-drawer")
        self.layout.display = "none"

    def _toggle(self, title: str) -> None:
        self.chosen = None if self.chosen == title else title

    @traitlets.observe("chosen")
    def _mark_chosen(self, change: Any) -> None:
        self.layout.display = None if self.chosen else "none"
        for control in self.buttons:
            set_class(control, "mod-active", control.description == self.chosen)

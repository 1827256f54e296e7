"""Controls that are described anew after every change, and drawn by js/views/explorer.ts."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import traitlets

from ..link import Link
from ..requests import RequestView
from .session import Session

Action = Callable[[], object]


@dataclass(frozen=True)
class Control:
    """What the browser draws, and what to do with the value that it sends for `key`."""

    kind: str
    key: str
    shown: Mapping[str, Any]
    act: Callable[[Any], object] | None = None
    parts: Sequence["Control"] = ()

    def payload(self) -> dict[str, Any]:
        parts = [part.payload() for part in self.parts]
        return {"kind": self.kind, "key": self.key, **self.shown, "parts": parts}

    def walk(self) -> Iterator["Control"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def row(style: str, *parts: Control) -> Control:
    """Controls side by side, as the CSS class `ts-STYLE` lays them out."""
    return Control("row", style, {}, parts=parts)


def note(style: str, text: str, colour: str | None = None) -> Control:
    return Control("note", style, {"text": text, "colour": colour})


def button(
    label: str,
    action: Action,
    tooltip: str = "",
    *,
    key: str = "",
    enabled: bool = True,
    pressed: bool | None = None,
) -> Control:
    """`key` is the button's name for a screen reader, if its label won't do."""
    shown = {"label": label, "tooltip": tooltip, "enabled": enabled, "pressed": pressed}
    return Control("button", key or label, shown, lambda _: action())


def menu(label: str, options: Mapping[str, Action], chosen: str) -> Control:
    """`chosen` is listed too if it is none of the options, as a state that can only be left."""
    listed = list(dict.fromkeys([*options, chosen]))
    return Control(
        "menu",
        label,
        {"options": listed, "chosen": chosen},
        lambda option: option == chosen or options[option](),
    )


def number(
    key: str,
    quantity: Mapping[str, Any],
    enter: Callable[[float], object],
    units: Mapping[str, Action] | None = None,
) -> Control:
    """`quantity` comes from widgets/quantity.py.

    The browser remembers the box's unit, unless `units` has an action for choosing each one.
    """
    parts = [menu(f"{key}, unit", units, quantity["unit"])] if units else []
    return Control("number", key, {"quantity": quantity}, enter, parts)


def text_box(key: str, text: str, enter: Callable[[str], object]) -> Control:
    return Control("text", key, {"text": text}, enter)


def table(rows: Sequence[Sequence[str]]) -> Control:
    """The first row and the first column are headings."""
    return Control("table", "table", {"rows": rows})


class Form(RequestView, bundle="explorer"):
    """Shows what `describe` gives, each time that `redraw` is called."""

    _style = traitlets.Unicode().tag(sync=True)
    _controls = traitlets.Any(()).tag(sync=True)
    _subject = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, link: Link, session: Session, style: str, describe: Callable[[], Iterable[Control]]
    ) -> None:
        super().__init__(link, _style=style)
        self._session, self._describe = session, describe
        self.offered: dict[str, Control] = {}

    def redraw(self) -> None:
        controls = list(self._describe())
        self.offered = {each.key: each for top in controls for each in top.walk() if each.act}
        with self.hold_sync():
            self._controls = [control.payload() for control in controls]
            self._subject = str(id(self._session.now.tracks))
            self._refusal = ""

    def use(self, key: str, value: Any = None) -> None:
        """Press a button, or give a menu or a box a value, as the browser does."""
        if act := self.offered[key].act:
            act(value)

    def _carry_out(self, action: str, details: dict[str, Any], gesture: Hashable) -> None:
        with self._session.during(gesture):
            self.use(action, details.get("value"))

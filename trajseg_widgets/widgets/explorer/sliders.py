"""A slider for each number of a setting."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets

from ...display.parameters import Slider
from ..view import Owner, close_tree
from .controls import box, button, set_class

POSITIONS = 400

# By key, each slider's label and what it shows.
Specs = Mapping[str, tuple[str, Slider]]


class _Row:
    """A label that picks the number for the stability diagram, over its slider."""

    def __init__(self, label: str, spec: Slider, pick: Callable[[], None]) -> None:
        self.label, self.spec = label, spec
        low, high, value = (number / spec.unit.size for number in (spec.low, spec.high, spec.value))
        if spec.log_scale:
            low, high = math.log10(low), math.log10(high)
        is_stepped = spec.whole_numbers and not spec.log_scale
        self.slider = (ipywidgets.FloatLogSlider if spec.log_scale else ipywidgets.FloatSlider)(
            value=value,
            min=low,
            max=high,
            step=1 if is_stepped else 10 ** round(math.log10((high - low) / POSITIONS)),
            readout_format=".0f" if spec.whole_numbers else ".3r",
        )
        self.title = button(spec.unit.label(label), pick, label)
        self.box = box("ts-slider", self.title, self.slider)

    @property
    def value(self) -> float:
        return self.spec.rounded(self.slider.value * self.spec.unit.size)

    def can_show(self, label: str, spec: Slider) -> bool:
        return label == self.label and self.spec.low <= spec.value <= self.spec.high


class Sliders(Owner, ipywidgets.VBox):
    """Tells `on_move` a key and a rounded value, and `on_pick` the key of a clicked label."""

    def __init__(
        self, on_move: Callable[[str, float], None], on_pick: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._on_move, self._on_pick = on_move, on_pick
        self._rows: dict[str, _Row] = {}
        self._showing = False
        self.add_class("ts-sliders")

    def __getitem__(self, key: str) -> Slider:
        """The range and unit of a slider. They stay as they are while its value moves."""
        return self._rows[key].spec

    def show(self, specs: Specs, afresh: bool = False) -> None:
        """Show these numbers. Sliders are kept where they can be, since one may be in a drag."""
        old = self._rows
        self._rows = {
            key: old[key]
            if not afresh and key in old and old[key].can_show(*spec)
            else self._make_row(key, *spec)
            for key, spec in specs.items()
        }
        self.children = [row.box for row in self._rows.values()]
        for key, row in old.items():
            if self._rows.get(key) is not row:
                close_tree(row.box)
        self._showing = True
        for key, (_, spec) in specs.items():
            row = self._rows[key]
            if row.value != spec.value:
                row.slider.value = spec.value / row.spec.unit.size
        self._showing = False

    def highlight(self, chosen: str | None) -> None:
        """Mark the slider that the stability diagram is about."""
        for key, row in self._rows.items():
            set_class(row.box, "ts-chosen", key == chosen)

    def _make_row(self, key: str, label: str, spec: Slider) -> _Row:
        row = _Row(label, spec, lambda: self._on_pick(key))

        def moved(change: Any) -> None:
            if not self._showing:
                self._on_move(key, row.value)

        row.slider.observe(moved, "value")
        return row

"""A bqplot figure of lines under one of our overlays, which draws on it and takes the pointer."""

from dataclasses import dataclass
from typing import Any

import bqplot
import ipywidgets
import numpy as np
import traitlets

from ..arrays import Floats
from .ticks import Ticks
from .view import Linked, Overlay, Source

MARGIN = {"left": 66, "right": 24, "top": 8, "bottom": 36}
# The overlay's rows above and below the plot, as js/lib/chart.css has them.
CONTROLS_HEIGHT, HELP_HEIGHT = 30, 18


@dataclass(frozen=True)
class AxisSpec:
    """An axis from `low` to `high`."""

    low: float
    high: float
    title: str
    ticks: Ticks
    log_scale: bool = False

    def place(self, values: Any) -> Floats:
        """Values as shares of the axis. bqplot sees only these, so its scales never change."""
        low, high = self.low, self.high
        if self.log_scale:
            values, low, high = np.log(np.maximum(values, low / 1e3)), np.log(low), np.log(high)
        return (np.asarray(values, np.float64) - low) / (high - low)


class Chart(Linked, ipywidgets.VBox):
    """`figure` is the bqplot figure. js/lib/chart.ts lays the overlay's scales over its own."""

    _frame = traitlets.Any().tag(sync=True)
    _note = traitlets.Unicode().tag(sync=True)

    def __init__(self, source: Source, overlay: type[Overlay], **traits: Any) -> None:
        super().__init__(source, **traits)
        self._scales = {
            side: bqplot.LinearScale(min=0, max=1, allow_padding=False) for side in "xy"
        }
        self.figure = bqplot.Figure(
            axes=[
                bqplot.Axis(scale=self._scales["x"], grid_lines="none", label_offset="30px"),
                bqplot.Axis(scale=self._scales["y"], side="left", label_offset="48px"),
            ],
            fig_margin=MARGIN,
            padding_y=0,
            display_toolbar=False,
        )
        self.children = [self.figure, overlay(host=self.model_id)]
        self.add_class("trajseg").add_class("ts-chart").add_class("ts-empty")

    def _add_line(self, colour: str, width: float) -> bqplot.Lines:
        line = bqplot.Lines(scales=self._scales, colors=[colour], stroke_width=width)
        self.figure.marks = [*self.figure.marks, line]
        return line

    def _set_axes(self, x: AxisSpec, y: AxisSpec, headroom: int) -> None:
        """Lay out the axes, with `headroom` pixels above the plot for the overlay to draw in."""
        self._axes = x, y
        for axis, spec in zip(self.figure.axes, self._axes, strict=True):
            places = spec.place(list(spec.ticks)).round(4) + 0.0
            axis.label = spec.title
            # bqplot looks labels up by the ticks as JavaScript prints them, when it gets the ticks.
            keys = (f"{place:g}" for place in places)
            axis.tick_labels = dict(zip(keys, spec.ticks.values(), strict=True))
            if not np.array_equal(axis.tick_values, places):
                axis.tick_values = places
        # bqplot misses a change of its margins while it renders, so the whole figure moves.
        layout, top = self.figure.layout, CONTROLS_HEIGHT + headroom - MARGIN["top"]
        with layout.hold_sync():
            layout.top, layout.height = f"{top}px", f"calc(100% - {top + HELP_HEIGHT}px)"
        self.remove_class("ts-empty")
        margin, limits = MARGIN | {"top": headroom}, {"x": [x.low, x.high], "y": [y.low, y.high]}
        self._frame = {"margin": margin, "xLog": x.log_scale, "yLog": y.log_scale} | limits

    def _set_line(self, line: bqplot.Lines, x: Any = (), y: Any = ()) -> None:
        with line.hold_sync():
            line.x, line.y = self._axes[0].place(x), self._axes[1].place(y)

    def _clear(self) -> None:
        self.add_class("ts-empty")
        self._frame = None

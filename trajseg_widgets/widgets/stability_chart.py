"""The stability diagram as a bqplot figure.

Its scales count in the units of code, as a curve does. Only the labels use a unit for display.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any

import bqplot
import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..dbbmm import PenaltyStability
from ..display.palette import BLUE, GREEN, GREY, VERMILION
from ..display.stability import (
    broad_plateaus,
    count_axis,
    envelope_lines,
    impossible_ranges,
    plateau_at,
    staircase,
)
from ..display.ticks import linear_ticks, log_ticks
from ..segmentation import Plateau, StabilityCurve
from ..trajectory.units import Unit, counted
from .view import close_tree

# bqplot's own variables follow the notebook's theme, and are written into a saved figure.
INK, MUTED = "var(--bq-axislabel-fill)", "var(--bq-axis-tick-text-fill)"
PAPER = "var(--bq-plotarea-background-fill)"
MOST_TICKS = {"x": 6, "y": 5}
# A line with more corners than this is thinned, since SVG is slow and a screen is no wider.
MOST_CORNERS = 4000
# A range is named only if it takes this share of the axis.
ROOM_FOR_A_LABEL = 0.22


class StabilityChart:
    """Keeps the marks, axes and scales of `figure`. Marks that others add are left as they are."""

    def __init__(self) -> None:
        # A bqplot scale can't change its kind, so each axis has one of each.
        self._scales = {
            (name, is_log): kind(min=1, max=10, allow_padding=False)
            for name in "xy"
            for is_log, kind in enumerate([bqplot.LinearScale, bqplot.LogScale])
        }
        self.axes = {
            name: bqplot.Axis(
                scale=self._scales[name, False],
                side=side,
                grid_lines="none",
                tick_format=",~g",
                label_offset=offset,
                visible=False,
            )
            for name, side, offset in [("x", "bottom", "28px"), ("y", "left", "48px")]
        }
        self._unit, self._counts_segments = Unit(""), True
        self._curve: StabilityCurve | None = None
        self._broad: list[Plateau] = []

        # Shading and captions take their height from a scale on which the plot spans 0 to 1.
        share = bqplot.LinearScale(min=0, max=1, allow_padding=False)
        upright = {"x": self.scales["x"], "y": share}
        self.impossible = _shading(upright, VERMILION, 0.12)
        self.plateaus = _shading(upright, GREEN, 0.08)
        self.offered = _shading(upright, GREEN, 0.16)
        self.present = _shading(upright, BLUE, 0.14)
        self.lines = bqplot.Lines(scales=self.scales, colors=[GREY], stroke_width=0.8)
        self.curve = bqplot.Lines(scales=self.scales, colors=[BLUE])
        self.level = bqplot.Lines(scales=self.scales, colors=[INK], stroke_width=1.5)
        self.marker = bqplot.Lines(scales=upright, colors=[INK], stroke_width=1.5, apply_clip=False)
        self.refusals = _caption(upright, MUTED, align="middle", y_offset=10)
        self.offer = _caption(upright, MUTED, y_offset=-8)
        self.remark = _caption(upright, INK, y_offset=-9)
        shading = [self.impossible, self.plateaus, self.offered, self.present]
        lines = [self.lines, self.curve, self.level, self.marker]
        self.figure = bqplot.Figure(
            marks=[*shading, *lines, self.refusals, self.offer, self.remark],
            axes=list(self.axes.values()),
            scale_y=share,
            fig_margin={"top": 17, "bottom": 34, "left": 60, "right": 16},
            padding_y=0,
            display_toolbar=False,
        ).add_class("ts-stability-chart")
        self.on_rescale(self._label_ticks)

    def on_rescale(self, listener: Callable[[], None]) -> None:
        """Call `listener` when a scale's limits change, which a user's code may do too."""
        for scale in self._scales.values():
            scale.observe(lambda _: listener(), ["min", "max"])

    @property
    def scales(self) -> dict[str, bqplot.Scale]:
        return {name: axis.scale for name, axis in self.axes.items()}

    def show_curve(self, curve: StabilityCurve | None, unit: Unit, show_lines: bool) -> None:
        """Draw a curve, or else nothing. With `show_lines`, a penalty's becomes Figure 3.8."""
        self._curve, self._unit = curve, unit
        self._broad = [] if curve is None else broad_plateaus(curve)
        for axis in self.axes.values():
            axis.visible = curve is not None
        if curve is None:
            for mark in (self.impossible, self.lines, self.curve, self.refusals):
                _update(mark)
            return
        self._counts_segments = not (show_lines and isinstance(curve, PenaltyStability))
        if isinstance(curve, PenaltyStability) and show_lines:
            self._draw_envelope(curve)
        else:
            self._draw_staircase(curve)
        self._label_ticks()
        ranges = impossible_ranges(curve)
        _shade_ranges(self.impossible, ranges)
        wide = [ends for ends in ranges if np.ptp(self._shares(ends)) > ROOM_FOR_A_LABEL]
        middles = [self._value_at(self._shares(ends).mean()) for ends in wide]
        _update(self.refusals, middles, np.ones(len(wide)), text=["no solution"] * len(wide))

    def _draw_staircase(self, curve: StabilityCurve) -> None:
        _update(self.lines)
        self._span("x", curve.edges[[0, -1]], curve.log_scale, self._unit.label(curve.parameter))
        *limits, is_log = count_axis(curve)
        self._span("y", limits, bool(is_log), "segments")
        _update(self.curve, *self._thinned(*staircase(curve)))

    def _draw_envelope(self, curve: PenaltyStability) -> None:
        penalties, lines, envelope, limits = envelope_lines(curve)
        # The lines are straight only on a linear axis.
        self._span("x", penalties[[0, -1]], False, curve.parameter)
        self._span("y", limits, False, "relative information")
        _update(self.lines, penalties[[0, -1]], lines[:, [0, -1]])
        _update(self.curve, *self._thinned(penalties, envelope))

    def show_value(self, value: float | None, count: int | None) -> None:
        """Mark the value. Without a value, a level line marks `count`."""
        curve = self._curve
        low, high = self.scales["x"].min, self.scales["x"].max
        if curve is None or value is None:
            _update(self.marker)
            if curve is not None and count and self._counts_segments:
                level = np.clip(count, self.scales["y"].min, self.scales["y"].max)
                _update(self.level, [low, high], [level, level])
                self._write(self.remark, counted(count, "segment"), 0, 0, inset=6)
                return
        else:
            _update(self.marker, [np.clip(value, low, high)] * 2, [0, 1])
        _update(self.level)
        if curve is None or value is None or low <= value <= high:
            _update(self.remark)
        elif value < low:
            self._write(self.remark, f"← {self._unit.format(value)}", 0, 0, inset=6)
        else:
            self._write(self.remark, f"{self._unit.format(value)} →", 1, 0, inset=6)

    def show_plateaus(self, value: float | None, offer: Plateau | None) -> None:
        """Shade the value's plateau, the one that "Most stable" offers, and other broad ones."""
        curve = self._curve
        present = None if curve is None or value is None else plateau_at(curve, value)
        offer = None if curve is None else offer
        _shade(self.present, [present])
        _shade(self.offered, [] if offer == present else [offer])
        _shade(self.plateaus, [each for each in self._broad if each not in (present, offer)])
        if offer is None:
            _update(self.offer)
        else:
            text = f"most stable: {counted(offer.segments, 'segment')}"
            self._write(self.offer, text, self._shares([offer.low, offer.high]).mean(), 1)

    def close(self) -> None:
        """Close the scales that are not in use, which the figure knows nothing of."""
        for scale in self._scales.values():
            if scale not in self.scales.values():
                close_tree(scale)

    def _write(self, caption: Any, text: str, across: float, up: float, inset: int = 0) -> None:
        """Put a caption at shares of the plot. Near either side it runs inwards from there."""
        align = "start" if across < 0.25 else "end" if across > 0.75 else "middle"
        offset = -inset if align == "end" else inset
        _update(caption, [self._value_at(across)], [up], text=[text], align=align, x_offset=offset)

    def _span(self, name: str, limits: Iterable[float], is_log: bool, label: str) -> None:
        """Set an axis. If its kind of scale changes, every mark on it moves along."""
        axis, scale = self.axes[name], self._scales[name, is_log]
        with scale.hold_sync(), scale.hold_trait_notifications():
            scale.min, scale.max = map(float, limits)
        axis.label = label
        if (old := axis.scale) is not scale:
            axis.scale = scale
            for mark in self.figure.marks:
                if mark.scales.get(name) is old:
                    mark.scales = {**mark.scales, name: scale}

    def _label_ticks(self) -> None:
        for name, axis in self.axes.items():
            size = self._unit.size if name == "x" else 1
            # A user who sets one limit and then the other may pass through an empty range.
            if None in (ends := (axis.scale.min, axis.scale.max)) or ends[0] >= ends[1]:
                continue
            low, high = (end / size for end in ends)
            if isinstance(axis.scale, bqplot.LogScale):
                ticks = log_ticks(low, high, MOST_TICKS[name])
            else:
                least_step = float(name == "y" and self._counts_segments)
                ticks = linear_ticks(low, high, MOST_TICKS[name], least_step)
            # The labels go first, since bqplot writes new ticks with those that it has by then.
            axis.tick_labels = {_as_key(tick * size): _tick_label(tick) for tick in ticks}
            axis.tick_values = ticks * size

    def _shares(self, values: ArrayLike) -> Floats:
        """How far along the x axis the values lie, from 0 to 1."""
        scale = self.scales["x"]
        places = np.append([scale.min, scale.max], values)
        places = np.log(places) if isinstance(scale, bqplot.LogScale) else places
        return (places[2:] - places[0]) / (places[1] - places[0])

    def _value_at(self, share: float) -> float:
        scale = self.scales["x"]
        if isinstance(scale, bqplot.LogScale):
            return float(scale.min * (scale.max / scale.min) ** share)
        return float(scale.min + share * (scale.max - scale.min))

    def _thinned(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Of many corners, only the first and the last in each narrow column."""
        if len(x) <= MOST_CORNERS:
            return x, y
        changes = np.diff(np.floor(self._shares(x) * MOST_CORNERS / 2)) != 0
        kept = np.append(True, changes) | np.append(changes, True)
        return x[kept], y[kept]


def _shading(scales: dict[str, Any], colour: str, opacity: float) -> bqplot.Lines:
    """An outline in the paper's colour keeps neighbouring ranges apart."""
    return bqplot.Lines(
        scales=scales,
        colors=[PAPER],
        stroke_width=1,
        fill="inside",
        fill_colors=[colour],
        fill_opacities=[opacity],
    )


def _caption(scales: dict[str, Any], colour: str, **style: Any) -> bqplot.Label:
    plain = {"default_size": 11, "font_weight": "normal", "apply_clip": False}
    return bqplot.Label(scales=scales, colors=[colour], **plain, **style)


def _shade(mark: bqplot.Lines, plateaus: Iterable[Plateau | None]) -> None:
    _shade_ranges(mark, np.reshape([(p.low, p.high) for p in plateaus if p], (-1, 2)))


def _shade_ranges(mark: bqplot.Lines, ranges: Floats) -> None:
    """One outline goes round all the ranges, and a NaN lifts the pen between them."""
    x, y = ranges[:, [0, 0, 1, 1, 1]].ravel(), np.tile([0, 1, 1, 0, np.nan], len(ranges))
    _update(mark, x[:-1], y[:-1])


def _update(mark: Any, x: ArrayLike = (), y: ArrayLike = (), **traits: Any) -> None:
    """Change a mark in one message, or in none if it stays the same. By default it is emptied."""
    # bqplot would cut int64 to 32 bits, and takes any array with a NaN for a new one.
    x, y = np.asarray(x, np.float64), np.asarray(y, np.float64)
    if (x.tobytes(), y.tobytes()) != (mark.x.tobytes(), mark.y.tobytes()):
        traits |= {"x": x, "y": y}
    if traits:
        with mark.hold_sync():
            for name, value in traits.items():
                setattr(mark, name, value)


def _tick_label(value: float) -> str:
    """Short enough for the margin, such as "2,000" or "50k"."""
    for size, prefix in [(1e9, "G"), (1e6, "M"), (1e3, "k")]:
        if abs(value) >= max(size, 1e4) and math.isclose(value / size, round(value / size, 1)):
            return f"{value / size:g}{prefix}"
    return f"{value:,.10g}"


def _as_key(value: float) -> str:
    """A number as JavaScript writes it, which is how bqplot looks up a tick's label."""
    if value == 0 or 1e-6 <= abs(value) < 1e21:
        return np.format_float_positional(value + 0.0, trim="-")
    return np.format_float_scientific(value, trim="-", exp_digits=1)

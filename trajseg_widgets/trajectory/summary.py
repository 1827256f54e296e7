"""How a trajectory shows itself in a notebook."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np

from .frame import LocalFrame
from .units import format_quantity

if TYPE_CHECKING:
    from .trajectory import Trajectory

SKETCH_SIZE = 150
SKETCH_FIXES = 600
LISTED_ATTRIBUTES = 8


def summary_html(track: "Trajectory") -> str:
    """A sketch of the path beside a table of facts."""
    rows = "".join(
        f"<tr><th>{name}</th><td style='text-align:left'>{escape(value)}</td></tr>"
        for name, value in _facts(track).items()
    )
    origin = " (simulated)" if track.simulated and "simulated" not in track.name.lower() else ""
    return (
        "<div class='mathjax_ignore' style='display:flex;gap:16px;align-items:center'>"
        f"{_sketch(track)}<div><b>{escape(track.name) or 'Trajectory'}</b>{origin}"
        f"<table style='margin:4px 0 0;table-layout:auto'>{rows}</table></div></div>"
    )


def _facts(track: "Trajectory") -> dict[str, str]:
    kind = "longitude and latitude" if track.is_geographic else f"planar, in {track.length_unit}"
    span = f"{track.format_time(0)} to {track.format_time(-1)}"
    facts = {
        "Fixes": f"{len(track):,} ({kind})",
        "Time": f"{span} ({format_quantity(track.duration, track.time_unit)})",
        "Length": format_quantity(track.length, track.length_unit),
    }
    if len(track) > 1:
        facts["Median step"] = format_quantity(track.median_step, track.time_unit)
    if len(track.gaps):
        facts["Gaps"] = f"{len(track.gaps):,}"
    if names := list(track.attributes.columns):
        unlisted = len(names) - LISTED_ATTRIBUTES
        more = f" and {unlisted} more" if unlisted > 0 else ""
        facts["Recorded"] = ", ".join(names[:LISTED_ATTRIBUTES]) + more
    return facts


def _sketch(track: "Trajectory") -> str:
    sample = np.unique(np.linspace(0, len(track) - 1, SKETCH_FIXES).astype(np.int64))
    x, y = LocalFrame.around([track]).project(track, sample)
    points = np.column_stack([x, y if track.y_down else -y])
    low, high = points.min(axis=0), points.max(axis=0)
    pixels = (points - (low + high) / 2) / ((high - low).max() or 1) * (SKETCH_SIZE - 12)
    pixels += SKETCH_SIZE / 2
    path = " ".join(f"{left:.1f},{top:.1f}" for left, top in pixels)
    return (
        f"<svg width='{SKETCH_SIZE}' height='{SKETCH_SIZE}' style='flex:none' role='img'>"
        f"<polyline points='{path}' fill='none' stroke='#3288c8' stroke-width='1.5'"
        f" stroke-linejoin='round'/><circle cx='{pixels[0, 0]:.1f}' cy='{pixels[0, 1]:.1f}'"
        " r='3.5' fill='#3288c8'/></svg>"
    )

"""The suggested rules that the Rules menu offers: the presets, and stops at each clear scale."""

from collections.abc import Iterable, Mapping

from ...analysis.presets import PRESETS, suggest_rules
from ...analysis.stop_scale import stop_scales
from ...criteria import StateGraph
from ...trajectory import Trajectory
from ..logged import logged_warnings

OPENING_PRESET = next(iter(PRESETS))

Scales = Mapping[str, Mapping[str, float]]
"""The duration and radius of each scale of stops, by its title in the menu."""


def suggest(
    tracks: Iterable[Trajectory], shown: Trajectory, title: str
) -> tuple[StateGraph, Scales]:
    """The rules with this title, and the scales at which stops stand out.

    Only the tracks that have the same units as the one on show are measured. If the title is that
    of a scale which doesn't stand out in them, the rules are those of the opening preset.
    """
    units = shown.length_unit, shown.time_unit
    alike = [t for t in tracks if (t.length_unit, t.time_unit) == units and len(t) > 1]
    clear = stop_scales(alike).query("clear").to_dict("records") if alike else []
    scales = {
        f"Stops of {row['name']}": {"duration": row["duration"], "radius": row["radius"]}
        for row in clear
    }
    preset = title if title in PRESETS else OPENING_PRESET
    with logged_warnings():  # The screen shows the rules' note, so it needn't be printed too.
        return suggest_rules(alike or None, preset, **scales.get(title, {})), scales

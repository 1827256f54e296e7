"""The scales of a study's stops as a table, and the values that suggested rules take from them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ..trajectory import Trajectory
from .round_numbers import nearest_round, plain, round_length
from .survey import Survey, survey_of

GivenTracks: TypeAlias = Trajectory | Mapping[str, Trajectory] | Iterable[Trajectory]

ONE_STOP = "No scale of stops stands out. The fixes keep to one place, which makes one stop."
NO_STOP = (
    "No scale of stops stands out. These tracks pause no more than a random walk does, so the "
    "rules find no stops. For a scale of your own, set a radius and a duration."
)


class StopScale(NamedTuple):
    """A stop stays within `radius` for at least `duration`, and a halt within `halt_radius`.

    Half of all distance is covered faster than `travel_speed`, and `still_speed` is the usual
    speed of a step within a stop. All are in the tracks' units. `note` tells of any doubt.
    """

    radius: float
    duration: float
    halt_radius: float
    travel_speed: float
    still_speed: float
    note: str = ""


def stop_scales(tracks: GivenTracks) -> pd.DataFrame:
    """How clearly stops stand out from moves at each duration, from a few fixes upwards.

    A stork stops for nights and for stopovers. Only you know which your question is about, so
    pick a row and pass its duration to `suggest_rules`.

    Args:
        tracks: A track, or a mapping or list of tracks in the same units.

    Returns:
        A table with a row for each round duration. `duration` and `radius` are in the tracks'
        units, usually seconds and metres, and `name` has both in words. `clarity` is about how
        many times as far the animals range when moving as when stopped. `clear` says whether that
        is beyond chance, and `suggested` marks the row that `suggest_rules` takes, if any.

    Example:
        >>> scales = ts.stop_scales(ts.datasets.simulate_goose().track)
        >>> list(scales)
        ['name', 'duration', 'radius', 'clarity', 'clear', 'suggested']
        >>> int(scales.suggested.sum())
        1
    """
    survey = survey_of(measurable(tracks))
    table = pd.DataFrame(survey.scales).assign(suggested=[s is survey.best for s in survey.scales])
    table.insert(0, "name", [survey.name(scale) for scale in survey.scales])
    return table


def measurable(tracks: GivenTracks) -> list[Trajectory]:
    """The tracks that have a step, which must share their units."""
    several = tracks.values() if isinstance(tracks, Mapping) else tracks
    given = list(several) if isinstance(several, Iterable) else [several]
    if not all(isinstance(track, Trajectory) for track in given):
        raise TypeError(
            f"Give a Trajectory or several, not this {type(tracks).__name__}. "
            "read_tracks makes them from a file or a table."
        )
    units = sorted({f"{track.length_unit} and {track.time_unit}" for track in given})
    if len(units) > 1:
        raise ValueError(f"One set of rules can't suit tracks in {', and in '.join(units)}.")
    if not (with_steps := [track for track in given if len(track) > 1]):
        raise ValueError("Suggesting rules takes a track of at least two fixes.")
    return with_steps


def stop_scale(
    tracks: Sequence[Trajectory], duration: float | None = None, radius: float | None = None
) -> StopScale:
    """The values for rules. What isn't given comes from the scale that stands out most."""
    survey = survey_of(tracks)
    if radius is not None:
        return _values(survey, duration or survey.nearest_to(radius).duration, radius)
    if survey.best is None and survey.home_radius is not None:
        return _one_state(
            survey, duration or survey.scales[0].duration, survey.home_radius, ONE_STOP
        )
    if duration is not None:
        scale = survey.scale_at(duration)
        doubt = f"Stops of {survey.name(scale)} don't stand out from the pauses of a random walk."
        return _values(survey, duration, scale.radius)._replace(note="" if scale.clear else doubt)
    if survey.best is not None:
        return _values(survey, survey.best.duration, survey.best.radius)
    # No stop can fit in a disk that is smaller than every window.
    duration = survey.scales[len(survey.scales) // 2].duration
    radius = round_length(survey.pool.windows(duration).sizes.min() / 2 or 1)
    return _one_state(survey, duration, radius, NO_STOP)


def _values(survey: Survey, duration: float, radius: float) -> StopScale:
    """A halt's radius is that of the briefest stops, kept well below the stop's own."""
    halt_radius = nearest_round(np.clip(survey.scales[0].radius, radius / 10, radius / 2))
    speeds = survey.travel_speed, survey.still_speed(duration, radius)
    return StopScale(plain(radius), plain(duration), halt_radius, *speeds)


def _one_state(survey: Survey, duration: float, radius: float, note: str) -> StopScale:
    """With one behaviour there is one speed, so no rule is made to cut the track by speed."""
    return _values(survey, duration, radius)._replace(still_speed=survey.travel_speed, note=note)

"""State graphs to start from, with round values taken from the data."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..checks import check_choice, check_positive
from ..criteria import (
    AngularRange,
    AtLeast,
    AtMost,
    Criterion,
    Disk,
    Kind,
    MaxPoints,
    MinDuration,
    Range,
    State,
    StateGraph,
)
from ..criteria.rules.parameters import ParameterField, parameter_fields
from ..criteria.rules.place import central_place
from ..trajectory import Duration, Trajectory
from ..trajectory.durations import parse_duration
from .bad_fixes import outliers_needed
from .parameters import as_written
from .round_numbers import nearest_round, plain, plain_duration
from .scales import attribute_quantiles
from .stop_scale import ONE_STOP, GivenTracks, StopScale, measurable, stop_scale

# Round both in radians and in the degrees that are shown: 120° and 60°.
WIDE_ARC, NARROW_ARC = 2.1, 1.05
# From here on a fraction of outliers is approximated (Theorem 15), to keep sliders quick.
EXACT_FRACTION_FIXES = 5_000
# The thesis's stopover (§2.8), for when there is no track to measure.
GOOSE_STOPOVER = StopScale(30_000, 48 * 3_600, halt_radius=3_000, travel_speed=10, still_speed=0)
# Where steps within a stop reach this share of the travel speed, speed can't tell the two apart.
LARGEST_JITTER = 0.35
# The steps to and from a bad fix are at least this many times as fast as travel.
SPIKE_SPEEDS = 5

Tracks = Sequence[Trajectory]

log = logging.getLogger(__name__)


def suggest_rules(
    tracks: GivenTracks | None,
    preset: str = "Stop and move",
    *,
    duration: Duration | None = None,
    radius: float | None = None,
) -> StateGraph:
    """Rules to start from, with one set of round values for a track or a whole study.

    The values come from the fixes alone, with no labels. If no scale of stops stands out, the
    rules invent none: their `note` says so, and it is logged as a warning.

    Args:
        tracks: A track, or a mapping or list of tracks in the same units. None gives values for
            a migrating goose.
        preset: The form of the rules: "Stop and move" (the default), "Stopover and flight",
            "Rest, forage and travel", "Slow and fast", "Steady speed" or "Straight legs".
        duration: The shortest stay that your question counts as a stop, such as "21 days", or a
            number in the tracks' unit of time. By default it is that of the scale that stands
            out most in `stop_scales`, or the one that suits `radius`.
        radius: The radius of the disk that a stop must fit in, in the tracks' unit of length,
            usually metres. By default it is the one that suits the duration.

    Returns:
        A `StateGraph` that has a segmentation on any track. Print it for your methods section.

    Example:
        >>> goose = ts.datasets.simulate_goose().track
        >>> rules = ts.suggest_rules(goose, duration="3 days")
        >>> ts.segment(goose, rules).states[:3]
        ['stop', 'move', 'stop']
    """
    check_choice("preset", preset, PRESETS)
    measured = [] if tracks is None else measurable(tracks)
    given = {} if radius is None else {"radius": check_positive("radius", radius)}
    if duration is not None:
        in_units = measured[0].to_time_units if measured else parse_duration
        given["duration"] = check_positive("duration", in_units(duration, "duration"))
    if math.inf in given.values():
        raise ValueError("A stop's duration and radius must be finite.")
    scale = stop_scale(measured, **given) if measured else GOOSE_STOPOVER._replace(**given)  # type: ignore[arg-type]
    rules = PRESETS[preset](scale, measured)
    if rules.note:
        log.warning(rules.note)
    return rules


def _moving_speed(scale: StopScale) -> float:
    """Slow enough to hold throughout a move, but too fast to hold throughout a stop."""
    return nearest_round(max(scale.travel_speed / 10, 1.5 * scale.still_speed))


def _with_stops(name: str, moves: dict[str, State], scale: StopScale, tracks: Tracks) -> StateGraph:
    """Stops, the given moves, and halts, which are the pauses too short for a stop."""
    # In tracks that keep to one place there is no travel that a spike could be mistaken for.
    top_speed = 0 if scale.note == ONE_STOP else SPIKE_SPEEDS * scale.travel_speed
    outliers = max((outliers_needed(t, scale.radius, top_speed) for t in tracks), default=0)
    disk = Disk(scale.radius, outliers=outliers, outliers_at="inside" if outliers else "anywhere")
    duration = plain_duration(scale.duration, tracks[0] if tracks else None)
    stop = State(disk & MinDuration(duration), "most time")
    # Any one step may be a halt too, so that a segmentation exists wherever the sliders stand.
    halt = State(Disk(scale.halt_radius) | MaxPoints(2), "shortest")
    # If a stop could follow a stop, their two disks would hide the move between them.
    rules = StateGraph({name: stop, **moves, "halt": halt}, forbidden=[(name, name)])
    return rules.with_note(scale.note)


def _stop_and_move(scale: StopScale, tracks: Tracks) -> StateGraph:
    """A move keeps up a speed. If stops are nearly as fast, it need only leave a halt's disk."""
    speed_tells = scale.still_speed <= LARGEST_JITTER * scale.travel_speed
    move = AtLeast("speed", _moving_speed(scale)) if speed_tells else ~Disk(scale.halt_radius)
    return _with_stops("stop", {"move": State(move)}, scale, tracks)


def _stopover_and_flight(scale: StopScale, tracks: Tracks) -> StateGraph:
    """The rules of the thesis's case study (§2.8), with a least speed for a flight, and halts."""
    tolerance = 0.1 if max(map(len, tracks), default=0) > EXACT_FRACTION_FIXES else 0.0
    straight = AngularRange("heading", width=1.7, outlier_fraction=0.2, tolerance=tolerance)
    flight = straight & AtLeast("speed", bound=_moving_speed(scale))
    return _with_stops("stopover", {"flight": State(flight)}, scale, tracks)


def _rest_forage_travel(scale: StopScale, tracks: Tracks) -> StateGraph:
    """Three states, where going straight from rest to travel or back is the unlikely way."""
    slow = _moving_speed(scale)
    fast = nearest_round(max(scale.travel_speed / 2, 3 * slow))
    states = {
        "rest": State(AtMost("speed", bound=slow)),
        "travel": State(AtLeast("speed", bound=fast)),
        "forage": State(AtLeast("speed", bound=slow, outliers=1) & AtMost("speed", bound=fast)),
    }
    transitions = {(source, target): 1.0 for source in states for target in states}
    return StateGraph(states, transitions | {("rest", "travel"): 1.5, ("travel", "rest"): 1.5})


def _slow_and_fast(scale: StopScale, tracks: Tracks) -> StateGraph:
    threshold = nearest_round(scale.travel_speed / 4)
    slow, fast = AtMost("speed", bound=threshold), AtLeast("speed", bound=threshold, outliers=1)
    return StateGraph({"slow": State(slow), "fast": State(fast, prefer="shortest")})


def _steady_speed(scale: StopScale, tracks: Tracks) -> StateGraph:
    return StateGraph({"steady": Range("speed", nearest_round(scale.travel_speed / 2))})


def _straight_legs(scale: StopScale, tracks: Tracks) -> StateGraph:
    return StateGraph({"leg": AngularRange("heading", width=NARROW_ARC)})


PRESETS: dict[str, Callable[[StopScale, Tracks], StateGraph]] = {
    "Stop and move": _stop_and_move,
    "Stopover and flight": _stopover_and_flight,
    "Rest, forage and travel": _rest_forage_travel,
    "Slow and fast": _slow_and_fast,
    "Steady speed": _steady_speed,
    "Straight legs": _straight_legs,
}
"""Each preset by name, as a function of the tracks and their scale."""


def starting_clause(kind: type[Criterion], track: Trajectory | None) -> Criterion:
    """A clause of a class from `criterion_types`, with values that suit the track."""
    attribute = "heading" if issubclass(kind, AngularRange) else "speed"
    required = (field for field in parameter_fields(kind) if field.required)
    return kind(*(_starting_value(kind, field, attribute, track) for field in required))


def with_attribute(clause: Criterion, attribute: str, track: Trajectory | None) -> Criterion:
    """The clause on another attribute, with its values in that attribute's unit taken afresh."""
    changes = {
        field.name: attribute
        if field.kind is Kind.ATTRIBUTE
        else _starting_value(type(clause), field, attribute, track)
        for field in parameter_fields(clause)
        if field.kind in (Kind.ATTRIBUTE, Kind.VALUE)
    }
    if isinstance(clause, AngularRange):
        recorded = track is not None and attribute in track.attributes
        in_degrees = recorded and np.abs(attribute_quantiles(track, attribute)).max() > 2 * np.pi
        changes["recorded_in"] = "degrees" if in_degrees else "radians"
    return replace(clause, **changes)


def _starting_value(
    kind: type[Criterion], field: ParameterField, attribute: str, track: Trajectory | None
) -> object:
    if field.kind is Kind.ATTRIBUTE:
        return attribute
    if field.kind is Kind.PLACE:
        return central_place(track)
    if field.kind is Kind.CHOICE:
        return field.choices[0]
    # An upper limit starts well above the lower one, so that the two can hold together.
    room = 1 if getattr(kind, "is_minimum", True) else 10
    percentiles = attribute_quantiles(track, attribute)
    width = nearest_round((percentiles[95] - percentiles[5]) / 2)
    scale = GOOSE_STOPOVER if track is None or len(track) < 2 else stop_scale([track])
    values = {
        Kind.LENGTH: room * scale.radius,
        Kind.DURATION: nearest_round(room * scale.duration, field.unit(track)),
        Kind.ANGLE: WIDE_ARC,
        Kind.VALUE: width if issubclass(kind, Range) else _typical_value(track, attribute),
        Kind.COUNT: room * 3,
        Kind.FRACTION: 0.1,
    }
    return as_written(field, min(max(values[field.kind], field.minimum), field.maximum), track)


def _typical_value(track: Trajectory | None, attribute: str) -> float:
    """About the mean, in digits enough to lie among the values."""
    percentiles = attribute_quantiles(track, attribute)[1:-1]
    mean = float(percentiles.mean())
    size = min(float(np.ptp(percentiles)), abs(mean))
    return plain(round(mean, 1 - int(np.floor(np.log10(size))) if size else 12))

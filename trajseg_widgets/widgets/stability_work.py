"""What the stability diagram works out in the background, in steps that a worker can drop."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..criteria import SampledCurve
from ..display.stability import Leeway, plateau_at, plateau_to_offer
from ..segmentation import NoSegmentation, Plateau, StabilityCurve
from .view import STILLNESS
from .worker import pause

SECONDS_BETWEEN_DRAWINGS = 0.3


class Judgement(NamedTuple):
    """Where "Most stable" leads, and how far the value can move, once that has been checked."""

    offer: Plateau | None
    leeway: Leeway | None = None


def judgements(curve: StabilityCurve, value: float | None) -> Iterator[Judgement | None]:
    """Starts once the value has stood for a moment. A None only lets a newer value end the work."""
    pause(STILLNESS)
    yield None
    yield Judgement(offer := plateau_to_offer(curve, value))
    if value is None or (plateau := plateau_at(curve, value)) is None:
        return
    same_count = curve.same_count_around(value)
    if not isinstance(curve, SampledCurve):
        # A step of the penalty's curve is one line, and so one segmentation.
        yield Judgement(offer, Leeway(plateau.segments, same_count, same_count))
        return
    try:
        count, unchanged = len(curve.family.solve(value)), (value, value)
        if count == plateau.segments:
            for wider in curve.unchanged_ranges(value):
                unchanged = wider
                yield None
        else:  # The value lies on a step too narrow for the samples to have seen.
            same_count = unchanged
    except NoSegmentation:
        count, same_count, unchanged = None, (value, value), (value, value)
    yield Judgement(offer, Leeway(count, same_count, unchanged))


def now_and_then(curves: Iterable[StabilityCurve]) -> Iterator[StabilityCurve | None]:
    """Yield once for each curve, but repeat the last one drawn until another drawing is due."""
    shown = curve = None
    due = time.monotonic() + SECONDS_BETWEEN_DRAWINGS / 2
    for curve in curves:
        if time.monotonic() >= due:
            shown, due = curve, time.monotonic() + SECONDS_BETWEEN_DRAWINGS
        yield shown
    yield curve

"""A stability curve, and the lines of Figure 3.8, as points to draw."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..criteria import SampledCurve
from ..dbbmm import PenaltyStability
from ..segmentation import NO_SEGMENTATION, Plateau, StabilityCurve
from ..trajectory.units import Unit, counted, format_number

MOST_LINES = 24
# A plateau is shaded if it takes this share of the axis.
LEAST_SHADED_SHARE = 0.06


def plateau_to_offer(curve: StabilityCurve, value: float | None) -> Plateau | None:
    """The most stable one. A criterion's must be near its value: a far one is another behaviour."""
    if isinstance(curve, SampledCurve) and value is not None:
        return curve.most_stable_near(value)
    return curve.most_stable if curve.plateaus else None


def plateau_at(curve: StabilityCurve, value: float) -> Plateau | None:
    """The plateau that holds a value, if the value is on the axis and has a segmentation."""
    return curve.plateau_at(value) if curve.edges[0] <= value <= curve.edges[-1] else None


def broad_plateaus(curve: StabilityCurve) -> list[Plateau]:
    """The plateaus that look broad in the diagram, whatever their rank."""
    edges, counts = curve.runs()
    places = np.log(edges) if curve.log_scale else edges
    is_broad = np.diff(places) >= LEAST_SHADED_SHARE * (places[-1] - places[0])
    starts = edges[:-1][is_broad & (counts != NO_SEGMENTATION)]
    return [plateau for start in starts if (plateau := curve.plateau_at(start))]


class Leeway(NamedTuple):
    """A value's number of segments, and the ranges with that count and with the very same result.

    `segments` is None without a segmentation, and `unchanged` until it has been checked.
    """

    segments: int | None
    same_count: tuple[float, float]
    unchanged: tuple[float, float] | None = None


def describe_leeway(curve: StabilityCurve, value: float, unit: Unit, checked: Leeway | None) -> str:
    """Say how far `value` can move. Until that is `checked`, the curve gives the count's range."""
    if (plateau := plateau_at(curve, value)) is None:
        return ""
    leeway = checked or Leeway(plateau.segments, curve.same_count_around(value))
    only_here = f"only at {unit.format(value)}"

    def span(low: float, high: float) -> str:
        if (low, high) == (curve.edges[0], curve.edges[-1]):
            return "all along the axis"
        if unit.format(low) == unit.format(high):
            return only_here
        return f"from {format_number(low / unit.size)} to {unit.format(high)}"

    if leeway.segments is None:
        return f"No solution at {unit.format(value)}"
    same_count = span(*leeway.same_count)
    words = f"{counted(leeway.segments, 'segment')} {same_count}"
    if leeway.unchanged is None or same_count == only_here:
        return words
    if (unchanged := span(*leeway.unchanged)) == same_count:
        return f"The same {words}"
    if unchanged == only_here:
        return f"{words}, but their ends move"
    return f"{words}, the very same {unchanged}"


def staircase(curve: StabilityCurve) -> tuple[Floats, Floats]:
    """The corners of the step function, with NaN where there is no segmentation."""
    edges, counts = curve.runs()
    heights = np.where(counts == NO_SEGMENTATION, np.nan, counts)
    return np.repeat(edges, 2)[1:-1], np.repeat(heights, 2)


def impossible_ranges(curve: StabilityCurve) -> Floats:
    """A row of low and high for each range with no segmentation."""
    edges, counts = curve.runs()
    return np.column_stack([edges[:-1], edges[1:]])[counts == NO_SEGMENTATION]


def count_axis(curve: StabilityCurve) -> tuple[float, float, bool]:
    """The limits of the axis of counts, and whether they span enough to need logarithms."""
    most = max(int(curve.counts.max()), 1)
    fewest = int(curve.counts[curve.counts > 0].min(initial=most))
    if most > 20 * fewest:
        return 0.8 * fewest, 1.3 * most, True
    return 0.0, 1.1 * most + 0.5, False


class EnvelopeLines(NamedTuple):
    """At each penalty, the information of some `lines` (a row each) and of their `envelope`."""

    penalties: Floats
    lines: Floats
    envelope: Floats
    limits: tuple[float, float]


def envelope_lines(curve: PenaltyStability) -> EnvelopeLines:
    """Figure 3.8, with the limits of a view that holds the envelope.

    The information counts from that of the fewest segments at no penalty, as only differences
    matter. Of many lines, those spread evenly by the logarithm of their count are kept.
    """
    penalties = curve.edges
    total, zero = len(curve.line_counts), curve.line_deviances[0]
    kept = np.arange(total)
    if total > MOST_LINES:
        kept = np.unique(np.geomspace(1, total, MOST_LINES).round().astype(np.int64) - 1)
    lines = curve.line_deviances[kept, None] + curve.line_counts[kept, None] * penalties
    envelope = curve.information_at(penalties) - zero
    span = float(np.ptp(envelope))
    low, high = envelope[0] - 0.05 * span, envelope[-1] + 0.15 * span
    return EnvelopeLines(penalties, lines - zero, envelope, (low, high))

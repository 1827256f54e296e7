"""Which colour each segment gets, and the key to those colours."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..criteria import CriteriaSegmentation
from ..dbbmm import DbbmmSegmentation, classify_segments
from ..segmentation import GAP, Segmentation
from ..trajectory import Trajectory
from ..trajectory.units import format_number
from .palette import CATEGORIES, ramp, state_colours

UNCOLOURED = 255
RAMP_SIZE = 32
MOST_LABELS = 12


@dataclass(frozen=True, eq=False)
class Band:
    """From `breakpoints[k]` to the next, a track has the colour `palette[colours[k]]`.

    `legend` names each colour, or the two ends of a ramp. Gaps are `UNCOLOURED`.
    """

    title: str
    breakpoints: Ints
    colours: Ints
    palette: tuple[str, ...]
    legend: tuple[str, ...]
    is_ramp: bool = False


def _band(
    result: Segmentation,
    title: str,
    colours: Ints,
    palette: tuple[str, ...],
    legend: tuple[str, ...],
) -> Band:
    colours = np.where((result.state_codes == GAP) | (colours < 0), UNCOLOURED, colours)
    return Band(title, result.breakpoints, colours, palette, legend, len(palette) == RAMP_SIZE)


def state_palette(result: Segmentation) -> tuple[str, ...]:
    """The colour of each of the result's states."""
    if result.fitted:
        return ramp(len(result.state_names))  # Behaviour classes are in order of variance.
    return state_colours(result.state_names, result.chosen_colours)


def _by_state(result: Segmentation) -> Band:
    return _band(result, "state", result.state_codes, state_palette(result), result.state_names)


def _by_segment(result: Segmentation) -> Band:
    palette = CATEGORIES[:5]  # Odd, since every other segment is often a rest too small to see.
    return _band(result, "segment", np.arange(len(result)) % len(palette), palette, ())


def _by_variance(result: DbbmmSegmentation, limits: tuple[float, float] | None = None) -> Band:
    low, high = limits or variance_range(result)
    if high < 2 * low:  # Variances this alike shouldn't get opposite colours.
        low, high = low / 2, high * 2
    share = np.log(np.clip(result.variances, low, high) / low) / np.log(high / low)
    colours = np.nan_to_num(np.rint(share * (RAMP_SIZE - 1)), nan=-1).astype(np.int64)
    at_most = "≤ " if np.nanmin(result.variances) < low else ""
    legend = at_most + format_number(low), f"{format_number(high)} {result.variance_unit}"
    return _band(result, "variance", colours, ramp(RAMP_SIZE), legend)


def variance_range(result: DbbmmSegmentation) -> tuple[float, float]:
    """The variances worth telling apart. One at the floor would squeeze all the others together."""
    variances = result.variances[np.isfinite(result.variances)]
    moving = variances[variances > 1.01 * result.variance_floor]
    if len(moving) in (0, len(variances)):
        return float(variances.min()), float(variances.max())
    return float(max(variances.min(), moving.min() / 10)), float(variances.max())


def _by_class(result: DbbmmSegmentation) -> Band:
    """Fitting classes cuts the track anew, so a segment takes the class of most of its steps."""
    classed = result if len(result.state_names) > 1 else classify_segments(result).segmentation
    of_steps = np.repeat(classed.state_codes, np.diff(classed.breakpoints))
    steps = [
        np.add.reduceat(of_steps == code, result.breakpoints[:-1])
        for code in range(len(classed.state_names))
    ]
    codes = np.argmax(steps, axis=0)
    return _band(result, "class", codes, state_palette(classed), classed.state_names)


def _by_outliers(result: CriteriaSegmentation) -> Band:
    most = max(int(result.outliers.max()), 1)
    colours = np.ceil(result.outliers * (RAMP_SIZE - 1) / most).astype(np.int64)
    return _band(result, "outliers", colours, ramp(RAMP_SIZE), ("0", f"{most:,}"))


COLOURINGS: dict[str, Callable[..., Band]] = {
    "state": _by_state,
    "segment": _by_segment,
    "variance": _by_variance,
    "class": _by_class,
    "outliers": _by_outliers,
}
COLOUR_BY = ("auto", *COLOURINGS)


def colourings_of(result: Segmentation) -> list[str]:
    """The colourings that suit a result, the most telling first."""
    if result.fitted:
        is_classed = len(result.state_names) > 1
        return ["class", "variance", "segment"] if is_classed else ["variance", "class", "segment"]
    plain = ["state", "segment"] if len(result.state_names) > 1 else ["segment", "state"]
    return [*plain, "outliers"] if isinstance(result, CriteriaSegmentation) else plain


def colour_segments(result: Segmentation, by: str = "auto") -> Band:
    """Colour by `by` if that suits the result, and otherwise in the way that suits it best."""
    suitable = colourings_of(result)
    return COLOURINGS[by if by in suitable else suitable[0]](result)


def colour_study(results: Collection[Segmentation]) -> list[Band]:
    """A band for each result, all with one palette and one legend."""
    colours: dict[str, str] = {}
    for result in results:
        colours = _colours_by_name(result) | colours
    bridged = [result for result in results if isinstance(result, DbbmmSegmentation)]
    if len(colours) <= 1 and bridged and len(bridged) == len(results):
        lows, highs = zip(*map(variance_range, bridged), strict=True)
        return [_by_variance(result, (np.median(lows), max(highs))) for result in bridged]
    if len(colours) <= 1:
        return [_by_segment(result) for result in results]
    names = tuple(dict.fromkeys(name for result in results for name in result.state_names))
    # Results of different rules may have one colour for different states.
    first_with_colour = {colours[name]: name for name in reversed(names)}
    palette = state_colours(names, {name: colour for colour, name in first_with_colour.items()})

    def by_name(result: Segmentation) -> Band:
        places = np.array([names.index(name) for name in result.state_names])
        return _band(result, "state", places[result.state_codes], palette, names)

    return [by_name(result) for result in results]


def _colours_by_name(result: Segmentation | None) -> dict[str, str]:
    return dict(zip(result.state_names, state_palette(result), strict=True)) if result else {}


def label_columns(track: Trajectory) -> list[str]:
    """The recorded text columns with few enough values to be labels of behaviour."""
    text = track.attributes.select_dtypes(exclude=["number", "datetime", "datetimetz", "bool"])
    sample = text.iloc[:: max(1, len(text) // 5_000)].astype("string")
    return [name for name in sample if 2 <= sample[name].nunique() <= MOST_LABELS]


def recorded_labels(track: Trajectory, column: str) -> pd.Categorical:
    """A recorded column as texts."""
    labels = pd.Categorical(track.recorded(column).astype("string"))
    if len(labels.categories) >= UNCOLOURED:
        raise ValueError(f"{column!r} has {len(labels.categories):,} values, too many for labels.")
    return labels


def label_colours(names: Iterable[str], result: Segmentation | None) -> dict[str, str]:
    """A colour for each label. One that names a state of `result` has that state's colour."""
    labels = list(dict.fromkeys(names))
    return dict(zip(labels, state_colours(labels, _colours_by_name(result)), strict=True))


def band_of_labels(
    title: str, track: Trajectory, labels: pd.Categorical, colours: dict[str, str]
) -> Band:
    """Each fix's label, on the step that leaves it."""
    codes = labels.codes.copy()
    codes[track.gaps] = -1
    starts = np.flatnonzero(np.append(True, codes[1:] != codes[:-1]))
    places = np.where(codes[starts] < 0, UNCOLOURED, codes[starts].astype(np.int64))
    names = tuple(labels.categories)
    palette = tuple(colours[name] for name in names)
    return Band(title, np.append(starts, len(track) - 1), places, palette, names)

"""Each criterion and the solver once more, straight from the definitions."""

import itertools
import math
from fractions import Fraction

import numpy as np

from trajseg_widgets import criteria as c

ROUNDING = 1e-9


def judged_values(criterion, track, start, stop):
    ends = criterion.ends or ("neither" if criterion.attribute == "turning_angle" else "first")
    first = start if ends in ("first", "both") else start + 1
    last = stop if ends in ("last", "both") else stop - 1
    values = track.attribute(criterion.attribute).copy()
    if criterion.attribute not in track.attributes:
        for gap in track.gaps:
            values[gap : gap + (2 if criterion.attribute == "turning_angle" else 1)] = np.nan
    values = values[first : last + 1]
    return values[~np.isnan(values)]


def fewest_outliers(criterion, values):
    if isinstance(criterion, c.AtLeast):
        return int(np.sum(values < criterion.bound - ROUNDING))
    if isinstance(criterion, c.AtMost):
        return int(np.sum(values > criterion.bound + ROUNDING))
    above = values[None, :] - values[:, None]
    if isinstance(criterion, c.AngularRange):
        above %= math.tau
    covered = (above >= 0) & (above <= criterion.width + ROUNDING)
    return len(values) - int(covered.sum(axis=1).max(initial=0))


def allowance(criterion, size, factor=1):
    fraction = Fraction(str(criterion.outlier_fraction)) * Fraction(str(factor))
    return max(criterion.outliers, math.floor(fraction * size))


def candidate_centres(points):
    """The centres of all circles on two points and through three."""
    points = np.unique(points)
    centres = [(a + b) / 2 for a, b in itertools.combinations_with_replacement(points, 2)]
    for a, b, d in itertools.combinations(points, 3):
        w = (d - a) / (b - a)
        if w.imag:
            centres.append(a + (b - a) * (w - abs(w) ** 2) / (2j * w.imag))
    return centres


def smallest_circle(x, y):
    centres = candidate_centres(x + 1j * y)
    reach = np.abs(np.subtract.outer(centres, x + 1j * y)).max(axis=1)
    return centres[reach.argmin()], reach.min()


def fewest_beyond_disk(x, y, radius):
    distances = np.abs(np.subtract.outer(candidate_centres(x + 1j * y), x + 1j * y))
    return int((distances > radius + ROUNDING).sum(axis=1).min())


def holds(criterion, track, start, stop):
    part = slice(start, stop + 1)
    duration = track.time[stop] - track.time[start]
    length = track.attribute("step_length")[start:stop].sum()
    match criterion:
        case c.And():
            return all(holds(child, track, start, stop) for child in criterion.parts)
        case c.Or():
            return any(holds(child, track, start, stop) for child in criterion.parts)
        case c.Not():
            return not holds(criterion.part, track, start, stop)
        case c.Disk():
            outliers = fewest_beyond_disk(track.x[part], track.y[part], criterion.radius)
            x, y = track.x[start + 1 : stop], track.y[start + 1 : stop]
            within = fewest_beyond_disk(x, y, criterion.radius) if len(x) else 0
            if criterion.outliers_at == "inside" and within < outliers:
                return False
            return outliers <= criterion.outliers
        case c.MinDuration():
            return duration >= criterion.duration
        case c.MaxDuration():
            return duration <= criterion.duration
        case c.MinLength():
            return length >= criterion.length - ROUNDING
        case c.MaxLength():
            return length <= criterion.length + ROUNDING
        case c.MinPoints():
            return stop - start + 1 >= criterion.count
        case c.MaxPoints():
            return stop - start + 1 <= criterion.count
    values = judged_values(criterion, track, start, stop)
    outliers = fewest_outliers(criterion, values)
    if criterion.outliers_at == "inside" and fewest_outliers(criterion, values[1:-1]) < outliers:
        return False
    return outliers <= allowance(criterion, len(values))


def dense(size, is_valid):
    return np.array([[i < j and bool(is_valid(i, j)) for j in range(size)] for i in range(size)])


def matrix(criterion, track):
    return dense(len(track), lambda start, stop: holds(criterion, track, start, stop))


def all_segmentations(graph, valid, start, end, before=None):
    """Every valid list of (start, stop, state) from `start` to `end`."""
    if start == end:
        yield []
    for stop in range(start + 1, end + 1):
        for name in graph.states:
            if valid[name][start, stop] and (not before or graph.penalty(before, name) < math.inf):
                for rest in all_segmentations(graph, valid, stop, end, name):
                    yield [(start, stop, name), *rest]


def rank(graph, segments):
    """Lower is better: cost, then from the last segment back the earlier state and its wish."""
    states = [name for _, _, name in segments]
    penalty = sum(Fraction(str(graph.penalty(a, b))) for a, b in itertools.pairwise(states))
    wishes = [
        (
            list(graph.states).index(name),
            start if graph.states[name].prefer == "longest" else -start,
        )
        for start, _, name in reversed(segments)
    ]
    return penalty, len(states), [states.count(name) for name in graph.fewest], wishes

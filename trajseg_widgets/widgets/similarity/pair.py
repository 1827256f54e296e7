"""A picture of what a metric sees in one pair of tracks."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...display.similarity import Axes, Ground, evenly, feature_titles, thinned, thinned_gaps
from ...similarity import Explanation, Metric, align, feature_histograms
from ...similarity.area import outline_of
from ...similarity.elastic import best_links, path_of
from ...similarity.explanation import Side
from ...similarity.methods import resampled
from ...similarity.metric import ELASTIC_METRICS
from ...trajectory import Trajectory
from ...trajectory.ground import to_lonlat
from ...trajectory.units import format_quantity

DEVIATIONS = 2.0
"""A Gaussian is drawn at this many standard deviations."""
WORST_SHARE = 0.1
MOST_POINTS = 1_500
MOST_MARKS = 40
MOST_LINKS = 50

_TURN = np.linspace(0, 2 * np.pi, 41)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_NO_POINTS = np.empty((0, 2))


class Gaussian(NamedTuple):
    state: int
    weight: float
    outline: Floats


@dataclass(frozen=True)
class Half:
    """One track of the pair: its `points`, its model's Gaussians, and its worst-fitting points.

    `gaps` are the steps between `points` that span a gap.
    """

    points: Floats
    gaussians: list[Gaussian] = field(default_factory=list)
    worst: Floats = field(default_factory=_NO_POINTS.copy)
    gaps: Ints = field(default_factory=lambda: np.empty(0, np.int64))


@dataclass(frozen=True)
class PairPicture:
    """Both halves in one plane, with grey `guides`, a shaded `region` and a line of explanation.

    `marked` is a guide that stands out. `style` is how points are drawn: as a "path" with an
    arrowhead, as a "line", or as "dots".
    """

    axes: Axes
    halves: list[Half]
    caption: str
    style: str = "path"
    guides: list[Floats] = field(default_factory=list)
    region: Floats = field(default_factory=_NO_POINTS.copy)
    marked: Floats = field(default_factory=_NO_POINTS.copy)


def model_picture(explanation: Explanation, ground: Ground) -> PairPicture:
    """Both HMMs over their observations, in the plane of the feature."""
    sides, feature = (explanation.a, explanation.b), explanation.metric.feature
    halves = [_half(side, explanation.metric, ground) for side in sides]
    caption = (
        f"Gaussians at {DEVIATIONS:g} standard deviations, numbered by state. "
        "Crosses fit the other model worst."
    )
    if feature == "position":
        blur = format_quantity(min(side.own.blur for side in sides), sides[0].track.length_unit)
        return PairPicture(ground.axes, halves, f"{caption} No deviation is below {blur}.")
    track = explanation.a.track
    titles = feature_titles(track, explanation.metric)
    if len(titles) == 1:
        by_value = explanation.metric.is_histogram
        across = "share of the steps, by rising value" if by_value else "share of the duration"
        return PairPicture(Axes(across, titles[0], False), halves, caption, "line")
    axes = Axes(titles[0], titles[1], True, track.y_down)
    return PairPicture(axes, halves, caption, "dots", [_CIRCLE])


def _half(side: Side, metric: Metric, ground: Ground) -> Half:
    track, model, observations = side.track, side.own.model, side.own.observations
    feature = metric.feature
    if model.dimensions == 1:
        elapsed = track.time[side.own.fixes] / (track.duration or 1.0)
        if metric.is_histogram:
            elapsed = np.arange(len(observations)) / len(observations)
        points = np.column_stack([elapsed, observations])
        # Gaussians of one dimension are stretched over their state's time.
        entries = np.searchsorted(model.viterbi(observations), range(model.states + 1))
        spans = np.append(elapsed, 1.0)[entries]
    else:
        points = ground.points(track) if feature == "position" else observations

    gaussians = []
    for (state, number), weight in np.ndenumerate(model.weights):
        mean = model.means[state, number]
        variances, directions = np.linalg.eigh(model.covariances[state, number])
        radii = DEVIATIONS * np.sqrt(variances)
        if model.dimensions == 1:
            start, end = spans[state : state + 2]
            outline = _CIRCLE * [(end - start) / 2, radii[0]] + [(start + end) / 2, mean[0]]
        elif feature == "position":
            outline = _ellipse_on(ground, mean, directions * radii)
        else:
            outline = mean + _CIRCLE @ (directions * radii).T
        gaussians.append(Gaussian(state, float(weight), outline))

    worst = side.worst_fixes(min(int(np.ceil(WORST_SHARE * len(points))), MOST_MARKS))
    # Under a nat is no bad fit, even if it is the worst.
    rows = np.flatnonzero(np.isin(side.own.fixes, worst[side.misfit[worst] > 1]))
    half = _path(track, points) if feature == "position" else Half(thinned(points, MOST_POINTS))
    return replace(half, gaussians=gaussians, worst=points[rows])


def _path(track: Trajectory, points: Floats) -> Half:
    return Half(thinned(points, MOST_POINTS), gaps=thinned_gaps(track, MOST_POINTS))


def _ellipse_on(ground: Ground, mean: Floats, semi_axes: Floats) -> Floats:
    """The outline of a Gaussian's shadow on the ground, given its semi-axes as columns."""
    if len(mean) == 2:
        return (mean + _CIRCLE @ semi_axes.T) / ground.unit.size
    up = mean / np.linalg.norm(mean)
    directions, radii, _ = np.linalg.svd(semi_axes - np.outer(up, up @ semi_axes))
    return ground.points_at(*to_lonlat(mean + _CIRCLE @ (directions * radii)[:, :2].T))


def plain_picture(a: Trajectory, b: Trajectory, metric: Metric, ground: Ground) -> PairPicture:
    """What a conventional or a histogram metric compares."""
    if metric.is_histogram and metric.feature != "location":
        return _histogram_picture(a, b, metric.feature)
    if metric.feature != "location":
        a, b = resampled(a, metric), resampled(b, metric)
    ours, theirs = ground.points(a), ground.points(b)
    halves = [_path(a, ours), _path(b, theirs)]
    picture = PairPicture(ground.axes, halves, "Grey lines join the fixes that are compared.")
    if metric.feature == "location":
        return replace(picture, style="dots", caption="Only where the fixes lie counts, not when.")
    if metric.name in ELASTIC_METRICS:
        return _with_links(picture, a, b, metric)
    if metric.name == "area":
        region = outline_of(*(half.points for half in halves))
        return replace(picture, region=region, caption="The shaded area lies between the paths.")
    shift = 0
    if metric.name == "aligned":
        found = align(a, b, metric.norm, metric.max_shift)
        theirs, shift = theirs + np.array([found.east, found.north]) / ground.unit.size, found.fixes
        moved = ground.unit.format(float(np.hypot(found.east, found.north)))
        picture = replace(
            picture,
            halves=[halves[0], _path(b, theirs)],
            caption=f"B is moved by {moved} and {shift:+} fixes. {picture.caption}",
        )
    fixes = evenly(len(ours) - abs(shift), MOST_MARKS) + max(-shift, 0)
    return replace(picture, guides=list(np.stack([ours[fixes], theirs[fixes + shift]], axis=1)))


def _with_links(picture: PairPicture, a: Trajectory, b: Trajectory, metric: Metric) -> PairPicture:
    """Add the best matching of the points drawn, which are a sample of a long track's fixes."""
    ours, theirs = (thinned(path_of(track).T, MOST_POINTS) for track in (a, b))
    i, j = best_links(ours.T.copy(), theirs.T.copy(), metric).T
    links = np.stack([picture.halves[0].points[i], picture.halves[1].points[j]], axis=1)
    which = "some of the links" if len(links) > MOST_LINKS else "the links"
    caption = f"Grey lines are {which} that match the fixes in order."
    picture = replace(picture, guides=list(thinned(links, MOST_LINKS)))
    if metric.name == "dtw":
        return replace(picture, caption=f"{caption} Every link counts, squared.")
    longest = links[np.linalg.norm(ours[i] - theirs[j], axis=1).argmax()]
    return replace(picture, marked=longest, caption=f"{caption} The longest link, in bold, counts.")


def _histogram_picture(a: Trajectory, b: Trajectory, feature: str) -> PairPicture:
    histograms = feature_histograms([a, b], feature, bins=24)
    edges = np.degrees(histograms.edges[0]) if feature == "orientation" else histograms.edges[0]
    title = {
        "speed": f"speed ({a.attribute_unit('speed')})",
        "orientation": "heading (°)",
        "size": f"size ({a.length_unit}²)",
        "aspect_ratio": "width over height",
    }[feature]
    halves = [
        Half(np.column_stack([edges.repeat(2), np.pad(shares.repeat(2), 1)]))
        for shares in histograms.shares
    ]
    caption = "The distance is how far one histogram's values must move to become the other's."
    return PairPicture(Axes(title, "share of the fixes", False), halves, caption, "line")

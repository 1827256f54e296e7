"""The similarity view's results for the browser. js/views/similarity/data.ts reads them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...display.palette import PINK, VIOLET, ramp
from ...display.similarity import (
    METRIC_TITLES,
    ROLE_COLOURS,
    SHADES,
    cluster_colours,
    distance_unit,
    shades_of,
    thinned_gaps,
)
from ...parallel import Progress
from ...similarity import Explanation, Metric, cluster_tracks
from ...similarity.mixing import mix
from ...trajectory import Trajectory
from ..payloads import pack
from .pair import PairPicture, model_picture, plain_picture
from .subjects import Pair, Subjects

MOST_MATRIX_TRACKS = 2_000
MOST_EXACT_TRACKS = 300
"""A larger matrix is sent as its shades alone."""

Payload = dict[str, Any]


def scene_payload(subjects: Subjects) -> Payload:
    """All the paths, sent once."""
    tracks = list(subjects.collection.tracks.values())
    paths, land = subjects.ground.paths(tracks), subjects.ground.land()
    gaps = [thinned_gaps(track, len(path)) for track, path in zip(tracks, paths, strict=True)]
    return {
        "noun": subjects.noun,
        "names": list(subjects.numbers),
        "labels": [name.removeprefix(subjects.prefix) for name in subjects.numbers],
        "fixes": [len(track) for track in tracks],
        "ranges": list(subjects.ranges.values()),
        "paths": _pack_paths(paths, gaps),
        "land": None if land is None else _pack_paths(land),
        "axes": subjects.ground.axes._asdict(),
        "colours": {"roles": list(ROLE_COLOURS.values()), "pair": [PINK, VIOLET]},
    }


def metric_choices(tracks: Iterable[Trajectory]) -> list[tuple[str, str]]:
    """The names and titles of the metrics on offer: those of boxes only if all tracks have them."""
    have_boxes = all({"width", "height"} <= set(track.attributes) for track in tracks)
    titles = METRIC_TITLES.items()
    return [item for item in titles if have_boxes or not item[0].startswith(("size", "aspect"))]


def shown_part(metric: Metric, name: str) -> Metric:
    """The part of a mix with that name, or else the metric's first part."""
    parts = list(metric.parts())
    return next((part for part in parts if part.name == name), parts[0])


def ranking_payload(
    subjects: Subjects,
    metric: Metric,
    query: str,
    pair: Pair | None,
    pair_metric: str,
    progress: Progress,
) -> Payload:
    """The ranking by likeness to `query`, and the explanation of one pair."""
    collection, numbers = subjects.collection, subjects.numbers
    ranking = collection.rank(query, metric, progress)
    pair = subjects.pair(pair, query, ranking)
    a, b = map(collection.find, pair)
    distances = ranking["distance"].to_numpy()
    unit = distance_unit(metric, a, distances)
    if metric.is_hmm:
        shares = metric.parts()
        explained = {part: collection.explain(*pair, part) for part in shares}
        explanation = explained[shown_part(metric, pair_metric)]
        parts = [(part.name, shares[part], explained[part].distance) for part in shares]
        picture = model_picture(explanation, subjects.ground)
        models = _models_payload(explanation) | {"parts": parts}
        apart = float(mix([each.distance for each in explained.values()], shares.values()))
    else:
        picture, models = plain_picture(a, b, metric, subjects.ground), None
        apart = collection.distance(*pair, metric)
    return {
        "query": numbers[query],
        "order": [numbers[name] for name in ranking.index],
        "distances": pack(distances / unit.size, np.float64),
        "unit": unit.symbol,
        "pair": [numbers[name] for name in pair],
        "apart": apart / unit.size,
        "picture": _pack_picture(picture),
        "models": models,
    }


def _models_payload(explanation: Explanation) -> Payload:
    sides = explanation.a, explanation.b
    return {
        "metric": explanation.metric.name,
        "terms": explanation.to_dataframe().to_numpy().tolist(),
        "stays": [side.own.model.stay.tolist() for side in sides],
        "converged": [side.own.fit.converged for side in sides],
    }


def matrix_payload(
    subjects: Subjects, metric: Metric, n_clusters: int | None, progress: Progress
) -> Payload:
    """The distances of all pairs, ordered by cluster."""
    numbers = subjects.numbers
    if len(numbers) > MOST_MATRIX_TRACKS:
        raise ValueError(
            f"The matrix is drawn for at most {MOST_MATRIX_TRACKS:,} {subjects.noun}. "
            "Use distance_matrix for more."
        )
    matrix = subjects.collection.distance_matrix(metric, progress)
    clustering = cluster_tracks(matrix, n_clusters and min(n_clusters, len(numbers)))
    order = [numbers[name] for name in clustering.order]
    values = matrix.to_numpy()[np.ix_(order, order)]
    shades, levels = shades_of(values)
    unit = distance_unit(metric, subjects.collection.find(clustering.order[0]), levels)
    return {
        "order": order,
        "clusters": clustering.labels.tolist(),
        "medoids": [numbers[name] for name in clustering.medoids],
        "shades": pack(shades, np.uint8),
        "values": pack(values / unit.size, np.float64) if len(order) <= MOST_EXACT_TRACKS else None,
        "levels": (levels / unit.size).tolist(),
        "unit": unit.symbol,
        "ramp": ramp(SHADES)[::-1],
        "palette": cluster_colours(len(clustering)),
    }


def _pack_paths(paths: Sequence[Floats], gaps: Sequence[Ints] = ()) -> Payload:
    return {
        "points": pack(np.concatenate([np.empty((0, 2)), *paths]), np.float64),
        "sizes": [len(path) for path in paths],
        "gaps": [steps.tolist() for steps in gaps],
    }


def _pack_picture(picture: PairPicture) -> Payload:
    return {
        "axes": picture.axes._asdict(),
        "caption": picture.caption,
        "style": picture.style,
        "guides": _pack_paths(picture.guides),
        "region": pack(picture.region, np.float64),
        "marked": pack(picture.marked, np.float64),
        "halves": [
            {
                "points": pack(half.points, np.float64),
                "gaps": half.gaps.tolist(),
                "worst": pack(half.worst, np.float64),
                "outlines": _pack_paths([gaussian.outline for gaussian in half.gaussians]),
                "states": [gaussian.state for gaussian in half.gaussians],
                "weights": [gaussian.weight for gaussian in half.gaussians],
            }
            for half in picture.halves
        ],
    }

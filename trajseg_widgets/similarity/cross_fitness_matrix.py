"""Eq. 11 of Porikli (2004) for many pairs at once. `cross_fitness.py` has the plain form."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..compilation import kernel
from .blur import borrowed_blur
from .hmm.parameters import Parameters
from .hmm.trellis import log_likelihood
from .metric import Metric
from .pairing import ModelledTrack, stride_between
from .track_model import TrackModel


def cross_fitness_matrix(
    rows: Sequence[ModelledTrack], columns: Sequence[ModelledTrack], metric: Metric
) -> Floats:
    """The distance of each track in `rows` from each track in `columns`.

    The pairs that measure speed with the same strides are scored together. Tracks on one schedule
    all have a stride of 1, and so make a single block.
    """
    row_intervals = np.array([[track.interval] for track in rows])
    column_intervals = np.array([track.interval for track in columns])
    row_strides = stride_between(row_intervals, column_intervals)
    column_strides = stride_between(column_intervals, row_intervals)
    distances = np.empty((len(rows), len(columns)))
    is_left = np.ones(distances.shape, bool)
    while is_left.any():
        first = is_left.argmax()
        row_stride, column_stride = row_strides.item(first), column_strides.item(first)
        is_alike = (row_strides == row_stride) & (column_strides == column_stride)
        i, j = np.flatnonzero(is_alike.any(axis=1)), np.flatnonzero(is_alike.any(axis=0))
        a = [rows[k].model(row_stride) for k in i.tolist()]
        b = [columns[k].model(column_stride) for k in j.tolist()]
        distances[is_alike] = _block(a, b, metric)[is_alike[np.ix_(i, j)]]
        is_left &= ~is_alike
    return distances


def _block(a: Sequence[TrackModel], b: Sequence[TrackModel], metric: Metric) -> Floats:
    """Eq. 11 for each of `a` (rows) with each of `b` (columns).

    `a_under_b` is the paper's L(Tᵃ; λᵇ). It has a row for each model of `b`, so it is transposed.
    """
    a_under_a, b_under_a = _log_likelihoods(a, b, metric)
    b_under_b, a_under_b = (a_under_a, b_under_a) if a == b else _log_likelihoods(b, a, metric)
    return np.abs((a_under_a + b_under_b.T) - (a_under_b.T + b_under_a))


def _log_likelihoods(
    owners: Sequence[TrackModel], others: Sequence[TrackModel], metric: Metric
) -> tuple[Floats, Floats]:
    """The owner's and the other track's log-likelihood under the owner's model, for each pair.

    Owners are rows, and the others columns. Unless `metric.as_printed`, a narrow model is widened
    first, which changes its owner's score too. If `metric.is_mean`, scores are per observation.
    """
    lengths = np.array([len(other.observations) for other in others])
    ends, blurs = lengths.cumsum(), np.array([other.blur for other in others])
    spans = np.column_stack([ends - lengths, ends])
    observations = np.concatenate([other.observations for other in others])
    own, cross = np.empty((2, len(owners), len(others)))
    for row, owner in enumerate(owners):
        floors = _widening(owner, blurs, metric)
        model, length = owner.model.parameters, len(owner.observations)
        cross[row] = _scores(model, floors, observations, spans)
        own[row] = owner.log_likelihood
        if (widened := np.flatnonzero(floors)).size:
            itself = np.tile([0, length], (len(widened), 1))
            own[row, widened] = _scores(model, floors[widened], owner.observations.copy(), itself)
        if metric.is_mean:
            own[row], cross[row] = own[row] / length, cross[row] / lengths
    return own, cross


def _widening(owner: TrackModel, others_blurs: Floats, metric: Metric) -> Floats:
    """Our addition to Eq. 11: the least variance of a model in each pair, or zero to leave it."""
    borrowed = borrowed_blur(others_blurs, metric)
    return np.where(borrowed > owner.blur, borrowed**2, 0.0)


@kernel
def _scores(model: Parameters, floors: Floats, observations: Floats, spans: Ints) -> Floats:
    """The log-likelihood of each span of `observations`, with no variance below its floor."""
    start, stay, weights, means, variances, axes = model
    scores = np.empty(len(spans))
    for i in range(len(spans)):
        widened = Parameters(start, stay, weights, means, np.maximum(variances, floors[i]), axes)
        scores[i] = log_likelihood(widened, observations[spans[i, 0] : spans[i, 1]].T.copy())
    return scores

"""The cross-fitness distances m8, m9 and m10 (Porikli 2004, §4)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_choice
from ..trajectory import Trajectory
from .hmm.fitting import SMALLEST_SCALE, Fit, fit_hmm, spread
from .hmm.model import HiddenMarkovModel, as_columns, log_likelihood_table, widened_log_likelihoods
from .hmm.state_choice import choose_states
from .metric import HMM_METRICS, Metric, as_metric
from .sequences import SEQUENCES

# A track that hardly moves has a model so sharp that all else would be endlessly far from it. So
# in a pair, no Gaussian is narrower than this share of the other track's blur.
BORROWED_BLUR = 0.5


@dataclass(frozen=True, eq=False)
class TrackModel:
    """A track's `observations` of one feature, the `fixes` that they belong to, and their `fit`.

    `log_likelihood` is that of the observations under their own model, L(Tᵃ; λᵃ), and `blur` is
    the model's least standard deviation.
    """

    observations: Floats
    fixes: Ints
    fit: Fit
    log_likelihood: float
    blur: float

    @property
    def model(self) -> HiddenMarkovModel:
        """The paper's λ."""
        return self.fit.model

    def beside(self, other: Self) -> Self:
        """This model as it is compared with `other`."""
        blur = BORROWED_BLUR * other.blur
        if blur <= self.blur:
            return self
        model = self.model.widened(blur**2)
        own = model.log_likelihood(self.observations)
        return replace(self, fit=replace(self.fit, model=model), log_likelihood=own, blur=blur)

    def __repr__(self) -> str:
        return f"<TrackModel of {len(self.fixes):,} observations: {self.fit!r}>"


def fit_track(
    track: Trajectory, metric: str | Metric = "hmm_position", **options: Any
) -> TrackModel:
    """Fit the HMM by which `metric` knows a track (§4). O(n K M) an iteration."""
    metric = as_metric(metric, **options)
    check_choice("The metric of a model", metric.name, HMM_METRICS)
    return fit_feature(track, metric)


def fit_feature(track: Trajectory, metric: Metric) -> TrackModel:
    """`fit_track` for a metric that has been checked."""
    observations, fixes = SEQUENCES[metric.feature](track)
    scale = _blur(track, observations, metric)
    blur = max(scale, 1e-9 * np.abs(observations[0]).max(), SMALLEST_SCALE)
    if metric.feature == "position" and track.is_geographic:
        # Fitted on the track's own east, north and up, so that "diagonal" means what it says.
        axes = _ground_axes(observations[len(track) // 2])
        fit = _fit(observations @ axes.T, blur, metric)
        fit = replace(fit, model=fit.model.transformed(axes.T))
    else:
        fit = _fit(observations, blur, metric)
    # Scored as the cross terms are, so that a track's distance to itself is exactly zero.
    own = log_likelihood_table([observations], [fit.model]).item()
    return TrackModel(observations, fixes, fit, own, blur)


def _fit(observations: Floats, blur: float, metric: Metric) -> Fit:
    options: dict[str, Any] = {
        "mixtures": metric.mixtures,
        "covariance": metric.covariance,
        "variance_floor": blur**2,
        "max_iterations": metric.max_iterations,
        "tolerance": metric.tolerance,
        "seed": metric.seed,
    }
    if metric.states == "auto":
        return choose_states(observations, **options).best
    return fit_hmm(observations, int(metric.states), **options)


def _blur(track: Trajectory, observations: Floats, metric: Metric) -> float:
    """The least standard deviation, or zero if the track has no scale to take one from."""
    if metric.feature == "orientation":
        return metric.orientation_blur
    if metric.feature == "speed":
        # Measured from zero: by its spread, a steady speed would be modelled by its rounding.
        return metric.speed_blur * math.sqrt(np.square(observations).mean())
    steps = track.attribute("step_length")[:-1]
    if not steps.any():
        return metric.location_error
    # A repeated fix shows that coordinates are rounded, as to whole pixels, by the shortest step.
    rounding = 0.0 if steps.all() else steps[steps > 0].min() / 2
    return max(metric.position_blur * spread(observations), rounding, metric.location_error)


def _ground_axes(point: Floats) -> Floats:
    up = point / np.linalg.norm(point)
    longitude = math.atan2(up[1], up[0])
    east = np.array([-math.sin(longitude), math.cos(longitude), 0.0])
    return np.array([east, np.cross(up, east), up])


def cross_fitness(
    rows: Sequence[TrackModel], columns: Sequence[TrackModel], metric: Metric
) -> Floats:
    """|L(Tᵃ; λᵃ) + L(Tᵇ; λᵇ) - L(Tᵃ; λᵇ) - L(Tᵇ; λᵃ)| for each row a and column b (Eq. 11)."""
    own_b, cross_a = _terms(rows, columns, metric)
    own_a, cross_b = (own_b, cross_a) if rows is columns else _terms(columns, rows, metric)
    return np.abs((own_a.T - cross_a) + (own_b - cross_b.T))


def _terms(
    tracks: Sequence[TrackModel], judges: Sequence[TrackModel], metric: Metric
) -> tuple[Floats, Floats]:
    """Under each judge's model (columns) `beside` each track (rows): its own L, and the track's."""
    sequences = [one.observations for one in (*tracks, *judges)]
    count, lengths = len(tracks), np.array([len(sequence) for sequence in sequences])
    own = np.tile([judge.log_likelihood for judge in judges], (count, 1))
    cross = log_likelihood_table(sequences[:count], [judge.model for judge in judges])
    blurs = BORROWED_BLUR * np.array([track.blur for track in tracks])
    borrows = blurs[:, None] > [judge.blur for judge in judges]
    if borrows.any():
        columns, ends = as_columns(*sequences), lengths.cumsum()
        spans = np.column_stack([ends - lengths, ends])
        for j in np.flatnonzero(borrows.any(axis=0)).tolist():
            rows = np.flatnonzero(borrows[:, j])
            pairs = spans[np.column_stack([np.full(len(rows), count + j), rows])]
            scores = widened_log_likelihoods(judges[j].model, blurs[rows] ** 2, columns, pairs)
            own[rows, j], cross[rows, j] = scores.T
    if metric.per_observation:
        return own / lengths[count:], cross / lengths[:count, None]
    return own, cross

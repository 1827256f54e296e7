"""The cross-fitness distances m8, m9 and m10 (Porikli 2004, §4)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_choice
from ..trajectory import Trajectory
from .hmm.fitting import SMALLEST_SCALE, Fit, choose_states, fit_hmm, spread
from .hmm.model import HiddenMarkovModel, log_likelihood_table
from .metric import HMM_METRICS, Metric, as_metric
from .sequences import SEQUENCES


@dataclass(frozen=True, eq=False)
class TrackModel:
    """A track's `observations` of one feature, the `fixes` that they belong to, and their `fit`.

    `log_likelihood` is that of the observations under their own model, L(Tᵃ; λᵃ), and `blur` is
    the model's least standard deviation. A track that never moves has no scale of its own: its
    model `is_point`, and takes the blur of the moving track that it is compared with.
    """

    observations: Floats
    fixes: Ints
    fit: Fit
    log_likelihood: float
    blur: float
    is_point: bool

    @property
    def model(self) -> HiddenMarkovModel:
        """The paper's λ."""
        return self.fit.model

    def beside(self, other: Self) -> Self:
        """This model as it is compared with `other`."""
        if not self.is_point or other.is_point:
            return self
        fit = fit_hmm(self.observations, 1, 1, variance_floor=other.blur**2)
        return replace(self, fit=fit, log_likelihood=fit.log_likelihood, blur=other.blur)

    def point_log_likelihood(self, track: Self, other: Self) -> float:
        """That of `track` under this point `beside(other)`, with no model to build."""
        variance = (self.blur if other.is_point else other.blur) ** 2
        squares = np.square(track.observations - self.observations[0])
        return -0.5 * (squares.size * math.log(math.tau * variance) + squares.sum() / variance)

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
    return TrackModel(observations, fixes, fit, own, blur, is_point=scale == 0)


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
    misfit = _misfit(rows, columns, metric)
    return np.abs(misfit + (misfit if rows is columns else _misfit(columns, rows, metric)).T)


def _misfit(tracks: Sequence[TrackModel], judges: Sequence[TrackModel], metric: Metric) -> Floats:
    """How much worse each track fits each judge's model than its own."""
    sequences = [track.observations for track in tracks]
    own = np.repeat([[track.log_likelihood] for track in tracks], len(judges), axis=1)
    cross = log_likelihood_table(sequences, [judge.model for judge in judges])
    for i, track in enumerate(tracks):
        if track.is_point:
            own[i] = [track.point_log_likelihood(track, judge) for judge in judges]
    for j, judge in enumerate(judges):
        if judge.is_point:
            cross[:, j] = [judge.point_log_likelihood(track, track) for track in tracks]
    lengths = [[len(sequence)] for sequence in sequences]
    return (own - cross) / (lengths if metric.per_observation else 1)

"""The HMM by which a metric knows one track (Porikli 2004, §4)."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_choice
from ..trajectory import Trajectory
from .blur import own_blur
from .hmm.fitting import Fit, fit_hmm
from .hmm.model import HiddenMarkovModel
from .hmm.state_choice import choose_states
from .metric import ONE_FEATURE_HMM_METRICS, Metric, as_metric, with_metric_options
from .sequences import in_histogram_order, sequence_of


@dataclass(frozen=True, eq=False)
class TrackModel:
    """One feature of a track with the HMM that was fitted to it, from `fit_track`.

    Args:
        observations: The paper's T, with a row for each observation.
        fixes: The fix to which each observation belongs.
        fit: The result of training, whose `model` is the paper's λ.
        log_likelihood: That of the observations under their own model, L(Tᵃ; λᵃ).
        blur: The model's least standard deviation, in the feature's unit.

    Example:
        >>> fitted = ts.similarity.fit_track(ts.datasets.pattern_pairs()["loop"][0], "hmm_speed")
        >>> fitted.observations.shape
        (99, 1)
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

    def widened(self, blur: float) -> Self:
        """Make the model less sharp.

        Args:
            blur: The least standard deviation, in the feature's unit.

        Returns:
            The same observations with the wider model.
        """
        if blur <= self.blur:
            return self
        model = self.model.widened(blur**2)
        own = model.log_likelihood(self.observations)
        return replace(self, fit=replace(self.fit, model=model), log_likelihood=own, blur=blur)

    def __repr__(self) -> str:
        return f"<TrackModel of {len(self.fixes):,} observations, in {self.model.states} states>"


@with_metric_options
def fit_track(track: Trajectory, metric: str | Metric = "hmm_position") -> TrackModel:
    """Fit the HMM by which a metric knows one track (Porikli 2004, §4).

    The keywords from `states` on change those options of the metric, and one that it doesn't have
    is refused.

    Args:
        track: The track to model.
        metric: An HMM metric other than the mix, as a name or a `Metric`. The default is
            "hmm_position".

    Returns:
        A `TrackModel`.

    Example:
        >>> fitted = ts.similarity.fit_track(ts.datasets.pattern_pairs()["loop"][0], "hmm_speed")
        >>> fitted.model
        <HiddenMarkovModel: 3 states × 3 Gaussians, 1-dimensional>
    """
    metric = as_metric(metric)
    check_choice("The metric of a model", metric.name, ONE_FEATURE_HMM_METRICS)
    return fit_feature(track, metric)


def fit_feature(track: Trajectory, metric: Metric, stride: int = 1) -> TrackModel:
    """`fit_track` for a metric that has been checked. `stride` is as in `sequences.speeds`."""
    sequence = sequence_of(track, metric.feature, metric.as_printed, stride)
    observations, fixes = in_histogram_order(sequence) if metric.is_histogram else sequence
    blur = own_blur(track, observations, metric)
    if metric.feature == "position" and track.is_geographic:
        # Fitted on the track's own east, north and up, so that "diagonal" means what it says.
        axes = _ground_axes(observations[len(track) // 2])
        fit = _fit(observations @ axes.T, blur, metric)
        fit = replace(fit, model=fit.model.transformed(axes.T))
    else:
        fit = _fit(observations, blur, metric)
    # Scored as the cross terms are, so that a track's distance to itself is exactly zero.
    return TrackModel(observations, fixes, fit, fit.model.log_likelihood(observations), blur)


def training_options(metric: Metric, blur: float) -> dict[str, Any]:
    """The keywords of `fit_hmm` that the metric sets, but for the number of states."""
    return {
        "mixtures": metric.mixtures,
        "covariance": metric.covariance,
        "variance_floor": blur**2,
        "max_iterations": metric.max_iterations,
        "tolerance": metric.tolerance,
        "seed": metric.seed,
    }


def _fit(observations: Floats, blur: float, metric: Metric) -> Fit:
    options = training_options(metric, blur)
    if metric.name == "hmm_orientation_histogram":
        # A circle has no first bin from which states could run left to right.
        return fit_hmm(observations, 1, **options)
    if metric.states == "auto":
        return choose_states(observations, **options).best
    return fit_hmm(observations, int(metric.states), **options)


def _ground_axes(point: Floats) -> Floats:
    up = point / np.linalg.norm(point)
    longitude = math.atan2(up[1], up[0])
    east = np.array([-math.sin(longitude), math.cos(longitude), 0.0])
    return np.array([east, np.cross(up, east), up])

"""Which models of two tracks are compared with each other.

A step cuts the corners of the path, so an animal seems slower the less often it is fixed. Two
tracks' speeds are therefore measured over the same time: the interval of the coarser track.
"""

import numpy as np

from ..arrays import Floats, Ints
from ..trajectory import Trajectory
from .blur import borrowed_blur
from .metric import Metric
from .track_model import TrackModel, fit_feature


class ModelledTrack:
    """A track with its model for each stride that a pair has needed so far.

    A stride is the number of the track's usual intervals over which each speed is measured.
    """

    def __init__(self, track: Trajectory, metric: Metric) -> None:
        self.track, self.metric = track, metric
        depends_on_interval = metric.feature == "speed" and not metric.as_printed
        self.interval = track.median_step if depends_on_interval else np.nan
        self._models = {1: fit_feature(track, metric)}

    def model(self, stride: int) -> TrackModel:
        """The model for a stride, fitted when it is first asked for."""
        if stride not in self._models:
            self._models[stride] = fit_feature(self.track, self.metric, stride)
        return self._models[stride]


def stride_between(interval: Floats | float, others_interval: Floats | float) -> Ints:
    """How many of a track's intervals make up one of another track's; at least 1.

    Past 8, strides go up by 2, then by 4 and so on, so that a track needs few models however many
    schedules it is compared with.
    """
    ratio = np.fmax(others_interval / interval, 1.0)  # An interval of NaN also gives 1.
    spacing = np.maximum(2 ** (np.floor(np.log2(ratio)) - 2), 1)
    # The first rounding keeps the unit of time from deciding which way a half goes.
    return (np.round(np.round(ratio / spacing, 6)) * spacing).astype(np.int64)


def paired_models(a: ModelledTrack, b: ModelledTrack) -> tuple[TrackModel, TrackModel]:
    """The two models that Eq. 11 compares. A far sharper one is widened: see `blur.py`."""
    first = a.model(int(stride_between(a.interval, b.interval)))
    second = b.model(int(stride_between(b.interval, a.interval)))
    return (
        first.widened(borrowed_blur(second.blur, a.metric)),
        second.widened(borrowed_blur(first.blur, a.metric)),
    )

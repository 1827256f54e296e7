"""Which distance to use, and its options."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias

from ..checks import check_choice, check_count, check_non_negative, check_number
from ..trajectory import Trajectory
from .hmm.fitting import COVARIANCES, DEFAULT_BLUR, MAX_ITERATIONS, MAX_SIZE

CONVENTIONAL_METRICS = ("mean", "variance", "median", "min", "max", "area", "aligned")
"""The paper's m1 to m7."""
HMM_METRICS = ("hmm_position", "hmm_orientation", "hmm_speed")
"""The paper's m8 to m10."""
HISTOGRAM_FEATURES = ("location", "speed", "orientation", "size", "aspect_ratio")
HISTOGRAM_METRICS = tuple(f"{feature}_histogram" for feature in HISTOGRAM_FEATURES)
METRICS = (*HMM_METRICS, "hmm_mixed", *CONVENTIONAL_METRICS, *HISTOGRAM_METRICS)

_HMM_OPTIONS = (
    "states",
    "mixtures",
    "covariance",
    "per_observation",
    "max_iterations",
    "tolerance",
    "seed",
)
_OPTIONS = {
    "hmm_position": (*_HMM_OPTIONS, "position_blur", "location_error"),
    "hmm_orientation": (*_HMM_OPTIONS, "orientation_blur"),
    "hmm_speed": (*_HMM_OPTIONS, "speed_blur"),
    **dict.fromkeys(CONVENTIONAL_METRICS, ("norm", "resample")),
    "area": ("resample",),
    "aligned": ("norm", "resample", "max_shift"),
}
_OPTIONS["hmm_mixed"] = ("weights", *dict.fromkeys(o for m in HMM_METRICS for o in _OPTIONS[m]))

BLUR_RANGE = (1e-4, 1e3)
MAX_RESAMPLED_FIXES = 1_000_000


@dataclass(frozen=True, repr=False)
class Metric:
    """A distance between tracks by `name`, with every option. Its `repr` rebuilds it.

    For the HMM metrics:

    - `states` (or "auto", by Eq. 10), `mixtures`, `covariance`, `max_iterations`, `tolerance` and
      `seed` are those of `fit_hmm`.
    - A blur is the least standard deviation of a Gaussian: a share of the track's spread for
      position, radians for orientation, and a share of the root mean square for speed.
    - `location_error` is a further least standard deviation of position, in the tracks' own unit.
    - `per_observation=False` gives the paper's totals, under which long tracks are far from all.
    - `weights` are those of position, orientation and speed in "hmm_mixed", a weighted mean.

    For the conventional metrics:

    - `norm` is the L of Eq. 3, from 1 to infinity.
    - `resample` first gives every track that many fixes, evenly spaced in time.
    - `max_shift` is the share of the duration by which "aligned" may shift time.
    """

    name: str = "hmm_position"
    states: int | str = 3
    mixtures: int = 3
    covariance: str = "full"
    position_blur: float = DEFAULT_BLUR
    orientation_blur: float = 0.2
    speed_blur: float = 0.1
    location_error: float = 0.0
    weights: tuple[float, float, float] = (1.0, 1.0, 1.0)
    per_observation: bool = True
    max_iterations: int = 50
    tolerance: float = 1e-3
    seed: int | None = None
    norm: float = 2.0
    resample: int | None = None
    max_shift: float = 0.25

    def __post_init__(self) -> None:
        check_choice("The metric", self.name, METRICS)
        check_choice("covariance", self.covariance, COVARIANCES)
        check_choice("per_observation", self.per_observation, (True, False))
        # Plain Python values, so that equal metrics have one repr and one JSON.
        plain: dict[str, Any] = {
            "mixtures": check_count("mixtures", self.mixtures, 1, MAX_SIZE),
            "location_error": _check_between("location_error", self.location_error, 0, 1e30),
            "weights": _check_weights(self.weights),
            "per_observation": bool(self.per_observation),
            "max_iterations": check_count("max_iterations", self.max_iterations, 0, MAX_ITERATIONS),
            "tolerance": _check_between("tolerance", self.tolerance, 0, 1),
            "norm": _check_between("norm", self.norm, 1, float("inf")),
            "max_shift": _check_between("max_shift", self.max_shift, 0, 0.9),
        }
        for blur in ("position_blur", "orientation_blur", "speed_blur"):
            plain[blur] = _check_between(blur, getattr(self, blur), *BLUR_RANGE)
        if self.states != "auto":
            plain["states"] = check_count("states", self.states, 1, MAX_SIZE)
        if self.seed is not None:
            plain["seed"] = check_count("seed", self.seed)
        if self.resample is not None:
            plain["resample"] = check_count("resample", self.resample, 2, MAX_RESAMPLED_FIXES)
        for option, value in plain.items():
            object.__setattr__(self, option, value)

    @property
    def is_hmm(self) -> bool:
        """Whether this is a cross-fitness distance, or a mix of them."""
        return self.name.startswith("hmm_")

    @property
    def feature(self) -> str:
        """What an HMM or histogram metric looks at, such as "speed"."""
        return self.name.removeprefix("hmm_").removesuffix("_histogram")

    def parts(self) -> dict["Metric", float]:
        """The unmixed metrics of which this is the weighted mean, with their shares.

        Each keeps only the options that bear on it, so that changing another refits nothing.
        """
        weights = {self.name: 1.0}
        if self.name == "hmm_mixed":
            weights = dict(zip(HMM_METRICS, self.weights, strict=True))
        total = sum(weights.values())
        return {self._only(name): weight / total for name, weight in weights.items() if weight}

    def _only(self, name: str) -> "Metric":
        return Metric(name, **{option: getattr(self, option) for option in _OPTIONS.get(name, ())})

    def __repr__(self) -> str:
        changed = (
            f", {option.name}={value!r}".replace("=inf", "=float('inf')")
            for option in fields(self)[1:]
            if (value := getattr(self, option.name)) != option.default
        )
        return f"Metric({self.name!r}{''.join(changed)})"


DistanceFunction: TypeAlias = Callable[[Trajectory, Trajectory], float]
MetricLike: TypeAlias = str | Metric | DistanceFunction


def as_metric(metric: str | Metric, **options: Any) -> Metric:
    """A name or a `Metric` as a `Metric`, with `options` changed. Each must apply to it."""
    metric = metric if isinstance(metric, Metric) else Metric(metric)
    known = _OPTIONS.get(metric.name, ())
    if unused := [option for option in options if option not in known]:
        raise TypeError(
            f"The metric {metric.name!r} has no option {' or '.join(unused)}. "
            f"It takes {', '.join(known) or 'none'}."
        )
    return replace(metric, **options) if options else metric


def _check_between(name: str, value: Any, lowest: float, highest: float) -> float:
    if not lowest <= check_number(name, value) <= highest:
        raise ValueError(f"{name} must be from {lowest:g} to {highest:g}, but is {value}.")
    return float(value)


def _check_weights(weights: Any) -> tuple[float, ...]:
    if isinstance(weights, str | dict) or not hasattr(weights, "__len__") or len(weights) != 3:
        raise ValueError(
            f"weights must be three numbers, for position, orientation and speed, not {weights!r}."
        )
    checked = tuple(check_non_negative("A weight", weight) for weight in weights)
    if not 0 < sum(checked) < float("inf"):
        raise ValueError(f"weights must be finite, and not all zero, but are {weights!r}.")
    return checked

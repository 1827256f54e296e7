"""Which distance to use, and its options."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import wraps
from typing import Any, TypeAlias, TypeVar

from ..checks import check_choice, check_count, check_non_negative, check_number
from ..trajectory import Trajectory
from .hmm.fitting import COVARIANCES, DEFAULT_BLUR, MAX_ITERATIONS, MAX_SIZE

CONVENTIONAL_METRICS = ("mean", "variance", "median", "min", "max", "area", "aligned")
"""The paper's m1 to m7."""
HMM_METRICS = ("hmm_position", "hmm_orientation", "hmm_speed")
"""The paper's m8 to m10."""
HMM_HISTOGRAM_METRICS = ("hmm_orientation_histogram", "hmm_speed_histogram")
"""m9 and m10 on histograms, as the end of the paper's §4 suggests."""
ONE_FEATURE_HMM_METRICS = (*HMM_METRICS, *HMM_HISTOGRAM_METRICS)
ELASTIC_METRICS = ("frechet", "dtw")
"""Not in the paper: the usual distances that match fixes in order, at any pace."""
HISTOGRAM_FEATURES = ("location", "speed", "orientation", "size", "aspect_ratio")
HISTOGRAM_METRICS = tuple(f"{feature}_histogram" for feature in HISTOGRAM_FEATURES)
METRICS = (
    *HMM_METRICS,
    "hmm_mixed",
    *HMM_HISTOGRAM_METRICS,
    *CONVENTIONAL_METRICS,
    *ELASTIC_METRICS,
    *HISTOGRAM_METRICS,
)

_HMM_OPTIONS = (
    "mixtures",
    "covariance",
    "per_observation",
    "max_iterations",
    "tolerance",
    "seed",
    "as_printed",
)
_OPTIONS = {
    "hmm_position": ("states", *_HMM_OPTIONS, "position_blur", "shared_blur", "location_error"),
    "hmm_orientation": ("states", *_HMM_OPTIONS, "orientation_blur"),
    "hmm_orientation_histogram": (*_HMM_OPTIONS, "orientation_blur"),
    **dict.fromkeys(("hmm_speed", "hmm_speed_histogram"), ("states", *_HMM_OPTIONS, "speed_blur")),
    **dict.fromkeys(CONVENTIONAL_METRICS, ("norm", "resample")),
    **dict.fromkeys(("area", *ELASTIC_METRICS), ("resample",)),
    "aligned": ("norm", "resample", "max_shift"),
}
_OPTIONS["hmm_mixed"] = ("weights", *dict.fromkeys(o for m in HMM_METRICS for o in _OPTIONS[m]))

BLUR_RANGE = (1e-4, 1e3)
MAX_RESAMPLED_FIXES = 1_000_000


@dataclass(frozen=True, repr=False)
class Metric:
    """A distance between tracks, with all its options.

    A metric is hashable, and prints as the code that rebuilds it. It ignores the options that don't
    apply to it. A *blur* is the least standard deviation that a model's Gaussians may have.

    Args:
        name: One of `similarity.METRICS`. The default is "hmm_position".
        states: The number of states in an HMM, up to 16, or "auto" to choose by Eq. 10. The default
            is 3. A short track gets a smaller model.
        mixtures: The number of Gaussians in each state, up to 16. The default is 3.
        covariance: "full", the default, lets a Gaussian lie along a path in any direction.
            "diagonal" keeps it along the axes.
        position_blur: The blur of position, as a share of the track's spread. The default is 0.03.
        orientation_blur: The blur of headings, in radians. The default is 0.2.
        speed_blur: The blur of speed, as a share of the track's root mean square speed. The default
            is 0.1.
        location_error: A blur of position in metres, or in pixels for a camera's tracks. The
            default is 0.
        weights: How much position, orientation and speed count in "hmm_mixed". The default is (1,
            1, 1).
        per_observation: True, the default, divides each log-likelihood by the number of
            observations. False gives the paper's totals, by which long tracks are far from all.
        max_iterations: The most iterations of training. The default is 50.
        tolerance: Training stops once it gains less than this, in nats an observation. The default
            is 0.001.
        seed: A number starts training from random probabilities, as the paper does. By default each
            state starts with an equal slice of time.
        norm: The L of the L-norm in m1 to m5 and m7, from 1 to infinity. The default is 2.
        resample: For m1 to m7, "frechet" and "dtw", first give every track this many fixes, evenly
            spaced in time. By default the tracks stay as they are.
        max_shift: The share of the duration by which "aligned" may shift time. The default is 0.25.
        shared_blur: A blur of position for all the tracks that are compared together, as a share of
            the upper quartile of their spreads. The default is 0.06.
        as_printed: True gives Eq. 11 to 13 as they stand, with total log-likelihoods, no blur from
            other tracks, the arctangent of the slope as the orientation, and the step's length as
            the speed. The default is False.

    Example:
        >>> metric = ts.similarity.Metric("hmm_mixed", weights=(4, 1, 0))
        >>> metric
        Metric('hmm_mixed', weights=(4.0, 1.0, 0.0))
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
    shared_blur: float = 0.06
    as_printed: bool = False

    def __post_init__(self) -> None:
        check_choice("The metric", self.name, METRICS)
        check_choice("covariance", self.covariance, COVARIANCES)
        check_choice("per_observation", self.per_observation, (True, False))
        check_choice("as_printed", self.as_printed, (True, False))
        # Plain Python values, so that equal metrics have one repr and one JSON.
        plain: dict[str, Any] = {
            "mixtures": check_count("mixtures", self.mixtures, 1, MAX_SIZE),
            "location_error": _check_between("location_error", self.location_error, 0, 1e30),
            "weights": _check_weights(self.weights),
            "per_observation": bool(self.per_observation),
            "as_printed": bool(self.as_printed),
            "shared_blur": _check_between("shared_blur", self.shared_blur, 0, BLUR_RANGE[1]),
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
    def is_histogram(self) -> bool:
        """Whether the metric ignores the order of the fixes."""
        return self.name.endswith("_histogram")

    @property
    def feature(self) -> str:
        """What an HMM or histogram metric looks at, such as "speed"."""
        return self.name.removeprefix("hmm_").removesuffix("_histogram")

    @property
    def is_mean(self) -> bool:
        """Whether a log-likelihood is divided by the number of observations."""
        return self.per_observation and not self.as_printed

    def parts(self) -> dict["Metric", float]:
        """The unmixed metrics that this one mixes, with their shares.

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
Result = TypeVar("Result")


def as_metric(metric: str | Metric) -> Metric:
    """A name or a `Metric` as a `Metric`."""
    return metric if isinstance(metric, Metric) else Metric(metric)


def with_metric_options(function: Callable[..., Result]) -> Callable[..., Result]:
    """Add each option of `Metric` to a function's signature, as a keyword that changes `metric`."""
    signature = inspect.signature(function)
    _, *options = inspect.signature(Metric).parameters.values()

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Result:
        given = {each.name: keywords.pop(each.name) for each in options if each.name in keywords}
        if not given:
            return function(*arguments, **keywords)
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        bound.arguments["metric"] = _changed(bound.arguments["metric"], given)
        return function(*bound.args, **bound.kwargs)

    listed = [*signature.parameters.values(), *(o.replace(kind=o.KEYWORD_ONLY) for o in options)]
    call.__doc__ = _with_option_entries(inspect.getdoc(function) or "")
    call.__signature__ = signature.replace(parameters=listed)  # type: ignore[attr-defined]
    return call


def _with_option_entries(docstring: str) -> str:
    """Add `Metric`'s entries for its options to the end of a docstring's `Args:` section."""
    entries = re.search(r"    states:.*?(?=\n\n)", inspect.getdoc(Metric) or "", re.DOTALL)
    return docstring.replace("\n\nReturns:", f"\n{entries[0] if entries else ''}\n\nReturns:")


def _changed(metric: MetricLike, options: dict[str, Any]) -> Metric:
    if callable(metric):
        raise TypeError(f"A function as the metric takes no options, but got {', '.join(options)}.")
    metric = as_metric(metric)
    known = _OPTIONS.get(metric.name, ())
    if unused := [option for option in options if option not in known]:
        raise TypeError(
            f"The metric {metric.name!r} has no option {' or '.join(unused)}. "
            f"It takes {', '.join(known) or 'none'}."
        )
    return replace(metric, **options)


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

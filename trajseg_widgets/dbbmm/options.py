"""The options of `segment_dbbmm`, checked once for the solver and for saved settings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

import numpy as np

from ..checks import check_choice, check_count, check_non_negative, check_positive
from ..criteria import Criterion
from ..segmentation import GAP_STATE
from .bridges import LocationError, Numbers
from .models import MODELS, ModelName

PenaltyName = Literal["auto", "bic", "aic", "stable"]
Penalty = float | PenaltyName
Constraint = Criterion | Literal["auto"] | None
ModelChoice = ModelName | Literal["auto"]
Method = Literal["auto", "compressed", "sampled"]

UNCLASSIFIED = "unclassified"
LARGEST_PENALTY = 1e12
MOST_VARIANCES_GIVEN = 100_000
MOST_CLASSES = 20


@dataclass(frozen=True, kw_only=True)
class DbbmmOptions:
    """The keywords of `segment_dbbmm`, checked as far as they can be without a track.

    Args:
        penalty, n_segments, model, location_error, criterion, classes, method, variances: As for
            `segment_dbbmm`, with the same defaults.

    Example:
        >>> ts.dbbmm.DbbmmOptions(classes={"rest": 0.1, "active": 20}).model_name
        'steps'
    """

    penalty: Penalty = "auto"
    n_segments: int | None = None
    model: ModelChoice = "auto"
    location_error: LocationError = "auto"
    criterion: Constraint = "auto"
    classes: Mapping[str, float] | None = None
    method: Method = "auto"
    variances: Numbers | None = None

    def __post_init__(self) -> None:
        check_choice("model", self.model, [*MODELS, "auto"])
        check_choice("method", self.method, get_args(Method))
        _check_criterion(self.criterion)
        for name, check in (
            ("penalty", _checked_penalty_or_name),
            ("n_segments", _checked_count),
            ("location_error", _checked_error),
            ("classes", _checked_classes),
            ("variances", _checked_variances),
        ):
            object.__setattr__(self, name, check(getattr(self, name)))
        if self.n_segments is not None and self.penalty != "auto":
            raise ValueError("Give a penalty or n_segments, not both.")
        if self.classes is not None and self.variances is not None:
            raise ValueError("Give classes or variances, not both.")

    @property
    def model_name(self) -> ModelName:
        """The likelihood to use. Steps tell behaviour classes apart better than bridges do."""
        if self.model != "auto":
            return self.model
        return "steps" if self.classes else "bridges"

    @classmethod
    def plain(cls, keywords: Mapping[str, Any]) -> dict[str, Any]:
        """Check keywords, and return them as values that serve any track and that JSON can hold.

        Args:
            keywords: Some of this class's arguments, by name.
        """
        if not isinstance(keywords, Mapping):
            raise ValueError(f"The dBBMM's options must be a mapping, not {keywords!r}.")
        for name in keywords:
            check_choice("An option of the dBBMM", name, [field.name for field in fields(cls)])
        options = cls(**keywords)
        if not isinstance(options.location_error, str | float):
            raise ValueError(
                "Settings serve any track, so location_error can't be one number a fix. "
                "Give the name of a column that holds them."
            )
        return {name: getattr(options, name) for name in keywords}


def checked_penalty(penalty: float) -> float:
    """Return a numeric penalty as a float, or refuse it."""
    if check_non_negative("penalty", penalty) > LARGEST_PENALTY:
        raise ValueError(f"penalty can be at most {LARGEST_PENALTY:g}, but is {penalty}.")
    return float(penalty)


def check_class_names(names: Sequence[str]) -> None:
    """Refuse names that can't be the states of a segmentation."""
    if isinstance(names, str) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"The names of classes must be a list of texts, not {names!r}.")
    check_count("The number of classes", len(names), at_least=1, at_most=MOST_CLASSES)
    if len({*names, GAP_STATE, UNCLASSIFIED}) < len(names) + 2:
        raise ValueError(
            f"The names of classes must differ, also from {GAP_STATE!r} and {UNCLASSIFIED!r}."
        )


def _checked_penalty_or_name(penalty: Any) -> float | str:
    if not isinstance(penalty, str):
        return checked_penalty(penalty)
    check_choice("penalty", penalty, get_args(PenaltyName))
    return str(penalty)


def _checked_count(count: Any) -> int | None:
    return None if count is None else check_count("n_segments", count, at_least=1)


def _checked_error(error: Any) -> Any:
    if isinstance(error, str):
        return str(error)
    if np.ndim(error):
        return error
    if math.isinf(check_non_negative("location_error", error)):
        raise ValueError("location_error must be finite.")
    return float(error)


def _check_criterion(criterion: Any) -> None:
    is_auto = isinstance(criterion, str) and criterion == "auto"
    if not (is_auto or isinstance(criterion, Criterion | None)):
        raise TypeError(
            f'criterion must be "auto", None or a rule such as MinPoints(9), not {criterion!r}.'
        )


def _checked_classes(classes: Any) -> dict[str, float] | None:
    if classes is None:
        return None
    if not isinstance(classes, Mapping):
        raise TypeError(f"classes must map names to variances, not be {classes!r}.")
    check_class_names(list(classes))
    return {name: _checked_variance(variance) for name, variance in classes.items()}


def _checked_variances(variances: Any) -> list[float] | None:
    if variances is None:
        return None
    if np.ndim(variances) != 1 or not 0 < len(variances) <= MOST_VARIANCES_GIVEN:
        raise ValueError(f"variances must be a list of 1 to {MOST_VARIANCES_GIVEN:,} values.")
    return [_checked_variance(variance) for variance in variances]


def _checked_variance(variance: Any) -> float:
    if math.isinf(check_positive("A variance", variance)):
        raise ValueError("A variance must be finite.")
    return float(variance)

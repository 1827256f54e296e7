"""Criterion-based segmentation: chapter 2 of Alewijnse (2013)."""

from ..segmentation.errors import TooMuchWork
from .cache import MatrixCache
from .greedy import segment_greedy
from .matrix import StartStopMatrix
from .result import CriteriaSegmentation
from .rules.bounds import AtLeast, AtMost
from .rules.criterion import And, Criterion, Monotonicity, Not, Or
from .rules.custom import Predicate, WindowCriterion
from .rules.disk import Disk
from .rules.extent import MaxDuration, MaxLength, MaxPoints, MinDuration, MinLength, MinPoints
from .rules.parameters import Kind, parameter
from .rules.place import Away, Near
from .rules.ranges import AngularRange, Range
from .solver import segment, solve_prefixes
from .stability import SampledCurve, parameter_stability, stability_curves
from .states import Parameter, State, StateGraph

__all__ = [
    "And",
    "AngularRange",
    "AtLeast",
    "AtMost",
    "Away",
    "CriteriaSegmentation",
    "Criterion",
    "Disk",
    "Kind",
    "MatrixCache",
    "MaxDuration",
    "MaxLength",
    "MaxPoints",
    "MinDuration",
    "MinLength",
    "MinPoints",
    "Monotonicity",
    "Near",
    "Not",
    "Or",
    "Parameter",
    "Predicate",
    "Range",
    "SampledCurve",
    "StartStopMatrix",
    "State",
    "StateGraph",
    "TooMuchWork",
    "WindowCriterion",
    "parameter",
    "parameter_stability",
    "segment",
    "segment_greedy",
    "solve_prefixes",
    "stability_curves",
]

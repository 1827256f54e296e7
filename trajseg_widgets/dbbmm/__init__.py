"""Segmentation by the dynamic Brownian bridge movement model: chapter 3 of Alewijnse (2013)."""

from .api import penalty_stability, segment_dbbmm
from .behaviour.classes import BehaviourClasses, classify_segments
from .behaviour.speeds import class_speeds
from .bridges import Bridges, make_bridges
from .estimators import estimate_variance, window_variance
from .models import MODELS
from .options import DbbmmOptions
from .ranges.home_ranges import HomeRange, home_range
from .result import DbbmmSegmentation
from .solver import DbbmmSolver
from .stability import PenaltyStability
from .trace import RowTrace, TableTrace

__all__ = [
    "MODELS",
    "BehaviourClasses",
    "Bridges",
    "DbbmmOptions",
    "DbbmmSegmentation",
    "DbbmmSolver",
    "HomeRange",
    "PenaltyStability",
    "RowTrace",
    "TableTrace",
    "class_speeds",
    "classify_segments",
    "estimate_variance",
    "home_range",
    "make_bridges",
    "penalty_stability",
    "segment_dbbmm",
    "window_variance",
]

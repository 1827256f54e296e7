"""What every solver returns: segmentations, stability curves and agreement with labels."""

from .agreement import Agreement
from .errors import NoSegmentation
from .segmentation import GAP, GAP_STATE, Segmentation
from .stability import NO_SEGMENTATION, Plateau, StabilityCurve

__all__ = [
    "GAP",
    "GAP_STATE",
    "NO_SEGMENTATION",
    "Agreement",
    "NoSegmentation",
    "Plateau",
    "Segmentation",
    "StabilityCurve",
]

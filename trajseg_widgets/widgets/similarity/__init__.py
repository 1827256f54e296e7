"""The similarity view."""

from .view import SimilarityView

__all__ = ["SimilarityView"]

"""The explorer: the views, linked and arranged around the controls of each method."""

from .explorer import Explorer
from .start import explore

__all__ = ["Explorer", "explore"]

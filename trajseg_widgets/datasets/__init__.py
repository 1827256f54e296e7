"""Tracks to try things on: simulated ones with their true segments, and real ones by download."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

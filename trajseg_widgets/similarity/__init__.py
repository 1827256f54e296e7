"""How alike trajectories are, by the metrics of Porikli (2004)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

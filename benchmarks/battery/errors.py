"""How a tag errs: an offset in metres for each fix, and the columns that the tag records."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from trajseg_widgets.arrays import Floats

Errors = tuple[Floats, dict[str, Any]]

GPS_METRES = 15.0
# The share of the fixes in each Argos class, and the scale of their error in metres.
ARGOS_CLASSES = {
    "3": (0.05, 250),
    "2": (0.10, 500),
    "1": (0.15, 1_200),
    "0": (0.10, 4_000),
    "A": (0.25, 3_000),
    "B": (0.35, 7_000),
}


def none(fixes: int, random: Generator) -> Errors:
    return np.zeros((fixes, 2)), {}


def gaussian(fixes: int, random: Generator) -> Errors:
    return random.normal(0, GPS_METRES, (fixes, 2)), {}


def heavy_tailed(fixes: int, random: Generator) -> Errors:
    """Student's t with three degrees of freedom."""
    return GPS_METRES * random.standard_t(3, (fixes, 2)), {}


def drifting(fixes: int, random: Generator, correlation: float = 0.8) -> Errors:
    """Each error is correlated with the one before it, as in an AR(1) process."""
    shocks = random.normal(0, GPS_METRES, (fixes, 2))
    shocks[1:] *= np.sqrt(1 - correlation**2)
    return lfilter([1], [1, -correlation], shocks, axis=0), {}


def spiked(fixes: int, random: Generator) -> Errors:
    """Gaussian errors, but one fix in a hundred is off by 1 to 1,000 km."""
    offsets, _ = gaussian(fixes, random)
    bad = random.choice(fixes, fixes // 100, replace=False)
    offsets[bad] *= 10 ** random.uniform(3, 6, (len(bad), 1)) / GPS_METRES
    return offsets, {}


def argos(fixes: int, random: Generator) -> Errors:
    """Heavy-tailed errors of kilometres, with each fix's class in the column `lc`."""
    shares, scales = np.transpose(list(ARGOS_CLASSES.values()))
    classes = random.choice(len(shares), fixes, p=shares)
    offsets = scales[classes, None] * random.standard_t(4, (fixes, 2))
    return offsets, {"lc": np.array(list(ARGOS_CLASSES))[classes]}


ERRORS: dict[str, Callable[[int, Generator], Errors]] = {
    "none": none,
    "Gaussian": gaussian,
    "heavy-tailed": heavy_tailed,
    "drifting": drifting,
    "spikes": spiked,
    "Argos": argos,
}

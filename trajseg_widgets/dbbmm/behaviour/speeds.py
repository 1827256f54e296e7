"""How fast the animals move in each class, which says more about it than a variance does."""

import math

import numpy as np

from ...arrays import Floats
from .results import Results, by_name


def class_speeds(results: Results) -> dict[str, float]:
    """The typical speed of each behaviour class: the median over its steps.

    Look at these before you name the classes. A resting animal's speed is that of its tag's error.

    Args:
        results: One or more results that were cut into classes, such as a study after
            `with_classes`.

    Returns:
        The speed by class name, in the tracks' units, which is m/s for animals. It is NaN for a
        class that no segment has.

    Example:
        >>> track = ts.datasets.simulate_fisher(seed=1).track
        >>> classes = ts.dbbmm.classify_segments(ts.segment_dbbmm(track), names=["rest", "active"])
        >>> speeds = ts.dbbmm.class_speeds(classes.segmentation)
        >>> speeds["rest"] < speeds["active"]
        True
    """
    parts: dict[str, list[Floats]] = {}
    for result in by_name(results).values():
        if not result.classes:
            raise ValueError("These results have no classes yet: `classify_segments` finds them.")
        speeds = result.track.derived("speed")[:-1]
        step_codes = np.repeat(result.state_codes, np.diff(result.breakpoints))
        for code, name in enumerate(result.classes):
            parts.setdefault(name, []).append(speeds[step_codes == code])
    pooled = {name: np.concatenate(speeds) for name, speeds in parts.items()}
    return {name: float(np.median(s)) if len(s) else math.nan for name, s in pooled.items()}

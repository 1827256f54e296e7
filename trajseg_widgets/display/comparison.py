"""How two segmentations of one track differ."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..dbbmm import DbbmmSegmentation, classify_segments
from ..segmentation import Segmentation

# The dBBMM can cut only at every other fix, so breakpoints this close count as the same.
BREAKPOINT_SLACK = 2


def with_states(result: Segmentation) -> Segmentation:
    """The result, with behaviour classes for states if it is a dBBMM's and has none yet."""
    if isinstance(result, DbbmmSegmentation) and len(result.state_names) == 1:
        return classify_segments(result).segmentation
    return result


def compare_segmentations(pair: Mapping[str, Segmentation]) -> tuple[list[str], pd.DataFrame]:
    """Sentences on two titled segmentations, and their fixes counted by both labels."""
    (title, one), (other_title, other) = ((name, with_states(each)) for name, each in pair.items())
    sentences = [f"{title}: {one.describe()}.", f"{other_title}: {other.describe()}."]
    cuts, other_cuts = one.breakpoints[1:-1], other.breakpoints[1:-1]
    if len(cuts):
        below = np.searchsorted(other_cuts, cuts - BREAKPOINT_SLACK)
        matched = np.searchsorted(other_cuts, cuts + BREAKPOINT_SLACK, side="right") > below
        sentences.append(
            f"{matched.sum():,} of the first's {len(cuts):,} breakpoints lie within "
            f"{BREAKPOINT_SLACK} fixes of one of the second's."
        )
    fixes = other.agreement(one.labels).confusion
    fixes = fixes.add_prefix(f"{title}: ", axis="index").add_prefix(f"{other_title}: ")
    fixes = fixes.rename_axis(index=None, columns=None)
    return sentences, fixes.loc[fixes.any(axis="columns"), fixes.any()]

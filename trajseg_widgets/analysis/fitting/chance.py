"""Whether rules agree with labels more than they would by luck.

The fixes of one bout go right or wrong together, so it is the bouts that count as evidence.
"""

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints
from ...segmentation.agreement import cohens_kappa
from .examples import UNLABELLED

SHUFFLES = 2_000


def chance_of_agreement(
    given: Ints, found: Ints, bouts: Ints, random: np.random.Generator
) -> float:
    """How often the bouts' labels, dealt out at random, reach the kappa of the true ones.

    The arguments have an entry for each fix: the codes of its labels, and its bout's number.
    """
    given, found, bouts = (values[given != UNLABELLED] for values in (given, found, bouts))
    _, firsts, bouts = np.unique(bouts, return_index=True, return_inverse=True)
    # The last row and column are for a state that is no label.
    size = max(given.max(), found.max()) + 2
    found_in_bouts = np.zeros((len(firsts), size), np.int64)
    np.add.at(found_in_bouts, (bouts, found), 1)

    def kappa(labels: Ints) -> float:
        return cohens_kappa(np.eye(size, dtype=np.int64)[labels].T @ found_in_bouts)

    observed = kappa(given[firsts])
    shuffled = np.array([kappa(random.permutation(given[firsts])) for _ in range(SHUFFLES)])
    return float(np.mean(~(shuffled < observed)))


def chance_of_contrast(labels: Ints, values: Floats) -> float:
    """How often the labels, shifted round the track, differ as much in an attribute's mean.

    This rests on where the bouts begin and end, so it has some power even with few of them.
    """
    labels, values = labels[labels != UNLABELLED], values[labels != UNLABELLED]
    spectrum = np.fft.rfft((pd.Series(values) - pd.Series(values).mean()).fillna(0))
    members = labels == np.unique(labels)[:, None]
    # By the correlation theorem, this is each label's sum at every shift.
    sums = np.fft.irfft(spectrum * np.fft.rfft(members).conj(), len(labels))
    contrasts = (sums**2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
    return float(np.mean(contrasts >= contrasts[0]))

"""Histograms of location, speed, orientation, size and aspect ratio (Porikli 2004, §3)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..checks import check_choice, check_count
from ..trajectory import LocalFrame, Trajectory
from .metric import HISTOGRAM_FEATURES, Metric
from .requirements import Tracks, check_units, named_tracks
from .sequences import sequence_of

MAX_BINS = 256
_EQUAL_SHARES = 64
_DIRECTIONS = 16


@dataclass(frozen=True, eq=False)
class Histograms:
    """One feature's histogram for each of several tracks, from `feature_histograms`.

    Args:
        feature: What was counted, such as "speed".
        names: The tracks' names.
        edges: The edges of the bins, which all tracks share. Location has two axes, x then y, and
            the other features have one.
        shares: For each track, the share of its values in each bin.

    Example:
        >>> tracks = ts.datasets.simulate_lobby()
        >>> speeds = ts.similarity.feature_histograms(tracks, "speed", bins=12)
        >>> float(speeds.shares[0].sum().round(6))
        1.0
    """

    feature: str
    names: tuple[str, ...]
    edges: tuple[Floats, ...]
    shares: Floats

    def to_dataframe(self) -> pd.DataFrame:
        """A row a track, and a column for each bin, named by its centre."""
        centres = [(edges[:-1] + edges[1:]) / 2 for edges in self.edges]
        bins = (
            pd.MultiIndex.from_product(centres, names=["x", "y"])
            if self.feature == "location"
            else pd.Index(centres[0], name=self.feature)
        )
        rows = pd.Index(self.names, name="track")
        return pd.DataFrame(self.shares.reshape(len(rows), -1), rows, bins)

    def distances(self, kind: str = "hellinger") -> pd.DataFrame:
        """Compare the histograms bin by bin.

        Args:
            kind: "hellinger", the default, or "intersection" for one minus their overlap.

        Returns:
            The distances of all pairs, from 0 to 1, labelled by name.
        """
        from scipy.spatial.distance import cdist

        check_choice("kind", kind, ("hellinger", "intersection"))
        shares = self.shares.reshape(len(self.names), -1)
        if kind == "hellinger":
            matrix = cdist(np.sqrt(shares), np.sqrt(shares)) / math.sqrt(2)
        else:
            matrix = cdist(shares, shares, "cityblock") / 2
        return pd.DataFrame(matrix, self.names, self.names)


def feature_histograms(tracks: Tracks, feature: str, bins: int = 16) -> Histograms:
    """Count one feature of each track, on bins that span all the tracks (Porikli 2004, §3).

    Args:
        tracks: A mapping from names to tracks, a list of tracks, or a `Segmentation`, whose
            segments are then counted.
        feature: "location", "speed", "orientation", "size" or "aspect_ratio". The last two need the
            attributes `width` and `height`. Orientation's first bin is centred on north.
        bins: The number of bins along each axis, up to 256. The default is 16.

    Returns:
        The `Histograms`.

    Example:
        >>> tracks = ts.datasets.simulate_lobby()
        >>> speeds = ts.similarity.feature_histograms(tracks, "speed", bins=12)
        >>> len(speeds.to_dataframe().columns)
        12
    """
    check_choice("feature", feature, HISTOGRAM_FEATURES)
    bins = check_count("bins", bins, 1, MAX_BINS)
    named = named_tracks(tracks)
    listed = list(named.values())
    check_units(listed, feature)
    if feature == "orientation":
        edges = [(np.arange(bins + 1) - 0.5) * math.tau / bins]
        values = [_headings(track, edges[0]) for track in listed]
    else:
        if feature == "location":
            frame = LocalFrame.around(listed)
            values = [np.column_stack(frame.project(track)) for track in listed]
        else:
            values = [feature_values(track, feature) for track in listed]
        edges = [np.histogram_bin_edges(column, bins) for column in np.concatenate(values).T]
    shares = np.array([np.histogramdd(points, edges)[0] / len(points) for points in values])
    return Histograms(feature, tuple(named), tuple(edges), shares)


def _headings(track: Trajectory, edges: Floats) -> Floats:
    east, north = feature_values(track, "orientation").T
    if not (east.any() or north.any()):
        return (edges[:-1, None] + edges[1:, None]) / 2
    headings = (np.arctan2(east, north) - edges[0]) % math.tau + edges[0]
    return np.minimum(headings, edges[-1])[:, None]


def feature_values(track: Trajectory, feature: str) -> Floats:
    """The values that a histogram counts, a row each."""
    if feature not in ("size", "aspect_ratio"):
        return sequence_of(track, "position" if feature == "location" else feature).observations
    if {"width", "height"} <= set(track.attribute_names):
        width, height = track.attribute("width"), track.attribute("height")
        boxes = np.flatnonzero((width >= 0) & (height > 0) & np.isfinite(width + height))
        if len(boxes):
            combine = np.multiply if feature == "size" else np.divide
            return combine(width[boxes], height[boxes])[:, None]
    raise ValueError(
        f"The {feature.replace('_', ' ')} of a track needs its boxes, as the attributes "
        f"'width' and 'height', and {track.name or 'one track'} has none."
    )


def equal_share_histogram(track: Trajectory, metric: Metric) -> Floats:
    """The centres of bins that each hold an equal share of the values, along fixed directions.

    Unlike bins of equal width, these depend on no other track. They are scaled so that the sum of
    two tracks' absolute differences is the earth mover's distance, averaged over the directions.
    """
    values = feature_values(track, metric.feature)
    ranks = ((np.arange(_EQUAL_SHARES) + 0.5) * len(values) / _EQUAL_SHARES).astype(np.int64)
    directions = _directions(values.shape[1])
    columns = np.ascontiguousarray(values.T)
    centres = [np.sort(np.einsum("i,in", direction, columns))[ranks] for direction in directions]
    return np.concatenate(centres) / (_EQUAL_SHARES * len(directions))


def _directions(dimensions: int) -> Floats:
    """Evenly spread directions, so long that a vector's mean shadow on them is its own length."""
    if dimensions == 1:
        return np.ones((1, 1))
    spaced = (np.arange(_DIRECTIONS) + 0.5) / _DIRECTIONS
    if dimensions == 2:
        return math.pi / 2 * np.column_stack([np.cos(math.pi * spaced), np.sin(math.pi * spaced)])
    turn, radius = np.arange(_DIRECTIONS) * math.pi * (3 - math.sqrt(5)), np.sqrt(1 - spaced**2)
    return 2 * np.column_stack([radius * np.cos(turn), radius * np.sin(turn), spaced])


def earth_movers_distances(
    rows: Sequence[Floats], columns: Sequence[Floats], metric: Metric
) -> Floats:
    """How far, on average, one histogram's values must move to become the other's."""
    from scipy.spatial.distance import cdist

    return cdist(rows, columns, "cityblock")

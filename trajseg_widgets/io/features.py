"""Segments and home ranges as GeoDataFrames, cut where they cross the antimeridian."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..segmentation import Segmentation
from .result_tables import segment_table

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from ..dbbmm import HomeRange

WGS84 = "EPSG:4326"


def segment_features(result: Segmentation) -> "GeoDataFrame":
    """The table of a result's segments, with each segment's line for a GIS.

    Args:
        result: A segmentation by either method.

    Returns:
        A GeoDataFrame with a row for each segment. It is in WGS84, or has no CRS if the track is
        planar.

    Example:
        >>> result = ts.segment(ts.datasets.simulate_goose().track, ts.criteria.Disk(300_000))
        >>> ts.io.segment_features(result).crs.to_string()
        'EPSG:4326'
    """
    return with_lines(segment_table([result]), [result])


def with_lines(segments: pd.DataFrame, results: Collection[Segmentation]) -> "GeoDataFrame":
    """Give the table of the segments of all `results` their lines."""
    from geopandas import GeoDataFrame

    kinds = {result.track.is_geographic for result in results}
    if len(kinds) > 1:
        raise ValueError("Geographic and planar tracks can't be in one layer.")
    lines = np.concatenate([_lines(result) for result in results])
    return GeoDataFrame(segments, geometry=lines, crs=WGS84 if True in kinds else None)


def home_range_features(home_range: "HomeRange") -> "GeoDataFrame":
    """The contours of a home range, as regions for a GIS.

    Args:
        home_range: What `ts.dbbmm.home_range` returns.

    Returns:
        A GeoDataFrame with a row for each level, its area on the ground and its region. It is in
        WGS84, or has no CRS if the track is planar.

    Example:
        >>> result = ts.segment_dbbmm(ts.datasets.simulate_fisher().track)
        >>> regions = ts.io.home_range_features(ts.dbbmm.home_range(result))
        >>> regions["level"].tolist()
        [0.5, 0.95]
    """
    from geopandas import GeoDataFrame

    features = GeoDataFrame(home_range.to_dataframe().reset_index())
    if home_range.frame.centre is None:
        return features
    regions = [_within_longitudes(region) for region in features.geometry]
    return features.set_geometry(regions, crs=WGS84)


def _within_longitudes(region: Any) -> Any:
    """Move what lies past ±180° to the other side, and wind the rings as GeoJSON asks."""
    import shapely
    from shapely.affinity import translate

    west, _, east, _ = region.bounds
    parts = region.geoms
    if west < -180 or east > 180:
        world, whole = shapely.box(-180, -90, 180, 90), shapely.make_valid(region)
        parts = shapely.get_parts([translate(whole, turn) & world for turn in (-360, 0, 360)])
    return shapely.MultiPolygon(
        [shapely.geometry.polygon.orient(part) for part in parts if part.area]
    )


def _lines(result: Segmentation) -> Any:
    """A line for each segment, in several parts if it crosses the antimeridian."""
    import shapely

    # Each shared fix comes twice, to end one line and to start the next.
    segments = np.repeat(np.arange(len(result)), np.diff(result.breakpoints) + 1)
    points = np.column_stack([result.track.x, result.track.y])[np.arange(len(segments)) - segments]

    steps = np.flatnonzero((np.abs(np.diff(points[:, 0])) > 180) & result.track.is_geographic)
    (lon, lat), (next_lon, next_lat) = points[steps].T, points[steps + 1].T
    edge = np.copysign(180.0, lon)
    span = next_lon + 2 * edge - lon
    crossing = lat + (next_lat - lat) * (edge - lon) / np.where(span == 0, 1, span)

    # Two new points a crossing: one ends a part at the edge, the other starts one opposite.
    places = np.repeat(steps + 1, 2)
    both_edges = np.column_stack([edge, crossing, -edge, crossing]).reshape(-1, 2)
    starts_part = np.insert(np.diff(segments, prepend=-1) > 0, places, np.arange(len(places)) % 2)
    parts = shapely.linestrings(
        np.insert(points, places, both_edges, axis=0), indices=np.cumsum(starts_part) - 1
    )
    if len(steps) == 0:
        return parts
    owners = np.insert(segments, places, segments[places])[starts_part]
    return shapely.multilinestrings(parts, indices=owners)

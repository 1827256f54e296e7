"""The disk criterion (Alewijnse §2.4.4)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...segmentation.findings import Circles
from ...trajectory import LocalFrame, Trajectory, ground
from ...trajectory.units import counted
from ..cache import MatrixCache
from ..matrix import StartStopMatrix
from ..windows.ball import enclosing_ball, enclosing_balls
from ..windows.cover import disk_sweep
from ..windows.cover_outliers import disk_outliers, disk_sweep_with_outliers, longest_in_disk
from ..windows.farthest import Cloud, empty_run_table
from ..windows.hull import hull_sweep
from ..windows.sweep import Sweep
from .criterion import SLACK, Criterion, Monotonicity, SegmentTest
from .inside import INSIDE, outliers_at_parameter, windows_with_outliers_inside
from .parameters import Kind, parameter
from .rounding import position_slack, short_of_zero

# Each further outlier can triple the work.
MAX_OUTLIERS = 5


@dataclass(frozen=True, repr=False)
class Disk(Criterion):
    """The segment's fixes, both ends included, fit in some disk on the ground (§2.4.4).

    Args:
        radius: In metres, or a planar track's own unit.
        directions: None, the default, finds the exact smallest circle. A number k from 2 to 32
            encloses only the extreme fixes in k directions, as the thesis does. That takes O(kn)
            on any track, and accepts a true radius of up to `radius / cos(π / 2k)`.
        outliers: How many fixes may lie outside the disk, up to 5. The default is 0.
        outliers_at: "anywhere", the default, or "inside" to keep them off the segment's ends.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 5, 900, 4, 1, 300, 305], [0] * 7, range(7))
        >>> valid = ts.criteria.Disk(10, outliers=1).matrix(track)
        >>> valid[0, 4], valid[0, 5]
        (True, False)
    """

    title = "Stays within a disk"

    radius: float = parameter(Kind.LENGTH)
    directions: int | None = parameter(
        Kind.COUNT,
        None,
        minimum=2,
        maximum=32,
        help="Enclose only the extreme fixes in so many directions; empty is exact",
    )
    outliers: int = parameter(
        Kind.COUNT, 0, maximum=MAX_OUTLIERS, help="How many fixes may lie outside the disk"
    )
    outliers_at: str = outliers_at_parameter()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.outliers and self.directions is not None:
            raise ValueError("Only the exact Disk takes outliers. Leave out directions.")

    @property
    def _has_outliers_inside(self) -> bool:
        return self.outliers > 0 and self.outliers_at == INSIDE

    @property
    def monotonicity(self) -> Monotonicity:
        """Decreasing, unless outliers must lie inside: a part of a segment may then end at one."""
        return Monotonicity.NEITHER if self._has_outliers_inside else Monotonicity.DECREASING

    def sweep(self, track: Trajectory, cache: MatrixCache) -> Sweep | None:
        return None if self._has_outliers_inside else self._sweep(track, self.outliers)

    def _sweep(self, track: Trajectory, outliers: int) -> Sweep:
        points, radius = track.cartesian, self._ball_radius(track)
        if outliers:
            return disk_sweep_with_outliers(points, radius, outliers)
        if self.directions is None:
            return disk_sweep(points, radius)
        plane = LocalFrame.around([track]).project(track)
        return hull_sweep(points, plane, self.directions, radius)

    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        def longest_valid(outliers: int) -> Ints:
            if outliers:
                return longest_in_disk(track.cartesian, self._ball_radius(track), outliers)
            return self._sweep(track, 0).longest_valid()

        if not self._has_outliers_inside:
            return StartStopMatrix.from_ranges(longest_valid(self.outliers), np.arange(len(track)))
        stops, shortest, longest = windows_with_outliers_inside(longest_valid, [0] * self.outliers)
        first, last = stops - longest + 1, stops - np.maximum(shortest, 2) + 1
        return StartStopMatrix.from_blocks(len(track), stops, first, last)

    def segment_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest:
        if self.outliers or self.directions is not None:
            return super().segment_test(track, cache)
        table = cache.get(track, "runs of fixes", lambda: empty_run_table(len(track)))
        cloud, radius = (
            Cloud(track.cartesian, table, np.empty(0, np.int64)),
            self._ball_radius(track),
        )
        return lambda start, stop: (
            enclosing_ball(cloud, start, stop, radius, radius).radius <= radius
        )

    def set_aside(self, track: Trajectory, starts: Ints, stops: Ints) -> Ints:
        """The fewest fixes to leave out of each valid segment, as a row that is padded with -1.

        Args:
            track: The trajectory.
            starts, stops: The first and last fix of each segment.
        """
        if not self.outliers:
            return np.empty((len(starts), 0), np.int64)
        radius = self._ball_radius(track)
        return disk_outliers(track.cartesian, radius, self.outliers, starts, stops)

    def find_outliers(
        self, track: Trajectory, starts: Ints, stops: Ints, cache: MatrixCache
    ) -> tuple[Ints, Ints]:
        fixes = self.set_aside(track, starts, stops)
        return fixes[fixes >= 0], np.nonzero(fixes >= 0)[0]

    def _ball_radius(self, track: Trajectory) -> float:
        radius = self.radius * (1 + SLACK) + short_of_zero(self.radius, position_slack(track))
        if not track.is_geographic:
            return radius
        # A cap of the Earth has a rim of radius R sin(r / R). A hemisphere sets no bound.
        angle = radius / ground.MEAN_RADIUS
        return ground.MEAN_RADIUS * math.sin(angle) if angle < math.pi / 2 else math.inf

    def describe(self, track: Trajectory | None = None) -> str:
        approximation = f" (judged in {self.directions} directions)" if self.directions else ""
        exceptions = f" except for {counted(self.outliers, 'outlier')}" if self.outliers else ""
        exceptions += " away from its ends" if self._has_outliers_inside else ""
        radius = self.quantity("radius", track)
        return f"fits in a disk of radius {radius}{approximation}{exceptions}"


def enclosing_circles(
    track: Trajectory, breakpoints: Ints, disks: Sequence[tuple[Disk, Ints]]
) -> Circles:
    """The exact smallest circle around each segment that a disk holds on, less its outliers."""
    set_aside = np.full((len(breakpoints) - 1, max([0, *(d.outliers for d, _ in disks)])), -1)
    is_held = np.zeros(len(set_aside), np.bool_)
    for disk, held in disks:
        new = held[~is_held[held]]
        outliers = disk.set_aside(track, breakpoints[new], breakpoints[new + 1])
        set_aside[new, : disk.outliers], is_held[new] = outliers, True
    segments = np.flatnonzero(is_held)
    starts, stops = breakpoints[segments], breakpoints[segments + 1]
    centres, radii = enclosing_balls(track.cartesian, starts, stops, set_aside[segments])
    if not track.is_geographic:
        return Circles(segments, centres[:, 0], centres[:, 1], radii)
    radii = ground.MEAN_RADIUS * np.arcsin(np.minimum(radii / ground.MEAN_RADIUS, 1))
    return Circles(segments, *ground.to_lonlat(centres), radii)

"""The durations and radii at which a study's stops stand out from its moves, if there are any.

At each duration, windows of time are split by size into still and moving ones. A scale is clear
if the two sizes differ more than they do in any of 20 walks with the same steps in random order.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..trajectory import Trajectory
from ..trajectory.units import format_quantity
from .bad_fixes import MOST_OUTLIERS, distances, find_spikes, stated_errors
from .pooled_fixes import SHUFFLES, SMALLEST_SHARE, PooledFixes
from .round_numbers import duration_in_words, plain, round_length, round_values
from .scales import SAMPLE_SIZE, grid_size, once_per_study

# Beyond this ratio between two sizes, the smaller is a dot on a map of the larger.
RANGE_OF_SIZES = 100
# A walk whose velocity drifts smoothly has this clarity, which no shuffle of its steps shows.
# With n fixes, its logarithm may be higher by `SAMPLING_SPREAD` / √n.
SMOOTH_WALK_CLARITY, SAMPLING_SPREAD = 2.0, 3.0
# Moves of a single step are as clear in any order, so a scale this clear needs no test.
SURE_CLARITY = 20.0
# Neighbouring durations show the same stops while they keep this share of the best log clarity.
SAME_STOPS = 0.8
# A stop's radius grows by this many standard deviations of a poor fix's recorded error.
ERRORS_IN_RADIUS = 3
# In ten times the time, a random walk gets three times as far. A resident gets less than this.
RESIDENTS_GROWTH = 1.5
# Up to this many times the radius that holds the other fixes, a spike is the tag's own scatter.
WIDEST_SCATTER = 10


class Split(NamedTuple):
    """The typical sizes of the still and the moving windows, and how clearly they differ."""

    still: float
    moving: float
    clarity: float


class Scale(NamedTuple):
    """A duration, the radius that suits it, and how clearly stops stand out there."""

    duration: float
    radius: float
    clarity: float
    clear: bool


class Survey:
    """What the windows of one study show. It keeps no track alive, so it can be cached by them."""

    def __init__(self, tracks: Sequence[Trajectory]) -> None:
        self.pool = PooledFixes.of(tracks)
        self.length_unit, self.time_unit = tracks[0].length_unit, tracks[0].time_unit
        self.grid = grid_size(self.pool.step_lengths(self.pool.steps))
        errors = np.concatenate([stated_errors(track) for track in tracks])
        errors = errors if len(errors) else np.zeros(1)
        self.usual_error = float(np.median(errors))
        self.error_margin = ERRORS_IN_RADIUS * float(np.percentile(errors, 90))
        self.jumps_beyond_outliers = np.concatenate(
            [np.sort(find_spikes(track).jumps)[:-MOST_OUTLIERS] for track in tracks]
        )

    @cached_property
    def scales(self) -> list[Scale]:
        """Round durations from three steps up to a sixth of the usual stretch between gaps."""
        span = _weighted_median(self.pool.stretch_durations, self.pool.stretch_durations)
        shortest = min(3 * self.pool.mean_step, span)
        durations = round_values(shortest, max(shortest, span / 6), self.time_unit)
        return [self.scale_at(plain(d)) for d in durations[durations <= max(span, durations[0])]]

    def scale_at(self, duration: float) -> Scale:
        """The radius lies midway, by ratio, between the still and the moving windows."""
        windows = self.pool.windows(duration)
        still, moving, clarity = _split_sizes(windows.sizes, self.grid)
        still = max(still, moving / RANGE_OF_SIZES**2)  # Without noise, it would be zero.
        between = math.sqrt(still * min(moving, RANGE_OF_SIZES * still))
        radius = max(between, 2 * self.grid) + self.error_margin
        is_clear = (
            moving > self.error_margin
            and self.pool.confirms_stops(windows, radius)
            and self._is_beyond_chance(clarity, duration)
        )
        return Scale(duration, round_length(radius or 1), clarity, is_clear)

    def _is_beyond_chance(self, clarity: float, duration: float) -> bool:
        least = SMOOTH_WALK_CLARITY * math.exp(SAMPLING_SPREAD / math.sqrt(len(self.pool.time)))
        if not least <= clarity < SURE_CLARITY:
            return clarity >= SURE_CLARITY
        # Where fixes merely scatter around one place, the larger windows hold the poorer fixes.
        if self._spreads_little_beyond(0):
            return False
        # The walks have only the sampled steps, so they are too short for a large study's windows.
        duration = min(duration, self.pool.mean_step * SAMPLE_SIZE / 20)
        walks = np.split(self.pool.shuffled.windows(duration).sizes, SHUFFLES)
        return clarity > max(_split_sizes(sizes, self.grid).clarity for sizes in walks)

    def _spreads_little_beyond(self, share: float) -> bool:
        """Whether fixes half a stretch apart are hardly farther apart than at that share of it.

        A share of 0 compares them with neighbouring fixes.
        """
        pool = self.pool
        stretches = np.searchsorted(pool.lasts, pool.steps)
        firsts, lasts = pool.firsts[stretches], pool.lasts[stretches]
        sizes = lasts - firsts + 1
        half_on = firsts + (pool.steps - firsts + sizes // 2) % sizes
        share_on = np.minimum(pool.steps + 1 + (share * sizes).astype(np.int64), lasts)
        far, near = (pool.distances(pool.steps, other).mean() for other in (half_on, share_on))
        return bool(far <= RESIDENTS_GROWTH * near)

    @cached_property
    def best(self) -> Scale | None:
        """The clear scale in the middle of those around the clearest that are nearly as clear."""
        clear = [row for row, scale in enumerate(self.scales) if scale.clear]
        if not clear:
            return None
        merits = np.log([scale.clarity for scale in self.scales])
        clearest = clear[merits[clear].argmax()]
        is_near = merits >= SAME_STOPS * merits[clearest]
        runs = np.cumsum(~is_near)
        middle = np.median(np.flatnonzero(is_near & (runs == runs[clearest])))
        return self.scales[min(clear, key=lambda row: abs(row - middle))]

    def nearest_to(self, radius: float) -> Scale:
        """The scale whose radius is nearest, among the clear ones if there are any."""
        return min(self.scales, key=lambda s: (not s.clear, abs(math.log(s.radius / radius))))

    def name(self, scale: Scale) -> str:
        """Such as "3 days within 15 km"."""
        radius = format_quantity(scale.radius, self.length_unit)
        return f"{duration_in_words(scale.duration, self.time_unit)} within {radius}"

    @cached_property
    def travel_speed(self) -> float:
        """The median speed by distance. The longest steps are capped, so that none decides."""
        lengths = self.pool.step_lengths(self.pool.steps)
        if not lengths.any():
            return 1.0
        cap = np.percentile(lengths[lengths > 0], 99, method="lower")
        return _weighted_median(self.pool.speeds(self.pool.steps), np.minimum(lengths, cap))

    def still_speed(self, duration: float, radius: float) -> float:
        """The usual speed of a step within a stop, which is mostly location error."""
        pool, (sizes, middle_steps, *_) = self.pool, self.pool.windows(duration)
        still_steps, moving_steps = middle_steps[sizes <= radius], middle_steps[sizes > radius]
        measured = np.median(pool.speeds(still_steps)) if len(still_steps) else 0.0
        # On a grid, as of whole pixels, a slow mover repeats positions as if it stood still.
        grid = self.grid if grid_size(pool.step_lengths(moving_steps)) else 0.0
        return float(max(measured, max(grid, 2 * self.usual_error) / pool.mean_step))

    @cached_property
    def home_radius(self) -> float | None:
        """The radius that holds each stretch, if fixes get no farther apart as time goes on."""
        if not self._spreads_little_beyond(1 / 20):
            return None
        pool = self.pool
        counts = pool.lasts - pool.firsts + 1
        centres = np.add.reduceat(pool.points, pool.firsts) / counts[:, None]
        reach = distances(np.repeat(centres, counts, axis=0), pool.points).max()
        scatter = self.jumps_beyond_outliers[self.jumps_beyond_outliers <= WIDEST_SCATTER * reach]
        return round_length(scatter.max(initial=reach) + self.error_margin or 1, up=True)


survey_of = once_per_study(Survey)


def _weighted_median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    cumulative = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(cumulative, cumulative[-1] / 2)]])


def _split_sizes(sizes: Floats, grid: float) -> Split:
    """Otsu's method on a log scale: the split that explains the greatest share of the variance.

    Its clarity is the ratio of the two typical sizes, to the power of that share.
    """
    floor = max(float(np.percentile(sizes, 98)) / RANGE_OF_SIZES, 2 * grid)
    logs = np.log(np.sort(sizes) + floor) if floor else np.zeros(1)
    if logs[0] == logs[-1]:
        return Split(float(sizes.max()), float(sizes.max()), 1.0)
    below = np.arange(1, len(logs))
    share = below / len(logs)
    small = np.cumsum(logs)[:-1] / below
    large = (logs.sum() - small * below) / (len(logs) - below)
    explained = share * (1 - share) * (large - small) ** 2 / logs.var()
    best = np.argmax(explained * (np.minimum(share, 1 - share) >= SMALLEST_SHARE))
    still, moving = np.exp([small[best], large[best]]) - floor
    return Split(still, moving, math.exp((large[best] - small[best]) * min(explained[best], 1)))

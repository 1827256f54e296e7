"""A track's bridges and valid segments, as one dynamic program for any penalty (§3.3)."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..checks import check_count
from ..criteria import Criterion
from ..segmentation import NoSegmentation
from ..trajectory import Trajectory
from .bridges import Bridges, location_errors, make_bridges
from .constraints import constrain, unmet
from .dispersion import track_dispersion
from .location_error import choose_location_error
from .options import DbbmmOptions
from .outliers import CLASS_CAP, screen
from .tables.kinds import OptLastFixed
from .tables.optima import Optima, trace_back
from .tables.recurrence import Recurrence
from .tables.starts import ValidStarts

AIC_PENALTY = 2.0


class Line(NamedTuple):
    """A segmentation's number of segments and its -2 log L."""

    segments: int
    deviance: float

    def at(self, penalty: float) -> float:
        """The information at a penalty."""
        return self.deviance + self.segments * penalty

    def crossing(self, other: "Line") -> float:
        """The penalty at which both have the same information."""
        return (other.deviance - self.deviance) / (self.segments - other.segments)


class DynamicProgram:
    """What results, traces and diagrams need of a solver. It ignores the options' penalty."""

    def __init__(self, track: Trajectory, options: DbbmmOptions) -> None:
        self.track, self.model, self.criterion = track, options.model_name, options.criterion
        self.location_error, self.location_error_note = choose_location_error(track, options)
        self.location_errors = location_errors(track, self.location_error)
        bridges = make_bridges(track, self.location_error, model=self.model)
        bridges, starts = constrain(bridges, self.criterion)
        # The variances are fitted to the `measured` bridges, and breakpoints to the `capped` ones.
        self.measured, self.capped = (bridges,) * 2 if self.model == "thesis" else screen(bridges)
        self._prepare_table(options, starts)
        # Gaps and lone steps with no bridge are segments too, whatever the table says.
        forced = [0, len(track) - 1], track.gaps, track.gaps + 1, bridges.last_steps_apart
        self.forced_breakpoints = np.unique(np.concatenate(forced))
        self.unsplit_count = len(self.forced_breakpoints) - 1
        self.bridgeless_count = self.unsplit_count - (len(self.bridges.stretch_rows) - 1)

    def _prepare_table(self, options: DbbmmOptions, starts: ValidStarts) -> None:
        """Choose the `bridges` that the table is filled from, and the variances that it has."""
        self.options, self.classes = options, options.classes
        self.bridges, variances, cap = self.capped, options.variances, math.inf
        if self.classes:
            # The classes are known, so a bridge is capped against each of them as it comes.
            self.bridges, variances = self.measured, list(self.classes.values())
            cap = math.inf if self.model == "thesis" else CLASS_CAP
        self.recurrence = Recurrence(self.bridges.residuals, starts, options.method, variances, cap)

    @property
    def bic_penalty(self) -> float:
        """ln n, for n fixes."""
        return math.log(len(self.track))

    @property
    def automatic_penalty(self) -> float:
        """2 ln n times the dispersion. Known classes can't fit noise, and need just 2 ln n."""
        return 2 * self.bic_penalty * (1.0 if self.classes else self.dispersion)

    @property
    def can_be_drowned(self) -> bool:
        """Whether location error can drown the left-out fixes, so that `steps` may know better."""
        return self.model == "bridges" and bool(self.location_errors.any())

    @cached_property
    def steps(self) -> Bridges:
        """The track's steps, as a second opinion on the variances."""
        return screen(make_bridges(self.track, self.location_error, model="steps"))[0]

    @cached_property
    def dispersion(self) -> float:
        """How many times as much the bridges vary as normal ones would. The thesis assumes 1."""
        if self.model == "thesis":
            return 1.0
        return track_dispersion(self.capped.residuals)

    @cached_property
    def penalty_ceiling(self) -> float:
        """A penalty that no gain in likelihood can pay, and which so gives the fewest segments."""
        estimates, offsets, floor, _ = self.bridges.residuals
        spread = (max(estimates.max(), floor) + offsets.max()) / (floor + offsets.min())
        return 2 * len(self.bridges) * (math.log(spread) + 1) + 2 * self.bic_penalty

    @cached_property
    def fewest_segments(self) -> int:
        """The least `n_segments` that the gaps and the criterion allow."""
        return self.line_at(self.penalty_ceiling).segments

    def fill(self, penalty: float) -> tuple[OptLastFixed, Optima]:
        """Run the dynamic program; explain how far it got if the criterion can't be met."""
        table, optima = self.recurrence.fill(penalty)
        if math.isinf(optima.optimum[-1]):
            row = int(np.flatnonzero(np.isfinite(optima.optimum))[-1])
            assert isinstance(self.criterion, Criterion), "The default can always be met."
            reason = "valid segments of whole bridges get no further than"
            raise unmet(self.criterion, self.track, reason, int(self.bridges.first_fixes[row]))
        return table, optima

    def likeliest_classes(self, rows: Ints) -> Ints:
        """The number of the class that fits best between each two rows."""
        assert self.classes
        residuals = self.bridges.residuals.take(slice(rows[0], rows[-1]))
        costs = (residuals.costs(v, self.recurrence.cap) for v in self.classes.values())
        return np.argmin([np.add.reduceat(each, rows[:-1] - rows[0]) for each in costs], axis=0)

    def line_at(self, penalty: float) -> Line:
        """The line of Figure 3.8 that is lowest at a penalty."""
        return self.line_of(self.fill(penalty)[1])

    def line_of(self, optima: Optima) -> Line:
        """The line of the segmentation that ends at the optima's last row."""
        count = len(trace_back(optima.previous, len(optima.previous) - 1)) - 1
        return self._line(count, optima.optimum[-1] - optima.penalty * count)

    def lines_by_count(self, max_segments: int) -> Iterator[list[Line]]:
        """The lines of Figure 3.8 up to a number of segments, one more at each yield."""
        most = check_count("max_segments", max_segments, at_least=1) - self.bridgeless_count
        lines: list[Line] = []
        layers = self.recurrence.layers(min(max(most, 0), len(self.bridges)))
        for count, layer in enumerate(layers, start=1):
            if layer.cost < math.inf:
                lines = [*lines, self._line(count, layer.cost)]
            if lines:
                yield lines
        if not lines:
            fewest = self.fewest_segments
            raise NoSegmentation(f"max_segments must be at least {fewest:,} on this track.", 0)

    def _line(self, count: int, cost: float) -> Line:
        return Line(count + self.bridgeless_count, float(cost) + self.bridges.constant)

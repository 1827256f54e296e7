"""Chapter 3 straight from its formulas, and tracks to try it on."""

import math
from functools import cache, partial
from itertools import pairwise

import numba
import numpy as np
import pytest
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar

from trajseg_widgets import Trajectory, segment_dbbmm
from trajseg_widgets.criteria import (
    AtMost,
    Disk,
    MaxPoints,
    MinDuration,
    MinLength,
    MinPoints,
    Range,
)
from trajseg_widgets.dbbmm import make_bridges
from trajseg_widgets.dbbmm.outliers import screen

MODELS = ["bridges", "steps", "thesis"]
# For tests of statistics over many fixes, whose code the smaller tests also run.
compiled = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="takes minutes uncompiled")
models = st.sampled_from(MODELS)
segment_as_thesis = partial(segment_dbbmm, model="thesis")


def brownian(variances, seed=0, time=None, **options):
    """A track with one step for each variance."""
    time = np.arange(len(variances) + 1.0) if time is None else time
    noise = np.random.default_rng(seed).normal(size=(2, len(variances)))
    steps = noise * np.sqrt(np.asarray(variances) * np.diff(time))
    return Trajectory.from_xy(*np.pad(steps, [(0, 0), (1, 0)]).cumsum(axis=1), time, **options)


def with_noise(track, error, seed=0):
    """The track as a tag with this location error sees it."""
    x, y = [track.x, track.y] + error * np.random.default_rng([seed, 1]).normal(
        size=(2, len(track))
    )
    return Trajectory.from_xy(x, y, track.time)


@st.composite
def cases(draw, closed_form=False, longest=27):
    """A short track and its location errors: even or not, with gaps, rounded into ties."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    steps = draw(st.integers(6, longest))
    kind = draw(st.sampled_from(["exact", "even"] + ([] if closed_form else ["uneven", "per fix"])))
    durations = np.ones(steps) if kind == "even" else random.uniform(0.2, 3, steps)
    durations[random.integers(6, steps + 1, draw(st.integers(0, 2))) % steps] = 100
    durations[:6] = np.minimum(durations[:6], 1 if kind == "even" else 3)
    variances = np.repeat(10 ** random.uniform(-1, 2, steps), random.integers(2, 9, steps))[:steps]
    track = brownian(variances, random, np.append(0, durations.cumsum()), max_gap=50)
    if draw(st.booleans()):
        track = Trajectory.from_xy(
            (track.x / 3).round(), (track.y / 3).round(), track.time, max_gap=50
        )
    errors = {"exact": 0.0, "per fix": random.uniform(0, 3, steps + 1)}
    return track, errors.get(kind, 0.8)


criteria = st.sampled_from(
    [
        None,
        "auto",
        MinPoints(4),
        MinDuration(5),
        MinLength(6),
        MaxPoints(8),
        MinPoints(5) & MaxPoints(12),
        MaxPoints(4) | MinPoints(10),
        Disk(6) | MinDuration(7),
        Disk(2) | MaxPoints(2),
        Range("speed", 6, outliers=1) | MaxPoints(4),
        AtMost("speed", 4, outlier_fraction=0.4) | MaxPoints(4),
    ]
)


class Model:
    """-2 log L of any segment, and the best segmentations by trying every last segment."""

    def __init__(
        self,
        track,
        errors=0.0,
        floor=1e-12,
        criterion=None,
        variances=None,
        model="thesis",
        is_screened=True,
        cap=math.inf,
    ):
        self.cap, self.kept = cap, np.ones(len(track))
        if is_screened and model != "thesis":
            # The screening has a twin of its own. This is the share of each square that it keeps.
            raw = make_bridges(track, errors, model=model)
            before, after = raw.residuals.estimates, screen(raw)[1].residuals.estimates
            self.kept[raw.first_fixes] = after / np.maximum(before, 1e-300)
        self.model, self.stride = model, 2 if model == "thesis" else 1
        self.span = 1 if model == "steps" else 2
        self.track, self.floor, self.variances = track, floor, variances
        self.errors = np.broadcast_to(errors, len(track))
        self.criterion = criterion
        self.matrix = None if criterion in (None, "auto") else criterion.matrix(track)
        self.fit, self.bridge_starts = cache(self._fit), cache(self._bridge_starts)

    def _bridge_starts(self, first, last):
        """The fixes of a segment at which a bridge starts that ends before the next gap."""
        end = next(end for _, end in self.track.stretches if end >= last)
        return [a for a in range(first, last, self.stride) if a + self.span <= end]

    def deviance(self, first, last, variance):
        time, errors, total = self.track.time, self.errors, 0.0
        axes = self.track.x, self.track.y
        for a in self.bridge_starts(first, last):
            if self.model == "steps":
                squared = sum((c[a + 1] - c[a]) ** 2 for c in axes)
                spread = (time[a + 1] - time[a]) * variance + errors[a] ** 2 + errors[a + 1] ** 2
            else:
                duration = time[a + 2] - time[a]
                alpha = (time[a + 1] - time[a]) / duration
                squared = sum((c[a + 1] - c[a] - alpha * (c[a + 2] - c[a])) ** 2 for c in axes)
                spread = duration * alpha * (1 - alpha) * variance
                spread = spread + ((1 - alpha) * errors[a]) ** 2 + (alpha * errors[a + 2]) ** 2
            if self.model == "bridges":
                spread = spread + errors[a + 1] ** 2
            ratio = self.kept[a] * squared / spread / 2
            if self.cap < math.inf:
                ratio = np.where(ratio > self.cap, self.cap * (1 + np.log(ratio / self.cap)), ratio)
            total = total + 2 * np.log(2 * np.pi * spread) + 2 * ratio
        return total / 2 if self.model == "bridges" else total

    def _fit(self, first, last):
        """The least deviance and its variance."""
        if self.variances is not None:
            return min(zip(self.deviance(first, last, self.variances), self.variances, strict=True))
        logs = np.linspace(math.log(self.floor), 16, 500)
        best = np.argmin(self.deviance(first, last, np.exp(logs)))
        found = minimize_scalar(
            lambda log: self.deviance(first, last, math.exp(log)),
            bounds=(logs[max(best - 1, 0)], logs[best + 1]),
            options={"xatol": 1e-9},
        )
        at_floor = self.deviance(first, last, self.floor), self.floor
        return min((found.fun, math.exp(found.x)), at_floor)

    def is_valid(self, first, last):
        if self.criterion == "auto":
            return last - first >= 6 or (first, last) in self.track.stretches
        return self.matrix is None or self.matrix[first, last]

    def deviances(self):
        """The least deviance for each possible number of segments, gaps included."""
        best = {0: {0: 0.0}}
        for first, last in self.track.stretches:
            if first > 0:
                best[first] = {count + 1: value for count, value in best[first - 1].items()}
            if first < last < first + self.span:
                if not self.is_valid(first, last):
                    return {}
                best[last] = {count + 1: value for count, value in best[first].items()}
            elif last > first:
                starts = self.bridge_starts(first, last)
                is_apart = (
                    starts[-1] + self.stride < last
                    and self.is_valid(last - 1, last)
                    and not any(self.is_valid(start, last) for start in starts)
                )
                places = [*starts, last - 1 if is_apart else last]
                for end in places[1:]:
                    best[end] = options = {}
                    for start in (s for s in places if s < end and self.is_valid(s, end)):
                        for count, value in best[start].items():
                            value += self.fit(start, end)[0]
                            options[count + 1] = min(value, options.get(count + 1, math.inf))
                if is_apart:
                    best[last] = {count + 1: value for count, value in best[last - 1].items()}
        return best[len(self.track) - 1]

    def fitted_segments(self, result):
        ends = pairwise(result.breakpoints.tolist())
        return [(a, b) for a, b in ends if a not in self.track.gaps and self.bridge_starts(a, b)]

    def deviance_of(self, result):
        return sum(self.fit(a, b)[0] for a, b in self.fitted_segments(result))


def least_information(deviances, penalty):
    return min(value + penalty * count for count, value in deviances.items())

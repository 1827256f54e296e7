"""Small tracks and criteria on coarse grids, so that ties and exact bounds are common."""

import math

import numpy as np
from hypothesis import strategies as st

from trajseg_widgets import criteria as c
from trajseg_widgets.trajectory import Trajectory

NO_GAPS = st.none()


@st.composite
def tracks(draw, max_fixes=11, max_gaps=NO_GAPS):
    size = draw(st.integers(2, max_fixes))
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    steps = random.integers(-2, 3, (2, size)) + draw(st.sampled_from([0, 0, 1]))
    x, y = steps.cumsum(axis=1) if draw(st.booleans()) else steps
    depth = np.where(random.random(size) < 0.15, np.nan, random.integers(-2, 4, size))
    depth[0] = 1 if np.isnan(depth).all() else depth[0]
    time, max_gap = random.integers(1, 4, size).cumsum(), draw(max_gaps)
    return Trajectory.from_xy(x, y, time, {"depth": depth}, max_gap=max_gap)


def with_values(values):
    fixes = np.arange(len(values))
    return Trajectory.from_xy(fixes, fixes, fixes, {"value": values})


halves = st.integers(0, 8).map(lambda count: count / 2)
options = {
    "ends": st.sampled_from([None, "first", "last", "both", "neither"]),
    "outliers": st.sampled_from([0, 0, 0, 1, 2]),
    "outlier_fraction": st.sampled_from([0, 0, 0, 0.2, 0.34, 0.5, 0.75]),
    "outliers_at": st.sampled_from(["anywhere", "anywhere", "inside"]),
}
linear = st.sampled_from(["depth", "speed"])
angular = st.sampled_from(["heading", "turning_angle", "depth"])
arcs = st.integers(0, 8).map(lambda eighths: eighths * math.pi / 4) | st.sampled_from([1.7, 4.0])

CLAUSES = {
    "Disk": st.builds(
        c.Disk, halves, outliers=options["outliers"], outliers_at=options["outliers_at"]
    ),
    "Range": st.builds(c.Range, linear, halves, **options),
    "AngularRange": st.builds(c.AngularRange, angular, arcs, **options),
    "AtLeast": st.builds(c.AtLeast, linear, halves.map(lambda half: half - 2), **options),
    "AtMost": st.builds(c.AtMost, linear, halves, **options),
    "MinDuration": st.builds(c.MinDuration, st.integers(0, 6)),
    "MaxDuration": st.builds(c.MaxDuration, st.integers(0, 9)),
    "MinLength": st.builds(c.MinLength, halves),
    "MaxLength": st.builds(c.MaxLength, st.integers(0, 9)),
    "MinPoints": st.builds(c.MinPoints, st.integers(0, 4)),
    "MaxPoints": st.builds(c.MaxPoints, st.integers(0, 6)),
}
clauses = st.one_of(*CLAUSES.values())
criteria = st.recursive(
    clauses,
    lambda inner: (
        st.builds(c.And, inner, inner) | st.builds(c.Or, inner, inner) | st.builds(c.Not, inner)
    ),
    max_leaves=4,
)


@st.composite
def graphs(draw, criteria=criteria):
    names = ["rest", "fly", "feed"][: draw(st.integers(1, 3))]
    prefer = st.sampled_from(["longest", "shortest"])
    states = {name: c.State(draw(criteria), draw(prefer)) for name in names}
    penalties = st.sampled_from([0, 0.1, 0.2, 0.3, 1, 1, 2.5, math.inf])
    weighted = st.fixed_dictionaries({(a, b): penalties for a in names for b in names})
    fewest = draw(st.lists(st.sampled_from(names), unique=True, max_size=2))
    return c.StateGraph(states, draw(st.none() | weighted), fewest)

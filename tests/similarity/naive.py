"""Slow, plain versions of the algorithms, and tracks to try them on."""

from functools import cache
from itertools import product

import numpy as np
import shapely
from scipy.optimize import minimize
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from trajseg_widgets import Trajectory
from trajseg_widgets.similarity import HiddenMarkovModel


def planar(points, time=None, **properties):
    points = np.asarray(points, float)
    time = np.arange(len(points)) if time is None else time
    return Trajectory.from_xy(points[:, 0], points[:, 1], time, **properties)


def walk(seed, length=40):
    generator = np.random.default_rng(seed)
    steps = generator.normal(generator.normal(size=2), generator.uniform(0.3, 2), (length, 2))
    return generator.normal(0, 20, 2) + steps.cumsum(axis=0)


def walks(count):
    return {f"w{n}": planar(walk(n, 20 + 3 * (n % 9)), name=f"w{n}") for n in range(count)}


def random_model(seed, states, mixtures, dimensions, diagonal=False):
    generator = np.random.default_rng(seed)
    roots = generator.normal(size=(states, mixtures, dimensions, dimensions))
    covariances = roots @ roots.mT + 0.2 * np.eye(dimensions)
    return HiddenMarkovModel(
        start=generator.dirichlet(np.ones(states)) if seed % 2 else np.eye(states)[0],
        stay=np.append(generator.uniform(0.7, 0.97, states - 1), 1.0),
        weights=generator.dirichlet(np.full(mixtures, 5.0), states),
        means=generator.normal(0, 2, (states, mixtures, dimensions)),
        covariances=covariances * np.eye(dimensions) if diagonal else covariances,
    )


def path_log_probabilities(model, observations):
    """Every sequence of states, with its joint log-probability with the observations."""
    emission = np.array(
        [
            logsumexp(
                [
                    np.log(weight) + np.atleast_1d(multivariate_normal(*gauss).logpdf(observations))
                    for weight, *gauss in zip(*state, strict=True)
                ],
                axis=0,
            )
            for state in zip(model.weights, model.means, model.covariances, strict=True)
        ]
    )
    with np.errstate(divide="ignore"):
        start, transitions = np.log(model.start), np.log(model.transitions)
    return {
        path: start[path[0]]
        + transitions[path[:-1], path[1:]].sum()
        + emission[path, range(len(path))].sum()
        for path in product(range(model.states), repeat=len(observations))
    }


def aligned_distance(a, b, norm, reach):
    def at(shift):
        pairs = [(n, n + shift) for n in range(len(a)) if 0 <= n + shift < len(b)]
        offsets = np.array([a[i] - b[j] for i, j in pairs])
        return minimize(
            lambda move: np.linalg.norm(offsets - move, norm, axis=1).mean(),
            offsets.mean(axis=0),
            method="Nelder-Mead",
            options={"xatol": 1e-7, "fatol": 1e-9},
        ).fun

    return min(at(shift) for shift in range(-reach, reach + 1))


def best_matching(a, b, join):
    """The cost of the best matching in order, where `join` adds a link to those before it."""

    @cache
    def cost(i, j):
        if min(i, j) < 0:
            return 0.0 if i == j else np.inf
        before = min(cost(i - 1, j), cost(i, j - 1), cost(i - 1, j - 1))
        return join(before, np.linalg.norm(a[i] - b[j]))

    return cost(len(a) - 1, len(b) - 1)


def area_by_regions(outline):
    """The even-odd area, from the regions into which shapely cuts the outline."""
    regions = shapely.get_parts(
        shapely.polygonize([shapely.union_all(shapely.LineString(outline))])
    )
    inside = shapely.contains(shapely.Polygon(outline), shapely.point_on_surface(regions))
    return shapely.area(regions[inside]).sum()


def area_by_scanlines(outline, lines=4000):
    """The area that the closed outline goes round an odd number of times."""
    start, end = outline, np.roll(outline, -1, axis=0)
    heights, spacing = np.linspace(start[:, 1].min(), start[:, 1].max(), lines, retstep=True)
    total = 0.0
    for y in heights + spacing / 2:
        cut = (start[:, 1] < y) != (end[:, 1] < y)
        (x0, y0), (x1, y1) = start[cut].T, end[cut].T
        x = np.sort(x0 + (y - y0) / (y1 - y0) * (x1 - x0))
        total += (x[1::2] - x[::2]).sum() * spacing
    return total

"""Small inputs for the lessons. The book's pages import this too, where `ts` has no tracks."""

import numpy as np

import trajseg_widgets as ts

# The lessons follow the thesis, whose likelihood is not the library's default.
THESIS = {"model": "thesis", "criterion": None}

WALK_AND_RUN = [1, 1, 2, 1, 3, 5, 5, 1, 1, 2, 1]
GLITCHY_SPEEDS = [1, 1, 2, 9, 1, 2, 1, 5, 6, 5, 6]
WILD_IN_THE_MIDDLE = [2, 2.5, 2, 1.5, 9, 2, 1.5, 2.5, 2]


def track_with(speeds):
    """A straight track with a fix a second, whose steps have these speeds."""
    x = np.cumsum([0, *speeds])
    return ts.Trajectory.from_xy(x, 0 * x, np.arange(len(x)))


def zigzag_places(misses, step=5):
    """The x and y of fixes of which every second one lies so far beside a straight line."""
    y = np.zeros(2 * len(misses) + 1)
    y[1::2] = np.multiply(misses, (-1) ** np.arange(len(misses)))
    return step * np.arange(len(y)), y


def zigzag(misses, step=5):
    """The track through `zigzag_places`, with a fix a second."""
    x, y = zigzag_places(misses, step)
    return ts.Trajectory.from_xy(x, y, np.arange(len(x)))


def costs_of(misses, variances):
    """A row for each bridge and a column for each variance, as −2 log L."""
    return 2 * np.log(np.pi * np.array(variances)) + 2 * np.square(misses)[:, None] / variances


def tree_of(values):
    """Lesson 3's tree, for a number of values that is a power of two. Place 0 is not used."""
    tree = [None] * len(values) + list(values)
    for node in range(len(values) - 1, 0, -1):
        tree[node] = min(tree[2 * node], tree[2 * node + 1])
    return tree


def doubling_table(values):
    """table[level][i] is the highest of values[i : i + 2**level]."""
    table, half = [list(values)], 1
    while 2 * half <= len(values):
        below = table[-1]
        table.append([max(below[i], below[i + half]) for i in range(len(below) - half)])
        half *= 2
    return table


def trellises(stay, densities):
    """Lesson 10's α and β, with a row for each time. Every path begins in state 0."""
    moves = np.diag(stay) + np.diag(1 - stay[:-1], 1)
    alpha, beta = [np.eye(len(stay))[0] * densities[0]], [np.ones(len(stay))]
    for ahead, behind in zip(densities[1:], densities[:0:-1], strict=True):
        alpha.append(alpha[-1] @ moves * ahead)
        beta.append(moves @ (behind * beta[-1]))
    return np.array(alpha), np.array(beta[::-1])


def random_speeds(seed, count=20):
    """Whole speeds that drift up and down."""
    changes = np.random.default_rng(seed).choice([-2, -1, 0, 0, 1, 2], count)
    return (1 + abs(changes.cumsum())).tolist()


def random_misses(seed, count=12):
    """Distances for `zigzag`, in runs of calm and wild ones."""
    random = np.random.default_rng(seed)
    scales = np.repeat(random.uniform(1, 9, count), 3)[:count]
    return (scales * random.uniform(0.5, 1.5, count)).round(2).tolist()


def random_costs(seed, bridges=10, variances=4):
    """The costs of `random_misses`, to one decimal."""
    return costs_of(random_misses(seed, bridges), np.geomspace(1, 100, variances)).round(1)


def falling_deviances(seed, count=10):
    """Deviances for 1, 2, 3, … segments, which mostly fall by less each time."""
    gains = np.random.default_rng(seed).exponential(size=count) / np.arange(1, count + 1)
    return (100 - 10 * gains.cumsum()).tolist()


def random_model(seed, length=7, states=3):
    """Each state's probability of staying, and its density at each time."""
    random = np.random.default_rng(seed)
    stay = [*random.uniform(0.2, 0.9, states - 1).round(1).tolist(), 1.0]
    return stay, random.uniform(0.5, 1.5, (length, states)).round(1).tolist()


def random_scores(seed, tracks):
    """Log-likelihoods of each track under each model. Its own model is mostly, not always, best."""
    scores = np.random.default_rng(seed).integers(-40, -5, (tracks, tracks))
    return (scores + 5 * np.eye(tracks, dtype=int)).tolist()

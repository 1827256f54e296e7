"""Slow but certain answers, to check the exercises against. They need nothing but numpy."""

from itertools import accumulate, combinations, groupby, pairwise, product

import numpy as np


def is_steady(speeds, width=2):
    return max(speeds) - min(speeds) <= width


def is_steady_and_lasting(speeds):
    return len(speeds) >= 3 and is_steady(speeds)


def row_of_matrix(speeds, stop, is_valid):
    """The blocks of valid starts. `is_valid` takes the speeds of a segment."""
    runs = groupby(range(stop), key=lambda start: is_valid(speeds[start:stop]))
    free = [list(starts) for is_free, starts in runs if is_free]
    return [(starts[0], starts[-1]) for starts in free]


def greedy_breakpoints(speeds, is_valid):
    """Each segment is the longest valid one. If there is none, the breakpoints end early."""
    breakpoints = [0]
    while stops := [
        stop
        for stop in range(breakpoints[-1] + 1, len(speeds) + 1)
        if is_valid(speeds[breakpoints[-1] : stop])
    ]:
        breakpoints.append(stops[-1])
    return breakpoints


def optimal_breakpoints(speeds, is_valid):
    """Those of a segmentation with the fewest segments, or None if there is no segmentation."""
    best = {0: [0]}
    for stop in range(1, len(speeds) + 1):
        if before := [path for start, path in best.items() if is_valid(speeds[start:stop])]:
            best[stop] = [*min(before, key=len), stop]
    return best.get(len(speeds))


def first_starts(speeds, bound, allowed):
    def is_valid(window):
        return sum(speed > bound for speed in window) <= allowed

    stops = range(1, len(speeds) + 1)
    return [next(i for i in range(stop + 1) if is_valid(speeds[i:stop])) for stop in stops]


def one_more_than_best_start(best, blocks):
    free = [i for i in range(len(best)) if any(first <= i <= last for first, last in blocks)]
    return min([np.inf, *(best[i] + 1 for i in free)])


def narrowest_range(values, outliers):
    return min(max(kept) - min(kept) for kept in combinations(values, len(values) - outliers))


def cheapest_states(speeds, gaits, transitions):
    """The shortest sequences of states with the least penalty. `gaits` are ranges of speed."""
    ways = {0: {(): 0}}  # For each fix, the penalty of each sequence of states that reaches it.
    for stop in range(1, len(speeds) + 1):
        ways[stop] = {}
        for start, (gait, (low, high)) in product(range(stop), gaits.items()):
            if all(low <= speed <= high for speed in speeds[start:stop]):
                for states, penalty in ways[start].items():
                    added = transitions.get((states[-1], gait)) if states else 0
                    if added is not None:
                        ways[stop][*states, gait] = penalty + added
    ranks = {states: (penalty, len(states)) for states, penalty in ways[len(speeds)].items()}
    least = min(ranks.values(), default=None)
    return [list(states) for states, rank in ranks.items() if rank == least]


def deviance(misses, cuts):
    """−2 log L, if each of the parts between the cuts takes its best variance."""
    parts = np.split(np.square(misses), cuts)
    return sum(2 * len(part) * (np.log(np.pi * part.mean()) + 1) for part in parts)


def deviances_by_cut(misses):
    return [deviance(misses, [cut]) for cut in range(1, len(misses))]


def least_information(costs, penalty, least=1):
    """Try every way to cut the bridges into segments of at least `least`."""
    ends = range(len(costs) + 1)
    price = {(i, j): costs[i:j].sum(axis=0).min() + penalty for i, j in combinations(ends, 2)}
    choices = (cuts for count in ends for cuts in combinations(ends[1:-1], count))
    return min(
        sum(price[i, j] if j - i >= least else np.inf for i, j in pairwise([0, *cuts, ends[-1]]))
        for cuts in choices
    )


def winning_counts(deviances):
    """The numbers of segments that win at a penalty just beside some crossing of two lines."""
    counts = np.arange(1, len(deviances) + 1)
    pairs = combinations(zip(counts, deviances, strict=True), 2)
    crossings = [(first - second) / (more - fewer) for (fewer, first), (more, second) in pairs]
    penalties = np.outer(crossings, [1 - 1e-9, 1 + 1e-9]).ravel()
    return sorted({1 + int(np.argmin(deviances + p * counts)) for p in penalties})


def sum_over_paths(stay, densities):
    """Add up every path of states that begins in state 0."""
    total = 0.0
    for moves in product([0, 1], repeat=len(densities) - 1):
        path = list(accumulate(moves, initial=0))
        if path[-1] < len(stay):
            chances = [
                1 - stay[j] if moved else stay[j] for j, moved in zip(path, moves, strict=False)
            ]
            total += np.prod(chances) * np.prod([densities[t][j] for t, j in enumerate(path)])
    return total


def distances_pair_by_pair(scores):
    """What each of two tracks loses under the other's model, in all."""
    distances = np.zeros(np.shape(scores))
    for a, b in combinations(range(len(scores)), 2):
        losses = [scores[track][track] - scores[track][other] for track, other in ((a, b), (b, a))]
        distances[a, b] = distances[b, a] = abs(sum(losses))
    return distances

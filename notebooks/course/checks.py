"""The check of each exercise. The notebooks and the book's pages both run this file."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import brute_force
import numpy as np
import practice
from brute_force import is_steady
from practice import WALK_AND_RUN, random_costs, random_misses, random_speeds

from trajseg_widgets import exercises


def check(number, answer):
    """The verdict on an answer to the exercise with this number, such as "1.3"."""
    return CHECKS[number](answer)


@dataclass(frozen=True, kw_only=True)
class Program:
    """The check of a function. It must match `reference` on the `cases`.

    A failing case is shrunk while `allows` it. On the `large` input, if there is one, the function
    may make at most `reads` reads.
    """

    reference: Callable
    cases: list[tuple]
    allows: Callable | None = None
    large: tuple | None = None
    reads: int = 0
    if_slow: str = ""

    @property
    def example(self):
        """The arguments on which the book steps a function that fails no case."""
        return deepcopy(self.cases[-1])

    def __call__(self, function):
        verdict = exercises.check_function(
            function, self.reference, self.cases, shrink_while=self.allows
        )
        if not verdict or self.large is None:
            return verdict
        return exercises.check_reads(function, self.large, self.reads, self.if_slow)


def value(expected, hint, tolerance=1e-6):
    return partial(exercises.check, expected=expected, hint=hint, tolerance=tolerance)


def such_that(condition, hint):
    return partial(exercises.check_that, condition=condition, hint=hint)


def is_last_row(is_valid):
    """Whether an answer has that row's blocks, in any order. One block may come without a list."""
    blocks = brute_force.row_of_matrix(WALK_AND_RUN, len(WALK_AND_RUN), is_valid)
    return lambda answer: sorted(map(tuple, np.reshape(list(answer), (-1, 2)).tolist())) == blocks


def random_row(seed):
    """The list `best` so far, and the blocks of the next row."""
    random = np.random.default_rng(seed)
    counts = random.integers(1, 7, 4 + seed % 6).tolist()
    best = [0, *(np.inf if count == 6 else count for count in counts)]
    is_free = random.random(len(best)) < 0.6
    return best, brute_force.row_of_matrix(is_free, len(best), lambda rest: rest[0])


def every_range(structures, size, stop_included):
    """Each of the structures with each range of its values, the short ranges first."""
    ranges = sorted(combinations(range(size + 1), 2), key=lambda ends: ends[1] - ends[0])
    return [(one, i, j - stop_included) for i, j in ranges for one in structures]


def shuffled(seed, count):
    return (1 + np.random.default_rng(seed).permutation(count)).tolist()


def breaks_monotonicity(segments):
    def is_valid(start, stop):
        speeds = practice.GLITCHY_SPEEDS[start:stop]
        return brute_force.narrowest_range(speeds, len(speeds) // 5) <= 1

    (start, stop), (part_start, part_stop) = segments
    is_part = 0 <= start <= part_start < part_stop <= stop <= len(practice.GLITCHY_SPEEDS)
    return is_part and is_valid(start, stop) and not is_valid(part_start, part_stop)


def jogs_first(transitions):
    gaits = {"walk": (0, 2), "jog": (2, 3), "run": (3, np.inf)}
    cheapest = brute_force.cheapest_states(WALK_AND_RUN, gaits, transitions)
    return cheapest == [["walk", "jog", "run", "walk"]]


def has_one_best_cut(misses):
    if len(misses) < 2 or min(misses) <= 0:
        return False
    best, second, *_ = sorted([*brute_force.deviances_by_cut(misses), np.inf])
    return second - best > 1e-3


def falls_without_ties(deviances):
    pairs = combinations(enumerate(deviances), 2)
    gains = [round((first - second) / (j - i), 6) for (i, first), (j, second) in pairs]
    return len(deviances) > 1 and min(gains) > 0 and len(set(gains)) == len(gains)


def is_model(stay, densities):
    if not stay or not densities or stay[-1] != 1 or not all(0 < each < 1 for each in stay[:-1]):
        return False
    return all(len(row) == len(stay) and min(row) > 0 for row in densities)


CHECKS = {
    "1.1": value(5, "A segment ends at the fix after its last step."),
    "1.2": value(
        ["decreasing", "decreasing", "increasing", "neither"],
        "Take a valid segment. Does it stay valid if you shorten it? If you lengthen it?",
    ),
    "1.3": Program(
        reference=lambda speeds, width: brute_force.greedy_breakpoints(
            speeds, partial(is_steady, width=width)
        ),
        cases=[(random_speeds(seed), (seed + 2) % 5) for seed in range(60)],
        allows=lambda speeds, width: speeds,
        large=([1, 2] * 200, 2),
        reads=20 * 400,
        if_slow="Keep the lowest and the highest speed, and don't look at the segment again.",
    ),
    "1.4": value(
        brute_force.optimal_breakpoints(WALK_AND_RUN, brute_force.is_steady_and_lasting),
        "List them from 0 to 11. Which step can join the two 5s?",
    ),
    "2.1": such_that(
        is_last_row(is_steady), "Go back from step 10 until the speeds differ by more than 2."
    ),
    "2.2": Program(
        reference=brute_force.first_starts,
        cases=[(random_speeds(seed), 2 + seed % 4, (seed + 1) % 3) for seed in range(60)],
        allows=lambda speeds, bound, allowed: speeds,
        large=([1] * 200 + [1, 1, 1, 9] * 50, 2, 30),
        reads=10 * 400,
        if_slow="Change the count as each speed enters or leaves, and don't count the window anew.",
    ),
    "3.1": such_that(
        is_last_row(lambda speeds: len(speeds) >= 6 or is_steady(speeds)),
        "Which starts are 6 s or more before fix 11, and which are steady?",
    ),
    "3.2": Program(
        reference=brute_force.one_more_than_best_start,
        cases=[*map(random_row, range(80)), ([0, np.inf], [])],
        allows=lambda best, blocks: best[:1] == [0] and all(last < len(best) for _, last in blocks),
    ),
    "3.3": Program(
        reference=lambda tree, first, last: min(tree[len(tree) // 2 :][first : last + 1]),
        cases=[
            case
            for size in (8, 16)
            for case in every_range(
                [practice.tree_of(shuffled(s, size)) for s in range(8)], size, 1
            )
        ],
        large=(practice.tree_of(shuffled(0, 1024)), 1, 1022),
        reads=200,
        if_slow="Climb the two search paths, and read only the siblings between them.",
    ),
    "4.1": Program(
        reference=brute_force.narrowest_range,
        cases=[(random_speeds(seed, 9), (seed + 2) % 5) for seed in range(80)],
        allows=lambda values, outliers: len(values) > outliers,
        large=(shuffled(0, 200), 2),
        reads=50 * 200,
        if_slow="Sort the values once, and try only the canonical ranges.",
    ),
    "4.2": such_that(
        breaks_monotonicity, "Look for a part that still holds the 9, but has under five steps."
    ),
    "4.3": such_that(
        jogs_first,
        "Allow each change in walk, jog, run, walk, and leave out those that you don't want.",
    ),
    "5.1": Program(
        reference=lambda table, start, stop: max(table[0][start:stop]),
        cases=[
            case
            for size in (6, 13)
            for case in every_range(
                [practice.doubling_table(shuffled(seed, size)) for seed in range(8)], size, 0
            )
        ],
        large=(practice.doubling_table(shuffled(0, 512)), 1, 512),
        reads=6,
        if_slow="Two runs of the same length cover any segment.",
    ),
    "6.1": value(8 * 0.25 * 0.75 * 4, "T is the time from the first fix to the third."),
    "6.2": Program(
        reference=lambda misses: 1 + int(np.argmin(brute_force.deviances_by_cut(misses))),
        # In the last two, the best cut is the first or the last that there is.
        cases=[*((random_misses(seed),) for seed in range(60)), ([9, 1, 2, 1],), ([1, 2, 1, 9],)],
        allows=has_one_best_cut,
        large=(random_misses(0, 400),),
        reads=50 * 400,
        if_slow="Keep a running sum of r², and get the other part's sum from the total.",
    ),
    "7.1": value(
        [69.2, 36.4, 31.7],
        "For each variance, compare its entry in row 3 with Opt[3] + 4, and then add the cost.",
        tolerance=0.2,
    ),
    "7.2": Program(
        reference=brute_force.least_information,
        cases=[(random_costs(seed, bridges=8), 1 + (seed + 3) % 6) for seed in range(40)],
        allows=lambda costs, penalty: costs.size and penalty,
        large=(random_costs(0, 200), 4),
        reads=20 * 200 * 4,
        if_slow="Each row needs only the row before it, and the least entry of that row.",
    ),
    "8.1": value(
        (
            brute_force.deviance(practice.WILD_IN_THE_MIDDLE, [])
            - brute_force.deviance(practice.WILD_IN_THE_MIDDLE, [4, 5])
        )
        / 2,
        "Three segments pay two more penalties than one.",
        tolerance=0.1,
    ),
    "8.2": Program(
        reference=brute_force.winning_counts,
        cases=[(practice.falling_deviances(seed),) for seed in range(60)],
        allows=falls_without_ties,
        large=([1000 / k for k in range(1, 301)],),
        reads=50 * 300,
        if_slow="Keep a stack, so that each point is pushed once and popped at most once.",
    ),
    "9.1": Program(
        reference=brute_force.least_information,
        cases=[(random_costs(seed, 9), 1 + seed % 3, 1 + (seed + 1) % 4) for seed in range(48)],
        allows=lambda costs, penalty, least: costs.size and penalty and 1 <= least <= len(costs),
        large=(random_costs(0, 200), 4, 80),
        reads=20 * 200 * 4,
        if_slow="Take the cost of the appended bridges from running sums.",
    ),
    "10.1": Program(
        reference=brute_force.sum_over_paths,
        cases=[practice.random_model(seed, 1 + (seed + 3) % 8, 3 - seed % 3) for seed in range(49)],
        allows=is_model,
        large=practice.random_model(0, 100),
        reads=40 * 100 * 3,
        if_slow="Add up the paths that meet in a state, in place of following each one.",
    ),
    "10.2": value(
        np.average([1, 2, 5, 7], weights=[0, 0.2, 0.8, 1]),
        "Divide the weighted sum by the sum of the weights, and not by four.",
        tolerance=0.01,
    ),
    "11.1": value(2, "All twelve pairs count.", tolerance=0.01),
    "11.2": Program(
        reference=brute_force.distances_pair_by_pair,
        cases=[(practice.random_scores(seed, tracks=2 + seed // 10),) for seed in range(40)],
    ),
    "11.4": value(
        "hmm_orientation", 'It must be large for "opposite", and small for "translation".'
    ),
}

"""Mistakes that a student might well make, and right answers in another form than the lesson's."""


def variants(template, *fillings):
    """The same program with each of several faults in its blanks."""
    return [template.format(*([each] if isinstance(each, str) else each)) for each in fillings]


GREEDY = """
def quick_greedy(speeds, width):
    breakpoints, low, high = [0], speeds[0], speeds[0]
    for step, speed in enumerate(speeds):
        low, high = min(low, speed), max(high, speed)
        if {}:
            breakpoints.append(step)
            {}
    return [*breakpoints, len(speeds)]
"""
SWEEP = """
def longest_valid(speeds, bound, allowed):
    firsts, first, broken = [], 0, 0
    for speed in speeds:
        broken += speed {0} bound
        {1} broken > allowed:
            broken -= speeds[first] {0} bound
            first += 1
        firsts.append(first)
    return firsts
"""
NEXT_BEST = """
def next_best(best, blocks):
    return {} if blocks else float("inf")
"""
TREE = """
def least_in(tree, first, last):
    left, right = len(tree) // 2 + first, len(tree) // 2 + last
    least = min(tree[left], tree[right])
    while left // 2 != right // 2:
        least = min(least, {})
        left, right = left // 2, right // 2
    return least
"""
NARROWEST = """
def narrowest(values, outliers):
    ordered, kept = {}(values), len(values) - outliers
    return min(ordered[low + kept - 1] - ordered[low] for low in {})
"""
HIGHEST = """
def highest(table, start, stop):
    level = (stop - start).bit_length() - 1
    return {}
"""
BEST_CUT = """
import numpy as np
def best_cut(misses):
    squares = np.square(misses)
    sums = squares.cumsum()
    return max({}, key=lambda m: {})
"""
SLOW_SCORE = "-m * np.log(squares[:m].mean()) - (len(misses) - m) * np.log(squares[m:].mean())"
SCORE = "-m * np.log(sums[m - 1] / m) - (k := len(sums) - m) * np.log((sums[-1] - sums[m - 1]) / k)"
TABLE = """
def least_information(costs, penalty):
    row = {}
    for bridge_costs in costs[1:]:
        row = {} + bridge_costs
    return row.min()
"""
HULL = """
def ever_best(deviances):
    gain = lambda a, b: (deviances[a - 1] - deviances[b - 1]) / {}
    hull = []
    for k in range(1, len(deviances) + 1):
        {} len(hull) >= 2 and gain(hull[-2], hull[-1]) <= gain(hull[-1], k):
            hull.pop()
        hull.append(k)
    return hull
"""
MINIMUM = """
import numpy as np
def least_information(costs, penalty, least):
    row, opt = np.full(costs.shape[1], np.inf), [0] + [np.inf] * (least - 1)
    sums = np.cumsum([0 * costs[0], *costs], axis=0)
    for i in range(least, len(costs) + 1):
        row = np.minimum(row + costs[i - 1], penalty + {})
        opt.append(row.min())
    return opt[-1]
"""
FORWARD = """
def likelihood(stay, densities):
    alpha = [densities[0][0]] + [0] * (len(stay) - 1)
    for b in densities[1:]:
        old = {}
        for j in range(len(stay)):
            alpha[j] = {}([old[j] * stay[j], old[j - 1] * (1 - stay[j - 1]) * (j > 0)]) * b[j]
    return {}
"""
DISTANCES = """
def all_distances(scores):
    s = np.array(scores)
    own = np.diag(s)
    return {}
"""

WRONG_ANSWERS = {
    "1.1": ["last_fix = 4"],
    "1.2": ["kinds = ['decreasing', 'increasing', 'increasing', 'neither']"],
    "1.3": variants(
        GREEDY,
        ("step and abs(speed - speeds[step - 1]) > width", "pass"),
        ("abs(speed - speeds[breakpoints[-1]]) > width", "pass"),
        ("high - low >= width", "low = high = speed"),
        ("high - low > width", "pass"),
    ),
    "1.4": ["breakpoints = [0, 5, 7, 11]"],
    "2.1": ["row_11 = [(7, 11)]", "row_11 = 7"],
    "2.2": variants(SWEEP, (">=", "while"), (">", "if")),
    "3.1": ["row_11 = [(0, 10)]", "row_11 = (7, 10)"],
    "3.2": variants(
        NEXT_BEST,
        "1 + best[blocks[0][0]]",
        "1 + min(best[first] for first, _ in blocks)",
        "1 + min(best[last] for _, last in blocks)",
        "1 + min(best[blocks[0][0] : blocks[0][1] + 1])",
        "1 + min(best[blocks[-1][0] : blocks[-1][1] + 1])",
        "1 + min(best[blocks[0][0] : blocks[-1][1] + 1])",
    ),
    "3.3": variants(TREE, "tree[left], tree[right]", "tree[left + 1], tree[right - 1]", "least"),
    "4.1": variants(
        NARROWEST,
        ("sorted", "{0, outliers}"),
        ("sorted", "[outliers // 2]"),
        ("list", "range(outliers + 1)"),
    ),
    "4.2": ["whole, part = (0, 5), (0, 3)"],
    "4.3": [
        "gaits = 'walk', 'jog', 'run'\ntransitions = {(a, b): 1 for a in gaits for b in gaits}"
    ],
    "5.1": variants(
        HIGHEST,
        "table[level][start]",
        "max(table[level][start], table[0][stop - 1])",
        "max(table[level][start], table[level][max(stop - 2**level - 1, 0)])",
    ),
    "6.1": ["s = 8 * 0.5 * 0.5 * 4"],
    "6.2": variants(
        BEST_CUT,
        ("range(1, len(misses))", "abs(squares[:m].mean() - squares[m:].mean())"),
        ("range(1, len(misses))", "-np.log(squares[:m].mean() * squares[m:].mean())"),
        ("range(2, len(misses))", SCORE),
        ("range(1, len(misses) - 1)", SCORE),
    ),
    "7.1": ["row_4 = [69.2, 38.2, 42.3]"],
    "7.2": variants(
        TABLE,
        ("penalty + costs[0]", "np.minimum(row, row.min())"),
        ("costs[0]", "np.minimum(row, row.min() + penalty)"),
        ("penalty + costs[0]", "np.minimum(row, row + penalty)"),
    ),
    "8.1": ["crossing = 84.3 - 79.6"],
    "8.2": variants(HULL, ("(b - a)", "if"), ("1", "while")),
    "9.1": variants(
        MINIMUM, "opt[i - 1] + costs[i - 1]", "opt[i - least] + costs[i - 1]", "costs[:i].sum(0)"
    ),
    "10.1": variants(
        FORWARD,
        ("alpha", "sum", "sum(alpha)"),
        ("list(alpha)", "max", "sum(alpha)"),
        ("list(alpha)", "sum", "alpha[-1]"),
    ),
    "10.2": ["new_mean = (0.4 + 4 + 7) / 4"],
    "11.1": ["mean_distance = 24 / 10"],
    "11.2": variants(
        DISTANCES,
        "abs(own[:, None] - s)",
        "abs(own[:, None] + own - 2 * s)",
        "abs(s + s.T)",
        "own[:, None] + own - s - s.T",
        "abs(own[:, None] - s) + abs(own - s.T)",
    ),
    "11.4": ["metric = 'hmm_position'", "metric = 'hmm_speed'"],
}

# These give the right results, and must be refused for their cost alone.
SLOW_ANSWERS = {
    "1.3": [
        "quick_greedy = greedy",
        "import numpy as np\n"
        + GREEDY.format("np.ptp(speeds[breakpoints[-1] : step + 1]) > width", "pass"),
    ],
    "2.2": [
        "from brute_force import first_starts as longest_valid",
        SWEEP.format(">", "while").replace(
            "while broken >", "while sum(s > bound for s in speeds[first : len(firsts) + 1]) >"
        ),
    ],
    "3.3": ["least_in = lambda tree, i, j: min(tree[len(tree) // 2 :][i : j + 1])"],
    "4.1": ["narrowest = narrowest_range"],
    "5.1": variants(HIGHEST, "max(table[0][start:stop])", "sorted(table[0][start:stop])[-1]"),
    "6.2": variants(BEST_CUT, ("range(1, len(misses))", SLOW_SCORE)),
    "7.2": ["from brute_force import least_information"],
    "8.2": ["from brute_force import winning_counts as ever_best"],
    "9.1": variants(MINIMUM, "opt[i - least] + costs[i - least : i].sum(0)"),
    "10.1": ["from brute_force import sum_over_paths as likelihood"],
}

# The filled-in programs also show that the wrong ones above fail for their one fault alone.
OTHER_RIGHT_ANSWERS = {
    "1.3": variants(GREEDY, ("high - low > width", "low = high = speed")),
    "2.1": ["row_11 = (7, 10)", "row_11 = [[7, 10]]"],
    "2.2": variants(SWEEP, (">", "while")),
    "3.1": ["row_11 = ((7, 10), (0, 5))", "row_11 = {(0, 5), (7, 10)}"],
    "3.2": variants(NEXT_BEST, "1 + min(min(best[a : b + 1]) for a, b in blocks)"),
    "3.3": variants(
        TREE, "tree[left + 1] if left % 2 == 0 else least, tree[right - 1] if right % 2 else least"
    ),
    "4.1": variants(NARROWEST, ("sorted", "range(outliers + 1)")),
    "4.2": ["whole, part = (0, 7), (3, 5)"],
    "6.2": variants(BEST_CUT, ("range(1, len(misses))", SCORE)),
    "7.2": variants(TABLE, ("penalty + costs[0]", "np.minimum(row, row.min() + penalty)")),
    "8.2": variants(HULL, ("(b - a)", "while")),
    "9.1": variants(MINIMUM, "opt[i - least] + sums[i] - sums[i - least]"),
    "10.1": variants(FORWARD, ("list(alpha)", "sum", "sum(alpha)")),
    "11.2": variants(DISTANCES, "abs(own[:, None] + own - s - s.T)"),
}

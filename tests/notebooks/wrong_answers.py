"""For each exercise, a mistake that a student might well make. Its check must catch it."""

WRONG_ANSWERS = {
    "1.1": "last_fix = 4",
    "1.2": "kinds = ['decreasing', 'increasing', 'increasing', 'neither']",
    "1.3": """
def greedy(width):
    jumps = [i for i in range(1, 11) if abs(speeds[i] - speeds[i - 1]) > width]
    return [0, *jumps, 11]
""",
    "1.4": "breakpoints = [0, 5, 7, 11]",
    "2.1": "row_11 = [(7, 11)]",
    "2.2": "row_11 = [(0, 10)]",
    "2.3": """
def next_best(best, blocks):
    return 1 + min((best[last] for _, last in blocks), default=float("inf"))
""",
    "3.1": "outliers = 4",
    "3.2": "whole, part = (0, 5), (0, 3)",
    "3.3": "transitions = {(a, b): 1 for a in gaits for b in gaits}",
    "3.4": """
class TwoValues(WindowCriterion):
    def accepts(self, values):
        return len(values) <= 2
""",
    "4.1": "s = 8 * 0.5 * 0.5 * 4",
    "4.2": """
def log_likelihood(variance):
    return np.sum(-np.log(2 * np.pi * variance) - misses**2 / (2 * variance))
""",
    "4.3": "calm, wild = 1, (16 / 3) ** 2",
    "5.1": "row_4 = table.loc[3] + costs.loc[4]",
    "5.2": """
def next_row(row, bridge_costs):
    return np.minimum(row, row.min()) + bridge_costs
""",
    "5.3": "crossing = np.exp(3)",
    "6.1": "crossing = likeliest[1].deviance - likeliest[2].deviance",
    "6.2": "never_best = 6",
    "6.3": "criterion = MinPoints(2)",
    "7.1": "mean_distance = 24 / 10",
    "7.2": "stay = 8 / 12",
    "7.3": "distance = scores.iloc[0, 0] - scores.iloc[0, 1]",
    "7.4": "metric = 'hmm_position'",
}

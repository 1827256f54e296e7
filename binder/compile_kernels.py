"""Call every kernel once, so that numba keeps it on disk and no session waits for the compiler.

`make lab` runs this beside JupyterLab, so what the first notebook needs comes first.
"""

import trajseg_widgets as ts
from trajseg_widgets import similarity
from trajseg_widgets.criteria import AngularRange, AtLeast, Disk, MaxPoints, MinDuration, Range

goose = ts.datasets.simulate_goose().track
rules = ts.suggest_rules(goose)
ts.segment(goose, rules).to_dataframe()
ts.segment_study(goose, rules, progress=False).sites()
fisher = ts.datasets.simulate_fisher(n_fixes=301).track
ts.segment_dbbmm(fisher)
ts.remove_spikes(goose, max_speed=10)
ts.thin(goose, "6h")

for criterion in (
    (Disk(30_000) & MinDuration("48h")) | AngularRange("heading", 1.7, outlier_fraction=0.2),
    Disk(30_000, directions=4) | Range("speed", 2) | ~AtLeast("speed", 1),
    AngularRange("heading", 1.7) | AngularRange("heading", 4),
    Disk(30_000, outliers=1) | Range("speed", 2, outliers=1),
):
    result = ts.segment(goose, criterion)
    result.to_dataframe()
    print(result, result.circles.radius.size, ts.segment_greedy(goose, criterion))
    matrix = criterion.matrix(goose)
    matrix.to_dense()
    matrix.furthest_stops()

# The solver is compiled for each number of states, with penalties and without.
for count in range(1, 5):
    states = dict.fromkeys("abcd"[:count], MaxPoints(2))
    for transitions in None, {("a", "a"): 1}:
        ts.segment(goose, ts.StateGraph(states, transitions))

for method in "compressed", "sampled":
    for rule in None, MaxPoints(41):
        options = {"model": "thesis", "criterion": rule, "method": method}
        fitted = ts.segment_dbbmm(fisher, **options)
        fitted.to_dataframe()
        fitted.trace.row(50).information(fitted.trace.variances)
        print(fitted, ts.segment_dbbmm(fisher, n_segments=9, **options))
fitted.breakpoint_intervals()
ts.penalty_stability(fisher)
ts.dbbmm.window_variance(fisher)
print(ts.dbbmm.home_range(fitted).areas)
for error in 0, 20:
    ts.dbbmm.classify_segments(ts.segment_dbbmm(fisher, location_error=error))

a, b = ts.datasets.pattern_pairs()["crossing"]
ts.remove_spikes(a, max_speed=10)
for metric in "hmm_mixed", "aligned", "area", "dtw", "frechet":
    print(metric, ts.distance(a, b, metric))
similarity.explain_distance(a, b).a.to_dataframe()
ts.distance(a, a[:9])  # Tracks of unlike size share a blur.
ts.distance_matrix([a, b, a[:9]], "hmm_position")

ts.plots.plot_map(ts.resample(goose, n_fixes=250_000)).draw_without_rendering()

"""Whatever a user does, the screen, the saved settings, the code and the export agree."""

import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts

GEESE = [ts.datasets.simulate_goose(seed, 160).track for seed in range(3)]
HERD = {"Ann": GEESE[0], 'Bea "2"': GEESE[1].take(np.arange(160) % 50 > 3)}
OTHER_HERD = {"Cy": GEESE[2], "Ann": GEESE[1]}
COMPARED = ["tracks", "segments", "trips"]
# These only show something. test_explorer.py and the browser's tests have them.
SKIPPED = {"Start-stop matrix", "DP table", "HMM steps"}


def use_a_control(form, dice):
    key = dice.choice([key for key in form.offered if key not in SKIPPED])
    shown, value = form.offered[key].shown, dice.choice(["rest", "=1+1", "low variance"])
    if "options" in shown:
        value = dice.choice(shown["options"])
    elif quantity := shown.get("quantity"):
        ends = quantity["slider"] or {"low": 0.1, "high": 1e4}
        value = ends["low"] + dice.random() ** 3 * (ends["high"] - ends["low"])
        value = round(value) if quantity["whole"] else value
    if shown.get("enabled", True):
        with suppress(ValueError):  # Such as a name that is taken, which the form shows.
            form.use(key, value)


def edit_the_graph(explorer, dice):
    explorer.tab = "criteria"
    editor = explorer.panels.show("State graph")
    action, details = dice.choice(
        [("add_state", {}), ("negate", {"state": 0, "path": [0]}), ("allow_all", {})]
    )
    request = {"serial": editor._answered + 1, "action": action, "details": details}
    editor.set_state({"_requests": [request]})


def use_a_pin(explorer, dice):
    panel = explorer.panels.show("Compare")
    if panel.offered:
        use_a_control(panel, dice)


def fit_rules(explorer, dice):
    explorer.tab, explorer.timeline.given = "criteria", "true_state"
    explorer.controls.use(dice.choice(["Fit rules", "Fit the numbers only"]))


def compare(explorer, dice):
    explorer.tab, view = "similarity", explorer.similarity
    with suppress(ValueError):  # Segments can be compared only if there is a result.
        names = list(view.distance_matrix.index)
        pair, count = dice.choices(names, k=2), dice.choice([None, 1, 2])
        view.set_state(dice.choice([{"query": pair[0]}, {"pair": pair}, {"n_clusters": count}]))


ACTIONS = [
    *[lambda explorer, dice: use_a_control(explorer.controls, dice)] * 7,
    *[lambda explorer, dice: use_a_control(explorer.toolbar, dice)] * 3,
    *[lambda explorer, dice: explorer.toolbar.use(dice.choice(["Criteria", "Brownian bridge"]))]
    * 2,
    lambda explorer, dice: explorer.pins.add(),
    lambda explorer, dice: setattr(explorer, "max_gap", dice.choice([None, "5h", np.inf])),
    lambda explorer, dice: setattr(
        explorer.stability, "value", 0.7 * (explorer.stability.value or 9)
    ),
    lambda explorer, dice: setattr(
        explorer.similarity, "metric", dice.choice(["mean", "dtw", "hmm_speed"])
    ),
    lambda explorer, dice: setattr(explorer.timeline, "given", dice.choice(["", "true_state"])),
    lambda explorer, dice: setattr(explorer.link, "colour_by", dice.choice(["auto", "class"])),
    lambda explorer, dice: explorer._take_marks([(dice.randrange(50), 60, "rest")]),
    lambda explorer, dice: setattr(explorer, "settings", ts.Settings(dbbmm={"model": "thesis"})),
    lambda explorer, dice: setattr(explorer.similarity, "compare", dice.choice(COMPARED)),
    *[compare] * 3,
    fit_rules,
    edit_the_graph,
    use_a_pin,
]


def outcome(solve):
    try:
        result = solve()
    except ValueError:
        return None
    return list(zip(result.breakpoints[:-1].tolist(), result.states, strict=True))


def run(code):
    exec(code, names := {})
    return names


def exported_outcomes(explorer, path):
    chosen, panel = explorer.panels.chosen, explorer.panels.show("Export")
    panel.everyone = True
    try:
        panel.save("Segments", path)
    except ValueError:
        return {}
    finally:
        explorer.panels.chosen = chosen
    groups = pd.read_parquet(path).groupby("individual")
    return {name: list(zip(rows.first_fix, rows.state, strict=True)) for name, rows in groups}


def check_similarity(explorer, loaded, path):
    view = explorer.similarity
    try:
        if view.compare == "tracks":
            saved = loaded.compare(explorer.tracks)
        else:
            result = loaded.apply(explorer.track)
            if view.compare == "trips":
                result = ts.analysis.Study({explorer.individual: result}).trip_tracks()
            saved = ts.distance_matrix(result, loaded.metric)
    except ValueError:
        with pytest.raises(ValueError, match=r"."):
            _ = explorer.segmentation, view.distance_matrix
        return
    code, panel = run(explorer.to_python()), explorer.panels.show("Export")
    panel.save("Distance matrix", path)
    explorer.panels.hide()
    exported = pd.read_parquet(path).set_index("track")
    assert set(exported.pop("metric")) == {repr(loaded.metric)}
    for matrix in saved, code["matrix"], exported.drop(columns="unit"):
        assert list(matrix.index) == list(view.distance_matrix.index)
        np.testing.assert_allclose(matrix, view.distance_matrix)
    pd.testing.assert_frame_equal(code["ranking"], view.ranking)
    pd.testing.assert_frame_equal(code["clustering"].to_dataframe(), view.clustering.to_dataframe())


def check_agreement(explorer, path):
    outcome(lambda: explorer.segmentation)  # A fit in the background ends first.
    loaded = ts.Settings.from_json(explorer.settings.to_json())
    assert loaded == explorer.settings
    if explorer.tab == "similarity":
        check_similarity(explorer, loaded, path)
    else:
        check_segmentations(explorer, loaded, path)


def check_segmentations(explorer, loaded, path):
    shown = explorer.individual
    exported = exported_outcomes(explorer, path)
    for name in sorted(explorer.tracks, key=lambda name: name != shown):
        explorer.individual = name
        on_screen = outcome(lambda: explorer.segmentation)
        assert on_screen == outcome(lambda name=name: loaded.apply(explorer.tracks[name]))
        assert on_screen == outcome(lambda: run(explorer.to_python())["result"])
        assert on_screen == exported.get(name)
    explorer.individual = shown
    outcome(lambda: explorer.segmentation)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_random_actions_keep_all_in_agreement_and_can_be_undone(seed, tmp_path):
    dice, explorer = random.Random(seed), ts.explore(HERD)
    start = explorer.session.now, outcome(lambda: explorer.segmentation)
    for step in range(25):
        dice.choice(ACTIONS)(explorer, dice)
        if step == 12 and seed % 2:
            explorer.tracks = OTHER_HERD
        check_agreement(explorer, tmp_path / "segments.parquet")
    while explorer.session.history.earlier:
        explorer.undo()
    explorer.individual = "Ann"
    assert (explorer.session.now, outcome(lambda: explorer.segmentation)) == start
    explorer.close()


@pytest.mark.parametrize("file", ["geese.csv", "leroy.csv.gz", "fishers.csv.gz"])
@pytest.mark.parametrize("tab", ["criteria", "dbbmm"])
def test_whatever_a_menu_offers_has_a_result_on_real_animals(file, tab, shared_data):
    tracks = ts.read_tracks(shared_data / "animals" / file)
    name = max(tracks, key=lambda name: len(tracks[name].gaps))
    explorer = ts.explore({name: tracks[name][:2000]}, tab=tab)
    start, failures = explorer.session.now, []
    for key, control in dict(explorer.controls.offered).items():
        for option in control.shown.get("options", ()):
            assert explorer.segmentation
            explorer.controls.use(key, option)
            if outcome(lambda: explorer.segmentation) is None:
                failures.append((key, option, explorer.link.problem))
            while explorer.session.now != start:
                explorer.undo()
    explorer.close()
    assert failures == []

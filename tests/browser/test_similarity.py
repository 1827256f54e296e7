import re

import pytest
from playwright.sync_api import expect

from tests.browser.notebook import Notebook

LOBBY = "tracks = ts.datasets.simulate_lobby()"
# Five level lines, whose places on the map are easy to point at.
LANES = """
names = ["<b>$low$</b>", "near", "middle", "far", "top"]
x = np.linspace(0, 10, 30)
tracks = {
    name: ts.Trajectory.from_xy(x, np.full(30, y), np.arange(30), name=name)
    for name, y in zip(names, [0, 1, 10, 17, 20])
}
"""


def show(notebook, code, arguments="tracks"):
    out = notebook.show(f"{code}\nview = ts.widgets.SimilarityView({arguments})\nview")
    settle(notebook)
    return out


def settle(notebook):
    notebook.until("view._matrix and not (view._matrix_stale or view._ranking_activity)")
    expect(notebook.output.locator(".ts-sim-waiting")).to_have_count(0)


def listed(out):
    return out.locator(".ts-sim-list .ts-sim-name")


def pair_names(out):
    return out.locator(".ts-sim-pair .ts-sim-name")


def plot(out, panel):
    return out.locator(f".ts-sim-{panel} .ts-plot")


def open_panel(out, name):
    out.get_by_role("button", name=f"Show the {name}").click()


def choose(out, label, value):
    out.get_by_role("combobox", name=label, exact=True).select_option(value)


def test_a_click_on_the_map_makes_the_query_and_the_link_follows(notebook):
    out = show(notebook, LANES)
    expect(listed(out)).to_have_text(["near", "middle", "far", "top"])
    expect(out.locator(".ts-sim-map .ts-sim-name")).to_have_text(["<b>$low$</b>", "near", "top"])
    middle = notebook.point(plot(out, "map"), 0.57, 0.485)
    notebook.page.mouse.move(*middle)
    expect(plot(out, "map").get_by_role("tooltip")).to_contain_text("rank 2 of 4")
    expect(out.locator(".ts-sim-list .ts-lit")).to_contain_text("middle")
    notebook.page.mouse.click(*middle)
    expect(listed(out).first).to_have_text("far")
    assert notebook.value("[view.query, view.link.track.name]") == ["middle", "middle"]
    notebook.run("view.link.track = tracks['top']")
    expect(listed(out)).to_have_text(["far", "middle", "near", "<b>$low$</b>"])
    choose(out, "Query", "near")
    notebook.until("view.link.track is tracks['near']")


def test_the_map_zooms_pans_and_shows_clusters(notebook):
    out = show(notebook, LOBBY)
    canvas, page = plot(out, "map").locator("canvas").first, notebook.page
    whole = notebook.pixels(canvas)
    page.mouse.move(*notebook.point(canvas))
    page.keyboard.down("Control")
    page.mouse.wheel(0, -400)
    page.keyboard.up("Control")
    notebook.until(lambda: notebook.pixels(canvas) != whole)
    zoomed = notebook.pixels(canvas)
    notebook.drag(notebook.point(canvas), notebook.point(canvas, 0.7, 0.7))
    notebook.until(lambda: notebook.pixels(canvas) != zoomed)
    out.get_by_role("button", name="Show everything").click()
    notebook.until(lambda: notebook.pixels(canvas) == whole)
    out.get_by_role("button", name="By cluster").click()
    notebook.until(lambda: notebook.pixels(canvas) != whole)
    notebook.screenshot("similarity-clusters")


def test_the_map_has_land_and_dashes_across_gaps(notebook):
    code = """
lon = np.r_[np.linspace(-5, 0, 30), np.linspace(15, 20, 30)]
tracks = {
    name: ts.Trajectory.from_lonlat(lon, lat + np.sin(lon), np.r_[:30, 999:1029], max_gap=100)
    for name, lat in zip("abcd", [40, 44, 50, 56])
}"""
    out = show(notebook, code)
    notebook.screenshot("similarity-land")
    backdrop, chosen = plot(out, "map").locator("canvas").all()
    painted_share = """canvas => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((byte, at) => at % 4 === 3 && byte > 200).length / (data.length / 4) }"""
    assert backdrop.evaluate(painted_share) > 0.2
    with_gaps = chosen.evaluate(painted_share)
    notebook.run("view.tracks = {name: t.with_max_gap(np.inf) for name, t in tracks.items()}")
    notebook.until(lambda: chosen.evaluate(painted_share) > 1.5 * with_gaps)


def test_frechet_and_dtw_draw_their_links(notebook):
    out = show(notebook, LANES, "tracks, pair=('near', 'middle')")
    inked_share = """canvas => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((byte, at) => at % 4 === 3 && byte > 0).length / (data.length / 4) }"""
    shares = {}
    for metric, words in (
        ("dtw", "Every link"),
        ("frechet", "in bold"),
        ("location_histogram", ""),
    ):
        choose(out, "Metric", metric)
        expect(out.locator(".ts-sim-pair")).to_contain_text(words or "not when")
        notebook.screenshot(f"similarity-{metric}")
        shares[metric] = plot(out, "pair").locator("canvas").first.evaluate(inked_share)
    assert min(shares["dtw"], shares["frechet"]) > 2 * shares["location_histogram"]


def test_hmm_steps_follow_the_metric_that_is_chosen(notebook):
    out = notebook.show(f"{LOBBY}\nexplorer = ts.explore(tracks)\nexplorer")
    notebook.run("explorer.tab = 'similarity'")
    choose(out, "States", "5")
    out.get_by_role("button", name="HMM steps").click()
    expect(out).to_contain_text("5 states of 3 Gaussians, on position")
    out.get_by_role("button", name="Training").click()
    notebook.screenshot("similarity-hmm-steps")
    out.get_by_role("button", name="HMM steps").click()
    choose(out, "Metric", "hmm_speed")
    out.get_by_role("button", name="HMM steps").click()
    expect(out).to_contain_text("5 states of 3 Gaussians, on speed")


def test_an_animals_trips_are_clustered_and_exported_on_a_laptop(browser, server):
    laptop = Notebook(browser, server, laptop=True)
    out = laptop.show("""
import trajseg_widgets as ts
from trajseg_widgets.criteria import Away, Near
colony = (-5.73, -16.01)
rules = ts.StateGraph({"colony": Near(colony, 2000), "trip": Away(colony, 2000)})
explorer = ts.explore(ts.datasets.simulate_boobies(), rules)
explorer""")
    out.get_by_role("button", name="Similarity").click()
    choose(out, "Compare", "trips")
    expect(listed(out).first).to_contain_text("trip")
    for metric, words in (("frechet", "in bold"), ("hmm_speed_histogram", "numbered by state")):
        choose(out, "Metric", metric)
        expect(out.locator(".ts-sim-pair")).to_contain_text(words)
        laptop.screenshot(f"similarity-trips-{metric}")
    open_panel(out, "clusters")
    expect(out).to_contain_text(re.compile(r"\d trips"))
    names = laptop.value("[*explorer.tables(), *explorer.figures()]")
    assert len(set(names)) == len(names) == 5
    assert laptop.value("all(draw().axes for draw in explorer.figures().values())")
    laptop.check_errors()
    laptop.close()


def test_long_tracks_are_resampled_for_their_area(notebook):
    code = "tracks = {str(seed): ts.datasets.simulate_goose(seed, 2000).track for seed in (0, 1)}"
    choose(show(notebook, code), "Metric", "area")
    notebook.until("view.metric == ts.similarity.Metric('area', resample=100)")


def test_the_ranking_pages_and_answers_to_mouse_and_keys(notebook):
    out = show(notebook, LOBBY)
    order = notebook.value("list(ts.rank_similar(view.query, tracks).index)")
    size = listed(out).count() - 1
    expect(listed(out)).to_have_text([*order[:size], order[-1]])
    assert out.locator(".ts-sim-list svg").count() == size + 1
    out.get_by_role("button", name="Less similar").click()
    expect(listed(out)).to_have_text([*order[:-1][size : 2 * size], order[-1]])
    listed(out).nth(1).click()
    expect(pair_names(out).last).to_have_text(order[size + 1])
    notebook.page.keyboard.press("ArrowDown")
    notebook.page.keyboard.press("Space")
    expect(pair_names(out).last).to_have_text(order[size + 2])
    notebook.page.keyboard.press("Enter")
    expect(pair_names(out).first).to_have_text(order[size + 2])
    nearest = listed(out).first.inner_text()
    listed(out).first.dblclick(delay=80)
    expect(pair_names(out).first).to_have_text(nearest)


def test_the_matrix_selects_a_pair_whose_terms_are_shown(notebook):
    out = show(notebook, LANES)
    order = notebook.value("view.clustering.order")
    open_panel(out, "matrix")
    box = plot(out, "matrix").bounding_box()
    cell = box["x"] + 0.93 * box["width"], box["y"] + 0.5 * box["width"]
    notebook.page.mouse.move(*cell)
    expect(plot(out, "matrix").get_by_role("tooltip")).to_contain_text(order[4])
    notebook.page.mouse.click(*cell)
    expect(pair_names(out)).to_have_text([order[1], order[4]])
    for key in ("ArrowLeft", "ArrowUp"):
        notebook.page.keyboard.press(key)
    expect(pair_names(out)).to_have_text([order[0], order[3]])
    terms = notebook.value("view.explanation.to_dataframe().to_numpy().ravel().tolist()")
    cells = out.locator(".ts-sim-details td").all_inner_texts()
    assert [float(cell.replace(",", "")) for cell in cells] == pytest.approx(terms, rel=0.01)
    expect(out.get_by_role("img", name="3 states of")).to_have_count(2)

    canvas = plot(out, "matrix").locator("canvas")
    before = notebook.pixels(canvas)
    notebook.page.mouse.wheel(0, -400)
    notebook.until(lambda: notebook.pixels(canvas) != before)
    open_panel(out, "clusters")
    out.get_by_role("combobox", name="Clusters").select_option("4")
    notebook.until("len(view.clustering) == len(view._matrix['medoids']) == 4")
    expect(out.locator(".ts-sim-members summary")).to_have_count(4)
    out.locator(".ts-sim-members").get_by_role("button", name="middle").click()
    notebook.until("view.query == 'middle'")
    choose(out, "States", "2")
    expect(out.get_by_role("img", name="2 states of")).to_have_count(2)
    out.get_by_role("textbox", name="Location error").fill("2.5")
    notebook.page.keyboard.press("Enter")
    notebook.until("view.metric == ts.similarity.Metric(states=2, location_error=2.5)")
    out.get_by_label("As printed").check()
    notebook.until("view.metric.as_printed")


def test_the_mix_is_weighed_without_refitting(notebook):
    out = show(notebook, LOBBY, "tracks, metric='hmm_mixed'")
    notebook.run(
        "from unittest import mock\nfrom trajseg_widgets.similarity import pairing\n"
        "patch = mock.patch.object(pairing, 'fit_feature', wraps=pairing.fit_feature)\n"
        "fits = patch.start()"
    )
    out.get_by_role("button", name="Show orientation").click()
    notebook.until("view.explanation.metric.name == 'hmm_orientation'")
    notebook.screenshot("similarity-mix")
    for feature in ("position", "orientation"):
        slider = out.get_by_role("slider", name=feature)
        notebook.drag(notebook.point(slider, 0.95), notebook.point(slider, -0.2), steps=20)
    notebook.until("view.metric.weights == (0, 0, 1)")
    settle(notebook)
    by_mix = listed(out).all_inner_texts()
    notebook.screenshot("similarity-speed")

    out.get_by_role("slider", name="speed").press("Home")
    expect(out.get_by_role("alert")).to_contain_text("not all zero")
    expect(out.get_by_role("slider", name="speed")).to_have_value("1")
    choose(out, "Metric", "hmm_speed")
    notebook.until("view.metric.name == 'hmm_speed'")
    expect(out.get_by_role("alert")).to_be_hidden()
    settle(notebook)
    assert notebook.run("patch.stop()", "fits.call_count") == 0
    assert by_mix[:7] == notebook.value(
        "list(ts.rank_similar(view.query, tracks, 'hmm_speed').index[:7])"
    )


def test_every_metric_has_a_picture_and_unequal_durations_are_explained(notebook):
    out = show(notebook, LOBBY)
    captions = {
        "mean": "Grey lines",
        "area": "shaded area",
        "aligned": "B is moved",
        "speed_histogram": "histogram",
        "location_histogram": "not when",
        "frechet": "longest link",
        "dtw": "Every link",
        "max": "Grey lines",
    }
    for metric, caption in captions.items():
        choose(out, "Metric", metric)
        expect(out.locator(".ts-sim-pair")).to_contain_text(caption)
        settle(notebook)
        notebook.screenshot(f"similarity-{metric}")
    choose(out, "L-norm", "inf")
    notebook.until("view.metric == ts.similarity.Metric('max', norm=np.inf, resample=100)")
    choose(out, "Resample", "no")
    expect(out.get_by_role("alert")).to_contain_text("equal duration")
    expect(out.locator(".ts-sim-panels.ts-stale")).to_be_visible()
    notebook.run("view.metric = 'hmm_speed'")
    expect(out.get_by_role("alert")).to_be_hidden()
    expect(out.get_by_label("Metric", exact=True)).to_have_value("hmm_speed")


def test_one_track_compares_its_segments_and_selects_them(notebook):
    code = "result = ts.datasets.simulate_goose().truth\nlink = ts.widgets.Link(result)"
    out = show(notebook, code, "result.track, link")
    expect(out.get_by_label("Compare")).to_have_value("segments")
    nearest = listed(out).first.inner_text()
    listed(out).first.dblclick()
    expect(pair_names(out).first).to_have_text(nearest)
    first, last = notebook.value("link.selected")
    assert last - first + 1 == notebook.value("len(result.segments()[view.query])")
    assert notebook.value("view.query").endswith(nearest)
    notebook.run("link.selected = tuple(result.breakpoints[1:3])")
    expect(pair_names(out).first).to_contain_text("#1 ")
    notebook.screenshot("similarity-segments")
    choose(out, "Compare", "tracks")
    expect(out.get_by_role("alert")).to_contain_text("at least two tracks")
    choose(out, "Compare", "segments")
    expect(out.get_by_role("alert")).to_be_hidden()


def test_the_explorer_shares_its_individual_with_the_view(notebook):
    out = notebook.show(
        f"{LOBBY}\nexplorer = ts.explore(tracks, ts.criteria.Disk(20), tab='similarity')\n"
        "view = explorer.similarity\nexplorer"
    )
    settle(notebook)
    farthest = listed(out).last.inner_text()
    listed(out).last.dblclick()
    notebook.until(f"explorer.individual == view.query == {farthest!r}")
    choose(out, "Compare", "segments")
    expect(listed(out).first).to_contain_text("#")
    settle(notebook)
    notebook.screenshot("similarity-explorer")
    notebook.run("explorer.close()")


def test_nothing_is_computed_in_a_hidden_tab(notebook):
    out = notebook.show(
        f"{LOBBY}\nimport ipywidgets as w\nview = ts.widgets.SimilarityView(tracks)\n"
        "w.Tab([w.Label('Nothing'), view], titles=['First', 'Second'])"
    )
    expect(out.locator(".ts-sim")).to_be_attached()
    notebook.page.wait_for_timeout(300)
    assert notebook.value("[view._ranking_activity, view._ranking is None]") == ["", True]
    out.get_by_role("tab", name="Second").click()
    expect(listed(out).first).to_be_visible()


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_many_tracks_fit_the_window(notebook, theme):
    notebook.set_theme(theme)
    code = (
        "tracks = {f'{name}, day {day}': track for day in range(6)"
        " for name, track in ts.datasets.simulate_lobby(day).items()}"
    )
    out = show(notebook, code)
    notebook.run(
        "view.layout.width, view.layout.height, view.metric = '930px', '540px', 'hmm_mixed'"
    )
    expect(out.get_by_role("button", name="Show orientation")).to_be_visible()
    settle(notebook)
    names = listed(out).all_inner_texts()
    assert len(set(names)) == len(names) >= 7
    for part in out.locator(".ts-sim, .ts-sim-panel:visible").all():
        assert part.evaluate(
            "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight"
        )
    assert plot(out, "pair").bounding_box()["height"] > 180
    notebook.screenshot(f"similarity-many-{theme.lower()}")

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.notebook import Notebook

SET_UP = """
from trajseg_widgets.criteria import *
track = ts.datasets.simulate_goose().track
stopover = Disk(30_000) & MinDuration("48h")
flight = AngularRange("heading", 1.7, outlier_fraction=0.2)
geese = StateGraph({"stopover": State(stopover), "flight": State(flight, "shortest")})
if "editor" in dir():
    editor.close()
editor = ts.widgets.GraphEditor(geese, track)
rule = lambda name: editor.graph.states[name].criterion
editor
"""


class Editor:
    """The parts of the editor, found as a user finds them: by their labels."""

    def __init__(self, notebook):
        self.notebook, self.keys = notebook, notebook.page.keyboard
        self.root = notebook.show(SET_UP).locator(".ts-graph")
        self.status = self.root.get_by_role("status")
        self.alert = self.root.get_by_role("alert")
        self.board = self.root.locator(".ts-graph-board")
        expect(self.status).to_have_text("13 segments")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.root.get_by_label(label, exact=True)

    def disk(self, name):
        return self.notebook.point(self.button(name).locator(".ts-graph-disk"))

    def knob(self, name):
        return self.notebook.point(self.button(name).locator(".ts-graph-knob"))

    def arrow(self, source, target):
        return self.root.locator(f"[data-key='transition {source} {target}'] text")

    def type(self, label, text):
        self.field(label).click(click_count=3)
        self.keys.type(text)
        self.keys.press("Enter")

    def press(self, *keys):
        for key in keys:
            self.keys.press(key)

    def tab_to(self, locator, key="Tab"):
        for _ in range(60):
            if locator.evaluate("element => element === document.activeElement"):
                return
            self.keys.press(key)
        pytest.fail(f"The keyboard never reaches {locator}.")


@pytest.fixture
def editor(notebook):
    return Editor(notebook)


def test_it_shows_the_graph_in_both_themes(editor, notebook):
    expect(editor.button("stopover")).to_contain_text("7 segments")
    expect(editor.field("radius, exactly")).to_have_value("30")
    expect(editor.field("duration, exactly")).to_have_value("48")
    notebook.screenshot("graph-editor-light")
    editor.field("Preset").select_option("Rest, forage and travel")
    editor.button("forage").click()
    editor.button("Options").first.click()
    notebook.until("'forage' in editor.graph.states")
    notebook.set_theme("Dark")
    notebook.screenshot("graph-editor-dark")
    notebook.set_theme("Light")
    assert editor.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_a_slider_segments_while_it_is_dragged_and_is_one_undo_step(editor, notebook):
    slider, mouse = editor.field("radius"), notebook.page.mouse
    mouse.move(*notebook.point(slider, 0.6))
    mouse.down()
    mouse.move(*notebook.point(slider, 0.3), steps=15)
    expect(editor.button("stopover")).to_contain_text("0 segments")
    mouse.move(*notebook.point(slider, 1.1), steps=15)
    mouse.up()
    expect(editor.status).to_have_text("1 segment")
    editor.button("Undo (Ctrl+Z)").click()
    expect(editor.field("radius, exactly")).to_have_value("30")
    expect(editor.status).to_have_text("13 segments")
    expect(editor.button("Undo (Ctrl+Z)")).to_be_disabled()
    editor.button("Redo (Ctrl+Y)").click()
    expect(editor.status).to_have_text("1 segment")


def test_a_box_keeps_its_unit_and_refuses_bad_numbers(editor, notebook):
    for label, texts in (("duration", ["96", "48"]), ("radius", ["0.5", "20"])):
        for text in texts:
            editor.type(f"{label}, exactly", text)
            notebook.until("not editor._requests[-1]['serial'] > editor._answered")
    notebook.until("rule('stopover') == Disk(20_000) & MinDuration('48h')")
    for text, reason in (("far", "Type a number"), ("-1", "negative")):
        editor.type("radius, exactly", text)
        expect(editor.alert).to_contain_text(reason)
    editor.press("Escape", "Tab")
    expect(editor.field("radius, exactly")).to_have_value("20")


def test_states_are_added_renamed_coloured_moved_and_deleted(editor, notebook):
    notebook.page.mouse.dblclick(*notebook.point(editor.board, 0.5, 0.9))
    expect(editor.field("Name")).to_be_focused()
    editor.keys.type("<b>$x$</b>\n")
    expect(editor.button("<b>$x$</b>")).to_contain_text("<b>$x$</b>")
    editor.type("Name", "flight")
    expect(editor.alert).to_contain_text("already")
    editor.type("Name", "moult")

    editor.button("Colour violet").click()
    expect(editor.button("moult").locator(".ts-graph-disk")).to_have_css(
        "stroke", "rgb(136, 115, 224)"
    )
    editor.field("Another colour").fill("#123456")
    notebook.until("'#123456' in editor.link._segments['palette']")

    notebook.drag(editor.disk("moult"), notebook.point(editor.board, 0.5, 0.02))
    notebook.until("editor.positions['moult'][1] == 0")
    assert editor.disk("moult")[1] < editor.disk("flight")[1]

    editor.button("stopover").click()
    editor.button("Delete state").click()
    notebook.until("editor.segmentation.state_names == ('flight', 'moult')")
    editor.button("+ State").click()
    expect(editor.field("Name")).to_have_value("state 3")


def test_transitions_are_forbidden_drawn_and_given_penalties(editor, notebook):
    for pair in ((0, 1), (1, 1)):
        editor.arrow(*pair).click()
        editor.press("Delete")
        expect(editor.arrow(*pair)).to_have_count(0)
    expect(editor.alert).to_be_visible()
    assert notebook.value("editor.segmentation is None")
    notebook.screenshot("graph-editor-impossible")

    notebook.drag(editor.knob("stopover"), notebook.point(editor.board, 0.5, 0.95))
    expect(editor.root.locator(".ts-graph-sketch > *")).to_have_count(0)
    notebook.drag(editor.knob("stopover"), editor.disk("flight"))
    expect(editor.status).to_have_text("13 segments")
    expect(editor.alert).to_have_count(0)
    notebook.drag(editor.knob("flight"), editor.disk("flight"))
    editor.arrow(1, 1).dblclick()
    editor.keys.type("2.5\n")
    expect(editor.arrow(1, 1)).to_have_text("2.5")

    notebook.page.mouse.click(
        *notebook.point(editor.field("Penalty from flight to flight").first, 0.99)
    )
    expect(editor.arrow(1, 1)).to_have_text("10")
    editor.root.get_by_role("checkbox", name="stopover").uncheck()
    notebook.until("('flight', 'stopover') not in editor.graph.transitions")
    notebook.page.mouse.click(*editor.knob("flight"))
    notebook.page.mouse.click(*editor.disk("stopover"))
    expect(editor.arrow(1, 0)).to_have_text("1")
    editor.button("Allow all transitions").click()
    notebook.until("editor.graph == geese")


def test_a_criterion_is_built_as_a_tree(editor, notebook):
    editor.button("flight").click()
    editor.button("+ Group").click()
    inner = editor.root.locator(".ts-graph-parts > .ts-graph-group")
    inner.get_by_label("Condition", exact=True).select_option("Value at most")
    inner.get_by_label("attribute", exact=True).select_option("step length")
    editor.type("bound, exactly", "2 km")
    inner.get_by_role("button", name="Options").click()
    inner.get_by_label("outliers", exact=True).first.press("ArrowRight")
    inner.get_by_label("ends", exact=True).select_option("both")
    inner.get_by_role("button", name="+ Condition").click()
    editor.type("duration, exactly", "10 h")
    inner.get_by_role("button", name="NOT").first.click()
    short = "AtMost('step_length', 2000, outliers=1, ends='both')"
    notebook.until(f"rule('flight') == flight & ~({short} | MinDuration('10h'))")
    notebook.screenshot("graph-editor-tree")

    editor.field("Group").first.select_option("any of (OR)")
    editor.button("Remove condition").nth(1).click()
    notebook.until("rule('flight') == flight | ~Or(MinDuration('10h'))")
    editor.button("Remove group").click()
    expect(inner).to_have_count(0)
    editor.button("Remove condition").click()
    expect(editor.alert).to_contain_text("at least one condition")


@pytest.mark.parametrize(("typed", "metres"), [("2 km", 2000), ("3", 3000)])
def test_a_number_is_read_in_the_new_attributes_unit_when_the_kernel_is_slow(
    editor, notebook, typed, metres
):
    editor.button("flight").click()
    editor.field("Condition").select_option("Value at most")
    expect(editor.field("bound")).to_be_visible()
    notebook.run("import time; editor.observe(lambda _: time.sleep(1), 'graph')")
    editor.field("attribute").select_option("step length")
    editor.type("bound, exactly", typed)
    notebook.until(f"(rule('flight').attribute, rule('flight').bound) == ('step_length', {metres})")


def test_ties_are_set(editor, notebook):
    editor.field("Prefer segments").select_option("as short as possible")
    editor.root.get_by_role("checkbox", name="as few as possible").check()
    editor.button("Move later in the order of preference").click()
    notebook.until("list(editor.graph.states) == ['flight', 'stopover']")
    assert notebook.value("editor.graph.states['stopover'].prefer") == "shortest"
    assert notebook.value("editor.graph.fewest") == ["stopover"]
    expect(editor.field("Name")).to_have_value("stopover")


def test_the_keyboard_alone_does_it_all(editor, notebook):
    editor.field("Preset").focus()
    editor.press("Tab", "Enter")
    expect(editor.field("Name")).to_have_value("state 3")
    editor.keys.type("rest\n")
    editor.tab_to(editor.field("Condition"))
    editor.keys.type("Stays w")
    expect(editor.field("radius")).to_be_visible()
    editor.tab_to(editor.field("radius"))
    editor.press("Home", "ArrowRight", "ArrowRight")
    notebook.until("rule('rest').radius < 200")
    editor.tab_to(editor.root.get_by_role("checkbox", name="flight"))
    editor.press("Space")
    expect(editor.arrow(2, 1)).to_have_count(0)

    editor.press("Escape")
    expect(editor.button("rest")).to_be_focused()
    editor.press("a", "x", "ArrowUp", "ArrowUp", "ArrowLeft", "t", "Shift+Tab", "Enter")
    expect(editor.arrow(2, 1)).to_have_count(1)
    assert notebook.value("editor.positions['rest']") == [0.45, 0.9]

    editor.press("Delete")
    notebook.until("list(editor.graph.states) == ['stopover', 'rest']")
    editor.press("Control+z")
    expect(editor.button("flight")).to_be_visible()
    editor.press("Control+Shift+z")
    expect(editor.button("flight")).to_have_count(0)
    editor.press("Enter")
    expect(editor.field("Name")).to_be_focused()
    assert notebook.page.locator(".jp-Cell").count() == 1


def test_a_crowded_graph_fits_a_narrow_window(editor, notebook):
    notebook.run(
        "editor.link.track = ts.datasets.simulate_lobby()['simulated walker 05']\n"
        "names = ['standing at the reception desk', 'stroll', 'walk', 'hurry', 'run']\n"
        "editor.graph = StateGraph({n: Disk(3 * k + 1) for k, n in enumerate(names)})"
    )
    expect(editor.field("radius, exactly")).to_have_value("1")
    notebook.screenshot("graph-editor-crowded")
    notebook.page.set_viewport_size({"width": 700, "height": 1300})
    notebook.screenshot("graph-editor-narrow")
    fits = editor.root.evaluate("root => root.scrollWidth <= root.clientWidth")
    notebook.page.set_viewport_size({"width": 1280, "height": 1300})
    assert fits


def test_python_sets_the_graph_without_disturbing_typing(editor, notebook):
    editor.field("Name").click(click_count=3)
    editor.keys.type("roo")
    notebook.run(
        "for radius in range(1, 61):\n"
        "    editor.graph = geese.with_parameter(geese.parameters()[0], radius * 1000)"
    )
    expect(editor.field("radius, exactly")).to_have_value("60")
    editor.keys.type("st\n")
    notebook.until("'roost' in editor.graph.states")
    editor.press("Control+z", "Control+z")
    notebook.until("editor.graph == geese")


def test_the_explorer_and_its_editor_follow_each_other(editor, notebook):
    output = notebook.show(
        "explorer = ts.explore(track, geese)\nexplorer.panels.show('State graph')\nexplorer"
    )
    editor.type("radius, exactly", "12")
    notebook.until("explorer.segmentation.graph.parameters()[0].value == 12_000")
    notebook.run("explorer.graph = geese")
    expect(editor.field("radius, exactly")).to_have_value("30")
    editor.button("+ State").click()
    notebook.screenshot("graph-editor-in-explorer")
    notebook.run("explorer.panels.hide()")
    expect(output.get_by_text("speed range").first).to_be_visible()
    notebook.run("explorer.close()")


def test_a_double_click_or_a_held_key_removes_one_thing(editor, notebook):
    notebook.run("editor.graph = StateGraph({n: stopover & MinPoints(3) for n in 'abcd'})")
    editor.button("d").click()
    notebook.page.mouse.dblclick(*notebook.point(editor.button("Delete state")), delay=120)
    expect(editor.field("Name")).to_have_value("c")
    notebook.page.mouse.dblclick(*notebook.point(editor.button("Remove condition").first))
    expect(editor.button("Remove condition")).to_have_count(2)
    editor.button("a").click()
    editor.keys.down("Delete")
    expect(editor.button("b")).to_be_focused()
    editor.keys.down("Delete")
    editor.keys.up("Delete")
    assert notebook.value("list(editor.graph.states)") == ["b", "c"]
    assert notebook.value("len(rule('c').children)") == 2


def test_a_refusal_goes_when_the_user_moves_on_and_moves_nothing(editor, notebook):
    places = editor.disk("flight"), notebook.point(editor.field("Name"))
    editor.type("Name", "flight")
    expect(editor.alert).to_contain_text("already")
    assert (editor.disk("flight"), notebook.point(editor.field("Name"))) == places
    editor.button("flight").click()
    expect(editor.alert).to_have_count(0)


def test_an_option_stays_in_view_when_zero_is_typed(editor, notebook):
    editor.button("flight").click()
    editor.type("outlier fraction, exactly", "0")
    notebook.until("rule('flight').outlier_fraction == 0")
    expect(editor.field("outlier fraction, exactly")).to_be_focused()


def test_a_place_is_typed(editor, notebook):
    editor.field("Condition").first.select_option("Stays near a place")
    editor.type("longitude, exactly", "-5.72638")
    editor.type("latitude, exactly", "52.5")
    notebook.until("rule('stopover').children[0].place == (-5.72638, 52.5)")
    notebook.screenshot("graph-editor-place")


def test_the_picture_is_legible_in_the_explorer_on_a_laptop(browser, server):
    with closing(Notebook(browser, server, laptop=True)) as notebook:
        output = notebook.show(
            "import trajseg_widgets as ts\n"
            "explorer = ts.explore(ts.datasets.simulate_goose().track)\n"
            "explorer.panels.show('State graph')\nexplorer"
        )
        board = output.locator(".ts-graph-board")
        expect(board).to_contain_text("segments")
        notebook.screenshot("graph-editor-laptop")
        for count in range(notebook.value("len(explorer.graph.states)"), 5):
            output.get_by_role("button", name="+ State").click()
            expect(board.locator(".ts-graph-state")).to_have_count(count + 1)
        notebook.screenshot("graph-editor-laptop-crowded")
        sizes = board.locator("text").evaluate_all(
            "all => all.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"
        )
        assert min(sizes) > 11.5
        assert board.bounding_box()["width"] > 400
        notebook.check_errors()

"""The map, timeline, stability diagram and table, linked by hand."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

# A straight run from x = 0 to 1000 m, with a stop at 500 m from fix 50 to fix 150.
VIEWS = """
import ipywidgets
from trajseg_widgets.criteria import AtLeast, Disk, MinDuration
from trajseg_widgets.widgets import Link, SegmentTable, StabilityDiagram, Timeline, TrackMap

x = np.concatenate([np.arange(50) * 10, 500 + np.arange(101) % 2, 510 + np.arange(50) * 10])
labels = np.where(abs(np.arange(201) - 100) <= 50, "stop", "<i>go</i>")
track = ts.Trajectory.from_xy(x, 0 * x, np.arange(201), {"label": labels, "depth": -x})

def rules(radius):
    stop = ts.State(Disk(radius) & MinDuration(20), prefer="longest")
    go = ts.State(AtLeast("speed", 5), prefer="shortest")
    return ts.StateGraph({"stop": stop, "<i>go</i>": go})

link = Link(track)
diagram = StabilityDiagram.for_parameter(link, rules, (0, 600), value=2, unit="m")
diagram.wait()
track_map, timeline, table = TrackMap(link), Timeline(link), SegmentTable(link, page_size=2)
ipywidgets.VBox([track_map, timeline, diagram, table])
"""

LEAFLET, TIMELINE, DIAGRAM = ".leaflet-container", ".ts-timeline .ts-plot", ".ts-stability .ts-plot"
TRACK, LIGHTS, BACKDROP = (f".ts-map-{name} canvas" for name in ("track", "lights", "backdrop"))


@pytest.fixture
def views(notebook):
    output = notebook.show(VIEWS)
    expect(output.locator(TRACK)).to_have_attribute("data-segments", "3")
    expect(output.locator("tbody tr")).to_have_count(2)
    return output


def show_map(notebook, code, segments):
    output = notebook.show(f"from trajseg_widgets.widgets import TrackMap\n{code}\ntrack_map")
    expect(output.locator(TRACK)).to_have_attribute("data-segments", str(segments))
    return output


def test_hover_is_linked_without_the_kernel(notebook, views):
    page, lights = notebook.page, views.locator(LIGHTS)
    rule = views.locator(f"{TIMELINE} canvas").last
    unlit, unruled = notebook.pixels(lights), notebook.pixels(rule)
    on_map, on_timeline = (notebook.point(views.locator(part)) for part in (LEAFLET, TIMELINE))
    with notebook.messages_sent() as sent:
        page.mouse.move(*on_map, steps=5)
        expect(views.locator(f"{LEAFLET} .ts-tooltip")).to_contain_text("Segment 1: stop")
        notebook.until(lambda: notebook.pixels(rule) != unruled)
        page.mouse.move(*on_timeline, steps=5)
        expect(views.locator(".ts-timeline .ts-tooltip")).to_contain_text("fixes 50 to 150")
        notebook.until(lambda: notebook.pixels(lights) != unlit)
    assert sent == []


def test_a_click_on_the_map_selects_a_segment_and_turns_the_table(notebook, views):
    notebook.page.mouse.click(*notebook.point(views.locator(LEAFLET), across=0.7))
    notebook.until("link.selected == (150, 200) and link.current_fix > 150")
    expect(views.locator("tr[aria-selected=true]")).to_contain_text("<i>go</i>")
    expect(views.get_by_text("Page 2 of 2")).to_be_visible()
    notebook.page.mouse.click(*notebook.point(views.locator(LEAFLET), down=0.1))
    notebook.until("link.selected is None")


def test_the_map_fits_zooms_pans_and_recolours(notebook, views):
    notebook.until("track_map.map.zoom > 4")
    fitted = notebook.value("[track_map.map.zoom, track_map.map.center]")
    notebook.page.mouse.click(*notebook.point(views.locator(LEAFLET)))
    notebook.page.mouse.wheel(0, -200)
    notebook.until(f"track_map.map.zoom > {fitted[0]}")
    views.get_by_role("button", name="Fit").click()
    notebook.until(f"track_map.map.zoom > {fitted[0] + 8}")
    before = notebook.pixels(views.locator(TRACK))
    notebook.drag(*(notebook.point(views.locator(LEAFLET), 0.5, down) for down in (0.3, 0.5)))
    notebook.until(lambda: notebook.pixels(views.locator(TRACK)) != before)
    views.get_by_label("Colour").select_option("outliers")
    notebook.until("link.colour_by == 'outliers'")
    expect(views.locator(".ts-ramp")).to_be_visible()


def test_brushing_the_timeline_selects_and_zooms(notebook, views):
    plot = views.locator(TIMELINE)
    notebook.drag(notebook.point(plot, 0.2), notebook.point(plot, 0.5))
    notebook.until("timeline.window and timeline.window == link.selected")
    first, last = notebook.value("timeline.window")
    assert 25 < first < 35
    assert 90 < last < 100
    views.get_by_role("button", name="Whole track").click()
    notebook.until("timeline.window is None")
    notebook.page.mouse.click(*notebook.point(plot, 0.5))
    notebook.until("link.selected == (50, 150)")
    fix = notebook.value("link.current_fix")
    notebook.page.keyboard.press("ArrowRight")
    notebook.until(f"link.current_fix == {fix + 1}")
    notebook.page.keyboard.press("Escape")
    notebook.until("link.selected is None")


def test_the_timeline_shows_any_attribute_and_given_labels(notebook, views):
    views.get_by_label("Show").select_option("depth")
    expect(views.locator(TIMELINE)).to_have_attribute(
        "aria-description", re.compile("depth from -1")
    )
    views.get_by_label("Labels").select_option("label")
    expect(
        views.get_by_text(re.compile(r"100\.0% of 201 fixes.*baseline is 50\.2%"))
    ).to_be_visible()


def test_the_stability_diagram_sets_the_parameter(notebook, views):
    plot, page = views.locator(DIAGRAM), notebook.page
    page.mouse.click(*notebook.point(plot, 0.95))
    expect(views.locator(TRACK)).to_have_attribute("data-segments", "1")
    notebook.drag(notebook.point(plot, 0.5), notebook.point(plot, 0.01))
    expect(views.locator(".ts-map-note")).to_contain_text("50")
    expect(views.locator(TRACK)).to_have_class(re.compile("ts-stale"))
    page.keyboard.press("ArrowRight")
    expect(views.locator(TRACK)).to_have_attribute("data-segments", "3")
    expect(views.locator(".ts-map-note")).to_be_hidden()
    notebook.run("best = diagram.curve.most_stable; diagram.value = 1.05 * best.value")
    views.get_by_role("button", name="Most stable").click()
    notebook.until("diagram.value == best.value")


def test_the_diagrams_tooltip_gives_only_counts_that_were_solved(notebook, views):
    notebook.page.mouse.move(*notebook.point(views.locator(DIAGRAM), 0.31))
    solved = r"[\d.]+ m: 3 segments"
    expect(views.locator(f"{DIAGRAM} .ts-tooltip")).to_have_text(
        re.compile(rf"^Click to try [\d.]+ m{solved}{solved}$")
    )
    notebook.page.mouse.move(*notebook.point(views.locator(DIAGRAM), 0.97))
    expect(views.locator(f"{DIAGRAM} .ts-tooltip")).to_have_text(re.compile("1 segment$"))


def test_a_dragged_stretch_is_named_and_the_agreement_fades_with_the_result(notebook, views):
    plot = views.locator(TIMELINE)
    notebook.drag(notebook.point(plot, 0.4), notebook.point(plot, 0.6))
    views.get_by_role("button", name="Name it stop").click()
    notebook.until("timeline.marks and not timeline.window and not link.selected")
    ((first, last, _),) = notebook.value("timeline.marks")
    note = views.get_by_text(f"100.0% of {last - first + 1} fixes")
    notebook.run("link.problem = 'No result'")
    expect(note).to_have_class(re.compile("ts-stale"))
    notebook.run("link.problem = ''; link.selected = (90, 95)")
    views.get_by_label("New name").press_sequentially("a nap")
    notebook.page.keyboard.press("Enter")
    notebook.until(
        f"timeline.marks == (({first}, 89, 'stop'), (90, 95, 'a nap'), (96, {last}, 'stop'))"
    )
    notebook.run("link.selected = (0, 95)")
    views.get_by_role("button", name="Unmark").click()
    notebook.until(f"timeline.marks == ((96, {last}, 'stop'),)")


@pytest.mark.parametrize(("width", "height"), [(330, 200), (900, 380)])
def test_each_view_fills_its_box_and_cuts_nothing_off(notebook, views, width, height):
    notebook.run(f"""
table.page_size, timeline.given = None, "label"
for view in (track_map, timeline, diagram, table):
    view.layout.width, view.layout.height = "{width}px", "{height}px"
""")
    fits = """(view) => {
        const box = view.getBoundingClientRect();
        const drawn = ".ts-bar > *, .ts-legend > *, .ts-plot canvas, .bqplot";
        const parts = [...view.querySelectorAll(drawn)];
        const plot = view.querySelector(".ts-plot, .leaflet-container, .ts-table-scroll");
        return plot.clientHeight > box.height - 75 && parts.every((part) => {
            const { right, bottom } = part.getBoundingClientRect();
            return right <= box.right + 1 && bottom <= box.bottom + 1;
        });
    }"""
    for view in views.locator(".ts-fills").all():
        expect(view).to_have_css("height", f"{height}px")
        notebook.until(lambda view=view: view.evaluate(fits))
    notebook.until(f"{height} - 100 < 23 * table._rows < {height} and track_map.extent is None")


def test_the_canvases_follow_the_theme(notebook, views):
    notebook.redraws(lambda: notebook.set_theme("Dark"), views.locator(".ts-series"))
    notebook.set_theme("Light")


def test_a_click_in_the_overview_goes_to_an_animal_or_a_site(notebook, views):
    output = notebook.show("""
names = [f"A long name that they all share, {k}" for k in range(200)]
herd = {name: ts.Trajectory.from_xy(x, 0 * x, np.arange(201)) for name in names}
overview = ts.widgets.StudyOverview(ts.segment_study(herd, rules(2), progress=False))
overview""")
    expect(output.locator(TRACK)).to_have_attribute("data-sites", "1")
    rows = output.get_by_label("Timelines of the individuals")
    rows.click(position={"x": 300, "y": 150.5 * 14})
    notebook.until("overview.individual == names[150]")
    expect(rows).to_have_attribute("aria-description", re.compile("150 is shown"))
    notebook.page.keyboard.press("ArrowDown")
    notebook.until("overview.individual == names[151]")
    notebook.page.mouse.click(*notebook.point(output.locator(LEAFLET)))
    notebook.until("overview.extent and overview.extent[1] - overview.extent[0] < 50")
    expect(output.locator(".ts-map-note")).to_contain_text("Site 1: 200 visits")


def test_the_table_sorts_pages_and_selects(notebook, views):
    heading = views.get_by_role("button", name="duration")
    heading.click()
    expect(views.locator("th[aria-sort=ascending]")).to_contain_text("duration")
    heading.click()
    first = views.locator("tbody tr").first
    expect(first).to_contain_text("stop")
    first.click()
    notebook.until("link.selected == (50, 150)")
    notebook.page.keyboard.press("ArrowDown")
    notebook.page.keyboard.press("Enter")
    notebook.until("link.selected == (0, 50)")
    views.get_by_role("button", name="Next page").click()
    expect(views.locator("tbody tr")).to_have_count(1)


def test_a_row_keeps_the_focus_when_its_page_is_sent_again(notebook, views):
    rows = views.locator("tbody tr")
    rows.first.click()
    notebook.run("table.page_size = 3")
    expect(rows).to_have_count(3)
    expect(rows.first).to_be_focused()


def test_a_narrow_table_drops_its_spare_columns(notebook):
    output = notebook.show("""
goose = ts.datasets.simulate_goose().track
table = ts.widgets.SegmentTable(ts.segment(goose, ts.criteria.Disk(200_000)))
table.layout.width = "590px"
table""")
    expect(output.locator("tbody")).to_contain_text("−")
    expect(output.get_by_role("button", name="first fix")).to_be_hidden()
    assert output.locator(".ts-table-scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
    notebook.screenshot("narrow table")
    notebook.run("table.layout.width = '1100px'")
    expect(output.get_by_role("button", name="first fix")).to_be_visible()


def test_the_map_takes_the_short_way_across_the_antimeridian(notebook):
    code = """
track = ts.Trajectory.from_lonlat([178, 179.5, -179, -177], [50, 51, 51, 52], range(4))
track_map = TrackMap(ts.segment(track, ts.criteria.Disk(1e6)))"""
    output = show_map(notebook, code, 1)
    notebook.until("track_map.map.zoom > 5 and abs(track_map.map.center[1] - 180.5) < 0.1")
    notebook.page.mouse.move(*notebook.point(output.locator(LEAFLET)))
    notebook.screenshot("antimeridian")


def test_a_scene_lies_under_a_planar_track(notebook):
    code = """
track = ts.Trajectory.from_xy([10, 90], [10, 50], [0, 1], length_unit="px", y_down=True)
scene = np.zeros((60, 100, 3), np.uint8)
scene[:25, :, 0] = 255
track_map = TrackMap(ts.segment(track, ts.criteria.Disk(99)), scene=scene)"""
    backdrop = show_map(notebook, code, 1).locator(BACKDROP)
    red_at = """(canvas, down) => canvas.getContext("2d")
        .getImageData(canvas.width / 2 + 7, canvas.height * down, 1, 1).data[0]"""
    notebook.until(lambda: backdrop.evaluate(red_at, 0.2) > 200)
    assert backdrop.evaluate(red_at, 0.8) < 50


def test_tiles_load_only_when_asked_for(notebook):
    asked = []

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as tiles:
        threading.Thread(target=tiles.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{tiles.server_port}/{{z}}/{{x}}/{{y}}.png"
        code = f"track_map = TrackMap(ts.datasets.simulate_goose().track, tiles={address!r})"
        output = show_map(notebook, code, "")
        assert asked == []
        output.get_by_role("button", name="Streets").click()
        notebook.until(lambda: asked)
        expect(output.get_by_text("Tiles: 127.0.0.1")).to_be_visible()
        tiles.shutdown()


def show_with_texts(notebook, code):
    """Show a view, and return a function that lists the texts drawn on canvases since."""
    notebook.page.evaluate("""() => {
        const { prototype } = CanvasRenderingContext2D;
        window.realFillText ??= prototype.fillText;
        window.texts = new Set();
        prototype.fillText = function (text, ...place) {
            texts.add(text);
            realFillText.call(this, text, ...place);
        };
    }""")
    notebook.show(code)
    return lambda: set(notebook.page.evaluate("[...texts]"))


@pytest.mark.parametrize(
    ("step", "ticks"),
    [
        ("10ms", {"31 Dec 23:00:00", "23:00:00.4"}),
        ("2min", {"31 Dec 23:00", "1 Jan", "01:30"}),
        ("1D", {"1 Jan 2024", "8 Jan"}),
        ("3D", {"Jan 2024", "Mar"}),
        ("30D", {"2024", "2030"}),
    ],
)
def test_time_ticks_fall_on_round_moments(notebook, step, ticks):
    texts = show_with_texts(
        notebook,
        f"""
import pandas as pd
times = pd.date_range("2023-12-31 23:00", periods=100, freq="{step}")
ts.widgets.Timeline(ts.Trajectory.from_xy(range(100), range(100), times))""",
    )
    notebook.until(lambda: "UTC" in texts())
    assert ticks <= texts()


def test_long_names_are_cut_to_different_texts(notebook):
    texts = show_with_texts(
        notebook,
        """
line = ts.Trajectory.from_xy([0, 1], [0, 1], [0, 1])
ts.widgets.StudyOverview({f"White stork of Radolfzell, ring {k}": line for k in (71, 72)})""",
    )
    notebook.until(lambda: {"…lfzell, ring 71", "…lfzell, ring 72"} <= texts())


def test_breakpoints_leave_a_small_stop_in_sight(notebook, views):
    stop_pixels = """(canvas) => {
        const { data } = canvas.getContext("2d")
            .getImageData(canvas.width / 2 - 2, canvas.height / 2 - 2, 4, 4);
        return data.filter((red, at) => at % 4 === 0 && red - data[at + 2] > 150).length;
    }"""
    assert views.locator(TRACK).evaluate(stop_pixels) == 16

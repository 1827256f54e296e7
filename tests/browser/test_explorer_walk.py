"""Whatever is offered works: after a seeded walk by mouse, everything is downloaded."""

import random
import re
from functools import partial

import geopandas
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.explorer import (
    on_a_laptop,  # noqa: F401
    open_explorer,
    press,
    slide,
)

GEESE = "{name: ts.datasets.simulate_goose(seed, 300).track for seed, name in enumerate('ABC')}"
TABS = ["Criteria", "Brownian bridge", "Similarity"]
STEPS = 30
READERS = {
    "CSV": pd.read_csv,
    "Excel": partial(pd.read_excel, engine="openpyxl"),
    "Parquet": pd.read_parquet,
    "GeoPackage": geopandas.read_file,
    "GeoJSON": geopandas.read_file,
}


def settle(notebook):
    """Wait for the result of the last action, and return whether there is one."""
    notebook.run("explorer._fitting.wait(); explorer._solving.worker.wait()")
    notebook.page.wait_for_timeout(150)
    return not notebook.value("explorer.link.problem")


def any_of(locator, dice):
    return locator.nth(dice.randrange(count)) if (count := locator.count()) else None


def turn_to_a_tab(notebook, output, dice):
    press(output, dice.choice(TABS))


def open_a_view(notebook, output, dice):
    any_of(output.locator(".ts-views button"), dice).click()


def choose_an_option(notebook, output, dice):
    menus = output.locator(":is(.ts-toolbar, .ts-controls, .ts-bar) select:enabled:visible")
    menu = any_of(menus, dice)
    menu.select_option(index=dice.randrange(menu.locator("option").count()))


def drag_a_slider(notebook, output, dice):
    if slider := any_of(output.locator(".ts-controls").get_by_role("slider"), dice):
        slide(notebook, output, slider.get_attribute("aria-label"), dice.uniform(0.2, 0.6), 3)


def move_about_a_picture(notebook, output, dice):
    pictures = output.locator(":is(.leaflet-container, .ts-timeline .ts-plot):visible")
    if picture := any_of(pictures, dice):
        start, end = (notebook.point(picture, dice.uniform(0.35, 0.65), 0.6) for _ in range(2))
        notebook.drag(start, end, 3)


def zoom_the_overview(notebook, output, dice):
    press(output, "Criteria")
    settle(notebook)
    if notebook.value("explorer.panels.chosen") != "Overview":
        press(output, "Overview")
    expect(output.locator(".ts-overview .ts-map-track canvas")).to_have_attribute(
        "data-sites", re.compile(r"\d")
    )
    press(output.locator(".ts-overview"), "Fit")
    output.locator(".ts-overview .leaflet-control-zoom-in").click()


def pin(notebook, output, dice):
    if (button := output.get_by_role("button", name="Pin", exact=True)).is_enabled():
        button.click()


ACTIONS = [
    *[turn_to_a_tab, open_a_view, choose_an_option, drag_a_slider, move_about_a_picture] * 2,
    zoom_the_overview,
    pin,
]


def fault_of_table(path, title):
    table = READERS[title](path)
    return "empty" if table.empty or table.iloc[:, 1:].isna().all(axis=None) else ""


def fault_of_figure(path):
    """A sound figure has ink across and down its middle, not only a grid or one line."""
    ink = np.asarray(Image.open(path).convert("L")) < 200
    height, width = ink.shape
    middle = ink[height // 6 : -height // 6, width // 6 : -width // 6]
    spread = min(np.ptp(np.nonzero(middle), axis=1) / middle.shape) if middle.any() else 0
    is_sound = spread > 0.25 and 1 / 8 < width / height < 8
    return "" if is_sound else f"degenerate: {width} × {height}, ink over {spread:.0%}"


def fetch(output, name, folder):
    """Press a button of Export. Return the file, or the message that came in its place."""
    page, arrived = output.page, []
    problem = output.locator(".ts-export-status .ts-problem")
    page.on("download", listener := lambda download: arrived.append(download))
    press(output, name)
    expect(output.locator(".ts-export-status progress")).to_be_hidden()
    message = problem.inner_text() if problem.is_visible() else ""
    if not message and not arrived:
        page.wait_for_event("download")
    page.remove_listener("download", listener)
    if message:
        return message
    arrived[0].save_as(path := folder / arrived[0].suggested_filename)
    return path


def download_everything(output, dice, folder):
    """Each table in one of its formats, and each figure. Yield each one's name and its fault."""
    for row in output.locator(".ts-export-row").all():
        name = row.locator(".ts-title").inner_text()
        if name == "Figure":
            for figure in row.locator("option").all_inner_texts():
                row.get_by_role("combobox").select_option(label=figure)
                got = fetch(output, "Figure as PNG", folder)
                yield f"figure {figure}", got if isinstance(got, str) else fault_of_figure(got)
        elif name != "Settings" and (titles := row.locator("button:enabled").all_inner_texts()):
            got = fetch(output, f"{name} as {(title := dice.choice(titles))}", folder)
            yield f"table {name}", got if isinstance(got, str) else fault_of_table(got, title)


@pytest.mark.parametrize("seed", [0])
def test_after_a_random_walk_every_table_and_figure_downloads(notebook, seed, tmp_path):
    output, dice = open_explorer(notebook, GEESE), random.Random(seed)
    for action in [*dice.choices(ACTIONS, k=STEPS), zoom_the_overview]:
        action(notebook, output, dice)
        settle(notebook)
    outcomes = {}
    press(output, "Export")
    for tab in TABS:
        press(output, tab)
        while not settle(notebook):
            notebook.run("explorer.undo(); explorer.undo()")
            press(output, tab)
        for scope in output.locator(".ts-export-scope button").all_inner_texts() or [""]:
            if scope:
                press(output.locator(".ts-export-scope"), scope)
                expect(output.locator(".ts-export-status progress")).to_be_hidden()
                settle(notebook)
            for name, fault in download_everything(output, dice, tmp_path / tab):
                outcomes[tab, scope, name] = fault
    names = {name for _, _, name in outcomes}
    assert {
        "table Sites",
        "figure Study map, as zoomed",
        "table Ranking",
        "figure Map and ranking",
    } <= names
    assert {place: fault for place, fault in outcomes.items() if fault} == {}

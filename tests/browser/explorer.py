"""Driving the explorer."""

import pytest
from playwright.sync_api import expect

from tests.browser.notebook import Notebook

TRACK = ".ts-map-track canvas"


@pytest.fixture(scope="module", name="open_notebook")
def on_a_laptop(browser, server):
    """A module that imports this gets a `notebook` of 1366 × 768, with the criteria imported."""
    notebook = Notebook(browser, server, laptop=True)
    notebook.run("import trajseg_widgets as ts\nfrom trajseg_widgets.criteria import *")
    yield notebook
    notebook.close()


def open_explorer(notebook, arguments):
    output = notebook.show(f"explorer = ts.explore({arguments})\nexplorer")
    expect_current(notebook, output)
    return output


def expect_current(notebook, output, name="explorer"):
    """Wait until the map and the status line show the newest result, and return its size."""
    shown = []

    def agree():
        count, text = notebook.value(f"[len(r := {name}.segmentation), r.describe()]")
        shown[:] = [count]
        return (
            output.locator(TRACK).get_attribute("data-segments") == str(count)
            and output.locator(".ts-summary:visible").inner_text().strip() == text
        )

    notebook.until(agree)
    expect(output.locator(".ts-activity")).to_be_hidden()
    return shown[0]


def slide(notebook, output, label, to, steps=8):
    """Drag a slider's handle to a share of its length."""
    slider = output.get_by_role("slider", name=label, exact=True)
    at = float(slider.input_value()) / float(slider.get_attribute("max"))
    notebook.drag(notebook.point(slider, 0.04 + 0.92 * at), notebook.point(slider, to), steps)


def type_value(output, label, text):
    field = output.get_by_label(f"{label}, exactly")
    field.fill(text)
    field.press("Enter")


def choose(output, label, option):
    output.get_by_role("combobox", name=label, exact=True).select_option(option)


def download(output, name, folder):
    """Press a button of the Export panel, and return the path of the file that it gives."""
    with output.page.expect_download() as arrival:
        press(output, name)
    arrival.value.save_as(path := folder / arrival.value.suggested_filename)
    return path


def press(within, name, exact=True):
    within.get_by_role("button", name=name, exact=exact).click()

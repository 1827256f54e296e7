"""The README's promises, on a wheel with no extras that is installed outside the checkout.

`.ci/plain-install` makes such an install, and names its folder in TRAJSEG_PLAIN_INSTALL. These
tests only drive it, so nothing that they need themselves can stand in for a missing dependency.
"""

import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from docs.pictures import code_of
from tests.browser.notebook import SCREENSHOTS, open_page
from tests.browser.servers import running_app

README = Path(__file__).resolve().parents[2] / "README.md"
INSTALL = os.environ.get("TRAJSEG_PLAIN_INSTALL", "")
PYTHON, COMMAND = Path(INSTALL, "bin/python"), Path(INSTALL, "bin/trajseg-widgets")

pytestmark = pytest.mark.skipif(not INSTALL, reason="needs an install made by .ci/plain-install")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    assert "Warning" not in done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the README's example has run once, and saved its rules."""
    folder = tmp_path_factory.mktemp("plain")
    script = f"{code_of(README)}\nts.Settings(rules).save('settings.json')\n"
    (folder / "example.py").write_text(script, "utf-8")
    run(folder, PYTHON, "example.py")
    return folder


def test_the_package_comes_from_the_install(folder):
    assert run(folder, PYTHON, "-c", "import trajseg_widgets as t; print(t.__file__)").startswith(
        INSTALL
    )


def test_the_example_runs_again_over_its_own_files(folder):
    first = (folder / "stopovers.csv").read_text()
    run(folder, PYTHON, "example.py")
    assert (folder / "stopovers.csv").read_text() == first
    assert len(first.splitlines()) > 2


def test_the_batch_command_finds_what_the_example_did(folder):
    outputs = ["--bouts", "bouts.xlsx", "--out", "lines.gpkg", "--timelines", "timelines.png"]
    run(folder, COMMAND, "segment", "study.csv", "--settings", "settings.json", *outputs)
    bouts = pd.read_excel(folder / "bouts.xlsx", engine="calamine")
    assert (bouts["state"] == "stop").sum() == len(pd.read_csv(folder / "stopovers.csv"))


def shows_segments(browser, file, screenshot):
    page, errors = open_page(browser, 768, 1366)
    with running_app(file, [COMMAND]) as (_, address):
        assert page.goto(address).ok
        explorer = page.locator(".ts-explorer")
        expect(explorer).to_contain_text("segments")
        expect(explorer).to_contain_text("stop")
        page.wait_for_timeout(2000)
        page.screenshot(path=SCREENSHOTS / screenshot)
        text = explorer.inner_text()
        assert errors == []
    page.close()
    return text


def test_the_app_opens_a_file(browser, folder):
    assert "No result" not in shows_segments(browser, folder / "study.csv", "plain-install.png")


def test_the_app_shows_the_three_cougars(browser, shared_data, tmp_path):
    (file := tmp_path / "cougars.csv.gz").symlink_to(shared_data / "animals/cougars.csv.gz")
    names = pd.read_csv(file)["AID"].unique()
    text = shows_segments(browser, file, "plain-install-cougars.png")
    assert len(names) == 3
    assert all(str(name) in text for name in names)

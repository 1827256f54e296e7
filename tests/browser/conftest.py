import os

import pytest
from playwright.sync_api import expect

from tests.browser.notebook import PATIENCE, Notebook
from tests.browser.servers import chromium, find_chromium, jupyter_server

expect.set_options(timeout=PATIENCE * 500)


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with jupyter_server(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture(scope="module")
def open_notebook(browser, server):
    notebook = Notebook(browser, server)
    notebook.run("import numpy as np\nimport trajseg_widgets as ts")
    yield notebook
    notebook.close()


@pytest.fixture
def notebook(open_notebook):
    """A module's tests share a page and a kernel. Each fails on any error in either."""
    yield open_notebook
    open_notebook.check_errors()

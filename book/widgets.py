"""Widgets without a kernel: a stepper that carries its steps stays live, and others become stills.

Both start from a page that holds one widget. A stepper's page is shown in a frame.
"""

import base64
import json
import os
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from typing import Any, Self

from ipywidgets import DOMWidget
from ipywidgets.embed import escape_script
from nbformat import NotebookNode
from nbformat.v4 import new_output
from playwright.sync_api import sync_playwright

import trajseg_widgets.widgets

from .running import WIDGET_VIEW

PAGE = Template(Path(__file__).with_name("widget.html").read_text("utf-8"))
STILL_WIDTH, STILL_SCALE = 1000, 1.5
QUIET = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
CAPTION = "A still picture. Run the notebook to use this widget."


def _widget_outputs(notebook: NotebookNode) -> Iterator[NotebookNode]:
    for cell in notebook.cells:
        yield from (out for out in cell.get("outputs", []) if WIDGET_VIEW in out.get("data", {}))


def missing_widgets(notebooks: Iterable[NotebookNode]) -> list[str]:
    """The package's public widgets that none of these notebooks shows."""
    package = trajseg_widgets.widgets
    values = {name: getattr(package, name) for name in package.__all__}
    public = {n for n, v in values.items() if isinstance(v, type) and issubclass(v, DOMWidget)}
    outputs = (out for book in notebooks for cell in book.cells for out in cell.get("outputs", []))
    return sorted(public.difference(*(out.get("metadata", {}).get("shows", []) for out in outputs)))


def caption_stills(notebook: NotebookNode) -> None:
    """Say above each still that it is one, before the reader tries to click it."""
    for cell in notebook.cells:
        for place, output in reversed(list(enumerate(cell.get("outputs", [])))):
            if is_still(output):
                caption = f"<p class='still-caption'>{CAPTION}</p>"
                cell.outputs.insert(place, new_output("display_data", {"text/html": caption}))


def is_still(output: NotebookNode) -> bool:
    """Whether the output is a picture that stands in for a widget."""
    return "shows" in output.get("metadata", {}) and "image/png" in output.data


def _write_page(saved: dict[str, Any], path: Path) -> None:
    state, view = (json.dumps(part) for part in (saved["manager_state"], *saved["view_specs"]))
    page = PAGE.substitute(title=saved["kind"], state=escape_script(state), view=view)
    path.write_text(page, "utf-8")


def embed_steppers(notebook: NotebookNode, name: Path, static: Path) -> None:
    """Put a frame in the place of each widget that is still there."""
    for number, output in enumerate(_widget_outputs(notebook)):
        saved = output.metadata.pop("widget")
        page = f"widgets/{name.stem}-{number}.html"
        _write_page(saved, static / page)
        source = f"{'../' * len(name.parent.parts)}_static/{page}"
        attributes = f"class='stepper' loading='lazy' title='{escape(saved['kind'])}'"
        frame = f"<iframe {attributes} src='{source}'></iframe>"
        output.data = {"text/html": frame}


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: Any) -> None:
        """Requests are no news."""


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """The address at which this computer, and no other, can read the folder."""
    handler = partial(_QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Camera(ExitStack):
    """A Chromium that can reach nothing but the folder of widget pages."""

    def __init__(self, static: Path) -> None:
        super().__init__()
        self.folder = static / "widgets"

    def __enter__(self) -> Self:
        self.address = f"{self.enter_context(served(self.folder))}/still.html"
        self.callback((self.folder / "still.html").unlink, missing_ok=True)
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        chromium = self.enter_context(sync_playwright()).chromium
        browser = self.enter_context(chromium.launch(executable_path=program, args=QUIET))
        viewport = {"width": STILL_WIDTH, "height": 768}
        self.page = browser.new_page(viewport=viewport, device_scale_factor=STILL_SCALE)
        return self

    def take_stills(self, notebook: NotebookNode, name: Path) -> None:
        """Replace each widget that needs a kernel by its picture."""
        for output in _widget_outputs(notebook):
            saved = output.metadata.pop("widget")
            if saved is None:
                output.data = {}
                continue
            output.metadata["shows"] = saved["shows"]
            if "image/png" in output.data:  # The papers' live figures bring their own.
                del output.data[WIDGET_VIEW]
            elif saved["works_alone"]:
                output.metadata["widget"] = saved
            else:
                output.data = {"image/png": base64.b64encode(self._picture(saved, name)).decode()}
                output.metadata["image/png"] = {"alt": f"A picture of {saved['kind']}"}
        for cell in notebook.cells:
            if "outputs" in cell:
                cell.outputs = [output for output in cell.outputs if output.get("data") != {}]

    def _picture(self, saved: dict[str, Any], name: Path) -> bytes:
        _write_page(saved, self.folder / "still.html")
        self.page.goto(self.address)
        widget = self.page.locator(".widget-subarea > *")
        widget.wait_for()
        # Views draw over several frames, so wait until two pictures in a row are the same.
        before, picture = None, b""
        while picture != before:
            self.page.wait_for_timeout(400)
            before, picture = picture, widget.screenshot(animations="disabled")
        if self.page.locator(".jupyter-widgets-error-widget").count():
            raise RuntimeError(f"A {saved['kind']} in {name} can't be drawn without a kernel.")
        return picture

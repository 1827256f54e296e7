"""The explorer as a stand-alone app, served by Voila."""

import tempfile
import threading
import webbrowser
from html import escape
from pathlib import Path

import nbformat
from voila.app import Voila

# Voila's page links to an icon font on the internet, which the explorer doesn't need.
CONTENT_POLICY = "frame-ancestors 'self'; style-src 'self' 'unsafe-inline' blob: data:"


class _ExplorerApp(Voila):
    def launch_browser(self) -> None:
        """Open the address with its token, which Voila's own launcher leaves out.

        A private file does the redirecting, since other users can read a command line.
        """
        page = Path(self.connection_dir, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={escape(self.display_url)}">')
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


def serve(file: Path | None, port: int, open_browser: bool) -> None:
    """Serve `explore(file)` on the loopback address, behind a new token, until interrupted."""
    argument = "" if file is None else repr(str(file.resolve()))
    cell = nbformat.v4.new_code_cell(f"import trajseg_widgets as ts\nts.explore({argument})")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    # Voila serves files from beside the notebook, so that has a folder of its own.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trajseg-widgets.ipynb")
        nbformat.write(notebook, path)
        _ExplorerApp.launch_instance(
            [
                str(path),
                "--Voila.ip=127.0.0.1",
                "--Voila.auto_token=True",
                f"--Voila.port={port}",
                f"--Voila.open_browser={open_browser}",
                "--VoilaConfiguration.show_tracebacks=True",
            ],
            tornado_settings={"headers": {"Content-Security-Policy": CONTENT_POLICY}},
        )

"""A notebook run top to bottom, with each widget's state as it stood at the end of its cell."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
SECONDS_A_CELL = 600
LOAD_PROBE = f"_probe = __import__('runpy').run_path({str(Path(__file__).with_name('probe.py'))!r})"


def run_notebook(path: Path) -> NotebookNode:
    """The notebook with its outputs. It runs in a copy of its folder, as some write files."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, timeout=SECONDS_A_CELL, shutdown_kernel="immediate")
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}

    def ask(code: str) -> None:
        reply = client.wait_for_reply(client.kc.execute(code, silent=True, store_history=False))
        if reply["content"]["status"] != "ok":
            raise RuntimeError(f"{path.name}: {reply['content']['evalue']}")

    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(path.parent, Path(scratch, "notebooks"))
        saved = Path(scratch, "widget.json")
        if os.name == "posix":
            # A socket in a private folder, in place of a TCP port without encryption.
            manager = client.create_kernel_manager()
            manager.transport, manager.ip = "ipc", str(Path(scratch, "kernel"))
        with client.setup_kernel(cwd=str(folder), env=environment):
            ask(LOAD_PROBE)
            for number, cell in enumerate(notebook.cells):
                client.execute_cell(cell, number)
                for output in cell.get("outputs", []):
                    _drop_download_advice(output)
                    if view := output.get("data", {}).get(WIDGET_VIEW):
                        ask(f"_probe['save_widget']({view['model_id']!r}, {str(saved)!r})")
                        output.metadata["widget"] = json.loads(saved.read_text("utf-8"))
                if cell.metadata.get("jupyter", {}).get("source_hidden"):
                    cell.metadata["tags"] = [*cell.metadata.get("tags", []), "hide-input"]
                if "outputs" in cell:
                    # Progress bars and the notice of compiling say nothing to a reader.
                    cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr"]
    return notebook


def _drop_download_advice(output: NotebookNode) -> None:
    """The notice of simulated tracks names a folder of the builder's, of no use to a reader."""
    if output.get("data", {}).get("text/plain", "").startswith("Going on with SIMULATED"):
        html = re.sub("</b>.*</div>", "</b></div>", output.data["text/html"], flags=re.DOTALL)
        output.data = {"text/html": html}

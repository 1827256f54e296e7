"""Running a notebook top to bottom, with probes slipped in between its cells."""

import json
import os
import re
import warnings
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError

PROBE = Path(__file__).with_name("probe.py")
LOAD_PROBE = f"_probe = __import__('runpy').run_path({str(PROBE)!r})"
SECONDS_A_CELL = 300


@dataclass
class Run:
    """`problems` are by cell number."""

    outputs: list
    problems: dict
    peak_megabytes: int | None

    @property
    def complaints(self):
        """Errors, and the warnings and tracebacks that went to stderr."""
        errors = [f"{o['ename']}: {o['evalue']}" for o in self.outputs if "ename" in o]
        written = "".join(o["text"] for o in self.outputs if o.get("name") == "stderr")
        return errors + ([written] if re.search("Traceback|Warning", written) else [])

    def shows(self, text):
        return any(text in output.get("data", {}).get("text/plain", "") for output in self.outputs)


def run(notebook, folder, data):
    """Run in `folder`, offline, with whatever data sets are in the folder `data`."""
    trial = nbformat.v4.new_notebook(metadata=notebook.metadata)

    def add(code):
        trial.cells.append(nbformat.v4.new_code_cell(code))
        return trial.cells[-1]

    add(LOAD_PROBE)
    problems = {}
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            continue
        add(cell.source)
        add("_probe['move_new_sliders']()")
        problems[number] = add("_probe['print_new_problems']()")
    peak = add("_probe['print_peak_megabytes']()")

    environment = os.environ | {"TRAJSEG_OFFLINE": "1", "TRAJSEG_DATA": str(data)}
    environment.pop("MPLBACKEND", None)
    client = NotebookClient(trial, timeout=SECONDS_A_CELL, startup_timeout=SECONDS_A_CELL)
    try:
        client.execute(cwd=str(folder), env=environment)
    except CellTimeoutError as error:
        # Now and then a message strands between nbclient and an idle kernel. A cell that really
        # hangs does so the second time too.
        warnings.warn(f"Running the notebook again after: {error}", stacklevel=1)
        client.execute(cwd=str(folder), env=environment)

    outputs = [output for cell in trial.cells for output in cell.outputs]
    outputs += [o for state in client.widget_state.values() for o in state.get("outputs", [])]
    return Run(
        outputs,
        {number: shown for number, cell in problems.items() if (shown := printed(cell))},
        printed(peak),
    )


def printed(cell):
    return json.loads("".join(o["text"] for o in cell.outputs if o.get("name") == "stdout"))

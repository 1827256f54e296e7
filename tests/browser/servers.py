"""Jupyter servers on loopback, and a Chromium that can reach nothing else."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

PROGRAM = (sys.executable, "-P", "-c", "from trajseg_widgets.cli import main; main()")

QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

LAB_FLAGS = [
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--ServerApp.allow_root=True",
]

LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@dataclass
class Server:
    address: str
    token: str
    folder: Path

    def url(self, path):
        return f"{self.address}/{path}{'&' if '?' in path else '?'}token={self.token}"


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_FLAGS)
        yield browser
        browser.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port, process):
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"The server ended with status {process.returncode}.")


@contextmanager
def running_app(file, program=PROGRAM):
    """The app and its address, started in the file's folder, which also gets its kernels' files."""
    private = dict.fromkeys(["JUPYTER_RUNTIME_DIR", "IPYTHONDIR", "TMPDIR"], str(file.parent))
    with subprocess.Popen(
        [*program, file, "--no-browser", f"--port={free_port()}"],
        stderr=subprocess.PIPE,
        text=True,
        cwd=file.parent,
        env=os.environ | private | {"JUPYTER_TOKEN": "weak"},
    ) as app:
        try:
            yield app, next(line.strip() for line in app.stderr if line.startswith("http://"))
        finally:
            app.terminate()


@contextmanager
def jupyter_server(folder, python=sys.executable):
    """One server for JupyterLab (/lab), Notebook 7 (/notebooks) and Voila (/voila/render)."""
    home = folder / ".jupyter"
    for plugin, values in LAB_SETTINGS.items():
        file = home / f"lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    port, token = free_port(), secrets.token_hex(16)
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | dict.fromkeys(private, str(home)) | {"JUPYTER_TOKEN": token}
    environment.pop("MPLBACKEND", None)
    command = [python, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    with (
        (home / "server.log").open("w") as log,
        subprocess.Popen(
            [*command, *LAB_FLAGS], cwd=folder, env=environment, stdout=log, stderr=log
        ) as process,
    ):
        try:
            wait_for_port(port, process)
            yield Server(f"http://127.0.0.1:{port}", token, folder)
        finally:
            process.terminate()

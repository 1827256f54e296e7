"""The scripts that the pages need, copied into the site so that it asks no other host for any."""

import shutil
import subprocess
import tarfile
from pathlib import Path

from jupyter_core.paths import jupyter_path

# Each npm package, the files to take from it, and their folder in the site.
PACKAGES = {
    "@jupyter-widgets/html-manager@1.0.15": (("dist/embed-amd.js", "dist/*.woff2"), "widgets"),
    "requirejs@2.3.7": (("require.js",), "widgets"),
    "mathjax@3.2.2": (("es5/tex-svg-full.js", "LICENSE"), "mathjax"),
}
WIDGET_MODULES = ("anywidget", "bqplot", "bqscales", "jupyter-leaflet")


def gather(downloads: Path, static: Path) -> None:
    """Fill `static`. The npm packages are fetched once, into `downloads`."""
    shutil.copytree(Path(__file__).with_name("static"), static)
    for package, (patterns, folder) in PACKAGES.items():
        (static / folder).mkdir(exist_ok=True)
        for pattern in patterns:
            for file in _unpacked(package, downloads).glob(pattern):
                shutil.copy(file, static / folder)
    # require.js looks for a module beside the page, under the module's name.
    for module in WIDGET_MODULES:
        places = map(Path, jupyter_path("nbextensions", module, "index.js"))
        shutil.copy(next(filter(Path.exists, places)), static / "widgets" / f"{module}.js")


def _unpacked(package: str, downloads: Path) -> Path:
    folder = downloads / package.replace("/", "-")
    if not (folder / "package").exists():
        folder.mkdir(parents=True, exist_ok=True)
        command = [shutil.which("npm") or "npm", "pack", "--silent", package]
        name = subprocess.check_output(command, cwd=folder, text=True).strip()
        with tarfile.open(folder / name) as archive:
            archive.extractall(folder, filter="data")
    return folder / "package"

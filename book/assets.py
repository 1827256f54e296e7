"""The scripts that the pages need, copied into the site so that it asks no other host for any."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from jupyter_core.paths import jupyter_path

ROOT = Path(__file__).resolve().parents[1]
DOWNLOADS = ROOT / "build" / "book-scripts"

# Each npm package, the files to take from it, and their folder in the site.
PACKAGES = {
    "@jupyter-widgets/html-manager@1.0.15": (("dist/embed-amd.js", "dist/*.woff2"), "widgets"),
    "requirejs@2.3.7": (("require.js",), "widgets"),
    "mathjax@3.2.2": (("es5/tex-svg-full.js", "LICENSE"), "mathjax"),
    "pyodide@314.0.8": (("*.mjs", "*.wasm", "*.zip", "pyodide-lock.json"), "python"),
}
# The wheel must be for that Pyodide's Python and platform.
NUMPY = "numpy==2.6.0"
WHEEL_OPTIONS = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
WIDGET_MODULES = ("anywidget", "bqplot", "bqscales", "jupyter-leaflet")

# The modules of the package that run in a page. They import nothing but numpy and each other.
PAGE_MODULES = """exercises/*.py arrays.py display/drawing.py display/palette.py trajectory/units.py
    widgets/steppers/code_run.py widgets/steppers/payload.py widgets/steppers/run.py
    widgets/steppers/tracing.py"""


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


def gather_for_exercises(downloads: Path, static: Path) -> None:
    """Add numpy, our own Python, and the script of the live cells to a gathered `static`."""
    folder = static / "python"
    shutil.copy(_numpy_wheel(downloads), folder / "numpy.zip")
    write_page_modules(folder / "course.zip")
    subprocess.run(["node", "js/book/build.mjs", folder], cwd=ROOT, check=True)


def write_page_modules(path: Path) -> None:
    """The packages' own `__init__.py` are left out, since they import what Pyodide lacks."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for pattern in PAGE_MODULES.split():
            for file in ROOT.glob(f"trajseg_widgets/{pattern}"):
                archive.write(file, file.relative_to(ROOT))
        for file in [ROOT / "book" / "page.py", *ROOT.glob("notebooks/course/*.py")]:
            archive.write(file, file.name)


def _numpy_wheel(downloads: Path) -> Path:
    folder = downloads / NUMPY.replace("==", "-")
    if not any(folder.glob("*.whl")):
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"]
        subprocess.run([*download, *WHEEL_OPTIONS, "--dest", folder, NUMPY], check=True)
    return next(folder.glob("*.whl"))


def _unpacked(package: str, downloads: Path) -> Path:
    folder = downloads / package.replace("/", "-")
    if not (folder / "package").exists():
        folder.mkdir(parents=True, exist_ok=True)
        command = [shutil.which("npm") or "npm", "pack", "--silent", package]
        name = subprocess.check_output(command, cwd=folder, text=True).strip()
        with tarfile.open(folder / name) as archive:
            archive.extractall(folder, filter="data")
    return folder / "package"

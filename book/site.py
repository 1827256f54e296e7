"""The steps from the docs and the notebooks to a static site."""

import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from trajseg_widgets.exercises.handouts import drop_answers
from trajseg_widgets.parallel import map_jobs, usable_cores

from . import assets, contents, gallery, live_cells, widgets
from .assets import ROOT
from .running import run_notebook

BUILD = ROOT / "build"


def build(folder: Path, patterns: list[str], *, only: bool = False, answers: bool = True) -> int:
    """Make the site `folder`/book, and return Sphinx's exit status.

    Given `patterns`, only the notebooks that match, or have never been run, are run. With `only`,
    the site has just the pages that match.
    """
    source, executed, site = folder / "book-source", folder / "book-executed", folder / "book"
    static = source / "_static"
    shutil.rmtree(source, ignore_errors=True)
    contents.gather(ROOT, source)
    if only:
        contents.keep_only(source, patterns)
    assets.gather(assets.DOWNLOADS, static)
    assets.gather_for_exercises(assets.DOWNLOADS, static)

    names = [path.relative_to(source) for path in sorted(source.rglob("*.ipynb"))]
    chosen = [
        name
        for name in names
        if any(part in name.as_posix() for part in patterns or [""])
        or not (executed / name).exists()
    ]
    _run_notebooks(chosen, executed, static)

    notebooks = {name: nbformat.read(executed / name, as_version=4) for name in names}
    if not only and (missing := widgets.missing_widgets(notebooks.values())):
        raise SystemExit(f"No notebook shows these widgets: {', '.join(missing)}.")
    for name, notebook in notebooks.items():
        if not answers:
            drop_answers(notebook)
        live_cells.make_live(notebook)
        live_cells.fold_stepped_code(notebook)
        widgets.caption_stills(notebook)
        widgets.embed_steppers(notebook, name, static)
        nbformat.write(notebook, source / name)
    if not only:
        gallery.write(source)
    shutil.rmtree(site, ignore_errors=True)
    return _run_sphinx(source, site, is_partial=only)


def _run_notebooks(names: list[Path], executed: Path, static: Path) -> None:
    with ProcessPoolExecutor(usable_cores()) as pool:
        paths = [ROOT / name for name in names]
        notebooks = map_jobs(run_notebook, paths, executor=pool, progress=True)
    with widgets.Camera(static) as camera:
        for name, notebook in zip(names, notebooks, strict=True):
            camera.take_stills(notebook, name)
            (executed / name).parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook, executed / name)


def _run_sphinx(source: Path, site: Path, is_partial: bool) -> int:
    options = ["--fail-on-warning", "--quiet", "--fresh-env", "--conf-dir", ROOT / "book"]
    options += ["--doctree-dir", source / "_trees", f"-Dhtml_static_path={source / '_static'}"]
    if is_partial:
        options.append("-Dsuppress_warnings=myst.xref_missing")
    return build_main([str(word) for word in (*options, source, site)])

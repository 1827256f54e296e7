"""The book's pages and their order. The README is its first page."""

import importlib
import shutil
from pathlib import Path


def _pages(folder: str, names: str) -> list[str]:
    return [f"{folder}/{name}" for name in names.split()]


PARTS = {
    "Begin": _pages("notebooks", "start_here other_widgets"),
    "Guides": [
        *_pages("docs/guides", "stopovers migration trips kill-sites time-budget routes"),
        "docs/teaching",
    ],
    "The course": ["notebooks/course/*"],
    "Case studies": _pages(
        "notebooks/case_studies", "geese storks fishers two_methods caviar your_own_data"
    ),
    "The methods": _pages("docs", "criteria suggesting fitting dbbmm similarity studies accuracy"),
    "The papers": ["docs/papers", "gallery", "notebooks/papers/*", "docs/departures"],
    "Reference": [
        *_pages("docs", "tracks files widgets views steppers settings datasets api"),
        "reference/index",
        *_pages("docs", "performance measurements architecture"),
        "binder/README",
        "CHANGELOG",
    ],
}
PACKAGES = """trajectory segmentation criteria dbbmm similarity analysis io datasets widgets plots
    exercises"""


def gather(root: Path, source: Path) -> None:
    """Copy the pages with their folders as they are, so that their links hold."""
    for folder in ("docs", "notebooks", "binder"):
        hidden = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(root / folder, source / folder, ignore=hidden)
    for file in ("CHANGELOG.md", "LICENSE"):
        shutil.copy(root / file, source)
    trees = [
        _directive("toctree", f":caption: {caption}", ":hidden:", ":glob:", "", *pages)
        for caption, pages in PARTS.items()
    ]
    front = (root / "README.md").read_text("utf-8")
    (source / "index.md").write_text("\n".join([front, *trees]), "utf-8")
    _write_reference(source / "reference")


def keep_only(source: Path, patterns: list[str]) -> None:
    """Remove the pages that have none of the patterns in their path, and list the rest."""
    pages = [path for path in source.rglob("*") if path.suffix in (".md", ".rst", ".ipynb")]
    kept = []
    for page in sorted(pages):
        name = page.relative_to(source).with_suffix("").as_posix()
        if any(pattern in name for pattern in patterns):
            kept.append(name)
        else:
            page.unlink()
    tree = _directive("toctree", ":maxdepth: 1", "", *kept)
    (source / "index.md").write_text(f"# A part of the book\n\n{tree}", "utf-8")


def _directive(name: str, *lines: str) -> str:
    return "\n".join([f"```{{{name}}}", *lines, "```", ""])


def _write_reference(folder: Path) -> None:
    """A page for the names at the top, and one for the other public names of each package."""
    folder.mkdir()
    top = importlib.import_module("trajseg_widgets")
    names = [name for name in top.__all__ if callable(getattr(top, name))]
    _write_module(folder / "ts.rst", "ts", top.__name__, names)
    for package in PACKAGES.split():
        module = getattr(top, package)
        others = [name for name in module.__all__ if name not in names]
        _write_module(folder / f"{package}.rst", f"ts.{package}", module.__name__, others)
    tree = _directive("toctree", ":maxdepth: 1", "", "ts", *PACKAGES.split())
    introduction = "The docstrings, by where they are found after `import trajseg_widgets as ts`."
    (folder / "index.md").write_text(
        f"# Functions and classes\n\n{introduction}\n\n{tree}", "utf-8"
    )


def _write_module(path: Path, title: str, module: str, names: list[str]) -> None:
    lines = [title, "=" * len(title), "", f".. currentmodule:: {module}", ""]
    for name in names:
        value = getattr(importlib.import_module(module), name)
        if isinstance(value, type):
            lines += [f".. autoclass:: {name}", "   :members:", ""]
        elif callable(value):
            lines += [f".. autofunction:: {name}", ""]
    path.write_text("\n".join(lines), "utf-8")

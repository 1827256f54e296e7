"""Finding the notebooks, and their links."""

import re
from pathlib import Path

import nbformat

FOLDER = Path(__file__).resolve().parents[2] / "notebooks"
NAMES = sorted(
    path.relative_to(FOLDER).as_posix()
    for path in FOLDER.rglob("*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
)


def read(name):
    return nbformat.read(FOLDER / name, as_version=4)


def links(name):
    """The files that a notebook's text links to."""
    text = "\n".join(cell.source for cell in read(name).cells if cell.cell_type == "markdown")
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)[^)\s]*\)", text)
    return {((FOLDER / name).parent / target).resolve() for target in targets}

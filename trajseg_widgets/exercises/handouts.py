"""Notebooks without their answers."""

import os
import shutil
from pathlib import Path
from typing import Any


def drop_answers(notebook: Any) -> None:
    notebook.cells = [c for c in notebook.cells if "answer" not in c.metadata.get("tags", ())]


def copy_without_answers(source: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    """Copy a folder of notebooks, and leave out the cells that are tagged `answer`.

    Args:
        source: The folder to copy. Its other files are copied too, except for hidden ones.
        target: The new folder, which must not exist yet.

    Example:
        >>> import os
        >>> os.mkdir("lessons")
        >>> ts.exercises.copy_without_answers("lessons", "handouts")
        >>> os.path.isdir("handouts")
        True
    """
    import nbformat  # Not at the top, because the Python in the book's pages lacks it.

    shutil.copytree(source, target, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for path in Path(target).rglob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        drop_answers(notebook)
        nbformat.write(notebook, path)

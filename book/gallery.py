"""One page with each figure and table of the papers: our picture, the claim and the verdict."""

import base64
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nbformat

from .widgets import is_still

NUMBERED = re.compile(r"(Porikli )?(Figure|Table) ([\d.]+)")
INTRODUCTION = """# Gallery

Each figure and table of the two papers, rebuilt. [The papers, verified](docs/papers.md) explains
the verdicts, and [Data sets](docs/datasets.md) credits the real tracks.
"""


class Entry(NamedTuple):
    """A verdict or a caption, and the pictures and tables of its section of a notebook."""

    name: str
    verdict: str
    exhibits: list[nbformat.NotebookNode]
    notebook: Path
    section: str

    @property
    def place(self) -> tuple[bool, bool, list[int]]:
        porikli, kind, number = NUMBERED.match(self.name).groups()
        return bool(porikli), kind == "Table", [int(part) for part in number.split(".")]


def write(source: Path) -> None:
    """Gather the entries from the notebooks' outputs."""
    notebooks = sorted(source.glob("notebooks/papers/*.ipynb"))
    entries = sorted((e for path in notebooks for e in _entries(path)), key=lambda e: e.place)
    (source / "gallery").mkdir()
    lines, paper = [INTRODUCTION], None
    for entry in entries:
        if entry.place[0] != paper:
            paper = entry.place[0]
            lines.append("## Porikli (2004)\n" if paper else "## Alewijnse (2013)\n")
        link = entry.notebook.relative_to(source).as_posix()
        lines += [f"### {entry.name.removeprefix('Porikli ')}\n", _exhibit(entry, source)]
        lines += [
            f"{entry.verdict}\n",
            f"[In its notebook]({link}#{_anchor(entry.section)})\n",
        ]
    (source / "gallery.md").write_text("\n".join(lines), "utf-8")


def _anchor(heading: str) -> str:
    """The name by which MyST links to a heading."""
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def _entries(path: Path) -> Iterator[Entry]:
    exhibits: list[nbformat.NotebookNode] = []
    section = ""
    for cell in nbformat.read(path, as_version=4).cells:
        headings = re.findall("^## (.*)", cell.source, re.MULTILINE)
        if cell.cell_type == "markdown" and headings:
            exhibits, section = [], headings[-1]
        for output in cell.get("outputs", []):
            name = output.get("metadata", {}).get("text/html", {}).get("verdict")
            if name is None:
                exhibits.append(output)
            elif NUMBERED.match(name):
                yield Entry(name, output.data["text/html"], exhibits, path, section)


def _exhibit(entry: Entry, source: Path) -> str:
    """The section's first figure. Failing that, a table's own rows or the still of a widget."""
    shown = [output for output in entry.exhibits if "data" in output]
    pictures = sorted((output for output in shown if "image/png" in output.data), key=is_still)
    tables = [html for output in shown if "<table" in (html := output.data.get("text/html", ""))]
    if pictures and not ("Table" in entry.name and tables and is_still(pictures[0])):
        file = f"gallery/{re.sub(r'[^A-Za-z0-9]+', '-', entry.name)}.png"
        (source / file).write_bytes(base64.b64decode(pictures[0].data["image/png"]))
        return f"```{{container}} gallery-picture\n![Our version of {entry.name}]({file})\n```\n"
    if not tables:
        raise ValueError(f"{entry.name} has no picture in {entry.notebook.name}.")
    return f"```{{raw}} html\n<div class='gallery-table'>{tables[0]}</div>\n```\n"

"""Run every notebook's checks and gather the verdicts. As a script, write docs/papers.md."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from IPython.utils.capture import capture_output
from tqdm.auto import tqdm
from verdicts import NOT_CHECKED, RECORDED, Diagram, Outcome, Verdict

FOLDER = Path(__file__).resolve().parent
PAGE = FOLDER.parents[1] / "docs" / "papers.md"
TABLE_MARK = "<!-- notebooks/papers/summary.py writes the rest of this page. -->"
GROUPS = {
    "Alewijnse (2013): figures and tables": r"(Figure|Table) ",
    "Porikli (2004): figures and table": r"Porikli (Figure|Table) ",
    "Claims in the text": r"",
}


class Row(NamedTuple):
    verdict: Verdict | Diagram
    notebook: str


def check_notebook(path):
    """Run a notebook's code, but for the cells tagged "picture", and yield its verdicts."""
    names, heading = {"__name__": "__main__"}, ""
    for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            heading = [heading, *re.findall(r"^#+ (.*)", source, re.MULTILINE)][-1]
        elif "picture" not in cell["metadata"].get("tags", ()):
            RECORDED.clear()
            with capture_output():
                exec(compile(source, f"{path.name}: {heading}", "exec"), names)
            yield from [Row(verdict, path.name) for verdict in RECORDED]


def check_all():
    """The rows of every notebook."""
    paths = tqdm(sorted(FOLDER.glob("*.ipynb")), "Checking", unit="notebook", leave=False)
    return [row for path in paths for row in check_notebook(path)]


def as_markdown(rows):
    """A tally, a table of verdicts for each group, and a table of the diagrams."""
    diagrams = sorted((row for row in rows if isinstance(row.verdict, Diagram)), key=_number)
    rows = [row for row in rows if row not in diagrams]
    tally = Counter(row.verdict.outcome for row in rows)
    counts = "; ".join(f"{outcome}: {tally[outcome]}" for outcome in Outcome if tally[outcome])
    lines = [f"**{len(rows)} checks.** {counts.capitalize()}."]
    for group in GROUPS:
        members = [row for row in rows if _group(row) == group]
        if GROUPS[group]:
            members.sort(key=_number)
        lines += [
            "",
            f"### {group}",
            "",
            "| Entry | Claim | Verdict | Found |",
            "|:--|:--|:--|:--|",
        ]
        lines += map(_line, members)
    lines += ["", "## Diagrams", "", "| Figure | Shows |", "|:--|:--|"]
    lines += [f"| {_link(row)} | {row.verdict.caption} |" for row in diagrams]
    return "\n".join(lines)


def _group(row):
    return next(group for group, start in GROUPS.items() if re.match(start, row.verdict.entry))


def _number(row):
    entry = row.verdict.entry
    return "Porikli" in entry, "Table" in entry, [int(n) for n in re.findall(r"\d+", entry)]


def _link(row):
    return f"[{row.verdict.entry}](../notebooks/papers/{row.notebook})"


def _line(row):
    verdict = row.verdict
    found = f"{'Timed. ' * verdict.timed}{verdict.found} *{verdict.control}*"
    return f"| {_link(row)} | {verdict.claim} | **{verdict.outcome}** | {found} |"


if __name__ == "__main__":
    rows = check_all()
    if any(getattr(row.verdict, "outcome", None) == NOT_CHECKED for row in rows):
        raise SystemExit("The page needs the real data: see docs/datasets.md.")
    introduction = PAGE.read_text(encoding="utf-8").partition(TABLE_MARK)[0]
    table = as_markdown(rows)
    PAGE.write_text(f"{introduction}{TABLE_MARK}\n\n{table}\n", encoding="utf-8")

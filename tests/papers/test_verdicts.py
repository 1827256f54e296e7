"""The verdicts on the papers are complete, and are those that docs/papers.md shows."""

import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
THESIS_FIGURES = {1: 2, 2: 16, 3: 10}
NUMBERED = {
    *(
        f"Figure {chapter}.{i + 1}"
        for chapter, count in THESIS_FIGURES.items()
        for i in range(count)
    ),
    *(f"Porikli Figure {i + 1}" for i in range(7)),
    *("Table 3.1", "Table 3.2", "Porikli Table 1"),
}
NEED_REAL_DATA = {
    *(f"Figure {number}" for number in ("1.1", "1.2", "3.5", "3.9", "3.10")),
    *(f"Figure 2.{number}" for number in range(12, 17)),
    *("Table 3.1", "Table 3.2", "Porikli Figure 6", "Porikli Figure 7"),
    *("§3.2", "§3.3.2, w", "Chapter 4, hierarchy"),
}
# In a process of its own, since the notebooks set matplotlib's style and define a criterion.
PRINT_VERDICTS = """
import json, summary
print(json.dumps([vars(row.verdict) for row in summary.check_all()]))
"""


def verdicts_with(data):
    environment = os.environ | {"TRAJSEG_DATA": str(data), "TRAJSEG_OFFLINE": "1"}
    folder = ROOT / "notebooks" / "papers"
    command = [sys.executable, "-c", PRINT_VERDICTS]
    return json.loads(subprocess.check_output(command, cwd=folder, env=environment))


def untimed(verdicts):
    return {v["entry"]: v["outcome"] for v in verdicts if "outcome" in v and not v["timed"]}


@pytest.fixture
def documented():
    page = (ROOT / "docs" / "papers.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| \[(.+?)\].* \| \**([a-z ]+)\** \| (.+) \|$", page, re.MULTILINE)
    return {entry: outcome for entry, outcome, found in rows if not found.startswith("Timed")}


def test_every_figure_and_table_has_a_verdict_or_is_a_diagram(documented):
    page = (ROOT / "docs" / "papers.md").read_text(encoding="utf-8")
    diagrams = set(re.findall(r"^\| \[(.+?)\]", page.partition("## Diagrams")[2], re.MULTILINE))
    assert documented.keys() | diagrams >= NUMBERED
    assert not documented.keys() & diagrams


@pytest.mark.parametrize(
    ("holds", "on_control", "on_true_case", "outcome"),
    [
        (True, False, None, "reproduced"),
        (True, True, None, "inconclusive"),
        (False, False, True, "not reproduced"),
        (False, False, False, "inconclusive"),
        (False, False, None, "inconclusive"),
    ],
)
def test_a_verdict_needs_a_check_that_can_go_either_way(holds, on_control, on_true_case, outcome):
    module = runpy.run_path(str(ROOT / "notebooks" / "papers" / "verdicts.py"))
    finding, control, true_case = (
        module["Finding"](h, "") for h in (holds, on_control, on_true_case)
    )
    true_case = None if on_true_case is None else ("truth", true_case)
    verdict = module["judge"]("", "", finding, ("noise", control), true_case=true_case)
    assert verdict.outcome == outcome


@pytest.fixture(scope="module")
def verdicts(shared_data):
    return verdicts_with(shared_data)


def test_the_page_shows_what_the_checks_find(documented, verdicts):
    assert untimed(verdicts) == documented


def test_one_entry_has_one_verdict(verdicts):
    assert len({verdict["entry"] for verdict in verdicts}) == len(verdicts)


def test_each_check_fails_where_its_claim_is_false_and_passes_where_it_is_true(verdicts):
    sound = {verdict["entry"] for verdict in verdicts if verdict.get("is_sound")}
    assert untimed(verdicts).keys() - sound == set()


@pytest.mark.slow
def test_without_real_data_its_claims_are_not_checked(documented, tmp_path):
    unchecked = dict.fromkeys(NEED_REAL_DATA, "not checked")
    assert untimed(verdicts_with(tmp_path)) == documented | unchecked

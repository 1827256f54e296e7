"""Recorded steps as the plain values that js/lib/stepper/recording.ts reads."""

from collections.abc import Hashable
from typing import Any

from ...display.drawing import Drawing, RowList
from .run import Run, Step

Payload = dict[str, Any]


def payload_of(run: Run, passes: dict[int, list[Step]]) -> Payload:
    """Most marks and panes last for many steps, so each is sent once and named by its place."""
    marks: dict[Hashable, int] = {}
    panes: dict[Drawing | RowList, int] = {}
    names = [listing.name for listing in run.listings]

    def step_payload(step: Step) -> Payload:
        return {
            "listing": names.index(step.statement.function),
            "lines": [step.statement.lines[0], step.statement.lines[-1]],
            "sentence": step.sentence,
            "values": step.values,
            "panes": [[name, panes.setdefault(p, len(panes))] for name, p in step.panes.items()],
            "cursor": step.cursor,
        }

    def pane_payload(pane: Drawing | RowList) -> Payload:
        if isinstance(pane, RowList):
            return pane._asdict()
        return pane._asdict() | {"marks": [marks.setdefault(m, len(marks)) for m in pane.marks]}

    return {
        "passName": run.pass_name,
        "first": run.passes[0],
        "last": run.passes[-1],
        "listings": [{"file": s.file, "lines": list(s.lines.items())} for s in run.listings],
        "passes": {
            str(number): {"place": run.place(number), "steps": list(map(step_payload, steps))}
            for number, steps in passes.items()
        },
        "panes": list(map(pane_payload, panes)),
        "marks": list(marks),
    }

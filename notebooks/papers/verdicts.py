"""A claim of the papers, what its check found, and the verdict that follows."""

from dataclasses import dataclass
from enum import StrEnum
from html import escape

from trajseg_widgets.display.palette import BLUE, GREEN, GREY, ORANGE, VERMILION


class Outcome(StrEnum):
    REPRODUCED = "reproduced"
    OTHER_DATA = "reproduced on other data"
    DIAGRAM = "a diagram"
    NOT_REPRODUCED = "not reproduced"
    NOT_CHECKED = "not checked"


REPRODUCED, OTHER_DATA, DIAGRAM, NOT_REPRODUCED, NOT_CHECKED = Outcome
COLOURS = dict(zip(Outcome, (GREEN, BLUE, GREY, VERMILION, ORANGE), strict=True))


@dataclass(frozen=True)
class Verdict:
    """A `timed` verdict rests on a clock, and so can differ from one run to the next."""

    entry: str
    claim: str
    outcome: Outcome
    found: str
    timed: bool

    def _repr_html_(self):
        colour = COLOURS[self.outcome]
        return (
            f"<div style='border-left: 4px solid {colour}; background: {colour}1a; "
            f"padding: 6px 12px'><b>{escape(self.entry)}: {self.outcome}</b><br>"
            f"<i>Claim.</i> {escape(self.claim)}<br><i>Found.</i> {escape(self.found)}</div>"
        )


RECORDED: list[Verdict] = []


def judge(entry, claim, *, holds, found, then=REPRODUCED, why="", needs=(), timed=False):
    """Record the outcome `then` if the check `holds`, and otherwise "not reproduced" and `why`.

    `needs` lists the results of `load_or_simulate` that must be real for the check to count.
    """
    if not all(example.is_real for example in needs):
        outcome, found = NOT_CHECKED, "The real data is missing, and a simulation can't settle it."
    elif holds:
        outcome = then
    else:
        outcome, found = NOT_REPRODUCED, f"{found} {why}".strip()
    RECORDED.append(Verdict(entry, claim, outcome, found, timed))
    return RECORDED[-1]

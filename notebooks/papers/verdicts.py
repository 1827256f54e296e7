"""A claim of the papers, what its check found, and the verdict that follows."""

from dataclasses import dataclass
from enum import StrEnum
from html import escape
from typing import NamedTuple

from trajseg_widgets.display.palette import BLUE, GREEN, GREY, ORANGE, VERMILION


class Outcome(StrEnum):
    REPRODUCED = "reproduced"
    OTHER_DATA = "reproduced on other data"
    INCONCLUSIVE = "inconclusive"
    ERRATUM = "erratum"
    NOT_REPRODUCED = "not reproduced"
    NOT_CHECKED = "not checked"


REPRODUCED, OTHER_DATA, INCONCLUSIVE, ERRATUM, NOT_REPRODUCED, NOT_CHECKED = Outcome
COLOURS = dict(zip(Outcome, (GREEN, BLUE, ORANGE, ORANGE, VERMILION, GREY), strict=True))


class Finding(NamedTuple):
    """What a check gives. `holds` is None where the evidence decides neither way."""

    holds: bool | None
    found: str


def by_share(share):
    """A claim about a typical case holds for three cases in four, and fails for one in four."""
    return True if share >= 0.75 else False if share <= 0.25 else None


@dataclass(frozen=True)
class Verdict:
    """`control` says in words how the check fared where the answer is known.

    A check `is_sound` if it has been seen both to pass and not to pass, each where it should.
    A `timed` verdict rests on a clock, and so can differ from one run to the next.
    """

    entry: str
    claim: str
    outcome: Outcome
    found: str
    control: str
    is_sound: bool
    timed: bool

    def _repr_html_(self):
        colour = COLOURS[self.outcome]
        parts = {"Claim": self.claim, "Found": self.found, "Control": self.control}
        lines = "".join(
            f"<br><i>{name}.</i> {escape(text)}" for name, text in parts.items() if text
        )
        html = (
            f"<div style='border-left: 4px solid {colour}; background: {colour}1a; "
            f"padding: 6px 12px'><b>{escape(self.entry)}: {self.outcome}</b>{lines}</div>"
        )
        return html, {"verdict": self.entry}


@dataclass(frozen=True)
class Diagram:
    """A figure that explains an idea. It reports no result, so it has a caption and no verdict."""

    entry: str
    caption: str

    def _repr_html_(self):
        html = f"<p><i>{escape(self.entry)}. {escape(self.caption)}</i></p>"
        return html, {"verdict": self.entry}


RECORDED: list[Verdict | Diagram] = []


def caption(entry, text):
    """Record that the figure above is a diagram, and what it shows."""
    RECORDED.append(Diagram(entry, text))
    return RECORDED[-1]


def judge(
    entry,
    claim,
    finding,
    control,
    *,
    true_case=None,
    then=REPRODUCED,
    otherwise=NOT_REPRODUCED,
    why="",
    needs=(),
    timed=False,
):
    """Record the outcome `then` if the `finding` holds, and `otherwise`, with `why`, if it doesn't.

    `control` names a case where the claim is false, with the same check's finding there.
    `true_case` does so for a case where the claim is true, and is needed if the finding doesn't
    hold. A check that can't fail, or can't pass, has shown nothing, so it is inconclusive.
    `needs` lists the results of `load_or_simulate` that must be real for the check to count.
    """
    if not all(example.is_real for example in needs):
        found = "The real data is missing, and a simulation can't settle it."
        RECORDED.append(Verdict(entry, claim, NOT_CHECKED, found, "", True, timed))
        return RECORDED[-1]

    case, on_control = control
    can_fail, can_pass = not on_control.holds, bool(finding.holds)
    remark = f"With {case}, the same check {'does not pass' if can_fail else 'passes'}."
    if true_case is not None:
        case, on_true_case = true_case
        can_pass = bool(on_true_case.holds)
        remark += f" With {case}, it {'passes' if can_pass else 'does not pass'}."
    is_sound = can_fail and can_pass
    if finding.holds is None or not is_sound:
        outcome = INCONCLUSIVE
    else:
        outcome = then if finding.holds else otherwise
    found = finding.found if finding.holds else f"{finding.found} {why}".strip()
    RECORDED.append(Verdict(entry, claim, outcome, found, remark, is_sound, timed))
    return RECORDED[-1]

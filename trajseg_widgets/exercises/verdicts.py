"""What a check tells the student."""

from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

HEADLINES = {"right": "Right.", "wrong": "Not yet.", "unanswered": "Your turn."}
COLOURS = {"right": "#009e73", "wrong": "#d55e00", "unanswered": "#8c8c8c"}


@dataclass(frozen=True, repr=False)
class Verdict:
    """How an answer fared. A notebook shows it as a coloured box, and only a right one is true.

    Args:
        status: `"right"`, `"wrong"` or `"unanswered"`.
        message: What to tell the student. Empty by default.
        case: The arguments on which a function failed, to give to a `CodeStepper`. None by default.

    Example:
        >>> verdict = ts.exercises.Verdict("wrong", "Count again.")
        >>> verdict, bool(verdict)
        (Not yet. Count again., False)
    """

    status: Literal["right", "wrong", "unanswered"]
    message: str = ""
    case: tuple[Any, ...] | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{HEADLINES[self.status]} {self.message}".strip()

    def _repr_html_(self) -> str:
        colour = COLOURS[self.status]
        return (
            f"<div class='mathjax_ignore' style='border-left: 4px solid {colour}; "
            f"background: {colour}1a; padding: 6px 12px'>"
            f"<b>{HEADLINES[self.status]}</b> {escape(self.message)}</div>"
        )


RIGHT = Verdict("right")
UNANSWERED = Verdict("unanswered", "Replace the three dots with your answer, and run the cell.")


def wrong(*sentences: str, case: tuple[Any, ...] | None = None) -> Verdict:
    return Verdict("wrong", " ".join(sentences).strip(), case)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error).rstrip('.')}."

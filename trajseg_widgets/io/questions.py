"""What the reader asks when a guess could be wrong."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

MOST_LISTED = 12


class ReaderQuestion(ValueError):
    """The data can be read in several ways, and one argument of `read_tracks` picks one.

    Args:
        problem: What is in doubt, as a sentence.
        argument: The keyword of `read_tracks` that settles it.
        candidates: The likely values of that keyword, each with what it would mean.

    Example:
        >>> table = pd.DataFrame({"date": ["01/02/2024", "03/02/2024"], "lon": 5, "lat": 52})
        >>> try:
        ...     ts.read_track(table)
        ... except ts.io.ReaderQuestion as question:
        ...     print(question.argument, list(question.candidates))
        date_order ['dmy', 'mdy']
    """

    def __init__(
        self, problem: str, argument: str, candidates: Mapping[Any, str] | Iterable[object]
    ) -> None:
        if not isinstance(candidates, Mapping):
            candidates = dict.fromkeys(candidates, "")
        super().__init__(problem, argument, candidates)
        self.problem = problem
        self.argument = argument
        self.candidates: dict[object, str] = dict(candidates)

    def __str__(self) -> str:
        return self.with_advice(f"{self.argument}=", repr)

    def with_advice(self, keyword: str, spell: Callable[[object], str]) -> str:
        """The problem and its answers, in the spelling of Python or of the command line.

        Args:
            keyword: What goes before each value, such as "date_order=".
            spell: Turns a value into the text that the user would type.
        """
        answers = [
            keyword + spell(value) + (f" ({meaning})" if meaning else "")
            for value, meaning in self.candidates.items()
        ]
        return f"{self.problem} Pass {listing(answers, 'or') or keyword.strip()}."


def part_question(
    parts: Sequence[str], error: ValueError, options: Mapping[str, Any], only_skip: bool = False
) -> ReaderQuestion:
    """The question about some of several files or sheets: the `error`'s own, or to skip them."""
    problem = f"In {listing(map(repr, parts))}: {getattr(error, 'problem', error)}"
    if isinstance(error, ReaderQuestion) and not only_skip:
        return ReaderQuestion(problem, error.argument, error.candidates)
    return ReaderQuestion(problem, "skip", {(*options.get("skip", ()), *parts): "read the rest"})


def listing(items: Iterable[object], last_joint: str = "and") -> str:
    """Join items as in a sentence, cutting a long list short."""
    words = [str(item) for item in items]
    if len(words) > MOST_LISTED:
        words = [*words[: MOST_LISTED - 1], f"{len(words) - MOST_LISTED + 1} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last_joint} {words[-1]}"

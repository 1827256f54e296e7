"""The reader's arguments and questions as a form, and its result as an account."""

from collections.abc import Mapping
from typing import Any

from ...io import ReaderQuestion, Tracks
from ...io.degrees import DEGREES_OR_PLANE
from ...io.options import listed
from ...io.questions import listing
from ...io.screening import OUTLIERS
from ...io.time_zones import LIKELY_ZONES
from ...trajectory import Trajectory
from ...trajectory.units import counted
from .attempts import FORM_NAMES, Attempt

ROWS_SHOWN = 50

COLUMN_LABELS = {
    "id": "Individual",
    "time": "Time",
    "lon": "Longitude or x",
    "lat": "Latitude or y",
}
NO_COLUMN = {"id": "none: all one track", "time": "none: number the fixes"}
# These take any text; the others only what is offered.
TYPED = {
    "crs": ("Coordinates", DEGREES_OR_PLANE, "or a code such as EPSG:32618"),
    "timezone": ("Time zone", LIKELY_ZONES, "or another, such as Asia/Tokyo or UTC+2"),
    "time_format": ("Time format", {}, "such as %d.%m.%Y %H:%M"),
    "encoding": ("Encoding", {}, "or another"),
}


def form_payload(attempt: Attempt) -> dict[str, Any]:
    """The open question or the error, if any, and a field for each thing that can be set."""
    outcome = attempt.outcome
    answers = {FORM_NAMES.get(name, name): value for name, value in attempt.answers.items()}
    fields = _column_fields(attempt, answers) if attempt.columns else []
    always = ("crs", "timezone") if attempt.columns else ()
    has_outliers = isinstance(outcome, Tracks) and outcome.report.set_aside.keys() & set(OUTLIERS)
    for argument in dict.fromkeys([*always, *["keep_outliers"] * bool(has_outliers), *answers]):
        field = {"argument": argument, "value": answers.get(argument)}
        if argument in TYPED:
            label, suggestions, _ = TYPED[argument]
            fields.append(field | {"label": label, "suggestions": list(suggestions)})
        elif argument == "keep_outliers":
            aside = False if field["value"] is False else None
            choices: list[Any] = [[aside, "set aside"], [True, "keep"]]
            fields.append(field | {"label": "Outliers", "choices": choices})
        elif argument not in COLUMN_LABELS:
            choices = [[None, "ask again"], [answers[argument], _worded(answers[argument])]]
            fields.append(
                field | {"label": argument.replace("_", " ").capitalize(), "choices": choices}
            )
    is_question = isinstance(outcome, ReaderQuestion)
    return {
        "file": listing(path.name for path in attempt.origin.paths),
        "fields": fields,
        "question": _question_payload(outcome) if isinstance(outcome, ReaderQuestion) else None,
        "error": "" if is_question or not isinstance(outcome, Exception) else str(outcome),
    }


def _column_fields(attempt: Attempt, answers: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A menu of the columns for each role, and for each further part of the time."""
    used = attempt.outcome.report.columns if isinstance(attempt.outcome, Tracks) else {}
    found = {FORM_NAMES.get(role, role): column for role, column in used.items()}
    fields: list[dict[str, Any]] = []
    for argument, label in COLUMN_LABELS.items():
        value = answers.get(argument)
        is_found = argument in found and value is None
        choices: list[Any] = [[None, f"{found[argument]} (automatic)" if is_found else "automatic"]]
        choices += [[False, NO_COLUMN[argument]]] if argument in NO_COLUMN else []
        choices += [[name, name] for name in attempt.columns]
        if value not in (key for key, _ in choices):
            choices.append([value, _worded(value)])
        fields.append({"argument": argument, "label": label, "value": value, "choices": choices})

    parts = listed(answers.get("time", found.get("time")))
    # A date and a clock time that can be read need no third part.
    is_whole = len(parts) == 2 and bool(used)
    for place in range(1, len(parts) + (not is_whole)) if set(parts) <= {*attempt.columns} else ():
        before, after = parts[:place], parts[place + 1 :]
        shorter = before if place > 1 else before[0]
        others = [name for name in attempt.columns if name not in before + after]
        choices = [[shorter, "none"], *([[*before, name, *after], name] for name in others)]
        label = "Clock column" if place == 1 and len(parts) < 3 else f"Time, part {place + 1}"
        value = parts if place < len(parts) else shorter
        fields.insert(1 + place, fields[1] | {"label": label, "value": value, "choices": choices})
    return fields


def _question_payload(question: ReaderQuestion) -> dict[str, Any]:
    argument = FORM_NAMES.get(question.argument, question.argument)
    return {
        "problem": question.problem,
        "argument": argument,
        "prompt": "Skip" if argument == "skip" else COLUMN_LABELS.get(argument, ""),
        "answers": [
            {"value": value, "text": meaning, "detail": ""}
            if isinstance(value, bool)
            else {"value": value, "text": _worded(value), "detail": meaning}
            for value, meaning in question.candidates.items()
        ],
        "typed": TYPED[argument][2] if argument in TYPED else "",
    }


def _worded(value: object) -> str:
    if isinstance(value, list | tuple):
        return listing(value)
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def account_payload(tracks: Mapping[str, Trajectory]) -> dict[str, Any]:
    """What was read, and the first of the rows that were set aside."""
    summary = f"{counted(len(tracks), 'individual')}, {sum(map(len, tracks.values())):,} fixes."
    if not isinstance(tracks, Tracks):
        return {"summary": summary, "notes": [], "setAside": None}
    report, aside = tracks.report, tracks.set_aside
    # Every reason shows, and the columns that were read come first.
    rows = aside.groupby("reason", observed=True).head(ROWS_SHOWN // max(1, len(report.set_aside)))
    leading = ["reason", *(name for name in report.columns.values() if name in aside)]
    rows = rows[list(dict.fromkeys([*leading, *rows.columns]))].astype("string").fillna("")
    table = {
        "count": len(aside),
        "columns": ["row", *rows.columns],
        "rows": [[str(cell) for cell in row] for row in rows.itertuples()],
    }
    assumed = (f"{note}." for note in report.assumed.values())
    return {
        "summary": f"{summary} {report.describe()}",
        "notes": [*report.cautions, *assumed, *report.remarks],
        "setAside": table if len(aside) else None,
    }

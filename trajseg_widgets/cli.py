"""The `trajseg-widgets` command: the explorer as an app, and analyses with no browser."""

import argparse
import inspect
import re
import shlex
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import analysis, io
from .io.atomic import require_no_source, writable_target
from .io.options import COORDINATES
from .io.read import CHOICES, OPTIONS

if TYPE_CHECKING:
    from .plots.outputs import Output

PROGRAM = "trajseg-widgets"
SEGMENT_USAGE = f"{PROGRAM} segment FILE... --settings S.json --out SEGMENTS [options]"
SOME_FAILED, REFUSED, INTERRUPTED = 1, 2, 130
SWITCHES = [name for name, option in OPTIONS.items() if option.annotation == bool | None]
REPEATABLE = ("id", "skip")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words[:1] == ["segment"]:
            return _segment(_segment_parser().parse_args(words[1:]))
        return _explore(_explore_parser().parse_args(words))
    except io.ReaderQuestion as question:
        message = _in_terms_of_flags(question)
    except (ValueError, OSError) as error:
        message = str(error)
    except KeyboardInterrupt:
        if arguments is None:
            # End as Ctrl+C ends any program. Python itself would wait for the running threads.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.raise_signal(signal.SIGINT)
        return INTERRUPTED
    print(f"{PROGRAM}: {message}", file=sys.stderr)
    return REFUSED


def _explore_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        PROGRAM,
        usage=f"%(prog)s [FILE] [options]\n       {SEGMENT_USAGE}",
        description="Open the explorer in your browser. Only this computer can reach it.",
        epilog=f"To repeat an analysis with no browser, see: {PROGRAM} segment --help",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a file or folder to start with")
    parser.add_argument("--port", type=int, default=8866, help="the first port to try")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--version", action="version", version=version(PROGRAM))
    return parser


def _explore(command: argparse.Namespace) -> int:
    if command.file is not None and not command.file.exists():
        raise FileNotFoundError(f"There is no file or folder {command.file}.")
    if not 0 < command.port < 2**16:
        raise ValueError(f"--port must be from 1 to 65535, not {command.port}.")
    from .widgets.app import serve

    serve(command.file, command.port, open_browser=not command.no_browser)
    return 0


def _segment_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"{PROGRAM} segment",
        usage=SEGMENT_USAGE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Apply saved settings to every individual of some files.",
        epilog="The exit status is 1 if some individuals failed, and 2 if the input was refused.",
    )
    parser.add_argument("files", nargs="+", type=Path, help="files, folders or archives of tracks")
    parser.add_argument("--settings", type=Path, required=True, help="as the explorer saves them")
    writing = parser.add_argument_group("writing", "Name at least one file. Each may be repeated.")
    for flag, output in _outputs().items():
        text = f"{output.help} ({', '.join(_suffixes(output))})"
        writing.add_argument(_flag(flag), type=Path, action="append", metavar="FILE", help=text)
    reading = parser.add_argument_group(
        "reading",
        "Each argument of read_tracks is a flag, and overrules the answer in the settings.\n"
        "Write False as false.",
    )
    for name, meaning in _meanings_of_options().items():
        if name in SWITCHES:
            kind: dict[str, Any] = {"nargs": "?", "const": "true", "choices": ["true", "false"]}
        elif name in REPEATABLE:
            kind = {"action": "append"}
        else:
            kind = {"nargs": "+" if name == "time" else None, "choices": CHOICES.get(name)}
        reading.add_argument(_flag(name), help=meaning.replace("%", "%%"), **kind)
    return parser


def _meanings_of_options() -> dict[str, str]:
    """Each keyword of `read_tracks`, with what its docstring says of it."""
    entries = re.findall(
        r"^    (\w+): (.*(?:\n {8}.*)*)", inspect.getdoc(io.read_tracks) or "", re.M
    )
    return {name: dict(entries).get(name, "") for name in OPTIONS}


def _outputs(settings: "analysis.Settings | None" = None) -> dict[str, "Output"]:
    """What can be written, by the name of its flag."""
    from .plots.outputs import OUTPUTS, outputs_for

    outputs = outputs_for(settings) if settings else OUTPUTS
    names = {"Segments": "out"}
    return {names.get(n, n.lower().replace(" ", "_")): output for n, output in outputs.items()}


def _suffixes(output: "Output") -> list[str]:
    suffixes = [f".{name}" for name in output.formats]
    return [*suffixes, ".tsv"] if ".csv" in suffixes else suffixes


def _segment(command: argparse.Namespace) -> int:
    wanted = [(flag, path) for flag in _outputs() for path in getattr(command, flag) or ()]
    _check_outputs(wanted, inputs=[*command.files, command.settings])
    settings = analysis.Settings.load(command.settings)
    if settings.chosen_method is None:
        raise ValueError(f"{command.settings} holds only a metric, and no way to segment.")
    flags = _reading_flags(command)
    settings = replace(settings, max_gap=flags.get("max_gap", settings.max_gap))

    tracks = io.read_tracks(command.files, **_overruled(settings.reading, flags))
    print(tracks.report, file=sys.stderr)
    for _, path in wanted:
        require_no_source(path)
    study = analysis.segment_study(tracks, settings, progress=sys.stderr.isatty())
    outputs = _outputs(settings)
    for flag, _ in wanted:
        if not all(map(outputs[flag].suits, study.values())):
            raise ValueError(f"These tracks and settings give nothing for {_flag(flag)}.")
        if obstacle := outputs[flag].obstacle(study):
            raise ValueError(obstacle)
    for flag, path in wanted:
        outputs[flag].write(study, path)
    print(f"Wrote {study.describe()}.", file=sys.stderr)
    return SOME_FAILED if study.failures else 0


def _check_outputs(wanted: Sequence[tuple[str, Path]], inputs: Sequence[Path]) -> None:
    """Refuse now what could otherwise fail only after the work."""
    if not wanted:
        raise ValueError("Name a file to write, as in --out segments.csv.")
    taken = {path.resolve() for path in inputs}
    for flag, path in wanted:
        if path.suffix.lower() not in (suffixes := _suffixes(_outputs()[flag])):
            raise ValueError(f"{path} must end in one of {', '.join(suffixes)}.")
        if (target := writable_target(path)) in taken:
            raise ValueError(f"{path} is named twice, and would be overwritten.")
        taken.add(target)


def _reading_flags(command: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `read_tracks` that the flags give."""
    flags = {name: value for name in OPTIONS if (value := getattr(command, name)) is not None}
    for name, value in flags.items():
        if name in SWITCHES:
            flags[name] = value == "true"
        elif name in ("id", "time") and value == ["false"]:
            flags[name] = False
        elif name == "separator" and value == r"\t":
            flags[name] = "\t"
        elif name == "max_gap":
            with suppress(ValueError):
                flags[name] = float(value)
    return flags


def _overruled(saved: Mapping[str, Any], flags: Mapping[str, Any]) -> dict[str, Any]:
    """The saved answers with the flags over them. A pair of coordinates replaces the saved pair."""
    replaces_position = len(flags.keys() & set(COORDINATES)) == 2
    outdated = COORDINATES if replaces_position else ()
    return {name: value for name, value in saved.items() if name not in outdated} | dict(flags)


def _flag(argument: str) -> str:
    return "--" + argument.replace("_", "-")


def _in_terms_of_flags(question: io.ReaderQuestion) -> str:
    flag = _flag(question.argument)

    def spell(value: object) -> str:
        if isinstance(value, tuple):
            return (f" {flag} " if question.argument in REPEATABLE else " ").join(map(spell, value))
        return str(value).lower() if isinstance(value, bool) else shlex.quote(str(value))

    return question.with_advice(f"{flag} ", spell)

"""Taking results away: tables, map layers and figures, of one individual or of all."""

import os
import re
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import pandas as pd
import traitlets

from ...analysis import Settings, Study, segment_study
from ...io import write_table
from ...plots.outputs import FIGURE_FORMATS, TABLE_FORMATS, Output, outputs_for
from ...trajectory import Trajectory, parse_duration
from ...trajectory.units import display_unit
from ..link import Link
from ..logged import logged_warnings
from ..quantity import quantity_payload
from ..worker import delivery_lock
from .transfer import FilePanel, Message

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INDIVIDUALS_LISTED = 200
# These compare individuals. For one alone, the screen's own map and timeline take their place.
ONLY_FOR_ALL = ("Study map", "Map by individual", "Timelines", "Latitude by individual")

Progress = Callable[[int, int], None]


class Screen(Protocol):
    """What there is to export. `tables` is empty unless tracks are being compared."""

    tracks: Any
    individual: Any
    settings: Any

    def tables(self) -> Mapping[str, Callable[[], pd.DataFrame]]: ...

    def figures(self) -> Mapping[str, Callable[[], "Figure"]]: ...

    def study_figures(self) -> Mapping[str, Callable[[Study], "Figure"]]: ...


class _Applied(NamedTuple):
    """The last study that was made: `settings` applied to the individuals `names` of `tracks`."""

    tracks: Mapping[str, Trajectory]
    settings: Settings
    names: list[str]
    study: Study


class ExportPanel(FilePanel, bundle="export"):
    """The explorer's Export panel: tables, map layers and figures to download.

    Each file is made from the settings of the moment at which it is asked for.

    Args:
        link: The `link` of the explorer.
        screen: The explorer whose results are offered.

    Attributes:
        everyone: Whether the files hold all individuals, and not only the one on screen.

    Example:
        >>> explorer = ts.explore(ts.datasets.simulate_goose().track)
        >>> ts.widgets.ExportPanel(explorer.link, explorer).save("Segments", "segments.csv")
        >>> len(pd.read_csv("segments.csv")) == len(explorer.segmentation)
        True
        >>> explorer.close()
    """

    everyone = traitlets.Bool(False).tag(sync=True)

    _offers = traitlets.Any().tag(sync=True)
    _outcome = traitlets.Any().tag(sync=True)
    _shortest_trip = traitlets.Any().tag(sync=True)
    _progress = traitlets.Any().tag(sync=True)
    # What the library logged while it made the last file.
    _warnings = traitlets.Any(()).tag(sync=True)
    # Goes up whenever there is something else to export, which outdates the last message.
    _revision = traitlets.Int().tag(sync=True)

    def __init__(self, link: Link, screen: Screen) -> None:
        super().__init__(link)
        self._screen = screen
        self._applied: _Applied | None = None
        self._subject: object = None
        self.observe(lambda _: self.redraw(), "everyone")
        self.follow(self.redraw, "segmentation", "problem")

    def save(self, name: str, path: str | os.PathLike[str]) -> None:
        """Write one of the tables or figures on offer to a file.

        Args:
            name: Its name in the panel, such as "Sites" or "Timeline".
            path: The file to write. Its suffix gives the format.
        """
        path = Path(path)
        self._writer(name, path.suffix.removeprefix("."), lambda done, total: None)(path)

    def redraw(self) -> None:
        """Offer what the screen now has."""
        screen, tables = self._screen, self._screen.tables()
        outputs = {} if tables else self._outputs()
        rows = [_row(name, "", _formats(TABLE_FORMATS)) for name in tables]
        is_planar = not screen.tracks[screen.individual].is_geographic
        without_stops = self._study_without_stops() if outputs else None
        for name, output in outputs.items():
            if not output.is_figure:
                formats = _formats(output.formats, "geojson" if is_planar else "")
                obstacle = output.obstacle(without_stops) if without_stops else ""
                rows.append(_row(name, output.help, formats, obstacle))
        figures = [] if self._is_for_all else list(screen.figures())
        subject = id(screen.tracks), self._names, screen.settings, list(tables)
        with self.hold_sync():
            if subject != self._subject:
                self._subject, self._warnings = subject, ()
                self._revision += 1
            self._offers = {
                "individual": screen.individual,
                "individuals": 1 if tables else len(screen.tracks),
                "hasResult": bool(tables) or self._is_for_all or not self.link.problem,
                "rows": rows,
                "figures": figures + [name for name in outputs if outputs[name].is_figure],
                "zoomed": list(screen.study_figures()),
                "figureFormats": _formats(FIGURE_FORMATS),
            }
            self._shortest_trip = _limits_payload(screen.settings, screen.tracks[screen.individual])
            self._outcome = _outcome_payload(self._known(self._names) if self._is_for_all else None)

    @property
    def _is_for_all(self) -> bool:
        return self.everyone and len(self._screen.tracks) > 1 and not self._screen.tables()

    @property
    def _names(self) -> list[str]:
        """The individuals that the files are to hold."""
        return list(self._screen.tracks) if self._is_for_all else [self._screen.individual]

    def _outputs(self) -> dict[str, Output]:
        """Those that suit the result on screen, or that of another individual if it has none."""
        results = [self.link.segmentation, *(self._known(self._names) or {}).values()]
        result = next((each for each in results if each is not None), None)
        return {
            name: output
            for name, output in outputs_for(self._screen.settings).items()
            if result and output.suits(result) and (self._is_for_all or name not in ONLY_FOR_ALL)
        }

    def _study_without_stops(self) -> Study | None:
        """The study to export, if it is at hand and has no stops, and so no sites or trips."""
        study, shown = self._known(self._names), self.link.segmentation
        if study is None and shown is not None and not self._is_for_all:
            study = Study({self._screen.individual: shown})
        return study if study and study.why_no_stops() else None

    def _known(self, names: list[str]) -> Study | None:
        """The present settings' study of these individuals, if the last one holds them all."""
        applied, screen = self._applied, self._screen
        if (
            not applied
            or applied.tracks is not screen.tracks
            or applied.settings != screen.settings
        ):
            self._applied = None
            return None
        if applied.names == names:
            return applied.study
        return applied.study.select(*names) if set(names) <= set(applied.names) else None

    def _study_maker(self, names: list[str], progress: Progress) -> Callable[[], Study]:
        """Take down the settings of this moment, and return the work that applies them."""
        tracks, settings, known = self._screen.tracks, self._screen.settings, self._known(names)

        def apply() -> Study:
            chosen = {name: tracks[name] for name in names}
            try:
                study = segment_study(chosen, settings, progress=progress)
            finally:
                self._progress = None
            with delivery_lock:
                self._applied = _Applied(tracks, settings, names, study)
                self.redraw()
            return study

        return apply if known is None else lambda: known

    def _writer(self, name: str, suffix: str, progress: Progress) -> Callable[[Path], None]:
        """Take down what is on screen now, and return the work that writes it to a file."""
        write = self._plain_writer(name, suffix, progress)

        def write_and_warn(path: Path) -> None:
            self._warnings = ()
            with logged_warnings() as warnings:
                write(path)
            self._warnings = warnings

        return write_and_warn

    def _plain_writer(self, name: str, suffix: str, progress: Progress) -> Callable[[Path], object]:
        """A table and a figure may share a name, so the format says which of them is meant."""
        if suffix not in FIGURE_FORMATS and (table := self._screen.tables().get(name)):
            return lambda path: write_table(table(), path)
        if not self._is_for_all and (figure := self._screen.figures().get(name)):
            return lambda path: figure().savefig(path)
        output, names = outputs_for(self._screen.settings)[name], self._names
        if output.numbers_sites and not self._is_for_all:
            # A site has the same number for one individual as for all.
            make_whole = self._study_maker(list(self._screen.tracks), progress)
            return lambda path: output.write(make_whole().select(*names), path)
        make_study = self._study_maker(names, progress)
        if zoomed := self._screen.study_figures().get(name):
            return lambda path: zoomed(make_study()).savefig(path)
        return lambda path: output.write(make_study(), path)

    def _progress_of(self, request: Message) -> Progress:
        def show(done: int, total: int) -> None:
            if self._awaited != request["transfer"]:
                raise CancelledError
            self._progress = [done, total]

        return show

    def _on_apply(self, message: Message) -> None:
        make_study = self._study_maker(self._names, self._progress_of(message))
        self._work_on(message, lambda: {"individuals": len(make_study())})

    def _on_export(self, message: Message) -> None:
        is_of_one = not self._is_for_all and not self._screen.tables()
        words = [self._screen.individual if is_of_one else "", message["name"].lower()]
        stem = "-".join(re.sub(r"\W+", "-", word)[:50].strip("-") for word in words).strip("-")
        write = self._writer(message["name"], message["suffix"], self._progress_of(message))
        self._offer(message, f"{stem}.{message['suffix']}", write)

    def _on_shortest_trip(self, message: Message) -> None:
        settings = self._screen.settings
        limits = settings.trips | {message["name"]: message["value"] or 0}
        self._screen.settings = replace(settings, trips=limits)

    def _on_settings(self, message: Message) -> None:
        settings: Settings = self._screen.settings
        self._offer(message, "settings.json", settings.save)


def _row(name: str, help: str, formats: list[list[str]], obstacle: str = "") -> dict[str, Any]:
    """A table on offer. One with an `obstacle` is greyed out, and shows that as its text."""
    return {"name": name, "help": obstacle or help, "formats": formats, "enabled": not obstacle}


def _limits_payload(settings: Settings, track: Trajectory) -> dict[str, Any]:
    """The boxes for the shortest trip. Empty ones start in kilometres and hours, if they can."""
    distance, duration = settings.trips.get("min_distance"), settings.trips.get("min_duration")
    if isinstance(duration, str):
        duration = parse_duration(duration)

    def box(value: float | None, symbol: str, typical: float) -> dict[str, Any]:
        unit = display_unit(symbol, value or typical)
        return quantity_payload(value, symbol, unit=unit, placeholder="any")

    return {
        "min_distance": box(distance, track.length_unit, 10_000),
        "min_duration": box(duration, track.time_unit, 36_000),
    }


def _formats(titles: Mapping[str, str], without: str = "") -> list[list[str]]:
    return [[suffix, title] for suffix, title in titles.items() if suffix != without]


def _outcome_payload(study: Study | None) -> dict[str, Any] | None:
    if study is None:
        return None
    failed = [[name, message, True] for name, message in study.failures.items()]
    names = list(study)[:INDIVIDUALS_LISTED]
    rows = [*failed, *([name, study[name].describe(), False] for name in names)]
    left_out = study.describe_failures().partition("\n")[0]
    return {"summary": study.describe(), "leftOut": left_out, "rows": rows[:INDIVIDUALS_LISTED]}

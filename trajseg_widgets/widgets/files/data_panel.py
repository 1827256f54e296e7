"""Bringing in files: the upload, the reader's questions, its report, and the gap."""

import math
import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import traitlets

from ...analysis import Settings
from ...analysis.settings import is_settings_file
from ...frozen import frozen
from ...io import Tracks, write_table
from ...io.formats.load import SUFFIXES
from ...io.formats.sources import ARCHIVES, COMPANIONS
from ...trajectory import Duration, Trajectory
from ...trajectory.gaps import WEEK_RULE
from ...trajectory.units import display_unit
from ..quantity import quantity_payload
from ..view import Source
from .attempts import Attempt, Origin, attempt_behind, attempt_reading
from .reading_form import account_payload, form_payload
from .sampling import intervals_payload
from .transfer import PIECE_BYTES, FilePanel, Message

NamedTracks = Mapping[str, Trajectory]


class DataPanel(FilePanel, bundle="data"):
    """Upload files, answer the reader's questions, see its report, and set the gap.

    While a file waits for an answer or can't be read, `tracks` and `settings` stay as they were.

    Args:
        source: A `Link` to share with other views. By default the panel has its own.
        tracks: The tracks to show at first, by name. By default there are none.
        settings: The settings that hold the gap and the reader's answers. By default they are the
            dBBMM's defaults.
        propose: Called with the new tracks and settings at every change, which it may refuse with
            a ValueError. By default the panel sets its own `tracks` and `settings`.

    Attributes:
        loaded_answers: The reader's answers from a file of settings, which wait for the next
            upload. A time zone among them goes on to hold for later uploads.

    Example:
        >>> ts.io.write_table(ts.datasets.simulate_goose().track.to_dataframe(), "goose.csv")
        >>> panel = ts.widgets.DataPanel()
        >>> panel.read("goose.csv")
        >>> list(panel.tracks)
        ['goose']
        >>> panel.close()
    """

    tracks = traitlets.Instance("collections.abc.Mapping", allow_none=True)
    settings = traitlets.Instance(Settings, kw={"dbbmm": {}})
    loaded_answers = traitlets.Dict()

    _upload = traitlets.Dict(
        {"accept": ",".join([*SUFFIXES, *ARCHIVES, *COMPANIONS, ".gz"]), "pieceBytes": PIECE_BYTES}
    ).tag(sync=True)
    _notice = traitlets.Unicode().tag(sync=True)
    _form = traitlets.Any().tag(sync=True)
    _account = traitlets.Any().tag(sync=True)
    _intervals = traitlets.Any().tag(sync=True)
    _gap = traitlets.Any().tag(sync=True)

    def __init__(
        self,
        source: Source = None,
        *,
        tracks: NamedTracks | None = None,
        settings: Settings | None = None,
        propose: Callable[[Any, Settings], object] | None = None,
    ) -> None:
        self._propose = propose or self._accept
        self._attempt: Attempt | None = None
        self._upload_folders: list[Path] = []
        super().__init__(source)
        self._reader = self.worker(self._show_activity)
        self._accept(tracks, settings or self.settings)
        if not isinstance(tracks, Tracks):  # Then the answers were not given for these tracks.
            self.loaded_answers = dict(self.settings.reading)

    def read(self, path: str | os.PathLike[str]) -> None:
        """Read a file or folder on the kernel's machine, and put any question in the form.

        Args:
            path: The file or folder.
        """
        self._read(Attempt(Origin((Path(path).absolute(),), os.fspath(path)), {}))
        self.wait()

    def wait(self) -> None:
        """Block until the file is read, or its question is asked."""
        self._reader.wait()

    def _accept(self, tracks: NamedTracks | None, settings: Settings) -> None:
        with self.hold_trait_notifications():
            self.settings, self.tracks = settings, tracks

    def _read(self, attempt: Attempt) -> None:
        # An answer that comes before this reading ends adds to these answers.
        self._attempt = attempt
        self._reader.submit(
            lambda: attempt_reading(attempt.origin, attempt.answers),
            self._conclude,
            lambda error: self._conclude(replace(attempt, outcome=error)),
        )

    def _conclude(self, attempt: Attempt) -> None:
        if isinstance(tracks := attempt.outcome, Tracks):
            gap = _gap_fitting(tracks, self.settings.max_gap)
            try:
                self._propose(tracks, replace(self.settings, reading=tracks.arguments, max_gap=gap))
            except ValueError as error:
                attempt = replace(attempt, outcome=error)
        self.show_attempt(attempt)

    def _on_upload(self, message: Message, piece: memoryview | bytes = b"") -> None:
        self._notice = ""
        paths = self._receive(message, piece)
        saved = [path for path in paths if is_settings_file(path)]
        data = [path for path in paths if path not in saved]
        if len(saved) > 1:
            raise ValueError("Upload one file of settings at a time.")
        if saved:
            self._take_settings(Settings.load(saved[0]), rereads=not data)
            self._notice = f"Loaded the settings in {saved[0].name}."
        self._reply(message)
        if data:
            self._discard_old_uploads(newest=data[0].parent)
            # Without its zone a later file would be read amiss in silence. Other answers could
            # misread it, and the reader asks for them again if it needs them.
            answers = self.loaded_answers
            self.loaded_answers = {name: answers[name] for name in answers.keys() & {"timezone"}}
            self._read(Attempt(Origin.of_upload(data), answers))

    def _take_settings(self, loaded: Settings, rereads: bool) -> None:
        """Use loaded settings now. Their answers go to the file on show, and to the next one."""
        self.loaded_answers = dict(loaded.reading)
        gap = _gap_fitting(self.tracks, loaded.max_gap)
        self._propose(self.tracks, replace(loaded, reading=self.settings.reading, max_gap=gap))
        shown = self._attempt
        if rereads and shown and loaded.reading and loaded.reading != frozen(shown.answers):
            self._read(Attempt(shown.origin, loaded.reading))

    def _discard_old_uploads(self, newest: Path) -> None:
        """Keep the files of the tracks in use too, since undo may lead back to them."""
        in_use = attempt_behind(self.tracks)
        kept = [newest, *(path.parent for path in (in_use.origin.paths if in_use else ()))]
        for folder in self._upload_folders:
            if folder not in kept:
                shutil.rmtree(folder, ignore_errors=True)
        self._upload_folders = [newest, *filter(kept.__contains__, self._upload_folders)]

    def _on_answer(self, message: Message) -> None:
        if self._attempt is None:
            return
        attempt = self._attempt.with_answer(message["argument"], message["value"])
        if attempt.outcome is None:
            self._read(attempt)
        else:
            self._reader.cancel()
            self.show_attempt(attempt)

    def _on_gap(self, message: Message) -> None:
        gap = math.inf if message["value"] == "none" else message["value"]
        if gap not in (None, math.inf) and any(track.has_dates for track in self._each_track()):
            gap = timedelta(seconds=gap)
        self._propose(self.tracks, replace(self.settings, max_gap=gap))
        self._reply(message)

    def _on_download(self, message: Message) -> None:
        if isinstance(tracks := self.tracks, Tracks):
            self._offer(message, "set-aside.csv", lambda path: write_table(tracks.set_aside, path))

    def _each_track(self) -> list[Trajectory]:
        return list((self.tracks or {}).values())

    def show_attempt(self, attempt: Attempt | None) -> None:
        """Put a reading's answers, and its question or error, in the form.

        Args:
            attempt: The reading, or None to empty the form.
        """
        self._attempt, self._form = attempt, attempt and form_payload(attempt)

    @traitlets.observe("tracks")
    def _show_tracks(self, change: Any) -> None:
        with self.hold_sync():
            self.show_attempt(attempt_behind(self.tracks))
            self._account = account_payload(self.tracks) if self.tracks else None
            self._intervals = intervals_payload(self._each_track())
            self._show_gap()

    @traitlets.observe("settings")
    def _follow_settings(self, change: Any) -> None:
        if getattr(change.old, "max_gap", None) != change.new.max_gap:
            self._show_gap()

    def _show_gap(self) -> None:
        tracks, gap = self._each_track(), _gap_fitting(self.tracks, self.settings.max_gap)
        if not self._intervals:
            return
        length = None if gap is None or gap == WEEK_RULE else tracks[0].to_time_units(gap)
        placeholder = "a week" if gap == WEEK_RULE else "never" if length else "auto"
        unit, shown = tracks[0].time_unit, None if length == math.inf else length
        suited = display_unit(unit, shown or self._intervals["edges"][-1])
        self._gap = {
            "field": quantity_payload(shown, unit, unit=suited, placeholder=placeholder),
            "never": length == math.inf,
            "count": sum(len(track.with_max_gap(gap).gaps) for track in tracks),
        }


def _gap_fitting(tracks: NamedTracks | None, max_gap: Duration | None) -> Duration | None:
    """`max_gap`, unless the tracks count time in a unit that it can't be put in."""
    try:
        for track in (tracks or {}).values():
            track.with_max_gap(max_gap)
    except ValueError:
        return None
    return max_gap

"""The app's page. Each reload gets a new kernel, which goes on where that tab's last one stopped.

A page keeps its work in a file of its own, and puts that file's name into the tab's address. So
a reload finds the work again, and two tabs never write to one file.
"""

import os
import pickle
import secrets
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs

import anywidget
import traitlets

from ..io import Tracks
from .explorer import Explorer, explore
from .explorer.panels import DATA
from .explorer.session import NamedTracks, Version
from .files.attempts import Origin, attempt_behind, attempt_reading

SUFFIX = ".page"


class _Work(NamedTuple):
    """What a page shows. Tracks that come from files are left out of `version`, and read again."""

    version: Version
    individual: str
    origin: Origin | None
    loaded_answers: dict[str, Any]


class _Address(anywidget.AnyWidget):
    """Writes the page's name into the browser's address."""

    _esm = """export default { initialize({ model }) {
      const address = new URL(location);
      address.searchParams.set("page", model.get("page"));
      history.replaceState(null, "", address);
    } };"""
    page = traitlets.Unicode().tag(sync=True)


def resume(file: str | None, memory: str) -> Explorer:
    """The explorer as this tab left it, or else on `file`. Its changes are kept in `memory`."""
    work = _earlier_work(Path(memory))
    origin = work.origin if work else Origin((Path(file),), file) if file else None
    attempt = origin and attempt_reading(origin, work.version.settings.reading if work else {})
    if attempt and not isinstance(attempt.outcome, Tracks):
        explorer = explore(None, work and work.version.settings)
        explorer.panels.show(DATA).show_attempt(attempt)
        examples = explorer.tracks
    else:
        tracks = attempt.outcome if attempt else work and work.version.tracks
        explorer, examples = explore(tracks, work and work.version.settings), None
    if not origin and explorer.track.simulated:
        explorer.panels.show(DATA)
    if work:
        explorer.session.resume(work.version, work.individual)
    if work and work.loaded_answers:
        explorer.panels.get(DATA).loaded_answers = work.loaded_answers
    address = _Address(page=secrets.token_hex(8))
    explorer.when_closed(address.close)
    _Keeper(explorer, Path(memory, address.page + SUFFIX), examples, work).save()
    return explorer


def _earlier_work(folder: Path) -> _Work | None:
    """That of the page named in the address. A tab that names none goes on with the newest."""
    files = sorted(folder.glob(f"*{SUFFIX}"), key=os.path.getmtime)
    if named := parse_qs(os.environ.get("QUERY_STRING", "")).get("page"):
        files = [file for file in files if file.stem in named]
    # The folder is private to the app, and only its own kernels write there.
    return pickle.loads(files[-1].read_bytes()) if files else None


class _Keeper:
    """Saves an explorer's work to `file` after each change.

    While `examples` stand in for a file that can't be read, the `earlier` work is kept instead.
    """

    def __init__(
        self, explorer: Explorer, file: Path, examples: NamedTracks | None, earlier: _Work | None
    ) -> None:
        self._explorer, self._file = explorer, file
        self._examples, self._earlier = examples, earlier
        self._tracks: NamedTracks | None = None
        self._origin: Origin | None = None
        explorer.session.listeners.append(self.save)

    def save(self) -> None:
        if work := self._earlier if self._explorer.tracks is self._examples else self._work():
            # Renaming keeps the old work whole if the kernel ends in mid-write.
            scratch = self._file.with_suffix(".new")
            scratch.write_bytes(pickle.dumps(work))
            scratch.replace(self._file)

    def _work(self) -> _Work:
        explorer, version = self._explorer, self._explorer.session.now
        if version.tracks is not self._tracks:
            self._tracks, attempt = version.tracks, attempt_behind(version.tracks)
            self._origin = _lasting(attempt.origin, self._file.parent) if attempt else None
        if self._origin:
            version = replace(version, tracks={})
        data = explorer.panels.made.get(DATA)
        return _Work(
            version, explorer.individual, self._origin, data.loaded_answers if data else {}
        )


def _lasting(origin: Origin, folder: Path) -> Origin:
    """The same files at paths that outlast this kernel, which deletes its uploads as it ends."""
    if isinstance(origin.source, str) and Path(origin.source).is_absolute():
        return origin
    upload = origin.paths[0].parent
    copy = folder / "uploads" / upload.name
    if not copy.exists():
        shutil.copytree(upload, copy)
    return origin._replace(paths=tuple(copy / path.name for path in origin.paths))

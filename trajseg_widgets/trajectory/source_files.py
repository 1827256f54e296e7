"""The files that this process's tracks came from, which the writers must not replace."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

LONGEST_LINE = 4096


class SourceFiles:
    """Knows each file by its first two lines, together with its place on disk or its path.

    The place follows a file that is renamed, and the path one that an editor saves anew. Neither
    is enough alone, since a new file may get the path and even the place of a deleted one.
    """

    def __init__(self) -> None:
        self._marks: set[tuple[object, bytes]] = set()

    def update(self, paths: Iterable[str]) -> None:
        """Remember these files as they are now."""
        for path in paths:
            self._marks |= _marks_of(Path(path))

    def discard(self, path: Path) -> None:
        """Forget the file that is at `path` now."""
        self._marks -= _marks_of(path)

    def __contains__(self, path: Path) -> bool:
        return not self._marks.isdisjoint(_marks_of(path))


def _marks_of(path: Path) -> set[tuple[object, bytes]]:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.readline(LONGEST_LINE) + file.readline(LONGEST_LINE)
                status = os.fstat(file.fileno())
            return {((status.st_dev, status.st_ino), start), (path.resolve(), start)}
    return set()


# A table doesn't know which file its tracks came from, so the writers ask here.
SOURCE_FILES = SourceFiles()

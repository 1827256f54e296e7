"""Writing a file all at once or not at all."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..trajectory.source_files import SOURCE_FILES

WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH

_last_written: dict[Path, object] = {}


def require_no_source(path: str | os.PathLike[str], unless_ours: bool = False) -> None:
    """Refuse a file that tracks were read from; `unless_ours` spares one as we last wrote it."""
    target = Path(path).expanduser().resolve()
    if not target.exists() or (unless_ours and _last_written.get(target) == version(target)):
        return
    if target in SOURCE_FILES:
        raise ValueError(f"Tracks were read from {path}, which would be overwritten.")


def version(path: Path) -> list[tuple[int, int]]:
    """What changes with any edit: the size and time of a file, and of a database's log."""
    files = [file.stat() for file in (path, Path(f"{path}-wal")) if file.exists()]
    return [(file.st_size, file.st_mtime_ns) for file in files if file.st_size]


def writable_target(path: str | os.PathLike[str]) -> Path:
    """The file that `path` leads to, unless it can't or mustn't be written."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Can't write {path}: there is no folder {target.parent}.")
    if target.exists() and not target.is_file():
        raise ValueError(f"Can't write {path}: it is a folder or a device, not a file.")
    # Replacing a file needs no right to write to it, so the system wouldn't refuse.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & WRITE_BITS):
        raise PermissionError(f"Can't write {path}: it is write-protected.")
    return target


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a scratch path to write to, which replaces `path` once the block succeeds.

    If the block fails, whatever was at `path` stays whole. The scratch file has the
    same name in another folder, since some writers read the format from the name.
    """
    target = writable_target(path)
    require_no_source(path, unless_ours=True)  # A notebook that writes and reads may run again.
    # On Windows, a file from one of tempfile's folders would stay readable by its owner alone.
    folder = target.with_name(f".writing-{secrets.token_hex(8)}")
    folder.mkdir()
    try:
        scratch = folder / Path(path).name
        if target.exists() and not target.stat().st_mode & stat.S_IROTH:
            folder.chmod(stat.S_IRWXU)  # A private file's new content is private from the start.
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
        SOURCE_FILES.discard(target)
        _last_written[target] = version(target)
    finally:
        shutil.rmtree(folder, ignore_errors=True)

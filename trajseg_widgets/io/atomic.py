"""Writing a file all at once or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a scratch path to write to, which replaces `path` once the block succeeds.

    If the block fails, whatever was at `path` stays whole. The scratch file has the
    same name in another folder, since some writers read the format from the name.
    """
    target = Path(path).expanduser()
    name, target = target.name, target.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Can't write {name}: there is no folder {target.parent}.")
    if target.exists() and not target.is_file():
        raise ValueError(f"Can't write {path}: it is a folder or a device, not a file.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as folder:
        scratch = Path(folder, name)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)

"""Unpacking gzip and zip files, up to a limit."""

import gzip
import zipfile
from collections.abc import Container
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..questions import ReaderQuestion

MAX_BYTES = 4_000_000_000
_CHUNK = 1 << 24


def require_size(size: int, limit: int, kind: str = "a file") -> None:
    """Refuse content of more than `limit` bytes."""
    if size > limit:
        raise ValueError(
            f"The content is larger than {limit / 1e6:,.0f} MB, the limit for {kind}."
            " Split it by individual or by period."
        )


def copy_stream(stream: IO[Any] | gzip.GzipFile, target: Path) -> Path:
    """Save a stream of text or bytes, giving up once it passes the size limit."""
    with target.open("wb") as file:
        while chunk := stream.read(_CHUNK):
            file.write(chunk.encode() if isinstance(chunk, str) else chunk)
            require_size(file.tell(), MAX_BYTES)
    return target


def unpacked(path: Path, folder: Path, member: str | None, suffixes: Container[str]) -> Path:
    """The data file in `path`, unpacked into `folder`; `path` itself if it is no archive."""
    require_size(path.stat().st_size, MAX_BYTES)
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            entry = archive.getinfo(_choose_member(archive.namelist(), member, suffixes))
            require_size(entry.file_size, MAX_BYTES)
            with archive.open(entry) as stream:
                path = copy_stream(stream, folder / PurePosixPath(entry.filename).name)
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as unzipped:
            path = copy_stream(unzipped, folder / path.stem)
    return path


def _choose_member(names: list[str], member: str | None, suffixes: Container[str]) -> str:
    files = [
        name
        for name in names
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
    ]
    if member in files:
        return str(member)
    if member is not None:
        raise ReaderQuestion(f"The archive has no file {member!r}.", "member", files)
    readable = [
        name for name in files if PurePosixPath(name.lower().removesuffix(".gz")).suffix in suffixes
    ]
    # Downloads come with a readme.txt or a citation beside the data.
    likely = [name for name in readable if not name.lower().endswith(".txt")] or readable
    if not likely:
        raise ValueError("The archive holds no file of a format that can be read.")
    if len(likely) > 1:
        raise ReaderQuestion("The archive holds several data files.", "member", likely)
    return likely[0]

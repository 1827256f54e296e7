"""Finding the data files in a path, a list of paths, a folder or an archive."""

import gzip
import os
import re
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import islice, takewhile
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..options import ReadOptions, listed
from ..questions import ReaderQuestion

MAX_BYTES = 4_000_000_000
MAX_FILES = 100_000
MAX_ARCHIVE_DEPTH = 3
# Tracks pack to a tenth or a fiftieth of their size. What packs far better repeats a few bytes
# without end, and would fill the memory before its parser gave up.
MAX_PACKING, ALWAYS_UNPACKED_BYTES = 200, 20_000_000
ARCHIVES = (".zip", ".kmz")
# These belong to the shapefile or GeoPackage of the same name.
COMPANIONS = (".dbf", ".shx", ".prj", ".cpg", ".gpkg-wal", ".gpkg-shm")
_DOCUMENT = re.compile(r"(?i)(readme|citation|licen[cs]e).*\.txt")
_CHUNK = 1 << 24


@dataclass
class Files:
    """The files to load by their names within the source, and the names of those passed over."""

    chosen: dict[str, Path] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    on_disk: list[str] = field(default_factory=list)


def find_files(
    paths: Sequence[Path], scratch: Path, options: ReadOptions, suffixes: Container[str]
) -> Files:
    """List the files that `paths` name or hold. Members of archives are unpacked into `scratch`.

    A file that is named outright is always chosen. One in a folder or an archive is chosen if it
    matches `member`, or else if it has one of the `suffixes`.
    """
    files, member, named_outright = Files(), options.get("member"), set(paths)

    def is_chosen(name: str, is_named: bool = False) -> bool:
        file = PurePosixPath(name.lower().removesuffix(".gz"))
        is_data = file.suffix in suffixes and not _DOCUMENT.fullmatch(file.name)
        is_wanted = is_named or (matches(name, member) if member else is_data)
        if file.suffix in COMPANIONS:
            return is_named and len(paths) == 1
        if is_wanted and not matches(name, options.get("skip")):
            return True
        files.left_out.append(name)
        return False

    found = list(dict.fromkeys(file for path in paths for file in _files_below(path)))
    depth = shared_depth((path if path.is_dir() else path.parent).parts for path in paths)
    for path in found:
        name = "/".join(path.parts[depth:])
        if path.suffix.lower() in ARCHIVES and not matches(name, options.get("skip")):
            unpacker = _Unpacker(path, scratch, is_chosen, options.get("skip"))
            files.chosen |= unpacker.members(path, f"{name}/" * (len(found) > 1))
        elif is_chosen(name, path in named_outright):
            files.chosen[name] = path
        else:
            continue
        files.on_disk.append(str(path.resolve()))
    if not files.chosen and files.left_out:
        problem = f"No file is called {member!r}." if member else "No file is known to hold tracks."
        raise ReaderQuestion(problem, "member", files.left_out)
    if not files.chosen:
        raise ValueError("The source holds no files.")
    return files


def shared_depth(folders: Iterable[Sequence[str]]) -> int:
    """How many levels, from the top, all of these folders have in common."""
    levels = zip(*folders, strict=False)
    return sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, levels))


def matches(name: str, patterns: str | Sequence[str] | None) -> bool:
    """Whether a name is one of `patterns`, which may have wildcards, as "gps_*.csv" has."""
    return any(name == pattern or fnmatchcase(name, pattern) for pattern in listed(patterns))


def _is_visible(name: str) -> bool:
    """Operating systems and office programs leave hidden files beside the real ones."""
    is_hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)
    return not is_hidden and not name.endswith("/")


def _files_below(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise FileNotFoundError(f"There is no file or folder {path}.")
    files = sorted(islice(_visible_files(path), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise ValueError(f"{path} holds more than {MAX_FILES:,} files, the limit.")
    return files


def _visible_files(top: Path) -> Iterator[Path]:
    """The files in a folder and its subfolders. Links are followed, to each folder once."""

    def refuse(error: OSError) -> None:
        raise error

    seen = {top.resolve()}
    for folder, subfolders, names in os.walk(top, onerror=refuse, followlinks=True):
        targets = {Path(folder, n).resolve(): n for n in sorted(filter(_is_visible, subfolders))}
        # A link to a folder above would bring in everything beside this one.
        subfolders[:] = [
            name
            for target, name in targets.items()
            if target not in seen and target not in top.resolve().parents
        ]
        seen.update(targets)
        paths = (Path(folder, name) for name in names if _is_visible(name))
        # A broken link stays in, to be reported like any file that can't be read.
        yield from (path for path in paths if path.is_file() or not path.exists())


@dataclass
class _Unpacker:
    """Unpacks one archive on disk, and the archives within it, under one limit of size."""

    outermost: Path
    scratch: Path
    is_chosen: Callable[[str], bool]
    skip: Sequence[str] | None
    size: int = 0

    def members(self, path: Path, prefix: str, depth: int = 1) -> dict[str, Path]:
        """The chosen members, with their companions beside them, by prefix and name."""
        if depth > MAX_ARCHIVE_DEPTH:
            raise ValueError(f"Archives lie more than {MAX_ARCHIVE_DEPTH} deep, the limit.")
        try:
            with zipfile.ZipFile(path) as archive:
                extracted = self._extract(archive, prefix)
        except Exception as error:  # Each method of compression has errors of its own.
            raise ValueError(f"Can't read {path.name} as an archive. {error}") from error
        found: dict[str, Path] = {}
        for name, file in extracted.items():
            if file.suffix.lower() in ARCHIVES:
                found |= self.members(file, f"{name}/", depth + 1)
            elif file.suffix.lower() not in COMPANIONS:
                found[name] = file
        return found

    def _extract(self, archive: zipfile.ZipFile, prefix: str) -> dict[str, Path]:
        """A second member of one name is called "a (2).csv", and gets a folder of its own."""
        folder, copies, extracted = tempfile.mkdtemp(dir=self.scratch), Counter[str](), {}
        for member in (each for each in archive.infolist() if _is_visible(each.filename)):
            copies[member.filename] += 1
            name, copy = prefix + member.filename, copies[member.filename]
            if copy > 1:
                name = re.sub(r"(\.\w+(\.gz)?)?$", rf" ({copy})\g<0>", name, count=1)
            is_archive = name.lower().endswith(ARCHIVES) and not matches(name, self.skip)
            if is_archive or name.lower().endswith(COMPANIONS) or self.is_chosen(name):
                self.size += member.file_size
                require_unpackable(self.size, self.outermost)
                extracted[name] = Path(archive.extract(member, Path(folder, str(copy))))
        return extracted


def decompressed(path: Path, scratch: Path) -> Path:
    """The content of a gzip file, saved in `scratch`; any other file as it is."""
    require_size(path.stat().st_size, MAX_BYTES)
    if path.suffix.lower() != ".gz":
        return path
    with gzip.open(path) as stream:
        return copy_stream(stream, Path(tempfile.mkdtemp(dir=scratch), path.stem), packed=path)


def copy_stream(stream: IO[Any] | gzip.GzipFile, target: Path, packed: Path | None = None) -> Path:
    """Save a stream of text or bytes, giving up once it is too large, or so for a `packed` file."""
    with target.open("wb") as file:
        while chunk := stream.read(_CHUNK):
            file.write(chunk.encode() if isinstance(chunk, str) else chunk)
            require_size(file.tell(), MAX_BYTES)
            if packed:
                require_unpackable(file.tell(), packed)
    return target


def require_unpackable(size: int, packed: Path) -> None:
    """Refuse to unpack `size` bytes if they are too many, or too many for such a small file."""
    require_size(size, MAX_BYTES)
    if size > max(ALWAYS_UNPACKED_BYTES, MAX_PACKING * packed.stat().st_size):
        raise ValueError(
            f"The content is over {MAX_PACKING} times as large as the packed file, the limit."
            " If it does hold tracks, unpack it first."
        )


def require_size(size: int, limit: int, kind: str = "a file") -> None:
    """Refuse content of more than `limit` bytes."""
    if size > limit:
        raise ValueError(
            f"The content is larger than {limit / 1e6:,.0f} MB, the limit for {kind}."
            " Split it by individual or by period."
        )

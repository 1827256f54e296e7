"""Compiled kernels on disk, used only while they are whole and their sources are unchanged.

numba's own cache looks at a kernel's file alone. But machine code also holds the kernels and
constants that the file imports, so after an edit or an upgrade it would run their old versions.

numba has no public way to replace its cache, so this module leans on its internals. Any failure
here, from a renamed internal to a damaged file or a full disk, only costs a compilation.
"""

import hashlib
import pickle
import re
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)
CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache(NullCache):
    """One file for each set of argument types, which starts with a checksum.

    The checksum covers the machine code and the sources that it came from, so a damaged file and
    an outdated one are both passed over, and then replaced.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        # Read now, while the files on disk are still those that were imported.
        self._sources = fingerprint(Path(function.__code__.co_filename))

    def load_overload(self, types: Any, context: Any) -> Any:
        with suppress(Exception):
            stored = self._file(types, context.codegen()).read_bytes()
            checksum, code = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
            if checksum == self._checksum(code):
                # numba would first import all of its compiler, which costs 0.3 s and 40 MB.
                # Machine code needs only the runtime that manages its arrays.
                rtsys.initialize(context)
                return self._format.rebuild(context, pickle.loads(code))
        return None

    def save_overload(self, types: Any, compiled: Any) -> None:
        with suppress(Exception):
            if self._format.check_cachable(compiled):
                code = dumps(self._format.reduce(compiled))
                _replace(self._file(types, compiled.codegen), self._checksum(code) + code)

    @cached_property
    def _format(self) -> Any:
        """How numba turns this kernel into bytes, and which folder it can write to."""
        return CompileResultCacheImpl(self._function)

    def _file(self, types: Any, codegen: Any) -> Path:
        processor = codegen.magic_tuple()
        variant = hashlib.sha256(repr((types, processor)).encode()).hexdigest()[:16]
        folder = self._format.locator.get_cache_path()
        return Path(folder, f"{self._format.filename_base}.{variant}.nbc")

    def _checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(f"{numba.__version__} {self._sources}".encode() + code).digest()


def _replace(file: Path, content: bytes) -> None:
    """Write under another name first, so that no other process reads half a file."""
    scratch = file.with_suffix(f".{uuid.uuid4().hex[:8]}")
    try:
        scratch.write_bytes(content)
        scratch.replace(file)
    finally:
        scratch.unlink(missing_ok=True)


@cache
def fingerprint(file: Path) -> str:
    """A hash of this file and of those that it imports, directly or through others."""
    files = [file]
    for importer in files:
        files.extend(sorted(_imported_files(importer).difference(files)))
    return hashlib.sha256("".join(map(_source, files)).encode()).hexdigest()


@cache
def _source(file: Path) -> str:
    return file.read_text(encoding="utf-8")


@cache
def _imported_files(importer: Path) -> set[Path]:
    """The files behind its relative imports, the only kind that this package uses for itself."""
    modules = []
    for dots, module, names in RELATIVE_IMPORT.findall(_source(importer)):
        path = importer.parents[len(dots) - 1].joinpath(*module.split("."))
        modules += [path, *(path / name for name in re.findall(r"\w+", names))]
    files = [file for path in modules for file in (path.with_suffix(".py"), path / "__init__.py")]
    return {file for file in files if file.is_file()}

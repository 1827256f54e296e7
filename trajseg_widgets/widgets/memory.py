"""Keeping the memory low, which long tracks need on a small machine."""

import ctypes
import platform
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

Result = TypeVar("Result")

# Past so many fixes, a job's working memory matters more than running it beside another.
LONG_TRACK = 200_000

# After so many seconds a job starts anyway, since the one before it may run for minutes.
LONGEST_WAIT = 3.0

_turn = threading.Lock()


def in_turn(track: Sized, job: Callable[[], Result]) -> Result:
    """Run a job. On long tracks such jobs wait for one another, so their peaks don't add up."""
    if len(track) <= LONG_TRACK:
        return job()
    has_turn = _turn.acquire(timeout=LONGEST_WAIT)
    try:
        release_freed_memory()
        return job()
    finally:
        if has_turn:
            _turn.release()


def each_in_turn(track: Sized, results: Iterable[Result]) -> Iterator[Result]:
    """Take results from a generator, as one job of `in_turn` each. None of them may be None."""
    remaining = iter(results)
    while (result := in_turn(track, lambda: next(remaining, None))) is not None:
        yield result


def release_freed_memory() -> None:
    """Return freed memory to the system. glibc would keep it for the thread that freed it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)

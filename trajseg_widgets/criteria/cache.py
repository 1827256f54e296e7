"""Matrices kept between solves, so that a changed parameter costs only its own clause."""

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Protocol, TypeVar

from ..checks import check_non_negative
from ..trajectory import Trajectory


class Measurable(Protocol):
    """Anything that tells how much memory it takes."""

    @property
    def nbytes(self) -> int: ...


Value = TypeVar("Value", bound=Measurable)

# What Python itself spends on an entry, which outweighs the arrays of a short track.
ENTRY_BYTES = 1_000


class MatrixCache:
    """Keeps start-stop matrices between solves, so that only a changed clause is computed again.

    Threads may share one. When it is full, what was used longest ago is dropped.

    Args:
        max_bytes: The most memory to use. The default is 128 MB.

    Example:
        >>> track, cache = ts.datasets.simulate_goose().track, ts.criteria.MatrixCache()
        >>> disk = ts.criteria.Disk(30_000)
        >>> disk.matrix(track, cache) is disk.matrix(track, cache)
        True
    """

    def __init__(self, max_bytes: float = 128e6) -> None:
        self.max_bytes = check_non_negative("max_bytes", max_bytes)
        self.nbytes = 0
        self._entries: OrderedDict[tuple[weakref.ref[Trajectory], Hashable], Any] = OrderedDict()
        self._lock = threading.Lock()

    @classmethod
    def of(cls, given: "MatrixCache | None") -> "MatrixCache":
        """The cache that a caller gave, or a new one.

        Args:
            given: A cache, or None.
        """
        if not isinstance(given, MatrixCache | None):
            raise TypeError(f"cache must be a MatrixCache or None, not {given!r}.")
        return cls() if given is None else given

    def get(self, track: Trajectory, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The value that is kept for a track under a key. If there is none, it is computed first.

        Args:
            track: The trajectory.
            key: What the value is, such as a criterion.
            compute: A function that gives the value, which must have `nbytes`.
        """
        entry = (weakref.ref(track), key)
        with self._lock:
            if entry in self._entries:
                self._entries.move_to_end(entry)
                return self._entries[entry]
        # Outside the lock, so that a slow clause on one thread holds up no other.
        value = compute()
        with self._lock:
            if entry not in self._entries and value.nbytes + ENTRY_BYTES <= self.max_bytes:
                self._entries[entry] = value
                self.nbytes += value.nbytes + ENTRY_BYTES
            while self.nbytes > self.max_bytes:
                self.nbytes -= self._entries.popitem(last=False)[1].nbytes + ENTRY_BYTES
        return value

    def discard(self, track: Trajectory, keys: Iterable[Hashable]) -> None:
        """Forget some of what is kept for a track.

        Args:
            track: The trajectory.
            keys: The keys of the values to forget.
        """
        with self._lock:
            for key in keys:
                if (value := self._entries.pop((weakref.ref(track), key), None)) is not None:
                    self.nbytes -= value.nbytes + ENTRY_BYTES

    def copy(self) -> "MatrixCache":
        """A cache that starts with the same matrices. What is added to it leaves this one alone."""
        other = MatrixCache(self.max_bytes)
        with self._lock:
            other._entries, other.nbytes = self._entries.copy(), self.nbytes
        return other

    def clear(self) -> None:
        """Forget everything."""
        with self._lock:
            self._entries.clear()
            self.nbytes = 0

    def __len__(self) -> int:
        return len(self._entries)

    def __reduce__(self) -> tuple[type, tuple[float]]:
        # A result that goes to another process leaves its matrices behind.
        return MatrixCache, (self.max_bytes,)

"""Catching the warnings that the library logs, so that a widget can show them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_caught: ContextVar[list[str]] = ContextVar("caught_warnings")


@contextmanager
def logged_warnings() -> Iterator[list[str]]:
    """A list that fills with the warnings that this thread logs meanwhile, each once."""
    warnings: list[str] = []
    token = _caught.set(warnings)
    try:
        yield warnings
    finally:
        _caught.reset(token)


class _Catcher(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if (warnings := _caught.get(None)) is not None:
            if record.getMessage() not in warnings:
                warnings.append(record.getMessage())
        elif logging.lastResort and _log.handlers == [self] and not logging.root.handlers:
            # Python prints a warning only if no handler exists, and this one must not prevent it.
            logging.lastResort.handle(record)


_log = logging.getLogger("trajseg_widgets")
_log.addHandler(_Catcher(logging.WARNING))

"""Breakpoints' intervals for the views: found once a result has stood, and only once."""

import threading
from collections.abc import Callable
from weakref import WeakKeyDictionary

import pandas as pd

from ..segmentation import Segmentation
from .memory import in_turn
from .view import submit_when_still
from .worker import Worker

_found: WeakKeyDictionary[Segmentation, pd.DataFrame] = WeakKeyDictionary()
_searching = threading.Lock()


def request_intervals(
    worker: Worker,
    result: Segmentation | None,
    deliver: Callable[[pd.DataFrame], None],
    fail: Callable[[Exception], None],
) -> None:
    """Drop the worker's last request, and deliver the intervals of `result` if it has any."""
    worker.cancel()
    if result is not None and result.has_intervals:
        submit_when_still(worker, lambda: _intervals(result), deliver, fail)


def _intervals(result: Segmentation) -> pd.DataFrame:
    with _searching:
        if result not in _found:
            _found[result] = in_turn(result.track, result.breakpoint_intervals)
        return _found[result]

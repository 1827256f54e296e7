"""Axes and lines for the browser, where js/lib/chart.ts chooses the ticks and draws them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .payloads import pack


def axis_payload(low: float, high: float, title: str, log_scale: bool = False) -> dict[str, Any]:
    """An axis from `low` to `high`."""
    return {"low": float(low), "high": float(high), "title": title, "log_scale": bool(log_scale)}


def line_payload(x: ArrayLike, y: ArrayLike) -> bytes:
    """A line through the points. A NaN in `y` breaks it."""
    return pack(np.column_stack([x, y]), np.float64)

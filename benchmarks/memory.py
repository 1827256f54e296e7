"""The peak memory of a whole process, imports and input included."""

import sys
import time
from pathlib import Path

from .harness import Comparison


def memory_comparison(work: str, code: str, limit: float) -> Comparison:
    """The most megabytes that a new Python process holds while it runs `code`, beside `limit`."""
    import psutil

    process, peak = psutil.Popen([sys.executable, "-c", code], cwd=Path(__file__).parents[1]), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.002)
    if process.returncode:
        raise RuntimeError("The process that was to be measured failed.")
    return Comparison(f"Peak memory of {work}", "the limit", peak / 1e6, limit, goal=1, unit="MB")

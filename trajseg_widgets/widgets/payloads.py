"""Tracks and segments as binary buffers for the browser. js/lib/data.ts reads them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..arrays import Floats, Ints
from ..display.colouring import Band
from ..display.marks import disks_of
from ..segmentation import Segmentation
from ..trajectory import Trajectory


def pack(values: ArrayLike, dtype: DTypeLike) -> bytes:
    """An array as bytes, which travel as they are; `unpack` in js/lib/model.ts reads them."""
    return np.ascontiguousarray(values, dtype).tobytes()


def track_payload(track: Trajectory) -> dict[str, Any]:
    """Sent once a track."""
    return fixes_payload(track, track.unwrapped_x, track.y, track.time, track.gaps)


def fixes_payload(
    track: Trajectory, x: Floats, y: Floats, time: Floats, gaps: Ints
) -> dict[str, Any]:
    """Fixes in the units of `track`. Counted from the middle, float32 is finer than a pixel."""
    origin = [float(values.min() + values.max()) / 2 for values in (x, y)]
    start = track.timestamps[0]
    return {
        "name": track.name,
        "geographic": track.is_geographic,
        "yDown": track.y_down,
        "lengthUnit": track.length_unit,
        "timeUnit": track.time_unit,
        "origin": origin,
        "start": start.timestamp() * 1000 if track.has_dates else float(start),
        "dated": track.has_dates,
        "x": pack(x - origin[0], np.float32),
        "y": pack(y - origin[1], np.float32),
        "time": pack(time, np.float64),
        "gaps": pack(gaps, np.int32),
    }


def band_payload(band: Band) -> dict[str, Any]:
    return {
        "title": band.title,
        "palette": band.palette,
        "legend": band.legend,
        "ramp": band.is_ramp,
        "breakpoints": pack(band.breakpoints, np.int32),
        "colours": pack(band.colours, np.uint8),
    }


def segments_payload(result: Segmentation, band: Band) -> dict[str, Any]:
    """Sent after each solve, so it holds nothing that has a value for every fix."""
    name, unit, values = result.fitted or ("", "", np.empty(0))
    return band_payload(band) | {
        "stateNames": result.state_names,
        "states": pack(result.state_codes, np.int32),
        "valueName": name,
        "valueUnit": unit,
        "values": pack(values, np.float64),
        "disks": pack(disks_of(result), np.float64),
        "outliers": pack(result.outlier_fixes, np.int32),
    }

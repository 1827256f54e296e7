"""The segment table: sorted and paged in the kernel, so that its size doesn't matter."""

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from ..segmentation import Segmentation
from ..trajectory.units import Unit, format_number, format_quantity
from .intervals import request_intervals
from .memory import LONG_TRACK, in_turn
from .view import CustomView, Source

# One column can hold both minutes and weeks, so each of its cells takes the unit that suits it.
EACH_WITH_ITS_UNIT = ("duration", "unobserved", "length", "displacement")
INTERVAL = "start_within"
# Where the table is too narrow, these groups of columns make way in turn.
SPARE_COLUMNS = (
    ("first_fix", "last_fix"),
    ("lon", "lat", "x", "y"),
    ("displacement", "bridges"),
    ("outliers", "variance_low", "variance_high"),
    ("speed",),
    ("unobserved",),
    (INTERVAL,),
)


class SegmentTable(CustomView, bundle="table"):
    """A table of the segments, a page at a time. A click on a row selects its segment.

    A selection that is made in a linked view turns to its page. Each argument but `source` is also
    an attribute, which you can set or `observe`.

    Args:
        source: A segmentation, or a `Link` that is shared with other views.
        sort_by: The column of `segmentation.to_dataframe()` to sort by. By default, "segment",
            which is the order of time.
        descending: Whether the largest value comes first. Off by default.
        page: The page on show, counted from 0.
        page_size: The number of rows on a page. By default, as many as fit.

    Example:
        >>> track = ts.datasets.simulate_goose().track
        >>> result = ts.segment(track, ts.suggest_rules(track))
        >>> table = ts.widgets.SegmentTable(result, sort_by="duration", descending=True)
    """

    sort_by = traitlets.Unicode("segment").tag(sync=True)
    descending = traitlets.Bool().tag(sync=True)
    page = traitlets.Int(min=0).tag(sync=True)
    page_size = traitlets.Int(None, min=1, allow_none=True)

    _rows_that_fit = traitlets.Int(8, min=1).tag(sync=True)
    _page = traitlets.Any().tag(sync=True)

    def __init__(
        self,
        source: Source = None,
        *,
        sort_by: str = "segment",
        descending: bool = False,
        page: int = 0,
        page_size: int | None = None,
    ) -> None:
        super().__init__(
            source, sort_by=sort_by, descending=descending, page=page, page_size=page_size
        )
        self._worker, self._interval_worker = self.worker(), self.worker()
        self._table: pd.DataFrame | None = None
        self._units: dict[str, Unit] = {}
        self.follow(self._measure, "segmentation", release=self._interval_worker.cancel)
        self.follow(self._turn_to_selection, "selected")
        self.observe(
            lambda _: self._show_page(),
            ["sort_by", "descending", "page", "page_size", "_rows_that_fit"],
        )

    @property
    def _rows(self) -> int:
        return self.page_size or self._rows_that_fit

    def _measure(self) -> None:
        result = self.link.segmentation
        self._interval_worker.cancel()
        if result is None:
            self._worker.cancel()
            self._table = self._page = None
        else:
            take = partial(self._take, result)
            measure = partial(in_turn, result.track, partial(_measured, result))
            self._worker.submit(measure, take, self.link.show_problem)

    def _take(self, result: Segmentation, measured: tuple[pd.DataFrame, dict[str, Unit]]) -> None:
        table, self._units = measured
        self._table = table
        self._show_page()

        def add_intervals(intervals: pd.DataFrame) -> None:
            fixes = intervals[["earliest_fix", "fix", "latest_fix"]].to_numpy()[:-1]
            table["earlier"], table["later"] = np.diff(result.track.time[fixes]).T
            table[INTERVAL] = table["earlier"] + table["later"]
            self._show_page()

        if INTERVAL in table:
            request_intervals(self._interval_worker, result, add_intervals, self.link.show_problem)

    def _sorted(self, table: pd.DataFrame) -> pd.DataFrame:
        column = self.sort_by if self.sort_by in table else "segment"
        return table.sort_values(column, ascending=not self.descending, kind="stable")

    def _turn_to_selection(self) -> None:
        table, selected = self._table, self.link.selected
        if table is not None and selected is not None:
            segment = table["last_fix"].searchsorted(selected[0], side="right")
            place = self._sorted(table).index.get_loc(min(segment, len(table) - 1))
            self.page = place // self._rows

    def _show_page(self) -> None:
        if self._table is None:
            self._page = None
            return
        count = math.ceil(len(self._table) / self._rows)
        number = min(self.page, count - 1)
        rows = self._sorted(self._table).iloc[number * self._rows :][: self._rows]
        units = self._units
        clock = "%H:%M:%S" if self._table["duration"].median() < 3600 else "%H:%M"
        self._page = {
            "number": number,
            "count": count,
            "columns": [
                {"name": name, "title": _title(name, unit), "text": name == "state"}
                for name, unit in units.items()
            ],
            "spare": SPARE_COLUMNS,
            "rows": [
                {
                    "segment": row["segment"],
                    "range": [row["first_fix"], row["last_fix"]],
                    "cells": [_cell(name, row, unit, clock) for name, unit in units.items()],
                }
                for row in rows.to_dict("records")
            ],
        }


def _measured(result: Segmentation) -> tuple[pd.DataFrame, dict[str, Unit]]:
    """The table, and the unit of each column to show."""
    table, track = result.to_dataframe().reset_index(), result.track
    length, time = Unit(track.length_unit), Unit(track.time_unit)
    if result.has_intervals and len(track) <= LONG_TRACK:
        table.insert(list(table).index("end"), INTERVAL, np.nan)
    units = dict.fromkeys(table.columns, Unit(""))
    units |= {"duration": time, "unobserved": time, "length": length, "displacement": length}
    units["start"] = Unit("UTC") if track.has_dates else time
    del units["end"]  # It is the next one's start, and the room is needed.
    units |= {name: time for name in units if name == INTERVAL}
    units |= {name: length for name in ("x", "y") if name in units}
    units["speed"] = Unit(track.attribute_unit("speed"))
    if fitted := result.fitted:
        units |= {name: Unit(fitted.unit) for name in units if name.startswith(fitted.name)}
    if len(result.state_names) == 1 and not len(track.gaps):
        del units["state"]
    if not table["unobserved"].any():
        del units["unobserved"]
    return table, units


def _title(column: str, unit: Unit) -> str:
    name = column.replace("_", " ")
    return name if column in (*EACH_WITH_ITS_UNIT, INTERVAL) else unit.label(name)


def _cell(column: str, row: dict[Any, Any], unit: Unit, clock: str) -> str:
    value = row[column]
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d {clock}}"
    if isinstance(value, float) and np.isnan(value):
        return ""
    if column == INTERVAL:
        sides = {"−": row["earlier"], "+": row["later"]}
        texts = [sign + format_quantity(time, unit.symbol) for sign, time in sides.items() if time]
        return ", ".join(texts) or "0"
    if column in EACH_WITH_ITS_UNIT:
        return format_quantity(value, unit.symbol)
    if isinstance(value, float):
        return f"{value:.4f}" if column in ("lon", "lat") else format_number(value)
    return f"{value:,}" if isinstance(value, int) else str(value)

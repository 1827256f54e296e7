"""The dynamic program of §3.3.1, for a penalty or for each number of segments in turn."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, Ints
from ..checks import check_choice
from .bridges import Terms
from .likelihood import common_offset
from .rows import Optima, ValidStarts, blank_optima, trace_back_layers
from .tables import CompressedTable, SampledTable, Table

Method = Literal["auto", "compressed", "sampled"]

# A measured track has about ten intervals a row. A computed curve without noise can have a share
# of n, and past this many the sampled table is the quicker.
WIDEST_ROW = 256
MOST_VARIANCES_GIVEN = 100_000
MOST_BACK_POINTERS = 60_000_000


class Filled(NamedTuple):
    """A table and the optima that it gave."""

    table: Table
    optima: Optima


class Layers(NamedTuple):
    """For 1, 2, … segments: the least cost, the back-pointers and the kind of table.

    `optimum` is that of the last layer, for the next to append to.
    """

    costs: tuple[float, ...]
    previous: tuple[NDArray[np.int32], ...]
    methods: tuple[str, ...]
    optimum: Floats

    def rows(self, count: int, row: int) -> Ints:
        """The rows at which the best `count` segments up to `row` meet."""
        return trace_back_layers(self.previous[:count], row)


class Recurrence:
    """Bridges and their valid starts, ready to be solved many times and from any thread."""

    def __init__(
        self,
        terms: Terms,
        starts: ValidStarts,
        method: Method = "auto",
        variances: ArrayLike | None = None,
    ) -> None:
        check_choice("method", method, ("auto", "compressed", "sampled"))
        self.terms, self.starts, self.size = terms, starts, len(terms.estimates)
        self._variances = None if variances is None else _checked_variances(variances)
        offset = common_offset(terms) if method != "sampled" and variances is None else None
        if method == "compressed" and offset is None:
            raise ValueError(
                "The compressed table is over a continuous variance, and needs no location error, "
                'or equal errors and even sampling. Use method="auto".'
            )
        widest = 2 * self.size if method == "compressed" else WIDEST_ROW
        self._compressed = (
            None if offset is None else CompressedTable(terms, offset, starts, widest)
        )
        self._layers = self._no_layers()

    @cached_property
    def _sampled(self) -> SampledTable:
        return SampledTable(self.terms, self.starts, self._variances)

    def fill(self, penalty: float, source: Floats | None = None) -> Filled:
        """Fill the compressed table where it applies, and otherwise the sampled one."""
        optima = blank_optima(self.size, penalty, source)
        if self._compressed is not None and self._compressed.fill(optima):
            return Filled(self._compressed, optima)
        self._sampled.fill(optima)
        return Filled(self._sampled, optima)

    def grow_layers(self, count: int) -> Iterator[Layers]:
        """Yield the layers known so far, and again after each new one, until there are `count`."""
        if count * self.size > MOST_BACK_POINTERS:
            raise ValueError(
                f"A track of {self.size:,} bridges can be solved for at most "
                f"{MOST_BACK_POINTERS // self.size:,} segments by number. Give a penalty instead."
            )
        layers = self._layers
        if layers.costs:
            yield layers
        while len(layers.costs) < count:
            table, (_, optimum, previous, _) = self.fill(0.0, layers.optimum)
            self._layers = layers = Layers(
                (*layers.costs, float(optimum[-1])),
                (*layers.previous, previous.astype(np.int32)),
                (*layers.methods, table.method),
                optimum,
            )
            yield layers

    def layers(self, count: int) -> Layers:
        """The best segmentations with 1 .. `count` segments, or more, in O(count) fills."""
        return deque(self.grow_layers(count), maxlen=1).pop()

    def fill_layer(self, count: int) -> Filled:
        """The table for exactly `count` segments. Layers keep no costs, so all are filled again."""
        filled = self.fill(0.0, self._no_layers().optimum)
        for _ in range(count - 1):
            filled = self.fill(0.0, filled.optima.optimum)
        return filled

    def _no_layers(self) -> Layers:
        return Layers((), (), (), blank_optima(self.size, 0.0).optimum)


def _checked_variances(variances: ArrayLike) -> Floats:
    values = np.array(variances, np.float64)
    if values.ndim != 1 or not 0 < len(values) <= MOST_VARIANCES_GIVEN:
        raise ValueError(f"variances must be a list of 1 to {MOST_VARIANCES_GIVEN:,} values.")
    if not (np.isfinite(values) & (values > 0)).all():
        raise ValueError("variances must all be finite and above zero.")
    return np.unique(values)

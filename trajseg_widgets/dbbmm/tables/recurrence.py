"""The dynamic program of §3.3.1, for a penalty or for each number of segments in turn."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints
from ..likelihood import Residuals, common_offset
from ..options import Method
from .curves import closed_form
from .kinds import CompressedTable, OptLastFixed, SampledTable, fill
from .optima import Optima, Rows, blank_optima
from .samples import Samples, sample_variances
from .starts import ValidStarts

# A measured track has about ten intervals a row. A computed curve without noise can have a share
# of n, and past this many the sampled table is the quicker.
WIDEST_ROW = 256
MOST_BACK_POINTERS = 60_000_000


class Layer(NamedTuple):
    """For one number of segments: the least cost, the back-pointers and the kind of table."""

    cost: float
    previous: Rows
    method: str


class Recurrence:
    """Bridges and their valid starts, ready to be solved many times and from any thread."""

    def __init__(
        self,
        residuals: Residuals,
        starts: ValidStarts,
        method: Method = "auto",
        variances: ArrayLike | None = None,
        cap: float = math.inf,
    ) -> None:
        self.residuals, self.starts, self.size = residuals, starts, len(residuals.estimates)
        self._given_variances, self.cap = variances, cap
        offset = common_offset(residuals) if method != "sampled" and variances is None else None
        if method == "compressed" and offset is None:
            raise ValueError(
                "The compressed table is over a continuous variance, and needs no location error, "
                'or equal errors and even sampling. Use method="auto".'
            )
        widest = 2 * self.size if method == "compressed" else WIDEST_ROW
        self._compressed = (
            None
            if offset is None
            else CompressedTable(closed_form(residuals, offset), starts, widest)
        )
        # The layers so far, and the last one's optima. A thread replaces both at once.
        self._known: tuple[tuple[Layer, ...], Floats] = (), blank_optima(self.size, 0.0).optimum

    @cached_property
    def variances(self) -> Floats:
        """V: what the sampled table has, or would have in place of the compressed one."""
        if self._given_variances is not None:
            return np.unique(np.array(self._given_variances, np.float64))
        return sample_variances(self.residuals)

    @cached_property
    def _sampled(self) -> SampledTable:
        return SampledTable(Samples(self.residuals, self.variances, self.cap), self.starts)

    def fill(self, penalty: float, append_to: Floats | None = None) -> tuple[OptLastFixed, Optima]:
        """Fill the compressed table where it applies, and otherwise the sampled one."""
        optima = blank_optima(self.size, penalty, append_to)
        if self._compressed is not None and fill(self._compressed, optima):
            return self._compressed, optima
        fill(self._sampled, optima)
        return self._sampled, optima

    def layers(self, count: int) -> Iterator[Layer]:
        """The layers for 1 .. `count` segments. Each takes one fill, the first time."""
        if count * self.size > MOST_BACK_POINTERS:
            raise ValueError(
                f"A track of {self.size:,} bridges can be solved for at most "
                f"{MOST_BACK_POINTERS // self.size:,} segments by number. Give a penalty instead."
            )
        layers, optimum = self._known
        yield from layers[:count]
        while len(layers) < count:
            table, (_, optimum, previous, _) = self.fill(0.0, optimum)
            layers += (Layer(float(optimum[-1]), previous, table.method),)
            self._known = layers, optimum
            yield layers[-1]

    def trace_back(self, count: int, row: int) -> Ints:
        """The rows at which the best `count` segments up to `row` meet: one step a layer."""
        rows = [row]
        for layer in reversed(list(self.layers(count))):
            rows.append(int(layer.previous[rows[-1]]))
        return np.array(rows[::-1])

    def fill_layer(self, count: int) -> tuple[OptLastFixed, Optima]:
        """The table for exactly `count` segments. No table is kept, so all are filled again."""
        optima = blank_optima(self.size, 0.0)
        for _ in range(count):
            table, optima = self.fill(0.0, optima.optimum)
        return table, optima

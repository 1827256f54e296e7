"""Closing the explorers that a cell made before it was run again.

ipywidgets keeps every widget until it is closed, and IPython every cell's result, so each run
would otherwise add an explorer to the kernel's memory for good.
"""

import re
from functools import cache
from typing import Any

from IPython import get_ipython

from ..view import Owner

HISTORY_NAME = re.compile(r"_+\d*|_oh|Out")


class _Tenants:
    """The explorers of each cell, by the cell's id."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._by_cell: dict[str, list[Owner]] = {}
        self.newcomers: list[Owner] = []
        shell.events.register("post_run_cell", self._settle)

    def _settle(self, result: Any) -> None:
        newcomers, self.newcomers = self.newcomers, []
        cell = result and result.info.cell_id
        if not cell:
            return
        for explorer in self._by_cell.pop(cell, []):
            if self._is_named(explorer):
                newcomers.append(explorer)
            else:
                explorer.close()
                self._shell.user_ns["_closed_explorer"] = explorer
                self._shell.del_var("_closed_explorer")  # Takes it out of `Out` as well.
        self._by_cell[cell] = newcomers

    def _is_named(self, explorer: Owner) -> bool:
        """Whether a variable still holds the explorer, directly or in a list or a dict."""
        for name, value in list(self._shell.user_ns.items()):
            members = value.values() if isinstance(value, dict) else value
            held = members if isinstance(value, dict | list | tuple | set) else [value]
            if not HISTORY_NAME.fullmatch(name) and any(each is explorer for each in held):
                return True
        return False


_tenants_of = cache(_Tenants)


def close_on_rerun(explorer: Owner) -> None:
    """Close the explorer when its cell is run again, unless a variable still holds it then."""
    if shell := get_ipython():
        _tenants_of(shell).newcomers.append(explorer)

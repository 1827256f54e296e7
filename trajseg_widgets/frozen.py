"""A dict that can't be changed, for values such as settings and state graphs."""

from collections.abc import Mapping
from typing import Any, NoReturn, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class FrozenDict(dict[Key, Value]):
    """Reads, prints and compares as a dict, and is hashable. `|` and `copy` give plain dicts."""

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError(
            "Settings and rules can't be changed in place. Make new ones, as in "
            'dataclasses.replace(settings, dbbmm=settings.dbbmm | {"penalty": 40}).'
        )

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[Key, Value]]]:
        # By default, pickle and copy would fill in an empty one item by item.
        return type(self), (dict(self),)


def frozen(value: Any) -> Any:
    """A copy in which every mapping is a `FrozenDict`, and every list a tuple."""
    if isinstance(value, Mapping):
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value

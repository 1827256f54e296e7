"""What a criterion is, and its Boolean combinations (Alewijnse §2.1 to §2.3)."""

import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import reduce
from typing import Any, ClassVar

import numpy as np

from ...arrays import Ints
from ...trajectory import Trajectory, parse_duration
from ...trajectory.units import format_quantity
from ..cache import MatrixCache
from ..matrix import StartStopMatrix
from ..windows.sweep import Sweep
from .parameters import Kind, ParameterField, parameter_fields

Path = tuple[int, ...]
SegmentTest = Callable[[int, int], bool]

# Bounds are loosened by this share, so that rounding can't break a tie. Otherwise 1.3 - 1.0 would
# exceed a range of 0.3.
SLACK = 1e-9


class Monotonicity(StrEnum):
    """Whether a criterion that holds on a segment also holds on shorter or on longer ones.

    A decreasing criterion holds on every part of a valid segment (Definition 4). An increasing one
    holds on every segment that contains a valid one (Definition 5).

    Example:
        >>> ts.criteria.MinDuration("1h").monotonicity.value
        'increasing'
    """

    DECREASING = "decreasing"
    INCREASING = "increasing"
    NEITHER = "neither"


@dataclass(frozen=True, repr=False)
class Criterion(ABC):
    """A rule that a segment meets or fails. Criteria combine with `&`, `|` and `~`.

    To write your own, subclass `WindowCriterion` or use `Predicate`. A compiled criterion is a
    frozen dataclass of `parameter` fields with a `compute_matrix` method. Its class may set
    `title`, which the editor's menu shows, and `slider_label`, the name of its main slider.

    Example:
        >>> from trajseg_widgets.criteria import Disk, MinDuration
        >>> (Disk(500) & MinDuration("2h")).describe()
        'fits in a disk of radius 500 m and lasts at least 2 h'
    """

    title: ClassVar[str]
    slider_label: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        cls.title = vars(cls).get("title", cls.__name__)

    def __post_init__(self) -> None:
        for field in parameter_fields(self):
            checked = field.check(type(self).__name__, getattr(self, field.name))
            object.__setattr__(self, field.name, checked)

    @property
    def monotonicity(self) -> Monotonicity:
        """The monotonicity that holds on every track."""
        return Monotonicity.NEITHER

    @abstractmethod
    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        """Build the matrix. Callers use `matrix`, which looks in the cache first.

        Args:
            track: The trajectory.
            cache: A `MatrixCache`, which keeps work for later calls.
        """

    def matrix(self, track: Trajectory, cache: MatrixCache | None = None) -> StartStopMatrix:
        """Which segments of a track meet this criterion, whether or not they cross a gap (§2.3).

        Args:
            track: The trajectory.
            cache: A `MatrixCache`, which keeps work for later calls. By default nothing is kept.

        Returns:
            A `StartStopMatrix`, in which `matrix[start, stop]` is true for a valid segment.
        """
        known = MatrixCache.of(cache)
        return known.get(track, self, lambda: self.compute_matrix(track, known))

    def sweep(self, track: Trajectory, cache: MatrixCache) -> Sweep | None:
        """ComputeLongestValid, ready to run, if one sweep gives this clause's matrix (§2.4).

        Its items are the judged values of an attribute, or else the fixes. An increasing clause
        sweeps for its negation (Lemma 11).

        Args:
            track: The trajectory.
            cache: A `MatrixCache`, which keeps work for later calls.
        """
        return None

    def segment_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest:
        """A function that tells whether the segment (start, stop) is valid.

        Where it can, it uses tables that stay useful when a parameter changes (§2.7).

        Args:
            track: The trajectory.
            cache: A `MatrixCache`, which keeps work for later calls.
        """
        matrix = self.matrix(track, cache)
        return lambda start, stop: matrix[start, stop]

    def find_outliers(
        self, track: Trajectory, starts: Ints, stops: Ints, cache: MatrixCache
    ) -> tuple[Ints, Ints]:
        """The outliers of some valid segments.

        Args:
            track: The trajectory.
            starts, stops: The first and last fix of each segment.
            cache: A `MatrixCache`, which keeps work for later calls.

        Returns:
            The fixes that must be set aside, and for each the index of its segment in `starts`.
        """
        return np.empty(0, np.int64), np.empty(0, np.int64)

    def describe(self, track: Trajectory | None = None) -> str:
        """Plain words that complete "the segment ...".

        Args:
            track: The trajectory whose units to use. The default is metres and seconds.
        """
        return f"meets {self!r}"

    def quantity(self, name: str, track: Trajectory | None) -> str:
        """A parameter's value with its unit, such as "30 km".

        Args:
            name: The parameter's name.
            track: The trajectory whose units to use, or None for metres and seconds.
        """
        (field,) = (field for field in parameter_fields(self) if field.name == name)
        value = getattr(self, name)
        number = parse_duration(value) if field.kind is Kind.DURATION else value
        return format_quantity(number, field.unit(track, getattr(self, "attribute", "")))

    def label(self, field: ParameterField) -> str:
        """A short name for a parameter's slider, such as "radius" or "min. duration".

        Args:
            field: One of this criterion's parameters.
        """
        attribute = getattr(self, "attribute", "")
        if self.slider_label and field.required:
            return self.slider_label.format(attribute=attribute).replace("_", " ")
        return f"{attribute} {field.name}".strip().replace("_", " ")

    @property
    def children(self) -> tuple["Criterion", ...]:
        """The criteria that this one combines; a single clause has none."""
        return ()

    def walk(self) -> Iterator[tuple[Path, "Criterion"]]:
        """Yield this criterion and all those inside it, each after its path.

        A path is a tuple of indices into `children`, one for each level.
        """
        yield (), self
        for position, child in enumerate(self.children):
            yield from (((position, *path), found) for path, found in child.walk())

    def clauses(self) -> list["Criterion"]:
        """The single clauses, from left to right."""
        return [found for _, found in self.walk() if not found.children]

    def replace_at(self, path: Path, **changes: Any) -> "Criterion":
        """A copy in which one clause has other parameter values.

        Args:
            path: The clause's path, as `walk` gives it. `()` is this criterion itself.
            **changes: The new values, by name.
        """
        if not path:
            return replace(self, **changes)
        children = list(self.children)
        children[path[0]] = children[path[0]].replace_at(path[1:], **changes)
        return type(self)(*children)

    def failing(
        self, track: Trajectory, start: int, stop: int, cache: MatrixCache | None = None
    ) -> list["Criterion"]:
        """The clauses to blame if the segment is invalid, and none if it is valid.

        Args:
            track: The trajectory.
            start, stop: The segment's first and last fix.
            cache: A `MatrixCache`, which keeps work for later calls.
        """
        cache = MatrixCache.of(cache)
        if self.matrix(track, cache)[start, stop]:
            return []
        if not isinstance(self, Junction):
            return [self]
        return [found for part in self.parts for found in part.failing(track, start, stop, cache)]

    def __and__(self, other: "Criterion") -> "And":
        return And(self, other)

    def __or__(self, other: "Criterion") -> "Or":
        return Or(self, other)

    def __invert__(self) -> "Not":
        return Not(self)

    def __bool__(self) -> bool:
        raise TypeError("Combine criteria with &, | and ~; `and`, `or` and `not` would drop one.")

    def __repr__(self) -> str:
        values = [(field, getattr(self, field.name)) for field in fields(self)]
        given = [repr(value) for field, value in values if not field.kw_only]
        named = [f"{f.name}={value!r}" for f, value in values if f.kw_only and value != f.default]
        return f"{type(self).__name__}({', '.join(given + named)})"


def check_criterion(name: str, value: Any) -> None:
    """Refuse anything but a criterion."""
    if not isinstance(value, Criterion):
        raise TypeError(f"{name} must be a criterion such as Disk(50), not {value!r}.")


def criterion_types() -> dict[str, type[Criterion]]:
    """The classes, by name, that parameters alone describe: those that a form or file can hold.

    A user's class can't take the name of a built-in one.
    """
    found: list[type[Criterion]] = [Criterion]  # type: ignore[type-abstract]
    for kind in found:
        found.extend(kind.__subclasses__())
    usable = [
        kind
        for kind in found
        if not inspect.isabstract(kind)
        and not kind.__name__.startswith("_")
        and len(parameter_fields(kind)) == len(fields(kind))
    ]
    built_in = [kind for kind in usable if kind.__module__.startswith(f"{__package__}.")]
    return {kind.__name__: kind for kind in (*usable, *built_in)}


@dataclass(frozen=True, repr=False, init=False)
class Junction(Criterion):
    """What `And` and `Or` share. Nested junctions of one kind are flattened."""

    parts: tuple[Criterion, ...]
    symbol: ClassVar[str]
    word: ClassVar[str]
    combine: ClassVar[Any]
    quantifier: ClassVar[Any]

    def __init__(self, *parts: Criterion) -> None:
        if not parts:
            raise ValueError(f"{type(self).__name__} needs at least one criterion.")
        flat: list[Criterion] = []
        for part in parts:
            check_criterion(f"Each side of {self.symbol}", part)
            flat.extend(part.children if type(part) is type(self) else [part])
        object.__setattr__(self, "parts", tuple(flat))

    @property
    def children(self) -> tuple[Criterion, ...]:
        return self.parts

    @property
    def monotonicity(self) -> Monotonicity:
        """That of the parts, if they agree (Theorems 1 and 3)."""
        kinds = {part.monotonicity for part in self.parts}
        return kinds.pop() if len(kinds) == 1 else Monotonicity.NEITHER

    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        return reduce(self.combine, (part.matrix(track, cache) for part in self.parts))

    def segment_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest:
        tests = [part.segment_test(track, cache) for part in self.parts]
        return lambda start, stop: self.quantifier(test(start, stop) for test in tests)

    def describe(self, track: Trajectory | None = None) -> str:
        return f" {self.word} ".join(_bracket(part, part.describe(track)) for part in self.parts)

    def __repr__(self) -> str:
        if len(self.parts) == 1:
            return f"{type(self).__name__}({self.parts[0]!r})"
        return f" {self.symbol} ".join(_bracket(part, repr(part)) for part in self.parts)


def _bracket(part: Criterion, text: str) -> str:
    return f"({text})" if isinstance(part, Junction) else text


class And(Junction):
    """All of the parts hold. `a & b` makes one. Its matrix is the intersection of theirs (Lemma 7).

    Args:
        *parts: One or more criteria.

    Example:
        >>> from trajseg_widgets.criteria import And, Disk, MinPoints
        >>> And(Disk(50), MinPoints(3))
        Disk(50) & MinPoints(3)
    """

    symbol, word, combine, quantifier = "&", "and", operator.and_, all


class Or(Junction):
    """At least one part holds. `a | b` makes one. Its matrix is the union of theirs (Lemma 8).

    Args:
        *parts: One or more criteria.

    Example:
        >>> from trajseg_widgets.criteria import Disk, MaxPoints, Or
        >>> Or(Disk(50), MaxPoints(2))
        Disk(50) | MaxPoints(2)
    """

    symbol, word, combine, quantifier = "|", "or", operator.or_, any


@dataclass(frozen=True, repr=False)
class Not(Criterion):
    """A criterion fails. `~a` makes one. Its matrix is the complement of that one's (Lemma 9).

    Args:
        part: The criterion that the segment must fail.

    Example:
        >>> (~ts.criteria.Disk(50)).describe()
        'not (fits in a disk of radius 50 m)'
    """

    part: Criterion

    def __post_init__(self) -> None:
        check_criterion("What is negated", self.part)

    @property
    def children(self) -> tuple[Criterion, ...]:
        return (self.part,)

    @property
    def monotonicity(self) -> Monotonicity:
        """The opposite of the part's (Lemma 11)."""
        return {
            Monotonicity.DECREASING: Monotonicity.INCREASING,
            Monotonicity.INCREASING: Monotonicity.DECREASING,
        }.get(self.part.monotonicity, Monotonicity.NEITHER)

    def compute_matrix(self, track: Trajectory, cache: MatrixCache) -> StartStopMatrix:
        return ~self.part.matrix(track, cache)

    def segment_test(self, track: Trajectory, cache: MatrixCache) -> SegmentTest:
        test = self.part.segment_test(track, cache)
        return lambda start, stop: not test(start, stop)

    def describe(self, track: Trajectory | None = None) -> str:
        return f"not ({self.part.describe(track)})"

    def __repr__(self) -> str:
        return f"~{_bracket(self.part, repr(self.part))}"

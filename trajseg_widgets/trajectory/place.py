"""A point that users name: longitude and latitude, or x and y."""

from typing import Any

from ..checks import check_number
from .columns import LARGEST_NUMBER

Place = tuple[float, float]


def check_place(name: str, value: Any) -> Place:
    """Return any pair of finite numbers as a tuple of floats."""
    try:
        x, y = (check_number(name, number) for number in value)
    except (TypeError, ValueError):
        raise TypeError(
            f"{name} must be a pair of numbers, (lon, lat) or (x, y), not {value!r}."
        ) from None
    if max(abs(x), abs(y)) > LARGEST_NUMBER:
        raise ValueError(f"{name} must be finite, but is {value!r}.")
    return x, y


def format_place(place: Place, is_geographic: bool) -> str:
    """Such as "16.0071°S 5.7264°W", or "(120, 45.5)" in a plane."""
    x, y = place
    if not is_geographic:
        return f"({x:.10g}, {y:.10g})"
    return f"{abs(y):.4f}°{'S' if y < 0 else 'N'} {abs(x):.4f}°{'W' if x < 0 else 'E'}"

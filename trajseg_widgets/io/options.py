"""The arguments of `read_tracks`."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict, get_args

from ..checks import check_choice

Format = Literal["csv", "excel", "parquet", "gpx", "geojson", "geopackage", "plt", "mot", "caviar"]
DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal[".", ","]


class ReadOptions(TypedDict, total=False):
    """The keywords of `read_tracks`, which describes them."""

    id: str | Literal[False] | None
    merge_names: bool | None
    time: str | Sequence[str] | Literal[False] | None
    lon: str | None
    lat: str | None
    x: str | None
    y: str | None
    crs: Any
    length_unit: str | None
    y_down: bool | None
    time_unit: str | None
    time_format: str | None
    date_order: DateOrder | None
    timezone: str | None
    sensor: str | None
    keep_outliers: bool | None
    max_gap: float | str | None
    format: Format | None
    member: str | None
    sheet: str | None
    layer: str | None
    encoding: str | None
    separator: str | None
    decimal: DecimalMark | None


CHOICES = {
    "format": get_args(Format),
    "date_order": get_args(DateOrder),
    "decimal": get_args(DecimalMark),
}
ENCODINGS = {
    "cp1252": "Excel on Windows, western Europe and the Americas",
    "utf-16": "Excel's Unicode text",
    "cp1250": "central Europe",
    "cp1251": "Cyrillic",
    "mac-roman": "older Excel on a Mac",
    "gb18030": "Chinese",
    "cp932": "Japanese",
}


def encoding_of(options: ReadOptions) -> str:
    """The encoding of a text file: UTF-8 unless another is given."""
    return options.get("encoding") or "utf-8-sig"


def checked_options(options: ReadOptions) -> ReadOptions:
    """Refuse unknown and contradictory options, and leave out those that are None."""
    given: Any = {name: value for name, value in options.items() if value is not None}
    for name in options:
        if name not in ReadOptions.__annotations__:
            known = ", ".join(ReadOptions.__annotations__)
            raise TypeError(f"The reader has no argument {name!r}. It takes {known}.")
    for name, choices in CHOICES.items():
        if name in given:
            check_choice(name, given[name], choices)
    if given.keys() & {"lon", "lat"} and given.keys() & {"x", "y"}:
        raise ValueError("Name the position as lon= and lat=, or as x= and y=, not both.")
    if len(given.get("separator", ",")) != 1:
        raise ValueError(f"separator must be one character, not {given['separator']!r}.")
    return ReadOptions(**given)

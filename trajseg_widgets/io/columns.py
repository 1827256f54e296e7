"""Recognising columns by name, whatever their case and punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .questions import ReaderQuestion


def _keys(names: str) -> tuple[str, ...]:
    return tuple(names.split())


# Each list is in order of preference.
LONGITUDE = _keys(
    "locationlong longitude lon long lng decimallongitude gpslongitude gpslon londd longdd"
    " longitudedd longitudedeg londeg"
)
LATITUDE = _keys(
    "locationlat latitude lat decimallatitude gpslatitude gpslat latdd latitudedd"
    " latitudedeg latdeg"
)
EASTING = _keys("easting utmeasting utmx utme")
NORTHING = _keys("northing utmnorthing utmy utmn")
X = (*_keys("x xcoord xcoordinate coordx coordsx1 posx xpos positionx xcenter"), *EASTING)
Y = (*_keys("y ycoord ycoordinate coordy coordsx2 posy ypos positiony ycenter"), *NORTHING)
GEOMETRY = ("geometry_x", "geometry_y")  # Where a loader puts the coordinates of points.
HEMISPHERE = re.compile(r"ns|ew|northsouth|eastwest|hemi.*|(lat|lon).*(ns|ew|hem.*|dir.*|ref)")

FRAME = _keys("frame frameid framenumber frameno frameindex")
MOMENT = _keys("timestamp datetime dateandtime acquisitiontime fixtime gpstime")
DATE = _keys("date fixdate gpsdate acquisitiondate")
CLOCK = _keys("time fixtime gpstime acquisitiontime timeofday hour")
PLAIN_TIME = _keys("time t")
TIME = (*MOMENT, *PLAIN_TIME, *DATE, *FRAME)
DATE_PARTS = (("year",), ("month",), ("day",))
CLOCK_PARTS = (("hour",), _keys("minute minutes min mins"), _keys("second seconds sec secs"))

MOVEBANK_INDIVIDUAL = _keys("individuallocalidentifier localidentifier")
INDIVIDUAL = (
    *MOVEBANK_INDIVIDUAL,
    *_keys(
        "individual individualname individualid animal animalname animalid"
        " bird birdid name trackid trajectoryid trajid id objectid personid pedestrianid"
        " vehicleid vesselid mmsi userid user subject subjectid band ring ringid devicename"
        " deviceid collar collarid idcollar taglocalidentifier tagid tag ptt"
    ),
)
SENSOR = _keys("sensortype sensortypeid")
MOVEBANK_LABELS = (*SENSOR, *_keys("studyname individualtaxoncanonicalname"))
VISIBLE = _keys("visible")
MARKED_OUTLIER = _keys("manuallymarkedoutlier algorithmmarkedoutlier importmarkedoutlier")

KNOWN = frozenset((*LONGITUDE, *LATITUDE, *X, *Y, *TIME, *INDIVIDUAL, *SENSOR, *VISIBLE))

UNIT_SYMBOLS = {
    word + plural: symbol
    for symbol, words in {
        "m": "metre meter",
        "km": "kilometre kilometer",
        "ms": "msec millisecond",
        "s": "sec second",
        "min": "min minute",
        "h": "hr hour",
        "d": "day",
    }.items()
    for word in words.split()
    for plural in ("", "s")
}

_BRACKETED = re.compile(r"\(.*?\)|\[.*?\]")
_UTC_MARK = re.compile("utc|gmt")
_LOCAL_MARK = re.compile(
    r"(?<![a-z])(([abcehijkmnp]|a[cekw]|[cew]e|nz|sa)[sd]t|[cew]et|msk|lmt|local"
    r"|(africa|america|asia|australia|europe|pacific)/\w+)(?![a-z])"
)


def _folded(name: object) -> str:
    return unicodedata.normalize("NFKC", str(name)).casefold()


@lru_cache(maxsize=4096)
def key(name: object) -> str:
    """Reduce a name to what identifies it: "Date & Time [GMT]" gives "datetime"."""
    bare = _BRACKETED.sub("", _folded(name))
    letters = re.sub(r"[\W_]", "", bare)
    return _UTC_MARK.sub("", letters) or ("timestamp" if letters else "")


def utc_offset(name: object) -> float | None:
    """The hours ahead of UTC that a column's name states, as "gmt" and "Time (UTC+2)" do."""
    found = re.search(r"(?:utc|gmt)(?: ?([-+])(\d\d?)(?::?(\d\d))?)?", _folded(name))
    if found is None:
        return None
    sign, hours, minutes = found.groups("0")
    return (int(hours) + int(minutes) / 60) * (-1 if sign == "-" else 1)


def names_local_time(name: object) -> bool:
    """Whether a column's name tells of a zone but not its offset, as "time (EST)" does."""
    return _LOCAL_MARK.search(_folded(name)) is not None


def unit_in(name: object) -> str | None:
    """The unit that a name gives in brackets, as in "x (px)"."""
    found = _BRACKETED.search(_folded(name))
    word = found.group()[1:-1].strip() if found else ""
    return UNIT_SYMBOLS.get(word, word) or None


def recognised(columns: Iterable[str], keys: Sequence[str]) -> list[str]:
    """The columns that go by one of `keys`, the preferred first."""
    matches = [column for column in columns if key(column) in keys]
    return sorted(matches, key=lambda column: keys.index(key(column)))


def named(columns: Sequence[str], name: object, argument: str) -> str:
    """The column that the user means by `argument=name`."""
    if str(name) in columns:
        return str(name)
    alike = [column for column in columns if key(column) == key(name) != ""]
    if len(alike) != 1:
        raise ReaderQuestion(f"There is no column {name!r}.", argument, alike or columns)
    return alike[0]
